package object

import "strconv"

// tupleField is the descriptor of one field of a named tuple.
type tupleField struct {
	Header
	Attrs
	index int
}

var tupleFieldType = NewType("collections._tuplegetter", tupleFieldClass{})

// NewTupleField returns a held descriptor that reads one item of a tuple.
func (t *Thread) NewTupleField(index int) Value {
	field := t.New(&tupleField{index: index})
	t.OwnDict(field).SetStr(t, nameDoc, t.NewStr("Alias for field number "+strconv.Itoa(index)))
	return field
}

func (*tupleField) Type() *Type { return tupleFieldType }

func (f *tupleField) get(t *Thread, instance Value) (Value, error) {
	tuple := instance.AsTuple()
	switch {
	case tuple == nil:
		return Nil, t.TypeErrorf("descriptor for index '%d' for tuple subclasses doesn't apply to a '%s' object",
			f.index, instance.TypeName())
	case f.index >= tuple.Len():
		return Nil, t.Errorf(IndexError, "tuple index out of range")
	}
	return tuple.At(f.index), nil
}

type tupleFieldClass struct{}

func (tupleFieldClass) Define(b *TypeBuilder) {
	b.NoConstructor()
	b.Get = func(t *Thread, self, instance Value, _ *Type) (Value, error) {
		if instance.IsNil() {
			return self, nil
		}
		return Self[*tupleField](self).get(t, instance)
	}
	b.Set = func(t *Thread, _, _, _ Value) error { return t.Errorf(AttributeError, "can't set attribute") }
	b.Delete = func(t *Thread, _, _ Value) error { return t.Errorf(AttributeError, "can't delete attribute") }
	b.Repr = func(t *Thread, self Value) (Value, error) {
		return t.Sprintf("_tuplegetter(%d, %r)", Self[*tupleField](self).index, self.OwnAttr(nameDoc).Or(None))
	}
}
