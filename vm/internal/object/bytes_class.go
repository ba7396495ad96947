package object

import (
	"github.com/capy/capy/vm/internal/algo/text"
)

var dunderBytesName = Intern("__bytes__")

type bytesClass struct{}

func (bytesClass) Define(b *TypeBuilder) {
	b.New("source=, encoding=, errors=", bytesNew)
	defineByteString(b)
	b.Repr = func(t *Thread, self Value) (Value, error) {
		return t.AdoptStr(text.Bytes.Quote(&t.Meter, "b", Self[*Bytes](self).data, ""))
	}
	b.Str = b.Repr
	b.Hash = bytesHash
	b.Method("__getnewargs__", "", textNewArgs)
	b.Method("__bytes__", "", func(_ *Thread, self Value, _ []Value) (Value, error) { return self.Unwrap(), nil })
}

// defineByteString adds all that bytes and bytearray have in common.
func defineByteString(b *TypeBuilder) {
	defineTextual(b)
	b.GetItem = bytesGetItem
	b.Contains = bytesContains
	b.Concat = bytesConcat
	b.Iter = func(t *Thread, self Value) (Value, error) {
		t.Charge(48)
		return ref(&bytesIterator{source: Self[Buffer](self)}), nil
	}
	b.Method("__buffer__", "flags, /", exportBuffer)
	b.Method("replace", "old, new, count=, /", textReplace)
	b.Method("decode", "encoding=, errors=", bytesDecode).Quick = quickDecode
	b.Method("hex", "sep=, bytes_per_sep=", bytesHex)
	b.Method("translate", "table, /, delete=", bytesTranslate)
	b.StaticMethod("maketrans", "frm, to, /", bytesMakeTrans)
	b.ClassMethod("fromhex", "string, /", bytesFromHex)
}

// asByteString returns the data in v and which of bytes and bytearray it is, or nil.
func (v Value) asByteString() (string, *Type) {
	switch o := v.Unwrap().Object().(type) {
	case *Bytes:
		return o.data, BytesType
	case *ByteArray:
		return o.Data(), ByteArrayType
	}
	return "", nil
}

// CopyBytes is NewBytes for data whose size a script controls. The result is held.
func (t *Thread) CopyBytes(data string) (Value, error) {
	result, buffer, err := t.ReserveBytes(len(data))
	copy(buffer, data)
	return result, err
}

func bytesHash(t *Thread, self Value) (int64, error) {
	b := Self[*Bytes](self)
	if b.hash != 0 {
		return int64(b.hash), nil
	}
	hash := HashText(b.data)
	if !b.IsShared() {
		b.hash = hash
	}
	return int64(hash), t.TickBytes(len(b.data))
}

func bytesNew(t *Thread, class Value, a []Value) (Value, error) {
	encoded, err := t.encodedSource("bytes", a)
	if !encoded.IsNil() || err != nil {
		return encoded, err
	}
	if converted, err := t.callDunderBytes(a[0]); !converted.IsNil() || err != nil {
		if class == BytesType.Value() {
			return converted, err
		}
		return converted.Unwrap(), err
	}
	if size, isSize, err := t.byteCount(a[0]); isSize || err != nil {
		zeros, _, reserveErr := t.ReserveBytes(size)
		if err == nil {
			err = reserveErr
		}
		return zeros, err
	}
	return t.BytesOf(a[0])
}

// BytesOf returns the bytes of a bytes-like object or of an iterable of integers.
func (t *Thread) BytesOf(source Value) (Value, error) {
	data, err := t.gatherBytes(source, BytesType)
	if err != nil {
		return Nil, err
	}
	return t.CopyBytes(data)
}

// encodedSource handles the arguments of bytes or bytearray when they are none,
// or a str and its encoding. For any other source it returns Nil.
func (t *Thread) encodedSource(function string, a []Value) (Value, error) {
	encoding, handler, err := t.CodecArgs(function, a[1], a[2])
	switch s := a[0].AsStr(); {
	case err != nil:
		return Nil, err
	case s != nil && !a[1].IsNil():
		return t.Encode(s, encoding, handler)
	case s != nil && (function != "bytes" || a[0].Type().Lookup(dunderBytesName).IsNil()):
		return Nil, t.TypeErrorf("string argument without an encoding")
	case !a[1].IsNil():
		return Nil, t.TypeErrorf("encoding without a string argument")
	case !a[2].IsNil():
		return Nil, t.TypeErrorf("errors without a string argument")
	case a[0].IsNil():
		return t.NewBytes(""), nil
	}
	return Nil, nil
}

// callDunderBytes returns what v's __bytes__ does, or Nil if it has none.
func (t *Thread) callDunderBytes(v Value) (Value, error) {
	result, err := t.CallSpecial(v, dunderBytesName)
	if err == nil && !result.IsNil() && !result.Is(BytesType) {
		return Nil, t.TypeErrorf("__bytes__ returned non-bytes (type %s)", result.TypeName())
	}
	return result, err
}

// bytesForFormat converts the argument of %b to a bytes or bytearray.
func (t *Thread) bytesForFormat(v Value) (Value, error) {
	if _, class := v.asByteString(); class != nil {
		return v, nil
	}
	if converted, err := t.callDunderBytes(v); !converted.IsNil() || err != nil {
		return converted, err
	}
	if _, ok := As[Buffer](v); !ok {
		return Nil, t.TypeErrorf("%%b requires a bytes-like object, or an object that implements __bytes__, not '%s'", v.TypeName())
	}
	return t.BytesOf(v)
}

