package asyncio

import (
	"fmt"
	"slices"

	"github.com/capy/capy/vm/internal/modules/internal/coro"
	"github.com/capy/capy/vm/internal/object"
)

// waiters is a line of tasks, each of which awaits a future of its own.
type waiters struct{ line fifo[*future] }

func (q *waiters) walk(w *object.Walker) {
	w.Bytes(16 * len(q.line))
	for _, f := range q.line {
		object.Visit(w, f)
	}
}

// wait joins the line, and leaves it on being woken or interrupted. woken tells
// whether a wake-up came, which it may have done just before an interruption.
func (q *waiters) wait(t *thread, then func(woken bool, err error) coro.Step) coro.Step {
	l, err := runningLoop(t)
	if err != nil {
		return then(false, err)
	}
	f := l.newFuture(t)
	q.line, f.line = append(q.line, f), q
	return coro.Await(f.self, func(_ value, err error) coro.Step {
		if at := slices.Index(q.line, f); at == 0 {
			q.line.pop()
		} else {
			if t.Spend(len(q.line) >> 2); at > 0 {
				q.line = slices.Delete(q.line, at, at+1)
			}
		}
		return then(f.state == finished, err)
	})
}

// waitWhile waits for as long as blocked holds. A wake-up that it cannot use passes down the line.
func (q *waiters) waitWhile(t *thread, blocked func() bool, then func() coro.Step) coro.Step {
	if !blocked() {
		return then()
	}
	return q.wait(t, func(woken bool, err error) coro.Step {
		if err == nil {
			return q.waitWhile(t, blocked, then)
		}
		if woken && !blocked() {
			q.wakeNext(t)
		}
		return coro.Fail(err)
	})
}

// wake wakes up to n of those that still sleep, and returns how many that was.
func (q *waiters) wake(t *thread, n int) (woken int) {
	for i := 0; i < len(q.line) && woken < n; i++ {
		if t.Spend(1); !q.line[i].done() {
			q.line[i].resolve(t, object.True)
			woken++
		}
	}
	return woken
}

func (q *waiters) wakeNext(t *thread) bool { return q.wake(t, 1) == 1 }

// isContended reports whether anyone in the line still wants a turn.
func (q *waiters) isContended(t *thread) bool {
	return slices.ContainsFunc(q.line, func(f *future) bool {
		t.Spend(1)
		return f.state != cancelled
	})
}

// primitive is what the objects that tasks wait on have in common.
type primitive struct {
	object.Header
	object.Attrs
	class   *object.Type
	waiters waiters
}

func (p *primitive) Type() *object.Type { return p.class }

func (p *primitive) Walk(w *object.Walker) {
	p.WalkAttrs(w)
	p.waiters.walk(w)
}

// status adds the length of the line, if there is one, to a description.
func (p *primitive) status(text string) string {
	if count := len(p.waiters.line); count > 0 {
		return fmt.Sprintf("%s, waiters:%d", text, count)
	}
	return text
}

// definePrimitive adds a __new__ that calls create, and a repr that ends with what status says.
func definePrimitive[T object.Object](b *object.TypeBuilder, create func(primitive) T, status func(t *thread, self T) string) {
	class := b.Class()
	b.WrittenInPython()
	b.New(object.AnyArguments, func(t *thread, _ value, _ []value) (value, error) { return t.New(create(primitive{class: class})), nil })
	b.Repr = func(t *thread, self value) (value, error) {
		return t.NewStr(fmt.Sprintf("<%s object at %#x [%s]>", self.Type().DottedName(), t.ID(self), status(t, object.Self[T](self)))), nil
	}
}

var (
	nameAcquire = object.Intern("acquire")
	nameRelease = object.Intern("release")
)

// defineHolding makes async with call acquire and release.
func defineHolding(b *object.TypeBuilder) {
	coro.Method(b, "__aenter__", "", func(t *thread, frame *coro.Frame) coro.Step {
		acquiring, err := t.CallMethod(frame.Self, nameAcquire)
		if err != nil {
			return coro.Fail(err)
		}
		return coro.Await(acquiring, returnNone)
	})
	coro.Method(b, "__aexit__", "exc_type, exc, tb", func(t *thread, frame *coro.Frame) coro.Step {
		return returnNone(t.CallMethod(frame.Self, nameRelease))
	})
}

func returnNone(_ value, err error) coro.Step { return coro.Return(object.None, err) }

func returnTrue(err error) coro.Step { return coro.Return(object.True, err) }
