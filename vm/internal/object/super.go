package object

import "fmt"

// super looks attributes of self up in selfClass's MRO, after class. Without a selfClass it is unbound.
type super struct {
	Header
	class, selfClass *Type
	self             Value
}

// NewSuper returns super(class, self).
func (t *Thread) NewSuper(class, self Value) (Value, error) {
	s := &super{class: class.AsType(), self: self, selfClass: self.AsType()}
	if s.class == nil {
		return Nil, t.TypeErrorf("super() argument 1 must be a type, not %s", class.TypeName())
	}
	if s.selfClass == nil || !s.selfClass.IsSubtype(s.class) {
		s.selfClass = self.Type()
	}
	if !s.selfClass.IsSubtype(s.class) { // a proxy may pass for an instance
		var err error
		if s.selfClass, err = t.ClaimedClass(self); err != nil {
			return Nil, err
		}
	}
	if !s.selfClass.IsSubtype(s.class) {
		what := "instance of " + self.TypeName()
		if other := self.AsType(); other != nil {
			what = "type " + other.fullName
		}
		return Nil, t.TypeErrorf("super(type, obj): obj (%s) is not an instance or subtype of type (%s).", what, s.class.fullName)
	}
	return t.New(s), nil
}

func (*super) Type() *Type { return SuperType }

type superClass struct{}

func (superClass) Define(b *TypeBuilder) {
	b.New("type=, object=, /", func(t *Thread, _ Value, a []Value) (Value, error) {
		switch {
		case a[0].IsNil():
			class, self, err := t.Engine.ImplicitSuper()
			if err != nil {
				return Nil, err
			}
			return t.NewSuper(class, self)
		case a[1].IsAbsent() && a[0].AsType() != nil:
			return t.New(&super{class: a[0].AsType(), self: None}), nil
		}
		return t.NewSuper(a[0], a[1].Or(None))
	})
	b.Get = func(t *Thread, self, instance Value, _ *Type) (Value, error) {
		if s := Self[*super](self); s.selfClass == nil && !instance.IsAbsent() {
			return t.Call(self.Type().Value(), s.class.Value(), instance)
		}
		return self, nil
	}
	b.Repr = func(t *Thread, self Value) (Value, error) {
		s := Self[*super](self)
		if s.selfClass == nil {
			return t.NewStr("<super: <class '" + s.class.name + "'>, NULL>"), nil
		}
		return t.NewStr(fmt.Sprintf("<super: <class '%s'>, <%s object>>", s.class.name, s.selfClass.name)), nil
	}
	b.GetAttribute = superGetAttribute
	b.Getter("__self__", func(_ *Thread, self Value) (Value, error) { return Self[*super](self).self, nil })
	b.Getter("__thisclass__", func(_ *Thread, self Value) (Value, error) { return Self[*super](self).class.Value(), nil })
	b.Getter("__self_class__", func(_ *Thread, self Value) (Value, error) {
		if class := Self[*super](self).selfClass; class != nil {
			return class.Value(), nil
		}
		return None, nil
	})
}

func superGetAttribute(t *Thread, self Value, name *Str) (Value, error) {
	s := Self[*super](self)
	if s.selfClass == nil {
		return GenericGetAttr(t, self, name)
	}
	t.Spend(len(s.selfClass.mro))
	attr := s.selfClass.lookupAfter(s.class, name)
	if attr.IsNil() || name.Equal(nameClass) {
		return GenericGetAttr(t, self, name)
	}
	if s.self.AsType() == s.selfClass {
		return t.BindAttr(attr, Nil, s.selfClass)
	}
	return t.BindAttr(attr, s.self, s.selfClass)
}

// CallInherited returns super(class, self).name(args..., **keywords), where
// keywords may be nil. name must be a constant of ours.
func (t *Thread) CallInherited(class *Type, self Value, name *Str, args []Value, keywords *Dict) (Value, error) {
	parent, err := t.NewSuper(class.Value(), self)
	if err != nil {
		return Nil, err
	}
	method, err := t.GetTrustedAttr(parent, name)
	if err != nil {
		return Nil, err
	}
	all, names, err := t.Spread(args, keywords)
	if err != nil {
		return Nil, err
	}
	return t.InvokeTrusted(method, Nil, all, names)
}
