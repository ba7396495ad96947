package object

import (
	"math/bits"

	"github.com/capy/capy/vm/internal/algo/checked"
	"github.com/capy/capy/vm/internal/meter"
)

// PackedList is a long list whose items are all machine ints, all floats or all bools. It is made
// by [0] * n and the like, or by appending to a private list. In place of a 16-byte Value for each
// item, it keeps only as many bits as the largest item needs, in words that the collector does not
// scan. Storing a larger int widens every item.
//
// The list stays packed while it is read, appended to and given values of the same type. Its Items
// is empty meanwhile, so Go code must get at the items through [Value.ExactList], [Value.AsList]
// or [Value.ExactItems], which unpack it for good.
//
// It is charged a word for each item, as in CPython, so that whether a program
// fits does not depend on its numbers.
//
// The fields take the place of an empty list's own four items, so each is a
// pointer and then a number, as a Value is.
type PackedList struct {
	List
	tag    *Header
	length uint64
	// first starts the words, which have room for so many items, each from its highest bit down.
	first *uint64
	room  uint64
	owner *Thread
	// An item has 1<<widthLog bits, and lacks so many of a word's.
	widthLog, lacks uint32
}

const (
	// minPacked is the length below which a list fits the processor's cache anyway.
	minPacked = 1 << 16
	// An int starts at a byte, to be widened less often. A bool needs a sign bit too.
	boolWidthLog, intWidthLog, wordWidthLog = 1, 3, 6
)

// NewOwnList returns the list of an empty display or a comprehension. Until Go
// code asks for its items, nothing holds them, so appending may pack it.
func (t *Thread) NewOwnList() *List {
	l := t.AllocList(0)
	l.flags = flagPrivate
	return l
}

// expose readies a private or packed list for Go code.
//
//go:noinline
func (l *List) expose() {
	if l.flags &^= flagPrivate; l.IsPacked() {
		l.Packed().unpack()
	}
}

func isPackable(v Value) bool { return v.IsImmediate() && !v.IsNone() }

// widthLogOf returns the least width that holds v.
func widthLogOf(v Value) uint32 {
	switch {
	case v.IsBool():
		return boolWidthLog
	case v.IsFloat():
		return wordWidthLog
	}
	magnitude := v.n ^ uint64(int64(v.n)>>63)
	return max(uint32(bits.Len(uint(bits.Len64(magnitude)))), intWidthLog)
}

func wordsFor(count uint64, widthLog uint32) int { return int((count<<widthLog + 63) >> 6) }

// withRoom returns p's fields with new words, all zero.
func (p *PackedList) withRoom(room uint64, widthLog uint32) PackedList {
	words := make([]uint64, wordsFor(room, widthLog))
	return PackedList{
		List: p.List, tag: p.tag, length: p.length, owner: p.owner,
		first: &words[0], room: room, widthLog: widthLog, lacks: 64 - 1<<widthLog,
	}
}

// packZeros makes l, which was allocated empty, a packed list of count zeros.
func (l *List) packZeros(t *Thread, tag *Header, count int, widthLog uint32) *PackedList {
	p := l.Packed()
	p.Items, p.tag, p.length, p.owner = nil, tag, uint64(count), t
	p.flags |= flagPacked
	*p = p.withRoom(p.length, widthLog)
	return p
}

func (t *Thread) newPackedList(item Value, count int) (Value, error) {
	if err := t.Reserve(checked.Size(count, wordSize)); err != nil {
		return Nil, err
	}
	p := t.pools.allocList(0).packZeros(t, item.p, count, widthLogOf(item))
	for i := range uint64(64) >> p.widthLog {
		p.Set(i, item)
	}
	words := p.words()
	for i := 0; i < len(words) && item.n != 0; i++ {
		if words[i] = words[0]; i%meter.CopyPiece == 0 && t.CheckClock() != nil {
			return Nil, t.Aborted()
		}
	}
	return p.Value(), t.Tick(count >> 2)
}

// pack packs a private list, if its items are all of one packable type.
func (l *List) pack(t *Thread) error {
	l.flags &^= flagPrivate
	tag := l.Items[0].p
	if !isPackable(l.Items[0]) {
		return nil
	}
	widthLog, isAlike := l.widthLogAs(tag)
	if !isAlike {
		return nil
	}
	if err := t.Reserve(len(l.Items) * wordSize); err != nil {
		return err
	}
	items := l.Items
	p := l.packZeros(t, tag, len(items), widthLog)
	for i, item := range items {
		p.Set(uint64(i), item)
	}
	return t.Tick(len(items))
}

