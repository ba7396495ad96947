package regex

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/capy/capy/internal/ucd"
	"github.com/capy/capy/vm/internal/meter"
)

const (
	rangeSize = 8
	// sortChunk is how many ranges are sorted between looks at the meter.
	sortChunk = 1 << 12
)

type charRange struct{ lo, hi rune }

// classes is a set of \d, \D, \s, \S, \w and \W: six bits for their ASCII
// meanings, then six for their Unicode ones.
type classes uint16

const (
	classLetters = "dDsSwW"
	// asciiNegations are the ASCII classes that hold every other character.
	asciiNegations classes = 0b101010
)

func classOf(letter rune, unicode bool) classes {
	for i, known := range classLetters {
		if known != letter {
			continue
		}
		if unicode {
			i += len(classLetters)
		}
		return 1 << i
	}
	return 0
}

func (c classes) contains(r rune) bool {
	for kind := 0; c != 0; kind, c = kind+1, c>>2 {
		if c&3 == 0 {
			continue
		}
		if in := inClass(kind, r); in && c&1 != 0 || !in && c&2 != 0 {
			return true
		}
	}
	return false
}

// inClass tests r against the kind'th pair of bits in classes.
func inClass(kind int, r rune) bool {
	switch kind {
	case 0:
		return '0' <= r && r <= '9'
	case 1:
		return r == ' ' || '\t' <= r && r <= '\r'
	case 2:
		return r == '_' || isASCIILetter(r) || '0' <= r && r <= '9'
	case 3:
		return ucd.IsDecimal(r)
	case 4:
		return ucd.IsSpace(r)
	}
	return r == '_' || ucd.IsAlnum(r)
}

// charSet is the characters that one step of a pattern accepts.
type charSet struct {
	ranges  []charRange // sorted and apart, once normalized
	classes classes
	fold    foldMode
	negated bool
}

func (s *charSet) add(item member) {
	if item.class != 0 {
		s.classes |= item.class
	} else {
		s.ranges = append(s.ranges, charRange{item.char, item.char})
	}
}

// unionOf returns one set for branches that are all plain sets, else nil.
func unionOf(branches []*node) *charSet {
	union := &charSet{}
	for i, branch := range branches {
		set := branch.asSet()
		// Big sets stay apart, or nested unions would copy them at every level.
		if set == nil || set.negated || i > 0 && set.fold != union.fold || len(set.ranges) > 64 {
			return nil
		}
		union.ranges = append(union.ranges, set.ranges...)
		union.classes |= set.classes
		union.fold = set.fold
	}
	return union
}

func (s *charSet) normalize(m *meter.Meter) (err error) {
	s.ranges, err = sortRanges(m, s.ranges)
	return err
}

// sortRanges sorts and joins ranges. It splits long lists, to look at the meter between parts.
func sortRanges(m *meter.Meter, ranges []charRange) ([]charRange, error) {
	if len(ranges) <= sortChunk {
		slices.SortFunc(ranges, func(a, b charRange) int { return cmp.Compare(a.lo, b.lo) })
		return mergeRanges(ranges[:0], ranges, nil), m.Tick(8 * len(ranges))
	}
	left, err := sortRanges(m, ranges[:len(ranges)/2])
	if err != nil {
		return nil, err
	}
	right, err := sortRanges(m, ranges[len(ranges)/2:])
	if err != nil {
		return nil, err
	}
	return mergeRanges(nil, left, right), m.Tick(len(left) + len(right))
}

// mergeRanges appends the union of two sorted lists to out.
func mergeRanges(out, a, b []charRange) []charRange {
	for len(a)+len(b) > 0 {
		if len(a) == 0 || len(b) > 0 && b[0].lo < a[0].lo {
			a, b = b, a
		}
		if last := len(out) - 1; last >= 0 && a[0].lo <= out[last].hi+1 {
			out[last].hi = max(out[last].hi, a[0].hi)
		} else {
			out = append(out, a[0])
		}
		a = a[1:]
	}
	return out
}

func (s *charSet) inRanges(r rune) bool {
	lo, hi := 0, len(s.ranges)
	for lo < hi {
		if mid := (lo + hi) / 2; s.ranges[mid].hi < r {
			lo = mid + 1
		} else {
			hi = mid
		}
	}
	return lo < len(s.ranges) && s.ranges[lo].lo <= r
}

func (s *charSet) contains(r rune) bool {
	in := s.inRanges(r) || s.classes.contains(r)
	if !in && s.fold != foldNone {
		in = slices.ContainsFunc(s.fold.variants(r), s.inRanges)
	}
	return in != s.negated
}

// narrow returns the members that take one byte in a subject.
func (s *charSet) narrow(isBytes bool) (bits byteSet) {
	limit := rune(utf8.RuneSelf)
	if isBytes {
		limit = 256
	}
	for _, span := range s.ranges {
		if span.lo >= limit {
			break
		}
		for r := span.lo; r <= min(span.hi, limit-1); r++ {
			bits.add(byte(r))
		}
	}
	if s.classes != 0 {
		for r := range limit {
			if s.classes.contains(r) {
				bits.add(byte(r))
			}
		}
	}
	if s.fold != foldNone {
		for r := 'a'; r <= 'z'; r++ {
			if slices.ContainsFunc(s.fold.variants(r), s.inRanges) {
				bits.add(byte(r))
				bits.add(byte(r - 'a' + 'A'))
			}
		}
	}
	if s.negated {
		for i := range limit / 64 {
			bits[i] = ^bits[i]
		}
	}
	return bits
}

// mayBeWide reports whether the set may hold a character beyond ASCII.
func (s *charSet) mayBeWide() bool {
	return s.negated || s.classes&asciiNegations != 0 || s.classes>>len(classLetters) != 0 ||
		s.fold == foldUnicode || len(s.ranges) > 0 && s.ranges[len(s.ranges)-1].hi >= utf8.RuneSelf
}

// byteSet is a set of bytes in the form that is quick to combine.
type byteSet [4]uint64

// byteTable is a set of bytes in the form that is quick to test.
type byteTable [256]bool

func (b *byteSet) add(c byte) { b[c/64] |= 1 << (c % 64) }

func (b byteSet) union(o byteSet) byteSet {
	return byteSet{b[0] | o[0], b[1] | o[1], b[2] | o[2], b[3] | o[3]}
}

func (b byteSet) meets(o byteSet) bool { return b[0]&o[0]|b[1]&o[1]|b[2]&o[2]|b[3]&o[3] != 0 }

func (b byteSet) table() *byteTable {
	var t byteTable
	for c := range t {
		t[c] = b[c/64]>>(c%64)&1 != 0
	}
	return &t
}
