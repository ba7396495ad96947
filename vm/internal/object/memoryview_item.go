package object

import (
	"encoding/binary"
	"math"
	"strings"

	"github.com/capy/capy/vm/internal/algo/floatmath"
)

// itemFormat is the struct module's code for a memoryview's items, which are little-endian.
type itemFormat byte

// size is zero for an unknown code.
func (f itemFormat) size() int {
	switch f {
	case 'b', 'B', 'c', '?':
		return 1
	case 'h', 'H', 'e':
		return 2
	case 'i', 'I', 'f':
		return 4
	case 'l', 'L', 'q', 'Q', 'n', 'N', 'P', 'd':
		return 8
	}
	return 0
}

func (f itemFormat) isByte() bool { return f == 'b' || f == 'B' || f == 'c' }

func (f itemFormat) isSigned() bool { return strings.IndexByte("bhilqn", byte(f)) >= 0 }

// extend drops the bits above an item's, as a conversion to its C type would.
func (f itemFormat) extend(bits uint64) uint64 {
	spare := 64 - 8*f.size()
	if f.isSigned() {
		return uint64(int64(bits<<spare) >> spare)
	}
	return bits << spare >> spare
}

func (f itemFormat) unpack(t *Thread, data string) Value {
	var raw [8]byte
	copy(raw[:f.size()], data)
	bits := binary.LittleEndian.Uint64(raw[:])
	switch {
	case f == 'c':
		return t.NewBytes(data[:1])
	case f == '?':
		return Bool(bits != 0)
	case f == 'e':
		return Float(floatmath.FromHalfBits(bits))
	case f == 'f':
		return Float(float64(math.Float32frombits(uint32(bits))))
	case f == 'd':
		return Float(math.Float64frombits(bits))
	case f.isSigned():
		return Int64(int64(f.extend(bits)))
	}
	return t.NewUint64(bits)
}

func (f itemFormat) pack(t *Thread, v Value) (raw [8]byte, err error) {
	bits, fits, err := f.toBits(t, v)
	switch {
	case Catch(err, TypeError) != nil:
		return raw, t.TypeErrorf("memoryview: invalid type for format '%c'", f)
	case Catch(err, OverflowError) != nil || err == nil && !fits:
		return raw, t.ValueErrorf("memoryview: invalid value for format '%c'", f)
	}
	binary.LittleEndian.PutUint64(raw[:], bits)
	return raw, err
}

func (f itemFormat) toBits(t *Thread, v Value) (bits uint64, fits bool, err error) {
	switch f {
	case 'c':
		data, class := v.asByteString()
		if class != BytesType {
			return 0, false, t.NewException(TypeError)
		}
		if len(data) != 1 {
			return 0, false, nil
		}
		return uint64(data[0]), true, nil
	case '?':
		truth, err := t.Truth(v)
		return uint64(Bool(truth).Int64()), true, err
	case 'e':
		x, err := t.ToFloat(v)
		bits, fits = floatmath.HalfBits(x)
		return bits, fits, err
	case 'f':
		x, err := t.ToFloat(v)
		return uint64(math.Float32bits(float32(x))), true, err
	case 'd':
		x, err := t.ToFloat(v)
		return FloatBits(x), true, err
	}
	if v, err = t.Index(v); err != nil {
		return 0, false, err
	}
	n := v.AsBigInt()
	if bits, fits = n.Uint64(), n.IsUint64(); f.isSigned() {
		bits, fits = uint64(n.Int64()), n.IsInt64()
	}
	return bits, fits && f.extend(bits) == bits, nil
}

type memoryIterator struct {
	Header
	view  *memoryView
	index int
}

var memoryIteratorType = NewIteratorType("memory_iterator")

func (*memoryIterator) Type() *Type { return memoryIteratorType }

func (it *memoryIterator) Next(t *Thread) (Value, error) {
	if it.index == it.view.count {
		return Nil, nil
	}
	it.index++
	return it.view.item(t, it.index-1)
}

func (it *memoryIterator) Remaining() int { return it.view.count - it.index }
