package bigmath

import (
	"math"
	"math/big"

	"github.com/capy/capy/vm/internal/algo/checked"
	"github.com/capy/capy/vm/internal/meter"
)

// divCost estimates the operations in dividing a words by b words.
func divCost(a, b int) int { return mulCost(max(a-b+1, 1), b+2) * 2 }

// QuoRem returns x / y rounded towards zero, and the remainder. y is not zero.
func QuoRem(m *meter.Meter, x, y *big.Int) (q, r *big.Int, err error) {
	if err := reserve(m, 2*words(x)); err != nil {
		return nil, nil, err
	}
	if cost := divCost(words(x), words(y)); cost <= stepCost {
		return divideAtOnce(m, x, y, cost)
	}
	defer m.ReleaseScratch(m.ScratchMark())
	if err := m.Scratch(checked.Size(words(x), 3*wordBytes)); err != nil {
		return nil, nil, err
	}
	if q, r, err = divideInSteps(m, Abs(x), Abs(y)); err != nil {
		return nil, nil, err
	}
	if x.Sign() != y.Sign() {
		q.Neg(q)
	}
	if x.Sign() < 0 {
		r.Neg(r)
	}
	return q, compact(r), nil
}

func divideAtOnce(m *meter.Meter, x, y *big.Int, cost int) (q, r *big.Int, err error) {
	if err := m.Tick(cost); err != nil {
		return nil, nil, err
	}
	q, r = new(big.Int).QuoRem(x, y, new(big.Int))
	return q, compact(r), nil
}

// DivMod returns x / y rounded down, and a remainder with the sign of y, which
// is not zero.
func DivMod(m *meter.Meter, x, y *big.Int) (q, r *big.Int, err error) {
	q, r, err = QuoRem(m, x, y)
	if err != nil || r.Sign() == 0 || r.Sign() == y.Sign() {
		return q, r, err
	}
	r, err = Add(m, r, y)
	return q.Sub(q, big.NewInt(1)), r, err
}

// Mod returns the remainder of DivMod.
func Mod(m *meter.Meter, x, y *big.Int) (*big.Int, error) {
	_, r, err := DivMod(m, x, y)
	return r, err
}

// divideInSteps divides numbers that are not negative.
func divideInSteps(m *meter.Meter, x, y *big.Int) (q, r *big.Int, err error) {
	size := words(x) - words(y)
	if cost := divCost(words(x), words(y)); cost <= stepCost || size < 4 {
		return divideAtOnce(m, x, y, cost)
	}
	if spare := words(y) - size - 2; spare > 0 {
		return divideByLeadingWords(m, x, y, spare)
	}
	// Long division, with digits of many words.
	digit := max(words(y)/2, stepCost/divCost(2*words(y), words(y))*words(y))
	digit = min(digit, (size+1)/2)
	quotient := make([]big.Word, size+1)
	at := (size - 1) / digit * digit
	for part := slice(x, at, words(x)); ; at -= digit {
		if q, r, err = divideInSteps(m, part, y); err != nil {
			return nil, nil, err
		}
		copy(quotient[at:], q.Bits())
		if at == 0 {
			return new(big.Int).SetBits(quotient), r, nil
		}
		next := make([]big.Word, digit+words(r))
		copy(next, x.Bits()[at-digit:at])
		copy(next[digit:], r.Bits())
		part = new(big.Int).SetBits(next)
	}
}

// divideByLeadingWords finds a short quotient without the low words of x and y,
// which leaves it at most one too large, and then corrects it.
func divideByLeadingWords(m *meter.Meter, x, y *big.Int, drop int) (q, r *big.Int, err error) {
	if q, r, err = divideInSteps(m, slice(x, drop, words(x)), slice(y, drop, words(y))); err != nil {
		return nil, nil, err
	}
	excess, err := mulInSteps(m, q, slice(y, 0, drop))
	if err != nil {
		return nil, nil, err
	}
	r.Lsh(r, uint(drop)*wordBits).Add(r, slice(x, 0, drop)).Sub(r, excess)
	for r.Sign() < 0 {
		r.Add(r, y)
		q.Sub(q, big.NewInt(1))
	}
	return q, r, m.Tick(words(x))
}

// SmallSqrt is Sqrt for a machine integer.
func SmallSqrt(n int64) int64 {
	root := uint64(math.Sqrt(float64(n))) + 1
	for root*root > uint64(n) {
		root--
	}
	return int64(root)
}

// Sqrt returns the square root, rounded down, of an x that is not negative.
func Sqrt(m *meter.Meter, x *big.Int) (*big.Int, error) {
	if x.IsInt64() {
		return big.NewInt(SmallSqrt(x.Int64())), reserve(m, 1)
	}
	// The root of the upper half is so close that one Newton step leaves it at
	// most one too large.
	shift := uint(x.BitLen()/4 - 1)
	upper, err := Rsh(m, x, uint64(2*shift))
	if err != nil {
		return nil, err
	}
	guess, err := Sqrt(m, upper)
	if err != nil {
		return nil, err
	}
	root, _, err := QuoRem(m, upper.Rsh(x, shift), guess)
	if err != nil {
		return nil, err
	}
	root.Add(root, guess.Lsh(guess, shift)).Rsh(root, 1)
	square, err := Mul(m, root, root)
	if err != nil {
		return nil, err
	}
	if square.Cmp(x) > 0 {
		root.Sub(root, big.NewInt(1))
	}
	return root, nil
}
