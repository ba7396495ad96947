// Package array is Python's array module.
package array

import (
	"strings"

	"github.com/capy/capy/vm/internal/algo/checked"
	"github.com/capy/capy/vm/internal/meter"
	"github.com/capy/capy/vm/internal/object"
)

// Module is the array module.
var Module = object.NewModule("array", func(b *object.ModuleBuilder) {
	b.Types(Type)
	b.Const("ArrayType", Type.Value())
	b.Const("typecodes", object.Intern(typeCodes).Value())
})

// Type is array.array.
var Type = object.NewType("array.array", arrayClass{})

var iteratorType = object.NewIteratorType("array.arrayiterator")

type (
	thread = object.Thread
	value  = object.Value
)

type array struct {
	object.Header
	object.BufferLock
	data []byte
	code code
	size int // of an item
}

func (*array) Type() *object.Type      { return Type }
func (x *array) Walk(w *object.Walker) { w.Bytes(cap(x.data)) }
func (x *array) Data() string          { return object.ViewString(x.data) }
func (x *array) WritableData() []byte  { return x.data }
func (x *array) ItemFormat() byte      { return byte(x.code) }
func (x *array) length() int           { return len(x.data) / x.size }

func (x *array) at(t *thread, i int) (value, error) { return x.code.load(t, x.data[i*x.size:]) }

func (x *array) item(i int) []byte { return x.data[i*x.size:][:x.size] }

func arrayOf(self value) *array { return object.Self[*array](self) }

// newArray returns a held array of count items, which the caller must set.
func newArray(t *thread, c code, count int) (*array, error) {
	x := &array{code: c, size: c.size()}
	t.New(x)
	return x, x.resize(t, count)
}

// checkLength refuses a new length while the items are in use.
func (x *array) checkLength(t *thread, count int) error {
	if x.IsLocked() && count != x.length() {
		return x.CheckResize(t, "cannot resize an array that is exporting buffers")
	}
	return nil
}

// resize sets the length. The caller must set any new items.
func (x *array) resize(t *thread, count int) error {
	if err := x.checkLength(t, count); err != nil {
		return err
	}
	size := checked.Size(count, x.size)
	if size <= cap(x.data) && (size >= cap(x.data)/4 || cap(x.data) < 256) {
		x.data = x.data[:size]
		return nil
	}
	room := size
	if len(x.data) > 0 && size <= meter.MaxAlloc {
		room += size/4 + 32
	}
	if err := t.Reserve(room); err != nil {
		return err
	}
	data := make([]byte, size, room)
	copy(data, x.data)
	x.data = data
	return nil
}

// splice replaces the items from start to stop with data, which must not be the array's own.
func (x *array) splice(t *thread, start, stop int, data string) error {
	count, added := x.length(), len(data)/x.size
	final := count - (stop - start) + added
	if final > count {
		if err := x.resize(t, final); err != nil {
			return err
		}
	} else if err := x.checkLength(t, final); err != nil {
		return err
	}
	moved := 0
	if final != count {
		moved = copy(x.data[(start+added)*x.size:], x.data[stop*x.size:count*x.size])
	}
	copy(x.data[start*x.size:], data)
	if err := x.resize(t, final); err != nil {
		return err
	}
	return t.TickBytes(moved + len(data))
}

// appendData adds encoded items, which may be the array's own.
func (x *array) appendData(t *thread, data string) error {
	return x.splice(t, x.length(), x.length(), data)
}

func (x *array) appendBits(t *thread, bits uint64) error {
	end := len(x.data)
	if end+x.size <= cap(x.data) && !x.IsLocked() {
		x.data = x.data[:end+x.size]
	} else if err := x.resize(t, x.length()+1); err != nil {
		return err
	}
	x.code.store(x.data[end:], bits)
	return nil
}

func (x *array) append(t *thread, item value) error {
	bits, err := x.code.encode(t, item)
	if err != nil {
		return err
	}
	return x.appendBits(t, bits)
}

func (x *array) appendEach(t *thread, iterable value) error {
	return t.Iterate(iterable, func(item value) error { return x.append(t, item) })
}

func construct(t *thread, class value, a []value) (value, error) {
	args := a[1:]
	switch init := object.Intern("__init__"); {
	case !a[0].IsNil() && class.AsType().Lookup(init) == Type.Lookup(init):
		return object.Nil, t.TypeErrorf("array.array() takes no keyword arguments")
	case len(args) == 0:
		return object.Nil, t.TypeErrorf("array() takes at least 1 argument (0 given)")
	case len(args) > 2:
		return object.Nil, t.TypeErrorf("array() takes at most 2 arguments (%d given)", len(args))
	}
	r, err := oneCharacter(t, args[0], "array() argument 1")
	if r == 'u' && err == nil {
		err = t.Deprecate("The 'u' type code is deprecated and will be removed in Python 3.16")
	}
	if err != nil {
		return object.Nil, err
	}
	if !strings.ContainsRune(typeCodes, r) {
		return object.Nil, t.ValueErrorf("bad typecode (must be b, B, u, w, h, H, i, I, l, L, q, Q, f or d)")
	}
	x, err := newArray(t, code(r), 0)
	if err == nil && len(args) == 2 {
		err = x.fill(t, args[1])
	}
	return object.Ref(x), err
}

// fill adds the items of the constructor's initializer.
func (x *array) fill(t *thread, source value) error {
	other, isArray := object.As[*array](source)
	switch {
	case source.AsStr() != nil && !x.code.isText():
		return t.TypeErrorf("cannot use a str to initialize an array with typecode '%c'", x.code)
	case isArray && other.code.isText() && !x.code.isText():
		return t.TypeErrorf("cannot use a unicode array to initialize an array with typecode '%c'", x.code)
	case isArray && other.code == x.code:
		return x.appendData(t, other.Data())
	case source.Is(object.BytesType) || source.Is(object.ByteArrayType):
		return x.fromBytes(t, source)
	}
	if kind := source.Kind(); kind == object.KindList || kind == object.KindTuple {
		count, _ := t.Len(source)
		if err := x.resize(t, count); err != nil {
			return err
		}
		x.data = x.data[:0]
	}
	return x.appendEach(t, source)
}

type iterator struct {
	object.Header
	source *array // nil once exhausted
	offset int
}

func (*iterator) Type() *object.Type { return iteratorType }

func (it *iterator) Next(t *thread) (value, error) {
	x := it.source
	if x == nil || it.offset >= len(x.data) {
		it.source = nil
		return object.Nil, nil
	}
	it.offset += x.size
	return x.code.load(t, x.data[it.offset-x.size:])
}
