package object

import "github.com/capy/capy/vm/internal/meter"

// PackedList is a long list made as [0] * n is, for a sieve or a table. While it
// is only indexed, measured and given values of the same type, it keeps one word
// for each, which the collector need not scan. Its Items is empty meanwhile:
// [Value.ExactList] and [Value.AsList] unpack it for good.
type PackedList struct {
	List
	tag   *Header
	words []uint64
	owner *Thread
}

// minPacked is the length below which a list fits the processor's cache anyway.
const minPacked = 1 << 16

func (t *Thread) newPackedList(item Value, count int) (Value, error) {
	if err := t.Reserve(meter.Product(count, wordSize)); err != nil {
		return Nil, err
	}
	p := &PackedList{tag: item.p, words: make([]uint64, count), owner: t}
	p.kind, p.flags = KindList, flagPacked
	for i := 0; i < count && item.n != 0; i++ {
		if p.words[i] = item.n; i%meter.CopyPiece == 0 && t.CheckClock() != nil {
			return Nil, t.Aborted()
		}
	}
	return p.Value(), t.Tick(count >> 2)
}

// IsPacked reports whether l is a [PackedList] still.
func (l *List) IsPacked() bool { return l.flags&flagPacked != 0 }

// Len returns the number of items, packed or not.
func (l *List) Len() int {
	if l.IsPacked() {
		return len(l.Packed().words)
	}
	return len(l.Items)
}

// At returns the item at a Python index, or Nil if that is out of range.
func (p *PackedList) At(i int64) Value {
	if i += i >> 63 & int64(len(p.words)); uint64(i) < uint64(len(p.words)) {
		return Value{p.tag, p.words[i]}
	}
	return Nil
}

// Set stores v at a Python index, if that is in range and v has the type of the other items.
func (p *PackedList) Set(i int64, v Value) bool {
	if i += i >> 63 & int64(len(p.words)); uint64(i) < uint64(len(p.words)) && v.p == p.tag {
		p.words[i] = v.n
		return true
	}
	return false
}

// unpack leaves the list packed, and seemingly empty, if the run ends first. Code
// that changes something else by what it finds must look at Aborted or Tick before it does.
func (p *PackedList) unpack() {
	t := p.owner
	if t.Aborted() != nil || t.Reserve(len(p.words)*(ValueSize-wordSize)) != nil {
		return
	}
	t.Charge(len(p.words) * wordSize) // the words are about to die, so only the difference had to fit
	items := make([]Value, len(p.words))
	for i, word := range p.words {
		if items[i] = (Value{p.tag, word}); i%meter.CopyPiece == 0 && t.CheckClock() != nil {
			return
		}
	}
	p.Items, p.words, p.owner = items, nil, nil
	p.flags &^= flagPacked
}

// packedOf returns v if it is a packed list, or nil.
func packedOf(v Value) *PackedList {
	if v.p.kind == KindList && v.p.flags&flagPacked != 0 {
		return (*List)(v.Pointer()).Packed()
	}
	return nil
}

// assignSlice does p[slice] = source and reports true, if p can stay packed and keeps its length.
func (p *PackedList) assignSlice(t *Thread, slice *Slice, source Value) (bool, error) {
	for _, part := range [...]Value{slice.Start, slice.Stop, slice.Step} {
		if !part.IsInt() && !part.IsAbsent() {
			return false, nil
		}
	}
	bounds, err := slice.Bounds(t)
	if err != nil || source.p.kind != KindList || source.p == &p.Header {
		return false, nil
	}
	start, _, count := bounds.Fit(len(p.words))
	from := (*List)(source.Pointer())
	if from.Len() != count || from.IsPacked() && from.Packed().tag != p.tag {
		return false, nil
	}
	for _, item := range from.Items {
		if item.p != p.tag {
			return false, nil
		}
	}
	for i := range count {
		if from.IsPacked() {
			p.words[start+i*bounds.Step] = from.Packed().words[i]
		} else {
			p.words[start+i*bounds.Step] = from.Items[i].n
		}
		if i%meter.CopyPiece == meter.CopyPiece-1 && t.CheckClock() != nil {
			return true, t.Aborted()
		}
	}
	return true, t.Tick(count)
}
