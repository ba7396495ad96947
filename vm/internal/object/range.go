package object

import (
	"cmp"
	"math"
)

// Range is a range. Its numbers are exact ints of any size.
type Range struct {
	Header
	start, stop, step, length Value
}

const rangeSize = 80

// Type returns range.
func (*Range) Type() *Type { return RangeType }

// RangeCount returns the length of a range of machine integers whose step is not zero.
func RangeCount(start, stop, step int64) uint64 {
	switch {
	case step == 1 && start < stop:
		return uint64(stop - start)
	case step > 0 && start < stop:
		return uint64(stop-start-1)/uint64(step) + 1
	case step < 0 && start > stop:
		return uint64(start-stop-1)/uint64(-step) + 1
	}
	return 0
}

// intCalculator does arithmetic on exact ints and keeps the first error, after
// which every result is one.
type intCalculator struct{ Steps }

func (c *intCalculator) do(op BinaryOp, a, b Value) (result Value) {
	if c.Err == nil {
		result, c.Err = c.T.Binary(op, a, b)
	}
	if c.Err != nil {
		return Int(1)
	}
	return result
}

// IntOrder compares two exact ints, and returns -1, 0 or 1.
func IntOrder(a, b Value) int {
	if a.IsInt() && b.IsInt() {
		return cmp.Compare(a.Int64(), b.Int64())
	}
	return a.AsBigInt().Cmp(b.AsBigInt())
}

func integerSign(v Value) int { return IntOrder(v, Int(0)) }

func (t *Thread) newRange(start, stop, step Value) (Value, error) {
	t.Charge(rangeSize)
	r := Make[Range](t)
	r.start, r.stop, r.step, r.length = start, stop, step, Int(0)
	c := intCalculator{t.Steps()}
	if r.isSmall() {
		r.length = t.NewUint64(RangeCount(start.Int64(), stop.Int64(), step.Int64()))
	} else if sign := integerSign(step); IntOrder(stop, start) == sign {
		span := c.do(OpSub, c.do(OpSub, stop, start), Int(sign))
		r.length = c.do(OpAdd, c.do(OpFloorDiv, span, step), Int(1))
	}
	return ref(r), c.Err
}

func (r *Range) isSmall() bool { return r.start.IsInt() && r.stop.IsInt() && r.step.IsInt() }

// at returns start + index*step.
func (r *Range) at(c *intCalculator, index Value) Value {
	return c.do(OpAdd, r.start, c.do(OpMul, index, r.step))
}

type rangeClass struct{}

func (rangeClass) Define(b *TypeBuilder) {
	b.Traits(Sequence | Final)
	b.New("start, stop=, step=, /", rangeNew)
	b.ReadOnly("start", func(_ *Thread, self Value) (Value, error) { return Self[*Range](self).start, nil })
	b.ReadOnly("stop", func(_ *Thread, self Value) (Value, error) { return Self[*Range](self).stop, nil })
	b.ReadOnly("step", func(_ *Thread, self Value) (Value, error) { return Self[*Range](self).step, nil })
	b.Repr, b.GetItem, b.Iter = rangeRepr, rangeGetItem, rangeIter
	b.Len = func(t *Thread, self Value) (int, error) { return t.ToInt(Self[*Range](self).length) }
	b.Bool = func(_ *Thread, self Value) (bool, error) { return Self[*Range](self).length != Int(0), nil }
	b.Hash = func(t *Thread, self Value) (int64, error) { return t.HashItems(Self[*Range](self).essence()) }
	b.Compare = func(t *Thread, self, other Value, op CompareOp) (Value, error) {
		r, ok := As[*Range](other)
		if !ok || op != OpEq && op != OpNe {
			return NotImplemented, nil
		}
		left, right := Self[*Range](self).essence(), r.essence()
		return sequenceCompare(t, &left, &right, op)
	}
	b.Contains = func(t *Thread, self, item Value) (bool, error) {
		index, err := rangeFind(t, self, item)
		return !index.IsNil(), err
	}
	b.Method("index", "value, /", rangeIndex)
	b.Method("count", "value, /", rangeCountOf)
	b.Method("__reversed__", "", rangeReversed)
	b.Method("__reduce__", "", func(t *Thread, self Value, _ []Value) (Value, error) {
		r := Self[*Range](self)
		return t.NewTuple(RangeType.Value(), t.NewTuple(r.start, r.stop, r.step)), nil
	})
}

func rangeNew(t *Thread, _ Value, a []Value) (_ Value, err error) {
	parts := [3]Value{a[0], a[1], a[2].Or(Int(1))}
	if a[1].IsNil() {
		parts[0], parts[1] = Int(0), a[0]
	}
	for i, part := range parts {
		if part.IsInt() {
			continue
		}
		if parts[i], err = t.Index(part); err != nil {
			return Nil, err
		}
	}
	if parts[2] == Int(0) {
		return Nil, t.ValueErrorf("range() arg 3 must not be zero")
	}
	return t.newRange(parts[0], parts[1], parts[2])
}

// essence returns what equal ranges have in common.
func (r *Range) essence() []Value {
	switch r.length {
	case Int(0):
		return []Value{r.length, None, None}
	case Int(1):
		return []Value{r.length, r.start, None}
	}
	return []Value{r.length, r.start, r.step}
}

