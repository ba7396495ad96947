// Package typing is the typing module, and the objects behind type parameter syntax.
package typing

import "github.com/capy/capy/vm/internal/object"

// Module is typing.
var Module = object.NewModule("typing", define)

var (
	nameAnnotations = object.Intern("__annotations__")
	nameModule      = object.Intern("__module__")
	nameName        = object.Intern("__name__")
	nameOrigBases   = object.Intern("__orig_bases__")
	nameParameters  = object.Intern("__parameters__")
	nameQualName    = object.Intern("__qualname__")
	nameTypeParams  = object.Intern("__type_params__")
)

func define(b *object.ModuleBuilder) {
	b.Types(anyType, genericType, protocolType, object.UnionType, forwardRefType, newTypeType, typeAliasType,
		typeVarType, paramSpecType, typeVarTupleType, paramSpecArgsType, paramSpecKwargsType, ioType)
	b.Types(object.NewType("typing.BinaryIO", concreteIOClass{}, ioType), object.NewType("typing.TextIO", concreteIOClass{}, ioType))
	b.Const("TYPE_CHECKING", object.False)
	b.Types(object.GenericAliasType) // undocumented, but sometimes imported
	b.Const("Text", object.StrType.Value())
	b.Const("NoDefault", noDefault)
	b.Const("AnyStr", anyStr)
	for _, name := range []string{"T", "KT", "VT"} { // undocumented, but often imported
		b.Const(name, sharedVariable(name, object.Nil))
	}
	defineForms(b)
	defineClassAliases(b)
	defineProtocols(b)
	defineRecords(b)
	defineFunctions(b)
	defineIntrospection(b)
	defineSyntax(b)
}

// getter adds a read-only attribute of the Go object T.
func getter[T object.Object](b *object.TypeBuilder, name string, get func(self T) object.Value) {
	b.Getter(name, func(_ *object.Thread, self object.Value) (object.Value, error) { return get(object.Self[T](self)), nil })
}

// refuse adds a method that raises TypeError. format may show the receiver with %r.
func refuse(b *object.TypeBuilder, method, format string) {
	b.Method(method, object.AnyArguments, func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		return object.Nil, t.Raisef(object.TypeError, format, self)
	})
}

// complain returns a TypeError whose message is a sentence, as most of typing's are.
func complain(t *object.Thread, sentence string) error {
	return t.NewException(object.TypeError, t.NewStr(sentence))
}

// checkType converts one argument of a type expression. complaint starts the error.
func checkType(t *object.Thread, arg object.Value, complaint string) (object.Value, error) {
	if arg.Kind() == object.KindType && arg.AsType() != genericType && arg.AsType() != protocolType {
		return arg, nil
	}
	if f, ok := arg.Object().(*form); ok && f.takes != noArguments || arg.Kind() == object.KindType {
		return object.Nil, t.Raisef(object.TypeError, "Plain %s is not valid as type argument", arg)
	}
	if f := formOf(arg); f == classVar || f == final || declaresParameters(arg) {
		return object.Nil, t.Raisef(object.TypeError, "%s is not valid as type argument", arg)
	}
	if arg.Kind() == object.KindTuple {
		return object.Nil, t.Raisef(object.TypeError, "%s Got %r.", complaint, arg)
	}
	return t.CheckTypeArgument(arg)
}

// checkTypes returns a tuple of the converted args.
func checkTypes(t *object.Thread, args []object.Value, complaint string) (*object.Tuple, error) {
	checked := t.NewTuple(args...).ExactTuple()
	for i, arg := range checked.Items() {
		arg, err := checkType(t, arg, complaint)
		if err == nil {
			err = t.Tick(1)
		}
		if err != nil {
			return nil, err
		}
		checked.Items()[i] = arg
	}
	return checked, nil
}

// defineSpecial is for the class of one of typing's own objects, which a script can neither call nor extend.
func defineSpecial(b *object.TypeBuilder) {
	b.BareName()
	b.New(object.AnyArguments, func(t *object.Thread, class object.Value, _ []object.Value) (object.Value, error) {
		return object.Nil, t.TypeErrorf("cannot create '%s' instances", class.AsType().Name())
	})
	b.ClassMethod("__init_subclass__", object.AnyArguments, func(t *object.Thread, _ object.Value, _ []object.Value) (object.Value, error) {
		return object.Nil, t.TypeErrorf("Cannot subclass special typing classes")
	})
}

// declaresParameters reports whether v is Generic[...] or Protocol[...].
func declaresParameters(v object.Value) bool {
	a, ok := v.Object().(*alias)
	return ok && (a.head.AsType() == genericType || a.head.AsType() == protocolType)
}
