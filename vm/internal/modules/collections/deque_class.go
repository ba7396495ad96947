package collections

import (
	"math"
	"strconv"

	"github.com/capy/capy/vm/internal/object"
)

type dequeClass struct{}

func (dequeClass) Define(b *object.TypeBuilder) {
	b.Traits(object.Sequence)
	b.Generic()
	b.New(object.AnyArguments, func(t *object.Thread, _ object.Value, _ []object.Value) (object.Value, error) {
		return newDeque(t), nil
	})
	b.Shortcut(func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		made := newDeque(t)
		return made, asDeque(made).extend(t, a[0].Or(object.EmptyTuple), false)
	})
	b.Init("iterable=, maxlen=", dequeInit)
	b.Getter("maxlen", func(_ *object.Thread, self object.Value) (object.Value, error) { return asDeque(self).limit(), nil })
	defineDequeEnd(b, "", false)
	defineDequeEnd(b, "left", true)
	defineDequeOperators(b)
	defineDequeSearching(b)
	b.Method("insert", "index, value, /", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		index, err := t.ToInt(a[0])
		if err != nil {
			return object.Nil, err
		}
		return object.None, asDeque(self).insert(t, index, a[1])
	})
	b.Method("rotate", "n=, /", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		n, err := t.ToIntOr(a[0], 1)
		if err != nil {
			return object.Nil, err
		}
		return object.None, asDeque(self).rotate(t, n)
	})
	method(b, "reverse", func(t *object.Thread, self object.Value) (object.Value, error) {
		return object.None, asDeque(self).reverse(t)
	})
	method(b, "clear", func(_ *object.Thread, self object.Value) (object.Value, error) {
		asDeque(self).clear()
		return object.None, nil
	})
	method(b, "copy", dequeCopy)
	method(b, "__copy__", dequeCopy)
	method(b, "__reduce__", dequeReduce)
	method(b, "__reversed__", func(t *object.Thread, self object.Value) (object.Value, error) {
		return asDeque(self).iterator(t, true), nil
	})
}

func newDeque(t *object.Thread) object.Value {
	d := object.Make[deque](t)
	d.maxLen = unbounded
	return t.New(d)
}

func (d *deque) limit() object.Value {
	if d.maxLen == unbounded {
		return object.None
	}
	return object.Int(d.maxLen)
}

func dequeInit(t *object.Thread, self object.Value, a []object.Value) (err error) {
	d, maxLen := asDeque(self), unbounded
	if !a[1].IsAbsent() {
		if !a[1].IsInteger() {
			return t.TypeErrorf("an integer is required")
		}
		if maxLen, err = t.ToInt(a[1]); err != nil {
			return err
		}
		if maxLen < 0 {
			return t.ValueErrorf("maxlen must be non-negative")
		}
	}
	d.clear()
	if d.maxLen = maxLen; a[0].IsNil() {
		return nil
	}
	return d.extend(t, a[0], false)
}

func defineDequeEnd(b *object.TypeBuilder, suffix string, atFront bool) {
	b.Method("append"+suffix, "item, /", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		return object.None, asDeque(self).push(t, a[0], atFront)
	}).Quick = func(_ *object.Thread, self, item, extra object.Value) object.Value {
		d, ok := self.Object().(*deque)
		if !ok || item.IsNil() || !extra.IsNil() || d.size == d.maxLen || d.size == len(d.ring) {
			return object.Nil
		}
		d.put(item, atFront)
		return object.None
	}
	b.Method("extend"+suffix, "iterable, /", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		return object.None, asDeque(self).extend(t, a[0], atFront)
	})
	b.Method("pop"+suffix, "", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		return asDeque(self).pop(t, atFront)
	}).Quick = func(_ *object.Thread, self, extra, _ object.Value) object.Value {
		if d, ok := self.Object().(*deque); ok && extra.IsNil() && d.size > 0 && !d.isSparse() {
			return d.take(atFront)
		}
		return object.Nil
	}
}

func defineDequeSearching(b *object.TypeBuilder) {
	b.Contains = func(t *object.Thread, self, item object.Value) (bool, error) {
		at, err := asDeque(self).find(t, item, 0, math.MaxInt, object.RuntimeError)
		return at >= 0, err
	}
	b.Method("count", "value, /", func(t *object.Thread, self object.Value, a []object.Value) (_ object.Value, err error) {
		for count, at := 0, -1; ; count++ {
			if at, err = asDeque(self).find(t, a[0], at+1, math.MaxInt, object.RuntimeError); at < 0 {
				return object.Int(count), err
			}
		}
	})
	b.Method("index", "value, start=, stop=, /", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		start, stop, err := t.SearchBounds(a[1], a[2], asDeque(self).size)
		if err != nil {
			return object.Nil, err
		}
		at, err := asDeque(self).find(t, a[0], start, stop, object.RuntimeError)
		if at < 0 && err == nil {
			err = t.ValueErrorf("deque.index(x): x not in deque")
		}
		return object.Int(at), err
	})
	b.Method("remove", "value, /", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		at, err := asDeque(self).find(t, a[0], 0, math.MaxInt, object.IndexError)
		if at >= 0 {
			asDeque(self).remove(t, at)
		} else if err == nil {
			err = t.ValueErrorf("deque.remove(x): x not in deque")
		}
		return object.None, err
	})
}

