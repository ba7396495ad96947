package text

import (
	"github.com/capy/capy/internal/ucd"
	"github.com/capy/capy/vm/internal/algo/checked"
	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/meter"
)

// ValueError is the Python exception for a malformed template.
type ValueError string

func (e ValueError) Error() string { return string(e) }

// Piece is a stretch of a str.format template: literal text, then maybe a field.
type Piece struct {
	Literal    string
	HasField   bool
	Name, Spec string
	Conversion rune // 0 if absent
	Nested     bool // Spec has fields of its own
}

// scanTo returns the offset of the first of up to three bytes in s, or len(s).
func scanTo(m *meter.Meter, s string, a, b, c byte) (int, error) {
	for start := 0; start < len(s); start += stackBuffer {
		if err := m.Tick(4); err != nil {
			return 0, err
		}
		for i := start; i < min(len(s), start+stackBuffer); i++ {
			if s[i] == a || s[i] == b || s[i] == c {
				return i, nil
			}
		}
	}
	return len(s), nil
}

// NextPiece parses the start of a template that is not empty.
func NextPiece(m *meter.Meter, template string) (p Piece, rest string, err error) {
	i, err := scanTo(m, template, '{', '}', '}')
	switch {
	case err != nil || i == len(template):
		return Piece{Literal: template}, "", err
	case i+1 < len(template) && template[i+1] == template[i]:
		return Piece{Literal: template[:i+1]}, template[i+2:], nil
	case template[i] == '}' || i+1 == len(template):
		return p, "", ValueError("Single '" + template[i:i+1] + "' encountered in format string")
	}
	p = Piece{Literal: template[:i], HasField: true}
	rest, err = p.parseField(m, template[i+1:])
	return p, rest, err
}

func (p *Piece) parseField(m *meter.Meter, s string) (rest string, err error) {
	if s, err = p.parseName(m, s); err != nil {
		return "", err
	}
	if s[0] == '!' {
		if len(s) == 1 {
			return "", ValueError("end of string while looking for conversion specifier")
		}
		var size int
		p.Conversion, size = wtf8.Decode(s[1:])
		if s = s[1+size:]; s == "" {
			s = ":"
		} else if s[0] != ':' && s[0] != '}' {
			return "", ValueError("expected ':' after conversion specifier")
		}
	}
	if s[0] == '}' {
		return s[1:], nil
	}
	return p.parseSpec(m, s[1:])
}

// parseName returns the rest of s, from the byte that ends the name.
func (p *Piece) parseName(m *meter.Meter, s string) (rest string, err error) {
	inIndex := false
	for i := 0; i < len(s); i++ {
		if err := m.Tick(1); err != nil {
			return "", err
		}
		switch c := s[i]; {
		case inIndex || c == '[':
			inIndex = c != ']'
		case c == '{':
			return "", ValueError("unexpected '{' in field name")
		case c == '}' || c == ':' || c == '!':
			p.Name = s[:i]
			return s[i:], nil
		}
	}
	return "", ValueError("expected '}' before end of string")
}

func (p *Piece) parseSpec(m *meter.Meter, s string) (rest string, err error) {
	for i, depth := 0, 1; i < len(s); i++ {
		if err := m.Tick(1); err != nil {
			return "", err
		}
		switch s[i] {
		case '{':
			p.Nested = true
			depth++
		case '}':
			if depth--; depth == 0 {
				p.Spec = s[:i]
				return s[i+1:], nil
			}
		}
	}
	return "", ValueError("unmatched '{' in format spec")
}

// FieldStep is a part of a field's name: its first, an attribute or an index.
type FieldStep struct {
	Text        string
	Number      int // the value of Text if that is digits and no attribute, else -1
	IsAttribute bool
}

// FirstStep returns the argument that a field's name starts with.
func FirstStep(m *meter.Meter, name string) (step FieldStep, rest string, err error) {
	end, err := scanTo(m, name, '.', '[', '[')
	if err != nil {
		return step, "", err
	}
	number, err := parseIndex(m, name[:end])
	return FieldStep{Text: name[:end], Number: number}, name[end:], err
}

// NextStep parses the attribute or index that starts s, which is not empty.
func NextStep(m *meter.Meter, s string) (step FieldStep, rest string, err error) {
	var end int
	switch s[0] {
	case '.':
		end, err = scanTo(m, s[1:], '.', '[', '[')
		step, rest = FieldStep{Text: s[1 : 1+end], Number: -1, IsAttribute: true}, s[1+end:]
	case '[':
		if end, err = scanTo(m, s, ']', ']', ']'); err != nil {
			return step, "", err
		}
		if end == len(s) {
			return step, "", ValueError("Missing ']' in format string")
		}
		step.Text, rest = s[1:end], s[end+1:]
		step.Number, err = parseIndex(m, step.Text)
	default:
		err = ValueError("Only '.' or '[' may follow ']' in format field specifier")
	}
	if err == nil && step.Text == "" {
		err = ValueError("Empty attribute in format string")
	}
	return step, rest, err
}

// parseIndex returns the number that s spells in digits of any script, or -1.
func parseIndex(m *meter.Meter, s string) (int, error) {
	if s == "" {
		return -1, nil
	}
	n := 0
	for s != "" {
		r, size := wtf8.Decode(s)
		digit := ucd.DecimalValue(r)
		if err := m.Tick(1); digit < 0 || err != nil {
			return -1, err
		}
		longer, fits := checked.AppendDigit(n, digit)
		if !fits {
			return -1, ValueError("Too many decimal digits in format string")
		}
		n, s = longer, s[size:]
	}
	return n, nil
}

// Numbering gives positions to the fields of one template that have none.
type Numbering struct {
	next   int
	manual bool
}

// Assign numbers a first step that is empty, and checks that the template does
// not mix such fields with numbered ones.
func (n *Numbering) Assign(step *FieldStep) error {
	switch {
	case step.Text == "" && n.manual:
		return ValueError("cannot switch from manual field specification to automatic field numbering")
	case step.Text == "":
		step.Number = n.next
		n.next++
	case step.Number >= 0 && n.next > 0:
		return ValueError("cannot switch from automatic field numbering to manual field specification")
	case step.Number >= 0:
		n.manual = true
	}
	return nil
}
