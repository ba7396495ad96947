package files

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/capy/capy/capability"
)

// pathError names the file in a failure of the file system's, and leaves a limit as it is.
func pathError(op, name string, err error) error {
	if _, ok := err.(errno); ok {
		return &fs.PathError{Op: op, Path: name, Err: err}
	}
	return err
}

// WriteFile is the host's way to make or replace a file. It makes the directories above it too.
func (tr *Tree) WriteFile(name string, data []byte) error {
	return pathError("write", name, tr.writeFile(name, data))
}

func (tr *Tree) writeFile(name string, data []byte) error {
	if strings.ContainsRune(name, 0) {
		return errInvalid
	}
	for end := 1; end < len(name); end++ {
		if name[end] == '/' {
			if err := tr.makeDir(name[:end], 0o777); err != nil && err != error(errExists) {
				return err
			}
		}
	}
	p, err := tr.locate(name, true)
	if err != nil {
		return err
	}
	h, err := tr.open(p, flagWriteOnly|flagCreate|flagTruncate, 0o666)
	if err != nil {
		return err
	}
	defer tr.close(h)
	if err := tr.resize(h, int64(len(data))); err != nil {
		return err
	}
	for part := range slices.Chunk(data, piece) {
		if err := tr.write(h, string(part)); err != nil {
			return err
		}
	}
	return nil
}

// ReadFile is the host's way to read a file, which must be within the limit on a result.
func (tr *Tree) ReadFile(name string) (data []byte, err error) {
	p, err := tr.find(name, true)
	switch {
	case err != nil:
	case p.node.mode.IsDir():
		err = errIsDir
	default:
		h := &handle{node: p.node, reads: true}
		defer tr.close(h)
		if data, err = tr.readWhole(h, tr.t.Limits().MaxResult); err == error(errTooLarge) {
			err = tr.t.Exceed(capability.ResultSize)
		}
	}
	return data, pathError("read", name, err)
}

// InMemory returns the regular files that are in memory, by absolute path. Without withContent, each has nil.
// Together they must be within the limit on a result.
func (tr *Tree) InMemory(withContent bool) (map[string][]byte, error) {
	tr.flushAll()
	found, total := map[string][]byte{}, int64(0)
	var visit func(name string, n *node) error
	visit = func(name string, n *node) error {
		if err := tr.t.Tick(nameOps + len(name)); err != nil || n == nil || len(name) > maxPath {
			return err
		}
		for _, entry := range slices.Sorted(maps.Keys(n.entries)) {
			if err := visit(path.Join(name, entry), n.entries[entry]); err != nil {
				return err
			}
		}
		if !n.mode.IsRegular() || n.source != "" {
			return nil
		}
		var data []byte
		if withContent {
			data = n.data
		}
		size := len(name) + len(data)
		if total += int64(size); tr.t.Limits().MaxResult > 0 && total > tr.t.Limits().MaxResult {
			return tr.t.Exceed(capability.ResultSize)
		} else if err := cmp.Or(tr.t.Scratch(size), tr.t.TickBytes(size)); err != nil {
			return err
		}
		found[name] = slices.Clone(data)
		return nil
	}
	return found, visit("/", tr.root)
}
