package text

import (
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/meter"
)

// Decode turns bytes into the text of a str, with the named error handler.
func (c Codec) Decode(m *meter.Meter, data, handler string) (string, error) {
	if same, err := c.keepsASCII(m, data); same || err != nil {
		return data, err
	}
	if c.scheme == schemeUTF8 && !c.marked && len(data) <= chunkSize && utf8.ValidString(data) {
		return data, m.Tick(len(data) / 4)
	}
	d := decoder{Codec: c, out: NewBuilder(m), page: []rune(c.upperHalf)}
	position, skipped := d.readMark(data), 0
	if c.scheme == schemeUTF8 {
		skipped = position
	}
	d.out.Grow(len(data) / d.unitSize())
	for position < len(data) && d.out.tick(2) {
		size, reason := d.step(data[position:])
		if reason != "" {
			used, err := d.handle(data[position:], size, handler)
			if used == 0 && err == nil {
				start := position - skipped
				err = &CodecError{Encoding: d.name, Reason: reason, Start: start, End: start + size, Skipped: skipped}
			}
			if err != nil {
				_, _ = d.out.Finish()
				return "", err
			}
			size = used
		}
		position += size
	}
	return d.out.Finish()
}

type decoder struct {
	Codec
	out  Builder
	page []rune
}

// readMark settles the byte order, and returns the size of the mark that gave it.
func (d *decoder) readMark(data string) int {
	if !d.marked {
		return 0
	}
	if d.scheme == schemeUTF8 {
		return len(data) - len(strings.TrimPrefix(data, string(rune(byteOrderMark))))
	}
	size := d.unitSize()
	if d.bigEndian = true; d.unit(data) == byteOrderMark {
		d.name += "-be"
		return size
	}
	d.name += "-le"
	if d.bigEndian = false; d.unit(data) == byteOrderMark {
		return size
	}
	return 0
}

// unit returns the code unit that starts data, or -1 if there is no whole one.
func (d *decoder) unit(data string) int64 {
	size := d.unitSize()
	if len(data) < size {
		return -1
	}
	var unit int64
	for i := range size {
		if !d.bigEndian {
			i = size - 1 - i
		}
		unit = unit<<8 | int64(data[i])
	}
	return unit
}

// step decodes the start of data and returns its size, with a reason if it is faulty.
func (d *decoder) step(data string) (size int, reason string) {
	r, size := rune(data[0]), 1
	switch {
	case d.unitSize() > 1:
		r, size, reason = d.readWide(data)
	case r == '\\' && d.scheme >= schemeEscape:
		return d.unescape(data)
	case r < utf8.RuneSelf:
	case d.scheme == schemeUTF8:
		if r, size = utf8.DecodeRuneInString(data); size == 1 {
			return utf8Fault(data)
		}
	case d.scheme == schemeASCII:
		reason = d.reason()
	case d.scheme == schemeCharmap:
		if r = d.page[r-utf8.RuneSelf]; r == undefined {
			reason = d.reason()
		}
	}
	if reason == "" {
		d.out.AddRune(r)
	}
	return size, reason
}

// utf8Fault measures the longest start of data that could have begun a character.
func utf8Fault(data string) (size int, reason string) {
	if data[0] < 0xC2 || data[0] > 0xF4 {
		return 1, "invalid start byte"
	}
	for size = 1; size < len(data); size++ {
		if utf8.FullRuneInString(data[:size+1]) {
			return size, "invalid continuation byte"
		}
	}
	return size, "unexpected end of data"
}

func (d *decoder) readWide(data string) (r rune, size int, reason string) {
	unit, size := d.unit(data), d.unitSize()
	switch {
	case unit < 0:
		return 0, len(data), "truncated data"
	case unit > utf8.MaxRune:
		return 0, size, "code point not in range(0x110000)"
	case !wtf8.IsSurrogate(rune(unit)):
		return rune(unit), size, ""
	case d.scheme == schemeUTF32:
		return 0, size, "code point in surrogate code point range(0xd800, 0xe000)"
	case unit >= 0xDC00:
		return 0, size, "illegal encoding"
	case len(data) < 2*size:
		return 0, len(data), "unexpected end of data"
	}
	if r = utf16.DecodeRune(rune(unit), rune(d.unit(data[size:]))); r == utf8.RuneError {
		return 0, size, "illegal UTF-16 surrogate"
	}
	return r, 2 * size, ""
}

// handle applies the error handler to the first size bytes of data. It returns
// how many bytes it dealt with: none if the error stands.
func (d *decoder) handle(data string, size int, handler string) (used int, err error) {
	switch handler {
	case "strict":
		return 0, nil
	case "ignore":
	case "replace":
		d.out.AddRune(utf8.RuneError)
	case "backslashreplace":
		for i := 0; i < size && d.out.Step(); i++ {
			d.out.AddBytes(AppendHexEscape(make([]byte, 0, 4), rune(data[i])))
		}
	case "surrogateescape":
		for ; used < min(size, 4) && data[used] >= utf8.RuneSelf; used++ {
			d.out.AddRune(0xDC00 + rune(data[used]))
		}
		return used, nil
	case "surrogatepass":
		r, size := rune(d.unit(data)), d.unitSize()
		if d.scheme == schemeUTF8 {
			r, size = wtf8.Decode(data)
		}
		if !wtf8.IsSurrogate(r) {
			return 0, nil
		}
		d.out.AddRune(r)
		return size, nil
	case "xmlcharrefreplace", "namereplace":
		return 0, TypeError("don't know how to handle UnicodeDecodeError in error callback")
	default:
		return 0, unknownHandler(handler)
	}
	return size, nil
}
