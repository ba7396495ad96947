package text

import (
	"unicode/utf8"

	"github.com/capy/capy/internal/ucd"
	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/meter"
)

// Class is a property of a string, named after its method.
type Class uint8

// The classes. Those from IsIdentifier on depend on more than single characters.
const (
	IsAlnum Class = iota
	IsAlpha
	IsDecimal
	IsDigit
	IsNumeric
	IsSpace
	IsASCII
	IsPrintable
	IsIdentifier
	IsLower
	IsUpper
	IsTitle
)

// Is reports whether s is of the class.
func (k Kind) Is(m *meter.Meter, s string, class Class) (bool, error) {
	if class >= IsLower {
		return k.hasCasing(m, s, class)
	}
	if s == "" {
		return class == IsASCII || class == IsPrintable, nil
	}
	if class == IsIdentifier {
		if r, _ := k.first(s); r != '_' && !ucd.IsXIDStart(r) {
			return false, nil
		}
	}
	for i := 0; i < len(s); {
		if err := m.Tick(1); err != nil {
			return false, err
		}
		holds, size := false, 1
		if c := s[i]; c < utf8.RuneSelf {
			holds = k.HoldsASCII(c, class)
		} else if k == Unicode {
			var r rune
			r, size = k.first(s[i:])
			holds = holdsWide(r, class)
		}
		if !holds {
			return false, nil
		}
		i += size
	}
	return true, nil
}

// AllHold is Is for a short str that is not empty, and a class before IsIdentifier.
func AllHold(s string, class Class) bool {
	for s != "" {
		r, size := wtf8.DecodeValid(s)
		if size == 1 && !Unicode.HoldsASCII(s[0], class) || size > 1 && !holdsWide(r, class) {
			return false
		}
		s = s[size:]
	}
	return true
}

// HoldsASCII reports whether an ASCII character may be part of a string of the
// class, which is not one of letter case.
func (k Kind) HoldsASCII(c byte, class Class) bool {
	switch class {
	case IsAlnum:
		return isLetter(c) || isDigit(c)
	case IsAlpha:
		return isLetter(c)
	case IsSpace:
		return k.isASCIISpace(c)
	case IsASCII:
		return true
	case IsPrintable:
		return ' ' <= c && c <= '~'
	case IsIdentifier:
		return isLetter(c) || isDigit(c) || c == '_'
	}
	return isDigit(c)
}

func holdsWide(r rune, class Class) bool {
	switch class {
	case IsAlnum:
		return ucd.IsAlnum(r)
	case IsAlpha:
		return ucd.IsAlpha(r)
	case IsDecimal:
		return ucd.IsDecimal(r)
	case IsDigit:
		return ucd.IsDigit(r)
	case IsNumeric:
		return ucd.IsNumeric(r)
	case IsSpace:
		return ucd.IsSpace(r)
	case IsPrintable:
		return ucd.IsPrintable(r)
	case IsIdentifier:
		return ucd.IsXIDContinue(r)
	}
	return false
}

// hasCasing reports whether s has a cased letter, and all such suit the class.
func (k Kind) hasCasing(m *meter.Meter, s string, class Class) (bool, error) {
	anyCased, afterCased := false, false
	for s != "" {
		if err := m.Tick(1); err != nil {
			return false, err
		}
		lower, upper, title, size := isLower(s[0]), isUpper(s[0]), false, 1
		if s[0] >= utf8.RuneSelf && k == Unicode {
			var r rune
			r, size = k.first(s)
			lower, upper, title = ucd.IsLower(r), ucd.IsUpper(r), ucd.IsTitle(r)
		}
		cased := lower || upper || title
		if cased && (class == IsLower && !lower || class == IsUpper && !upper || class == IsTitle && lower != afterCased) {
			return false, nil
		}
		anyCased, afterCased, s = anyCased || cased, cased, s[size:]
	}
	return anyCased, nil
}
