package syntax

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/capy/capy/internal/utf16text"
)

// Decode returns the normalised text of a source file. The file is UTF-8 unless
// it starts with a UTF-16 BOM or names a single-byte encoding in a coding line.
// A fault is an *Error, and comes with a text that its span refers to.
func Decode(file []byte) (string, error) {
	text, err := decode(file)
	if err == nil {
		err = checkText(text)
	}
	if err != nil {
		return text, err
	}
	return text, nil
}

func decode(file []byte) (string, *Error) {
	raw := string(file)
	switch {
	case strings.HasPrefix(raw, "\xff\xfe"):
		return decodeUTF16(raw[2:], unicode.LittleEndian)
	case strings.HasPrefix(raw, "\xfe\xff"):
		return decodeUTF16(raw[2:], unicode.BigEndian)
	}
	text := Normalize(raw)
	name, at := codingLine(text)
	key := strings.ToLower(strings.NewReplacer("-", "", "_", "").Replace(name))
	switch {
	case name == "" || strings.HasPrefix(key, "utf8") || key == "u8" || key == "utf":
		return text, nil
	case strings.HasPrefix(raw, "\ufeff"):
		return text, &Error{SyntaxError, "encoding problem: " + name + " with BOM", at}
	case key == "ascii" || key == "usascii":
		return decodeBytes(text, name, func(byte) rune { return utf8.RuneError })
	}
	if table := singleByteEncoding(key); table != nil {
		return decodeBytes(text, name, table.DecodeByte)
	}
	return text, &Error{SyntaxError, "unknown or unsupported encoding: " + name, at}
}

// codingLine finds the encoding that a comment on one of the first two lines names.
func codingLine(text string) (string, Span) {
	start := 0
	for range 2 {
		line, _, _ := strings.Cut(text[min(start, len(text)):], "\n")
		rest := strings.TrimLeft(line, " \t\f")
		if rest != "" && rest[0] != '#' {
			break
		}
		for found := true; found; {
			_, rest, found = strings.Cut(rest, "coding")
			if rest == "" || rest[0] != ':' && rest[0] != '=' {
				continue
			}
			rest = strings.TrimLeft(rest[1:], " \t")
			n := 0
			for n < len(rest) && rest[n] < utf8.RuneSelf && (isNameByte(rest[n]) || rest[n] == '-' || rest[n] == '.') {
				n++
			}
			if at := start + len(line) - len(rest); n > 0 {
				return rest[:n], Span{int32(at), int32(at + n)}
			}
		}
		start += len(line) + 1
	}
	return "", Span{}
}

// decodeBytes decodes an encoding that extends ASCII by one byte a character.
func decodeBytes(text, name string, high func(byte) rune) (string, *Error) {
	var out strings.Builder
	for i := range len(text) {
		r := rune(text[i])
		if r >= utf8.RuneSelf {
			r = high(text[i])
		}
		if r == utf8.RuneError {
			at := int32(out.Len())
			message := fmt.Sprintf("'%s' codec can't decode byte 0x%02x in position %d", name, text[i], i)
			return out.String(), &Error{SyntaxError, message, Span{at, at}}
		}
		out.WriteRune(r)
	}
	return out.String(), nil
}

func decodeUTF16(data string, order unicode.Endianness) (string, *Error) {
	decoded, _, err := transform.String(utf16text.NewDecoder(order), data)
	sound, _, isDamaged := strings.Cut(decoded, utf16text.Damage)
	text := Normalize(sound)
	if end := int32(len(text)); isDamaged || err != nil {
		return text, &Error{SyntaxError, "source code is not valid UTF-16", Span{end, end}}
	}
	return text, nil
}

// singleByteEncoding looks up a name in lower case without hyphens and underscores.
func singleByteEncoding(key string) *charmap.Charmap {
	switch strings.Replace(key, "windows", "cp", 1) {
	case "latin1", "latin", "l1", "isolatin1", "iso88591":
		return charmap.ISO8859_1
	case "latin2", "iso88592":
		return charmap.ISO8859_2
	case "cyrillic", "iso88595":
		return charmap.ISO8859_5
	case "greek", "iso88597":
		return charmap.ISO8859_7
	case "latin5", "iso88599":
		return charmap.ISO8859_9
	case "latin9", "iso885915":
		return charmap.ISO8859_15
	case "cp437":
		return charmap.CodePage437
	case "cp850":
		return charmap.CodePage850
	case "cp866":
		return charmap.CodePage866
	case "cp1250":
		return charmap.Windows1250
	case "cp1251":
		return charmap.Windows1251
	case "cp1252":
		return charmap.Windows1252
	case "cp1253":
		return charmap.Windows1253
	case "cp1254":
		return charmap.Windows1254
	case "cp1257":
		return charmap.Windows1257
	case "koi8r":
		return charmap.KOI8R
	case "koi8u":
		return charmap.KOI8U
	case "macroman":
		return charmap.Macintosh
	}
	return nil
}
