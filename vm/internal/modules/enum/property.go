package enum

import "github.com/capy/capy/vm/internal/object"

var propertyType = object.NewType("enum.property", propertyClass{})

// property is a descriptor that only instances see. On the class it is a member, or nothing.
type property struct {
	object.Header
	object.Attrs
	inner, member object.Value
	name          object.Value
}

func (*property) Type() *object.Type { return propertyType }

type propertyClass struct{}

func (propertyClass) Define(b *object.TypeBuilder) {
	b.BareName()
	b.New("def fget=, fset=, fdel=, doc=", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		none := object.None
		inner, err := t.Construct(object.PropertyType, []object.Value{a[0].Or(none), a[1].Or(none), a[2].Or(none), a[3].Or(none)}, nil)
		if err == nil { // which fails now if the getter's mark has no truth
			_, err = t.FindTrustedAttr(t.Hold(inner), object.Intern("__isabstractmethod__"))
		}
		return t.New(&property{inner: inner}), err
	})
	for _, text := range []string{"getter", "setter", "deleter"} {
		name := object.Intern(text)
		b.Method(text, "def function", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
			inner, err := t.CallMethod(object.Self[*property](self).inner, name, a[0])
			return t.Wrap(self.Type(), t.New(&property{inner: inner})), err
		})
	}
	for _, text := range []string{"fget", "fset", "fdel"} {
		name := object.Intern(text)
		b.Getter(text, func(t *object.Thread, self object.Value) (object.Value, error) {
			return t.GetAttr(object.Self[*property](self).inner, name)
		})
	}
	b.GetAttribute = func(t *object.Thread, self object.Value, name *object.Str) (object.Value, error) {
		if text := name.String(); (text == "__doc__" || text == "__isabstractmethod__") && self.OwnAttr(name).IsNil() {
			return t.FindTrustedAttr(object.Self[*property](self).inner, name) // whoever asked has gated the name
		}
		return object.GenericGetAttr(t, self, name)
	}
	b.Method("__set_name__", "def ownerclass, name", func(_ *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		object.Self[*property](self).name = a[1]
		return object.None, nil
	})
	b.Get, b.Set = propertyGet, propertySet
	b.Delete = func(t *object.Thread, self, instance object.Value) error {
		return propertySet(t, self, instance, object.Nil)
	}
}

func propertyGet(t *object.Thread, self, instance object.Value, owner *object.Type) (object.Value, error) {
	p := object.Self[*property](self)
	switch {
	case instance.IsNil() && p.member.IsNil():
		return object.Nil, t.Raisef(object.AttributeError, "%r has no attribute %r", owner.Value(), p.name.Or(object.None))
	case instance.IsNil():
		return p.member, nil
	}
	if err := t.Enter(); err != nil {
		return object.Nil, err
	}
	defer t.Leave()
	return t.BindAttr(p.inner, instance, owner)
}

// propertySet deletes the attribute if value is Nil.
func propertySet(t *object.Thread, self, instance, value object.Value) error {
	if err := t.Enter(); err != nil {
		return err
	}
	defer t.Leave()
	p := object.Self[*property](self)
	accessor := "fset"
	if value.IsNil() {
		accessor = "fdel"
	}
	function, err := t.FindAttr(p.inner, object.Intern(accessor))
	switch slots := p.inner.Type().Slots(); {
	case err != nil:
		return err
	case function.IsNone():
	case value.IsNil() && slots.Delete != nil:
		return slots.Delete(t, p.inner, instance)
	case !value.IsNil() && slots.Set != nil:
		return slots.Set(t, p.inner, instance, value)
	}
	return cannotChange(t, instance.Type(), p.name.Or(object.None), value)
}
