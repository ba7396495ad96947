// Package bigmath does big-integer arithmetic under a meter.
//
// A call into math/big cannot be interrupted, so each operation here reserves
// its memory, charges its estimated cost, and is cut into pieces of a few
// milliseconds. Operands are never changed. A result is new, and the caller's
// to change, unless its function says otherwise. Errors come from the meter.
package bigmath

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/capy/capy/vm/internal/algo/checked"
	"github.com/capy/capy/vm/internal/meter"
)

const (
	wordBits  = bits.UintSize
	wordBytes = wordBits / 8
	// headerBytes covers a big.Int and the spare words that math/big allocates.
	headerBytes = 64
	// karatsubaWords is about where math/big leaves schoolbook multiplication.
	karatsubaWords = 40
	// stepCost is the most, in operations, that one call into math/big may cost.
	stepCost = 1 << 19
	// MaxBytes is the size of the largest result. Even a sum or a shift is one
	// call into math/big, and must stay short.
	MaxBytes = 16 << 20
)

// Size returns the bytes that x keeps alive.
func Size(x *big.Int) int { return headerBytes/2 + cap(x.Bits())*wordBytes }

func words(x *big.Int) int { return len(x.Bits()) }

// reserve charges for a result of n words, and for one pass over it.
func reserve(m *meter.Meter, n int) error {
	size := checked.Size(n, wordBytes)
	if err := m.Reserve(headerBytes + size); err != nil || size <= MaxBytes {
		return err
	}
	return m.Refuse()
}

// Abs returns |x|, which shares the memory of x and must not be changed.
func Abs(x *big.Int) *big.Int {
	if x.Sign() >= 0 {
		return x
	}
	return new(big.Int).SetBits(x.Bits())
}

// slice returns the words from and up to to of |x|, sharing their memory.
func slice(x *big.Int, from, to int) *big.Int {
	w := x.Bits()
	to = min(to, len(w))
	return new(big.Int).SetBits(w[min(from, to):to:to])
}

// Add returns x + y.
func Add(m *meter.Meter, x, y *big.Int) (*big.Int, error) { return Linear(m, (*big.Int).Add, x, y) }

// Sub returns x - y.
func Sub(m *meter.Meter, x, y *big.Int) (*big.Int, error) { return Linear(m, (*big.Int).Sub, x, y) }

// Linear applies a method of big.Int that makes one pass over its operands,
// such as Or or Xor.
func Linear(m *meter.Meter, op func(z, x, y *big.Int) *big.Int, x, y *big.Int) (*big.Int, error) {
	if err := reserve(m, max(words(x), words(y))); err != nil {
		return nil, err
	}
	return compact(op(new(big.Int), x, y)), nil
}

// And returns x & y. A mask that is not negative costs only its own size.
func And(m *meter.Meter, x, y *big.Int) (*big.Int, error) {
	if x.Sign() >= 0 && y.Sign() >= 0 {
		size := min(words(x), words(y))
		x, y = slice(x, 0, size), slice(y, 0, size)
	}
	return Linear(m, (*big.Int).And, x, y)
}

// Neg returns -x.
func Neg(m *meter.Meter, x *big.Int) (*big.Int, error) {
	if err := reserve(m, words(x)); err != nil {
		return nil, err
	}
	return new(big.Int).Neg(x), nil
}

// Lsh returns x << n.
func Lsh(m *meter.Meter, x *big.Int, n uint64) (*big.Int, error) {
	if x.Sign() == 0 {
		return new(big.Int), nil
	}
	if err := reserve(m, words(x)+int(min(n/wordBits, math.MaxInt/2))); err != nil {
		return nil, err
	}
	return new(big.Int).Lsh(x, uint(n)), nil
}

// Rsh returns x >> n, rounded down.
func Rsh(m *meter.Meter, x *big.Int, n uint64) (*big.Int, error) {
	n = min(n, uint64(x.BitLen()))
	size := words(x)
	if x.Sign() >= 0 {
		size -= int(n / wordBits)
	}
	if err := reserve(m, size); err != nil {
		return nil, err
	}
	return compact(new(big.Int).Rsh(x, uint(n))), nil
}

// compact keeps a small result from pinning the large buffer it was made in.
func compact(x *big.Int) *big.Int {
	if cap(x.Bits()) > 2*words(x)+16 {
		return new(big.Int).Set(x)
	}
	return x
}

// mulCost estimates the operations in a product of a and b words.
func mulCost(a, b int) int {
	long, short := max(a, b), min(a, b)
	// Halving both operands leaves three products in place of four.
	perWord := short
	for ; short > karatsubaWords; short /= 2 {
		perWord -= perWord / 4
	}
	return checked.Size(long, perWord)/2 + 1
}

