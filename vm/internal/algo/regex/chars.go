package regex

import (
	"sync"
	"unicode/utf8"

	"github.com/capy/capy/internal/ucd"
	"github.com/capy/capy/vm/internal/algo/wtf8"
)

// lastCased is the highest character that has another case.
const lastCased = 0x1E943

// foldMode says which characters match their other cases.
type foldMode uint8

const (
	foldNone foldMode = iota
	foldASCII
	foldUnicode
)

func (f foldMode) lower(r rune) rune {
	if f == foldASCII && r >= utf8.RuneSelf {
		return r
	}
	return ucd.ToLower(r)
}

// variants returns the characters that match r, with r, or nil if only r does.
func (f foldMode) variants(r rune) []rune {
	switch {
	case f == foldUnicode && r >= utf8.RuneSelf:
		return caseVariants()[r]
	case f == foldNone || !isASCIILetter(r):
		return nil
	}
	// Spelled out, so that ASCII patterns never need the whole table.
	switch lower := r | 0x20; {
	case f == foldUnicode && lower == 'i':
		return []rune{'i', 'I', '\u0130', '\u0131'}
	case f == foldUnicode && lower == 'k':
		return []rune{'k', 'K', '\u212a'}
	case f == foldUnicode && lower == 's':
		return []rune{'s', 'S', '\u017f'}
	}
	return []rune{r, r ^ 0x20}
}

// caseVariants groups the characters whose lower cases have the same upper case.
var caseVariants = sync.OnceValue(func() map[rune][]rune {
	byUpper := map[string][]rune{}
	for r := range rune(lastCased + 1) {
		if lower := ucd.ToLower(r); lower != r || ucd.ToUpper(r) != r {
			upper := ucd.Full(ucd.Upper, lower)
			if upper == "" {
				upper = string(ucd.ToUpper(lower))
			}
			byUpper[upper] = append(byUpper[upper], r)
		}
	}
	variants := map[rune][]rune{}
	for _, group := range byUpper {
		for _, r := range group {
			variants[r] = group
		}
	}
	return variants
})

func decodeAt(s string, pos int, isBytes bool) (rune, int) {
	if isBytes {
		return rune(s[pos]), 1
	}
	return wtf8.Decode(s[pos:])
}

func appendChar(out []byte, r rune, isBytes bool) []byte {
	if isBytes {
		return append(out, byte(r))
	}
	return wtf8.Append(out, r)
}
