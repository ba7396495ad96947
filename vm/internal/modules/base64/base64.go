// Package base64 is Python's base64 module.
package base64

import (
	"encoding/base32"
	"encoding/base64"
	"strings"

	"github.com/capy/capy/vm/internal/algo/text"
	"github.com/capy/capy/vm/internal/modules/binascii"
	"github.com/capy/capy/vm/internal/object"
)

// Module is base64.
var Module = object.NewModule("base64", define)

const (
	maxLine     = 76
	maxLineData = maxLine / 4 * 3

	base32Digits    = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567"
	base32HexDigits = "0123456789ABCDEFGHIJKLMNOPQRSTUV"
)

var (
	nameRead      = object.Intern("read")
	nameWrite     = object.Intern("write")
	nameTranslate = object.Intern("translate")
	nameUpper     = object.Intern("upper")
)

// converter is a function whose first argument has been turned into data.
type converter = func(t *object.Thread, data string, options []object.Value) (object.Value, error)

func define(b *object.ModuleBuilder) {
	b.Const("MAXLINESIZE", object.Int(maxLine))
	b.Const("MAXBINSIZE", object.Int(maxLineData))
	add := func(name, signature string, input func(*object.Thread, object.Value) (string, error), convert converter) {
		b.Function(name, "def "+signature, binascii.Converter(input, convert))
	}
	binary := (*object.Thread).ToBuffer
	add("b64encode", "s, altchars=", binary, encode64)
	add("b64decode", "s, altchars=, validate=", toEncoded, decode64)
	add("standard_b64encode", "s", binary, encoder(base64.StdEncoding))
	add("standard_b64decode", "s", toEncoded, lenientDecoder("+/"))
	add("urlsafe_b64encode", "s", binary, encoder(base64.URLEncoding))
	add("urlsafe_b64decode", "s", toEncoded, lenientDecoder("-_"))
	add("encodebytes", "s", toPlainBuffer, encodeLines)
	add("decodebytes", "s", toPlainBuffer, lenientDecoder("+/"))
	add("b32encode", "s", toView, encoder(base32.StdEncoding))
	add("b32decode", "s, casefold=, map01=", toEncoded, decoder32(base32Digits))
	add("b32hexencode", "s", toView, encoder(base32.HexEncoding))
	add("b32hexdecode", "s, casefold=", toEncoded, decoder32(base32HexDigits))
	add("b16encode", "s", binary, encode16)
	add("b16decode", "s, casefold=", toEncoded, decode16)
	add("b85encode", "b, pad=", toView, encoder85(base85Digits))
	add("b85decode", "b", toEncoded, decoder85(base85Digits, "base85"))
	add("z85encode", "s", toView, encoder85(z85Digits))
	add("z85decode", "s", toEncoded, decoder85(z85Digits, "z85"))
	add("a85encode", "b, *, foldspaces=, wrapcol=, pad=, adobe=", toView, encodeASCII85)
	add("a85decode", "b, *, foldspaces=, adobe=, ignorechars=", toEncoded, decodeASCII85)
	b.Function("encode", "def input, output", streamer(binary, encodeLines))
	b.Function("decode", "def input, output", streamer(toEncoded, lenientDecoder("+/")))
}

func toEncoded(t *object.Thread, v object.Value) (string, error) {
	return binascii.ToASCII(t, v, "a bytes-like object or ASCII string")
}

func toView(t *object.Thread, v object.Value) (string, error) {
	if data, ok := v.AsBuffer(); ok {
		return data, nil
	}
	return "", t.TypeErrorf("memoryview: a bytes-like object is required, not '%s'", v.TypeName())
}

func toPlainBuffer(t *object.Thread, v object.Value) (string, error) {
	data, ok := v.AsBuffer()
	switch format, dimensions := v.BufferLayout(); {
	case !ok:
		return "", t.TypeErrorf("expected bytes-like object, not %s", v.Type().Name())
	case format != 'c' && format != 'b' && format != 'B':
		return "", t.TypeErrorf("expected single byte elements, not '%c' from %s", format, v.Type().Name())
	case dimensions != 1:
		return "", t.TypeErrorf("expected 1-D data, not %d-D data from %s", dimensions, v.Type().Name())
	}
	return data, nil
}

func encoder(encoding binascii.Encoding) converter {
	return func(t *object.Thread, data string, _ []object.Value) (object.Value, error) {
		out := t.NewBuilder()
		if err := binascii.Encode(t, &out, encoding, data); err != nil {
			return object.Nil, err
		}
		return out.Bytes()
	}
}

func lenientDecoder(last string) converter {
	return func(t *object.Thread, data string, _ []object.Value) (object.Value, error) {
		return binascii.DecodeBase64(t, data, last, false)
	}
}

