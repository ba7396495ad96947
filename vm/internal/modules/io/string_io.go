package io

import (
	"math"
	"strings"

	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/object"
)

var stringIOType = object.NewType("_io.StringIO", stringIOClass{}, textBaseType)

// stringIO is a StringIO.
type stringIO struct {
	object.Header
	object.Attrs
	newline
	text   pages
	pos    int // which may be past the end
	closed bool
}

func (*stringIO) Type() *object.Type { return stringIOType }

func (s *stringIO) Walk(w *object.Walker) {
	w.Bytes(s.text.size())
	s.WalkAttrs(w)
}

func (s *stringIO) check(t *object.Thread) error {
	if s.closed {
		return t.ValueErrorf("I/O operation on closed file")
	}
	return nil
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
	if err = s.text.write(t, s.pos, content, length); err == nil {
		s.pos += length
	}
	return err
}

// lineAhead returns the characters in the line at the position, or limit if that is less.
func (s *stringIO) lineAhead(t *object.Thread, limit int) (count int, err error) {
	// A "\r\n" may lie across two pages.
	afterCR := false
	for piece := range s.text.pieces(t, s.pos, limit) {
		if afterCR && piece[0] == '\n' {
			return count + 1, nil
		} else if afterCR && s.ending == "" {
			break
		}
		size, err := s.lineLength(t, piece)
		count += wtf8.Count(piece[:size])
		afterCR = (s.ending == "" || s.ending == "\r\n") && strings.HasSuffix(piece, "\r")
		if err != nil || size < len(piece) || !afterCR && s.endsLine(piece) {
			return count, err
		}
	}
	return count, nil
}

func (s *stringIO) read(t *object.Thread, limit int, oneLine bool) (object.Value, error) {
	err := s.check(t)
	if err == nil && oneLine {
		limit, err = s.lineAhead(t, limit)
	}
	if err != nil {
		return object.Nil, err
	}
	content, err := s.text.read(t, s.pos, limit)
	if err == nil {
		s.pos += content.ExactStr().Len()
	}
	return content, err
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
		return s.text.read(t, 0, s.text.length)
	})
	method("tell", "", func(_ *object.Thread, s *stringIO, _ []object.Value) (object.Value, error) {
		return object.Int(s.pos), nil
	})
	method("seek", "pos, whence=, /", seekString)
	method("truncate", "pos=, /", truncateString)
	b.Method("close", "", func(_ *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		s := object.Self[*stringIO](self)
		s.text, s.pos, s.closed = pages{}, 0, true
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
	s.pos = 0
	return err
}

func copyStringIO(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
	s := object.Self[*stringIO](self)
	twin, err := &stringIO{newline: s.newline, pos: s.pos}, s.check(t)
	made := t.New(twin)
	for piece := range s.text.pieces(t, 0, s.text.length) {
		if err = twin.text.write(t, twin.text.length, piece, wtf8.Count(piece)); err != nil {
			break
		}
	}
	return t.Wrap(self.Type(), made), err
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
		pos = s.text.length
	}
	s.pos = pos
	return object.Int(pos), nil
}

func truncateString(t *object.Thread, s *stringIO, a []object.Value) (object.Value, error) {
	size, err := toSize(t, a[0], s.pos)
	if err != nil {
		return object.Nil, err
	}
	if size < 0 {
		return object.Nil, t.ValueErrorf("Negative size value %d", size)
	}
	s.text.truncate(t, size)
	return object.Int(size), nil
}
