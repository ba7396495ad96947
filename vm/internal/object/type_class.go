package object

import (
	"slices"

	"github.com/capy/capy/vm/internal/algo/cpython"
)

type typeClass struct{}

var nameTypeParams = Intern("__type_params__")

func (typeClass) Define(b *TypeBuilder) {
	b.New("*args, **keywords", typeNew)
	b.Init(AnyArguments, func(*Thread, Value, []Value) error { return nil })
	b.Call = typeCall
	b.Repr = func(t *Thread, self Value) (Value, error) {
		return t.NewStr("<class '" + self.AsType().DottedName() + "'>"), nil
	}
	b.GetAttribute = TypeGetAttr
	b.SetAttr = TypeSetAttr
	b.DelAttr = func(t *Thread, self Value, name *Str) error { return TypeSetAttr(t, self, name, Nil) }
	b.Binary(OpOr, UnionOr)
	b.ClassMethod("__prepare__", AnyArguments, func(t *Thread, _ Value, _ []Value) (Value, error) {
		return t.NewDict().Value(), nil
	})
	b.Method("__instancecheck__", "instance, /", func(t *Thread, self Value, a []Value) (Value, error) {
		is, err := t.passesFor(a[0], self.AsType())
		return Bool(is), err
	})
	b.Method("__subclasscheck__", "subclass, /", func(t *Thread, self Value, a []Value) (Value, error) {
		if a[0].Kind() != KindType {
			is, err := t.checkByBases(a[0], self, false, "")
			return Bool(is), err
		}
		return Bool(a[0].AsType().IsSubtype(self.AsType())), nil
	})
	b.Method("mro", "", func(t *Thread, self Value, _ []Value) (Value, error) {
		mro, err := self.AsType().mro, error(nil)
		if self.AsType().heap != nil {
			mro, err = self.AsType().naturalMRO(t)
		}
		return t.NewList(classValues(mro)...).Value(), err
	})
	b.Method("__subclasses__", "", func(t *Thread, self Value, _ []Value) (Value, error) {
		isIndirect := func(v Value) bool { return !slices.Contains(v.AsType().bases, self.AsType()) }
		return t.NewList(slices.DeleteFunc(classValues(self.AsType().Subclasses()), isIndirect)...).Value(), nil
	})
	b.Method("__dir__", "", func(t *Thread, self Value, _ []Value) (Value, error) {
		return t.attributeNames(t.NewDict(), self.AsType())
	})
	defineTypeAttributes(b)
}

func defineTypeAttributes(b *TypeBuilder) {
	b.Property("__name__", func(t *Thread, self Value) (Value, error) { return t.NewStr(self.AsType().name), nil },
		typeNameSetter("__name__", func(class *Type, name string) { class.name, class.fullName = name, name }))
	b.Property("__qualname__", func(t *Thread, self Value) (Value, error) { return t.NewStr(self.AsType().qualifiedName), nil },
		typeNameSetter("__qualname__", func(class *Type, name string) { class.qualifiedName = name }))
	b.Getter("__mro__", func(t *Thread, self Value) (Value, error) {
		if heap := self.AsType().heap; heap != nil && heap.isIncomplete {
			return None, nil
		}
		return t.NewTuple(classValues(self.AsType().mro)...), nil
	})
	b.Property("__bases__", func(t *Thread, self Value) (Value, error) {
		return t.NewTuple(classValues(self.AsType().bases)...), nil
	}, typeSetBases)
	b.Getter("__base__", func(_ *Thread, self Value) (Value, error) {
		class := self.AsType()
		if class.Slots(); len(class.bases) > 0 {
			return class.bestBase().Value(), nil
		}
		return None, nil
	})
	b.Getter("__dict__", func(t *Thread, self Value) (Value, error) {
		// A copy, because a proxy passes its mapping to other operands' methods.
		namespace, err := self.AsType().Namespace().Copy(t)
		if err != nil {
			return Nil, err
		}
		self.AsType().addImplicitNames(t, namespace)
		return t.NewMappingProxy(namespace.Value()), nil
	})
	b.Property("__annotations__", typeAnnotations, typeSetAnnotations)
	b.Property("__annotate__", typeAnnotate, typeSetAnnotate)
	b.Property("__type_params__", func(_ *Thread, self Value) (Value, error) {
		if class := self.AsType(); class.heap != nil {
			return class.Own(nameTypeParams).Or(EmptyTuple), nil
		}
		return EmptyTuple, nil
	}, func(t *Thread, self, value Value) error {
		if value.IsNil() {
			return t.TypeErrorf("cannot delete '__type_params__' attribute of immutable type '%s'", self.AsType().name)
		}
		return t.SetClassAttr(self.AsType(), nameTypeParams, value)
	})
}

func typeNameSetter(attribute string, set func(class *Type, name string)) func(*Thread, Value, Value) error {
	return func(t *Thread, self, value Value) error {
		class := self.AsType()
		if value.AsStr() == nil {
			return t.TypeErrorf("can only assign string to %s.%s, not '%s'", class.name, attribute, value.Or(None).TypeName())
		}
		if attribute == nameOwnName.text {
			if err := t.checkClassName(value.AsStr()); err != nil {
				return err
			}
		}
		set(class, value.AsStr().text)
		return nil
	}
}

