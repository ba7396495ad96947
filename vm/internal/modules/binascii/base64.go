package binascii

import (
	"cmp"
	"encoding/base64"

	"github.com/capy/capy/vm/internal/object"
)

// Encoding is one of the standard library's base 32 or base 64 encodings.
type Encoding interface {
	AppendEncode(dst, src []byte) []byte
	EncodedLen(n int) int
}

// Encode appends data in an encoding.
func Encode(t *object.Thread, out *object.Builder, encoding Encoding, data string) error {
	const step = 15 * 64 // whole groups in either base
	out.Grow(encoding.EncodedLen(len(data)) + 1)
	var part, encoded []byte
	for ; data != "" && out.Err() == nil; data = data[len(part):] {
		part = append(part[:0], data[:min(step, len(data))]...)
		encoded = encoding.AppendEncode(encoded[:0], part)
		out.AddBytes(encoded)
		if err := t.Tick(8 + len(part)/4); err != nil {
			return err
		}
	}
	return out.Err()
}

func encodeBase64Line(t *object.Thread, data string, a []object.Value) (object.Value, error) {
	newline, err := t.Flag(a[0], true)
	out := t.NewBuilder()
	if err = cmp.Or(err, Encode(t, &out, base64.StdEncoding, data)); err != nil {
		return object.Nil, err
	}
	if newline {
		out.AddByte('\n')
	}
	return out.Bytes()
}

// sextet returns the value of a base 64 digit, or -1. The last two digits may also be spelled as in last.
func sextet(c byte, last string) int {
	switch {
	case c == last[1]:
		return 63
	case c == last[0]:
		return 62
	case 'A' <= c && c <= 'Z':
		return int(c - 'A')
	case 'a' <= c && c <= 'z':
		return int(c-'a') + 26
	case '0' <= c && c <= '9':
		return int(c-'0') + 52
	case c == '+':
		return 62
	case c == '/':
		return 63
	}
	return -1
}

// DecodeBase64 decodes data, in which the two bytes of last stand for + and /.
// Unless strict, it skips whatever is not a digit.
func DecodeBase64(t *object.Thread, data, last string, strict bool) (object.Value, error) {
	out := t.NewBuilder()
	out.Grow(len(data) / 4 * 3)
	digits, pads, bits := 0, 0, 0
	for i := range len(data) {
		if err := t.Tick(1); err != nil {
			return object.Nil, err
		}
		n := sextet(data[i], last)
		if strict && (n < 0 || pads > 0) {
			if complaint := strictComplaint(data[i], n, digits, pads); complaint != "" {
				return object.Nil, t.Errorf(Error, "%s", complaint)
			}
		}
		if n >= 0 {
			if bits, digits, pads = bits<<6|n, digits+1, 0; digits%4 != 1 {
				out.AddByte(byte(bits >> (-2 * digits & 6)))
			}
		} else if data[i] == '=' {
			if pads++; strict && digits%4 == 1 {
				break
			}
		}
	}
	switch left := digits % 4; {
	case left == 1:
		return object.Nil, t.Errorf(Error, "Invalid base64-encoded string: number of data characters (%d) cannot be 1 more than a multiple of 4", digits)
	case left != 0 && left+pads < 4:
		return object.Nil, t.Errorf(Error, "Incorrect padding")
	}
	return out.Bytes()
}

// strictComplaint judges the byte c, of value n, after so many digits and then pads.
func strictComplaint(c byte, n, digits, pads int) string {
	switch left := digits % 4; {
	case n >= 0 && left+pads == 4:
		return "Excess data after padding"
	case n >= 0:
		return "Discontinuous padding not allowed"
	case c != '=':
		return "Only base64 data is allowed"
	case digits == 0:
		return "Leading padding not allowed"
	case left == 0 || left+pads >= 4:
		return "Excess padding not allowed"
	}
	return ""
}
