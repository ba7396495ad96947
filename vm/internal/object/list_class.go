package object

import (
	"math"
	"math/bits"
	"slices"

	"github.com/capy/capy/vm/internal/algo/checked"
)

type listClass struct{}

func (listClass) Define(b *TypeBuilder) {
	b.Traits(Sequence | MatchSelf)
	b.Generic()
	b.New(AnyArguments, func(t *Thread, _ Value, _ []Value) (Value, error) { return t.AllocList(0).Value(), nil })
	b.Init("iterable=, /", func(t *Thread, self Value, a []Value) error {
		if len(self.AsList().Items) > 0 {
			self.AsList().Replace(nil)
		}
		return self.AsList().Extend(t, a[0].Or(EmptyTuple))
	})
	b.class.shortcut = func(t *Thread, _ Value, a []Value) (Value, error) {
		if a[0].IsPackedList() {
			return a[0].AsPacked().Copy(t)
		}
		l, err := t.ToList(a[0].Or(EmptyTuple))
		return l.Value(), err
	}
	defineListOperators(b)
	defineListSearching(b)
	b.Method("append", "object, /", func(t *Thread, self Value, a []Value) (Value, error) {
		return None, t.AppendTo(self, a[0])
	}).Shortcut = ShortcutListAppend
	b.Method("extend", "iterable, /", func(t *Thread, self Value, a []Value) (Value, error) {
		return None, listExtend(t, self, a[0])
	})
	b.Method("insert", "index, object, /", func(t *Thread, self Value, a []Value) (Value, error) {
		index, err := t.ToInt(a[0])
		if err != nil {
			return Nil, err
		}
		return None, self.AsList().Insert(t, index, a[1])
	})
	b.Method("pop", "index=, /", listPop).Quick = quickListPop
	b.Method("clear", "", func(_ *Thread, self Value, _ []Value) (Value, error) {
		if p := self.AsPacked(); p != nil {
			p.become(nil)
		}
		self.AsList().Replace(nil)
		return None, nil
	})
	b.Method("copy", "", func(t *Thread, self Value, _ []Value) (Value, error) {
		return self.ListToRead().slice(t, Bounds{Stop: math.MaxInt, Step: 1})
	})
	b.Method("reverse", "", func(t *Thread, self Value, _ []Value) (Value, error) {
		slices.Reverse(self.AsList().Items)
		return None, t.Tick(len(self.AsList().Items) >> 1)
	})
	b.Method("sort", "*, key=, reverse=", func(t *Thread, self Value, a []Value) (Value, error) {
		reverse, err := t.Flag(a[1], false)
		if err != nil {
			return Nil, err
		}
		return None, self.AsList().Sort(t, a[0], reverse)
	})
	b.Method("__reversed__", "", func(t *Thread, self Value, _ []Value) (Value, error) {
		return t.NewReverseIterator(self), nil
	})
}

func defineListOperators(b *TypeBuilder) {
	b.GetItem, b.SetItem, b.Concat, b.Repeat = listGetItem, listSetItem, listConcat, listRepeat
	b.DelItem = func(t *Thread, self, key Value) error { return listSetItem(t, self, key, Nil) }
	b.Len = func(_ *Thread, self Value) (int, error) { return (*List)(self.Unwrap().Pointer()).Len(), nil }
	b.Iter = func(t *Thread, self Value) (Value, error) { return t.NewSequenceIterator(self), nil }
	b.Repr = func(t *Thread, self Value) (Value, error) {
		if p := self.AsPacked(); p != nil {
			return p.repr(t)
		}
		return t.ReprItems(self, &self.AsList().Items, "[", "]", "[...]")
	}
	b.Compare = listCompare
	b.InPlace[OpAdd] = func(t *Thread, self, other Value) (Value, error) { return self, listExtend(t, self, other) }
	b.InPlace[OpMul] = func(t *Thread, self, times Value) (Value, error) {
		count, err := t.RepeatCount(times)
		if err != nil {
			return Nil, err
		}
		if len(self.AsList().Items) == 0 {
			return self, t.Aborted()
		}
		repeated, err := listRepeat(t, self, count)
		if err != nil {
			return Nil, err
		}
		if made := t.Hold(repeated).ExactList(); t.Aborted() == nil {
			self.AsList().Replace(made.detachItems())
		}
		return self, t.Aborted()
	}
}

func listCompare(t *Thread, self, other Value, op CompareOp) (Value, error) {
	left, right := self.ListToRead(), other.ListToRead()
	switch {
	case right == nil:
		return NotImplemented, nil
	case left.Len() != right.Len() && (op == OpEq || op == OpNe):
		return Bool(op == OpNe), nil
	case packedOf(left, right) != nil:
		return comparePacked(t, left, right, op)
	}
	return sequenceCompare(t, &left.Items, &right.Items, op)
}

