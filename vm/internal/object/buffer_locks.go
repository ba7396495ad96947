package object

// A buffer cannot be resized while a memoryview of it is alive. Nothing tells when a view dies, so a
// buffer counts the views that were not released, and a resize looks for one that is still reachable.
// Such searches are rationed like those for finalisers. A resize that cannot pay for one is allowed,
// which is safe because a view checks its bounds on each use.

// BufferLock is a part of each buffer that can be resized or released.
type BufferLock struct {
	views int32
	// users counts the builtins that are using the buffer across a callback.
	users int32
}

type lockable interface{ bufferLock() *BufferLock }

func (l *BufferLock) bufferLock() *BufferLock { return l }

// IsLocked reports whether CheckResize has anything to check.
func (l *BufferLock) IsLocked() bool { return *l != BufferLock{} }

// lockOf returns the lock of a buffer, or nil for any other value.
func lockOf(v Value) *BufferLock {
	if v.IsNil() || v.Kind() == KindStr {
		return nil
	}
	if buffer, ok := As[lockable](v); ok {
		return buffer.bufferLock()
	}
	return nil
}

// use adds to the users of a lock, which may be nil.
func (l *BufferLock) use(change int32) {
	if l != nil {
		l.users += change
	}
}

func (l *BufferLock) countView(change int32) {
	if l != nil {
		l.views = max(l.views+change, 0)
	}
}

// viewSearches is a run's ration of searches for views.
type viewSearches struct {
	Header
	steps int64
}

func (*viewSearches) Type() *Type { return ObjectType }

// CheckResize returns a BufferError with this message if the buffer is in use.
func (l *BufferLock) CheckResize(t *Thread, message string) error {
	if l.users > 0 || l.views > 0 && l.isViewed(t) {
		return t.Errorf(BufferError, "%s", message)
	}
	return t.Aborted()
}

func (l *BufferLock) isViewed(t *Thread) bool {
	const freeSteps, opsPerStep, setupSteps = 4 << 20, 16, 200
	taken := State(t, func() *viewSearches { return &viewSearches{} })
	if taken.steps > freeSteps+t.Ops()/opsPerStep {
		return false
	}
	w := t.newWalker()
	w.isSearch, w.wanted = true, func(v Value) bool {
		view, ok := v.Object().(*memoryView)
		return ok && lockOf(view.source) == l
	}
	t.walkRoots(w)
	w.finish()
	t.Spend(w.steps / 2)
	taken.steps += int64(setupSteps + w.steps)
	l.views = int32(len(w.found))
	return l.views > 0
}

// ResizeComplaint is the message for a bytearray that is in use.
const ResizeComplaint = "Existing exports of data: object cannot be re-sized"