// IsPacked reports whether l is a [PackedList] still.
func (l *List) IsPacked() bool { return l.flags&flagPacked != 0 }

// Len returns the number of items, packed or not.
func (l *List) Len() int {
	if l.IsPacked() {
		return int(l.Packed().length)
	}
	return len(l.Items)
}

// Position returns where the item at a Python index is, and whether there is one.
func (p *PackedList) Position(i int64) (uint64, bool) {
	at := uint64(i + i>>63&int64(p.length))
	return at, at < p.length
}

// At returns the item at a position, which must exist.
func (p *PackedList) At(i uint64) Value {
	bit := i << (p.widthLog & 63)
	return Value{p.tag, uint64(int64(*p.word(bit)<<(bit&63)) >> (p.lacks & 63))}
}

// Fits reports whether v can be an item as the list is now.
func (p *PackedList) Fits(v Value) bool {
	return v.p == p.tag && uint64(int64(v.n<<(p.lacks&63))>>(p.lacks&63)) == v.n
}

// Set stores a value that fits at a position within the room.
func (p *PackedList) Set(i uint64, v Value) {
	bit := i << (p.widthLog & 63)
	word := p.word(bit)
	*word = *word&^(^uint64(0)<<(p.lacks&63)>>(bit&63)) | v.n<<(p.lacks&63)>>(bit&63)
}

// HasRoom reports whether Push may add an item.
func (p *PackedList) HasRoom() bool { return p.length < p.room }

// Push appends a value that fits.
func (p *PackedList) Push(v Value) {
	p.Set(p.length, v)
	p.length++
}

// reshape gives the list at least this room and width. If the run ends first, it stays as it was.
func (p *PackedList) reshape(t *Thread, room uint64, widthLog uint32) error {
	if widthLog = max(widthLog, p.widthLog); room == p.room && widthLog == p.widthLog {
		return nil
	}
	// The old words are about to die, so only the difference must fit.
	if err := t.Reserve(checked.Size(int(room-p.room), wordSize)); err != nil {
		return err
	}
	t.Charge(len(p.words()) * wordSize)
	next := p.withRoom(room, widthLog)
	var err error
	if widthLog == p.widthLog {
		err = meter.Copy(&t.Meter, next.words(), p.words())
	} else {
		err = p.widenInto(t, &next)
	}
	if err != nil {
		return err
	}
	*p = next
	return t.Tick(int(p.length >> 2))
}

// widenInto skips zeros, since a table is mostly widened before it is filled.
func (p *PackedList) widenInto(t *Thread, wider *PackedList) error {
	perWord := uint64(64) >> p.widthLog
	for w, word := range p.words() {
		if w%(meter.CopyPiece/8) == 0 && t.CheckClock() != nil {
			return t.Aborted()
		}
		for i, end := uint64(w)*perWord, min(uint64(w+1)*perWord, p.length); word != 0 && i < end; i++ {
			wider.Set(i, p.At(i))
		}
	}
	return nil
}

// unpack leaves the list packed, and seemingly empty, if the run ends first. Code
// that changes something else by what it finds must look at Aborted or Tick before it does.
func (p *PackedList) unpack() {
	t, room := p.owner, int(p.room)
	if t.Aborted() != nil || t.Reserve(checked.Size(room, ValueSize-wordSize)) != nil {
		return
	}
	t.Charge(room * wordSize) // the words are about to die, so only the difference had to fit
	items := make([]Value, p.length, room)
	for i := range items {
		if items[i] = p.At(uint64(i)); i%meter.CopyPiece == 0 && t.CheckClock() != nil {
			return
		}
	}
	p.become(items)
}

// become makes p an ordinary list of these items.
func (p *PackedList) become(items []Value) {
	*p = PackedList{List: List{p.Header, items}}
	p.flags &^= flagPacked
}

// AsPacked returns v, which must not be Nil, if it is a packed list, or nil.
func (v Value) AsPacked() *PackedList {
	if v.p.flags&flagPacked != 0 {
		return (*List)(v.Pointer()).Packed()
	}
	return nil
}
