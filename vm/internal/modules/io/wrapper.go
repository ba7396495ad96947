package io

import (
	"strings"
	"unicode/utf8"

	"github.com/capy/capy/vm/internal/object"
)

var (
	wrapperType = object.NewType("_io.TextIOWrapper", wrapperClass{}, textBaseType)

	nameEncode = object.Intern("encode")
	utf8Name   = object.Intern("utf-8").Value()
	strictName = object.Intern("strict").Value()
)

// wrapper is a TextIOWrapper. It writes straight through, except to a [DirectFile], since
// nothing else would be flushed when the run ends.
type wrapper struct {
	object.Header
	object.Attrs
	newline
	inner
	encoding, errors            object.Value
	lineBuffering, writeThrough bool
	ahead                       readAhead
	// written is set once a byte order mark would be out of place.
	written bool
}

func (*wrapper) Type() *object.Type { return wrapperType }

// configure takes encoding, errors, newline, line_buffering and write_through, and skips those left out.
func (s *wrapper) configure(t *object.Thread, function string, a []object.Value) (err error) {
	for i, name := range []string{"encoding", "errors", "newline"} {
		if !a[i].IsAbsent() && a[i].AsStr() == nil {
			return t.TypeErrorf("%s() argument '%s' must be str or None, not %s", function, name, a[i].TypeName())
		}
	}
	if !a[0].IsAbsent() {
		if _, err := t.CallMethod(object.EmptyStr, nameEncode, a[0]); err != nil {
			return err
		}
		s.encoding, s.errors = a[0], strictName
	}
	if !a[1].IsAbsent() {
		s.errors = a[1]
	}
	if !a[2].IsNil() {
		mode, ok := parseNewline(a[2])
		if !ok {
			return t.ValueErrorf("illegal newline value: %s", a[2].AsStr())
		}
		s.newline = mode
		if err := s.noteEndings(t, s.ahead.rest); err != nil {
			return err
		}
	}
	if s.lineBuffering, err = t.Flag(a[3], s.lineBuffering); err == nil {
		s.writeThrough, err = t.Flag(a[4], s.writeThrough)
	}
	return err
}

// encode returns the bytes of content, with the encoding's byte order mark if marked.
func (s *wrapper) encode(t *object.Thread, content string, marked bool) (string, error) {
	if object.FastPaths && s.encoding.AsStr().String() == "utf-8" && utf8.ValidString(content) {
		return content, t.TickBytes(len(content))
	}
	var encoded [2]string
	for i, part := range []string{"", content} {
		v, err := t.CallMethod(t.NewStr(part), nameEncode, s.encoding, s.errors)
		if err != nil {
			return "", err
		}
		encoded[i], _ = t.Hold(v).AsBuffer()
	}
	if marked {
		return encoded[1], nil
	}
	return strings.TrimPrefix(encoded[1], encoded[0]), nil
}

// write passes over the streams beneath if there is a direct file.
func (s *wrapper) write(t *object.Thread, self object.Value, file direct, a []object.Value) (object.Value, error) {
	content, err := t.StrArg(a[0], "write() argument")
	if err != nil {
		return object.Nil, err
	}
	data, err := s.outgoing(t, content.String())
	if err == nil {
		data, err = s.encode(t, data, !s.written)
	}
	if err == nil {
		s.ahead, s.written = readAhead{}, true
		switch {
		case file.DirectFile == nil:
			_, err = s.call(t, nameWrite, t.NewBytes(data))
		case s.writeThrough:
			err = file.Buffer(t, self, data, 0, file.size)
		default:
			err = file.Buffer(t, self, data, chunkSize, file.size)
		}
	}
	if err == nil && s.lineBuffering && strings.ContainsAny(content.String(), "\r\n") {
		_, err = s.call(t, nameFlush)
	}
	return object.Int(content.Len()), reworded(t, err, "not writable")
}

// reworded gives a refusal by the stream beneath the words that a text wrapper has for it.
func reworded(t *object.Thread, err error, message string) error {
	if object.Catch(err, unsupportedType) != nil {
		return t.Errorf(unsupportedType, "%s", message)
	}
	return err
}

