package abc

import "github.com/capy/capy/vm/internal/object"

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) { c.Kind("abc.registry", &registry{}) }

// Describe leaves out the verdicts, which are worked out again.
func (r *registry) Describe(s *object.Snapshot) {
	object.Each(s, &r.entries, func(k *kinship) {
		object.Pointer(s, "<subclass>", &k.class, object.Required)
		object.Pointer(s, "<base>", &k.base, object.Required)
	})
	if s.Counts(&r.registrations); s.IsRestoring() {
		r.verdicts = map[kinship]bool{}
	}
}
