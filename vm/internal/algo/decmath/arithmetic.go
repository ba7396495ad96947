package decmath

import "github.com/capy/capy/vm/internal/algo/bigmath"

// Plus returns +x.
func (c *Calc) Plus(x Number) Number {
	if x.IsNaN() {
		return c.propagate(x, x)
	}
	return c.Finish(x.WithSign(x.Negative && (!x.IsZero() || c.Rounding == RoundFloor)))
}

// negated flips the sign of anything but a NaN.
func (x Number) negated() Number { return x.WithSign(x.Negative == x.IsNaN()) }

// Minus returns -x.
func (c *Calc) Minus(x Number) Number { return c.Plus(x.negated()) }

// Abs returns abs(x).
func (c *Calc) Abs(x Number) Number { return c.Plus(x.WithSign(x.Negative && x.IsNaN())) }

// Subtract returns x - y.
func (c *Calc) Subtract(x, y Number) Number { return c.Add(x, y.negated()) }

// Add returns x + y.
func (c *Calc) Add(x, y Number) Number {
	switch {
	case x.Form == Finite && y.Form == Finite:
		return c.Finish(c.sum(x, y))
	case x.IsNaN() || y.IsNaN():
		return c.propagate(x, y)
	case x.Form == Finite:
		return y
	case y.Form == Infinite && x.Negative != y.Negative:
		return c.fail(InvalidOperation)
	}
	return x
}

// sum returns x + y, or a shorter number that rounds the same.
func (c *Calc) sum(x, y Number) Number {
	if x.Exponent < y.Exponent {
		x, y = y, x
	}
	if x.Exponent > y.Exponent && !x.IsZero() {
		if negligible := x.Exponent + min(-1, c.digits(x.coefficient)-c.Precision-2); c.Adjusted(y) < negligible {
			if y.Exponent = negligible; !y.IsZero() {
				y.coefficient = one
			}
		}
		x.coefficient = c.scale(x.coefficient, x.Exponent-y.Exponent)
	}
	if x.Negative == y.Negative {
		y.coefficient = c.plus(x.coefficient, y.coefficient)
		return y
	}
	switch x.coefficient.compare(y.coefficient) {
	case 0:
		y.coefficient, y.Negative = nat{}, c.Rounding == RoundFloor
	case 1:
		y.coefficient, y.Negative = c.minus(x.coefficient, y.coefficient), x.Negative
	default:
		y.coefficient = c.minus(y.coefficient, x.coefficient)
	}
	return y
}

// Multiply returns x * y.
func (c *Calc) Multiply(x, y Number) Number { return c.Finish(c.Product(x, y)) }

// Product returns x * y without rounding.
func (c *Calc) Product(x, y Number) Number {
	negative := x.Negative != y.Negative
	switch {
	case x.Form == Finite && y.Form == Finite:
		return Number{coefficient: c.times(x.coefficient, y.coefficient), Exponent: x.Exponent + y.Exponent, Negative: negative}
	case x.IsNaN() || y.IsNaN():
		return c.propagate(x, y)
	case x.IsZero() || y.IsZero():
		return c.fail(InvalidOperation)
	}
	return infinity(negative)
}

// FMA returns x * y + z, rounded once.
func (c *Calc) FMA(x, y, z Number) Number {
	product := c.Product(x, y)
	if c.Status&InvalidOperation != 0 {
		return product
	}
	return c.Add(product, z)
}

// Divide returns x / y.
func (c *Calc) Divide(x, y Number) Number {
	result := Number{Exponent: x.Exponent - y.Exponent, Negative: x.Negative != y.Negative}
	switch {
	case y.Form == Infinite && x.Form == Finite:
		c.Status |= Clamped
		result.Exponent = c.Etiny()
		return result
	case x.Form != Finite || y.Form != Finite || y.IsZero():
		return c.DivideInteger(x, y)
	case x.IsZero():
		return c.Finish(result)
	}
	divisorDigits := c.digits(y.coefficient)
	shift := max(divisorDigits-c.digits(x.coefficient)+c.Precision+1, 0)
	// A quotient that ends at all does so within four places for each digit of
	// the divisor, so an exact one is cheap under any precision.
	places := min(shift, 4*divisorDigits)
	quotient, remainder := c.quoRem(c.scale(x.coefficient, places), y.coefficient)
	if !remainder.isZero() && places < shift {
		places = shift
		quotient, remainder = c.quoRem(c.scale(x.coefficient, places), y.coefficient)
	}
	result.coefficient, result.Exponent = quotient, result.Exponent-places
	if remainder.isZero() {
		return c.Finish(c.stripZeros(result, places))
	}
	return c.Finish(c.markInexact(result))
}

// markInexact keeps a truncated number with a spare digit from looking exact or halfway.
func (c *Calc) markInexact(x Number) Number {
	if x.coefficient.endsIn0Or5() {
		x.coefficient = c.plus(x.coefficient, one)
	}
	return x
}

