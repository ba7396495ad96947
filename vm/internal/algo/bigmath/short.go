package bigmath

import (
	"math/big"
	"math/bits"
)

// ShortWords is the longest dividend of QuoRemShort. Up to here, what math/big
// takes to set a division up outweighs its faster loops.
const ShortWords = 24

// QuoRemShort divides two magnitudes without leading zeros, where 2 <= len(y) <= len(x) <= ShortWords.
// It returns the quotient and the remainder in room. They may have leading zeros.
func QuoRemShort(room *[ShortWords + 1]big.Word, x, y []big.Word) (quotient, remainder []big.Word) {
	var scaled [ShortWords + 1]big.Word
	n, shift := len(y), uint(bits.LeadingZeros(uint(y[len(y)-1])))
	ShiftUp(scaled[:n+1], y, shift)
	ShiftUp(room[:len(x)+1], x, shift)
	// Each step empties the top word of its window, and leaves a word of the quotient there.
	for at := len(x) - n; at >= 0; at-- {
		room[at+n] = takeMultiple(room[at:at+n+1], scaled[:n])
	}
	ShiftDown(room[:n], room[:n], shift)
	return room[n : len(x)+1], room[:n]
}

// ShiftUp sets z, which has one more word, to x << shift, for less than a word's bits.
func ShiftUp(z, x []big.Word, shift uint) {
	var carry big.Word
	for i, word := range x {
		z[i], carry = word<<shift|carry, word>>(wordBits-shift)
	}
	z[len(x)] = carry
}

// ShiftDown sets z, which may be x, to x >> shift, for less than a word's bits. x must not be empty.
func ShiftDown(z, x []big.Word, shift uint) {
	top := len(x) - 1
	for i := range top {
		z[i] = x[i]>>shift | x[i+1]<<(wordBits-shift)
	}
	z[top] = x[top] >> shift
}

// takeMultiple takes from window, which has one more word than divisor, the largest
// multiple of divisor. The divisor's top bit is set, and the factor fits a word.
func takeMultiple(window, divisor []big.Word) big.Word {
	n := len(divisor)
	top, leading := uint(window[n]), uint(divisor[n-1])
	// The leading words give a factor that is at most two too large.
	factor := ^uint(0)
	if top < leading {
		factor, _ = bits.Div(top, uint(window[n-1]), leading)
	}
	var carry, borrow uint
	for i, word := range divisor {
		high, low := bits.Mul(uint(word), factor)
		low, over := bits.Add(low, carry, 0)
		low, borrow = bits.Sub(uint(window[i]), low, borrow)
		window[i], carry = big.Word(low), high+over
	}
	for top, borrow = bits.Sub(top, carry, borrow); borrow != 0; factor-- {
		var sum, over uint
		for i, word := range divisor {
			sum, over = bits.Add(uint(window[i]), uint(word), over)
			window[i] = big.Word(sum)
		}
		top, over = bits.Add(top, 0, over)
		borrow -= over
	}
	return big.Word(factor)
}
