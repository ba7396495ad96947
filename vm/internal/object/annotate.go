package object

import "fmt"

// valueFormat is annotationlib.Format.VALUE.
const valueFormat = 1

// NewAnnotate returns the __annotate__ of a function, from what gives its annotations without an argument.
func (t *Thread) NewAnnotate(qualifiedName string, whole Value) Value {
	return t.New(&annotationList{whole: whole, owner: t.NewStr(qualifiedName)})
}

// CallAnnotate returns the annotations that an __annotate__ gives, which are none if it cannot be called.
func (t *Thread) CallAnnotate(annotate Value) (Value, error) {
	if annotate.IsNil() || !annotate.IsCallable() {
		return t.NewDict().Value(), nil
	}
	annotations, err := t.Call(annotate, Int(valueFormat))
	if err == nil && annotations.AsDict() == nil {
		return Nil, t.TypeErrorf("__annotate__ returned non-dict of type '%s'", annotations.TypeName())
	}
	return annotations, err
}

// CheckAnnotate checks what is assigned to __annotate__, which is Nil for del.
func (t *Thread) CheckAnnotate(v Value) error {
	switch {
	case v.IsNil():
		return t.TypeErrorf("cannot delete __annotate__ attribute")
	case !v.IsNone() && !v.IsCallable():
		return t.TypeErrorf("__annotate__ must be callable or None")

	}
	return nil
}

type annotateClass struct{}

func (annotateClass) Define(b *TypeBuilder) {
	b.NoConstructor()
	b.CopiesAsItself()
	qualifiedName := func(t *Thread, self Value) (Value, error) {
		if owner := Self[*annotationList](self).owner; owner.AsStr() != nil {
			return t.Sprintf("%s.__annotate__", owner)
		}
		return nameAnnotate.Value(), nil
	}
	b.Getter("__qualname__", qualifiedName)
	b.Getter("__name__", func(*Thread, Value) (Value, error) { return nameAnnotate.Value(), nil })
	b.Repr = func(t *Thread, self Value) (Value, error) {
		name, err := qualifiedName(t, self)
		return t.NewStr(fmt.Sprintf("<function %s at %#x>", name.Or(EmptyStr).AsStr().text, t.ID(self))), err
	}
	b.Method("__call__", "def format, /", func(t *Thread, self Value, a []Value) (Value, error) {
		const withFakeGlobals = 2
		l := Self[*annotationList](self)
		switch isOther, err := t.Less(Int(withFakeGlobals), a[0]); {
		case err != nil:
			return Nil, err
		case isOther:
			return Nil, t.NewException(NotImplementedError)
		case !l.whole.IsNil():
			return t.Call(l.whole)
		}
		evaluated := t.NewDict()
		for _, annotation := range l.entries {
			value, err := t.InvokeTrusted(annotation.Thunk, Nil, nil, nil)
			if err != nil {
				return Nil, err
			}
			evaluated.SetStr(t, annotation.Name, value)
		}
		return evaluated.Value(), nil
	})
}

func typeAnnotate(t *Thread, self Value) (Value, error) {
	class := self.AsType()
	if class.heap == nil {
		return Nil, nil
	}
	if own := class.Own(nameAnnotate); !own.IsNil() {
		return t.BindAttr(own, Nil, class)
	}
	l, ok := Attached[*annotationList](class)
	if !ok {
		l = &annotationList{entries: class.heap.annotations, owner: t.NewStr(class.qualifiedName)}
		t.New(l)
		Attach(class, l)
	}
	if len(l.entries) == 0 {
		return None, nil
	}
	return ref(l), nil
}

func typeSetAnnotate(t *Thread, self, value Value) error {
	if err := t.CheckAnnotate(value); err != nil {
		return err
	}
	if !value.IsNone() {
		self.AsType().SetAnnotations(nil)
	}
	return t.SetClassAttr(self.AsType(), nameAnnotate, value)
}

// defineModuleAnnotations serves the modules that a script makes, which keep both attributes in their dict.
func defineModuleAnnotations(b *TypeBuilder) {
	b.Property(nameAnnotate.text, func(_ *Thread, self Value) (Value, error) {
		return self.OwnAttr(nameAnnotate).Or(None), nil
	}, func(t *Thread, self, value Value) error {
		if err := t.CheckAnnotate(value); err != nil {
			return err
		}
		if !value.IsNone() && isMade(self) {
			t.OwnDict(self).DeleteStr(nameAnnotations)
		}
		return t.SetOwnAttr(self, nameAnnotate, value)
	})
	b.Property(nameAnnotations.text, func(t *Thread, self Value) (Value, error) {
		if own := self.OwnAttr(nameAnnotations); !own.IsNil() || !isMade(self) {
			return own, nil
		}
		annotations, err := t.CallAnnotate(self.OwnAttr(nameAnnotate))
		if err != nil {
			return Nil, err
		}
		return annotations, t.SetOwnAttr(self, nameAnnotations, annotations)
	}, func(t *Thread, self, value Value) error {
		attrs := t.OwnDict(self)
		if attrs == nil || value.IsNil() && attrs.DeleteStr(nameAnnotations).IsNil() {
			return t.Errorf(AttributeError, "__annotations__")
		}
		if attrs.DeleteStr(nameAnnotate); !value.IsNil() {
			attrs.SetStr(t, nameAnnotations, value)
		}
		return nil
	})
}
