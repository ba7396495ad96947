package decmath

import (
	"math"
	"math/big"

	"github.com/capy/capy/vm/internal/algo/bigmath"
)

// converge rounds an irrational number half to even. approximate gives it with
// n decimal places or digits, wrong by less than 2 in the last.
func (c *Calc) converge(approximate func(n int64) Number) Number {
	for n := c.Precision + 6; c.Err == nil; n += n / 2 {
		x := approximate(n)
		if spare := c.digits(x.coefficient) - c.Precision; spare >= 3 {
			half := c.scale(nat{small: 5}, spare-1)
			_, offset := c.quoRem(c.plus(x.coefficient, nat{small: 2}), half)
			if offset.compare(nat{small: 4}) > 0 {
				return c.finishHalfEven(x)
			}
		}
	}
	return Number{}
}

// nearlyOne returns the result for a number that rounds to 1 but is not known to be 1.
func (c *Calc) nearlyOne() Number {
	c.Status |= Inexact | Rounded
	return Number{coefficient: c.pow10(c.Precision - 1), Exponent: 1 - c.Precision}
}

// magnitude estimates log10|x| for a finite x that is not zero.
func (x Number) magnitude() float64 { return x.coefficient.log10() + float64(x.Exponent) }

// outOfRange returns a stand-in for a result whose decimal logarithm has the
// given magnitude, if that is sure to overflow or to vanish.
func (c *Calc) outOfRange(magnitude float64, grows bool) (Number, bool) {
	exponent := c.Etiny() - 2
	if grows {
		exponent = c.Emax + 2
	}
	return Number{coefficient: one, Exponent: exponent}, magnitude > math.Log10(math.Abs(float64(exponent)))+0.01
}

// Exp returns e**x.
func (c *Calc) Exp(x Number) Number {
	switch {
	case x.IsNaN():
		return c.propagate(x, x)
	case x.Form == Infinite && x.Negative:
		return Number{}
	case x.Form == Infinite:
		return x
	case x.IsZero():
		return FromInt64(1)
	case c.Adjusted(x) < -c.Precision-2:
		return c.nearlyOne()
	}
	if extreme, ok := c.outOfRange(x.magnitude()+math.Log10(math.Log10E), !x.Negative); ok {
		return c.finishHalfEven(extreme)
	}
	return c.converge(func(n int64) Number {
		places := c.placesFor(n)
		return c.exponential(c.timesNumber(c.fixedInt(1, places), x), places, n)
	})
}

// Ln returns the natural logarithm.
func (c *Calc) Ln(x Number) Number { return c.log(x, false) }

// Log10 returns the decimal logarithm.
func (c *Calc) Log10(x Number) Number { return c.log(x, true) }

func (c *Calc) log(x Number, decimal bool) Number {
	switch {
	case x.IsNaN():
		return c.propagate(x, x)
	case x.IsZero():
		return infinity(true)
	case x.Negative:
		return c.fail(InvalidOperation)
	case x.Form == Infinite:
		return x
	}
	if x = c.stripZeros(x, MaxPrecision); x.coefficient == one && (decimal || x.Exponent == 0) {
		return c.finishHalfEven(FromInt64(x.Exponent))
	}
	leadingZeros := max(-int64(c.logMagnitude(x)), 0)
	return c.converge(func(n int64) Number {
		places := c.placesFor(n + leadingZeros)
		result := c.logarithm(x, places)
		if decimal {
			result = c.quotient(c.shift(result, places), c.ln10(places))
		}
		return c.fromFixed(result, places, n+leadingZeros)
	})
}

// logMagnitude estimates log10|log10(x)| for a positive finite x other than 1.
func (c *Calc) logMagnitude(x Number) float64 {
	if size := math.Abs(x.magnitude()); size > 1e-4 {
		return math.Log10(size)
	}
	return c.distanceFromOne(x).magnitude() + math.Log10(math.Log10E)
}

// wholeness reports whether x is an integer, and whether an odd one.
func (c *Calc) wholeness(x Number) (whole, odd bool) {
	if x.Form != Finite || x.Exponent > 0 {
		return x.Form == Finite, false
	}
	x, inexact := c.Rescale(x, 0, RoundDown)
	return !inexact, !inexact && x.coefficient.isOdd()
}

