package collectionsabc

import (
	"math"

	"github.com/capy/capy/vm/internal/modules/internal/coro"
	"github.com/capy/capy/vm/internal/object"
)

var (
	nameAppend = object.Intern("append")
	nameExtend = object.Intern("extend")
	nameIndex  = object.Intern("index")
	nameInsert = object.Intern("insert")
	namePop    = object.Intern("pop")
)

func defineSequence(b *object.TypeBuilder) {
	b.Traits(object.Sequence)
	b.Method("__getitem__", "def index", raises(object.IndexError))
	coro.GeneratorMethod(b, "__iter__", "", func(_ *object.Thread, g *coro.Generator) (coro.Next, error) {
		count := g.Count()
		return func(t *object.Thread) (object.Value, error) { return itemAt(t, g.Self, count()) }, nil
	})
	coro.GeneratorMethod(b, "__reversed__", "", func(t *object.Thread, g *coro.Generator) (coro.Next, error) {
		index, err := t.Len(g.Self)
		return func(t *object.Thread) (object.Value, error) {
			if index--; index < 0 {
				return object.Nil, nil
			}
			return t.GetItem(g.Self, object.Int(index))
		}, err
	})
	b.Method("__contains__", "def value", predicate(hasEqualItem))
	b.Method("index", "def value, start=, stop=", sequenceIndex)
	b.Method("count", "def value", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		count := 0
		err := t.Iterate(self, func(item object.Value) error {
			same, err := t.Equal(item, a[0])
			if same {
				count++
			}
			return err
		})
		return object.Int(count), err
	})
}

// itemAt returns sequence[index], or Nil past the end.
func itemAt(t *object.Thread, sequence object.Value, index int) (object.Value, error) {
	item, err := t.GetItem(sequence, object.Int(index))
	if err != nil {
		return object.Nil, ignore(err, object.IndexError)
	}
	return item, t.Tick(1)
}

func hasEqualItem(t *object.Thread, iterable, value object.Value) (bool, error) {
	return anyItem(t, iterable, func(item object.Value) (bool, error) { return t.Equal(item, value) })
}

func sequenceBound(t *object.Thread, sequence, bound object.Value, fallback int) (int, error) {
	if bound.IsAbsent() {
		return fallback, nil
	}
	index, err := t.ToClampedInt(bound)
	if err != nil || index >= 0 {
		return index, err
	}
	length, err := t.Len(sequence)
	return max(length+index, 0), err
}

func sequenceIndex(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
	start, err := sequenceBound(t, self, a[1], 0)
	if err != nil {
		return object.Nil, err
	}
	stop, err := sequenceBound(t, self, a[2], math.MaxInt)
	for index := start; index < stop && err == nil; index++ {
		var item object.Value
		if item, err = itemAt(t, self, index); item.IsNil() || err != nil {
			break
		}
		if same, err := t.Equal(item, a[0]); same || err != nil {
			return object.Int(index), err
		}
	}
	if err != nil {
		return object.Nil, err
	}
	return object.Nil, t.NewException(object.ValueError)
}

func defineMutableSequence(b *object.TypeBuilder) {
	b.Method("__setitem__", "def index, value", raises(object.IndexError))
	b.Method("__delitem__", "def index", raises(object.IndexError))
	b.Method("insert", "def index, value", raises(object.IndexError))
	b.Method("append", "def value", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		length, err := t.Len(self)
		if err == nil {
			_, err = t.CallMethod(self, nameInsert, object.Int(length), a[0])
		}
		return object.None, err
	})
	b.Method("clear", "def ", clearWith(namePop, object.IndexError))
	b.Method("reverse", "def ", sequenceReverse)
	b.Method("extend", "def values", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		values := a[0]
		if values == self {
			snapshot, err := t.Collect(self)
			if err != nil {
				return object.Nil, err
			}
			values = snapshot.Value()
		}
		return object.None, callWithEach(t, self, nameAppend, values)
	})
	b.Method("pop", "def index=", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		index := a[0].Or(object.Int(-1))
		item, err := t.GetItem(self, index)
		if err != nil {
			return object.Nil, err
		}
		return t.Hold(item), t.DelItem(self, index)
	})
	b.Method("remove", "def value", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		index, err := t.CallMethod(self, nameIndex, a[0])
		if err != nil {
			return object.Nil, err
		}
		return object.None, t.DelItem(self, index)
	})
	b.Method("__iadd__", "def values", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		_, err := t.CallMethod(self, nameExtend, a[0])
		return self, err
	})
}

func sequenceReverse(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
	length, err := t.Len(self)
	for i := 0; i < length/2 && err == nil; i++ {
		err = swap(t, self, object.Int(i), object.Int(length-i-1))
	}
	return object.None, err
}

func swap(t *object.Thread, sequence, low, high object.Value) error {
	defer t.Release(t.Mark())
	last, err := t.GetItem(sequence, high)
	if err != nil {
		return err
	}
	t.Hold(last)
	head, err := t.GetItem(sequence, low)
	if err != nil {
		return err
	}
	t.Hold(head)
	if err := t.SetItem(sequence, low, last); err != nil {
		return err
	}
	return t.SetItem(sequence, high, head)
}
