package vm

import (
	"context"
	"sync"

	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/vm/internal/builtins"
	"github.com/capy/capy/vm/internal/host/files"
	"github.com/capy/capy/vm/internal/host/hostvalue"
	"github.com/capy/capy/vm/internal/host/statefile"
	"github.com/capy/capy/vm/internal/host/tool"
	"github.com/capy/capy/vm/internal/interp"
	"github.com/capy/capy/vm/internal/modules"
	"github.com/capy/capy/vm/internal/modules/random"
	"github.com/capy/capy/vm/internal/object"
)

var catalog = sync.OnceValue(func() *object.Catalog {
	return object.NewCatalog(interp.Catalog, builtins.Catalog, modules.Catalog, files.Catalog, hostvalue.Catalog, tool.Catalog)
})

// Save returns all that the steps have left, as bytes.
func (e *Executor) Save(ctx context.Context, codec bridge.Codec) (state []byte, err error) {
	if !e.busy.TryLock() {
		return nil, bridge.ErrBusy
	}
	defer e.busy.Unlock()
	if step := e.paused(); step != nil {
		return step.encode(), nil
	}
	var image []byte
	_, err = e.stepHeld(ctx, &Options{}, func(s *session) (err error) {
		state, err = statefile.Append(statefile.Begin(), statefile.Image, func(out []byte) ([]byte, error) {
			start := len(out)
			if out, err = s.saveImage(out, codec); err == nil {
				image = out[start:]
			}
			return out, err
		})
		return err
	})
	if err != nil {
		return nil, err
	}
	e.keepImage(image, codec)
	return statefile.Seal(state), nil
}

// Restore replaces all that the steps have left with a saved state. After an error, the executor is as it was.
func (e *Executor) Restore(ctx context.Context, state []byte, codec bridge.Codec) error {
	if !e.busy.TryLock() {
		return bridge.ErrBusy
	}
	defer e.busy.Unlock()
	sections, err := statefile.Open(state)
	if err != nil {
		return e.runtime.kit.Error(&bridge.Fault{Kind: bridge.StateError, Message: err.Error()})
	}
	if sections[statefile.Journal] != nil {
		return e.restorePaused(ctx, sections, codec)
	} else if err := e.restoreSession(ctx, sections[statefile.Image], codec); err != nil {
		return err
	}
	if e.pausing != nil {
		e.pausing = &pausing{codec: e.pausing.codec}
	}
	e.keepImage(sections[statefile.Image], codec)
	return nil
}

func (e *Executor) restoreSession(ctx context.Context, image []byte, codec bridge.Codec) error {
	var usage tool.Usage
	restored, err := e.runtime.restoreImage(ctx, image, codec, &usage)
	if err != nil {
		return err
	}
	e.dropSession()
	e.usage.Include(&usage)
	e.session, restored.calls.Usage = restored, &e.usage
	return nil
}

// Fresh returns an executor that has e's policy, limits and tools, and no variables.
func (e *Executor) Fresh() (*Executor, error) {
	if !e.busy.TryLock() {
		return nil, bridge.ErrBusy
	}
	defer e.busy.Unlock()
	fresh := e.runtime.NewExecutor()
	if e.pausing != nil {
		fresh.pausing = &pausing{codec: e.pausing.codec}
	}
	return fresh, nil
}

// saveImage appends the image of a session that is in a step of its own.
func (s *session) saveImage(out []byte, codec bridge.Codec) ([]byte, error) {
	defer s.forImage(codec, 0)()
	random.BeforeSave(&s.machine.Thread)
	out, err := s.machine.Save(out, catalog(), s.calls.Usage.Describe)
	switch e := err.(type) {
	case *object.Unsavable:
		err = &bridge.Fault{Kind: bridge.UnsavableError, Name: e.Variable, Text: e.Path, Type: e.Type, Message: e.Reason, Cause: e.Cause}
	case *object.Unrestorable:
		err = &bridge.Fault{Kind: bridge.UnsavableError, Text: "the imports", Type: "module", Message: e.Reason, Cause: e.Cause}
	}
	return out, err
}

// restoreImage returns a new session. One that fails is left to Go's collector, since its objects are incomplete.
func (r *Engine) restoreImage(ctx context.Context, image []byte, codec bridge.Codec, usage *tool.Usage) (*session, error) {
	s := r.openSession(usage)
	return s, s.step(ctx, &Options{}, &Result{}, func(s *session) error {
		defer s.forImage(codec, opsToRestore(r.limits.MaxOps, len(image)))()
		keys, err := s.machine.Restore(image, catalog(), usage.Describe)
		if err == nil && len(keys) > 0 {
			err = s.checkKeys(ctx, keys)
		}
		if err != nil {
			hostvalue.ReleaseAll(&s.machine.Thread)
		}
		if e, ok := err.(*object.Unrestorable); ok {
			return &bridge.Fault{Kind: bridge.StateError, Message: e.Reason, Cause: e.Cause}
		}
		return err
	})
}

// checkKeys hashes as in the replay of an empty journal, from which nothing can reach the host.
func (s *session) checkKeys(ctx context.Context, keys []object.StoredKey) error {
	r := s.record(ctx, &pausedStep{})
	defer r.stop()
	r.Journal.Replay(nil)
	return s.machine.CheckKeys(keys)
}

// opsToRestore bounds the work that a forged state can cause. A real one is the work of many
// steps, so it may take far more operations than one of them, though only as many as its size explains.
func opsToRestore(maxOps int64, size int) int64 {
	const forImports, perByte = 100_000_000, 1000
	if maxOps == 0 {
		return 0
	}
	return max(maxOps, forImports+perByte*int64(size))
}

// forImage readies the machine to save or restore, and returns what undoes that.
func (s *session) forImage(codec bridge.Codec, maxOps int64) (undo func()) {
	m := s.machine
	limits := *m.Limits()
	limits.MaxOps = maxOps
	m.SetLimits(&limits)
	m.Host.Codec = codec
	return func() {
		m.SetLimits(&m.Config.Limits)
		m.Host.Codec = nil
	}
}
