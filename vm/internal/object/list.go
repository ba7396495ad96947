package object

import (
	"github.com/capy/capy/vm/internal/algo/checked"
	"github.com/capy/capy/vm/internal/meter"
)

// List is a list.
type List struct {
	Header
	// Items may be read, set and shortened freely, but only grown through the
	// list's methods. What is cut off must be cleared, or it stays in memory.
	Items []Value
}

const (
	maxInlineItems = 8
	// firstItems is the room that an empty list gets.
	firstItems = 4
	// maxPresized is the most room that a list gets on a guess, or without a reservation.
	maxPresized = 1024
)

type inlineList[A any] struct {
	List
	items A
}

// allocList puts a few items in the same allocation as their header. An empty
// list is nearly always about to be appended to, so it gets the room too.
func allocList(n int) *List {
	var l *List
	switch {
	case n > maxInlineItems:
		l = &List{Items: makeValues(n)[:n]}
	case n > firstItems:
		block := new(inlineList[[maxInlineItems]Value])
		l, block.Items, block.place = &block.List, block.items[:n], maxInlineItems
	case n == 1 || n == 2:
		block := new(inlineList[[2]Value])
		l, block.Items, block.place = &block.List, block.items[:n], 2
	default:
		block := new(inlineList[[firstItems]Value])
		l, block.Items, block.place = &block.List, block.items[:n], firstItems
	}
	l.kind = KindList
	return l
}

// makeValues returns at least n values. Go allocates an array of a known size
// much faster than a slice of the same, whose pointers it maps one by one.
func makeValues(n int) []Value {
	switch {
	case n > 32:
		return make([]Value, n)
	case n > 24:
		return new([32]Value)[:]
	case n > 16:
		return new([24]Value)[:]
	case n > 12:
		return new([16]Value)[:]
	case n > 8:
		return new([12]Value)[:]
	}
	return new([8]Value)[:]
}

// Replace gives l other items, or none. Any that it had in its own allocation
// are cleared, since they would stay in memory uncounted.
func (l *List) Replace(items []Value) {
	if cap(l.Items) <= maxInlineItems {
		clear(l.Items)
	}
	l.Items = items
}

// Type returns list.
func (*List) Type() *Type { return ListType }

// Walk visits the items.
func (l *List) Walk(w *Walker) {
	room := cap(l.Items)
	if room != int(l.place) {
		room += int(l.place)
	}
	if l.IsPacked() {
		w.Bytes(int(l.Packed().room) * wordSize)
	}
	w.Bytes(listSize + room*ValueSize)
	w.Values(l.Items)
}

// Value returns l as a Value.
func (l *List) Value() Value { return ref(l) }

// NewList returns a held list with a copy of items. It charges after the fact.
func (t *Thread) NewList(items ...Value) *List {
	l := t.AllocList(len(items))
	copy(l.Items, items)
	t.Hold(l.Value())
	return l
}

// AllocList returns a list of n items that the caller must set at once. It is
// not held, and is charged after the fact.
func (t *Thread) AllocList(n int) *List {
	t.Charge(listSize + max(n, firstItems)*ValueSize)
	t.Spend(n >> 1)
	return allocList(n)
}

// ReserveList returns a held empty list with room for n items, for an n that a
// script controls.
func (t *Thread) ReserveList(n int) (*List, error) {
	if n <= maxPresized {
		return t.newEmptyList(max(n, 0)), nil
	}
	l := t.NewList()
	return l, l.Grow(t, n)
}

// newEmptyList is ReserveList for no more than maxPresized. It charges after the fact.
func (t *Thread) newEmptyList(room int) *List {
	l := t.AllocList(room)
	l.Items = l.Items[:0]
	t.Hold(l.Value())
	return l
}

// Append adds v at the end.
func (l *List) Append(t *Thread, v Value) error {
	if len(l.Items) == cap(l.Items) {
		if err := l.grow(t, 1); err != nil {
			return err
		}
	}
	l.Items = append(l.Items, v)
	return nil
}

// AppendAll adds items, which may be the list's own, at the end.
func (l *List) AppendAll(t *Thread, items []Value) error {
	if len(items) <= maxInlineItems {
		var few [maxInlineItems]Value // growing clears the list's own
		CopyFew(few[:], items)
		err := l.Grow(t, len(items))
		for i := 0; i < len(items) && err == nil; i++ {
			l.Items = append(l.Items, few[i])
		}
		return err
	}
	if err := l.Grow(t, len(items)); err != nil {
		return err
	}
	end := len(l.Items) + len(items)
	if err := meter.Copy(&t.Meter, l.Items[len(l.Items):end], items); err != nil {
		clear(l.Items[len(l.Items):end])
		return err
	}
	l.Items = l.Items[:end]
	return t.Tick(len(items) >> 1)
}

