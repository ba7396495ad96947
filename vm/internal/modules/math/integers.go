package math

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/capy/capy/vm/internal/algo/bigmath"
	"github.com/capy/capy/vm/internal/object"
)

func defineIntegers(b *object.ModuleBuilder) {
	b.Function("gcd", "*integers", foldIntegers(0, gcd)).Quick = func(t *object.Thread, x, y, z object.Value) object.Value {
		if !x.IsInt() || !y.IsInt() || !z.IsNil() || x.Int64()|y.Int64() < 0 {
			return object.Nil
		}
		divisor, _ := gcd(t, x, y) // only a limit can fail, which the meter remembers
		return divisor
	}
	b.Function("lcm", "*integers", foldIntegers(1, lcm))
	b.Function("isqrt", "n, /", isqrt)
	b.Function("factorial", "n, /", factorial)
	b.Function("perm", "n, k=, /", perm)
	b.Function("comb", "n, k, /", comb)
}

// isNegative is for exactly an int.
func isNegative(n object.Value) bool {
	if n.IsInt() {
		return n.Int64() < 0
	}
	return n.AsBigInt().Sign() < 0
}

// foldIntegers combines the absolute values of any number of integers.
func foldIntegers(start int, combine object.BinaryFunc) object.Func {
	return func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		result, mark := object.Int(start), t.Mark()
		for _, v := range a {
			n, err := t.Index(v)
			if err == nil && isNegative(n) {
				n, err = t.Negate(n)
			}
			if err == nil {
				result, err = combine(t, result, n)
			}
			if err != nil {
				return object.Nil, err
			}
			t.Release(mark)
			t.Hold(result)
		}
		return result, nil
	}
}

func gcd(t *object.Thread, a, b object.Value) (object.Value, error) {
	switch {
	case a == object.Int(0):
		return b, t.Tick(1)
	case b == object.Int(0):
		return a, t.Tick(1)
	case !a.IsInt() || !b.IsInt():
		return t.BigResult(bigmath.GCD(&t.Meter, a.AsBigInt(), b.AsBigInt()))
	}
	// Stein's algorithm needs no division.
	x, y := uint64(a.Int64()), uint64(b.Int64())
	twos, cost := bits.TrailingZeros64(x|y), bits.Len64(x|y)/2
	for x >>= bits.TrailingZeros64(x); y != 0; {
		y >>= bits.TrailingZeros64(y)
		x, y = min(x, y), max(x, y)-min(x, y)
	}
	return object.Int64(int64(x << twos)), t.Tick(1 + cost)
}

func lcm(t *object.Thread, a, b object.Value) (object.Value, error) {
	common, err := gcd(t, a, b)
	if err != nil || common == object.Int(0) {
		return common, err
	}
	if b, err = t.IntBinary(object.OpFloorDiv, b, common); err != nil {
		return object.Nil, err
	}
	return t.IntBinary(object.OpMul, a, b)
}

func isqrt(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	n, err := t.Index(a[0])
	switch {
	case err != nil:
		return object.Nil, err
	case isNegative(n):
		return object.Nil, t.ValueErrorf("isqrt() argument must be nonnegative")
	case !n.IsInt():
		return t.BigResult(bigmath.Sqrt(&t.Meter, n.AsBigInt()))
	}
	return object.Int64(bigmath.SmallSqrt(n.Int64())), nil
}

func tooMany(t *object.Thread, what string) error {
	return t.Errorf(object.OverflowError, "%s not exceed %d", what, int64(math.MaxInt64))
}

func factorial(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	n, err := t.Index(a[0])
	switch {
	case err != nil:
		return object.Nil, err
	case isNegative(n):
		return object.Nil, t.ValueErrorf("factorial() not defined for negative values")
	case !n.IsInt():
		return object.Nil, tooMany(t, "factorial() argument should")
	}
	return countWays(t, n, n.Int64(), true)
}

// selection converts the arguments n and k, and returns n - k too.
func selection(t *object.Thread, a []object.Value) (n, k, rest object.Value, err error) {
	if n, err = t.Index(a[0]); err == nil {
		k, err = t.Index(a[1])
	}
	switch {
	case err != nil:
	case isNegative(n):
		err = t.ValueErrorf("n must be a non-negative integer")
	case isNegative(k):
		err = t.ValueErrorf("k must be a non-negative integer")
	default:
		rest, err = t.IntBinary(object.OpSub, n, k)
	}
	return n, k, rest, err
}

func perm(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	if a[1].IsAbsent() {
		return factorial(t, object.Nil, a)
	}
	n, k, rest, err := selection(t, a)
	switch {
	case err != nil || isNegative(rest):
		return object.Int(0), err
	case !k.IsInt():
		return object.Nil, tooMany(t, "k must")
	}
	return countWays(t, n, k.Int64(), true)
}

func comb(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	n, k, rest, err := selection(t, a)
	if err != nil || isNegative(rest) {
		return object.Int(0), err
	}
	if rest.IsInt() && (!k.IsInt() || rest.Int64() < k.Int64()) {
		k = rest
	}
	if !k.IsInt() {
		return object.Nil, tooMany(t, "min(n - k, k) must")
	}
	return countWays(t, n, k.Int64(), false)
}

// countWays counts the ways to choose k of n things.
func countWays(t *object.Thread, n object.Value, k int64, ordered bool) (object.Value, error) {
	if n.IsInt() {
		if ways, ok := countFewWays(uint64(n.Int64()), uint64(k), ordered); ok {
			return t.NewUint64(ways), t.Tick(int(k))
		}
	}
	var ways *big.Int
	var err error
	if ordered {
		ways, err = bigmath.Perm(&t.Meter, n.AsBigInt(), uint64(k))
	} else {
		ways, err = bigmath.Comb(&t.Meter, n.AsBigInt(), uint64(k))
	}
	return t.BigResult(ways, err)
}

// countFewWays gives up on overflow, which comes within 64 steps.
func countFewWays(n, k uint64, ordered bool) (uint64, bool) {
	ways := uint64(1)
	for i := range k {
		high, low := bits.Mul64(ways, n-i)
		if high != 0 {
			return 0, false
		}
		if ways = low; !ordered {
			ways /= i + 1
		}
	}
	return ways, true
}
