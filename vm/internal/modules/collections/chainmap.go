package collections

import (
	"slices"

	"github.com/capy/capy/vm/internal/modules/collectionsabc"
	"github.com/capy/capy/vm/internal/object"
)

var (
	nameClear   = object.Intern("clear")
	nameMaps    = object.Intern("maps")
	namePop     = object.Intern("pop")
	namePopItem = object.Intern("popitem")
)

type chainMapClass struct{}

// chainFunc is a method that gets a copy of self.maps, which is not empty.
type chainFunc = func(t *object.Thread, self object.Value, maps, a []object.Value) (object.Value, error)

func withMaps(fn chainFunc) object.Func {
	return func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		list, err := t.GetAttr(self, nameMaps)
		if err != nil {
			return object.Nil, err
		}
		maps, err := t.Collect(list)
		if err != nil {
			return object.Nil, err
		}
		if len(maps.Items) == 0 {
			return object.Nil, t.Errorf(object.IndexError, "list index out of range")
		}
		return fn(t, self, maps.Items, a)
	}
}

func (chainMapClass) Define(b *object.TypeBuilder) {
	b.WrittenInPython()
	b.Init("def *maps", func(t *object.Thread, self object.Value, a []object.Value) error {
		if len(a) == 0 {
			a = []object.Value{t.NewDict().Value()}
		}
		return t.SetAttr(self, nameMaps, t.NewList(a...).Value())
	})
	b.Method("__missing__", "def key", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		return object.Nil, t.MissingKey(self, a[0])
	})
	b.Method("get", "def key, default=", getIfContained)
	b.ClassMethod("fromkeys", "def iterable, value=, /", func(t *object.Thread, class object.Value, a []object.Value) (object.Value, error) {
		d, err := object.DictFromKeys(t, object.DictType.Value(), a)
		if err != nil {
			return object.Nil, err
		}
		return t.Call(class, d)
	})
	parents := withMaps(func(t *object.Thread, self object.Value, maps, _ []object.Value) (object.Value, error) {
		return like(t, self, maps[1:]...)
	})
	b.Getter("parents", func(t *object.Thread, self object.Value) (object.Value, error) { return parents(t, self, nil) })
	for _, m := range []struct {
		name, parameters string
		fn               chainFunc
	}{
		{"__getitem__", "key", chainItem}, {"__contains__", "key", chainContains}, {"__bool__", "", chainBool},
		{"__len__", "", chainLen}, {"__iter__", "", chainIter}, {"__repr__", "", chainRepr},
		{"copy", "", chainCopy}, {"__copy__", "", chainCopy}, {"new_child", "m=, **kwargs", chainNewChild},
		{"__setitem__", "key, value", chainSetItem}, {"__delitem__", "key", chainDelItem},
		{"pop", "key, *args", chainPop}, {"popitem", "", chainPopItem}, {"clear", "", chainClear},
		{"__or__", "other", chainUnion}, {"__ror__", "other", chainReflectedUnion}, {"__ior__", "other", chainUpdate},
	} {
		b.Method(m.name, "def "+m.parameters, withMaps(m.fn))
	}
}

func chainItem(t *object.Thread, self object.Value, maps, a []object.Value) (object.Value, error) {
	for _, mapping := range maps {
		if d := mapping.ExactDict(); d != nil {
			if value, err := d.Get(t, a[0]); !value.IsNil() || err != nil {
				return value, err
			}
		} else if value, err := t.GetItem(mapping, a[0]); object.Catch(err, object.KeyError) == nil {
			return value, err
		}
		if err := t.Tick(2); err != nil {
			return object.Nil, err
		}
	}
	return missingItem(t, self, a[0])
}

func chainContains(t *object.Thread, _ object.Value, maps, a []object.Value) (object.Value, error) {
	for _, mapping := range maps {
		if found, err := t.Contains(mapping, a[0]); found || err != nil {
			return object.True, err
		}
	}
	return object.False, nil
}

func chainBool(t *object.Thread, _ object.Value, maps, _ []object.Value) (object.Value, error) {
	for _, mapping := range maps {
		if filled, err := t.Truth(mapping); filled || err != nil {
			return object.True, err
		}
	}
	return object.False, nil
}

