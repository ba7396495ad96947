package floatmath

import "math"

const (
	halfInfinity = 0x7c00
	halfNaN      = 0x7e00
	halfSign     = 0x8000
)

// HalfBits rounds f to IEEE 754 half precision. It reports false if that overflows.
func HalfBits(f float64) (uint64, bool) {
	sign := math.Float64bits(f) >> 48 & halfSign
	switch f = math.Abs(f); {
	case math.IsNaN(f):
		return sign | halfNaN, true
	case math.IsInf(f, 0):
		return sign | halfInfinity, true
	case f == 0:
		return sign, true
	}
	_, exponent := math.Frexp(f)
	exponent = max(exponent-1, -14)
	// The leading bit of the significand adds one to the exponent, as a carry does.
	n := uint64(exponent+14)<<10 + uint64(math.RoundToEven(math.Ldexp(f, 10-exponent)))
	return sign | n, n < halfInfinity
}

// FromHalfBits is the inverse of HalfBits.
func FromHalfBits(n uint64) float64 {
	exponent, fraction := int(n>>10&31), n&1023
	var f float64
	switch exponent {
	case 0:
		f = math.Ldexp(float64(fraction), -24)
	case 31:
		f = math.Float64frombits(0x7ff<<52 | fraction<<42)
	default:
		f = math.Ldexp(float64(1024+fraction), exponent-25)
	}
	if n&halfSign != 0 {
		return math.Copysign(f, -1)
	}
	return f
}
