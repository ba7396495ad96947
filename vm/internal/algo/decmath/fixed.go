package decmath

import (
	"math"
	"math/big"

	"github.com/capy/capy/vm/internal/algo/bigmath"
)

// The functions here work on binary fixed-point numbers with a given count of
// places, and are wrong by a few units in the last.

// placesFor returns the places that give n digits, with room to spare for an
// error multiplied by any exponent. It sets aside memory for the eight or so
// numbers of that size that are alive at once.
func (c *Calc) placesFor(n int64) int64 {
	places := min(n, MaxPrecision)*3 + n/3 + 96
	c.keep(nil, c.Meter.Scratch(int(min(places, math.MaxInt))))
	return places
}

func (c *Calc) shift(x *big.Int, by int64) *big.Int {
	if c.Err != nil {
		return c.keep(nil, nil)
	}
	if by < 0 {
		return c.keep(bigmath.Rsh(c.Meter, x, uint64(-by)))
	}
	return c.keep(bigmath.Lsh(c.Meter, x, uint64(by)))
}

func (c *Calc) fixedInt(n, places int64) *big.Int { return c.shift(big.NewInt(n), places) }

func (c *Calc) fixedMul(x, y *big.Int, places int64) *big.Int {
	return c.shift(c.apply(bigmath.Mul, x, y), -places)
}

func (c *Calc) quotient(x, y *big.Int) *big.Int {
	q, _, err := bigmath.QuoRem(c.Meter, x, y)
	return c.keep(q, err)
}

// timesNumber returns x * y, truncated.
func (c *Calc) timesNumber(x *big.Int, y Number) *big.Int {
	return c.Integer(c.Product(FromBigInt(x), y), RoundDown)
}

// fixedExp returns e**x for a small x: it halves x, sums the series, and squares.
func (c *Calc) fixedExp(x *big.Int, places int64) *big.Int {
	halvings := int64(math.Sqrt(float64(places))) + 2
	guard := halvings + 24
	working := places + guard
	x = c.shift(x, guard-halvings)
	sum := c.fixedInt(1, working)
	for term, n := x, int64(2); term.Sign() != 0 && c.Err == nil; n++ {
		sum = c.apply(bigmath.Add, sum, term)
		term = c.quotient(c.fixedMul(term, x, working), big.NewInt(n))
	}
	for ; halvings > 0 && c.Err == nil; halvings-- {
		sum = c.fixedMul(sum, sum, working)
	}
	return c.shift(sum, -guard)
}

// fixedLn returns ln(x) for an x from 0.1 to 10, by Newton's method.
func (c *Calc) fixedLn(x *big.Int, places int64) *big.Int {
	if places <= 48 || c.Err != nil {
		f, _ := bigmath.Float64(x)
		return big.NewInt(int64(math.Ldexp(math.Log(math.Ldexp(f, -int(places))), int(places))))
	}
	coarse := places/2 + 8
	guess := c.shift(c.fixedLn(c.shift(x, coarse-places), coarse), places-coarse)
	ratio := c.fixedMul(x, c.fixedExp(c.keep(bigmath.Neg(c.Meter, guess)), places), places)
	return c.apply(bigmath.Add, guess, c.apply(bigmath.Sub, ratio, c.fixedInt(1, places)))
}

// ln10Digits is ln(10) with ln10Places, which serves the common precisions.
const (
	ln10Digits = "24d763776aaa2b05ba95b58ae0b4c28a38a3fb3e76977e43a0f187a0807c0b5ca58bc0b5ec6a0417331c32f00b17c35a0b1889061042f8b6bee3de2100b945b59"
	ln10Places = 512
)

func (c *Calc) ln10(places int64) *big.Int {
	if places > ln10Places {
		return c.fixedLn(c.fixedInt(10, places), places)
	}
	return c.shift(c.keep(bigmath.FromDigits(c.Meter, ln10Digits, 16)), places-ln10Places)
}

// logarithm returns ln(x) for a positive finite x.
func (c *Calc) logarithm(x Number, places int64) *big.Int {
	decades := c.Adjusted(x)
	x.Exponent -= decades
	result := c.fixedLn(c.timesNumber(c.fixedInt(1, places), x), places)
	if decades == 0 {
		return result
	}
	return c.apply(bigmath.Add, result, c.apply(bigmath.Mul, c.ln10(places), big.NewInt(decades)))
}

// exponential returns e**x with about n digits. The result's exponent must fit.
func (c *Calc) exponential(x *big.Int, places, n int64) Number {
	decades, rest, err := bigmath.DivMod(c.Meter, x, c.ln10(places))
	result := c.fromFixed(c.fixedExp(c.keep(rest, err), places), places, n)
	result.Exponent += c.keep(decades, err).Int64()
	return result
}

// fromFixed returns x with n decimal places.
func (c *Calc) fromFixed(x *big.Int, places, n int64) Number {
	result := FromBigInt(c.fixedMul(x, c.pow10(n).big(), places))
	result.Exponent = -n
	return result
}
