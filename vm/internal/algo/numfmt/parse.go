package numfmt

import (
	"errors"
	"math"
	"math/big"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/capy/capy/internal/ucd"
	"github.com/capy/capy/vm/internal/algo/bigmath"
	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/meter"
)

// ErrSyntax reports text that is not a number. The caller words the ValueError,
// because the message holds the repr of the text.
var ErrSyntax = errors.New("invalid number")

// ErrMalformedComplex is ParseComplex's error for all but misplaced underscores.
var ErrMalformedComplex error = &Error{Message: "complex() arg is a malformed string"}

const (
	// scanStride is how many bytes a scan covers between two ticks.
	scanStride = 1 << 10
)

// tickAt charges for a scan that has reached index i.
func tickAt(m *meter.Meter, i int) error {
	if i%scanStride != scanStride-1 {
		return nil
	}
	return m.Tick(scanStride / 2)
}

// ToASCII replaces the digits and white space of all scripts with ASCII ones,
// and any other character outside ASCII with '?'. The parsers here take ASCII:
// the text of a str goes through ToASCII first, and that of a bytes does not.
func ToASCII(m *meter.Meter, text string) (string, error) {
	plain := 0
	for ; plain < len(text) && text[plain] < utf8.RuneSelf; plain++ {
		if err := tickAt(m, plain); err != nil {
			return "", err
		}
	}
	if plain == len(text) {
		return text, nil
	}
	out, err := grow(m, nil, len(text))
	for err == nil && text != "" {
		r, size := wtf8.Decode(text)
		switch digit := ucd.DecimalValue(r); {
		case r < utf8.RuneSelf:
		case digit >= 0:
			r = '0' + rune(digit)
		case ucd.IsSpace(r):
			r = ' '
		default:
			r = '?'
		}
		out, text, err = append(out, byte(r)), text[size:], m.Tick(2)
	}
	return string(out), err
}

func trimSpace(m *meter.Meter, text string) (string, error) {
	for i := 0; text != ""; i++ {
		switch last := len(text) - 1; {
		case isASCIISpace(text[0]):
			text = text[1:]
		case isASCIISpace(text[last]):
			text = text[:last]
		default:
			return text, nil
		}
		if err := tickAt(m, i); err != nil {
			return "", err
		}
	}
	return text, nil
}

func isASCIISpace(c byte) bool { return c == ' ' || c-'\t' <= '\r'-'\t' }

// CutSign removes a leading plus or minus.
func CutSign(text string) (rest string, negative bool) {
	if text != "" && (text[0] == '+' || text[0] == '-') {
		return text[1:], text[0] == '-'
	}
	return text, false
}

// digitValue gives 36 for a byte that is a digit in no base.
func digitValue(c byte) int {
	if isDigit(c) {
		return int(c - '0')
	}
	if letter := (c | 0x20) - 'a'; letter < 26 {
		return int(letter) + 10
	}
	return 36
}

// spanDigits returns how many digits of the base text starts with.
func spanDigits(m *meter.Meter, text string, base int) (int, error) {
	i := 0
	for ; i < len(text) && digitValue(text[i]) < base; i++ {
		if err := tickAt(m, i); err != nil {
			return 0, err
		}
	}
	return i, nil
}

// dropUnderscores removes underscores, each of which must lie between digits.
func dropUnderscores(m *meter.Meter, text string, base int) (string, error) {
	if strings.IndexByte(text, '_') < 0 {
		return text, nil
	}
	out, err := grow(m, nil, len(text))
	for i := 0; err == nil && i < len(text); i++ {
		if text[i] != '_' {
			out = append(out, text[i])
		} else if i == 0 || i == len(text)-1 || digitValue(text[i-1]) >= base || digitValue(text[i+1]) >= base {
			return "", ErrSyntax
		}
		err = tickAt(m, i)
	}
	return string(out), err
}

// cutBasePrefix removes a prefix such as 0x that agrees with base, and settles base 0.
func cutBasePrefix(text string, base int) (string, int) {
	if len(text) >= 2 && text[0] == '0' {
		named := 0
		switch text[1] {
		case 'b', 'B':
			named = 2
		case 'o', 'O':
			named = 8
		case 'x', 'X':
			named = 16
		}
		if named != 0 && (base == 0 || base == named) {
			return strings.TrimPrefix(text[2:], "_"), named
		}
	}
	if base == 0 {
		base = 10
	}
	return text, base
}

