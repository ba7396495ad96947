package fractions

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/capy/capy/vm/internal/algo/bigmath"
	"github.com/capy/capy/vm/internal/object"
)

// Ratio is a rational number. Both parts are exactly ints, and Den is positive.
type Ratio struct{ Num, Den object.Value }

var zero, one = object.Int(0), object.Int(1)

// Whole returns n / 1.
func Whole(n object.Value) Ratio { return Ratio{n, one} }

// FromFloat returns a finite float in lowest terms.
func FromFloat(t *object.Thread, f float64) Ratio {
	if f == 0 {
		return Whole(zero)
	}
	fraction, exponent := math.Frexp(f)
	mantissa := int64(fraction * (1 << 53))
	zeros := bits.TrailingZeros64(uint64(mantissa))
	c := Calc{Steps: t.Steps()}
	n, shift := object.Int64(mantissa>>zeros), exponent-53+zeros
	return Ratio{c.Op(object.OpLShift, n, object.Int(max(shift, 0))), c.Op(object.OpLShift, one, object.Int(max(-shift, 0)))}
}

// Calc does exact arithmetic and keeps the first error, after which every result is 1.
type Calc struct{ object.Steps }

// Keep records the outcome of any operation. It holds nothing, since most results are soon dropped.
func (c *Calc) Keep(v object.Value, err error) object.Value {
	if !c.OK(err) {
		return one
	}
	return v
}

// Op returns a op b for two ints.
func (c *Calc) Op(op object.BinaryOp, a, b object.Value) object.Value {
	if c.Err != nil {
		return one
	}
	c.T.Spend(2)
	return c.Keep(c.T.IntBinary(op, a, b))
}

// Times returns a * b for two ints.
func (c *Calc) Times(a, b object.Value) object.Value { return c.Op(object.OpMul, a, b) }

// Over returns a // b for two ints.
func (c *Calc) Over(a, b object.Value) object.Value {
	if b == one {
		return a
	}
	return c.Op(object.OpFloorDiv, a, b)
}

func (c *Calc) negate(n value) value { return c.Op(object.OpSub, zero, n) }

func (c *Calc) abs(n value) value {
	if sign(n) < 0 {
		return c.negate(n)
	}
	return n
}

func (c *Calc) pow10(n int) value { return c.Op(object.OpPow, object.Int(10), object.Int(n)) }

func sign(n value) int { return object.IntOrder(n, zero) }

// Sign returns -1, 0 or 1.
func (r Ratio) Sign() int { return sign(r.Num) }

// GCD returns the greatest common divisor of two ints.
func (c *Calc) GCD(a, b object.Value) object.Value {
	if a == one || b == one || c.Err != nil {
		return one
	}
	if !a.IsInt() || !b.IsInt() {
		return c.Keep(c.T.BigResult(bigmath.GCD(&c.T.Meter, a.AsBigInt(), b.AsBigInt())))
	}
	x, y := a.Int64(), b.Int64()
	for y != 0 {
		x, y = y, x%y
		c.T.Spend(1)
	}
	return c.abs(object.Int64(x))
}

// Reduce returns n / d in lowest terms.
func (c *Calc) Reduce(n, d object.Value) Ratio {
	if d == zero {
		return c.undefined(n)
	}
	common := c.GCD(n, d)
	return c.signed(c.Over(n, common), c.Over(d, common))
}

func (c *Calc) undefined(n value) Ratio {
	return Whole(c.Keep(one, c.T.Errorf(object.ZeroDivisionError, "Fraction(%s, 0)", c.T.Describe(n))))
}

func (c *Calc) signed(n, d value) Ratio {
	if sign(d) < 0 {
		return Ratio{c.negate(n), c.negate(d)}
	}
	return Ratio{n, d}
}

