package asyncio

import "github.com/capy/capy/vm/internal/object"

// gathering is the part of a future that stands for several others.
type gathering struct {
	children                     *object.List
	unfinished                   int
	keepsExceptions, isCancelled bool
}

// futuresOf returns the future of each awaitable, and the distinct ones among those.
func futuresOf(t *thread, awaitables []value) (each, distinct *object.List, err error) {
	each, distinct = t.NewList(), t.NewList()
	known, loop := map[value]value{}, object.Nil
	if err := t.Scratch(64 * len(awaitables)); err != nil {
		return nil, nil, err
	}
	for _, awaitable := range awaitables {
		// Two results of tools may be the same value, and each needs its own future.
		if known[awaitable].IsNil() || !awaitable.IsAwaitable() {
			f, err := ensureFuture(t, awaitable, loop)
			if err == nil {
				known[awaitable], loop = object.Ref(f), object.Ref(f.loop)
				err = distinct.Append(t, object.Ref(f))
			}
			if err != nil {
				return nil, nil, err
			}
		}
		if err := each.Append(t, known[awaitable]); err != nil {
			return nil, nil, err
		}
		if err := t.Tick(32); err != nil {
			return nil, nil, err
		}
	}
	return each, distinct, nil
}

func gather(t *thread, _ value, a []value) (value, error) {
	keepsExceptions, err := t.Flag(a[0], false)
	if err != nil {
		return object.Nil, err
	}
	if len(a) > 1 {
		return selfOf(gatherAll(t, a[1:], keepsExceptions))
	}
	l, err := chosenLoop(t, object.Nil)
	if err != nil {
		return object.Nil, err
	}
	f := l.newFuture(t)
	f.resolve(t, t.NewList().Value())
	return f.self, nil
}

// gatherAll returns the future of the results of one or more awaitables.
func gatherAll(t *thread, awaitables []value, keepsExceptions bool) (*future, error) {
	children, distinct, err := futuresOf(t, awaitables)
	if err != nil {
		return nil, err
	}
	outer := asFuture(children.Items[0]).loop.newFuture(t)
	outer.gathering = &gathering{children: children, unfinished: len(distinct.Items), keepsExceptions: keepsExceptions}
	var early []*future
	for _, item := range distinct.Items {
		if child := asFuture(item); child.done() {
			early = append(early, child)
		} else {
			child.addCallback(t, callback{outer.self, childDone})
		}
	}
	for _, child := range early {
		if err := childDone(t, outer.self, child); err != nil {
			return nil, err
		}
	}
	return outer, nil
}

func childDone(t *thread, owner value, child *future) error {
	outer := asFuture(owner)
	g := outer.gathering
	if g.unfinished--; outer.done() {
		return nil
	}
	if !g.keepsExceptions {
		if e := child.failure(t); e != nil {
			return outer.settle(t, object.Nil, e)
		}
	}
	switch {
	case g.unfinished > 0:
		return nil
	case g.isCancelled:
		return outer.settle(t, object.Nil, cancellation(t, outer.result))
	}
	results := t.NewList()
	for _, item := range g.children.Items {
		if err := results.Append(t, asFuture(item).resultOrException(t)); err != nil {
			return err
		}
	}
	outer.resolve(t, results.Value())
	return t.Tick(len(results.Items))
}

func (f *future) resultOrException(t *thread) value {
	switch {
	case f.state == cancelled && f.result.IsNone():
		return cancellation(t, t.NewStr("")).Value()
	case f.state == cancelled:
		return cancellation(t, f.result).Value()
	case f.exception != nil:
		return f.exception.Value()
	}
	return f.result
}

func shield(t *thread, _ value, a []value) (value, error) {
	inner, err := ensureFuture(t, a[0], object.Nil)
	if err != nil || inner.done() {
		return selfOf(inner, err)
	}
	outer := inner.loop.newFuture(t)
	inner.onDone(t, outer.self, func(t *thread, inner *future) error {
		if inner.state == cancelled {
			_, err := outer.cancel(t, object.None)
			return err
		}
		result, err := inner.outcome(t)
		return outer.settle(t, result, err)
	})
	outer.onDone(t, inner.self, func(t *thread, outer *future) error {
		inner.forget(t, outer.self)
		return nil
	})
	return outer.self, nil
}
