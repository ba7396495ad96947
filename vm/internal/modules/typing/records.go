package typing

import (
	"slices"
	"strings"

	"github.com/capy/capy/vm/internal/modules/collections"
	"github.com/capy/capy/vm/internal/object"
)

// factory is NamedTuple or TypedDict: a function that can also be a base class.
type factory struct {
	object.Header
	name string
	base *object.Type
	call object.Value
}

var (
	factoryType    = object.NewType("function", factoryClass{})
	namedTupleMeta = object.NewType("typing.NamedTupleMeta", namedTupleMetaClass{}, object.TypeType)
	namedTupleBase = object.NewOpaqueType("typing.NamedTuple").WithMetaclass(namedTupleMeta)

	nameClassCell    = object.Intern("__classcell__")
	nameClassGetItem = object.Intern("__class_getitem__")
)

func defineRecords(b *object.ModuleBuilder) {
	add := func(name string, base *object.Type, signature string, fn object.Func) {
		b.Const(name, object.Ref(&factory{name: name, base: base, call: object.SharedFunction(name, signature, fn).Value()}))
	}
	add("NamedTuple", namedTupleBase, "def typename, fields=, /, **kwargs", callNamedTuple)
	add("TypedDict", typedDictBase, "def typename, fields=, /, *, total=", callTypedDict)
	b.Function("is_typeddict", "def tp", func(_ *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		return object.Bool(a[0].Is(typedDictMeta)), nil
	})
}

func (*factory) Type() *object.Type { return factoryType }

func (*factory) Walk(*object.Walker) {}

type factoryClass struct{}

func (factoryClass) Define(b *object.TypeBuilder) {
	b.NoConstructor()
	b.Call = func(t *object.Thread, self object.Value, args []object.Value, keywords []*object.Str) (object.Value, error) {
		return t.Invoke(object.Self[*factory](self).call, args, keywords)
	}
	b.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		return t.Sprintf("%r", object.Self[*factory](self).call)
	}
	b.Const("__module__", object.Intern("typing").Value())
	getter(b, "__name__", func(f *factory) object.Value { return object.Intern(f.name).Value() })
	b.Method("__mro_entries__", "def bases", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		return t.NewTuple(object.Self[*factory](self).base.Value()), nil
	})
}

// classParts checks the arguments of a metaclass.
func classParts(t *object.Thread, a []object.Value) (name *object.Str, bases []object.Value, namespace *object.Dict, err error) {
	if a[0].AsStr() == nil || a[1].AsTuple() == nil || a[2].AsDict() == nil {
		return nil, nil, nil, t.TypeErrorf("a class needs a str, a tuple of bases and a dict")
	}
	namespace, err = a[2].AsDict().Copy(t)
	return a[0].AsStr(), a[1].AsTuple().Items(), namespace, err
}

// annotationsOf turns a dict, or pairs, of names and types into annotations.
func annotationsOf(t *object.Thread, fields object.Value) ([]object.Annotation, error) {
	types, err := t.Construct(object.DictType, []object.Value{fields}, nil)
	if err != nil {
		return nil, err
	}
	namespace := t.NewDict()
	namespace.SetStr(t, nameAnnotations, types)
	return checkedAnnotations(t, namespace), nil
}

// checkedAnnotations returns the annotations of a class body, with strings turned to ForwardRefs.
func checkedAnnotations(t *object.Thread, namespace *object.Dict) []object.Annotation {
	annotations := slices.Clone(t.NamespaceAnnotations(namespace))
	for i, annotation := range annotations {
		annotations[i].Thunk = checkedThunk(t, annotation.Thunk)
	}
	return annotations
}

// givenFields returns the fields in a call of NamedTuple or TypedDict. Leaving them out is deprecated.
func givenFields(t *object.Thread, factory string, name, fields object.Value) (object.Value, error) {
	if !fields.IsAbsent() {
		return fields, nil
	}
	fault, container, empty := "Failing to pass a value for", "list", "[]"
	if fields.IsNone() {
		fault = "Passing `None` as"
	}
	if factory == "TypedDict" {
		container, empty = "dictionary", "{}"
	}
	message, err := t.Sprintf("%s the 'fields' parameter is deprecated and will be disallowed in Python 3.15. To create a %s class with "+
		"0 fields using the functional syntax, pass an empty %s, e.g. `%s = %s(%r, %s)`.", fault, factory, container, name, factory, name, empty)
	if err != nil {
		return object.Nil, err
	}
	return object.EmptyTuple, t.Deprecate(message.AsStr().String())
}

// recordFactory notes that a call of NamedTuple or TypedDict made class.
func recordFactory(t *object.Thread, class *object.Type, factory string) error {
	base, err := sharedMember(t, "typing", factory)
	if err != nil {
		return err
	}
	return t.SetClassAttr(class, nameOrigBases, t.NewTuple(base))
}

