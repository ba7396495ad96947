package interp

import "github.com/capy/capy/vm/internal/object"

type asyncGeneratorClass struct{}

func (asyncGeneratorClass) Define(b *object.TypeBuilder) {
	defineSuspended(b, "ag_", "await")
	step := func(t *object.Thread, self value, s asyncStep) (value, error) {
		s.generator = object.Self[*Generator](self)
		return t.New(&s), nil
	}
	b.Method("__aiter__", "", func(_ *object.Thread, self value, _ []value) (value, error) { return self, nil })
	b.Method("__anext__", "", func(t *object.Thread, self value, _ []value) (value, error) {
		return step(t, self, asyncStep{sent: object.None})
	})
	b.Method("asend", "value, /", func(t *object.Thread, self value, a []value) (value, error) {
		return step(t, self, asyncStep{sent: a[0]})
	})
	b.Method("athrow", "type, value=, traceback=, /", func(t *object.Thread, self value, a []value) (value, error) {
		thrown, err := t.ThrowArguments("athrow", a)
		if err != nil {
			return object.Nil, err
		}
		return step(t, self, asyncStep{thrown: thrown})
	})
	b.Method("aclose", "", func(t *object.Thread, self value, _ []value) (value, error) {
		return step(t, self, asyncStep{thrown: t.NewException(object.GeneratorExit), closes: true})
	})
}

// AsyncHooks is how an event loop comes to close asynchronous generators, which takes awaiting.
type AsyncHooks interface {
	Started(t *object.Thread, g *Generator)
	// Abandoned is told of one that has started, and has become unreachable with a block to leave.
	Abandoned(t *object.Thread, g *Generator) error
}

// WatchAsyncGenerators sets the hooks. nil ends that.
func WatchAsyncGenerators(t *object.Thread, hooks AsyncHooks) { machineOf(t).asyncHooks = hooks }

// IsFinished reports whether g has returned, raised or been closed.
func (g *Generator) IsFinished() bool { return g.state == finished }

// asyncStep is the awaitable that takes an asynchronous generator to its next yield.
type asyncStep struct {
	object.Header
	generator               *Generator
	sent                    value
	thrown                  *object.Exception
	closes, started, isOver bool
}

var (
	asyncSendType  = object.NewType("async_generator_asend", awaitableClass{})
	asyncThrowType = object.NewType("async_generator_athrow", awaitableClass{})
)

func (s *asyncStep) Type() *object.Type {
	if s.thrown != nil {
		return asyncThrowType
	}
	return asyncSendType
}

// IsOver reports whether the step has been taken, so that closing it does nothing.
func (s *asyncStep) IsOver() bool { return s.isOver }

func (s *asyncStep) Send(t *object.Thread, sent value) (value, bool, error) {
	if s.started || s.thrown == nil && !sent.IsNone() {
		return s.advance(t, sent, nil)
	}
	return s.advance(t, s.sent, s.thrown)
}

func (s *asyncStep) Throw(t *object.Thread, exception *object.Exception) (value, bool, error) {
	return s.advance(t, object.Nil, exception)
}

func (s *asyncStep) advance(t *object.Thread, sent value, thrown *object.Exception) (result value, done bool, err error) {
	g := s.generator
	switch {
	case s.isOver && s.thrown != nil:
		return object.Nil, false, t.Errorf(object.RuntimeError, "cannot reuse already awaited aclose()/athrow()")
	case s.isOver:
		return object.Nil, false, t.Errorf(object.RuntimeError, "cannot reuse already awaited __anext__()/asend()")
	case !s.started && g.isStepping:
		s.isOver = true
		return object.Nil, false, t.Errorf(object.RuntimeError, "%s: asynchronous generator is already running", s.methodName())
	case g.state == finished && s.thrown != nil:
		s.isOver = true
		return object.None, true, nil
	}
	if hooks := machineOf(t).asyncHooks; hooks != nil && g.state == created {
		g.isWatched = true
		hooks.Started(t, g)
	}
	s.started, g.isStepping = true, true
	if thrown != nil {
		result, done, err = g.Throw(t, thrown)
	} else {
		result, done, err = g.Send(t, sent)
	}
	if err == nil && g.isDelegating() {
		return result, false, nil // an await passes this to the event loop
	}
	s.isOver, g.isStepping = true, false
	return s.outcome(t, result, done, err)
}

func (s *asyncStep) outcome(t *object.Thread, yielded value, returned bool, err error) (value, bool, error) {
	switch {
	case s.closes && (returned || object.Catch(err, object.GeneratorExit) != nil):
		return object.None, true, nil
	case err != nil:
		return object.Nil, false, err
	case s.closes:
		return object.Nil, false, t.Errorf(object.RuntimeError, "async generator ignored GeneratorExit")
	case returned:
		return object.Nil, false, t.NewException(object.StopAsyncIteration)
	}
	return yielded, true, nil
}

func (s *asyncStep) methodName() string {
	switch {
	case s.closes:
		return "aclose()"
	case s.thrown != nil:
		return "athrow()"
	}
	return "anext()"
}
