package object

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"slices"

	"github.com/capy/capy/vm/internal/algo/bigmath"
	"github.com/capy/capy/vm/internal/algo/checked"
	"github.com/capy/capy/vm/internal/algo/numfmt"
)

// shortWords is the size up to which arithmetic on big integers has a fixed
// cost and works in the run's registers.
const shortWords = 8

// numberState is what a run keeps for its numbers.
type numberState struct {
	maxDigits int
	nans      uint32
	// x, y, z and rest are registers, which spare short operations their garbage.
	x, y, z, rest big.Int
}

func (t *Thread) numberState() *numberState {
	if t.numbers == nil {
		t.numbers = &numberState{maxDigits: numfmt.DefaultMaxDigits}
	}
	return t.numbers
}

// plainInt returns an integer as exactly an int, and other values unwrapped.
func plainInt(v Value) Value {
	if v = v.Unwrap(); v.IsBool() {
		return Int64(v.Int64())
	}
	return v
}

// load returns the number in an exact int, using register for a small one.
func load(v Value, register *big.Int) *big.Int {
	if b := v.exactBigInt(); b != nil {
		return &b.value
	}
	return register.SetInt64(v.Int64())
}

// copyInt returns the number in a register, in one allocation.
func (t *Thread) copyInt(z *big.Int) Value {
	if z.IsInt64() {
		return Int64(z.Int64())
	}
	return t.intOfWords(z.Sign() < 0, z.Bits())
}

// BigResult turns what a function of package bigmath returns into an int.
func (t *Thread) BigResult(n *big.Int, err error) (Value, error) {
	if err != nil {
		return Nil, err
	}
	return t.NewBigInt(n), nil
}

func (t *Thread) divisionByZero() error { return t.Errorf(ZeroDivisionError, "division by zero") }

func isDivision(op BinaryOp) bool {
	return op == OpTrueDiv || op == OpFloorDiv || op == OpMod || op == OpDivMod
}

// IntBinary returns a op b as int defines it, or NotImplemented unless both are integers.
func (t *Thread) IntBinary(op BinaryOp, a, b Value) (Value, error) {
	a, b = plainInt(a), plainInt(b)
	if FastPaths && a.IsInt() && b.IsInt() {
		if result := smallBinary(op, a.Int64(), b.Int64()); !result.IsNil() {
			return result, nil
		}
		if op == OpDivMod {
			if q, r, ok := checked.DivMod(a.Int64(), b.Int64()); ok {
				return t.NewPair(Int64(q), Int64(r)), nil
			}
		}
	} else if !a.IsInteger() || !b.IsInteger() {
		return NotImplemented, nil
	}
	if result := t.WordBinary(op, a, b); !result.IsNil() {
		return result, t.Tick(0)
	}
	if op == OpPow && a == Int(2) && b.IsInt() && b.Int64() >= 0 {
		if power := t.WordBinary(OpLShift, Int(1), b); !power.IsNil() {
			return power, t.Tick(0)
		}
	}
	if isDivision(op) && b == Int(0) {
		return Nil, t.divisionByZero()
	}
	s := t.numberState()
	x, y := load(a, &s.x), load(b, &s.y)
	switch {
	case op == OpPow && y.Sign() < 0:
		return t.FloatBinary(op, a, b)
	case op == OpPow:
		return t.intPow(x, y)
	case op == OpLShift || op == OpRShift:
		return t.intShift(op, x, y)
	case op == OpTrueDiv:
		return t.intTrueDiv(x, y)
	case FastPaths && len(x.Bits()) <= shortWords && len(y.Bits()) <= shortWords:
		return t.shortBinary(op, x, y), t.Tick(8)
	case FastPaths && isLinear(op, x, y):
		return t.shortBinary(op, x, y), t.Tick(8 + len(x.Bits()) + len(y.Bits()))
	}
	return t.longBinary(op, x, y)
}

// isLinear reports whether x op y takes one pass over operands that fit the registers.
func isLinear(op BinaryOp, x, y *big.Int) bool {
	const registerWords = 128
	long, short := max(len(x.Bits()), len(y.Bits())), min(len(x.Bits()), len(y.Bits()))
	return long <= registerWords && (short <= 2 || op != OpMul && !isDivision(op))
}

