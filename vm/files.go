package vm

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"slices"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/vm/internal/host/files"
)

// useMounts gives r a host's mounts, and with them a policy that has files.
func (r *Engine) useMounts(mounts []capability.Mount) error {
	if r.mounts = slices.Clone(mounts); len(mounts) > 0 {
		rules := r.policy.Rules()
		rules.ScratchFiles = true
		r.policy = capability.NewPolicy(rules)
	}
	return files.CheckMounts(mounts)
}

// Mounts returns a copy of the host's mounts.
func (r *Engine) Mounts() []capability.Mount { return slices.Clone(r.mounts) }

const noFiles = `the policy grants no files. Grant them with --scratch-files or --mount, "files": {} in a job, ` +
	"files={} for a CapyExecutor, or Rules.ScratchFiles in Go"

// useFiles gives work the session's file system. A failure of the file system's becomes the input's.
func (s *session) useFiles(work func(*files.Tree) error) error {
	if !s.runtime.policy.HasFiles() {
		return &bridge.Fault{Kind: bridge.InputError, Name: "files", Message: noFiles}
	}
	err := work(files.Of(&s.machine.Thread))
	if fault, ok := errors.AsType[*fs.PathError](err); ok {
		return &bridge.Fault{Kind: bridge.InputError, Name: fault.Path, Message: fault.Err.Error()}
	}
	return err
}

func (s *session) setFiles(given map[string][]byte) error {
	if len(given) == 0 {
		return nil
	}
	return s.useFiles(func(tree *files.Tree) error {
		for _, name := range slices.Sorted(maps.Keys(given)) {
			if err := tree.WriteFile(name, given[name]); err != nil {
				return err
			}
		}
		return nil
	})
}

// handOverFiles puts the files that are in memory in the result.
func (s *session) handOverFiles(withContent bool) error {
	return s.useFiles(func(tree *files.Tree) (err error) {
		s.result.Files, err = tree.InMemory(withContent)
		return err
	})
}

// WriteFile makes or replaces a file, and makes the directories above it.
func (e *Executor) WriteFile(ctx context.Context, name string, data []byte) error {
	_, err := e.step(ctx, &Options{}, func(s *session) error { return s.setFiles(map[string][]byte{name: data}) })
	return err
}

// ReadFile returns a copy of a file.
func (e *Executor) ReadFile(ctx context.Context, name string) (data []byte, err error) {
	var unread error
	_, err = e.step(ctx, &Options{}, func(s *session) error {
		return s.useFiles(func(tree *files.Tree) error {
			data, unread = tree.ReadFile(name)
			return s.machine.Aborted()
		})
	})
	if err != nil {
		return nil, err
	}
	return data, unread
}

// FileNames returns the sorted paths of the files that are in memory.
func (e *Executor) FileNames(ctx context.Context) ([]string, error) {
	result, err := e.step(ctx, &Options{}, func(s *session) error { return s.handOverFiles(false) })
	return slices.Sorted(maps.Keys(result.Files)), err
}
