package serve

import (
	"errors"
	"io/fs"
)

func (s *server) writeFile(r *request) error {
	name, err := required[string](r, "path", "a string")
	if err != nil {
		return err
	}
	content, err := s.decoder.decode(member[any](r.params, "content"))
	if err != nil {
		return invalidParams("write_file: %v", err)
	}
	switch content := content.(type) {
	case string:
		return s.executor.WriteFile(r.ctx, name, []byte(content))
	case []byte:
		return s.executor.WriteFile(r.ctx, name, content)
	}
	return invalidParams(`write_file needs "content", a string or bytes`)
}

func (s *server) readFile(r *request) (any, error) {
	name, err := required[string](r, "path", "a string")
	if err != nil {
		return nil, err
	}
	data, err := s.executor.ReadFile(r.ctx, name)
	// A directory is no file either, nor is a path that leads through one file to another.
	if _, isPath := errors.AsType[*fs.PathError](err); isPath && !errors.Is(err, fs.ErrPermission) {
		return nil, &fault{codeUndefined, err.Error()}
	}
	return data, err
}
