package io

import "github.com/capy/capy/vm/internal/object"

// inner is the stream beneath a buffered stream or a text wrapper. It is Nil once detached.
type inner struct{ stream object.Value }

type layer interface{ beneath() *inner }

func (s *inner) beneath() *inner { return s }

func (s *inner) attached(t *object.Thread) error {
	if s.stream.IsNil() {
		return t.ValueErrorf("underlying buffer has been detached")
	}
	return nil
}

// call calls a method of the stream, which a callback may have detached.
func (s *inner) call(t *object.Thread, name *object.Str, args ...object.Value) (object.Value, error) {
	if err := s.attached(t); err != nil {
		return object.Nil, err
	}
	return t.CallMethod(s.stream, name, args...)
}

// tellBefore returns the position of the stream, less the bytes that were read ahead.
func (s *inner) tellBefore(t *object.Thread, ahead int) (object.Value, error) {
	pos, err := s.call(t, nameTell)
	if err != nil {
		return object.Nil, err
	}
	return t.Binary(object.OpSub, pos, object.Int(ahead))
}

// forward adds methods that the stream beneath answers.
func forward(b *object.TypeBuilder, names ...string) {
	for _, name := range names {
		interned := object.Intern(name)
		b.Method(name, "", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
			return object.Self[layer](self).beneath().call(t, interned)
		})
	}
}

// defineLayer adds what all streams on top of another have, and shows that one as an attribute.
func defineLayer(b *object.TypeBuilder, attribute string) {
	forward(b, "close", "flush", "fileno", "isatty", "seekable")
	b.Getter(attribute, func(_ *object.Thread, self object.Value) (object.Value, error) {
		return object.Self[layer](self).beneath().stream.Or(object.None), nil
	})
	b.Method("detach", "", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		s := object.Self[layer](self).beneath()
		_, err := s.call(t, nameFlush)
		stream := s.stream.Or(object.None)
		if err == nil {
			s.stream = object.Nil
		}
		return stream, err
	})
	for _, name := range []string{"closed", "name"} {
		interned := object.Intern(name)
		b.Getter(name, func(t *object.Thread, self object.Value) (object.Value, error) {
			s := object.Self[layer](self).beneath()
			if err := s.attached(t); err != nil {
				return object.Nil, err
			}
			return t.GetAttr(s.stream, interned)
		})
	}
}

// startOfRepr shows a stream's class, and those of the attributes that it has.
func startOfRepr(t *object.Thread, self object.Value, names ...string) (string, error) {
	repr := "<" + self.TypeName()
	for _, name := range names {
		if attr, err := t.FindAttr(self, object.Intern(name)); err == nil && !attr.IsNil() {
			repr += " " + name + "=" + t.Describe(attr)
		} else if stop := t.Aborted(); stop != nil {
			return "", stop
		}
	}
	return repr, nil
}
