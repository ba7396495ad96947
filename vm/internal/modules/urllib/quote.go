package urllib

import (
	"strings"

	"github.com/capy/capy/vm/internal/algo/text"
	"github.com/capy/capy/vm/internal/object"
)

func defineQuoting(b *object.ModuleBuilder) {
	slash := object.ASCIIChar('/')
	b.Function("quote", "def string, safe=, encoding=, errors=", func(t *thread, _ value, a []value) (value, error) {
		return quote(t, a[0], a[1].Or(slash), a[2], a[3], false)
	})
	quotePlus := b.Function("quote_plus", "def string, safe=, encoding=, errors=", func(t *thread, _ value, a []value) (value, error) {
		return quote(t, a[0], a[1].Or(object.EmptyStr), a[2], a[3], true)
	})
	b.Function("quote_from_bytes", "def bs, safe=", func(t *thread, _ value, a []value) (value, error) {
		return quoteBytes(t, a[0], a[1].Or(slash), false)
	})
	b.Function("unquote", "def string, encoding=, errors=", func(t *thread, _ value, a []value) (value, error) {
		return unquote(t, a, false)
	})
	b.Function("unquote_plus", "def string, encoding=, errors=", func(t *thread, _ value, a []value) (value, error) {
		return unquote(t, a, true)
	})
	b.Function("unquote_to_bytes", "def string", unquoteToBytes)
	b.Function("urlencode", "def query, doseq=, safe=, encoding=, errors=, quote_via=", func(t *thread, _ value, a []value) (value, error) {
		return encodeQuery(t, a, a[5].Or(quotePlus.Value()))
	})
	const parsing = "def qs, keep_blank_values=, strict_parsing=, encoding=, errors=, max_num_fields=, separator="
	b.Function("parse_qs", parsing, parseToDict)
	b.Function("parse_qsl", parsing, parseToList)
}

// content returns the text of a str or the bytes of a bytes-like object, which cannot then change.
func content(t *thread, v value) (s string, err error) {
	if v.AsStr() != nil {
		return v.AsStr().String(), t.TickBytes(len(v.AsStr().String()))
	}
	if s, err = t.ToBuffer(v); err == nil && !v.Is(object.BytesType) {
		v, err = t.CopyBytes(s)
		s, _ = v.AsBuffer()
	}
	return s, err
}

// codec is an encoding and its error handler.
type codec struct{ encoding, handler string }

func codecOf(t *thread, function string, encoding, errors value, fallback string) (c codec, err error) {
	if encoding.IsNone() {
		encoding = object.Nil
	}
	if errors.IsAbsent() {
		errors = object.Intern(fallback).Value()
	}
	c.encoding, c.handler, err = t.CodecArgs(function, encoding, errors)
	return c, err
}

func quote(t *thread, subject, safe, encoding, errors value, spaceAsPlus bool) (value, error) {
	switch s := subject.AsStr(); {
	case s != nil && s.Len() == 0:
		return subject, nil
	case s != nil:
		c, err := codecOf(t, "encode", encoding, errors, "strict")
		if err == nil {
			subject, err = t.Encode(s, c.encoding, c.handler)
		}
		if err != nil {
			return object.Nil, err
		}
	case !encoding.IsAbsent():
		return object.Nil, t.TypeErrorf("quote() doesn't support 'encoding' for bytes")
	case !errors.IsAbsent():
		return object.Nil, t.TypeErrorf("quote() doesn't support 'errors' for bytes")
	}
	return quoteBytes(t, t.Hold(subject), safe, spaceAsPlus)
}

