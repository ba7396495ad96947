package queue

import (
	"github.com/capy/capy/vm/internal/modules/collections"
	"github.com/capy/capy/vm/internal/modules/heapq"
	"github.com/capy/capy/vm/internal/object"
)

var (
	priorityQueueType = object.NewType("queue.PriorityQueue", priorityQueueClass{}, queueType)
	lifoQueueType     = object.NewType("queue.LifoQueue", lifoQueueClass{}, queueType)
	simpleQueueType   = object.NewType("_queue.SimpleQueue", simpleQueueClass{})

	nameQueue   = object.Intern("queue")
	nameAppend  = object.Intern("append")
	namePopLeft = object.Intern("popleft")
)

// operation changes the container of a queue's items.
type operation func(t *thread, store value, a []value) (value, error)

func callMethod(name *object.Str) operation {
	return func(t *thread, store value, a []value) (value, error) { return t.CallMethod(store, name, a...) }
}

func size(t *thread, store value, _ []value) (value, error) {
	n, err := t.Len(store)
	return object.Int(n), err
}

// defineStore adds the hooks of a class that keeps its items in a container of this class.
func defineStore(b *object.TypeBuilder, class *object.Type, add, take operation) {
	b.Method("_init", "def maxsize", func(t *thread, self value, _ []value) (value, error) {
		store, err := t.Call(class.Value())
		if err != nil {
			return object.Nil, err
		}
		return object.None, t.SetAttr(self, nameQueue, store)
	})
	hook := func(name, signature string, do operation) {
		b.Method(name, signature, func(t *thread, self value, a []value) (value, error) {
			store, err := t.GetAttr(self, nameQueue)
			if err != nil {
				return object.Nil, err
			}
			return do(t, store, a)
		})
	}
	hook("_qsize", "def ", size)
	hook("_put", "def item", add)
	hook("_get", "def ", take)
}

func defineFirstInFirstOut(b *object.TypeBuilder) {
	defineStore(b, collections.DequeType, callMethod(nameAppend), callMethod(namePopLeft))
}

type lifoQueueClass struct{}

func (lifoQueueClass) Define(b *object.TypeBuilder) {
	b.WrittenInPython()
	defineStore(b, object.ListType, callMethod(nameAppend), callMethod(object.Intern("pop")))
}

type priorityQueueClass struct{}

func (priorityQueueClass) Define(b *object.TypeBuilder) {
	b.WrittenInPython()
	push, pop := heapq.Module.Shared(object.Intern("heappush")), heapq.Module.Shared(object.Intern("heappop"))
	defineStore(b, object.ListType,
		func(t *thread, store value, a []value) (value, error) { return t.Call(push, store, a[0]) },
		func(t *thread, store value, _ []value) (value, error) { return t.Call(pop, store) })
}

type simpleQueue struct {
	object.Header
	deque value
}

func (*simpleQueue) Type() *object.Type { return simpleQueueType }

type simpleQueueClass struct{}

func (simpleQueueClass) Define(b *object.TypeBuilder) {
	b.Generic()
	b.New("*args, **options", func(t *thread, class value, a []value) (value, error) {
		switch {
		case class.AsType() != b.Class(): // a subclass's __init__ may want them
		case len(a) > 1:
			return object.Nil, t.TypeErrorf("SimpleQueue() takes no positional arguments")
		case !a[0].IsNil():
			return object.Nil, t.TypeErrorf("SimpleQueue() takes no keyword arguments")
		}
		deque, err := t.Call(collections.DequeType.Value())
		return t.New(&simpleQueue{deque: deque}), err
	})
	method := func(name, signature string, do operation) {
		b.Method(name, signature, func(t *thread, self value, a []value) (value, error) {
			return do(t, object.Self[*simpleQueue](self).deque, a)
		})
	}
	add := func(t *thread, deque value, a []value) (value, error) { return t.CallMethod(deque, nameAppend, a[0]) }
	method("put", "item, block=, timeout=", add)
	method("put_nowait", "item", add)
	method("qsize", "", size)
	method("get", "block=, timeout=", func(t *thread, deque value, a []value) (value, error) { return takeFirst(t, deque, a[0], a[1]) })
	method("get_nowait", "", func(t *thread, deque value, _ []value) (value, error) {
		return takeFirst(t, deque, object.False, object.None)
	})
	method("empty", "", func(t *thread, deque value, _ []value) (value, error) {
		n, err := t.Len(deque)
		return object.Bool(n == 0), err
	})
}

func takeFirst(t *thread, deque, block, timeout value) (value, error) {
	n, err := t.Len(deque)
	if err == nil {
		err = awaitItem(t, n == 0, block, timeout)
	}
	if err != nil {
		return object.Nil, err
	}
	return t.CallMethod(deque, namePopLeft)
}
