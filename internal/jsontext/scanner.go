// Package jsontext reads and writes JSON text without reflection. Unlike
// encoding/json it keeps lone surrogates, as WTF-8, and it reads the NaN and
// Infinity that Python's json module writes.
package jsontext

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/bits"
	"unicode/utf16"
	"unicode/utf8"
)

// Scanner reads one document. After the first fault every method does nothing,
// so a caller need only check Err at the end.
type Scanner struct {
	data      []byte
	at        int
	unescaped []byte
	err       error
}

// Reset starts on a new document.
func (s *Scanner) Reset(data []byte) {
	s.data, s.at, s.err = data, 0, nil
	if utf8.Valid(data) {
		return
	}
	for r, size := utf8.DecodeRune(data); r != utf8.RuneError || size > 1; r, size = utf8.DecodeRune(data[s.at:]) {
		s.at += size
	}
	s.fail("invalid UTF-8")
}

// Err returns the first fault, which names its position.
func (s *Scanner) Err() error { return s.err }

func (s *Scanner) fail(problem string) {
	if s.err == nil {
		s.err = fmt.Errorf("%s at byte %d", problem, s.at+1)
	}
	s.at = len(s.data)
}

func (s *Scanner) expected(what string) {
	found := "the end"
	if s.at < len(s.data) {
		r, _ := utf8.DecodeRune(s.data[s.at:])
		found = fmt.Sprintf("%q", r)
	}
	s.fail("expected " + what + " but found " + found)
}

// Peek returns the first byte of the next token, or zero at the end.
func (s *Scanner) Peek() byte {
	for ; s.at < len(s.data); s.at++ {
		if c := s.data[s.at]; c != ' ' && c != '\t' && c != '\r' && c != '\n' {
			return c
		}
	}
	return 0
}

func (s *Scanner) take(c byte) bool {
	if s.Peek() != c {
		return false
	}
	s.at++
	return true
}

// End checks that nothing but white space is left, and returns Err.
func (s *Scanner) End() error {
	if s.Peek(); s.at < len(s.data) {
		s.expected("the end")
	}
	return s.err
}

// Open enters the array or object that Peek found, which will end with closer,
// and reports whether it has a first item.
func (s *Scanner) Open(closer byte) bool {
	s.at++
	return !s.take(closer)
}

// More reports whether another item follows, and otherwise takes closer.
func (s *Scanner) More(closer byte) bool {
	if s.take(',') {
		return true
	}
	if !s.take(closer) {
		s.expected("',' or '" + string(closer) + "'")
	}
	return false
}

// Within reports whether one more level may be opened, given how many are left.
func (s *Scanner) Within(levels int) bool {
	if levels <= 0 {
		s.fail("nested too deeply")
	}
	return levels > 0
}

// Key reads a member's name, like Text, and its colon.
func (s *Scanner) Key() []byte {
	key := s.Text()
	if !s.take(':') {
		s.expected("':'")
	}
	return key
}

// Text reads a string. The result is valid until the next call.
func (s *Scanner) Text() []byte {
	if !s.take('"') {
		s.expected("a string")
		return nil
	}
	piece := s.plainRun()
	if s.at < len(s.data) && s.data[s.at] == '"' {
		s.at++
		return piece
	}
	s.unescaped = append(s.unescaped[:0], piece...)
	for s.at+1 < len(s.data) && s.data[s.at] == '\\' {
		s.escape()
		s.unescaped = append(s.unescaped, s.plainRun()...)
	}
	if s.at == len(s.data) || s.data[s.at] != '"' {
		s.expected(`a closing '"'`)
		return nil
	}
	s.at++
	return s.unescaped
}

func (s *Scanner) plainRun() []byte {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	rest, n := s.data[s.at:], 0
	for ; n+8 <= len(rest); n += 8 {
		// The lowest byte that borrows in one of the subtractions is the first special one.
		word := binary.LittleEndian.Uint64(rest[n:])
		if special := ((word - ' '*ones) | ((word ^ '"'*ones) - ones) | ((word ^ '\\'*ones) - ones)) &^ word & highBits; special != 0 {
			n += bits.TrailingZeros64(special) / 8
			break
		}
	}
	for n < len(rest) && rest[n] >= ' ' && rest[n] != '"' && rest[n] != '\\' {
		n++
	}
	s.at += n
	return rest[:n]
}

