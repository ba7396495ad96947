package io

import (
	"cmp"
	"math"

	"github.com/capy/capy/vm/internal/meter"
	"github.com/capy/capy/vm/internal/object"
)

var bytesIOType = object.NewType("_io.BytesIO", bytesIOClass{}, bufferedBaseType)

// bytesIO is a BytesIO. Its content is a bytearray, so that getbuffer can give a view of it.
type bytesIO struct {
	object.Header
	object.Attrs
	store  *object.ByteArray
	pos    int // which may be past the end
	closed bool
}

func (*bytesIO) Type() *object.Type { return bytesIOType }

func (s *bytesIO) check(t *object.Thread) error {
	if s.closed {
		return closedError(t)
	}
	return nil
}

// checkChange is check for what may move or drop the content, which a view from getbuffer forbids.
func (s *bytesIO) checkChange(t *object.Thread) error {
	if s.store.IsLocked() {
		return s.store.CheckResize(t, object.ResizeComplaint)
	}
	return s.check(t)
}

// peek returns at most limit bytes from the position on.
func (s *bytesIO) peek(limit int) string {
	data := s.store.Data()
	rest := data[min(s.pos, len(data)):]
	return rest[:min(limit, len(rest))]
}

func (s *bytesIO) write(t *object.Thread, content string) error {
	if content == "" {
		return nil
	}
	end := min(s.pos, meter.MaxAlloc) + len(content)
	data, err := grow(t, s.store.Content, end)
	if err != nil {
		return err
	}
	data = padded(data, max(s.pos-len(data), 0))
	data = data[:max(len(data), end)]
	copy(data[s.pos:], content)
	s.store.Content, s.pos = data, end
	return t.TickBytes(len(content))
}

func (s *bytesIO) read(t *object.Thread, limit int, oneLine bool) (object.Value, error) {
	if err := s.check(t); err != nil {
		return object.Nil, err
	}
	content := s.peek(limit)
	if oneLine {
		length, err := (&newline{ending: "\n"}).lineLength(t, content)
		if err != nil {
			return object.Nil, err
		}
		content = content[:length]
	}
	s.pos += len(content)
	return copyBytes(t, content)
}

func copyBytes(t *object.Thread, content string) (object.Value, error) {
	if len(content) < 1024 {
		return t.NewBytes(content), nil
	}
	v, room, err := t.ReserveBytes(len(content))
	copy(room, content)
	return v, err
}

type bytesIOClass struct{}

