package deflate

import "math/bits"

const longestWord, shortWord = 15, 9

// decoder reads the words of one Huffman code.
type decoder struct {
	// table has symbol<<4 | length for each run of bits that starts with a short word, and otherwise 0.
	table [1 << shortWord]uint16
	// counts has the number of words of each length, and symbols has theirs in order.
	counts  [longestWord + 1]uint16
	symbols [288]uint16
}

// reset reports whether the lengths make a code. As in zlib, it must be complete unless it has one word of one bit, or none.
func (d *decoder) reset(lengths []uint8) bool {
	*d = decoder{}
	for _, length := range lengths {
		d.counts[length]++
	}
	var nextWord, nextPlace [longestWord + 2]int
	free := 1
	for length := 1; length <= longestWord; length++ {
		count := int(d.counts[length])
		if free = free<<1 - count; free < 0 {
			return false
		}
		nextWord[length+1], nextPlace[length+1] = (nextWord[length]+count)<<1, nextPlace[length]+count
	}
	for symbol, length := range lengths {
		if length == 0 {
			continue
		}
		d.symbols[nextPlace[length]] = uint16(symbol)
		for at := int(bits.Reverse16(uint16(nextWord[length])) >> (16 - length)); length <= shortWord && at < len(d.table); at += 1 << length {
			d.table[at] = uint16(symbol)<<4 | uint16(length)
		}
		nextWord[length]++
		nextPlace[length]++
	}
	return free == 0 || int(d.counts[0]+d.counts[1]) == len(lengths)
}

// bitReader holds the next bits of the input. Its count goes below zero if more are taken than it has.
type bitReader struct {
	bits  uint64
	count int
}

func (r *bitReader) take(count int) int {
	value := int(r.bits & (1<<count - 1))
	r.bits, r.count = r.bits>>count, r.count-count
	return value
}

// noSymbol is beyond every alphabet.
const noSymbol = 1 << 10

func (r *bitReader) symbol(d *decoder) int {
	if entry := d.table[r.bits&(1<<shortWord-1)]; entry != 0 {
		r.take(int(entry & 15))
		return int(entry >> 4)
	}
	for length, rank, place := 1, 0, 0; length <= longestWord; length++ {
		count := int(d.counts[length])
		if rank = rank<<1 | r.take(1); rank < count {
			return int(d.symbols[place+rank])
		}
		rank, place = rank-count, place+count
	}
	return noSymbol
}

// unbucket is the inverse of bucket, and reads the extra bits.
func (r *bitReader) unbucket(index, fineness int) int {
	extraBits := max(index>>fineness-1, 0)
	return (index-extraBits<<fineness)<<extraBits + r.take(extraBits)
}
