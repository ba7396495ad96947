package object

import "math"

// EnumerateType is enumerate.
var EnumerateType = NewType("enumerate", enumerateClass{})

// Enumerator is an enumerate. The dispatch loop steps one over a list or a tuple in place.
type Enumerator struct {
	Header
	source, count Value
}

type enumerateClass struct{}

func (enumerateClass) Define(b *TypeBuilder) {
	b.Iterator()
	b.Generic()
	b.New("iterable=, start=", func(t *Thread, _ Value, a []Value) (Value, error) {
		if a[0].IsNil() {
			return Nil, t.TypeErrorf("enumerate() missing required argument 'iterable'")
		}
		start, err := t.Index(a[1].Or(Int(0)))
		if err != nil {
			return Nil, err
		}
		source, err := t.Iter(a[0])
		return t.New(Make[Enumerator](t).Start(source, start).object()), err
	})
}

// Start makes e a new enumerate of an iterator, and returns it.
func (e *Enumerator) Start(source, count Value) Value {
	e.Header, e.source, e.count = Header{kind: KindEnumerator}, source, count
	return ref(e)
}

// Source returns the iterator that e counts the items of.
func (e *Enumerator) Source() Value { return e.source }

// Type returns enumerate.
func (*Enumerator) Type() *Type { return EnumerateType }

// Next returns the next count and item as a tuple.
func (e *Enumerator) Next(t *Thread) (Value, error) {
	count, item, _, err := e.NextPair(t)
	if count.IsNil() {
		return Nil, err
	}
	return t.NewPair(count, item), nil
}

// NextPair returns the next count and item.
func (e *Enumerator) NextPair(t *Thread) (count, item Value, ok bool, err error) {
	if item, err = t.Next(e.source); item.IsNil() {
		return Nil, Nil, true, err
	}
	if count = e.count; count.IsInt() && count.Int64() < math.MaxInt64 {
		e.count.SetInt64(count.Int64() + 1)
		return count, item, true, nil
	}
	next, err := t.Binary(OpAdd, count, Int(1))
	if err != nil {
		return Nil, Nil, true, err
	}
	e.count = next
	return count, item, true, nil
}

// Fill gives the pairs of a list or a tuple.
func (e *Enumerator) Fill(t *Thread, room []Value) (n int) {
	for ; n < len(room) && e.Sequence() != nil; n++ {
		item := e.Sequence().Take()
		if item.IsNil() {
			break
		}
		room[n] = t.NewPair(e.TakeCount(), item)
	}
	t.Spend(2 * n)
	return n
}

// Expected returns how many items the source has left, if it knows.
func (e *Enumerator) Expected() int { return Remaining(e.source) }

// Sequence returns the source, if TakeCount may count for it without a call, or nil.
func (e *Enumerator) Sequence() *SequenceIterator {
	if e.source.p.kind != KindSequenceIterator || !e.count.IsInt() || e.count.Int64() == math.MaxInt64 {
		return nil
	}
	return (*SequenceIterator)(e.source.Pointer())
}

// TakeCount returns the count for an item that was taken from Sequence.
func (e *Enumerator) TakeCount() Value {
	e.count.n++
	return Value{&intTag, e.count.n - 1}
}
