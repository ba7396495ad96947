// Package templatelib is string.templatelib, the classes behind t-strings.
package templatelib

import "github.com/capy/capy/vm/internal/object"

// Module is string.templatelib.
var Module = object.NewModule("string.templatelib", define)

func define(b *object.ModuleBuilder) {
	b.Types(templateType, interpolationType)
	b.Function("convert", "def obj, /, conversion", convert)
	b.Hidden("interpolation", "value, expression, conversion, spec", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		return t.New(&interpolation{parts: [4]object.Value(a)}), nil
	})
	b.Hidden("template", "strings, interpolations", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		strings, interpolations := a[0].ExactTuple(), a[1].ExactTuple()
		if strings == nil || interpolations == nil || strings.Len() != interpolations.Len()+1 {
			return object.Nil, t.TypeErrorf("a template needs one more string than interpolations")
		}
		return t.New(&template{strings: strings, interpolations: interpolations}), nil
	})
}

func convert(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	if a[1].IsNone() {
		return a[0], nil
	}
	conversion := converter(t, a[1])
	if conversion == nil {
		return object.Nil, t.Raisef(object.ValueError, "invalid conversion specifier: %s", a[1])
	}
	s, err := conversion(a[0])
	if err != nil {
		return object.Nil, err
	}
	return s.Value(), nil
}

// converter returns the function that a conversion's letter names, or nil.
func converter(t *object.Thread, letter object.Value) func(object.Value) (*object.Str, error) {
	if s := letter.AsStr(); s != nil {
		switch s.String() {
		case "s":
			return t.ToStr
		case "r":
			return t.Repr
		case "a":
			return t.ASCII
		}
	}
	return nil
}

var interpolationType = object.NewType("string.templatelib.Interpolation", interpolationClass{})

type interpolation struct {
	object.Header
	parts [4]object.Value
}

func (*interpolation) Type() *object.Type { return interpolationType }

type interpolationClass struct{}

func (interpolationClass) Define(b *object.TypeBuilder) {
	b.Traits(object.Final)
	b.Generic()
	b.New("value, expression=, conversion=, format_spec=", newInterpolation)
	var names []object.Value
	for i, name := range []string{"value", "expression", "conversion", "format_spec"} {
		names = append(names, object.Intern(name).Value())
		b.Getter(name, func(_ *object.Thread, self object.Value) (object.Value, error) {
			return object.Self[*interpolation](self).parts[i], nil
		})
	}
	b.Const("__match_args__", object.InternTuple(names...))
	b.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		parts := object.Self[*interpolation](self).parts
		return t.Sprintf("Interpolation(%r, %r, %r, %r)", parts[0], parts[1], parts[2], parts[3])
	}
}

func newInterpolation(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	empty := t.NewStr("")
	parts := [4]object.Value{a[0], a[1].Or(empty), a[2].Or(object.None), a[3].Or(empty)}
	if _, err := t.StrArg(parts[1], "Interpolation() argument 'expression'"); err != nil {
		return object.Nil, err
	}
	if !parts[2].IsNone() {
		if _, err := t.StrArg(parts[2], "Interpolation() argument 'conversion'"); err != nil {
			return object.Nil, err
		}
		if converter(t, parts[2]) == nil {
			return object.Nil, t.ValueErrorf("Interpolation() argument 'conversion' must be one of 's', 'a' or 'r'")
		}
	}
	if _, err := t.StrArg(parts[3], "Interpolation() argument 'format_spec'"); err != nil {
		return object.Nil, err
	}
	return t.New(&interpolation{parts: parts}), nil
}
