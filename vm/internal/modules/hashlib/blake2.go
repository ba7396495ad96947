package hashlib

import (
	"encoding/binary"
	"hash"
	"strings"
)

// blake2Variant is the size of a word in bytes, from which all other sizes follow.
type blake2Variant int

const (
	blake2s blake2Variant = 4
	blake2b blake2Variant = 8
)

func (v blake2Variant) maxSize() int { return 8 * int(v) }

func (v blake2Variant) saltSize() int { return 2 * int(v) }

// plain starts a hash with the default parameters.
func (v blake2Variant) plain() hash.Hash {
	parameters := make([]byte, v.maxSize())
	parameters[0], parameters[2], parameters[3] = byte(v.maxSize()), 1, 1
	return v.start(parameters, "", false)
}

// start takes the parameter block of RFC 7693 and the BLAKE2 paper.
func (v blake2Variant) start(parameters []byte, key string, lastNode bool) hash.Hash {
	s := &blake2{variant: v, parameters: parameters, key: strings.Clone(key), lastNode: lastNode}
	s.Reset()
	return s
}

// blake2 is BLAKE2b or BLAKE2s. The latter only uses the low half of each word.
type blake2 struct {
	variant    blake2Variant
	parameters []byte
	key        string
	lastNode   bool

	h      [8]uint64
	block  [128]byte
	filled int
	total  uint64
}

func (s *blake2) Size() int { return int(s.parameters[0]) }

func (s *blake2) BlockSize() int { return 2 * s.variant.maxSize() }

func (s *blake2) Clone() (hash.Cloner, error) {
	twin := *s
	return &twin, nil
}

func (s *blake2) initialWords() [8]uint64 {
	words := [8]uint64{
		0x6a09e667f3bcc908, 0xbb67ae8584caa73b, 0x3c6ef372fe94f82b, 0xa54ff53a5f1d36f1,
		0x510e527fade682d1, 0x9b05688c2b3e6c1f, 0x1f83d9abfb41bd6b, 0x5be0cd19137e2179,
	}
	for i := range words {
		words[i] >>= 64 - 8*s.variant
	}
	return words
}

func (s *blake2) word(data []byte, i int) uint64 {
	if s.variant == blake2s {
		return uint64(binary.LittleEndian.Uint32(data[4*i:]))
	}
	return binary.LittleEndian.Uint64(data[8*i:])
}

func (s *blake2) Reset() {
	s.h, s.block, s.filled, s.total = s.initialWords(), [128]byte{}, 0, 0
	for i := range s.h {
		s.h[i] ^= s.word(s.parameters, i)
	}
	if copy(s.block[:], s.key) > 0 {
		s.filled = s.BlockSize()
	}
}

func (s *blake2) Write(data []byte) (int, error) {
	for rest := data; len(rest) > 0; {
		if s.filled == s.BlockSize() {
			s.compress(false)
		}
		n := copy(s.block[s.filled:s.BlockSize()], rest)
		s.filled, rest = s.filled+n, rest[n:]
	}
	return len(data), nil
}

func (s *blake2) Sum(out []byte) []byte {
	last := *s
	clear(last.block[last.filled:])
	last.compress(true)
	for i := range s.Size() {
		out = append(out, byte(last.h[i/int(s.variant)]>>(i%int(s.variant)*8)))
	}
	return out
}

// sigma gives the order of the message words in each round, four bits each from the left.
func sigma(round int) uint64 {
	return [...]uint64{
		0x0123456789abcdef, 0xea489fd61c02b753, 0xb8c052fdae367194, 0x7931dcbe265a40f8, 0x905724afe1bc683d,
		0x2c6a0b834d75fe19, 0xc51fed4a0763928b, 0xdb7ec13950f4862a, 0x6fe9b308c2d714a5, 0xa2847615fb9e3cd0,
	}[round%10]
}

func (s *blake2) compress(final bool) {
	s.total, s.filled = s.total+uint64(s.filled), 0
	var m, v [16]uint64
	for i := range m {
		m[i] = s.word(s.block[:], i)
	}
	initial := s.initialWords()
	copy(v[copy(v[:], s.h[:]):], initial[:])
	v[12] ^= s.total
	if final {
		v[14] = ^v[14]
	}
	if final && s.lastNode {
		v[15] = ^v[15]
	}
	if s.variant == blake2s {
		v[13] ^= s.total >> 32
		mixRounds[uint32](&v, &m, 10, 32, [4]uint{16, 12, 8, 7})
	} else {
		mixRounds[uint64](&v, &m, 12, 64, [4]uint{32, 24, 16, 63})
	}
	for i := range s.h {
		s.h[i] ^= v[i] ^ v[i+8]
	}
}

func mixRounds[W uint32 | uint64](v, m *[16]uint64, rounds int, width uint, turns [4]uint) {
	rotate := func(x W, by uint) W { return x>>(by&63) | x<<((width-by)&63) }
	for round := range rounds {
		order := sigma(round)
		for step := range 8 {
			// The four columns, then the four diagonals.
			i, slant := step%4, step/4
			j, k, l := 4+(i+slant)%4, 8+(i+2*slant)%4, 12+(i+3*slant)%4
			a, b, c, d := W(v[i]), W(v[j]), W(v[k]), W(v[l])
			for half := 0; half < 4; half, order = half+2, order<<4 {
				a += b + W(m[order>>60])
				d = rotate(d^a, turns[half])
				c += d
				b = rotate(b^c, turns[half+1])
			}
			v[i], v[j], v[k], v[l] = uint64(a), uint64(b), uint64(c), uint64(d)
		}
	}
}
