package bigmath

import (
	"context"
	"errors"
	"math"
	"math/big"
	"math/rand"
	"testing"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/vm/internal/meter"
)

func unlimited() *meter.Meter { return meter.New(context.Background(), capability.Limits{}) }

// randomInt favours runs of ones and zeros, which is where carries go wrong.
func randomInt(r *rand.Rand, size int) *big.Int {
	w := make([]big.Word, size)
	style := r.Intn(3)
	for i := range w {
		if w[i] = big.Word(r.Uint64()); style > 0 && r.Intn(500) > 0 {
			w[i] = -big.Word(style - 1)
		}
	}
	w[size-1] = w[size-1]>>r.Intn(wordBits) | 1
	x := new(big.Int).SetBits(w)
	if r.Intn(2) == 0 {
		x.Neg(x)
	}
	return x
}

func checker(t *testing.T, name string, want *big.Int) func(*big.Int, error) {
	return func(got *big.Int, err error) {
		t.Helper()
		if err != nil || (got == nil) != (want == nil) || got != nil && got.Cmp(want) != 0 {
			t.Errorf("%s is wrong (error %v)", name, err)
		}
	}
}

func TestProductsAndQuotients(t *testing.T) {
	r, m := rand.New(rand.NewSource(1)), unlimited()
	for _, size := range [][2]int{{1, 1}, {3, 7}, {50, 20}, {5000, 4000}, {9000, 4400}, {9000, 8000}, {30000, 100}, {400000, 3}} {
		for range 4 {
			x, y := randomInt(r, size[0]), randomInt(r, size[1])
			checker(t, "Mul", new(big.Int).Mul(x, y))(Mul(m, x, y))
			checker(t, "square", new(big.Int).Mul(y, y))(Mul(m, y, y))
			q, rem, err := DivMod(m, x, y)
			checker(t, "DivMod", x)(q.Add(q.Mul(q, y), rem), err)
			if rem.CmpAbs(y) >= 0 || rem.Sign() == -y.Sign() {
				t.Errorf("remainder out of range at sizes %v", size)
			}
		}
	}
}

func TestShortDivision(t *testing.T) {
	r := rand.New(rand.NewSource(7))
	// These words make the guess at a quotient's word too large, or its leading words equal.
	edges := []big.Word{0, 1, 1 << (wordBits - 1), 1<<(wordBits-1) - 1, ^big.Word(0), ^big.Word(1)}
	pick := func(size int) *big.Int {
		words := make([]big.Word, size)
		for i := range words {
			if words[i] = big.Word(r.Uint64()); r.Intn(4) > 0 {
				words[i] = edges[r.Intn(len(edges))]
			}
		}
		words[size-1] = max(words[size-1], 1)
		return new(big.Int).SetBits(words)
	}
	for range 50_000 {
		size := 2 + r.Intn(ShortWords-1)
		x, y := pick(size), pick(2+r.Intn(size-1))
		var room [ShortWords + 1]big.Word
		quotient, remainder := QuoRemShort(&room, x.Bits(), y.Bits())
		want, wantRest := new(big.Int).QuoRem(x, y, new(big.Int))
		if new(big.Int).SetBits(quotient).Cmp(want) != 0 || new(big.Int).SetBits(remainder).Cmp(wantRest) != 0 {
			t.Fatalf("%x / %x gave %x and %x", x, y, quotient, remainder)
		}
	}
}

func TestRootsAndDigits(t *testing.T) {
	r, m := rand.New(rand.NewSource(2)), unlimited()
	for _, size := range []int{1, 2, 3, 5, 9, 259, 260, 261, 520, 1100, 3000} {
		x := Abs(randomInt(r, size))
		square := new(big.Int).Mul(x, x)
		checker(t, "Sqrt", x)(Sqrt(m, square))
		checker(t, "Sqrt below", new(big.Int).Sub(x, big.NewInt(1)))(Sqrt(m, square.Sub(square, big.NewInt(1))))
		for _, base := range []int{2, 8, 10, 16, 32} {
			if got, err := AppendDigits(m, nil, x, base); err != nil || string(got) != x.Text(base) {
				t.Errorf("digits of %d words in base %d are wrong (error %v)", size, base, err)
			}
			checker(t, "FromDigits", x)(FromDigits(m, x.Text(base), base))
		}
		checker(t, "FromDigits", x)(FromDigits(m, x.Text(36), 36))
	}
}

