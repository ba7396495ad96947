package typing

import (
	"cmp"
	"slices"
	"strings"

	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/interp"
	"github.com/capy/capy/vm/internal/object"
)

var (
	nameNoTypeCheck = object.Intern("__no_type_check__")
	nameTransform   = object.Intern("__dataclass_transform__")
	nameWrite       = object.Intern("write")
)

func defineFunctions(b *object.ModuleBuilder) {
	b.Function("cast", "def typ, val", func(_ *object.Thread, _ object.Value, a []object.Value) (object.Value, error) { return a[1], nil })
	b.Function("assert_type", "def val, typ, /", func(_ *object.Thread, _ object.Value, a []object.Value) (object.Value, error) { return a[0], nil })
	b.Function("assert_never", "def arg, /", assertNever)
	b.Function("reveal_type", "def obj, /", revealType)
	b.Function("final", "def f", marker(object.Intern("__final__"), object.True))
	b.Function("override", "def method, /", marker(object.Intern("__override__"), object.True))
	b.Function("no_type_check", "def arg", noTypeCheck)
	b.Function("no_type_check_decorator", "def decorator", noTypeCheckDecorator)
	b.Function("dataclass_transform",
		"def *, eq_default=, order_default=, kw_only_default=, frozen_default=, field_specifiers=, **kwargs", dataclassTransform)
	defineOverloads(b)
}

// marker is a decorator that sets an attribute, if its argument takes one.
func marker(name *object.Str, value object.Value) object.Func {
	return func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		err := t.SetTrustedAttr(a[0], name, value)
		if object.Catch(err, object.AttributeError) != nil || object.Catch(err, object.TypeError) != nil {
			err = nil
		}
		return a[0], err
	}
}

func assertNever(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	const longest = 100
	s, err := t.Repr(a[0])
	if err != nil {
		return object.Nil, err
	}
	text := s.String()
	if s.Len() > longest {
		text = text[:s.Offset(longest)] + "..."
	}
	return object.Nil, t.Errorf(object.AssertionError, "Expected code to be unreachable, but got: %s", text)
}

func revealType(t *object.Thread, _ object.Value, a []object.Value) (_ object.Value, err error) {
	switch text := "Runtime type is '" + a[0].Type().Name() + "'\n"; {
	case t.Stderr.IsNil():
		err = t.WriteHost(t.Host.Stderr, text)
	case !t.Stderr.IsNone():
		_, err = t.CallMethod(t.Stderr, nameWrite, t.NewStr(text))
	}
	return a[0], err
}

// noTypeCheck marks a function, or a class with the functions and classes that its body defined.
func noTypeCheck(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	subject := a[0]
	if class := subject.AsType(); class != nil && !class.IsShared() {
		if err := t.Enter(); err != nil {
			return object.Nil, err
		}
		defer t.Leave()
		members, err := class.Namespace().Copy(t)
		if err != nil {
			return object.Nil, err
		}
		for _, member := range members.All() {
			if err := uncheckMember(t, class, member); err != nil {
				return object.Nil, err
			}
		}
	}
	return marker(nameNoTypeCheck, object.True)(t, object.Nil, []object.Value{subject})
}

func uncheckMember(t *object.Thread, class *object.Type, member object.Value) error {
	member, err := undecorated(t, member)
	if err != nil || member.Kind() != object.KindFunction && member.Kind() != object.KindType {
		return err
	}
	name, err := t.GetTrustedAttr(member, nameQualName)
	if err != nil || name.AsStr() == nil {
		return err
	}
	if own, isInside := strings.CutPrefix(name.AsStr().String(), class.QualifiedName()+"."); isInside && !strings.Contains(own, ".") {
		_, err = noTypeCheck(t, object.Nil, []object.Value{member})
	}
	return err
}

// undecorated returns the function of a classmethod or a staticmethod, and any other value as it is.
func undecorated(t *object.Thread, v object.Value) (object.Value, error) {
	if v.Type() == object.ClassMethodType || v.Type() == object.StaticMethodType {
		return t.GetTrustedAttr(v, nameWrapped)
	}
	return v, nil
}

