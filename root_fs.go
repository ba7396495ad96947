package capy

import (
	"io/fs"
	"os"
	"path/filepath"
	"time"
)

// RootFS returns a directory as a tree for a [Mount] of any mode. No name leads out of it, even if
// another process swaps a link in meanwhile, and it opens no device or pipe. The host closes root after the last run.
func RootFS(root *os.Root) WritableFS { return rootFS{root} }

type rootFS struct{ root *os.Root }

// open never waits for the other end of a pipe, and looks at what it has really opened.
func (r rootFS) open(name string, flag int, perm fs.FileMode) (*os.File, error) {
	if _, err := filepath.Localize(name); err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrInvalid}
	}
	file, err := r.root.OpenFile(name, flag|openWithoutWaiting, perm)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() && !info.IsDir() {
		_ = file.Close() // nothing was written
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrPermission}
	}
	return file, nil
}

func (r rootFS) Open(name string) (fs.File, error) {
	file, err := r.open(name, os.O_RDONLY, 0)
	if err != nil {
		return nil, err
	}
	return file, nil
}

func (r rootFS) OpenWriter(name string) (WritableFile, error) {
	file, err := r.open(name, os.O_WRONLY, 0)
	if err != nil {
		return nil, err
	}
	return file, nil
}

func (r rootFS) CreateEmpty(name string, perm fs.FileMode) error {
	file, err := r.open(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	return file.Close()
}

func (r rootFS) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(r.root.FS(), name) }

func (r rootFS) ReadLink(name string) (string, error) {
	target, err := fs.ReadLink(r.root.FS(), name)
	return filepath.ToSlash(target), err
}

func (r rootFS) Mkdir(name string, perm fs.FileMode) error { return r.root.Mkdir(name, perm) }

func (r rootFS) Remove(name string) error { return r.root.Remove(name) }

func (r rootFS) Rename(oldName, newName string) error { return r.root.Rename(oldName, newName) }

func (r rootFS) Chmod(name string, mode fs.FileMode) error { return r.root.Chmod(name, mode) }

func (r rootFS) Chtimes(name string, accessed, modified time.Time) error {
	return r.root.Chtimes(name, accessed, modified)
}