// smallBinary returns x op y, or Nil if that takes more than machine arithmetic.
func smallBinary(op BinaryOp, x, y int64) Value {
	var z int64
	ok := true
	switch op {
	case OpAdd:
		z, ok = checked.Add(x, y)
	case OpSub:
		z, ok = checked.Sub(x, y)
	case OpMul:
		z, ok = checked.Mul(x, y)
	case OpTrueDiv:
		if y != 0 && isExactFloat(x) && isExactFloat(y) {
			return Float(float64(x) / float64(y))
		}
		return Nil
	case OpFloorDiv:
		z, _, ok = checked.DivMod(x, y)
	case OpMod:
		_, z, ok = checked.DivMod(x, y)
	case OpPow:
		z, ok = checked.Pow(x, y)
	case OpLShift:
		z = x << uint64(y)
		ok = y >= 0 && z>>uint64(y) == x
	case OpRShift:
		z, ok = x>>uint64(y), y >= 0
	case OpAnd:
		z = x & y
	case OpOr:
		z = x | y
	case OpXor:
		z = x ^ y
	default:
		ok = false
	}
	if !ok {
		return Nil
	}
	return Int64(z)
}

// isExactFloat reports whether n is in the range where every integer is a float.
func isExactFloat(n int64) bool { return -1<<53 <= n && n <= 1<<53 }

func (t *Thread) shortBinary(op BinaryOp, x, y *big.Int) Value {
	z, rest := &t.numbers.z, &t.numbers.rest
	switch op {
	case OpAdd:
		return t.copyInt(z.Add(x, y))
	case OpSub:
		return t.copyInt(z.Sub(x, y))
	case OpMul:
		return t.copyInt(z.Mul(x, y))
	case OpAnd:
		return t.copyInt(z.And(x, y))
	case OpOr:
		return t.copyInt(z.Or(x, y))
	case OpXor:
		return t.copyInt(z.Xor(x, y))
	}
	if shift := y.TrailingZeroBits(); y.Sign() > 0 && y.BitLen() == int(shift)+1 {
		// A power of two, as in code that imitates machine words.
		z.Rsh(x, shift)
		rest.Sub(x, rest.Lsh(z, shift))
	} else if z.QuoRem(x, y, rest); rest.Sign() == -y.Sign() {
		rest.Add(rest, y)
		z.Sub(z, big.NewInt(1))
	}
	switch op {
	case OpFloorDiv:
		return t.copyInt(z)
	case OpMod:
		return t.copyInt(rest)
	}
	return t.NewTuple(t.copyInt(z), t.copyInt(rest))
}

func (t *Thread) longBinary(op BinaryOp, x, y *big.Int) (Value, error) {
	m := &t.Meter
	switch op {
	case OpAdd:
		return t.BigResult(bigmath.Add(m, x, y))
	case OpSub:
		return t.BigResult(bigmath.Sub(m, x, y))
	case OpMul:
		return t.BigResult(bigmath.Mul(m, x, y))
	case OpAnd:
		return t.BigResult(bigmath.And(m, x, y))
	case OpOr:
		return t.BigResult(bigmath.Linear(m, (*big.Int).Or, x, y))
	case OpXor:
		return t.BigResult(bigmath.Linear(m, (*big.Int).Xor, x, y))
	}
	q, r, err := bigmath.DivMod(m, x, y)
	switch {
	case err != nil || op == OpFloorDiv:
		return t.BigResult(q, err)
	case op == OpMod:
		return t.NewBigInt(r), nil
	}
	return t.NewTuple(t.NewBigInt(q), t.NewBigInt(r)), nil
}

func (t *Thread) intTrueDiv(x, y *big.Int) (Value, error) {
	f, err := bigmath.TrueDiv(&t.Meter, x, y)
	if err == nil && math.IsInf(f, 0) {
		err = t.Errorf(OverflowError, "integer division result too large for a float")
	}
	return Float(f), err
}

// saturated returns an n >= 0, or else the largest count of the same parity.
func saturated(n *big.Int) uint64 {
	if n.IsUint64() {
		return n.Uint64()
	}
	return math.MaxUint64 - 1 + uint64(n.Bit(0))
}

func (t *Thread) intPow(x, n *big.Int) (Value, error) {
	return t.BigResult(bigmath.Pow(&t.Meter, x, saturated(n)))
}

