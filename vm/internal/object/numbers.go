package object

import (
	"math"
	"math/big"
)

// BigInt is an int that does not fit in int64. It never changes.
type BigInt struct {
	Header
	value big.Int
}

// Type returns int.
func (*BigInt) Type() *Type { return IntType }

// Walk counts the digits.
func (b *BigInt) Walk(w *Walker) { w.Bytes(8 * cap(b.value.Bits())) }

// NewBigInt returns n as an int, and takes n over. It charges after the fact.
func (t *Thread) NewBigInt(n *big.Int) Value {
	if n.IsInt64() {
		return Int64(n.Int64())
	}
	t.Charge(48 + 8*cap(n.Bits()))
	return ref(&BigInt{Header: Header{kind: KindBigInt}, value: *n})
}

// InternBigInt returns a shared int, for a constant.
func InternBigInt(n *big.Int) Value {
	if n.IsInt64() {
		return Int64(n.Int64())
	}
	return ref(&BigInt{Header: Header{kind: KindBigInt, flags: flagShared}, value: *n})
}

// NewUint64 returns n as an int.
func (t *Thread) NewUint64(n uint64) Value {
	if n <= math.MaxInt64 {
		return Int64(int64(n))
	}
	return t.NewBigInt(new(big.Int).SetUint64(n))
}

// IsInteger reports whether v is an int of any size, a bool, or an instance of
// a subclass of int.
func (v Value) IsInteger() bool {
	kind := v.Unwrap().Kind()
	return kind == KindInt || kind == KindBool || kind == KindBigInt
}

// AsInt64 returns the number in an integer that fits.
func (v Value) AsInt64() (int64, bool) {
	v = v.Unwrap()
	return v.Int64(), v.IsInt() || v.IsBool()
}

// AsBigInt returns the number in any integer, or nil. It must not be changed.
func (v Value) AsBigInt() *big.Int {
	if n, ok := v.AsInt64(); ok {
		return big.NewInt(n)
	}
	if b := v.Unwrap().exactBigInt(); b != nil {
		return &b.value
	}
	return nil
}

// AsFloat returns the number in a float or an instance of a subclass.
func (v Value) AsFloat() (float64, bool) {
	v = v.Unwrap()
	return v.Float(), v.IsFloat()
}

// Complex is a complex.
type Complex struct {
	Header
	Number complex128
}

// Type returns complex.
func (*Complex) Type() *Type { return ComplexType }

// NewComplex returns c as a complex.
func (t *Thread) NewComplex(c complex128) Value {
	t.Charge(24)
	return ref(&Complex{Number: c})
}

// HashModulus is the prime by which numbers of all types are reduced, so that
// equal numbers have equal hashes.
const HashModulus = 1<<61 - 1

// HashInt returns hash(n).
func HashInt(n int64) int64 {
	if uint64(n) < HashModulus {
		return n
	}
	if n %= HashModulus; n == -1 {
		return -2
	}
	return n
}

// ExactFloat returns a float, or an int or bool that a float holds exactly.
func (v Value) ExactFloat() (float64, bool) {
	if v.IsFloat() {
		return v.Float(), true
	}
	return float64(v.Int64()), (v.IsInt() || v.IsBool()) && uint64(v.Int64()+1<<53) <= 1<<54
}