// divide returns the truncated quotient and the exact remainder of a finite x
// and a y that is finite and not zero. ok is false if the quotient is too long.
func (c *Calc) divide(x, y Number) (quotient, remainder Number, ok bool) {
	quotient.Negative = x.Negative != y.Negative
	exponent, places := min(x.Exponent, y.Exponent), c.Adjusted(x)-c.Adjusted(y)
	if !x.IsZero() && places > c.Precision {
		return quotient, remainder, false
	}
	if remainder, _ = c.Rescale(x, exponent, RoundDown); !x.IsZero() && places >= 0 {
		quotient.coefficient, remainder.coefficient = c.quoRem(remainder.coefficient, c.scale(y.coefficient, y.Exponent-exponent))
	}
	return quotient, remainder, c.digits(quotient.coefficient) <= c.Precision
}

// DivideInteger returns x // y.
func (c *Calc) DivideInteger(x, y Number) Number {
	negative := x.Negative != y.Negative
	switch {
	case x.IsNaN() || y.IsNaN():
		return c.propagate(x, y)
	case x.Form == Infinite && y.Form == Infinite:
		return c.fail(InvalidOperation)
	case x.Form == Infinite:
		return infinity(negative)
	case y.Form == Infinite:
		return Number{Negative: negative}
	case x.IsZero() && y.IsZero():
		return c.fail(DivisionUndefined)
	case y.IsZero():
		c.Status |= DivisionByZero
		return infinity(negative)
	}
	if quotient, _, ok := c.divide(x, y); ok {
		return c.Finish(quotient)
	}
	return c.fail(DivisionImpossible)
}

// Remainder returns x % y, which has the sign of x.
func (c *Calc) Remainder(x, y Number) Number { return c.remainder(x, y, false) }

// RemainderNear returns x less the nearest multiple of y.
func (c *Calc) RemainderNear(x, y Number) Number { return c.remainder(x, y, true) }

func (c *Calc) remainder(x, y Number, nearest bool) Number {
	switch {
	case x.IsNaN() || y.IsNaN():
		return c.propagate(x, y)
	case x.IsZero() && y.IsZero():
		return c.fail(DivisionUndefined)
	case x.Form == Infinite || y.IsZero():
		return c.fail(InvalidOperation)
	case y.Form == Infinite:
		return c.Finish(x)
	}
	quotient, remainder, ok := c.divide(x, y)
	if ok && nearest {
		half := c.orderMagnitudes(c.Product(remainder, FromInt64(2)), y)
		if RoundHalfEven.roundsAway(quotient.coefficient, false, half) {
			remainder.coefficient = c.minus(c.scale(y.coefficient, y.Exponent-remainder.Exponent), remainder.coefficient)
			remainder.Negative = !remainder.Negative
			ok = c.digits(c.plus(quotient.coefficient, one)) <= c.Precision
		}
	}
	if !ok {
		return c.fail(DivisionImpossible)
	}
	return c.Finish(remainder)
}

// DivMod returns x // y and x % y.
func (c *Calc) DivMod(x, y Number) (quotient, remainder Number) {
	return c.DivideInteger(x, y), c.Remainder(x, y)
}

// Sqrt returns the square root, rounded half to even.
func (c *Calc) Sqrt(x Number) Number {
	switch {
	case x.IsNaN():
		return c.propagate(x, x)
	case x.sign() < 0:
		return c.fail(InvalidOperation)
	case x.Form == Infinite:
		return x
	}
	square := c.scale(x.coefficient, x.Exponent&1)
	x.coefficient, x.Exponent = c.root(square), x.Exponent>>1
	if c.times(x.coefficient, x.coefficient).compare(square) != 0 {
		places := max(c.Precision+1-c.digits(x.coefficient), 0)
		x.coefficient, x.Exponent = c.root(c.scale(square, 2*places)), x.Exponent-places
		x = c.markInexact(x)
	}
	return c.finishHalfEven(x)
}

func (c *Calc) root(x nat) nat { return natOf(c.keep(bigmath.Sqrt(c.Meter, x.big()))) }

// Logb returns the adjusted exponent.
func (c *Calc) Logb(x Number) Number {
	switch {
	case x.IsNaN():
		return c.propagate(x, x)
	case x.Form == Infinite:
		return infinity(false)
	case x.IsZero():
		c.Status |= DivisionByZero
		return infinity(true)
	}
	return c.Finish(FromInt64(c.Adjusted(x)))
}

// count returns y if it is written as an integer whose size is at most limit.
func (y Number) count(limit int64) (int64, bool) {
	ok := y.Form == Finite && y.Exponent == 0 && y.coefficient.large == nil && y.coefficient.small <= uint64(limit)
	return int64(y.sign()) * int64(y.coefficient.small), ok
}

// ScaleB returns x * 10**y.
func (c *Calc) ScaleB(x, y Number) Number {
	switch n, ok := y.count(2 * (c.Emax + c.Precision)); {
	case x.IsNaN() || y.IsNaN():
		return c.propagate(x, y)
	case !ok:
		return c.fail(InvalidOperation)
	case x.Form == Finite:
		x.Exponent += n
	}
	return c.Finish(x)
}
