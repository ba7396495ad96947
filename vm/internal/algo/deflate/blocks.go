package deflate

import (
	"math/bits"
	"slices"
)

// token is a literal byte if distance is 0, and otherwise a match whose length is value.
type token struct{ value, distance uint16 }

// symbol is a member of an alphabet, with the extra bits that follow its code.
type symbol struct{ index, extra, extraBits int }

const (
	endOfBlock                       = 256
	literalAlphabet, distanceSymbols = 286, 30
	longestStored                    = 1<<16 - 1
	// lengthOrder is the order in which a block lists the code for code lengths.
	lengthOrder = "\x10\x11\x12\x00\x08\x07\x09\x06\x0a\x05\x0b\x04\x0c\x03\x0d\x02\x0e\x01\x0f"
)

// bucket splits n as the format does lengths and distances: each doubling has 1<<fineness symbols.
func bucket(n, fineness int) symbol {
	extraBits := max(bits.Len(uint(n))-1-fineness, 0)
	return symbol{extraBits<<fineness + n>>extraBits, n & (1<<extraBits - 1), extraBits}
}

func (t token) symbols() (first, distance symbol) {
	if t.distance == 0 {
		return symbol{index: int(t.value)}, symbol{}
	}
	first = bucket(int(t.value)-shortestMatch, 2)
	if first.index += endOfBlock + 1; t.value == longestMatch {
		first = symbol{index: literalAlphabet - 1}
	}
	return first, bucket(int(t.distance)-1, 1)
}

type blockWriter struct {
	emit    func([]byte)
	bytes   []byte
	pending uint64
	count   int
}

func (w *blockWriter) bits(value, count int) {
	w.pending |= uint64(value) << w.count
	for w.count += count; w.count >= 8; w.count -= 8 {
		w.bytes = append(w.bytes, byte(w.pending))
		w.pending >>= 8
	}
}

func (w *blockWriter) symbol(c code, s symbol) {
	w.bits(c.words[s.index], c.lengths[s.index])
	w.bits(s.extra, s.extraBits)
}

func (w *blockWriter) header(kind int, isLast bool) {
	w.emit(w.bytes)
	w.bytes = w.bytes[:0]
	if kind <<= 1; isLast {
		kind |= 1
	}
	w.bits(kind, 3)
}

func (w *blockWriter) alignAndEmit() {
	w.bits(0, -w.count&7)
	w.emit(w.bytes)
	w.bytes = w.bytes[:0]
}

func (w *blockWriter) stored(data string, isLast bool) {
	for more := true; more; more = data != "" {
		size := min(len(data), longestStored)
		w.header(0, isLast && size == len(data))
		w.alignAndEmit()
		w.bits(size, 16)
		w.bits(size^longestStored, 16)
		w.bytes, data = append(w.bytes, data[:size]...), data[size:]
	}
}

// block writes tokens, which stand for data, in the shortest of the three kinds of block.
func (w *blockWriter) block(tokens []token, data string, isLast bool) {
	literalCounts, distanceCounts, extraBits := make([]int, literalAlphabet), make([]int, distanceSymbols), 0
	literalCounts[endOfBlock] = 1
	for _, t := range tokens {
		first, distance := t.symbols()
		literalCounts[first.index]++
		distanceCounts[distance.index] += min(int(t.distance), 1)
		extraBits += first.extraBits + distance.extraBits
	}
	size := func(literals, distances code, tableBits int) int {
		return (3 + tableBits + literals.cost(literalCounts) + distances.cost(distanceCounts) + extraBits + 7) / 8
	}
	literals, distances := bestCode(literalCounts, 15), bestCode(distanceCounts, 15)
	table := describe(literals, distances)
	fixedLiterals, fixedDistances := fixedCodes()
	fixed, dynamic := size(fixedLiterals, fixedDistances, 0), size(literals, distances, table.bits)
	switch {
	case len(data)+4 <= min(fixed, dynamic):
		w.stored(data, isLast)
		return
	case fixed <= dynamic:
		w.header(1, isLast)
		literals, distances = fixedLiterals, fixedDistances
	default:
		w.header(2, isLast)
		w.bits(len(literals.lengths)-endOfBlock-1, 5)
		w.bits(len(distances.lengths)-1, 5)
		w.bits(len(table.listed)-4, 4)
		for _, length := range table.listed {
			w.bits(length, 3)
		}
		for _, run := range table.runs {
			w.symbol(table.code, run)
		}
	}
	for _, t := range tokens {
		first, distance := t.symbols()
		if w.symbol(literals, first); t.distance > 0 {
			w.symbol(distances, distance)
		}
	}
	w.symbol(literals, symbol{index: endOfBlock})
}

// fixedLengths returns those of the literal code of a fixed block.
func fixedLengths[T int | uint8]() []T {
	repeat := func(length T, count int) []T { return slices.Repeat([]T{length}, count) }
	return slices.Concat(repeat(8, 144), repeat(9, 112), repeat(7, 24), repeat(8, 8))
}

func fixedCodes() (literals, distances code) {
	return codeOf(fixedLengths[int]()), codeOf(slices.Repeat([]int{5}, distanceSymbols))
}

// codeTable is how a block describes its codes.
type codeTable struct {
	runs   []symbol
	code   code
	listed []int
	bits   int
}

func describe(literals, distances code) (table codeTable) {
	table.runs = append(runsOf(literals.lengths), runsOf(distances.lengths)...)
	counts := make([]int, len(lengthOrder))
	for _, run := range table.runs {
		counts[run.index]++
		table.bits += run.extraBits
	}
	table.code = bestCode(counts, 7)
	lengths := append(slices.Clone(table.code.lengths), make([]int, len(lengthOrder))...)
	for _, index := range []byte(lengthOrder) {
		table.listed = append(table.listed, lengths[index])
	}
	for len(table.listed) > 4 && table.listed[len(table.listed)-1] == 0 {
		table.listed = table.listed[:len(table.listed)-1]
	}
	table.bits += 5 + 5 + 4 + 3*len(table.listed) + table.code.cost(counts)
	return table
}

// runsOf spells code lengths with the symbols that repeat the last length or zero.
func runsOf(lengths []int) (runs []symbol) {
	for at := 0; at < len(lengths); {
		length, same := lengths[at], 1
		for same < 138 && at+same < len(lengths) && lengths[at+same] == length {
			same++
		}
		switch {
		case same < 3 || length != 0 && (at == 0 || lengths[at-1] != length):
			runs, same = append(runs, symbol{index: length}), 1
		case length != 0:
			same = min(same, 6)
			runs = append(runs, symbol{16, same - 3, 2})
		case same <= 10:
			runs = append(runs, symbol{17, same - 3, 3})
		default:
			runs = append(runs, symbol{18, same - 11, 7})
		}
		at += same
	}
	return runs
}
