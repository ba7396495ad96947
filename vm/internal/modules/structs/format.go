package structs

import (
	"cmp"
	"math"
	"strings"

	"github.com/capy/capy/vm/internal/algo/checked"
	"github.com/capy/capy/vm/internal/meter"
)

// field is a run of values of one format character. For s and p it is one value of size bytes.
type field struct {
	code                byte
	offset, size, count int
}

// layout is a parsed format. Native means that of 64-bit little-endian Linux, on any host.
type layout struct {
	format      string
	fields      []field
	size, items int
	bigEndian   bool
}

// formatError is the message of a struct.error.
type formatError string

func (e formatError) Error() string { return string(e) }

const (
	errTooLong = formatError("total struct size too long")
	fieldSize  = 32
)

// sizeOf returns the size of a format character, or 0 for a bad one.
func sizeOf(code byte, native bool) int {
	switch code {
	case 'x', 'c', 'b', 'B', '?', 's', 'p':
		return 1
	case 'h', 'H', 'e':
		return 2
	case 'i', 'I', 'f':
		return 4
	case 'q', 'Q', 'd', 'F':
		return 8
	case 'D':
		return 16
	case 'l', 'L', 'n', 'N', 'P':
		if native {
			return 8
		} else if code|0x20 == 'l' {
			return 4
		}
	}
	return 0
}

// parseFormat's error is a formatError or the meter's.
func parseFormat(m *meter.Meter, format string) (l layout, err error) {
	if strings.IndexByte(format, 0) >= 0 {
		return l, formatError("embedded null character")
	}
	native := true
	if format != "" && strings.IndexByte("@=<>!", format[0]) >= 0 {
		native, l.bigEndian = format[0] == '@', format[0] == '>' || format[0] == '!'
		format = format[1:]
	}
	count := -1
	for i := 0; i < len(format) && err == nil; i++ {
		switch c := format[i]; {
		case '0' <= c && c <= '9':
			var fits bool
			if count, fits = checked.AppendDigit(max(count, 0), int(c-'0')); !fits {
				return l, errTooLong
			}
		case count < 0 && (c == ' ' || '\t' <= c && c <= '\r'):
		default:
			if count < 0 {
				count = 1
			}
			if err = m.Scratch(2 * fieldSize); err == nil {
				err = l.add(c, count, native)
			}
			count = -1
		}
		err = cmp.Or(err, m.Tick(2))
	}
	if err == nil && count >= 0 {
		err = formatError("repeat count given without format specifier")
	}
	return l, err
}

func (l *layout) add(code byte, count int, native bool) error {
	size := sizeOf(code, native)
	if size == 0 {
		return formatError("bad char in struct format")
	}
	if native {
		alignment := size
		if code == 'F' || code == 'D' {
			alignment /= 2
		}
		l.size += -l.size & (alignment - 1)
	}
	if l.size < 0 || count > (math.MaxInt-l.size)/size {
		return errTooLong
	}
	f := field{code: code, offset: l.size, size: size, count: count}
	l.size += size * count
	if code == 's' || code == 'p' {
		f.size, f.count = count, 1
	}
	if code != 'x' && f.count > 0 {
		l.fields, l.items = append(l.fields, f), min(l.items, math.MaxInt-f.count)+f.count
	}
	return nil
}

func (l *layout) put(out []byte, n uint64) {
	for i := range out {
		if l.bigEndian {
			i = len(out) - 1 - i
		}
		out[i], n = byte(n), n>>8
	}
}

func (l *layout) get(data string) (n uint64) {
	for i := range len(data) {
		if !l.bigEndian {
			i = len(data) - 1 - i
		}
		n = n<<8 | uint64(data[i])
	}
	return n
}