// byteCount converts a source that is a number of zero bytes.
func (t *Thread) byteCount(source Value) (size int, isSize bool, err error) {
	if !source.HasIndex() {
		return 0, false, nil
	}
	if size, err = t.ToIndex(source, OverflowError); err == nil && size < 0 {
		err = t.ValueErrorf("negative count")
	} else if Catch(err, TypeError) != nil {
		return 0, false, nil
	}
	if err != nil {
		return 0, true, err
	}
	return size, true, nil
}

// gatherBytes returns a view of a bytes-like object, or the integers of an
// iterable in scratch memory. class is what is being made, for messages.
func (t *Thread) gatherBytes(source Value, class *Type) (string, error) {
	if view, ok := As[*memoryView](source); ok {
		return view.gather(t)
	}
	if data, ok := source.AsBuffer(); ok {
		return data, nil
	}
	if source.Kind() == KindInstance && !source.Type().Lookup(nameBuffer).IsNil() {
		return t.ToBuffer(source)
	}
	if !source.IsIterable() || source.AsStr() != nil {
		return "", t.TypeErrorf("cannot convert '%s' object to %s", source.TypeName(), class.name)
	}
	b := text.NewBuilder(&t.Meter)
	if source.Kind() == KindList {
		b.Grow((*List)(source.Pointer()).Len())
	}
	err := t.Iterate(source, func(item Value) error {
		c, err := t.toByte(item, class)
		if b.AddByte(c); err == nil {
			err = b.Err()
		}
		return err
	})
	data, _ := b.Finish()
	if err != nil {
		return "", err
	}
	return data, nil
}

func (t *Thread) toByte(v Value, class *Type) (byte, error) {
	n, err := t.ToClampedInt(v)
	switch {
	case err != nil || n == int(byte(n)):
		return byte(n), err
	case class == BytesType:
		return 0, t.ValueErrorf("bytes must be in range(0, 256)")
	}
	return 0, t.ValueErrorf("byte must be in range(0, 256)")
}

// bytesNeedle converts what is searched for: a bytes-like object or one byte's value.
func (t *Thread) bytesNeedle(haystack, v Value) (string, error) {
	if v.Kind() == KindInstance {
		lock := lockOf(haystack)
		lock.use(1)
		defer lock.use(-1)
	}
	if !v.HasIndex() {
		return t.ToBuffer(v)
	}
	c, err := t.toByte(v, ByteArrayType)
	return string([]byte{c}), err
}

func bytesContains(t *Thread, self, item Value) (bool, error) {
	sub, err := t.bytesNeedle(self, item)
	if err != nil {
		return false, err
	}
	at, err := text.Index(&t.Meter, textualOf(self).data, sub)
	return at >= 0, err
}

// byteSubscript converts a key that is no slice.
func (t *Thread) byteSubscript(self, key Value) (int, error) {
	switch {
	case key.IsInt():
		return int(key.Int64()), nil
	case key.HasIndex():
		return t.ToIndex(key, IndexError)
	case self.Is(BytesType):
		return 0, t.TypeErrorf("byte indices must be integers or slices, not %s", key.TypeName())
	}
	return 0, t.TypeErrorf("bytearray indices must be integers or slices, not %s", key.TypeName())
}

func bytesGetItem(t *Thread, self, key Value) (Value, error) {
	if slice := key.AsSlice(); slice != nil {
		return textSlice(t, self, slice)
	}
	i, err := t.byteSubscript(self, key)
	if err != nil {
		return Nil, err
	}
	data, class := self.asByteString()
	if i, ok := FitIndex(i, len(data)); ok {
		return Int(int(data[i])), nil
	}
	if class == BytesType {
		return Nil, t.Errorf(IndexError, "index out of range")
	}
	return Nil, t.Errorf(IndexError, "bytearray index out of range")
}

func (t *Thread) concatOperand(self, other Value) (string, error) {
	tail, ok := other.AsBuffer()
	if !ok {
		return "", t.TypeErrorf("can't concat %s to %s", other.TypeName(), self.TypeName())
	}
	return tail, nil
}

func bytesConcat(t *Thread, self, other Value) (Value, error) {
	tail, err := t.concatOperand(self, other)
	if err != nil {
		return Nil, err
	}
	x := textualOf(self)
	result, buffer, err := x.alloc(t, len(x.data)+len(tail), 0)
	copy(buffer[copy(buffer, x.data):], tail)
	return result, err
}

// bytesIterator iterates over a bytes or a bytearray.
type bytesIterator struct {
	Header
	source   Buffer
	index    int
	finished bool
}

var (
	bytesIteratorType     = NewIteratorType("bytes_iterator")
	byteArrayIteratorType = NewIteratorType("bytearray_iterator")
)

func (it *bytesIterator) Type() *Type {
	if it.source.Type() == BytesType {
		return bytesIteratorType
	}
	return byteArrayIteratorType
}

func (it *bytesIterator) Walk(w *Walker) {
	w.Value(ref(it.source))
}

// ReportsAll makes it an [Accountable].
func (*bytesIterator) ReportsAll() bool { return true }

func (it *bytesIterator) Next(*Thread) (Value, error) {
	data := it.source.Data()
	if it.finished = it.finished || it.index >= len(data); it.finished {
		return Nil, nil
	}
	it.index++
	return Int(int(data[it.index-1])), nil
}

func (it *bytesIterator) Remaining() int {
	if it.finished {
		return 0
	}
	return max(len(it.source.Data())-it.index, 0)
}
