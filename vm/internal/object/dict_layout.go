package object

import (
	"math/bits"
	"slices"
)

// A loop that swaps one key for another goes on from its place in CPython's
// table, so what it sees depends on when that table closes its gaps. Ours grows
// at other times. This file follows CPython's, as experiments show it, beside ours.

// tableShape is the state of CPython's table, apart from its keys.
type tableShape struct {
	// wasted counts the places that were taken by keys which are gone.
	wasted  int32
	sizeLog uint8
	// isMixed is set once there has been a key that is not exactly a str.
	isMixed bool
}

const leastSizeLog = 3

// places returns how many keys can be added, in all, before the table is made anew.
func (s tableShape) places() int { return int(int64(2) << s.sizeLog / 3) }

// shapeFor returns the least table of at least this size.
func shapeFor(size int, isMixed bool) tableShape {
	return tableShape{sizeLog: uint8(max(bits.Len(uint(max(size, 1)-1)), leastSizeLog)), isMixed: isMixed}
}

// shapeToHold returns the least table with places for count keys.
func shapeToHold(count int, isMixed bool) tableShape { return shapeFor((3*count+1)/2, isMixed) }

// shapeAfterGrowth returns the table that replaces a full one.
func shapeAfterGrowth(count int, isMixed bool) tableShape { return shapeFor(3*count, isMixed) }

// dictLayout is where CPython would have a dict's entries. Only a dict that has
// lost a key, or was sized ahead unusually, has one: the keys tell the rest.
type dictLayout struct {
	// placeOf has the place of each entry, and never descends. It is nil while each is at its position.
	placeOf []int32
	// end is the place of the next new key.
	end int32
	tableShape
}

const dictLayoutSize = 48

// reordered, as a dict's aux, says that it belongs to an OrderedDict or a cache, which need no layout.
const reordered = 1

func (d *Dict) markReordered() { d.aux, d.layout = reordered, nil }

// shape returns the shape of the table, which takes a pass over the keys if there is no layout.
func (d *Dict) shape() tableShape {
	if d.layout != nil {
		return d.layout.tableShape
	}
	other := slices.IndexFunc(d.entries, func(entry dictEntry) bool { return entry.key.Kind() != KindStr })
	shape := shapeToHold(d.Len(), other >= 0)
	if other > 0 { // the first such key made the table anew
		shape.sizeLog = max(shape.sizeLog, shapeAfterGrowth(other, true).sizeLog)
	}
	return shape
}

// takeShape gives this shape to a dict that has just been filled.
func (d *Dict) takeShape(t *Thread, shape tableShape) {
	if d.layout == nil && d.aux != reordered && d.shape() != shape {
		t.Charge(dictLayoutSize)
		d.layout = &dictLayout{end: int32(len(d.entries)), tableShape: shape}
	}
}

// SizedFor notes that d, which has just been filled, is a display of count keys, some perhaps equal.
func (d *Dict) SizedFor(t *Thread, count int) {
	const leastSized, mostSized = 6, 15 // other displays grow key by key
	if leastSized <= count && count <= mostSized {
		d.takeShape(t, shapeToHold(count, d.shape().isMixed))
	}
}

// noteDeletion comes before an entry is deleted.
func (d *Dict) noteDeletion() {
	if d.aux == reordered {
		return
	}
	if d.layout == nil {
		d.layout = &dictLayout{end: int32(len(d.entries)), tableShape: d.shape()}
	}
	d.layout.wasted++
}

func (l *dictLayout) isFull(d *Dict) bool { return d.Len()+int(l.wasted) >= l.places() }

// wantsRebuild reports whether closing CPython's gaps is near, and would be slow with all of ours.
func (l *dictLayout) wantsRebuild(d *Dict) bool {
	return l.isFull(d) && len(d.entries) > 2*d.Len()+2*maxScanned
}

// list makes placeOf as long as d's entries.
func (l *dictLayout) list(d *Dict) {
	if l.placeOf == nil {
		l.placeOf = make([]int32, len(d.entries), cap(d.entries))
		for at := range l.placeOf {
			l.placeOf[at] = int32(at)
		}
	}
	l.placeOf = l.placeOf[:len(d.entries)]
}

// add comes before key is appended to d.
func (l *dictLayout) add(d *Dict, key Value) {
	l.list(d)
	if isMixed := l.isMixed || key.Kind() != KindStr; isMixed != l.isMixed || l.isFull(d) {
		l.tableShape, l.end = shapeAfterGrowth(d.Len(), isMixed), 0
		for at := range d.entries {
			if l.placeOf[at] = l.end; !d.entries[at].key.IsNil() {
				l.end++
			}
		}
	}
	l.placeOf = append(l.placeOf, l.end)
	l.end++
}

// closeGaps comes before d drops its deleted entries.
func (l *dictLayout) closeGaps(d *Dict) {
	l.list(d)
	kept := l.placeOf[:0]
	if cap(kept) > 4*(d.Len()+maxScanned) {
		kept = make([]int32, 0, 2*d.Len())
	}
	for at, place := range l.placeOf {
		if !d.entries[at].key.IsNil() {
			kept = append(kept, place)
		}
	}
	l.placeOf = kept
}

// placeOfEntry returns where CPython would have the entry at a position.
func (d *Dict) placeOfEntry(at int) int {
	if d.layout == nil || d.layout.placeOf == nil {
		return at
	}
	return int(d.layout.placeOf[at])
}

// endPlace returns the place after the last that has been used.
func (d *Dict) endPlace() int {
	if d.layout == nil {
		return len(d.entries)
	}
	return int(d.layout.end)
}

// positionFrom returns the first position whose place is not before this one. guess is tried first.
func (d *Dict) positionFrom(place, guess int) int {
	if d.layout == nil || d.layout.placeOf == nil {
		return min(place, len(d.entries))
	}
	placeOf := d.layout.placeOf[:len(d.entries)]
	if uint(guess) < uint(len(placeOf)) && int(placeOf[guess]) >= place && (guess == 0 || int(placeOf[guess-1]) < place) {
		return guess
	}
	at, _ := slices.BinarySearch(placeOf, int32(place))
	return at
}

// shapeForMerge returns the table that is made anew for merging other into d, if one is.
func (d *Dict) shapeForMerge(other *Dict) (shape tableShape, isNew bool) {
	if other.live <= d.live {
		return shape, false
	}
	theirs := other.shape()
	if d.live == 0 && other.endPlace() == other.Len() && theirs.sizeLog == shapeToHold(other.Len(), false).sizeLog {
		return theirs, true
	}
	ours := d.shape()
	isUnused := d.live == 0 && d.layout == nil
	return shapeToHold(d.Len()+other.Len(), ours.isMixed || theirs.isMixed), isUnused || ours.places() < other.Len()
}

// keepsGapsInCopy reports whether the copy method would copy the table as it is.
func (d *Dict) keepsGapsInCopy() bool {
	return d.live > 0 && d.aux != reordered && d.Len() >= 2*d.endPlace()/3
}
