package collections

import (
	"github.com/capy/capy/vm/internal/algo/checked"
	"github.com/capy/capy/vm/internal/object"
)

// deque is a ring of items.
type deque struct {
	object.Header
	ring       []object.Value // its length is zero or a power of two
	head, size int
	maxLen     int // or unbounded
	// version changes whenever items come or go.
	version uint32
}

const (
	unbounded = -1
	minRing   = 8
)

func (*deque) Type() *object.Type { return DequeType }

func (d *deque) Walk(w *object.Walker) {
	w.Bytes(len(d.ring) * object.ValueSize)
	w.Values(d.ring)
}

// ReportsAll makes it an [object.Accountable].
func (*deque) ReportsAll() bool { return true }

func asDeque(v object.Value) *deque { return v.Unwrap().Object().(*deque) }

func (d *deque) at(i int) *object.Value { return &d.ring[(d.head+i)&(len(d.ring)-1)] }

// copyTo fills items with as many of the deque's as fit.
func (d *deque) copyTo(items []object.Value) {
	items = items[:min(len(items), d.size)]
	copy(items[copy(items, d.ring[d.head:]):], d.ring)
}

// snapshot returns a held list of the items.
func (d *deque) snapshot(t *object.Thread) (*object.List, error) {
	list, err := t.ReserveList(d.size)
	if err == nil {
		list.Items = list.Items[:d.size]
		d.copyTo(list.Items)
	}
	return list, err
}

func (d *deque) resize(size int) {
	ring := make([]object.Value, size)
	d.copyTo(ring)
	d.ring, d.head = ring, 0
}

func (d *deque) grow(t *object.Thread) error {
	size := max(2*len(d.ring), minRing)
	// The old ring is about to die, so only the difference must fit.
	if err := t.Reserve(checked.Size(size-len(d.ring), object.ValueSize)); err != nil {
		return err
	}
	t.Charge(len(d.ring) * object.ValueSize)
	d.resize(size)
	return nil
}

// push adds an item at one end, and drops one from the other if the deque is full.
func (d *deque) push(t *object.Thread, item object.Value, atFront bool) error {
	if d.size == d.maxLen {
		if d.size == 0 {
			return nil
		}
		d.take(!atFront)
	} else if d.size == len(d.ring) {
		if err := d.grow(t); err != nil {
			return err
		}
	}
	d.put(item, atFront)
	return nil
}

func (d *deque) put(item object.Value, atFront bool) {
	if atFront {
		d.head = (d.head - 1) & (len(d.ring) - 1)
		d.ring[d.head] = item
	} else {
		*d.at(d.size) = item
	}
	d.size++
	d.version++
}

func (d *deque) take(atFront bool) object.Value {
	d.size--
	d.version++
	slot := d.at(d.size)
	if atFront {
		slot = &d.ring[d.head]
		d.head = (d.head + 1) & (len(d.ring) - 1)
	}
	item := *slot
	*slot = object.Nil
	return item
}

func (d *deque) isSparse() bool {
	const smallRing = 1024
	return len(d.ring) > smallRing && d.size < len(d.ring)/8
}

func (d *deque) pop(t *object.Thread, atFront bool) (object.Value, error) {
	if d.size == 0 {
		return object.Nil, t.Errorf(object.IndexError, "pop from an empty deque")
	}
	if d.isSparse() {
		t.Charge(len(d.ring) / 2 * object.ValueSize)
		d.resize(len(d.ring) / 2)
	}
	return d.take(atFront), nil
}

func (d *deque) clear() {
	d.ring, d.head, d.size = nil, 0, 0
	d.version++
}

func (d *deque) extend(t *object.Thread, iterable object.Value, atFront bool) error {
	if other, ok := object.As[*deque](iterable); ok && other == d {
		items, err := d.snapshot(t)
		if err != nil {
			return err
		}
		iterable = items.Value()
	}
	return t.Iterate(iterable, func(item object.Value) error { return d.push(t, item, atFront) })
}