func defineDequeOperators(b *object.TypeBuilder) {
	b.Repr, b.Compare, b.Concat = dequeRepr, dequeCompare, dequeConcat
	b.Len = func(_ *object.Thread, self object.Value) (int, error) { return asDeque(self).size, nil }
	b.Iter = func(t *object.Thread, self object.Value) (object.Value, error) {
		return asDeque(self).iterator(t, false), nil
	}
	b.GetItem = func(t *object.Thread, self, key object.Value) (object.Value, error) {
		d := asDeque(self)
		at, err := d.position(t, key)
		if err != nil {
			return object.Nil, err
		}
		return *d.at(at), nil
	}
	b.SetItem = func(t *object.Thread, self, key, value object.Value) error {
		at, err := asDeque(self).position(t, key)
		if err == nil {
			*asDeque(self).at(at) = value
		}
		return err
	}
	b.DelItem = func(t *object.Thread, self, key object.Value) error {
		at, err := asDeque(self).position(t, key)
		if err == nil {
			asDeque(self).remove(t, at)
		}
		return err
	}
	b.Repeat = func(t *object.Thread, self object.Value, count int) (object.Value, error) {
		defer t.Release(t.Mark())
		copied, err := dequeCopy(t, self)
		if err != nil {
			return object.Nil, err
		}
		return copied, asDeque(copied).repeat(t, count)
	}
	b.InPlace[object.OpAdd] = func(t *object.Thread, self, other object.Value) (object.Value, error) {
		return self, asDeque(self).extend(t, other, false)
	}
	b.InPlace[object.OpMul] = func(t *object.Thread, self, times object.Value) (object.Value, error) {
		count, err := t.RepeatCount(times)
		if err != nil {
			return object.Nil, err
		}
		return self, asDeque(self).repeat(t, count)
	}
}

func (d *deque) position(t *object.Thread, key object.Value) (index int, err error) {
	switch {
	case key.IsInt():
		index = int(key.Int64())
	case !key.HasIndex():
		return 0, t.TypeErrorf("sequence index must be integer, not '%s'", key.TypeName())
	default:
		index, err = t.ToIndex(key, object.IndexError)
	}
	index, ok := object.FitIndex(index, d.size)
	if !ok && err == nil {
		err = t.Errorf(object.IndexError, "deque index out of range")
	}
	return index, err
}

func dequeCopy(t *object.Thread, self object.Value) (object.Value, error) {
	args := []object.Value{self, asDeque(self).limit()}
	if args[1].IsNone() {
		args = args[:1]
	}
	copied, err := like(t, self, args...)
	if err == nil && !copied.Is(DequeType) {
		err = t.TypeErrorf("%s() must return a deque, not %s", self.TypeName(), copied.TypeName())
	}
	return copied, err
}

func dequeReduce(t *object.Thread, self object.Value) (object.Value, error) {
	d, args := asDeque(self), object.EmptyTuple
	if d.maxLen != unbounded {
		args = t.NewTuple(object.EmptyTuple, d.limit())
	}
	return t.Reduction(self, args, d.iterator(t, false))
}

func dequeConcat(t *object.Thread, self, other object.Value) (object.Value, error) {
	if !other.Is(DequeType) {
		return object.Nil, t.TypeErrorf(`can only concatenate deque (not "%s") to deque`, other.TypeName())
	}
	copied, err := dequeCopy(t, self)
	if err != nil {
		return object.Nil, err
	}
	return copied, asDeque(copied).extend(t, other, false)
}

func dequeRepr(t *object.Thread, self object.Value) (object.Value, error) {
	d, closing := asDeque(self), "])"
	if d.maxLen != unbounded {
		closing = "], maxlen=" + strconv.Itoa(d.maxLen) + ")"
	}
	items, err := d.snapshot(t)
	if err != nil {
		return object.Nil, err
	}
	return t.ReprItems(self, &items.Items, self.Type().Name()+"([", closing, "[...]")
}

func dequeCompare(t *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
	if !other.Is(DequeType) {
		return object.NotImplemented, nil
	}
	if asDeque(self).size != asDeque(other).size && (op == object.OpEq || op == object.OpNe) {
		return object.Bool(op == object.OpNe), nil
	}
	left, err := asDeque(self).snapshot(t)
	if err != nil {
		return object.Nil, err
	}
	right, err := asDeque(other).snapshot(t)
	if err != nil {
		return object.Nil, err
	}
	return t.Compare(op, left.Value(), right.Value())
}
