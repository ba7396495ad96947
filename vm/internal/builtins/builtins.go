// Package builtins is the namespace that every script sees: the builtin
// functions, classes and constants. The functions that need the compiler or the
// running frame, such as eval and globals, belong to the interpreter.
//
// The namespace is shared by all runs and never changes. Whether a script may use one of its names
// is for the policy to say when the name is looked up or called.
package builtins

import "github.com/capy/capy/vm/internal/object"

// Module is the builtins namespace. The module that scripts import is the interpreter's view of it.
var Module = object.NewModule("builtins", define)

func define(b *object.ModuleBuilder) {
	b.Const("None", object.None)
	b.Const("True", object.True)
	b.Const("False", object.False)
	b.Const("NotImplemented", object.NotImplemented)
	b.Const("Ellipsis", object.Ellipsis)
	b.Const("__debug__", object.True)
	b.Types(object.BoolType, object.ByteArrayType, object.BytesType, object.ClassMethodType, object.ComplexType,
		object.DictType, object.FloatType, object.FrozenSetType, object.IntType, object.ListType, object.MemoryViewType,
		object.ObjectType, object.PropertyType, object.RangeType, object.SetType, object.SliceType,
		object.StaticMethodType, object.StrType, object.SuperType, object.TupleType, object.TypeType,
		object.EnumerateType, filterType, mapType, reversedType, zipType)
	b.Types(object.BuiltinExceptions()...)
	b.Const("EnvironmentError", object.OSError.Value())
	b.Const("IOError", object.OSError.Value())
	defineConversions(b)
	defineIntrospection(b)
	defineIteration(b)
	defineReductions(b)
	defineConsole(b)
}

// unary adds a function of one argument.
func unary(b *object.ModuleBuilder, name string, fn object.UnaryFunc) *object.Builtin {
	return b.Function(name, "obj, /", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		return fn(t, a[0])
	})
}
