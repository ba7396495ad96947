package object

import (
	"slices"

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
	// maxInlineItems is as many as fit, with their header, in the 512 bytes that Go allocates fastest.
	maxInlineItems = 30
	// fewItems is the room that a list of unknown length starts with.
	fewItems = 8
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
func (p *pools) allocList(n int) *List {
	var l *List
	var room []Value
	switch {
	case n == 1 || n == 2:
		block := p.lists2.take(p)
		l, room = &block.List, block.items[:]
	case n <= firstItems:
		block := p.lists4.take(p)
		l, room = &block.List, block.items[:]
	case n <= 6:
		block := p.lists6.take(p)
		l, room = &block.List, block.items[:]
	case n <= fewItems:
		block := p.lists8.take(p)
		l, room = &block.List, block.items[:]
	case n <= 12:
		block := p.lists12.take(p)
		l, room = &block.List, block.items[:]
	case n <= 16:
		block := p.lists16.take(p)
		l, room = &block.List, block.items[:]
	case n <= 22:
		block := takeByType[inlineList[[22]Value]](p)
		l, room = &block.List, block.items[:]
	case n <= maxInlineItems:
		block := takeByType[inlineList[[maxInlineItems]Value]](p)
		l, room = &block.List, block.items[:]
	default:
		l = takeByType[List](p)
		l.kind, l.Items = KindList, p.makeValues(n)[:n]
		return l
	}
	l.kind, l.place, l.Items = KindList, uint8(len(room)), room[:n]
	return l
}

// makeValues returns at least n values. Go allocates an array of a known size
// much faster than a slice of the same, whose pointers it maps one by one.
func (p *pools) makeValues(n int) []Value {
	if p.rest != nil {
		if values := p.rest.items.take(max(n, fewItems)); values != nil {
			return values
		}
	}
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

// Replace gives l other items, which must not be another list's, or none. Any that it had
// in its own allocation are cleared, since they would stay in memory uncounted.
func (l *List) Replace(items []Value) {
	if cap(l.Items) == int(l.place) {
		clear(l.Items)
	}
	l.Items = items
}

// outgrow is Replace that lets the old array be used again.
func (l *List) outgrow(t *Thread, items []Value) {
	if rest := t.pools.rest; rest != nil && cap(l.Items) > int(l.place) {
		rest.items.retire(l.Items)
	}
	l.Replace(items)
}

// detachItems empties l, and returns its items in an array that is no part of it.
func (l *List) detachItems() []Value {
	items := l.Items
	if l.Items = nil; cap(items) <= int(l.place) {
		return slices.Clone(items)
	}
	return items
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
	return (*List)(t.Hold(t.ListOf(items)).Pointer())
}

// ListOf is NewList whose result is not held.
func (t *Thread) ListOf(items []Value) Value {
	t.Charge(listSize + max(len(items), firstItems)*ValueSize)
	t.Spend(len(items) >> 1)
	l := t.pools.allocList(len(items))
	if len(items) <= firstItems {
		CopyFew(l.Items, items)
	} else {
		copy(l.Items, items)
	}
	return l.Value()
}

// AllocList returns a list of n items that the caller must set at once. It is
// not held, and is charged after the fact.
func (t *Thread) AllocList(n int) *List {
	t.Charge(listSize + max(n, firstItems)*ValueSize)
	t.Spend(n >> 1)
	return t.pools.allocList(n)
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
	start, end := len(l.Items), len(l.Items)+len(items)
	if end > cap(l.Items) {
		if end <= meter.CopyPiece {
			return l.regrowWith(t, items)
		}
		if err := l.grow(t, len(items)); err != nil {
			return err
		}
	}
	if len(items) <= fewItems {
		CopyFew(l.Items[start:end], items)
	} else if err := meter.Copy(&t.Meter, l.Items[start:end], items); err != nil {
		clear(l.Items[start:end])
		return err
	}
	l.Items = l.Items[:end]
	return t.Tick(len(items) >> 1)
}

// regrowWith is AppendAll for a short list that has no room. It copies the
// items before it lets go of its own, which they may be.
func (l *List) regrowWith(t *Thread, items []Value) error {
	size, err := l.reserveGrowth(t, len(items))
	if err != nil {
		return err
	}
	l.outgrow(t, append(append(t.pools.makeValues(size)[:0], l.Items...), items...))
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
	if t.Hold(iterator); iterable.Kind() == KindInstance { // only its effects and errors matter
		if _, err := t.LengthHint(iterable, 0); err != nil {
			return err
		}
	}
	if err := l.Grow(t, Remaining(iterator)); err != nil {
		return err
	}
	return l.drain(t, iterator)
}

// Grow makes room for n more items, so that appending them allocates nothing.
func (l *List) Grow(t *Thread, n int) error {
	if n <= cap(l.Items)-len(l.Items) {
		return nil
	}
	return l.grow(t, n)
}

// reserveGrowth charges for the array that makes room for n more items, and returns its size.
func (l *List) reserveGrowth(t *Thread, n int) (int, error) {
	const doublingLimit = 1 << 12
	size := cap(l.Items)
	if size < doublingLimit {
		size *= 2
	} else {
		size += size / 2
	}
	size = max(size, len(l.Items)+min(n, meter.MaxAlloc))
	if n <= 2 {
		size = max(size, firstItems>>(n-1))
	}
	// The old array is about to die, so only the difference must fit.
	if err := t.Reserve(checked.Size(size-cap(l.Items), ValueSize)); err != nil {
		return 0, err
	}
	t.Charge(cap(l.Items) * ValueSize)
	return size, nil
}

func (l *List) grow(t *Thread, n int) error {
	size, err := l.reserveGrowth(t, n)
	if err != nil {
		return err
	}
	if size <= meter.CopyPiece {
		l.outgrow(t, append(t.pools.makeValues(size)[:0], l.Items...))
		return nil
	}
	grown, err := meter.Regrow(&t.Meter, l.Items, size)
	if err == nil {
		l.Replace(grown)
	}
	return err
}

// ExactItems returns the items of an exact list or tuple. A callback may go on
// to change a list, and then the slice is stale: it may hold Nil.
func (v Value) ExactItems() ([]Value, bool) {
	if v.IsPackedList() {
		v.ExactList()
	}
	return v.UnpackedItems()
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
	if ok && len(items) <= maxPresized {
		return t.Hold(t.TupleOf(items)), nil
	}
	if !ok {
		var err error
		if items, err = t.Items(iterable); err != nil {
			return Nil, err
		} else if len(items) <= maxPresized {
			made := t.TupleOf(items)
			t.Release(mark)
			return t.Hold(made), nil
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
