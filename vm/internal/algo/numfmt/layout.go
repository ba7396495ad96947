package numfmt

import (
	"github.com/capy/capy/vm/internal/algo/checked"
	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/meter"
)

// smallText is the size up to which text is not worth reserving.
const smallText = 512

// grow makes room in dst for n more bytes.
func grow(m *meter.Meter, dst []byte, n int) ([]byte, error) {
	if n <= max(smallText, cap(dst)-len(dst)) {
		return dst, nil
	}
	if err := m.Reserve(n); err != nil {
		return dst, err
	}
	// Unlike slices.Grow, make leaves fresh pages untouched until metered loops fill them.
	return append(make([]byte, 0, len(dst)+n), dst...), nil
}

func appendRepeated(dst []byte, r rune, count int) []byte {
	if count <= 0 {
		return dst
	}
	start := len(dst)
	dst = wtf8.Append(dst, r)
	end := start + (len(dst)-start)*count
	for len(dst) < end {
		dst = append(dst, dst[start:start+min(len(dst)-start, end-len(dst))]...)
	}
	return dst
}

// padding divides the fill that text of the given length needs, and returns
// its size in bytes too. The alignment '=' counts as '>'.
func (s *Spec) padding(length int) (before, after, size int) {
	total := s.Width - length
	if total <= 0 {
		return 0, 0, 0
	}
	var encoded [4]byte
	size = checked.Size(total, len(wtf8.Append(encoded[:0], s.Fill)))
	switch s.Align {
	case '<':
		return 0, total, size
	case '^':
		return total / 2, total - total/2, size
	}
	return total, 0, size
}

// AppendPadded appends text, which is length code points long, filled and
// aligned to the width.
func AppendPadded[T string | []byte](m *meter.Meter, dst []byte, text T, length int, s *Spec) ([]byte, error) {
	before, after, size := s.padding(length)
	dst, err := grow(m, dst, size+len(text))
	if err != nil {
		return dst, err
	}
	dst = append(appendRepeated(dst, s.Fill, before), text...)
	return appendRepeated(dst, s.Fill, after), nil
}

// AppendNumber signs, groups and pads a number. Its body is ASCII text without
// a sign, such as "1234.50e+07", "12%" or "inf", and the prefix is "" or like
// "0x". Of the presentation type it only matters whether it is b, o, x or X.
func AppendNumber(m *meter.Meter, dst []byte, negative bool, prefix string, body []byte, s *Spec) ([]byte, error) {
	sign := s.signOf(negative)
	whole, fraction, tail := s.split(body)
	length := len(sign) + len(prefix) + len(body) - len(whole)
	if s.FracGroup != 0 && len(fraction) > 1 {
		length += (len(fraction) - 2) / 3
	}
	digits, period := len(whole), 3
	if s.isBinaryBase() {
		period = 4
	}
	if s.Group != 0 && digits > 0 {
		if s.Fill == '0' && s.Align == '=' && !s.PlainFill {
			// Leading zeros are grouped too, and a separator never comes first.
			room := min(s.Width, meter.MaxAlloc*2) - length
			digits = max(digits, room-(room-1)/(period+1))
		}
		length += (digits - 1) / period
	}
	length += digits
	before, after, size := s.padding(length)
	dst, err := grow(m, dst, size+length)
	if err != nil {
		return dst, err
	}
	if s.Align != '=' {
		dst, before = appendRepeated(dst, s.Fill, before), 0
	}
	dst = appendRepeated(append(append(dst, sign...), prefix...), s.Fill, before)
	if dst, err = appendWhole(m, dst, whole, digits, period, s.Group); err != nil {
		return dst, err
	}
	if dst, err = appendFraction(m, dst, fraction, s.FracGroup); err != nil {
		return dst, err
	}
	return appendRepeated(append(dst, tail...), s.Fill, after), nil
}

func (s *Spec) signOf(negative bool) string {
	switch {
	case negative:
		return "-"
	case s.Sign == '+':
		return "+"
	case s.Sign == ' ':
		return " "
	}
	return ""
}

// split finds the digits to group. The fraction starts with its point.
func (s *Spec) split(body []byte) (whole, fraction, tail []byte) {
	if s.Group == 0 && s.FracGroup == 0 || s.isBinaryBase() {
		return body, nil, nil
	}
	point := skipDigits(body, 0)
	end := point
	if point < len(body) && body[point] == '.' {
		end = skipDigits(body, point+1)
	}
	return body[:point], body[point:end], body[end:]
}

func skipDigits[T string | []byte](text T, i int) int {
	for i < len(text) && isDigit(text[i]) {
		i++
	}
	return i
}

func isDigit(c byte) bool { return c-'0' < 10 }

// appendWhole appends whole, with zeros before it to make count digits.
func appendWhole(m *meter.Meter, dst, whole []byte, count, period int, separator byte) ([]byte, error) {
	if separator == 0 {
		return append(dst, whole...), nil
	}
	for left := count; left > 0; left-- {
		if left%period == 0 && left < count {
			if err := m.Tick(1); err != nil {
				return dst, err
			}
			dst = append(dst, separator)
		}
		if left > len(whole) {
			dst = append(dst, '0')
		} else {
			dst = append(dst, whole[len(whole)-left])
		}
	}
	return dst, nil
}

func appendFraction(m *meter.Meter, dst, fraction []byte, separator byte) ([]byte, error) {
	for size := len(".000"); separator != 0 && len(fraction) > size; size = 3 {
		if err := m.Tick(1); err != nil {
			return dst, err
		}
		dst, fraction = append(append(dst, fraction[:size]...), separator), fraction[size:]
	}
	return append(dst, fraction...), nil
}
