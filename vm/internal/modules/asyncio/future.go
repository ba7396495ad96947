package asyncio

import (
	"slices"

	"github.com/capy/capy/vm/internal/object"
)

var (
	futureType     = object.NewType("_asyncio.Future", futureClass{})
	futureWaitType = object.NewType("_asyncio.FutureIter", object.Awaitable{})
)

type futureState uint8

const (
	pending futureState = iota
	cancelled
	finished
)

// future is a Future or a Task.
type future struct {
	object.Header
	object.Attrs
	// self is the future as scripts see it, which may be an instance of a subclass.
	self  value
	loop  *loop
	state futureState
	// result is also the message of a cancellation.
	result    value
	exception *object.Exception
	trace     *object.Trace
	callbacks []callback
	// A future that stands for other work has one of these.
	task      *task
	gathering *gathering
	// line is the one in which a task waits with it, or nil.
	line *waiters
}

const (
	futureSize   = 112
	callbackSize = 64 // with its closure
)

func (l *loop) newFuture(t *thread) *future {
	f := &future{loop: l, result: object.None}
	f.self = t.New(f)
	return f
}

func asFuture(v value) *future {
	f, _ := object.As[*future](v)
	return f
}

func selfOf(f *future, err error) (value, error) {
	if err != nil {
		return object.Nil, err
	}
	return f.self, nil
}

func (f *future) Type() *object.Type {
	if f.task != nil {
		return taskType
	}
	return futureType
}

func (f *future) Walk(w *object.Walker) {
	w.Bytes(len(f.callbacks) * callbackSize)
	f.WalkAttrs(w)
	w.Value(f.self)
	w.Value(f.result)
	object.Visit(w, f.loop)
	object.Visit(w, f.exception)
	for _, c := range f.callbacks {
		w.Value(c.owner)
	}
	if f.task != nil {
		f.task.walk(w)
	}
	if f.gathering != nil {
		object.Visit(w, f.gathering.children)
	}
}

func (f *future) done() bool { return f.state != pending }

func (f *future) finish(t *thread, state futureState, result value, exception *object.Exception) {
	if f.state, f.result, f.exception = state, result, exception; exception != nil {
		f.trace = exception.Trace
	}
	t.Spend(4 * len(f.callbacks))
	for _, c := range f.callbacks {
		f.loop.schedule(t, c, f)
	}
	f.callbacks = nil
}

// resolve sets the result, unless f is done.
func (f *future) resolve(t *thread, result value) {
	if !f.done() {
		f.finish(t, finished, result, nil)
	}
}

// settle gives f the outcome of a call, unless it is done. It returns an error that is not an exception.
func (f *future) settle(t *thread, result value, err error) error {
	e := object.Catch(err, object.BaseException)
	switch {
	case e == nil && err != nil:
		return err
	case e == nil:
		f.resolve(t, result)
	case f.done():
	case e.Value().Is(object.StopIteration):
		const complaint = "StopIteration interacts badly with generators and cannot be raised into a Future"
		f.finish(t, finished, object.None, t.NewException(object.RuntimeError, t.NewStr(complaint)).From(e))
	default:
		f.finish(t, finished, object.None, e)
	}
	return nil
}

// cancel asks f, and whatever it stands for, to stop. It reports false if that is too late.
func (f *future) cancel(t *thread, message value) (bool, error) {
	if f.done() {
		return false, nil
	}
	if err := t.Enter(); err != nil {
		return false, err
	}
	defer t.Leave()
	switch {
	case f.task != nil:
		return true, f.task.cancel(t, message)
	case f.gathering != nil:
		accepted, err := cancelEach(t, f.gathering.children.Items, message)
		if accepted {
			f.gathering.isCancelled, f.result = true, message
		}
		return accepted, err
	}
	f.finish(t, cancelled, message, nil)
	return true, nil
}

// cancelEach reports whether any of the futures accepted.
func cancelEach(t *thread, futures []value, message value) (accepted bool, err error) {
	for _, f := range futures {
		did, err := asFuture(f).cancel(t, message)
		if err == nil {
			err = t.Tick(8)
		}
		if err != nil {
			return false, err
		}
		accepted = accepted || did
	}
	return accepted, nil
}

func cancellation(t *thread, message value) *object.Exception {
	if message.IsNone() {
		return t.NewException(cancelledError)
	}
	return t.NewException(cancelledError, message)
}

// failure returns what result() raises for a future that is done, or nil.
func (f *future) failure(t *thread) *object.Exception {
	e := f.exception
	switch {
	case f.state == cancelled && e == nil:
		return cancellation(t, f.result)
	case f.state == cancelled:
		f.exception = nil // the one that ended a task is raised once
	case e != nil:
		e.Trace = f.trace
	}
	return e
}

func (f *future) outcome(t *thread) (value, error) {
	if !f.done() {
		return object.Nil, t.Errorf(invalidStateError, "Result is not set.")
	}
	if e := f.failure(t); e != nil {
		return object.Nil, e
	}
	return f.result, nil
}

func (f *future) addCallback(t *thread, c callback) {
	if f.done() {
		f.loop.schedule(t, c, f)
		return
	}
	t.Charge(callbackSize)
	f.callbacks = append(f.callbacks, c)
}

// onDone has the loop call fn once f is done. owner keeps alive what fn refers to.
func (f *future) onDone(t *thread, owner value, fn func(t *thread, done *future) error) {
	f.addCallback(t, callback{owner, func(t *thread, _ value, done *future) error { return fn(t, done) }})
}

