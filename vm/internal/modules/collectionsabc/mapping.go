package collectionsabc

import (
	"github.com/capy/capy/vm/internal/modules/internal/coro"
	"github.com/capy/capy/vm/internal/object"
)

var (
	nameItems   = object.Intern("items")
	nameKeys    = object.Intern("keys")
	nameMapping = object.Intern("_mapping")
	namePopItem = object.Intern("popitem")
)

func defineMapping(b *object.TypeBuilder) {
	b.Traits(object.Mapping)
	b.Const("__reversed__", object.None)
	b.Method("__getitem__", "def key", raises(object.KeyError))
	b.Method("get", "def key, default=", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		value, err := find(t, self, a[0])
		return value.Or(a[1]).Or(object.None), err
	})
	b.Method("__contains__", "def key", predicate(func(t *object.Thread, self, key object.Value) (bool, error) {
		value, err := find(t, self, key)
		return !value.IsNil(), err
	}))
	for i, view := range [...]*object.Type{KeysView, ItemsView, ValuesView} {
		b.Method([...]string{"keys", "items", "values"}[i], "def ",
			func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
				return t.Call(view.Value(), self)
			})
	}
	b.Method("__eq__", "def other", mappingEqual)
}

// find returns mapping[key], or Nil for a KeyError.
func find(t *object.Thread, mapping, key object.Value) (object.Value, error) {
	value, err := t.GetItem(mapping, key)
	if err != nil {
		return object.Nil, ignore(err, object.KeyError)
	}
	return t.Hold(value), nil
}

func mappingEqual(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
	if isMapping, err := t.IsInstance(a[0], Mapping.Value()); !isMapping || err != nil {
		return object.NotImplemented, err
	}
	var dicts [2]object.Value
	for i, mapping := range [...]object.Value{self, a[0]} {
		dicts[i] = t.NewDict().Value()
		items, err := t.CallMethod(mapping, nameItems)
		if err == nil {
			err = storePairs(t, dicts[i], items)
		}
		if err != nil {
			return object.Nil, err
		}
	}
	return t.Compare(object.OpEq, dicts[0], dicts[1])
}

func storePairs(t *object.Thread, mapping, pairs object.Value) error {
	return t.Iterate(pairs, func(item object.Value) error {
		pair, err := t.Unpack(item, 2)
		if err != nil {
			return err
		}
		return t.SetItem(mapping, pair[0], pair[1])
	})
}

func defineMutableMapping(b *object.TypeBuilder) {
	b.Method("__setitem__", "def key, value", raises(object.KeyError))
	b.Method("__delitem__", "def key", raises(object.KeyError))
	b.Method("pop", "def key, default=", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		value, err := t.GetItem(self, a[0])
		switch {
		case err == nil:
			return t.Hold(value), t.DelItem(self, a[0])
		case a[1].IsNil():
			return object.Nil, err
		}
		return a[1], ignore(err, object.KeyError)
	})
	b.Method("popitem", "def ", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		key, err := first(t, self)
		if err != nil {
			return object.Nil, err
		}
		value, err := t.GetItem(self, key)
		if err != nil {
			return object.Nil, err
		}
		return t.NewTuple(key, value), t.DelItem(self, key)
	})
	b.Method("clear", "def ", clearWith(namePopItem, object.KeyError))
	b.Method("setdefault", "def key, default=", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		if value, err := find(t, self, a[0]); !value.IsNil() || err != nil {
			return value, err
		}
		return a[1].Or(object.None), t.SetItem(self, a[0], a[1].Or(object.None))
	})
	b.Method("update", "def other=, /, **kwds", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		for _, source := range a {
			if err := mappingUpdate(t, self, source); err != nil {
				return object.Nil, err
			}
		}
		return object.None, nil
	})
}

// mappingUpdate stores the entries of source, which may be Nil, in self.
func mappingUpdate(t *object.Thread, self, source object.Value) error {
	if source.IsNil() {
		return nil
	}
	keys := source
	isMapping, err := t.IsInstance(source, Mapping.Value())
	if err == nil && !isMapping {
		if keys, err = t.FindAttr(source, nameKeys); err == nil && keys.IsNil() {
			return storePairs(t, self, source)
		} else if err == nil {
			keys, err = t.Call(keys)
		}
	}
	if err != nil {
		return err
	}
	return t.Iterate(keys, func(key object.Value) error {
		value, err := t.GetItem(source, key)
		if err != nil {
			return err
		}
		return t.SetItem(self, key, value)
	})
}

// viewMethod is a method of a view that works on the view's mapping.
func viewMethod(method object.Func) object.Func {
	return func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		mapping, err := t.GetAttr(self, nameMapping)
		if err != nil {
			return object.Nil, err
		}
		return method(t, t.Hold(mapping), a)
	}
}

func defineMappingView(b *object.TypeBuilder) {
	b.Generic()
	b.Field(nameMapping.String())
	b.Init("def mapping", func(t *object.Thread, self object.Value, a []object.Value) error {
		return t.SetAttr(self, nameMapping, a[0])
	})
	b.Method("__len__", "def ", viewMethod(func(t *object.Thread, mapping object.Value, _ []object.Value) (object.Value, error) {
		length, err := t.Len(mapping)
		return object.Int(length), err
	}))
	b.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		mapping, err := t.GetAttr(self, nameMapping)
		if err != nil {
			return object.Nil, err
		}
		return t.Sprintf("%s(%r)", self.Type().Name(), mapping)
	}
}

func defineView(b *object.TypeBuilder) {
	view, contains := b.Class(), (*object.Thread).Contains
	switch view {
	case ItemsView:
		contains = hasItem
	case ValuesView:
		contains = hasValue
	}
	b.Method("__contains__", "def item", viewMethod(predicate(contains)))
	b.Method("__iter__", "def ", viewMethod(iterateView(view)))
	if view != ValuesView {
		b.ClassMethod("_from_iterable", "def it", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
			return t.Construct(object.SetType, a, nil)
		})
	}
}

// iterateView returns the function that makes a view's generator. Its self is the mapping.
func iterateView(view *object.Type) object.Func {
	return coro.Generate(view.Name()+".__iter__", func(t *object.Thread, g *coro.Generator) (coro.Next, error) {
		if view == KeysView {
			return g.Over(t, g.Self, nil)
		}
		return g.Over(t, g.Self, func(t *object.Thread, key object.Value) (object.Value, error) {
			value, err := t.GetItem(g.Self, key)
			if err != nil || view == ValuesView {
				return value, err
			}
			return t.NewTuple(key, value), nil
		})
	})
}

func hasItem(t *object.Thread, mapping, item object.Value) (bool, error) {
	pair, err := t.Unpack(item, 2)
	if err != nil {
		return false, err
	}
	wanted := t.Hold(pair[1])
	value, err := find(t, mapping, pair[0])
	if value.IsNil() {
		return false, err
	}
	return t.Equal(value, wanted)
}

func hasValue(t *object.Thread, mapping, wanted object.Value) (bool, error) {
	values, err := iterateView(ValuesView)(t, mapping, nil)
	if err != nil {
		return false, err
	}
	return hasEqualItem(t, values, wanted)
}
