package asyncio

import (
	"fmt"
	"slices"

	"github.com/capy/capy/vm/internal/interp"
	"github.com/capy/capy/vm/internal/modules/internal/coro"
	"github.com/capy/capy/vm/internal/modules/sys"
	"github.com/capy/capy/vm/internal/object"
)

// RunTopLevel runs the coroutine of a program that awaits at its top level. An executor's steps share
// one loop, so that a lock, a queue or an asynchronous generator serves them all. Tasks and callbacks end with their step.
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
	if err := l.endStep(t, failure == nil); err != nil {
		_ = l.close(t) // it has stopped by now
		return object.Nil, err
	}
	return result, failure
}

// endStep cancels the tasks that are left, and lets those finish that close asynchronous
// generators. Unless another step may follow, it then closes the generators that are left.
func (l *loop) endStep(t *thread, warns bool) error {
	// A task may start another as it is cancelled. Callbacks that are due get one round.
	hasSucceeded, isDrained := warns, false
	for ; l.tasks.Len() > 0 || slices.ContainsFunc(l.ready, job.isBookkeeping) || len(l.ready) > 0 && !isDrained; warns = false {
		if l.stopping = l.tasks.Len() == 0; l.stopping {
			isDrained = true
			if err := l.runForever(t); err != nil { // for one round
				return err
			}
			continue
		}
		tasks, err := t.Collect(l.tasks.Value())
		if err != nil {
			return err
		}
		unwanted := slices.DeleteFunc(slices.Clone(tasks.Items), func(task value) bool {
			return asFuture(task).task.coroutine.TypeName() == "async_generator_athrow"
		})
		if warns && len(unwanted) > 0 {
			err = sys.Stderr.Write(t, fmt.Sprintf("capy: the code ended before %d of its tasks, which are cancelled. Await a task to let it finish.\n", len(unwanted)))
		}
		if err == nil {
			err = l.finishTasks(t, tasks.Items, unwanted)
		}
		if err != nil {
			return err
		}
	}
	if !interp.IsUsedOnce(t) {
		return l.cancelCallbacks(t, hasSucceeded)
	} else if len(l.generators) == 0 {
		return nil
	}
	return l.runMethod(t, "shutdown_asyncgens")
}

// cancelCallbacks leaves the loop idle. A callback would otherwise run in whichever step next awaits, and keep the executor from being saved until then.
func (l *loop) cancelCallbacks(t *thread, warns bool) error {
	count := len(l.ready) + len(l.clock.timers)
	for len(l.clock.timers) > 0 {
		l.clock.timers[0].cancel()
	}
	if l.ready = nil; count == 0 || !warns {
		return nil
	}
	return sys.Stderr.Write(t, fmt.Sprintf("capy: the code ended before %d of its callbacks, which are cancelled. Await what a callback does to let it run.\n", count))
}

// isBookkeeping reports whether the job only tells one of asyncio's own objects that a future is done.
func (j job) isBookkeeping() bool { return j.run != nil && j.subject != nil }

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

// Ready returns a coroutine that gives v, or the value that v defers.
func Ready(t *thread, v value) (value, error) {
	if _, ok := object.As[*deferred](v); ok {
		return coro.Def("result", awaitDeferred)(t, v, nil)
	}
	return coro.Def("result", func(_ *thread, frame *coro.Frame) coro.Step { return coro.Return(frame.Args[0], nil) })(t, object.Nil, []value{v})
}
