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
	requireIdle(s, l.closed || len(l.ready) == 0 && l.tasks.Len() == 0 && !slices.ContainsFunc(c.timers, func(h *handle) bool { return !h.cancelled }))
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
	requireIdle(s, len(f.callbacks) == 0 && (f.state != pending || f.task == nil && f.gathering == nil))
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
	requireIdle(s, limit.state != timeoutActive && limit.state != timeoutExpiring)
	object.OneOf(s, &limit.state, timeoutCreated, timeoutExpired, timeoutFinished)
	s.Value("when()", &limit.when)
	s.Attrs(&limit.Attrs)
}

func (g *group) Describe(s *object.Snapshot) {
	if s.IsRestoring() {
		g.tasks, g.errors = s.T.AllocDict(0), s.T.AllocList(0)
	}
	requireIdle(s, g.tasks.Len() == 0 && (g.parent == nil || g.exiting))
	object.Pointer(s, "<task>", &g.parent, object.Optional)
	s.Check(func() bool { return g.parent == nil || g.parent.task != nil })
	s.Flags(&g.exiting, &g.aborting)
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
