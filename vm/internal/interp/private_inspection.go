package interp

import (
	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/object"
)

// The kinds of parameter, numbered as inspect does.
const (
	positionalOnly = iota
	positionalOrKeyword
	variadicPositional
	keywordOnly
	variadicKeyword
)

// definePrivateInspection serves inspect, mock and doctest. What returns an attribute passes its name through the gate.
func definePrivateInspection(b *object.ModuleBuilder) {
	b.Function("parameters", "function, no_default, /", listParameters)
	b.Function("builtin_parameters", "function, /", builtinParameters)
	b.Function("result_class", "function, /", func(_ *object.Thread, _ value, a []value) (value, error) {
		if a[0].Kind() == object.KindFunction {
			switch asFunction(a[0]).Code().Flags & (opcodes.Generator | opcodes.Coroutine) {
			case opcodes.Generator:
				return GeneratorType.Value(), nil
			case opcodes.Coroutine:
				return CoroutineType.Value(), nil
			case opcodes.Generator | opcodes.Coroutine:
				return AsyncGeneratorType.Value(), nil
			}
		}
		return object.None, nil
	})
	b.Function("is_finished", "generator, /", func(t *object.Thread, _ value, a []value) (value, error) {
		if a[0].Kind() != object.KindGenerator {
			return object.Nil, t.Unsupported("the state of a " + a[0].TypeName() + " that no def made")
		}
		return object.Bool(asGenerator(a[0]).IsFinished()), nil
	})
	b.Function("own_attribute", "owner, name, default, /", gated(ownAttribute))
	b.Function("static_attribute", "owner, name, default, /", gated(staticAttribute))
	b.Function("attribute_class", "owner, name, /", func(t *object.Thread, _ value, a []value) (value, error) {
		name, err := t.AttrName(a[1])
		if err != nil {
			return object.Nil, err
		}
		found, err := t.FindTrustedAttr(a[0], name)
		return classInCPython(found.Or(object.None)), err
	})
	b.Function("class_in_cpython", "object, /", func(_ *object.Thread, _ value, a []value) (value, error) {
		return classInCPython(a[0]), nil
	})
	b.Function("script_source", "", func(t *object.Thread, _ value, _ []value) (value, error) {
		unit := machineOf(t).scriptFrame().unit
		if unit == nil {
			return t.NewTuple(object.None, t.NewStr("")), nil
		}
		program := unit.program.public
		if err := t.Reserve(len(program.Source)); err != nil {
			return object.Nil, err
		}
		return t.NewTuple(t.NewStr(program.Filename), t.NewStr(program.Source)), t.TickBytes(len(program.Source))
	})
}

// classInCPython is type(v), but gives function for Go code that stands for a def, as a dataclass's methods do.
func classInCPython(v value) value {
	if b := v.AsBuiltin(); b != nil && (b.IsInPython() || !b.IsShared()) {
		return FunctionType.Value()
	}
	return v.Type().Value()
}

func gated(find func(*object.Thread, value, *object.Str) (value, error)) object.Func {
	return func(t *object.Thread, _ value, a []value) (value, error) {
		name, err := t.GatedName(a[1])
		if err != nil {
			return object.Nil, err
		}
		found, err := find(t, a[0], name)
		return found.Or(a[2]), err
	}
}

// ownAttribute returns what the owner itself stores under a name, or Nil. No descriptor runs.
func ownAttribute(t *object.Thread, owner value, name *object.Str) (value, error) {
	if class := owner.AsType(); class != nil {
		return class.Own(name), nil
	} else if owner.Kind() == object.KindModule {
		return t.FindAttr(owner, name)
	}
	return owner.OwnAttr(name), nil
}

// staticAttribute is ownAttribute with what is inherited.
func staticAttribute(t *object.Thread, owner value, name *object.Str) (value, error) {
	t.Spend(len(owner.Type().MRO()))
	inherited := owner.Type().Lookup(name)
	if class := owner.AsType(); class != nil {
		t.Spend(len(class.MRO()))
		return class.Lookup(name).Or(inherited), nil
	} else if !inherited.IsNil() && inherited.Type().Slots().Get != nil && (inherited.Type().Slots().Set != nil || inherited.Type().Slots().Delete != nil) {
		return inherited, nil
	}
	own, err := ownAttribute(t, owner, name)
	return own.Or(inherited), err
}

// listParameters returns (name, kind, default) for each, in the order of the def.
func listParameters(t *object.Thread, _ value, a []value) (value, error) {
	if a[0].Kind() != object.KindFunction {
		return object.Nil, t.TypeErrorf("expected a Python function, not %s", a[0].TypeName())
	}
	function, rows := asFunction(a[0]), t.NewList()
	c := function.Code()
	var err error
	add := func(local, kind int, initial value) {
		if err == nil {
			err = rows.Append(t, t.NewTuple(t.NewStr(c.Locals[local]), object.Int(kind), initial.Or(a[1])))
		}
	}
	for i := range c.Positional {
		kind, initial := positionalOrKeyword, object.Nil
		if i < c.PositionalOnly {
			kind = positionalOnly
		}
		if at := i - c.Positional + len(function.defaults); at >= 0 {
			initial = function.defaults[at]
		}
		add(i, kind, initial)
	}
	if c.Flags&opcodes.VarArgs != 0 {
		add(c.Positional+c.KeywordOnly, variadicPositional, object.Nil)
	}
	for i := c.Positional; i < c.Positional+c.KeywordOnly; i++ {
		add(i, keywordOnly, function.keywordDefault(i))
	}
	if c.Flags&opcodes.VarKeywords != 0 {
		add(c.Parameters()-1, variadicKeyword, object.Nil)
	}
	t.Spend(16 * c.Parameters())
	return rows.Value(), err
}

// builtinParameters returns the class of an unbound method or None, and (name, kind) for each parameter.
// In place of those it gives None if they may not be CPython's, or if any has a default, whose value is not recorded.
func builtinParameters(t *object.Thread, _ value, a []value) (value, error) {
	b, owner := a[0].AsBuiltin(), object.None
	if method := a[0].AsMethod(); method != nil {
		b = method.Func.AsBuiltin()
	} else if b != nil && b.IsMethod() {
		owner = b.Owner().Value()
	}
	if b == nil || !b.HasFixedSignature() {
		return t.NewTuple(owner, object.None), nil
	}
	names, byPlace := b.Parameters(), b.PositionalOnly()
	if !owner.IsNone() {
		if names = append([]string{"self"}, names...); byPlace > 0 || a[0].Type() == object.MethodDescriptorType && !b.IsInPython() {
			byPlace++
		}
	}
	rows := make([]value, len(names))
	for i, name := range names {
		kind := positionalOrKeyword
		if i < byPlace {
			kind = positionalOnly
		}
		rows[i] = t.NewTuple(t.NewStr(name), object.Int(kind))
	}
	return t.NewTuple(owner, t.NewList(rows...).Value()), nil
}
