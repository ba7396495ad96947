package asyncio

import (
	"fmt"
	"math"

	"github.com/capy/capy/vm/internal/modules/internal/coro"
	"github.com/capy/capy/vm/internal/object"
)

var (
	conditionType = object.NewType("asyncio.locks.Condition", conditionClass{})
	barrierType   = object.NewType("asyncio.locks.Barrier", barrierClass{})
)

type condition struct {
	primitive
	lock *lock
}

func (c *condition) Walk(w *object.Walker) {
	c.primitive.Walk(w)
	object.Visit(w, c.lock)
}

// wait lets go of the lock until it is notified. It has the lock again before it goes on, even if cancelled.
func (c *condition) wait(t *thread, then func(err error) coro.Step) coro.Step {
	if c.lock.release(t) != nil {
		return then(runtimeError(t, "cannot wait on un-acquired lock"))
	}
	var reacquire func(failure error) coro.Step
	reacquire = func(failure error) coro.Step {
		return c.lock.acquire(t, func(err error) coro.Step {
			switch {
			case isCancellation(err):
				return reacquire(err)
			case err != nil:
				return coro.Fail(err)
			case failure != nil:
				c.waiters.wakeNext(t) // it may have used up a notification
			}
			return then(failure)
		})
	}
	return c.waiters.wait(t, func(_ bool, err error) coro.Step { return reacquire(err) })
}

// waitFor waits until predicate gives something true, and goes on with that.
func (c *condition) waitFor(t *thread, predicate func() (value, error), then coro.Then) coro.Step {
	answer, err := predicate()
	holds := false
	if err == nil {
		holds, err = t.Truth(answer)
	}
	if holds || err != nil {
		return then(answer, err)
	}
	return c.wait(t, func(err error) coro.Step {
		if err != nil {
			return then(object.Nil, err)
		}
		return c.waitFor(t, predicate, then)
	})
}

func (c *condition) notify(t *thread, n int) error {
	if !c.lock.locked {
		return runtimeError(t, "cannot notify on un-acquired lock")
	}
	c.waiters.wake(t, n)
	return nil
}

type conditionClass struct{}

func (conditionClass) Define(b *object.TypeBuilder) {
	definePrimitive(b, func(p primitive) *condition { return &condition{p, newLock()} },
		func(_ *thread, c *condition) string { return c.status(lockedWord(c.lock.locked)) })
	b.Init("def lock=", func(t *thread, self value, a []value) error {
		if given, ok := object.As[*lock](a[0]); ok {
			object.Self[*condition](self).lock = given
		} else if !a[0].IsAbsent() {
			return t.TypeErrorf("lock must be an asyncio.Lock or None, not %s", a[0].TypeName())
		}
		return nil
	})
	defineLocking(b, func(self value) *lock { return object.Self[*condition](self).lock })
	coro.Method(b, "wait", "", func(t *thread, frame *coro.Frame) coro.Step {
		return object.Self[*condition](frame.Self).wait(t, returnTrue)
	})
	coro.Method(b, "wait_for", "predicate", func(t *thread, frame *coro.Frame) coro.Step {
		return object.Self[*condition](frame.Self).waitFor(t, func() (value, error) { return t.Call(frame.Args[0]) }, coro.Return)
	})
	action(b, "notify_all", func(c *condition, t *thread) error { return c.notify(t, math.MaxInt) })
	method(b, "notify", "n=", func(t *thread, c *condition, a []value) (value, error) {
		n, err := t.ToIntOr(a[0], 1)
		if err != nil {
			return object.Nil, err
		}
		return object.None, c.notify(t, n)
	})
}

type barrierState string

const (
	filling   barrierState = "filling"
	draining  barrierState = "draining"
	resetting barrierState = "resetting"
	broken    barrierState = "broken"
)

type barrier struct {
	condition
	state           barrierState
	parties, inside int
}