// toDigits converts an argument that gives so many digits of an alphabet.
func toDigits(t *object.Thread, v object.Value, count int) (string, error) {
	digits, err := toEncoded(t, v)
	if err == nil && len(digits) != count {
		err = t.Errorf(object.AssertionError, "%s", t.Describe(t.NewBytes(digits)))
	}
	return digits, err
}

func encode64(t *object.Thread, data string, a []object.Value) (object.Value, error) {
	encoded, err := encoder(base64.StdEncoding)(t, data, nil)
	if err != nil || a[0].IsAbsent() {
		return encoded, err
	}
	last, err := toDigits(t, a[0], 2)
	if err == nil {
		_, err = t.ToBuffer(a[0])
	}
	if err != nil {
		return object.Nil, err
	}
	table := make([]byte, 256)
	for c := range table {
		table[c] = byte(c)
	}
	table['+'], table['/'] = last[0], last[1]
	return t.CallMethod(encoded, nameTranslate, t.NewBytes(string(table)))
}

func decode64(t *object.Thread, data string, a []object.Value) (object.Value, error) {
	last := "+/"
	strict, err := t.Truth(a[1])
	if err == nil && !a[0].IsAbsent() {
		last, err = toDigits(t, a[0], 2)
	}
	if err != nil {
		return object.Nil, err
	}
	return binascii.DecodeBase64(t, data, last, strict)
}

func encodeLines(t *object.Thread, data string, _ []object.Value) (object.Value, error) {
	out := t.NewBuilder()
	for ; data != ""; data = data[min(maxLineData, len(data)):] {
		if err := binascii.Encode(t, &out, base64.StdEncoding, data[:min(maxLineData, len(data))]); err != nil {
			return object.Nil, err
		}
		out.AddByte('\n')
	}
	return out.Bytes()
}

// streamer returns a function that converts all of one file and writes it to another.
func streamer(toData func(*object.Thread, object.Value) (string, error), convert converter) object.Func {
	return func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		input, err := t.CallMethod(a[0], nameRead)
		if err != nil {
			return object.Nil, err
		}
		output, err := binascii.Converter(toData, convert)(t, object.Nil, []object.Value{t.Hold(input)})
		if err == nil {
			_, err = t.CallMethod(a[1], nameWrite, output)
		}
		return object.None, err
	}
}

func encode16(t *object.Thread, data string, _ []object.Value) (object.Value, error) {
	digits, err := text.Hex(&t.Meter, data, 0, 0)
	if err != nil {
		return object.Nil, err
	}
	return t.CallMethod(t.NewBytes(digits), nameUpper)
}

func decode16(t *object.Thread, data string, a []object.Value) (object.Value, error) {
	fold, err := t.Truth(a[0])
	for i := 0; i < len(data) && err == nil; i++ {
		if text.HexValue(data[i]) < 0 || data[i] >= 'a' && !fold {
			return object.Nil, t.Errorf(binascii.Error, "Non-base16 digit found")
		}
		err = t.Tick(1)
	}
	if err != nil {
		return object.Nil, err
	}
	return binascii.DecodeHex(t, data)
}

func decoder32(alphabet string) converter {
	return func(t *object.Thread, data string, a []object.Value) (object.Value, error) {
		if len(data)%8 != 0 {
			return object.Nil, t.Errorf(binascii.Error, "Incorrect padding")
		}
		one := ""
		fold, err := t.Truth(a[0])
		if err == nil && len(a) > 1 && !a[1].IsAbsent() {
			one, err = toDigits(t, a[1], 1)
		}
		if err != nil {
			return object.Nil, err
		}
		return decode32(t, data, func(c byte) int {
			if one != "" && (c == '0' || c == '1') {
				c = ("O" + one)[c-'0']
			}
			if fold && 'a' <= c && c <= 'z' {
				c -= 'a' - 'A'
			}
			return strings.IndexByte(alphabet, c)
		})
	}
}

func decode32(t *object.Thread, data string, valueOf func(c byte) int) (object.Value, error) {
	digits := strings.TrimRight(data, "=")
	out := t.NewBuilder()
	for i, bits, count := 0, 0, 0; i < len(digits); i++ {
		n := valueOf(digits[i])
		if n < 0 {
			return object.Nil, t.Errorf(binascii.Error, "Non-base32 digit found")
		}
		if bits, count = bits<<5|n, count+5; count >= 8 {
			count -= 8
			out.AddByte(byte(bits >> count))
		}
		if err := t.Tick(3); err != nil {
			return object.Nil, err
		}
	}
	if pads := len(data) - len(digits); pads == 2 || pads == 5 || pads > 6 {
		return object.Nil, t.Errorf(binascii.Error, "Incorrect padding")
	}
	return out.Bytes()
}
