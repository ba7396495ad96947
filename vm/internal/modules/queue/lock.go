package queue

import "github.com/capy/capy/vm/internal/object"

var lockType = object.NewType("_thread.lock", lockClass{})

// lock is a queue's mutex, which programs take before they look at its items.
type lock struct {
	object.Header
	isLocked bool
}

func (*lock) Type() *object.Type { return lockType }

type lockClass struct{}

func (lockClass) Define(b *object.TypeBuilder) {
	b.NoConstructor()
	b.Method("acquire", "blocking=", acquire)
	b.Method("__enter__", "blocking=", acquire)
	b.Method("release", "", release)
	b.Method("__exit__", object.AnyArguments, release)
	b.Method("locked", "", func(_ *thread, self value, _ []value) (value, error) {
		return object.Bool(object.Self[*lock](self).isLocked), nil
	})
}

func acquire(t *thread, self value, a []value) (value, error) {
	blocks, err := t.Flag(a[0], true)
	if err != nil {
		return object.Nil, err
	}
	l := object.Self[*lock](self)
	if l.isLocked && blocks {
		return object.Nil, deadlock(t, "acquire() on a locked lock")
	}
	wasFree := !l.isLocked
	l.isLocked = true
	return object.Bool(wasFree), nil
}

func release(t *thread, self value, _ []value) (value, error) {
	l := object.Self[*lock](self)
	if !l.isLocked {
		return object.Nil, t.Errorf(object.RuntimeError, "release unlocked lock")
	}
	l.isLocked = false
	return object.None, nil
}
