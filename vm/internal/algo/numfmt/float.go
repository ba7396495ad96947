package numfmt

import (
	"bytes"
	"math"
	"strconv"

	"github.com/capy/capy/vm/internal/meter"
)

const (
	// exactDigits is a precision beyond which every digit of a float is zero.
	exactDigits = 1100
	// slowPrecision is where strconv starts to use multi-precision arithmetic.
	slowPrecision = 18
)

// AppendFloatRepr appends repr(f).
func AppendFloatRepr(dst []byte, f float64) []byte { return appendShortest(dst, f, true) }

// appendShortest appends the fewest digits that identify f. With dotZero, a
// whole number ends in ".0".
func appendShortest(dst []byte, f float64, dotZero bool) []byte {
	switch size := math.Abs(f); {
	case size < 1e16 && f == math.Trunc(f):
		if math.Signbit(f) {
			dst = append(dst, '-')
		}
		dst = strconv.AppendUint(dst, uint64(size), 10)
		if dotZero {
			dst = append(dst, ".0"...)
		}
		return dst
	case size >= 1e-4 && size < 1e16:
		return strconv.AppendFloat(dst, f, 'f', -1, 64)
	case f != f:
		return append(dst, "nan"...)
	case f > math.MaxFloat64:
		return append(dst, "inf"...)
	case f < -math.MaxFloat64:
		return append(dst, "-inf"...)
	}
	return strconv.AppendFloat(dst, f, 'e', -1, 64)
}

// AppendFloat appends f formatted by s.
func AppendFloat(m *meter.Meter, dst []byte, f float64, s *Spec) ([]byte, error) {
	if s.Type != 0 && s.Type != 'n' && !s.IsFloatType() {
		return dst, s.UnknownType()
	}
	var buf [64]byte
	body, negative, err := floatBody(m, buf[:0], f, s, s.Type == 0)
	if err != nil {
		return dst, err
	}
	return AppendNumber(m, dst, negative, "", body, s)
}

// floatBody writes f, without its sign, to an empty buffer.
func floatBody(m *meter.Meter, buf []byte, f float64, s *Spec, dotZero bool) (body []byte, negative bool, err error) {
	if s.Precision > math.MaxInt32 {
		return nil, false, errorf("precision too big")
	}
	if s.Type == '%' {
		f *= 100
	}
	negative, f = math.Signbit(f) && f == f, math.Abs(f)
	finite := f <= math.MaxFloat64
	if !finite || s.Type == 0 && s.Precision < 0 {
		body = appendShortest(buf, f, dotZero)
	} else if body, err = roundedBody(m, buf, f, s, dotZero); err != nil {
		return nil, false, err
	}
	if finite && s.Alternate && bytes.IndexByte(body, '.') < 0 {
		body = insertInMantissa(body, '.', 1)
	}
	if finite && s.NoNegZero && len(bytes.TrimLeft(body[:mantissaEnd(body)], "0.")) == 0 {
		negative = false
	}
	if s.Type == '%' {
		body = append(body, '%')
	}
	return s.applyCase(body), negative, nil
}

// roundedBody writes a finite f that is not negative, at the precision of s.
func roundedBody(m *meter.Meter, buf []byte, f float64, s *Spec, dotZero bool) ([]byte, error) {
	precision := s.Precision
	if precision < 0 {
		precision = 6
	}
	if precision >= slowPrecision || f > 1e18 {
		m.Spend(exactDigits)
	}
	switch s.Type {
	case 'f', 'F', '%':
		return fixedBody(m, buf, f, 'f', precision)
	case 'e', 'E':
		return fixedBody(m, buf, f, 'e', precision)
	}
	if !s.Alternate {
		precision = min(precision, exactDigits)
	}
	return generalBody(m, buf, f, max(precision, 1), s.Alternate, dotZero)
}

func fixedBody(m *meter.Meter, buf []byte, f float64, form byte, precision int) ([]byte, error) {
	buf = strconv.AppendFloat(buf, f, form, min(precision, exactDigits), 64)
	if precision <= exactDigits {
		return buf, nil
	}
	buf, err := grow(m, buf, precision)
	if err != nil {
		return nil, err
	}
	return insertInMantissa(buf, '0', precision-exactDigits), nil
}

