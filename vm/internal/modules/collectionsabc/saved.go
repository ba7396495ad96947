package collectionsabc

import "github.com/capy/capy/vm/internal/object"

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) { c.Kind("collections.abc.aclose", &closing{}) }

func (c *closing) Describe(s *object.Snapshot) {
	s.Value("<generator>", &c.generator)
	s.Optional("<awaited>", &c.awaited)
}
