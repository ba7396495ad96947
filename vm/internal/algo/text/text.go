// Package text holds the metered algorithms that str, bytes and bytearray share,
// on plain Go strings. Offsets count bytes unless a comment says otherwise.
//
// A result may be a part of an argument, and then keeps all of it alive.
package text

import (
	"unicode/utf8"

	"github.com/capy/capy/internal/ucd"
	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/meter"
)

// Kind says how a string's bytes make characters, and what those mean.
type Kind uint8

const (
	// ASCII is a str whose characters are all ASCII: the fast form of Unicode.
	ASCII Kind = iota
	// Unicode is any str, in WTF-8.
	Unicode
	// Bytes is binary data, in which only ASCII has letters, digits and spaces.
	Bytes
)

// chunkSize is how many bytes are handled at memory speed between two ticks.
const chunkSize = 1 << 16

// first returns the first character of s, which is not empty, and its size.
func (k Kind) first(s string) (rune, int) {
	if k != Unicode {
		return rune(s[0]), 1
	}
	return wtf8.Decode(s)
}

// last is first for the last character.
func (k Kind) last(s string) (rune, int) {
	if c := s[len(s)-1]; k != Unicode || c < utf8.RuneSelf {
		return rune(c), 1
	}
	return wtf8.DecodeLast(s)
}

func (k Kind) isSpace(r rune) bool {
	if r < utf8.RuneSelf {
		return k.isASCIISpace(byte(r))
	}
	// The letters of most scripts lie between or beyond the spaces.
	return k == Unicode && (r <= 0xA0 || 0x1680 <= r && r <= 0x3000) && ucd.IsSpace(r)
}

func (k Kind) isASCIISpace(c byte) bool {
	return c <= ' ' && (c == ' ' || '\t' <= c && c <= '\r' || c >= 0x1C && k != Bytes)
}

// Len returns the number of characters in s.
func (k Kind) Len(m *meter.Meter, s string) (int, error) {
	if k != Unicode {
		return len(s), nil
	}
	n := 0
	for s != "" {
		size := min(len(s), chunkSize)
		if err := m.Tick(size / 4); err != nil {
			return 0, err
		}
		n, s = n+wtf8.Count(s[:size]), s[size:]
	}
	return n, nil
}

// KindOf returns ASCII or Unicode for the text of a str.
func KindOf(m *meter.Meter, s string) (Kind, error) {
	for s != "" {
		size := min(len(s), chunkSize)
		if err := m.TickBytes(size); err != nil || !wtf8.IsASCII(s[:size]) {
			return Unicode, err
		}
		s = s[size:]
	}
	return ASCII, nil
}
