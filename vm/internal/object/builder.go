package object

import (
	"strconv"

	"github.com/capy/capy/vm/internal/algo/checked"
	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/meter"
)

// Builder accumulates text or bytes in metered scratch memory. After a limit is
// reached it drops what is written and remembers the error, so a loop need only
// Tick as usual and check the result.
type Builder struct {
	t        *Thread
	buffer   []byte
	reserved int
	err      error
}

// spareSize is the size of the buffer that builders pass on to each other.
const spareSize = 1024

// NewBuilder returns an empty builder. It must not be copied once used.
func (t *Thread) NewBuilder() Builder {
	buffer := t.spare[:0]
	t.spare = nil
	return Builder{t: t, buffer: buffer}
}

// Grow makes room for n more bytes, and reports whether it could.
func (b *Builder) Grow(n int) bool { return n <= cap(b.buffer)-len(b.buffer) || b.grow(n) }

func (b *Builder) grow(n int) bool {
	if b.err != nil {
		return false
	}
	size := max(len(b.buffer)+min(n, meter.MaxAlloc+1), cap(b.buffer)+cap(b.buffer)/2, 128)
	b.t.FreeScratch(b.reserved)
	b.reserved = 0
	if b.err = b.t.Scratch(size); b.err != nil {
		b.buffer = nil
		return false
	}
	b.reserved = size
	if b.buffer, b.err = meter.Regrow(&b.t.Meter, b.buffer, size); b.err != nil {
		b.buffer = nil
	}
	return b.err == nil
}

// Add appends text.
func (b *Builder) Add(text string) {
	if len(text) > min(cap(b.buffer)-len(b.buffer), meter.CopyPiece) {
		b.addSlowly(text)
	} else {
		b.buffer = append(b.buffer, text...)
	}
}

func (b *Builder) addSlowly(text string) {
	if start := len(b.buffer); b.Grow(len(text)) {
		b.buffer = b.buffer[:start+len(text)]
		b.fail(b.t.CopyText(b.buffer[start:], text))
	}
}

// fail drops the content if err is not nil.
func (b *Builder) fail(err error) {
	if err != nil {
		b.buffer, b.err = nil, err
	}
}

// AddBytes appends data.
func (b *Builder) AddBytes(data []byte) { b.Add(ViewString(data)) }

// AddByte appends one byte.
func (b *Builder) AddByte(c byte) {
	if b.Grow(1) {
		b.buffer = append(b.buffer, c)
	}
}

// AddRune appends a code point, which may be a surrogate.
func (b *Builder) AddRune(r rune) {
	if b.Grow(4) {
		b.buffer = wtf8.Append(b.buffer, r)
	}
}

// AddInt appends n in decimal.
func (b *Builder) AddInt(n int64) {
	switch {
	case !b.Grow(20):
	case uint64(n) < 10:
		b.buffer = append(b.buffer, '0'+byte(n))
	default:
		b.buffer = strconv.AppendInt(b.buffer, n, 10)
	}
}

// AddRepeated appends count copies of text.
func (b *Builder) AddRepeated(text string, count int) {
	size := checked.Size(count, len(text))
	if size == 0 || !b.Grow(size) {
		return
	}
	start := len(b.buffer)
	b.buffer = b.buffer[:start+size]
	b.fail(b.t.fillWith(b.buffer[start:], text))
}

// AddStr appends str(v).
func (b *Builder) AddStr(v Value) error {
	if v.IsInt() {
		return b.AddRepr(v)
	}
	return b.addResult(b.t.ToStr(v))
}

func (b *Builder) addResult(s *Str, err error) error {
	if err != nil {
		return err
	}
	b.Add(s.text)
	return b.err
}

// Len returns the number of bytes so far.
func (b *Builder) Len() int { return len(b.buffer) }

// Truncate keeps the first n bytes.
func (b *Builder) Truncate(n int) { b.buffer = b.buffer[:min(n, len(b.buffer))] }

// View returns the content so far. It is valid until the builder is next used.
func (b *Builder) View() string { return ViewString(b.buffer) }

// Err returns the error that made the builder drop text, or nil.
func (b *Builder) Err() error { return b.err }

// Str finishes the builder and returns its content as a str.
func (b *Builder) Str() (Value, error) {
	result, err := b.toStr()
	b.Close()
	return result, err
}

func (b *Builder) toStr() (Value, error) {
	switch {
	case b.err != nil:
		return Nil, b.err
	case b.isTight() || len(b.buffer) > hugeText && cap(b.buffer) <= 2*len(b.buffer):
		// A copy of a huge text would double the peak, so its spare room stays, and is counted.
		length, err := b.t.countCodePoints(b.View())
		s := &Str{Header: Header{kind: KindStr}, text: b.View(), length: length}
		if !b.isTight() {
			s.store = &strStore{buffer: b.buffer}
		}
		b.buffer = nil
		return s.Value(), err
	case len(b.buffer) > hugeText:
		return b.t.CopyStr(b.View())
	}
	return b.t.NewStr(b.View()), nil
}

// Bytes finishes the builder and returns its content as a bytes.
func (b *Builder) Bytes() (Value, error) {
	defer b.Close()
	switch {
	case b.err != nil:
		return Nil, b.err
	case b.isTight():
		data := &Bytes{data: b.View()}
		b.buffer = nil
		return ref(data), nil
	}
	return b.t.copyBytes(b.View())
}

// isTight reports whether the buffer is large and full enough to hand over.
func (b *Builder) isTight() bool {
	return cap(b.buffer) > spareSize && cap(b.buffer)-len(b.buffer) <= len(b.buffer)/8
}

// Close gives the builder's memory back. Str and Bytes call it, and forgetting
// it on an error path is harmless.
func (b *Builder) Close() {
	b.t.FreeScratch(b.reserved)
	if size := cap(b.buffer); size <= spareSize && size > cap(b.t.spare) {
		b.t.spare = b.buffer
	}
	b.buffer, b.reserved = nil, 0
}

// StrOrBytes finishes as Bytes or as Str.
func (b *Builder) StrOrBytes(isBytes bool) (Value, error) {
	if isBytes {
		return b.Bytes()
	}
	return b.Str()
}
