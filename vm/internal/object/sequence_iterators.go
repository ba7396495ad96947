package object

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

// SequenceIteratorSize is in bytes.
const SequenceIteratorSize = 80

var (
	listIteratorType  = NewIteratorType("list_iterator")
	tupleIteratorType = NewIteratorType("tuple_iterator")
	indexIteratorType = NewIteratorType("iterator")
	rangeIteratorType = NewIteratorType("range_iterator")
)

// NewSequenceIterator returns an iterator over a list or tuple, or an instance of a subclass.
func (t *Thread) NewSequenceIterator(sequence Value) Value {
	t.Charge(SequenceIteratorSize)
	return Make[SequenceIterator](t).Start(sequence)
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

// StartOnList is Start for an exact list, and is small enough to inline.
func (it *SequenceIterator) StartOnList(list Value) Value {
	it.Header, it.Index = Header{kind: KindSequenceIterator}, 0
	it.source, it.own, it.Items = list, nil, &(*List)(list.Pointer()).Items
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

// ReportsAll makes it an [Accountable].
func (*SequenceIterator) ReportsAll() bool { return true }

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

// RestOfSequence returns the items that TakeFromSequence would give.
func (v Value) RestOfSequence() []Value {
	if v.p.kind != KindSequenceIterator {
		return nil
	}
	it := (*SequenceIterator)(v.Pointer())
	return (*it.Items)[min(it.Index, len(*it.Items)):]
}

// Fill gives the next items.
func (it *SequenceIterator) Fill(_ *Thread, room []Value) int {
	items := *it.Items
	n := copy(room, items[min(it.Index, len(items)):])
	if it.HasPacked() {
		n = len(it.source.AsPacked().Read(room, it.Index))
	}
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
	return Make[RangeIterator](t).Start(start, step, count)
}

// Start makes it a new iterator over count integers, and returns it.
func (it *RangeIterator) Start(start, step int64, count uint64) Value {
	*it = RangeIterator{Header: Header{kind: KindRangeIterator}, Current: start, Step: step, Left: count}
	return ref(it)
}

// Type returns range_iterator.
func (*RangeIterator) Type() *Type { return rangeIteratorType }

// Next returns the next integer.
func (it *RangeIterator) Next(*Thread) (Value, error) {
	if it.Left == 0 {
		return Nil, nil
	}
	it.Left--
	it.Current += it.Step
	return Int64(it.Current - it.Step), nil
}

// Fill gives the next integers.
func (it *RangeIterator) Fill(_ *Thread, room []Value) int {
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
