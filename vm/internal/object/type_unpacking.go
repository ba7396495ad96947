package object

import (
	"cmp"
	"slices"
)

var nameOrigin = Intern("__origin__")

// unpackedTuple returns the arguments of *tuple[...] in any spelling. ok is false for anything else.
func (t *Thread) unpackedTuple(v Value) (args []Value, ok bool, err error) {
	form, ok := As[TypeForm](v)
	if !ok || !form.IsUnpacked() {
		return nil, false, nil
	}
	if !v.Is(GenericAliasType) {
		v = form.TypeArguments()[0]
		if form, ok = As[TypeForm](v); !ok {
			return nil, false, nil
		}
	}
	origin, err := t.FindTrustedAttr(v, nameOrigin)
	if err == nil && origin != TupleType.Value() && origin.Or(None).Kind() == KindType && !origin.AsType().IsSubtype(TupleType) {
		err = t.TypeErrorf("Unpack[...] must be used with a tuple type")
	}
	return form.TypeArguments(), origin == TupleType.Value(), err
}

func isOpenTuple(args []Value) bool { return len(args) > 0 && args[len(args)-1] == Ellipsis }

// spliceTupleTypes returns args with A, B in place of each *tuple[A, B].
func (t *Thread) spliceTupleTypes(args []Value) ([]Value, error) {
	spliced := t.NewList()
	for _, arg := range args {
		items, ok, err := t.unpackedTuple(arg)
		if !ok || isOpenTuple(items) {
			items = []Value{arg}
		}
		if err := cmp.Or(err, spliced.AppendAll(t, items)); err != nil {
			return nil, err
		}
	}
	return spliced.Items, nil
}

// fitVariadic checks that the parameters can take all of args. It returns those
// with an A for each parameter beside a TypeVarTuple that only *tuple[A, ...] can fill.
func (t *Thread) fitVariadic(generic Value, parameters, args []Value) ([]Value, error) {
	isVariadic := func(v Value) bool { return v.IsTypeVariable(ManyTypes) }
	variadic := slices.IndexFunc(parameters, isVariadic)
	switch {
	case variadic < 0 && len(args) > len(parameters):
		return nil, t.typeArgumentCountError(generic, "many", parameters, len(args))
	case variadic < 0:
		return args, nil
	case slices.ContainsFunc(parameters[variadic+1:], isVariadic):
		return nil, t.Raisef(TypeError, "More than one TypeVarTuple parameter in %r", generic)
	}
	open, filler := -1, Nil
	for i, arg := range args {
		switch items, ok, err := t.unpackedTuple(arg); {
		case err != nil:
			return nil, err
		case !ok || !isOpenTuple(items):
		case open >= 0:
			return nil, t.TypeErrorf("More than one unpacked arbitrary-length tuple argument")
		default:
			open, filler = i, items[0]
		}
	}
	if open < 0 {
		return args, nil
	}
	fill := func(count int) []Value { return slices.Repeat([]Value{filler}, max(count, 0)) }
	before, after := fill(variadic-open), fill(len(parameters)-variadic-(len(args)-open))
	return t.NewList(slices.Concat(args[:open], before, args[open:open+1], after, args[open+1:])...).Items, nil
}
