package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/capy/capy"
)

// stateFile keeps an executor in the file of --state. At every moment the file has a whole state, old or new.
type stateFile struct {
	executor *capy.Executor
	path     string
	// lock is a file beside it, since the state's own is replaced. It stays there.
	lock *os.File
	// known is the file as it was last read or written, or nil if there was none.
	known fs.FileInfo
}

// openState restores executor from a file, if that is there. No other process can use the file until it is closed.
func openState(ctx context.Context, path string, executor *capy.Executor) (*stateFile, error) {
	if path == "" {
		return nil, errors.New("--state needs the name of a file")
	}
	f := &stateFile{executor: executor, path: path}
	if target, err := filepath.EvalSymlinks(path); err == nil { // the rename must not replace a link
		f.path = target
	}
	if info, err := os.Lstat(f.path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("--state: %s is not a regular file", path)
	}
	var err error
	if f.lock, err = os.OpenFile(f.path+".lock", os.O_CREATE|os.O_RDWR, 0o600); err != nil {
		return nil, fmt.Errorf("--state: %w", err)
	}
	if !tryLock(f.lock) {
		err = fmt.Errorf("%s is in use by another process", path)
	} else {
		err = f.load(ctx)
	}
	if err != nil {
		f.close()
		return nil, err
	}
	return f, nil
}

func (f *stateFile) close() { _ = f.lock.Close() } // nothing was written to it

func (f *stateFile) load(ctx context.Context) error {
	info, err := os.Stat(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	state, err := os.ReadFile(f.path)
	if err != nil {
		return err
	} else if len(state) == 0 {
		return fmt.Errorf("%s is empty, and so is not a state that capy saved; remove it to start afresh", f.path)
	} else if err := f.executor.Restore(ctx, state, nil); err != nil {
		return fmt.Errorf("%s: %w", f.path, err)
	}
	f.known = info
	return nil
}

// Keep saves the executor after a step that ended with stepErr, even an interrupted one.
func (f *stateFile) Keep(ctx context.Context, stepErr error) error {
	ctx = context.WithoutCancel(ctx)
	var state []byte
	var err error
	switch e := stepErr.(type) {
	case *capy.InternalError: // the executor has lost what the file still has
		return f.load(ctx)
	case *capy.Paused:
		state = e.State
	default:
		state, err = f.executor.Save(ctx, nil)
	}
	if err == nil {
		err = f.replace(state)
	}
	if err != nil {
		return fmt.Errorf("this step is not saved, and %s is as it was: %w", f.path, err)
	}
	return nil
}

func (f *stateFile) replace(state []byte) error {
	mode := fs.FileMode(0o600)
	// Not every system has locks, and not every program takes them.
	if now, err := os.Stat(f.path); err == nil {
		if f.known == nil || !os.SameFile(now, f.known) || now.Size() != f.known.Size() || !now.ModTime().Equal(f.known.ModTime()) {
			return errors.New("another process has changed it")
		}
		mode = now.Mode().Perm()
	}
	// The name is always the same, so saves that are killed leave at most one such file.
	temporary := f.path + ".tmp"
	_ = os.Remove(temporary) // if one stays, making it fails
	file, err := os.OpenFile(temporary, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(state)
	if err = cmp.Or(err, file.Chmod(mode), file.Sync(), file.Close()); err == nil {
		err = os.Rename(temporary, f.path)
	}
	if err != nil {
		_ = os.Remove(temporary) // the first error says more
		return err
	}
	if directory, err := os.Open(filepath.Dir(f.path)); err == nil {
		_, _ = directory.Sync(), directory.Close() // some systems cannot sync a directory
	}
	f.known, _ = os.Stat(f.path) // without it, the next save fails
	return nil
}
