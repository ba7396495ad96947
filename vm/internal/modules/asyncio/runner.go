package asyncio

import "github.com/capy/capy/vm/internal/object"

var runnerType = object.NewType("asyncio.runners.Runner", runnerClass{})

// runner owns a loop, from its first use until it is closed.
type runner struct {
	object.Header
	object.Attrs
	loop           *loop
	debug, factory value
	closed         bool
}

func (*runner) Type() *object.Type { return runnerType }

func run(t *thread, _ value, a []value) (value, error) {
	defer leaveTopLevel(t)()
	if stateOf(t).running != nil {
		return object.Nil, runtimeError(t, "asyncio.run() cannot be called from a running event loop")
	}
	r := &runner{debug: a[1], factory: a[2]}
	t.New(r)
	result, failure := r.run(t, a[0])
	if e := object.Catch(failure, object.BaseException); e != nil {
		t.Hold(e.Value())
	} else if failure != nil {
		r.discard(t)
		return object.Nil, failure
	}
	t.Hold(result)
	if err := r.close(t); err != nil {
		return object.Nil, err
	}
	return result, failure
}

func (r *runner) open(t *thread) (err error) {
	switch {
	case r.closed:
		return runtimeError(t, "Runner is closed")
	case r.loop != nil:
		return nil
	case r.factory.IsAbsent():
		r.loop = newLoop(t)
		stateOf(t).current = r.loop
	default:
		made, err := t.Call(r.factory)
		if err == nil {
			r.loop, err = chosenLoop(t, made)
		}
		if err != nil {
			return err
		}
	}
	l := r.loop
	l.debug, err = t.Flag(r.debug, l.debug)
	return err
}

func (r *runner) run(t *thread, main value) (value, error) {
	defer leaveTopLevel(t)()
	if stateOf(t).running != nil {
		return object.Nil, runtimeError(t, "Runner.run() cannot be called from a running event loop")
	}
	if err := r.open(t); err != nil {
		return object.Nil, err
	}
	return r.loop.runUntilComplete(t, main)
}

// close lets the tasks and generators that are left clean up, and closes the loop.
func (r *runner) close(t *thread) error {
	l := r.loop
	if l == nil || r.closed {
		return nil
	}
	defer leaveTopLevel(t)()
	if err := l.checkIdle(t); err != nil {
		return err
	}
	defer r.discard(t)
	if err := l.cancelAll(t); err != nil {
		return err
	}
	// There is no executor, but its turn shows in the names of later tasks.
	for _, name := range []string{"shutdown_asyncgens", "shutdown_default_executor"} {
		if err := l.runMethod(t, name); err != nil {
			return err
		}
	}
	return nil
}

// runMethod runs the loop until one of its own coroutine methods is done.
func (l *loop) runMethod(t *thread, name string) error {
	coroutine, err := t.CallMethod(object.Ref(l), object.Intern(name))
	if err == nil {
		_, err = l.runUntilComplete(t, coroutine)
	}
	return err
}

// discard closes the loop without running anything more.
func (r *runner) discard(t *thread) {
	if r.closed = true; r.factory.IsAbsent() {
		stateOf(t).current = nil
	}
	if r.loop != nil {
		_ = r.loop.close(t) // it has stopped by now
	}
}

func (l *loop) cancelAll(t *thread) error {
	tasks, err := t.Collect(l.tasks.Value())
	if err != nil || len(tasks.Items) == 0 {
		return err
	}
	return l.finishTasks(t, tasks.Items, tasks.Items)
}

// finishTasks runs the loop until some tasks are done, after cancelling those that are unwanted.
func (l *loop) finishTasks(t *thread, tasks, unwanted []value) error {
	if _, err := cancelEach(t, unwanted, object.None); err != nil {
		return err
	}
	all, err := gatherAll(t, tasks, true)
	if err != nil {
		return err
	}
	results, err := l.runUntilComplete(t, all.self)
	if err != nil {
		return err
	}
	return l.reportAll(t, "unhandled exception during asyncio.run() shutdown", results)
}

type runnerClass struct{}

func (runnerClass) Define(b *object.TypeBuilder) {
	b.BareName()
	b.New("def *, debug=, loop_factory=", func(t *thread, _ value, a []value) (value, error) {
		return t.New(&runner{debug: a[0], factory: a[1]}), nil
	})
	b.Method("__enter__", "def ", func(t *thread, self value, _ []value) (value, error) { return self, object.Self[*runner](self).open(t) })
	method(b, "__exit__", "exc_type, exc_val, exc_tb", func(t *thread, r *runner, _ []value) (value, error) { return object.None, r.close(t) })
	action(b, "close", (*runner).close)
	method(b, "run", "coro, *, context=", func(t *thread, r *runner, a []value) (value, error) { return r.run(t, a[0]) })
	method(b, "get_loop", "", func(t *thread, r *runner, _ []value) (value, error) {
		err := r.open(t)
		return refOrError(r.loop, err)
	})
}
