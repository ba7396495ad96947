package random

import (
	"encoding/binary"

	"github.com/capy/capy/vm/internal/journal"
)

const (
	stateWords = 624
	twistStep  = 397
)

// twister is Matsumoto and Nishimura's generator MT19937.
type twister struct {
	state [stateWords]uint32
	next  int
	// secure replaces each twist with fresh entropy.
	secure bool
	// journal is that of the step that last drew on a secure twister, or nil.
	journal *journal.Journal
}

// seed starts the generator from a key of at least one word.
func (t *twister) seed(key []uint32) {
	s := &t.state
	s[0] = 19650218
	for i := 1; i < stateWords; i++ {
		s[i] = 1812433253*(s[i-1]^s[i-1]>>30) + uint32(i)
	}
	i := 1
	mix := func(factor, addend uint32) {
		s[i] = (s[i] ^ (s[i-1]^s[i-1]>>30)*factor) + addend
		if i++; i == stateWords {
			s[0], i = s[stateWords-1], 1
		}
	}
	for n, j := 0, 0; n < max(stateWords, len(key)); n++ {
		mix(1664525, key[j]+uint32(j))
		if j++; j == len(key) {
			j = 0
		}
	}
	for range stateWords - 1 {
		mix(1566083941, -uint32(i))
	}
	s[0], t.next = 1<<31, stateWords
}

func (t *twister) twist() {
	if t.next = 0; t.secure {
		fillWithEntropy(t.journal, t.state[:])
		return
	}
	s := &t.state
	for i := range stateWords {
		y := s[i]&(1<<31) | s[(i+1)%stateWords]&(1<<31-1)
		s[i] = s[(i+twistStep)%stateWords] ^ y>>1 ^ -(y&1)&0x9908b0df
	}
}

func fillWithEntropy(j *journal.Journal, words []uint32) {
	data := make([]byte, 4*len(words))
	j.Random(data)
	for i := range words {
		words[i] = binary.LittleEndian.Uint32(data[4*i:])
	}
}

func (t *twister) word() uint32 {
	if t.next >= stateWords {
		t.twist()
	}
	y := t.state[t.next]
	t.next++
	y ^= y >> 11
	y ^= y << 7 & 0x9d2c5680
	y ^= y << 15 & 0xefc60000
	return y ^ y>>18
}

// float returns a multiple of 2**-53 from zero up to one.
func (t *twister) float() float64 {
	high, low := uint64(t.word()>>5), uint64(t.word()>>6)
	return float64(float64(int64(high<<26|low)) * 0x1p-53)
}

// bits returns up to 64 random bits.
func (t *twister) bits(count int) uint64 {
	switch {
	case count == 0:
		return 0
	case count <= 32:
		return uint64(t.word() >> (32 - count))
	}
	low := uint64(t.word())
	return low | uint64(t.word()>>(64-count))<<32
}
