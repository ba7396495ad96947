package asyncio

import (
	"fmt"

	"github.com/capy/capy/vm/internal/interp"
	"github.com/capy/capy/vm/internal/modules/internal/coro"
	"github.com/capy/capy/vm/internal/object"
)

var timeoutType = object.NewType("asyncio.timeouts.Timeout", timeoutClass{})

type timeoutState string

const (
	timeoutCreated  timeoutState = "created"
	timeoutActive   timeoutState = "active"
	timeoutExpiring timeoutState = "expiring"
	timeoutExpired  timeoutState = "expired"
	timeoutFinished timeoutState = "finished"
)

// timeout cancels the task inside an async with block at a deadline.
type timeout struct {
	object.Header
	object.Attrs
	state timeoutState
	// when is None or the deadline.
	when  value
	owner *future
	timer *handle
	// earlierRequests is how often the task had been asked to stop on entry.
	earlierRequests int
}

func newTimeout(t *thread, when value) *timeout {
	o := &timeout{state: timeoutCreated, when: when}
	t.New(o)
	return o
}

func (*timeout) Type() *object.Type { return timeoutType }

func timeoutAt(t *thread, _ value, a []value) (value, error) {
	return object.Ref(newTimeout(t, a[0])), nil
}

func timeoutAfter(t *thread, delay value) (*timeout, error) {
	l, err := runningLoop(t)
	when := object.None
	if err == nil && !delay.IsNone() {
		when, err = t.Binary(object.OpAdd, object.Float(l.clock.time(t)), delay)
	}
	return newTimeout(t, when), err
}

func defineTimeouts(b *object.ModuleBuilder) {
	b.Function("timeout", "def delay", func(t *thread, _ value, a []value) (value, error) { return refOrError(timeoutAfter(t, a[0])) })
	b.Function("timeout_at", "def when", timeoutAt)
	coro.Function(b, "wait_for", "fut, timeout", waitFor)
}

func (o *timeout) enter(t *thread) (err error) {
	if o.state != timeoutCreated {
		return runtimeError(t, "Timeout has already been entered")
	}
	if o.owner, err = currentTask(t, "Timeout should be used inside a task"); err != nil {
		return err
	}
	o.state, o.earlierRequests = timeoutActive, o.owner.task.cancelRequests
	return o.reschedule(t, o.when)
}

func (o *timeout) reschedule(t *thread, when value) error {
	switch {
	case o.state == timeoutCreated:
		return runtimeError(t, "Timeout has not been entered")
	case o.state != timeoutActive:
		return runtimeError(t, "Cannot change state of "+string(o.state)+" Timeout")
	}
	o.timer.cancel()
	if o.when = when; when.IsNone() {
		return nil
	}
	deadline, err := t.ToFloat(when)
	if err != nil {
		return err
	}
	l := o.owner.loop
	o.timer = l.newHandle(t, object.Ref(o), func(t *thread) error {
		o.state = timeoutExpiring
		_, err := o.owner.cancel(t, object.None)
		return err
	})
	if deadline <= l.clock.now+l.clock.skew {
		l.schedule(t, o.timer.callback(), nil)
	} else {
		l.clock.at(t, o.timer, deadline)
	}
	return nil
}

// exit returns the TimeoutError to raise in place of raised, or nil.
func (o *timeout) exit(t *thread, raised *object.Exception) error {
	o.timer.cancel()
	switch o.state {
	case timeoutActive:
		o.state = timeoutFinished
	case timeoutExpiring:
		o.state = timeoutExpired
		if o.owner.task.uncancel() > o.earlierRequests || raised == nil {
			break
		}
		if isCancellation(raised) {
			return timedOut(t, raised)
		}
		insertTimeout(t, raised)
		for _, member := range raised.Members() {
			insertTimeout(t, member.AsException())
		}
	}
	return nil
}

// insertTimeout shows the timeout in the context of an exception that was raised while its cancellation was handled.
func insertTimeout(t *thread, e *object.Exception) {
	const maxSearched = 1000 // a script can make a cycle
	for n := 0; e.Context != nil && n < maxSearched; e, n = e.Context, n+1 {
		if t.Spend(1); isCancellation(e.Context) {
			e.Context = object.Catch(timedOut(t, e.Context), object.TimeoutError)
			return
		}
	}
}

func timedOut(t *thread, cause *object.Exception) error {
	e := t.NewException(object.TimeoutError).From(cause)
	e.Context, e.Raised = cause, true
	return e
}

func waitFor(t *thread, frame *coro.Frame) coro.Step {
	awaitable, err := interp.AsAwaitable(t, frame.Args[0])
	if err != nil {
		return coro.Fail(err)
	}
	limit := frame.Args[1]
	if !limit.IsNone() {
		delay, err := toDelay(t, limit)
		if err != nil {
			return coro.Fail(err)
		}
		if delay <= 0 {
			return takeNow(t, awaitable)
		}
	}
	o, err := timeoutAfter(t, limit)
	if err == nil {
		err = o.enter(t)
	}
	if err != nil {
		return coro.Fail(err)
	}
	frame.Locals[0] = object.Ref(o)
	return coro.Await(awaitable, func(result value, err error) coro.Step {
		if expiry := o.exit(t, object.Catch(err, object.BaseException)); expiry != nil {
			err = expiry
		}
		return coro.Return(result, err)
	})
}

// takeNow is wait_for with no time to spare: what is not done already is cancelled.
func takeNow(t *thread, awaitable value) coro.Step {
	f, err := ensureFuture(t, awaitable, object.Nil)
	if err != nil {
		return coro.Fail(err)
	}
	if f.done() {
		return coro.Return(f.outcome(t))
	}
	waiter := f.loop.newFuture(t)
	f.onDone(t, waiter.self, func(t *thread, _ *future) error {
		waiter.resolve(t, object.None)
		return nil
	})
	if _, err := f.cancel(t, object.None); err != nil {
		return coro.Fail(err)
	}
	return coro.Await(waiter.self, func(_ value, err error) coro.Step {
		if err != nil {
			return coro.Fail(err)
		}
		result, err := f.outcome(t)
		if isCancellation(err) {
			err = timedOut(t, object.Catch(err, cancelledError))
		}
		return coro.Return(result, err)
	})
}

type timeoutClass struct{}

func (timeoutClass) Define(b *object.TypeBuilder) {
	b.BareName()
	b.New("def when", timeoutAt)
	b.Repr = func(t *thread, self value) (value, error) {
		o := object.Self[*timeout](self)
		if when, ok := o.when.AsFloat(); ok && o.state == timeoutActive {
			return t.NewStr(fmt.Sprintf("<Timeout [active] when=%.3f>", when)), nil
		}
		return t.NewStr("<Timeout [" + string(o.state) + "]>"), nil
	}
	query(b, "when", func(o *timeout) value { return o.when })
	query(b, "expired", func(o *timeout) value { return object.Bool(o.state == timeoutExpiring || o.state == timeoutExpired) })
	method(b, "reschedule", "when", func(t *thread, o *timeout, a []value) (value, error) { return object.None, o.reschedule(t, a[0]) })
	coro.Method(b, "__aenter__", "", func(t *thread, frame *coro.Frame) coro.Step {
		return coro.Return(frame.Self, object.Self[*timeout](frame.Self).enter(t))
	})
	coro.Method(b, "__aexit__", "exc_type, exc_val, exc_tb", func(t *thread, frame *coro.Frame) coro.Step {
		return coro.Return(object.None, object.Self[*timeout](frame.Self).exit(t, frame.Args[1].AsException()))
	})
}