// Sum returns x + y or x - y. Like Product it cancels first, to keep numbers small.
func (c *Calc) Sum(op object.BinaryOp, x, y Ratio) Ratio {
	common := c.GCD(x.Den, y.Den)
	rest := c.Over(x.Den, common)
	n := c.Op(op, c.Times(x.Num, c.Over(y.Den, common)), c.Times(y.Num, rest))
	common = c.GCD(n, common)
	return Ratio{c.Over(n, common), c.Times(rest, c.Over(y.Den, common))}
}

// Product returns x * y.
func (c *Calc) Product(x, y Ratio) Ratio {
	a, b := c.GCD(x.Num, y.Den), c.GCD(y.Num, x.Den)
	return Ratio{c.Times(c.Over(x.Num, a), c.Over(y.Num, b)), c.Times(c.Over(x.Den, b), c.Over(y.Den, a))}
}

// Quotient returns x / y.
func (c *Calc) Quotient(x, y Ratio) Ratio {
	if y.Num == zero {
		return c.undefined(y.Den)
	}
	return c.Product(x, c.signed(y.Den, y.Num))
}

// Order compares x and y.
func (c *Calc) Order(x, y Ratio) int {
	return object.IntOrder(c.Times(x.Num, y.Den), c.Times(y.Num, x.Den))
}

// Float returns the float nearest to x.
func (c *Calc) Float(x Ratio) object.Value { return c.Op(object.OpTrueDiv, x.Num, x.Den) }

// rounded returns the int nearest to x, or the even one of two. x need not be in lowest terms.
func (c *Calc) rounded(x Ratio) value {
	floor := c.Over(x.Num, x.Den)
	half := object.IntOrder(c.Times(c.Op(object.OpMod, x.Num, x.Den), object.Int(2)), x.Den)
	if half > 0 || half == 0 && c.Op(object.OpAnd, floor, one) == one {
		return c.Op(object.OpAdd, floor, one)
	}
	return floor
}

// shifted returns x * 10**places, not in lowest terms.
func (c *Calc) shifted(x Ratio, places int) Ratio {
	if places < 0 {
		return Ratio{x.Num, c.Times(x.Den, c.pow10(-max(places, -math.MaxInt)))}
	}
	return Ratio{c.Times(x.Num, c.pow10(places)), x.Den}
}

// closest returns the nearest ratio to x whose denominator is within limit: the
// last convergent of x's continued fraction that is, or the semiconvergent after it.
func (c *Calc) closest(x Ratio, limit value) Ratio {
	step := func(older, newer Ratio, k value) Ratio {
		return Ratio{c.Op(object.OpAdd, older.Num, c.Times(k, newer.Num)), c.Op(object.OpAdd, older.Den, c.Times(k, newer.Den))}
	}
	older, newer, rest := Ratio{zero, one}, Ratio{one, zero}, x
	for c.Keep(one, c.T.Tick(1)); c.Err == nil; c.Keep(one, c.T.Tick(1)) {
		next := step(older, newer, c.Over(rest.Num, rest.Den))
		if object.IntOrder(next.Den, limit) > 0 {
			break
		}
		older, newer, rest = newer, next, Ratio{rest.Den, c.Op(object.OpMod, rest.Num, rest.Den)}
	}
	between := step(older, newer, c.Over(c.Op(object.OpSub, limit, older.Den), newer.Den))
	if object.IntOrder(c.Times(c.Times(object.Int(2), rest.Den), between.Den), x.Den) <= 0 {
		return newer
	}
	return between
}

// hash agrees with that of an equal int, float or Decimal.
func (c *Calc) hash(x Ratio) int64 {
	modulus := object.Int64(object.HashModulus)
	inverse := new(big.Int).ModInverse(c.Op(object.OpMod, x.Den, modulus).AsBigInt(), modulus.AsBigInt())
	if c.T.Spend(100); inverse == nil {
		return c.T.HashFloat(math.Inf(x.Sign()))
	}
	residue := c.Op(object.OpMod, c.Times(c.Op(object.OpMod, c.abs(x.Num), modulus), c.T.NewBigInt(inverse)), modulus)
	return object.HashInt(int64(x.Sign()) * residue.Int64())
}
