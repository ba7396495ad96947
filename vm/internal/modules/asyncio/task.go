package asyncio

import (
	"strconv"

	"github.com/capy/capy/vm/internal/interp"
	"github.com/capy/capy/vm/internal/modules/internal/coro"
	"github.com/capy/capy/vm/internal/object"
)

var taskType = object.NewType("_asyncio.Task", taskClass{}, futureType)

const taskSignature = "coro, *, name=, context=, eager_start="

// task is the part of a future that drives a coroutine.
type task struct {
	coroutine value
	// name is Nil while the task goes by its number.
	name   value
	number int
	// awaited is the future that the coroutine is waiting for.
	awaited *future
	// pendingCancel is the message of a cancellation yet to be thrown in, or Nil.
	pendingCancel  value
	cancelRequests int
}

const taskSize = 80

func (k *task) walk(w *object.Walker) {
	w.Bytes(taskSize)
	w.Value(k.coroutine)
	w.Value(k.name)
	w.Value(k.pendingCancel)
	object.Visit(w, k.awaited)
}

func (k *task) displayName(t *thread) value {
	if k.name.IsNil() {
		return t.NewStr("Task-" + strconv.Itoa(k.number))
	}
	return k.name
}

func (k *task) setName(t *thread, name value) error {
	text, err := t.ToStr(name)
	if err == nil {
		k.name = text.Value()
	}
	return err
}

// createTask takes the arguments of taskSignature.
func (l *loop) createTask(t *thread, a []value) (*future, error) {
	if err := l.checkOpen(t); err != nil {
		return nil, err
	}
	if l.factory.IsNone() {
		f := l.newFuture(t)
		return f, f.start(t, a[0], a[1], a[3])
	}
	keywords := t.NewDict()
	for i, name := range []string{"name", "context", "eager_start"} {
		if !a[i+1].IsNil() {
			keywords.SetStr(t, object.Intern(name), a[i+1])
		}
	}
	made, err := t.CallKeywords(l.factory, []value{object.Ref(l), a[0]}, keywords)
	if err == nil && asFuture(made) == nil {
		err = t.TypeErrorf("the task factory must return a Future, not %s", made.TypeName())
	}
	return asFuture(t.Hold(made)), err
}

// start makes f the task of a coroutine.
func (f *future) start(t *thread, coroutine, name, eager value) error {
	coroutine, err := interp.AsAwaitable(t, coroutine)
	if err != nil {
		return err
	} else if !isCoroutine(coroutine) {
		return t.TypeErrorf("a coroutine was expected, got %s", t.Describe(coroutine))
	}
	t.Charge(futureSize + taskSize)
	s, l := stateOf(t), f.loop
	f.task = &task{coroutine: coroutine}
	if name.IsAbsent() {
		s.tasksNamed++
		f.task.number = s.tasksNamed
	} else if err := f.task.setName(t, name); err != nil {
		return err
	}
	isEager, err := t.Flag(eager, false)
	if err == nil {
		err = l.tasks.Set(t, object.Ref(f), f.self)
	}
	switch {
	case err != nil:
		return err
	case isEager && l.running:
		return f.step(t, nil)
	}
	l.schedule(t, f.wakeUp(), nil)
	return nil
}

func (f *future) wakeUp() callback { return callback{object.Ref(f), stepTask} }

func stepTask(t *thread, owner value, _ *future) error { return asFuture(owner).step(t, nil) }

// step runs the coroutine up to its next suspension, after throwing an exception in if there is one.
func (f *future) step(t *thread, thrown *object.Exception) (err error) {
	k, l := f.task, f.loop
	if message := k.pendingCancel; !message.IsNil() {
		thrown, k.pendingCancel = cancellation(t, message), object.Nil
	}
	var result value
	var done bool
	outer := l.current
	l.current, k.awaited = f, nil
	if thrown != nil {
		result, done, err = t.Throw(k.coroutine, thrown)
	} else {
		result, done, err = t.Send(k.coroutine, object.None)
	}
	l.current = outer
	if err == nil && !done {
		return f.suspend(t, result)
	}
	return f.conclude(t, result, err)
}

func (f *future) conclude(t *thread, result value, err error) error {
	switch e := object.Catch(err, object.BaseException); {
	case err == nil && !f.task.pendingCancel.IsNil():
		f.finish(t, cancelled, f.task.pendingCancel, nil)
	case err == nil:
		f.finish(t, finished, result, nil)
	case e == nil:
		f.finish(t, cancelled, object.None, nil) // the step is over, but an executor may use the loop again
	case isCancellation(e):
		f.finish(t, cancelled, object.None, e)
		err = nil
	default:
		if f.finish(t, finished, object.None, e); !stopsLoop(e) {
			err = nil
		}
	}
	if _, stop := f.loop.tasks.Delete(t, object.Ref(f)); err == nil {
		return stop
	}
	return err
}

// suspend arranges for the task to go on once what it yielded is done.
func (f *future) suspend(t *thread, yielded value) error {
	k, awaited := f.task, asFuture(yielded)
	switch {
	case yielded.IsNone():
		f.loop.schedule(t, f.wakeUp(), nil)
	case awaited == nil:
		f.rebuke(t, "Task got bad yield: "+t.Describe(yielded))
	case awaited == f:
		f.rebuke(t, "Task cannot await on itself: "+t.Describe(f.self))
	case awaited.loop != f.loop:
		f.rebuke(t, "Task "+t.Describe(f.self)+" got Future "+t.Describe(yielded)+" attached to a different loop")
	default:
		awaited.addCallback(t, f.wakeUp())
		if k.awaited = awaited; !k.pendingCancel.IsNil() {
			return k.deliver(t, k.pendingCancel)
		}
	}
	return nil
}

