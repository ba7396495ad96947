package asyncio

import (
	"fmt"
	"math"

	"github.com/capy/capy/vm/internal/modules/internal/coro"
	"github.com/capy/capy/vm/internal/object"
)

var (
	lockType             = object.NewType("asyncio.locks.Lock", lockClass{})
	eventType            = object.NewType("asyncio.locks.Event", eventClass{})
	semaphoreType        = object.NewType("asyncio.locks.Semaphore", semaphoreClass{})
	boundedSemaphoreType = object.NewType("asyncio.locks.BoundedSemaphore", boundedSemaphoreClass{}, semaphoreType)
)

func initNothing(*thread, value, []value) error { return nil }

func lockedWord(locked bool) string {
	if locked {
		return "locked"
	}
	return "unlocked"
}

type lock struct {
	primitive
	locked bool
}

func newLock() *lock { return &lock{primitive: primitive{class: lockType}} }

func (k *lock) acquire(t *thread, then func(err error) coro.Step) coro.Step {
	if !k.locked && !k.waiters.isContended(t) {
		k.locked = true
		return then(nil)
	}
	return k.waiters.wait(t, func(_ bool, err error) coro.Step {
		if err == nil {
			k.locked = true
		} else if !k.locked {
			k.wakeFirst(t)
		}
		return then(err)
	})
}

func (k *lock) release(t *thread) error {
	if !k.locked {
		return runtimeError(t, "Lock is not acquired.")
	}
	k.locked = false
	k.wakeFirst(t)
	return nil
}

// wakeFirst passes nobody over: one who is cancelled wakes the next on leaving the line.
func (k *lock) wakeFirst(t *thread) {
	if line := k.waiters.line; len(line) > 0 {
		line[0].resolve(t, object.True)
	}
}

// defineLocking adds the methods of a lock to a class that is or has one.
func defineLocking(b *object.TypeBuilder, lockOf func(self value) *lock) {
	defineHolding(b)
	coro.Method(b, "acquire", "", func(t *thread, frame *coro.Frame) coro.Step { return lockOf(frame.Self).acquire(t, returnTrue) })
	b.Method("release", "def ", func(t *thread, self value, _ []value) (value, error) { return object.None, lockOf(self).release(t) })
	b.Method("locked", "def ", func(_ *thread, self value, _ []value) (value, error) { return object.Bool(lockOf(self).locked), nil })
}

type lockClass struct{}

func (lockClass) Define(b *object.TypeBuilder) {
	definePrimitive(b, func(p primitive) *lock { return &lock{primitive: p} },
		func(_ *thread, k *lock) string { return k.status(lockedWord(k.locked)) })
	b.Init("def ", initNothing)
	defineLocking(b, object.Self[*lock])
}

type event struct {
	primitive
	isSet bool
}

type eventClass struct{}

func (eventClass) Define(b *object.TypeBuilder) {
	definePrimitive(b, func(p primitive) *event { return &event{primitive: p} }, func(_ *thread, e *event) string {
		if e.isSet {
			return e.status("set")
		}
		return e.status("unset")
	})
	b.Init("def ", initNothing)
	query(b, "is_set", func(e *event) value { return object.Bool(e.isSet) })
	query(b, "clear", func(e *event) value { e.isSet = false; return object.None })
	action(b, "set", func(e *event, t *thread) error {
		e.isSet = true
		e.waiters.wake(t, math.MaxInt)
		return nil
	})
	coro.Method(b, "wait", "", func(t *thread, frame *coro.Frame) coro.Step {
		e := object.Self[*event](frame.Self)
		if e.isSet {
			return returnTrue(nil)
		}
		return e.waiters.wait(t, func(_ bool, err error) coro.Step { return returnTrue(err) })
	})
}

type semaphore struct {
	primitive
	free, initial int
}

func (s *semaphore) locked(t *thread) bool { return s.free == 0 || s.waiters.isContended(t) }

// handOver gives free places to those who wait for one.
func (s *semaphore) handOver(t *thread, n int) { s.free -= s.waiters.wake(t, n) }

func (s *semaphore) release(t *thread) error {
	if s.free < math.MaxInt {
		s.free++
	}
	s.handOver(t, 1)
	return nil
}

type semaphoreClass struct{}

func (semaphoreClass) Define(b *object.TypeBuilder) {
	definePrimitive(b, func(p primitive) *semaphore { return &semaphore{primitive: p} }, func(t *thread, s *semaphore) string {
		if s.locked(t) {
			return s.status("locked")
		}
		return s.status(fmt.Sprintf("unlocked, value:%d", s.free))
	})
	b.Init("def value=", func(t *thread, self value, a []value) error {
		count, err := t.ToIntOr(a[0], 1)
		if err == nil && count < 0 {
			err = t.ValueErrorf("Semaphore initial value must be >= 0")
		}
		if s := object.Self[*semaphore](self); err == nil {
			s.free, s.initial = count, count
		}
		return err
	})
	defineHolding(b)
	b.Getter("_value", func(_ *thread, self value) (value, error) { return object.Int(object.Self[*semaphore](self).free), nil })
	method(b, "locked", "", func(t *thread, s *semaphore, _ []value) (value, error) { return object.Bool(s.locked(t)), nil })
	action(b, "release", (*semaphore).release)
	coro.Method(b, "acquire", "", func(t *thread, frame *coro.Frame) coro.Step {
		s := object.Self[*semaphore](frame.Self)
		if !s.locked(t) {
			s.free--
			return returnTrue(nil)
		}
		return s.waiters.wait(t, func(woken bool, err error) coro.Step {
			if woken && err != nil {
				s.free++
			}
			s.handOver(t, s.free)
			return returnTrue(err)
		})
	})
}

type boundedSemaphoreClass struct{}

func (boundedSemaphoreClass) Define(b *object.TypeBuilder) {
	b.WrittenInPython()
	action(b, "release", func(s *semaphore, t *thread) error {
		if s.free >= s.initial {
			return t.ValueErrorf("BoundedSemaphore released too many times")
		}
		return s.release(t)
	})
}