func defineListSearching(b *TypeBuilder) {
	b.Contains = func(t *Thread, self, item Value) (bool, error) {
		return sequenceContains(t, self.ListToRead(), item)
	}
	b.Method("count", "value, /", func(t *Thread, self Value, a []Value) (Value, error) {
		return sequenceCount(t, self.ListToRead(), a[0])
	})
	b.Method("index", "value, start=, stop=, /", func(t *Thread, self Value, a []Value) (Value, error) {
		return sequenceIndex(t, self.ListToRead(), a, "list")
	})
	b.Method("remove", "value, /", func(t *Thread, self Value, a []Value) (Value, error) {
		l := self.AsList()
		at, err := sequenceFind(t, &l.Items, a[0], 0, math.MaxInt)
		if at < 0 && err == nil {
			return Nil, t.ValueErrorf("list.remove(x): x not in list")
		}
		if at >= 0 && at < len(l.Items) {
			l.cut(t, at, at+1)
		}
		return None, err
	})
}

func listExtend(t *Thread, self, iterable Value) error {
	if iterable == self {
		iterable = self.Unwrap()
	}
	return self.AsList().Extend(t, iterable)
}

func listPop(t *Thread, self Value, a []Value) (Value, error) {
	l := self.AsList()
	if last := len(l.Items) - 1; a[0].IsNil() && last >= 0 {
		item := l.Items[last]
		l.Truncate(t, last)
		return item, nil
	}
	index, err := t.ToIntOr(a[0], -1)
	if err != nil {
		return Nil, err
	}
	index, ok := FitIndex(index, len(l.Items))
	switch {
	case ok:
		item := l.Items[index]
		l.cut(t, index, index+1)
		return item, nil
	case len(l.Items) == 0:
		return Nil, t.Errorf(IndexError, "pop from empty list")
	}
	return Nil, t.Errorf(IndexError, "pop index out of range")
}

// Insert puts v before an index, which is clipped as list.insert does.
func (l *List) Insert(t *Thread, index int, v Value) error {
	at := clipBound(index, len(l.Items), 0, len(l.Items))
	return l.splice(t, at, at, []Value{v})
}

// cut removes the items in [start, stop).
func (l *List) cut(t *Thread, start, stop int) {
	const minQueue = 32
	if start == 0 && stop == 1 && len(l.Items) > minQueue {
		l.dropFirst(t)
		return
	}
	if moved := len(l.Items) - stop; moved > 0 {
		t.Spend(moved >> 3)
		copy(l.Items[start:], l.Items[stop:])
	}
	l.Truncate(t, len(l.Items)-(stop-start))
}

// dropFirst lets a list serve as a queue, in amortised constant time. The room
// that it steps over is not counted, so the items move to a new array whenever
// the capacity reaches a round number, before that room is a quarter of the whole.
func (l *List) dropFirst(t *Thread) {
	l.Items[0] = Nil
	l.Items = l.Items[1:]
	round := 1 << (bits.Len(uint(cap(l.Items))) - 3)
	if cap(l.Items)&(round-1) == 0 {
		size := min(len(l.Items)/round*round+round, cap(l.Items))
		t.Charge(size * ValueSize)
		t.Spend(size >> 1)
		l.Items = append(make([]Value, 0, size), l.Items...)
	}
}

// Truncate keeps the first n items, and gives back room that is mostly unused.
func (l *List) Truncate(t *Thread, n int) {
	const smallCapacity = 1024
	if n == len(l.Items)-1 {
		l.Items[n] = Nil
	} else {
		clear(l.Items[n:])
	}
	l.Items = l.Items[:n]
	if size := cap(l.Items); size > smallCapacity && n < size/8 {
		t.Charge(2 * n * ValueSize)
		l.Items = append(make([]Value, 0, 2*n), l.Items...)
	}
}

// splice replaces [start, stop) with items, which must not be the list's own.
func (l *List) splice(t *Thread, start, stop int, items []Value) error {
	if extra := len(items) - (stop - start); extra < 0 {
		l.cut(t, stop+extra, stop)
	} else if extra > 0 {
		if err := l.Grow(t, extra); err != nil {
			return err
		}
		l.Items = l.Items[:len(l.Items)+extra]
		t.Spend(copy(l.Items[stop+extra:], l.Items[stop:]) >> 3)
	}
	return t.Tick(copy(l.Items[start:], items) >> 2)
}

// sizedList returns a list of n items that the caller must set at once. It is not held.
func (t *Thread) sizedList(n int) (*List, error) {
	if err := t.Reserve(listSize + checked.Size(max(n, firstItems), ValueSize)); err != nil {
		return nil, err
	}
	return t.pools.allocList(n), nil
}

func (l *List) slice(t *Thread, bounds Bounds) (Value, error) {
	start, _, count := bounds.Fit(l.Len())
	if l.IsPacked() {
		return l.Packed().gather(t, 1, stretch{l, start, bounds.Step, count})
	}
	result, err := t.sizedList(count)
	if err != nil {
		return Nil, err
	}
	return result.Value(), copyStrided(t, result.Items, l.Items, start, bounds.Step)
}

