package object

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/capy/capy/vm/internal/algo/bigmath"
)

// Most integers that outgrow int64 do so by a word or two, in hashes and
// generators, or meet only small operands, as a factorial does. These functions
// work on their words, and write the result where it is to stay.

// maxLinearWords bounds the operands, so that each operation takes a short time.
const maxLinearWords = 512

// loopedWords is the size up to which a loop of ours beats a call into math/big.
const loopedWords = 12

// intOfWords returns the int with a copy of a magnitude, which may have leading zeros.
func (t *Thread) intOfWords(isNegative bool, words []big.Word) Value {
	for len(words) > 0 && words[len(words)-1] == 0 {
		words = words[:len(words)-1]
	}
	if small := smallOfWords(isNegative, words); !small.IsNil() {
		return small
	}
	b, room := t.allocBigInt(len(words))
	if len(words) <= 2 {
		room[0], room[len(room)-1] = words[0], words[len(room)-1]
	} else {
		copy(room, words)
	}
	return t.finishInt(b, isNegative, room)
}

// smallOfWords returns the int of a magnitude without leading zeros if that fits int64, or Nil.
func smallOfWords(isNegative bool, words []big.Word) Value {
	if len(words) > 64/bits.UintSize {
		return Nil
	}
	var size uint64
	for i, word := range words {
		size |= uint64(word) << (i * bits.UintSize & 63)
	}
	switch {
	case isNegative && size <= 1<<63:
		return Int64(-int64(size))
	case size <= math.MaxInt64:
		return Int64(int64(size))
	}
	return Nil
}

// finishInt finishes b, given its own room, which may have leading zeros.
func (t *Thread) finishInt(b *BigInt, isNegative bool, room []big.Word) Value {
	words := b.value.SetBits(room).Bits()
	if len(words) <= 64/bits.UintSize {
		if small := smallOfWords(isNegative, words); !small.IsNil() {
			return small
		}
	}
	if cap(room) > 2*len(words)+2 {
		return t.intOfWords(isNegative, words) // a short result must not keep the room of long operands
	}
	if isNegative {
		b.value.Neg(&b.value)
	}
	return ref(b)
}

// wordsOf returns the sign and magnitude of an exact int, using room for a small one.
func wordsOf(v Value, room *[1]big.Word) (isNegative bool, words []big.Word) {
	if !v.IsInt() {
		n := &(*BigInt)(v.Pointer()).value
		return n.Sign() < 0, n.Bits()
	}
	n := v.Int64()
	room[0] = big.Word(max(n, -n))
	return n < 0, room[:]
}

// WordBinary returns a op b for two exact ints, or Nil if it takes more than a pass over short ones.
func (t *Thread) WordBinary(op BinaryOp, a, b Value) Value {
	if !FastPaths || bits.UintSize != 64 {
		return Nil
	}
	if x, fits := asDouble(a); fits {
		if y, fits := asDouble(b); fits {
			if result := t.doubleBinary(op, x, y); !result.IsNil() {
				return result
			}
		}
	}
	return t.passOverWords(op, a, b)
}

func (t *Thread) passOverWords(op BinaryOp, a, b Value) Value {
	var roomX, roomY [1]big.Word
	negativeX, x := wordsOf(a, &roomX)
	negativeY, y := wordsOf(b, &roomY)
	if len(x) > maxLinearWords || len(y) > maxLinearWords {
		return Nil
	}
	t.Spend(4 + (len(x)+len(y))>>1)
	if max(len(x), len(y)) > loopedWords && (op == OpAdd || op == OpSub || op == OpMul && min(len(x), len(y)) == 1) {
		return t.longPass(op, a, b, max(len(x), len(y))+1)
	}
	switch op {
	case OpAdd, OpSub:
		if negativeY = negativeY != (op == OpSub); isSmaller(x, y) {
			x, y, negativeX, negativeY = y, x, negativeY, negativeX
		}
		if negativeX == negativeY {
			return t.addWords(negativeX, x, y)
		}
		return t.subtractWords(negativeX, x, y)
	case OpMul:
		if len(x) < len(y) {
			x, y = y, x
		}
		if len(y) <= 2 || len(x) <= shortWords {
			return t.multiplyWords(negativeX != negativeY, x, y)
		}
	case OpFloorDiv, OpMod, OpDivMod:
		if !negativeX && !negativeY {
			return t.divideWords(op, x, y)
		}
	case OpAnd, OpOr, OpXor:
		if !negativeX && !negativeY {
			return t.combineWords(op, x, y)
		}
	case OpLShift, OpRShift:
		if !negativeX && !negativeY && len(y) == 1 && y[0] < maxLinearWords*bits.UintSize {
			return t.shiftWords(op, x, uint(y[0]))
		}
	}
	return Nil
}

// longPass uses the faster loops of math/big, which work in the room that they are given.
func (t *Thread) longPass(op BinaryOp, a, b Value, room int) Value {
	s := t.numberState()
	x, y := load(a, &s.x), load(b, &s.y)
	result, words := t.allocBigInt(room)
	var z big.Int
	switch z.SetBits(words[:0]); op {
	case OpAdd:
		z.Add(x, y)
	case OpSub:
		z.Sub(x, y)
	default:
		z.Mul(x, y)
	}
	if size := len(z.Bits()); size > 0 && &z.Bits()[0] != &words[0] {
		copy(words, z.Bits()) // a leaf must point only into itself
	}
	return t.finishInt(result, z.Sign() < 0, words[:len(z.Bits())])
}