func (s *wrapper) seek(t *object.Thread, a []object.Value) (object.Value, error) {
	pos, whence, err := seekArguments(t, a)
	switch {
	case err != nil:
		return object.Nil, err
	case whence == seekCur && pos == 0:
		return s.tell(t, nil)
	case whence == seekCur:
		return object.Nil, t.Errorf(unsupportedType, "can't do nonzero cur-relative seeks")
	case whence == seekEnd && pos != 0:
		return object.Nil, t.Errorf(unsupportedType, "can't do nonzero end-relative seeks")
	case pos < 0:
		return object.Nil, t.ValueErrorf("negative seek position %d", pos)
	}
	reached, err := s.call(t, nameSeek, object.Int(pos), object.Int(whence))
	s.ahead, s.written = readAhead{}, reached != object.Int(0)
	return reached, err
}

type wrapperClass struct{}

func (wrapperClass) Define(b *object.TypeBuilder) {
	const options = "encoding=, errors=, newline=, line_buffering=, write_through="
	b.New(object.AnyArguments, func(t *object.Thread, _ object.Value, _ []object.Value) (object.Value, error) {
		return t.New(&wrapper{encoding: utf8Name, errors: strictName}), nil
	})
	b.Init("buffer, "+options, func(t *object.Thread, self object.Value, a []object.Value) error {
		s := object.Self[*wrapper](self)
		s.stream, s.ahead, s.newline = a[0], readAhead{}, newline{translate: true}
		return s.configure(t, "TextIOWrapper", a[1:])
	})
	method := func(name, signature string, fn func(s *wrapper, t *object.Thread, a []object.Value) (object.Value, error)) {
		b.Method(name, signature, func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
			if err := checkOpen(t, self); err != nil {
				return object.Nil, err
			}
			return fn(object.Self[*wrapper](self), t, a)
		})
	}
	method("reconfigure", "*, "+options, func(s *wrapper, t *object.Thread, a []object.Value) (object.Value, error) {
		flushDirect(t, s.stream)
		return object.None, s.configure(t, "reconfigure", a)
	})
	b.Method("write", "text, /", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		s := object.Self[*wrapper](self)
		file := directFile(s.stream)
		if file.DirectFile == nil || self.Kind() == object.KindInstance {
			if err := checkOpen(t, self); err != nil {
				return object.Nil, err
			}
		}
		return s.write(t, self, file, a)
	})
	method("read", "size=, /", func(s *wrapper, t *object.Thread, a []object.Value) (object.Value, error) {
		return s.read(t, a[0], false)
	})
	method("readline", "size=, /", func(s *wrapper, t *object.Thread, a []object.Value) (object.Value, error) {
		return s.read(t, a[0], true)
	})
	method("tell", "", (*wrapper).tell)
	method("seek", "cookie, whence=, /", (*wrapper).seek)
	method("truncate", "pos=, /", func(s *wrapper, t *object.Thread, a []object.Value) (object.Value, error) {
		return s.call(t, nameTruncate, a[0].Or(object.None))
	})
	forward(b, "readable", "writable")
	defineLayer(b, "buffer")
	defineWrapperAttributes(b)
}

func defineWrapperAttributes(b *object.TypeBuilder) {
	attribute := func(name string, get func(t *object.Thread, s *wrapper) object.Value) {
		b.Getter(name, func(t *object.Thread, self object.Value) (object.Value, error) {
			return get(t, object.Self[*wrapper](self)), nil
		})
	}
	attribute("encoding", func(_ *object.Thread, s *wrapper) object.Value { return s.encoding })
	attribute("errors", func(_ *object.Thread, s *wrapper) object.Value { return s.errors })
	attribute("newlines", func(t *object.Thread, s *wrapper) object.Value { return s.kindsSeen(t) })
	attribute("line_buffering", func(_ *object.Thread, s *wrapper) object.Value { return object.Bool(s.lineBuffering) })
	attribute("write_through", func(_ *object.Thread, s *wrapper) object.Value { return object.Bool(s.writeThrough) })
	b.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		start, err := startOfRepr(t, self, "name", "mode")
		if err != nil {
			return object.Nil, err
		}
		return t.NewStr(start + " encoding=" + t.Describe(object.Self[*wrapper](self).encoding) + ">"), nil
	}
}