func listGetItem(t *Thread, self, key Value) (Value, error) {
	l := self.ListToRead()
	index, bounds, err := sequenceKey(t, key, "list")
	if err != nil {
		return Nil, err
	}
	if bounds.Step != 0 {
		return l.slice(t, bounds)
	}
	if index, ok := FitIndex(index, l.Len()); ok {
		return l.At(index), nil
	}
	return Nil, t.Errorf(IndexError, "list index out of range")
}

// listSetItem deletes when value is Nil.
func listSetItem(t *Thread, self, key, value Value) error {
	if p := self.AsPacked(); p != nil && !value.IsNil() {
		if done, err := p.assign(t, key, value); done {
			return err
		}
	}
	l := self.AsList()
	index, bounds, err := sequenceKey(t, key, "list")
	index, inRange := FitIndex(index, len(l.Items))
	switch {
	case err != nil:
		return err
	case bounds.Step != 0 && value.IsNil():
		l.deleteSlice(t, bounds)
	case bounds.Step != 0:
		return l.assignSlice(t, bounds, value)
	case !inRange:
		return t.Errorf(IndexError, "list assignment index out of range")
	case value.IsNil():
		l.cut(t, index, index+1)
	default:
		l.Items[index] = value
	}
	return nil
}

func (l *List) deleteSlice(t *Thread, bounds Bounds) {
	start, _, count := bounds.Fit(len(l.Items))
	step := bounds.Step
	if count == 0 {
		return
	}
	if step < 0 {
		start, step = start+(count-1)*step, -step
	}
	last, kept := start+(count-1)*step, start
	for at := start; at < last && step > 1; at += step {
		kept += copy(l.Items[kept:], l.Items[at+1:at+step])
	}
	t.Spend((last - start) >> 1)
	l.cut(t, kept, last+1)
}

func (l *List) assignSlice(t *Thread, bounds Bounds, value Value) (err error) {
	items, isPlain := value.UnpackedItems()
	if !value.IsIterable() {
		return t.TypeErrorf("must assign iterable to extended slice")
	}
	defer t.Release(t.Mark())
	if !isPlain || value.ExactList() == l {
		if items, err = t.Items(value); err != nil {
			return err
		}
	}
	start, _, count := bounds.Fit(len(l.Items))
	if bounds.Step == 1 {
		return l.splice(t, start, start+count, items)
	}
	if len(items) != count {
		return t.ValueErrorf("attempt to assign sequence of size %d to extended slice of size %d", len(items), count)
	}
	for i, item := range items {
		l.Items[start+i*bounds.Step] = item
	}
	return t.Tick(count)
}

func listConcat(t *Thread, self, other Value) (Value, error) {
	left, right := self.ListToRead(), other.ListToRead()
	if right == nil {
		return Nil, t.TypeErrorf(`can only concatenate list (not "%s") to list`, other.TypeName())
	}
	if p := packedOf(left, right); p != nil {
		return p.gather(t, 1, left.whole(), right.whole())
	}
	result, err := t.sizedList(len(left.Items) + len(right.Items))
	if err != nil {
		return Nil, err
	}
	return result.Value(), copyBoth(t, result.Items, left.Items, right.Items)
}

func listRepeat(t *Thread, self Value, count int) (Value, error) {
	if p := self.AsPacked(); p != nil {
		return p.gather(t, count, p.whole())
	}
	items := self.AsList().Items
	if FastPaths && len(items) == 1 && count >= minPacked && isPackable(items[0]) {
		return t.newPackedList(items[0], count)
	}
	result, err := t.sizedList(checked.Size(count, len(items)))
	if err != nil {
		return Nil, err
	}
	return result.Value(), fillRepeated(t, result.Items, items)
}

var listReverseIteratorType = NewIteratorType("list_reverseiterator")

type listReverseIterator struct {
	Header
	list *List
	left int
}

// NewReverseIterator returns reversed(list), for a list or an instance of a subclass.
func (t *Thread) NewReverseIterator(list Value) Value {
	t.Charge(32)
	it := Make[listReverseIterator](t)
	it.list, it.left = list.ListToRead(), list.ListToRead().Len()
	return ref(it)
}

func (*listReverseIterator) Type() *Type { return listReverseIteratorType }

func (it *listReverseIterator) Remaining() int {
	if it.left > it.list.Len() {
		return 0
	}
	return it.left
}

func (it *listReverseIterator) Fill(_ *Thread, room []Value) int {
	room = room[:min(len(room), it.Remaining())]
	for i := range room {
		room[i] = it.list.At(it.left - 1 - i)
	}
	it.left -= len(room)
	return len(room)
}

func (it *listReverseIterator) Next(*Thread) (Value, error) {
	if it.left = it.Remaining(); it.left == 0 {
		return Nil, nil
	}
	it.left--
	return it.list.At(it.left), nil
}
