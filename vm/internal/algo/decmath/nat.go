package decmath

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"sync"

	"github.com/capy/capy/vm/internal/algo/bigmath"
	"github.com/capy/capy/vm/internal/meter"
)

// nat is an immutable natural number. large is nil whenever it fits in small.
type nat struct {
	small uint64
	large *big.Int
}

var one = nat{small: 1}

func natOf(n *big.Int) nat {
	if n.IsUint64() {
		return nat{small: n.Uint64()}
	}
	return nat{large: n}
}

func (x nat) big() *big.Int {
	if x.large != nil {
		return x.large
	}
	return new(big.Int).SetUint64(x.small)
}

func (x nat) isZero() bool { return x == nat{} }

func (x nat) isOdd() bool { return x.small&1 == 1 || x.large != nil && x.large.Bit(0) == 1 }

func (x nat) compare(y nat) int {
	switch {
	case x.large == nil && y.large == nil:
		return cmp.Compare(x.small, y.small)
	case x.large == nil:
		return -1
	case y.large == nil:
		return 1
	}
	return x.large.Cmp(y.large)
}

// endsIn0Or5 uses that a word's base leaves 1 when divided by 5.
func (x nat) endsIn0Or5() bool {
	sum := x.small % 5
	if x.large != nil {
		for _, word := range x.large.Bits() {
			sum += uint64(word % 5)
		}
	}
	return sum%5 == 0
}

// log10 estimates the logarithm of an x that is not zero.
func (x nat) log10() float64 {
	if x.large == nil {
		return math.Log10(float64(x.small))
	}
	words := x.large.Bits()
	top := math.Ldexp(float64(words[len(words)-1]), bits.UintSize) + float64(words[len(words)-2])
	return math.Log10(top) + float64(len(words)-2)*bits.UintSize*(math.Ln2/math.Ln10)
}

// keep records a failure, and stands in a 1 for its result so that nothing divides by zero.
func (c *Calc) keep(n *big.Int, err error) *big.Int {
	if c.Err == nil {
		c.Err = err
	}
	if c.Err != nil {
		return big.NewInt(1)
	}
	return n
}

// apply runs a function of bigmath, unless one has failed.
func (c *Calc) apply(op func(m *meter.Meter, x, y *big.Int) (*big.Int, error), x, y *big.Int) *big.Int {
	if c.Err != nil {
		return c.keep(nil, nil)
	}
	return c.keep(op(c.Meter, x, y))
}

func (c *Calc) plus(x, y nat) nat {
	if sum, carry := bits.Add64(x.small, y.small, 0); carry == 0 && x.large == nil && y.large == nil {
		return nat{small: sum}
	}
	return natOf(c.apply(bigmath.Add, x.big(), y.big()))
}

// minus returns x - y, where y is no greater.
func (c *Calc) minus(x, y nat) nat {
	if x.large == nil {
		return nat{small: x.small - y.small}
	}
	return natOf(c.apply(bigmath.Sub, x.large, y.big()))
}

func (c *Calc) times(x, y nat) nat {
	if high, low := bits.Mul64(x.small, y.small); high == 0 && x.large == nil && y.large == nil {
		return nat{small: low}
	}
	return natOf(c.apply(bigmath.Mul, x.big(), y.big()))
}

func (c *Calc) quoRem(x, y nat) (quotient, remainder nat) {
	switch {
	case c.Err != nil:
		return one, one
	case x.large == nil && y.large == nil:
		return nat{small: x.small / y.small}, nat{small: x.small % y.small}
	}
	q, r, err := bigmath.QuoRem(c.Meter, x.big(), y.big())
	return natOf(c.keep(q, err)), natOf(c.keep(r, err))
}

var smallPowers = [...]uint64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19}

const tabledPowers = 256

var largePowers = sync.OnceValue(func() *[tabledPowers]*big.Int {
	powers := [tabledPowers]*big.Int{big.NewInt(1)}
	for i := 1; i < tabledPowers; i++ {
		powers[i] = new(big.Int).Mul(powers[i-1], big.NewInt(10))
	}
	return &powers
})

func (c *Calc) pow10(n int64) nat {
	switch {
	case c.Err != nil:
		return one
	case n < int64(len(smallPowers)):
		return nat{small: smallPowers[n]}
	case n < tabledPowers:
		return nat{large: largePowers()[n]}
	}
	return natOf(c.keep(bigmath.Pow10(c.Meter, int(min(n, math.MaxInt)))))
}

// scale returns x with n more zeros.
func (c *Calc) scale(x nat, n int64) nat {
	if n == 0 || x.isZero() {
		return x
	}
	return c.times(x, c.pow10(n))
}

// split cuts off the last n digits.
func (c *Calc) split(x nat, n int64) (high, low nat) {
	if n >= c.digits(x) {
		return nat{}, x
	}
	return c.quoRem(x, c.pow10(n))
}

// digits counts the digits of x. Zero has one.
func (c *Calc) digits(x nat) int64 {
	if x.large == nil {
		n := bits.Len64(x.small) * 1233 >> 12
		if x.small >= smallPowers[n] {
			n++
		}
		return int64(max(n, 1))
	}
	n := int64(x.large.BitLen()) * 1233 >> 12
	if n >= 200 { // the estimate above drifts
		estimate := x.log10()
		if n = int64(math.Round(estimate)); math.Abs(estimate-float64(n)) > estimate*1e-14 {
			return int64(estimate) + 1
		}
	}
	if x.compare(c.pow10(n)) >= 0 {
		n++
	}
	return n
}

// stripZeros removes up to limit zeros from the end of a number that is not zero.
func (c *Calc) stripZeros(x Number, limit int64) Number {
	if x.coefficient.isOdd() || !x.coefficient.endsIn0Or5() {
		return x
	}
	limit = min(limit, c.digits(x.coefficient)-1)
	for step := limit; step > 0 && c.Err == nil; {
		if high, low := c.split(x.coefficient, step); low.isZero() {
			x.coefficient, x.Exponent, limit = high, x.Exponent+step, limit-step
		} else {
			limit = step - 1
		}
		step = (limit + 1) / 2
	}
	return x
}
