package asyncio

import (
	"fmt"

	"github.com/capy/capy/vm/internal/interp"
	"github.com/capy/capy/vm/internal/modules/internal/coro"
	"github.com/capy/capy/vm/internal/modules/sys"
	"github.com/capy/capy/vm/internal/object"
)

// RunTopLevel runs the coroutine of a program that awaits at its top level. An executor's steps share
// one loop, so that a lock, a queue or an asynchronous generator serves them all. Tasks end with their step.
func RunTopLevel(t *thread, main value) (value, error) {
	s := stateOf(t)
	if s.topLoop == nil || s.topLoop.closed {
		s.topLoop = newLoop(t)
	}
	l := s.topLoop
	task, err := ensureFuture(t, main, object.Ref(l))
	if err != nil {
		return object.Nil, err
	}
	s.topTask = task
	result, failure := l.runUntilComplete(t, task.self)
	s.topTask = nil
	if e := object.Catch(failure, object.BaseException); e != nil {
		t.Hold(e.Value())
	} else if failure != nil {
		_ = l.close(t) // it has stopped by now
		return object.Nil, failure
	}
	t.Hold(result)
	if left := l.tasks.Len(); left > 0 && failure == nil {
		err = sys.Stderr.Write(t, fmt.Sprintf("capy: the code ended before %d of its tasks, which are cancelled. Await a task to let it finish.\n", left))
	}
	// A task may start another as it is cancelled.
	for err == nil && l.tasks.Len() > 0 {
		err = l.cancelAll(t)
	}
	if err != nil {
		_ = l.close(t) // it has stopped by now
		return object.Nil, err
	}
	return result, failure
}

// leaveTopLevel lets top-level code that awaits also run a loop to its end, as it could if it did not await.
// It returns the function that goes back.
func leaveTopLevel(t *thread) (resume func()) {
	s := stateOf(t)
	l, task := s.running, s.topTask
	if l == nil || task == nil || l.current != task {
		return func() {}
	}
	s.running, l.running, l.current = nil, false, nil
	return func() {
		s.running, l.running, l.current = l, true, task
		interp.WatchAsyncGenerators(t, l)
	}
}

// Ready returns a coroutine that gives v.
func Ready(t *thread, v value) (value, error) {
	return coro.Def("result", func(_ *thread, frame *coro.Frame) coro.Step { return coro.Return(frame.Args[0], nil) })(t, object.Nil, []value{v})
}
