package text

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/capy/capy/internal/ucd"
	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/meter"
)

const byteOrderMark = 0xFEFF

// Encode turns the text of a str into bytes, with the named error handler.
func (c Codec) Encode(m *meter.Meter, s, handler string) (string, error) {
	if same, err := c.keepsASCII(m, s); same || err != nil {
		return s, err
	}
	if c.scheme == schemeUTF8 && !c.marked && len(s) <= chunkSize && wtf8.IsUTF8(s) {
		return strings.Clone(s), m.TickBytes(2 * len(s))
	}
	if c.scheme == schemeEscape {
		return escapeWhere(m, s, func(r rune) bool { return r < ' ' || r > '~' || r == '\\' })
	}
	e := encoder{Codec: c, out: NewBuilder(m), handler: handler}
	e.out.Grow(len(s))
	if c.marked {
		e.put(byteOrderMark)
	}
	for s != "" && e.out.tick(2) {
		r, size := wtf8.Decode(s)
		if e.encodes(r) {
			e.put(r)
			e.position++
		} else {
			size = e.faultyRun(s)
			if err := e.handle(s[:size]); err != nil {
				_, _ = e.out.Finish()
				return "", err
			}
		}
		s = s[size:]
	}
	return e.out.Finish()
}

type encoder struct {
	Codec
	out      Builder
	handler  string
	position int // in characters
}

func (e *encoder) encodes(r rune) bool {
	switch {
	case r < utf8.RuneSelf || e.scheme == schemeRawEscape:
		return true
	case e.scheme == schemeASCII:
		return false
	case e.scheme == schemeLatin1:
		return r <= 0xFF
	case e.scheme == schemeCharmap:
		return r != undefined && strings.ContainsRune(e.upperHalf, r)
	}
	return !wtf8.IsSurrogate(r)
}

func (e *encoder) put(r rune) {
	switch {
	case e.scheme == schemeUTF8:
		e.out.AddRune(r)
	case e.scheme == schemeUTF16 && r > 0xFFFF:
		high, low := utf16.EncodeRune(r)
		e.putUnit(high)
		e.putUnit(low)
	case e.scheme == schemeCharmap && r >= utf8.RuneSelf:
		e.out.m.Spend(16)
		e.putUnit(utf8.RuneSelf + rune(wtf8.Count(e.upperHalf[:strings.IndexRune(e.upperHalf, r)])))
	case e.scheme == schemeRawEscape && r > 0xFF:
		e.out.addEscape(r)
	default:
		e.putUnit(r)
	}
}

func (e *encoder) putUnit(unit rune) {
	size := e.unitSize()
	for i := range size {
		if e.bigEndian {
			i = size - 1 - i
		}
		e.out.AddByte(byte(unit >> (8 * i)))
	}
}

// faultyRun returns the size of what one error covers at the start of s.
func (e *encoder) faultyRun(s string) int {
	_, end := wtf8.Decode(s)
	for e.unitSize() == 1 && end < len(s) && e.out.Step() {
		r, size := wtf8.Decode(s[end:])
		if e.encodes(r) {
			break
		}
		end += size
	}
	return end
}

func (e *encoder) handle(run string) error {
	count, err := Unicode.Len(e.out.m, run)
	if err != nil {
		return err
	}
	start, end := e.position, e.position+count
	for ; run != "" && e.out.tick(8); e.position++ {
		r, size := wtf8.Decode(run)
		handled, err := e.substitute(r)
		if err != nil {
			return err
		}
		if !handled {
			if e.handler == "surrogateescape" && e.scheme != schemeCharmap {
				start = e.position
			}
			return &CodecError{Encoding: e.name, Reason: e.reason(), Start: start, End: end}
		}
		run = run[size:]
	}
	return nil
}

// substitute writes what the error handler puts in place of r, if it has anything.
func (e *encoder) substitute(r rune) (handled bool, err error) {
	var replacement string
	switch e.handler {
	case "strict":
		return false, nil
	case "ignore":
	case "replace":
		replacement = "?"
	case "xmlcharrefreplace":
		replacement = "&#" + strconv.Itoa(int(r)) + ";"
	case "namereplace":
		if name := ucd.Name(r); name != "" {
			replacement = `\N{` + name + "}"
			break
		}
		fallthrough
	case "backslashreplace":
		replacement = string(AppendHexEscape(nil, r))
	case "surrogateescape":
		if handled = 0xDC80 <= r && r <= 0xDCFF && e.unitSize() == 1; handled {
			e.out.AddByte(byte(r))
		}
		return handled, nil
	case "surrogatepass":
		if handled = e.scheme == schemeUTF8 || e.unitSize() > 1; handled {
			e.put(r)
		}
		return handled, nil
	default:
		return false, unknownHandler(e.handler)
	}
	for _, r := range replacement {
		e.put(r)
	}
	return true, nil
}

func (c *Codec) reason() string {
	switch c.scheme {
	case schemeASCII:
		return "ordinal not in range(128)"
	case schemeLatin1:
		return "ordinal not in range(256)"
	case schemeCharmap:
		return "character maps to <undefined>"
	}
	return "surrogates not allowed"
}
