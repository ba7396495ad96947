package enum

import "github.com/capy/capy/vm/internal/object"

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) {
	c.Kind("enum.members", &roster{})
	c.Kind("enum.property", &property{})
	c.Kind("enum.body", &body{})
	c.Kind("enum.seed", &seed{})
	c.Recipe(verifier, object.Capturing(newVerifier))
}

func (r *roster) Describe(s *object.Snapshot) {
	object.Pointer(s, "_member_names_", &r.names, object.Required)
	object.Pointer(s, "_member_map_", &r.byName, object.Required)
	object.Pointer(s, "_value2member_map_", &r.byValue, object.Required)
	object.Own(s, &r.unhashable)
	s.Require(len(r.unhashable.Items)%2 == 0)
	object.Pointer(s, "_member_type_", &r.dataType, object.Required)
	object.OneOf(s, &r.boundary, strict, conform, eject, keep)
	s.Big(&r.mask)
	s.Big(&r.singles)
}

func (p *property) Describe(s *object.Snapshot) {
	s.Value("<property>", &p.inner)
	s.Optional("member", &p.member)
	s.Optional("name", &p.name)
	s.Attrs(&p.Attrs)
}

func (b *body) Describe(s *object.Snapshot) {
	s.Texts(&b.className)
	object.Own(s, &b.members)
	object.Own(s, &b.ignored)
	object.Own(s, &b.values)
	s.Value("_generate_next_value_", &b.generate)
	s.Flags(&b.usedAuto)
	for name := range b.members.All() {
		s.Expect(name, object.StrType)
	}
}

func (m *seed) Describe(s *object.Snapshot) {
	object.Pointer(s, "<members>", &m.roster, object.Required)
	object.Pointer(s, "name", &m.name, object.Required)
	s.Value("value", &m.value)
}
