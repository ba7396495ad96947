package object

import "slices"

// GenericAlias is a subscripted builtin class, such as list[int].
type GenericAlias struct {
	Header
	Origin  Value
	Args    *Tuple
	starred bool
	// isCallable marks Callable[[a, b], result], whose Args are a, b, result.
	isCallable bool
}

var aliasNameOrigClass = Intern("__orig_class__")

// NewGenericAlias returns origin[item].
func (t *Thread) NewGenericAlias(origin, item Value) (Value, error) {
	args := item.AsTuple()
	if args == nil {
		args = t.NewTuple(item).ExactTuple()
	}
	return t.New(&GenericAlias{Origin: origin, Args: args}), nil
}

// Type returns types.GenericAlias.
func (*GenericAlias) Type() *Type { return GenericAliasType }

// TypeArguments returns __args__.
func (alias *GenericAlias) TypeArguments() []Value { return alias.Args.Items() }

// WithTypeArguments returns the origin subscripted with args.
func (alias *GenericAlias) WithTypeArguments(t *Thread, args []Value) (Value, error) {
	if alias.isCallable {
		args = t.SpliceParameterLists(args)
	}
	return t.New(&GenericAlias{
		Origin: alias.Origin, Args: t.NewTuple(args...).ExactTuple(), starred: alias.starred, isCallable: alias.isCallable,
	}), nil
}

// IsCallable reports whether the alias was made by NewCallableAlias.
func (alias *GenericAlias) IsCallable() bool { return alias.isCallable }

// NewCallableAlias returns origin[parameters, result].
func (t *Thread) NewCallableAlias(origin, item Value) (Value, error) {
	args := SubscriptItems(item)
	if len(args) != 2 {
		return Nil, t.TypeErrorf("Callable must be used as Callable[[arg, ...], result].")
	}
	if !isParameterList(args[0]) {
		return Nil, t.Raisef(TypeError, "Expected a list of types, an ellipsis, ParamSpec, or Concatenate. Got %s", args[0])
	}
	return (&GenericAlias{Origin: origin, isCallable: true}).WithTypeArguments(t, args)
}

// SpliceParameterLists returns args with the items of a leading list or tuple in its place.
func (t *Thread) SpliceParameterLists(args []Value) []Value {
	if len(args) == 0 {
		return args
	}
	if items, isSequence := args[0].ExactItems(); isSequence {
		return t.NewList(slices.Concat(items, args[1:])...).Items
	}
	return args
}

// CallableSubscript undoes SpliceParameterLists: it returns the parameters and the result.
func (t *Thread) CallableSubscript(args []Value) []Value {
	if len(args) == 0 || len(args) == 2 && isParameterList(args[0]) {
		return args
	}
	last := len(args) - 1
	return []Value{t.NewList(args[:last]...).Value(), args[last]}
}

// IsUnpacked returns __unpacked__.
func (alias *GenericAlias) IsUnpacked() bool { return alias.starred }

type genericAliasClass struct{}