func noTypeCheckDecorator(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	if err := t.Deprecate("'typing.no_type_check_decorator' is deprecated and slated for removal in Python 3.15"); err != nil {
		return object.Nil, err
	}
	updateWrapper, err := sharedMember(t, "functools", "update_wrapper")
	if err != nil {
		return object.Nil, err
	}
	return t.Call(updateWrapper, uncheckedDecorator(t, a[0]), a[0])
}

func uncheckedDecorator(t *object.Thread, decorator object.Value) object.Value {
	return object.Remade(noTypeCheckRecipe, t.NewRawFunction("wrapped_decorator",
		func(t *object.Thread, _ object.Value, args []object.Value, keywords []*object.Str) (object.Value, error) {
			decorated, err := t.Invoke(decorator, args, keywords)
			if err != nil {
				return object.Nil, err
			}
			return noTypeCheck(t, object.Nil, []object.Value{decorated})
		}, decorator))
}

func dataclassTransform(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	options := t.NewDict()
	fallbacks := [...]object.Value{object.True, object.False, object.False, object.False, object.EmptyTuple, t.NewDict().Value()}
	for i, name := range [...]string{"eq_default", "order_default", "kw_only_default", "frozen_default", "field_specifiers", "kwargs"} {
		options.SetStr(t, object.Intern(name), a[i].Or(fallbacks[i]))
	}
	return transformDecorator(t, options), nil
}

func transformDecorator(t *object.Thread, options *object.Dict) object.Value {
	return object.Remade(transformRecipe, t.NewFunction("decorator", "def cls_or_fn", marker(nameTransform, options.Value()), options.Value()))
}

// overloads maps the qualified name of a function to the list of its overloads.
type overloads struct {
	object.Header
	byName *object.Dict
}

func overloadsOf(t *object.Thread) *object.Dict {
	return object.State(t, func() *overloads { return &overloads{byName: t.AllocDict(0)} }).byName
}

func (*overloads) Type() *object.Type { return object.ObjectType }

// overloadsFor returns the list of fn's overloads, which is new and empty if it has none.
func overloadsFor(t *object.Thread, fn object.Value) (*object.List, error) {
	name, err := t.FindTrustedAttr(fn, nameQualName)
	if name.AsStr() == nil || err != nil {
		return t.NewList(), err
	}
	if known := overloadsOf(t).GetStr(name.AsStr()); !known.IsNil() {
		return known.ExactList(), nil
	}
	list := t.NewList()
	overloadsOf(t).SetStr(t, name.AsStr(), list.Value())
	return list, nil
}

// addOverload adds fn to known, in the place of any that the same def made on an earlier pass.
func addOverload(t *object.Thread, known *object.List, fn object.Value) error {
	codeOf := func(v object.Value) *opcodes.Code {
		inner, _ := undecorated(t, v) // only a limit can fail it, and that sticks
		if function, ok := inner.Object().(*interp.Function); ok {
			return function.Code()
		}
		return nil
	}
	code := codeOf(fn)
	if at := slices.IndexFunc(known.Items, func(v object.Value) bool { return code != nil && codeOf(v) == code }); at >= 0 {
		known.Items[at] = fn
		return t.Tick(at)
	}
	return cmp.Or(t.Tick(len(known.Items)), known.Append(t, fn))
}

func defineOverloads(b *object.ModuleBuilder) {
	b.Function("overload", "def func", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		known, err := overloadsFor(t, a[0])
		if err != nil {
			return object.Nil, err
		}
		return overloadStub.Value(), addOverload(t, known, a[0])
	})
	b.Function("get_overloads", "def func", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		known, err := overloadsFor(t, a[0])
		return t.NewList(known.Items...).Value(), err
	})
	b.Function("clear_overloads", "def ", func(t *object.Thread, _ object.Value, _ []object.Value) (object.Value, error) {
		overloadsOf(t).Clear()
		return object.None, nil
	})
}

var overloadStub = object.SharedFunction("_overload_dummy", "def "+object.AnyArguments,
	func(t *object.Thread, _ object.Value, _ []object.Value) (object.Value, error) {
		return object.Nil, t.Raisef(object.NotImplementedError, "You should not call an overloaded function. "+
			"Give its last definition no @overload, and put the code there.")
	})