// rebuke throws a RuntimeError into the task in the next round.
func (f *future) rebuke(t *thread, message string) {
	e := t.NewException(object.RuntimeError, t.NewStr(message))
	f.loop.schedule(t, callback{e.Value(), func(t *thread, _ value, f *future) error { return f.step(t, e) }}, f)
}

func (k *task) cancel(t *thread, message value) error {
	k.cancelRequests++
	return k.deliver(t, message)
}

// deliver passes a cancellation to what the task awaits, or else keeps it for the next step.
func (k *task) deliver(t *thread, message value) error {
	if k.awaited != nil {
		if accepted, err := k.awaited.cancel(t, message); accepted || err != nil {
			k.pendingCancel = object.Nil
			return err
		}
	}
	k.pendingCancel = message
	return nil
}

func (k *task) uncancel() int {
	if k.cancelRequests > 0 {
		if k.cancelRequests--; k.cancelRequests == 0 {
			k.pendingCancel = object.Nil
		}
	}
	return k.cancelRequests
}

func awaitArgument(_ *thread, frame *coro.Frame) coro.Step {
	return coro.Await(frame.Args[0], coro.Return)
}

// ensureFuture returns the future of an awaitable. loopArgument may be absent.
func ensureFuture(t *thread, awaitable, loopArgument value) (*future, error) {
	if f := asFuture(awaitable); f != nil {
		if !loopArgument.IsAbsent() && loopArgument != object.Ref(f.loop) {
			return nil, t.ValueErrorf("The future belongs to a different loop than the one specified as the loop argument")
		}
		return f, nil
	}
	awaitable, err := interp.AsAwaitable(t, awaitable)
	if err != nil {
		return nil, err
	} else if !awaitable.IsAwaitable() {
		return nil, t.TypeErrorf("An asyncio.Future, a coroutine or an awaitable is required")
	}
	l, err := chosenLoop(t, loopArgument)
	if err == nil && !isCoroutine(awaitable) {
		awaitable, err = coro.Def("_wrap_awaitable", awaitArgument)(t, object.Nil, []value{awaitable})
	}
	if err != nil {
		return nil, err
	}
	return l.createTask(t, []value{awaitable, object.Nil, object.Nil, object.Nil})
}

// currentTask returns the running task, or a RuntimeError that says complaint.
func currentTask(t *thread, complaint string) (*future, error) {
	l, err := runningLoop(t)
	switch {
	case err != nil:
		return nil, err
	case l.current == nil:
		return nil, runtimeError(t, complaint)
	}
	return l.current, nil
}

func defineTaskFunctions(b *object.ModuleBuilder) {
	// onLoop adds a function of the running loop, or of the one that its only argument names.
	onLoop := func(name, signature string, fn func(t *thread, l *loop, a []value) (value, error)) {
		b.Function(name, "def "+signature, func(t *thread, _ value, a []value) (value, error) {
			l, err := runningLoop(t)
			if len(a) == 1 && !a[0].IsAbsent() {
				l, err = chosenLoop(t, a[0])
			}
			if err != nil {
				return object.Nil, err
			}
			return fn(t, l, a)
		})
	}
	onLoop("create_task", taskSignature, func(t *thread, l *loop, a []value) (value, error) { return selfOf(l.createTask(t, a)) })
	onLoop("current_task", "loop=", func(_ *thread, l *loop, _ []value) (value, error) {
		if l.current == nil {
			return object.None, nil
		}
		return l.current.self, nil
	})
	onLoop("all_tasks", "loop=", func(t *thread, l *loop, _ []value) (value, error) {
		tasks := t.NewSet()
		return tasks.Value(), tasks.Update(t, t.NewDictView(l.tasks.Value(), object.DictValues))
	})
	b.Function("ensure_future", "def coro_or_future, *, loop=", func(t *thread, _ value, a []value) (value, error) {
		return selfOf(ensureFuture(t, a[0], a[1]))
	})
	b.Function("eager_task_factory", "def loop, "+taskSignature, func(t *thread, _ value, a []value) (value, error) {
		l, err := chosenLoop(t, a[0])
		if err != nil {
			return object.Nil, err
		}
		f, eager := l.newFuture(t), a[4]
		if eager.IsAbsent() {
			eager = object.True
		}
		return f.self, f.start(t, a[1], a[2], eager)
	})
}

type taskClass struct{}

func (taskClass) Define(b *object.TypeBuilder) {
	b.New(object.AnyArguments, func(t *thread, _ value, _ []value) (value, error) {
		f := blankFuture(t)
		f.task = &task{coroutine: object.None}
		return f.self, nil
	})
	b.Init("coro, *, loop=, name=, context=, eager_start=", func(t *thread, self value, a []value) error {
		f := asFuture(self)
		l, err := chosenLoop(t, a[1])
		switch {
		case err != nil:
			return err
		case !f.task.coroutine.IsNone():
			return runtimeError(t, "Task is already initialized")
		}
		f.self, f.loop = self, l
		return f.start(t, a[0], a[2], a[4])
	})
	method(b, "get_name", "", func(t *thread, f *future, _ []value) (value, error) { return f.task.displayName(t), nil })
	method(b, "set_name", "value, /", func(t *thread, f *future, a []value) (value, error) { return object.None, f.task.setName(t, a[0]) })
	query(b, "get_coro", func(f *future) value { return f.task.coroutine })
	query(b, "cancelling", func(f *future) value { return object.Int(f.task.cancelRequests) })
	query(b, "uncancel", func(f *future) value { return object.Int(f.task.uncancel()) })
}