// ParseInt is int(text, base), for a base of 0 or 2 to 36. The result is in
// small if it fits, and then large is nil.
func ParseInt(m *meter.Meter, text string, base, maxDigits int) (small int64, large *big.Int, err error) {
	if text, err = trimSpace(m, text); err != nil {
		return 0, nil, err
	}
	text, negative := CutSign(text)
	text, radix := cutBasePrefix(text, base)
	if text, err = dropUnderscores(m, text, radix); err != nil {
		return 0, nil, err
	}
	count, err := spanDigits(m, text, radix)
	switch {
	case err != nil:
		return 0, nil, err
	case count == 0 || count < len(text):
		return 0, nil, ErrSyntax
	case maxDigits > 0 && count > maxDigits && radix&(radix-1) != 0:
		return 0, nil, errorf("Exceeds the limit (%d digits) for integer string conversion: value has %d digits; %s",
			maxDigits, count, raiseLimitAdvice)
	case base == 0 && radix == 10 && text[0] == '0' && strings.Count(text, "0") < count:
		return 0, nil, ErrSyntax
	}
	return intFromDigits(m, text, radix, negative)
}

func intFromDigits(m *meter.Meter, digits string, base int, negative bool) (int64, *big.Int, error) {
	if len(digits) <= 12 || len(digits) <= 18 && base <= 10 {
		var n int64
		for i := range len(digits) {
			n = n*int64(base) + int64(digitValue(digits[i]))
		}
		if negative {
			n = -n
		}
		return n, nil, nil
	}
	n, err := bigmath.FromDigits(m, digits, base)
	if err != nil {
		return 0, nil, err
	}
	if negative {
		n.Neg(n)
	}
	if n.IsInt64() {
		return n.Int64(), nil, nil
	}
	return 0, n, nil
}

// ParseFloat is float(text).
func ParseFloat(m *meter.Meter, text string) (float64, error) {
	if f, ok := parseShortDecimal(text); ok {
		return f, nil
	}
	text, err := trimSpace(m, text)
	if err != nil {
		return 0, err
	}
	if text, err = dropUnderscores(m, text, 10); err != nil {
		return 0, err
	}
	f, rest, err := scanFloat(m, text, 10)
	if err == nil && (text == "" || rest != "") {
		err = ErrSyntax
	}
	return f, err
}

// parseShortDecimal reads a few digits round an optional point. They and the
// power of ten are exact as floats, so one division rounds correctly.
func parseShortDecimal(text string) (float64, bool) {
	const maxExactDigits = 15
	if text == "" || len(text) > maxExactDigits || text == "." {
		return 0, false
	}
	var digits, scale int64
	for i := range len(text) {
		switch c := text[i]; {
		case c-'0' <= 9:
			digits, scale = 10*digits+int64(c-'0'), 10*scale
		case c == '.' && scale == 0:
			scale = 1
		default:
			return 0, false
		}
	}
	return float64(digits) / float64(max(scale, 1)), true
}

// ParseHexFloat is float.fromhex(text).
func ParseHexFloat(m *meter.Meter, text string) (float64, error) {
	text, err := trimSpace(m, text)
	if err != nil {
		return 0, err
	}
	f, rest, err := scanFloat(m, text, 16)
	switch {
	case err != nil:
		return 0, err
	case text == "" || rest != "":
		return 0, errorf("invalid hexadecimal floating-point string")
	case math.IsInf(f, 0) && !strings.ContainsAny(text, "iI"):
		return 0, &Error{Message: "hexadecimal value too large to represent as a float", Overflow: true}
	}
	return f, nil
}

// ParseComplex is complex(text).
func ParseComplex(m *meter.Meter, text string) (complex128, error) {
	text, err := dropUnderscores(m, text, 10)
	if err != nil {
		return 0, err
	}
	if text, err = trimSpace(m, text); err != nil {
		return 0, err
	}
	if strings.HasPrefix(text, "(") && strings.HasSuffix(text, ")") {
		if text, err = trimSpace(m, text[1:len(text)-1]); err != nil {
			return 0, err
		}
	}
	first, rest, err := scanFloat(m, text, 10)
	switch {
	case err != nil:
		return 0, err
	case text == "":
		return 0, ErrMalformedComplex
	case rest == "":
		return complex(first, 0), nil
	case len(rest) == len(text) || rest[0] != '+' && rest[0] != '-':
		first, rest = 0, text
	}
	second, err := parseImaginary(m, rest)
	return complex(first, second), err
}

