package decimal

import (
	"strconv"
	"strings"

	"github.com/capy/capy/vm/internal/algo/decmath"
	"github.com/capy/capy/vm/internal/algo/numfmt"
	"github.com/capy/capy/vm/internal/modules/internal/record"
	"github.com/capy/capy/vm/internal/object"
)

// operand converts a Decimal or an int.
func operand(v value) (number, bool) {
	if d, ok := v.Unwrap().Object().(*decimal); ok {
		return d.number, true
	}
	if n, ok := v.AsInt64(); ok {
		return decmath.FromInt64(n), true
	}
	if n := v.AsBigInt(); n != nil {
		return decmath.FromBigInt(n), true
	}
	return number{}, false
}

func errConversion(t *thread, v value) error {
	return t.TypeErrorf("conversion from %s to Decimal is not supported", v.TypeName())
}

// exactly readies the calculator for work that no context limits.
func exactly(t *thread) *calc { return startIn(t, decmath.Unlimited()) }

func fromFloat(t *thread, v value) (number, error) {
	if f, ok := v.AsFloat(); ok {
		c := exactly(t)
		x := c.FromFloat(f)
		return x, c.Err
	}
	if !v.IsInteger() {
		return number{}, t.TypeErrorf("argument must be int or float")
	}
	x, _ := operand(v)
	return x, nil
}

// fromNumber converts a Decimal, an int or a float, of which ctx takes note.
func fromNumber(t *thread, ctx *context, v value) (number, error) {
	if x, ok := operand(v); ok {
		return x, nil
	}
	if _, ok := v.AsFloat(); !ok {
		return number{}, errConversion(t, v)
	}
	if err := ctx.signal(t, decmath.FloatOperation); err != nil {
		return number{}, err
	}
	return fromFloat(t, v)
}

// textOf returns the ASCII text that a str, or a tuple like as_tuple's, stands for.
func textOf(t *thread, v value) (text string, ok bool, err error) {
	if s := v.AsStr(); s != nil {
		text, err = numfmt.ToASCII(&t.Meter, s.String())
		return text, true, err
	}
	if parts, ok := v.Unwrap().ExactItems(); ok {
		text, err = textOfParts(t, parts)
		return text, true, err
	}
	return "", false, nil
}

func textOfParts(t *thread, parts []value) (string, error) {
	if len(parts) != 3 {
		return "", t.ValueErrorf("argument must be a sequence of length 3")
	}
	sign, ok := parts[0].AsInt64()
	if !ok || sign>>1 != 0 {
		return "", t.ValueErrorf("sign must be an integer with the value 0 or 1")
	}
	prefix, suffix, err := exponentText(t, parts[2])
	if err != nil {
		return "", err
	}
	out := t.NewBuilder()
	out.Add("+-"[sign:sign+1] + prefix)
	digits, ok := parts[1].Unwrap().ExactItems()
	for _, digit := range digits {
		n, isInt := digit.AsInt64()
		if ok = ok && isInt && uint64(n) <= 9; prefix != "Inf" {
			out.AddByte(byte('0' + n))
		}
		if err := t.Tick(1); err != nil {
			return "", err
		}
	}
	if !ok {
		return "", t.ValueErrorf("coefficient must be a tuple of digits")
	}
	out.Add(suffix)
	return out.View(), out.Err()
}

// exponentText returns what goes before and after the digits.
func exponentText(t *thread, exponent value) (prefix, suffix string, err error) {
	if code := exponent.AsStr(); code != nil {
		if at := strings.Index("FnN", code.String()); at >= 0 && code.Len() == 1 {
			return [...]string{"Inf", "NaN", "sNaN"}[at], "", nil
		}
		return "", "", t.ValueErrorf("string argument in the third position must be 'F', 'n' or 'N'")
	}
	if !exponent.IsInteger() {
		return "", "", t.ValueErrorf("exponent must be an integer")
	}
	n, err := t.ToInt(exponent)
	return "0", "E" + strconv.Itoa(n), err
}

// construct is Decimal(v), which never rounds.
func construct(t *thread, _ value, a []value) (value, error) {
	v := a[0].Or(object.Int(0))
	ctx, err := optionalContext(t, a[1])
	if err != nil {
		return object.Nil, err
	}
	text, isText, err := textOf(t, v)
	if err != nil {
		return object.Nil, err
	}
	if !isText {
		x, err := fromNumber(t, ctx, v)
		return New(t, x), err
	}
	c := exactly(t)
	x := c.Parse(strings.ReplaceAll(strings.Trim(text, " \t\n\v\f\r\x1c\x1d\x1e\x1f"), "_", ""))
	if c.Status&(decmath.Rounded|decmath.Clamped) != 0 {
		x, c.Status = number{Form: decmath.QuietNaN}, decmath.InvalidOperation
	}
	c.Status &= decmath.AnyInvalid
	return ctx.result(t, c, x)
}

// create is Context.create_decimal.
func create(t *thread, ctx *context, v value) (value, error) {
	text, isText, err := textOf(t, v)
	if err == nil && !isText {
		var x number
		if x, err = fromNumber(t, ctx, v); err == nil {
			c := ctx.start(t)
			if !x.IsNaN() {
				return ctx.result(t, c, c.Finish(x))
			}
			text, err = string(c.AppendString(nil, x, 'e', false)), c.Err
		}
	}
	if err != nil {
		return object.Nil, err
	}
	c := ctx.start(t)
	return ctx.result(t, c, c.Parse(text))
}

// asInstanceOf passes an exact result through the constructor of a subclass.
func asInstanceOf(t *thread, class value, x number, err error) (value, error) {
	if err != nil || class.AsType() == Type {
		return New(t, x), err
	}
	return t.Call(class, New(t, x))
}

var tupleType = record.NewType("decimal.DecimalTuple", "sign digits exponent")

func asTuple(t *thread, self value) (value, error) {
	x, c := numberIn(self), exactly(t)
	text := c.AppendCoefficient(nil, x)
	if c.Err != nil {
		return object.Nil, c.Err
	}
	digits, err := t.ReserveTuple(len(text))
	if err != nil {
		return object.Nil, err
	}
	for i, digit := range text {
		digits.Items()[i] = object.Int(int(digit - '0'))
	}
	exponent := object.Int64(x.Exponent)
	if x.Form != decmath.Finite {
		exponent = object.ASCIIChar(" FnN"[x.Form])
	}
	return record.New(t, tupleType, object.Int64(object.Bool(x.Negative).Int64()), digits.Value(), exponent), nil
}
