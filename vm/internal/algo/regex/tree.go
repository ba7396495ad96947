package regex

import (
	"math"

	"github.com/capy/capy/vm/internal/algo/checked"
)

const (
	// unbounded is the count of a repeat with no upper limit, and where widths saturate.
	unbounded = math.MaxInt64 >> 8
	// maxRepeat is the largest count, and the longest look behind, that Python takes.
	maxRepeat = math.MaxUint32 - 1
	nodeSize  = 128
)

type nodeKind uint8

const (
	nodeSequence nodeKind = iota
	nodeChar
	nodeSet
	nodeAnchor
	nodeAlternation
	nodeGroup
	nodeAtomic
	nodeRepeat
	nodeLook
	nodeBackref
	nodeCondition
)

type greed uint8

const (
	greedy greed = iota
	lazy
	possessive
)

// node is a parsed piece of a pattern, with the flags in force already applied.
type node struct {
	kind     nodeKind
	op       opcode   // of an anchor
	greed    greed    // of a repeat
	fold     foldMode // of a backreference
	negated  bool     // of a look
	behind   bool     // of a look
	char     rune
	group    int
	set      *charSet // of a set, and the word characters of a boundary
	min, max int64    // counts of a repeat
	subs     []*node

	minWidth, maxWidth int64 // in characters
}

// measure sets the node's widths from those of its children.
func (n *node) measure() {
	switch n.kind {
	case nodeChar, nodeSet:
		n.minWidth, n.maxWidth = 1, 1
	case nodeSequence, nodeGroup, nodeAtomic:
		for _, sub := range n.subs {
			n.minWidth = min(n.minWidth+sub.minWidth, unbounded)
			n.maxWidth = min(n.maxWidth+sub.maxWidth, unbounded)
		}
	case nodeAlternation, nodeCondition:
		n.minWidth = unbounded
		for _, sub := range n.subs {
			n.minWidth = min(n.minWidth, sub.minWidth)
			n.maxWidth = max(n.maxWidth, sub.maxWidth)
		}
	case nodeRepeat:
		n.minWidth = checked.MulUpTo(n.subs[0].minWidth, n.min, unbounded)
		n.maxWidth = checked.MulUpTo(n.subs[0].maxWidth, n.max, unbounded)
	}
}

// unwrap returns what stands inside sequences of one item.
func (n *node) unwrap() *node {
	for n.kind == nodeSequence && len(n.subs) == 1 {
		n = n.subs[0]
	}
	return n
}

// asSet returns the characters that n matches if it matches exactly one, else nil.
func (n *node) asSet() *charSet {
	switch n = n.unwrap(); n.kind {
	case nodeChar:
		return &charSet{ranges: []charRange{{n.char, n.char}}}
	case nodeSet:
		return n.set
	}
	return nil
}

// clampCount fits a count into an int. No subject is longer than the result.
func clampCount(n int64) int { return int(min(n, math.MaxInt/2)) }