// forget undoes onDone.
func (f *future) forget(t *thread, owner value) {
	t.Spend(len(f.callbacks))
	f.callbacks = slices.DeleteFunc(f.callbacks, func(c callback) bool { return c.run != nil && c.owner == owner })
}

func removeDoneCallback(t *thread, f *future, a []value) (value, error) {
	removed := 0
	for i := 0; i < len(f.callbacks); i++ {
		c := f.callbacks[i]
		if c.run != nil {
			continue
		}
		equal, err := t.Equal(c.owner, a[0])
		if err == nil {
			err = t.Tick(4)
		}
		if err != nil {
			return object.Nil, err
		}
		if equal && i < len(f.callbacks) && f.callbacks[i].owner == c.owner {
			t.Spend(len(f.callbacks) - i)
			f.callbacks = slices.Delete(f.callbacks, i, i+1)
			i, removed = i-1, removed+1
		}
	}
	return object.Int(removed), nil
}

// blankFuture is what __new__ makes. Its loop is closed until __init__ gives it a real one.
func blankFuture(t *thread) *future {
	l := stateOf(t).running
	if l == nil {
		l = newLoop(t)
		l.closed = true
	}
	return l.newFuture(t)
}

type futureClass struct{}

func (futureClass) Define(b *object.TypeBuilder) {
	b.Traits(object.HasDict)
	b.Generic()
	b.New(object.AnyArguments, func(t *thread, _ value, _ []value) (value, error) { return blankFuture(t).self, nil })
	b.Init("*, loop=", func(t *thread, self value, a []value) error {
		l, err := chosenLoop(t, a[0])
		if f := asFuture(self); err == nil && f.task == nil {
			f.self, f.loop = self, l
		}
		return err
	})
	b.Repr = futureRepr
	b.Iter = func(t *thread, self value) (value, error) { return t.New(&futureWait{future: asFuture(self)}), nil }
	method(b, "__await__", "", func(t *thread, f *future, _ []value) (value, error) { return t.New(&futureWait{future: f}), nil })
	query(b, "done", func(f *future) value { return object.Bool(f.done()) })
	query(b, "cancelled", func(f *future) value { return object.Bool(f.state == cancelled) })
	query(b, "get_loop", func(f *future) value { return object.Ref(f.loop) })
	method(b, "result", "", func(t *thread, f *future, _ []value) (value, error) { return f.outcome(t) })
	method(b, "exception", "", futureException)
	method(b, "cancel", "msg=", func(t *thread, f *future, a []value) (value, error) {
		accepted, err := f.cancel(t, a[0].Or(object.None))
		return object.Bool(accepted), err
	})
	method(b, "set_result", "result, /", func(t *thread, f *future, a []value) (value, error) {
		err := f.checkSettable(t, "set_result")
		if err == nil {
			f.resolve(t, a[0])
		}
		return object.None, err
	})
	method(b, "set_exception", "exception, /", setException)
	method(b, "add_done_callback", "fn, /, *, context=", func(t *thread, f *future, a []value) (value, error) {
		f.addCallback(t, callback{owner: a[0]})
		return object.None, nil
	})
	method(b, "remove_done_callback", "fn, /", removeDoneCallback)
}

func (f *future) checkSettable(t *thread, operation string) error {
	switch {
	case f.task != nil:
		return runtimeError(t, "Task does not support "+operation+" operation")
	case f.done():
		return t.Errorf(invalidStateError, "invalid state")
	}
	return nil
}

func setException(t *thread, f *future, a []value) (_ value, err error) {
	raised := a[0]
	if err = f.checkSettable(t, "set_exception"); err == nil && raised.AsType() != nil {
		raised, err = t.Call(raised)
	}
	switch {
	case err != nil:
		return object.Nil, err
	case raised.AsException() == nil:
		return object.Nil, t.TypeErrorf("invalid exception object")
	}
	return object.None, f.settle(t, object.Nil, raised.AsException())
}

func futureException(t *thread, f *future, _ []value) (value, error) {
	switch {
	case f.state == pending:
		return object.Nil, t.Errorf(invalidStateError, "Exception is not set.")
	case f.state == cancelled:
		return object.Nil, f.failure(t)
	case f.exception == nil:
		return object.None, nil
	}
	return f.exception.Value(), nil
}

func futureRepr(t *thread, self value) (value, error) {
	if !t.EnterRepr(self) {
		return t.NewStr("..."), nil
	}
	defer t.LeaveRepr(self)
	f := asFuture(self)
	text := "<" + self.Type().Name() + " " + [...]string{"pending", "cancelled", "finished"}[f.state]
	if f.task != nil {
		text += " name=" + t.Describe(f.task.displayName(t)) + " coro=" + t.Describe(f.task.coroutine)
	}
	if f.state == finished && f.exception != nil {
		text += " exception=" + t.Describe(f.exception.Value())
	} else if f.state == finished {
		text += " result=" + t.Describe(f.result)
	}
	return t.NewStr(text + ">"), nil
}

// futureWait is one await of a future: it hands the future to the task, and then returns its result.
type futureWait struct {
	object.Header
	future *future
	handed bool
}

func (*futureWait) Type() *object.Type { return futureWaitType }

func (w *futureWait) Send(t *thread, _ value) (value, bool, error) {
	switch {
	case w.future.done():
		result, err := w.future.outcome(t)
		return result, err == nil, err
	case w.handed:
		return object.Nil, false, runtimeError(t, "await wasn't used with future")
	}
	w.handed = true
	return w.future.self, false, nil
}

func (*futureWait) Throw(_ *thread, exception *object.Exception) (value, bool, error) {
	return object.Nil, false, exception
}
