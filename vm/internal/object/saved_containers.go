package object

import (
	"math"
	"math/bits"

	"github.com/capy/capy/vm/internal/algo/checked"
)

// emptyList returns a list of size items, which are yet to be set.
func (s *Snapshot) emptyList(size int) *List {
	if 0 < size && size <= maxInlineItems {
		return s.T.AllocList(size)
	}
	l := s.T.NewOwnList() // it can still be packed as it grows
	if size > 0 {
		s.Reserve(checked.Size(size, ValueSize))
		l.Items = make([]Value, size)
	}
	return l
}

// Describe gives the items.
func (l *List) Describe(s *Snapshot) {
	if n := s.Length(len(l.Items)); n != len(l.Items) {
		s.Reserve(checked.Size(n, ValueSize))
		l.Replace(make([]Value, n))
	}
	s.items(l.Items, Required)
}

// Describe gives the items, whose number was in the first mention.
func (tuple *Tuple) Describe(s *Snapshot) { s.items(tuple.Items(), Fixed) }

func (s *Snapshot) items(items []Value, link Link) {
	for i := range items {
		s.Link("", &items[i], link)
	}
}

// writePacked gives a list of numbers whole, so that it can be packed again as it is read.
func (s *Snapshot) writePacked(p *PackedList) {
	s.writeKind(numbersKind, p.Len())
	for i := range p.length {
		s.write(p.At(i), Required)
	}
}

func (s *Snapshot) readPacked(size int) Value {
	s.Require(size > 0)
	s.Reserve(checked.Size(size, wordSize))
	var p *PackedList
	for i := range uint64(size) {
		s.Require(len(s.data) > 0 && !s.startsObject())
		item := s.read(Required)
		if s.Require(isPackable(item)); p == nil {
			p = s.T.AllocList(0).packZeros(s.T, item.p, size, widthLogOf(item))
		}
		if !p.Fits(item) {
			s.Require(item.p == p.tag)
			wider := p.withRoom(p.room, widthLogOf(item))
			s.Must(p.widenInto(s.T, &wider))
			*p = wider
		}
		p.Set(i, item)
	}
	return p.Value()
}

// describeHash gives the hash of a key, unless it is an int or a str. So restoring calls no __hash__.
func (s *Snapshot) describeHash(key Value, hash *int64) {
	switch kind := key.Kind(); {
	case kind != KindStr && kind != KindInt:
		Numbers(s, hash)
		s.noteKey(key, *hash)
	case s.r == nil:
	case kind == KindStr:
		*hash = key.ExactStr().Hash()
	default:
		*hash = HashInt(key.Int64())
	}
}

// Describe gives the entries in order, and where CPython would have them if that can show.
func (d *Dict) Describe(s *Snapshot) {
	n := s.Length(d.Len())
	if s.r != nil {
		d.restoreEntries(s, n)
	}
	for i := 0; i < len(d.entries) && s.r == nil; i++ {
		entry := &d.entries[i]
		if entry.key.IsNil() {
			continue
		}
		s.Link("<key>", &entry.key, Required)
		if s.describeHash(entry.key, &entry.hash); s.listing != nil && entry.key.Kind() == KindStr {
			s.listing.addEntry(entry.key.ExactStr().text, entry.value)
		} else {
			s.Link("", &entry.value, Required)
		}
	}
	d.describeLayout(s)
}

func (d *Dict) restoreEntries(s *Snapshot, n int) {
	if len(d.entries) > 0 || d.layout != nil || d.filled > 0 || cap(d.entries) < n {
		s.Reserve(checked.Size(n, dictEntrySize+wordSize))
		d.Clear()
		d.allocate(nil, n)
	}
	for range n {
		entry := dictEntry{key: s.read(Required)}
		s.describeHash(entry.key, &entry.hash)
		entry.value = s.read(Required)
		if d.entries = append(d.entries, entry); d.index != nil {
			s.step(d.link(entry.hash, len(d.entries)))
		}
	}
	d.live = int32(n)
}

func (d *Dict) describeLayout(s *Snapshot) {
	const inOrder, isReordered, hasLayout = 0, 1, 2
	form := inOrder
	if d.layout != nil {
		form = hasLayout
	} else if d.aux == reordered {
		form = isReordered
	}
	if Within(s, &form, inOrder, hasLayout); s.r != nil && form == isReordered {
		d.markReordered()
	} else if s.r != nil && form == hasLayout {
		s.Reserve(dictLayoutSize + 4*d.Len())
		d.layout = &dictLayout{placeOf: make([]int32, d.Len())}
	}
	if form != hasLayout {
		return
	}
	l, least := d.layout, int32(0)
	Within(s, &l.end, 0, math.MaxInt32/2)
	Within(s, &l.wasted, 0, math.MaxInt32/2)
	Within(s, &l.sizeLog, leastSizeLog, 31)
	s.Flags(&l.isMixed)
	for at := d.NextAt(0); at >= 0; at = d.NextAt(at + 1) {
		gap := int32(d.placeOfEntry(at)) - least
		if Within(s, &gap, 0, l.end-least); s.r != nil {
			l.placeOf[at] = least + gap
		}
		least += gap
	}
}

