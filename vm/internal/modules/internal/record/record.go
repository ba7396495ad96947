// Package record defines builtin subclasses of tuple whose items have names.
package record

import (
	"strings"

	"github.com/capy/capy/vm/internal/object"
)

// NameItems names the items of a subclass of tuple, and shows them so in its repr.
func NameItems(b *object.TypeBuilder, title, fields string) {
	names := strings.Fields(fields)
	var interned []object.Value
	for i, name := range names {
		interned = append(interned, object.Intern(name).Value())
		b.ReadOnly(name, func(t *object.Thread, self object.Value) (object.Value, error) {
			return t.GetItem(self.Unwrap(), object.Int(i))
		})
	}
	b.Const("__match_args__", object.InternTuple(interned...))
	b.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		out, items := t.NewBuilder(), self.AsTuple().Items()
		out.Add(title + "(")
		for i, item := range items[:min(len(items), len(names))] {
			if i > 0 {
				out.Add(", ")
			}
			out.Add(names[i] + "=")
			if err := out.AddRepr(item); err != nil {
				return object.Nil, err
			}
		}
		out.AddByte(')')
		return out.Str()
	}
}

// NewType declares a class like those of collections.namedtuple. Spaces separate the fields.
func NewType(name, fields string) *object.Type {
	return object.NewType(name, namedTupleClass(fields), object.TupleType)
}

// New returns an instance of a class from NewType.
func New(t *object.Thread, class *object.Type, items ...object.Value) object.Value {
	return t.Wrap(class, t.NewTuple(items...))
}

type namedTupleClass string

func (fields namedTupleClass) Define(b *object.TypeBuilder) {
	names := strings.Fields(string(fields))
	var keys []object.Value
	for _, name := range names {
		keys = append(keys, object.Intern(name).Value())
	}
	b.BareName()
	NameItems(b, b.Class().Name(), string(fields))
	b.Const("_fields", object.InternTuple(keys...))
	b.PlainNew("def "+strings.Join(names, ", "), func(t *object.Thread, class object.Value, a []object.Value) (object.Value, error) {
		return New(t, class.AsType(), a...), nil
	})
	b.ClassMethod("_make", "def iterable", func(t *object.Thread, class object.Value, a []object.Value) (object.Value, error) {
		items, err := t.Items(a[0])
		if err != nil {
			return object.Nil, err
		}
		if len(items) != len(names) {
			return object.Nil, t.TypeErrorf("Expected %d arguments, got %d", len(names), len(items))
		}
		return New(t, class.AsType(), items...), nil
	})
	b.Method("__getnewargs__", "", func(_ *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		return self.Unwrap(), nil
	})
	b.Method("_asdict", "", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		d, items := t.NewDict(), self.AsTuple().Items()
		for i, item := range items[:min(len(items), len(keys))] {
			d.SetStr(t, keys[i].ExactStr(), item)
		}
		return d.Value(), nil
	})
	for _, name := range []string{"_replace", "__replace__"} {
		b.Method(name, "*, "+strings.Join(names, "=, ")+"=", replace)
	}
}

func replace(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
	items := make([]object.Value, min(len(a), self.AsTuple().Len()))
	for i := range items {
		items[i] = a[i].Or(self.AsTuple().At(i))
	}
	return New(t, self.Type(), items...), nil
}
