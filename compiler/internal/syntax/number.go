package syntax

import (
	"math/big"
	"strconv"
	"strings"
)

// maxDecimalDigits is CPython's bound on decimal conversion, which is quadratic.
const maxDecimalDigits = 4300

// radix describes the letter after the 0 of an integer. Its bits are 0 for any
// letter but x, o and b.
func radix(letter byte) (bits uint, name string) {
	switch letter | 0x20 {
	case 'x':
		return 4, "hexadecimal"
	case 'o':
		return 3, "octal"
	case 'b':
		return 1, "binary"
	}
	return 0, ""
}

// digits skips digits below base, and single underscores that one follows.
func (s *scanner) digits(i int, base uint8) int {
	for {
		switch c := s.at(i); {
		case digitValue(c) < base:
			i++
		case c == '_' && digitValue(s.at(i+1)) < base:
			i += 2
		default:
			return i
		}
	}
}

func (s *scanner) number(start int) int {
	if s.src[start] == '0' {
		if bits, name := radix(s.at(start + 1)); bits > 0 {
			return s.prefixedNumber(start, 1<<bits, name)
		}
	}
	i, flags := s.digits(start, 10), decimalNumber
	if s.at(i) == '.' {
		i, flags = i+1, floatNumber
		if isDigit(s.at(i)) {
			i = s.digits(i, 10)
		}
	}
	if s.at(i)|0x20 == 'e' {
		exponent := i + 1
		if c := s.at(exponent); c == '+' || c == '-' {
			exponent++
		}
		if isDigit(s.at(exponent)) {
			i, flags = s.digits(exponent, 10), floatNumber
		} else if exponent > i+1 {
			return s.failNumber(exponent, "decimal")
		}
	}
	switch c := s.at(i); {
	case c == '_' && isDigit(s.at(i-1)):
		return s.failNumber(i+1, "decimal")
	case c|0x20 == 'j':
		return s.endNumber(start, i+1, imagNumber, "imaginary")
	case flags == decimalNumber && s.src[start] == '0' && c|0x20 != 'e':
		if rest := strings.TrimLeft(s.src[start:i], "0_"); rest != "" {
			return s.fail(start, i-len(rest),
				"leading zeros in decimal integer literals are not permitted; use an 0o prefix for octal integers")
		}
	}
	return s.endNumber(start, i, flags, "decimal")
}

func (s *scanner) prefixedNumber(start int, base uint8, name string) int {
	end := s.digits(start+2, base)
	i := end
	if s.at(i) == '_' {
		i++
	}
	if c := s.at(i); isDigit(c) {
		return s.fail(i, i+1, "invalid digit '%c' in %s literal", c, name)
	}
	if i > end || end == start+2 {
		return s.failNumber(i, name)
	}
	return s.endNumber(start, end, prefixedNumber, name)
}

// endNumber emits a number unless it runs into a word. Old code such as
// "1if x else 2" is still Python.
func (s *scanner) endNumber(start, end int, flags uint8, name string) int {
	if byteClass[s.at(end)] == cLetter {
		i := end
		for isNameByte(s.at(i)) {
			i++
		}
		switch word := s.src[end:i]; word {
		case "and", "else", "for", "not", "or":
		default:
			if len(word) < 2 || word[:2] != "if" && word[:2] != "in" && word[:2] != "is" {
				return s.failNumber(end, name)
			}
		}
	}
	s.emit(tNumber, flags, start, end)
	return end
}

// failNumber reports a number that is malformed from offset i on.
func (s *scanner) failNumber(i int, name string) int {
	return s.fail(i-1, i, "invalid %s literal", name)
}

// number parses the current token, a number.
func (p *Parser) number() *Constant {
	t := p.token()
	c := p.nodes.constants.put(Constant{Span: t.Span, Kind: IntConst})
	text := p.text(t.Span)
	if t.flags == decimalNumber && len(text) <= 18 {
		for i := range len(text) {
			if text[i] != '_' {
				c.Int = c.Int*10 + int64(text[i]-'0')
			}
		}
	} else {
		p.convertNumber(c, strings.ReplaceAll(text, "_", ""), t.flags)
	}
	p.next()
	return c
}

func (p *Parser) convertNumber(c *Constant, text string, flags uint8) {
	var n *big.Int
	switch flags {
	// The only error left to ParseFloat is overflow, for which Python too gives infinity.
	case floatNumber:
		c.Kind = FloatConst
		c.Float, _ = strconv.ParseFloat(text, 64)
		return
	case imagNumber:
		c.Kind = ImagConst
		c.Float, _ = strconv.ParseFloat(text[:len(text)-1], 64)
		return
	case prefixedNumber:
		bits, _ := radix(text[1])
		n = packDigits(text[2:], bits)
	default:
		if text = strings.TrimLeft(text, "0"); len(text) > maxDecimalDigits {
			p.failf(c.Span, "Exceeds the limit (%d digits) for integer string conversion: value has %d digits; "+
				"use sys.set_int_max_str_digits() to increase the limit - "+
				"Consider hexadecimal for huge integer literals to avoid decimal conversion limits.",
				maxDecimalDigits, len(text))
			return
		}
		n, _ = new(big.Int).SetString("0"+text, 10)
	}
	if n.IsInt64() {
		c.Int = n.Int64()
	} else {
		c.Kind, c.Big = BigIntConst, n
	}
}

// packDigits converts digits of so many bits each in linear time, which
// big.Int.SetString does not promise.
func packDigits(digits string, bits uint) *big.Int {
	packed := make([]byte, len(digits)*int(bits)/8+1)
	at := len(packed) - 1
	var pending, count uint
	for i := len(digits) - 1; i >= 0; i-- {
		pending |= uint(digitValue(digits[i])) << count
		if count += bits; count >= 8 {
			packed[at] = byte(pending)
			at, pending, count = at-1, pending>>8, count-8
		}
	}
	packed[at] = byte(pending)
	return new(big.Int).SetBytes(packed)
}
