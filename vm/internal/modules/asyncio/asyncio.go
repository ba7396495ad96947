// Package asyncio is the asyncio module on one thread: an event loop with
// tasks, timers and the ways to coordinate them, but no sockets or processes.
package asyncio

import (
	"slices"

	"github.com/capy/capy/vm/internal/object"
)

type (
	thread = object.Thread
	value  = object.Value
)

var (
	cancelledError     = object.NewType("asyncio.exceptions.CancelledError", errorClass{}, object.BaseException)
	invalidStateError  = object.NewType("asyncio.exceptions.InvalidStateError", errorClass{}, object.ExceptionType)
	brokenBarrierError = object.NewType("asyncio.exceptions.BrokenBarrierError", errorClass{}, object.RuntimeError)
	queueEmptyError    = object.NewType("asyncio.queues.QueueEmpty", errorClass{}, object.ExceptionType)
	queueFullError     = object.NewType("asyncio.queues.QueueFull", errorClass{}, object.ExceptionType)
	queueShutDownError = object.NewType("asyncio.queues.QueueShutDown", errorClass{}, object.ExceptionType)
)

type errorClass struct{}

func (errorClass) Define(b *object.TypeBuilder) { b.BareName() }

// Module is asyncio.
var Module = object.NewModule("asyncio", func(b *object.ModuleBuilder) {
	b.Types(cancelledError, invalidStateError, brokenBarrierError, queueEmptyError, queueFullError, queueShutDownError, object.TimeoutError,
		abstractLoopType, loopType, handleType, timerType, runnerType, futureType, taskType, groupType, timeoutType,
		lockType, eventType, conditionType, semaphoreType, boundedSemaphoreType, barrierType, queueType, lifoQueueType, priorityQueueType)
	b.Const("BaseEventLoop", loopType.Value())
	b.Const("SelectorEventLoop", loopType.Value())
	defineLoopFunctions(b)
	defineTaskFunctions(b)
	defineWaiting(b)
	defineTimeouts(b)
	b.Function("run", "def main, *, debug=, loop_factory=", run)
	b.Function("gather", "def *coros_or_futures, return_exceptions=", gather)
	b.Function("shield", "def arg", shield)
	b.Function("as_completed", "def fs, *, timeout=", asCompleted)
	predicate := func(name string, holds func(value) bool) {
		b.Function(name, "def obj", func(_ *thread, _ value, a []value) (value, error) { return object.Bool(holds(a[0])), nil })
	}
	predicate("iscoroutine", isCoroutine)
	b.Function("iscoroutinefunction", "def func", isCoroutineFunction)
	predicate("isfuture", func(v value) bool { return v.Is(futureType) })
	for _, name := range []string{
		"open_connection", "start_server", "open_unix_connection", "start_unix_server",
		"create_subprocess_exec", "create_subprocess_shell", "run_coroutine_threadsafe",
	} {
		b.Function(name, object.AnyArguments, func(t *thread, _ value, _ []value) (value, error) {
			return object.Nil, t.Unsupported("asyncio." + name)
		})
	}
})

// isCoroutine also takes what has the methods of one, as a step of an asynchronous generator does.
func isCoroutine(v value) bool {
	return v.IsCoroutine() || !slices.ContainsFunc([]string{"__await__", "send", "throw", "close"}, func(method string) bool {
		return v.Type().Lookup(object.Intern(method)).IsAbsent()
	})
}

// isCoroutineFunction asks inspect, which also knows mocks and marked functions.
func isCoroutineFunction(t *thread, _ value, a []value) (value, error) {
	inspect, err := t.Import("inspect")
	if err != nil {
		return object.Nil, err
	}
	predicate, err := t.GetAttr(inspect, object.Intern("iscoroutinefunction"))
	if err != nil {
		return object.Nil, err
	}
	return t.Call(predicate, a[0])
}

// state is what asyncio keeps for one run.
type state struct {
	object.Header
	// running is the loop that is running now, and current the one that set_event_loop chose.
	running, current *loop
	// topLoop runs the code that awaits at its top level, and topTask is that code while it runs.
	topLoop    *loop
	topTask    *future
	tasksNamed int
	offloads   offloads
	// hasDeferred says that this step has made a deferred value.
	hasDeferred bool
}

func stateOf(t *thread) *state { return object.State(t, func() *state { return &state{} }) }

func (*state) Type() *object.Type { return object.ObjectType }

func (s *state) Walk(w *object.Walker) {
	w.Fields()
	s.offloads.walk(w)
}

func runningLoop(t *thread) (*loop, error) {
	if l := stateOf(t).running; l != nil {
		return l, nil
	}
	return nil, runtimeError(t, "no running event loop")
}

// chosenLoop returns the loop that an optional argument names, or else the one in use.
func chosenLoop(t *thread, argument value) (*loop, error) {
	if l, ok := object.As[*loop](argument); ok {
		return l, nil
	}
	switch s := stateOf(t); {
	case !argument.IsAbsent():
		return nil, t.TypeErrorf("loop must be an instance of AbstractEventLoop or None, not '%s'", argument.TypeName())
	case s.running != nil:
		return s.running, nil
	case s.current != nil:
		return s.current, nil
	}
	return nil, runtimeError(t, "There is no current event loop in thread 'MainThread'.")
}

func runtimeError(t *thread, message string) error {
	return t.Errorf(object.RuntimeError, "%s", message)
}

func isCancellation(err error) bool { return object.Catch(err, cancelledError) != nil }

// stopsLoop reports whether an exception goes out of the loop instead of staying with its task.
func stopsLoop(e *object.Exception) bool {
	return e.Value().Is(object.SystemExit) || e.Value().Is(object.KeyboardInterrupt)
}

// refOrError returns o as a value, unless err is set.
func refOrError[T object.Object](o T, err error) (value, error) {
	if err != nil {
		return object.Nil, err
	}
	return object.Ref(o), nil
}

// method adds a method of a class whose Go objects are of type T.
func method[T any](b *object.TypeBuilder, name, signature string, fn func(t *thread, self T, a []value) (value, error)) {
	b.Method(name, "def "+signature, func(t *thread, self value, a []value) (value, error) { return fn(t, object.Self[T](self), a) })
}

// query adds a method that takes nothing and cannot fail.
func query[T any](b *object.TypeBuilder, name string, fn func(self T) value) {
	b.Method(name, "def ", func(_ *thread, self value, _ []value) (value, error) { return fn(object.Self[T](self)), nil })
}

// action adds a method that takes nothing and returns None.
func action[T any](b *object.TypeBuilder, name string, fn func(self T, t *thread) error) {
	b.Method(name, "def ", func(t *thread, self value, _ []value) (value, error) { return object.None, fn(object.Self[T](self), t) })
}

// fifo is a queue.
type fifo[T any] []T

func (q *fifo[T]) pop() (first T) {
	var zero T
	first, (*q)[0], *q = (*q)[0], zero, (*q)[1:]
	return first
}
