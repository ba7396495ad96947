package object

import (
	"slices"

	"github.com/capy/capy/vm/internal/algo/checked"
	"github.com/capy/capy/vm/internal/meter"
)

// Reading a packed list leaves it packed, since unpacking doubles what it is charged.

// ListToRead is [Value.AsList] for a caller that uses only Len and At, so that a packed list can stay so.
func (v Value) ListToRead() *List {
	if v.IsPackedList() {
		return &v.AsPacked().List
	}
	return v.AsList()
}

// IsPackedList reports whether v, which may be Nil, is a packed list.
func (v Value) IsPackedList() bool { return v.p != nil && v.p.flags&flagPacked != 0 }

// UnpackedItems is [Value.ExactItems] for a caller that can deal with any
// iterable. It reports false for a packed list.
func (v Value) UnpackedItems() ([]Value, bool) {
	switch h := v.p; {
	case h == nil:
	case h.kind == KindTuple:
		return (*Tuple)(v.Pointer()).Items(), true
	case h.kind == KindList && h.flags&flagPacked == 0:
		if h.flags&flagPrivate != 0 {
			h.flags &^= flagPrivate
		}
		return (*List)(v.Pointer()).Items, true
	}
	return nil, false
}

// ExactItem returns an item of an exact list or tuple, or Nil if there is none at that position.
func (v Value) ExactItem(at int) Value {
	if v.IsPackedList() {
		if p := v.AsPacked(); uint64(at) < p.length {
			return p.At(uint64(at))
		}
	} else if items, _ := v.ExactItems(); uint(at) < uint(len(items)) {
		return items[at]
	}
	return Nil
}

// At returns the item at a position, which must exist, packed or not.
func (l *List) At(at int) Value {
	if l.IsPacked() {
		return l.Packed().At(uint64(at))
	}
	return l.Items[at]
}

// Read fills room with the items from start on, as far as there are any, and returns that part of it.
func (p *PackedList) Read(room []Value, start int) []Value {
	room = room[:min(len(room), max(int(p.length)-start, 0))]
	tag, words, width, lacks := p.tag, p.words(), uint64(1)<<p.widthLog, p.lacks&63
	for i, bit := 0, uint64(start)*width; i < len(room); i, bit = i+1, bit+width {
		room[i] = Value{tag, uint64(int64(words[bit>>6]<<(bit&63)) >> lacks)}
	}
	return room
}

// stretch is count items of a list, a step apart.
type stretch struct {
	list               *List
	start, step, count int
}

func (l *List) whole() stretch { return stretch{l, 0, 1, l.Len()} }

// each passes the items from the first-th on to put, which must run no script code.
func (s stretch) each(t *Thread, first int, put func(i int, item Value)) error {
	for i := first; i < s.count; i++ {
		put(i, s.list.At(s.start+i*s.step))
		if i%meter.CopyPiece == meter.CopyPiece-1 && t.CheckClock() != nil {
			return t.Aborted()
		}
	}
	return t.Tick(s.count - first)
}

func (s stretch) copyTo(t *Thread, to []Value) error {
	return s.each(t, 0, func(i int, item Value) { to[i] = item })
}

// put stores items that fit, from a position on and a step apart.
func (p *PackedList) put(t *Thread, at, step int, items stretch) error {
	copied := 0
	if from := items.list; at == 0 && step == 1 && items.start == 0 && items.step == 1 && from.IsPacked() && from.Packed().widthLog == p.widthLog {
		words := items.count >> (wordWidthLog - p.widthLog)
		if err := meter.Copy(&t.Meter, p.words()[:words], from.Packed().words()); err != nil {
			return err
		}
		t.Spend(words >> 2)
		copied = words << (wordWidthLog - p.widthLog)
	}
	return items.each(t, copied, func(i int, item Value) { p.Set(uint64(at+i*step), item) })
}

