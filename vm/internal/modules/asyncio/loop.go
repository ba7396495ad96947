package asyncio

import (
	"slices"

	"github.com/capy/capy/vm/internal/interp"
	"github.com/capy/capy/vm/internal/modules/sys"
	"github.com/capy/capy/vm/internal/object"
	"github.com/capy/capy/vm/internal/traceback"
)

// callback is something for the loop to call. owner keeps alive all that run
// refers to, and identifies the callback. Without run, owner is a script's callable.
type callback struct {
	owner value
	run   func(t *thread, owner value, done *future) error
}

// job is a callback that is due, with the future that it is about, if any.
type job struct {
	callback
	subject *future
}

const (
	jobSize = 64 // with the slack of its queue
	jobCost = 24
)

// loop is an event loop.
type loop struct {
	object.Header
	object.Attrs
	ready fifo[job]
	clock clock
	// tasks has the unfinished tasks as its keys.
	tasks   *object.Dict
	current *future
	// generators holds the asynchronous generators to close at shutdown.
	generators       []*interp.Generator
	handler, factory value

	running, stopping, closed, debug bool
}

func newLoop(t *thread) *loop {
	l := &loop{tasks: t.AllocDict(0), handler: object.None, factory: object.None}
	l.clock.start(t)
	t.New(l)
	return l
}

func (*loop) Type() *object.Type { return loopType }

func (l *loop) Walk(w *object.Walker) {
	w.Bytes(64 + len(l.ready)*jobSize + 16*len(l.generators))
	l.WalkAttrs(w)
	object.Visit(w, l.tasks)
	w.Value(l.handler)
	w.Value(l.factory)
	for _, j := range l.ready {
		w.Value(j.owner)
		object.Visit(w, j.subject)
	}
	for _, h := range l.clock.timers {
		object.Visit(w, h)
	}
	if l.running && w.IsSearch() {
		return // so that the generators which nothing else refers to are found
	}
	for _, g := range l.generators {
		object.Visit(w, g)
	}
}

func (l *loop) schedule(t *thread, c callback, subject *future) {
	t.Charge(jobSize)
	l.ready = append(l.ready, job{c, subject})
}

func (l *loop) checkOpen(t *thread) error {
	if l.closed {
		return runtimeError(t, "Event loop is closed")
	}
	return nil
}

func (l *loop) checkIdle(t *thread) error {
	switch {
	case l.running:
		return runtimeError(t, "This event loop is already running")
	case stateOf(t).running != nil:
		return runtimeError(t, "Cannot run the event loop while another loop is running")
	}
	return l.checkOpen(t)
}

func (l *loop) runForever(t *thread) error {
	if err := l.checkIdle(t); err != nil {
		return err
	}
	s := stateOf(t)
	s.running, l.running = l, true
	interp.WatchAsyncGenerators(t, l)
	defer func() {
		s.running, l.running, l.stopping = nil, false, false
		interp.WatchAsyncGenerators(t, nil)
	}()
	l.clock.resume(t)
	for {
		err := l.runOnce(t, s)
		if err == nil && l.stopping && t.Host.Journal != nil { // the loop may never run again
			err = t.Host.ToolCalls.(Pauser).OfferPending(t)
		}
		if err != nil && object.Catch(err, object.BaseException) == nil {
			l.kill(t)
		}
		if err != nil || l.stopping {
			return err
		}
	}
}

// runOnce runs what is due now. Whatever that schedules waits for the next round.
func (l *loop) runOnce(t *thread, s *state) error {
	mark := t.Mark()
	if err := l.collectDue(t, &s.offloads); err != nil {
		return err
	}
	// Top-level code may run the loop again from inside a job, and so empty the queue.
	for due := len(l.ready); due > 0 && len(l.ready) > 0; due-- {
		if err := t.Tick(jobCost); err != nil {
			return err
		}
		if err := l.runJob(t, l.ready.pop()); err != nil {
			return err
		}
		t.Release(mark)
	}
	t.Release(mark)
	return t.Tick(jobCost)
}

