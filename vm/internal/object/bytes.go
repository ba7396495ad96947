package object

import (
	"cmp"
	"strings"
)

// Bytes is a bytes.
type Bytes struct {
	Header
	data string
	hash uint32 // zero before it is known
}

// Type returns bytes.
func (*Bytes) Type() *Type { return BytesType }

// Walk counts the data.
func (b *Bytes) Walk(w *Walker) { w.Bytes(max(len(b.data), maxInlineBytes)) }

// Data returns the content.
func (b *Bytes) Data() string { return b.data }

// InternBytes returns a shared bytes, for a constant.
func InternBytes(data string) Value {
	return ref(&Bytes{Header: Header{flags: flagShared}, data: data})
}

// NewBytes returns a bytes with a copy of data. It charges after the fact, like NewStr.
func (t *Thread) NewBytes(data string) Value {
	t.Charge(bytesSize(len(data)))
	t.Spend(len(data) >> 5)
	if len(data) <= maxInlineBytes {
		block := new(inlineBytes)
		block.data = ViewString(block.room[:copy(block.room[:], data)])
		return ref(&block.Bytes)
	}
	return ref(&Bytes{data: strings.Clone(data)})
}

// inlineBytes has a short content in the same allocation as its header.
type inlineBytes struct {
	Bytes
	room [maxInlineBytes]byte
}

const maxInlineBytes = 32

func bytesSize(length int) int { return 32 + max(length, maxInlineBytes) }

// copyBytes is NewBytes for scratch memory that is about to be freed. It stops if the run ends.
func (t *Thread) copyBytes(data string) (Value, error) {
	if len(data) <= hugeText {
		return t.NewBytes(data), nil
	}
	t.Charge(bytesSize(len(data)))
	copied := make([]byte, len(data))
	return ref(&Bytes{data: ViewString(copied)}), t.CopyText(copied, data)
}

// ReserveBytes returns a bytes of the given size and its zeroed content, which
// the caller must fill at once.
func (t *Thread) ReserveBytes(size int) (Value, []byte, error) {
	if err := t.Reserve(size); err != nil {
		return Nil, nil, err
	}
	t.Charge(bytesSize(size) - size)
	data := make([]byte, size)
	return t.Hold(ref(&Bytes{data: ViewString(data)})), data, nil
}

// ByteArray is a bytearray.
type ByteArray struct {
	Header
	BufferLock
	Content []byte
	// dropped counts the bytes cut off the front that are still in memory.
	dropped int
}

// Type returns bytearray.
func (*ByteArray) Type() *Type { return ByteArrayType }

// Walk counts the content.
func (b *ByteArray) Walk(w *Walker) { w.Bytes(b.dropped + cap(b.Content)) }

// Data returns a view of the content.
func (b *ByteArray) Data() string { return ViewString(b.Content) }

// WritableData returns the content.
func (b *ByteArray) WritableData() []byte { return b.Content }

// Buffer is a bytes-like object.
type Buffer interface {
	Object
	// Data returns a view of the content, which a callback may go on to change.
	Data() string
}

// WritableBuffer is a bytes-like object that can be changed in place.
type WritableBuffer interface {
	Buffer
	// WritableData returns the content, or nil if it is read-only.
	WritableData() []byte
}

// AsBuffer returns a view of a bytes-like object.
func (v Value) AsBuffer() (string, bool) {
	buffer, ok := As[Buffer](v)
	if view, isView := buffer.(*memoryView); !ok || isView && (view.isStale() || !view.isContiguous()) {
		return "", false
	}
	return buffer.Data(), true
}

// ToBuffer is AsBuffer with the usual TypeError.
func (t *Thread) ToBuffer(v Value) (string, error) {
	data, ok := v.AsBuffer()
	if ok {
		return data, nil
	}
	if view, isView := As[*memoryView](v); isView {
		return "", cmp.Or(view.check(t), t.Errorf(BufferError, "memoryview: underlying buffer is not C-contiguous"))
	}
	view, err := t.borrowBuffer(v)
	if err != nil {
		return "", err
	} else if view.IsNil() {
		return "", t.TypeErrorf("a bytes-like object is required, not '%s'", v.TypeName())
	}
	if data, err = t.ToBuffer(view); err == nil {
		err = t.Scratch(len(data))
	}
	if err != nil {
		return "", err
	}
	data = strings.Clone(data) // the owner may change it once it is released
	_, err = t.CallSpecial(v, nameReleaseBuffer, view)
	return data, err
}

var nameBuffer, nameReleaseBuffer = Intern("__buffer__"), Intern("__release_buffer__")

// borrowBuffer returns the held memoryview that a script's object gives through __buffer__, or Nil.
func (t *Thread) borrowBuffer(v Value) (Value, error) {
	const fullReadOnly = 0x11c // inspect.BufferFlags.FULL_RO
	view, err := t.CallSpecial(v, nameBuffer, Int(fullReadOnly))
	if _, isView := As[*memoryView](view); err == nil && !view.IsNil() && !isView {
		return Nil, t.TypeErrorf("__buffer__ returned non-memoryview object")
	}
	return t.Hold(view), err
}

// ExactBuffer returns the content of what is exactly a bytes or a bytearray.
func (v Value) ExactBuffer() (string, bool) {
	switch buffer := v.Object().(type) {
	case *Bytes:
		return buffer.data, true
	case *ByteArray:
		return ViewString(buffer.Content), true
	}
	return "", false
}

// BufferLayout returns the struct module's code for the items of a bytes-like object, and its number of dimensions.
func (v Value) BufferLayout() (format byte, dimensions int) {
	if view, ok := As[*memoryView](v); ok {
		return byte(view.format), view.dimensions()
	} else if typed, ok := As[TypedBuffer](v); ok {
		return typed.ItemFormat(), 1
	}
	return 'B', 1
}
