package files

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"slices"
	"time"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/vm/internal/journal"
	"github.com/capy/capy/vm/internal/object"
)

// Record has each use of a mount written in j, or in a replay only read from it. It returns what undoes that.
func (tr *Tree) Record(j *journal.Journal) (undo func()) {
	for _, m := range tr.mounts {
		recorded := &recordedFS{j, m.FS, m.writable, tr}
		if m.FS = recorded; m.writable != nil {
			m.writable = recorded
		}
	}
	return func() {
		for _, m := range tr.mounts {
			recorded := m.FS.(*recordedFS)
			m.FS, m.writable = recorded.tree, recorded.writable
		}
	}
}

// recordedFS is a mount's tree during a step that may pause.
type recordedFS struct {
	journal  *journal.Journal
	tree     fs.FS
	writable capability.WritableFS
	owner    *Tree
}

// knownErrors are those that the rest of this package tells apart.
func knownErrors() []error {
	return []error{io.EOF, io.ErrUnexpectedEOF, fs.ErrNotExist, fs.ErrExist, fs.ErrPermission, fs.ErrInvalid, errIO}
}

// ask records what came of one use of a name. describe is for the result, and may be nil.
func ask[T any](r *recordedFS, use, name string, work func() (T, error), describe func(*journal.Coder, *T)) (result T, err error) {
	isSound := !r.journal.IsReplaying()
	if isSound {
		result, err = work()
	}
	r.journal.Entry(journal.File, func(c *journal.Coder) {
		recordedUse, recordedName := use, name
		if c.Texts(&recordedUse, &recordedName); recordedUse != use || recordedName != name {
			c.Fail(errors.New("it used a mount in another way"))
		}
		if c.Sentinel(&err, knownErrors()...); err == nil && describe != nil {
			describe(c, &result)
		}
		isSound = isSound || c.Err() == nil
	})
	if !isSound {
		err = errIO
	}
	return result, err
}

func (r *recordedFS) do(use, name string, work func() error) error {
	_, err := ask(r, use, name, func() (any, error) { return nil, work() }, nil)
	return err
}

// recordedInfo is what this package reads of a file's description, or of a directory's entry.
type recordedInfo struct {
	name       string
	size, mode int64
	modified   time.Time
}

func (i *recordedInfo) Name() string       { return i.name }
func (i *recordedInfo) Size() int64        { return i.size }
func (i *recordedInfo) Mode() fs.FileMode  { return fs.FileMode(i.mode) }
func (i *recordedInfo) ModTime() time.Time { return i.modified }
func (i *recordedInfo) IsDir() bool        { return i.Mode().IsDir() }
func (i *recordedInfo) Sys() any           { return nil }

func describeInfo(c *journal.Coder, p *fs.FileInfo) {
	info := &recordedInfo{}
	if c.IsReading() {
		*p = info
	} else {
		info.size, info.mode, info.modified = (*p).Size(), int64((*p).Mode()), (*p).ModTime()
	}
	c.Ints(&info.size, &info.mode)
	c.Time(&info.modified)
}

func (r *recordedFS) Lstat(name string) (fs.FileInfo, error) {
	return ask(r, "lstat", name, func() (fs.FileInfo, error) { return fs.Lstat(r.tree, name) }, describeInfo)
}

func (r *recordedFS) ReadLink(name string) (string, error) {
	return ask(r, "readlink", name, func() (string, error) { return fs.ReadLink(r.tree, name) }, func(c *journal.Coder, target *string) { c.Texts(target) })
}

func (r *recordedFS) ReadDir(name string) ([]fs.DirEntry, error) {
	return ask(r, "list", name, func() ([]fs.DirEntry, error) { return fs.ReadDir(r.tree, name) }, func(c *journal.Coder, entries *[]fs.DirEntry) {
		journal.Each(c, entries, func(entry *fs.DirEntry) {
			info := &recordedInfo{}
			if c.IsReading() {
				*entry = fs.FileInfoToDirEntry(info)
			}
			info.name = (*entry).Name()
			c.Texts(&info.name)
		})
	})
}

func (r *recordedFS) CreateEmpty(name string, perm fs.FileMode) error {
	return r.do("create", name, func() error { return r.writable.CreateEmpty(name, perm) })
}

func (r *recordedFS) Mkdir(name string, perm fs.FileMode) error {
	return r.do("mkdir", name, func() error { return r.writable.Mkdir(name, perm) })
}

func (r *recordedFS) Remove(name string) error {
	return r.move("remove", name, "", func() error { return r.writable.Remove(name) })
}

func (r *recordedFS) Rename(oldName, newName string) error {
	return r.move("rename", oldName, newName, func() error { return r.writable.Rename(oldName, newName) })
}