func (r *barrier) waiting() int {
	if r.state == filling {
		return r.inside
	}
	return 0
}

func (r *barrier) become(t *thread, state barrierState) {
	r.state = state
	r.waiters.wake(t, math.MaxInt)
}

// holding runs body under the lock. It is to finish through leave.
func (r *barrier) holding(t *thread, body func(leave coro.Then) coro.Step) coro.Step {
	return r.lock.acquire(t, func(err error) coro.Step {
		if err != nil {
			return coro.Fail(err)
		}
		return body(func(result value, err error) coro.Step {
			if failure := r.lock.release(t); failure != nil {
				err = failure
			}
			return coro.Return(result, err)
		})
	})
}

func passBarrier(t *thread, frame *coro.Frame) coro.Step {
	r := object.Self[*barrier](frame.Self)
	isOpen := func() (value, error) { return object.Bool(r.state == filling || r.state == broken), nil }
	return r.holding(t, func(leave coro.Then) coro.Step {
		return r.waitFor(t, isOpen, func(_ value, err error) coro.Step {
			if err == nil && r.state == broken {
				err = t.Errorf(brokenBarrierError, "Barrier aborted")
			}
			if err != nil {
				return leave(object.Nil, err)
			}
			return r.join(t, leave)
		})
	})
}

// join waits inside the barrier until it is full, and leaves with the order of arrival.
func (r *barrier) join(t *thread, leave coro.Then) coro.Step {
	index := r.inside
	if r.inside++; r.inside == r.parties {
		r.become(t, draining)
	}
	return r.waitFor(t, func() (value, error) { return object.Bool(r.state != filling), nil }, func(_ value, err error) coro.Step {
		if err == nil && r.state != draining {
			err = t.Errorf(brokenBarrierError, "Abort or reset of barrier")
		}
		if r.inside--; r.inside == 0 && r.state != broken {
			r.become(t, filling)
		}
		return leave(object.Int(index), err)
	})
}

type barrierClass struct{}

func (barrierClass) Define(b *object.TypeBuilder) {
	definePrimitive(b, func(p primitive) *barrier { return &barrier{condition: condition{p, newLock()}, state: filling} },
		func(_ *thread, r *barrier) string {
			if r.state == broken {
				return string(broken)
			}
			return fmt.Sprintf("%s, waiters:%d/%d", r.state, r.waiting(), r.parties)
		})
	b.Init("def parties", func(t *thread, self value, a []value) error {
		parties, err := t.ToInt(a[0])
		if err == nil && parties < 1 {
			err = t.ValueErrorf("parties must be >= 1")
		}
		object.Self[*barrier](self).parties = parties
		return err
	})
	getter := func(name string, get func(r *barrier) value) {
		b.Getter(name, func(_ *thread, self value) (value, error) { return get(object.Self[*barrier](self)), nil })
	}
	getter("parties", func(r *barrier) value { return object.Int(r.parties) })
	getter("n_waiting", func(r *barrier) value { return object.Int(r.waiting()) })
	getter("broken", func(r *barrier) value { return object.Bool(r.state == broken) })
	coro.Method(b, "wait", "", passBarrier)
	coro.Method(b, "__aenter__", "", passBarrier)
	coro.Method(b, "__aexit__", "*args", func(*thread, *coro.Frame) coro.Step { return coro.Return(object.None, nil) })
	change := func(name string, next func(r *barrier) barrierState) {
		coro.Method(b, name, "", func(t *thread, frame *coro.Frame) coro.Step {
			r := object.Self[*barrier](frame.Self)
			return r.holding(t, func(leave coro.Then) coro.Step {
				r.become(t, next(r))
				return leave(object.None, nil)
			})
		})
	}
	change("abort", func(*barrier) barrierState { return broken })
	change("reset", func(r *barrier) barrierState {
		if r.inside > 0 {
			return resetting
		}
		return filling
	})
}
