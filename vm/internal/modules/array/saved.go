package array

import (
	"strings"

	"github.com/capy/capy/vm/internal/object"
)

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) {
	c.Kind("array.array", &array{})
	c.Kind("array.iterator", &iterator{})
	c.Classes("array.", iteratorType)
}

func (x *array) Describe(s *object.Snapshot) {
	object.Numbers(s, &x.code)
	s.Bytes(&x.data)
	x.size = x.code.size()
	s.Require(strings.IndexByte(typeCodes, byte(x.code)) >= 0 && len(x.data)%x.size == 0)
}

func (it *iterator) Describe(s *object.Snapshot) {
	object.Pointer(s, "<array>", &it.source, object.Optional)
	s.Counts(&it.offset)
	s.Check(func() bool { return it.source == nil || it.offset%it.source.size == 0 })
}
