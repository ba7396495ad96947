package decmath

import (
	"math/big"
	"strings"

	"github.com/capy/capy/vm/internal/algo/bigmath"
)

// And is the digit-wise and of two numbers written with 0 and 1.
func (c *Calc) And(x, y Number) Number { return c.logical((*big.Int).And, x, y) }

// Or is the digit-wise or.
func (c *Calc) Or(x, y Number) Number { return c.logical((*big.Int).Or, x, y) }

// Xor is the digit-wise exclusive or.
func (c *Calc) Xor(x, y Number) Number { return c.logical((*big.Int).Xor, x, y) }

// Invert flips every digit up to the precision.
func (c *Calc) Invert(x Number) Number {
	ones, _ := c.quoRem(c.pow10(c.Precision), nat{small: 9})
	return c.Xor(x, Number{coefficient: ones})
}

func (c *Calc) logical(op func(z, x, y *big.Int) *big.Int, x, y Number) Number {
	var operands [2]*big.Int
	for i, n := range [...]Number{x, y} {
		digits := string(c.AppendCoefficient(nil, n))
		if c.Err != nil || n.Form != Finite || n.Negative || n.Exponent != 0 || strings.Trim(digits, "01") != "" {
			return c.fail(InvalidOperation)
		}
		operands[i] = c.keep(bigmath.FromDigits(c.Meter, digits[max(int64(len(digits))-c.Precision, 0):], 2))
	}
	digits, err := bigmath.AppendDigits(c.Meter, nil, c.keep(bigmath.Linear(c.Meter, op, operands[0], operands[1])), 2)
	c.keep(nil, err)
	return Number{coefficient: c.parseDigits(string(digits))}
}

// Shift moves the digits of x left by y places, within the precision.
func (c *Calc) Shift(x, y Number) Number { return c.moveDigits(x, y, false) }

// Rotate is Shift where the digits that leave come back at the other end.
func (c *Calc) Rotate(x, y Number) Number { return c.moveDigits(x, y, true) }

func (c *Calc) moveDigits(x, y Number, wraps bool) Number {
	places, ok := y.count(c.Precision)
	switch {
	case x.IsNaN() || y.IsNaN():
		return c.propagate(x, y)
	case !ok:
		return c.fail(InvalidOperation)
	}
	cut := -places
	if places >= 0 {
		cut += c.Precision
	}
	_, x.coefficient = c.split(x.coefficient, c.Precision)
	high, low := c.split(x.coefficient, cut)
	switch {
	case wraps:
	case places >= 0:
		high = nat{}
	default:
		low = nat{}
	}
	x.coefficient = c.plus(high, c.scale(low, c.Precision-cut))
	return x
}
