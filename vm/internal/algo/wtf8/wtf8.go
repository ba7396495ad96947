// Package wtf8 reads and writes the encoding of Python strings: UTF-8 extended
// to lone surrogates. A surrogate is its own three bytes and pairs are never
// merged, so byte order is code point order and concatenation is bytewise.
package wtf8

import (
	"math/bits"
	"strings"
	"unicode/utf8"
)

// IsSurrogate reports whether r is in U+D800 to U+DFFF.
func IsSurrogate(r rune) bool { return r&^0x7FF == 0xD800 }

// Decode returns the first code point of s and its size. An invalid byte gives
// U+FFFD and size 1, and the empty string size 0.
func Decode(s string) (rune, int) {
	if len(s) > 0 && s[0] < utf8.RuneSelf {
		return rune(s[0]), 1
	}
	return decodeWide(s)
}

func decodeWide(s string) (rune, int) {
	switch {
	case len(s) < 2 || s[1]&0xC0 != 0x80:
	case 0xC2 <= s[0] && s[0] < 0xE0:
		return rune(s[0]&0x1F)<<6 | rune(s[1]&0x3F), 2
	case len(s) >= 3 && s[0]&0xF0 == 0xE0 && s[2]&0xC0 == 0x80 && (s[0] != 0xE0 || s[1] >= 0xA0):
		return rune(s[0]&0x0F)<<12 | rune(s[1]&0x3F)<<6 | rune(s[2]&0x3F), 3 // surrogates included
	}
	return utf8.DecodeRuneInString(s)
}

// DecodeValid is Decode for the text of a str, which is valid, and not empty.
func DecodeValid(s string) (rune, int) {
	switch first := rune(s[0]); {
	case first < utf8.RuneSelf:
		return first, 1
	case first < 0xE0:
		return first&0x1F<<6 | rune(s[1]&0x3F), 2
	case first < 0xF0:
		return rune(s[2]&0x3F) | first&0x0F<<12 | rune(s[1]&0x3F)<<6, 3
	default:
		return rune(s[3]&0x3F) | first&0x07<<18 | rune(s[1]&0x3F)<<12 | rune(s[2]&0x3F)<<6, 4
	}
}

// DecodeLast is Decode for the last code point.
func DecodeLast(s string) (rune, int) {
	if n := len(s); n >= 3 && s[n-3] == 0xED {
		if r, size := decodeWide(s[n-3:]); size == 3 {
			return r, 3
		}
	}
	return utf8.DecodeLastRuneInString(s)
}

// Append appends the encoding of r to b.
func Append(b []byte, r rune) []byte {
	if 0x80 <= r && r < 0x800 {
		return append(b, 0xC0|byte(r>>6), 0x80|byte(r)&0x3F)
	}
	if IsSurrogate(r) {
		return append(b, 0xED, 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F)
	}
	return utf8.AppendRune(b, r)
}

// IsStart reports whether b is the first byte of a code point.
func IsStart(b byte) bool { return b&0xC0 != 0x80 }

// Count returns the number of code points in s, which must be valid.
func Count(s string) int {
	n := 0
	for ; len(s) >= 8; s = s[8:] {
		n += CountWord(Word(s))
	}
	for i := 0; i < len(s); i++ {
		n += int(^s[i]>>7 | s[i]>>6&1) // IsStart, without a branch
	}
	return n
}

const highBits = 0x8080808080808080

// CountWord returns the number of code points that start in a Word.
func CountWord(word uint64) int { return 8 - bits.OnesCount64(word&^(word<<1)&highBits) }

// Word returns the first eight bytes of s, the first lowest.
func Word(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// IsASCII reports whether every byte of s is below 0x80.
func IsASCII(s string) bool {
	for ; len(s) >= 8; s = s[8:] {
		if Word(s)&highBits != 0 {
			return false
		}
	}
	var all byte
	for i := 0; i < len(s); i++ {
		all |= s[i]
	}
	return all < utf8.RuneSelf
}

// IsUTF8 reports whether s, which must be valid, has no surrogate.
func IsUTF8(s string) bool {
	// Each starts with this byte, as some of Hangul does.
	at := strings.IndexByte(s, 0xED)
	return at < 0 || utf8.ValidString(s[at:])
}

// Repair returns s with each invalid byte replaced by U+FFFD. Text from outside
// the VM goes through it.
func Repair(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	repaired := make([]byte, 0, len(s))
	for len(s) > 0 {
		r, size := Decode(s)
		repaired = Append(repaired, r)
		s = s[size:]
	}
	return string(repaired)
}
