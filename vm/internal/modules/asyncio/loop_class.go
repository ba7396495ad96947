package asyncio

import (
	"github.com/capy/capy/vm/internal/modules/internal/coro"
	"github.com/capy/capy/vm/internal/object"
)

var (
	abstractLoopType = object.NewType("asyncio.events.AbstractEventLoop", abstractLoopClass{})
	loopType         = object.NewType("asyncio.EventLoop", loopClass{}, abstractLoopType)
)

func defineLoopFunctions(b *object.ModuleBuilder) {
	b.Function("get_running_loop", "", func(t *thread, _ value, _ []value) (value, error) { return refOrError(runningLoop(t)) })
	b.Function("get_event_loop", "", func(t *thread, _ value, _ []value) (value, error) { return refOrError(chosenLoop(t, object.Nil)) })
	b.Function("new_event_loop", "def ", makeLoop)
	b.Function("set_event_loop", "def loop", func(t *thread, _ value, a []value) (_ value, err error) {
		var l *loop
		if !a[0].IsNone() {
			l, err = chosenLoop(t, a[0])
		}
		if err == nil {
			stateOf(t).current = l
		}
		return object.None, err
	})
}

func makeLoop(t *thread, _ value, _ []value) (value, error) { return object.Ref(newLoop(t)), nil }

type abstractLoopClass struct{}

func (abstractLoopClass) Define(b *object.TypeBuilder) { b.WrittenInPython() }

type loopClass struct{}

func (loopClass) Define(b *object.TypeBuilder) {
	b.BareName()
	b.Traits(object.Final)
	b.New("def ", makeLoop)
	b.Repr = func(t *thread, self value) (value, error) {
		l := object.Self[*loop](self)
		flag := func(is bool) string { return t.Describe(object.Bool(is)) }
		return t.NewStr("<EventLoop running=" + flag(l.running) + " closed=" + flag(l.closed) + " debug=" + flag(l.debug) + ">"), nil
	}
	action(b, "run_forever", (*loop).runForever)
	action(b, "close", func(l *loop, t *thread) error {
		if s := stateOf(t); s.topTask != nil && l.current == s.topTask {
			return nil // the code takes this loop for its own, but still needs it to await
		}
		return l.close(t)
	})
	method(b, "run_until_complete", "future", func(t *thread, l *loop, a []value) (value, error) { return l.runUntilComplete(t, a[0]) })
	method(b, "time", "", func(t *thread, l *loop, _ []value) (value, error) { return object.Float(l.clock.time(t)), nil })
	method(b, "create_future", "", func(t *thread, l *loop, _ []value) (value, error) { return l.newFuture(t).self, nil })
	method(b, "create_task", taskSignature, func(t *thread, l *loop, a []value) (value, error) { return selfOf(l.createTask(t, a)) })
	query(b, "stop", func(l *loop) value { l.stopping = true; return object.None })
	query(b, "is_running", func(l *loop) value { return object.Bool(l.running) })
	query(b, "is_closed", func(l *loop) value { return object.Bool(l.closed) })
	coro.Method(b, "shutdown_asyncgens", "", closeGenerators)
	coro.Method(b, "shutdown_default_executor", "timeout=", func(*thread, *coro.Frame) coro.Step { return coro.Return(object.None, nil) })
	defineScheduling(b)
	defineSettings(b)
}

func defineSettings(b *object.TypeBuilder) {
	query(b, "get_debug", func(l *loop) value { return object.Bool(l.debug) })
	method(b, "set_debug", "enabled", func(t *thread, l *loop, a []value) (_ value, err error) {
		l.debug, err = t.Truth(a[0])
		return object.None, err
	})
	setting := func(name, parameter string, field func(*loop) *value) {
		query(b, "get_"+name, func(l *loop) value { return *field(l) })
		method(b, "set_"+name, parameter, func(t *thread, l *loop, a []value) (value, error) {
			if !a[0].IsNone() && !a[0].IsCallable() {
				return object.Nil, t.TypeErrorf("A callable object or None is expected, got %s", t.Describe(a[0]))
			}
			*field(l) = a[0]
			return object.None, nil
		})
	}
	setting("exception_handler", "handler", func(l *loop) *value { return &l.handler })
	setting("task_factory", "factory", func(l *loop) *value { return &l.factory })
	method(b, "call_exception_handler", "context", func(t *thread, l *loop, a []value) (value, error) {
		return object.None, l.callHandler(t, a[0])
	})
	method(b, "default_exception_handler", "context", func(t *thread, _ *loop, a []value) (value, error) {
		return object.None, logContext(t, a[0])
	})
}

