// Package queue is Python's queue module. A run has one thread, so nothing can
// change a queue while a call waits on it: a wait without a timeout is an error.
package queue

import (
	"math"
	"time"

	"github.com/capy/capy/vm/internal/object"
)

// Module is the queue module.
var Module = object.NewModule("queue", func(b *object.ModuleBuilder) {
	b.Types(emptyError, fullError, shutDownError, queueType, priorityQueueType, lifoQueueType, simpleQueueType)
})

type (
	thread = object.Thread
	value  = object.Value
)

var (
	emptyError    = object.NewExceptionType("_queue.Empty", object.ExceptionType)
	fullError     = object.NewExceptionType("queue.Full", object.ExceptionType)
	shutDownError = object.NewExceptionType("queue.ShutDown", object.ExceptionType)

	queueType = object.NewType("queue.Queue", queueClass{})

	nameMaxSize    = object.Intern("maxsize")
	nameMutex      = object.Intern("mutex")
	nameUnfinished = object.Intern("unfinished_tasks")
	nameIsShutDown = object.Intern("is_shutdown")
	nameGet        = object.Intern("get")
	namePut        = object.Intern("put")

	// The methods that subclasses override to keep items in another order.
	hookInit = object.Intern("_init")
	hookSize = object.Intern("_qsize")
	hookPut  = object.Intern("_put")
	hookGet  = object.Intern("_get")
)

type queueClass struct{}

func (queueClass) Define(b *object.TypeBuilder) {
	b.WrittenInPython()
	b.Generic()
	b.Init("def maxsize=", initialize)
	defineFirstInFirstOut(b)
	b.Method("put", "def item, block=, timeout=", put)
	b.Method("get", "def block=, timeout=", get)
	b.Method("task_done", "def ", taskDone)
	b.Method("join", "def ", join)
	b.Method("shutdown", "def immediate=", shutDown)
	b.Method("put_nowait", "def item", func(t *thread, self value, a []value) (value, error) {
		return withoutBlocking(t, self, namePut, a[0], object.False)
	})
	b.Method("get_nowait", "def ", func(t *thread, self value, _ []value) (value, error) {
		return withoutBlocking(t, self, nameGet, object.False)
	})
	b.Method("qsize", "def ", func(t *thread, self value, _ []value) (value, error) { return t.CallMethod(self, hookSize) })
	b.Method("empty", "def ", func(t *thread, self value, _ []value) (value, error) {
		empty, err := isEmpty(t, self)
		return object.Bool(empty), err
	})
	b.Method("full", "def ", func(t *thread, self value, _ []value) (value, error) {
		full, err := isFull(t, self)
		return object.Bool(full), err
	})
}

// withoutBlocking calls a method, which a subclass may override, with the last of args named block.
func withoutBlocking(t *thread, self value, method *object.Str, args ...value) (value, error) {
	fn, receiver, err := t.GetMethod(self, method)
	if err != nil {
		return object.Nil, err
	}
	return t.InvokeOn(fn, receiver, args, blockKeyword)
}

var blockKeyword = []*object.Str{object.Intern("block")}

func initialize(t *thread, self value, a []value) error {
	maxSize := a[0].Or(object.Int(0))
	if err := t.SetAttr(self, nameMaxSize, maxSize); err != nil {
		return err
	}
	if _, err := t.CallMethod(self, hookInit, maxSize); err != nil {
		return err
	}
	if err := t.SetAttr(self, nameMutex, t.New(&lock{})); err != nil {
		return err
	}
	if err := t.SetAttr(self, nameUnfinished, object.Int(0)); err != nil {
		return err
	}
	return t.SetAttr(self, nameIsShutDown, object.False)
}

func isEmpty(t *thread, self value) (bool, error) {
	size, err := t.CallMethod(self, hookSize)
	if err != nil {
		return false, err
	}
	hasItems, err := t.Truth(size)
	return !hasItems, err
}

func isFull(t *thread, self value) (bool, error) {
	maxSize, err := t.GetAttr(self, nameMaxSize)
	if err != nil {
		return false, err
	}
	if isBounded, err := t.CompareBool(object.OpGt, maxSize, object.Int(0)); err != nil || !isBounded {
		return false, err
	}
	size, err := t.CallMethod(self, hookSize)
	if err != nil {
		return false, err
	}
	return t.CompareBool(object.OpGe, size, maxSize)
}

// refuseIfShutDown raises ShutDown once shutdown has been called.
func refuseIfShutDown(t *thread, self value) error {
	flag, err := t.GetAttr(self, nameIsShutDown)
	if err != nil {
		return err
	}
	isShutDown, err := t.Truth(flag)
	if isShutDown {
		return t.NewException(shutDownError)
	}
	return err
}