func rangeRepr(t *Thread, self Value) (Value, error) {
	r := Self[*Range](self)
	parts := []Value{r.start, r.stop, r.step}
	if r.step == Int(1) {
		parts = parts[:2]
	}
	return t.ReprItems(self, &parts, "range(", ")", "")
}

func rangeGetItem(t *Thread, self, key Value) (Value, error) {
	r, c := Self[*Range](self), &intCalculator{t.Steps()}
	if s := key.AsSlice(); s != nil {
		start, stop, step, err := s.indices(t, r.length)
		if err != nil {
			return Nil, err
		}
		if start, stop, step = r.at(c, start), r.at(c, stop), c.do(OpMul, step, r.step); c.Err != nil {
			return Nil, c.Err
		}
		return t.newRange(start, stop, step)
	}
	if !key.HasIndex() {
		return Nil, t.TypeErrorf("range indices must be integers or slices, not %s", key.TypeName())
	}
	index, err := t.Index(key)
	if err != nil {
		return Nil, err
	}
	if integerSign(index) < 0 {
		index = c.do(OpAdd, index, r.length)
	}
	switch {
	case integerSign(index) < 0 || IntOrder(index, r.length) >= 0:
		return Nil, t.Errorf(IndexError, "range object index out of range")
	case r.isSmall() && index.IsInt():
		return Int64(r.start.Int64() + index.Int64()*r.step.Int64()), c.Err
	}
	item := r.at(c, index)
	return item, c.Err
}

func isExactInteger(v Value) bool { return v.IsInteger() && v.Kind() != KindInstance }

// rangeFind returns the index of item, or Nil.
func rangeFind(t *Thread, self, item Value) (Value, error) {
	if isExactInteger(item) {
		return Self[*Range](self).position(t, item)
	}
	found, index := Nil, 0
	err := t.Iterate(self, func(candidate Value) error {
		equal, err := t.Equal(candidate, item)
		if equal {
			found = Int(index)
			return Break
		}
		index++
		return err
	})
	return found, err
}

func (r *Range) position(t *Thread, n Value) (Value, error) {
	sign := integerSign(r.step)
	if IntOrder(n, r.start) == -sign || IntOrder(r.stop, n) != sign {
		return Nil, nil
	}
	if r.isSmall() {
		offset, stride := uint64((n.Int64()-r.start.Int64())*int64(sign)), uint64(r.step.Int64()*int64(sign))
		if offset%stride != 0 {
			return Nil, nil
		}
		return t.NewUint64(offset / stride), nil
	}
	c := intCalculator{t.Steps()}
	offset := c.do(OpSub, n, r.start)
	if c.do(OpMod, offset, r.step) != Int(0) {
		return Nil, c.Err
	}
	index := c.do(OpFloorDiv, offset, r.step)
	return index, c.Err
}

func rangeIndex(t *Thread, self Value, a []Value) (Value, error) {
	index, err := rangeFind(t, self, a[0])
	switch {
	case !index.IsNil() || err != nil:
		return index, err
	case isExactInteger(a[0]):
		return Nil, t.ValueErrorf("range.index(x): x not in range")
	}
	return Nil, t.ValueErrorf("sequence.index(x): x not in sequence")
}

func rangeCountOf(t *Thread, self Value, a []Value) (Value, error) {
	if isExactInteger(a[0]) {
		index, err := rangeFind(t, self, a[0])
		return Int64(Bool(!index.IsNil()).Int64()), err
	}
	count := 0
	err := t.Iterate(self, func(candidate Value) error {
		equal, err := t.Equal(candidate, a[0])
		if equal {
			count++
		}
		return err
	})
	return Int(count), err
}

func rangeIter(t *Thread, self Value) (Value, error) {
	r := Self[*Range](self)
	if r.isSmall() && r.length.IsInt() {
		return t.NewRangeIterator(r.start.Int64(), r.step.Int64(), uint64(r.length.Int64())), nil
	}
	return t.New(&longRangeIterator{current: r.start, step: r.step, left: r.length}), nil
}

func rangeReversed(t *Thread, self Value, _ []Value) (Value, error) {
	r := Self[*Range](self)
	if count, step := r.length.Int64(), r.step.Int64(); r.isSmall() && r.length.IsInt() {
		return t.NewRangeIterator(r.start.Int64()+(count-1)*step, -step, uint64(count)), nil
	}
	c := &intCalculator{t.Steps()}
	it := &longRangeIterator{current: r.at(c, c.do(OpSub, r.length, Int(1))), step: c.do(OpSub, Int(0), r.step), left: r.length}
	return t.New(it), c.Err
}

var longRangeIteratorType = NewIteratorType("longrange_iterator")

type longRangeIterator struct {
	Header
	current, step, left Value
}

func (*longRangeIterator) Type() *Type { return longRangeIteratorType }

func (it *longRangeIterator) Remaining() int {
	if it.left.IsInt() {
		return int(it.left.Int64())
	}
	return math.MaxInt
}

func (it *longRangeIterator) Next(t *Thread) (Value, error) {
	if it.left == Int(0) {
		return Nil, nil
	}
	c, item := intCalculator{t.Steps()}, it.current
	next, left := c.do(OpAdd, item, it.step), c.do(OpSub, it.left, Int(1))
	if c.Err != nil {
		return Nil, c.Err
	}
	it.current, it.left = next, left
	return item, nil
}
