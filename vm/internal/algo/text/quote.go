package text

import (
	"unicode/utf8"

	"github.com/capy/capy/internal/ucd"
	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/meter"
)

const hexDigits = "0123456789abcdef"

// Quote returns the repr of s, between prefix and suffix.
func (k Kind) Quote(m *meter.Meter, prefix, s, suffix string) (string, error) {
	quote, err := chooseQuote(m, s)
	if err != nil {
		return "", err
	}
	b := NewBuilder(m)
	b.Grow(len(prefix) + len(s) + len(suffix) + 2)
	b.Add(prefix)
	b.AddByte(quote)
	b.addEscaped(k, s, func(r rune) bool {
		if r < utf8.RuneSelf {
			// The repr of a bytearray, which alone has a suffix, always escapes apostrophes.
			return r < ' ' || r == 0x7F || r == '\\' || r == rune(quote) || r == '\'' && suffix != ""
		}
		return k == Bytes || !ucd.IsPrintable(r)
	})
	b.AddByte(quote)
	b.Add(suffix)
	return b.Finish()
}

// IsOwnRepr reports whether s is short, and its repr is surely itself between apostrophes.
func IsOwnRepr(s string) bool {
	if len(s) > stackBuffer {
		return false
	}
	for ; len(s) >= 8; s = s[8:] {
		// Each term sets the high bit of some byte if any byte is of its sort.
		const ones = 0x0101010101010101
		w := wtf8.Word(s)
		if (w|(w+ones)|(w-' '*ones)|((w^'\''*ones)-ones)|((w^'\\'*ones)-ones))&(0x80*ones) != 0 {
			return false
		}
	}
	for i := range len(s) {
		if c := s[i]; c-' ' > '~'-' ' || c == '\'' || c == '\\' {
			return false
		}
	}
	return true
}

func chooseQuote(m *meter.Meter, s string) (byte, error) {
	if i, err := Index(m, s, "'"); i < 0 || err != nil {
		return '\'', err
	}
	if i, err := Index(m, s, `"`); i >= 0 || err != nil {
		return '\'', err
	}
	return '"', nil
}

// EscapeNonASCII turns a repr into what ascii() returns.
func EscapeNonASCII(m *meter.Meter, s string) (string, error) {
	return escapeWhere(m, s, func(r rune) bool { return r >= utf8.RuneSelf })
}

func escapeWhere(m *meter.Meter, s string, escapes func(rune) bool) (string, error) {
	b := NewBuilder(m)
	b.Grow(len(s))
	b.addEscaped(Unicode, s, escapes)
	return b.Finish()
}

func (b *Builder) addEscaped(k Kind, s string, escapes func(rune) bool) {
	start := 0
	for i := 0; i < len(s) && b.Step(); {
		r, size := k.first(s[i:])
		if escapes(r) {
			b.Add(s[start:i])
			b.addEscape(r)
			start = i + size
		}
		i += size
	}
	b.Add(s[start:])
}

func (b *Builder) addEscape(r rune) {
	switch r {
	case '\t':
		b.Add(`\t`)
	case '\n':
		b.Add(`\n`)
	case '\r':
		b.Add(`\r`)
	case '\\', '\'', '"':
		b.AddBytes([]byte{'\\', byte(r)})
	default:
		var escape [10]byte
		b.AddBytes(AppendHexEscape(escape[:0], r))
	}
}

// AppendHexEscape appends r as \xNN, \uNNNN or \UNNNNNNNN.
func AppendHexEscape(out []byte, r rune) []byte {
	letter, digits := byte('U'), 8
	if r <= 0xFF {
		letter, digits = 'x', 2
	} else if r <= 0xFFFF {
		letter, digits = 'u', 4
	}
	out = append(out, '\\', letter)
	for shift := 4 * (digits - 1); shift >= 0; shift -= 4 {
		out = append(out, hexDigits[r>>shift&0xF])
	}
	return out
}

// HexValue returns the value of a hexadecimal digit, or -1.
func HexValue(c byte) int {
	switch {
	case isDigit(c):
		return int(c - '0')
	case (c|caseBit)-'a' < 6:
		return int((c|caseBit)-'a') + 10
	}
	return -1
}

// Hex returns two digits for each byte of s, with sep between groups of so many
// bytes: counted from the right, or from the left if negative. Zero means no groups.
func Hex(m *meter.Meter, s string, sep byte, group int) (string, error) {
	size, origin := 2*len(s), len(s)
	if group < 0 {
		group, origin = -group, 0
	}
	if group > 0 {
		size += len(s) / group
	}
	b := NewBuilder(m)
	b.Grow(size)
	var room [3 * stackBuffer]byte
	for start := 0; start < len(s) && b.err == nil; start += stackBuffer {
		digits := room[:0]
		for i := start; i < min(start+stackBuffer, len(s)); i++ {
			if group > 0 && i > 0 && (origin-i)%group == 0 {
				digits = append(digits, sep)
			}
			digits = append(digits, hexDigits[s[i]>>4], hexDigits[s[i]&0xF])
		}
		b.tick(len(digits) / 2)
		b.AddBytes(digits)
	}
	return b.Finish()
}
