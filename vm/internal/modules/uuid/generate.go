package uuid

import (
	"crypto/md5"
	"crypto/sha1"
	"encoding/binary"
	"hash"
	"math/rand/v2"

	"github.com/capy/capy/vm/internal/modules/internal/patched"
	"github.com/capy/capy/vm/internal/object"
)

// state is what a run's generators remember.
type state struct {
	object.Header
	random *rand.ChaCha8
	safety value
	// node is random, with the multicast bit that no real address has.
	node uint64
	// These keep UUIDs apart and in order while the clock stands still.
	lastTicks, lastMillis, counter uint64
}

var stateType = object.NewOpaqueType("uuid.state")

func (*state) Type() *object.Type { return stateType }

func (s *state) Walk(w *object.Walker) {
	w.Bytes(336)
	w.Value(s.safety)
}

func stateOf(t *thread) *state {
	return object.State(t, func() *state {
		var seed [32]byte
		if t.Host.HasSeed {
			binary.LittleEndian.PutUint64(seed[:], uint64(t.Host.Seed))
		} else {
			t.Host.Journal.Random(seed[:])
		}
		s := &state{random: rand.NewChaCha8(seed)}
		s.node = s.bits(48) | 1<<40
		return s
	})
}

func (s *state) bits(n int) uint64 { return s.random.Uint64() >> (64 - n) }

func defineGenerators(b *object.ModuleBuilder) {
	generator := func(version int, signature string, generate func(t *thread, a []value) (id, error)) {
		b.Function("uuid"+string(rune('0'+version)), signature, func(t *thread, _ value, a []value) (value, error) {
			x, err := generate(t, a)
			return t.New(&uuid{id: x.withVersion(version)}), err
		})
	}
	generator(1, "def node=, clock_seq=", lowTimeFirst)
	generator(3, "def namespace, name", func(t *thread, a []value) (id, error) { return hashName(t, md5.New(), a[0], a[1]) })
	generator(4, "def ", allRandom)
	generator(5, "def namespace, name", func(t *thread, a []value) (id, error) { return hashName(t, sha1.New(), a[0], a[1]) })
	generator(6, "def node=, clock_seq=", highTimeFirst)
	generator(7, "def ", unixTimeFirst)
	generator(8, "def a=, b=, c=", custom)
	b.Function("getnode", "def ", func(t *thread, _ value, _ []value) (value, error) { return t.NewUint64(stateOf(t).node), nil })
}

var nameURandom = object.Intern("urandom")

// allRandom takes its bytes from os.urandom if a script has replaced that.
func allRandom(t *thread, _ []value) (id, error) {
	mock, err := patched.Function(t, "os", nameURandom)
	if err != nil || mock.IsNil() {
		s := stateOf(t)
		return fromHalves(s.bits(64), s.bits(64)), err
	}
	drawn, err := t.Call(mock, object.Int(16))
	if err != nil {
		return id{}, err
	}
	data, err := t.ToBuffer(drawn)
	if err == nil && len(data) > 16 {
		err = t.Unsupported("a UUID from more than 16 bytes of os.urandom")
	}
	var x id
	copy(x[max(16-len(data), 0):], data)
	return x, err
}

// lowBits returns the low n bits of an integer, or random ones if it is absent.
func lowBits(t *thread, v value, n int) (uint64, error) {
	if v.IsAbsent() {
		return stateOf(t).bits(n), nil
	}
	masked, err := t.Binary(object.OpAnd, v, object.Int64(1<<n-1))
	if err != nil {
		return 0, err
	}
	bits, _ := masked.AsInt64()
	return uint64(bits) & (1<<n - 1), nil
}

// ticks returns the tenths of microseconds since the Gregorian calendar began, never the same twice.
func ticks(t *thread) uint64 {
	const unixEpoch = 0x01b21dd213814000
	s, now := stateOf(t), t.Now()
	s.lastTicks = max(uint64(now.Unix()*1e7+int64(now.Nanosecond()/100)+unixEpoch), s.lastTicks+1)
	return s.lastTicks
}

func nodeOf(t *thread, given value) value {
	if given.IsAbsent() {
		return t.NewUint64(stateOf(t).node)
	}
	return given
}

func lowTimeFirst(t *thread, a []value) (id, error) {
	now := ticks(t)
	sequence, err := lowBits(t, a[1], 14)
	x := fromHalves(now<<32|now>>32&0xffff<<16|now>>48, sequence<<48)
	if err == nil {
		err = x.setField(t, 5, nodeOf(t, a[0]))
	}
	return x, err
}

func highTimeFirst(t *thread, a []value) (id, error) {
	now := ticks(t)
	sequence, err := lowBits(t, a[1], 14)
	if err != nil {
		return id{}, err
	}
	node, err := lowBits(t, nodeOf(t, a[0]), 48)
	return fromHalves(now>>12<<16|now&0xfff, sequence<<48|node), err
}

// unixTimeFirst has milliseconds, a counter of 42 bits that starts at random, and 32 random bits.
func unixTimeFirst(t *thread, _ []value) (id, error) {
	s, now := stateOf(t), uint64(t.Now().UnixMilli())
	if s.counter++; now > s.lastMillis || s.counter>>42 != 0 {
		s.lastMillis, s.counter = max(now, s.lastMillis+1), s.bits(41)
	}
	return fromHalves(s.lastMillis<<16|s.counter>>30, s.counter<<32|s.bits(32)), nil
}

func custom(t *thread, a []value) (_ id, err error) {
	var parts [3]uint64
	for i, width := range []int{48, 12, 62} {
		if parts[i], err = lowBits(t, a[i], width); err != nil {
			break
		}
	}
	return fromHalves(parts[0]<<16|parts[1], parts[2]), err
}

func hashName(t *thread, h hash.Hash, namespace, name value) (x id, err error) {
	const chunk = 1 << 16
	if s := name.AsStr(); s != nil {
		if name, err = t.Encode(s, "utf-8", "strict"); err != nil {
			return x, err
		}
	}
	message, err := t.GetAttr(namespace, object.Intern("bytes"))
	if err == nil {
		message, err = t.Binary(object.OpAdd, message, t.Hold(name))
	}
	if err != nil {
		return x, err
	}
	data, err := t.ToBuffer(t.Hold(message))
	for data != "" && err == nil {
		n := min(len(data), chunk)
		h.Write([]byte(data[:n]))
		data, err = data[n:], t.Tick(n+32)
	}
	copy(x[:], h.Sum(nil))
	return x, err
}
