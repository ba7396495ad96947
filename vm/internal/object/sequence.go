package object

import (
	"math"

	"github.com/capy/capy/vm/internal/meter"
)

// What lists and tuples have in common. Functions that may run script code take
// a pointer to the items, and look through it again after every callback.

// PairIterator is an iterator that can give the two halves of an item without
// making a tuple.
type PairIterator interface {
	Iterator
	// NextPair returns a Nil first at the end. When ok is false it has done
	// nothing, since the items are not pairs, and the caller must use Next.
	NextPair(t *Thread) (first, second Value, ok bool, err error)
}

// NewPair is TupleOf for two items.
func (t *Thread) NewPair(first, second Value) Value {
	t.Charge(tupleSize + 2*ValueSize)
	if first.IsImmediate() && second.IsImmediate() {
		tuple := t.allocNumberTuple(2)
		items := (*[2]Value)(tuple.Items())
		items[0], items[1] = first, second
		return tuple.Value()
	}
	block := t.pools.tuples2.take(&t.pools)
	block.items[0], block.items[1] = first, second
	block.kind, block.aux, block.first = KindTuple, 2, &block.items[0]
	return block.Value()
}

// sequenceCompare orders two sequences by their first unequal items.
func sequenceCompare(t *Thread, a, b *[]Value, op CompareOp) (Value, error) {
	for i := 0; i < len(*a) && i < len(*b); i++ {
		same := skipEqual(t, (*a)[i:], (*b)[i:])
		if err := t.Tick(1 + same>>1); err != nil {
			return Nil, err
		}
		if same > 0 {
			i += same - 1
			continue
		}
		if verdict, err := compareItems(t, (*a)[i], (*b)[i], op); !verdict.IsNil() || err != nil {
			if err == nil && i >= min(len(*a), len(*b)) { // the comparison has shortened one
				break
			}
			return verdict, err
		}
	}
	return Ordered(op, len(*a)-len(*b)), nil
}

// compareItems returns what two items decide about their sequences, or Nil if they are equal.
func compareItems(t *Thread, x, y Value, op CompareOp) (Value, error) {
	switch equal, err := t.Equal(x, y); {
	case equal || err != nil:
		return Nil, err
	case op == OpEq || op == OpNe:
		return Bool(op == OpNe), nil
	case x.IsInt() && y.IsInt():
		return Bool((x.Int64() < y.Int64()) == (op == OpLt || op == OpLe)), nil
	}
	return t.Compare(op, x, y)
}

// skipEqual counts a stretch of leading items that are the same object in both, or equal short strs.
func skipEqual(t *Thread, a, b []Value) (n int) {
	const stride = 1024
	for limit := min(len(a), len(b), stride); n < limit; n++ {
		if a[n] == b[n] {
			continue
		}
		x, y := a[n].shortStr(), b[n].ExactStr()
		if !FastPaths || x == nil || y == nil || x.text != y.text {
			break
		}
		t.Spend(1 + len(x.text)>>5)
	}
	return n
}

// sequenceFind returns the first position in [start, stop) of an item equal to wanted, or -1.
func sequenceFind(t *Thread, items *[]Value, wanted Value, start, stop int) (int, error) {
	const stride = 1024
	for at := start; at < min(stop, len(*items)); {
		window := (*items)[at:min(stop, len(*items), at+stride)]
		skipped := skipUnequal(window, wanted)
		at += skipped
		if err := t.Tick(1 + skipped>>1); err != nil {
			return -1, err
		}
		if skipped == len(window) {
			continue
		}
		if equal, err := t.Equal(window[skipped], wanted); err != nil {
			return -1, err
		} else if equal {
			return at, nil
		}
		at++
	}
	return -1, nil
}

// skipUnequal counts the leading items that plainly differ from wanted.
func skipUnequal(items []Value, wanted Value) int {
	if FastPaths && wanted.IsInt() {
		for i, item := range items {
			if !item.IsInt() || item == wanted {
				return i
			}
		}
		return len(items)
	}
	s := wanted.ExactStr()
	if !FastPaths || s == nil || len(s.text) > longKey {
		return 0
	}
	for i, item := range items {
		if other := item.ExactStr(); other == nil || other.text == s.text {
			return i
		}
	}
	return len(items)
}

// The searches take a list. A tuple passes its items in one that is not an object.

func sequenceContains(t *Thread, l *List, wanted Value) (bool, error) {
	at, err := l.find(t, wanted, 0, math.MaxInt)
	return at >= 0, err
}

func sequenceCount(t *Thread, l *List, wanted Value) (Value, error) {
	for count, at := 0, -1; ; count++ {
		var err error
		if at, err = l.find(t, wanted, at+1, math.MaxInt); at < 0 {
			return Int(count), err
		}
	}
}

