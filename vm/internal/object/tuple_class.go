package object

import (
	"github.com/capy/capy/vm/internal/algo/checked"
)

type tupleClass struct{}

func (tupleClass) Define(b *TypeBuilder) {
	b.Traits(Sequence | MatchSelf)
	b.Generic()
	b.New("iterable=, /", func(t *Thread, _ Value, a []Value) (Value, error) { return t.ToTuple(a[0].Or(EmptyTuple)) })
	b.Repr, b.GetItem, b.Concat, b.Repeat = tupleRepr, tupleGetItem, tupleConcat, tupleRepeat
	b.Len = func(_ *Thread, self Value) (int, error) { return self.AsTuple().Len(), nil }
	b.Hash = func(t *Thread, self Value) (int64, error) { return t.HashItems(self.AsTuple().Items()) }
	b.Iter = func(t *Thread, self Value) (Value, error) { return t.NewSequenceIterator(self), nil }
	b.Compare = func(t *Thread, self, other Value, op CompareOp) (Value, error) {
		if other.AsTuple() == nil {
			return NotImplemented, nil
		}
		left, right := self.AsTuple().Items(), other.AsTuple().Items()
		return sequenceCompare(t, &left, &right, op)
	}
	b.Contains = func(t *Thread, self, item Value) (bool, error) {
		items := self.AsTuple().Items()
		return sequenceContains(t, &List{Items: items}, item)
	}
	b.Method("count", "value, /", func(t *Thread, self Value, a []Value) (Value, error) {
		items := self.AsTuple().Items()
		return sequenceCount(t, &List{Items: items}, a[0])
	})
	b.Method("index", "value, start=, stop=, /", func(t *Thread, self Value, a []Value) (Value, error) {
		items := self.AsTuple().Items()
		return sequenceIndex(t, &List{Items: items}, a, "tuple")
	})
	b.Method("__getnewargs__", "", func(t *Thread, self Value, _ []Value) (Value, error) {
		return t.NewTuple(self.Unwrap()), nil
	})
}

func tupleGetItem(t *Thread, self, key Value) (Value, error) {
	tuple := self.AsTuple()
	index, bounds, err := sequenceKey(t, key, "tuple")
	if err != nil {
		return Nil, err
	}
	if bounds.Step != 0 {
		return tuple.slice(t, bounds)
	}
	if index, ok := FitIndex(index, tuple.Len()); ok {
		return tuple.At(index), nil
	}
	return Nil, t.Errorf(IndexError, "tuple index out of range")
}

// sizedTuple is ReserveTuple without the holding.
func (t *Thread) sizedTuple(n int) (*Tuple, error) {
	if err := t.Reserve(tupleSize + checked.Size(n, ValueSize)); err != nil {
		return nil, err
	}
	return t.pools.allocTuple(n), nil
}

func (tuple *Tuple) slice(t *Thread, bounds Bounds) (Value, error) {
	start, _, count := bounds.Fit(tuple.Len())
	if count == tuple.Len() && bounds.Step == 1 {
		return tuple.Value(), nil
	}
	if bounds.Step == 1 && count <= maxPresized {
		return t.TupleOf(tuple.Items()[start:][:count]), nil
	}
	result, err := t.sizedTuple(count)
	if err != nil {
		return Nil, err
	}
	return result.Value(), copyStrided(t, result.Items(), tuple.Items(), start, bounds.Step)
}

func tupleConcat(t *Thread, self, other Value) (Value, error) {
	left, right := self.AsTuple(), other.AsTuple()
	switch {
	case right == nil:
		return Nil, t.TypeErrorf(`can only concatenate tuple (not "%s") to tuple`, other.TypeName())
	case right.Len() == 0:
		return left.Value(), nil
	case left.Len() == 0:
		return right.Value(), nil
	}
	result, err := t.sizedTuple(left.Len() + right.Len())
	if err != nil {
		return Nil, err
	}
	return result.Value(), copyBoth(t, result.Items(), left.Items(), right.Items())
}

func tupleRepeat(t *Thread, self Value, count int) (Value, error) {
	if count == 1 {
		return self.Unwrap(), nil
	}
	items := self.AsTuple().Items()
	result, err := t.sizedTuple(checked.Size(count, len(items)))
	if err != nil {
		return Nil, err
	}
	return result.Value(), fillRepeated(t, result.Items(), items)
}
