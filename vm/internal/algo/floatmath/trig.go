package floatmath

import (
	"math"
	"math/bits"
)

// tiny is a size below which x*x vanishes beside one.
const tiny = 0x1p-27

// reduce returns a finite x >= 0 as so many quarter turns and a rest within pi/4.
func reduce(x float64) (quarters int, rest pair) {
	if x > 1<<30 {
		return reduceLarge(x)
	}
	k := nearestMultiple(x, 2/math.Pi)
	second, secondLo := TwoProduct(k, halfPiLo)
	hi, lo := TwoSum(fma(k, -halfPiHi, x), -second)
	return int(k), orderedSum(hi, fma(k, -halfPiRest, lo-secondLo))
}

// reduceLarge multiplies x by the 192 bits of 2/pi that decide the result
// (Payne and Hanek's method).
func reduceLarge(x float64) (quarters int, rest pair) {
	b := math.Float64bits(x)
	mantissa, start := b&(1<<52-1)|1<<52, uint(b>>52)-1075+62
	window := func(i uint) uint64 {
		return twoOverPi[start/64+i]<<(start%64) | twoOverPi[start/64+i+1]>>(64-start%64)
	}
	carry, low := bits.Mul64(mantissa, window(2))
	top, middle := bits.Mul64(mantissa, window(1))
	middle, carry = bits.Add64(middle, carry, 0)
	top += mantissa*window(0) + carry
	// The two highest bits count quarter turns, and the others are a signed fraction.
	quarters = int((top + 1<<61) >> 62)
	hi, lo := TwoSum(mul(float64(int64(top<<2)>>12), 0x1p-52), mul(float64(top&1023<<42|middle>>22), 0x1p-104))
	lo = fma(float64(middle<<42|low>>22), 0x1p-168, lo)
	return quarters, orderedSum(hi, lo).times(pair{halfPiHi, halfPiLo})
}

// sine returns the sine of so many quarter turns and a rest within pi/4.
func sine(quarters int, rest pair) pair {
	if rest.hi < 0 {
		quarters, rest = 2-quarters, rest.neg()
	}
	k := nearestMultiple(rest.hi, 128)
	t, entry := fma(k, -1.0/128, rest.hi), &sinCosTable[int(k)]
	value, slope := entry[0], entry[1]
	if quarters&1 != 0 {
		value, slope = entry[1], entry[0].neg()
	}
	t2 := t * t
	sinTail := fma(t*t2, fma(t2, fma(t2, -1.0/5040, 1.0/120), -1.0/6), rest.lo)
	cosTail := fma(t2, fma(t2, fma(t2, -1.0/720, 1.0/24), -0.5), -t*rest.lo)
	step, stepLo := TwoProduct(slope.hi, t)
	p := orderedSum(value.hi, step)
	p.lo = fma(value.hi, cosTail, fma(slope.hi, sinTail, fma(slope.lo, t, value.lo)+stepLo+p.lo))
	if quarters&2 != 0 {
		return p.neg()
	}
	return p
}

// flip returns y, negated if x is negative.
func flip(y, x float64) float64 {
	return math.Float64frombits(math.Float64bits(y) ^ math.Float64bits(x)&(1<<63))
}

// Sin returns the sine of x.
func Sin(x float64) float64 {
	switch {
	case !IsFinite(x):
		return NaN()
	case math.Abs(x) < tiny:
		return x
	}
	return flip(sine(reduce(math.Abs(x))).rounded(), x)
}

// Cos returns the cosine of x.
func Cos(x float64) float64 {
	if !IsFinite(x) {
		return NaN()
	}
	quarters, rest := reduce(math.Abs(x))
	return sine(quarters+1, rest).rounded()
}

// Tan returns the tangent of x.
func Tan(x float64) float64 {
	switch {
	case !IsFinite(x):
		return NaN()
	case math.Abs(x) < tiny:
		return x
	}
	quarters, rest := reduce(math.Abs(x))
	sin, cos := sine(quarters, rest), sine(quarters+1, rest)
	return flip(orderedSum(sin.hi, sin.lo).over(orderedSum(cos.hi, cos.lo)).rounded(), x)
}

// angle returns the direction of the point (x, y), for coordinates that are not
// negative and are far from overflow. If mirrored, x counts as negative.
func angle(y, x pair, mirrored bool) float64 {
	steep := y.hi > x.hi
	if steep {
		x, y = y, x
	}
	// Turn the point back by the nearest angle in the table.
	ratio := y.over(x)
	k := nearestMultiple(ratio.hi, 64)
	c := mul(k, 1.0/64)
	scale := fma(c, ratio.hi, 1)
	var t pair
	t.hi, t.lo = TwoSum(ratio.hi-c, ratio.lo)
	t = t.over(pair{scale, fma(c, ratio.lo, fma(c, ratio.hi, 1-scale))})
	t2, base := t.hi*t.hi, atanTable[int(k)]
	a := orderedSum(base.hi, t.hi)
	a.lo = fma(t.hi*t2, fma(t2, fma(t2, fma(t2, 1.0/9, -1.0/7), 1.0/5), -1.0/3), a.lo+base.lo+t.lo)
	if steep {
		a = pair{halfPiHi, halfPiLo}.minus(a)
	}
	if mirrored {
		a = pair{2 * halfPiHi, 2 * halfPiLo}.minus(a)
	}
	return a.rounded()
}

// Atan returns the arc tangent of x.
func Atan(x float64) float64 { return Atan2(x, 1) }

// Atan2 returns the direction of the point (x, y).
func Atan2(y, x float64) float64 {
	if x != x || y != y {
		return NaN()
	}
	rise, run := math.Abs(y), math.Abs(x)
	switch larger := max(rise, run); {
	case larger > math.MaxFloat64:
		rise, run = oneIfInfinite(rise), oneIfInfinite(run)
	case larger == 0:
		run = 1
	case x > 0 && rise < run*0x1p-60:
		return y / x
	case larger > 0x1p500:
		rise, run = mul(rise, 0x1p-500), mul(run, 0x1p-500)
	case larger < 0x1p-500:
		rise, run = mul(rise, 0x1p500), mul(run, 0x1p500)
	}
	return math.Copysign(angle(pair{rise, 0}, pair{run, 0}, math.Signbit(x)), y)
}

func oneIfInfinite(x float64) float64 {
	if IsFinite(x) {
		return 0
	}
	return 1
}

// otherLeg returns the square root of 1 - x*x.
func otherLeg(x float64) pair {
	square, squareLo := TwoProduct(x, x)
	d := orderedSum(1, -square)
	if d = orderedSum(d.hi, d.lo-squareLo); d.hi == 0 {
		return pair{}
	}
	return d.sqrt()
}

// Asin returns the arc sine of x.
func Asin(x float64) float64 {
	if !(math.Abs(x) <= 1) {
		return NaN()
	}
	return math.Copysign(angle(pair{math.Abs(x), 0}, otherLeg(x), false), x)
}

// Acos returns the arc cosine of x.
func Acos(x float64) float64 {
	if !(math.Abs(x) <= 1) {
		return NaN()
	}
	return angle(otherLeg(x), pair{math.Abs(x), 0}, x < 0)
}
