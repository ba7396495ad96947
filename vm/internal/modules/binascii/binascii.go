// Package binascii is Python's binascii module. It also lends its codecs to base64.
package binascii

import (
	"hash/crc32"
	"math"

	"github.com/capy/capy/vm/internal/algo/text"
	"github.com/capy/capy/vm/internal/object"
)

// Module is binascii.
var Module = object.NewModule("binascii", define)

var (
	// Error is binascii.Error.
	Error          = object.NewExceptionType("binascii.Error", object.ValueError)
	incompleteType = object.NewExceptionType("binascii.Incomplete", object.ExceptionType)
)

// chunk is how many bytes are handled between looks at the meter.
const chunk = 1 << 14

// converter is a function whose first argument has been turned into data.
type converter = func(t *object.Thread, data string, options []object.Value) (object.Value, error)

func define(b *object.ModuleBuilder) {
	b.Types(Error, incompleteType)
	add := func(name, signature string, input func(*object.Thread, object.Value) (string, error), convert converter) {
		b.Function(name, signature, Converter(input, convert))
	}
	binary := (*object.Thread).ToBuffer
	decodeHex := func(t *object.Thread, data string, _ []object.Value) (object.Value, error) { return DecodeHex(t, data) }
	add("b2a_hex", "data, sep=, bytes_per_sep=", binary, encodeHex)
	add("hexlify", "data, sep=, bytes_per_sep=", binary, encodeHex)
	add("a2b_hex", "hexstr, /", toASCII, decodeHex)
	add("unhexlify", "hexstr, /", toASCII, decodeHex)
	add("b2a_base64", "data, /, *, newline=", binary, encodeBase64Line)
	add("a2b_base64", "data, /, *, strict_mode=", toASCII, func(t *object.Thread, data string, a []object.Value) (object.Value, error) {
		strict, err := t.Truth(a[0])
		if err != nil {
			return object.Nil, err
		}
		return DecodeBase64(t, data, "+/", strict)
	})
	add("b2a_uu", "data, /, *, backtick=", binary, encodeUU)
	add("a2b_uu", "data, /", toASCII, decodeUU)
	add("b2a_qp", "data, quotetabs=, istext=, header=", binary, encodeQP)
	add("a2b_qp", "data, header=", toASCII, decodeQP)
	add("crc32", "data, crc=, /", binary, checksum(func(crc uint32, data []byte) uint32 {
		return crc32.Update(crc, crc32.IEEETable, data)
	}))
	add("crc_hqx", "data, crc, /", binary, checksum(crcHQX))
}

// Converter returns a builtin that turns its first argument into data with input, and then converts it.
func Converter(input func(*object.Thread, object.Value) (string, error), convert func(t *object.Thread, data string, options []object.Value) (object.Value, error)) object.Func {
	return func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		data, err := input(t, a[0])
		if err != nil {
			return object.Nil, err
		}
		return convert(t, data, a[1:])
	}
}

func toASCII(t *object.Thread, v object.Value) (string, error) {
	return ToASCII(t, v, "bytes, buffer or ASCII string")
}

// ToASCII returns an ASCII str or a bytes-like object. wanted names those in the TypeError.
func ToASCII(t *object.Thread, v object.Value, wanted string) (string, error) {
	if s := v.AsStr(); s != nil && s.IsASCII() {
		return s.String(), nil
	} else if s != nil {
		return "", t.ValueErrorf("string argument should contain only ASCII characters")
	}
	if data, ok := v.AsBuffer(); ok {
		return data, nil
	}
	return "", t.TypeErrorf("argument should be %s, not '%s'", wanted, v.TypeName())
}

func checksum(update func(crc uint32, data []byte) uint32) converter {
	return func(t *object.Thread, data string, a []object.Value) (object.Value, error) {
		start, err := t.Index(a[0].Or(object.Int(0)))
		if err == nil {
			start, err = t.Binary(object.OpAnd, start, object.Int64(math.MaxUint32))
		}
		if err != nil {
			return object.Nil, err
		}
		crc := update(uint32(start.Int64()), nil)
		for ; data != "" && err == nil; data = data[min(chunk, len(data)):] {
			part := []byte(data[:min(chunk, len(data))])
			crc, err = update(crc, part), t.Tick(len(part)/4)
		}
		return object.Int64(int64(crc)), err
	}
}

// crcHQX is the 16-bit CRC with the polynomial 0x1021, a byte at a time.
func crcHQX(start uint32, data []byte) uint32 {
	crc := uint16(start)
	for _, c := range data {
		x := crc>>8 ^ uint16(c)
		x ^= x >> 4
		crc = crc<<8 ^ x<<12 ^ x<<5 ^ x
	}
	return uint32(crc)
}

func encodeHex(t *object.Thread, data string, a []object.Value) (object.Value, error) {
	group, err := t.ToIntOr(a[1], 1)
	var separator byte
	if err == nil && !a[0].IsNil() {
		separator, err = toSeparator(t, a[0])
	} else {
		group = 0
	}
	if err != nil {
		return object.Nil, err
	}
	digits, err := text.Hex(&t.Meter, data, separator, group)
	return t.NewBytes(digits), err
}

func toSeparator(t *object.Thread, v object.Value) (byte, error) {
	length, err := t.Len(v)
	if err != nil {
		return 0, err
	}
	s := v.AsStr()
	data, isBytes := object.As[*object.Bytes](v)
	switch {
	case length != 1 || s != nil && s.Len() != 1 || isBytes && len(data.Data()) != 1:
		return 0, t.ValueErrorf("sep must be length 1.")
	case isBytes:
		return data.Data()[0], nil
	case s == nil:
		return 0, t.TypeErrorf("sep must be str or bytes.")
	case s.At(0) > math.MaxUint8:
		return 0, t.ValueErrorf("sep must be ASCII.")
	}
	return byte(s.At(0)), nil
}

// DecodeHex returns the bytes that pairs of hexadecimal digits stand for.
func DecodeHex(t *object.Thread, digits string) (object.Value, error) {
	if len(digits)%2 != 0 {
		return object.Nil, t.Errorf(Error, "Odd-length string")
	}
	decoded, out, err := t.ReserveBytes(len(digits) / 2)
	for i := 0; i < len(out) && err == nil; i++ {
		n := text.HexValue(digits[2*i])<<4 | text.HexValue(digits[2*i+1])
		if n < 0 {
			return object.Nil, t.Errorf(Error, "Non-hexadecimal digit found")
		}
		out[i], err = byte(n), t.Tick(1)
	}
	return decoded, err
}