// rotate moves n items from the back to the front, the shorter way round.
func (d *deque) rotate(t *object.Thread, n int) error {
	if d.size < 2 {
		return nil
	}
	d.version++
	n = (n%d.size + d.size) % d.size
	forward := n <= d.size/2
	if !forward {
		n = d.size - n
	}
	for range n {
		d.put(d.take(!forward), forward)
		if err := t.Tick(2); err != nil {
			return err
		}
	}
	return nil
}

// slide carries the item at one position to another, shifting those between.
func (d *deque) slide(t *object.Thread, from, to int) {
	step := 1
	if to < from {
		step = -1
	}
	t.Spend((to - from) * step)
	item := *d.at(from)
	for ; from != to; from += step {
		*d.at(from) = *d.at(from + step)
	}
	*d.at(to) = item
}

func (d *deque) insert(t *object.Thread, index int, item object.Value) error {
	if d.size == d.maxLen {
		return t.Errorf(object.IndexError, "deque already at its maximum size")
	}
	if index < 0 {
		index = max(index+d.size, 0)
	}
	index = min(index, d.size)
	from := d.size
	if index < d.size/2 {
		from = 0
	}
	if err := d.push(t, item, from == 0); err != nil {
		return err
	}
	d.slide(t, from, index)
	return nil
}

func (d *deque) remove(t *object.Thread, index int) {
	to := d.size - 1
	if index < d.size/2 {
		to = 0
	}
	d.slide(t, index, to)
	d.take(to == 0)
}

func (d *deque) reverse(t *object.Thread) error {
	d.version++
	for low, high := 0, d.size-1; low < high; low, high = low+1, high-1 {
		*d.at(low), *d.at(high) = *d.at(high), *d.at(low)
	}
	return t.Tick(d.size)
}

// find returns the first position in [start, stop) of an item equal to wanted,
// or -1. It raises onMutation if a comparison changes the deque.
func (d *deque) find(t *object.Thread, wanted object.Value, start, stop int, onMutation *object.Type) (int, error) {
	version := d.version
	for at := start; at < min(stop, d.size); at++ {
		equal, err := t.Equal(*d.at(at), wanted)
		if err == nil {
			err = t.Tick(1)
		}
		switch {
		case err != nil:
			return -1, err
		case d.version != version:
			return -1, t.Errorf(onMutation, dequeMutated)
		case equal:
			return at, nil
		}
	}
	return -1, nil
}

const dequeMutated = "deque mutated during iteration"

func (d *deque) repeat(t *object.Thread, count int) error {
	if count == 0 || d.size == 0 {
		d.clear()
		return nil
	}
	if d.maxLen != unbounded {
		count = min(count, d.maxLen/d.size+1)
	}
	// What cannot fit is refused at once.
	size := checked.Size(checked.Size(count-1, d.size), object.ValueSize)
	if err := t.Reserve(size); err != nil {
		return err
	}
	items, err := d.snapshot(t)
	for ; count > 1 && err == nil; count-- {
		err = d.extend(t, items.Value(), false)
	}
	return err
}

var (
	dequeIteratorType        = object.NewIteratorType("collections._deque_iterator")
	dequeReverseIteratorType = object.NewIteratorType("collections._deque_reverse_iterator")
)

type dequeIterator struct {
	object.Header
	deque   *deque
	left    int
	version uint32
	reverse bool
}

func (d *deque) iterator(t *object.Thread, reverse bool) object.Value {
	t.Charge(32)
	return object.Ref(&dequeIterator{deque: d, left: d.size, version: d.version, reverse: reverse})
}

func (it *dequeIterator) Type() *object.Type {
	if it.reverse {
		return dequeReverseIteratorType
	}
	return dequeIteratorType
}

func (it *dequeIterator) Remaining() int { return it.left }

func (it *dequeIterator) Next(t *object.Thread) (object.Value, error) {
	d := it.deque
	if d.version != it.version && (it.left > 0 || !it.reverse) {
		it.left = 0
		return object.Nil, t.Errorf(object.RuntimeError, dequeMutated)
	}
	if it.left == 0 {
		return object.Nil, nil
	}
	if it.left--; it.reverse {
		return *d.at(it.left), nil
	}
	return *d.at(d.size - 1 - it.left), nil
}
