package hashlib

import (
	"encoding"

	"github.com/capy/capy/vm/internal/object"
)

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) {
	c.Kind("hashlib.hash", &hasher{})
	c.Classes("hashlib.", hashType, shakeType)
}

// marshaledHash is one of Go's hashes, whose binary form every later release of Go reads.
type marshaledHash interface {
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

func (h *hasher) Describe(s *object.Snapshot) {
	if s.Texts(&h.name); s.IsRestoring() {
		found, ok := findAlgorithm(h.name)
		s.Require(ok)
		s.Reserve(hasherSize)
		h.class, h.state = found.class, found.start()
	}
	if own, ok := h.state.(*blake2); ok {
		own.describe(s)
		return
	}
	state, err := h.state.(marshaledHash).MarshalBinary()
	s.Must(err)
	if s.Bytes(&state); s.IsRestoring() {
		s.Require(h.state.(marshaledHash).UnmarshalBinary(state) == nil && h.isAbsorbing())
	}
}

// isAbsorbing is false for a sponge that has been read from, which Go refuses to write to with a panic.
func (h *hasher) isAbsorbing() (is bool) {
	defer func() { is = recover() == nil }()
	_, _ = h.state.Write(nil)
	return true
}

func (b *blake2) describe(s *object.Snapshot) {
	s.Bytes(&b.parameters)
	s.Require(len(b.parameters) == b.variant.maxSize() && b.Size() <= b.variant.maxSize())
	s.Flags(&b.lastNode)
	for i := range b.h {
		object.Numbers(s, &b.h[i])
	}
	object.Numbers(s, &b.total)
	waiting := b.block[:b.filled]
	s.Bytes(&waiting)
	s.Require(len(waiting) <= b.BlockSize())
	b.filled = copy(b.block[:], waiting)
}
