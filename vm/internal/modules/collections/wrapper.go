package collections

import "github.com/capy/capy/vm/internal/object"

// What UserDict, UserList and UserString have in common: each keeps its content
// in the ordinary attribute data, which a subclass may replace with anything.

var nameData = object.Intern("data")

// dataFunc is a method that gets self.data along with self.
type dataFunc = func(t *object.Thread, self, data object.Value, a []object.Value) (object.Value, error)

func dataOf(t *object.Thread, self object.Value) (object.Value, error) {
	data, err := t.GetAttr(self, nameData)
	return t.Hold(data), err
}

// unwrapped returns the data of an instance of class, and any other value as it is.
func unwrapped(t *object.Thread, class *object.Type, v object.Value) (object.Value, error) {
	if v.IsNil() || !v.Is(class) {
		return v, nil
	}
	return dataOf(t, v)
}

func dataMethod(b *object.TypeBuilder, name, parameters string, fn dataFunc) {
	b.Method(name, "def "+parameters, func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		data, err := dataOf(t, self)
		if err != nil {
			return object.Nil, err
		}
		return fn(t, self, data, a)
	})
}

// rewrapping returns fn with its result passed to self's class.
func rewrapping(fn dataFunc) dataFunc {
	return func(t *object.Thread, self, data object.Value, a []object.Value) (object.Value, error) {
		result, err := fn(t, self, data, a)
		if err != nil {
			return object.Nil, err
		}
		return like(t, self, result)
	}
}

// unwrapping returns fn with a first argument of the given class replaced by its data.
func unwrapping(class *object.Type, fn dataFunc) dataFunc {
	return func(t *object.Thread, self, data object.Value, a []object.Value) (object.Value, error) {
		first, err := unwrapped(t, class, a[0])
		if err != nil {
			return object.Nil, err
		}
		return fn(t, self, data, append([]object.Value{first}, a[1:]...))
	}
}

// forwarded calls data's method of the same name, with the arguments that were given.
func forwarded(name string) dataFunc {
	interned := object.Intern(name)
	return func(t *object.Thread, _, data object.Value, a []object.Value) (object.Value, error) {
		for len(a) > 0 && a[len(a)-1].IsNil() {
			a = a[:len(a)-1]
		}
		args := t.NewList(a...).Items
		for i := range args {
			args[i] = args[i].Or(object.None)
		}
		return t.CallMethod(data, interned, args...)
	}
}

// forwardAll adds a method that hands all its arguments to data's method of the same name.
func forwardAll(b *object.TypeBuilder, name string) {
	interned := object.Intern(name)
	dataMethod(b, name, "*args, **kwds", func(t *object.Thread, _, data object.Value, a []object.Value) (object.Value, error) {
		fn, err := t.GetAttr(data, interned)
		if err != nil {
			return object.Nil, err
		}
		return t.CallKeywords(fn, a[1:], a[0].ExactDict())
	})
}

func operator(op object.BinaryOp, reflected bool) dataFunc {
	return func(t *object.Thread, _, data object.Value, a []object.Value) (object.Value, error) {
		if reflected {
			return t.Binary(op, a[0], data)
		}
		return t.Binary(op, data, a[0])
	}
}

func inPlaceOperator(op object.BinaryOp) dataFunc {
	return func(t *object.Thread, self, data object.Value, a []object.Value) (object.Value, error) {
		result, err := t.InPlace(op, data, a[0])
		if err != nil {
			return object.Nil, err
		}
		return self, t.SetAttr(self, nameData, result)
	}
}

func dataItem(t *object.Thread, _, data object.Value, a []object.Value) (object.Value, error) {
	return t.GetItem(data, a[0])
}

func dataContains(t *object.Thread, _, data object.Value, a []object.Value) (object.Value, error) {
	found, err := t.Contains(data, a[0])
	return object.Bool(found), err
}

func defineWrapper(b *object.TypeBuilder) {
	b.WrittenInPython()
	dataMethod(b, "__len__", "", func(t *object.Thread, _, data object.Value, _ []object.Value) (object.Value, error) {
		n, err := t.Len(data)
		return object.Int(n), err
	})
	dataMethod(b, "__repr__", "", func(t *object.Thread, _, data object.Value, _ []object.Value) (object.Value, error) {
		return t.Sprintf("%r", data)
	})
}

func defineMutableWrapper(b *object.TypeBuilder) {
	defineWrapper(b)
	dataMethod(b, "__contains__", "item", dataContains)
	dataMethod(b, "__setitem__", "key, item", func(t *object.Thread, _, data object.Value, a []object.Value) (object.Value, error) {
		return object.None, t.SetItem(data, a[0], a[1])
	})
	dataMethod(b, "__delitem__", "key", func(t *object.Thread, _, data object.Value, a []object.Value) (object.Value, error) {
		return object.None, t.DelItem(data, a[0])
	})
	dataMethod(b, "__copy__", "", func(t *object.Thread, self, data object.Value, _ []object.Value) (object.Value, error) {
		copied, err := t.CallMethod(data, nameCopy)
		if err != nil {
			return object.Nil, err
		}
		return withData(t, self, t.Hold(copied))
	})
}

// withData returns a copy of self with other data, made without calling __init__.
func withData(t *object.Thread, self, data object.Value) (object.Value, error) {
	if self.Unwrap() != self {
		return object.Nil, t.Unsupported("copying a wrapper that is also a builtin container")
	}
	attrs, err := t.CopyOwnAttrs(self)
	if err != nil {
		return object.Nil, err
	}
	attrs.SetStr(t, nameData, data)
	copied := t.Hold(t.NewInstance(self.Type()).Value())
	return copied, t.OwnDict(copied).Merge(t, attrs)
}

// defineComparisons adds the comparisons, with each other and with plain data.
func defineComparisons(b *object.TypeBuilder) {
	for i, name := range []string{"__lt__", "__le__", "__eq__", "__gt__", "__ge__"} {
		op := [...]object.CompareOp{object.OpLt, object.OpLe, object.OpEq, object.OpGt, object.OpGe}[i]
		compare := func(t *object.Thread, _, data object.Value, a []object.Value) (object.Value, error) {
			return t.Compare(op, data, a[0])
		}
		dataMethod(b, name, "other", unwrapping(b.Class(), compare))
	}
}

// defineSequenceArithmetic adds + and *. convert makes an operand of + fit data.
func defineSequenceArithmetic(b *object.TypeBuilder, convert func(dataFunc) dataFunc) {
	dataMethod(b, "__add__", "other", rewrapping(unwrapping(b.Class(), convert(operator(object.OpAdd, false)))))
	dataMethod(b, "__radd__", "other", rewrapping(unwrapping(b.Class(), convert(operator(object.OpAdd, true)))))
	dataMethod(b, "__mul__", "n", rewrapping(operator(object.OpMul, false)))
	dataMethod(b, "__rmul__", "n", rewrapping(operator(object.OpMul, false)))
}

// converting returns the wrapper that passes the one argument through class, unless it is one already.
func converting(class *object.Type) func(dataFunc) dataFunc {
	return func(fn dataFunc) dataFunc {
		return func(t *object.Thread, self, data object.Value, a []object.Value) (_ object.Value, err error) {
			operand := a[0]
			if !operand.Is(class) {
				if operand, err = t.Construct(class, a, nil); err != nil {
					return object.Nil, err
				}
			}
			return fn(t, self, data, []object.Value{t.Hold(operand)})
		}
	}
}
