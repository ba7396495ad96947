package floatmath

import (
	"math"
	"math/big"
	"math/rand"
	"testing"
)

func TestFmodMatchesGo(t *testing.T) {
	r := rand.New(rand.NewSource(2))
	for i := range 20000 {
		x, y := math.Float64frombits(r.Uint64()), math.Float64frombits(r.Uint64())
		if i%2 == 0 {
			x = y * float64(r.Int63()>>r.Intn(63))
		}
		if got, want := Fmod(x, y), math.Mod(x, y); got != want && !(math.IsNaN(got) && math.IsNaN(want)) {
			t.Fatalf("Fmod(%v, %v) = %v, want %v", x, y, got, want)
		}
	}
}

func TestRoundIsExact(t *testing.T) {
	r := rand.New(rand.NewSource(3))
	for range 20000 {
		x, places := float64(r.Int63()>>r.Intn(63)*5)/math.Pow10(r.Intn(8)), r.Intn(16)-6
		scale := new(big.Rat).SetFloat64(math.Pow10(max(places, -places)))
		if places < 0 {
			scale.Inv(scale)
		}
		q := new(big.Rat).SetFloat64(x)
		q.Mul(q, scale).Add(q, big.NewRat(1, 2))
		whole := new(big.Int).Div(q.Num(), q.Denom())
		if q.IsInt() {
			whole.SetBit(whole, 0, 0)
		}
		want, _ := q.Quo(q.SetInt(whole), scale).Float64()
		if got := Round(x, places); got != want {
			t.Fatalf("Round(%v, %d) = %v, want %v", x, places, got, want)
		}
	}
}
