package array

import (
	"github.com/capy/capy/vm/internal/algo/checked"
	"github.com/capy/capy/vm/internal/object"
)

const wrongKind = "bad argument type for built-in operation"

func defineOperators(b *object.TypeBuilder) {
	b.Traits(object.Sequence)
	b.Repr, b.Compare, b.Concat, b.Repeat = repr, compare, concat, repeat
	b.GetItem, b.SetItem = getItem, setItem
	b.DelItem = func(t *thread, self, key value) error { return setItem(t, self, key, object.Nil) }
	b.Len = func(_ *thread, self value) (int, error) { return arrayOf(self).length(), nil }
	b.Iter = func(t *thread, self value) (value, error) { return t.New(&iterator{source: arrayOf(self)}), nil }
	b.Contains = func(t *thread, self, item value) (bool, error) {
		at, err := arrayOf(self).find(t, item, 0, unbounded)
		return at >= 0, err
	}
	b.InPlace[object.OpAdd] = func(t *thread, self, other value) (value, error) {
		if !other.Is(Type) {
			return object.Nil, t.TypeErrorf(`can only extend array with array (not "%s")`, other.TypeName())
		}
		return self, arrayOf(self).extend(t, other)
	}
	b.InPlace[object.OpMul] = func(t *thread, self, times value) (value, error) {

		count, err := t.RepeatCount(times)
		if err != nil {
			return object.Nil, err
		}
		if err := arrayOf(self).checkLength(t, checked.Size(max(count, 0), arrayOf(self).length())); err != nil {
			return object.Nil, err
		}
		repeated, err := repeat(t, self, count)
		if err == nil {
			arrayOf(self).data = arrayOf(repeated).data
		}
		return self, err
	}
}

func repr(t *thread, self value) (value, error) {
	x, name := arrayOf(self), self.Type().Name()
	if len(x.data) == 0 {
		return t.Sprintf("%s('%s')", name, string(rune(x.code)))
	}
	convert := toList
	if x.code.isText() {
		convert = toUnicode
	}
	items, err := convert(t, self, nil)
	if err != nil {
		return object.Nil, err
	}
	return t.Sprintf("%s('%s', %r)", name, string(rune(x.code)), t.Hold(items))
}

func compare(t *thread, self, other value, op object.CompareOp) (value, error) {
	x := arrayOf(self)
	y, ok := object.As[*array](other)
	if !ok {
		return object.NotImplemented, nil
	}
	if x.length() != y.length() && (op == object.OpEq || op == object.OpNe) {
		return object.Bool(op == object.OpNe), nil
	}
	for i := range min(x.length(), y.length()) {
		left, err := x.at(t, i)
		if err != nil {
			return object.Nil, err
		}
		right, err := y.at(t, i)
		if err != nil {
			return object.Nil, err
		}
		equal, err := t.CompareBool(object.OpEq, left, right)
		if err == nil {
			err = t.Tick(2)
		}
		if err != nil {
			return object.Nil, err
		}
		if !equal {
			return t.Compare(op, left, right)
		}
	}
	return object.Ordered(op, x.length()-y.length()), nil
}

func concat(t *thread, self, other value) (value, error) {
	x := arrayOf(self)
	y, ok := object.As[*array](other)
	if !ok {
		return object.Nil, t.TypeErrorf(`can only append array (not "%s") to array`, other.TypeName())
	}
	if x.code != y.code {
		return object.Nil, t.TypeErrorf(wrongKind)
	}
	sum, err := newArray(t, x.code, x.length()+y.length())
	if err == nil {
		copy(sum.data[copy(sum.data, x.data):], y.data)
	}
	return object.Ref(sum), err
}

func repeat(t *thread, self value, count int) (value, error) {
	x := arrayOf(self)
	result, err := newArray(t, x.code, checked.Size(count, x.length()))
	for done := copy(result.data, x.data); err == nil && done < len(result.data); {
		copied := copy(result.data[done:], result.data[:done])
		done += copied
		err = t.TickBytes(copied)
	}
	return object.Ref(result), err
}

