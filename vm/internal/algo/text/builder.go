package text

import (
	"strings"
	"unicode/utf8"

	"github.com/capy/capy/vm/internal/algo/checked"
	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/meter"
)

// Builder builds a string in scratch memory. After the meter's first refusal it
// drops all writes, so a loop need only look at Step or Err. It must not be copied
// once written to.
type Builder struct {
	m    *meter.Meter
	buf  strings.Builder
	held int
	err  error
}

// NewBuilder returns an empty builder that charges m.
func NewBuilder(m *meter.Meter) Builder { return Builder{m: m} }

// Len returns the bytes written.
func (b *Builder) Len() int { return b.buf.Len() }

// Err returns the meter's refusal, if there was one.
func (b *Builder) Err() error { return b.err }

// Step charges one operation and reports whether the work may go on.
func (b *Builder) Step() bool { return b.tick(1) }

func (b *Builder) tick(n int) bool {
	if err := b.m.Tick(n); err != nil {
		b.err = err
	}
	return b.err == nil
}

// Grow makes room for n more bytes, and reports whether it could.
// An empty builder takes no more than that.
func (b *Builder) Grow(n int) bool {
	return n <= b.buf.Cap()-b.buf.Len() && b.err == nil || b.enlarge(n)
}

func (b *Builder) enlarge(n int) bool {
	if b.err != nil {
		return false
	}
	old := b.buf.String()
	size := len(old) + min(n, meter.MaxAlloc+1)
	if len(old) < chunkSize {
		size += len(old)
	} else {
		size += len(old) / 4
	}
	b.m.FreeScratch(b.held)
	b.held = 0
	if b.err = b.m.Scratch(size); b.err != nil {
		return false
	}
	b.held = size
	b.buf.Reset()
	b.buf.Grow(size)
	b.write(old)
	return b.err == nil
}

// write copies s into room that is already there.
func (b *Builder) write(s string) {
	for len(s) > chunkSize {
		if b.err = b.m.TickBytes(chunkSize); b.err != nil {
			return
		}
		b.buf.WriteString(s[:chunkSize])
		s = s[chunkSize:]
	}
	b.buf.WriteString(s)
}

// Add appends s.
func (b *Builder) Add(s string) {
	if b.Grow(len(s)) {
		b.write(s)
	}
}

// AddBytes appends p, which must be short.
func (b *Builder) AddBytes(p []byte) {
	if b.Grow(len(p)) {
		b.buf.Write(p)
	}
}

// AddByte appends c.
func (b *Builder) AddByte(c byte) {
	if b.Grow(1) {
		b.buf.WriteByte(c)
	}
}

// AddRune appends r in WTF-8.
func (b *Builder) AddRune(r rune) {
	if r < utf8.RuneSelf {
		b.AddByte(byte(r))
		return
	}
	var encoded [utf8.UTFMax]byte
	b.AddBytes(wtf8.Append(encoded[:0], r))
}

// Repeat appends s n times.
func (b *Builder) Repeat(s string, n int) {
	size := checked.Size(n, len(s))
	if size == 0 || !b.Grow(size) {
		return
	}
	start := b.Len()
	b.write(s)
	for done := len(s); done < size && b.err == nil; done = b.Len() - start {
		b.write(b.buf.String()[start:][:min(done, size-done)])
	}
}

// Finish returns the string and gives back the scratch memory: the caller must
// charge for the string if it keeps it.
func (b *Builder) Finish() (string, error) {
	b.m.FreeScratch(b.held)
	b.held = 0
	if b.err != nil {
		return "", b.err
	}
	s := b.buf.String()
	if b.buf.Cap() > 2*len(s)+64 {
		s = strings.Clone(s)
	}
	return s, nil
}
