package asyncio

import (
	"math"

	"github.com/capy/capy/vm/internal/modules/internal/coro"
	"github.com/capy/capy/vm/internal/object"
)

const (
	firstCompleted = "FIRST_COMPLETED"
	firstException = "FIRST_EXCEPTION"
	allCompleted   = "ALL_COMPLETED"
)

func defineWaiting(b *object.ModuleBuilder) {
	for _, name := range []string{firstCompleted, firstException, allCompleted} {
		b.Const(name, object.Intern(name).Value())
	}
	coro.Function(b, "sleep", "delay, result=", sleep)
	coro.Function(b, "wait", "fs, *, timeout=, return_when=", wait)
	coro.Function(b, "to_thread", "func, /, *args, **kwargs", func(t *thread, frame *coro.Frame) coro.Step {
		l, err := runningLoop(t)
		if err != nil {
			return coro.Fail(err)
		}
		return coro.Await(l.callInline(t, frame.Args[0], frame.Args[2:], frame.Args[1].Or(object.None)).self, coro.Return)
	})
}

// toDelay returns a number of seconds, with the error of a comparison for what is no number.
func toDelay(t *thread, v value) (float64, error) {
	if _, err := t.Compare(object.OpLe, v, object.Int(0)); err != nil {
		return 0, err
	}
	return t.ToFloat(v)
}

// resolveLater resolves f after delay seconds, unless it is done by then.
func (f *future) resolveLater(t *thread, delay float64) *handle {
	return f.loop.callLater(t, delay, f.self, func(t *thread) error {
		f.resolve(t, object.None)
		return nil
	})
}

func sleep(t *thread, frame *coro.Frame) coro.Step {
	var timer *handle
	wake := func(_ value, err error) coro.Step {
		timer.cancel()
		return coro.Return(frame.Args[1].Or(object.None), err)
	}
	delay, err := toDelay(t, frame.Args[0])
	switch {
	case err != nil:
		return coro.Fail(err)
	case delay <= 0:
		return coro.Yield(wake)
	case math.IsNaN(delay):
		return coro.Fail(t.ValueErrorf("Invalid delay: NaN (not a number)"))
	}
	l, err := runningLoop(t)
	if err != nil {
		return coro.Fail(err)
	}
	alarm := l.newFuture(t)
	timer = alarm.resolveLater(t, delay)
	return coro.Await(alarm.self, wake)
}

// waitedFutures checks the first argument of wait, and returns its futures.
func waitedFutures(t *thread, fs value) (*object.List, error) {
	if fs.Is(futureType) || fs.IsCoroutine() {
		return nil, t.TypeErrorf("expect a list of futures, not %s", fs.Type().Name())
	}
	given, err := t.Collect(fs)
	if err != nil {
		return nil, err
	}
	if len(given.Items) == 0 {
		return nil, t.ValueErrorf("Set of Tasks/Futures is empty.")
	}
	for _, item := range given.Items {
		if item.IsCoroutine() {
			return nil, t.TypeErrorf("Passing coroutines is forbidden, use tasks explicitly.")
		}
	}
	_, distinct, err := futuresOf(t, given.Items)
	return distinct, err
}

func waitCondition(t *thread, v value) (string, error) {
	if v.IsNil() {
		return allCompleted, nil
	}
	if s := v.AsStr(); s != nil && (s.String() == firstCompleted || s.String() == firstException || s.String() == allCompleted) {
		return s.String(), nil
	}
	text, err := t.ToStr(v)
	if err != nil {
		return "", err
	}
	return "", t.ValueErrorf("Invalid return_when value: %s", text.String())
}

func wait(t *thread, frame *coro.Frame) coro.Step {
	futures, err := waitedFutures(t, frame.Args[0])
	if err != nil {
		return coro.Fail(err)
	}
	condition, err := waitCondition(t, frame.Args[2])
	if err != nil {
		return coro.Fail(err)
	}
	frame.Locals[0] = futures.Value()
	waiter, unfinished := asFuture(futures.Items[0]).loop.newFuture(t), len(futures.Items)
	var timer *handle
	if timeout := frame.Args[1]; !timeout.IsAbsent() {
		delay, err := t.ToFloat(timeout)
		if err != nil {
			return coro.Fail(err)
		}
		timer = waiter.resolveLater(t, delay)
	}
	count := callback{waiter.self, func(t *thread, _ value, f *future) error {
		unfinished--
		if unfinished == 0 || condition == firstCompleted || condition == firstException && f.state == finished && f.exception != nil {
			waiter.resolve(t, object.None)
		}
		return nil
	}}
	for _, item := range futures.Items {
		asFuture(item).addCallback(t, count)
	}
	return coro.Await(waiter.self, func(_ value, err error) coro.Step {
		timer.cancel()
		for _, item := range futures.Items {
			asFuture(item).forget(t, waiter.self)
		}
		if err != nil {
			return coro.Fail(err)
		}
		return coro.Return(partition(t, futures.Items))
	})
}

