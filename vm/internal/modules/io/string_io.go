package io

import (
	"cmp"
	"math"
	"slices"

	"github.com/capy/capy/vm/internal/meter"
	"github.com/capy/capy/vm/internal/object"
	"github.com/capy/capy/vm/internal/wtf8"
)

var stringIOType = object.NewType("_io.StringIO", stringIOClass{}, textBaseType)

// stringIO is a StringIO. It keeps WTF-8, and its position both in characters and in bytes.
type stringIO struct {
	object.Header
	object.Attrs
	newline
	data   []byte
	length int // in characters
	pos    int // which may be past the end
	offset int // the byte of pos, or the end
	closed bool
}

func (*stringIO) Type() *object.Type { return stringIOType }

func (s *stringIO) Walk(w *object.Walker) {
	w.Bytes(96 + cap(s.data))
	s.WalkAttrs(w)
}

func (s *stringIO) check(t *object.Thread) error {
	if s.closed {
		return t.ValueErrorf("I/O operation on closed file")
	}
	return nil
}

func (s *stringIO) rest() string { return object.ViewString(s.data[s.offset:]) }

// offsetOf returns the byte of a character, counting from the nearest known place.
func (s *stringIO) offsetOf(t *object.Thread, pos int) (int, error) {
	if pos >= s.length {
		return len(s.data), nil
	}
	if s.length == len(s.data) {
		return pos, nil
	}
	from, offset := min(s.pos, s.length), s.offset
	if pos < from/2 {
		from, offset = 0, 0
	}
	for step := cmp.Compare(pos, from); from != pos; from += step {
		for offset += step; !wtf8.IsStart(s.data[offset]); {
			offset += step
		}
		if err := t.Tick(1); err != nil {
			return 0, err
		}
	}
	return offset, nil
}

// ahead returns the byte that is count characters after the position, or the end.
func (s *stringIO) ahead(t *object.Thread, count int) (int, error) {
	return s.offsetOf(t, s.pos+min(count, max(s.length-s.pos, 0)))
}

func (s *stringIO) write(t *object.Thread, content string, length int) (err error) {
	if s.ending != "\n" {
		if content, err = s.incoming(t, content); err == nil {
			content, err = s.outgoing(t, content)
		}
		length = wtf8.Count(content)
	}
	if err != nil || length == 0 {
		return err
	}
	gap := min(max(s.pos-s.length, 0), meter.MaxAlloc+1)
	end, err := s.ahead(t, length)
	if err != nil {
		return err
	}
	if s.data, err = grow(t, s.data, len(s.data)+gap+len(content)-(end-s.offset)); err != nil {
		return err
	}
	moved := 0
	if end == len(s.data) {
		s.data = append(padded(s.data[:s.offset], gap), content...)
	} else if end-s.offset == len(content) {
		copy(s.data[s.offset:], content)
	} else {
		tail := s.data[end:]
		s.data = s.data[:s.offset+len(content)+len(tail)]
		moved = copy(s.data[s.offset+len(content):], tail)
		copy(s.data[s.offset:], content)
	}
	s.pos, s.offset = s.pos+length, s.offset+gap+len(content)
	s.length = max(s.length, s.pos)
	return t.TickBytes(len(content) + moved)
}

// take reads up to a byte offset.
func (s *stringIO) take(t *object.Thread, end int) (object.Value, error) {
	content := object.ViewString(s.data[s.offset:end])
	length := len(content)
	if s.length != len(s.data) {
		length = wtf8.Count(content)
	}
	v, err := copyStr(t, content, length)
	if err == nil {
		s.pos, s.offset = s.pos+length, end
	}
	return v, err
}

func copyStr(t *object.Thread, content string, length int) (object.Value, error) {
	if len(content) < 1024 {
		return t.NewStrOfLen(content, length), nil
	}
	s, room, err := t.ReserveStr(len(content), length)
	if err != nil {
		return object.Nil, err
	}
	copy(room, content)
	return s.Value(), nil
}

func (s *stringIO) read(t *object.Thread, limit int, oneLine bool) (object.Value, error) {
	if err := s.check(t); err != nil {
		return object.Nil, err
	}
	end, err := s.ahead(t, limit)
	if err == nil && oneLine {
		end, err = s.lineLength(t, s.rest()[:end-s.offset])
		end += s.offset
	}
	if err != nil {
		return object.Nil, err
	}
	return s.take(t, end)
}

type stringIOClass struct{}

