package asyncio

import (
	"slices"

	"github.com/capy/capy/vm/internal/interp"
	"github.com/capy/capy/vm/internal/object"
)

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) {
	c.Kind("asyncio.state", &state{})
	c.Kind("asyncio.EventLoop", &loop{})
	c.Kind("asyncio.Future", &future{})
	c.Kind("asyncio.Runner", &runner{})
	c.Kind("asyncio.Timeout", &timeout{})
	c.Kind("asyncio.TaskGroup", &group{})
	c.Kind("asyncio.Lock", &lock{})
	c.Kind("asyncio.Event", &event{})
	c.Kind("asyncio.Semaphore", &semaphore{})
	c.Kind("asyncio.Condition", &condition{})
	c.Kind("asyncio.Barrier", &barrier{})
	c.Kind("asyncio.Queue", &queue{})
	c.Kind("asyncio.Handle", &handle{})
	c.Kind("asyncio.as_completed", &completions{})
	c.Kind("asyncio.deferred", &deferred{})
	c.Classes("asyncio.", completionsType)
	c.Constant("asyncio.offload", offloadMaker.Value())
}

// requireIdle refuses an object on which work is waiting, since callbacks are Go's closures.
func requireIdle(s *object.Snapshot, isIdle bool) {
	if !isIdle {
		s.Refuse("a task or a callback is still waiting on it")
	}
}

func (st *state) Describe(s *object.Snapshot) {
	object.Pointer(s, "get_event_loop()", &st.current, object.Optional)
	object.Pointer(s, "<top-level loop>", &st.topLoop, object.Optional)
	s.Counts(&st.tasksNamed)
}

func (l *loop) Describe(s *object.Snapshot) {
	if s.IsRestoring() {
		l.tasks = s.T.AllocDict(0)
	}
	c := &l.clock
	if !l.closed && (len(l.ready) > 0 || l.tasks.Len() > 0 || slices.ContainsFunc(c.timers, func(h *handle) bool { return !h.cancelled })) {
		s.Refuse("a task or a callback is still waiting on it: run the loop until they have ended, or close it")
	}
	s.Floats(&c.now, &c.skew, &c.hostLead)
	s.Counts(&c.serial)
	object.Numbers(s, &c.ops)
	object.Numbers(s, &c.slept)
	object.Each(s, &l.generators, func(g **interp.Generator) { object.Pointer(s, "<generator>", g, object.Required) })
	s.Value("get_exception_handler()", &l.handler)
	s.Value("get_task_factory()", &l.factory)
	s.Flags(&l.stopping, &l.closed, &l.debug)
	s.Attrs(&l.Attrs)
}

func (f *future) Describe(s *object.Snapshot) {
	object.OneOf(s, &f.state, pending, cancelled, finished)
	isAwaited := len(f.callbacks) > 0 || f.state == pending && f.gathering != nil
	requireIdle(s, (!isAwaited || f.loop.closed) && (f.state != pending || f.task == nil))
	s.Value("", &f.self)
	s.Check(func() bool { return f.self.Unwrap() == object.Ref(f) })
	object.Pointer(s, "get_loop()", &f.loop, object.Required)
	s.Value("result()", &f.result)
	object.Pointer(s, "exception()", &f.exception, object.Optional)
	object.Pointer(s, "<traceback>", &f.trace, object.Optional)
	s.Attrs(&f.Attrs)
	if s.Flag(f.task != nil) {
		if s.Require(f.state != pending); s.IsRestoring() {
			f.task = &task{}
		}
		s.Value("get_coro()", &f.task.coroutine)
		s.Optional("get_name()", &f.task.name)
		s.Counts(&f.task.number, &f.task.cancelRequests)
	}
}

func (r *runner) Describe(s *object.Snapshot) {
	object.Pointer(s, "get_loop()", &r.loop, object.Optional)
	s.Optional("<debug>", &r.debug)
	s.Optional("<loop_factory>", &r.factory)
	s.Flags(&r.closed)
	s.Attrs(&r.Attrs)
}

