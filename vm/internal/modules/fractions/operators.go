package fractions

import (
	"math"

	"github.com/capy/capy/vm/internal/modules/numbers"
	"github.com/capy/capy/vm/internal/object"
)

func defineOperators(b *object.TypeBuilder) {
	for _, op := range []object.BinaryOp{
		object.OpAdd, object.OpSub, object.OpMul, object.OpTrueDiv, object.OpFloorDiv, object.OpMod, object.OpDivMod, object.OpPow,
	} {
		b.Binary(op, func(t *thread, x, y value) (value, error) { return binary(t, op, x, y) })
	}
	withNumerator := func(change func(c *Calc, n value) value) object.UnaryFunc {
		return func(t *thread, self value) (value, error) {
			c, x := &Calc{Steps: t.Steps()}, ratioIn(self)
			return c.Fraction(Ratio{change(c, x.Num), x.Den})
		}
	}
	b.Pos = withNumerator(func(_ *Calc, n value) value { return n })
	b.Neg, b.Abs = withNumerator((*Calc).negate), withNumerator((*Calc).abs)
	b.Compare = compare
}

func binary(t *thread, op object.BinaryOp, a, b value) (value, error) {
	c := Calc{Steps: t.Steps()}
	x, isExactA := AsRatio(a)
	y, isExactB := AsRatio(b)
	if op == object.OpPow && !isExactA && y.Den == one && y.Sign() >= 0 {
		return t.Binary(op, a, y.Num)
	}
	if !isExactA { // only powers and the reflected methods take other kinds of Rational
		if x, isExactA, c.Err = rationalOf(t, a); c.Err != nil {
			return object.Nil, c.Err
		}
	} else if op == object.OpPow && !isExactB {
		if y, isExactB, c.Err = rationalOf(t, b); c.Err != nil {
			return object.Nil, c.Err
		}
	}
	switch {
	case op == object.OpPow && !isExactA && y.Den == one:
		return t.Binary(op, a, y.Num)
	case isExactA && isExactB && op == object.OpPow && y.Den != one:
		base, exponent := c.Float(x), c.Float(y)
		if c.Err != nil {
			return object.Nil, c.Err
		}
		return t.Binary(op, base, exponent)
	case !isExactA || !isExactB:
		return c.inexact(op, a, b)
	case op == object.OpAdd || op == object.OpSub:
		return c.Fraction(c.Sum(op, x, y))
	case op == object.OpMul:
		return c.Fraction(c.Product(x, y))
	case op == object.OpTrueDiv:
		return c.Fraction(c.Quotient(x, y))
	case op != object.OpPow:
		return c.divide(op, x, y)
	case a.IsInteger() && y.Sign() >= 0:
		return t.Binary(op, a, y.Num)
	}
	return c.Fraction(c.power(x, y.Num))
}

func (c *Calc) power(x Ratio, n value) Ratio {
	if sign(n) < 0 {
		x, n = c.Quotient(Whole(one), x), c.negate(n)
	}
	return Ratio{c.Op(object.OpPow, x.Num, n), c.Op(object.OpPow, x.Den, n)}
}

// divide is //, % and divmod.
func (c *Calc) divide(op object.BinaryOp, x, y Ratio) (value, error) {
	dividend, divisor := c.Times(x.Num, y.Den), c.Times(y.Num, x.Den)
	quotient := c.Over(dividend, divisor)
	if op == object.OpFloorDiv {
		return quotient, c.Err
	}
	remainder, err := c.Fraction(c.Reduce(c.Op(object.OpMod, dividend, divisor), c.Times(x.Den, y.Den)))
	if op == object.OpMod {
		return remainder, err
	}
	return c.T.NewTuple(quotient, remainder), err
}

// inexact turns the fractions among a and b into floats.
func (c *Calc) inexact(op object.BinaryOp, a, b value) (value, error) {
	operands := [...]value{a, b}
	for i, v := range operands {
		if v.Is(Type) {
			operands[i] = c.Float(ratioIn(v))
			continue
		}
		isComplex := v.Is(object.ComplexType) && op != object.OpFloorDiv && op != object.OpMod && op != object.OpDivMod
		switch {
		case isComplex || v.Is(object.FloatType) || v.IsInteger() || op == object.OpPow && i == 0:
		case i > 0:
			return object.NotImplemented, nil
		default:
			if operands[i] = c.Keep(builtinNumber(c.T, v)); operands[i] == object.NotImplemented {
				return object.NotImplemented, nil
			}
		}
	}
	if c.Err != nil {
		return object.Nil, c.Err
	}
	return c.T.Binary(op, operands[0], operands[1])
}

// builtinNumber converts a script's own Real or Complex, and gives NotImplemented for any other value.
func builtinNumber(t *thread, v value) (value, error) {
	if v.Type().IsShared() {
		return object.NotImplemented, nil
	}
	for _, level := range [...][2]*object.Type{{numbers.Real, object.FloatType}, {numbers.Complex, object.ComplexType}} {
		if is, err := t.IsInstance(v, level[0].Value()); err != nil {
			return object.Nil, err
		} else if is {
			return t.Construct(level[1], []value{v}, nil)
		}
	}
	return object.NotImplemented, nil
}

func compare(t *thread, self, other value, op object.CompareOp) (value, error) {
	isEquality := op == object.OpEq || op == object.OpNe
	if z, ok := object.As[*object.Complex](other); ok && isEquality && imag(z.Number) == 0 {
		other = object.Float(real(z.Number))
	}
	x := ratioIn(self)
	y, ok, err := rationalOf(t, other)
	if err != nil {
		return object.Nil, err
	}
	switch f, isFloat := other.AsFloat(); {
	case ok:
	case !isFloat:
		return object.NotImplemented, nil
	case math.IsNaN(f) || math.IsInf(f, 0):
		return t.Compare(op, object.Float(0), object.Float(f))
	default:
		y = FromFloat(t, f)
	}
	c := Calc{Steps: t.Steps()}
	if isEquality {
		x, y = Whole(c.Op(object.OpSub, x.Num, y.Num)), Whole(c.Op(object.OpSub, x.Den, y.Den))
		return object.Bool((x.Num == zero && y.Num == zero) == (op == object.OpEq)), c.Err
	}
	order := c.Order(x, y)
	return object.Ordered(op, order), c.Err
}