func (s *Scanner) escape() {
	c := s.data[s.at+1]
	switch c {
	case '"', '\\', '/':
	case 'n':
		c = '\n'
	case 't':
		c = '\t'
	case 'r':
		c = '\r'
	case 'b':
		c = '\b'
	case 'f':
		c = '\f'
	default:
		s.unicodeEscape()
		return
	}
	s.unescaped = append(s.unescaped, c)
	s.at += 2
}

func (s *Scanner) unicodeEscape() {
	r := s.codeUnit()
	if r < 0 {
		s.fail("invalid escape")
		return
	}
	s.at += len(`\u0000`)
	if utf16.IsSurrogate(r) {
		pair := utf16.DecodeRune(r, s.codeUnit())
		if pair == utf8.RuneError {
			s.unescaped = append(s.unescaped, 0xED, 0x80|byte(r>>6)&0x3F, 0x80|byte(r)&0x3F)
			return
		}
		r = pair
		s.at += len(`\u0000`)
	}
	s.unescaped = utf8.AppendRune(s.unescaped, r)
}

// codeUnit returns the value of the \u escape that comes next, or -1.
func (s *Scanner) codeUnit() (r rune) {
	rest := s.data[s.at:]
	if len(rest) < len(`\u0000`) || rest[0] != '\\' || rest[1] != 'u' {
		return -1
	}
	for _, c := range rest[2:6] {
		switch lower := c | 0x20; {
		case '0' <= c && c <= '9':
			r = r<<4 | rune(c-'0')
		case 'a' <= lower && lower <= 'f':
			r = r<<4 | rune(lower-'a'+10)
		default:
			return -1
		}
	}
	return r
}

// Kind is the type of a scalar other than a string.
type Kind uint8

// The kinds of scalar.
const (
	Invalid Kind = iota
	Null
	True
	False
	Integer
	Float
)

// Scalar reads a number, true, false or null.
func (s *Scanner) Scalar() (Kind, []byte) {
	s.Peek()
	start, kind := s.at, Float
	switch {
	case s.word("null"):
		kind = Null
	case s.word("true"):
		kind = True
	case s.word("false"):
		kind = False
	case s.word("NaN"), s.word("Infinity"), s.word("-Infinity"):
	default:
		kind = s.number()
	}
	if s.err != nil {
		return Invalid, nil
	}
	return kind, s.data[start:s.at]
}

func (s *Scanner) word(text string) bool {
	found := bytes.HasPrefix(s.data[s.at:], []byte(text))
	if found {
		s.at += len(text)
	}
	return found
}

func (s *Scanner) number() Kind {
	kind := Integer
	if s.word("-"); !s.word("0") {
		s.digits("a value")
	}
	if s.word(".") {
		kind = Float
		s.digits("a digit")
	}
	if s.word("e") || s.word("E") {
		kind = Float
		if !s.word("+") {
			s.word("-")
		}
		s.digits("a digit")
	}
	return kind
}

func (s *Scanner) digits(what string) {
	start := s.at
	for s.at < len(s.data) && s.data[s.at]-'0' <= 9 {
		s.at++
	}
	if s.at == start {
		s.expected(what)
	}
}

// Skip checks a value of at most the given levels, and returns its text.
func (s *Scanner) Skip(levels int) []byte {
	c := s.Peek()
	start := s.at
	switch c {
	case '"':
		s.Text()
	case '[':
		for more := s.Within(levels) && s.Open(']'); more; more = s.More(']') {
			s.Skip(levels - 1)
		}
	case '{':
		for more := s.Within(levels) && s.Open('}'); more; more = s.More('}') {
			s.Key()
			s.Skip(levels - 1)
		}
	default:
		s.Scalar()
	}
	if s.err != nil {
		return nil
	}
	return s.data[start:s.at]
}
