package structs

import (
	"math"

	"github.com/capy/capy/vm/internal/algo/floatmath"
)

const quietNaN = 0x7ff8 << 48

// floatBits rounds f to a float of size bytes. It reports false if that overflows.
func floatBits(f float64, size int) (uint64, bool) {
	switch size {
	case 2:
		return floatmath.HalfBits(f)
	case 4:
		return uint64(math.Float32bits(float32(f))), math.IsInf(f, 0) || !math.IsInf(float64(float32(f)), 0)
	}
	n := math.Float64bits(f)
	if n<<1>>33 == quietNaN>>32 {
		n &^= math.MaxUint32 // these bits only give a NaN its identity
	}
	return n, true
}

func floatFromBits(n uint64, size int) float64 {
	switch size {
	case 4:
		return float64(math.Float32frombits(uint32(n)))
	case 8:
		return math.Float64frombits(n)
	}
	return floatmath.FromHalfBits(n)
}