// gather returns a new list of the parts, so many times over. They come from p,
// and perhaps from other lists. It is packed if it can be, and is not held.
func (p *PackedList) gather(t *Thread, times int, parts ...stretch) (Value, error) {
	count, widthLog, areAlike := 0, p.widthLog, true
	for _, part := range parts {
		width, isAlike := part.list.widthLogAs(p.tag)
		count, widthLog, areAlike = count+part.count, max(widthLog, width), areAlike && isAlike
	}
	count = checked.Size(count, times)
	var made *List
	var err error
	if count < minPacked || !areAlike {
		made, err = t.sizedList(count)
	} else if err = t.Reserve(checked.Size(count, wordSize)); err == nil {
		made = &t.pools.allocList(0).packZeros(t, p.tag, count, widthLog).List
	}
	for at, i := 0, 0; at < count && err == nil; i++ {
		part := parts[i%len(parts)]
		if made.IsPacked() {
			err = made.Packed().put(t, at, 1, part)
		} else {
			err = part.copyTo(t, made.Items[at:])
		}
		at += part.count
	}
	if err != nil {
		return Nil, err
	}
	return made.Value(), nil
}

// Copy returns a new list of the same items. It is not held.
func (p *PackedList) Copy(t *Thread) (Value, error) { return p.gather(t, 1, p.whole()) }

// packedOf returns one of two lists that is packed, or nil.
func packedOf(a, b *List) *PackedList {
	if a.IsPacked() {
		return a.Packed()
	} else if b.IsPacked() {
		return b.Packed()
	}
	return nil
}

// find is sequenceFind for a list that may be packed.
func (l *List) find(t *Thread, wanted Value, start, stop int) (int, error) {
	const stride = 1024
	// A comparison may change the list, and unpack it.
	for l.IsPacked() && start < min(stop, l.Len()) {
		p := l.Packed()
		if wanted.p != p.tag || wanted.IsFloat() {
			equal, err := t.Equal(p.At(uint64(start)), wanted)
			if err == nil {
				err = t.Tick(1)
			}
			if err != nil {
				return -1, err
			} else if equal {
				return start, nil
			}
			start++
			continue
		}
		at, end := start, min(stop, l.Len(), start+stride)
		for at < end && p.At(uint64(at)).n != wanted.n {
			at++
		}
		if err := t.Tick(1 + (at-start)>>1); err != nil {
			return -1, err
		} else if at < end {
			return at, nil
		}
		start = end
	}
	return sequenceFind(t, &l.Items, wanted, start, stop)
}

// comparePacked is sequenceCompare for lists of which either may be packed.
func comparePacked(t *Thread, a, b *List, op CompareOp) (Value, error) {
	same, err := skipSameWords(t, a, b)
	if err != nil {
		return Nil, err
	}
	for i := same; i < a.Len() && i < b.Len(); i++ {
		if x, y := a.At(i), b.At(i); x != y {
			if verdict, err := compareItems(t, x, y, op); !verdict.IsNil() || err != nil {
				return verdict, err
			}
		}
		if err := t.Tick(1); err != nil {
			return Nil, err
		}
	}
	return Ordered(op, a.Len()-b.Len()), nil
}

// skipSameWords counts leading items that two lists share, if they are packed alike.
func skipSameWords(t *Thread, a, b *List) (int, error) {
	const stride = 64
	if !a.IsPacked() || !b.IsPacked() || a.Packed().tag != b.Packed().tag || a.Packed().widthLog != b.Packed().widthLog {
		return 0, nil
	}
	x, y, perWordLog := a.Packed().words(), b.Packed().words(), wordWidthLog-a.Packed().widthLog
	at := 0
	for end := min(a.Len(), b.Len()) >> perWordLog; at+stride <= end && slices.Equal(x[at:at+stride], y[at:at+stride]); at += stride {
		if err := t.Tick(stride / 2); err != nil {
			return 0, err
		}
	}
	return at << perWordLog, nil
}

// repr needs no care for cycles or changes, since the items are numbers.
func (p *PackedList) repr(t *Thread) (Value, error) {
	b, separator := t.NewBuilder(), "["
	for i := range p.length {
		b.Add(separator)
		if err := b.AddRepr(p.At(i)); err != nil {
			return Nil, err
		}
		separator = ", "
	}
	b.Add("]")
	return b.Str()
}
