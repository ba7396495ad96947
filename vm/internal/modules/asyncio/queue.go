package asyncio

import (
	"fmt"
	"math"

	"github.com/capy/capy/vm/internal/modules/collections"
	"github.com/capy/capy/vm/internal/modules/heapq"
	"github.com/capy/capy/vm/internal/modules/internal/coro"
	"github.com/capy/capy/vm/internal/object"
)

var (
	queueType         = object.NewType("asyncio.queues.Queue", queueClass{})
	lifoQueueType     = object.NewType("asyncio.queues.LifoQueue", lifoQueueClass{}, queueType)
	priorityQueueType = object.NewType("asyncio.queues.PriorityQueue", priorityQueueClass{}, queueType)
)

// A subclass chooses the order of the items by overriding these.
var (
	nameItems = object.Intern("_queue")
	nameInit  = object.Intern("_init")
	namePut   = object.Intern("_put")
	nameGet   = object.Intern("_get")
)

var (
	namePutNow = object.Intern("put_nowait")
	nameGetNow = object.Intern("get_nowait")
)

// queue is a Queue. Its primitive's waiters are those who want an item.
type queue struct {
	primitive
	putters, joiners waiters
	// maxSize is any real number, and limit is the same as a float.
	maxSize    value
	limit      float64
	unfinished int
	isShutDown bool
}

func (q *queue) Walk(w *object.Walker) {
	q.primitive.Walk(w)
	w.Value(q.maxSize)
	q.putters.walk(w)
	q.joiners.walk(w)
}

// size returns the number of items. A container that cannot tell counts as empty, and fails when it is used.
func (q *queue) size(t *thread) int {
	size, _ := t.Len(object.Ref(q).OwnAttr(nameItems).Or(object.EmptyTuple))
	return size
}

func (q *queue) isFull(t *thread) bool { return q.limit > 0 && float64(q.size(t)) >= q.limit }

func putNow(t *thread, self value, a []value) (value, error) {
	q := object.Self[*queue](self)
	switch {
	case q.isShutDown:
		return object.Nil, t.NewException(queueShutDownError)
	case q.isFull(t):
		return object.Nil, t.NewException(queueFullError)
	}
	if _, err := t.CallMethod(self, namePut, a[0]); err != nil {
		return object.Nil, err
	}
	q.unfinished++
	q.waiters.wakeNext(t)
	return object.None, nil
}

func getNow(t *thread, self value, _ []value) (value, error) {
	q := object.Self[*queue](self)
	if isEmpty := q.size(t) == 0; isEmpty && q.isShutDown {
		return object.Nil, t.NewException(queueShutDownError)
	} else if isEmpty {
		return object.Nil, t.NewException(queueEmptyError)
	}
	item, err := t.CallMethod(self, nameGet)
	if err == nil {
		q.putters.wakeNext(t)
	}
	return item, err
}

func (q *queue) taskDone(t *thread) error {
	if q.unfinished <= 0 {
		return t.ValueErrorf("task_done() called too many times")
	}
	if q.unfinished--; q.unfinished == 0 {
		q.joiners.wake(t, math.MaxInt)
	}
	return nil
}

func shutDown(t *thread, self value, a []value) (value, error) {
	q := object.Self[*queue](self)
	q.isShutDown = true
	immediate, err := t.Flag(a[0], false)
	for immediate && err == nil && q.size(t) > 0 {
		if _, err = t.CallMethod(self, nameGet); err == nil && q.unfinished > 0 {
			err = q.taskDone(t)
		}
	}
	q.waiters.wake(t, math.MaxInt)
	q.putters.wake(t, math.MaxInt)
	return object.None, err
}

func (q *queue) describe(t *thread, self value, address string) (value, error) {
	out := t.NewBuilder()
	out.Add(fmt.Sprintf("<%s %smaxsize=%s", self.Type().Name(), address, t.Describe(q.maxSize.Or(object.Int(0)))))
	if q.size(t) > 0 {
		items, err := t.Collect(self.OwnAttr(nameItems).Or(object.EmptyTuple))
		if out.Add(" _queue="); err == nil {
			err = out.AddRepr(items.Value())
		}
		if err != nil {
			return object.Nil, err
		}
	}
	for i, count := range []int{len(q.waiters.line), len(q.putters.line), q.unfinished} {
		if count > 0 {
			out.Add(fmt.Sprintf([]string{" _getters[%d]", " _putters[%d]", " tasks=%d"}[i], count))
		}
	}
	if q.isShutDown {
		out.Add(" shutdown")
	}
	out.AddByte('>')
	return out.Str()
}

