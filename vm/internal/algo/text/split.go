package text

import (
	"unicode/utf8"

	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/meter"
)

// Side is an end of a string, or both.
type Side uint8

// The sides.
const (
	Left Side = 1 << iota
	Right
	Both = Left | Right
)

// Cut splits s round its first or last sep.
func Cut(m *meter.Meter, s, sep string, from Side) (before, after string, found bool, err error) {
	var i int
	if from == Left {
		i, err = Index(m, s, sep)
	} else {
		i, err = LastIndex(m, s, sep)
	}
	if i < 0 || err != nil {
		return "", "", false, err
	}
	return s[:i], s[i+len(sep):], true, nil
}

// Split emits the parts of s between at most limit occurrences of sep, which is
// not empty. From the Right, the last part comes first.
func Split(m *meter.Meter, s, sep string, limit int, from Side, emit func(string) error) error {
	for ; limit > 0; limit-- {
		part, rest, found, err := Cut(m, s, sep, from)
		if err != nil {
			return err
		}
		if !found {
			break
		}
		if from == Right {
			part, rest = rest, part
		}
		if err := m.Tick(2); err != nil {
			return err
		}
		if err := emit(part); err != nil {
			return err
		}
		s = rest
	}
	return emit(s)
}

// Fields is Split at runs of white space, with no empty parts.
func (k Kind) Fields(m *meter.Meter, s string, limit int, from Side, emit func(string) error) error {
	for ; ; limit-- {
		var err error
		if _, s, err = k.cutRun(m, s, from, true); s == "" || err != nil {
			return err
		}
		if limit == 0 {
			return emit(s)
		}
		var field string
		if field, s, err = k.cutRun(m, s, from, false); err != nil {
			return err
		}
		if err := emit(field); err != nil {
			return err
		}
	}
}

// cutRun takes the white space, or all else, off one side of s.
func (k Kind) cutRun(m *meter.Meter, s string, from Side, space bool) (run, rest string, err error) {
	if from == Left {
		needsDecoding := func(c byte) bool { return k == Unicode && mayStartWideSpace(c) }
		n, limit := 0, min(len(s), stackBuffer)
		for n < limit && k.isASCIISpace(s[n]) == space && !needsDecoding(s[n]) {
			n++
		}
		if n < stackBuffer && (n == len(s) || !needsDecoding(s[n])) {
			return s[:n], s[n:], m.Tick(1 + n/4)
		}
	}
	for rest = s; rest != "" && err == nil; err = m.Tick(1) {
		if from == Left {
			r, size := rune(rest[0]), 1
			if r >= utf8.RuneSelf {
				r, size = k.first(rest)
			}
			if k.isSpace(r) != space {
				break
			}
			rest = rest[size:]
		} else {
			r, size := k.last(rest)
			if k.isSpace(r) != space {
				break
			}
			rest = rest[:len(rest)-size]
		}
	}
	if from == Left {
		return s[:len(s)-len(rest)], rest, err
	}
	return s[len(rest):], rest, err
}

// mayStartWideSpace reports whether c is the first byte of any white space beyond ASCII.
func mayStartWideSpace(c byte) bool { return c == 0xC2 || c-0xE1 <= 2 }

// HasWideSpace reports whether a short str has white space beyond ASCII.
func HasWideSpace(s string) bool {
	for i := range len(s) {
		if mayStartWideSpace(s[i]) {
			if r, _ := wtf8.DecodeValid(s[i:]); Unicode.isSpace(r) {
				return true
			}
		}
	}
	return false
}

// HasSpaceAtAnEnd reports whether a str that is not empty starts or ends with white space.
func HasSpaceAtAnEnd(s string) bool {
	first, _ := Unicode.first(s)
	last, _ := Unicode.last(s)
	return Unicode.isSpace(first) || Unicode.isSpace(last)
}

// Strip removes white space from the sides of s.
func (k Kind) Strip(m *meter.Meter, s string, sides Side) (_ string, err error) {
	if sides&Left != 0 {
		_, s, err = k.cutRun(m, s, Left, true)
	}
	if sides&Right != 0 && err == nil {
		_, s, err = k.cutRun(m, s, Right, true)
	}
	return s, err
}

// StripChars removes the characters in chars from the sides of s.
func (k Kind) StripChars(m *meter.Meter, s, chars string, sides Side) (string, error) {
	var err error
	listed := func(char string) bool {
		if err = m.Tick(1); err != nil || len(chars) == 1 {
			return err == nil && char == chars
		}
		var i int
		i, err = Index(m, chars, char)
		return i >= 0 && err == nil
	}
	for sides&Left != 0 && s != "" {
		_, size := k.first(s)
		if !listed(s[:size]) {
			break
		}
		s = s[size:]
	}
	for sides&Right != 0 && s != "" && err == nil {
		_, size := k.last(s)
		if !listed(s[len(s)-size:]) {
			break
		}
		s = s[:len(s)-size]
	}
	return s, err
}

func (k Kind) endsLine(r rune) bool {
	switch r {
	case '\n', '\r':
		return true
	case '\v', '\f', 0x1C, 0x1D, 0x1E, 0x85, 0x2028, 0x2029:
		return k != Bytes
	}
	return false
}

// Lines emits the lines of s, as splitlines does.
func (k Kind) Lines(m *meter.Meter, s string, keepEnds bool, emit func(string) error) error {
	start := 0
	for i := 0; i < len(s); {
		if err := m.Tick(1); err != nil {
			return err
		}
		for stop := min(len(s), i+64) - 8; i <= stop && isPrintableWord(wtf8.Word(s[i:])); {
			i += 8
		}
		for stop := min(len(s), i+8); i < stop && s[i]-' ' < utf8.RuneSelf-' '; {
			i++
		}
		if i == len(s) {
			break
		}
		r, size := k.first(s[i:])
		end := i
		if i += size; !k.endsLine(r) {
			continue
		}
		if r == '\r' && i < len(s) && s[i] == '\n' {
			i++
		}
		if keepEnds {
			end = i
		}
		if err := emit(s[start:end]); err != nil {
			return err
		}
		start = i
	}
	if start == len(s) {
		return nil
	}
	return emit(s[start:])
}

// isPrintableWord reports whether eight bytes are all ASCII, and none is below a space.
func isPrintableWord(word uint64) bool {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	return (word|(word-' '*ones))&highBits == 0
}

// PartEnds is Split for a string of under 256 bytes. It writes where
// each part starts and stops to ends, and returns how many numbers that is.
func PartEnds(ends []uint8, s, sep string) (n int) {
	for start := 0; ; n += 2 {
		size := IndexShort(s[start:], sep)
		if size < 0 {
			ends[n], ends[n+1] = uint8(start), uint8(len(s))
			return n + 2
		}
		ends[n], ends[n+1] = uint8(start), uint8(start+size)
		start += size + len(sep)
	}
}

// FieldEnds is PartEnds for the Fields of a str whose white space is all ASCII.
func FieldEnds(ends []uint8, s string) (n int) {
	for i := 0; i < len(s); i++ {
		if ASCII.isASCIISpace(s[i]) {
			continue
		}
		ends[n] = uint8(i)
		for i++; i < len(s) && !ASCII.isASCIISpace(s[i]); {
			i++
		}
		ends[n+1], n = uint8(i), n+2
	}
	return n
}
