package object

import "errors"

// Iterator is a Go object that a class defined with [TypeBuilder.Iterator] iterates.
type Iterator interface {
	Object
	// Next returns the next item, or Nil and no error at the end.
	Next(t *Thread) (Value, error)
}

// SizedIterator is an iterator that knows how many items are left, so that a
// list can be made at its final size, or refused at once.
type SizedIterator interface {
	Iterator
	Remaining() int
}

// FollowingIterator is an iterator that gives at most one item for each of another's.
type FollowingIterator interface {
	// Expected returns the least [Remaining] of its sources.
	Expected() int
}

// Remaining returns how many items an iterator has left, or zero if it does not know.
func Remaining(iterator Value) int {
	if sized, ok := iterator.Object().(SizedIterator); ok {
		return sized.Remaining()
	}
	return 0
}

// expectedItems is Remaining for a caller that can do with a guess.
func expectedItems(iterator Value) int {
	if following, ok := iterator.Object().(FollowingIterator); ok {
		return following.Expected()
	}
	return Remaining(iterator)
}

type iteratorClass struct{}

func (iteratorClass) Define(b *TypeBuilder) {
	b.NoConstructor()
	b.Iterator()
	b.Method("__length_hint__", "", func(_ *Thread, self Value, _ []Value) (Value, error) {
		if sized, ok := As[SizedIterator](self); ok {
			return Int(sized.Remaining()), nil
		}
		return NotImplemented, nil
	})
}

// NewIteratorType declares the class of an [Iterator] that only Go code makes.
func NewIteratorType(name string) *Type { return NewType(name, iteratorClass{}) }

// IsIterable reports whether iter(v) has a method to call.
func (v Value) IsIterable() bool {
	if v.p.kind-KindStr <= KindSet-KindStr {
		return true
	}
	slots := v.Type().Slots()
	return slots.Iter != nil || slots.GetItem != nil && v.Kind() == KindInstance
}

// Iter returns iter(v). It is not held.
func (t *Thread) Iter(v Value) (Value, error) {
	switch kind := v.p.kind; {
	case kind == KindList || kind == KindTuple:
		return t.NewSequenceIterator(v), nil
	case kind == KindStr:
		return strIter(t, v)
	case kind == KindDict:
		return ref(t.NewDictIterator(v.ExactDict(), DictKeys, false)), nil
	case KindRangeIterator <= kind && kind <= KindEnumerator:
		return v, nil
	}
	slot := v.Type().Slots().Iter
	if slot == nil {
		if !v.IsIterable() {
			return Nil, t.notIterable(v)
		}
		t.Charge(32)
		return ref(&indexIterator{sequence: v}), nil
	}
	iterator, err := t.nested(slot, v)
	if err == nil && iterator.Type().Slots().Next == nil {
		return Nil, t.TypeErrorf("iter() returned non-iterator of type '%s'", iterator.TypeName())
	}
	return iterator, err
}

func (t *Thread) notIterable(v Value) error {
	return t.TypeErrorf("'%s' object is not iterable", v.TypeName())
}

// Next returns the next item of an iterator. It is Nil at the end and on an
// error. Next charges for the step; the item is not held.
func (t *Thread) Next(iterator Value) (item Value, err error) {
	if err := t.Tick(2); err != nil {
		return Nil, err
	}
	switch iterator.p.kind {
	case KindSequenceIterator:
		return (*SequenceIterator)(iterator.Pointer()).Next(t)
	case KindRangeIterator:
		return (*RangeIterator)(iterator.Pointer()).Next(t)
	case KindStrIterator:
		return (*StrIterator)(iterator.Pointer()).Next(t)
	case KindDictIterator:
		return (*DictIterator)(iterator.Pointer()).Next(t)
	case KindGenerator:
		return t.Engine.Resume(iterator)
	}
	switch plain := iterator.Object().(type) {
	case *listReverseIterator:
		return plain.Next(t)
	case *setIterator:
		return plain.Next(t)
	}
	native, isNative := iterator.Object().(Iterator)
	var next UnaryFunc
	if !isNative {
		if next = iterator.Type().Slots().Next; next == nil {
			return Nil, t.TypeErrorf("'%s' object is not an iterator", iterator.TypeName())
		}
	}
	if err := t.Enter(); err != nil {
		return Nil, err
	}
	mark := t.Mark()
	if isNative {
		item, err = native.Next(t)
	} else {
		item, err = next(t, iterator)
	}
	t.Release(mark)
	t.Leave()
	if err != nil {
		if Catch(err, StopIteration) != nil {
			err = nil
		}
		return Nil, err
	}
	return item, nil
}

