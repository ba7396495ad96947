package asyncio

import (
	"slices"

	"github.com/capy/capy/vm/internal/interp"
	"github.com/capy/capy/vm/internal/modules/internal/coro"
	"github.com/capy/capy/vm/internal/object"
)

// deferred stands for the value of a tool's call that the step only awaits. The script could have
// been given the value itself, so it can await this again and again, and a later step finds the value.
type deferred struct {
	object.Header
	coroutine value
	// waiters is set once the call has begun, and has a future for each further task that awaits it meanwhile.
	waiters         *object.List
	result, failure value
}

var deferredType = object.NewOpaqueType("coroutine")

func (*deferred) Type() *object.Type { return deferredType }

func newDeferred(t *thread, coroutine value) value {
	stateOf(t).hasDeferred = true
	return t.New(&deferred{coroutine: t.Hold(coroutine)})
}

func (d *deferred) outcome() coro.Step {
	if d.result.IsNil() {
		return coro.Fail(d.failure.AsException())
	}
	return coro.Return(d.result, nil)
}

func awaitDeferred(t *thread, frame *coro.Frame) coro.Step {
	d := object.Self[*deferred](frame.Self)
	if !d.result.IsNil() || !d.failure.IsNil() {
		return d.outcome()
	}
	l, err := runningLoop(t)
	if err != nil {
		return coro.Fail(err)
	}
	if d.waiters != nil {
		waiter := l.newFuture(t)
		if err := d.waiters.Append(t, waiter.self); err != nil {
			return coro.Fail(err)
		}
		return coro.Await(waiter.self, func(_ value, err error) coro.Step {
			if err != nil {
				return coro.Fail(err)
			}
			return d.outcome()
		})
	}
	d.waiters = t.NewList()
	return coro.Await(d.coroutine, func(result value, err error) coro.Step {
		if e := object.Catch(err, object.BaseException); e != nil {
			d.failure = e.Value()
		} else {
			d.result = result
		}
		s := t.Steps()
		for _, waiter := range d.waiters.Items {
			if s.CallMethod(waiter, object.Intern("done")) == object.False {
				s.CallMethod(waiter, object.Intern("set_result"), object.None)
			}
		}
		if s.Err != nil {
			return coro.Fail(s.Err)
		}
		return d.outcome()
	})
}

// settled returns the value that v defers, or the coroutine of a call that has given none, or else v.
func settled(v value) value {
	if d, ok := object.As[*deferred](v); ok {
		return d.result.Or(d.coroutine)
	}
	return v
}

func isDeferred(v value) bool { return settled(v) != v }

// EndStep gives the globals the values that they defer. The compiler
// lets a deferred value go only into a variable, or a list, tuple or dict that is in one.
func (s *state) EndStep(t *thread) {
	if !s.hasDeferred || interp.IsUsedOnce(t) {
		return
	}
	m := t.Engine.(*interp.Machine)
	s.hasDeferred = false
	for _, name := range m.GlobalNames() {
		old := m.Global(object.NewName(name)).Or(object.None)
		if now := settleItems(t, old); now != old {
			_ = m.SetGlobal(name, now) // the script has bound it already
		}
	}
}

// settleItems changes a list or a dict in place, and returns what is to replace v.
func settleItems(t *thread, v value) value {
	if v.IsPackedList() {
		return v
	} else if list := v.ExactList(); list != nil {
		for i, item := range list.Items {
			list.Items[i] = settled(item)
		}
	} else if dict := v.ExactDict(); dict != nil {
		for key, item := range dict.All() {
			if isDeferred(item) {
				_ = dict.Set(t, key, settled(item)) // a key whose hash fails keeps its item
			}
		}
	} else if tuple := v.ExactTuple(); tuple != nil && slices.ContainsFunc(tuple.Items(), isDeferred) {
		return t.Hold(t.NewTuple(settleItems(t, t.NewList(tuple.Items()...).Value()).ExactList().Items...))
	}
	return settled(v)
}
