package typing

import (
	"cmp"
	"strings"

	"github.com/capy/capy/vm/internal/object"
)

var (
	typeAliasType = object.NewType("typing.TypeAliasType", typeAliasClass{})
	newTypeType   = object.NewType("typing.NewType", newTypeClass{})
)

// typeAlias is what a type statement makes.
type typeAlias struct {
	object.Header
	module, name, parameters object.Value
	value                    lazy
}

func (*typeAlias) Type() *object.Type { return typeAliasType }

type typeAliasClass struct{}

func (typeAliasClass) Define(b *object.TypeBuilder) {
	b.CopiesAsItself()
	b.Traits(object.Final)
	b.New("name, value, *, type_params=", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		parameters := a[2].Or(object.EmptyTuple)
		if _, err := t.StrArg(a[0], "typealias() argument 'name'"); err != nil {
			return object.Nil, err
		}
		if parameters.AsTuple() == nil {
			return object.Nil, t.TypeErrorf("type_params must be a tuple")
		}
		for _, parameter := range parameters.AsTuple().Items() {
			if !parameter.Is(typeVarType) && !parameter.Is(paramSpecType) && !parameter.Is(typeVarTupleType) {
				return object.Nil, t.Raisef(object.TypeError, "Expected a type param, got %r", parameter)
			}
		}
		if err := cmp.Or(t.Tick(parameters.AsTuple().Len()), checkAliasDefaults(t, parameters.AsTuple().Items())); err != nil {
			return object.Nil, err
		}
		return t.New(&typeAlias{module: t.Engine.ModuleName(), name: a[0], parameters: parameters, value: lazy{value: a[1]}}), nil
	})
	b.Binary(object.OpOr, object.JoinTypes)
	b.Iter = iterateUnpacked
	b.GetAttribute = func(t *object.Thread, self object.Value, name *object.Str) (object.Value, error) {
		if name.Equal(nameModule) { // a getter would take the place of the class's own
			return object.Self[*typeAlias](self).module, nil
		}
		return object.GenericGetAttr(t, self, name)
	}
	b.Repr = func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.Self[*typeAlias](self).name, nil
	}
	b.GetItem = func(t *object.Thread, self, item object.Value) (object.Value, error) {
		if len(object.SubscriptItems(object.Self[*typeAlias](self).parameters)) == 0 {
			return object.Nil, t.TypeErrorf("Only generic type aliases are subscriptable")
		}
		return t.NewGenericAlias(self, item)
	}
	getter(b, "__name__", func(a *typeAlias) object.Value { return a.name })
	getter(b, "__type_params__", func(a *typeAlias) object.Value { return a.parameters })
	b.Getter("__parameters__", func(t *object.Thread, self object.Value) (object.Value, error) {
		return t.NewTuple(starVariadics(t, object.Self[*typeAlias](self).parameters)...), nil
	})
	defineLazy(b, "value", object.None, func(self object.Value) *lazy { return &object.Self[*typeAlias](self).value })
}

func checkAliasDefaults(t *object.Thread, parameters []object.Value) error {
	hasDefault := func(i int) bool { return !object.Self[*variable](parameters[i]).fallback.isAbsent() }
	for i := 1; i < len(parameters); i++ {
		if hasDefault(i-1) && !hasDefault(i) {
			return t.Raisef(object.TypeError, "non-default type parameter '%r' follows default type parameter", parameters[i])
		}
	}
	return nil
}

type newType struct {
	object.Header
	object.Attrs
	name, supertype object.Value
}

func (*newType) Type() *object.Type { return newTypeType }

type newTypeClass struct{}

func (newTypeClass) Define(b *object.TypeBuilder) {
	b.CopiesAsItself()
	b.BareName()
	b.New("def name, tp", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		if _, err := t.StrArg(a[0], "NewType() argument 'name'"); err != nil {
			return object.Nil, err
		}
		made := t.New(&newType{name: a[0], supertype: a[1]})
		return made, t.SetOwnAttr(made, nameModule, t.Engine.ModuleName())
	})
	b.Binary(object.OpOr, object.JoinTypes)
	b.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		return t.Sprintf("%s.%s", self.OwnAttr(nameModule).Or(object.None), object.Self[*newType](self).name)
	}
	b.Method("__call__", "x, /", func(_ *object.Thread, _ object.Value, a []object.Value) (object.Value, error) { return a[0], nil })
	b.Getter("__name__", func(t *object.Thread, self object.Value) (object.Value, error) {
		name := object.Self[*newType](self).name.AsStr().String()
		return t.NewStr(name[strings.LastIndexByte(name, '.')+1:]), nil
	})
	getter(b, "__qualname__", func(n *newType) object.Value { return n.name })
	getter(b, "__supertype__", func(n *newType) object.Value { return n.supertype })
	b.Method("__mro_entries__", "def bases", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		// The message names the subclass, which only a base's __init_subclass__ learns.
		namespace := t.NewDict()
		namespace.SetStr(t, nameInitSubclass, t.NewClassMethod(t.NewFunction("refuse", "cls, **kwargs",
			func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
				name := cmp.Or(a[0].AsType(), a[0].Type()).Name()
				return object.Nil, t.Raisef(object.TypeError, "Cannot subclass an instance of NewType. Perhaps you were looking for: `%s = NewType('%s', %s)`",
					name, name, object.Self[*newType](self).name)
			}, self)))
		base, err := t.MakeClass(object.TypeType, object.Intern("NewType"), nil, namespace, nil)
		if err != nil {
			return object.Nil, err
		}
		return t.NewTuple(base.Value()), nil
	})
}