func (limit *timeout) Describe(s *object.Snapshot) {
	state := limit.state
	if state == timeoutActive || state == timeoutExpiring {
		requireIdle(s, limit.owner.done())
		state = map[timeoutState]timeoutState{timeoutActive: timeoutFinished, timeoutExpiring: timeoutExpired}[state]
	}
	if object.OneOf(s, &state, timeoutCreated, timeoutExpired, timeoutFinished); s.IsRestoring() {
		limit.state = state
	}
	s.Value("when()", &limit.when)
	s.Attrs(&limit.Attrs)
}

func (g *group) Describe(s *object.Snapshot) {
	if s.IsRestoring() {
		g.tasks, g.errors = s.T.AllocDict(0), s.T.AllocList(0)
	}
	isKilled := g.parent != nil && g.parent.done()
	requireIdle(s, isKilled || g.tasks.Len() == 0 && (g.parent == nil || g.exiting))
	object.Pointer(s, "<task>", &g.parent, object.Optional)
	s.Check(func() bool { return g.parent == nil || g.parent.task != nil })
	if exiting := s.Flag(g.exiting || isKilled); s.IsRestoring() {
		g.exiting = exiting
	}
	s.Flags(&g.aborting)
	s.Attrs(&g.Attrs)
}

func (p *primitive) describe(s *object.Snapshot, classes ...*object.Type) {
	requireIdle(s, len(p.waiters.line) == 0)
	object.OneOf(s, &p.class, classes...)
	s.Attrs(&p.Attrs)
}

func (k *lock) Describe(s *object.Snapshot) {
	k.describe(s, lockType)
	s.Flags(&k.locked)
}

func (e *event) Describe(s *object.Snapshot) {
	e.describe(s, eventType)
	s.Flags(&e.isSet)
}

func (sem *semaphore) Describe(s *object.Snapshot) {
	sem.describe(s, semaphoreType, boundedSemaphoreType)
	s.Counts(&sem.free, &sem.initial)
}

func (c *condition) Describe(s *object.Snapshot) {
	c.describe(s, conditionType)
	object.Pointer(s, "<lock>", &c.lock, object.Required)
}

func (r *barrier) Describe(s *object.Snapshot) {
	r.describe(s, barrierType)
	object.Pointer(s, "<lock>", &r.lock, object.Required)
	object.OneOf(s, &r.state, filling, draining, resetting, broken)
	s.Counts(&r.parties, &r.inside)
}

func (q *queue) Describe(s *object.Snapshot) {
	requireIdle(s, len(q.putters.line)+len(q.joiners.line) == 0)
	q.primitive.describe(s, queueType, lifoQueueType, priorityQueueType)
	s.Optional("maxsize", &q.maxSize)
	s.Floats(&q.limit)
	s.Counts(&q.unfinished)
	s.Flags(&q.isShutDown)
}

// Describe leaves out the callback. While that may yet run, the loop is not idle, and so is refused.
func (h *handle) Describe(s *object.Snapshot) {
	if s.IsRestoring() {
		h.index = unscheduled
	}
	requireIdle(s, h.index == unscheduled)
	object.Pointer(s, "<loop>", &h.loop, object.Required)
	s.Flags(&h.cancelled, &h.isTimer)
	s.Floats(&h.when)
}

func (c *completions) Describe(s *object.Snapshot) {
	c.describe(s, completionsType)
	object.Each(s, (*[]*future)(&c.done), func(f **future) { object.Pointer(s, "<future>", f, object.Required) })
	if c.futures != nil && !c.expired {
		requireIdle(s, !slices.ContainsFunc(c.futures.Items, func(f value) bool { return !asFuture(f).done() }))
	}
	s.Counts(&c.unissued)
	s.Flags(&c.expired)
}

// Describe leaves out the waiters. While the call is under way its coroutine is refused, and after that they have no use.
func (d *deferred) Describe(s *object.Snapshot) {
	s.Link("<call>", &d.coroutine, object.Fixed)
	s.Optional("<result>", &d.result)
	s.Optional("<failure>", &d.failure)
	s.Expect(d.failure, object.BaseException)
}
