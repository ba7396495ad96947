package syntax

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/capy/capy/internal/ucd"
)

// CPython's bounds on nesting.
const (
	maxBrackets = 200
	maxIndents  = 100
	maxFStrings = 150
	maxFields   = 3 // a replacement field, and those nested in its format spec
)

// pollInterval is the number of tokens between calls of Parser.Poll.
const pollInterval = 4096

// bytesPerToken is about what real code has, and spares a large source most regrowth.
const bytesPerToken = 4

// stopped is the offset that a scanning step returns after an error. It lies
// past the end of any source, so that every loop ends.
const stopped = 1<<31 - 16

// indentation is measured twice, to find a mix of tabs and spaces whose meaning
// depends on the width of a tab.
type indentation struct{ wide, narrow int }

// scanner cuts a whole source into tokens ahead of the parser. Its steps take
// an offset and return the offset after what they read.
type scanner struct {
	src       string
	tokens    []token
	indents   []indentation
	brackets  []int32 // the offsets of the open brackets
	quote     quoting // of the innermost open f-string
	fstrings  int     // how many are open
	poll      func() error
	nextPoll  int
	maxTokens int

	aborted error  // from poll
	fault   *Error // why the tokens end in tError
	// decisive says that fault is reported even if the parser fails before it.
	decisive bool
}

// scan tokenises src from offset i. The tokens end in tEOF or tError, repeated
// so that the parser can look ahead.
func (s *scanner) scan(src string, i, maxTokens int, poll func() error) {
	*s = scanner{
		src: src, poll: poll, nextPoll: pollInterval, maxTokens: maxTokens,
		tokens: s.tokens[:0], brackets: s.brackets[:0], indents: append(s.indents[:0], indentation{}),
	}
	s.tokens = slices.Grow(s.tokens, min(len(src)/bytesPerToken, maxTokens))
	if s.code(s.lineStart(i), 0) != stopped {
		s.finish()
	}
	last := s.tokens[len(s.tokens)-1]
	s.tokens = append(s.tokens, last, last)
}

func (s *scanner) finish() {
	if len(s.brackets) > 0 {
		s.failUnclosed()
		return
	}
	end := len(s.src)
	if n := len(s.tokens); n > 0 && s.tokens[n-1].kind != tNewline {
		s.emit(tNewline, 0, end, end)
	}
	if s.at(end-1) == '\n' {
		end-- // errors at the end belong to the last line
	}
	for range s.indents[1:] {
		s.emit(tDedent, 0, end, end)
	}
	s.emit(tEOF, 0, end, end)
}

func (s *scanner) emit(k kind, flags uint8, start, end int) {
	s.tokens = append(s.tokens, token{Span{int32(start), int32(end)}, k, flags, uint8(len(s.brackets))})
}

// at returns the byte at offset i, or 0 outside the source.
func (s *scanner) at(i int) byte {
	if uint(i) < uint(len(s.src)) {
		return s.src[i]
	}
	return 0
}

// fail ends the scan with an error that outranks the parser's.
func (s *scanner) fail(start, end int, format string, args ...any) int {
	s.decisive = s.fstrings == 0
	return s.failLayout(SyntaxError, start, end, fmt.Sprintf(format, args...))
}

// failLayout ends the scan with an error that counts only if the parser gets there.
func (s *scanner) failLayout(k ErrorKind, start, end int, message string) int {
	start, end = min(start, len(s.src)), min(end, len(s.src))
	s.fault = &Error{k, message, Span{int32(start), int32(end)}}
	s.emit(tError, 0, start, end)
	return stopped
}

func (s *scanner) failUnclosed() int {
	err := s.unclosed()
	return s.failLayout(SyntaxError, int(err.Start), int(err.End), err.Message)
}

// unclosed describes the innermost open bracket.
func (s *scanner) unclosed() *Error {
	open := s.brackets[len(s.brackets)-1]
	return &Error{SyntaxError, fmt.Sprintf("'%c' was never closed", s.src[open]), Span{open, open + 1}}
}

// interrupted polls the host, and ends the scan if it says so.
func (s *scanner) interrupted() bool {
	s.nextPoll = len(s.tokens) + pollInterval
	if len(s.tokens) > s.maxTokens {
		s.aborted = ErrTooManyTokens
	} else if s.poll != nil {
		s.aborted = s.poll()
	}
	if s.aborted != nil {
		s.emit(tError, 0, 0, 0)
	}
	return s.aborted != nil
}

