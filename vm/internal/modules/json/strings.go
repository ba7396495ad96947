package json

import (
	"cmp"
	"math/bits"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/capy/capy/vm/internal/algo/text"
	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/object"
)

// stringChunk is how many bytes of a string are handled between looks at the meter.
const stringChunk = 1 << 12

// The characters with a short escape, and the letters that stand for them.
const (
	escapedChars  = "\"\\\b\f\n\r\t/"
	escapeLetters = "\"\\bfnrt/"
)

// plainRun returns the end of the printable ASCII from s[at] on that has no
// quote or backslash. It stops after a chunk.
func plainRun(s string, at int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	s = s[:min(len(s), at+stringChunk)]
	for ; at+8 <= len(s); at += 8 {
		b := s[at : at+8]
		w := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 |
			uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
		// A borrow or carry can only mislead about bytes after the first that stops the run.
		if stops := (w | (w + ones) | (w - ' '*ones) | ((w ^ '"'*ones) - ones) | ((w ^ '\\'*ones) - ones)) & highs; stops != 0 {
			return at + bits.TrailingZeros64(stops)/8
		}
	}
	for at < len(s) && s[at]-' ' < 0x7f-' ' && s[at] != '"' && s[at] != '\\' {
		at++
	}
	return at
}

func (e *encoder) quote(s string) error {
	e.out.AddByte('"')
	for at := 0; ; {
		end := plainRun(s, at)
		e.out.Add(s[at:end])
		if end == len(s) {
			e.out.AddByte('"')
			return e.t.TickBytes(end - at)
		}
		if err := cmp.Or(e.out.Err(), e.t.TickBytes(64+end-at)); err != nil {
			return err
		}
		r, width := wtf8.Decode(s[end:])
		e.escape(r)
		at = end + width
	}
}

func (e *encoder) escape(r rune) {
	switch i := strings.IndexByte(escapedChars, byte(min(r, 0x80))); {
	case i >= 0 && r != '/':
		e.out.AddByte('\\')
		e.out.AddByte(escapeLetters[i])
	case r >= ' ' && (r < 0x7f || !e.ensureASCII):
		e.out.AddRune(r)
	case r > 0xffff:
		high, low := utf16.EncodeRune(r)
		e.escape(high)
		e.escape(low)
	default:
		const digits = "0123456789abcdef"
		e.out.AddBytes([]byte{'\\', 'u', digits[r>>12], digits[r>>8&15], digits[r>>4&15], digits[r&15]})
	}
}

// str reads a string from just after its opening quote.
func (d *decoder) str() (object.Value, error) {
	start := d.at
	if end := plainRun(d.s, start); end < len(d.s) && d.s[end] == '"' {
		d.at = end + 1
		return d.t.NewStrOfLen(d.s[start:end], end-start), nil
	}
	b := d.t.NewBuilder()
	defer b.Close()
	for {
		end := plainRun(d.s, d.at)
		for limit := min(len(d.s), end+stringChunk); end < limit && d.s[end] >= 0x7f; {
			end++
		}
		b.Add(d.s[d.at:end])
		if err := d.t.Tick(4 + (end-d.at)/8); err != nil {
			return object.Nil, err
		}
		if end == len(d.s) || end == len(d.s)-1 && d.s[end] == '\\' {
			return object.Nil, d.fail("Unterminated string starting at", start-1)
		}
		d.at = end + 1
		switch c := d.s[end]; {
		case c == '"':
			return b.Str()
		case c == '\\':
			r, err := d.escape()
			if err != nil {
				return object.Nil, err
			}
			b.AddRune(r)
		case c < ' ' && d.strict:
			return object.Nil, d.fail("Invalid control character at", end)
		default:
			b.AddByte(c)
		}
	}
}

// escape reads an escape from just after its backslash.
func (d *decoder) escape() (rune, error) {
	if d.s[d.at] != 'u' {
		i := strings.IndexByte(escapeLetters, d.s[d.at])
		if i < 0 {
			return 0, d.fail(`Invalid \escape`, d.at-1)
		}
		d.at++
		return rune(escapedChars[i]), nil
	}
	r := d.hex(d.at + 1)
	if r < 0 {
		return 0, d.fail(`Invalid \uXXXX escape`, d.at)
	}
	d.at += 5
	if strings.HasPrefix(d.s[d.at:], `\u`) {
		if pair := utf16.DecodeRune(r, d.hex(d.at+2)); pair != utf8.RuneError {
			d.at += 6
			return pair, nil
		}
	}
	return r, nil
}

// hex returns the value of the four digits at an offset, or -1.
func (d *decoder) hex(at int) (r rune) {
	if at+4 > len(d.s) {
		return -1
	}
	for _, c := range []byte(d.s[at : at+4]) {
		r = r<<4 | rune(text.HexValue(c))
	}
	return max(r, -1)
}
