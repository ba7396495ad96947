package syntax

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/capy/capy/internal/ucd"
)

// unescape returns the value of a string's text, or else the message of a SyntaxError.
func unescape(text string, flags uint8) (value, problem string) {
	braces := flags&(formatString|templateString) != 0
	if flags&hasEscapes == 0 || flags&rawString != 0 && !braces {
		return text, ""
	}
	var out strings.Builder
	out.Grow(len(text))
	for i := 0; i < len(text); {
		c := text[i]
		if c == '\\' && flags&rawString == 0 && i+1 < len(text) {
			if i, problem = writeEscape(&out, text, i, flags&bytesString != 0); problem != "" {
				return "", problem
			}
			continue
		}
		out.WriteByte(c)
		if i++; braces && (c == '{' || c == '}') {
			i++
		}
	}
	return out.String(), ""
}

// writeEscape decodes the escape whose backslash is text[start], and returns the index after it.
func writeEscape(out *strings.Builder, text string, start int, isBytes bool) (end int, problem string) {
	const letters, meanings = `\'"abfnrtv`, "\\'\"\a\b\f\n\r\t\v"
	c := text[start+1]
	if n := strings.IndexByte(letters, c); n >= 0 {
		out.WriteByte(meanings[n])
		return start + 2, ""
	}
	var r rune
	switch {
	case c == '\n':
		return start + 2, ""
	case digitValue(c) < 8:
		for end = start + 1; end < min(start+4, len(text)) && digitValue(text[end]) < 8; end++ {
			r = r*8 + rune(text[end]-'0')
		}
	case c == 'x' || !isBytes && c|0x20 == 'u':
		r, end, problem = hexEscape(text, start)
	case c == 'N' && !isBytes:
		r, end, problem = namedEscape(text, start)
	default:
		out.WriteByte('\\')
		return start + 1, ""
	}
	switch {
	case problem != "" && isBytes:
		return 0, fmt.Sprintf(`(value error) invalid \x escape at position %d`, start)
	case problem != "":
		return 0, fmt.Sprintf("(unicode error) 'unicodeescape' codec can't decode bytes in position %d-%d: %s",
			start, end-1, problem)
	case isBytes:
		out.WriteByte(byte(r))
	case utf8.ValidRune(r):
		out.WriteRune(r)
	default: // a surrogate
		out.Write([]byte{0xed, 0x80 | byte(r>>6)&0x3f, 0x80 | byte(r)&0x3f})
	}
	return end, ""
}

func hexEscape(text string, start int) (r rune, end int, problem string) {
	form := `\xXX`
	switch text[start+1] {
	case 'u':
		form = `\uXXXX`
	case 'U':
		form = `\UXXXXXXXX`
	}
	var code uint32
	for end = start + 2; end < start+len(form); end++ {
		if end == len(text) || digitValue(text[end]) > 15 {
			return 0, end, "truncated " + form + " escape"
		}
		code = code<<4 | uint32(digitValue(text[end]))
	}
	if code > unicode.MaxRune {
		return 0, end, "illegal Unicode character"
	}
	return rune(code), end, ""
}

func namedEscape(text string, start int) (r rune, end int, problem string) {
	const malformed = `malformed \N character escape`
	rest, ok := strings.CutPrefix(text[start+2:], "{")
	if !ok {
		return 0, start + 2, malformed
	}
	name, _, closed := strings.Cut(rest, "}")
	end = start + 3 + len(name)
	if !closed || name == "" {
		return 0, end, malformed
	}
	if r, ok = ucd.Lookup(name); !ok {
		return 0, end + 1, "unknown Unicode character name"
	}
	return r, end + 1, ""
}
