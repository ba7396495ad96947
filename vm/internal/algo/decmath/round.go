package decmath

// roundsAway reports whether an inexact coefficient goes up. half compares what
// was cut off with half a unit.
func (mode Rounding) roundsAway(kept nat, negative bool, half int) bool {
	switch mode {
	case RoundHalfEven:
		return half > 0 || half == 0 && kept.isOdd()
	case RoundHalfUp:
		return half >= 0
	case RoundHalfDown:
		return half > 0
	case RoundUp:
		return true
	case RoundCeiling:
		return !negative
	case RoundFloor:
		return negative
	case Round05Up:
		return kept.endsIn0Or5()
	}
	return false
}

// Rescale returns a finite x with the given exponent, whatever the precision,
// and whether that changed its value. It signals nothing.
func (c *Calc) Rescale(x Number, exponent int64, mode Rounding) (result Number, inexact bool) {
	cut := exponent - x.Exponent
	if x.Exponent = exponent; cut <= 0 || x.IsZero() {
		x.coefficient = c.scale(x.coefficient, -cut)
		return x, false
	}
	kept, half := nat{}, -1
	if cut <= c.digits(x.coefficient) {
		unit := c.pow10(cut)
		var lost nat
		if kept, lost = c.quoRem(x.coefficient, unit); lost.isZero() {
			x.coefficient = kept
			return x, false
		}
		half = lost.compare(c.minus(unit, lost))
	}
	if x.coefficient = kept; mode.roundsAway(kept, x.Negative, half) {
		x.coefficient = c.plus(kept, one)
	}
	return x, true
}

// roundToDigits returns a finite x that is not zero with exactly n digits.
func (c *Calc) roundToDigits(x Number, n int64) Number {
	x, _ = c.Rescale(x, c.Adjusted(x)+1-n, c.Rounding)
	if c.digits(x.coefficient) > n {
		x, _ = c.Rescale(x, x.Exponent+1, RoundDown)
	}
	return x
}

// Finish fits an exact result to the context.
func (c *Calc) Finish(x Number) Number {
	if x.Form != Finite {
		_, x.coefficient = c.split(x.coefficient, c.Precision-c.Clamp)
		return x
	}
	adjusted := c.Adjusted(x)
	if x.coefficient.isZero() {
		fitted := min(max(x.Exponent, c.Etiny()), c.Emax-c.Clamp*(c.Precision-1))
		if fitted != x.Exponent {
			c.Status |= Clamped
		}
		x.Exponent = fitted
		return x
	}
	if adjusted > c.Emax {
		return c.overflow(x.Negative)
	}
	if adjusted < c.Emin {
		c.Status |= Subnormal
	}
	if least := max(adjusted, c.Emin) - c.Precision + 1; x.Exponent < least {
		return c.shorten(x, least, adjusted < c.Emin)
	}
	if c.Clamp == 1 && x.Exponent > c.Etop() {
		c.Status |= Clamped
		x, _ = c.Rescale(x, c.Etop(), RoundDown)
	}
	return x
}

func (c *Calc) shorten(x Number, exponent int64, subnormal bool) Number {
	x, inexact := c.Rescale(x, exponent, c.Rounding)
	if c.Status |= Rounded; !inexact {
		return x
	}
	if c.Status |= Inexact; subnormal {
		c.Status |= Underflow
	}
	if x.IsZero() {
		c.Status |= Clamped
	} else if c.digits(x.coefficient) > c.Precision {
		x, _ = c.Rescale(x, exponent+1, RoundDown)
	}
	if x.Exponent > c.Etop() {
		return c.overflow(x.Negative)
	}
	return x
}

func (c *Calc) finishHalfEven(x Number) Number {
	mode := c.Rounding
	c.Rounding = RoundHalfEven
	x = c.Finish(x)
	c.Rounding = mode
	return x
}

func (c *Calc) overflow(negative bool) Number {
	c.Status |= Overflow | Inexact | Rounded
	if c.Rounding.roundsAway(nat{small: 9}, negative, 1) {
		return infinity(negative)
	}
	return c.largest(negative)
}

