// Package numfmt converts between numbers and text as Python does: the format
// mini-language, repr, and the text that int, float and complex accept.
//
// Strings are WTF-8. Formatting functions append to a buffer, and reserve
// memory first for any width or precision that is not small.
package numfmt

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/capy/capy/internal/ucd"
	"github.com/capy/capy/vm/internal/algo/checked"
	"github.com/capy/capy/vm/internal/algo/wtf8"
)

// Error is a fault in a format specifier or in the text of a number. It stands
// for a ValueError, or for an OverflowError if Overflow is set. Any other error
// from this package comes from the meter.
type Error struct {
	Message  string
	Overflow bool
}

func (e *Error) Error() string { return e.Message }

func errorf(format string, args ...any) error {
	return &Error{Message: fmt.Sprintf(format, args...)}
}

// Spec is a parsed format specifier.
type Spec struct {
	Width     int  // 0 if absent
	Precision int  // -1 if absent
	Fill      rune // ' ' if absent
	Type      rune
	Align     byte // '<', '>', '^' or '='
	Sign      byte // '+', '-', ' ' or 0
	Group     byte // separator in the whole part: ',', '_' or 0
	FracGroup byte // separator in the fraction: ',', '_' or 0
	NoNegZero bool // the 'z' option
	Alternate bool // the '#' option
	PlainFill bool // a fill of zeros is not grouped
	// TypeName names the formatted object's type in messages.
	TypeName string
}

// NumberSpec returns the specifier that has a presentation type and nothing else.
func NumberSpec(presentation rune) Spec {
	return Spec{Precision: -1, Fill: ' ', Type: presentation, Align: '>'}
}

// ParseSpec parses a format specifier for an object of the named type. The
// defaults are 'd' and '>' for int, 0 and '>' for other numbers, and 's' and
// '<' for str.
func ParseSpec(text, typeName string, defaultType rune, defaultAlign byte) (Spec, error) {
	s := Spec{Precision: -1, Fill: ' ', Type: defaultType, Align: defaultAlign, TypeName: typeName}
	rest, err := s.parseSizes(s.parseFlags(text))
	if err != nil {
		return s, err
	}
	if rest != "" {
		r, size := wtf8.Decode(rest)
		if size != len(rest) {
			return s, errorf("Invalid format specifier '%s' for object of type '%s'", text, typeName)
		}
		s.Type = r
	}
	return s, s.checkGrouping()
}

func isAlign(c byte) bool { return c == '<' || c == '>' || c == '^' || c == '=' }

// parseFlags reads all that comes before the width.
func (s *Spec) parseFlags(text string) string {
	if text == "" {
		return text
	}
	hasFill, hasAlign := false, false
	if r, size := wtf8.Decode(text); size < len(text) && isAlign(text[size]) {
		s.Fill, s.Align, text = r, text[size], text[size+1:]
		hasFill, hasAlign = true, true
	} else if isAlign(text[0]) {
		s.Align, text, hasAlign = text[0], text[1:], true
	}
	if text != "" && (text[0] == '+' || text[0] == '-' || text[0] == ' ') {
		s.Sign, text = text[0], text[1:]
	}
	text, s.NoNegZero = strings.CutPrefix(text, "z")
	text, s.Alternate = strings.CutPrefix(text, "#")
	if !hasFill && strings.HasPrefix(text, "0") {
		s.Fill, text = '0', text[1:]
		if !hasAlign && s.Align == '>' {
			s.Align = '='
		}
	}
	return text
}

// parseSizes reads the width and the precision, each with its separator.
func (s *Spec) parseSizes(text string) (string, error) {
	width, text, err := parseCount(text)
	if err != nil {
		return "", err
	}
	s.Width = max(width, 0)
	if s.Group, text, err = parseSeparator(text); err != nil {
		return "", err
	}
	text, hasPoint := strings.CutPrefix(text, ".")
	if !hasPoint {
		return text, nil
	}
	if s.Precision, text, err = parseCount(text); err != nil {
		return "", err
	}
	if s.FracGroup, text, err = parseSeparator(text); err != nil {
		return "", err
	}
	if s.Precision < 0 && s.FracGroup == 0 {
		return "", errorf("Format specifier missing precision")
	}
	return text, nil
}

// parseCount reads decimal digits of any script, and gives -1 if there are none.
func parseCount(text string) (int, string, error) {
	count := -1
	for text != "" {
		r, size := wtf8.Decode(text)
		digit := int(r - '0')
		if r >= utf8.RuneSelf {
			digit = ucd.DecimalValue(r)
		}
		if uint(digit) > 9 {
			break
		}
		longer, fits := checked.AppendDigit(max(count, 0), digit)
		if !fits {
			return 0, "", errorf("Too many decimal digits in format string")
		}
		count, text = longer, text[size:]
	}
	return count, text, nil
}

func parseSeparator(text string) (byte, string, error) {
	switch {
	case text == "" || text[0] != ',' && text[0] != '_':
		return 0, text, nil
	case strings.HasPrefix(text, ",_") || strings.HasPrefix(text, "_,"):
		return 0, "", errorf("Cannot specify both ',' and '_'.")
	}
	return text[0], text[1:], nil
}

func (s *Spec) checkGrouping() error {
	if s.Group != 0 {
		decimal := s.Type == 0 || strings.ContainsRune("deEfFgG%", s.Type)
		if !decimal && (s.Group != '_' || !s.isBinaryBase()) {
			return errorf("Cannot specify '%c' with '%s'.", s.Group, s.typeCode())
		}
	}
	if s.FracGroup != 0 && s.Type == 'n' {
		return errorf("Cannot specify '%c' with 'n'.", s.FracGroup)
	}
	return nil
}

func (s *Spec) isBinaryBase() bool {
	return s.Type == 'b' || s.Type == 'o' || s.Type == 'x' || s.Type == 'X'
}

// IsFloatType reports whether the presentation type makes an int a float first.
func (s *Spec) IsFloatType() bool {
	switch s.Type {
	case 'e', 'E', 'f', 'F', 'g', 'G', '%':
		return true
	}
	return false
}

func (s *Spec) typeCode() string {
	if s.Type > ' ' && s.Type < 0x80 {
		return string(s.Type)
	}
	return fmt.Sprintf(`\x%x`, s.Type)
}

// UnknownType returns the error for a presentation type that the object lacks.
func (s *Spec) UnknownType() error {
	return errorf("Unknown format code '%s' for object of type '%s'", s.typeCode(), s.TypeName)
}
