package io

import (
	"cmp"
	"strings"

	"github.com/capy/capy/vm/internal/object"
)

var (
	bufferedReaderType = object.NewType("_io.BufferedReader", bufferedClass{reads: true}, bufferedBaseType)
	bufferedWriterType = object.NewType("_io.BufferedWriter", bufferedClass{writes: true}, bufferedBaseType)
	bufferedRandomType = object.NewType("_io.BufferedRandom", bufferedClass{reads: true, writes: true}, bufferedBaseType)
)

// buffered reads ahead from a raw stream. It writes straight through, except to a [DirectFile].
type buffered struct {
	object.Header
	object.Attrs
	inner
	class *object.Type
	size  int
	// last is the last read from the raw stream, and ahead the part that is not yet handed on.
	last  object.Value
	ahead string
}

func (s *buffered) Type() *object.Type { return s.class }

// fill reads from the raw stream if nothing is ahead.
func (s *buffered) fill(t *object.Thread) error {
	if s.ahead != "" {
		return nil
	}
	read, err := s.call(t, nameRead, object.Int(s.size))
	if err != nil || read.IsNone() {
		return err
	}
	data, ok := object.As[*object.Bytes](read)
	if !ok {
		return t.TypeErrorf("read() should return bytes")
	}
	s.last, s.ahead = read, data.Data()
	return nil
}

// read serves read, read1, readline and peek.
func (s *buffered) read(t *object.Thread, method string, size object.Value) (object.Value, error) {
	limit, err := toLimit(t, size)
	if method == "peek" && err == nil {
		err = s.fill(t)
		return t.NewBytes(s.ahead), err
	}
	out := t.NewBuilder()
	for err == nil && out.Len() < limit {
		if err = s.fill(t); err != nil || s.ahead == "" {
			break
		}
		part, done := s.ahead[:min(len(s.ahead), limit-out.Len())], method == "read1"
		if method == "readline" {
			if end := strings.IndexByte(part, '\n'); end >= 0 {
				part, done = part[:end+1], true
			}
		}
		out.Add(part)
		s.ahead = s.ahead[len(part):]
		if err = cmp.Or(out.Err(), t.TickBytes(len(part))); done {
			break
		}
	}
	if err != nil {
		return object.Nil, err
	}
	return out.Bytes()
}

// rewind gives back what was read ahead, so that the raw stream is where the script thinks it is.
func (s *buffered) rewind(t *object.Thread) (err error) {
	if back := len(s.ahead); back > 0 {
		s.ahead = ""
		_, err = s.call(t, nameSeek, object.Int(-back), object.Int(seekCur))
	}
	return err
}

func (s *buffered) write(t *object.Thread, self, v object.Value) (object.Value, error) {
	data, err := t.ToBuffer(v)
	if err == nil {
		err = s.rewind(t)
	}
	if file := directFile(self); file.DirectFile != nil && err == nil {
		return object.Int(len(data)), file.Buffer(t, self, data, 0, file.size)
	}
	for rest := data; rest != "" && err == nil; {
		var written object.Value
		count := 0
		if written, err = s.call(t, nameWrite, t.NewBytes(rest)); err == nil {
			count, err = t.ToInt(written)
		}
		if err == nil && (count < 0 || count > len(rest)) {
			return object.Nil, t.Errorf(object.OSError, "raw write() returned invalid length %d (should have been between 0 and %d)", count, len(rest))
		}
		rest = rest[count:]
	}
	return object.Int(len(data)), err
}

type bufferedClass struct{ reads, writes bool }

func (c bufferedClass) Define(b *object.TypeBuilder) {
	class := b.Class()
	b.New(object.AnyArguments, func(t *object.Thread, _ object.Value, _ []object.Value) (object.Value, error) {
		return t.New(&buffered{class: class}), nil
	})
	b.Init("raw, buffer_size=", c.initialize)
	method := func(name, signature string, fn func(t *object.Thread, s *buffered, a []object.Value) (object.Value, error)) {
		b.Method(name, signature, func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
			if err := checkOpen(t, self); err != nil {
				return object.Nil, err
			}
			return fn(t, object.Self[*buffered](self), a)
		})
	}
	if c.reads {
		for _, name := range []string{"read", "read1", "readline", "peek"} {
			method(name, "size=, /", func(t *object.Thread, s *buffered, a []object.Value) (object.Value, error) {
				return s.read(t, name, a[0])
			})
		}
		forward(b, "readable")
	}
	if c.writes {
		b.Method("write", "buffer, /", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
			if data, isPlain := a[0].ExactBuffer(); object.FastPaths && isPlain {
				if file := directFile(self); file.DirectFile != nil {
					return object.Int(len(data)), file.Buffer(t, self, data, 0, file.size)
				}
			}
			if err := checkOpen(t, self); err != nil {
				return object.Nil, err
			}
			return object.Self[*buffered](self).write(t, self, a[0])
		})
		forward(b, "writable")
	}
	method("tell", "", func(t *object.Thread, s *buffered, _ []object.Value) (object.Value, error) {
		return s.tellBefore(t, len(s.ahead))
	})
	for _, name := range []*object.Str{nameSeek, nameTruncate} {
		method(name.String(), "*args", func(t *object.Thread, s *buffered, a []object.Value) (object.Value, error) {
			if err := s.rewind(t); err != nil {
				return object.Nil, err
			}
			return s.call(t, name, a...)
		})
	}
	defineLayer(b, "raw")
	b.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		start, err := startOfRepr(t, self, "name")
		return t.NewStr(start + ">"), err
	}
}

func (c bufferedClass) initialize(t *object.Thread, self object.Value, a []object.Value) error {
	size, err := t.ToIntOr(a[1], bufferSize)
	if err == nil && c.reads {
		err = require(t, a[0], "readable")
	}
	if err == nil && c.writes {
		err = require(t, a[0], "writable")
	}
	if err != nil {
		return err
	}
	if size <= 0 {
		return t.ValueErrorf("buffer size must be strictly positive")
	}
	s := object.Self[*buffered](self)
	s.stream, s.size, s.ahead = a[0], size, ""
	return nil
}

func require(t *object.Thread, stream object.Value, ability string) error {
	able, err := t.CallMethod(stream, object.Intern(ability))
	if err == nil && able != object.True {
		return t.Errorf(unsupportedType, "File or stream is not %s.", ability)
	}
	return err
}
