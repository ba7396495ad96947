// Package floatmath has the elementary functions, with the results that CPython
// gets from glibc for nearly all arguments, and the same on every platform.
//
// Where glibc rounds almost correctly (exp, log, pow, trigonometry), these work
// from tables to about 68 bits and round once. Where it does not (expm1, log1p,
// log10, the hyperbolics, cbrt, erf), a better result would be a different one,
// so these evaluate the same classical approximations.
//
// Go may fuse x*y + z on some processors. Every product that feeds a sum is
// therefore written with fma or mul, which say how it is rounded.
package floatmath

import "math"

func fma(x, y, z float64) float64 { return math.FMA(x, y, z) }

// mul returns x*y, rounded before it is used.
func mul(x, y float64) float64 { return float64(x * y) }

// NaN returns Python's float("nan"), which has no payload, unlike Go's.
func NaN() float64 { return math.Float64frombits(0x7ff8 << 48) }

// IsFinite reports whether x is neither infinite nor a NaN.
func IsFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// pair is the unevaluated sum of a float and a much smaller one.
type pair struct{ hi, lo float64 }

// TwoSum returns x + y and its rounding error.
func TwoSum(x, y float64) (sum, err float64) {
	sum = x + y
	part := sum - x
	return sum, (x - (sum - part)) + (y - part)
}

// TwoProduct returns x * y and its rounding error.
func TwoProduct(x, y float64) (product, err float64) {
	product = mul(x, y)
	return product, fma(x, y, -product)
}

// orderedSum adds exactly, if |x| >= |y| or x is zero.
func orderedSum(x, y float64) pair {
	sum := x + y
	return pair{sum, y - (sum - x)}
}

func (p pair) neg() pair { return pair{-p.hi, -p.lo} }

func (p pair) times(q pair) pair {
	hi, lo := TwoProduct(p.hi, q.hi)
	return pair{hi, fma(p.lo, q.hi, fma(p.hi, q.lo, lo))}
}

func (p pair) over(q pair) pair {
	hi := p.hi / q.hi
	return pair{hi, fma(-hi, q.lo, fma(-hi, q.hi, p.hi)+p.lo) / q.hi}
}

// minus subtracts a q that is no larger than p.
func (p pair) minus(q pair) pair {
	d := orderedSum(p.hi, -q.hi)
	return pair{d.hi, d.lo + (p.lo - q.lo)}
}

func (p pair) sqrt() pair {
	root := math.Sqrt(p.hi)
	return pair{root, (fma(-root, root, p.hi) + p.lo) / (root + root)}
}

func (p pair) rounded() float64 { return p.hi + p.lo }

// nearestMultiple returns x*scale rounded to a whole number under 2**51.
func nearestMultiple(x, scale float64) float64 {
	const shifter = 0x1.8p52
	return fma(x, scale, shifter) - shifter
}

// twoTo returns 2**k, for a k from -1022 to 1023.
func twoTo(k int) float64 { return math.Float64frombits(uint64(k+1023) << 52) }

// polynomial evaluates up to ten coefficients, the constant first, two at a time.
func polynomial(x float64, c ...float64) float64 {
	x2 := x * x
	x4 := x2 * x2
	powers := [...]float64{1, x2, x4, x4 * x2, x4 * x4}
	sum := c[0] + mul(x, c[1])
	for i := 2; i < len(c); i += 2 {
		term := c[i]
		if i+1 < len(c) {
			term += mul(x, c[i+1])
		}
		sum += mul(powers[i/2], term)
	}
	return sum
}
