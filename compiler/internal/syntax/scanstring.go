package syntax

import "strings"

// quoting describes the opening of a string.
type quoting struct {
	start int // the offset of the prefix
	char  byte
	flags uint8
}

// quoteWidth returns the length of a string's opening or closing quote.
func quoteWidth(flags uint8) int {
	if flags&tripleQuoted != 0 {
		return 3
	}
	return 1
}

// stringNoun names an f-string or t-string in messages.
func stringNoun(flags uint8) string {
	if flags&templateString != 0 {
		return "t-string"
	}
	return "f-string"
}

// stringPrefix returns the flags for a word before a quote, and whether it is a
// prefix at all. If two of its letters cannot go together, clash holds them.
func stringPrefix(word string) (flags uint8, clash string, ok bool) {
	const letters = "rbftu" // in the order of their flags; u has none
	bit := func(c byte) uint8 { return uint8(1) << uint(strings.IndexByte(letters, c|0x20)) }
	for i := range len(word) {
		b := bit(word[i])
		if b == 0 || flags&b != 0 {
			return 0, "", false
		}
		flags |= b
	}
	if len(word) > 1 {
		for _, pair := range [...]string{"ub", "ur", "uf", "ut", "bf", "bt", "ft"} {
			if flags&bit(pair[0]) != 0 && flags&bit(pair[1]) != 0 {
				return 0, pair, false
			}
		}
	}
	return flags & (rawString | bytesString | formatString | templateString), "", true
}

// closes reports whether the string that q opened ends at offset i.
func (s *scanner) closes(q quoting, i int) bool {
	return s.at(i) == q.char && (q.flags&tripleQuoted == 0 || s.at(i+1) == q.char && s.at(i+2) == q.char)
}

// str reads a string whose prefix is at start and whose quote is at i.
func (s *scanner) str(start, i int, flags uint8) int {
	src := s.src
	q := quoting{start, src[i], flags}
	if s.at(i+1) == q.char && s.at(i+2) == q.char {
		q.flags |= tripleQuoted
	}
	i += quoteWidth(q.flags)
	if flags&(formatString|templateString) != 0 {
		return s.fstring(q, i)
	}
	escapedQuote := false
	for ; i < len(src); i++ {
		switch c := src[i]; {
		case c == q.char && s.closes(q, i):
			i += quoteWidth(q.flags)
			s.emit(tString, q.flags, start, i)
			return i
		case c == '\\':
			i++
			q.flags |= hasEscapes
			escapedQuote = escapedQuote || s.at(i) == q.char
		case c == '\n' && q.flags&tripleQuoted == 0:
			return s.failString(q, i, escapedQuote)
		}
	}
	return s.failString(q, i, escapedQuote)
}

// failString reports a plain string that is still open at offset i.
func (s *scanner) failString(q quoting, i int, escapedQuote bool) int {
	if s.fstrings > 0 && q.char == s.quote.char && quoteWidth(q.flags) == quoteWidth(s.quote.flags) {
		return s.fail(q.start, q.start+1, "%s: expecting '}'", stringNoun(s.quote.flags))
	}
	hint := ""
	if escapedQuote && q.flags&tripleQuoted == 0 {
		hint = "; perhaps you escaped the end quote?"
	}
	return s.failUnterminated(q, i, "string", hint)
}

func (s *scanner) failUnterminated(q quoting, i int, noun, hint string) int {
	if q.flags&tripleQuoted != 0 {
		noun = "triple-quoted " + noun
	}
	line := s.lineOf(int32(min(i, len(s.src)-1)))
	return s.fail(q.start, q.start+1, "unterminated %s literal (detected at line %d)%s", noun, line, hint)
}

// fstring reads an f-string or t-string whose text starts at offset i.
func (s *scanner) fstring(q quoting, i int) int {
	if s.fstrings+1 >= maxFStrings {
		return s.fail(i-1, i, "too many nested f-strings or t-strings")
	}
	s.emit(tFStart, q.flags, q.start, i)
	outer := s.quote
	s.quote = q
	s.fstrings++
	if i = s.fstringBody(i, 0); i == stopped {
		return stopped
	}
	s.quote = outer
	s.fstrings--
	end := i + quoteWidth(q.flags)
	s.emit(tFEnd, q.flags, i, end)
	return end
}

// fstringBody reads text and replacement fields up to the closing quote or, in
// a format spec inside so many fields, up to the closing brace.
func (s *scanner) fstringBody(i, fields int) int {
	q := s.quote
	noun := stringNoun(q.flags)
	for i != stopped {
		if len(s.tokens) >= s.nextPoll && s.interrupted() {
			break
		}
		i = s.fstringText(i, fields > 0)
		switch c := s.at(i); {
		case c == '{' && fields >= maxFields:
			return s.fail(i-1, i, "%s: expressions nested too deeply", noun)
		case c == '{':
			i = s.field(i, fields+1)
		case c == '}' && fields == 0:
			return s.fail(i, i+1, "%s: single '}' is not allowed", noun)
		case c == q.char && fields > 0:
			return s.fail(i, i+1, "%s: expecting '}', or format specs", noun)
		case c == '}' || c == q.char:
			return i
		case fields > 0 && q.flags&tripleQuoted == 0:
			return s.fail(i, i, "%s: newlines are not allowed in format specifiers for single quoted %ss", noun, noun)
		default:
			return s.failUnterminated(q, i, noun, "")
		}
	}
	return stopped
}

// fstringText reads literal text up to a brace, the closing quote, or a line
// end that the string may not cross.
func (s *scanner) fstringText(start int, inSpec bool) int {
	q, i := s.quote, start
	// In a format spec CPython takes only "{{" as an escape, and only after a nested field.
	afterField := s.tokens[len(s.tokens)-1].kind == tRBrace
text:
	for ; i < len(s.src); i++ {
		switch c := s.src[i]; {
		case c == '{' || c == '}':
			if s.at(i+1) != c || inSpec && (c == '}' || !afterField) {
				break text
			}
			q.flags |= hasEscapes
			i++
		case c == '\\':
			q.flags |= hasEscapes
			i = s.fstringEscape(i)
		case c == q.char && s.closes(q, i), c == '\n' && q.flags&tripleQuoted == 0:
			break text
		}
	}
	if i > start {
		s.emit(tFMiddle, q.flags, start, i)
	}
	return i
}

// fstringEscape returns the offset of the last byte that the backslash at i protects.
func (s *scanner) fstringEscape(i int) int {
	switch c := s.at(i + 1); {
	case c == '{' || c == '}' || c == 0:
		return i
	case c == 'N' && s.at(i+2) == '{' && s.quote.flags&rawString == 0:
		for i += 2; s.src[i] != '}'; i++ {
			if next := s.at(i + 1); next == 0 || next == '\n' || next == s.quote.char {
				break
			}
		}
		return i
	}
	return i + 1
}

// field reads a replacement field, the last of so many nested ones.
func (s *scanner) field(i, fields int) int {
	i = s.open(i)
	i = s.code(i, len(s.brackets))
	if s.at(i) == ':' {
		s.emit(tColon, s.quote.flags, i, i+1)
		i = s.fstringBody(i+1, fields)
	}
	switch {
	case i == stopped:
		return stopped
	case i >= len(s.src):
		return s.failUnclosed()
	case s.src[i] != '}':
		return s.fail(i, i+1, "%s: unmatched '%c'", stringNoun(s.quote.flags), s.src[i])
	}
	return s.close(i)
}
