package typing

import "github.com/capy/capy/vm/internal/object"

var (
	typeVarType         = object.NewType("typing.TypeVar", variableClass{object.OneType})
	paramSpecType       = object.NewType("typing.ParamSpec", variableClass{object.ParameterList})
	typeVarTupleType    = object.NewType("typing.TypeVarTuple", variableClass{object.ManyTypes})
	paramSpecArgsType   = object.NewType("typing.ParamSpecArgs", componentClass{"args"})
	paramSpecKwargsType = object.NewType("typing.ParamSpecKwargs", componentClass{"kwargs"})
	noDefault           = object.NewSingleton(object.NewType("NoDefaultType", noDefaultClass{}))
)

type noDefaultClass struct{}

func (noDefaultClass) Define(b *object.TypeBuilder) {
	b.Traits(object.Final)
	b.New("", func(*object.Thread, object.Value, []object.Value) (object.Value, error) { return noDefault, nil })
	b.Repr = func(t *object.Thread, _ object.Value) (object.Value, error) { return t.NewStr("typing.NoDefault"), nil }
}

// lazy is a value that a thunk gives on first use. With neither, it is absent.
type lazy struct{ value, thunk object.Value }

func deferred(thunk object.Value) lazy {
	if thunk.IsNone() {
		return lazy{}
	}
	return lazy{thunk: thunk}
}

func (l *lazy) isAbsent() bool { return l.value.IsNil() && l.thunk.IsNil() }

func (l *lazy) get(t *object.Thread) (object.Value, error) {
	if l.value.IsNil() && !l.thunk.IsNil() {
		value, err := t.Call(l.thunk)
		if err != nil {
			return object.Nil, err
		}
		l.value = value
	}
	return l.value, nil
}

// defineLazy adds the attributes __name__ and evaluate_name for a lazy field.
func defineLazy(b *object.TypeBuilder, name string, fallback object.Value, field func(self object.Value) *lazy) {
	b.Getter("__"+name+"__", func(t *object.Thread, self object.Value) (object.Value, error) {
		value, err := field(self).get(t)
		return value.Or(fallback), err
	})
	b.Getter("evaluate_"+name, func(t *object.Thread, self object.Value) (object.Value, error) {
		if field(self).isAbsent() {
			return object.None, nil
		}
		return t.NewFunction("evaluate", "format=, /", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
			if format := a[0].Or(object.Int(1)); format != object.Int(1) {
				return object.Nil, t.Unsupported("an annotation format other than VALUE")
			}
			return field(self).get(t)
		}, self), nil
	})
}

// variable is a TypeVar, a ParamSpec or a TypeVarTuple.
type variable struct {
	object.Header
	object.Attrs
	variety                                 object.Variety
	covariant, contravariant, inferVariance bool
	name                                    object.Value
	bound, constraints, fallback            lazy
}

var anyStr = sharedVariable("AnyStr", object.InternTuple(object.BytesType.Value(), object.StrType.Value()))

func sharedVariable(name string, constraints object.Value) object.Value {
	return object.Freeze(object.Ref(&variable{name: object.Intern(name).Value(), constraints: lazy{value: constraints}}))
}

func (v *variable) Type() *object.Type {
	return [...]*object.Type{object.OneType: typeVarType, object.ParameterList: paramSpecType, object.ManyTypes: typeVarTupleType}[v.variety]
}

func (v *variable) Variety() object.Variety { return v.variety }

func (v *variable) HasDefault() bool { return !v.fallback.isAbsent() }

func (v *variable) DefaultArgument(t *object.Thread) (object.Value, error) { return v.fallback.get(t) }

func (v *variable) prefix() string {
	switch {
	case v.inferVariance || v.variety == object.ManyTypes:
		return ""
	case v.covariant:
		return "+"
	case v.contravariant:
		return "-"
	}
	return "~"
}

type variableClass struct{ variety object.Variety }

func (c variableClass) Define(b *object.TypeBuilder) {
	b.CopiesAsItself()
	b.Traits(object.Final)
	b.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		v := object.Self[*variable](self)
		return t.Sprintf("%s%s", v.prefix(), v.name)
	}
	getter(b, "__name__", func(v *variable) object.Value { return v.name })
	defineLazy(b, "default", noDefault, func(self object.Value) *lazy { return &object.Self[*variable](self).fallback })
	b.Method("has_default", "", func(_ *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		return object.Bool(!object.Self[*variable](self).fallback.isAbsent()), nil
	})
	refuse(b, "__mro_entries__", "Cannot subclass an instance of "+b.Class().Name())
	const options = "default=, bound=, covariant=, contravariant=, infer_variance="
	switch c.variety {
	case object.ManyTypes:
		b.New("name, *, default=", c.construct)
		b.Iter = iterateUnpacked
		return
	case object.OneType:
		b.New("name, *constraints, "+options, c.construct)
		defineLazy(b, "constraints", object.EmptyTuple, func(self object.Value) *lazy { return &object.Self[*variable](self).constraints })
	default:
		b.New("name, *, "+options, c.construct)
		b.Getter("args", componentOf(paramSpecArgsType))
		b.Getter("kwargs", componentOf(paramSpecKwargsType))
	}
	b.Binary(object.OpOr, object.JoinTypes)
	defineLazy(b, "bound", object.None, func(self object.Value) *lazy { return &object.Self[*variable](self).bound })
	getter(b, "__covariant__", func(v *variable) object.Value { return object.Bool(v.covariant) })
	getter(b, "__contravariant__", func(v *variable) object.Value { return object.Bool(v.contravariant) })
	getter(b, "__infer_variance__", func(v *variable) object.Value { return object.Bool(v.inferVariance) })
}

