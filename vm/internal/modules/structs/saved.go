package structs

import "github.com/capy/capy/vm/internal/object"

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) {
	c.Kind("struct.Struct", &compiled{})
	c.Kind("struct.iterator", &iterator{})
	c.Cache(&state{})
	c.Classes("struct.", iteratorType)
}

// describe gives the format, from which the rest is worked out.
func (l *layout) describe(s *object.Snapshot) {
	if format := s.Text(l.format); s.IsRestoring() {
		var parsed compiled
		s.Must(parsed.compile(s.T, format))
		*l = parsed.layout
	}
}

func (c *compiled) Describe(s *object.Snapshot) { c.describe(s) }

func (it *iterator) Describe(s *object.Snapshot) {
	it.describe(s)
	s.Link("<buffer>", &it.buffer, object.Fixed)
	s.Counts(&it.offset)
	s.Require(it.size > 0)
}
