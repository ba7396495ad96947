package object

// property holds its getter, setter and deleter, each Nil when absent.
type property struct {
	Header
	accessors [3]Value
	doc, name Value
	// isGetterDoc is set if no docstring was given, so that a new getter brings its own.
	isGetterDoc bool
}

const (
	propertyGetter = iota
	propertySetter
	propertyDeleter
)

var (
	propertyRoles = [...]string{"getter", "setter", "deleter"}
	nameOwnName   = Intern("__name__")
)

func (*property) Type() *Type { return PropertyType }

// findName returns the name that a class body gave the property, or else its getter's, or Nil.
func (p *property) findName(t *Thread) (Value, error) {
	if getter := p.accessors[propertyGetter]; p.name.IsNil() && !getter.IsNil() {
		return t.FindTrustedAttr(getter, nameOwnName)
	}
	return p.name, nil
}

// with returns a copy of a property, of the same class and name, in which accessor takes a role.
func (p *property) with(t *Thread, class *Type, role int, accessor Value) (Value, error) {
	args := [...]Value{p.accessors[0].Or(None), p.accessors[1].Or(None), p.accessors[2].Or(None), p.doc.Or(None)}
	if p.isGetterDoc && role == propertyGetter {
		if doc, err := t.FindTrustedAttr(args[role], nameDoc); err != nil {
			return Nil, err
		} else if !doc.IsAbsent() {
			args[3] = None
		}
	}
	if !accessor.IsNone() {
		args[role] = accessor
	}
	made, err := t.Construct(class, args[:], nil)
	if err != nil {
		return Nil, err
	}
	if twin, ok := As[*property](made); ok && !twin.IsShared() {
		twin.name = p.name
	}
	return made, nil
}

func (p *property) access(t *Thread, role int, args ...Value) (Value, error) {
	if accessor := p.accessors[role]; !accessor.IsNil() {
		return t.Call(accessor, args...)
	}
	owner := args[0].Type().qualifiedName
	name, err := p.findName(t)
	if err != nil {
		return Nil, err
	}
	if name.IsNil() {
		return Nil, t.Errorf(AttributeError, "property of '%s' object has no %s", owner, propertyRoles[role])
	}
	return Nil, t.Errorf(AttributeError, "property %s of '%s' object has no %s", t.Describe(name), owner, propertyRoles[role])
}

type propertyClass struct{}

func (propertyClass) Define(b *TypeBuilder) {
	b.New(AnyArguments, func(t *Thread, _ Value, _ []Value) (Value, error) { return t.New(&property{}), nil })
	b.Init("fget=, fset=, fdel=, doc=", propertyInit)
	b.Get = func(t *Thread, self, instance Value, _ *Type) (Value, error) {
		if instance.IsNil() {
			return self, nil
		}
		return Self[*property](self).access(t, propertyGetter, instance)
	}
	b.Set = func(t *Thread, self, instance, value Value) error {
		_, err := Self[*property](self).access(t, propertySetter, instance, value)
		return err
	}
	b.Delete = func(t *Thread, self, instance Value) error {
		_, err := Self[*property](self).access(t, propertyDeleter, instance)
		return err
	}
	for role, field := range [...]string{"fget", "fset", "fdel"} {
		b.ReadOnly(field, func(_ *Thread, self Value) (Value, error) { return Self[*property](self).accessors[role].Or(None), nil })
		b.Method(propertyRoles[role], "function, /", func(t *Thread, self Value, a []Value) (Value, error) {
			return Self[*property](self).with(t, self.Type(), role, a[0])
		})
	}
	b.Method("__set_name__", "owner, name, /", func(_ *Thread, self Value, a []Value) (Value, error) {
		if p := Self[*property](self); !p.IsShared() {
			p.name = a[1]
		}
		return None, nil
	})
	b.Property("__name__", func(t *Thread, self Value) (Value, error) {
		return Self[*property](self).findName(t)
	}, func(_ *Thread, self, value Value) error {
		Self[*property](self).name = value
		return nil
	})
	b.Property("__doc__", propertyDoc, func(_ *Thread, self, value Value) error {
		Self[*property](self).doc = value
		return nil
	})
	b.Getter(nameIsAbstract.text, func(t *Thread, self Value) (Value, error) {
		return t.anyAbstract(Self[*property](self).accessors[:]...)
	})
}

func propertyInit(t *Thread, self Value, a []Value) error {
	p := Self[*property](self)
	if p.accessors != [3]Value{} {
		t.Engine.InvalidateCaches()
	}
	for role := range p.accessors {
		if p.accessors[role] = a[role]; a[role].IsNone() {
			p.accessors[role] = Nil
		}
	}
	p.isGetterDoc = a[3].IsAbsent() && !p.accessors[propertyGetter].IsNil()
	hasSlot := self.Type().Lookup(nameDoc).Is(MemberType)
	if p.doc, p.name = a[3], Nil; !self.takesAttrs() && !hasSlot && (!p.isGetterDoc || self.Type().IsShared()) {
		return nil
	}
	// The docstring of a subclass would hide the property's, so the instance gets its own.
	doc, err := propertyDoc(t, self)
	if err != nil {
		return err
	}
	if doc.IsNone() && !hasSlot && !self.takesAttrs() {
		return nil
	} else if hasSlot {
		return GenericSetAttr(t, self, nameDoc, doc)
	}
	return t.SetOwnAttr(self, nameDoc, doc)
}

func propertyDoc(t *Thread, self Value) (Value, error) {
	p := Self[*property](self)
	if getter := p.accessors[propertyGetter]; p.doc.IsAbsent() && !getter.IsNil() {
		doc, err := t.FindTrustedAttr(getter, nameDoc)
		return doc.Or(None), err
	}
	return p.doc.Or(None), nil
}