// partition returns the set of the futures that are done, and that of the rest.
func partition(t *thread, futures []value) (value, error) {
	done, rest := t.NewSet(), t.NewSet()
	for _, item := range futures {
		f, set := asFuture(item), rest
		if f.done() {
			set = done
		}
		if err := set.Add(t, f.self); err != nil {
			return object.Nil, err
		}
	}
	return t.NewPair(done.Value(), rest.Value()), t.Tick(8 * len(futures))
}

var completionsType = object.NewType("asyncio.tasks._AsCompletedIterator", completionsClass{})

// completions is the iterator of as_completed.
type completions struct {
	primitive
	futures *object.List
	// done holds the futures that have finished and are yet to be handed out.
	done                 fifo[*future]
	unfinished, unissued int
	timer                *handle
	expired              bool
}

func (c *completions) Walk(w *object.Walker) {
	c.primitive.Walk(w)
	w.Bytes(8 * len(c.done))
	object.Visit(w, c.futures)
}

func asCompleted(t *thread, _ value, a []value) (value, error) {
	if a[0].IsAwaitable() {
		return object.Nil, t.TypeErrorf("expects an iterable of awaitables, not %s", a[0].Type().Name())
	}
	given, err := t.Collect(a[0])
	if err != nil {
		return object.Nil, err
	}
	_, futures, err := futuresOf(t, given.Items)
	if err != nil {
		return object.Nil, err
	}
	c := &completions{primitive: primitive{class: completionsType}, futures: futures, unfinished: len(futures.Items), unissued: len(futures.Items)}
	self := t.New(c)
	for _, item := range futures.Items {
		asFuture(item).onDone(t, self, c.note)
	}
	if a[1].IsAbsent() || c.unfinished == 0 {
		return self, nil
	}
	delay, err := t.ToFloat(a[1])
	if err == nil {
		c.timer = asFuture(futures.Items[0]).loop.callLater(t, delay, self, func(t *thread) error {
			c.expired = true
			c.waiters.wake(t, math.MaxInt)
			return nil
		})
	}
	return self, err
}

func (c *completions) note(t *thread, f *future) error {
	if c.expired {
		return nil
	}
	c.done = append(c.done, f)
	c.waiters.wakeNext(t)
	if c.unfinished--; c.unfinished == 0 {
		c.timer.cancel()
	}
	return nil
}

// next waits for a future to finish, and returns what take makes of it.
func (c *completions) next(t *thread, take func(*future, *thread) (value, error)) coro.Step {
	return c.waiters.waitWhile(t, func() bool { return len(c.done) == 0 && !c.expired }, func() coro.Step {
		if len(c.done) == 0 {
			return coro.Fail(t.NewException(object.TimeoutError))
		}
		return coro.Return(take(c.done.pop(), t))
	})
}

var nameWaitForOne = object.Intern("_wait_for_one")

type completionsClass struct{}

func (completionsClass) Define(b *object.TypeBuilder) {
	b.BareName()
	b.NoConstructor()
	b.Iter = func(_ *thread, self value) (value, error) { return self, nil }
	b.Method("__aiter__", "def ", func(_ *thread, self value, _ []value) (value, error) { return self, nil })
	coro.Method(b, nameWaitForOne.String(), "", func(t *thread, frame *coro.Frame) coro.Step {
		return object.Self[*completions](frame.Self).next(t, (*future).outcome)
	})
	b.Next = func(t *thread, self value) (value, error) {
		c := object.Self[*completions](self)
		if c.unissued == 0 {
			return object.Nil, nil
		}
		c.unissued--
		return t.CallMethod(self, nameWaitForOne)
	}
	coro.Method(b, "__anext__", "", func(t *thread, frame *coro.Frame) coro.Step {
		c := object.Self[*completions](frame.Self)
		if c.unissued == 0 {
			return coro.Fail(t.NewException(object.StopAsyncIteration))
		}
		c.unissued--
		return c.next(t, func(f *future, _ *thread) (value, error) { return f.self, nil })
	})
}
