package sys

import (
	"bytes"
	"io"
	"math"
	"unicode/utf8"

	"github.com/capy/capy/vm/internal/object"
)

const errorHandler = "surrogateescape"

func defineReading(b *object.TypeBuilder, binary bool) {
	reader := func(oneLine bool) object.Func {
		return func(t *thread, self value, a []value) (value, error) {
			limit, err := sizeLimit(t, a[0])
			if err != nil {
				return object.Nil, err
			}
			content, _, err := object.Self[*stream](self).read(t, limit, oneLine)
			return content, err
		}
	}
	b.Method("read", "size=, /", reader(false))
	b.Method("readline", "size=, /", reader(true))
	if binary {
		b.Method("read1", "size=, /", reader(true))
	}
	b.Method("readlines", "hint=, /", readLines)
	b.Iter = func(_ *thread, self value) (value, error) { return self, nil }
	b.Next = func(t *thread, self value) (value, error) {
		line, size, err := object.Self[*stream](self).read(t, math.MaxInt, true)
		if size == 0 {
			return object.Nil, err
		}
		return line, err
	}
}

func sizeLimit(t *thread, size value) (int, error) {
	if size.IsAbsent() {
		return math.MaxInt, nil
	}
	limit, err := t.ToInt(size)
	if limit < 0 {
		limit = math.MaxInt
	}
	return limit, err
}

func readLines(t *thread, self value, a []value) (value, error) {
	hint, err := sizeLimit(t, a[0])
	lines := t.NewList()
	for total, mark := 0, t.Mark(); err == nil && (hint == 0 || total <= hint); t.Release(mark) {
		line, size, stop := object.Self[*stream](self).read(t, math.MaxInt, true)
		if size == 0 || stop != nil {
			return lines.Value(), stop
		}
		total, err = total+size, lines.Append(t, line)
	}
	return lines.Value(), err
}

// read returns at most limit characters or bytes, and how many bytes they took.
func (s *stream) read(t *thread, limit int, oneLine bool) (content value, size int, err error) {
	if err := s.check(t, true); err != nil {
		return object.Nil, 0, err
	}
	out := t.NewBuilder()
	if err := s.gather(t, &out, limit, oneLine); err != nil {
		return object.Nil, 0, err
	}
	size = out.Len()
	if !s.binary && utf8.ValidString(out.View()) {
		content, err = out.Str()
	} else if content, err = out.Bytes(); err == nil && !s.binary {
		content, err = t.Decode(content, "utf-8", errorHandler)
	}
	return content, size, err
}

func (s *stream) gather(t *thread, out *object.Builder, limit int, oneLine bool) error {
	source := t.HostStdin()
	for isWhole := false; limit > 0 && !isWhole; {
		_, failure := source.Peek(1)
		piece, _ := source.Peek(source.Buffered())
		if end := bytes.IndexByte(piece, '\n'); oneLine && end >= 0 {
			piece = piece[:end+1]
		}
		switch {
		case limit == math.MaxInt || len(piece) == 0:
		case s.binary:
			piece = piece[:min(len(piece), limit)]
			limit -= len(piece)
		default:
			piece, limit = firstCharacter(t), limit-1
		}
		out.AddBytes(piece)
		isWhole = failure != nil || oneLine && piece[len(piece)-1] == '\n'
		_, _ = source.Discard(len(piece)) // it is all in the buffer
		if err := t.Tick(8 + len(piece)>>3); err != nil {
			return err
		}
		if failure != nil && failure != io.EOF {
			return t.Errorf(object.OSError, "%v", failure)
		}
		if err := out.Err(); err != nil {
			return err
		}
	}
	return nil
}

// firstCharacter returns the bytes of the next character, of which one at least has arrived.
func firstCharacter(t *thread) []byte {
	for size := 1; ; size++ {
		if piece, err := t.HostStdin().Peek(size); err != nil || utf8.FullRune(piece) {
			_, size = utf8.DecodeRune(piece)
			return piece[:size]
		}
	}
}