func (t *Thread) intShift(op BinaryOp, x, count *big.Int) (Value, error) {
	if count.Sign() < 0 {
		return Nil, t.ValueErrorf("negative shift count")
	}
	n, z := saturated(count), &t.numbers.z
	short := FastPaths && len(x.Bits()) <= shortWords && n <= shortWords*bits.UintSize
	switch {
	case op == OpRShift && short:
		return t.copyInt(z.Rsh(x, uint(n))), t.Tick(4)
	case op == OpRShift:
		return t.BigResult(bigmath.Rsh(&t.Meter, x, n))
	case short:
		return t.copyInt(z.Lsh(x, uint(n))), t.Tick(4)
	case x.Sign() != 0 && count.BitLen() > 66:
		return Nil, t.Errorf(OverflowError, "too many digits in integer")
	}
	return t.BigResult(bigmath.Lsh(&t.Meter, x, n))
}

func intPowMod(t *Thread, base, exponent, modulus Value) (Value, error) {
	base, exponent, modulus = plainInt(base), plainInt(exponent), plainInt(modulus)
	switch {
	case !base.IsInteger() || !exponent.IsInteger() || !modulus.IsInteger():
		return NotImplemented, nil
	case modulus == Int(0):
		return Nil, t.ValueErrorf("pow() 3rd argument cannot be 0")
	case FastPaths && base.IsInt() && exponent.IsInt() && modulus.IsInt() && exponent.Int64() >= 0 && modulus.Int64() > 0:
		_, x, _ := checked.DivMod(base.Int64(), modulus.Int64())
		n := uint64(exponent.Int64())
		return Int64(int64(smallPowMod(uint64(x), n, uint64(modulus.Int64())))), t.Tick(4 * bits.Len64(n))
	}
	x, n, size := base.AsBigInt(), exponent.AsBigInt(), bigmath.Abs(modulus.AsBigInt())
	if n.Sign() < 0 {
		var err error
		if x, err = bigmath.ModInverse(&t.Meter, x, size); err != nil {
			return Nil, err
		}
		if x == nil {
			return Nil, t.ValueErrorf("base is not invertible for the given modulus")
		}
	}
	z, err := bigmath.ModPow(&t.Meter, x, bigmath.Abs(n), size)
	if err == nil && z.Sign() != 0 && modulus.AsBigInt().Sign() < 0 {
		z, err = bigmath.Sub(&t.Meter, z, size)
	}
	return t.BigResult(z, err)
}

// smallPowMod returns x ** n % modulus, for an x below the modulus.
func smallPowMod(x, n, modulus uint64) uint64 {
	times := func(a, b uint64) uint64 {
		high, low := bits.Mul64(a, b)
		_, rest := bits.Div64(high, low, modulus)
		return rest
	}
	z := 1 % modulus
	for ; n > 0; n >>= 1 {
		if n&1 != 0 {
			z = times(z, x)
		}
		x = times(x, x)
	}
	return z
}

// intSign returns -1, 0 or 1 for an integer.
func intSign(v Value) int {
	if n, ok := v.AsInt64(); ok {
		return int(n>>63) | int(uint64(-n)>>63)
	}
	return v.AsBigInt().Sign()
}

// orderInts compares two integers.
func (t *Thread) orderInts(a, b Value) int {
	x, y := a.Unwrap().exactBigInt(), b.Unwrap().exactBigInt()
	switch {
	case x == nil && y == nil:
		return cmp.Compare(a.Unwrap().Int64(), b.Unwrap().Int64())
	case x == nil:
		return -y.value.Sign()
	case y == nil:
		return x.value.Sign()
	}
	t.Spend(min(len(x.value.Bits()), len(y.value.Bits())) / 2)
	return x.value.Cmp(&y.value)
}

// HashBigInt returns hash(n). It takes one pass over n, which the caller charges for.
func HashBigInt(n *big.Int) int64 {
	const turn = bits.UintSize % 61 // multiplying by a power of two rotates the 61 bits
	var hash uint64
	for _, word := range slices.Backward(n.Bits()) {
		hash = (hash<<turn&HashModulus | hash>>(61-turn) + uint64(word)&HashModulus + uint64(word)>>61) % HashModulus
	}
	return HashInt(int64(hash) * int64(n.Sign()))
}