func (c variableClass) construct(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	function := [...]string{"typevar", "paramspec", "typevartuple"}[c.variety]
	if _, err := t.StrArg(a[0], function+"() argument 'name'"); err != nil {
		return object.Nil, err
	}
	v := &variable{variety: c.variety, name: a[0]}
	if err := t.SetOwnAttr(t.New(v), nameModule, t.Engine.ModuleName()); err != nil {
		return object.Nil, err
	}
	if a[1] != noDefault {
		v.fallback.value = a[1]
	}
	if c.variety == object.ManyTypes {
		return object.Ref(v), nil
	}
	if err := v.setVariance(t, a[3:6]); err != nil {
		return object.Nil, err
	}
	return object.Ref(v), v.restrict(t, a[2], a[6:])
}

func (v *variable) setVariance(t *object.Thread, flags []object.Value) (err error) {
	for i, flag := range [...]*bool{&v.covariant, &v.contravariant, &v.inferVariance} {
		if *flag, err = t.Truth(flags[i]); err != nil {
			return err
		}
	}
	problem := ""
	if v.covariant && v.contravariant {
		problem = "Bivariant types are not supported."
	} else if v.inferVariance && (v.covariant || v.contravariant) {
		problem = "Variance cannot be specified with infer_variance."
	}
	if problem != "" {
		return t.ValueErrorf("%s", problem)
	}
	return nil
}

func (v *variable) restrict(t *object.Thread, bound object.Value, constraints []object.Value) (err error) {
	switch {
	case len(constraints) == 1:
		return t.TypeErrorf("A single constraint is not allowed")
	case len(constraints) > 0 && !bound.IsAbsent():
		return complain(t, "Constraints cannot be combined with bound=...")
	case len(constraints) > 0:
		v.constraints.value = t.NewTuple(constraints...)
	case !bound.IsAbsent():
		v.bound.value, err = checkType(t, bound, "Bound must be a type.")
	}
	return err
}

// component is P.args or P.kwargs.
type component struct {
	object.Header
	class  *object.Type
	origin object.Value
}

func componentOf(class *object.Type) object.UnaryFunc {
	return func(t *object.Thread, origin object.Value) (object.Value, error) {
		return t.New(&component{class: class, origin: origin}), nil
	}
}

func (c *component) Type() *object.Type { return c.class }

type componentClass struct{ name string }

func (c componentClass) Define(b *object.TypeBuilder) {
	b.Traits(object.Final)
	b.New("origin", func(t *object.Thread, class object.Value, a []object.Value) (object.Value, error) {
		return componentOf(class.AsType())(t, a[0])
	})
	refuse(b, "__mro_entries__", "Cannot subclass an instance of "+b.Class().Name())
	getter(b, "__origin__", func(c *component) object.Value { return c.origin })
	b.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		origin := object.Self[*component](self).origin
		if v, ok := origin.Object().(*variable); ok {
			return t.Sprintf("%s.%s", v.name, c.name)
		}
		return t.Sprintf("%r.%s", origin, c.name)
	}
	b.DefineEquality(func(t *object.Thread, self, other object.Value) (object.Value, error) {
		if other.Type() != self.Type() {
			return object.NotImplemented, nil
		}
		return t.Compare(object.OpEq, object.Self[*component](self).origin, object.Self[*component](other).origin)
	})
}

// defineSyntax adds the functions that type parameter lists and type statements compile to.
func defineSyntax(b *object.ModuleBuilder) {
	b.Hidden("type_var", "name, bound, constraints, default", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		return t.New(&variable{inferVariance: true, name: a[0], bound: deferred(a[1]), constraints: deferred(a[2]), fallback: deferred(a[3])}), nil
	})
	b.Hidden("param_spec", "name, default", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		return t.New(&variable{variety: object.ParameterList, inferVariance: true, name: a[0], fallback: deferred(a[1])}), nil
	})
	b.Hidden("type_var_tuple", "name, default", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		return t.New(&variable{variety: object.ManyTypes, name: a[0], fallback: deferred(a[1])}), nil
	})
	b.Hidden("type_alias", "name, parameters, thunk", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		return t.New(&typeAlias{module: t.Engine.ModuleName(), name: a[0], parameters: a[1], value: lazy{thunk: a[2]}}), nil
	})
	b.Hidden("generic_base", "parameters", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		return newAlias(t, genericType.Value(), starVariadics(t, a[0])...), nil
	})
	b.Hidden("forward_ref", "text", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		return NewForwardRef(t, a[0]), nil
	})
}

// starVariadics returns a list of type parameters with *Ts in place of each Ts.
func starVariadics(t *object.Thread, parameters object.Value) []object.Value {
	starred := t.NewList(object.SubscriptItems(parameters)...).Items
	for i, parameter := range starred {
		if parameter.IsTypeVariable(object.ManyTypes) {
			starred[i] = newAlias(t, object.Ref(unpack), parameter)
		}
	}
	return starred
}
