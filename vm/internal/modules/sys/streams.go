package sys

import (
	"io"

	iomodule "github.com/capy/capy/vm/internal/modules/io"
	"github.com/capy/capy/vm/internal/object"
)

// Descriptor is one of the three standard streams.
type Descriptor int

// The standard streams.
const (
	Stdin Descriptor = iota
	Stdout
	Stderr
)

func (d Descriptor) name() string { return [...]string{"stdin", "stdout", "stderr"}[d] }

// Replacement returns where the run keeps what a script has put in the stream's place.
func (d Descriptor) Replacement(t *thread) *value {
	return [...]*value{&t.Stdin, &t.Stdout, &t.Stderr}[d]
}

// Write writes text to the stream, or to whatever is in its place.
func (d Descriptor) Write(t *thread, text string) (err error) {
	switch file := *d.Replacement(t); {
	case file.IsNil():
		err = t.WriteHost(d.hostWriter(t), text)
	case !file.IsNone():
		_, err = t.CallMethod(file, object.Intern("write"), t.NewStr(text))
	}
	return err
}

func (d Descriptor) hostWriter(t *thread) io.Writer {
	if d == Stderr {
		return t.Host.Stderr
	}
	return t.Host.Stdout
}

// stream is one of the host's streams, as text or as bytes.
type stream struct {
	object.Header
	descriptor     Descriptor
	binary, closed bool
}

var (
	ioText, ioReader, ioWriter = iomodule.Classes()

	textStreamType = object.NewType("_io.TextIOWrapper", streamClass{like: ioText}, ioText.Bases()...)
	readerType     = object.NewType("_io.BufferedReader", streamClass{like: ioReader, binary: true}, ioReader.Bases()...)
	writerType     = object.NewType("_io.BufferedWriter", streamClass{like: ioWriter, binary: true}, ioWriter.Bases()...)
)

func (s *stream) Type() *object.Type {
	switch {
	case !s.binary:
		return textStreamType
	case s.descriptor == Stdin:
		return readerType
	}
	return writerType
}

func (d Descriptor) stream(t *thread, binary bool) value {
	layer := &stateOf(t).streams[0]
	if binary {
		layer = &stateOf(t).streams[1]
	}
	if layer[d] == nil {
		layer[d] = &stream{descriptor: d, binary: binary}
	}
	return object.Ref(layer[d])
}

func defineStreams(b *object.ModuleBuilder) {
	for d := Stdin; d <= Stderr; d++ {
		b.PerRun("__"+d.name()+"__", func(t *thread) (value, error) { return d.stream(t, false), nil })
		b.Variable(d.name(), func(t *thread) (value, error) {
			return d.Replacement(t).Or(d.stream(t, false)), nil
		}, func(t *thread, file value) error {
			if file == d.stream(t, false) {
				file = object.Nil
			}
			*d.Replacement(t) = file
			return nil
		})
	}
}

func unsupported(t *thread, message string) error {
	return t.Errorf(iomodule.Module.Shared(object.Intern("UnsupportedOperation")).AsType(), "%s", message)
}

// check fails unless the stream is open, and goes in the direction asked for.
func (s *stream) check(t *thread, reads bool) error {
	switch {
	case s.closed:
		return t.ValueErrorf("I/O operation on closed file.")
	case reads == (s.descriptor == Stdin):
		return nil
	case reads:
		return unsupported(t, "not readable")
	}
	return unsupported(t, "not writable")
}

func (s *stream) mode() string {
	mode := "w"
	if s.descriptor == Stdin {
		mode = "r"
	}
	if s.binary {
		mode += "b"
	}
	return mode
}

// streamClass defines a class that passes for one of io's, whose methods would not work on a host's stream.
type streamClass struct {
	like   *object.Type
	binary bool
}

