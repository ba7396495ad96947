package json

import (
	"math"

	"github.com/capy/capy/vm/internal/algo/numfmt"
	"github.com/capy/capy/vm/internal/object"
)

// exactDigits is how many digits a float64 holds exactly, and an int64 with ease.
const exactDigits = 15

func isDigit(s string, at int) bool { return at < len(s) && s[at]-'0' < 10 }

// digits reads digits on to the end of n, which overflows if they are many.
func (d *decoder) digits(n int64) int64 {
	s, at := d.s, d.at
	for ; isDigit(s, at); at++ {
		n = n*10 + int64(s[at]-'0')
		if (at-d.at)%stringChunk == stringChunk-1 && d.t.Tick(stringChunk/4) != nil {
			break
		}
	}
	d.at = at
	return n
}

// number: '-'? ('0' | digits) ('.' digits)? (('e' | 'E') ('+' | '-')? digits)?
func (d *decoder) number() (object.Value, error) {
	start, sign := d.at, int64(1)
	if d.s[d.at] == '-' {
		d.at, sign = d.at+1, -1
	}
	var n int64
	if d.s[d.at] == '0' {
		d.at++
	} else {
		n = d.digits(0)
	}
	point, decimals := d.at, 0
	if isDigit(d.s, point+1) && d.s[point] == '.' {
		d.at++
		n = d.digits(n)
		decimals = d.at - point - 1
	}
	scaled := d.exponent()
	parse, standard := d.parseFloat, object.FloatType
	if d.at == point {
		parse, standard = d.parseInt, object.IntType
	}
	literal := d.s[start:d.at]
	switch {
	case !parse.IsNil():
	case d.at == point && len(literal) <= 18:
		return object.Int64(sign * n), nil
	case d.at > point && !scaled && len(literal) <= exactDigits+1:
		// Both operands are exact, so the quotient is correctly rounded.
		return object.Float(math.Copysign(float64(n)/math.Pow10(decimals), float64(sign))), nil
	case d.at > point:
		f, err := numfmt.ParseFloat(&d.t.Meter, literal)
		return object.Float(f), err
	}
	return d.t.Call(parse.Or(standard.Value()), d.t.Substr(d.doc, start, d.at))
}

// exponent skips an exponent, and reports whether there was one.
func (d *decoder) exponent() bool {
	at := d.at + 1
	if at >= len(d.s) || d.s[d.at]|0x20 != 'e' {
		return false
	}
	if d.s[at] == '+' || d.s[at] == '-' {
		at++
	}
	if !isDigit(d.s, at) {
		return false
	}
	d.at = at
	d.digits(0)
	return true
}
