package difflib

import "github.com/capy/capy/vm/internal/object"

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) {
	c.Kind("difflib.SequenceMatcher", &matcher{})
	c.Kind("difflib.tables", &tableCount{})
}

func (m *matcher) Describe(s *object.Snapshot) {
	s.Optional("a", &m.a)
	s.Optional("b", &m.b)
	object.Pointer(s, "matching_blocks", &m.blocks, object.Optional)
	object.Pointer(s, "opcodes", &m.opcodes, object.Optional)
	s.Attrs(&m.Attrs)
	hasIndex := s.Flag(m.index != nil)
	if s.IsRestoring() {
		if m.index, m.comparison = nil, nil; hasIndex {
			m.index = &index{}
		}
	}
	if hasIndex {
		s.Require(!m.a.IsNil() && !m.b.IsNil())
		m.index.describe(s)
	}
}

// describe gives the items as they were when the sequence was set, and what isjunk said of them.
func (x *index) describe(s *object.Snapshot) {
	object.Own(s, &x.numbers)
	count := 0
	for _, number := range x.numbers.All() {
		s.Require(number == object.Int(count))
		count++
	}
	if object.Each(s, &x.items, func(item *int32) { object.Within(s, item, 0, int32(count-1)) }); s.IsRestoring() {
		s.Must(x.findPlaces(s.T))
	}
	for i := range x.kinds {
		s.Flags(&x.kinds[i].isJunk, &x.kinds[i].isPopular)
	}
}

func (c *tableCount) Describe(s *object.Snapshot) { s.Counts(&c.made) }
