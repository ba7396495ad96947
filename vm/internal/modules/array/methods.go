package array

import (
	"encoding/binary"
	"math"
	"slices"
	"unicode"

	"github.com/capy/capy/vm/internal/algo/checked"
	"github.com/capy/capy/vm/internal/object"
)

const unbounded = math.MaxInt

var (
	nameRead  = object.Intern("read")
	nameWrite = object.Intern("write")
)

type arrayClass struct{}

func (arrayClass) Define(b *object.TypeBuilder) {
	b.New("*args, **kwargs", construct)
	b.Generic()
	defineOperators(b)
	b.Getter("typecode", func(_ *thread, self value) (value, error) { return object.ASCIIChar(byte(arrayOf(self).code)), nil })
	b.Getter("itemsize", func(_ *thread, self value) (value, error) { return object.Int(arrayOf(self).size), nil })
	for _, changer := range []struct {
		name   string
		change func(x *array, t *thread, argument value) error
	}{
		{"append", (*array).append}, {"extend", (*array).extend}, {"remove", (*array).remove},
		{"frombytes", (*array).fromBytes}, {"fromlist", (*array).fromList}, {"fromunicode", (*array).fromUnicode},
		{"tofile", (*array).toFile},
	} {
		b.Method(changer.name, "v, /", func(t *thread, self value, a []value) (value, error) {
			return object.None, changer.change(arrayOf(self), t, a[0])
		})
	}
	b.Method("clear", "", func(t *thread, self value, _ []value) (value, error) { return object.None, arrayOf(self).resize(t, 0) })
	b.Method("tobytes", "", func(t *thread, self value, _ []value) (value, error) { return t.CopyBytes(arrayOf(self).Data()) })
	b.Method("buffer_info", "", bufferInfo)
	b.Method("byteswap", "", byteSwap)
	b.Method("count", "v, /", count)
	b.Method("fromfile", "f, n, /", fromFile)
	b.Method("index", "v, start=, stop=, /", index)
	b.Method("insert", "i, v, /", insert)
	b.Method("pop", "i=, /", pop)
	b.Method("reverse", "", reverse)
	b.Method("tolist", "", toList)
	b.Method("tounicode", "", toUnicode)
	clone := func(t *thread, self value, _ []value) (value, error) { return repeat(t, self, 1) }
	b.Method("__copy__", "", clone)
	b.Method("__deepcopy__", "memo, /", clone)
	b.Method("__buffer__", "flags, /", func(t *thread, self value, _ []value) (value, error) {
		return t.Call(object.MemoryViewType.Value(), self)
	})
}

func (x *array) extend(t *thread, iterable value) error {
	other, ok := object.As[*array](iterable)
	if !ok {
		return x.appendEach(t, iterable)
	}
	if other.code != x.code {
		return t.TypeErrorf("can only extend with array of same kind")
	}
	return x.appendData(t, other.Data())
}

func (x *array) fromBytes(t *thread, source value) error {
	data, err := t.ToBuffer(source)
	if err != nil {
		return err
	}
	if other, ok := object.As[*array](source); ok && other.size != 1 {
		return t.TypeErrorf("a bytes-like object is required")
	}
	if len(data)%x.size != 0 {
		return t.ValueErrorf("bytes length not a multiple of item size")
	}
	return x.appendData(t, data)
}

// fromList adds all of the items or none.
func (x *array) fromList(t *thread, list value) error {
	if !list.Is(object.ListType) {
		return t.TypeErrorf("arg must be list")
	}
	added, err := newArray(t, x.code, 0)
	if err == nil {
		err = added.appendEach(t, list.Unwrap())
	}
	if err != nil {
		return err
	}
	return x.appendData(t, added.Data())
}

func (x *array) requireText(t *thread, method string) error {
	if x.code.isText() {
		return nil
	}
	return t.ValueErrorf("%s() may only be called on unicode type arrays ('u' or 'w')", method)
}

func (x *array) fromUnicode(t *thread, source value) error {
	s, err := t.StrArg(source, "fromunicode() argument")
	if err == nil {
		err = x.requireText(t, "fromunicode")
	}
	if err != nil {
		return err
	}
	return x.appendEach(t, s.Value())
}

func toUnicode(t *thread, self value, _ []value) (value, error) {
	x, out := arrayOf(self), t.NewBuilder()
	if err := x.requireText(t, "tounicode"); err != nil {
		return object.Nil, err
	}
	for i := range x.length() {
		r := binary.LittleEndian.Uint32(x.item(i))
		if r > unicode.MaxRune {
			return object.Nil, t.ValueErrorf("character U+%x is not in range [U+0000; U+10ffff]", r)
		}
		out.AddRune(rune(r))
		if err := t.Tick(1); err != nil {
			return object.Nil, err
		}
	}
	return out.Str()
}

func toList(t *thread, self value, _ []value) (value, error) {
	list, err := t.ReserveList(arrayOf(self).length())
	if err != nil {
		return object.Nil, err
	}
	return list.Value(), list.Extend(t, t.New(&iterator{source: arrayOf(self)}))
}