// sequenceIndex is the index method, whose arguments are in a.
func sequenceIndex(t *Thread, l *List, a []Value, name string) (Value, error) {
	start, stop, err := t.SearchBounds(a[1], a[2], l.Len())
	if err != nil {
		return Nil, err
	}
	at, err := l.find(t, a[0], start, stop)
	if at < 0 && err == nil {
		return Nil, t.ValueErrorf("%s.index(x): x not in %s", name, name)
	}
	return Int(at), err
}

// SearchBounds converts the optional start and stop of an index method. They
// are not negative, but may be past the end.
func (t *Thread) SearchBounds(start, stop Value, length int) (from, to int, err error) {
	bounds := [2]int{0, math.MaxInt}
	for i, v := range [2]Value{start, stop} {
		if v.IsNil() {
			continue
		}
		if !v.HasIndex() {
			return 0, 0, t.TypeErrorf("slice indices must be integers or have an __index__ method")
		}
		if bounds[i], err = t.ToClampedInt(v); err != nil {
			return 0, 0, err
		}
		if bounds[i] < 0 {
			bounds[i] = max(bounds[i]+length, 0)
		}
	}
	return bounds[0], bounds[1], nil
}

// sequenceKey converts a subscript to an index, or else to bounds with a step other than zero.
func sequenceKey(t *Thread, key Value, name string) (index int, bounds Bounds, err error) {
	switch {
	case key.IsInt():
		index = int(key.Int64())
	case key.AsSlice() != nil:
		bounds, err = key.AsSlice().Bounds(t)
	case key.HasIndex():
		index, err = t.ToIndex(key, IndexError)
	default:
		err = t.TypeErrorf("%s indices must be integers or slices, not %s", name, key.TypeName())
	}
	return index, bounds, err
}

// copyStrided fills to with every step-th item of from.
func copyStrided(t *Thread, to, from []Value, start, step int) error {
	if step == 1 {
		return meter.Copy(&t.Meter, to, from[start:])
	}
	for i := range to {
		to[i] = from[start+i*step]
		if i%meter.CopyPiece == meter.CopyPiece-1 && t.CheckClock() != nil {
			return t.Aborted()
		}
	}
	return nil
}

// copyBoth fills to with the items of left and then those of right.
func copyBoth(t *Thread, to, left, right []Value) error {
	if err := meter.Copy(&t.Meter, to, left); err != nil {
		return err
	}
	return meter.Copy(&t.Meter, to[len(left):], right)
}

// fillRepeated fills to with copies of items.
func fillRepeated(t *Thread, to, items []Value) error {
	const maxBlock = 1 << 14
	if len(items) == 1 && len(to) <= 64 {
		for i := range to {
			to[i] = items[0]
		}
		return t.Tick(len(to) >> 2)
	}
	block := min(len(to), len(items))
	if err := meter.Copy(&t.Meter, to, items); err != nil {
		return err
	}
	for filled := block; filled < len(to); {
		copied := min(block, len(to)-filled)
		if err := meter.Copy(&t.Meter, to[filled:], to[:block]); err != nil {
			return err
		}
		if filled += copied; block < maxBlock {
			block = filled
		}
		if err := t.Tick(copied >> 2); err != nil {
			return err
		}
	}
	return nil
}

// SequenceBinary returns list + list, tuple + tuple or list * int for exact types, and otherwise Nil.
func (t *Thread) SequenceBinary(op BinaryOp, a, b Value) (Value, error) {
	switch kind := a.p.kind; {
	case op == OpAdd && kind == KindList && b.p.kind == kind:
		return listConcat(t, a, b)
	case op == OpAdd && kind == KindTuple && b.p.kind == kind:
		return tupleConcat(t, a, b)
	case op == OpMul && kind == KindList && b.IsInt() && uint64(b.Int64()) <= math.MaxInt32:
		return listRepeat(t, a, int(b.Int64()))
	}
	return Nil, nil
}

// SliceOf returns sequence[start:stop:step] for an exact list, tuple or str,
// and false for anything else. Absent parts are None or Nil.
func (t *Thread) SliceOf(sequence, start, stop, step Value) (Value, bool, error) {
	kind := sequence.Kind()
	if kind != KindList && kind != KindTuple && kind != KindStr {
		return Nil, false, nil
	}
	if FastPaths && kind == KindList && step.IsAbsent() && !sequence.IsPackedList() {
		items := sequence.ExactList().Items
		if from, to, ok := plainRange(start, stop, len(items)); ok && to-from <= maxPresized {
			return t.NewList(items[from:to]...).Value(), true, nil
		}
	}
	parts := Slice{Start: start, Stop: stop, Step: step}
	bounds, err := parts.Bounds(t)
	var result Value
	switch {
	case err != nil:
	case kind == KindList:
		result, err = sequence.ListToRead().slice(t, bounds)
	case kind == KindTuple:
		result, err = sequence.ExactTuple().slice(t, bounds)
	default:
		result, err = t.SliceStr(sequence.ExactStr(), bounds)
	}
	return result, true, err
}
