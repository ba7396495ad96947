package builtins

import (
	"github.com/capy/capy/vm/internal/object"
)

var (
	filterType   = object.NewType("filter", filterClass{})
	reversedType = object.NewType("reversed", reversedClass{})

	nameReversed = object.Intern("__reversed__")
)

type filter struct {
	object.Header
	test, source object.Value
}

type filterClass struct{}

func (filterClass) Define(b *object.TypeBuilder) {
	b.Iterator()
	b.New("function, iterable, /", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		source, err := t.Iter(a[1])
		f := object.Make[filter](t)
		f.test, f.source = a[0], source
		return t.New(f), err
	})
}

func (*filter) Type() *object.Type { return filterType }

func (f *filter) Next(t *object.Thread) (object.Value, error) {
	return NextWhere(t, f.source, f.test, true)
}

// NextWhere returns the next item of source for which the truth of test(item)
// is want. A test of None stands for the item itself.
func NextWhere(t *object.Thread, source, test object.Value, want bool) (object.Value, error) {
	for {
		item, err := t.Next(source)
		if item.IsNil() {
			return object.Nil, err
		}
		verdict := item
		if !test.IsNone() {
			if verdict, err = t.Call(test, item); err != nil {
				return object.Nil, err
			}
		}
		if truth, err := t.Truth(verdict); err != nil {
			return object.Nil, err
		} else if truth == want {
			return item, nil
		}
	}
}

// reverser walks backwards over an object that has only __len__ and __getitem__.
type reverser struct {
	object.Header
	sequence object.Value
	left     int
}

type reversedClass struct{}

func (reversedClass) Define(b *object.TypeBuilder) {
	b.Iterator()
	b.New("sequence, /", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		return reversed(t, a[0])
	})
	b.Method("__length_hint__", "", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		r := object.Self[*reverser](self)
		if r.left <= 0 {
			return object.Int(0), nil
		}
		if length, err := t.Len(r.sequence); length < r.left || err != nil {
			return object.Int(0), err
		}
		return object.Int(r.left), nil
	})
}

func reversed(t *object.Thread, v object.Value) (object.Value, error) {
	if v.Kind() == object.KindList {
		return t.NewReverseIterator(v), nil
	}
	method := v.Type().Lookup(nameReversed)
	if !method.IsAbsent() {
		return t.InvokeSpecial(method, v, nil, nil)
	}
	if method.IsNone() || v.Type().Slots().GetItem == nil {
		return object.Nil, t.TypeErrorf("'%s' object is not reversible", v.TypeName())
	}
	length, err := t.Len(v)
	r := object.Make[reverser](t)
	r.sequence, r.left = v, length
	return t.New(r), err
}

func (*reverser) Type() *object.Type { return reversedType }

// Remaining trusts only the lengths that no script reports.
func (r *reverser) Remaining() int {
	if kind := r.sequence.Kind(); kind == object.KindStr || kind == object.KindTuple {
		return r.left
	}
	return 0
}

// Fill gives the items of a str or a tuple.
func (r *reverser) Fill(t *object.Thread, room []object.Value) int {
	room = room[:min(len(room), r.Remaining())]
	for i := range room {
		room[i] = r.takePlain(t)
	}
	return len(room)
}

// takePlain returns the next item of a str or a tuple, which must have one.
func (r *reverser) takePlain(t *object.Thread) object.Value {
	r.left--
	if s := r.sequence.ExactStr(); s != nil {
		return t.CharAt(s, r.left)
	}
	return r.sequence.ExactTuple().At(r.left)
}

func (r *reverser) Next(t *object.Thread) (object.Value, error) {
	if r.left <= 0 {
		return object.Nil, nil
	}
	if r.Remaining() > 0 {
		return r.takePlain(t), nil
	}
	r.left--
	item, err := t.GetItem(r.sequence, object.Int(r.left))
	if err == nil {
		return item, nil
	}
	if r.left = 0; object.Catch(err, object.IndexError) != nil {
		err = nil
	}
	return object.Nil, err
}
