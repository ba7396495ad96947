package object

// A private string is one that only a single local refers to, and that nothing
// has read yet. It can be extended in place.

// Share ends the privacy of v, which must not be Nil, if it is a private string.
func (v *Value) Share() {
	if v.p.flags&flagPrivate != 0 {
		v.p.flags &^= flagPrivate
	}
}

// ConcatPrivate is ConcatStr whose result is private, if it is new.
func (t *Thread) ConcatPrivate(a, b *Str) (Value, error) {
	size, length := len(a.text)+len(b.text), a.length+b.length
	if len(a.text) == 0 || len(b.text) == 0 {
		return t.ConcatStr(a, b)
	}
	if !fitsInline(size, length) {
		result, err := t.concat(a, b, 0)
		if err == nil {
			result.p.flags |= flagPrivate
		}
		return result, err
	}
	room := privateRoom(size)
	t.Charge(strSize + 8 + room)
	s, buffer := strInLeaf(t.allocLeaf(inlineStrSize(room)), size, length)
	fillFront(fillFront(buffer, a.text), b.text)
	s.flags = flagPrivate
	return s.Value(), nil
}

// ExtendPrivate appends piece to s, if s is private and has the room.
func (s *Str) ExtendPrivate(piece *Str) bool {
	size, length := len(s.text)+len(piece.text), s.length+piece.length
	var buffer []byte
	switch {
	case s.flags&flagPrivate == 0:
		return false
	case s.store != nil:
		if buffer = s.store.buffer; len(buffer) != len(s.text) || size > cap(buffer) {
			return false
		}
		s.store.buffer = buffer[:size]
	default:
		if buffer = s.privateBuffer(); size > cap(buffer) || !fitsInline(size, length) {
			return false
		}
	}
	if len(piece.text) == 1 {
		buffer[:size][size-1] = piece.text[0]
	} else {
		copy(buffer[len(s.text):size], piece.text)
	}
	s.text, s.length = ViewString(buffer[:size]), length
	return true
}
