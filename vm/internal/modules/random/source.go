package random

import (
	"math"
	"math/big"
	"math/bits"

	"github.com/capy/capy/vm/internal/object"
)

// source is a Random during one call. A subclass may replace random and
// getrandbits, and all other methods then draw from those.
type source struct {
	t    *object.Thread
	self object.Value
	g    *generator
}

// isPlain reports whether the named method is surely Random's own.
func (s source) isPlain(name *object.Str) bool {
	return s.self.AsInstance() == nil && s.self.OwnAttr(name).IsNil()
}

func (s source) ownRandom([]object.Value) (object.Value, error) {
	return object.Float(s.ready().float()), nil
}

func (s source) float() (float64, error) {
	if s.isPlain(nameRandom) {
		return s.ready().float(), s.t.Tick(4)
	}
	v, err := s.t.CallMethod(s.self, nameRandom)
	if err != nil {
		return 0, err
	}
	return s.t.ToFloat(v)
}

func (s source) ownBits(a []object.Value) (object.Value, error) {
	k, err := s.t.Index(a[0])
	switch {
	case err != nil:
		return object.Nil, err
	case k.IsInt() && uint64(k.Int64()) <= 64:
		return s.t.NewUint64(s.ready().bits(int(k.Int64()))), nil
	case sign(k) < 0:
		return object.Nil, s.t.ValueErrorf("Cannot convert negative int")
	case !k.AsBigInt().IsUint64():
		return object.Nil, s.t.Errorf(object.OverflowError, "Python int too large for C uint64_t")
	}
	count := int(min(k.AsBigInt().Uint64(), math.MaxInt/2))
	if err := s.t.Reserve(count / 8); err != nil {
		return object.Nil, err
	}
	words := make([]big.Word, (count+bits.UintSize-1)/bits.UintSize)
	for i := range words {
		words[i] = big.Word(s.ready().bits(min(count-i*bits.UintSize, bits.UintSize)))
		if err := s.t.Tick(4); err != nil {
			return object.Nil, err
		}
	}
	return s.t.NewBigInt(new(big.Int).SetBits(words)), nil
}

// sign is for exactly an int.
func sign(n object.Value) int {
	if n.IsInt() {
		return int(max(-1, min(n.Int64(), 1)))
	}
	return n.AsBigInt().Sign()
}

// index returns a number from zero up to an n > 0.
func (s source) index(n int) (int, error) {
	v, err := s.below(object.Int(n))
	if err != nil {
		return 0, err
	}
	return s.t.ToInt(v)
}

// below returns an int from zero up to an int n > 0.
func (s source) below(n object.Value) (object.Value, error) {
	if n.IsInt() && s.isPlain(nameGetRandBits) {
		limit, tw := uint64(n.Int64()), s.ready()
		for {
			// A state that was set by hand can fail for ever.
			if r, err := tw.bits(bits.Len64(limit)), s.t.Tick(4); r < limit || err != nil {
				return object.Int64(int64(r)), err
			}
		}
	}
	switch s.firstDefined(nameRandBelow, nameGetRandBits, nameRandom) {
	case nameRandBelow:
		return s.t.CallMethod(s.self, nameRandBelow, n)
	case nameRandom:
		return s.belowFromFloats(n)
	}
	for size := object.Int(n.AsBigInt().BitLen()); ; {
		r, err := s.t.CallMethod(s.self, nameGetRandBits, size)
		if err != nil {
			return object.Nil, err
		}
		if tooLarge, err := s.t.CompareBool(object.OpGe, r, n); !tooLarge || err != nil {
			return r, err
		}
	}
}

// firstDefined returns the first of names in the nearest class that has any.
func (s source) firstDefined(names ...*object.Str) *object.Str {
	for _, class := range s.self.Type().MRO() {
		for _, name := range names {
			if !class.Own(name).IsNil() {
				return name
			}
		}
	}
	return nil
}

func (s source) belowFromFloats(n object.Value) (object.Value, error) {
	const span = 1 << 53
	d := draw{s.t.Steps(), s}
	size := d.ToFloat(n)
	if size >= span {
		return d.whole(math.Floor(d.next() * size))
	}
	// Floats in the last, partial run of n values would bias the result.
	limit := float64(span-span%n.Int64()) / span
	for {
		if r := d.next(); r < limit || d.Err != nil {
			whole, err := d.whole(math.Floor(r * span))
			if err != nil {
				return object.Nil, err
			}
			return s.t.IntBinary(object.OpMod, whole, n)
		}
	}
}

var (
	nameToBytes = object.Intern("to_bytes")
	little      = object.Intern("little")
)

func (s source) randBytes(a []object.Value) (object.Value, error) {
	d := draw{s.t.Steps(), s}
	count := d.apply(object.OpMul, a[0], object.Int(8))
	if d.Err != nil {
		return object.Nil, d.Err
	}
	n, err := s.t.CallMethod(s.self, nameGetRandBits, count)
	if err != nil {
		return object.Nil, err
	}
	return s.t.CallMethod(s.t.Hold(n), nameToBytes, a[0], little.Value())
}

func (s source) randInt(a []object.Value) (object.Value, error) {
	d := draw{s.t.Steps(), s}
	low, high := d.integer(a[0]), d.integer(a[1])
	count := d.apply(object.OpAdd, d.apply(object.OpSub, high, low), object.Int(1))
	if d.Err == nil && sign(count) <= 0 {
		return object.Nil, s.t.ValueErrorf("empty range in randint(%s, %s)", s.t.Describe(low), s.t.Describe(high))
	}
	return d.result(d.apply(object.OpAdd, low, d.pick(count)))
}

func (s source) randRange(a []object.Value) (object.Value, error) {
	d, one := draw{s.t.Steps(), s}, object.Int(1)
	start := d.integer(a[0])
	switch {
	case d.Err != nil:
		return object.Nil, d.Err
	case !a[1].IsAbsent():
		return d.fromRange(start, d.integer(a[1]), d.integer(a[2].Or(one)), a)
	case a[2].Or(one) != one:
		return object.Nil, s.t.TypeErrorf("Missing a non-None stop argument")
	case sign(start) <= 0:
		return object.Nil, s.t.ValueErrorf("empty range for randrange()")
	}
	return s.below(start)
}

// fromRange words its error with the arguments as they were given.
func (d *draw) fromRange(start, stop, step object.Value, given []object.Value) (object.Value, error) {
	if d.Err == nil && sign(step) == 0 {
		return object.Nil, d.t.ValueErrorf("zero step for randrange()")
	}
	// The count is (stop - start) / step, rounded up.
	count := d.apply(object.OpSub, object.Int(0), d.apply(object.OpFloorDiv, d.apply(object.OpSub, start, stop), step))
	if d.Err == nil && sign(count) <= 0 {
		bounds := d.t.Describe(given[0]) + ", " + d.t.Describe(given[1])
		if step != object.Int(1) {
			bounds += ", " + d.t.Describe(given[2])
		}
		return object.Nil, d.t.ValueErrorf("empty range in randrange(%s)", bounds)
	}
	return d.result(d.apply(object.OpAdd, start, d.apply(object.OpMul, step, d.pick(count))))
}
