package dataclasses

import "github.com/capy/capy/vm/internal/object"

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) {
	c.Kind("dataclasses.Field", &field{})
	c.Kind("dataclasses.InitVar", &initVar{})
	c.Kind("dataclasses.parameters", &layout{})
	c.Kind("dataclasses.docstring", &docstring{})
	c.Recipe(generatedMethod, func(t *object.Thread, name string, owner *object.Type, captured []object.Value) object.Value {
		if owner == nil {
			return object.Nil
		}
		return object.Capturing(func(t *object.Thread, l *layout) object.Value {
			return (&decoration{Steps: t.Steps(), layout: l, class: owner}).method(name)
		})(t, name, owner, captured)
	})
	c.Recipe(dataclassDecorator, func(t *object.Thread, _ string, _ *object.Type, captured []object.Value) object.Value {
		var chosen options
		for i := range min(len(chosen), len(captured)) {
			chosen[i] = captured[i] == object.True
		}
		return chosen.decorator(t)
	})
	c.Classes("dataclasses.", layoutType, docstringType, missing.Type(), keywordOnlyMark.Type())
}

func (f *settings) describe(s *object.Snapshot) {
	object.Pointer(s, "name", &f.name, object.Optional)
	object.OneOf(s, &f.role, undeclared, storedField, classVariable, initVariable)
	s.Flags(&f.init, &f.repr, &f.compare)
	s.Optional("default", &f.fallback)
	s.Optional("default_factory", &f.factory)
	s.Value("hash", &f.hash)
	s.Optional("kw_only", &f.keywordOnly)
}

func (f *field) Describe(s *object.Snapshot) {
	f.describe(s)
	s.Optional("type", &f.hint)
	s.Optional("metadata", &f.metadata)
	s.Optional("doc", &f.doc)
}

func (v *initVar) Describe(s *object.Snapshot) { s.Link("type", &v.hint, object.Fixed) }

func (l *layout) Describe(s *object.Snapshot) {
	for i := range l.options {
		s.Flags(&l.options[i])
	}
	if s.IsChange() { // the methods have its columns
		return
	}
	object.Each(s, &l.all, func(c **column) {
		if s.Reserve(240); *c == nil {
			*c = new(column)
		}
		object.Pointer(s, "<field>", &(*c).field, object.Required)
		(*c).describe(s)
	})
	if !s.IsRestoring() {
		return
	}
	l.places, l.stored = s.T.AllocDict(0), columnsWhere(l.all, func(c *column) bool { return c.role == storedField })
	for i, c := range l.all {
		// The methods use a field's name without the gate, which it passed when the class was made.
		s.Require(c.name != nil)
		s.Check(func() bool { return !c.field.hint.IsNil() })
		if c.role != classVariable {
			s.Must(s.T.Gate(c.name))
		}
		l.places.SetStr(s.T, c.name, object.Int(i))
	}
}

func (d *docstring) Describe(s *object.Snapshot) {
	var parts initializer
	if d.init != nil {
		parts = *d.init
	}
	object.Pointer(s, "<parameters>", &parts.layout, object.Fixed)
	object.Pointer(s, "<class>", &parts.class, object.Fixed)
	s.Then(object.Remaking, func() { d.init = newInitializer(parts.layout, parts.class) })
}
