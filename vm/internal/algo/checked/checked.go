// Package checked is machine arithmetic that notices overflow. A function that
// can overflow reports whether its result fits, and the result means nothing if
// it does not. It imports nothing of ours, so that the meter can use it, and all
// but Pow must stay small enough to inline.
package checked

import (
	"math"
	"math/bits"

	"golang.org/x/exp/constraints"
)

// Add returns x + y.
func Add[T constraints.Signed](x, y T) (T, bool) {
	z := x + y
	return z, (z^x)&(z^y) >= 0
}

// Sub returns x - y.
func Sub[T constraints.Signed](x, y T) (T, bool) {
	z := x - y
	return z, (z^x)&(x^y) >= 0
}

// Mul returns x * y.
func Mul[T constraints.Signed](x, y T) (T, bool) {
	a, b := int64(x), int64(y)
	high, low := bits.Mul64(uint64(a), uint64(b))
	return T(low), int64(high)-a>>63&b-b>>63&a == int64(low)>>63 && int64(T(low)) == int64(low)
}

// AppendDigit returns 10*n + digit. Neither may be negative.
func AppendDigit(n, digit int) (int, bool) { return n*10 + digit, n <= (math.MaxInt-digit)/10 }

// DivMod returns x / y rounded down, and the remainder. A zero y gives no result.
func DivMod(x, y int64) (q, r int64, ok bool) {
	if y == 0 || y == -1 && x == math.MinInt64 {
		return 0, 0, false
	}
	if q, r = x/y, x%y; r != 0 && r^y < 0 {
		return q - 1, r + y, true
	}
	return q, r, true
}

// Pow returns x to the power n. A negative n gives no result.
func Pow(x, n int64) (int64, bool) {
	z, ok := int64(1), n >= 0 && (n < 64 || -1 <= x && x <= 1)
	for ; ok && n > 0; n >>= 1 {
		if n&1 != 0 {
			z, ok = Mul(z, x)
		}
		if ok && n > 1 {
			x, ok = Mul(x, x)
		}
	}
	return z, ok
}

// MulUpTo returns x * y, or limit if that is less. None may be negative.
func MulUpTo[T constraints.Integer](x, y, limit T) T {
	if high, low := bits.Mul64(uint64(x), uint64(y)); high == 0 && low <= uint64(limit) {
		return T(low)
	}
	return limit
}

// Size returns count * size. If that overflows, it returns a size that the meter
// refuses, and that can still be added to. A negative factor gives zero.
func Size(count, size int) int { return MulUpTo(max(count, 0), max(size, 0), math.MaxInt/2) }