// NextOrStop is next(iterator): at the end it raises StopIteration, with a
// generator's return value.
func (t *Thread) NextOrStop(iterator Value) (Value, error) {
	next := iterator.Type().Slots().Next
	if next == nil {
		return Nil, t.TypeErrorf("'%s' object is not an iterator", iterator.TypeName())
	}
	return t.nextOrStop(iterator, next)
}

func (t *Thread) nextOrStop(iterator Value, next UnaryFunc) (Value, error) {
	if resumable, ok := iterator.Object().(Resumable); ok {
		return t.YieldOrStop(resumable.Send(t, None))
	}
	item, err := t.nested(next, iterator)
	if item.IsNil() && err == nil {
		return Nil, t.NewException(StopIteration)
	}
	return item, err
}

// Break, returned by the callback of Iterate, ends the loop without an error.
var Break = errors.New("break") //nolint:staticcheck // it is a signal, not a failure

// Iterate calls each with every item of an iterable, charging as it goes. What
// the callback holds is released after each item, but its scratch memory is not.
func (t *Thread) Iterate(iterable Value, each func(item Value) error) error {
	if kind := iterable.p.kind; kind == KindList && iterable.AsPacked() == nil || kind == KindTuple {
		return t.iterateSequence(iterable, each)
	}
	iterator, err := t.Iter(iterable)
	if err != nil {
		return err
	}
	start := len(t.held)
	t.Hold(iterator)
	for {
		item, err := t.Next(iterator)
		if !item.IsNil() {
			err = each(t.Hold(item))
		}
		t.held = t.held[:start+1]
		if item.IsNil() || err != nil {
			t.held = t.held[:start]
			if err == Break {
				return nil
			}
			return err
		}
	}
}

// iterateSequence is Iterate for an exact list or tuple, which needs no iterator.
func (t *Thread) iterateSequence(sequence Value, each func(item Value) error) (err error) {
	start := len(t.held)
	t.Hold(sequence)
	for i := 0; err == nil; i++ {
		items, _ := sequence.ExactItems()
		if i >= len(items) {
			break
		}
		if err = t.Tick(2); err == nil {
			err = each(t.Hold(items[i]))
		}
		t.held = t.held[:start+1]
	}
	if t.held = t.held[:start]; err == Break {
		return nil
	}
	return err
}

// Unpack returns the n items of an iterable, with the errors of an assignment
// to n targets. The slice is valid until a callback runs.
func (t *Thread) Unpack(iterable Value, n int) ([]Value, error) {
	items, isSequence := iterable.UnpackedItems()
	if tuple := iterable.AsTuple(); !isSequence && tuple != nil && tuple.Len() == n && t.iteratesAsTuple(iterable.Type()) {
		return tuple.Items(), nil
	}
	if !isSequence {
		var err error
		if items, err = t.TakeForUnpacking(iterable, n+1); err != nil {
			return nil, err
		}
	}
	switch {
	case len(items) < n:
		return nil, t.ValueErrorf("not enough values to unpack (expected %d, got %d)", n, len(items))
	case len(items) == n:
		return items, nil
	case isSequence:
		return nil, t.ValueErrorf("too many values to unpack (expected %d, got %d)", n, len(items))
	case iterable.Kind() == KindDict || iterable.IsPackedList():
		count, _ := t.Len(iterable)
		return nil, t.ValueErrorf("too many values to unpack (expected %d, got %d)", n, count)
	}
	return nil, t.ValueErrorf("too many values to unpack (expected %d)", n)
}

func (t *Thread) iteratesAsTuple(class *Type) bool {
	method := t.lookup(class, nameIter).AsBuiltin()
	return method != nil && method.owner == TupleType && method.name == nameIter.text
}

// TakeForUnpacking returns at most limit items of an iterable, held.
func (t *Thread) TakeForUnpacking(iterable Value, limit int) ([]Value, error) {
	if !iterable.IsIterable() {
		return nil, t.TypeErrorf("cannot unpack non-iterable %s object", iterable.TypeName())
	}
	taken := t.NewList()
	err := t.Iterate(iterable, func(item Value) error {
		if err := taken.Append(t, item); err != nil || len(taken.Items) < limit {
			return err
		}
		return Break
	})
	return taken.Items, err
}
