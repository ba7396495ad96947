package object

import "fmt"

// GetSet is a computed attribute of a builtin class.
type GetSet struct {
	Header
	name  string
	owner *Type
	get   UnaryFunc
	set   func(t *Thread, self, value Value) error
}

// Type returns getset_descriptor.
func (*GetSet) Type() *Type { return GetSetType }

// Walk counts the descriptor.
func (*GetSet) Walk(w *Walker) {}

type getSetClass struct{}

func (getSetClass) Define(b *TypeBuilder) {
	b.NoConstructor()
	b.Repr = func(t *Thread, self Value) (Value, error) {
		d := Self[*GetSet](self)
		return t.NewStr(fmt.Sprintf("<attribute '%s' of '%s' objects>", d.name, d.owner.fullName)), nil
	}
	b.Get = func(t *Thread, self, instance Value, _ *Type) (Value, error) {
		d := Self[*GetSet](self)
		if instance.IsNil() {
			return self, nil
		}
		if err := t.checkDescriptor(d.name, d.owner, instance); err != nil {
			return Nil, err
		}
		found, err := d.get(t, instance)
		if found.IsNil() && err == nil {
			return Nil, t.NoAttribute(instance, Intern(d.name))
		}
		return found, err
	}
	b.Set = getSetStore
	b.Delete = func(t *Thread, self, instance Value) error { return getSetStore(t, self, instance, Nil) }
}

func getSetStore(t *Thread, self, instance, value Value) error {
	d := Self[*GetSet](self)
	if err := t.checkDescriptor(d.name, d.owner, instance); err != nil {
		return err
	}
	if d.set == nil || instance.p.flags&flagShared != 0 && d.name != nameClass.text { // whose setter refuses it
		return t.Errorf(AttributeError, "attribute '%s' of '%s' objects is not writable", d.name, d.owner.fullName)
	}
	return d.set(t, instance, value)
}

func (t *Thread) checkDescriptor(name string, owner *Type, instance Value) error {
	if !instance.Is(owner) {
		return t.TypeErrorf("descriptor '%s' for '%s' objects doesn't apply to a '%s' object", name, owner.fullName, instance.TypeName())
	}
	return nil
}

// Member is an attribute that lives in a fixed slot of each instance.
type Member struct {
	Header
	name  *Str
	owner *Type
	index int32
}

// Type returns member_descriptor.
func (*Member) Type() *Type { return MemberType }

func (m *Member) slotOf(t *Thread, instance Value) (*Value, error) {
	if err := t.checkDescriptor(m.name.text, m.owner, instance); err != nil {
		return nil, err
	}
	in := instance.AsInstance()
	if in == nil || m.index >= in.capacity {
		return nil, t.NoAttribute(instance, m.name)
	}
	return in.Slot(m.index), nil
}

type memberClass struct{}

func (memberClass) Define(b *TypeBuilder) {
	b.NoConstructor()
	b.Repr = func(t *Thread, self Value) (Value, error) {
		m := Self[*Member](self)
		return t.NewStr(fmt.Sprintf("<member '%s' of '%s' objects>", m.name.text, m.owner.fullName)), nil
	}
	b.Get = func(t *Thread, self, instance Value, _ *Type) (Value, error) {
		if instance.IsNil() {
			return self, nil
		}
		m := Self[*Member](self)
		slot, err := m.slotOf(t, instance)
		if err != nil {
			return Nil, err
		}
		return t.finishAttr(instance, m.name, *slot, nil)
	}
	b.Set = memberStore
	b.Delete = func(t *Thread, self, instance Value) error { return memberStore(t, self, instance, Nil) }
}

func memberStore(t *Thread, self, instance, value Value) error {
	m := Self[*Member](self)
	slot, err := m.slotOf(t, instance)
	switch {
	case err != nil:
		return err
	case instance.p.flags&flagShared != 0:
		return t.Errorf(AttributeError, "readonly attribute")
	case value.IsNil() && slot.IsNil():
		return t.Errorf(AttributeError, "%s", m.name.text)
	}
	*slot = value
	return nil
}

// decorated is a classmethod or a staticmethod.
type decorated struct {
	Header
	Attrs
	class *Type
	fn    Value
}

// NewClassMethod returns classmethod(fn).
func (t *Thread) NewClassMethod(fn Value) Value {
	return t.New(&decorated{class: ClassMethodType, fn: fn})
}

// NewStaticMethod returns staticmethod(fn).
func (t *Thread) NewStaticMethod(fn Value) Value {
	return t.New(&decorated{class: StaticMethodType, fn: fn})
}

func (d *decorated) Type() *Type { return d.class }

var nameIsAbstract = Intern("__isabstractmethod__")

// anyAbstract returns whether any of functions, which may be Nil, is marked abstract.
func (t *Thread) anyAbstract(functions ...Value) (Value, error) {
	for _, fn := range functions {
		if fn.IsNil() {
			continue
		}
		mark, err := t.FindTrustedAttr(fn, nameIsAbstract)
		if err != nil {
			return Nil, err
		}
		if abstract, err := t.Truth(mark); abstract || err != nil {
			return True, err
		}
	}
	return False, nil
}

func defineDecorated(b *TypeBuilder) {
	class := b.Class()
	b.New(AnyArguments, func(t *Thread, _ Value, _ []Value) (Value, error) {
		return t.New(&decorated{class: class, fn: None}), nil
	})
	b.Init("function, /", func(t *Thread, self Value, a []Value) error {
		d := Self[*decorated](self)
		if !d.fn.IsNone() {
			t.Engine.InvalidateCaches()
		}
		d.fn = a[0]
		return nil
	})
	b.Repr = func(t *Thread, self Value) (Value, error) {
		return t.NewStr("<" + class.name + "(" + t.Describe(Self[*decorated](self).fn) + ")>"), nil
	}
	function := func(_ *Thread, self Value) (Value, error) { return Self[*decorated](self).fn, nil }
	b.Getter("__func__", function)
	b.Getter("__wrapped__", function)
	b.Getter(nameIsAbstract.text, func(t *Thread, self Value) (Value, error) { return t.anyAbstract(Self[*decorated](self).fn) })
	b.GetAttribute = decoratedGetAttribute
	b.Generic()
}

type classMethodClass struct{}

func (classMethodClass) Define(b *TypeBuilder) {
	defineDecorated(b)
	b.Get = func(t *Thread, self, _ Value, owner *Type) (Value, error) {
		return t.Bind(Self[*decorated](self).fn, owner.Value()), nil
	}
}

type staticMethodClass struct{}

func (staticMethodClass) Define(b *TypeBuilder) {
	defineDecorated(b)
	b.Get = func(_ *Thread, self, _ Value, _ *Type) (Value, error) { return Self[*decorated](self).fn, nil }
	b.Call = func(t *Thread, self Value, args []Value, keywords []*Str) (Value, error) {
		return t.Invoke(Self[*decorated](self).fn, args, keywords)
	}
}

// decoratedGetAttribute reads the function's own description through its wrapper. CPython
// copies that to the wrapper's dict, where vars would show it whatever the policy.
func decoratedGetAttribute(t *Thread, self Value, name *Str) (Value, error) {
	switch name.text {
	case "__name__", "__qualname__", "__module__", "__doc__", "__annotations__", "__annotate__":
		if !self.OwnAttr(name).IsNil() {
			break
		}
		if found, err := t.FindTrustedAttr(Self[*decorated](self).fn, name); !found.IsNil() || err != nil {
			return found, err
		}
	}
	return GenericGetAttr(t, self, name)
}