// generalBody writes f to so many significant digits, with an exponent only if
// it is very large or small.
func generalBody(m *meter.Meter, buf []byte, f float64, digits int, keepZeros, dotZero bool) ([]byte, error) {
	probe := strconv.AppendFloat(buf, f, 'e', min(digits-1, exactDigits), 64)
	exponent, _ := strconv.Atoi(string(probe[mantissaEnd(probe)+1:]))
	limit := digits
	if dotZero {
		limit--
	}
	form, precision := byte('f'), digits-1-exponent
	if exponent < -4 || exponent >= limit {
		form, precision = 'e', digits-1
	}
	body, err := fixedBody(m, buf, f, form, precision)
	if err != nil || keepZeros || precision == 0 {
		return body, err
	}
	end := mantissaEnd(body)
	kept := len(bytes.TrimRight(body[:end], "0"))
	if body[kept-1] == '.' {
		if dotZero && form == 'f' {
			kept++
		} else {
			kept--
		}
	}
	return append(body[:kept], body[end:]...), nil
}

func mantissaEnd(body []byte) int {
	from := max(len(body)-len("e+308"), 0)
	if i := bytes.IndexByte(body[from:], 'e'); i >= 0 {
		return from + i
	}
	return len(body)
}

// insertInMantissa puts count copies of r before the exponent, or at the end.
func insertInMantissa(body []byte, r rune, count int) []byte {
	var exponent [len("e+308")]byte
	end := mantissaEnd(body)
	size := copy(exponent[:], body[end:])
	return append(appendRepeated(body[:end], r, count), exponent[:size]...)
}

// AppendFloatHex appends f.hex().
func AppendFloatHex(dst []byte, f float64) []byte {
	if f != f || math.IsInf(f, 0) {
		return AppendFloatRepr(dst, f)
	}
	if math.Signbit(f) {
		dst = append(dst, '-')
	}
	if f == 0 {
		return append(dst, "0x0.0p+0"...)
	}
	bits := math.Float64bits(math.Abs(f))
	lead, exponent := "0x1.", int64(bits>>52)-1023
	if bits>>52 == 0 {
		lead, exponent = "0x0.", -1022
	}
	dst = append(dst, lead...)
	for shift := 48; shift >= 0; shift -= 4 {
		dst = append(dst, "0123456789abcdef"[bits>>shift&15])
	}
	dst = append(dst, 'p')
	if exponent >= 0 {
		dst = append(dst, '+')
	}
	return strconv.AppendInt(dst, exponent, 10)
}

// AppendComplexRepr appends repr(z).
func AppendComplexRepr(dst []byte, z complex128) []byte {
	if math.Float64bits(real(z)) == 0 {
		return append(appendShortest(dst, imag(z), false), 'j')
	}
	dst = appendShortest(append(dst, '('), real(z), false)
	if im := imag(z); im != im || !math.Signbit(im) {
		dst = append(dst, '+')
	}
	return append(appendShortest(dst, imag(z), false), "j)"...)
}

// AppendComplex appends z formatted by s.
func AppendComplex(m *meter.Meter, dst []byte, z complex128, s *Spec) ([]byte, error) {
	switch {
	case s.Type == '%' || s.Type != 0 && s.Type != 'n' && !s.IsFloatType():
		return dst, s.UnknownType()
	case s.Precision > math.MaxInt32:
		return dst, errorf("precision too big")
	case s.Fill == '0':
		return dst, errorf("Zero padding is not allowed in complex format specifier")
	case s.Align == '=':
		return dst, errorf("'=' alignment flag is not allowed in complex format specifier")
	}
	part := *s
	part.Width = 0
	var text []byte
	var err error
	closing := "j"
	if s.Type != 0 || math.Float64bits(real(z)) != 0 {
		if s.Type == 0 {
			text, closing = append(text, '('), "j)"
		}
		if text, err = appendComplexPart(m, text, real(z), &part); err != nil {
			return dst, err
		}
		part.Sign = '+'
	}
	if text, err = appendComplexPart(m, text, imag(z), &part); err != nil {
		return dst, err
	}
	text = append(text, closing...)
	return AppendPadded(m, dst, text, len(text), s)
}

func appendComplexPart(m *meter.Meter, dst []byte, f float64, s *Spec) ([]byte, error) {
	body, negative, err := floatBody(m, nil, f, s, false)
	if err != nil {
		return dst, err
	}
	return AppendNumber(m, dst, negative, "", body, s)
}
