package deflate

import (
	"math/bits"
	"slices"
)

// code gives each symbol a word, with its bits reversed for writing. It stops at the last symbol in use.
type code struct{ lengths, words []int }

func codeOf(lengths []int) code {
	words, next := make([]int, len(lengths)), uint16(0)
	for length := 1; length <= 15; length++ {
		for i := range lengths {
			if lengths[i] == length {
				words[i] = int(bits.Reverse16(next) >> (16 - length))
				next++
			}
		}
		next <<= 1
	}
	return code{lengths, words}
}

func (c code) cost(counts []int) (total int) {
	for i, length := range c.lengths[:min(len(c.lengths), len(counts))] {
		total += length * counts[i]
	}
	return total
}

// node is a symbol, or with a symbol of -1 a pair of subtrees.
type node struct {
	symbol, weight, height, depth int
	parent                        *node
}

// queue is a binary heap. The order in which it gives up equal nodes decides the code,
// and container/heap would break ties otherwise than zlib.
type queue []*node

func (a *node) notAfter(b *node) bool {
	return a.weight < b.weight || a.weight == b.weight && a.height <= b.height
}

func (q queue) sink(at int) {
	for child := 2*at + 1; child < len(q); at, child = child, 2*child+1 {
		if child+1 < len(q) && q[child+1].notAfter(q[child]) {
			child++
		}
		if q[at].notAfter(q[child]) {
			return
		}
		q[at], q[child] = q[child], q[at]
	}
}

// leaves returns the symbols in use, padded to the two that a code needs, and the last of them.
func leaves(counts []int) (q queue, last int) {
	last = -1
	for i, count := range counts {
		if count > 0 {
			q, last = append(q, &node{symbol: i, weight: count}), i
		}
	}
	for len(q) < 2 {
		spare := 0
		if last < 2 {
			last++
			spare = last
		}
		q = append(q, &node{symbol: spare, weight: 1})
	}
	return q, last
}

// bestCode returns a Huffman code with no word longer than limit.
func bestCode(counts []int, limit int) code {
	q, last := leaves(counts)
	for at := len(q)/2 - 1; at >= 0; at-- {
		q.sink(at)
	}
	var lightestFirst []*node
	for len(q) > 1 {
		a := q[0]
		q[0], q = q[len(q)-1], q[:len(q)-1]
		q.sink(0)
		b := q[0]
		q[0] = &node{symbol: -1, weight: a.weight + b.weight, height: max(a.height, b.height) + 1}
		a.parent, b.parent, lightestFirst = q[0], q[0], append(lightestFirst, a, b)
		q.sink(0)
	}
	lengths, perLength, tooDeep := make([]int, last+1), make([]int, limit+1), 0
	for _, n := range slices.Backward(lightestFirst) {
		if n.depth = n.parent.depth + 1; n.depth > limit {
			n.depth = limit
			tooDeep++
		}
		if n.symbol >= 0 {
			lengths[n.symbol] = n.depth
			perLength[n.depth]++
		}
	}
	if tooDeep == 0 {
		return codeOf(lengths)
	}
	// Each round makes room for two such nodes, by giving a shallower leaf a sibling.
	for ; tooDeep > 0; tooDeep -= 2 {
		length := limit - 1
		for perLength[length] == 0 {
			length--
		}
		perLength[length]--
		perLength[length+1] += 2
		perLength[limit]--
	}
	length := limit
	for _, n := range lightestFirst {
		if n.symbol >= 0 {
			for perLength[length] == 0 {
				length--
			}
			lengths[n.symbol] = length
			perLength[length]--
		}
	}
	return codeOf(lengths)
}