// code scans to the end of the source. In a replacement field, whose brace is
// bracket number field, it stops before the field's own ':' or '}'.
func (s *scanner) code(i, field int) int {
	src := s.src
	for i < len(src) {
		c := src[i]
		class := byteClass[c]
		if class == cSpace {
			i++
			continue
		}
		if len(s.tokens) >= s.nextPoll && s.interrupted() {
			return stopped
		}
		if class == cLetter || class == cHigh {
			i = s.word(i)
			continue
		}
		switch c {
		case ',':
			s.emit(tComma, 0, i, i+1)
			i++
		case '(', '[', '{':
			i = s.open(i)
		case ')', ']', '}', ':':
			switch {
			case field > 0 && field == len(s.brackets):
				return i
			case c == ':':
				i = s.operator(i)
			default:
				i = s.close(i)
			}
		case '\n', '#':
			i = s.lineEnd(i)
		case '"', '\'':
			i = s.str(i, i, 0)
		case '\\':
			i = s.continuation(i)
		default:
			if class == cDigit || c == '.' && isDigit(s.at(i+1)) {
				i = s.number(i)
			} else {
				i = s.operator(i)
			}
		}
	}
	return i
}

// endOfLine returns the offset of the next newline, or of the end of the source.
func (s *scanner) endOfLine(i int) int {
	if n := strings.IndexByte(s.src[i:], '\n'); n >= 0 {
		return i + n
	}
	return len(s.src)
}

// lineEnd reads a newline, or a comment and its newline.
func (s *scanner) lineEnd(start int) int {
	i := start
	if s.src[i] == '#' {
		i = s.endOfLine(i)
	}
	next := min(i+1, len(s.src))
	if len(s.brackets) > 0 {
		return next
	}
	s.emit(tNewline, 0, start, i)
	return s.lineStart(next)
}

// continuation reads a backslash that joins two lines.
func (s *scanner) continuation(i int) int {
	switch {
	case i+1 < len(s.src) && s.src[i+1] != '\n':
		return s.failLayout(SyntaxError, i+1, i+1, "unexpected character after line continuation character")
	case i+2 < len(s.src):
		return i + 2
	case len(s.brackets) > 0:
		return s.failUnclosed()
	}
	return s.failLayout(SyntaxError, i+1, i+1, "unexpected EOF while parsing")
}

// lineStart skips blank lines and reads the indentation of the next statement.
func (s *scanner) lineStart(i int) int {
	var width indentation
	joinedAt := 0 // the width before a backslash, which fixes the indentation
	for src := s.src; i < len(src); i++ {
		if src[i] == ' ' {
			width.wide++
			width.narrow++
			continue
		}
		switch src[i] {
		case '\t':
			width = indentation{width.wide&^7 + 8, width.narrow + 1}
		case '\f':
			width = indentation{}
		case '#':
			i = s.endOfLine(i)
			fallthrough
		case '\n':
			width, joinedAt = indentation{}, 0
		case '\\':
			if joinedAt == 0 {
				joinedAt = width.wide
			}
			if s.continuation(i) == stopped {
				return stopped
			}
			i++
		default:
			if joinedAt > 0 {
				width = indentation{joinedAt, joinedAt}
			}
			return s.indent(i, width)
		}
	}
	return len(s.src)
}

// indent opens or closes blocks for a statement that starts at offset i.
func (s *scanner) indent(i int, width indentation) int {
	top := len(s.indents) - 1
	if width == s.indents[top] {
		return i
	}
	mark := i // CPython points at the last character of the indentation
	if width.wide > 0 {
		mark--
	}
	if width.wide > s.indents[top].wide {
		if top+1 >= maxIndents {
			return s.failLine(IndentationError, i, "too many levels of indentation")
		}
		if width.narrow <= s.indents[top].narrow {
			return s.failTabs(i)
		}
		s.indents = append(s.indents, width)
		s.emit(tIndent, 0, mark, i)
		return i
	}
	for width.wide < s.indents[top].wide {
		top--
	}
	if width.wide != s.indents[top].wide {
		end := s.endOfLine(i)
		return s.failLayout(IndentationError, end, end, "unindent does not match any outer indentation level")
	}
	if width.narrow != s.indents[top].narrow {
		return s.failTabs(i)
	}
	for range s.indents[top+1:] {
		s.emit(tDedent, 0, mark, i)
	}
	s.indents = s.indents[:top+1]
	return i
}

