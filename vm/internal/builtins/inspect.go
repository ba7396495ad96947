package builtins

import "github.com/capy/capy/vm/internal/object"

var nameDict = object.Intern("__dict__")

func defineIntrospection(b *object.ModuleBuilder) {
	length := unary(b, "len", func(t *object.Thread, v object.Value) (object.Value, error) {
		n, err := t.Len(v)
		return object.Int(n), err
	})
	length.Shortcut, length.Quick = object.ShortcutLen, object.QuickLen
	unary(b, "hash", func(t *object.Thread, v object.Value) (object.Value, error) {
		hash, err := t.Hash(v)
		return object.Int64(hash), err
	})
	unary(b, "id", func(t *object.Thread, v object.Value) (object.Value, error) { return object.Int64(t.ID(v)), nil })
	unary(b, "callable", func(_ *object.Thread, v object.Value) (object.Value, error) {
		return object.Bool(v.IsCallable()), nil
	})
	b.Function("isinstance", "obj, class_or_tuple, /", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		is, err := t.IsInstance(a[0], a[1])
		return object.Bool(is), err
	}).Quick = object.QuickIsInstance
	b.Function("issubclass", "cls, class_or_tuple, /", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		is, err := t.IsSubclass(a[0], a[1])
		return object.Bool(is), err
	})
	b.Function("getattr", "obj, name, default=, /", getAttr)
	b.Function("hasattr", "obj, name, /", hasAttr)
	b.Function("setattr", "obj, name, value, /", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		name, err := t.AttrName(a[1])
		if err != nil {
			return object.Nil, err
		}
		return object.None, t.SetAttr(a[0], name, a[2])
	})
	b.Function("delattr", "obj, name, /", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		name, err := t.AttrName(a[1])
		if err != nil {
			return object.Nil, err
		}
		return object.None, t.DelAttr(a[0], name)
	})
	b.Function("vars", "obj=, /", vars)
	b.Function("dir", "obj=, /", dir)
}

func getAttr(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	name, err := t.AttrName(a[1])
	if err != nil {
		return object.Nil, err
	}
	if a[2].IsNil() {
		return t.GetAttr(a[0], name)
	}
	found, err := t.FindAttr(a[0], name)
	return found.Or(a[2]), err
}

// hasAttr passes the gate by, since what it finds goes no further.
func hasAttr(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	name, err := t.AttrName(a[1])
	if err != nil {
		return object.Nil, err
	}
	t.Spend(name.Len() >> 4)
	has, err := t.HasAttr(a[0], name)
	return object.Bool(has), err
}

func vars(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	switch a[0].Kind() {
	case object.KindNil:
		return t.Engine.Locals()
	case object.KindType, object.KindModule:
		return t.GetAttr(a[0], nameDict)
	}
	if class := a[0].Type(); class.Has(object.StandsIn) || !class.IsShared() && class.Lookup(nameDict).Type() != object.GetSetType { // the host's, or the script's own
		if found, err := t.FindTrustedAttr(a[0], nameDict); !found.IsNil() || err != nil {
			return found, err
		}
	} else if own := t.OwnDict(a[0]); own != nil {
		return own.Value(), nil
	}
	return object.Nil, t.TypeErrorf("vars() argument must have __dict__ attribute")
}

func dir(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	if !a[0].IsNil() {
		return t.Dir(a[0])
	}
	locals, err := t.Engine.Locals()
	if err != nil {
		return object.Nil, err
	}
	if t.Hold(locals).Kind() != object.KindDict {
		if locals, err = t.CallMethod(locals, object.Intern("keys")); err != nil {
			return object.Nil, err
		}
	}
	return sortedList(t, t.Hold(locals), object.Nil, false)
}
