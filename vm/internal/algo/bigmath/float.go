package bigmath

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/capy/capy/vm/internal/meter"
)

const (
	mantissaBits = 53
	minExponent  = -1074 // of the smallest float
	maxExponent  = 1024  // of the first power of two that is too large
)

// leadingBits returns top and shift such that |x| is top << shift and a
// remainder. The lowest bit of top is also set if there is a remainder.
func leadingBits(x *big.Int) (top uint64, shift int) {
	shift = max(x.BitLen()-64, 0)
	for i, w := range x.Bits()[shift/wordBits:] {
		if at := i*wordBits - shift%wordBits; at < 0 {
			top |= uint64(w) >> -at
		} else {
			top |= uint64(w) << at
		}
	}
	if shift > 0 && x.TrailingZeroBits() < uint(shift) {
		top |= 1
	}
	return top, shift
}

// Frexp returns the nearest float to x as a fraction of size from 0.5 up to 1,
// and a power of two of any size.
func Frexp(x *big.Int) (fraction float64, exponent int) {
	top, shift := leadingBits(x)
	fraction, exponent = math.Frexp(float64(top))
	return float64(x.Sign()) * fraction, exponent + shift
}

// Log2 estimates the logarithm of |x|, for sizing results.
func Log2(x *big.Int) float64 {
	fraction, exponent := Frexp(x)
	// A chord under the curve, unlike math.Log2, is the same on every platform.
	return float64(exponent-2) + float64(2*math.Abs(fraction))
}

// Float64 returns the nearest float to x, and whether it is finite.
func Float64(x *big.Int) (float64, bool) {
	if x.BitLen() > maxExponent {
		return math.Inf(x.Sign()), false
	}
	fraction, exponent := Frexp(x)
	return math.Ldexp(fraction, exponent), exponent <= maxExponent
}

// FromFloat returns a finite f, rounded towards zero.
func FromFloat(f float64) *big.Int {
	fraction, exponent := math.Frexp(f)
	if exponent <= mantissaBits {
		return big.NewInt(int64(f))
	}
	z := big.NewInt(int64(fraction * (1 << mantissaBits)))
	return z.Lsh(z, uint(exponent-mantissaBits))
}

// TrueDiv returns the nearest float to x / y, which is infinite if that is too
// large. y is not zero.
func TrueDiv(m *meter.Meter, x, y *big.Int) (float64, error) {
	sign := 1.0
	if (x.Sign() < 0) != (y.Sign() < 0) {
		sign = -1
	}
	size := x.BitLen() - y.BitLen()
	switch {
	case x.Sign() == 0 || size < minExponent-2:
		return math.Copysign(0, sign), nil
	case size > maxExponent:
		return math.Inf(int(sign)), nil
	}
	// Scale so that the quotient has two or three bits more than the result.
	shift := max(size-mantissaBits, minExponent) - 2
	var err error
	if shift < 0 {
		x, err = Lsh(m, x, uint64(-shift))
	} else {
		y, err = Lsh(m, y, uint64(shift))
	}
	if err != nil {
		return 0, err
	}
	q, r, err := QuoRem(m, x, y)
	if err != nil {
		return 0, err
	}
	top := q.Abs(q).Uint64()
	if r.Sign() != 0 {
		top |= 1
	}
	extra := max(bits.Len64(top)-mantissaBits, 2)
	top = (top + 1<<(extra-1) - 1 + top>>extra&1) >> extra // half to even
	return sign * math.Ldexp(float64(top), shift+extra), nil
}