func toIndex(t *thread, key value) (int, error) {
	if !key.IsInt() && !key.HasIndex() {
		return 0, t.TypeErrorf("array indices must be integers")
	}
	return t.ToIndex(key, object.IndexError)
}

func getItem(t *thread, self, key value) (value, error) {
	x := arrayOf(self)
	if slice := key.AsSlice(); slice != nil {
		return x.slice(t, slice)
	}
	i, err := toIndex(t, key)
	if err != nil {
		return object.Nil, err
	}
	i, ok := object.FitIndex(i, x.length())
	if !ok {
		return object.Nil, t.Errorf(object.IndexError, "array index out of range")
	}
	return x.at(t, i)
}

func (x *array) slice(t *thread, slice *object.Slice) (value, error) {
	bounds, err := slice.Bounds(t)
	if err != nil {
		return object.Nil, err
	}
	start, _, count := bounds.Fit(x.length())
	part, err := newArray(t, x.code, count)
	if bounds.Step == 1 {
		copy(part.data, x.data[start*x.size:])
		return object.Ref(part), err
	}
	for i := 0; i < count && err == nil; i++ {
		copy(part.item(i), x.item(start+i*bounds.Step))
		err = t.Tick(1)
	}
	return object.Ref(part), err
}

// setItem deletes if item is Nil.
func setItem(t *thread, self, key, item value) error {
	x := arrayOf(self)
	if slice := key.AsSlice(); slice != nil {
		return x.setSlice(t, slice, item)
	}
	i, err := toIndex(t, key)
	if err != nil {
		return err
	}
	i, ok := object.FitIndex(i, x.length())
	if ok && item.IsNil() {
		return x.splice(t, i, i+1, "")
	}
	if ok {
		bits, err := x.code.encode(t, item)
		if err != nil {
			return err
		}
		// Encoding may have shortened the array.
		if offset := i * x.size; offset < len(x.data) {
			x.code.store(x.data[offset:], bits)
			return nil
		}
	}
	return t.Errorf(object.IndexError, "array assignment index out of range")
}

// replacement returns the data to assign to a slice, which is never the array's own.
func (x *array) replacement(t *thread, items value) (string, error) {
	if items.IsNil() {
		return "", nil
	}
	y, ok := object.As[*array](items)
	switch {
	case !ok:
		return "", t.TypeErrorf(`can only assign array (not "%s") to array slice`, items.TypeName())
	case y.code != x.code:
		return "", t.TypeErrorf(wrongKind)
	case y != x:
		return y.Data(), nil
	}
	if err := t.Scratch(len(x.data)); err != nil {
		return "", err
	}
	return string(x.data), nil
}

func (x *array) setSlice(t *thread, slice *object.Slice, items value) error {
	bounds, err := slice.Bounds(t)
	if err != nil {
		return err
	}
	data, err := x.replacement(t, items)
	if err != nil {
		return err
	}
	start, _, count := bounds.Fit(x.length())
	switch {
	case bounds.Step == 1:
		return x.splice(t, start, start+count, data)
	case data == "":
		return x.deleteEvery(t, start, bounds.Step, count)
	case len(data) != count*x.size:
		return t.ValueErrorf("attempt to assign array of size %d to extended slice of size %d", len(data)/x.size, count)
	}
	for i := 0; i < count && err == nil; i++ {
		copy(x.item(start+i*bounds.Step), data[i*x.size:])
		err = t.Tick(1)
	}
	return err
}

func (x *array) deleteEvery(t *thread, start, step, count int) error {
	if err := x.checkLength(t, x.length()-count); err != nil || count == 0 {
		return err
	}
	if step < 0 {
		start, step = start+(count-1)*step, -step
	}
	kept := start
	for i, length := start, x.length(); i < length; i++ {
		if (i-start)%step != 0 || (i-start)/step >= count {
			copy(x.item(kept), x.item(i))
			kept++
		}
		if err := t.Tick(1); err != nil {
			return err
		}
	}
	return x.resize(t, kept)
}
