package regex

import (
	"strings"
	"unicode"

	"github.com/capy/capy/internal/ucd"
)

// parseEscape parses an escape outside a set. Its first two characters are read.
func (p *parser) parseEscape(r rune, start int) *node {
	if class := classOf(r, p.unicode()); class != 0 {
		return p.setNode(&charSet{classes: class})
	}
	switch {
	case r == 'A':
		return p.anchor(opTextStart)
	case r == 'Z' || r == 'z':
		return p.anchor(opTextEnd)
	case r == 'b' || r == 'B':
		word := &charSet{classes: classOf('w', p.unicode())}
		return p.newNode(node{kind: nodeAnchor, op: opBoundary, negated: r == 'B', set: word})
	case digitValue(r) >= 10:
		return p.literal(p.escapedChar(r, start))
	}
	value, isGroup := p.numericEscape(r, start)
	if !isGroup {
		return p.literal(rune(value))
	}
	if value >= len(p.groups) {
		p.fail(start+1, "invalid group reference %d", value)
	}
	return p.backreference(value, start)
}

func (p *parser) backreference(group, at int) *node {
	if !p.closed(group) {
		p.fail(at, "cannot refer to an open group")
		return p.newNode(node{})
	}
	p.noteReference(group)
	target := p.groups[group]
	return p.newNode(node{
		kind: nodeBackref, group: group, fold: p.foldMode(),
		minWidth: target.minWidth, maxWidth: target.maxWidth,
	})
}

func (p *parser) closed(group int) bool { return group < len(p.groups) && p.groups[group] != nil }

// noteReference records a use of a group, which inside a look-behind must be an earlier one.
func (p *parser) noteReference(group int) {
	p.hasReferences = true
	switch {
	case p.lookbehindGroups < 0:
	case !p.closed(group):
		p.fail(p.pos, "cannot refer to an open group")
	case group >= p.lookbehindGroups:
		p.fail(p.pos, "cannot refer to group defined in the same lookbehind subpattern")
	}
}

// numericEscape finishes an escape that starts with a digit. It is an octal
// character if that is 0 or three octal digits stand there, else a group number.
func (s *scanner) numericEscape(digit rune, start int) (value int, isGroup bool) {
	rest := s.text[s.pos:]
	if digit == '0' || digit < '8' && len(rest) >= 2 && digitValue(rest[0]) < 8 && digitValue(rest[1]) < 8 {
		return int(s.octal(digit, start)), false
	}
	value = digitValue(digit)
	if digitValue(s.peek()) < 10 {
		value = value*10 + digitValue(s.next())
	}
	return value, true
}

func (s *scanner) octal(digit rune, start int) rune {
	rest, count := s.digits(8, 2)
	value := (digit-'0')<<(3*count) | rune(rest)
	if value > 0o377 {
		s.fail(start, "octal escape value %s outside of range 0-0o377", s.since(start))
	}
	return value
}

// controlChar returns the character that a backslash and letter stand for.
func controlChar(letter rune) (rune, bool) {
	i := strings.IndexRune("afnrtv", letter)
	if i < 0 {
		return 0, false
	}
	return rune("\a\f\n\r\t\v"[i]), true
}

func isASCIILetter(r rune) bool { return 'a' <= r|0x20 && r|0x20 <= 'z' }

// escapedChar finishes an escape that means the same inside and outside a set.
func (s *scanner) escapedChar(r rune, start int) rune {
	if control, ok := controlChar(r); ok {
		return control
	}
	switch {
	case r == 'x':
		return s.hex(2, start)
	case r == 'u' && !s.bytes:
		return s.hex(4, start)
	case r == 'U' && !s.bytes:
		return s.hex(8, start)
	case r == 'N' && !s.bytes:
		return s.namedChar(start)
	case isASCIILetter(r) || digitValue(r) < 10:
		s.fail(start, "bad escape %s", s.since(start))
	}
	return r
}

func (s *scanner) hex(length, start int) rune {
	value, count := s.digits(16, length)
	if count < length {
		s.fail(start, "incomplete escape %s", s.since(start))
	}
	if value > unicode.MaxRune {
		s.fail(start, "bad escape %s", s.since(start))
		return 0
	}
	return rune(value)
}

func (s *scanner) namedChar(start int) rune {
	if !s.accept('{') {
		s.fail(s.pos, "missing {")
	}
	name := s.name('}', "character name")
	r, ok := ucd.Lookup(name)
	if !ok {
		s.fail(start, "undefined character name %s", s.quote(name))
	}
	return r
}