func (c *Calc) largest(negative bool) Number {
	return Number{coefficient: c.minus(c.pow10(c.Precision), one), Exponent: c.Etop(), Negative: negative}
}

// Quantize returns x with the exponent of y.
func (c *Calc) Quantize(x, y Number) Number {
	switch {
	case x.IsNaN() || y.IsNaN():
		return c.propagate(x, y)
	case x.Form == Infinite && y.Form == Infinite:
		return x
	case x.Form != Finite || y.Form != Finite || y.Exponent > c.Emax || y.Exponent < c.Etiny():
		return c.fail(InvalidOperation)
	case x.IsZero():
		return c.Finish(Number{Exponent: y.Exponent, Negative: x.Negative})
	case c.Adjusted(x)-y.Exponent >= c.Precision:
		return c.fail(InvalidOperation)
	}
	result, inexact := c.Rescale(x, y.Exponent, c.Rounding)
	if c.digits(result.coefficient) > c.Precision || c.Adjusted(result) > c.Emax {
		return c.fail(InvalidOperation)
	}
	c.noteRounding(y.Exponent > x.Exponent, inexact)
	return c.Finish(result)
}

func (c *Calc) noteRounding(rounded, inexact bool) {
	if rounded {
		c.Status |= Rounded
	}
	if inexact {
		c.Status |= Inexact
	}
}

// ToIntegralExact rounds to an integer, whatever the precision.
func (c *Calc) ToIntegralExact(x Number) Number {
	switch {
	case x.IsNaN():
		return c.propagate(x, x)
	case x.Exponent >= 0:
		return x
	}
	result, inexact := c.Rescale(x, 0, c.Rounding)
	c.noteRounding(!x.IsZero(), inexact)
	return result
}

// ToIntegral is ToIntegralExact without Inexact and Rounded.
func (c *Calc) ToIntegral(x Number) Number {
	x = c.ToIntegralExact(x)
	c.Status &^= Inexact | Rounded
	return x
}

// Normalize rounds x and strips its trailing zeros.
func (c *Calc) Normalize(x Number) Number {
	if x.IsNaN() {
		return c.propagate(x, x)
	}
	switch x = c.Finish(x); {
	case x.Form == Infinite:
		return x
	case x.IsZero():
		return Number{Negative: x.Negative}
	}
	return c.stripZeros(x, c.Emax-c.Clamp*(c.Precision-1)-x.Exponent)
}

// NextPlus returns the least representable number above x.
func (c *Calc) NextPlus(x Number) Number { return c.next(x, false) }

// NextMinus returns the greatest representable number below x.
func (c *Calc) NextMinus(x Number) Number { return c.next(x, true) }

func (c *Calc) next(x Number, down bool) Number {
	switch {
	case x.IsNaN():
		return c.propagate(x, x)
	case x.Form == Infinite && x.Negative == down:
		return x
	case x.Form == Infinite:
		return c.largest(x.Negative)
	}
	directed := c.Context
	if directed.Rounding = RoundCeiling; down {
		directed.Rounding = RoundFloor
	}
	result, _ := c.within(directed, func() Number {
		if rounded := c.Finish(x); c.Status&Inexact != 0 {
			return rounded
		}
		return c.Add(x, Number{coefficient: one, Exponent: c.Etiny() - 1, Negative: down})
	})
	return result
}

// NextToward returns the representable number next to x on the side of y.
func (c *Calc) NextToward(x, y Number) Number {
	if x.IsNaN() || y.IsNaN() {
		return c.propagate(x, y)
	}
	order := c.Order(x, y)
	if order == 0 {
		return x.WithSign(y.Negative)
	}
	switch x = c.next(x, order > 0); {
	case x.Form == Infinite:
		c.Status |= Overflow | Inexact | Rounded
	case c.Adjusted(x) < c.Emin:
		if c.Status |= Underflow | Subnormal | Inexact | Rounded; x.IsZero() {
			c.Status |= Clamped
		}
	}
	return x
}
