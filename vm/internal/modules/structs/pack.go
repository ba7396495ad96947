package structs

import (
	"cmp"
	"math"

	"github.com/capy/capy/vm/internal/object"
)

func (l *layout) checkItems(t *object.Thread, function string, given int) error {
	if given != l.items {
		return t.Errorf(errorType, "%s expected %d items for packing (got %d)", function, l.items, given)
	}
	return nil
}

func (l *layout) pack(t *object.Thread, values []object.Value) (object.Value, error) {
	if err := l.checkItems(t, "pack", len(values)); err != nil {
		return object.Nil, err
	}
	packed, out, err := t.ReserveBytes(l.size)
	if err != nil {
		return object.Nil, err
	}
	for _, f := range l.fields {
		for i := range f.count {
			if err := cmp.Or(l.packValue(t, out[f.offset+i*f.size:][:f.size], f.code, values[i]), t.Tick(3)); err != nil {
				return object.Nil, err
			}
		}
		values = values[f.count:]
	}
	return packed, nil
}

// packInto takes a buffer, an offset and the values.
func (l *layout) packInto(t *object.Thread, a []object.Value) (object.Value, error) {
	if len(a) < 2 {
		return object.Nil, t.Errorf(errorType, "pack_into expected %s argument", []string{"buffer", "offset"}[len(a)])
	}
	if err := l.checkItems(t, "pack_into", len(a)-2); err != nil {
		return object.Nil, err
	}
	buffer, ok := object.As[object.WritableBuffer](a[0])
	_, isContiguous := a[0].AsBuffer()
	if !ok || !isContiguous || buffer.WritableData() == nil && buffer.Data() != "" {
		return object.Nil, t.TypeErrorf("argument must be read-write bytes-like object, not %s", a[0].TypeName())
	}
	offset, err := t.ToIndex(a[1], object.IndexError)
	if err == nil {
		_, err = l.place(t, "pack", offset, len(buffer.Data()))
	}
	if err != nil {
		return object.Nil, err
	}
	packed, err := l.pack(t, a[2:])
	if err != nil {
		return object.Nil, err
	}
	// Converting the values may have changed the buffer.
	target := buffer.WritableData()
	if offset, err = l.place(t, "pack", offset, len(target)); err == nil {
		data, _ := packed.AsBuffer()
		copy(target[offset:], data)
	}
	return object.None, err
}

// place resolves an offset at which to "pack" or "unpack" in a buffer of a length.
func (l *layout) place(t *object.Thread, verb string, offset, length int) (int, error) {
	function, lack := "pack_into", "no space"
	if verb == "unpack" {
		function, lack = "unpack_from", "not enough data"
	}
	switch {
	case offset < 0 && offset+l.size > 0:
		return 0, t.Errorf(errorType, "%s to %s %d bytes at offset %d", lack, verb, l.size, offset)
	case offset < -length:
		return 0, t.Errorf(errorType, "offset %d out of range for %d-byte buffer", offset, length)
	case offset < 0:
		return offset + length, nil
	case length-offset < l.size:
		return 0, t.Errorf(errorType, "%s requires a buffer of at least %d bytes for %sing %d bytes at offset %d (actual buffer size is %d)",
			function, uint(l.size)+uint(offset), verb, l.size, offset, length)
	}
	return offset, nil
}

func (l *layout) packValue(t *object.Thread, out []byte, code byte, v object.Value) error {
	switch code {
	case 'c':
		data, ok := object.As[*object.Bytes](v)
		if !ok || len(data.Data()) != 1 {
			return t.Errorf(errorType, "char format requires a bytes object of length 1")
		}
		out[0] = data.Data()[0]
		return nil
	case 's', 'p':
		return packString(t, out, code, v)
	case '?':
		truth, err := t.Truth(v)
		if truth {
			out[0] = 1
		}
		return err
	case 'e', 'f', 'd':
		f, err := t.ToFloat(v)
		if err != nil {
			return replaceError(t, err, "required argument is not a float")
		}
		if err = l.packFloat(t, out, f); v.Is(object.IntType) {
			return replaceError(t, err, "int too large to convert")
		}
		return err
	case 'F', 'D':
		return l.packComplex(t, out, v)
	}
	n, err := integerBits(t, v, code, len(out))
	l.put(out, n)
	return err
}

func replaceError(t *object.Thread, err error, message string) error {
	if object.Catch(err, object.ExceptionType) == nil {
		return err
	}
	return t.Errorf(errorType, "%s", message)
}

func packString(t *object.Thread, out []byte, code byte, v object.Value) error {
	if !v.Is(object.BytesType) && !v.Is(object.ByteArrayType) {
		return t.Errorf(errorType, "argument for '%c' must be a bytes object", code)
	}
	if data, _ := v.AsBuffer(); code == 's' {
		copy(out, data)
	} else if len(out) > 0 {
		out[0] = byte(min(copy(out[1:], data), math.MaxUint8))
	}
	return nil
}

func (l *layout) packFloat(t *object.Thread, out []byte, f float64) error {
	n, ok := floatBits(f, len(out))
	if !ok {
		return t.Errorf(object.OverflowError, "float too large to pack with %c format", "ef"[len(out)/4])
	}
	l.put(out, n)
	return nil
}

func (l *layout) packComplex(t *object.Thread, out []byte, v object.Value) error {
	z, err := t.ToComplex(v)
	if err != nil {
		return replaceError(t, err, "required argument is not a complex")
	}
	half := len(out) / 2
	return cmp.Or(l.packFloat(t, out[:half], real(z)), l.packFloat(t, out[half:], imag(z)))
}

func isSigned(code byte) bool { return code >= 'a' }

func integerBits(t *object.Thread, v object.Value, code byte, size int) (uint64, error) {
	if !v.IsInt() {
		if !v.HasIndex() {
			return 0, t.Errorf(errorType, "required argument is not an integer")
		}
		var err error
		if v, err = t.Index(v); err != nil {
			return 0, err
		}
	}
	low, high := int64(0), uint64(math.MaxUint64)>>(64-8*size)
	if isSigned(code) {
		low, high = -1<<(8*size-1), high>>1
	} else if code == 'P' {
		low = math.MinInt64
	}
	if n := v.Int64(); v.IsInt() && n >= low && (n < 0 || uint64(n) <= high) {
		return uint64(n), nil
	}
	if n := v.AsBigInt(); n.IsUint64() && n.Uint64() <= high {
		return n.Uint64(), nil
	}
	if code == 'P' {
		return 0, t.Errorf(errorType, "int too large to convert")
	}
	return 0, t.Errorf(errorType, "'%c' format requires %d <= number <= %d", code, low, high)
}
