// Package dataclasses is the dataclasses module. The methods that it generates
// are Go closures, so no source is compiled. Every field's name passes the
// policy's gate once, when its class is decorated.
package dataclasses

import (
	"github.com/capy/capy/vm/internal/modules/collections"
	"github.com/capy/capy/vm/internal/modules/typing"
	"github.com/capy/capy/vm/internal/object"
)

// Module is dataclasses.
var Module = object.NewModule("dataclasses", define)

var frozenInstanceError = object.NewExceptionType("dataclasses.FrozenInstanceError", object.AttributeError)

var (
	nameAnnotations = object.Intern("__annotations__")
	nameModule      = object.Intern("__module__")
)

const optionParameters = "init=, repr=, eq=, order=, unsafe_hash=, frozen=, match_args=, kw_only=, slots=, weakref_slot="

func define(b *object.ModuleBuilder) {
	b.Types(fieldType, frozenInstanceError, initVarType)
	b.Const("MISSING", missing)
	b.Const("KW_ONLY", keywordOnlyMark)
	b.Function("dataclass", "def cls=, /, *, "+optionParameters, dataclass)
	b.Function("field", "def *, default=, default_factory=, init=, repr=, hash=, compare=, metadata=, kw_only=, doc=", newField)
	b.Function("fields", "def class_or_instance", listFields)
	b.Function("is_dataclass", "def obj", func(_ *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		return object.Bool(layoutOf(classOf(a[0])) != nil), nil
	})
	b.Function("asdict", "def obj, *, dict_factory=", converter("asdict", true))
	b.Function("astuple", "def obj, *, tuple_factory=", converter("astuple", false))
	b.Function("replace", "def obj, /, **changes", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		return replace(t, a[0], a[1:])
	})
	b.Function("make_dataclass", "def cls_name, fields, *, bases=, namespace=, module=, decorator=, "+optionParameters, makeDataclass)
}

func classOf(v object.Value) *object.Type {
	if class := v.AsType(); class != nil {
		return class
	}
	return v.Type()
}

func dataclass(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	o, err := readOptions(t, a[1:])
	switch {
	case err != nil:
		return object.Nil, err
	case !a[0].IsAbsent():
		return decorate(t, a[0], o)
	}
	return o.decorator(t), nil
}

const dataclassDecorator = "dataclasses.decorator"

func (o options) decorator(t *object.Thread) object.Value {
	var flags []object.Value
	for _, isSet := range o {
		flags = append(flags, object.Bool(isSet))
	}
	return object.Remade(dataclassDecorator, t.NewFunction("wrap", "def cls", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		return decorate(t, a[0], o)
	}, flags...))
}

func listFields(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	l := layoutOf(classOf(a[0]))
	if l == nil {
		return object.Nil, t.TypeErrorf("must be called with a dataclass type or instance")
	}
	fields := t.AllocTuple(len(l.stored))
	for i, f := range l.stored {
		fields.Items()[i] = object.Ref(f.field)
	}
	return fields.Value(), nil
}

// replace is __replace__. a holds the dict of changes, or Nil.
func replace(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
	l := layoutOf(self.Type())
	if l == nil {
		return object.Nil, t.TypeErrorf("replace() should be called on dataclass instances")
	}
	changes := a[0].ExactDict()
	if changes == nil {
		changes = t.NewDict()
	}
	for _, f := range l.all {
		switch isChanged := !changes.GetStr(f.name).IsNil(); {
		case f.role == classVariable || f.init == isChanged:
		case isChanged:
			return object.Nil, t.TypeErrorf("field %s is declared with init=False, it cannot be specified with replace()", f.name)
		case f.role == initVariable && f.fallback.IsNil():
			return object.Nil, t.TypeErrorf("InitVar '%s' must be specified with replace()", f.name)
		default:
			value, err := f.load(t, self)
			if err != nil {
				return object.Nil, err
			}
			changes.SetStr(t, f.name, value)
		}
	}
	return t.CallKeywords(self.Type().Value(), nil, changes)
}

func makeDataclass(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	name, err := t.StrArg(a[0], "type.__new__() argument 1")
	if err != nil {
		return object.Nil, err
	}
	body, types := t.NewDict(), t.NewDict()
	if !a[3].IsAbsent() {
		if _, err := t.UpdateFromMapping(body, a[3]); err != nil {
			return object.Nil, err
		}
	}
	if err := t.Iterate(a[1], func(item object.Value) error { return declareField(t, item, body, types) }); err != nil {
		return object.Nil, err
	}
	body.SetStr(t, nameAnnotations, types.Value())
	if !a[4].IsAbsent() {
		body.SetStr(t, nameModule, a[4])
	}
	bases, err := t.Collect(a[2].Or(object.EmptyTuple))
	if err != nil {
		return object.Nil, err
	}
	class, err := t.NewClass(name, bases.Items, nil, func(namespace object.Value) error {
		for key, value := range body.All() {
			if err := t.SetItem(namespace, key, value); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return object.Nil, err
	}
	return applyDecorator(t, a[5], t.Hold(class), a[6:])
}

func applyDecorator(t *object.Thread, decorator, class object.Value, given []object.Value) (object.Value, error) {
	o, err := readOptions(t, given)
	switch {
	case err != nil:
		return object.Nil, err
	case decorator.IsNil():
		return decorate(t, class, o)
	}
	keywords := t.NewDict()
	for i, name := range optionNames() {
		keywords.SetStr(t, object.Intern(name), object.Bool(o[i]))
	}
	return t.CallKeywords(decorator, []object.Value{class}, keywords)
}

// declareField records one of make_dataclass's fields: a name, or a name, a type and perhaps a default.
func declareField(t *object.Thread, item object.Value, body, types *object.Dict) error {
	parts := []object.Value{item, typing.Any()}
	if item.AsStr() == nil {
		if _, err := t.Len(item); err != nil {
			return err
		}
		list, err := t.Collect(item)
		if err != nil {
			return err
		}
		if parts = list.Items; len(parts) != 2 && len(parts) != 3 {
			return t.Raisef(object.TypeError, "Invalid field: %r", item)
		}
	}
	name, isIdentifier := parts[0].AsStr(), object.False
	if name != nil {
		var err error
		if isIdentifier, err = t.CallMethod(name.Value(), object.Intern("isidentifier")); err != nil {
			return err
		}
	}
	switch {
	case isIdentifier != object.True:
		return t.Raisef(object.TypeError, "Field names must be valid identifiers: %r", parts[0])
	case collections.IsKeyword(name):
		return t.Raisef(object.TypeError, "Field names must not be keywords: %r", parts[0])
	case !types.GetStr(name).IsNil():
		return t.Raisef(object.TypeError, "Field name duplicated: %r", parts[0])
	case len(parts) == 3:
		body.SetStr(t, name, parts[2])
	}
	return types.Set(t, parts[0], parts[1])
}
