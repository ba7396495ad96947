package ucd

import (
	"cmp"
	"compress/zlib"
	_ "embed"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

// packedNames holds entries sorted by name and separated by 0xFF: "NAME;=C" for
// a character's own name, and "NAME;+TEXT" for an alias or a named sequence.
//
//go:embed data/names.zlib
var packedNames string

// MaxNameLength is the length past which nothing is a name.
const MaxNameLength = 256

// numberedRange is a run of characters named by a prefix and their code point.
type numberedRange struct {
	low, high rune
	prefix    string
}

const hangulPrefix = "HANGUL SYLLABLE "

var (
	leadNames  = [leadCount]string{"G", "GG", "N", "D", "DD", "R", "M", "B", "BB", "S", "SS", "", "J", "JJ", "C", "K", "T", "P", "H"}
	vowelNames = [vowelCount]string{"A", "AE", "YA", "YAE", "EO", "E", "YEO", "YE", "O", "WA", "WAE", "OE", "YO", "U", "WEO", "WE", "WI", "YU", "EU", "YI", "I"}
	tailNames  = [tailCount]string{"", "G", "GG", "GS", "N", "NJ", "NH", "D", "L", "LG", "LM", "LB", "LS", "LT", "LP", "LH", "M", "B", "BS", "S", "SS", "NG", "J", "C", "K", "T", "P", "H"}
)

type nameEntry struct {
	name, text string
	own        bool
}

var entriesByName = sync.OnceValue(func() []nameEntry {
	var text strings.Builder
	reader, err := zlib.NewReader(strings.NewReader(packedNames))
	if err == nil {
		_, err = io.Copy(&text, reader)
	}
	if err != nil {
		panic("ucd: the embedded names are corrupt: " + err.Error())
	}
	entries := make([]nameEntry, 0, strings.Count(text.String(), "\xff")+1)
	for line := range strings.SplitSeq(text.String(), "\xff") {
		name, rest, _ := strings.Cut(line, ";")
		entries = append(entries, nameEntry{name, rest[1:], rest[0] == '='})
	}
	return entries
})

var namesByRune = sync.OnceValue(func() map[rune]string {
	names := make(map[rune]string, len(entriesByName()))
	for _, entry := range entriesByName() {
		if entry.own {
			r, _ := utf8.DecodeRuneInString(entry.text)
			names[r] = entry.name
		}
	}
	return names
})

// Name returns r's name, or "" if it has none.
func Name(r rune) string {
	if isSyllable(r) {
		lead, vowel, tail := splitSyllable(r)
		return hangulPrefix + leadNames[lead] + vowelNames[vowel] + tailNames[tail]
	}
	for _, n := range &numberedNames {
		if n.low <= r && r <= n.high {
			return fmt.Sprintf("%s%04X", n.prefix, r)
		}
	}
	return namesByRune()[r]
}

// Lookup returns the character that has the name or alias, in any letter case.
// It is what \N{name} means.
func Lookup(name string) (rune, bool) {
	text := LookupSequence(name)
	r, size := utf8.DecodeRuneInString(text)
	return r, text != "" && size == len(text)
}

// LookupSequence is Lookup that knows named sequences too. It returns "" for an unknown name.
func LookupSequence(name string) string {
	if len(name) > MaxNameLength || strings.ContainsFunc(name, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return ""
	}
	name = strings.ToUpper(name)
	if jamo, ok := strings.CutPrefix(name, hangulPrefix); ok {
		return lookupSyllable(jamo)
	}
	for _, n := range &numberedNames {
		if digits, ok := strings.CutPrefix(name, n.prefix); ok && digits != "" && digits[0] != '0' {
			if code, err := strconv.ParseUint(digits, 16, 21); err == nil && n.low <= rune(code) && rune(code) <= n.high {
				return string(rune(code))
			}
		}
	}
	entries := entriesByName()
	i, found := slices.BinarySearchFunc(entries, name, func(e nameEntry, name string) int { return cmp.Compare(e.name, name) })
	if !found {
		return ""
	}
	return entries[i].text
}

func lookupSyllable(jamo string) string {
	lead, jamo := cutLongest(leadNames[:], jamo)
	vowel, jamo := cutLongest(vowelNames[:], jamo)
	tail, jamo := cutLongest(tailNames[:], jamo)
	if vowel < 0 || jamo != "" {
		return ""
	}
	return string(syllableBase + (lead*vowelCount+vowel)*tailCount + tail)
}

// cutLongest removes the longest of names that starts s, and returns its index or -1.
func cutLongest(names []string, s string) (index rune, rest string) {
	index, rest = -1, s
	for i, name := range names {
		if after, ok := strings.CutPrefix(s, name); ok && (index < 0 || len(after) < len(rest)) {
			index, rest = rune(i), after
		}
	}
	return index, rest
}
