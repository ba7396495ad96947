// Package ucd answers questions about Unicode characters as CPython 3.14 does.
// Go's own tables are a version behind.
//
// The tables are embedded strings that are read in place. Run generate.py with
// CPython 3.14 to write them again.
package ucd

import (
	_ "embed"
	"math"
	"sort"
	"strings"
)

var (
	//go:embed data/index.bin
	blockIndex string
	//go:embed data/blocks.bin
	blocks string
	//go:embed data/records.bin
	records string
	//go:embed data/case.bin
	longCases sparse
	//go:embed data/numeric.bin
	numerics sparse
)

const (
	maxRune   = 0x10FFFF
	blockBits = 7
)

// The offsets of a record's fields.
const (
	flagsField     = 0
	categoryField  = 2
	bidiField      = 3
	widthField     = 4
	combiningField = 5
	digitField     = 6
	caseFields     = 8
	recordSize     = 24
)

const (
	xidStartFlag = 1 << iota
	xidContinueFlag
	printableFlag
	spaceFlag
	alphaFlag
	decimalFlag
	digitFlag
	numericFlag
	lowerFlag
	upperFlag
	titleFlag
	caseIgnorableFlag
	mirroredFlag
	longCaseFlag
	decomposesFlag
)

func uint16At(s string, i int) int {
	s = s[i : i+2]
	return int(uint16(s[0]) | uint16(s[1])<<8)
}

func uint32At(s string, i int) uint32 {
	s = s[i : i+4]
	return uint32(s[0]) | uint32(s[1])<<8 | uint32(s[2])<<16 | uint32(s[3])<<24
}

// record returns r's properties. What is no code point counts as unassigned.
func record(r rune) string {
	if uint32(r) > maxRune {
		r = maxRune
	}
	block := uint16At(blockIndex, int(r>>blockBits)*2)
	id := uint16At(blocks, (block<<blockBits|int(r)&(1<<blockBits-1))*2)
	return records[id*recordSize:][:recordSize]
}

func has(r rune, flags int) bool { return uint16At(record(r), flagsField)&flags != 0 }

// sparse is a table for the few code points that have some property: a count,
// then sorted pairs of code point and end offset, then the values.
type sparse string

func (t sparse) get(r rune) string {
	s := string(t)
	count := int(uint32At(s, 0))
	entries, values := s[4:], s[4+8*count:]
	i := sort.Search(count, func(i int) bool { return rune(uint32At(entries, 8*i)) >= r })
	if i == count || rune(uint32At(entries, 8*i)) != r {
		return ""
	}
	var start uint32
	if i > 0 {
		start = uint32At(entries, 8*i-4)
	}
	return values[start:uint32At(entries, 8*i+4)]
}

// field returns the nth NUL-separated part of r's value.
func (t sparse) field(r rune, n int) string {
	var part string
	rest := t.get(r)
	for range n + 1 {
		part, rest, _ = strings.Cut(rest, "\x00")
	}
	return part
}

// IsXIDStart reports whether r has the XID_Start property. The underscore has not.
func IsXIDStart(r rune) bool { return has(r, xidStartFlag) }

// IsXIDContinue reports whether r may continue an identifier.
func IsXIDContinue(r rune) bool { return has(r, xidContinueFlag) }

// IsPrintable reports whether repr leaves r unescaped.
func IsPrintable(r rune) bool { return has(r, printableFlag) }

// IsSpace is str.isspace for one character.
func IsSpace(r rune) bool { return has(r, spaceFlag) }

// IsAlpha is str.isalpha for one character.
func IsAlpha(r rune) bool { return has(r, alphaFlag) }

// IsAlnum is str.isalnum for one character.
func IsAlnum(r rune) bool { return has(r, alphaFlag|decimalFlag|digitFlag|numericFlag) }

// IsDecimal is str.isdecimal for one character.
func IsDecimal(r rune) bool { return has(r, decimalFlag) }

// IsDigit is str.isdigit for one character.
func IsDigit(r rune) bool { return has(r, digitFlag) }

// IsNumeric is str.isnumeric for one character.
func IsNumeric(r rune) bool { return has(r, numericFlag) }

// IsLower reports whether r is lower case.
func IsLower(r rune) bool { return has(r, lowerFlag) }

// IsUpper reports whether r is upper case.
func IsUpper(r rune) bool { return has(r, upperFlag) }

// IsTitle reports whether r is a title-case letter such as ǅ. Capitals are not.
func IsTitle(r rune) bool { return has(r, titleFlag) }

// IsCased reports whether r is lower, upper or title case.
func IsCased(r rune) bool { return has(r, lowerFlag|upperFlag|titleFlag) }

// IsCaseIgnorable reports whether the final-sigma rule looks through r.
func IsCaseIgnorable(r rune) bool { return has(r, caseIgnorableFlag) }

// IsMirrored reports whether r is mirrored in right-to-left text.
func IsMirrored(r rune) bool { return has(r, mirroredFlag) }

// DecimalValue returns the value of a decimal digit of any script, or -1.
func DecimalValue(r rune) int {
	if !IsDecimal(r) {
		return -1
	}
	return DigitValue(r)
}

// DigitValue is DecimalValue for all digits, such as superscripts.
func DigitValue(r rune) int { return int(int8(record(r)[digitField])) }

// NumericValue returns the number that r stands for, if any.
func NumericValue(r rune) (float64, bool) {
	value := numerics.get(r)
	if value == "" {
		return 0, false
	}
	return math.Float64frombits(uint64(uint32At(value, 0)) | uint64(uint32At(value, 4))<<32), true
}

// Category returns r's general category, such as "Lu".
func Category(r rune) string { return categoryNames[record(r)[categoryField]] }

// Bidirectional returns r's bidirectional class, or "".
func Bidirectional(r rune) string { return bidiNames[record(r)[bidiField]] }

// EastAsianWidth returns r's width class, such as "W".
func EastAsianWidth(r rune) string { return widthNames[record(r)[widthField]] }

// Combining returns r's canonical combining class.
func Combining(r rune) int { return int(record(r)[combiningField]) }