func (c streamClass) Define(b *object.TypeBuilder) {
	b.NoConstructor()
	b.Getter("__class__", func(*thread, value) (value, error) { return c.like.Value(), nil })
	defineReading(b, c.binary)
	defineWriting(b)
	getter := func(name string, get func(t *thread, s *stream) value) {
		b.Getter(name, func(t *thread, self value) (value, error) { return get(t, object.Self[*stream](self)), nil })
	}
	method := func(name, signature string, run func(s *stream) value) {
		b.Method(name, signature, func(_ *thread, self value, _ []value) (value, error) { return run(object.Self[*stream](self)), nil })
	}
	closeStream := func(s *stream) value { s.closed = true; return object.None }
	method("close", "", closeStream)
	method("__enter__", "", func(s *stream) value { return object.Ref(s) })
	method("__exit__", "*args", closeStream)
	method("flush", "", func(*stream) value { return object.None })
	method("isatty", "", func(*stream) value { return object.False })
	method("seekable", "", func(*stream) value { return object.False })
	method("readable", "", func(s *stream) value { return object.Bool(s.descriptor == Stdin) })
	method("writable", "", func(s *stream) value { return object.Bool(s.descriptor != Stdin) })
	method("fileno", "", func(s *stream) value { return object.Int(int(s.descriptor)) })
	for _, name := range []string{"seek", "tell", "truncate"} {
		b.Method(name, object.AnyArguments, func(t *thread, _ value, _ []value) (value, error) {
			return object.Nil, unsupported(t, "underlying stream is not seekable")
		})
	}
	getter("closed", func(_ *thread, s *stream) value { return object.Bool(s.closed) })
	getter("name", func(t *thread, s *stream) value { return t.NewStr("<" + s.descriptor.name() + ">") })
	getter("mode", func(t *thread, s *stream) value { return t.NewStr(s.mode()) })
	b.Repr = streamRepr
	if c.binary {
		return
	}
	getter("buffer", func(t *thread, s *stream) value { return s.descriptor.stream(t, true) })
	getter("encoding", func(*thread, *stream) value { return encoding })
	getter("errors", func(t *thread, _ *stream) value { return t.NewStr(errorHandler) })
	getter("line_buffering", func(*thread, *stream) value { return object.False })
	b.Method("detach", "", func(t *thread, self value, _ []value) (value, error) {
		return object.Self[*stream](self).descriptor.stream(t, true), nil
	})
	b.Method("reconfigure", "*, encoding=, errors=, newline=, line_buffering=, write_through=", reconfigure)
}

func reconfigure(t *thread, _ value, a []value) (value, error) {
	if name := a[0].AsStr(); name != nil && !isUTF8(name.String()) {
		return object.Nil, t.Unsupported("a standard stream in an encoding other than UTF-8")
	}
	if newline := a[2].AsStr(); newline != nil && newline.Len() > 0 && newline.String() != "\n" {
		return object.Nil, t.Unsupported("translating the newlines of a standard stream")
	}
	return object.None, nil
}

func streamRepr(t *thread, self value) (value, error) {
	s := object.Self[*stream](self)
	repr := "<" + self.TypeName() + " name='<" + s.descriptor.name() + ">'"
	if !s.binary {
		repr += " mode='" + s.mode() + "' encoding='utf-8'"
	}
	return t.NewStr(repr + ">"), nil
}

func defineWriting(b *object.TypeBuilder) {
	b.Method("write", "data, /", func(t *thread, self value, a []value) (value, error) {
		return object.Self[*stream](self).write(t, a[0])
	})
	b.Method("writelines", "lines, /", func(t *thread, self value, a []value) (value, error) {
		return object.None, t.Iterate(a[0], func(line value) error {
			_, err := object.Self[*stream](self).write(t, line)
			return err
		})
	})
}

func (s *stream) write(t *thread, data value) (length value, err error) {
	var content string
	switch str := data.AsStr(); {
	case s.binary:
		content, err = t.ToBuffer(data)
		length = object.Int(len(content))
	case str == nil:
		err = t.TypeErrorf("write() argument must be str, not %s", data.TypeName())
	default:
		content, length = str.String(), object.Int(str.Len())
	}
	if err == nil {
		err = s.check(t, false)
	}
	if err != nil {
		return object.Nil, err
	}
	return length, t.WriteHost(s.descriptor.hostWriter(t), content)
}
