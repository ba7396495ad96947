package random

import (
	"crypto/sha512"
	"math/big"
	"math/bits"
	"slices"

	"github.com/capy/capy/vm/internal/object"
)

const stateVersion = 3

// keyWords is how much entropy starts a generator.
const keyWords = 8

// ready returns the twister, seeded.
func (s source) ready() *twister {
	if !s.g.seeded {
		s.seedFromHost()
	}
	if j := s.t.Host.Journal; s.g.secure && s.g.journal != j {
		s.g.journal, s.g.next = j, stateWords // no image has the words that are left
	}
	return &s.g.twister
}

func (s source) seedFromHost() {
	key := make([]uint32, keyWords)
	if host := &s.t.Host; host.HasSeed {
		state := stateOf(s.t)
		key = keyOf(big.NewInt(host.Seed))
		if state.seedings++; state.seedings > 1 {
			key = append(key, state.seedings)
		}
	} else if s.g.savedKey != nil {
		key = s.g.savedKey[:]
	} else {
		fillWithEntropy(host.Journal, key)
	}
	s.start(key)
}

func (s source) start(key []uint32) {
	s.t.Spend(2*stateWords + len(key))
	s.g.seed(key)
	s.g.seeded = true
}

// keyOf returns the 32-bit words of |n|, the lowest first.
func keyOf(n *big.Int) []uint32 {
	key := make([]uint32, max((n.BitLen()+31)/32, 1))
	for i := range (n.BitLen() + 31) / 32 {
		key[i] = uint32(n.Bits()[i*32/bits.UintSize] >> (i * 32 % bits.UintSize))
	}
	return key
}

func (s source) seed(a []object.Value) (object.Value, error) {
	if a[0].IsAbsent() {
		s.g.seeded, s.g.savedKey, s.g.gaussNext = false, nil, object.None
		return object.None, nil
	}
	n, err := s.seedNumber(a[0], a[1].Or(object.Int(2)))
	if err == nil {
		err = s.t.Scratch(n.BitLen() / 8)
	}
	if err != nil {
		return object.Nil, err
	}
	s.start(keyOf(n))
	s.g.gaussNext = object.None
	return object.None, nil
}

func (s source) seedNumber(seed, version object.Value) (*big.Int, error) {
	isText := seed.AsStr() != nil || seed.Is(object.BytesType)
	switch {
	case seed.IsInteger():
		return seed.AsBigInt(), nil
	case isText && version == object.Int(1):
		return s.foldText(seed)
	case !isText && !seed.Is(object.ByteArrayType) && !seed.Is(object.FloatType):
		return nil, s.t.TypeErrorf("The only supported seed types are:\nNone, int, float, str, bytes, and bytearray.")
	case version == object.Int(2) && !seed.Is(object.FloatType):
		return s.digestText(seed)
	}
	hash, err := s.t.Hash(seed)
	return new(big.Int).SetUint64(uint64(hash)), err
}

// digestText returns the number whose bytes are the text and its SHA-512.
func (s source) digestText(text object.Value) (n *big.Int, err error) {
	if text.AsStr() != nil {
		if text, err = s.t.CallMethod(text, nameEncode); err != nil {
			return nil, err
		}
	}
	view, err := s.t.ToBuffer(text)
	if err == nil {
		err = s.t.Scratch(3 * len(view))
	}
	if err != nil {
		return nil, err
	}
	data, digest := []byte(view), sha512.New()
	for chunk := range slices.Chunk(data, 1<<16) {
		if err := s.t.Tick(len(chunk)); err != nil {
			return nil, err
		}
		_, _ = digest.Write(chunk) // it never fails
	}
	return new(big.Int).SetBytes(digest.Sum(data)), nil
}

// foldText is the string hash of Python 2, which seeding version 1 uses.
func (s source) foldText(text object.Value) (*big.Int, error) {
	var hash, count uint64
	err := s.t.Iterate(text.Unwrap(), func(item object.Value) error {
		code := uint64(item.Int64())
		if char := item.AsStr(); char != nil {
			code = uint64(char.At(0))
		}
		if count++; count == 1 {
			hash = code << 7
		}
		hash = hash*1000003 ^ code
		return nil
	})
	return new(big.Int).SetUint64(hash ^ count), err
}

func (s source) getState([]object.Value) (object.Value, error) {
	tw, words := s.ready(), s.t.AllocTuple(stateWords+1)
	for i, word := range tw.state {
		words.Items()[i] = object.Int64(int64(word))
	}
	words.Items()[stateWords] = object.Int(tw.next)
	return s.t.NewTuple(object.Int(stateVersion), words.Value(), s.g.gaussNext), nil
}

func (s source) setState(a []object.Value) (object.Value, error) {
	version, err := s.t.GetItem(a[0], object.Int(0))
	if err != nil {
		return object.Nil, err
	}
	if version != object.Int(stateVersion) && version != object.Int(2) {
		text, err := s.t.ToStr(version)
		if err != nil {
			return object.Nil, err
		}
		return object.Nil, s.t.ValueErrorf("state with version %s passed to Random.setstate() of version %d", text, stateVersion)
	}
	parts, err := s.t.Unpack(a[0], 3)
	if err != nil {
		return object.Nil, err
	}
	s.g.gaussNext = parts[2]
	return object.None, s.restore(parts[1].AsTuple(), version == object.Int(2))
}

// restore loads a state vector. In version 2, its words could be signed.
func (s source) restore(vector *object.Tuple, signed bool) error {
	switch {
	case vector == nil:
		return s.t.TypeErrorf("state vector must be a tuple")
	case vector.Len() != stateWords+1:
		return s.t.ValueErrorf("state vector is the wrong size")
	}
	var words [stateWords]uint32
	for i := range words {
		if !vector.At(i).IsInteger() {
			return s.t.TypeErrorf("an integer is required")
		}
		n := vector.At(i).AsBigInt()
		switch {
		case signed && n.IsInt64():
			words[i] = uint32(n.Int64())
		case n.IsUint64():
			words[i] = uint32(n.Uint64())
		case n.Sign() < 0:
			return s.t.Errorf(object.OverflowError, "can't convert negative value to unsigned int")
		default:
			return s.t.Errorf(object.OverflowError, "Python int too large to convert to C unsigned long")
		}
	}
	next, err := s.t.ToInt(vector.At(stateWords))
	if err != nil {
		return err
	}
	if next < 0 || next > stateWords {
		return s.t.ValueErrorf("invalid state")
	}
	s.g.state, s.g.next, s.g.seeded = words, next, true
	return s.t.Tick(4 * stateWords)
}
