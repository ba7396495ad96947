package fractions

import (
	"fmt"
	"strings"

	"github.com/capy/capy/vm/internal/algo/numfmt"
	"github.com/capy/capy/vm/internal/modules/decimal"
	"github.com/capy/capy/vm/internal/object"
)

// digits writes an int with the given separator, or 0 for none.
func (c *Calc) digits(n value, group byte) string {
	spec := numfmt.NumberSpec('d')
	spec.Group = group
	text, err := c.T.AppendInteger(nil, n, &spec)
	if c.Keep(one, c.T.NumberError(err)); c.Err != nil {
		return "1"
	}
	return object.ViewString(text)
}

func repr(t *thread, self value) (value, error) {
	c, x := &Calc{Steps: t.Steps()}, ratioIn(self)
	text := self.Type().Name() + "(" + c.digits(x.Num, 0) + ", " + c.digits(x.Den, 0) + ")"
	return t.NewStr(text), c.Err
}

func str(t *thread, self value) (value, error) {
	c, x := &Calc{Steps: t.Steps()}, ratioIn(self)
	text := c.digits(x.Num, 0) + c.denominatorText(x, &numfmt.Spec{})
	return t.NewStr(text), c.Err
}

func (c *Calc) denominatorText(x Ratio, spec *numfmt.Spec) string {
	if x.Den == one && !spec.Alternate {
		return ""
	}
	return "/" + c.digits(x.Den, spec.Group)
}

func format(t *thread, self value, text *object.Str) (value, error) {
	spec, err := numfmt.ParseSpec(text.String(), "", 0, '>')
	padsWithZeros := spec.Width > 0 && spec.Align == '=' && !strings.Contains(text.String(), "=")
	isRatio := spec.Type == 0 && spec.Precision < 0 && spec.FracGroup == 0 && !spec.NoNegZero && !padsWithZeros
	if err != nil || !isRatio && !spec.IsFloatType() || spec.Width > 0 && decimal.HasAlignmentAndZero(text.String(), &spec) {
		return object.Nil, t.ValueErrorf("Invalid format specifier %s for object of type '%s'", t.Describe(text.Value()), self.Type().Name())
	}
	spec.PlainFill = isRatio
	c, x := &Calc{Steps: t.Steps()}, ratioIn(self)
	negative := x.Sign() < 0
	x.Num = c.abs(x.Num)
	var body string
	if isRatio {
		body = c.digits(x.Num, 0) + c.denominatorText(x, &spec)
	} else {
		var isZero bool
		body, isZero = c.decimalText(x, &spec)
		negative = negative && (!isZero || !spec.NoNegZero)
	}
	if c.Err != nil {
		return object.Nil, c.Err
	}
	out, err := numfmt.AppendNumber(&t.Meter, nil, negative, "", []byte(body), &spec)
	return t.NewStr(object.ViewString(out)), err
}

// significant rounds x, which is not negative, to count digits, and returns the first one's exponent.
func (c *Calc) significant(x Ratio, count int) (digits string, exponent int) {
	if x.Num != zero {
		if exponent = len(c.digits(x.Num, 0)) - len(c.digits(x.Den, 0)); c.Order(c.shifted(x, -exponent), Whole(one)) < 0 {
			exponent--
		}
	}
	if digits = c.digits(c.rounded(c.shifted(x, count-1-exponent)), 0); len(digits) > count {
		return digits[:count], exponent + 1
	}
	return digits, exponent
}

// decimalText writes x, which is not negative, as a float would be.
func (c *Calc) decimalText(x Ratio, spec *numfmt.Spec) (text string, isZero bool) {
	places, kind := min(spec.Precision, 1<<30), spec.Type|0x20
	if places < 0 {
		places = 6
	}
	var digits, suffix string
	switch kind {
	case '%':
		digits, suffix = c.digits(c.rounded(c.shifted(x, places+2)), 0), "%"
	case 'f':
		digits = c.digits(c.rounded(c.shifted(x, places)), 0)
	default:
		if kind == 'g' {
			places = max(places-1, 0)
		}
		var exponent int
		if digits, exponent = c.significant(x, places+1); kind == 'e' || exponent < -4 || exponent > places {
			suffix = fmt.Sprintf("%c%+03d", 'E'|spec.Type&0x20, exponent)
		} else {
			places -= exponent
		}
	}
	if c.Keep(one, c.T.Reserve(2*places)); c.Err != nil {
		return "", false
	}
	isZero = digits == "0"
	digits = strings.Repeat("0", max(places+1-len(digits), 0)) + digits
	whole, decimals := digits[:len(digits)-places], digits[len(digits)-places:]
	if kind == 'g' && !spec.Alternate {
		decimals = strings.TrimRight(decimals, "0")
	}
	if decimals != "" || spec.Alternate {
		whole += "."
	}
	return whole + decimals + suffix, isZero
}
