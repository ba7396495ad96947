// Package types is Python's types module, whose classes build no code and reach no variable of a frame.
package types

import (
	"github.com/capy/capy/vm/internal/interp"
	"github.com/capy/capy/vm/internal/modules/enum"
	"github.com/capy/capy/vm/internal/modules/functools"
	"github.com/capy/capy/vm/internal/object"
)

// Module is the types module.
var Module = object.NewModule("types", define)

type (
	thread = object.Thread
	value  = object.Value
)

var (
	nameMetaclass     = object.Intern("metaclass")
	nameMROEntries    = object.Intern("__mro_entries__")
	nameOriginalBases = object.Intern("__orig_bases__")
	namePrepare       = object.Intern("__prepare__")
)

func define(b *object.ModuleBuilder) {
	b.Types(NamespaceType)
	for _, member := range []struct {
		name  string
		class *object.Type
	}{
		{"AsyncGeneratorType", interp.AsyncGeneratorType},
		{"BuiltinFunctionType", object.BuiltinFunctionType},
		{"BuiltinMethodType", object.BuiltinFunctionType},
		{"CellType", interp.CellType},
		{"ClassMethodDescriptorType", object.ClassMethodDescriptorType},
		{"CodeType", interp.CodeType},
		{"CoroutineType", interp.CoroutineType},
		{"EllipsisType", object.EllipsisType},
		{"FrameType", object.FrameType},
		{"FunctionType", interp.FunctionType},
		{"GeneratorType", interp.GeneratorType},
		{"GenericAlias", object.GenericAliasType},
		{"GetSetDescriptorType", object.GetSetType},
		{"LambdaType", interp.FunctionType},
		{"MappingProxyType", object.MappingProxyType},
		{"MemberDescriptorType", object.MemberType},
		{"MethodDescriptorType", object.MethodDescriptorType},
		{"MethodType", object.MethodType},
		{"MethodWrapperType", object.MethodWrapperType},
		{"ModuleType", object.ModuleType},
		{"NoneType", object.NoneType},
		{"NotImplementedType", object.NotImplementedType},
		{"TracebackType", object.TracebackType},
		{"UnionType", object.UnionType},
		{"WrapperDescriptorType", object.WrapperDescriptorType},
	} {
		b.Const(member.name, member.class.Value())
	}
	b.Const("DynamicClassAttribute", enum.Module.Shared(object.Intern("property")))
	b.Function("coroutine", "def func", coroutine)
	b.Function("new_class", "def name, bases=, kwds=, exec_body=", newClass)
	b.Function("prepare_class", "def name, bases=, kwds=", prepareClass)
	b.Function("resolve_bases", "def bases", resolveBases)
	b.Function("get_original_bases", "def cls, /", originalBases)
}

// classHeader converts the bases and keywords of a class statement. The keywords are a copy.
func classHeader(t *thread, bases, keywords value) ([]value, *object.Dict, error) {
	items, err := t.Items(bases.Or(object.EmptyTuple))
	options := t.NewDict()
	if err == nil && !keywords.IsAbsent() {
		err = options.Update(t, keywords)
	}
	return items, options, err
}

func newClass(t *thread, _ value, a []value) (value, error) {
	name, err := t.StrArg(a[0], "type.__new__() argument 1")
	if err != nil {
		return object.Nil, err
	}
	bases, keywords, err := classHeader(t, a[1], a[2])
	if err != nil {
		return object.Nil, err
	}
	return t.NewClass(name, bases, keywords, func(namespace value) (err error) {
		if !a[3].IsAbsent() {
			_, err = t.Call(a[3], namespace)
		}
		return err
	})
}