func (bytesIOClass) Define(b *object.TypeBuilder) {
	b.New(object.AnyArguments, func(t *object.Thread, _ object.Value, _ []object.Value) (object.Value, error) {
		return t.New(&bytesIO{store: &object.ByteArray{}}), nil
	})
	b.Init("initial_bytes=", initBytesIO)
	method := func(name, signature string, fn func(t *object.Thread, s *bytesIO, a []object.Value) (object.Value, error)) {
		b.Method(name, signature, func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
			s := object.Self[*bytesIO](self)
			if err := s.check(t); err != nil {
				return object.Nil, err
			}
			return fn(t, s, a)
		})
	}
	for _, name := range []string{"readable", "writable", "seekable"} {
		method(name, "", func(*object.Thread, *bytesIO, []object.Value) (object.Value, error) { return object.True, nil })
	}
	for _, name := range []string{"read", "read1", "readline"} {
		method(name, "size=, /", func(t *object.Thread, s *bytesIO, a []object.Value) (object.Value, error) {
			limit, err := toLimit(t, a[0])
			if err != nil {
				return object.Nil, err
			}
			return s.read(t, limit, name == "readline")
		})
	}
	method("readinto", "buffer, /", func(t *object.Thread, s *bytesIO, a []object.Value) (object.Value, error) {
		target, err := toWritable(t, a[0], "readinto")
		count := copy(target, s.peek(len(target)))
		s.pos += count
		return object.Int(count), cmp.Or(err, t.TickBytes(count))
	})
	method("write", "b, /", func(t *object.Thread, s *bytesIO, a []object.Value) (object.Value, error) {
		content, err := t.ToBuffer(a[0])
		if err = cmp.Or(err, s.checkChange(t)); err != nil { // __buffer__ may have closed it
			return object.Nil, err
		}
		return object.Int(len(content)), s.write(t, content)
	})
	method("flush", "", func(*object.Thread, *bytesIO, []object.Value) (object.Value, error) { return object.None, nil })
	method("getvalue", "", func(t *object.Thread, s *bytesIO, _ []object.Value) (object.Value, error) {
		return copyBytes(t, s.store.Data())
	})
	method("getbuffer", "", func(t *object.Thread, s *bytesIO, _ []object.Value) (object.Value, error) {
		return t.Call(object.MemoryViewType.Value(), object.Ref(s.store))
	})
	method("tell", "", func(_ *object.Thread, s *bytesIO, _ []object.Value) (object.Value, error) {
		return object.Int(s.pos), nil
	})
	method("seek", "pos, whence=, /", seekBytes)
	method("truncate", "size=, /", truncateBytes)
	b.Method("readlines", "size=, /", readLines(1))
	b.Method("close", "", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		s := object.Self[*bytesIO](self)
		if err := s.store.CheckResize(t, object.ResizeComplaint); err != nil {
			return object.Nil, err
		}
		s.store, s.closed = &object.ByteArray{}, true
		return object.None, nil
	})
	b.Method("__copy__", "", copyBytesIO)
	b.Method("__deepcopy__", "memo, /", copyBytesIO)
	b.Getter("closed", func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.Bool(object.Self[*bytesIO](self).closed), nil
	})
	b.Next = func(t *object.Thread, self object.Value) (object.Value, error) {
		if s := object.Self[*bytesIO](self); s.closed || s.peek(1) != "" {
			return s.read(t, math.MaxInt, true)
		}
		return object.Nil, nil
	}
}

func initBytesIO(t *object.Thread, self object.Value, a []object.Value) error {
	s := object.Self[*bytesIO](self)
	if err := s.store.CheckResize(t, object.ResizeComplaint); err != nil {
		return err
	}
	s.store, s.pos = &object.ByteArray{}, 0
	if a[0].IsAbsent() {
		return nil
	}
	content, err := t.ToBuffer(a[0])
	if err = cmp.Or(err, s.check(t)); err == nil {
		err = s.write(t, content)
	}
	s.pos = 0
	return err
}

func copyBytesIO(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
	s, twin := object.Self[*bytesIO](self), &bytesIO{store: &object.ByteArray{}}
	err := cmp.Or(s.check(t), twin.write(t, s.store.Data()))
	twin.pos = s.pos
	return t.Wrap(self.Type(), t.New(twin)), err
}

func seekBytes(t *object.Thread, s *bytesIO, a []object.Value) (object.Value, error) {
	pos, whence, err := seekArguments(t, a)
	base := 0
	switch {
	case err != nil:
		return object.Nil, err
	case pos < 0 && whence == seekSet:
		return object.Nil, t.ValueErrorf("negative seek value %d", pos)
	case whence == seekCur:
		base = s.pos
	case whence == seekEnd:
		base = len(s.store.Content)
	case whence != seekSet:
		return object.Nil, t.ValueErrorf("invalid whence (%d, should be 0, 1 or 2)", whence)
	}
	if pos > math.MaxInt-base {
		return object.Nil, t.Errorf(object.OverflowError, "new position too large")
	}
	s.pos = max(base+pos, 0)
	return object.Int(s.pos), nil
}

func truncateBytes(t *object.Thread, s *bytesIO, a []object.Value) (object.Value, error) {
	size, err := toSize(t, a[0], s.pos)
	if err = cmp.Or(err, s.checkChange(t)); err != nil {
		return object.Nil, err
	}
	if size < 0 {
		return object.Nil, t.ValueErrorf("negative size value %d", size)
	}
	s.store.Content = s.store.Content[:min(size, len(s.store.Content))]
	return object.Int(size), nil
}
