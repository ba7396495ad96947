package object

import (
	"cmp"
	"math"

	"github.com/capy/capy/vm/internal/algo/bigmath"
	"github.com/capy/capy/vm/internal/algo/floatmath"
)

// realOperand converts an integer or a float, and calls no method of it.
func (t *Thread) realOperand(v Value) (f float64, ok bool, err error) {
	switch v = v.Unwrap(); v.Kind() {
	case KindFloat:
		return v.Float(), true, nil
	case KindInt, KindBool:
		return float64(v.Int64()), true, nil
	case KindBigInt:
		if f, ok = bigmath.Float64(v.AsBigInt()); !ok {
			err = t.Errorf(OverflowError, "int too large to convert to float")
		}
	}
	return f, ok, err
}

// isPlainReal reports whether v is exactly an int or a float.
func isPlainReal(v Value) bool {
	return FastPaths && (v.IsInt() || v.IsFloat() || v.p.kind == KindBigInt)
}

// realBinary spares plain reals the search for their operator's slot.
func (t *Thread) realBinary(op BinaryOp, a, b Value) (Value, error) {
	if err := t.Tick(2); err != nil {
		return Nil, err
	}
	switch {
	case !a.IsFloat() && !b.IsFloat():
		return t.IntBinary(op, a, b)
	case op >= OpLShift && op <= OpXor:
		return NotImplemented, nil
	}
	return t.FloatBinary(op, a, b)
}

// FloatBinary returns a op b as float defines it, or NotImplemented unless both
// are integers or floats. op is one that float has.
func (t *Thread) FloatBinary(op BinaryOp, a, b Value) (Value, error) {
	x, ok, err := t.realOperand(a)
	if !ok {
		return NotImplemented, err
	}
	y, ok, err := t.realOperand(b)
	if !ok {
		return NotImplemented, err
	}
	switch op {
	case OpAdd:
		return Float(x + y), nil
	case OpSub:
		return Float(x - y), nil
	case OpMul:
		return Float(x * y), nil
	case OpPow:
		return t.floatPow(x, y)
	}
	switch {
	case y == 0:
		return Nil, t.divisionByZero()
	case op == OpTrueDiv:
		return Float(x / y), nil
	case op == OpFloorDiv:
		return Float(floatmath.FloorDiv(x, y)), nil
	case op == OpMod:
		return Float(floatmath.Mod(x, y)), nil
	}
	return t.NewTuple(Float(floatmath.FloorDiv(x, y)), Float(floatmath.Mod(x, y))), nil
}

func (t *Thread) floatPow(x, y float64) (Value, error) {
	const rangeErrno = 34
	z := floatmath.Pow(x, y)
	switch {
	case floatmath.IsFinite(z) || !floatmath.IsFinite(x) || !floatmath.IsFinite(y):
		return Float(z), nil
	case x == 0:
		return Nil, t.Errorf(ZeroDivisionError, "zero to a negative power")
	case z != z:
		return t.complexPow(complex(x, 0), complex(y, 0))
	}
	return Nil, t.NewException(OverflowError, Int(rangeErrno), t.NewStr("Numerical result out of range"))
}

// FloatToInt returns int(f).
func (t *Thread) FloatToInt(f float64) (Value, error) {
	switch {
	case math.Abs(f) < 1<<63:
		return Int64(int64(f)), nil
	case f != f:
		return Nil, t.ValueErrorf("cannot convert float NaN to integer")
	case math.IsInf(f, 0):
		return Nil, t.Errorf(OverflowError, "cannot convert float infinity to integer")
	}
	return t.NewBigInt(bigmath.FromFloat(f)), nil
}

// compareFloat returns x op other, exactly, or NotImplemented unless other is
// an integer or a float.
func compareFloat(x float64, other Value, op CompareOp) Value {
	y, isFloat := other.AsFloat()
	switch {
	case !isFloat && !other.IsInteger():
		return NotImplemented
	case x != x || isFloat && y != y:
		return Bool(op == OpNe)
	case isFloat:
		return Ordered(op, cmp.Compare(x, y))
	}
	n, isSmall := other.AsInt64()
	switch {
	case isSmall && isExactFloat(n):
		return Ordered(op, cmp.Compare(x, float64(n)))
	case math.IsInf(x, 0):
		return Ordered(op, cmp.Compare(x, 0))
	}
	// The integer is so large that a fraction of x cannot matter.
	return Ordered(op, bigmath.FromFloat(x).Cmp(other.AsBigInt()))
}

// HashFloat returns hash(f).
func (t *Thread) HashFloat(f float64) int64 {
	const infinityHash = 314159
	switch {
	case math.Abs(f) < 1<<63 && f == math.Trunc(f):
		return HashInt(int64(f))
	case f != f:
		return t.IdentityHash(Float(f))
	case math.IsInf(f, 0):
		return int64(math.Copysign(infinityHash, f))
	}
	// Modulo 2**61 - 1, multiplying by a power of two rotates the 61 bits.
	fraction, exponent := math.Frexp(math.Abs(f))
	mantissa, turn := uint64(fraction*(1<<53)), ((exponent-53)%61+61)%61
	hash := int64(mantissa<<turn&HashModulus | mantissa>>(61-turn))
	if f < 0 {
		hash = -hash
	}
	return HashInt(hash)
}

// nanSerialMask covers the bits of a NaN that a 32-bit float has no room for.
const nanSerialMask = 1<<29 - 1

// newFloat returns f as a float that a constructor made. A float's identity is
// its bits, and containers tell NaNs apart by identity, so each gets a serial number.
func (t *Thread) newFloat(f float64) Value {
	if f == f {
		return Float(f)
	}
	s := t.numberState()
	s.nans++
	return Float(math.Float64frombits(FloatBits(f) | uint64(s.nans&nanSerialMask)))
}

// FloatBits returns the bits of f for a script to see: without a NaN's serial number.
func FloatBits(f float64) uint64 {
	if bits := math.Float64bits(f); f == f || bits>>51&1 == 0 {
		return bits
	}
	return math.Float64bits(f) &^ nanSerialMask
}