func callNamedTuple(t *object.Thread, _ object.Value, a []object.Value) (_ object.Value, err error) {
	fields := a[1]
	if !a[2].IsNil() {
		if fields.IsNone() {
			return object.Nil, t.TypeErrorf("Cannot pass `None` as the 'fields' parameter and also specify fields using keyword arguments")
		} else if !fields.IsNil() {
			return object.Nil, t.TypeErrorf("Either list of fields or keywords can be provided to NamedTuple, not both")
		}
		fields, err = a[2], t.Deprecate("Creating NamedTuple classes using keyword arguments is deprecated and will be "+
			"disallowed in Python 3.15. Use the class-based or functional syntax instead.")
	} else {
		fields, err = givenFields(t, "NamedTuple", a[0], fields)
	}
	if err != nil {
		return object.Nil, err
	}
	annotations, err := annotationsOf(t, fields)
	if err != nil {
		return object.Nil, err
	}
	class, err := newNamedTuple(t, a[0], annotations, nil, nil)
	if err != nil {
		return object.Nil, err
	}
	return class.Value(), recordFactory(t, class, "NamedTuple")
}

func newNamedTuple(t *object.Thread, name object.Value, fields []object.Annotation, defaults []object.Value, maker collections.ClassMaker) (*object.Type, error) {
	text, err := t.ToStr(name)
	if err != nil {
		return nil, err
	}
	names := t.NewList()
	for _, field := range fields {
		if err := names.Append(t, field.Name.Value()); err != nil {
			return nil, err
		}
	}
	class, err := collections.NamedTuple(t, text, names.Items, defaults, maker)
	if err != nil {
		return nil, err
	}
	class.SetAnnotations(fields)
	return class, nil
}

type namedTupleMetaClass struct{}

func (namedTupleMetaClass) Define(b *object.TypeBuilder) {
	b.BareName()
	b.PlainNew("def typename, bases, ns", declareNamedTuple)
}

func declareNamedTuple(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	name, bases, namespace, err := classParts(t, a)
	switch {
	case err != nil:
		return object.Nil, err
	case slices.ContainsFunc(bases, func(v object.Value) bool { return v.AsType() != namedTupleBase && v.AsType() != genericType }):
		return object.Nil, t.TypeErrorf("can only inherit from a NamedTuple type and Generic")
	case !namespace.GetStr(nameClassCell).IsNil():
		return object.Nil, t.TypeErrorf("uses of super() and __class__ are unsupported in methods of NamedTuple subclasses")
	}
	fields := checkedAnnotations(t, namespace)
	defaults, err := takeDefaults(t, fields, namespace)
	if err != nil {
		return object.Nil, err
	}
	class, err := newNamedTuple(t, name.Value(), fields, defaults, func(generated *object.Dict) (*object.Type, error) {
		realBases := slices.Clone(bases)
		if at := slices.Index(bases, namedTupleBase.Value()); at >= 0 {
			realBases[at] = object.TupleType.Value()
		} else {
			realBases = append(realBases, object.TupleType.Value())
		}
		if written := namespace.GetStr(nameOrigBases); !written.IsNil() {
			generated.SetStr(t, nameOrigBases, written)
		}
		if slices.Contains(bases, genericType.Value()) { // tuple's own would hide it
			generated.SetStr(t, nameClassGetItem, genericType.Own(nameClassGetItem))
		}
		return t.MakeClass(object.TypeType, name, realBases, generated, nil)
	})
	for i := 0; i < len(defaults) && err == nil; i++ {
		err = t.AnnounceName(class, fields[len(fields)-len(defaults)+i].Name.Value(), defaults[i])
	}
	if err == nil {
		err = adoptBody(t, class, namespace)
	}
	if err != nil {
		return object.Nil, err
	}
	return class.Value(), nil
}

// takeDefaults removes the fields' defaults from namespace and returns them.
func takeDefaults(t *object.Thread, fields []object.Annotation, namespace *object.Dict) ([]object.Value, error) {
	defaults := t.NewList()
	var names []string
	for _, field := range fields {
		if value := namespace.DeleteStr(field.Name); !value.IsNil() {
			names = append(names, field.Name.String())
			if err := defaults.Append(t, value); err != nil {
				return nil, err
			}
		} else if names != nil {
			noun := "field"
			if len(names) > 1 {
				noun = "fields"
			}
			return nil, t.TypeErrorf("Non-default namedtuple field %s cannot follow default %s %s", field.Name, noun, strings.Join(names, ", "))
		}
	}
	return defaults.Items, nil
}

// adoptBody gives a named tuple the methods and constants of its class statement.
func adoptBody(t *object.Thread, class *object.Type, namespace *object.Dict) error {
	for key, value := range namespace.All() {
		name, err := t.AttrName(key)
		if err != nil {
			return err
		}
		switch name.String() {
		case "__new__", "__init__", "__slots__", "__getnewargs__", "_fields", "_field_defaults", "_field_types", "_make", "_replace", "_asdict", "_source":
			return t.Errorf(object.AttributeError, "Cannot overwrite NamedTuple attribute %s", name)
		case "__name__", "__qualname__", "__annotations__", "__annotate_func__", "__classdictcell__":
			continue
		}
		if err := t.SetClassAttr(class, name, value); err != nil {
			return err
		}
		if err := t.AnnounceName(class, key, value); err != nil {
			return err
		}
	}
	return nil
}

func checkedThunk(t *object.Thread, thunk object.Value) object.Value {
	return object.Remade(checkedRecipe, object.Accounted(t.NewFunction("annotation", "", func(t *object.Thread, _ object.Value, _ []object.Value) (object.Value, error) {
		value, err := t.Call(thunk)
		if err != nil {
			return object.Nil, err
		}
		return t.CheckTypeArgument(value)
	}, thunk)))
}
