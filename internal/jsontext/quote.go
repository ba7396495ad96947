package jsontext

import "unicode/utf8"

// AppendString appends WTF-8 text as a JSON string.
func AppendString(dst []byte, text string) []byte {
	return append(AppendEscaped(append(dst, '"'), text), '"')
}

// AppendEscaped is AppendString without the quotes. The result is valid UTF-8,
// and has nothing that a terminal obeys or that any reader takes for a line end.
func AppendEscaped(dst []byte, text string) []byte {
	start := 0
	for i := 0; i < len(text); {
		c := text[i]
		if c-' ' < 0x7F-' ' && c != '"' && c != '\\' {
			i++
			continue
		}
		r, size, isPlain := decode(text[i:])
		if !isPlain {
			dst = appendEscape(append(dst, text[start:i]...), r)
			start = i + size
		}
		i += size
	}
	return append(dst, text[start:]...)
}

func decode(text string) (r rune, size int, isPlain bool) {
	r, size = utf8.DecodeRuneInString(text)
	if size == 1 && len(text) >= 3 && text[0] == 0xED && text[1]&0xC0 == 0x80 && text[2]&0xC0 == 0x80 {
		return 0xD000 | rune(text[1]&0x3F)<<6 | rune(text[2]&0x3F), 3, false
	}
	return r, size, size > 1 && r >= 0xA0 && r != '\u2028' && r != '\u2029'
}

func appendEscape(dst []byte, r rune) []byte {
	const hex = "0123456789abcdef"
	switch r {
	case '"', '\\':
		return append(dst, '\\', byte(r))
	case '\n':
		return append(dst, '\\', 'n')
	case '\t':
		return append(dst, '\\', 't')
	case '\r':
		return append(dst, '\\', 'r')
	}
	return append(dst, '\\', 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
}