// chainKeys returns a dict of all the keys, those of the last mapping first.
func chainKeys(t *object.Thread, maps []object.Value) (*object.Dict, error) {
	keys := t.NewDict()
	for _, mapping := range slices.Backward(maps) {
		if err := t.Iterate(mapping, func(key object.Value) error { return keys.Set(t, key, object.None) }); err != nil {
			return keys, err
		}
	}
	return keys, nil
}

func chainLen(t *object.Thread, _ object.Value, maps, _ []object.Value) (object.Value, error) {
	keys, err := chainKeys(t, maps)
	return object.Int(keys.Len()), err
}

func chainIter(t *object.Thread, _ object.Value, maps, _ []object.Value) (object.Value, error) {
	keys, err := chainKeys(t, maps)
	return object.Ref(t.NewDictIterator(keys, object.DictKeys, false)), err
}

func chainRepr(t *object.Thread, self object.Value, maps, _ []object.Value) (object.Value, error) {
	return t.ReprItems(self, &maps, self.Type().Name()+"(", ")", "...")
}

func chainCopy(t *object.Thread, self object.Value, maps, _ []object.Value) (_ object.Value, err error) {
	if maps[0], err = t.CallMethod(maps[0], nameCopy); err != nil {
		return object.Nil, err
	}
	return like(t, self, maps...)
}

func chainNewChild(t *object.Thread, self object.Value, maps, a []object.Value) (object.Value, error) {
	child, keywords := a[0], a[1]
	if child.IsAbsent() {
		child = keywords.Or(t.NewDict().Value())
	} else if !keywords.IsNil() {
		if _, err := t.CallMethod(child, nameUpdate, keywords); err != nil {
			return object.Nil, err
		}
	}
	return like(t, self, slices.Insert(maps, 0, child)...)
}

func chainSetItem(t *object.Thread, _ object.Value, maps, a []object.Value) (object.Value, error) {
	return object.None, t.SetItem(maps[0], a[0], a[1])
}

// notInFirst rewords the KeyError of a removal.
func notInFirst(t *object.Thread, key object.Value, err error) error {
	if object.Catch(err, object.KeyError) != nil {
		return t.Raisef(object.KeyError, "Key not found in the first mapping: %r", key)
	}
	return err
}

func chainDelItem(t *object.Thread, _ object.Value, maps, a []object.Value) (object.Value, error) {
	return object.None, notInFirst(t, a[0], t.DelItem(maps[0], a[0]))
}

func chainPop(t *object.Thread, _ object.Value, maps, a []object.Value) (object.Value, error) {
	value, err := t.CallMethod(maps[0], namePop, a...)
	return value, notInFirst(t, a[0], err)
}

func chainPopItem(t *object.Thread, _ object.Value, maps, _ []object.Value) (object.Value, error) {
	item, err := t.CallMethod(maps[0], namePopItem)
	if object.Catch(err, object.KeyError) != nil {
		err = t.Errorf(object.KeyError, "No keys found in the first mapping.")
	}
	return item, err
}

func chainClear(t *object.Thread, _ object.Value, maps, _ []object.Value) (object.Value, error) {
	_, err := t.CallMethod(maps[0], nameClear)
	return object.None, err
}

func chainUpdate(t *object.Thread, self object.Value, maps, a []object.Value) (object.Value, error) {
	_, err := t.CallMethod(maps[0], nameUpdate, a[0])
	return self, err
}

func chainUnion(t *object.Thread, self object.Value, _, a []object.Value) (object.Value, error) {
	if isMapping, err := t.IsInstance(a[0], collectionsabc.Mapping.Value()); !isMapping || err != nil {
		return object.NotImplemented, err
	}
	copied, err := t.CallMethod(self, nameCopy)
	if err != nil {
		return object.Nil, err
	}
	return withMaps(chainUpdate)(t, t.Hold(copied), a)
}

func chainReflectedUnion(t *object.Thread, self object.Value, maps, a []object.Value) (object.Value, error) {
	if isMapping, err := t.IsInstance(a[0], collectionsabc.Mapping.Value()); !isMapping || err != nil {
		return object.NotImplemented, err
	}
	merged := t.NewDict()
	for _, mapping := range slices.Backward(append(maps, a[0])) {
		if err := merged.Update(t, mapping); err != nil {
			return object.Nil, err
		}
	}
	return like(t, self, merged.Value())
}
