package bigmath

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/capy/capy/vm/internal/meter"
)

// leafFactors is the most factors that are multiplied one by one.
const leafFactors = 32

// Perm returns n * (n-1) * ... with k factors, for 0 <= k <= n.
func Perm(m *meter.Meter, n *big.Int, k uint64) (*big.Int, error) {
	// The factors average at least n/e, so a hopeless size is known at once.
	if err := reserve(m, int(min(float64(k)*float64(max(n.BitLen()-3, 0))/wordBits, math.MaxInt/4))); err != nil {
		return nil, err
	}
	return fallingProduct(m, n, k)
}

func fallingProduct(m *meter.Meter, n *big.Int, k uint64) (*big.Int, error) {
	switch {
	case k == 0:
		return big.NewInt(1), nil
	case k <= leafFactors && n.IsUint64():
		return wordProduct(n.Uint64(), k), m.Tick(leafFactors)
	case k == 1:
		return new(big.Int).Set(n), nil
	}
	return splitProduct(m, n, k, fallingProduct)
}

// splitProduct returns f(n, k/2) * f(n - k/2, k - k/2).
func splitProduct(m *meter.Meter, n *big.Int, k uint64, f func(*meter.Meter, *big.Int, uint64) (*big.Int, error)) (*big.Int, error) {
	upper, err := f(m, n, k/2)
	if err != nil {
		return nil, err
	}
	rest := new(big.Int).SetUint64(k / 2)
	lower, err := f(m, rest.Sub(n, rest), k-k/2)
	if err != nil {
		return nil, err
	}
	return Mul(m, upper, lower)
}

func wordProduct(n, k uint64) *big.Int {
	product, word := big.NewInt(1), uint64(1)
	var factor big.Int
	for i := range k {
		if high, _ := bits.Mul64(word, n-i); high != 0 {
			product.Mul(product, factor.SetUint64(word))
			word = 1
		}
		word *= n - i
	}
	return product.Mul(product, factor.SetUint64(word))
}

// Comb returns the ways to choose k of n things, for 0 <= k <= n. It is
// quickest if k is at most half of n.
func Comb(m *meter.Meter, n *big.Int, k uint64) (*big.Int, error) {
	whole := new(big.Int).SetUint64(k)
	if err := reserve(m, int(min(float64(k)*float64(n.BitLen()-whole.BitLen())/wordBits, math.MaxInt/4))); err != nil {
		return nil, err
	}
	var above, below *big.Int
	var err error
	if k <= 4*leafFactors {
		if above, err = fallingProduct(m, n, k); err == nil {
			below, err = fallingProduct(m, whole, k)
		}
	} else if above, err = splitProduct(m, n, k, Comb); err == nil {
		// Choosing in two rounds counts each choice once for each way to halve it.
		below, err = Comb(m, whole, k/2)
	}
	if err != nil {
		return nil, err
	}
	q, _, err := QuoRem(m, above, below)
	return q, err
}
