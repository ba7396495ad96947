package structs

import "github.com/capy/capy/vm/internal/object"

var iteratorType = object.NewIteratorType("_struct.unpack_iterator")

func (l *layout) unpack(t *object.Thread, a []object.Value) (object.Value, error) {
	data, err := t.ToBuffer(a[0])
	if err != nil {
		return object.Nil, err
	}
	if len(data) != l.size {
		return object.Nil, t.Errorf(errorType, "unpack requires a buffer of %d bytes", l.size)
	}
	return l.values(t, data)
}

func (l *layout) unpackFrom(t *object.Thread, a []object.Value) (object.Value, error) {
	offset, err := t.ToIntOr(a[1], 0)
	if err != nil {
		return object.Nil, err
	}
	data, err := t.ToBuffer(a[0])
	if err == nil {
		offset, err = l.place(t, "unpack", offset, len(data))
	}
	if err != nil {
		return object.Nil, err
	}
	return l.values(t, data[offset:])
}

func (l *layout) values(t *object.Thread, data string) (object.Value, error) {
	tuple, err := t.ReserveTuple(l.items)
	if err != nil {
		return object.Nil, err
	}
	items := tuple.Items()
	for _, f := range l.fields {
		for i := range f.count {
			items[i] = l.value(t, f.code, data[f.offset+i*f.size:][:f.size])
			if err := t.Tick(3); err != nil {
				return object.Nil, err
			}
		}
		items = items[f.count:]
	}
	return tuple.Value(), nil
}

func (l *layout) value(t *object.Thread, code byte, data string) object.Value {
	float := func(data string) float64 { return floatFromBits(l.get(data), len(data)) }
	switch code {
	case 'p':
		if data != "" {
			data = data[1:min(1+int(data[0]), len(data))]
		}
		return t.NewBytes(data)
	case 'c', 's':
		return t.NewBytes(data)
	case '?':
		return object.Bool(data[0] != 0)
	case 'e', 'f', 'd':
		return object.Float(float(data))
	case 'F', 'D':
		return t.NewComplex(complex(float(data[:len(data)/2]), float(data[len(data)/2:])))
	}
	if spare := 64 - 8*len(data); isSigned(code) {
		return object.Int64(int64(l.get(data)<<spare) >> spare)
	}
	return t.NewUint64(l.get(data))
}

// iterator is what iter_unpack returns.
type iterator struct {
	object.Header
	layout
	buffer object.Value
	offset int
}

func (l *layout) iterUnpack(t *object.Thread, a []object.Value) (object.Value, error) {
	if l.size == 0 {
		return object.Nil, t.Errorf(errorType, "cannot iteratively unpack with a struct of length 0")
	}
	data, err := t.ToBuffer(a[0])
	if err != nil {
		return object.Nil, err
	}
	if len(data)%l.size != 0 {
		return object.Nil, t.Errorf(errorType, "iterative unpacking requires a buffer of a multiple of %d bytes", l.size)
	}
	buffer := a[0]
	if _, isOwn := buffer.AsBuffer(); !isOwn { // it was only lent
		buffer = t.NewBytes(data)
	}
	t.Charge(len(l.fields) * fieldSize)
	return t.New(&iterator{layout: *l, buffer: buffer}), nil
}

func (it *iterator) Remaining() int {
	data, _ := it.buffer.AsBuffer()
	return max(len(data)-it.offset, 0) / it.size
}

func (*iterator) Type() *object.Type { return iteratorType }

func (it *iterator) Walk(w *object.Walker) {
	w.Bytes(cap(it.fields) * fieldSize)
	w.Value(it.buffer)
}

func (it *iterator) Next(t *object.Thread) (object.Value, error) {
	data, _ := it.buffer.AsBuffer()
	if len(data)-it.offset < it.size {
		return object.Nil, nil
	}
	defer t.Release(t.Mark())
	it.offset += it.size
	return it.values(t, data[it.offset-it.size:])
}
