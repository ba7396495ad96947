package fractions

import (
	"cmp"
	"math"
	"strings"

	"github.com/capy/capy/vm/internal/algo/numfmt"
	"github.com/capy/capy/vm/internal/modules/decimal"
	"github.com/capy/capy/vm/internal/modules/numbers"
	"github.com/capy/capy/vm/internal/object"
)

var nameAsIntegerRatio = object.Intern("as_integer_ratio")

// RatioOf converts an integer, a Fraction, or anything with an as_integer_ratio
// method. ok is false for other values.
func RatioOf(t *object.Thread, v object.Value) (r Ratio, ok bool, err error) {
	if r, ok := AsRatio(v); ok {
		return r, true, nil
	}
	if f, ok := v.AsFloat(); ok && !math.IsNaN(f) && !math.IsInf(f, 0) {
		return FromFloat(t, f), true, nil
	}
	if r, ok, err := rationalOf(t, v); ok || err != nil {
		return r, ok, err
	}
	method, err := t.FindAttr(v, nameAsIntegerRatio)
	if err != nil || method.IsNil() || v.AsType() != nil {
		return r, false, err
	}
	pair, err := t.Call(method)
	if err != nil {
		return r, true, err
	}
	parts, err := t.Unpack(pair, 2)
	if err != nil {
		return r, true, err
	}
	c := &Calc{Steps: t.Steps()}
	numerator, denominator := parts[0], parts[1]
	r = c.Reduce(c.Keep(t.Index(numerator)), c.Keep(t.Index(denominator)))
	return r, true, c.Err
}

// rationalOf is AsRatio that also takes a script's own numbers.Rational.
func rationalOf(t *thread, v value) (r Ratio, ok bool, err error) {
	if r, ok = AsRatio(v); ok || v.Type().IsShared() {
		return r, ok, nil
	}
	if ok, err = t.IsInstance(v, numbers.Rational.Value()); !ok || err != nil {
		return r, false, err
	}
	c := &Calc{Steps: t.Steps()}
	term := func(name string) value { return t.Hold(c.Keep(t.Index(c.Keep(t.GetAttr(v, object.Intern(name)))))) }
	r = c.Reduce(term("numerator"), term("denominator"))
	return r, true, c.Err
}

func defineConstructors(b *object.TypeBuilder) {
	b.New("def numerator=, denominator=", construct)
	converter := func(name, parameter string, check func(t *thread, class, v value) error) {
		b.ClassMethod(name, "def "+parameter, func(t *thread, class value, a []value) (value, error) {
			if err := check(t, class, a[0]); err != nil {
				return object.Nil, err
			}
			made, err := fromNumber(t, a[0], "")
			if err != nil {
				return object.Nil, err
			}
			return t.Wrap(class.AsType(), made), nil
		})
	}
	only := func(name, parameter string, want *object.Type) {
		converter(name, parameter, func(t *thread, class, v value) error {
			if v.IsInteger() || v.Is(want) {
				return nil
			}
			return t.TypeErrorf("%s.%s() only takes %ss, not %s (%s)", class.AsType().Name(), name, want.Name(), t.Describe(v), v.Type().Name())
		})
	}
	converter("from_number", "number", func(*thread, value, value) error { return nil })
	only("from_float", "f", object.FloatType)
	only("from_decimal", "dec", decimal.Type)
}

func fromNumber(t *thread, v value, alternative string) (value, error) {
	r, ok, err := RatioOf(t, v)
	if err == nil && !ok {
		err = t.TypeErrorf("argument should be %sa Rational instance or have the as_integer_ratio() method", alternative)
	}
	return (&Calc{Steps: object.Steps{T: t, Err: err}}).Fraction(r)
}

func construct(t *thread, _ value, a []value) (value, error) {
	c, first := &Calc{Steps: t.Steps()}, a[0].Or(zero)
	if a[1].IsAbsent() {
		if first.AsStr() != nil {
			return c.Fraction(c.parse(first))
		}
		return fromNumber(t, first, "a string or ")
	}
	x, isRational, err := rationalOf(t, first)
	if err != nil {
		return object.Nil, err
	}
	if y, ok, err := rationalOf(t, a[1]); err != nil {
		return object.Nil, err
	} else if ok && isRational {
		return c.Fraction(c.Reduce(c.Times(x.Num, y.Den), c.Times(y.Num, x.Den)))
	}
	return object.Nil, t.TypeErrorf("both arguments should be Rational instances")
}

const whiteSpace = " \t\n\v\f\r\x1c\x1d\x1e\x1f"

// cutDigits takes digits, with single underscores between them, off the front of s.
func cutDigits(s string) (digits, rest string) {
	n := 0
	for n < len(s) && (s[n]-'0' < 10 || s[n] == '_' && n > 0 && n+1 < len(s) && s[n+1]-'0' < 10) {
		n++
	}
	return strings.ReplaceAll(s[:n], "_", ""), s[n:]
}

func cutSign(s string) (sign, rest string) {
	if s != "" && (s[0] == '+' || s[0] == '-') {
		return s[:1], s[1:]
	}
	return "", s
}

func (c *Calc) integer(digits string) value { return c.Keep(c.T.IntOf(c.T.NewStr(digits))) }

// parse reads "3/4", or a decimal such as "-1.5e3".
func (c *Calc) parse(source value) Ratio {
	text, err := numfmt.ToASCII(&c.T.Meter, source.AsStr().String())
	c.Keep(one, err)
	c.Keep(one, c.T.Tick(len(text)))
	sign, rest := cutSign(strings.Trim(text, whiteSpace))
	whole, rest := cutDigits(rest)
	if after, found := strings.CutPrefix(strings.TrimLeft(rest, whiteSpace), "/"); found && whole != "" {
		if denominator, rest := cutDigits(strings.TrimLeft(after, whiteSpace)); denominator != "" && rest == "" {
			return c.Reduce(c.integer(sign+whole), c.integer(denominator))
		}
	}
	var decimals, exponentSign string
	if strings.HasPrefix(rest, ".") {
		decimals, rest = cutDigits(rest[1:])
	}
	exponent := "0"
	if rest != "" && rest[0]|0x20 == 'e' {
		exponentSign, rest = cutSign(rest[1:])
		exponent, rest = cutDigits(rest)
	}
	if rest != "" || exponent == "" || whole == "" && decimals == "" {
		return Whole(c.Keep(one, c.T.ValueErrorf("Invalid literal for Fraction: %s", c.T.Describe(source))))
	}
	places, _ := c.T.ToClampedInt(c.Op(object.OpSub, c.integer(exponentSign+exponent), object.Int(len(decimals))))
	// The two parts are converted apart, since the limit on digits is for each.
	digits := c.Op(object.OpAdd, c.shifted(Whole(c.integer(cmp.Or(whole, "0"))), len(decimals)).Num, c.integer(cmp.Or(decimals, "0")))
	if sign == "-" {
		digits = c.negate(digits)
	}
	x := c.shifted(Whole(digits), places)
	return c.Reduce(x.Num, x.Den)
}
