package ucd

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

var (
	// decompositions holds the database's field, the NFD and the NFKD of a character.
	//go:embed data/decomposition.bin
	decompositions sparse
	// compositions holds, for a first character, each second one and their composite.
	//go:embed data/composition.bin
	compositions sparse
)

// Hangul syllables compose by arithmetic.
const (
	syllableBase = 0xAC00
	leadBase     = 0x1100
	vowelBase    = 0x1161
	tailBase     = 0x11A7
	leadCount    = 19
	vowelCount   = 21
	tailCount    = 28
)

func isSyllable(r rune) bool { return uint32(r-syllableBase) < leadCount*vowelCount*tailCount }

func splitSyllable(r rune) (lead, vowel, tail rune) {
	r -= syllableBase
	return r / (vowelCount * tailCount), r / tailCount % vowelCount, r % tailCount
}

func syllableJamo(r rune) string {
	lead, vowel, tail := splitSyllable(r)
	if tail == 0 {
		return string([]rune{leadBase + lead, vowelBase + vowel})
	}
	return string([]rune{leadBase + lead, vowelBase + vowel, tailBase + tail})
}

// Decomposition returns r's mapping as the database writes it, such as "<compat> 0020 0308".
func Decomposition(r rune) string {
	if isSyllable(r) {
		return strings.Trim(fmt.Sprintf("%04X", []rune(syllableJamo(r))), "[]")
	}
	return decompositions.field(r, 0)
}

// Form is a normal form.
type Form int

// The normal forms.
const (
	NFD Form = iota
	NFKD
	NFC
	NFKC
)

// Normalize returns s in the given form. Bytes that are not UTF-8, such as those
// of lone surrogates, stay as they are.
func Normalize(form Form, s string) string {
	s, _ = NormalizeCharged(form, s, func(int) error { return nil })
	return s
}

// NormalizeCharged is Normalize that calls charge before each small step, with
// the bytes that the step may allocate, and stops at its first error.
func NormalizeCharged(form Form, s string, charge func(bytes int) error) (string, error) {
	n := normalizer{composes: form >= NFC, starter: -1, charge: charge}
	for s != "" && n.err == nil {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == utf8.RuneError:
			n.flush()
			n.pay(2 * size)
			n.out.WriteString(s[:size])
		case isSyllable(r):
			n.addAll(syllableJamo(r))
		case has(r, decomposesFlag):
			n.addAll(decompositions.field(r, 1+int(form)%2))
		default:
			n.addAll(s[:size])
		}
		s = s[size:]
	}
	n.flush()
	return n.out.String(), n.err
}

// normalizer takes decomposed characters, and holds back a starter and the marks after it.
type normalizer struct {
	composes bool
	starter  rune
	marks    []rune
	out      strings.Builder
	charge   func(int) error
	err      error
}

func (n *normalizer) pay(bytes int) bool {
	if n.err == nil {
		n.err = n.charge(bytes)
	}
	return n.err == nil
}

func (n *normalizer) addAll(s string) {
	n.pay(2 * len(s))
	for _, r := range s {
		if Combining(r) != 0 {
			n.pay(4 * utf8.UTFMax)
			n.marks = append(n.marks, r)
			continue
		}
		n.settleMarks()
		if len(n.marks) > 0 || !n.combine(r) {
			n.write()
			n.starter = r
		}
	}
}

func (n *normalizer) flush() {
	n.settleMarks()
	n.write()
}

func (n *normalizer) write() {
	if n.starter >= 0 {
		n.out.WriteRune(n.starter)
	}
	for i := 0; i < len(n.marks) && n.pay(0); i++ {
		n.out.WriteRune(n.marks[i])
	}
	n.starter, n.marks = -1, n.marks[:0]
}

// settleMarks orders the marks and merges into the starter those that nothing blocks.
func (n *normalizer) settleMarks() {
	if len(n.marks) > 1 {
		n.sortMarks()
	}
	kept, blocked := n.marks[:0], 0
	for i := 0; i < len(n.marks) && n.pay(0); i++ {
		mark := n.marks[i]
		if class := Combining(mark); class == blocked || !n.combine(mark) {
			kept, blocked = append(kept, mark), class
		}
	}
	n.marks = kept
}

// sortMarks sorts by counting, which is stable, linear and can be interrupted.
func (n *normalizer) sortMarks() {
	var starts [257]int
	for i := 0; i < len(n.marks) && n.pay(0); i++ {
		starts[Combining(n.marks[i])+1]++
	}
	for class := 1; class < len(starts); class++ {
		starts[class] += starts[class-1]
	}
	for _, mark := range slices.Clone(n.marks) {
		if !n.pay(0) {
			return
		}
		class := Combining(mark)
		n.marks[starts[class]] = mark
		starts[class]++
	}
}

// combine merges r into the starter if the two have a composite.
func (n *normalizer) combine(r rune) bool {
	first := n.starter
	switch {
	case !n.composes || first < 0 || r < utf8.RuneSelf:
		return false
	case uint32(first-leadBase) < leadCount && uint32(r-vowelBase) < vowelCount:
		n.starter = syllableBase + ((first-leadBase)*vowelCount+r-vowelBase)*tailCount
		return true
	case isSyllable(first) && (first-syllableBase)%tailCount == 0 && tailBase < r && r < tailBase+tailCount:
		n.starter += r - tailBase
		return true
	}
	for pairs := compositions.get(first); pairs != ""; {
		second, i := utf8.DecodeRuneInString(pairs)
		composite, j := utf8.DecodeRuneInString(pairs[i:])
		if second == r {
			n.starter = composite
			return true
		}
		pairs = pairs[i+j:]
	}
	return false
}