// patience is how long a call may wait.
type patience struct {
	seconds   float64
	isEndless bool
}

func patienceOf(t *thread, block, timeout value) (patience, error) {
	blocks, err := t.Flag(block, true)
	if err != nil || !blocks || timeout.IsAbsent() {
		return patience{isEndless: blocks}, err
	}
	if negative, err := t.Less(timeout, object.Int(0)); err != nil {
		return patience{}, err
	} else if negative {
		return patience{}, t.ValueErrorf("'timeout' must be a non-negative number")
	}
	seconds, err := t.ToFloat(timeout)
	return patience{seconds: seconds}, err
}

// giveUp waits as long as it may, and returns the error for a call that cannot go on.
func (p patience) giveUp(t *thread, class *object.Type, call string) error {
	switch {
	case p.isEndless, p.seconds > 0 && t.StartedThreads > 0:
		return deadlock(t, call)
	case math.IsNaN(p.seconds):
		return t.ValueErrorf("Invalid value NaN (not a number)")
	case p.seconds >= math.MaxInt64/float64(time.Second):
		return t.Errorf(object.OverflowError, "timestamp out of range for platform time_t")
	case p.seconds > 0:
		if err := t.Sleep(time.Duration(p.seconds * float64(time.Second))); err != nil {
			return err
		}
	}
	return t.NewException(class)
}

func deadlock(t *thread, call string) error {
	if t.StartedThreads > 0 {
		return t.Unsupported("waiting for another thread")
	}
	return t.Errorf(object.RuntimeError, "%s would block forever: there is no other thread", call)
}

func countTasks(t *thread, self value, change int) error {
	count, err := unfinished(t, self)
	if err != nil {
		return err
	}
	if count+change < 0 {
		return t.ValueErrorf("task_done() called too many times")
	}
	return t.SetAttr(self, nameUnfinished, object.Int(count+change))
}

func unfinished(t *thread, self value) (int, error) {
	count, err := t.GetAttr(self, nameUnfinished)
	if err != nil {
		return 0, err
	}
	return t.ToInt(count)
}

func put(t *thread, self value, a []value) (value, error) {
	if err := refuseIfShutDown(t, self); err != nil {
		return object.Nil, err
	}
	full, err := isFull(t, self)
	if err != nil {
		return object.Nil, err
	}
	// An unbounded queue ignores the timeout, even a bad one.
	if full || !a[2].IsAbsent() && self.OwnAttr(nameMaxSize) != object.Int(0) {
		p, err := patienceOf(t, a[1], a[2])
		if err == nil && full {
			err = p.giveUp(t, fullError, "put() on a full queue")
		}
		if err != nil {
			return object.Nil, err
		}
	}
	if _, err := t.CallMethod(self, hookPut, a[0]); err != nil {
		return object.Nil, err
	}
	return object.None, countTasks(t, self, 1)
}

func get(t *thread, self value, a []value) (value, error) {
	empty, err := isEmpty(t, self)
	if empty && err == nil {
		err = refuseIfShutDown(t, self)
	}
	if err == nil {
		err = awaitItem(t, empty, a[0], a[1])
	}
	if err != nil {
		return object.Nil, err
	}
	return t.CallMethod(self, hookGet)
}

// awaitItem checks the arguments of get, and fails if the queue is empty.
func awaitItem(t *thread, empty bool, block, timeout value) error {
	p, err := patienceOf(t, block, timeout)
	if err != nil || !empty {
		return err
	}
	return p.giveUp(t, emptyError, "get() on an empty queue")
}

func taskDone(t *thread, self value, _ []value) (value, error) {
	return object.None, countTasks(t, self, -1)
}

func join(t *thread, self value, _ []value) (value, error) {
	count, err := unfinished(t, self)
	if count != 0 {
		err = deadlock(t, "join() on a queue with unfinished tasks")
	}
	return object.None, err
}

func shutDown(t *thread, self value, a []value) (value, error) {
	if err := t.SetAttr(self, nameIsShutDown, object.True); err != nil {
		return object.Nil, err
	}
	immediate, err := t.Flag(a[0], false)
	for immediate && err == nil {
		if empty, err := isEmpty(t, self); err != nil || empty {
			return object.None, err
		}
		if _, err = t.CallMethod(self, hookGet); err == nil && self.OwnAttr(nameUnfinished) != object.Int(0) {
			err = countTasks(t, self, -1)
		}
	}
	return object.None, err
}