func isSmaller(x, y []big.Word) bool {
	if len(x) != len(y) {
		return len(x) < len(y)
	}
	top := len(x) - 1
	for top > 0 && x[top] == y[top] {
		top--
	}
	return x[top] < y[top]
}

// addWords and subtractWords need x >= y.
func (t *Thread) addWords(isNegative bool, x, y []big.Word) Value {
	b, z := t.allocBigInt(len(x) + 1)
	var sum, carry uint
	for i, word := range y {
		sum, carry = bits.Add(uint(x[i]), uint(word), carry)
		z[i] = big.Word(sum)
	}
	for i := len(y); i < len(x); i++ {
		sum, carry = bits.Add(uint(x[i]), 0, carry)
		z[i] = big.Word(sum)
	}
	z[len(x)], z = big.Word(carry), z[:len(x)+int(carry)]
	return t.finishInt(b, isNegative, z)
}

func (t *Thread) subtractWords(isNegative bool, x, y []big.Word) Value {
	b, z := t.allocBigInt(len(x))
	var difference, borrow uint
	for i, word := range x {
		var other big.Word
		if i < len(y) {
			other = y[i]
		}
		difference, borrow = bits.Sub(uint(word), uint(other), borrow)
		z[i] = big.Word(difference)
	}
	return t.finishInt(b, isNegative, z)
}

func (t *Thread) multiplyWords(isNegative bool, x, y []big.Word) Value {
	b, z := t.allocBigInt(len(x) + len(y))
	for j, factor := range y {
		row, carry := z[j:][:len(x)+1], uint(0)
		for i, word := range x {
			high, low := bits.Mul(uint(word), uint(factor))
			low, over := bits.Add(low, uint(row[i]), 0)
			high, _ = bits.Add(high, 0, over)
			low, over = bits.Add(low, carry, 0)
			carry, _ = bits.Add(high, 0, over)
			row[i] = big.Word(low)
		}
		row[len(x)] = big.Word(carry)
	}
	return t.finishInt(b, isNegative, z)
}

// divideWords returns Nil for a divisor that is zero, or has several words and divides a long x.
func (t *Thread) divideWords(op BinaryOp, x, y []big.Word) Value {
	if len(y) > 1 {
		return t.divideByWords(op, x, y)
	}
	divisor, rest := uint(y[0]), uint(0)
	switch {
	case divisor == 0:
		return Nil
	case op == OpMod:
		for i := len(x) - 1; i >= 0; i-- {
			_, rest = bits.Div(rest, uint(x[i]), divisor)
		}
		return t.intOfDouble(0, uint64(rest))
	}
	b, z := t.allocBigInt(len(x))
	for i := len(x) - 1; i >= 0; i-- {
		var quotient uint
		quotient, rest = bits.Div(rest, uint(x[i]), divisor)
		z[i] = big.Word(quotient)
	}
	if op == OpDivMod {
		return t.NewPair(t.finishInt(b, false, z), t.intOfDouble(0, uint64(rest)))
	}
	return t.finishInt(b, false, z)
}

func (t *Thread) divideByWords(op BinaryOp, x, y []big.Word) Value {
	switch top := len(y) - 1; {
	case isSmaller(x, y):
		return t.divisionResult(op, nil, x)
	case op == OpDivMod || top > 1 || y[0] != 0 || y[top]&(y[top]-1) != 0:
	case op == OpMod:
		return t.intOfDouble(uint64(x[1]&(y[1]-1)), uint64(x[0]))
	default:
		return t.shiftWords(OpRShift, x, uint(bits.UintSize+bits.TrailingZeros(uint(y[1]))))
	}
	if len(x) > bigmath.ShortWords {
		return Nil
	}
	var room [bigmath.ShortWords + 1]big.Word
	t.Spend(len(x) * len(y) >> 1)
	quotient, remainder := bigmath.QuoRemShort(&room, x, y)
	return t.divisionResult(op, quotient, remainder)
}

func (t *Thread) divisionResult(op BinaryOp, quotient, remainder []big.Word) Value {
	switch op {
	case OpFloorDiv:
		return t.intOfWords(false, quotient)
	case OpMod:
		return t.intOfWords(false, remainder)
	}
	return t.NewPair(t.intOfWords(false, quotient), t.intOfWords(false, remainder))
}

func (t *Thread) combineWords(op BinaryOp, x, y []big.Word) Value {
	if len(x) < len(y) {
		x, y = y, x
	}
	if op == OpAnd && len(y) == 1 {
		return t.intOfDouble(0, uint64(x[0]&y[0]))
	} else if op == OpAnd {
		x = x[:len(y)]
	}
	b, z := t.allocBigInt(len(x))
	for i, word := range x {
		switch {
		case i >= len(y):
		case op == OpAnd:
			word &= y[i]
		case op == OpOr:
			word |= y[i]
		default:
			word ^= y[i]
		}
		z[i] = word
	}
	return t.finishInt(b, false, z)
}

func (t *Thread) shiftWords(op BinaryOp, x []big.Word, count uint) Value {
	whole, part := int(count/bits.UintSize), count%bits.UintSize
	if op == OpLShift {
		t.Spend(whole >> 1)
		b, z := t.allocBigInt(len(x) + whole + 1)
		bigmath.ShiftUp(z[whole:], x, part)
		return t.finishInt(b, false, z)
	}
	if whole >= len(x) {
		return Int(0)
	}
	x = x[whole:]
	b, z := t.allocBigInt(len(x))
	bigmath.ShiftDown(z, x, part)
	return t.finishInt(b, false, z)
}
