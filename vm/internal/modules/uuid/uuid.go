// Package uuid is Python's uuid module. It never uses the host's network address.
package uuid

import (
	"bytes"
	"encoding/binary"
	"encoding/hex"
	"math/big"
	"slices"

	"github.com/capy/capy/vm/internal/modules/enum"
	"github.com/capy/capy/vm/internal/object"
)

// Module is the uuid module.
var Module = object.NewModule("uuid", define)

var uuidType = object.NewType("uuid.UUID", uuidClass{})

type (
	thread = object.Thread
	value  = object.Value
)

const (
	reservedNCS       = "reserved for NCS compatibility"
	standardVariant   = "specified in RFC 4122"
	reservedMicrosoft = "reserved for Microsoft compatibility"
	reservedFuture    = "reserved for future definition"
)

func define(b *object.ModuleBuilder) {
	b.Types(uuidType)
	b.Variable("SafeUUID", safetyClass, nil)
	b.Const("RESERVED_NCS", object.Intern(reservedNCS).Value())
	b.Const("RFC_4122", object.Intern(standardVariant).Value())
	b.Const("RESERVED_MICROSOFT", object.Intern(reservedMicrosoft).Value())
	b.Const("RESERVED_FUTURE", object.Intern(reservedFuture).Value())
	constant := func(name string, high, low uint64) { b.Const(name, object.Ref(&uuid{id: fromHalves(high, low)})) }
	const namespaceLow = 0x80b4_00c04fd430c8
	constant("NAMESPACE_DNS", 0x6ba7b810_9dad_11d1, namespaceLow)
	constant("NAMESPACE_URL", 0x6ba7b811_9dad_11d1, namespaceLow)
	constant("NAMESPACE_OID", 0x6ba7b812_9dad_11d1, namespaceLow)
	constant("NAMESPACE_X500", 0x6ba7b814_9dad_11d1, namespaceLow)
	constant("NIL", 0, 0)
	constant("MAX", 1<<64-1, 1<<64-1)
	defineGenerators(b)
}

// id is the 128 bits of a UUID, most significant first.
type id [16]byte

func fromHalves(high, low uint64) (x id) {
	binary.BigEndian.PutUint64(x[:8], high)
	binary.BigEndian.PutUint64(x[8:], low)
	return x
}

// field returns the bytes between two offsets as a number.
func (x id) field(from, to int) (n uint64) {
	for _, c := range x[from:to] {
		n = n<<8 | uint64(c)
	}
	return n
}

// fieldBounds are the offsets between the six fields.
var fieldBounds = [...]int{0, 4, 6, 8, 9, 10, 16}

func (x id) withVersion(version int) id {
	x[6] = x[6]&0x0f | byte(version)<<4
	x[8] = x[8]&0x3f | 0x80
	return x
}

// swapped changes the byte order of the first three fields.
func (x id) swapped() id {
	for i := range 3 {
		slices.Reverse(x[fieldBounds[i]:fieldBounds[i+1]])
	}
	return x
}

func (x id) number() *big.Int { return new(big.Int).SetBytes(x[:]) }

func (x id) String() string {
	h := hex.EncodeToString(x[:])
	return h[:8] + "-" + h[8:12] + "-" + h[12:16] + "-" + h[16:20] + "-" + h[20:]
}

func (x id) variant() string {
	switch {
	case x[8]&0x80 == 0:
		return reservedNCS
	case x[8]&0x40 == 0:
		return standardVariant
	case x[8]&0x20 == 0:
		return reservedMicrosoft
	}
	return reservedFuture
}

func (x id) version() value {
	if x.variant() != standardVariant {
		return object.None
	}
	return object.Int(int(x[6] >> 4))
}

func (x id) time() uint64 {
	switch x.version() {
	case object.Int(6):
		return x.field(0, 6)<<12 | x.field(6, 8)&0xfff
	case object.Int(7):
		return x.field(0, 6)
	}
	return x.field(6, 8)&0xfff<<48 | x.field(4, 6)<<32 | x.field(0, 4)
}

type uuid struct {
	object.Header
	id id
	// isSafe is Nil for SafeUUID.unknown.
	isSafe value
}

func (*uuid) Type() *object.Type { return uuidType }

func idOf(self value) id { return object.Self[*uuid](self).id }

