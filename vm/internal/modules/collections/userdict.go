package collections

import "github.com/capy/capy/vm/internal/object"

var nameMissing = object.Intern("__missing__")

type userDictClass struct{}

func (userDictClass) Define(b *object.TypeBuilder) {
	defineMutableWrapper(b)
	b.Init("def dict=, /, **kwargs", func(t *object.Thread, self object.Value, a []object.Value) error {
		err := t.SetAttr(self, nameData, t.NewDict().Value())
		for _, source := range a {
			if err == nil && !source.IsAbsent() {
				_, err = t.CallMethod(self, nameUpdate, source)
			}
		}
		return err
	})
	dataMethod(b, "__getitem__", "key", userDictItem)
	dataMethod(b, "__iter__", "", func(t *object.Thread, _, data object.Value, _ []object.Value) (object.Value, error) {
		return t.Iter(data)
	})
	b.Method("get", "def key, default=", getIfContained)
	b.ClassMethod("fromkeys", "def iterable, value=", object.DictFromKeys)
	dataMethod(b, "__or__", "other", unwrapping(UserDictType, onlyForDicts(rewrapping(operator(object.OpOr, false)))))
	dataMethod(b, "__ror__", "other", unwrapping(UserDictType, onlyForDicts(rewrapping(operator(object.OpOr, true)))))
	dataMethod(b, "__ior__", "other", unwrapping(UserDictType, inPlaceOperator(object.OpOr)))
	b.Method("copy", "def ", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		copied, err := withData(t, self, t.NewDict().Value())
		if err == nil {
			_, err = t.CallMethod(copied, nameUpdate, self)
		}
		return copied, err
	})
}

func userDictItem(t *object.Thread, self, data object.Value, a []object.Value) (object.Value, error) {
	if found, err := t.Contains(data, a[0]); err != nil {
		return object.Nil, err
	} else if found {
		return t.GetItem(data, a[0])
	}
	return missingItem(t, self, a[0])
}

// missingItem returns self.__missing__(key), or raises KeyError.
func missingItem(t *object.Thread, self, key object.Value) (object.Value, error) {
	value, err := t.CallSpecial(self, nameMissing, key)
	if value.IsNil() && err == nil {
		err = t.MissingKey(self, key)
	}
	return value, err
}

// getIfContained is a get method that never reaches __missing__.
func getIfContained(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
	if found, err := t.Contains(self, a[0]); !found || err != nil {
		return a[1].Or(object.None), err
	}
	return t.GetItem(self, a[0])
}

func onlyForDicts(fn dataFunc) dataFunc {
	return func(t *object.Thread, self, data object.Value, a []object.Value) (object.Value, error) {
		if a[0].AsDict() == nil {
			return object.NotImplemented, nil
		}
		return fn(t, self, data, a)
	}
}
