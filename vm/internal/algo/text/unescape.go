package text

import (
	"strings"
	"unicode/utf8"

	"github.com/capy/capy/internal/ucd"
)

// unescape is step for data that starts with a backslash, in the escape codecs.
func (d *decoder) unescape(data string) (size int, reason string) {
	raw := d.scheme == schemeRawEscape
	if len(data) == 1 {
		if !raw {
			return 1, `\ at end of string`
		}
		d.out.AddByte('\\')
		return 1, ""
	}
	const letters, meanings = `\'"abfnrtv`, "\\'\"\a\b\f\n\r\t\v"
	c := data[1]
	switch i := strings.IndexByte(letters, c); {
	case c == 'u':
		return d.unescapeHex(data, `\uXXXX`)
	case c == 'U':
		return d.unescapeHex(data, `\UXXXXXXXX`)
	case raw:
	case c == 'x':
		return d.unescapeHex(data, `\xXX`)
	case c == 'N':
		return d.unescapeName(data)
	case c == '\n':
		return 2, ""
	case i >= 0:
		d.out.AddByte(meanings[i])
		return 2, ""
	case c-'0' < 8:
		var r rune
		for size = 1; size < min(len(data), 4) && data[size]-'0' < 8; size++ {
			r = r<<3 | rune(data[size]-'0')
		}
		d.out.AddRune(r)
		return size, ""
	}
	d.out.AddByte('\\')
	d.out.AddRune(rune(c))
	return 2, ""
}

func (d *decoder) unescapeHex(data, pattern string) (size int, reason string) {
	var code int64
	for size = 2; size < len(pattern); size++ {
		if size == len(data) || HexValue(data[size]) < 0 {
			return size, "truncated " + pattern + " escape"
		}
		code = code<<4 | int64(HexValue(data[size]))
	}
	switch {
	case code <= utf8.MaxRune:
		d.out.AddRune(rune(code))
		return size, ""
	case d.scheme == schemeRawEscape:
		return size, `\Uxxxxxxxx out of range`
	}
	return size, "illegal Unicode character"
}

func (d *decoder) unescapeName(data string) (size int, reason string) {
	const opening, malformed = `\N{`, `malformed \N character escape`
	if !strings.HasPrefix(data, opening) {
		return 2, malformed
	}
	end := len(opening)
	for end < len(data) && data[end] != '}' && d.out.Step() {
		end++
	}
	if end == len(data) || end == len(opening) {
		return end, malformed
	}
	d.out.m.Spend(64)
	r, ok := ucd.Lookup(data[len(opening):end])
	if !ok {
		return end + 1, "unknown Unicode character name"
	}
	d.out.AddRune(r)
	return end + 1, ""
}
