// Package future is the __future__ module. The compiler acts on future
// statements; this only describes the features.
package future

import "github.com/capy/capy/vm/internal/object"

// Module is __future__.
var Module = object.NewModule("__future__", define)

func release(major, minor int, level string, serial int) object.Value {
	return object.InternTuple(object.Int(major), object.Int(minor), object.Int(0), object.Intern(level).Value(), object.Int(serial))
}

func define(b *object.ModuleBuilder) {
	var names []object.Value
	add := func(name, flagName string, flag int, optional, mandatory object.Value) {
		names = append(names, object.Intern(name).Value())
		b.Const(flagName, object.Int(flag))
		b.Const(name, object.Ref(&feature{parts: [3]object.Value{optional, mandatory, object.Int(flag)}}))
	}
	three := release(3, 0, "alpha", 0)
	add("nested_scopes", "CO_NESTED", 0x10, release(2, 1, "beta", 1), release(2, 2, "alpha", 0))
	add("generators", "CO_GENERATOR_ALLOWED", 0, release(2, 2, "alpha", 1), release(2, 3, "final", 0))
	add("division", "CO_FUTURE_DIVISION", 0x20000, release(2, 2, "alpha", 2), three)
	add("absolute_import", "CO_FUTURE_ABSOLUTE_IMPORT", 0x40000, release(2, 5, "alpha", 1), three)
	add("with_statement", "CO_FUTURE_WITH_STATEMENT", 0x80000, release(2, 5, "alpha", 1), release(2, 6, "alpha", 0))
	add("print_function", "CO_FUTURE_PRINT_FUNCTION", 0x100000, release(2, 6, "alpha", 2), three)
	add("unicode_literals", "CO_FUTURE_UNICODE_LITERALS", 0x200000, release(2, 6, "alpha", 2), three)
	add("barry_as_FLUFL", "CO_FUTURE_BARRY_AS_BDFL", 0x400000, release(3, 1, "alpha", 2), release(4, 0, "alpha", 0))
	add("generator_stop", "CO_FUTURE_GENERATOR_STOP", 0x800000, release(3, 5, "beta", 1), release(3, 7, "alpha", 0))
	add("annotations", "CO_FUTURE_ANNOTATIONS", 0x1000000, release(3, 7, "beta", 1), object.None)
	b.PerRun("all_feature_names", func(t *object.Thread) (object.Value, error) { return t.NewList(names...).Value(), nil })
}

var featureType = object.NewType("__future__._Feature", featureClass{})

// feature holds the optional release, the mandatory release and the compiler flag.
type feature struct {
	object.Header
	parts [3]object.Value
}

func (*feature) Type() *object.Type { return featureType }

type featureClass struct{}

func (featureClass) Define(b *object.TypeBuilder) {
	b.BareName()
	b.NoConstructor()
	for i, name := range []string{"optional", "mandatory", "compiler_flag"} {
		b.Getter(name, func(_ *object.Thread, self object.Value) (object.Value, error) {
			return object.Self[*feature](self).parts[i], nil
		})
	}
	for i, name := range []string{"getOptionalRelease", "getMandatoryRelease"} {
		b.Method(name, "def ", func(_ *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
			return object.Self[*feature](self).parts[i], nil
		})
	}
	b.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		return t.Sprintf("_Feature%r", t.NewTuple(object.Self[*feature](self).parts[:]...))
	}
}
