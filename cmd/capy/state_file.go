package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"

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
	// isClaimed is set once a paused step has been taken out of the file.
	isClaimed bool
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

func (f *stateFile) close() {
	unlock(f.lock)
	_ = f.lock.Close() // nothing was written to it
}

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
		return fmt.Errorf("restoring %s failed, and it is unchanged: %w\n%s", f.path, err, adviceFor(err))
	}
	f.known = info
	return nil
}

// prepareClaim leaves the executor paused, and returns a function that puts the variables from before
// its step in the file, once. However the process ends after that, no call that has run is offered again.
func (f *stateFile) prepareClaim(ctx context.Context) (claim func() error, err error) {
	paused, err := os.ReadFile(f.path) // replace fails if this is not what was loaded
	if err != nil {
		return nil, err
	} else if err := f.executor.Abandon(ctx); err != nil {
		return nil, err
	}
	before, err := f.executor.Save(ctx, nil)
	if err != nil {
		return nil, err
	} else if err := f.executor.Restore(ctx, paused, nil); err != nil {
		return nil, err
	}
	return sync.OnceValue(func() error {
		f.isClaimed = true
		return f.replace(before)
	}), f.checkWritable()
}

// Keep saves the executor after a step that ended with stepErr, even an interrupted one.
func (f *stateFile) Keep(ctx context.Context, stepErr error) error {
	ctx = context.WithoutCancel(ctx)
	if _, ok := stepErr.(*capy.InternalError); ok { // the executor has lost what the file still has
		return f.load(ctx)
	}
	err := f.save(ctx)
	if err != nil && f.isClaimed {
		return fmt.Errorf("this step is not saved, so %s has the variables from before it, and no call is waiting: %w", f.path, err)
	} else if err != nil {
		return fmt.Errorf("this step is not saved, so %s has the variables from before it: %w", f.path, err)
	}
	return nil
}

// keepCounts is for a step that was not saved. It goes back to the file's variables, and saves
// them with the step's calls of tools counted, so that such a step does not renew a quota.
func (f *stateFile) keepCounts(ctx context.Context) error {
	ctx = context.WithoutCancel(ctx)
	runtime, err := f.executor.Runtime()
	if err != nil || len(runtime.Policy().Rules().ToolQuotas) == 0 {
		return err
	} else if err := errors.Join(f.executor.Reset(), f.load(ctx)); err != nil {
		return err
	}
	return f.save(ctx)
}

// save tries the new state out first, so that one that restores is never replaced with one that does not.
func (f *stateFile) save(ctx context.Context) error {
	state, err := f.executor.Save(ctx, nil)
	if err != nil {
		return err
	}
	runtime, err := f.executor.Runtime()
	if err != nil {
		return err
	} else if _, err := runtime.Restore(ctx, state, nil); err != nil {
		return fmt.Errorf("the new state would not restore: %w", err)
	}
	return f.replace(state)
}

// createTemporary always uses the same name, so saves that are killed leave at most one such file.
func (f *stateFile) createTemporary() (*os.File, error) {
	_ = os.Remove(f.path + ".tmp") // if one stays, making it fails
	return os.OpenFile(f.path+".tmp", os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
}

func (f *stateFile) checkWritable() error {
	file, err := f.createTemporary()
	if err != nil {
		return err
	}
	return cmp.Or(file.Close(), os.Remove(file.Name()))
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
	file, err := f.createTemporary()
	if err != nil {
		return err
	}
	_, err = file.Write(state)
	if err = cmp.Or(err, file.Chmod(mode), file.Sync(), file.Close()); err == nil {
		err = os.Rename(file.Name(), f.path)
	}
	if err != nil {
		_ = os.Remove(file.Name()) // the first error says more
		return err
	}
	if directory, err := os.Open(filepath.Dir(f.path)); err == nil {
		_, _ = directory.Sync(), directory.Close() // some systems cannot sync a directory
	}
	f.known, _ = os.Stat(f.path) // without it, the next save fails
	return nil
}