// IsLike holds for mutable sets, and for frozensets of one size.
func (set *Set) IsLike(other Object) bool {
	theirs := other.(*Set)
	return set.frozen == theirs.frozen && (!set.frozen || len(set.table) == len(theirs.table))
}

// Describe gives CPython's table, which decides the order of the elements now and after any change.
func (set *Set) Describe(s *Snapshot) {
	link := Optional // a place that is not free may have lost its element
	size, filled, wasFrozen := len(set.table), set.filled, set.frozen
	if s.Flags(&set.frozen); set.frozen && !s.isChange {
		link |= Fixed
	}
	s.Require(!s.isChange || set.frozen == wasFrozen)
	s.Counts(&size, &set.finger)
	if filled = s.Length(filled); s.r != nil {
		s.Require(size == 0 && filled == 0 || size >= minSetTable && bits.OnesCount(uint(size)) == 1 && filled < size)
		s.Reserve(checked.Size(size, setEntrySize))
		if set.table, set.live, set.filled, set.hash = nil, 0, filled, 0; size > 0 {
			set.table = make([]setEntry, size)
		}
	}
	for next := 0; filled > 0; filled-- {
		gap := 0
		for s.r == nil && set.table[next+gap] == (setEntry{}) {
			gap++
		}
		Within(s, &gap, 0, size-next-1)
		entry := &set.table[next+gap]
		next += gap + 1
		if s.Link("<element>", &entry.key, link); !entry.key.IsNil() {
			s.describeHash(entry.key, &entry.hash)
		}
		if s.r != nil && entry.key.IsNil() {
			entry.hash = setTombstone
		} else if s.r != nil {
			set.live++
		}
	}
}

// Describe gives the content.
func (b *ByteArray) Describe(s *Snapshot) { s.Bytes(&b.Content) }

// Describe gives the two parts.
func (c *Complex) Describe(s *Snapshot) {
	re, im := real(c.Number), imag(c.Number)
	if s.Floats(&re, &im); s.r != nil {
		c.Number = complex(re, im)
	}
}

// Integer describes an exact int.
func (s *Snapshot) Integer(name string, p *Value) {
	s.Value(name, p)
	s.Require(p.Kind() == KindInt || p.Kind() == KindBigInt)
}

// Describe gives the start, stop and step.
func (r *Range) Describe(s *Snapshot) {
	s.Integer("start", &r.start)
	s.Integer("stop", &r.stop)
	if s.Integer("step", &r.step); s.r != nil {
		s.Require(r.step != Int(0))
		made, err := s.T.newRange(r.start, r.stop, r.step)
		s.Must(err)
		r.length = Self[*Range](made).length
	}
}

// Describe gives the start, stop and step.
func (slice *Slice) Describe(s *Snapshot) {
	s.Link("start", &slice.Start, Fixed)
	s.Link("stop", &slice.Stop, Fixed)
	s.Link("step", &slice.Step, Fixed)
}

// Describe gives the dict, and what is shown of it.
func (view *DictView) Describe(s *Snapshot) {
	s.Link("mapping", &view.Owner, Fixed)
	s.Expect(view.Owner, DictType)
	OneOf(s, &view.Part, DictKeys, DictValues, DictItems)
}

func (p *mappingProxy) Describe(s *Snapshot) { s.Link("<mapping>", &p.mapping, Fixed) }

func (v *memoryView) Describe(s *Snapshot) {
	const largest = math.MaxInt32 // so that no product overflows
	s.Link("obj", &v.source, Optional|Fixed)
	Within(s, &v.start, -largest, largest)
	Numbers(s, &v.stride)
	Within(s, &v.count, 0, largest)
	Numbers(s, &v.format)
	s.Flags(&v.readOnly, &v.isHashed)
	Numbers(s, &v.hash)
	s.Require(v.format.size() > 0 && (v.count <= 1 || v.stride != 0 && -largest <= v.stride && v.stride <= largest))
	s.Require(v.count == 0 || min(v.start, v.start+(v.count-1)*v.stride) >= 0)
	Pointer(s, "shape", &v.shape, Optional|Fixed)
	s.Check(func() bool {
		size := v.format.size()
		for i := 0; v.shape != nil && i < v.shape.Len(); i++ {
			length := v.shape.At(i)
			if size = checked.Size(size, int(length.Int64())); !length.IsInt() || length.Int64() <= 0 || size > largest {
				return false
			}
		}
		return v.dimensions() <= maxDimensions && (v.dimensions() > 0 || v.count == 1)
	})
	s.Check(func() bool {
		lockOf(v.source).countView(1)
		_, isBuffer := As[Buffer](v.source)
		_, isWritable := As[WritableBuffer](v.source)
		_, isView := As[*memoryView](v.source)
		return v.source.IsNil() || isBuffer && !isView && (isWritable || v.readOnly)
	})
}