func (x *array) toFile(t *thread, file value) error {
	if len(x.data) == 0 {
		return nil
	}
	data, err := t.CopyBytes(x.Data())
	if err == nil {
		_, err = t.CallMethod(file, nameWrite, data)
	}
	return err
}

func fromFile(t *thread, self value, a []value) (value, error) {
	x := arrayOf(self)
	n, err := t.ToInt(a[1])
	if err != nil {
		return object.Nil, err
	}
	if n < 0 {
		return object.Nil, t.ValueErrorf("negative count")
	}
	wanted := checked.Size(n, x.size)
	read, err := t.CallMethod(a[0], nameRead, object.Int(wanted))
	if err != nil {
		return object.Nil, err
	}
	if !read.Is(object.BytesType) {
		return object.Nil, t.TypeErrorf("read() didn't return bytes")
	}
	if err := x.fromBytes(t, t.Hold(read)); err != nil {
		return object.Nil, err
	}
	if data, _ := read.AsBuffer(); len(data) != wanted {
		return object.Nil, t.Errorf(object.EOFError, "read() didn't return enough bytes")
	}
	return object.None, nil
}

// find returns the first position of wanted between two bounds, or -1.
func (x *array) find(t *thread, wanted value, from, to int) (int, error) {
	for i := from; i < to && i < x.length(); i++ {
		item, err := x.at(t, i)
		if err != nil {
			return -1, err
		}
		if equal, err := t.CompareBool(object.OpEq, item, wanted); err != nil || equal {
			return i, err
		}
		if err := t.Tick(2); err != nil {
			return -1, err
		}
	}
	return -1, nil
}

func count(t *thread, self value, a []value) (value, error) {
	for found, from := 0, 0; ; found++ {
		at, err := arrayOf(self).find(t, a[0], from, unbounded)
		if err == nil {
			err = t.Tick(2)
		}
		if err != nil || at < 0 {
			return object.Int(found), err
		}
		from = at + 1
	}
}

func index(t *thread, self value, a []value) (value, error) {
	x := arrayOf(self)
	from, to, err := t.SearchBounds(a[1], a[2], x.length())
	if err != nil {
		return object.Nil, err
	}
	at, err := x.find(t, a[0], from, to)
	if err == nil && at < 0 {
		err = t.ValueErrorf("array.index(x): x not in array")
	}
	return object.Int(at), err
}

func (x *array) remove(t *thread, wanted value) error {
	at, err := x.find(t, wanted, 0, unbounded)
	switch {
	case err != nil || at >= x.length():
		return err
	case at < 0:
		return t.ValueErrorf("array.remove(x): x not in array")
	}
	return x.splice(t, at, at+1, "")
}

func insert(t *thread, self value, a []value) (value, error) {
	x := arrayOf(self)
	at, err := t.ToInt(a[0])
	if err != nil {
		return object.Nil, err
	}
	bits, err := x.code.encode(t, a[1])
	if err != nil {
		return object.Nil, err
	}
	at, _ = object.FitIndex(at, x.length())
	at = min(max(at, 0), x.length())
	var item [8]byte
	x.code.store(item[:], bits)
	return object.None, x.splice(t, at, at, string(item[:x.size]))
}

func pop(t *thread, self value, a []value) (value, error) {
	x := arrayOf(self)
	at, err := t.ToIntOr(a[0], -1)
	if err != nil {
		return object.Nil, err
	}
	if len(x.data) == 0 {
		return object.Nil, t.Errorf(object.IndexError, "pop from empty array")
	}
	at, ok := object.FitIndex(at, x.length())
	if !ok {
		return object.Nil, t.Errorf(object.IndexError, "pop index out of range")
	}
	item, err := x.at(t, at)
	if err != nil {
		return object.Nil, err
	}
	return item, x.splice(t, at, at+1, "")
}

func byteSwap(t *thread, self value, _ []value) (value, error) {
	x := arrayOf(self)
	for i := range x.length() {
		slices.Reverse(x.item(i))
		if err := t.Tick(1); err != nil {
			return object.Nil, err
		}
	}
	return object.None, nil
}

func reverse(t *thread, self value, _ []value) (value, error) {
	x := arrayOf(self)
	var spare [8]byte
	for i, j := 0, x.length()-1; i < j; i, j = i+1, j-1 {
		copy(spare[:], x.item(i))
		copy(x.item(i), x.item(j))
		copy(x.item(j), spare[:])
		if err := t.Tick(2); err != nil {
			return object.Nil, err
		}
	}
	return object.None, nil
}

// bufferInfo gives the array's id for its address, which scripts must not learn.
func bufferInfo(t *thread, self value, _ []value) (value, error) {
	length, address := arrayOf(self).length(), int64(0)
	if length > 0 {
		address = t.ID(self)
	}
	return t.NewTuple(object.Int64(address), object.Int(length)), nil
}
