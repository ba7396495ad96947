package asyncio

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/capy/capy/vm/internal/journal"
	"github.com/capy/capy/vm/internal/modules/internal/coro"
	"github.com/capy/capy/vm/internal/object"
)

// offloadable is an object that stands for work of the host's.
type offloadable interface {
	Name() string
	// Begin runs on the thread when the coroutine is awaited. work then runs on a goroutine, and must not touch the
	// thread or its values. Its context ends when its result is no longer wanted. end runs on the thread,
	// after work or else with the exception that stopped the wait, and gives the coroutine's result.
	// work reports whether it waits for the host, in which case the step pauses once nothing else can go on.
	Begin(t *thread) (work func(ctx context.Context) (isPending bool), end func(stop error) (value, error), err error)
	// Progress reports, after Begin, whether work would return at once, and what. wasKept says that it ended during a pause.
	Progress() (isOver, isPending, wasKept bool)
	// WatchWaiter is called after Begin in a step that may pause. A pause does not wait for work whose wait is cancelled.
	// It calls awaitGuarded before it waits for any, and startResumed once it has the host's answers.
	WatchWaiter(isCancelled func() bool, awaitGuarded func(*thread) error, startResumed func(*thread))
	// Lag returns how long from now work that was kept would have ended, had there been no pause.
	Lag() time.Duration
	// RunOut waits for the work on the thread.
	RunOut(t *thread) error
	// MarkOverdue tells a pause that the work has outlasted its timeout. IsOverdue reports that, also after the pause.
	MarkOverdue()
	IsOverdue() bool
}

// StepContexts is what a host's ToolCalls offers so that offloaded work ends with the step.
type StepContexts interface {
	Context(t *object.Thread) context.Context
}

const (
	// maxOffloads bounds a run's goroutines. Further work waits its turn.
	maxOffloads = 256
	offloadSize = 512
)

// Offload returns a coroutine that, once it is awaited, does an offloadable's work on a goroutine while other tasks go on.
// With standsForValue it returns a deferred value instead.
func Offload(t *object.Thread, standsForValue bool, work object.Value) (object.Value, error) {
	coroutine, err := offloadMaker.Apply(t, object.Nil, []value{work}, nil)
	if standsForValue && err == nil {
		return newDeferred(t, coroutine), nil
	}
	return coroutine, err
}

// offloadMaker is a function so that restoring can make the coroutine again.
var offloadMaker = newOffloadMaker()

func newOffloadMaker() *object.Builtin {
	maker := object.SharedFunction("offload", "work, /", func(t *thread, self value, a []value) (value, error) {
		work, ok := a[0].Object().(offloadable)
		if !ok {
			return object.Nil, t.TypeErrorf("a call of a tool was expected")
		}
		return coro.Def(work.Name(), awaitOffload)(t, self, a)
	})
	maker.Defers()
	return maker
}

func awaitOffload(t *thread, frame *coro.Frame) coro.Step {
	l, err := runningLoop(t)
	if err != nil {
		return coro.Fail(err)
	}
	call := frame.Args[0].Object().(offloadable)
	work, end, err := call.Begin(t)
	if err != nil {
		return coro.Fail(err)
	}
	o, job := &stateOf(t).offloads, &offload{work: work, call: call, task: l.current, arrival: l.newFuture(t)}
	if t.Charge(offloadSize); t.Host.Journal != nil {
		call.WatchWaiter(func() bool { return job.arrival.state == cancelled && !o.isJustResumed(job) }, awaitGuarded, o.startReplayed)
	}
	o.add(t, job)
	return coro.Await(job.arrival.self, func(_ value, err error) coro.Step {
		if err != nil && t.Aborted() == nil && o.isJustResumed(job) {
			err = cmp.Or(call.RunOut(t), err)
		}
		job.abandon()
		return coro.Return(end(err))
	})
}

// offload is one piece of work.
type offload struct {
	work func(context.Context) bool
	call offloadable
	// task, which may be nil, awaits arrival.
	task, arrival *future
	cancel        context.CancelFunc
	abandoned     bool
	isPending     bool
	// isResumed is set if it had begun before the latest pause.
	isResumed bool
	// due is when it arrives, if a pause has kept its outcome.
	due time.Time
	// generation is one more than the highest of the jobs that had arrived when it began.
	generation int
	// journal is that of its step, or nil, and serial its number there.
	journal *journal.Journal
	serial  int64
}

func (job *offload) abandon() {
	if job.abandoned, job.task = true, nil; job.cancel != nil {
		job.cancel()
	}
}

// offloads is the work of a run. What is abandoned counts until its goroutine ends.
type offloads struct {
	queued  fifo[*offload]
	running []*offload
	held    holding
	// reports has room for all that runs, so no goroutine blocks on it. wake rouses the loop.
	reports chan *offload
	wake    chan struct{}
}

func (o *offloads) walk(w *object.Walker) {
	for _, jobs := range [][]*offload{o.queued, o.running, o.held.jobs()} {
		w.Bytes(offloadSize * len(jobs))
		for _, job := range jobs {
			object.Visit(w, job.arrival)
			object.Visit(w, job.task)
		}
	}
}

func (o *offloads) startQueued(t *thread) {
	if o.reports == nil {
		o.reports, o.wake = make(chan *offload, maxOffloads), make(chan struct{}, 1)
	}
	for len(o.queued) > 0 && len(o.running) < maxOffloads {
		if job := o.queued.pop(); !job.abandoned {
			o.start(t, job)
		}
	}
}

func (o *offloads) start(t *thread, job *offload) {
	ctx := t.Context()
	if step, ok := t.Host.ToolCalls.(StepContexts); ok {
		ctx = step.Context(t)
	}
	ctx, job.cancel = context.WithCancel(ctx)
	o.running = append(o.running, job)
	reports, wake := o.reports, o.wake
	run := func() {
		job.isPending = job.work(ctx)
		reports <- job
		select {
		case wake <- struct{}{}:
		default:
		}
	}
	if isOver, _, _ := job.call.Progress(); isOver { // the outcomes that a resume brings arrive together, and in order
		run()
	} else {
		go run()
	}
}

// collect wakes the tasks whose work has ended.
func (o *offloads) collect(t *thread) error {
	if j := t.Host.Journal; j.IsReplaying() {
		return o.replayArrivals(t)
	} else if j != nil {
		o.startReplayed(t)
	}
	for len(o.reports) > 0 {
		o.arrive(t, o.takeReport())
		o.startQueued(t)
		if err := t.Tick(maxOffloads); err != nil {
			return err
		}
	}
	return nil
}

func (o *offloads) takeReport() *offload {
	job := <-o.reports
	o.running = slices.DeleteFunc(o.running, func(other *offload) bool { return other == job })
	return job
}

// isAwaited reports whether a task may yet be woken by work that ends.
func (o *offloads) isAwaited() bool {
	for _, job := range o.held.replayed {
		if isWanted(job) {
			return true
		}
	}
	return len(o.queued) > 0 || slices.ContainsFunc(o.running, isWanted) || slices.ContainsFunc(o.held.kept, isWanted)
}

// abandon gives up the work of a loop that is closing.
func (o *offloads) abandon(l *loop) {
	for _, job := range slices.Concat(o.running, o.queued, o.held.jobs()) {
		if job.arrival.loop == l {
			job.abandon()
		}
	}
}