// Extend adds the items of an iterable at the end.
func (l *List) Extend(t *Thread, iterable Value) error {
	if items, ok := iterable.UnpackedItems(); ok {
		return l.AppendAll(t, items)
	}
	iterator, err := t.Iter(iterable)
	if err != nil {
		return err
	}
	return l.drain(t, t.Hold(iterator))
}

func (l *List) drain(t *Thread, iterator Value) error {
	if err := l.Grow(t, Remaining(iterator)); err != nil {
		return err
	}
	if bulk, ok := iterator.Object().(bulkIterator); FastPaths && ok {
		if err := l.fillRoom(t, bulk); err != nil {
			return err
		}
	}
	for {
		item, err := t.Next(iterator)
		if item.IsNil() {
			return err
		}
		if err := l.Append(t, item); err != nil {
			return err
		}
	}
}

// fillRoom appends what bulk gives, as far as that needs no growth.
func (l *List) fillRoom(t *Thread, bulk bulkIterator) error {
	const stride = 1024
	for {
		end := len(l.Items)
		n := bulk.fill(t, l.Items[end:min(end+stride, cap(l.Items))])
		l.Items = l.Items[:end+n]
		if err := t.Tick(n); err != nil || n < stride {
			return err
		}
	}
}

// Grow makes room for n more items, so that appending them allocates nothing.
func (l *List) Grow(t *Thread, n int) error {
	if n <= cap(l.Items)-len(l.Items) {
		return nil
	}
	return l.grow(t, n)
}

func (l *List) grow(t *Thread, n int) error {
	const doublingLimit = 1 << 12
	size := cap(l.Items)
	if size < doublingLimit {
		size *= 2
	} else {
		size += size / 2
	}
	size = max(size, len(l.Items)+min(n, meter.MaxAlloc), min(4, 4/n))
	// The old array is about to die, so only the difference must fit.
	if err := t.Reserve(checked.Size(size-cap(l.Items), ValueSize)); err != nil {
		return err
	}
	t.Charge(cap(l.Items) * ValueSize)
	if size <= meter.CopyPiece {
		l.Replace(append(makeValues(size)[:0], l.Items...))
		return nil
	}
	grown, err := meter.Regrow(&t.Meter, l.Items, size)
	if err == nil {
		l.Replace(grown)
	}
	return err
}

// Collect returns a new held list of the items of an iterable.
func (t *Thread) Collect(iterable Value) (*List, error) {
	if items, ok := iterable.UnpackedItems(); ok && len(items) <= meter.CopyPiece/32 {
		return t.NewList(items...), nil
	}
	if _, ok := iterable.UnpackedItems(); ok {
		l := t.NewList()
		return l, l.Extend(t, iterable)
	}
	iterator, err := t.Iter(iterable)
	if err != nil {
		return t.NewList(), err
	}
	t.Hold(iterator)
	room := expectedItems(iterator)
	if room == 0 || room > maxPresized {
		room = maxInlineItems
	}
	l := t.newEmptyList(room)
	return l, l.drain(t, iterator)
}

// ExactItems returns the items of an exact list or tuple. A callback may go on
// to change a list, and then the slice is stale: it may hold Nil.
func (v Value) ExactItems() ([]Value, bool) {
	if l := v.ExactList(); l != nil {
		return l.Items, true
	}
	if tuple := v.ExactTuple(); tuple != nil {
		return tuple.Items(), true
	}
	return nil, false
}

// Items returns the items of an iterable, in a held slice that no callback can
// change and that the caller must not change either.
func (t *Thread) Items(iterable Value) ([]Value, error) {
	if tuple := iterable.ExactTuple(); tuple != nil {
		t.Hold(iterable)
		return tuple.Items(), nil
	}
	l, err := t.Collect(iterable)
	return l.Items, err
}

// ToTuple returns tuple(iterable), held.
func (t *Thread) ToTuple(iterable Value) (Value, error) {
	if iterable.Kind() == KindTuple {
		return t.Hold(iterable), nil
	}
	if p := iterable.AsPacked(); p != nil {
		tuple, err := t.ReserveTuple(p.Len())
		if err != nil {
			return Nil, err
		}
		return t.Hold(tuple.Value()), p.whole().copyTo(t, tuple.Items())
	}
	mark := t.Mark()
	items, ok := iterable.UnpackedItems()
	if !ok {
		var err error
		if items, err = t.Items(iterable); err != nil {
			return Nil, err
		}
	}
	tuple, err := t.ReserveTuple(len(items))
	if err != nil {
		return Nil, err
	}
	if err := meter.Copy(&t.Meter, tuple.Items(), items); err != nil {
		return Nil, err
	}
	t.Release(mark)
	return t.Hold(tuple.Value()), nil
}
