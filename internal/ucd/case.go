package ucd

// Case names a case mapping.
type Case int

// The case mappings.
const (
	Upper Case = iota
	Lower
	Title
	Fold
)

// To maps r to one character. Where the full mapping has several, that is the
// first, as in CPython's re: the upper case of ß is S.
func To(c Case, r rune) rune { return r + rune(uint32At(record(r), caseFields+4*int(c))) }

// Full returns the whole mapping of r, in UTF-8, where To may not say it all.
// For every other character it returns "".
func Full(c Case, r rune) string {
	if !has(r, longCaseFlag) {
		return ""
	}
	return longCases.field(r, int(c))
}

// ToUpper is To(Upper, r).
func ToUpper(r rune) rune { return To(Upper, r) }

// ToLower is To(Lower, r).
func ToLower(r rune) rune { return To(Lower, r) }

// Map is To, and reports whether that is the whole mapping. If not, see Full.
func Map(c Case, r rune) (mapped rune, isWhole bool) {
	properties := record(r)
	return r + rune(uint32At(properties, caseFields+4*int(c))), uint16At(properties, flagsField)&longCaseFlag == 0
}
