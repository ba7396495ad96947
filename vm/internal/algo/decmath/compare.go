package decmath

import "cmp"

// Order compares two numbers that are not NaNs.
func (c *Calc) Order(x, y Number) int {
	if order := cmp.Compare(x.sign(), y.sign()); order != 0 {
		return order
	}
	return x.sign() * c.orderMagnitudes(x, y)
}

func (c *Calc) orderMagnitudes(x, y Number) int {
	switch {
	case x.Form != Finite || y.Form != Finite:
		return cmp.Compare(x.Form, y.Form)
	case x.Exponent != y.Exponent && !x.IsZero() && !y.IsZero():
		if order := cmp.Compare(c.Adjusted(x), c.Adjusted(y)); order != 0 {
			return order
		}
		exponent := min(x.Exponent, y.Exponent)
		x.coefficient, y.coefficient = c.scale(x.coefficient, x.Exponent-exponent), c.scale(y.coefficient, y.Exponent-exponent)
	}
	return x.coefficient.compare(y.coefficient)
}

// Compare returns -1, 0, 1 or a NaN.
func (c *Calc) Compare(x, y Number) Number {
	if x.IsNaN() || y.IsNaN() {
		return c.propagate(x, y)
	}
	return FromInt64(int64(c.Order(x, y)))
}

// CompareSignal is Compare where every NaN signals.
func (c *Calc) CompareSignal(x, y Number) Number {
	if x.IsNaN() || y.IsNaN() {
		c.Status |= InvalidOperation
	}
	return c.Compare(x, y)
}

// totalOrder tells apart all numbers that are written differently.
func (c *Calc) totalOrder(x, y Number) int {
	rank := [...]int{Finite: 0, Infinite: 1, SignalingNaN: 2, QuietNaN: 3}
	order := cmp.Compare(rank[x.Form], rank[y.Form])
	switch {
	case x.Negative != y.Negative:
		order = 1
	case order != 0:
	case x.IsNaN():
		order = x.coefficient.compare(y.coefficient)
	default:
		order = cmp.Or(c.orderMagnitudes(x, y), cmp.Compare(x.Exponent, y.Exponent))
	}
	if x.Negative {
		return -order
	}
	return order
}

// CompareTotal compares representations.
func (c *Calc) CompareTotal(x, y Number) Number { return FromInt64(int64(c.totalOrder(x, y))) }

// CompareTotalMag compares representations without their signs.
func (c *Calc) CompareTotalMag(x, y Number) Number {
	return c.CompareTotal(x.WithSign(false), y.WithSign(false))
}

// Max returns the greater number, ignoring a quiet NaN.
func (c *Calc) Max(x, y Number) Number { return c.choose(x, y, 1, 0) }

// Min returns the lesser number, ignoring a quiet NaN.
func (c *Calc) Min(x, y Number) Number { return c.choose(x, y, -1, 0) }

// MaxMag is Max by magnitude.
func (c *Calc) MaxMag(x, y Number) Number { return c.choose(x, y, 1, c.orderMagnitudes(x, y)) }

// MinMag is Min by magnitude.
func (c *Calc) MinMag(x, y Number) Number { return c.choose(x, y, -1, c.orderMagnitudes(x, y)) }

// choose returns x if it lies in the given direction from y, by order unless that is 0.
func (c *Calc) choose(x, y Number, direction, order int) Number {
	switch {
	case x.Form == QuietNaN && !y.IsNaN():
		x = y
	case y.Form == QuietNaN && !x.IsNaN():
	case x.IsNaN() || y.IsNaN():
		return c.propagate(x, y)
	case cmp.Or(order, c.totalOrder(x, y)) != direction:
		x = y
	}
	return c.Finish(x)
}

// IsSubnormal reports whether x is too small to have full precision.
func (c *Calc) IsSubnormal(x Number) bool {
	return x.Form == Finite && !x.IsZero() && c.Adjusted(x) < c.Emin
}

// Class returns the name of x's kind, such as "-Normal".
func (c *Calc) Class(x Number) string {
	name := "Normal"
	switch {
	case x.IsNaN():
		return specialName(x.Form)
	case x.Form == Infinite:
		name = specialName(x.Form)
	case x.IsZero():
		name = "Zero"
	case c.IsSubnormal(x):
		name = "Subnormal"
	}
	if x.Negative {
		return "-" + name
	}
	return "+" + name
}
