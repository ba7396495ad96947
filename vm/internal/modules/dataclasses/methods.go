package dataclasses

import "github.com/capy/capy/vm/internal/object"

func reprMethod(columns []*column) object.Func {
	return func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		if !t.EnterRepr(self) {
			return t.NewStr("..."), nil
		}
		defer t.LeaveRepr(self)
		text := t.NewBuilder()
		text.Add(self.Type().QualifiedName())
		text.AddByte('(')
		for i, c := range columns {
			if i > 0 {
				text.Add(", ")
			}
			text.Add(c.name.String())
			text.AddByte('=')
			value, err := c.load(t, self)
			if err == nil {
				err = text.AddRepr(value)
			}
			if err != nil {
				return object.Nil, err
			}
		}
		text.AddByte(')')
		return text.Str()
	}
}

// loadPair returns a field of two instances, held.
func (c *column) loadPair(t *object.Thread, self, other object.Value) (x, y object.Value, err error) {
	if x, err = c.load(t, self); err == nil {
		t.Hold(x)
		y, err = c.load(t, other)
	}
	return x, t.Hold(y), err
}

func equalMethod(columns []*column) object.Func {
	return func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		other, verdict := a[0], object.True
		switch {
		case self == other:
			return object.True, nil
		case self.Type() != other.Type():
			return object.NotImplemented, nil
		}
		for _, c := range columns {
			if verdict != object.True {
				if isEqual, err := t.Truth(verdict); !isEqual || err != nil {
					return verdict, err
				}
			}
			x, y, err := c.loadPair(t, self, other)
			if x.IsInt() && y.IsInt() {
				verdict = object.Bool(x == y)
			} else if err == nil {
				verdict, err = t.Compare(object.OpEq, x, y)
			}
			if err != nil {
				return object.Nil, err
			}
		}
		return verdict, nil
	}
}

// orderMethod compares as tuples of the fields would.
func orderMethod(columns []*column, op object.CompareOp) object.Func {
	return func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		other := a[0]
		if self.Type() != other.Type() {
			return object.NotImplemented, nil
		}
		for _, c := range columns {
			x, y, err := c.loadPair(t, self, other)
			if err != nil {
				return object.Nil, err
			}
			if same, err := t.Equal(x, y); err != nil {
				return object.Nil, err
			} else if !same {
				return t.Compare(op, x, y)
			}
		}
		return object.Ordered(op, 0), nil
	}
}

// loadAll appends the fields of self to values, and holds them.
func loadAll(t *object.Thread, values []object.Value, columns []*column, self object.Value) ([]object.Value, error) {
	for _, c := range columns {
		value, err := c.load(t, self)
		if err != nil {
			return nil, err
		}
		values = append(values, t.Hold(value))
	}
	return values, nil
}

func hashMethod(columns []*column) object.Func {
	return func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		var few [6]object.Value
		values, err := loadAll(t, few[:0], columns, self)
		if err != nil {
			return object.Nil, err
		}
		hash, err := t.HashItems(values)
		return object.Int64(hash), err
	}
}

// frozenMethod is __setattr__ or __delattr__. A subclass may have attributes of its own.
func frozenMethod(l *layout, class *object.Type, method *object.Str, verb string) object.Func {
	return func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		if name := a[0].AsStr(); self.Type() == class || name != nil && l.stores(name) {
			return object.Nil, t.Raisef(frozenInstanceError, "cannot %s field %r", verb, a[0])
		}
		return t.CallInherited(class, self, method, a, nil)
	}
}

func (l *layout) stores(name *object.Str) bool {
	place := l.places.GetStr(name)
	return !place.IsNil() && l.all[place.Int64()].role == storedField
}

func getStateMethod(columns []*column) object.Func {
	return func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		values, err := loadAll(t, nil, columns, self)
		return t.NewList(values...).Value(), err
	}
}

func setStateMethod(columns []*column) object.Func {
	return func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		values, err := t.Collect(a[0])
		for i := 0; err == nil && i < min(len(columns), len(values.Items)); i++ {
			err = object.GenericSetAttr(t, self, columns[i].name, values.Items[i])
		}
		return object.None, err
	}
}