// Mul returns x * y.
func Mul(m *meter.Meter, x, y *big.Int) (*big.Int, error) {
	size, cost := words(x)+words(y), mulCost(words(x), words(y))
	if err := reserve(m, size); err != nil {
		return nil, err
	}
	if cost <= stepCost {
		if err := m.Tick(cost); err != nil {
			return nil, err
		}
		return new(big.Int).Mul(x, y), nil
	}
	defer m.ReleaseScratch(m.ScratchMark())
	if err := m.Scratch(checked.Size(size, 3*wordBytes)); err != nil {
		return nil, err
	}
	z, err := mulInSteps(m, Abs(x), Abs(y))
	if err == nil && x.Sign() != y.Sign() {
		z.Neg(z)
	}
	return z, err
}

// mulInSteps multiplies numbers that are not negative, by Karatsuba's method
// down to pieces that math/big does quickly.
func mulInSteps(m *meter.Meter, x, y *big.Int) (*big.Int, error) {
	if words(x) < words(y) {
		x, y = y, x
	}
	if cost := mulCost(words(x), words(y)); cost <= stepCost {
		if err := m.Tick(cost); err != nil {
			return nil, err
		}
		return new(big.Int).Mul(x, y), nil
	}
	product := make([]big.Word, words(x)+words(y))
	var err error
	if words(y) <= (words(x)+1)/2 {
		err = mulUneven(m, product, x, y)
	} else {
		err = mulHalves(m, product, x, y)
	}
	return new(big.Int).SetBits(product), err
}

// mulUneven multiplies a long x by a short y, a piece of x at a time.
func mulUneven(m *meter.Meter, product []big.Word, x, y *big.Int) error {
	piece := max(words(y), stepCost/mulCost(words(y), words(y))*words(y))
	piece = min(piece, (words(x)+1)/2)
	for at := 0; at < words(x); at += piece {
		part, err := mulInSteps(m, slice(x, at, at+piece), y)
		if err != nil {
			return err
		}
		addInto(product[at:], part)
	}
	return nil
}

func mulHalves(m *meter.Meter, product []big.Word, x, y *big.Int) error {
	half := (words(x) + 1) / 2
	xs := halves(x, half)
	ys := xs
	if x != y { // math/big squares faster than it multiplies
		ys = halves(y, half)
	}
	var parts [3]*big.Int
	for i := range parts {
		var err error
		if parts[i], err = mulInSteps(m, xs[i], ys[i]); err != nil {
			return err
		}
	}
	low, high, middle := parts[0], parts[1], parts[2]
	copy(product, low.Bits())
	copy(product[2*half:], high.Bits())
	addInto(product[half:], middle.Sub(middle.Sub(middle, low), high))
	return m.Tick(len(product))
}

// halves returns the low words of x, the high words, and their sum.
func halves(x *big.Int, half int) [3]*big.Int {
	low, high := slice(x, 0, half), slice(x, half, words(x))
	return [3]*big.Int{low, high, new(big.Int).Add(low, high)}
}

// addInto adds |x| to sum, which has room for the result.
func addInto(sum []big.Word, x *big.Int) {
	var carry, word uint
	for i, w := range x.Bits() {
		word, carry = bits.Add(uint(sum[i]), uint(w), carry)
		sum[i] = big.Word(word)
	}
	for i := words(x); carry != 0; i++ {
		word, carry = bits.Add(uint(sum[i]), 0, carry)
		sum[i] = big.Word(word)
	}
}

// Pow returns x ** n.
func Pow(m *meter.Meter, x *big.Int, n uint64) (*big.Int, error) {
	if n == 0 || x.BitLen() <= 1 && n%2 == 0 && x.Sign() != 0 {
		return big.NewInt(1), nil
	}
	if x.BitLen() <= 1 {
		return new(big.Int).Set(x), nil
	}
	// Refuse a result that cannot fit before working towards it.
	if err := reserve(m, int(min(Log2(x)*float64(n)/wordBits, math.MaxInt/4))); err != nil {
		return nil, err
	}
	twos := x.TrailingZeroBits()
	odd := new(big.Int).Rsh(x, twos)
	z := odd
	for bit := bits.Len64(n) - 2; bit >= 0; bit-- {
		var err error
		if z, err = Mul(m, z, z); err == nil && n>>bit&1 != 0 {
			z, err = Mul(m, z, odd)
		}
		if err != nil {
			return nil, err
		}
	}
	if twos == 0 {
		return z, nil
	}
	return Lsh(m, z, uint64(twos)*n)
}

// Pow10 returns 10 ** n, for an n that is not negative.
func Pow10(m *meter.Meter, n int) (*big.Int, error) { return Pow(m, big.NewInt(10), uint64(n)) }
