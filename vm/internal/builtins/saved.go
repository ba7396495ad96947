package builtins

import "github.com/capy/capy/vm/internal/object"

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) {
	c.Kind("filter", &filter{})
	c.Kind("reversed", &reverser{})
	c.Kind("zip", &zipper{})
	c.Kind("map", &mapper{})
	c.Kind("callable iterator", &callableIterator{})
	c.Kind("anext", &defaultedAwait{})
	c.Classes("", callableIteratorType, defaultedAwaitType)
}

func (f *filter) Describe(s *object.Snapshot) {
	s.Link("<function>", &f.test, object.Fixed)
	s.Link("<iterator>", &f.source, object.Fixed)
}

func (r *reverser) Describe(s *object.Snapshot) {
	s.Link("<sequence>", &r.sequence, object.Fixed)
	s.Counts(&r.left)
	if text := r.sequence.ExactStr(); text != nil {
		s.Require(r.left <= text.Len())
	} else if tuple := r.sequence.ExactTuple(); tuple != nil {
		s.Require(r.left <= tuple.Len())
	}
}

func (l *lockstep) Describe(s *object.Snapshot) {
	s.Values("<iterator>", &l.sources, object.Fixed)
	s.Flags(&l.strict)
}

func (m *mapper) Describe(s *object.Snapshot) {
	s.Link("<function>", &m.fn, object.Fixed)
	m.lockstep.Describe(s)
}

func (it *callableIterator) Describe(s *object.Snapshot) {
	s.Optional("<function>", &it.fn)
	s.Value("<sentinel>", &it.sentinel)
}

func (d *defaultedAwait) Describe(s *object.Snapshot) {
	s.Link("<awaitable>", &d.awaitable, object.Fixed)
	s.Optional("<iterator>", &d.iterator)
	s.Value("<default>", &d.fallback)
}