// move is do for work that gives a file another name, or none for "". It keeps track of where the open files are.
func (r *recordedFS) move(use, from, to string, work func() error) error {
	var open []*recordedFile
	for _, h := range r.owner.connected {
		open = append(open, slices.DeleteFunc(h.recordedFiles(), func(f *recordedFile) bool { return f.recordedFS != r || f.isNameless })...)
	}
	err := r.do(use, from, func() error {
		for _, f := range open {
			_ = f.open() // one that a replay opened may be about to lose its name. A failure shows at its next use
		}
		return work()
	})
	if err != nil {
		return err
	}
	for _, f := range open {
		if to != "" && isWithin(f.current, from) {
			f.current = to + f.current[len(from):]
		} else {
			f.isNameless = f.current == cmp.Or(to, from)
		}
	}
	return nil
}

func (h *handle) recordedFiles() (files []*recordedFile) {
	for _, file := range []any{h.reader, h.writer} {
		if f, ok := file.(*recordedFile); ok {
			files = append(files, f)
		}
	}
	return files
}

// CheckReopenable fails if the script can still use a file of a mount that could not be opened again after a pause.
func (tr *Tree) CheckReopenable() error {
	for _, h := range tr.connected {
		if files := h.recordedFiles(); len(files) > 0 && files[0].isNameless {
			if isInUse, _ := tr.t.IsRevived(object.Ref(h)); isInUse {
				return fmt.Errorf("it has %s open, which has been removed or replaced, and so could not be opened again", path.Join(h.node.mount.Path, files[0].current))
			}
		}
	}
	return nil
}

func (r *recordedFS) Chmod(name string, mode fs.FileMode) error {
	return r.do("chmod", name, func() error { return r.writable.Chmod(name, mode) })
}

func (r *recordedFS) Chtimes(name string, accessed, modified time.Time) error {
	return r.do("chtimes", name, func() error { return r.writable.Chtimes(name, accessed, modified) })
}

func (r *recordedFS) Open(name string) (fs.File, error) {
	f := &recordedFile{recordedFS: r, name: name, current: name}
	return f, r.do("open", name, f.open)
}

func (r *recordedFS) OpenWriter(name string) (capability.WritableFile, error) {
	f := &recordedFile{recordedFS: r, name: name, current: name, writes: true}
	return f, r.do("open to write", name, f.open)
}

// recordedFile is open for reading or for writing. If a replay opened it, it is really opened at its first use after that.
type recordedFile struct {
	*recordedFS
	// name is the one that it was opened by, and current the last that it has had.
	name, current      string
	writes, isNameless bool
	file               interface {
		io.Closer
		Stat() (fs.FileInfo, error)
	}
	// offset is the position of a file that can only be read in order.
	offset int64
}

func (f *recordedFile) open() (err error) {
	switch {
	case f.file != nil:
	case f.writes:
		f.file, err = f.writable.OpenWriter(f.current)
	default:
		f.file, err = f.tree.Open(f.current)
	}
	if err != nil {
		f.file = nil
	}
	return err
}

// whenOpen does work on the real file.
func whenOpen[T any](f *recordedFile, work func() (T, error)) func() (T, error) {
	return func() (result T, err error) {
		if err := f.open(); err != nil {
			return result, err
		}
		return work()
	}
}

func (f *recordedFile) Close() error {
	file := f.file
	if f.file, f.offset = nil, 0; file == nil {
		return nil
	}
	return file.Close()
}

func (f *recordedFile) Stat() (fs.FileInfo, error) {
	return ask(f.recordedFS, "stat", f.name, whenOpen(f, func() (fs.FileInfo, error) { return f.file.Stat() }), describeInfo)
}

// Read is never used, since there is ReadAt.
func (f *recordedFile) Read([]byte) (int, error) { return 0, errors.ErrUnsupported }

func (f *recordedFile) ReadAt(buffer []byte, position int64) (int, error) {
	if position < f.offset {
		_ = f.Close() // it was only read
	}
	return f.journal.Read(journal.File, buffer, whenOpen(f, func() (int, error) {
		if reader, ok := f.file.(io.ReaderAt); ok {
			return reader.ReadAt(buffer, position)
		}
		skipped, err := io.CopyN(io.Discard, f.file.(fs.File), position-f.offset)
		if f.offset += skipped; err != nil {
			return 0, err
		}
		count, err := io.ReadFull(f.file.(fs.File), buffer)
		f.offset += int64(count)
		return count, err
	}), knownErrors()...)
}

func (f *recordedFile) WriteAt(data []byte, position int64) (int, error) {
	_, err := ask(f.recordedFS, "write", f.name, whenOpen(f, func() (int, error) { return f.file.(capability.WritableFile).WriteAt(data, position) }), nil)
	return len(data), err
}

func (f *recordedFile) Truncate(size int64) error {
	_, err := ask(f.recordedFS, "truncate", f.name, whenOpen(f, func() (any, error) { return nil, f.file.(capability.WritableFile).Truncate(size) }), nil)
	return err
}
