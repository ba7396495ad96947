package object

import (
	"unicode/utf8"

	"github.com/capy/capy/vm/internal/algo/text"
)

func bytesDecode(t *Thread, self Value, a []Value) (Value, error) {
	encoding, handler, err := t.CodecArgs("decode", a[0], a[1])
	if err != nil {
		return Nil, err
	}
	return t.Decode(self, encoding, handler)
}

func bytesHex(t *Thread, self Value, a []Value) (Value, error) {
	group, err := t.textCInt(a[1], 1)
	var sep byte
	if a[0].IsNil() {
		group = 0
	} else if err == nil {
		lock := lockOf(self)
		lock.use(1)
		sep, err = t.HexSeparator(a[0])
		lock.use(-1)
	}
	if err != nil {
		return Nil, err
	}
	data, err := t.gatherBytes(self, BytesType)
	if err != nil {
		return Nil, err
	}
	return t.AdoptStr(text.Hex(&t.Meter, data, sep, group))
}

// HexSeparator converts the sep argument of bytes.hex.
func (t *Thread) HexSeparator(v Value) (byte, error) {
	switch length, err := t.Len(v); {
	case err != nil:
		return 0, err
	case length != 1:
		return 0, t.ValueErrorf("sep must be length 1.")
	case !v.Is(StrType) && !v.Is(BytesType):
		return 0, t.TypeErrorf("sep must be str or bytes.")
	}
	sep := textualOf(v).data
	if len(sep) != 1 || sep[0] >= utf8.RuneSelf {
		return 0, t.ValueErrorf("sep must be ASCII.")
	}
	return sep[0], nil
}

func bytesFromHex(t *Thread, class Value, a []Value) (Value, error) {
	digits, ok := a[0].AsBuffer()
	if s := a[0].AsStr(); s != nil {
		digits = s.text
		for i := 0; !s.IsASCII(); i++ {
			if err := t.Tick(1); err != nil {
				return Nil, err
			}
			if digits[i] >= utf8.RuneSelf {
				return Nil, t.notHexadecimal(i)
			}
		}
	} else if !ok {
		return Nil, t.TypeErrorf("fromhex() argument must be str or bytes-like, not %s", a[0].TypeName())
	}
	result, err := t.parseHexBytes(digits)
	if err != nil || class.AsType() == BytesType {
		return result, err
	}
	return t.Call(class, result)
}

func (t *Thread) notHexadecimal(position int) error {
	return t.ValueErrorf("non-hexadecimal number found in fromhex() arg at position %d", position)
}

func (t *Thread) parseHexBytes(digits string) (Value, error) {
	b := t.NewBuilder()
	for i := 0; i < len(digits); i++ {
		switch err := t.Tick(2); {
		case err != nil:
			return Nil, err
		case text.Bytes.HoldsASCII(digits[i], text.IsSpace):
			continue
		case text.HexValue(digits[i]) < 0:
			return Nil, t.notHexadecimal(i)
		case i+1 == len(digits):
			return Nil, t.ValueErrorf("fromhex() arg must contain an even number of hexadecimal digits")
		case text.HexValue(digits[i+1]) < 0:
			return Nil, t.notHexadecimal(i + 1)
		}
		b.AddByte(byte(text.HexValue(digits[i])<<4 | text.HexValue(digits[i+1])))
		i++
	}
	return b.Bytes()
}

func identityByteTable() (table [256]byte) {
	for i := range table {
		table[i] = byte(i)
	}
	return table
}

func bytesMakeTrans(t *Thread, _ Value, a []Value) (Value, error) {
	from, err := t.ToBuffer(a[0])
	if err != nil {
		return Nil, err
	}
	to, err := t.ToBuffer(a[1])
	if err == nil && len(from) != len(to) {
		err = t.ValueErrorf("maketrans arguments must have same length")
	}
	table := identityByteTable()
	for i := 0; i < len(from) && err == nil; i++ {
		table[from[i]], err = to[i], t.Tick(1)
	}
	return t.NewBytes(string(table[:])), err
}

func bytesTranslate(t *Thread, self Value, a []Value) (_ Value, err error) {
	table := identityByteTable()
	if !a[0].IsNone() {
		given, err := t.ToBuffer(a[0])
		if err != nil {
			return Nil, err
		}
		if copy(table[:], given); len(given) != len(table) {
			return Nil, t.ValueErrorf("translation table must be 256 characters long")
		}
	}
	var doomed string
	if !a[1].IsNil() {
		doomed, err = t.ToBuffer(a[1])
	}
	var deleted [256]bool
	for i := 0; i < len(doomed) && err == nil; i++ {
		deleted[doomed[i]], err = true, t.Tick(1)
	}
	x, b := textualOf(self), t.NewBuilder()
	b.Grow(len(x.data))
	for i := 0; i < len(x.data) && err == nil; i, err = i+1, t.Tick(1) {
		if c := x.data[i]; !deleted[c] {
			b.AddByte(table[c])
		}
	}
	if err != nil {
		return Nil, err
	}
	return x.finish(t, &b)
}
