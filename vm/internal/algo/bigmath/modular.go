package bigmath

import (
	"math/big"

	"github.com/capy/capy/vm/internal/algo/checked"
	"github.com/capy/capy/vm/internal/meter"
)

// gcdWords is the longest operand that math/big's quadratic GCD gets.
const gcdWords = 400

// ModPow returns x ** n % modulus, for n >= 0 and modulus > 0.
func ModPow(m *meter.Meter, x, n, modulus *big.Int) (*big.Int, error) {
	x, err := Mod(m, x, modulus)
	if err != nil {
		return nil, err
	}
	size := words(modulus)
	if cost := checked.Size(n.BitLen()+wordBits, checked.Size(size+4, size+4)); cost <= 4*stepCost {
		if err := m.Tick(cost); err != nil {
			return nil, err
		}
		return compact(new(big.Int).Exp(x, n, modulus)), reserve(m, size)
	}
	return modPowInSteps(m, x, n, modulus)
}

// modPowInSteps works through the exponent a hexadecimal digit at a time.
func modPowInSteps(m *meter.Meter, x, n, modulus *big.Int) (*big.Int, error) {
	const window = 4
	defer m.ReleaseScratch(m.ScratchMark())
	err := m.Scratch(checked.Size(words(modulus), wordBytes<<window))
	times := func(a, b *big.Int) *big.Int {
		if err == nil {
			a, err = Mul(m, a, b)
		}
		if err == nil {
			a, err = Mod(m, a, modulus)
		}
		return a
	}
	powers := append(make([]*big.Int, 0, 1<<window), big.NewInt(1), x)
	z := big.NewInt(1)
	for at := (n.BitLen() - 1) / window * window; at >= 0 && err == nil; at -= window {
		digit := 0
		for bit := window - 1; bit >= 0; bit-- {
			z, digit = times(z, z), digit<<1|int(n.Bit(at+bit))
		}
		for len(powers) <= digit {
			powers = append(powers, times(powers[len(powers)-1], x))
		}
		if digit != 0 {
			z = times(z, powers[digit])
		}
	}
	return z, err
}

// GCD returns the greatest common divisor of x and y, which is never negative.
func GCD(m *meter.Meter, x, y *big.Int) (*big.Int, error) {
	e := euclid{a: Abs(x), b: Abs(y)}
	if err := e.shrink(m); err != nil {
		return nil, err
	}
	return compact(new(big.Int).GCD(nil, nil, e.a, e.b)), nil
}

// ModInverse returns the inverse of x for a modulus > 0, or nil if it has none.
func ModInverse(m *meter.Meter, x, modulus *big.Int) (*big.Int, error) {
	x, err := Mod(m, x, modulus)
	if err != nil {
		return nil, err
	}
	e := euclid{a: modulus, b: x, u: new(big.Int), v: big.NewInt(1)}
	if err := e.shrink(m); err != nil {
		return nil, err
	}
	var s, t big.Int
	if new(big.Int).GCD(&s, &t, e.a, e.b).BitLen() != 1 {
		return nil, nil
	}
	inverse, err := combine(m, &s, e.u, &t, e.v)
	if err != nil {
		return nil, err
	}
	return Mod(m, inverse, modulus)
}

// euclid is a pair of numbers on the way to their greatest common divisor.
// Unless u is nil, u and v go through the same steps as a and b.
type euclid struct{ a, b, u, v *big.Int }

// shrink reduces the pair until math/big can finish it in one step, which it
// charges for.
func (e *euclid) shrink(m *meter.Meter) error {
	for e.b.Sign() != 0 && max(words(e.a), words(e.b)) > gcdWords {
		var err error
		if step, ok := leadingQuotients(e.a, e.b); ok {
			err = e.apply(m, step)
		} else {
			err = e.divide(m)
		}
		if err != nil {
			return err
		}
	}
	if err := reserve(m, 2*words(e.a)); err != nil {
		return err
	}
	return m.Tick(2 * (words(e.a) + 20) * words(e.b))
}

// divide takes one step of Euclid's algorithm.
func (e *euclid) divide(m *meter.Meter) error {
	q, r, err := QuoRem(m, e.a, e.b)
	if err != nil {
		return err
	}
	e.a, e.b = e.b, r
	if e.u != nil {
		r, err = combine(m, big.NewInt(1), e.u, q.Neg(q), e.v)
		e.u, e.v = e.v, r
	}
	return err
}

// matrix stands for several steps of Euclid's algorithm.
type matrix [2][2]int64

// leadingQuotients finds the steps that the leading bits of a and b determine,
// by Lehmer's method.
func leadingQuotients(a, b *big.Int) (matrix, bool) {
	step := matrix{{1, 0}, {0, 1}}
	if a.Cmp(b) < 0 {
		return step, false
	}
	shift := uint(a.BitLen() - 62)
	x, y := new(big.Int).Rsh(a, shift).Int64(), new(big.Int).Rsh(b, shift).Int64()
	for y+step[1][0] > 0 && y+step[1][1] > 0 {
		q := (x + step[0][0]) / (y + step[1][0])
		if q != (x+step[0][1])/(y+step[1][1]) {
			break
		}
		step = matrix{step[1], {step[0][0] - q*step[1][0], step[0][1] - q*step[1][1]}}
		x, y = y, x-q*y
	}
	return step, step[0][1] != 0
}

func (e *euclid) apply(m *meter.Meter, step matrix) (err error) {
	if e.a, e.b, err = step.times(m, e.a, e.b); err == nil && e.u != nil {
		e.u, e.v, err = step.times(m, e.u, e.v)
	}
	return err
}

func (s matrix) times(m *meter.Meter, x, y *big.Int) (first, second *big.Int, err error) {
	if first, err = combine(m, big.NewInt(s[0][0]), x, big.NewInt(s[0][1]), y); err == nil {
		second, err = combine(m, big.NewInt(s[1][0]), x, big.NewInt(s[1][1]), y)
	}
	return first, second, err
}

// combine returns s*x + t*y.
func combine(m *meter.Meter, s, x, t, y *big.Int) (*big.Int, error) {
	first, err := Mul(m, s, x)
	if err != nil {
		return nil, err
	}
	second, err := Mul(m, t, y)
	if err != nil {
		return nil, err
	}
	return first.Add(first, second), nil
}
