package structs

import "math"

const (
	halfInfinity = 0x7c00
	halfNaN      = 0x7e00
	quietNaN     = 0x7ff8 << 48
	halfSign     = 0x8000
)

// floatBits rounds f to a float of size bytes. It reports false if that overflows.
func floatBits(f float64, size int) (uint64, bool) {
	switch size {
	case 2:
		return halfBits(f)
	case 4:
		return uint64(math.Float32bits(float32(f))), math.IsInf(f, 0) || !math.IsInf(float64(float32(f)), 0)
	}
	n := math.Float64bits(f)
	if n<<1>>33 == quietNaN>>32 {
		n &^= math.MaxUint32 // these bits only give a NaN its identity
	}
	return n, true
}

func halfBits(f float64) (uint64, bool) {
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

func floatFromBits(n uint64, size int) float64 {
	switch size {
	case 4:
		return float64(math.Float32frombits(uint32(n)))
	case 8:
		return math.Float64frombits(n)
	}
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