type uuidClass struct{}

func (uuidClass) Define(b *object.TypeBuilder) {
	b.BareName()
	b.New(object.AnyArguments, func(t *thread, _ value, _ []value) (value, error) { return t.New(&uuid{}), nil })
	b.Init("def hex=, bytes=, bytes_le=, fields=, int=, version=, *, is_safe=", initialize)
	defineAttributes(b)
	b.Str = func(t *thread, self value) (value, error) { return t.NewStr(idOf(self).String()), nil }
	b.Repr = func(t *thread, self value) (value, error) { return t.Sprintf("%s('%s')", self.Type().Name(), self) }
	b.Int = func(t *thread, self value) (value, error) { return t.NewBigInt(idOf(self).number()), nil }
	b.Hash = func(_ *thread, self value) (int64, error) { return object.HashBigInt(idOf(self).number()), nil }
	b.Compare = func(_ *thread, self, other value, op object.CompareOp) (value, error) {
		if !other.Is(uuidType) {
			return object.NotImplemented, nil
		}
		x, y := idOf(self), idOf(other)
		return object.Ordered(op, bytes.Compare(x[:], y[:])), nil
	}
	b.SetAttr = func(t *thread, _ value, _ *object.Str, _ value) error { return immutable(t) }
	b.Method("__reduce__", "", func(t *thread, self value, _ []value) (value, error) {
		return t.Reduction(self, t.NewTuple(t.NewStr(idOf(self).String())))
	})
}

func immutable(t *thread) error { return t.TypeErrorf("UUID objects are immutable") }

func defineAttributes(b *object.TypeBuilder) {
	getter := func(name string, get func(t *thread, x id) value) {
		b.Getter(name, func(t *thread, self value) (value, error) { return get(t, idOf(self)), nil })
	}
	field := func(x id, i int) value { return object.Int64(int64(x.field(fieldBounds[i], fieldBounds[i+1]))) }
	for i, name := range []string{"time_low", "time_mid", "time_hi_version", "clock_seq_hi_variant", "clock_seq_low", "node"} {
		getter(name, func(_ *thread, x id) value { return field(x, i) })
	}
	getter("fields", func(t *thread, x id) value {
		return t.NewTuple(field(x, 0), field(x, 1), field(x, 2), field(x, 3), field(x, 4), field(x, 5))
	})
	getter("int", func(t *thread, x id) value { return t.NewBigInt(x.number()) })
	getter("hex", func(t *thread, x id) value { return t.NewStr(hex.EncodeToString(x[:])) })
	getter("urn", func(t *thread, x id) value { return t.NewStr("urn:uuid:" + x.String()) })
	getter("bytes", func(t *thread, x id) value { return t.NewBytes(string(x[:])) })
	getter("bytes_le", func(t *thread, x id) value { x = x.swapped(); return t.NewBytes(string(x[:])) })
	getter("time", func(t *thread, x id) value { return t.NewUint64(x.time()) })
	getter("clock_seq", func(t *thread, x id) value { return t.NewUint64(x.field(8, 10) & 0x3fff) })
	getter("variant", func(t *thread, x id) value { return t.NewStr(x.variant()) })
	getter("version", func(_ *thread, x id) value { return x.version() })
	b.Getter("is_safe", func(t *thread, self value) (value, error) {
		if given := object.Self[*uuid](self).isSafe; !given.IsNil() {
			return given, nil
		}
		class, err := safetyClass(t)
		if err != nil {
			return object.Nil, err
		}
		return t.Call(class, object.None)
	})
}

// safetyClass returns the run's SafeUUID.
func safetyClass(t *thread) (value, error) {
	s := stateOf(t)
	if !s.safety.IsNil() {
		return s.safety, nil
	}
	base := enum.Module.Shared(object.Intern("Enum"))
	members := t.NewDict()
	members.SetStr(t, object.Intern("safe"), object.Int(0))
	members.SetStr(t, object.Intern("unsafe"), object.Int(-1))
	members.SetStr(t, object.Intern("unknown"), object.None)
	class, err := t.Invoke(base, []value{t.NewStr("SafeUUID"), members.Value(), t.NewStr("uuid")}, []*object.Str{object.Intern("module")})
	if err == nil {
		s.safety = class
	}
	return class, err
}
