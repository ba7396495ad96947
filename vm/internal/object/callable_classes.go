package object

import "fmt"

// callSelf is the Call slot of the callables that InvokeTrusted knows by kind.
func callSelf(t *Thread, self Value, args []Value, keywords []*Str) (Value, error) {
	return t.Invoke(self, args, keywords)
}

// builtinClass defines the classes of Go functions and of Go methods. Bound Go
// methods are of the first, as in CPython.
type builtinClass struct{ binds bool }

func (c builtinClass) Define(b *TypeBuilder) {
	b.NoConstructor()
	b.Call = callSelf
	b.Repr = builtinRepr
	if c.binds {
		b.Get = func(t *Thread, self, instance Value, owner *Type) (Value, error) {
			switch {
			case self.AsBuiltin().role == roleClassMethod:
				return t.Bind(self, owner.Value()), nil
			case instance.IsNil():
				return self, nil
			}
			return t.Bind(self, instance), nil
		}
	} else {
		defineBoundEquality(b)
	}
	defineBuiltinName(b, nameOwnName, (*Builtin).CallName)
	defineBuiltinName(b, nameQualName, (*Builtin).pythonName)
	b.Getter(nameIsAbstract.text, builtinIsAbstract)
	if b.class != BuiltinFunctionType {
		b.Getter("__objclass__", func(_ *Thread, self Value) (Value, error) { return unboundBuiltin(self).owner.Value(), nil })
	}
	b.GetAttribute = func(t *Thread, self Value, name *Str) (Value, error) {
		if module := unboundBuiltin(self).module; module != "" && name.Equal(nameModule) { // a getter would replace the class's own
			return t.NewStr(module), nil
		}
		return GenericGetAttr(t, self, name)
	}
	b.Getter("__self__", func(_ *Thread, self Value) (Value, error) {
		if m := self.AsMethod(); m != nil {
			return m.Self, nil
		}
		return Nil, nil
	})
}

// defineBuiltinName adds a name that can be changed in a function made during a run, which stands for a Python function.
func defineBuiltinName(b *TypeBuilder, attribute *Str, initial func(*Builtin) string) {
	b.Property(attribute.text, func(t *Thread, self Value) (Value, error) {
		if given := self.OwnAttr(attribute); !given.IsNil() {
			return given, nil
		}
		return t.NewStr(initial(unboundBuiltin(self))), nil
	}, func(t *Thread, self, name Value) error {
		if name.AsStr() == nil {
			return t.TypeErrorf("%s must be set to a string object", attribute.text)
		}
		return t.SetOwnAttr(self, attribute, name)
	})
}

func unboundBuiltin(v Value) *Builtin {
	if m := v.AsMethod(); m != nil {
		v = m.Func
	}
	return v.AsBuiltin()
}

func builtinRepr(t *Thread, self Value) (Value, error) {
	var text string
	switch b, m := unboundBuiltin(self), self.AsMethod(); {
	case m != nil && b.isSlotWrapper():
		text = fmt.Sprintf("<method-wrapper '%s' of %s object at %#x>", b.name, m.Self.TypeName(), t.ID(m.Self))
	case m != nil:
		text = fmt.Sprintf("<built-in method %s of %s object at %#x>", b.name, m.Self.TypeName(), t.ID(m.Self))
	case b.signature.inPython || !b.IsShared():
		text = fmt.Sprintf("<function %s at %#x>", b.pythonName(), t.ID(self))
	case b.isSlotWrapper():
		text = fmt.Sprintf("<slot wrapper '%s' of '%s' objects>", b.name, b.owner.fullName)
	case b.role == roleFunction:
		text = "<built-in function " + b.name + ">"
	default:
		text = fmt.Sprintf("<method '%s' of '%s' objects>", b.name, b.owner.fullName)
	}
	return t.NewStr(text), nil
}

func defineBoundEquality(b *TypeBuilder) {
	b.Compare = func(_ *Thread, self, other Value, op CompareOp) (Value, error) {
		x, y := self.AsMethod(), other.AsMethod()
		if x == nil || y == nil || op != OpEq && op != OpNe {
			return NotImplemented, nil
		}
		return Bool((x.Func == y.Func && x.Self == y.Self) == (op == OpEq)), nil
	}
	b.Hash = func(t *Thread, self Value) (int64, error) {
		if m := self.AsMethod(); m != nil {
			return t.IdentityHash(m.Func)*1000003 ^ t.IdentityHash(m.Self), nil
		}
		return t.IdentityHash(self), nil
	}
}

type methodClass struct{}

func (methodClass) Define(b *TypeBuilder) {
	b.Traits(Final)
	b.New("function, instance, /", func(t *Thread, _ Value, a []Value) (Value, error) {
		switch {
		case !a[0].IsCallable():
			return Nil, t.TypeErrorf("first argument must be callable")
		case a[1].IsNone():
			return Nil, t.TypeErrorf("instance must not be None")
		}
		return t.Bind(a[0], a[1]), nil
	})
	b.Call = callSelf
	defineBoundEquality(b)
	b.Get = func(_ *Thread, self, _ Value, _ *Type) (Value, error) { return self, nil }
	b.Repr = func(t *Thread, self Value) (Value, error) {
		m := self.AsMethod()
		name, err := t.FindTrustedAttr(m.Func, nameQualName)
		if name.IsNil() && err == nil {
			name, err = t.FindTrustedAttr(m.Func, nameOwnName)
		}
		if err != nil {
			return Nil, err
		}
		text := t.NewBuilder()
		text.Add("<bound method ")
		if name.AsStr() != nil {
			text.Add(name.AsStr().text)
		} else {
			text.Add("?")
		}
		text.Add(" of ")
		if err := text.AddRepr(m.Self); err != nil {
			return Nil, err
		}
		text.Add(">")
		return text.Str()
	}
	b.GetMissing = func(t *Thread, self Value, name *Str) (Value, error) {
		return t.FindTrustedAttr(self.AsMethod().Func, name)
	}
	b.Getter("__doc__", func(t *Thread, self Value) (Value, error) { return t.FindTrustedAttr(self.AsMethod().Func, nameDoc) })
	b.Method("__dir__", "", func(t *Thread, self Value, _ []Value) (Value, error) {
		names, err := t.CopyOwnAttrs(self.AsMethod().Func)
		if err != nil {
			return Nil, err
		}
		return t.attributeNames(names, MethodType)
	})
	b.Getter("__func__", func(_ *Thread, self Value) (Value, error) { return self.AsMethod().Func, nil })
	b.Getter("__self__", func(_ *Thread, self Value) (Value, error) { return self.AsMethod().Self, nil })
}

// builtinIsAbstract asks the method's class, since a method written in Go carries no mark of its own.
func builtinIsAbstract(t *Thread, self Value) (Value, error) {
	b := unboundBuiltin(self)
	if b.owner == nil || !b.IsShared() || b.owner.Own(nameAbstractMethods).IsNil() {
		return Nil, nil
	}
	if listed, err := t.Contains(b.owner.Own(nameAbstractMethods), t.NewStr(b.name)); !listed || err != nil {
		return Nil, err
	}
	return True, nil
}