func (l *loop) runJob(t *thread, j job) (err error) {
	if t.Hold(j.owner); j.subject != nil {
		t.Hold(j.subject.self)
	}
	if j.run != nil {
		err = j.run(t, j.owner, j.subject)
	} else {
		_, err = t.Call(j.owner, j.subject.self)
	}
	if e := object.Catch(err, object.BaseException); e != nil && !stopsLoop(e) {
		return l.report(t, "Exception in callback", e)
	}
	return err
}

var (
	nameAClose    = object.Intern("aclose")
	nameMessage   = object.Intern("message")
	nameException = object.Intern("exception")
)

// report tells the exception handler of an exception that nobody can catch.
func (l *loop) report(t *thread, message string, e *object.Exception) error {
	context := t.NewDict()
	context.SetStr(t, nameMessage, t.NewStr(message))
	context.SetStr(t, nameException, e.Value())
	return l.callHandler(t, context.Value())
}

func (l *loop) callHandler(t *thread, context value) error {
	if l.handler.IsNone() {
		return logContext(t, context)
	}
	_, err := t.Call(l.handler, object.Ref(l), context)
	if e := object.Catch(err, object.ExceptionType); e != nil {
		return sys.Stderr.Write(t, "Unhandled error in exception handler\n"+traceback.Format(t, e))
	}
	return err
}

func logContext(t *thread, context value) error {
	entries := context.AsDict()
	if entries == nil {
		return t.TypeErrorf("context must be a dict, not %s", context.TypeName())
	}
	text := "Unhandled exception in event loop\n"
	if message := entries.GetStr(nameMessage).AsStr(); message != nil {
		text = message.String() + "\n"
	}
	if e := entries.GetStr(nameException).AsException(); e != nil {
		text += traceback.Format(t, e)
	}
	return sys.Stderr.Write(t, text)
}

func (l *loop) runUntilComplete(t *thread, awaitable value) (value, error) {
	defer leaveTopLevel(t)()
	if err := l.checkIdle(t); err != nil {
		return object.Nil, err
	}
	f, err := ensureFuture(t, awaitable, object.Ref(l))
	if err != nil {
		return object.Nil, err
	}
	t.Hold(f.self)
	isWaiting := true
	f.onDone(t, object.Ref(l), func(*thread, *future) error {
		l.stopping = l.stopping || isWaiting
		return nil
	})
	err = l.runForever(t)
	isWaiting = false
	f.forget(t, object.Ref(l))
	switch {
	case err != nil:
		l.ready = slices.DeleteFunc(l.ready, func(j job) bool { return j.subject == f && j.owner == object.Ref(l) })
		return object.Nil, err
	case !f.done():
		return object.Nil, runtimeError(t, "Event loop stopped before Future completed.")
	}
	return f.outcome(t)
}

// Abandoned closes g in a task of its own, which the next round makes.
func (l *loop) Abandoned(t *thread, g *interp.Generator) error {
	closer, err := t.CallMethod(g.Value(), nameAClose)
	if err == nil {
		l.schedule(t, callback{closer, func(t *thread, closer value, _ *future) error {
			_, err := ensureFuture(t, closer, object.Ref(l))
			return err
		}}, nil)
	}
	return err
}

// Started keeps g to be closed at shutdown.
func (l *loop) Started(t *thread, g *interp.Generator) {
	if len(l.generators) == cap(l.generators) {
		t.Spend(len(l.generators))
		l.generators = slices.DeleteFunc(l.generators, (*interp.Generator).IsFinished)
		l.generators = slices.Grow(l.generators, len(l.generators))
	}
	t.Charge(16)
	l.generators = append(l.generators, g)
}

func (l *loop) close(t *thread) error {
	if l.running {
		return runtimeError(t, "Cannot close a running event loop")
	}
	if l.closed = true; t.Aborted() != nil {
		l.kill(t)
	}
	l.dropJobs(t)
	return nil
}

func (l *loop) dropJobs(t *thread) {
	for _, h := range l.clock.timers {
		h.index = unscheduled
	}
	l.ready, l.clock.timers = nil, nil
	stateOf(t).offloads.abandon(l)
}
