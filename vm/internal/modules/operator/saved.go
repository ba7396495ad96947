package operator

import "github.com/capy/capy/vm/internal/object"

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) { c.Kind("operator.getter", &getter{}) }

func (g *getter) Describe(s *object.Snapshot) {
	object.OneOf(s, &g.class, attrGetterType, itemGetterType, methodCallerType)
	s.Values("<argument>", &g.args, object.Fixed)
	object.Each(s, &g.keywords, func(name **object.Str) { object.Pointer(s, "<keyword>", name, object.Required) })
	s.Require(len(g.keywords) < len(g.args))
	s.Then(object.Remaking, func() {
		if g.class == attrGetterType {
			made, err := newAttrGetter(s.T, g.class.Value(), g.args)
			s.Must(err)
			g.paths = object.Self[*getter](made).paths
		}
		s.Require(g.class != methodCallerType || g.args[0].AsStr() != nil)
	})
}
