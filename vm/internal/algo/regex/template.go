package regex

import (
	"strconv"

	"github.com/capy/capy/vm/internal/meter"
)

// PieceSize is the memory that a [Piece] takes, its text aside.
const PieceSize = 24

// Piece is part of a replacement: a text, then a group unless Group is negative.
type Piece struct {
	Text  string
	Group int
}

// ParseTemplate parses a replacement such as `\1-\g<name>\n`, which is bytes if
// isBytes. The last piece, and only that, has no group.
func (p *Program) ParseTemplate(m *meter.Meter, template string, isBytes bool) ([]Piece, error) {
	defer m.ReleaseScratch(m.ScratchMark())
	s, err := newScanner(m, template, isBytes)
	if err != nil {
		return nil, err
	}
	var pieces []Piece
	var text []byte
	for s.peek() != endOfText {
		start, group := s.pos, -1
		r, escaped := s.token()
		if escaped {
			r, group = p.templateEscape(s, r, start)
		}
		if group < 0 {
			if escaped && s.pos == start+2 && r == s.text[start+1] && r != '\\' {
				text = append(text, '\\') // an unknown escape is left as it is
			}
			text = appendChar(text, r, isBytes)
			continue
		}
		s.abort(m.Scratch(2 * PieceSize))
		pieces, text = append(pieces, Piece{string(text), group}), text[:0]
	}
	return append(pieces, Piece{string(text), -1}), s.err
}

// templateEscape returns the character that an escape stands for and -1, or its group.
func (p *Program) templateEscape(s *scanner, r rune, start int) (char rune, group int) {
	if control, ok := controlChar(r); ok {
		return control, -1
	}
	switch {
	case r == 'b':
		return '\b', -1
	case r == 'g':
		return 0, p.templateGroup(s)
	case digitValue(r) < 10:
		value, isGroup := s.numericEscape(r, start)
		if !isGroup {
			return rune(value), -1
		}
		if value > p.groups {
			s.fail(start+1, "invalid group reference %d", value)
		}
		return 0, value
	case isASCIILetter(r):
		s.fail(start, "bad escape %s", s.since(start))
	}
	return r, -1
}

// templateGroup: '<' (name | digits) '>'
func (p *Program) templateGroup(s *scanner) int {
	if !s.accept('<') {
		s.fail(s.pos, "missing <")
	}
	at := s.pos
	name := s.name('>', "group name")
	if digits, ok := groupNumber(name); ok {
		group, err := strconv.Atoi(digits)
		if err != nil || group > p.groups {
			s.fail(at, "invalid group reference %s", digits)
		}
		return group
	}
	s.checkGroupName(name, at)
	group, ok := p.indexes[name]
	if !ok {
		s.failAs(IndexError, "unknown group name "+s.quote(name))
	}
	return group
}
