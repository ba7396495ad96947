package object

import (
	"cmp"
	"fmt"
)

// The Fields of the Unicode errors.
const (
	unicodeErrorEncoding = iota
	unicodeErrorObject
	unicodeErrorStart
	unicodeErrorEnd
	unicodeErrorReason
)

// unicodeErrorClass defines the error of "encode", "decode" or "translate".
type unicodeErrorClass struct{ verb string }

func (c unicodeErrorClass) Define(b *TypeBuilder) {
	exceptionDefineInit(b, c.parse)
	for index, name := range []string{"encoding", "object", "start", "end", "reason"} {
		b.ExceptionField(name, index, nil)
	}
	b.Str = c.str
}

func (c unicodeErrorClass) parse(t *Thread, e *Exception) (err error) {
	first := unicodeErrorEncoding
	if c.verb == "translate" {
		first = unicodeErrorObject
	}
	if want := unicodeErrorReason + 1 - first; e.Args.Len() != want {
		return t.TypeErrorf("function takes exactly %d arguments (%d given)", want, e.Args.Len())
	}
	for i, arg := range e.Args.Items() {
		switch field := first + i; {
		case field == unicodeErrorStart || field == unicodeErrorEnd:
			arg, err = t.Index(arg)
		case field == unicodeErrorObject && c.verb == "decode":
			var data string
			if data, err = t.ToBuffer(arg); err == nil && !arg.Is(BytesType) {
				arg = t.NewBytes(data)
			}
		default:
			_, err = t.StrArg(arg, fmt.Sprintf("argument %d", i+1))
		}
		if err != nil {
			return err
		}
		e.SetField(t, first+i, arg)
	}
	return nil
}

func (c unicodeErrorClass) str(t *Thread, self Value) (Value, error) {
	e := self.AsException()
	if e.Field(unicodeErrorObject).IsNil() {
		return exceptionStr(t, self)
	}
	s := t.Steps() // these come first, since their __str__ may change the other fields
	reason := s.Try(func() (Value, error) { return t.Sprintf("%s", e.Field(unicodeErrorReason).Or(None)) })
	encoding := s.Try(func() (Value, error) { return t.Sprintf("%s", e.Field(unicodeErrorEncoding).Or(None)) })
	subject, class, noun := e.Field(unicodeErrorObject), StrType, "string"
	if c.verb == "decode" {
		class, noun = BytesType, "bytes"
	}
	if s.Err != nil || !subject.Is(class) {
		return Nil, cmp.Or(s.Err, t.TypeErrorf("UnicodeError 'object' attribute must be a %s", noun))
	}
	start, _ := e.Field(unicodeErrorStart).AsInt64()
	end, _ := e.Field(unicodeErrorEnd).AsInt64()
	what := c.describe(subject, start, end)
	if c.verb == "translate" {
		return t.Sprintf("can't translate %s: %s", what, reason)
	}
	return t.Sprintf("'%s' codec can't %s %s: %s", encoding, c.verb, what, reason)
}

func (c unicodeErrorClass) describe(subject Value, start, end int64) string {
	isOne := start >= 0 && end-1 == start
	if c.verb == "decode" {
		if data, _ := subject.AsBuffer(); isOne && start < int64(len(data)) {
			return fmt.Sprintf("byte 0x%02x in position %d", data[start], start)
		}
		return fmt.Sprintf("bytes in position %d-%d", start, end-1)
	}
	s := subject.AsStr()
	if s == nil || !isOne || start >= int64(s.Len()) {
		return fmt.Sprintf("characters in position %d-%d", start, end-1)
	}
	r, escape := s.At(int(start)), `\U%08x`
	if r < 0x100 {
		escape = `\x%02x`
	} else if r < 0x10000 {
		escape = `\u%04x`
	}
	return fmt.Sprintf("character '"+escape+"' in position %d", r, start)
}