func (genericAliasClass) Define(b *TypeBuilder) {
	b.New("origin, args, /", func(t *Thread, _ Value, a []Value) (Value, error) { return t.NewGenericAlias(a[0], a[1]) })
	b.DefineTypeForm()
	b.DefineEquality(aliasEqual)
	b.Binary(OpOr, UnionOr)
	b.Repr, b.GetAttribute = aliasRepr, aliasGetAttribute
	b.Hash = func(t *Thread, self Value) (int64, error) {
		alias := Self[*GenericAlias](self)
		return t.HashItems([]Value{alias.Origin, alias.Args.Value()})
	}
	b.Call = func(t *Thread, self Value, args []Value, keywords []*Str) (Value, error) {
		return t.CallAlias(self, Self[*GenericAlias](self).Origin, args, keywords)
	}
	b.Iter = func(t *Thread, self Value) (Value, error) {
		alias := Self[*GenericAlias](self)
		return t.Iter(t.NewTuple(t.New(&GenericAlias{Origin: alias.Origin, Args: alias.Args, starred: true})))
	}
	b.Getter("__origin__", func(_ *Thread, self Value) (Value, error) { return Self[*GenericAlias](self).Origin, nil })
	b.Getter("__args__", func(_ *Thread, self Value) (Value, error) { return Self[*GenericAlias](self).Args.Value(), nil })
	b.Getter("__unpacked__", func(_ *Thread, self Value) (Value, error) { return Bool(Self[*GenericAlias](self).starred), nil })
	b.Method("__mro_entries__", "bases, /", func(t *Thread, self Value, _ []Value) (Value, error) {
		return t.NewTuple(Self[*GenericAlias](self).Origin), nil
	})
	b.Method("__dir__", "", func(t *Thread, self Value, _ []Value) (Value, error) {
		return t.AliasNames(self, Self[*GenericAlias](self).Origin, func(name *Str) bool {
			return name.text != "__bases__" && name.text != "__copy__" && name.text != "__deepcopy__"
		})
	})
	for _, check := range []string{"instance", "subclass"} {
		b.Method("__"+check+"check__", "object, /", func(t *Thread, _ Value, _ []Value) (Value, error) {
			return Nil, t.TypeErrorf("is%s() argument 2 cannot be a parameterized generic", check)
		})
	}
}

// CallAlias calls the origin of a subscripted class, and records the alias in
// the result as __orig_class__ where that takes attributes.
func (t *Thread) CallAlias(alias, origin Value, args []Value, keywords []*Str) (Value, error) {
	made, err := t.Invoke(origin, args, keywords)
	if err == nil && made.takesAttrs() && !made.Type().Slots().customSet {
		err = t.SetOwnAttr(made, aliasNameOrigClass, alias)
	}
	return made, err
}

func aliasEqual(t *Thread, self, other Value) (Value, error) {
	a := Self[*GenericAlias](self)
	b, ok := As[*GenericAlias](other)
	if !ok {
		return NotImplemented, nil
	}
	same, err := t.Equal(a.Origin, b.Origin)
	if same && err == nil {
		same, err = t.Equal(a.Args.Value(), b.Args.Value())
	}
	return Bool(same && a.starred == b.starred), err
}

func aliasRepr(t *Thread, self Value) (Value, error) {
	alias, b := Self[*GenericAlias](self), t.NewBuilder()
	if alias.starred {
		b.AddByte('*')
	}
	if err := b.AddTypeRepr(alias.Origin); err != nil {
		return Nil, err
	}
	args := alias.Args.Items()
	if alias.isCallable {
		args = t.CallableSubscript(args)
	}
	if len(args) == 0 {
		b.Add("[()]")
	} else if err := b.AddTypeList("[", args, ", ", "]"); err != nil {
		return Nil, err
	}
	return b.Str()
}

// aliasGetAttribute passes most names on to the origin. Its caller has gated the name.
func aliasGetAttribute(t *Thread, self Value, name *Str) (Value, error) {
	switch name.text {
	case "__origin__", "__args__", "__unpacked__", "__parameters__", "__mro_entries__", "__class__",
		"__bases__", "__reduce__", "__reduce_ex__", "__copy__", "__deepcopy__":
		return GenericGetAttr(t, self, name)
	}
	return t.GetTrustedAttr(Self[*GenericAlias](self).Origin, name)
}

// AliasNames returns a set of the names of an alias's own attributes, and of those that it passes on to its origin.
func (t *Thread) AliasNames(alias, origin Value, isPassedOn func(*Str) bool) (Value, error) {
	own, err := t.attributeNames(t.NewDict(), alias.Type())
	if err != nil {
		return Nil, err
	}
	names := t.NewSet()
	if err := t.Iterate(own, func(name Value) error {
		if text := name.AsStr().text; text == "__copy__" || text == "__deepcopy__" { // CPython's aliases copy without them
			return nil
		}
		return names.Add(t, name)
	}); err != nil {
		return Nil, err
	}
	others, err := t.Dir(origin)
	if err != nil {
		return Nil, err
	}
	return names.Value(), t.Iterate(others, func(name Value) error {
		if name.AsStr() == nil || !isPassedOn(name.AsStr()) {
			return nil
		}
		return names.Add(t, name)
	})
}
