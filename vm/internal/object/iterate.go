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

// bulkIterator is an iterator that can give many items without running script code.
type bulkIterator interface {
	// fill puts the next items in room, and returns how many. It may stop early,
	// and leaves the end and any error to Next.
	fill(t *Thread, room []Value) int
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
	slots := v.Type().Slots()
	return slots.Iter != nil || slots.GetItem != nil && v.Kind() == KindInstance
}

// Iter returns iter(v). It is not held.
func (t *Thread) Iter(v Value) (Value, error) {
	if v.p.kind == KindList || v.p.kind == KindTuple {
		return t.NewSequenceIterator(v), nil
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
	if backward, ok := iterator.Object().(*listReverseIterator); ok {
		return backward.Next(t)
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
	items, isSequence := iterable.ExactItems()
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
	case iterable.Kind() == KindDict:
		return nil, t.ValueErrorf("too many values to unpack (expected %d, got %d)", n, iterable.ExactDict().Len())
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

// SequenceIterator iterates over a list or a tuple. The dispatch loop steps it in place.
type SequenceIterator struct {
	Header
	// Items points at a list's items, or at own.
	Items *[]Value
	Index int
	own   []Value
	// source keeps the sequence counted. It is the empty tuple if own is in room.
	source Value
	room   *[MaxCopied]Value
}

// MaxCopied is the most items that StartOnCopy takes.
const MaxCopied = 8

const sequenceIteratorSize = 80

var (
	listIteratorType  = NewIteratorType("list_iterator")
	tupleIteratorType = NewIteratorType("tuple_iterator")
	indexIteratorType = NewIteratorType("iterator")
	rangeIteratorType = NewIteratorType("range_iterator")
)

// NewSequenceIterator returns an iterator over a list or tuple, or an instance of a subclass.
func (t *Thread) NewSequenceIterator(sequence Value) Value {
	t.Charge(sequenceIteratorSize)
	return new(SequenceIterator).Start(sequence)
}

// Start makes it a new iterator over sequence, and returns it.
func (it *SequenceIterator) Start(sequence Value) Value {
	it.Header, it.Index = Header{kind: KindSequenceIterator}, 0
	if tuple := sequence.AsTuple(); tuple != nil {
		it.source, it.own, it.Items = sequence, tuple.Items(), &it.own
	} else {
		it.source, it.own, it.Items = sequence, nil, &(*List)(sequence.Unwrap().Pointer()).Items
	}
	return ref(it)
}

// StartOnCopy is Start for a tuple of n items that is never made. The caller must set them at once.
func (it *SequenceIterator) StartOnCopy(t *Thread, n int) (iterator Value, items []Value) {
	if it.room == nil {
		t.Charge(MaxCopied * ValueSize)
		it.room = new([MaxCopied]Value)
	}
	it.Header, it.Index = Header{kind: KindSequenceIterator}, 0
	it.source, it.own, it.Items = EmptyTuple, it.room[:n], &it.own
	return ref(it), it.own
}

// Type returns the class of list or tuple iterators.
func (it *SequenceIterator) Type() *Type {
	if it.source.AsTuple() != nil {
		return tupleIteratorType
	}
	return listIteratorType
}

// Walk visits the sequence.
func (it *SequenceIterator) Walk(w *Walker) {
	w.Bytes(sequenceIteratorSize)
	w.Value(it.source)
	// What earlier loops left in room is dead.
	if it.room != nil && it.source == EmptyTuple {
		clear(it.room[len(it.own):])
		w.Bytes(MaxCopied * ValueSize)
		w.Values(it.own)
	} else {
		it.room = nil
	}
}

// Next returns the next item.
func (it *SequenceIterator) Next(*Thread) (Value, error) {
	if items := *it.Items; it.Index < len(items) {
		it.Index++
		return items[it.Index-1], nil
	}
	if it.HasPacked() {
		return it.TakePacked(), nil
	}
	it.Finish()
	return Nil, nil
}

// HasPacked reports whether the next item is in a packed list, whose Items is empty.
func (it *SequenceIterator) HasPacked() bool {
	p := it.source.AsPacked()
	return p != nil && uint64(it.Index) < p.length
}

// TakePacked returns that item. It makes no call.
func (it *SequenceIterator) TakePacked() Value {
	it.Index++
	return (*PackedList)(it.source.Pointer()).At(uint64(it.Index - 1))
}

// Take returns the next item, or Nil for Next to deal with the end. It makes no call.
func (it *SequenceIterator) Take() Value {
	if items := *it.Items; uint(it.Index) < uint(len(items)) {
		it.Index++
		return items[it.Index-1]
	}
	return Nil
}

// TakeFromSequence is [SequenceIterator.Take] for any iterator, and Nil for the others.
func (v Value) TakeFromSequence() Value {
	if v.p.kind != KindSequenceIterator {
		return Nil
	}
	return (*SequenceIterator)(v.Pointer()).Take()
}

func (it *SequenceIterator) fill(_ *Thread, room []Value) int {
	items := *it.Items
	n := copy(room, items[min(it.Index, len(items)):])
	it.Index += n
	return n
}

// Finish keeps an exhausted iterator exhausted, even if its list grows.
func (it *SequenceIterator) Finish() { it.Index = int(^uint(0) >> 1) }

// Remaining returns the number of items left.
func (it *SequenceIterator) Remaining() int {
	if p := it.source.AsPacked(); p != nil {
		return max(p.Len()-it.Index, 0)
	}
	return max(len(*it.Items)-it.Index, 0)
}

// RangeIterator iterates over a range of machine integers. The dispatch loop steps it in place.
type RangeIterator struct {
	Header
	Current, Step int64
	Left          uint64
}

// NewRangeIterator returns an iterator over count integers.
func (t *Thread) NewRangeIterator(start, step int64, count uint64) Value {
	t.Charge(32)
	return new(RangeIterator).Start(start, step, count)
}

// Start makes it a new iterator over count integers, and returns it.
func (it *RangeIterator) Start(start, step int64, count uint64) Value {
	*it = RangeIterator{Header: Header{kind: KindRangeIterator}, Current: start, Step: step, Left: count}
	return ref(it)
}

// Type returns range_iterator.
func (*RangeIterator) Type() *Type { return rangeIteratorType }

// Walk counts the iterator.
func (*RangeIterator) Walk(w *Walker) { w.Bytes(32) }

// Next returns the next integer.
func (it *RangeIterator) Next(*Thread) (Value, error) {
	if it.Left == 0 {
		return Nil, nil
	}
	it.Left--
	it.Current += it.Step
	return Int64(it.Current - it.Step), nil
}

func (it *RangeIterator) fill(_ *Thread, room []Value) int {
	room = room[:min(uint64(len(room)), it.Left)]
	current, step := it.Current, it.Step
	for i := range room {
		room[i] = Int64(current)
		current += step
	}
	it.Current, it.Left = current, it.Left-uint64(len(room))
	return len(room)
}

// Remaining returns the number of integers left.
func (it *RangeIterator) Remaining() int { return int(min(it.Left, uint64(^uint(0)>>1))) }

// indexIterator iterates over an object that has only __getitem__.
type indexIterator struct {
	Header
	sequence Value
	index    int
}

func (*indexIterator) Type() *Type { return indexIteratorType }

func (it *indexIterator) Walk(w *Walker) {
	w.Bytes(32)
	w.Value(it.sequence)
}

func (it *indexIterator) Next(t *Thread) (Value, error) {
	if it.sequence.IsNil() {
		return Nil, nil
	}
	item, err := t.GetItem(it.sequence, Int(it.index))
	if Catch(err, IndexError) != nil || Catch(err, StopIteration) != nil {
		it.sequence = Nil
		return Nil, nil
	}
	it.index++
	return item, err
}