type queueClass struct{}

func (queueClass) Define(b *object.TypeBuilder) {
	definePrimitive(b, func(p primitive) *queue { return &queue{primitive: p} }, nil)
	b.Generic()
	b.Repr = func(t *thread, self value) (value, error) {
		return object.Self[*queue](self).describe(t, self, fmt.Sprintf("at %#x ", t.ID(self)))
	}
	b.Str = func(t *thread, self value) (value, error) { return object.Self[*queue](self).describe(t, self, "") }
	b.Init("def maxsize=", func(t *thread, self value, a []value) (err error) {
		q := object.Self[*queue](self)
		q.maxSize = a[0].Or(object.Int(0))
		if q.limit, err = t.ToFloat(q.maxSize); err == nil {
			_, err = t.CallMethod(self, nameInit, q.maxSize)
		}
		return err
	})
	defineOrder(b, collections.DequeType, callingMethod("append"), callingMethod("popleft"))
	b.Getter("maxsize", func(_ *thread, self value) (value, error) {
		return object.Self[*queue](self).maxSize.Or(object.Int(0)), nil
	})
	method(b, "qsize", "", func(t *thread, q *queue, _ []value) (value, error) { return object.Int(q.size(t)), nil })
	method(b, "empty", "", func(t *thread, q *queue, _ []value) (value, error) { return object.Bool(q.size(t) == 0), nil })
	method(b, "full", "", func(t *thread, q *queue, _ []value) (value, error) { return object.Bool(q.isFull(t)), nil })
	b.Method("put_nowait", "def item", putNow)
	b.Method("get_nowait", "def ", getNow)
	b.Method("shutdown", "def immediate=", shutDown)
	action(b, "task_done", (*queue).taskDone)
	defineQueueWaits(b)
}

func defineQueueWaits(b *object.TypeBuilder) {
	coro.Method(b, "put", "item", func(t *thread, frame *coro.Frame) coro.Step {
		q := object.Self[*queue](frame.Self)
		return q.putters.waitWhile(t, func() bool { return !q.isShutDown && q.isFull(t) }, func() coro.Step {
			return coro.Return(t.CallMethod(frame.Self, namePutNow, frame.Args[0]))
		})
	})
	coro.Method(b, "get", "", func(t *thread, frame *coro.Frame) coro.Step {
		q := object.Self[*queue](frame.Self)
		return q.waiters.waitWhile(t, func() bool { return !q.isShutDown && q.size(t) == 0 }, func() coro.Step {
			return coro.Return(t.CallMethod(frame.Self, nameGetNow))
		})
	})
	coro.Method(b, "join", "", func(t *thread, frame *coro.Frame) coro.Step {
		q := object.Self[*queue](frame.Self)
		if q.unfinished == 0 {
			return coro.Return(object.None, nil)
		}
		return q.joiners.wait(t, func(_ bool, err error) coro.Step { return coro.Return(object.None, err) })
	})
}

// defineOrder adds the methods that keep the items in a container. put and get take that as self.
func defineOrder(b *object.TypeBuilder, container *object.Type, put, get object.Func) {
	b.Method(nameInit.String(), "def maxsize", func(t *thread, self value, _ []value) (value, error) {
		items, err := t.Call(container.Value())
		if err != nil {
			return object.Nil, err
		}
		return object.None, t.SetAttr(self, nameItems, items)
	})
	onItems := func(fn object.Func) object.Func {
		return func(t *thread, self value, a []value) (value, error) {
			items, err := t.GetAttr(self, nameItems)
			if err != nil {
				return object.Nil, err
			}
			return fn(t, items, a)
		}
	}
	b.Method(namePut.String(), "def item", onItems(put))
	b.Method(nameGet.String(), "def ", onItems(get))
}

func callingMethod(text string) object.Func {
	name := object.Intern(text)
	return func(t *thread, items value, a []value) (value, error) { return t.CallMethod(items, name, a...) }
}

func callingHeapq(name string) object.Func {
	fn := heapq.Module.Shared(object.Intern(name))
	return func(t *thread, items value, a []value) (value, error) { return t.InvokeOn(fn, items, a, nil) }
}

type lifoQueueClass struct{}

func (lifoQueueClass) Define(b *object.TypeBuilder) {
	b.WrittenInPython()
	defineOrder(b, object.ListType, callingMethod("append"), callingMethod("pop"))
}

type priorityQueueClass struct{}

func (priorityQueueClass) Define(b *object.TypeBuilder) {
	b.WrittenInPython()
	defineOrder(b, object.ListType, callingHeapq("heappush"), callingHeapq("heappop"))
}
