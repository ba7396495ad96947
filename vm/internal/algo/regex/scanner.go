package regex

import (
	"fmt"
	"strings"

	"github.com/capy/capy/vm/internal/algo/checked"
	"github.com/capy/capy/vm/internal/algo/text"
	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/meter"
)

const endOfText = -1

// scanner reads a pattern or a template by character. Its first error sticks,
// and from then on it is at the end of the text, so loops end without checks.
type scanner struct {
	meter *meter.Meter
	text  []rune
	pos   int
	bytes bool
	err   error
	// dangling is where an unpaired final backslash stands, or -1. Python
	// reports it on reaching it, ahead of any fault in what comes just before.
	dangling int
}

func newScanner(m *meter.Meter, source string, isBytes bool) (*scanner, error) {
	if err := m.Scratch(checked.Size(len(source), 4)); err != nil {
		return nil, err
	}
	s := &scanner{meter: m, text: make([]rune, 0, len(source)), bytes: isBytes, dangling: -1}
	escaped := false
	for at := 0; at < len(source); {
		if err := m.Tick(1); err != nil {
			return nil, err
		}
		r, width := decodeAt(source, at, isBytes)
		s.text = append(s.text, r)
		at += width
		escaped = !escaped && r == '\\'
	}
	if escaped {
		s.dangling = len(s.text) - 1
	}
	s.advance(0)
	return s, nil
}

func (s *scanner) advance(n int) {
	s.pos += n
	if s.pos == s.dangling {
		s.fail(s.pos, "bad escape (end of pattern)")
	}
	s.abort(s.meter.Tick(4))
}

func (s *scanner) peek() rune {
	if s.err != nil || s.pos >= len(s.text) {
		return endOfText
	}
	return s.text[s.pos]
}

func (s *scanner) next() rune {
	r := s.peek()
	if r != endOfText {
		s.advance(1)
	}
	return r
}

// token reads a character, or a backslash and a character.
func (s *scanner) token() (r rune, escaped bool) {
	if s.peek() != '\\' {
		return s.next(), false
	}
	r = s.text[s.pos+1]
	s.advance(2)
	return r, true
}

func (s *scanner) accept(r rune) bool {
	if s.peek() != r {
		return false
	}
	s.advance(1)
	return true
}

// digits reads at most limit digits. The value saturates at unbounded.
func (s *scanner) digits(base, limit int) (value int64, count int) {
	for count < limit && digitValue(s.peek()) < base {
		value = min(value*int64(base)+int64(digitValue(s.next())), unbounded)
		count++
	}
	return value, count
}

func digitValue(r rune) int {
	switch {
	case '0' <= r && r <= '9':
		return int(r - '0')
	case 'a' <= r|0x20 && r|0x20 <= 'f':
		return int(r|0x20-'a') + 10
	}
	return 16
}

// skipPast reads up to and including an unescaped terminator, if there is one.
func (s *scanner) skipPast(terminator rune) bool {
	for {
		if r, escaped := s.token(); r == endOfText || r == terminator && !escaped {
			return r != endOfText
		}
	}
}

// name reads a name and its terminator.
func (s *scanner) name(terminator rune, what string) string {
	start := s.pos
	closed := s.skipPast(terminator)
	end := s.pos
	if closed {
		end--
	}
	switch {
	case end == start:
		s.fail(start, "missing %s", what)
	case !closed:
		s.fail(start, "missing %c, unterminated name", terminator)
	}
	return s.slice(start, end)
}

// slice returns part of the text as WTF-8; bytes read as Latin-1.
func (s *scanner) slice(start, end int) string {
	var out []byte
	for _, r := range s.text[start:end] {
		out = appendChar(out, r, false)
	}
	return string(out)
}

func (s *scanner) since(start int) string { return s.slice(start, s.pos) }

func (s *scanner) checkGroupName(name string, at int) {
	valid, err := text.Unicode.Is(s.meter, name, text.IsIdentifier)
	s.abort(err)
	if !valid || s.bytes && !wtf8.IsASCII(name) {
		s.fail(at, "bad character in group name %s", s.quote(name))
	}
}

// groupNumber returns name without leading zeros, if it is all ASCII digits.
func groupNumber(name string) (string, bool) {
	if name == "" || strings.Trim(name, "0123456789") != "" {
		return "", false
	}
	return strings.TrimLeft(name[:len(name)-1], "0") + name[len(name)-1:], true
}

// fail records a PatternError.
func (s *scanner) fail(pos int, format string, args ...any) {
	if s.err != nil {
		return
	}
	msg := fmt.Sprintf(format, args...)
	if s.bytes {
		msg, s.err = text.EscapeNonASCII(s.meter, msg)
	}
	s.abort(&Error{Kind: PatternError, Msg: msg, Pos: pos})
}

// quote returns the repr of a name, for a message.
func (s *scanner) quote(name string) string {
	quoted, err := text.Unicode.Quote(s.meter, "", name, "")
	s.abort(err)
	return quoted
}

func (s *scanner) failAs(kind ErrorKind, msg string) { s.abort(&Error{Kind: kind, Msg: msg, Pos: -1}) }

func (s *scanner) abort(err error) {
	if s.err == nil {
		s.err = err
	}
}
