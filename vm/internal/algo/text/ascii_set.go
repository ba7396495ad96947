package text

// ASCIISet has a bit for each ASCII character in it.
type ASCIISet struct{ low, high uint64 }

// NewASCIISet returns the set of chars, which must be ASCII.
func NewASCIISet(chars string) (set ASCIISet) {
	for i := range len(chars) {
		if c := chars[i]; c < 64 {
			set.low |= 1 << c
		} else {
			set.high |= 1 << (c & 63)
		}
	}
	return set
}

// ASCIISpaces returns the ASCII characters that are white space in a str.
func ASCIISpaces() ASCIISet {
	return ASCIISet{low: 1<<'\t' | 1<<'\n' | 1<<'\v' | 1<<'\f' | 1<<'\r' | 1<<0x1C | 1<<0x1D | 1<<0x1E | 1<<0x1F | 1<<' '}
}

// Has reports whether the byte c is in the set.
func (set ASCIISet) Has(c byte) bool {
	word := set.low
	if c >= 64 {
		word = set.high
	}
	return c < 128 && word>>(c&63)&1 != 0
}

// Strip removes the set's characters from the sides of s, which must be short.
func (set ASCIISet) Strip(s string, sides Side) string {
	for sides&Left != 0 && s != "" && set.Has(s[0]) {
		s = s[1:]
	}
	for sides&Right != 0 && s != "" && set.Has(s[len(s)-1]) {
		s = s[:len(s)-1]
	}
	return s
}