func prepareClass(t *thread, _ value, a []value) (value, error) {
	bases, keywords, err := classHeader(t, a[1], a[2])
	if err != nil {
		return object.Nil, err
	}
	meta := t.Hold(keywords.DeleteStr(nameMetaclass).Or(object.TypeType.Value()))
	if meta.AsType() != nil {
		if meta, err = mostDerived(t, meta.AsType(), bases); err != nil {
			return object.Nil, err
		}
	}
	prepare, err := t.FindTrustedAttr(meta, namePrepare)
	if err != nil || prepare.IsNil() {
		return t.NewTuple(meta, t.NewDict().Value(), keywords.Value()), err
	}
	args, names, err := t.Spread([]value{a[0], a[1].Or(object.EmptyTuple)}, keywords)
	if err != nil {
		return object.Nil, err
	}
	namespace, err := t.InvokeTrusted(prepare, object.Nil, args, names)
	if err != nil {
		return object.Nil, err
	}
	return t.NewTuple(meta, namespace, keywords.Value()), nil
}

func mostDerived(t *thread, meta *object.Type, bases []value) (value, error) {
	for _, base := range bases {
		if other := base.Type(); other.IsSubtype(meta) {
			meta = other
		} else if !meta.IsSubtype(other) {
			return object.Nil, t.TypeErrorf("metaclass conflict: the metaclass of a derived class " +
				"must be a (non-strict) subclass of the metaclasses of all its bases")
		}
		if err := t.Tick(len(meta.MRO())); err != nil {
			return object.Nil, err
		}
	}
	return meta.Value(), nil
}

func resolveBases(t *thread, _ value, a []value) (value, error) {
	resolved, changed := t.NewList(), false
	err := t.Iterate(a[0], func(base value) error {
		if base.AsType() != nil {
			return resolved.Append(t, base)
		}
		entries, err := t.CallSpecial(base, nameMROEntries, a[0])
		switch {
		case err != nil:
			return err
		case entries.IsNil():
			return resolved.Append(t, base)
		case entries.AsTuple() == nil:
			return t.TypeErrorf("__mro_entries__ must return a tuple")
		}
		changed = true
		return resolved.AppendAll(t, entries.AsTuple().Items())
	})
	if err != nil || !changed {
		return a[0], err
	}
	return t.ToTuple(resolved.Value())
}

// originalBases is another spelling of a dunder attribute, so the policy judges it as one.
func originalBases(t *thread, _ value, a []value) (value, error) {
	class := a[0].AsType()
	if class == nil {
		return object.Nil, t.TypeErrorf("Expected an instance of type, not '%s'", a[0].Type().Name())
	}
	if err := t.Gate(nameOriginalBases); err != nil {
		return object.Nil, err
	}
	if bases := class.Own(nameOriginalBases); !bases.IsNil() {
		return bases, nil
	}
	return t.GetAttr(a[0], object.Intern("__bases__"))
}

func coroutine(t *thread, _ value, a []value) (value, error) {
	fn := a[0]
	if !fn.IsCallable() {
		return object.Nil, t.TypeErrorf("types.coroutine() expects a callable")
	}
	if interp.MarkAsCoroutine(t, fn) {
		return fn, nil
	}
	return functools.Wrap(t, fn, coroutineCall(t, fn))
}

const coroutineRecipe = "types.coroutine"

// Catalog adds the functions that this package makes.
func Catalog(c *object.Catalog) { c.Recipe(coroutineRecipe, object.Capturing(coroutineCall)) }

func coroutineCall(t *thread, fn value) value {
	return object.Remade(coroutineRecipe, t.NewRawFunction("wrapper", func(t *thread, _ value, args []value, keywords []*object.Str) (value, error) {
		result, err := t.Invoke(fn, args, keywords)
		if err == nil && result.Kind() == object.KindGenerator {
			interp.MarkAsCoroutine(t, t.Hold(result))
		} else if err == nil && !result.IsAwaitable() && !result.Type().Lookup(object.Intern("throw")).IsNil() {
			return object.Nil, t.Unsupported("types.coroutine over an imitation of a generator")
		}
		return result, err
	}, fn))
}
