package object

import (
	"math"

	"github.com/capy/capy/vm/internal/algo/wtf8"
)

func catalogIterators(c *Catalog) {
	c.Kind("sequence iterator", &SequenceIterator{Header: Header{kind: KindSequenceIterator}})
	c.Kind("range iterator", &RangeIterator{Header: Header{kind: KindRangeIterator}})
	c.Kind("str iterator", &StrIterator{Header: Header{kind: KindStrIterator}})
	c.Kind("dict iterator", &DictIterator{Header: Header{kind: KindDictIterator}})
	c.Kind("enumerate", &Enumerator{Header: Header{kind: KindEnumerator}})
	c.Kind("long range iterator", &longRangeIterator{})
	c.Kind("index iterator", &indexIterator{})
	c.Kind("reversed list", &listReverseIterator{})
	c.Kind("set iterator", &setIterator{})
	c.Kind("bytes iterator", &bytesIterator{})
	c.Kind("memory iterator", &memoryIterator{})
	c.Classes("", listIteratorType, tupleIteratorType, indexIteratorType, rangeIteratorType, longRangeIteratorType, strIteratorType,
		strASCIIIteratorType, listReverseIteratorType, setIteratorType, bytesIteratorType, byteArrayIteratorType, memoryIteratorType)
	c.Classes("", dictIteratorTypes[:]...)
	c.Classes("", dictReverseIteratorTypes[:]...)
}

// Describe gives the sequence and the next index. A loop over a display has a tuple made for it.
func (it *SequenceIterator) Describe(s *Snapshot) {
	source, index := it.source, it.Index
	if source == EmptyTuple {
		source = s.T.NewTuple(it.own...)
	}
	s.Link("<sequence>", &source, Fixed)
	s.Counts(&index)
	s.Then(Loading, func() {
		kind, header := source.Unwrap().Kind(), it.Header
		s.Require(kind == KindList || kind == KindTuple)
		it.Start(source)
		it.Header, it.Index = header, index
	})
}

// Describe gives the next number, the step, and how many are left.
func (it *RangeIterator) Describe(s *Snapshot) {
	Numbers(s, &it.Current, &it.Step)
	Numbers(s, &it.Left)
}

// Describe gives the str and the next index.
func (it *StrIterator) Describe(s *Snapshot) {
	Pointer(s, "<str>", &it.source, Fixed)
	if Within(s, &it.index, 0, it.source.length); s.r == nil {
		return
	}
	if it.offset = it.index; !it.source.IsASCII() {
		it.offset = 0
		for range it.index {
			_, size := wtf8.DecodeValid(it.source.text[it.offset:])
			it.offset += size
		}
		s.step(it.index >> 2)
	}
}

// Describe gives the dict, and the place that CPython's iterator would be at.
func (it *DictIterator) Describe(s *Snapshot) {
	Pointer(s, "<dict>", &it.dict, Optional)
	place := it.place
	if d := it.dict; s.w != nil && d != nil && d.layout == nil && d.Len() < len(d.entries) { // its gaps are not saved
		s.step(len(d.entries))
		for _, entry := range d.entries[:min(it.place, len(d.entries))] {
			if entry.key.IsNil() {
				place--
			}
		}
	}
	if Within(s, &place, 0, math.MaxInt32); s.r != nil {
		it.place, it.guess = place, 0
	}
	Within(s, &it.size, -1, math.MaxInt32)
	Within(s, &it.left, 0, math.MaxInt32)
	OneOf(s, &it.part, DictKeys, DictValues, DictItems)
	s.Flags(&it.reverse)
}

// Describe gives the iterator and the next count.
func (e *Enumerator) Describe(s *Snapshot) {
	s.Link("<iterator>", &e.source, Fixed)
	s.Value("<count>", &e.count)
}

func (it *longRangeIterator) Describe(s *Snapshot) {
	s.Integer("", &it.current)
	s.Integer("", &it.step)
	s.Integer("", &it.left)
	s.Require(integerSign(it.left) >= 0)
}

func (it *indexIterator) Describe(s *Snapshot) {
	s.Optional("<sequence>", &it.sequence)
	s.Counts(&it.index)
}

func (it *listReverseIterator) Describe(s *Snapshot) {
	Pointer(s, "<list>", &it.list, Fixed)
	s.Counts(&it.left)
}

func (it *setIterator) Describe(s *Snapshot) {
	Pointer(s, "<set>", &it.set, Optional)
	s.Counts(&it.at)
	Numbers(s, &it.size, &it.left)
}

func (it *bytesIterator) Describe(s *Snapshot) {
	var source Value
	if it.source != nil {
		source = ref(it.source)
	}
	s.Link("<bytes>", &source, Fixed)
	it.source, _ = source.Object().(Buffer)
	s.Require(it.source != nil)
	s.Counts(&it.index)
	s.Flags(&it.finished)
}

func (it *memoryIterator) Describe(s *Snapshot) {
	Pointer(s, "<view>", &it.view, Fixed)
	s.Counts(&it.index)
	s.Check(func() bool { return it.index <= it.view.count })
}