func (stringIOClass) Define(b *object.TypeBuilder) {
	b.New(object.AnyArguments, func(t *object.Thread, _ object.Value, _ []object.Value) (object.Value, error) {
		return t.New(&stringIO{newline: newline{ending: "\n"}}), nil
	})
	b.Init("initial_value=, newline=", initStringIO)
	method := func(name, signature string, fn func(t *object.Thread, s *stringIO, a []object.Value) (object.Value, error)) {
		b.Method(name, signature, func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
			s := object.Self[*stringIO](self)
			if err := s.check(t); err != nil {
				return object.Nil, err
			}
			return fn(t, s, a)
		})
	}
	for _, name := range []string{"readable", "writable", "seekable"} {
		method(name, "", func(*object.Thread, *stringIO, []object.Value) (object.Value, error) { return object.True, nil })
	}
	for _, name := range []string{"read", "readline"} {
		method(name, "size=, /", func(t *object.Thread, s *stringIO, a []object.Value) (object.Value, error) {
			limit, err := toLimit(t, a[0])
			if err != nil {
				return object.Nil, err
			}
			return s.read(t, limit, name == "readline")
		})
	}
	method("write", "s, /", func(t *object.Thread, s *stringIO, a []object.Value) (object.Value, error) {
		content := a[0].AsStr()
		if content == nil {
			return object.Nil, t.TypeErrorf("string argument expected, got '%s'", a[0].TypeName())
		}
		return object.Int(content.Len()), s.write(t, content.String(), content.Len())
	})
	method("getvalue", "", func(t *object.Thread, s *stringIO, _ []object.Value) (object.Value, error) {
		return copyStr(t, object.ViewString(s.data), s.length)
	})
	method("tell", "", func(_ *object.Thread, s *stringIO, _ []object.Value) (object.Value, error) {
		return object.Int(s.pos), nil
	})
	method("seek", "pos, whence=, /", seekString)
	method("truncate", "pos=, /", truncateString)
	b.Method("close", "", func(_ *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		s := object.Self[*stringIO](self)
		s.data, s.length, s.pos, s.offset, s.closed = nil, 0, 0, 0, true
		return object.None, nil
	})
	b.Method("__copy__", "", copyStringIO)
	b.Method("__deepcopy__", "memo, /", copyStringIO)
	b.Getter("closed", func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.Bool(object.Self[*stringIO](self).closed), nil
	})
	b.Getter("line_buffering", func(t *object.Thread, self object.Value) (object.Value, error) {
		return object.False, object.Self[*stringIO](self).check(t)
	})
	b.Getter("newlines", func(t *object.Thread, self object.Value) (object.Value, error) {
		s := object.Self[*stringIO](self)
		return s.kindsSeen(t), s.check(t)
	})
	b.Next = nextStringLine
}

func initStringIO(t *object.Thread, self object.Value, a []object.Value) error {
	ending := a[1].Or(object.ASCIIChar('\n'))
	if !ending.IsNone() && ending.AsStr() == nil {
		return t.TypeErrorf("newline must be str or None, not %s", ending.TypeName())
	}
	mode, ok := parseNewline(ending)
	if !ok {
		return t.ValueErrorf("illegal newline value: %s", t.Describe(ending))
	}
	s := object.Self[*stringIO](self)
	*s = stringIO{Header: s.Header, Attrs: s.Attrs, newline: mode}
	if a[0].IsAbsent() {
		return nil
	}
	content := a[0].AsStr()
	if content == nil {
		return t.TypeErrorf("initial_value must be str or None, not %s", a[0].TypeName())
	}
	err := s.write(t, content.String(), content.Len())
	s.pos, s.offset = 0, 0
	return err
}

func copyStringIO(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
	s := object.Self[*stringIO](self)
	if err := cmp.Or(s.check(t), t.Reserve(len(s.data))); err != nil {
		return object.Nil, err
	}
	twin := &stringIO{newline: s.newline, data: slices.Clone(s.data), length: s.length, pos: s.pos, offset: s.offset}
	return t.Wrap(self.Type(), t.New(twin)), nil
}

func nextStringLine(t *object.Thread, self object.Value) (object.Value, error) {
	if self.Type() != stringIOType {
		return nextLine(t, self)
	}
	line, err := object.Self[*stringIO](self).read(t, math.MaxInt, true)
	if line == object.EmptyStr {
		return object.Nil, err
	}
	return line, err
}

// seekArguments converts a position and its whence.
func seekArguments(t *object.Thread, a []object.Value) (pos, whence int, err error) {
	if pos, err = t.ToInt(a[0]); err == nil {
		whence, err = t.ToIntOr(a[1], seekSet)
	}
	return pos, whence, err
}

func seekString(t *object.Thread, s *stringIO, a []object.Value) (object.Value, error) {
	pos, whence, err := seekArguments(t, a)
	switch {
	case err != nil:
		return object.Nil, err
	case whence < seekSet || whence > seekEnd:
		return object.Nil, t.ValueErrorf("Invalid whence (%d, should be 0, 1 or 2)", whence)
	case pos < 0 && whence == seekSet:
		return object.Nil, t.ValueErrorf("Negative seek position %d", pos)
	case pos != 0 && whence != seekSet:
		return object.Nil, t.Errorf(object.OSError, "Can't do nonzero cur-relative seeks")
	case whence == seekCur:
		pos = s.pos
	case whence == seekEnd:
		pos = s.length
	}
	offset, err := s.offsetOf(t, pos)
	if err == nil {
		s.pos, s.offset = pos, offset
	}
	return object.Int(pos), err
}

func truncateString(t *object.Thread, s *stringIO, a []object.Value) (object.Value, error) {
	size, err := toSize(t, a[0], s.pos)
	if err != nil {
		return object.Nil, err
	}
	if size < 0 {
		return object.Nil, t.ValueErrorf("Negative size value %d", size)
	}
	end, err := s.offsetOf(t, size)
	if err == nil {
		s.data, s.length, s.offset = s.data[:end], min(s.length, size), min(s.offset, end)
	}
	return object.Int(size), err
}
