package builtins

import "github.com/capy/capy/vm/internal/object"

var (
	nameAIter = object.Intern("__aiter__")
	nameANext = object.Intern("__anext__")

	callableIteratorType = object.NewIteratorType("callable_iterator")
	defaultedAwaitType   = object.NewType("anext_awaitable", object.Awaitable{})
)

func defineIteration(b *object.ModuleBuilder) {
	b.Function("iter", "obj, sentinel=, /", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		switch {
		case a[1].IsNil():
			return t.Iter(a[0])
		case !a[0].IsCallable():
			return object.Nil, t.TypeErrorf("iter(v, w): v must be callable")
		}
		return t.New(&callableIterator{fn: a[0], sentinel: a[1]}), nil
	})
	b.Function("next", "iterator, default=, /", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		if a[1].IsNil() {
			return t.NextOrStop(a[0])
		}
		item, err := t.Next(a[0])
		return item.Or(a[1]), err
	})
	unary(b, "aiter", aiter)
	b.Function("anext", "aiterator, default=, /", anext)
}

type callableIterator struct {
	object.Header
	fn, sentinel object.Value // fn is Nil once finished
}

func (*callableIterator) Type() *object.Type { return callableIteratorType }

func (it *callableIterator) Next(t *object.Thread) (object.Value, error) {
	if it.fn.IsNil() {
		return object.Nil, nil
	}
	item, err := t.Call(it.fn)
	finished := object.Catch(err, object.StopIteration) != nil
	if err == nil {
		finished, err = t.Equal(it.sentinel, item)
	}
	if finished || it.fn.IsNil() && err == nil { // the call may have exhausted the iterator
		it.fn = object.Nil
		return object.Nil, nil
	}
	return item, err
}

func aiter(t *object.Thread, v object.Value) (object.Value, error) {
	iterator, err := t.CallSpecial(v, nameAIter)
	switch {
	case err != nil:
		return object.Nil, err
	case iterator.IsNil():
		return object.Nil, t.TypeErrorf("'%s' object is not an async iterable", v.TypeName())
	case iterator.Type().Lookup(nameANext).IsNil():
		return object.Nil, t.TypeErrorf("aiter() returned not an async iterator of type '%s'", iterator.TypeName())
	}
	return iterator, nil
}

func anext(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	awaitable, err := t.CallSpecial(a[0], nameANext)
	switch {
	case err != nil:
		return object.Nil, err
	case awaitable.IsNil():
		return object.Nil, t.TypeErrorf("'%s' object is not an async iterator", a[0].TypeName())
	case a[1].IsNil():
		return awaitable, nil
	}
	return t.New(&defaultedAwait{awaitable: awaitable, fallback: a[1]}), nil
}

// defaultedAwait awaits the next item, and gives fallback if there is none.
type defaultedAwait struct {
	object.Header
	awaitable, iterator, fallback object.Value
}

func (*defaultedAwait) Type() *object.Type { return defaultedAwaitType }

func (d *defaultedAwait) Send(t *object.Thread, value object.Value) (object.Value, bool, error) {
	if err := d.start(t); err != nil {
		return object.Nil, false, err
	}
	return d.finish(t.Send(d.iterator, value))
}

func (d *defaultedAwait) Throw(t *object.Thread, exception *object.Exception) (object.Value, bool, error) {
	if err := d.start(t); err != nil {
		return object.Nil, false, err
	}
	return d.finish(t.Throw(d.iterator, exception))
}

// IsOver lets close do nothing once the step beneath has been taken.
func (d *defaultedAwait) IsOver() bool {
	step, ok := d.awaitable.Object().(interface{ IsOver() bool })
	return ok && step.IsOver()
}

func (d *defaultedAwait) start(t *object.Thread) (err error) {
	if d.iterator.IsNil() {
		d.iterator, err = t.Awaitable(d.awaitable)
	}
	return err
}

func (d *defaultedAwait) finish(result object.Value, done bool, err error) (object.Value, bool, error) {
	if object.Catch(err, object.StopAsyncIteration) != nil {
		return d.fallback, true, nil
	}
	return result, done, err
}
