package templatelib

import (
	"slices"

	"github.com/capy/capy/vm/internal/object"
)

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) {
	c.Kind("templatelib.Template", &template{})
	c.Kind("templatelib.Interpolation", &interpolation{})
}

func (tp *template) Describe(s *object.Snapshot) {
	object.Pointer(s, "strings", &tp.strings, object.Fixed)
	object.Pointer(s, "interpolations", &tp.interpolations, object.Fixed)
	s.Require(tp.strings.Len() == tp.interpolations.Len()+1)
	s.Check(func() bool { return areAll(tp.strings, object.StrType) && areAll(tp.interpolations, interpolationType) })
}

func areAll(items *object.Tuple, class *object.Type) bool {
	return !slices.ContainsFunc(items.Items(), func(item object.Value) bool { return !item.Is(class) })
}

func (in *interpolation) Describe(s *object.Snapshot) {
	for i, name := range [...]string{"value", "expression", "conversion", "format_spec"} {
		s.Link(name, &in.parts[i], object.Fixed)
	}
}
