package object

import (
	"github.com/capy/capy/vm/internal/algo/checked"
)

// Tuple is a tuple.
type Tuple struct {
	Header // aux is the length
	first  *Value
}

// maxNumbers is the most items of a tuple that is a leaf.
const maxNumbers = 8

// EmptyTuple is ().
var EmptyTuple = (&Tuple{Header: Header{kind: KindTuple, flags: flagShared}}).Value()

// Type returns tuple.
func (*Tuple) Type() *Type { return TupleType }

// Walk visits the items.
func (tuple *Tuple) Walk(w *Walker) {
	w.Bytes(tupleSize + tuple.Len()*ValueSize)
	w.Values(tuple.Items())
}

// Value returns tuple as a Value.
func (tuple *Tuple) Value() Value { return ref(tuple) }

// Len returns the number of items.
func (tuple *Tuple) Len() int { return int(tuple.aux) }

// Items returns the items, which only the tuple's maker may set.
func (tuple *Tuple) Items() []Value { return valuesAt(tuple.first, tuple.aux) }

// NewTuple returns a held tuple with a copy of items. It charges after the fact.
func (t *Thread) NewTuple(items ...Value) Value {
	tuple := t.AllocTuple(len(items))
	copy(tuple.Items(), items)
	return t.Hold(tuple.Value())
}

// TupleOf is NewTuple whose result is not held, and may be a leaf: not even its maker may set an item.
func (t *Thread) TupleOf(items []Value) Value {
	n := len(items)
	if n == 0 {
		return EmptyTuple
	}
	t.Charge(tupleSize + n*ValueSize)
	t.Spend(n >> 1)
	var tuple *Tuple
	switch {
	case n > maxNumbers:
		tuple = t.pools.allocTuple(n)
		copy(tuple.Items(), items)
		return tuple.Value()
	case areImmediate(items):
		tuple = t.allocNumberTuple(n)
	default:
		tuple = t.pools.allocTuple(n)
	}
	CopyFew(tuple.Items(), items)
	return tuple.Value()
}

func areImmediate(items []Value) bool {
	for _, item := range items {
		if item.IsNil() || !item.IsImmediate() {
			return false
		}
	}
	return true
}

// CopyFew is copy for a few values, where that would cost more in its call than in its work.
func CopyFew(to, from []Value) {
	to = to[:len(from)]
	for i, v := range from { //nolint:staticcheck // see above
		to[i] = v
	}
}

// AllocTuple returns a tuple of n items that the caller must set at once. It is
// not held, and is charged after the fact.
func (t *Thread) AllocTuple(n int) *Tuple {
	t.Charge(tupleSize + n*ValueSize)
	t.Spend(n >> 1)
	return t.pools.allocTuple(n)
}

// ReserveTuple returns a held tuple of n items, for an n that a script controls.
// The caller must set every item before a script can see it.
func (t *Thread) ReserveTuple(n int) (*Tuple, error) {
	if err := t.Reserve(tupleSize + checked.Size(n, ValueSize)); err != nil {
		return nil, err
	}
	tuple := t.pools.allocTuple(n)
	t.Hold(tuple.Value())
	return tuple, nil
}

// InternTuple returns a shared tuple, for a constant.
func InternTuple(items ...Value) Value {
	tuple := new(pools).allocTuple(len(items))
	for i, item := range items {
		tuple.Items()[i] = Freeze(item)
	}
	if len(items) > 0 {
		tuple.flags |= flagShared
	}
	return tuple.Value()
}

type inlineTuple[A any] struct {
	Tuple
	items A
}

// allocTuple puts a few items in the same allocation as their header.
func (p *pools) allocTuple(n int) (tuple *Tuple) {
	switch n {
	case 0:
		return EmptyTuple.ExactTuple()
	case 1:
		block := takeByType[inlineTuple[[1]Value]](p)
		tuple, block.first = &block.Tuple, &block.items[0]
	case 2:
		block := p.tuples2.take(p)
		tuple, block.first = &block.Tuple, &block.items[0]
	case 3:
		block := p.tuples3.take(p)
		tuple, block.first = &block.Tuple, &block.items[0]
	case 4:
		block := takeByType[inlineTuple[[4]Value]](p)
		tuple, block.first = &block.Tuple, &block.items[0]
	case 5, 6:
		block := takeByType[inlineTuple[[6]Value]](p)
		tuple, block.first = &block.Tuple, &block.items[0]
	case 7, 8:
		block := takeByType[inlineTuple[[8]Value]](p)
		tuple, block.first = &block.Tuple, &block.items[0]
	case 9, 10:
		block := takeByType[inlineTuple[[10]Value]](p)
		tuple, block.first = &block.Tuple, &block.items[0]
	default:
		tuple = &Tuple{first: &make([]Value, n)[0]}
	}
	tuple.kind, tuple.aux = KindTuple, uint32(n)
	return tuple
}

// GetEach returns what get finds for the one key, or a tuple of that for several.
func (t *Thread) GetEach(subject Value, keys []Value, get BinaryFunc) (Value, error) {
	if len(keys) == 1 {
		return get(t, subject, keys[0])
	}
	found, err := t.ReserveTuple(len(keys))
	for i := 0; i < len(keys) && err == nil; i++ {
		if found.Items()[i], err = get(t, subject, keys[i]); err == nil {
			err = t.Tick(2)
		}
	}
	if err != nil {
		return Nil, err
	}
	return found.Value(), nil
}