func TestPowersAndDivisors(t *testing.T) {
	r, m := rand.New(rand.NewSource(3)), unlimited()
	for x := int64(-12); x <= 12; x++ {
		for _, n := range []int64{0, 1, 2, 77} {
			checker(t, "Pow", new(big.Int).Exp(big.NewInt(x), big.NewInt(n), nil))(Pow(m, big.NewInt(x), uint64(n)))
		}
	}
	for _, size := range []int{1, 4, 150, 450, 500, 700} {
		x, n, modulus := randomInt(r, size+1), Abs(randomInt(r, 2)), Abs(randomInt(r, size))
		checker(t, "ModPow", new(big.Int).Exp(x, n, modulus))(ModPow(m, x, n, modulus))
		checker(t, "ModInverse", new(big.Int).ModInverse(x, modulus))(ModInverse(m, x, modulus))
		x.Mul(x, n)
		modulus = new(big.Int).Mul(modulus, n)
		checker(t, "GCD", new(big.Int).GCD(nil, nil, x, modulus))(GCD(m, x, modulus))
	}
}

func TestFloatsAreNearest(t *testing.T) {
	r, m := rand.New(rand.NewSource(4)), unlimited()
	for range 20000 {
		x, y := randomInt(r, 1+r.Intn(1200/wordBits)), randomInt(r, 1+r.Intn(1200/wordBits))
		want, _ := new(big.Rat).SetFrac(x, y).Float64()
		if got, err := TrueDiv(m, x, y); err != nil || got != want {
			t.Fatalf("%v / %v = %v, want %v", x, y, got, want)
		}
		want, _ = x.Float64()
		if got, ok := Float64(x); got != want || ok == math.IsInf(want, 0) {
			t.Fatalf("float(%v) = %v, want %v", x, got, want)
		}
	}
}

func TestLimitsInterruptLongOperations(t *testing.T) {
	r := rand.New(rand.NewSource(5))
	x, y := Abs(randomInt(r, 200000)), Abs(randomInt(r, 100000))
	const budget = 1 << 21
	for name, op := range map[string]func(*meter.Meter) (*big.Int, error){
		"Mul":    func(m *meter.Meter) (*big.Int, error) { return Mul(m, x, y) },
		"Mod":    func(m *meter.Meter) (*big.Int, error) { return Mod(m, x, y) },
		"Sqrt":   func(m *meter.Meter) (*big.Int, error) { return Sqrt(m, x) },
		"GCD":    func(m *meter.Meter) (*big.Int, error) { return GCD(m, x, y) },
		"ModPow": func(m *meter.Meter) (*big.Int, error) { return ModPow(m, big.NewInt(3), x, y) },
		"Pow":    func(m *meter.Meter) (*big.Int, error) { return Pow(m, x, math.MaxUint64) },
	} {
		m := meter.New(context.Background(), capability.Limits{MaxOps: budget, MaxMemory: 1 << 28})
		if _, err := op(m); err == nil || !errors.Is(err, m.Aborted()) || m.Ops() > budget+2*stepCost {
			t.Errorf("%s: error %v after %d operations", name, err, m.Ops())
		}
	}
}

func TestCombinatorics(t *testing.T) {
	for _, c := range [][2]int64{{0, 0}, {5, 5}, {40, 33}, {1000, 500}, {3000, 129}, {math.MaxInt64 - 1, 200}} {
		n, k := c[0], c[1]
		checker(t, "Perm", new(big.Int).MulRange(n-k+1, n))(Perm(unlimited(), big.NewInt(n), uint64(k)))
		checker(t, "Comb", new(big.Int).Binomial(n, k))(Comb(unlimited(), big.NewInt(n), uint64(k)))
	}
}