func classValues(classes []*Type) []Value {
	values := make([]Value, len(classes))
	for i, class := range classes {
		values[i] = class.Value()
	}
	return values
}

func typeCall(t *Thread, self Value, args []Value, keywords []*Str) (Value, error) {
	class := self.AsType()
	if class == TypeType {
		switch given := len(args) - len(keywords); {
		case given == 1 && len(keywords) > 0:
			return Nil, t.TypeErrorf("type() takes no keyword arguments")
		case given == 1:
			return args[0].Type().Value(), nil
		case given != 3:
			return Nil, t.TypeErrorf("type() takes 1 or 3 arguments")
		}
	}
	return t.Construct(class, args, keywords)
}

func typeNew(t *Thread, meta Value, a []Value) (Value, error) {
	keywords, args := a[0].ExactDict(), a[1:]
	if len(args) != 3 {
		return Nil, t.TypeErrorf("type.__new__() takes exactly 3 arguments (%d given)", len(args))
	}
	for i, class := range [...]*Type{StrType, TupleType, DictType} {
		if !args[i].Is(class) {
			return Nil, t.TypeErrorf("type.__new__() argument %d must be %s, not %s", i+1, class.name, args[i].TypeName())
		}
	}
	bases := args[1].AsTuple().Items()
	for _, base := range bases {
		if base.Kind() != KindType && !t.lookup(base.Type(), nameMROEntries).IsNil() {
			return Nil, t.TypeErrorf("type() doesn't support MRO entry resolution; use types.new_class()")
		}
	}
	winner, err := t.mostDerivedMetaclass(meta.AsType(), bases)
	if err != nil {
		return Nil, err
	}
	if constructor := winner.Slots().constructor; winner != meta.AsType() && constructor != TypeType.Slots().constructor {
		if constructor, err = t.BindAttr(constructor, Nil, winner); err != nil {
			return Nil, err
		}
		all, names, err := t.Spread(args, keywords)
		if err != nil {
			return Nil, err
		}
		return t.InvokeTrusted(constructor, winner.Value(), all, names)
	}
	class, err := t.MakeClass(winner, args[0].AsStr(), bases, args[2].AsDict(), keywords)
	if err != nil {
		return Nil, err
	}
	return class.Value(), nil
}

// TypeGetAttr is type.__getattribute__ without the policy. It returns Nil for a miss.
func TypeGetAttr(t *Thread, v Value, name *Str) (Value, error) {
	class, meta := v.AsType(), v.Type()
	metaAttr := t.lookup(meta, name)
	if !metaAttr.isDataDescriptor() || metaAttr.Type().Slots().Get == nil {
		if attr := t.lookup(class, name); !attr.IsNil() {
			return t.BindAttr(attr, Nil, class)
		}
	}
	if metaAttr.IsNil() {
		return Nil, nil
	}
	return t.BindAttr(metaAttr, v, meta)
}

// TypeSetAttr is type.__setattr__ without the policy. Nil deletes the attribute.
func TypeSetAttr(t *Thread, v Value, name *Str, value Value) error {
	switch {
	case v.AsType().heap == nil || !t.lookup(v.Type(), name).isDataDescriptor():
		return t.SetClassAttr(v.AsType(), name, value)
	case value.IsNil():
		return GenericDelAttr(t, v, name)
	}
	return GenericSetAttr(t, v, name, value)
}

// SetClassAttr sets an attribute of a script's class, past any metaclass and
// without the policy. Nil deletes it.
func (t *Thread) SetClassAttr(class *Type, name *Str, value Value) error {
	if class.heap == nil {
		err := t.TypeErrorf("cannot set '%s' attribute of immutable type '%s'", name.text, class.fullName)
		if cpython.IsMutable(class.name) {
			return t.Lacking("changing the class "+class.name, err)
		}
		return err
	}
	if class.heap.isLibrary || class.heap.isGuarded {
		if err := t.Engine.PatchingClass(class, name); err != nil {
			return err
		}
	}
	old := class.dict.GetStr(name)
	if !value.IsNil() {
		class.dict.SetStr(t, name, value)
	} else if class.dict.DeleteStr(name).IsNil() {
		return t.NoAttribute(class.Value(), name)
	}
	replacesData := old.isPlainData() && value.isPlainData()
	if !replacesData || name.IsDunder() {
		t.classChanges++
	}
	if !replacesData || !class.heap.volatile {
		class.heap.volatile = class.heap.volatile || replacesData
		t.Engine.InvalidateCaches()
	}
	if !name.IsDunder() {
		return nil
	}
	t.Engine.InvalidateCaches()
	hadFinalizer := class.HasFinalizer()
	err := class.refreshAll(t)
	if class.HasFinalizer() && !hadFinalizer {
		t.trackExisting()
	}
	return err
}

// isPlainData reports whether v is no descriptor, and never will be.
func (v Value) isPlainData() bool {
	return !v.IsNil() && v.Type().IsShared() && v.Type().Slots().Get == nil && !v.isDataDescriptor()
}

func (class *Type) refreshAll(t *Thread) error {
	class.refresh()
	if err := t.Tick(200 + 8*class.dict.Len()*len(class.mro)); err != nil {
		return err
	}
	for _, subclass := range class.heap.subclasses {
		if err := subclass.refreshAll(t); err != nil {
			return err
		}
	}
	return nil
}
