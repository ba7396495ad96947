package uuid

import (
	"math/big"
	"slices"

	"github.com/capy/capy/vm/internal/object"
)

var (
	nameReplace = object.Intern("replace")
	nameStrip   = object.Intern("strip")
)

func initialize(t *thread, self value, a []value) error {
	u := object.Self[*uuid](self)
	if u.IsShared() {
		return immutable(t)
	}
	sources := a[:5]
	isGiven := func(v value) bool { return !v.IsAbsent() }
	which := slices.IndexFunc(sources, isGiven)
	if which < 0 || slices.ContainsFunc(sources[which+1:], isGiven) {
		return t.TypeErrorf("one of the hex, bytes, bytes_le, fields, or int arguments must be given")
	}
	x, err := [...]func(*thread, value) (id, error){fromHex, fromBytes, fromLittleEndian, fromFields, fromInt}[which](t, a[which])
	if err != nil {
		return err
	}
	if !a[5].IsAbsent() {
		version, err := inRange(t, a[5], 4)
		if err != nil {
			return err
		}
		if version == nil || version.Int64() < 1 || version.Int64() > 8 {
			return t.ValueErrorf("illegal version number")
		}
		x = x.withVersion(int(version.Int64()))
	}
	u.id, u.isSafe = x, a[6]
	return nil
}

// inRange returns an integer that fits in so many bits without a sign, or nil.
func inRange(t *thread, v value, bits int) (*big.Int, error) {
	if positive, err := t.CompareBool(object.OpLe, object.Int(0), v); err != nil || !positive {
		return nil, err
	}
	n, err := t.Index(v)
	if err != nil || n.AsBigInt().Sign() < 0 || n.AsBigInt().BitLen() > bits {
		return nil, err
	}
	return n.AsBigInt(), nil
}

func fromInt(t *thread, v value) (x id, err error) {
	n, err := inRange(t, v, 128)
	if n != nil {
		n.FillBytes(x[:])
	} else if err == nil {
		err = t.ValueErrorf("int is out of range (need a 128-bit value)")
	}
	return x, err
}

func fromHex(t *thread, digits value) (x id, err error) {
	edit := func(method *object.Str, args ...value) {
		if err == nil {
			digits, err = t.CallMethod(digits, method, args...)
		}
	}
	edit(nameReplace, t.NewStr("urn:"), object.EmptyStr)
	edit(nameReplace, t.NewStr("uuid:"), object.EmptyStr)
	edit(nameStrip, t.NewStr("{}"))
	edit(nameReplace, object.ASCIIChar('-'), object.EmptyStr)
	if err != nil {
		return x, err
	}
	if s := digits.AsStr(); s == nil || s.Len() != 2*len(x) {
		return x, t.ValueErrorf("badly formed hexadecimal UUID string")
	}
	n, err := t.Call(object.IntType.Value(), digits, object.Int(16))
	if err != nil {
		return x, err
	}
	return fromInt(t, n)
}

func sixteenBytes(t *thread, v value, parameter string) (x id, err error) {
	n, err := t.Len(v)
	switch data, _ := v.AsBuffer(); {
	case err != nil:
	case n != len(x):
		err = t.ValueErrorf("%s is not a 16-char string", parameter)
	case !v.Is(object.BytesType):
		err = t.Raisef(object.AssertionError, "%r", v)
	default:
		copy(x[:], data)
	}
	return x, err
}

func fromBytes(t *thread, v value) (id, error) { return sixteenBytes(t, v, "bytes") }

func fromLittleEndian(t *thread, v value) (id, error) {
	x, err := sixteenBytes(t, v, "bytes_le")
	return x.swapped(), err
}

func fromFields(t *thread, v value) (x id, err error) {
	fields, err := t.Items(v)
	if err == nil && len(fields) != len(fieldBounds)-1 {
		err = t.ValueErrorf("fields is not a 6-tuple")
	}
	for i := 0; i < len(fields) && err == nil; i++ {
		err = x.setField(t, i, fields[i])
	}
	return x, err
}

func (x *id) setField(t *thread, i int, v value) error {
	field := x[fieldBounds[i]:fieldBounds[i+1]]
	n, err := inRange(t, v, 8*len(field))
	switch {
	case err != nil:
		return err
	case n == nil && len(field) == 1:
		return t.ValueErrorf("field %d out of range (need an 8-bit value)", i+1)
	case n == nil:
		return t.ValueErrorf("field %d out of range (need a %d-bit value)", i+1, 8*len(field))
	}
	n.FillBytes(field)
	return nil
}