func parseImaginary(m *meter.Meter, text string) (float64, error) {
	f, rest, err := scanFloat(m, text, 10)
	if err != nil {
		return 0, err
	}
	if len(rest) == len(text) {
		var negative bool
		rest, negative = CutSign(text)
		f = withSign(1, negative)
	}
	if rest != "j" && rest != "J" {
		return 0, ErrMalformedComplex
	}
	return f, nil
}

func withSign(f float64, negative bool) float64 {
	if negative {
		return math.Copysign(f, -1)
	}
	return f
}

func cutPrefixFold(text, prefix string) (string, bool) {
	if len(text) >= len(prefix) && strings.EqualFold(text[:len(prefix)], prefix) {
		return text[len(prefix):], true
	}
	return text, false
}

// scanFloat reads the longest float, in base 10 or 16, that text starts with.
// If there is none, rest is text.
func scanFloat(m *meter.Meter, text string, base int) (f float64, rest string, err error) {
	unsigned, negative := CutSign(text)
	if rest, ok := cutPrefixFold(unsigned, "inf"); ok {
		rest, _ = cutPrefixFold(rest, "inity")
		return withSign(math.Inf(1), negative), rest, nil
	}
	if rest, ok := cutPrefixFold(unsigned, "nan"); ok {
		return withSign(math.Float64frombits(0x7ff8<<48), negative), rest, nil
	}
	if base == 16 {
		unsigned, _ = cutPrefixFold(unsigned, "0x")
	}
	parts, rest, err := splitFloat(m, unsigned, base)
	if err != nil || parts.whole == "" && parts.fraction == "" {
		return 0, text, err
	}
	literal := unsigned[:len(unsigned)-len(rest)]
	if base == 16 || len(literal) > exactDigits/2 {
		if literal, err = parts.condense(m, base); err != nil {
			return 0, text, err
		}
	}
	// The only possible error is overflow, and then f is infinite, as it should be.
	f, _ = strconv.ParseFloat(literal, 64)
	return withSign(f, negative), rest, nil
}

// floatParts holds the digits of a float's text.
type floatParts struct {
	whole, fraction, exponent string
	negativeExponent          bool
}

func splitFloat(m *meter.Meter, text string, base int) (p floatParts, rest string, err error) {
	n, err := spanDigits(m, text, base)
	p.whole, rest = text[:n], text[n:]
	if err == nil && strings.HasPrefix(rest, ".") {
		n, err = spanDigits(m, rest[1:], base)
		p.fraction, rest = rest[1:1+n], rest[1+n:]
	}
	marker := "e"
	if base == 16 {
		marker = "p"
	}
	if after, ok := cutPrefixFold(rest, marker); ok && err == nil {
		after, p.negativeExponent = CutSign(after)
		if n, err = spanDigits(m, after, 10); n > 0 {
			p.exponent, rest = after[:n], after[n:]
		}
	}
	return p, rest, err
}

// condense writes a literal of bounded length that rounds to the same float.
func (p *floatParts) condense(m *meter.Meter, base int) (string, error) {
	var exponent int64
	for i := range len(p.exponent) {
		exponent = min(exponent*10+int64(p.exponent[i]-'0'), 1<<50)
		if err := tickAt(m, i); err != nil {
			return "", err
		}
	}
	if p.negativeExponent {
		exponent = -exponent
	}
	var digits []byte
	point := int64(len(p.whole))
	for _, run := range [...]string{p.whole, p.fraction} {
		for i := range len(run) {
			switch {
			case len(digits) == 0 && run[i] == '0':
				point--
			case len(digits) < exactDigits || len(digits) == exactDigits && run[i] != '0':
				digits = append(digits, run[i])
			}
			if err := tickAt(m, i); err != nil {
				return "", err
			}
		}
	}
	if base == 16 {
		return "0x0." + string(digits) + "p" + strconv.FormatInt(exponent+4*point, 10), nil
	}
	return "0." + string(digits) + "e" + strconv.FormatInt(exponent+point, 10), nil
}

// ParseDigits is ParseInt in base ten for nothing but a few ASCII digits.
func ParseDigits(text string) (n int64, ok bool) {
	const maxDigits = 18
	if text == "" || len(text) > maxDigits {
		return 0, false
	}
	for i := range len(text) {
		if text[i]-'0' > 9 {
			return 0, false
		}
		n = 10*n + int64(text[i]-'0')
	}
	return n, true
}
