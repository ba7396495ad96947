package object

import (
	"github.com/capy/capy/vm/internal/algo/text"
)

// textual is a str, bytes or bytearray, as the methods that they share see it.
// A callback may resize a bytearray, so take it after converting other arguments.
type textual struct {
	data    string
	str     *Str // nil for bytes and bytearray
	kind    text.Kind
	mutable bool
}

// smallCopy is the size up to which a result may be charged after the fact.
const smallCopy = 1024

// TextKind returns how package text is to read s.
func (s *Str) TextKind() text.Kind {
	if s.IsASCII() {
		return text.ASCII
	}
	return text.Unicode
}

func (s *Str) textual() textual { return textual{data: s.text, str: s, kind: s.TextKind()} }

func textualOf(self Value) textual {
	if s := self.AsStr(); s != nil {
		return s.textual()
	}
	if b, ok := self.Unwrap().object().(*Bytes); ok {
		return textual{data: b.data, kind: text.Bytes}
	}
	return textual{data: Self[*ByteArray](self).Data(), kind: text.Bytes, mutable: true}
}

func (x textual) length() int {
	if x.str != nil {
		return x.str.length
	}
	return len(x.data)
}

func (x textual) offset(index int) int {
	if x.kind == text.Unicode {
		return x.str.wideOffset(index)
	}
	return index
}

// alloc returns a value of x's type, and its bytes to fill at once.
func (x textual) alloc(t *Thread, size, length int) (Value, []byte, error) {
	switch {
	case x.mutable:
		b := t.newByteArray()
		err := b.Resize(t, size)
		return ref(b), b.Content, err
	case x.str == nil:
		return t.ReserveBytes(size)
	case size == 0:
		return EmptyStr, nil, nil
	case size <= smallCopy:
		s, buffer := t.AllocStr(size, length)
		return s.Value(), buffer, nil
	}
	s, buffer, err := t.ReserveStr(size, length)
	if err != nil {
		return Nil, nil, err
	}
	return s.Value(), buffer, nil
}

// part returns a copy of a part of x's data, as a value of x's type.
func (x textual) part(t *Thread, data string) (Value, error) {
	switch {
	case x.str != nil && len(data) == len(x.data):
		return x.str.Value(), nil
	case x.kind == text.ASCII && len(data) <= smallCopy:
		return t.NewStrOfLen(data, len(data)), nil
	}
	return x.copyOf(t, data)
}

// copyOf is part for any data of x's kind.
func (x textual) copyOf(t *Thread, data string) (Value, error) {
	if x.str != nil && len(data) <= smallCopy {
		return t.NewStr(data), nil
	}
	length, err := x.kind.Len(&t.Meter, data)
	if err != nil {
		return Nil, err
	}
	result, buffer, err := x.alloc(t, len(data), length)
	if err != nil {
		return Nil, err
	}
	return result, t.CopyText(buffer, data)
}

// adopt returns a result of package text that is no slice of a longer string,
// as a value of x's type.
func (x textual) adopt(t *Thread, data string, err error) (Value, error) {
	switch {
	case err != nil:
		return Nil, t.TextError(err)
	case x.mutable:
		return x.copyOf(t, data)
	case x.str == nil:
		t.Charge(bytesSize(len(data)))
		return ref(&Bytes{data: data}), nil
	}
	return t.AdoptStr(data, nil)
}

// AdoptStr returns what a function of package text built, as a str, without a copy.
func (t *Thread) AdoptStr(data string, err error) (Value, error) {
	if err != nil {
		return Nil, t.TextError(err)
	}
	if len(data) <= 2*crumbStride {
		return t.NewStr(data), nil // a leaf costs less than the header alone
	}
	length, err := t.countCodePoints(data)
	if err == nil {
		err = t.TickBytes(len(data))
	}
	t.Charge(strSize + 8 + len(data))
	return (&Str{Header: Header{kind: KindStr}, text: data, length: length}).Value(), err
}

// CopyStr is NewStr for text whose size a script controls.
func (t *Thread) CopyStr(data string) (Value, error) {
	return textual{str: EmptyStr.ExactStr(), kind: text.Unicode}.copyOf(t, data)
}

// finish returns what b holds, as a value of x's type.
func (x textual) finish(t *Thread, b *Builder) (Value, error) {
	switch {
	case x.str != nil:
		return b.Str()
	case !x.mutable || b.err != nil:
		return b.Bytes()
	}
	defer b.Close()
	return x.copyOf(t, b.View())
}

// asOperand returns the data of v if that is of x's family: a str, or bytes-like.
func (x textual) asOperand(v Value) (string, bool) {
	if x.str == nil {
		return v.AsBuffer()
	}
	if s := v.AsStr(); s != nil {
		return s.text, true
	}
	return "", false
}

// operand is asOperand with a TypeError, which for a str starts with method and which.
func (x textual) operand(t *Thread, v Value, method, which string) (string, error) {
	if x.str == nil {
		return t.ToBuffer(v)
	}
	if s := v.AsStr(); s != nil {
		return s.text, nil
	}
	_, err := t.StrArg(v, method+"() "+which)
	return "", err
}

// TextError turns an error of package text or numfmt into its Python exception.
// Any other error, and nil, is returned as it is.
func (t *Thread) TextError(err error) error {
	switch e := err.(type) {
	case text.ValueError:
		return t.newError(ValueError, string(e))
	case text.TypeError:
		return t.newError(TypeError, string(e))
	case text.UnsupportedError:
		return t.Unsupported(string(e))
	case text.LookupError:
		return t.newError(LookupError, string(e))
	}
	return t.NumberError(err)
}

// textCInt is ToIntOr for an argument that CPython keeps in a C int.
func (t *Thread) textCInt(v Value, fallback int) (int, error) {
	if v.IsNil() {
		return fallback, nil
	}
	n, err := t.ToClampedInt(v)
	if n != int(int32(n)) {
		return 0, t.Errorf(OverflowError, "Python int too large to convert to C int")
	}
	return n, err
}
