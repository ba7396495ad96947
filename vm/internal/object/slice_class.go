package object

import "math/bits"

// NewSlice returns slice(start, stop, step), with None for Nil. It is not held.
func (t *Thread) NewSlice(start, stop, step Value) Value {
	t.Charge(64)
	return ref(&Slice{Start: start.Or(None), Stop: stop.Or(None), Step: step.Or(None)})
}

func (s *Slice) parts() []Value { return []Value{s.Start, s.Stop, s.Step} }

type sliceClass struct{}

func (sliceClass) Define(b *TypeBuilder) {
	b.Traits(Final)
	b.New("start, stop=, step=, /", func(t *Thread, _ Value, a []Value) (Value, error) {
		if a[1].IsNil() {
			return t.NewSlice(None, a[0], None), nil
		}
		return t.NewSlice(a[0], a[1], a[2]), nil
	})
	for i, name := range []string{"start", "stop", "step"} {
		b.ReadOnly(name, func(_ *Thread, self Value) (Value, error) { return self.AsSlice().parts()[i], nil })
	}
	b.Hash = sliceHash
	b.Repr = func(t *Thread, self Value) (Value, error) {
		parts := self.AsSlice().parts()
		return t.ReprItems(self, &parts, "slice(", ")", "slice(...)")
	}
	b.Compare = func(t *Thread, self, other Value, op CompareOp) (Value, error) {
		if other.AsSlice() == nil {
			return NotImplemented, nil
		}
		left, right := self.AsSlice().parts(), other.AsSlice().parts()
		return sequenceCompare(t, &left, &right, op)
	}
	b.Method("indices", "length, /", func(t *Thread, self Value, a []Value) (Value, error) {
		length, err := t.Index(a[0])
		if err != nil {
			return Nil, err
		}
		if integerSign(length) < 0 {
			return Nil, t.ValueErrorf("length should not be negative")
		}
		start, stop, step, err := self.AsSlice().indices(t, length)
		if err != nil {
			return Nil, err
		}
		return t.NewTuple(start, stop, step), nil
	})
	b.Method("__reduce__", "", func(t *Thread, self Value, _ []Value) (Value, error) {
		return t.NewTuple(SliceType.Value(), t.NewTuple(self.AsSlice().parts()...)), nil
	})
}

// ReadOnly is Getter for what CPython keeps in a struct member, whose error has other words.
func (b *TypeBuilder) ReadOnly(name string, get UnaryFunc) {
	b.Property(name, get, func(t *Thread, _, _ Value) error { return t.Errorf(AttributeError, "readonly attribute") })
}

func sliceHash(t *Thread, self Value) (int64, error) {
	const prime1, prime2, prime5 = 11400714785074694791, 14029467366897019727, 2870177450012600261
	sum := uint64(prime5)
	for _, part := range self.AsSlice().parts() {
		lane, err := t.Hash(part)
		if err != nil {
			return 0, err
		}
		sum = bits.RotateLeft64(sum+uint64(lane)*prime2, 31) * prime1
	}
	if int64(sum) == -1 {
		return 1546275796, nil
	}
	return int64(sum), nil
}

// indices is Bounds and Fit for integers of any size.
func (s *Slice) indices(t *Thread, length Value) (start, stop, step Value, err error) {
	c := intCalculator{t.Steps()}
	step = c.slicePart(s.Step).Or(Int(1))
	if c.Err == nil && step == Int(0) {
		return Nil, Nil, Nil, t.ValueErrorf("slice step cannot be zero")
	}
	low, high := Int(0), length
	start, stop = low, high
	if integerSign(step) < 0 {
		low, high = Int(-1), c.do(OpSub, length, Int(1))
		start, stop = high, low
	}
	clip := func(part, fallback Value) Value {
		if part = c.slicePart(part); part.IsNil() {
			return fallback
		}
		if integerSign(part) < 0 {
			part = c.do(OpAdd, part, length)
		}
		switch {
		case IntOrder(part, low) < 0:
			return low
		case IntOrder(part, high) > 0:
			return high
		}
		return part
	}
	start, stop = clip(s.Start, start), clip(s.Stop, stop)
	return start, stop, step, c.Err
}

// slicePart returns a part of a slice as an int, or Nil for None.
func (c *intCalculator) slicePart(part Value) Value {
	if part.IsNone() || c.Err != nil {
		return Nil
	}
	if !part.HasIndex() {
		_, c.Err = c.T.SliceBound(part, 0)
		return Nil
	}
	if part, c.Err = c.T.Index(part); c.Err != nil {
		return Nil
	}
	return part
}