func defineScheduling(b *object.TypeBuilder) {
	for _, name := range []string{"call_soon", "call_soon_threadsafe"} {
		method(b, name, "callback, *args, context=", func(t *thread, l *loop, a []value) (value, error) {
			h, err := l.scriptHandle(t, a[0], a[2:])
			if err == nil {
				l.schedule(t, h.callback(), nil)
			}
			return refOrError(h, err)
		})
	}
	timer := func(name, parameter string, start func(*clock, *thread, *handle, float64)) {
		method(b, name, parameter+", callback, *args, context=", func(t *thread, l *loop, a []value) (value, error) {
			seconds, err := t.ToFloat(a[0])
			if err != nil {
				return object.Nil, err
			}
			h, err := l.scriptHandle(t, a[1], a[3:])
			if err == nil {
				start(&l.clock, t, h, seconds)
			}
			return refOrError(h, err)
		})
	}
	timer("call_later", "delay", (*clock).after)
	timer("call_at", "when", (*clock).at)
	method(b, "run_in_executor", "executor, func, *args", func(t *thread, l *loop, a []value) (value, error) {
		if !a[0].IsNone() {
			return object.Nil, t.Unsupported("an executor other than None")
		}
		return l.callInline(t, a[1], a[2:], object.None).self, l.checkOpen(t)
	})
}

func (l *loop) scriptHandle(t *thread, fn value, args []value) (*handle, error) {
	kept := t.NewTuple(args...)
	return l.newHandle(t, t.NewPair(fn, kept), func(t *thread) error {
		_, err := t.Call(fn, kept.AsTuple().Items()...)
		return err
	}), l.checkOpen(t)
}

// callInline stands in for a thread: it makes the call in the next round, and returns the future of its result.
func (l *loop) callInline(t *thread, fn value, args []value, keywords value) *future {
	f, kept := l.newFuture(t), t.NewTuple(args...)
	l.schedule(t, callback{t.NewTuple(fn, kept, keywords), func(t *thread, _ value, f *future) error {
		if f.done() {
			return nil
		}
		// A thread has no running loop, and may start one of its own.
		s := stateOf(t)
		s.running = nil
		result, err := t.CallKeywords(fn, kept.AsTuple().Items(), keywords.AsDict())
		s.running = l
		return f.settle(t, result, err)
	}}, f)
	return f
}

// closeGenerators closes, side by side, the asynchronous generators that are left unfinished.
func closeGenerators(t *thread, frame *coro.Frame) coro.Step {
	l, closers := object.Self[*loop](frame.Self), t.NewList()
	for _, g := range l.generators {
		if g.IsFinished() {
			continue
		}
		closer, err := t.CallMethod(g.Value(), nameAClose)
		if err == nil {
			err = closers.Append(t, closer)
		}
		if err != nil {
			return coro.Fail(err)
		}
	}
	if l.generators = nil; len(closers.Items) == 0 {
		return coro.Return(object.None, nil)
	}
	all, err := gatherAll(t, closers.Items, true)
	if err != nil {
		return coro.Fail(err)
	}
	return coro.Await(all.self, func(results value, err error) coro.Step {
		if err == nil {
			err = l.reportAll(t, "an error occurred during closing of asynchronous generator", results)
		}
		return coro.Return(object.None, err)
	})
}

// reportAll reports the exceptions among the results of a gather, other than cancellations.
func (l *loop) reportAll(t *thread, message string, results value) error {
	return t.Iterate(results, func(result value) error {
		if !result.Is(object.ExceptionType) {
			return nil
		}
		return l.report(t, message, result.AsException())
	})
}