func (s *scanner) failTabs(i int) int {
	return s.failLine(TabError, i, "inconsistent use of tabs and spaces in indentation")
}

// failLine reports an error at the start of the line that holds offset i.
func (s *scanner) failLine(k ErrorKind, i int, message string) int {
	start := strings.LastIndexByte(s.src[:i], '\n') + 1
	return s.failLayout(k, start, start, message)
}

// lineOf returns the line that holds an offset. It is slow, and meant for errors.
func (s *scanner) lineOf(offset int32) int { return strings.Count(s.src[:offset], "\n") + 1 }

// word reads a name, a keyword, or a string with a prefix.
func (s *scanner) word(start int) int {
	src, i := s.src, start
	var bits byte
	for i < len(src) && isNameByte(src[i]) {
		bits |= src[i]
		i++
	}
	if bits >= utf8.RuneSelf {
		return s.unicodeName(start, i)
	}
	if c := s.at(i); c == '"' || c == '\'' {
		if flags, clash, ok := stringPrefix(src[start:i]); clash != "" {
			return s.fail(start, i, "'%c' and '%c' prefixes are incompatible", clash[0], clash[1])
		} else if ok {
			return s.str(start, i, flags)
		}
	}
	s.emit(keyword(src[start:i]), 0, start, i)
	return i
}

func (s *scanner) unicodeName(start, end int) int {
	for n, r := range s.src[start:end] {
		if r < utf8.RuneSelf || n == 0 && ucd.IsXIDStart(r) || n > 0 && ucd.IsXIDContinue(r) {
			continue
		}
		return s.failCharacter(start+n, r)
	}
	s.emit(tName, nonASCIIName, start, end)
	return end
}

func (s *scanner) failCharacter(i int, r rune) int {
	if ucd.IsPrintable(r) {
		return s.fail(i, i+utf8.RuneLen(r), "invalid character '%c' (%U)", r, r)
	}
	return s.fail(i, i+utf8.RuneLen(r), "invalid non-printable character %U", r)
}

func (s *scanner) open(i int) int {
	if len(s.brackets) >= maxBrackets {
		return s.fail(i, i+1, "too many nested parentheses")
	}
	s.brackets = append(s.brackets, int32(i))
	s.emit(punctuation[s.src[i]], 0, i, i+1)
	return i + 1
}

func (s *scanner) close(i int) int {
	c, top := s.src[i], len(s.brackets)-1
	if top < 0 {
		return s.fail(i, i+1, "unmatched '%c'", c)
	}
	open := s.brackets[top]
	if punctuation[s.src[open]]+1 != punctuation[c] {
		where := ""
		if line := s.lineOf(open); line != s.lineOf(int32(i)) {
			where = fmt.Sprintf(" on line %d", line)
		}
		return s.fail(i, i+1, "closing parenthesis '%c' does not match opening parenthesis '%c'%s", c, s.src[open], where)
	}
	s.brackets = s.brackets[:top]
	s.emit(punctuation[c], 0, i, i+1)
	return i + 1
}

// operator reads the longest operator or delimiter at start.
func (s *scanner) operator(start int) int {
	c := s.src[start]
	k, i := punctuation[c], start+1
	if k == tFailed {
		return s.failCharacter(start, rune(c))
	}
	if joined := joinOperator(k, s.at(i)); joined != k {
		k, i = joined, i+1
	} else if k == tDot && strings.HasPrefix(s.src[i:], "..") {
		k, i = tEllipsis, i+2
	}
	if tPlus <= k && k <= tSlashSlash && s.at(i) == '=' {
		s.emit(tAugAssign, uint8(k-tPlus), start, i+1)
		return i + 1
	}
	s.emit(k, 0, start, i)
	return i
}

// joinOperator returns the token that k makes with the next character, or k.
func joinOperator(k kind, next byte) kind {
	switch {
	case next == '=':
		switch k {
		case tAssign:
			return tEq
		case tBang:
			return tNotEq
		case tLt:
			return tLtE
		case tGt:
			return tGtE
		case tColon:
			return tWalrus
		}
	case next == '>':
		switch k {
		case tGt:
			return tRShift
		case tMinus:
			return tArrow
		case tLt:
			return tUnknown
		}
	case next == '*' && k == tStar:
		return tStarStar
	case next == '/' && k == tSlash:
		return tSlashSlash
	case next == '<' && k == tLt:
		return tLShift
	}
	return k
}
