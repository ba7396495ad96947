package numfmt

import (
	"math/big"
	"strconv"
	"unicode"

	"github.com/capy/capy/vm/internal/algo/bigmath"
	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/meter"
)

// DefaultMaxDigits is Python's default limit on the digits of an int's text in
// a base that is not a power of two. A limit of 0 means none.
const DefaultMaxDigits = 4300

const raiseLimitAdvice = "use sys.set_int_max_str_digits() to increase the limit"

// AppendInt appends n formatted by s, whose presentation type may be a float's.
func AppendInt(m *meter.Meter, dst []byte, n int64, s *Spec) ([]byte, error) {
	if s.IsFloatType() {
		return AppendFloat(m, dst, float64(n), s)
	}
	base, prefix, err := s.intBase()
	if err != nil {
		return dst, err
	}
	if s.Type == 'c' {
		return appendChar(m, dst, n, s)
	}
	magnitude := uint64(n)
	if n < 0 {
		magnitude = -magnitude
	}
	var buf [64]byte
	return AppendNumber(m, dst, n < 0, prefix, s.applyCase(strconv.AppendUint(buf[:0], magnitude, base)), s)
}

// AppendBigInt is AppendInt for any integer, of up to maxDigits decimal digits.
func AppendBigInt(m *meter.Meter, dst []byte, n *big.Int, s *Spec, maxDigits int) ([]byte, error) {
	if n.IsInt64() {
		return AppendInt(m, dst, n.Int64(), s)
	}
	if s.IsFloatType() {
		f, ok := bigmath.Float64(n)
		if !ok {
			return dst, &Error{Message: "int too large to convert to float", Overflow: true}
		}
		return AppendFloat(m, dst, f, s)
	}
	base, prefix, err := s.intBase()
	if err != nil {
		return dst, err
	}
	if s.Type == 'c' {
		return dst, &Error{Message: "Python int too large to convert to C long", Overflow: true}
	}
	digits, err := bigDigits(m, n, base, maxDigits)
	if err != nil {
		return dst, err
	}
	return AppendNumber(m, dst, n.Sign() < 0, prefix, s.applyCase(digits), s)
}

func bigDigits(m *meter.Meter, n *big.Int, base, maxDigits int) ([]byte, error) {
	limited := base == 10 && maxDigits > 0
	// A digit holds under four bits, so the clearly too long need no conversion.
	if !limited || n.BitLen()/4 <= maxDigits {
		digits, err := bigmath.AppendDigits(m, nil, n, base)
		if err != nil || !limited || len(digits) <= maxDigits {
			return digits, err
		}
	}
	return nil, errorf("Exceeds the limit (%d digits) for integer string conversion; %s", maxDigits, raiseLimitAdvice)
}

// intBase checks s for an integer.
func (s *Spec) intBase() (base int, prefix string, err error) {
	switch s.Type {
	case 'd', 'n', 'c':
		base = 10
	case 'b':
		base, prefix = 2, "0b"
	case 'o':
		base, prefix = 8, "0o"
	case 'x':
		base, prefix = 16, "0x"
	case 'X':
		base, prefix = 16, "0X"
	default:
		return 0, "", s.UnknownType()
	}
	switch {
	case s.Precision >= 0:
		err = errorf("Precision not allowed in integer format specifier")
	case s.NoNegZero:
		err = errorf("Negative zero coercion (z) not allowed in integer format specifier")
	case s.Type == 'c' && s.Sign != 0:
		err = errorf("Sign not allowed with integer format specifier 'c'")
	case s.Type == 'c' && s.Alternate:
		err = errorf("Alternate form (#) not allowed with integer format specifier 'c'")
	case !s.Alternate:
		prefix = ""
	}
	return base, prefix, err
}

func appendChar(m *meter.Meter, dst []byte, n int64, s *Spec) ([]byte, error) {
	if n < 0 || n > unicode.MaxRune {
		return dst, &Error{Message: "%c arg not in range(0x110000)", Overflow: true}
	}
	var buf [4]byte
	return AppendPadded(m, dst, wtf8.Append(buf[:0], rune(n)), 1, s)
}

// applyCase turns text to capitals, in place, if the presentation type is one.
func (s *Spec) applyCase(text []byte) []byte {
	if 'A' <= s.Type && s.Type <= 'Z' {
		for i, c := range text {
			if 'a' <= c && c <= 'z' {
				text[i] = c - 'a' + 'A'
			}
		}
	}
	return text
}
