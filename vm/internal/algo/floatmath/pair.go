// Package floatmath has the elementary functions. Exp, log, pow and trigonometry
// work from tables to about 68 bits and round once, so they give what CPython gets
// from glibc for nearly all arguments, and the same on every platform.
//
// Go may fuse x*y + z on some processors. Every product in those that feeds a sum
// is therefore written with fma or mul, which say how it is rounded.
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
