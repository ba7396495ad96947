package decmath

import (
	"strconv"
	"strings"

	"github.com/capy/capy/vm/internal/algo/bigmath"
	"github.com/capy/capy/vm/internal/algo/numfmt"
)

func specialName(form Form) string {
	return [...]string{Infinite: "Infinity", QuietNaN: "NaN", SignalingNaN: "sNaN"}[form]
}

func cutDigits(s string) (digits, rest string) {
	n := 0
	for n < len(s) && s[n]-'0' < 10 {
		n++
	}
	return s[:n], s[n:]
}

func (c *Calc) parseDigits(digits string) (n nat) {
	if len(digits) >= len(smallPowers) {
		return natOf(c.keep(bigmath.FromDigits(c.Meter, digits, 10)))
	}
	for _, digit := range []byte(digits) {
		n.small = n.small*10 + uint64(digit-'0')
	}
	return n
}

// Parse reads ASCII text without spaces or underscores, and fits it to the context.
func (c *Calc) Parse(s string) (x Number) {
	c.keep(nil, c.Meter.Tick(len(s)/2))
	s, x.Negative = numfmt.CutSign(s)
	whole, rest := cutDigits(s)
	var fraction string
	if strings.HasPrefix(rest, ".") {
		fraction, rest = cutDigits(rest[1:])
	}
	if whole == "" && fraction == "" {
		return c.parseSpecial(s, x)
	}
	if len(rest) > 1 && rest[0]|0x20 == 'e' {
		signless, negative := numfmt.CutSign(rest[1:])
		if digits, after := cutDigits(signless); digits != "" {
			// Too long an exponent is as good as one that is surely out of range.
			n, _ := strconv.ParseInt(digits, 10, 64)
			if x.Exponent, rest = min(n, 4*MaxEmax), after; negative {
				x.Exponent = -x.Exponent
			}
		}
	}
	if rest != "" {
		return c.fail(ConversionSyntax)
	}
	x.coefficient, x.Exponent = c.parseDigits(whole+fraction), x.Exponent-int64(len(fraction))
	return c.Finish(x)
}

func (c *Calc) parseSpecial(s string, x Number) Number {
	if strings.EqualFold(s, "inf") || strings.EqualFold(s, "infinity") {
		return infinity(x.Negative)
	}
	for _, x.Form = range [...]Form{QuietNaN, SignalingNaN} {
		if name := specialName(x.Form); len(s) >= len(name) && strings.EqualFold(s[:len(name)], name) {
			payload, rest := cutDigits(strings.TrimLeft(s[len(name):], "0"))
			if x.coefficient = c.parseDigits(payload); rest == "" && int64(len(payload)) <= c.Precision-c.Clamp {
				return x
			}
		}
	}
	return c.fail(ConversionSyntax)
}

// AppendCoefficient appends the digits of x, which are none for a NaN without a payload.
func (c *Calc) AppendCoefficient(dst []byte, x Number) []byte {
	switch {
	case x.IsNaN() && x.coefficient.isZero():
		return dst
	case x.coefficient.large == nil:
		return strconv.AppendUint(dst, x.coefficient.small, 10)
	}
	dst, err := bigmath.AppendDigits(c.Meter, dst, x.coefficient.large, 10)
	c.keep(nil, err)
	return dst
}

func appendSign(dst []byte, x Number) []byte {
	if x.Negative {
		return append(dst, '-')
	}
	return dst
}

func (c *Calc) appendZeros(dst []byte, n int64) []byte {
	if n > 64 {
		c.keep(nil, c.Meter.Reserve(int(n)))
	}
	if n <= 0 || c.Err != nil {
		return dst
	}
	start := len(dst)
	dst = append(dst, make([]byte, n)...)
	for filled := copy(dst[start:], "0"); start+filled < len(dst); {
		filled += copy(dst[start+filled:], dst[start:start+filled])
	}
	return dst
}

// layout says how to write a finite number.
type layout struct {
	point         int64 // how many digits come before the point; may lie outside them
	letter        byte  // of the exponent
	keepsExponent bool  // even if it is zero
	keepsPoint    bool  // even if nothing follows
}

func (c *Calc) appendUnsigned(dst []byte, x Number, l layout) []byte {
	switch {
	case x.Form == Infinite:
		return append(dst, specialName(x.Form)...)
	case x.IsNaN():
		return c.AppendCoefficient(append(dst, specialName(x.Form)...), x)
	}
	var buffer [24]byte
	digits := c.AppendCoefficient(buffer[:0], x)
	n := int64(len(digits))
	before := min(max(l.point, 0), n)
	if dst = c.appendZeros(append(dst, digits[:before]...), l.point-n); l.point <= 0 {
		dst = append(dst, '0')
	}
	if before < n || l.keepsPoint {
		dst = append(c.appendZeros(append(dst, '.'), -l.point), digits[before:]...)
	}
	exponent := x.Exponent + n - l.point
	if exponent == 0 && !l.keepsExponent {
		return dst
	}
	if dst = append(dst, l.letter); exponent >= 0 {
		dst = append(dst, '+')
	}
	return strconv.AppendInt(dst, exponent, 10)
}

// isPlain reports whether str writes x without an exponent.
func (c *Calc) isPlain(x Number) bool { return x.Exponent <= 0 && c.Adjusted(x) >= -6 }

// AppendString appends x in scientific or engineering notation.
func (c *Calc) AppendString(dst []byte, x Number, letter byte, engineering bool) []byte {
	l, adjusted := layout{point: 1, letter: letter}, c.Adjusted(x)
	switch {
	case c.isPlain(x):
		l.point += adjusted
	case engineering && x.IsZero():
		l.point = ((adjusted+2)%3+3)%3 - 1
	case engineering:
		l.point += (adjusted%3 + 3) % 3
	}
	return c.appendUnsigned(appendSign(dst, x), x, l)
}

// Format returns x as the presentation type e, E, f, F, g, G or % shows it,
// without its sign, and the number that is shown. precision is -1 if absent.
func (c *Calc) Format(x Number, presentation byte, precision int64, alternate bool) (text []byte, shown Number) {
	kind := presentation | 0x20
	l := layout{point: 1, letter: 'E' | presentation&0x20, keepsExponent: kind == 'e', keepsPoint: alternate}
	switch {
	case x.Form != Finite:
	case kind == 'e' && precision >= 0 && x.IsZero():
		l.point = 1 - precision
	case kind == 'e' && precision >= 0:
		x = c.roundToDigits(x, precision+1)
	case kind == 'g':
		if precision >= 0 && c.digits(x.coefficient) > max(precision, 1) {
			x = c.roundToDigits(x, max(precision, 1))
		}
		if c.isPlain(x) {
			l.point += c.Adjusted(x)
		}
	case kind != 'e':
		if kind == '%' {
			x.Exponent += 2
		}
		if precision >= 0 {
			x, _ = c.Rescale(x, -precision, c.Rounding)
		} else if x.IsZero() {
			x.Exponent = min(x.Exponent, 0)
		}
		l.point += c.Adjusted(x)
	}
	if text = c.appendUnsigned(nil, x, l); kind == '%' {
		text = append(text, '%')
	}
	return text, x
}
