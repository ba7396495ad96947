package object

import (
	"math"
	"math/big"
	"math/bits"
)

// double is an int from 0 to 2**128 - 1. Hashes and generators that imitate
// machine words stay in that range, where arithmetic needs no loop.
type double struct{ high, low uint64 }

// asDouble takes an exact int. Words must have 64 bits.
func asDouble(v Value) (_ double, fits bool) {
	if v.IsInt() {
		return double{0, v.n}, v.Int64() >= 0
	}
	n := &(*BigInt)(v.Pointer()).value
	switch words := n.Bits(); len(words) {
	case 1:
		return double{0, uint64(words[0])}, n.Sign() > 0
	case 2:
		return double{uint64(words[1]), uint64(words[0])}, n.Sign() > 0
	}
	return double{}, false
}

func (t *Thread) intOfDouble(high, low uint64) Value {
	if high == 0 && low <= math.MaxInt64 {
		return Int64(int64(low))
	}
	b, room := t.allocBigInt(2)
	room[0], room[1] = big.Word(low), big.Word(high)
	b.value.SetBits(room)
	return ref(b)
}

// doubleBinary returns x op y, or Nil where that may be negative, larger than a double, or an error.
func (t *Thread) doubleBinary(op BinaryOp, x, y double) Value {
	var z double
	var excess uint64
	switch op {
	case OpAdd:
		z.low, excess = bits.Add64(x.low, y.low, 0)
		z.high, excess = bits.Add64(x.high, y.high, excess)
	case OpSub:
		z.low, excess = bits.Sub64(x.low, y.low, 0)
		z.high, excess = bits.Sub64(x.high, y.high, excess)
	case OpMul:
		z.high, z.low = bits.Mul64(x.low, y.low)
		excess = x.high | y.high
	case OpAnd:
		z = double{x.high & y.high, x.low & y.low}
	case OpOr:
		z = double{x.high | y.high, x.low | y.low}
	case OpXor:
		z = double{x.high ^ y.high, x.low ^ y.low}
	case OpLShift:
		z = double{x.low >> (64 - y.low), x.low << y.low}
		excess = x.high | y.high | y.low>>6
	case OpRShift:
		z = double{x.high >> y.low, x.low>>y.low | x.high<<(64-y.low) | x.high>>(y.low-64)}
		excess = y.high
	default:
		return Nil
	}
	if excess != 0 {
		return Nil
	}
	t.Spend(4)
	return t.intOfDouble(z.high, z.low)
}