// Power returns x ** y.
func (c *Calc) Power(x, y Number) Number {
	whole, odd := c.wholeness(y)
	negative := x.Negative && odd
	switch {
	case x.IsNaN() || y.IsNaN():
		return c.propagate(x, y)
	case x.IsZero() && y.IsZero() || x.sign() < 0 && !whole:
		return c.fail(InvalidOperation)
	case y.IsZero():
		return FromInt64(1)
	}
	x.Negative = false
	side := c.Order(x, FromInt64(1))
	grows := side > 0 != y.Negative
	switch {
	case side == 0 && !whole:
		return c.nearlyOne()
	case side == 0:
		return c.powerOfOne(x, y).WithSign(negative)
	case x.Form == Finite && y.Form == Finite && !x.IsZero():
	case grows:
		return infinity(negative)
	default:
		return Number{Negative: negative}
	}
	magnitude := c.logMagnitude(x) + y.magnitude()
	if extreme, ok := c.outOfRange(magnitude, grows); ok && (grows || !whole || c.plainlyVanishes(x, y)) {
		return c.Finish(extreme.WithSign(negative))
	}
	if whole {
		return c.Finish(c.integerPower(x, y).WithSign(negative))
	}
	return c.realPower(x, y, magnitude)
}

// plainlyVanishes judges an underflow by lengths alone. Short of that, CPython
// multiplies down to a zero that no rounding mode then lifts.
func (c *Calc) plainlyVanishes(x, y Number) bool {
	length := func(n int64) int64 { return c.Adjusted(FromInt64(n)) }
	var least int64
	switch decades := c.Adjusted(x); {
	case decades > 0:
		least = length(decades)
	case decades < -1:
		least = length(decades + 1)
	default:
		least = c.Adjusted(c.distanceFromOne(x)) - 2*(decades+1)
	}
	return least+c.Adjusted(y) > length(c.Etiny())+1
}

func (c *Calc) distanceFromOne(x Number) Number {
	distance, _ := c.within(Unlimited(), func() Number { return c.sum(x, FromInt64(-1)) })
	return distance
}

// powerOfOne keeps the zeros that repeated multiplication would give.
func (c *Calc) powerOfOne(x, y Number) Number {
	if y.Negative || x.Exponent == 0 {
		return FromInt64(1)
	}
	zeros := c.Product(y, FromInt64(-x.Exponent))
	if c.Order(zeros, FromInt64(c.Precision)) >= 0 {
		c.Status |= Rounded
		zeros = FromInt64(c.Precision - 1)
	}
	result, _ := c.Rescale(FromInt64(1), -c.Integer(zeros, RoundDown).Int64(), RoundDown)
	return result
}

// integerPower squares and multiplies with as many guard digits as CPython
// keeps, since they now and then decide the last digit.
func (c *Calc) integerPower(x, y Number) Number {
	working := Context{Precision: c.Precision + c.Adjusted(y) + 3, Emin: c.Emin, Emax: 3 * MaxEmax}
	if y.Negative {
		working.Precision++
	}
	result, status := c.within(working, func() Number {
		if y.Negative {
			x = c.Divide(FromInt64(1), x)
		}
		n, result := c.Integer(y.WithSign(false), RoundDown), x
		for bit := n.BitLen() - 2; bit >= 0 && c.Err == nil; bit-- {
			if result = c.Multiply(result, result); n.Bit(bit) == 1 {
				result = c.Multiply(result, x)
			}
			c.keep(nil, c.Meter.Tick(16))
		}
		return result
	})
	c.Status |= status
	return result
}

// realPower rounds twice, so that a result such as 4 ** 0.5 comes out exact.
func (c *Calc) realPower(x, y Number, magnitude float64) Number {
	n := max(c.Precision, c.digits(x.coefficient)) + 23
	if magnitude < -float64(n) {
		return c.nearlyOne()
	}
	places := c.placesFor(n + 6 + max(c.Adjusted(y), 0))
	result := c.exponential(c.timesNumber(c.logarithm(x, places), y), places, n+6)
	result, _ = c.Rescale(result, c.Adjusted(result)+1-n, RoundHalfEven)
	c.Status |= Inexact
	return c.Finish(result)
}

// PowerMod returns x ** y % modulus for integers, exactly.
func (c *Calc) PowerMod(x, y, modulus Number) Number {
	if x.IsNaN() || y.IsNaN() || modulus.IsNaN() {
		if y.Form > x.Form {
			x = y
		}
		return c.propagate(x, modulus)
	}
	for _, operand := range [...]Number{x, y, modulus} {
		if whole, _ := c.wholeness(operand); !whole {
			return c.fail(InvalidOperation)
		}
	}
	if modulus.IsZero() || c.Adjusted(modulus) >= c.Precision || y.sign() < 0 || x.IsZero() && y.IsZero() {
		return c.fail(InvalidOperation)
	}
	_, odd := c.wholeness(y)
	m := c.Integer(modulus.WithSign(false), RoundDown)
	power := func(base, n *big.Int) *big.Int { return c.keep(bigmath.ModPow(c.Meter, base, n, m)) }
	x, _ = c.Rescale(x, max(x.Exponent, 0), RoundDown)
	base := c.apply(bigmath.Mul, x.coefficient.big(), power(big.NewInt(10), big.NewInt(x.Exponent)))
	return FromBigInt(power(base, c.Integer(y, RoundDown))).WithSign(x.Negative && odd)
}