func quoteBytes(t *thread, subject, safe value, spaceAsPlus bool) (_ value, err error) {
	const upperHex = "0123456789ABCDEF"
	if !subject.Is(object.BytesType) && !subject.Is(object.ByteArrayType) {
		return object.Nil, t.TypeErrorf("quote_from_bytes() expected bytes")
	}
	if safe.AsStr() == nil {
		if safe, err = t.BytesOf(safe); err != nil {
			return object.Nil, err
		}
	}
	extra, err := content(t, t.Hold(safe))
	var isSafe [256]bool
	for _, chars := range []string{strings.TrimSuffix(schemeChars, "+-."), "_.-~", extra} {
		span(t, chars, func(c byte) bool { isSafe[c] = c < 0x80; return true })
	}
	data, _ := subject.AsBuffer()
	out := t.NewBuilder()
	for i := 0; i < len(data) && err == nil; i++ {
		switch c := data[i]; {
		case c == ' ' && spaceAsPlus:
			out.AddByte('+')
		case isSafe[c]:
			out.AddByte(c)
		default:
			out.AddBytes([]byte{'%', upperHex[c>>4], upperHex[c&15]})
		}
		err = t.Tick(1)
	}
	if err != nil {
		return object.Nil, err
	}
	return out.Str()
}

// unescape returns the held bytes that s stands for.
func unescape(t *thread, s string, plusAsSpace bool) (value, error) {
	out := t.NewBuilder()
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c == '%' && i+2 < len(s) && isHexDigit(s[i+1]) && isHexDigit(s[i+2]) {
			c = byte(text.HexValue(s[i+1])<<4 | text.HexValue(s[i+2]))
			i += 2
		} else if c == '+' && plusAsSpace {
			c = ' '
		}
		out.AddByte(c)
		if err := t.Tick(1); err != nil {
			return object.Nil, err
		}
	}
	data, err := out.Bytes()
	return t.Hold(data), err
}

func (c codec) decode(t *thread, s string, plusAsSpace bool) (value, error) {
	defer t.Release(t.Mark())
	data, err := unescape(t, s, plusAsSpace)
	if err != nil {
		return object.Nil, err
	}
	return t.Decode(data, c.encoding, c.handler)
}

// unquote decodes each run of ASCII in a str's text, and keeps the other characters.
func (c codec) unquote(t *thread, s string, plusAsSpace bool) (value, error) {
	if !strings.Contains(s, "%") {
		c = codec{"utf-8", "strict"}
	}
	out := t.NewBuilder()
	for s != "" {
		end := span(t, s, func(c byte) bool { return c < 0x80 })
		decoded, err := c.decode(t, s[:end], plusAsSpace)
		if err == nil {
			err = t.Tick(8)
		}
		if err != nil {
			return object.Nil, err
		}
		next := end + span(t, s[end:], func(c byte) bool { return c >= 0x80 })
		out.Add(decoded.AsStr().String())
		out.Add(s[end:next])
		s = s[next:]
	}
	return out.Str()
}

func unquote(t *thread, a []value, plusAsSpace bool) (value, error) {
	c, err := codecOf(t, "decode", a[1], a[2], "replace")
	switch data, isBuffer := a[0].AsBuffer(); {
	case err != nil:
		return object.Nil, err
	case a[0].AsStr() != nil:
		return c.unquote(t, a[0].AsStr().String(), plusAsSpace)
	case a[0].Is(object.BytesType) && !plusAsSpace:
		return c.decode(t, data, false)
	case isBuffer:
		return object.Nil, t.TypeErrorf("a bytes-like object is required, not 'str'")
	case plusAsSpace:
		return object.Nil, t.NoAttribute(a[0], object.Intern("replace"))
	}
	_, err = t.Contains(a[0], object.ASCIIChar('%'))
	if err != nil {
		return object.Nil, err
	}
	return object.Nil, t.NoAttribute(a[0], object.Intern("split"))
}

func unquoteToBytes(t *thread, _ value, a []value) (_ value, err error) {
	subject := a[0]
	if s := subject.AsStr(); s != nil {
		if subject, err = t.Encode(s, "utf-8", "strict"); err != nil {
			return object.Nil, err
		}
	}
	data, ok := t.Hold(subject).AsBuffer()
	if !ok {
		return object.Nil, t.NoAttribute(subject, object.Intern("split"))
	}
	return unescape(t, data, false)
}
