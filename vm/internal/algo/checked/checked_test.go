package checked

import (
	"math"
	"math/big"
	"testing"
)

func TestEdgesAgreeWithBigInts(t *testing.T) {
	edges := []int64{math.MinInt64, math.MinInt64 + 1, -1 << 32, -3037000500, -7, -2, -1, 0, 1, 2, 9, 63, 3037000499, 3037000500, math.MaxInt64 / 10, 1 << 62, math.MaxInt64}
	for _, x := range edges {
		for _, y := range edges {
			check := func(name string, op func(x, y int64) (int64, bool), exact func(z, x, y *big.Int) *big.Int) {
				want := exact(new(big.Int), big.NewInt(x), big.NewInt(y))
				if got, ok := op(x, y); ok != want.IsInt64() || ok && got != want.Int64() {
					t.Errorf("%s(%d, %d) = %d, %t; want %v", name, x, y, got, ok, want)
				}
			}
			check("Add", Add, (*big.Int).Add)
			check("Sub", Sub, (*big.Int).Sub)
			check("Mul", Mul, (*big.Int).Mul)
			if 0 <= y && y < 64 {
				check("Pow", Pow, func(z, x, y *big.Int) *big.Int { return z.Exp(x, y, nil) })
			}
		}
	}
}

func TestNarrowTypesOverflowAtTheirOwnWidth(t *testing.T) {
	for x := math.MinInt8; x <= math.MaxInt8; x++ {
		for y := math.MinInt8; y <= math.MaxInt8; y++ {
			if got, ok := Mul(int8(x), int8(y)); ok != (int(got) == x*y) {
				t.Fatalf("Mul(%d, %d) = %d, %t", x, y, got, ok)
			}
		}
	}
}

func TestSizeSaturates(t *testing.T) {
	for _, c := range [][3]int{{3, 4, 12}, {-3, -4, 0}, {-1, 4, 0}, {math.MaxInt, 1, math.MaxInt / 2}, {math.MaxInt, math.MaxInt, math.MaxInt / 2}} {
		if got := Size(c[0], c[1]); got != c[2] {
			t.Errorf("Size(%d, %d) = %d, want %d", c[0], c[1], got, c[2])
		}
	}
}
