package binascii

import (
	"cmp"
	"strings"

	"github.com/capy/capy/vm/internal/algo/text"
	"github.com/capy/capy/vm/internal/object"
)

const (
	maxUULine = 45
	maxQPLine = 76
)

func encodeUU(t *object.Thread, data string, a []object.Value) (object.Value, error) {
	backtick, err := t.Truth(a[0])
	if err != nil {
		return object.Nil, err
	}
	if len(data) > maxUULine {
		return object.Nil, t.Errorf(Error, "At most 45 bytes at once")
	}
	out := t.NewBuilder()
	add := func(n int) {
		if n &= 63; n == 0 && backtick {
			n = 64
		}
		out.AddByte(' ' + byte(n))
	}
	add(len(data))
	for data += "\x00\x00"; len(data) >= 3; data = data[3:] {
		group := int(data[0])<<16 | int(data[1])<<8 | int(data[2])
		for shift := 18; shift >= 0; shift -= 6 {
			add(group >> shift)
		}
	}
	out.AddByte('\n')
	return out.Bytes()
}

func decodeUU(t *object.Thread, line string, _ []object.Value) (object.Value, error) {
	if line == "" {
		return object.Nil, t.Errorf(Error, "Missing length byte")
	}
	length, out := int((line[0]-' ')&63), t.NewBuilder()
	line = line[1:]
	for bits, count := 0, 0; out.Len() < length; {
		c := byte(' ') // trailing spaces may have been lost on the way
		if line != "" {
			if c, line = line[0], line[1:]; c == '\n' || c == '\r' {
				c = ' '
			}
		}
		if c < ' ' || c > '`' {
			return object.Nil, t.Errorf(Error, "Illegal char")
		}
		if bits, count = bits<<6|int((c-' ')&63), count+6; count >= 8 {
			count -= 8
			out.AddByte(byte(bits >> count))
		}
		if out.Err() != nil {
			break
		}
	}
	for i := range len(line) {
		if strings.IndexByte(" `\r\n", line[i]) < 0 {
			return object.Nil, t.Errorf(Error, "Trailing garbage")
		}
		if err := t.Tick(1); err != nil {
			return object.Nil, err
		}
	}
	return out.Bytes()
}

func decodeQP(t *object.Thread, data string, a []object.Value) (object.Value, error) {
	header, err := t.Truth(a[0])
	out := t.NewBuilder()
	for ; data != "" && err == nil; err = t.Tick(2) {
		c := data[0]
		switch data = data[1:]; {
		case c == '_' && header:
			out.AddByte(' ')
		case c != '=':
			out.AddByte(c)
		case data == "":
		case data[0] == '\n' || data[0] == '\r':
			_, data, _ = strings.Cut(data, "\n")
		case len(data) >= 2 && text.HexValue(data[0])|text.HexValue(data[1]) >= 0:
			out.AddByte(byte(text.HexValue(data[0])<<4 | text.HexValue(data[1])))
			data = data[2:]
		default:
			out.AddByte('=')
			data = strings.TrimPrefix(data, "=")
		}
	}
	if err != nil {
		return object.Nil, err
	}
	return out.Bytes()
}

// qpEncoder writes quoted-printable text.
type qpEncoder struct {
	out                       object.Builder
	quoteTabs, isText, header bool
	newline                   string
	column                    int
}

func encodeQP(t *object.Thread, data string, a []object.Value) (object.Value, error) {
	quoteTabs, err1 := t.Truth(a[0])
	isText, err2 := t.Flag(a[1], true)
	header, err3 := t.Truth(a[2])
	e := qpEncoder{out: t.NewBuilder(), quoteTabs: quoteTabs, isText: isText, header: header, newline: "\n"}
	if first := strings.IndexByte(data, '\n'); first > 0 && data[first-1] == '\r' {
		e.newline = "\r\n"
	}
	err := cmp.Or(err1, err2, err3)
	for ; data != "" && err == nil; err = t.Tick(4) {
		data = e.step(data[0], data[1:])
	}
	if err != nil {
		return object.Nil, err
	}
	return e.out.Bytes()
}

func (e *qpEncoder) mustQuote(c byte, rest string) bool {
	switch c {
	case '=':
		return true
	case '_':
		return e.header
	case '.':
		return e.column == 0 && (rest == "" || rest[0] == '\n' || rest[0] == '\r' || rest[0] == 0)
	case '\r', '\n':
		return !e.isText
	case ' ', '\t':
		return e.quoteTabs || rest == ""
	}
	return c < ' ' || c > '~'
}

// step writes c, and returns what is left of the rest.
func (e *qpEncoder) step(c byte, rest string) string {
	beforeBreak := strings.HasPrefix(rest, "\n")
	switch {
	case e.mustQuote(c, rest):
		e.advance(3, true)
		e.addQuoted(c)
	case e.isText && (c == '\n' || c == '\r' && beforeBreak):
		// White space must not end a line.
		if written := e.out.View(); strings.HasSuffix(written, " ") || strings.HasSuffix(written, "\t") {
			e.out.Truncate(len(written) - 1)
			e.addQuoted(written[len(written)-1])
		}
		e.out.Add(e.newline)
		if e.column = 0; c == '\r' {
			return rest[1:]
		}
	default:
		e.advance(1, rest != "" && !beforeBreak)
		if c == ' ' && e.header {
			c = '_'
		}
		e.out.AddByte(c)
	}
	return rest
}

func (e *qpEncoder) advance(width int, mayBreak bool) {
	if mayBreak && e.column+width >= maxQPLine {
		e.out.Add("=" + e.newline)
		e.column = 0
	}
	e.column += width
}

func (e *qpEncoder) addQuoted(c byte) {
	const digits = "0123456789ABCDEF"
	e.out.AddBytes([]byte{'=', digits[c>>4], digits[c&15]})
}
