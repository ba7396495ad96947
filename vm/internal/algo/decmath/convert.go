package decmath

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/capy/capy/vm/internal/algo/bigmath"
	"github.com/capy/capy/vm/internal/algo/numfmt"
)

// FromFloat returns f exactly.
func (c *Calc) FromFloat(f float64) Number {
	switch {
	case math.IsNaN(f):
		return Number{Form: QuietNaN}
	case math.IsInf(f, 0):
		return infinity(f < 0)
	case f == 0:
		return Number{Negative: math.Signbit(f)}
	}
	fraction, exponent := math.Frexp(math.Abs(f))
	mantissa := uint64(fraction * (1 << 53))
	zeros := bits.TrailingZeros64(mantissa)
	x := Number{coefficient: nat{small: mantissa >> zeros}, Negative: f < 0}
	if exponent += zeros - 53; exponent >= 0 {
		x.coefficient = natOf(c.shift(x.coefficient.big(), int64(exponent)))
		return x
	}
	x.Exponent = int64(exponent)
	x.coefficient = c.times(x.coefficient, natOf(c.shift(c.pow10(-x.Exponent).big(), x.Exponent)))
	return x
}

// Float returns the float nearest to x.
func (c *Calc) Float(x Number) float64 {
	text := c.AppendString(nil, x, 'e', false)
	if x.IsNaN() {
		text = append(appendSign(nil, x), "nan"...)
	}
	f, err := numfmt.ParseFloat(c.Meter, string(text))
	c.keep(nil, err)
	return f
}

// Integer rounds a finite x. The result must not be changed.
func (c *Calc) Integer(x Number, mode Rounding) *big.Int {
	if x, _ = c.Rescale(x, 0, mode); x.Negative {
		return c.keep(bigmath.Neg(c.Meter, x.coefficient.big()))
	}
	return x.coefficient.big()
}

// Ratio returns a finite x in lowest terms. The results must not be changed.
func (c *Calc) Ratio(x Number) (numerator, denominator *big.Int) {
	if x.Exponent >= 0 || x.IsZero() {
		return c.Integer(x, RoundDown), big.NewInt(1)
	}
	denominator = c.pow10(-x.Exponent).big()
	x.Exponent = 0
	numerator = c.Integer(x, RoundDown)
	common := c.apply(bigmath.GCD, numerator, denominator)
	return c.quotient(numerator, common), c.quotient(denominator, common)
}

// Hash returns Python's hash of a finite x, which equal numbers of all types share.
func (c *Calc) Hash(x Number) int64 {
	const modulus, inverseOfTen = 1<<61 - 1, 2075258708292324556
	multiply := func(a, b uint64) uint64 {
		high, low := bits.Mul64(a, b)
		return bits.Rem64(high, low, modulus)
	}
	_, residue := c.quoRem(x.coefficient, nat{small: modulus})
	hash, base, n := residue.small, uint64(10), x.Exponent
	if n < 0 {
		base, n = inverseOfTen, -n
	}
	for ; n > 0; n, base = n>>1, multiply(base, base) {
		if n&1 == 1 {
			hash = multiply(hash, base)
		}
	}
	if x.Negative && hash == 1 {
		return -2
	}
	return int64(x.sign()) * int64(hash)
}

// Coefficient returns the digits of x, or the payload of a NaN. It must not be changed.
func (x Number) Coefficient() *big.Int { return x.coefficient.big() }

// WithCoefficient returns x with other digits, which must not be negative or change afterwards.
func (x Number) WithCoefficient(n *big.Int) Number {
	x.coefficient = natOf(n)
	return x
}
