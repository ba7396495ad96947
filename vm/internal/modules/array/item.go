package array

import (
	"encoding/binary"
	"math"
	"unicode"

	"github.com/capy/capy/vm/internal/object"
)

const typeCodes = "bBuwhHiIlLqQfd"

// code says how items are stored: little-endian, in the sizes of 64-bit Linux.
type code byte

func (c code) size() int {
	switch c {
	case 'b', 'B':
		return 1
	case 'h', 'H':
		return 2
	case 'i', 'I', 'f', 'u', 'w':
		return 4
	}
	return 8
}

func (c code) isText() bool { return c == 'u' || c == 'w' }

// load returns the item at the start of data.
func (c code) load(t *thread, data []byte) (value, error) {
	order := binary.LittleEndian
	switch c {
	case 'b':
		return object.Int(int(int8(data[0]))), nil
	case 'B':
		return object.Int(int(data[0])), nil
	case 'h':
		return object.Int(int(int16(order.Uint16(data)))), nil
	case 'H':
		return object.Int(int(order.Uint16(data))), nil
	case 'i':
		return object.Int(int(int32(order.Uint32(data)))), nil
	case 'I':
		return object.Int64(int64(order.Uint32(data))), nil
	case 'l', 'q':
		return object.Int64(int64(order.Uint64(data))), nil
	case 'L', 'Q':
		return t.NewUint64(order.Uint64(data)), nil
	case 'f':
		return object.Float(float64(math.Float32frombits(order.Uint32(data)))), nil
	case 'd':
		return object.Float(math.Float64frombits(order.Uint64(data))), nil
	}
	r := order.Uint32(data)
	if r > unicode.MaxRune {
		return object.Nil, t.ValueErrorf("chr() arg not in range(0x110000)")
	}
	return t.NewChar(rune(r)), nil
}

// store writes what encode returned at the start of data.
func (c code) store(data []byte, bits uint64) {
	switch c.size() {
	case 1:
		data[0] = byte(bits)
	case 2:
		binary.LittleEndian.PutUint16(data, uint16(bits))
	case 4:
		binary.LittleEndian.PutUint32(data, uint32(bits))
	default:
		binary.LittleEndian.PutUint64(data, bits)
	}
}

// encode returns the bits of an item. It may run script code.
func (c code) encode(t *thread, v value) (uint64, error) {
	switch c {
	case 'f':
		x, err := t.ToFloat(v)
		return uint64(math.Float32bits(float32(x))), err
	case 'd':
		x, err := t.ToFloat(v)
		return object.FloatBits(x), err
	case 'u', 'w':
		r, err := oneCharacter(t, v, "array item")
		return uint64(r), err
	}
	if !v.IsInt() {
		var err error
		if v, err = t.Index(v); err != nil {
			return 0, err
		}
	}
	bits, complaint := c.fit(v)
	if complaint != "" {
		return 0, t.Errorf(object.OverflowError, "%s", complaint)
	}
	return bits, nil
}

func oneCharacter(t *thread, v value, what string) (rune, error) {
	s := v.AsStr()
	if s == nil {
		return 0, t.TypeErrorf("%s must be a unicode character, not %s", what, v.TypeName())
	}
	if s.Len() != 1 {
		return 0, t.TypeErrorf("%s must be a unicode character, not a string of length %d", what, s.Len())
	}
	return s.At(0), nil
}

// fit returns the bits of an int, or why it is out of range.
func (c code) fit(v value) (bits uint64, complaint string) {
	n, isSmall := v.AsInt64()
	switch {
	case c == 'I' || c == 'L' || c == 'Q':
		return c.fitUnsigned(v)
	case !isSmall && c == 'q':
		return 0, "int too big to convert"
	case !isSmall:
		return 0, "Python int too large to convert to C long"
	case c == 'B':
		complaint = outside(n, 0, math.MaxUint8, "unsigned byte integer")
	case c == 'b' || c == 'h':
		complaint = outside(n, math.MinInt16, math.MaxInt16, "signed short integer")
		if complaint == "" && c == 'b' {
			complaint = outside(n, math.MinInt8, math.MaxInt8, "signed char")
		}
	case c == 'i' || c == 'H':
		complaint = outside(n, math.MinInt32, math.MaxInt32, "signed integer")
		if complaint == "" && c == 'H' {
			complaint = outside(n, 0, math.MaxUint16, "unsigned short")
		}
	}
	return uint64(n), complaint
}

func (c code) fitUnsigned(v value) (bits uint64, complaint string) {
	n, isSmall := v.AsInt64()
	bits, negative, fits := uint64(n), n < 0, true
	if !isSmall {
		big := v.AsBigInt()
		bits, negative, fits = big.Uint64(), big.Sign() < 0, big.IsUint64()
	}
	switch {
	case negative && c == 'Q':
		complaint = "can't convert negative int to unsigned"
	case negative:
		complaint = "can't convert negative value to unsigned int"
	case !fits && c == 'Q':
		complaint = "int too big to convert"
	case !fits:
		complaint = "Python int too large to convert to C unsigned long"
	case c == 'I' && bits > math.MaxUint32:
		complaint = "unsigned int is greater than maximum"
	}
	return bits, complaint
}

func outside(n, least, most int64, what string) string {
	if n < least {
		return what + " is less than minimum"
	}
	if n > most {
		return what + " is greater than maximum"
	}
	return ""
}
