package ucd

import (
	_ "embed"
	"sort"
	"strings"
	"unicode/utf8"
)

var (
	// oldEdges lists the code points at which Unicode 3.2 starts and stops having characters.
	//
	//go:embed data/old_edges.bin
	oldEdges string
	// oldChanges has all the properties of each character that does not have today's, or those of no character.
	//
	//go:embed data/old_changes.bin
	oldChanges sparse
)

// OldVersion is the version on which international domain names rest.
const OldVersion = "3.2.0"

// OldProperty is a property that may have been different in OldVersion.
type OldProperty int

// The properties, in the order in which generate.py writes them.
const (
	OldDecimal OldProperty = iota
	OldDigit
	OldNumeric
	OldMirrored
	OldCombining
	OldCategory
	OldBidirectional
	OldWidth
	OldDecomposition
	OldNFD
)

// IsNew reports whether r has been assigned since OldVersion.
func IsNew(r rune) bool {
	edges := sort.Search(len(oldEdges)/4, func(i int) bool { return rune(uint32At(oldEdges, 4*i)) > r })
	return edges%2 == 0 && Category(r) != "Cn"
}

// Old returns what a property of r was, as text. It reports false if that is today's value.
func Old(r rune, property OldProperty) (text string, isOwn bool) {
	switch {
	case oldChanges.get(r) != "":
		return oldChanges.field(r, int(property)), true
	case IsNew(r):
		return [...]string{OldMirrored: "0", OldCombining: "0", OldCategory: "Cn", OldWidth: "N", OldNFD: string(r)}[property], true
	}
	return "", false
}

// NormalizeOld is NormalizeCharged for OldVersion, in which a newer character does not decompose.
func NormalizeOld(form Form, s string, charge func(bytes int) error) (string, error) {
	var out, pending strings.Builder
	flush := func() error {
		normal, err := NormalizeCharged(form, pending.String(), charge)
		out.WriteString(normal)
		pending.Reset()
		return err
	}
	for s != "" {
		r, size := utf8.DecodeRuneInString(s)
		text := s[:size]
		if err := charge(8 * size); err != nil {
			return "", err
		}
		if s = s[size:]; has(r, decomposesFlag) && IsNew(r) {
			if err := flush(); err != nil {
				return "", err
			}
			out.WriteString(text)
			continue
		}
		if corrected := oldChanges.field(r, int(OldNFD)); corrected != "" {
			text = corrected
		}
		pending.WriteString(text)
	}
	err := flush()
	return out.String(), err
}
