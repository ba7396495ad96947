package civil

import (
	"strings"

	"github.com/capy/capy/internal/ucd"
	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/meter"
)

// field is one directive of a strptime format, the literal text before it, and
// what it matched. The last field of a format has no directive.
type field struct {
	literal string
	code    byte
	number  int
	text    string
}

// compile splits a format into fields. A directive may appear only once, which
// bounds their number and so the depth of the search.
func compile(m *meter.Meter, fields []field, format string) ([]field, error) {
	for rest := format; ; {
		literal, after, found := strings.Cut(rest, "%")
		if fields = append(fields, field{literal: literal}); !found {
			return fields, nil
		}
		after = strings.TrimLeft(strings.TrimLeft(after, "-_0^#"), "0123456789")
		r, size := rune(' '), 0
		if after != "" {
			r, size = wtf8.Decode(after)
		}
		if (r == 'E' || r == 'O') && len(after) > 1 {
			_, next := wtf8.Decode(after[1:])
			size += next
		}
		if ucd.IsSpace(r) {
			return nil, errorf("stray %% in format '%s'", format)
		}
		name, code := after[:size], after[size-1]
		isKnown := size == 1 || r == 'O' && size == 2 && strings.ContainsRune("dmyHIMSw", rune(code))
		var err error
		switch rest = after[size:]; {
		case isKnown && strings.ContainsRune("cxXrRT", r):
			fields, err = compile(m, fields, composite(code))
		case !isKnown || !strings.ContainsRune("aAbBdefGHIjklmMpPSuUVwWyYzZ%", rune(code)):
			err = errorf("'%s' is a bad directive in format '%s'", name, format)
		default:
			err = setDirective(m, fields, code)
		}
		if err != nil {
			return nil, err
		}
	}
}

func setDirective(m *meter.Meter, fields []field, code byte) error {
	if at := strings.IndexByte("eklP", code); at >= 0 {
		code = "dHIp"[at]
	}
	if code != '%' {
		for i := range fields {
			if fields[i].code == code {
				return errorf("redefinition of group name '%c'", code)
			}
		}
	}
	fields[len(fields)-1].code = code
	const fieldSize = 48
	return m.Scratch(2 * fieldSize)
}

// match fits fields to the start of s, preferring longer readings of earlier
// fields, and returns what is left over.
func match(m *meter.Meter, fields []field, s string) (rest string, ok bool, err error) {
	for ; len(fields) > 0; fields = fields[1:] {
		if err := m.Tick(16); err != nil {
			return "", false, err
		}
		f := &fields[0]
		if s, ok, err = matchLiteral(m, f.literal, s); !ok {
			return "", false, err
		}
		if f.code == '%' {
			if s, ok = strings.CutPrefix(s, "%"); !ok {
				return "", false, nil
			}
		} else if f.code != 0 {
			for size := f.read(s, len(s)); size > 0; size = f.read(s, size-1) {
				f.text = s[:size]
				if rest, ok, err = match(m, fields[1:], s[size:]); ok || err != nil {
					return rest, ok, err
				}
			}
			return "", false, nil
		}
	}
	return s, true, nil
}

// matchLiteral ignores case, and lets any white space stand for any other.
func matchLiteral(m *meter.Meter, literal, s string) (rest string, ok bool, err error) {
	for inSpace := false; literal != ""; {
		if err := m.Tick(2); err != nil {
			return "", false, err
		}
		want, wantSize := wtf8.Decode(literal)
		got, size := rune(-1), 0
		if s != "" {
			got, size = wtf8.Decode(s)
		}
		switch isSpace := ucd.IsSpace(want); {
		case isSpace && size > 0 && ucd.IsSpace(got):
			s, inSpace = s[size:], true
		case isSpace && inSpace:
			literal = literal[wantSize:]
		case got == want || size > 0 && ucd.ToLower(got) == ucd.ToLower(want):
			literal, s, inSpace = literal[wantSize:], s[size:], false
		default:
			return "", false, nil
		}
	}
	return s, true, nil
}

// read finds the field's longest reading within limit bytes of s, and returns
// its size, or 0.
func (f *field) read(s string, limit int) int {
	switch s = s[:limit]; f.code {
	case 'a', 'A':
		return f.readName(s, 0, 6, DayName)
	case 'b', 'B':
		return f.readName(s, 1, 12, MonthName)
	case 'p':
		return f.readName(s, 0, 1, func(i int) string { return [...]string{"am", "pm"}[i] })
	case 'Z':
		return f.readName(s, 0, 1, func(i int) string { return [...]string{"utc", "gmt"}[i] })
	case 'z':
		return offsetSize(s)
	case 'd':
		return f.readSpaced(s, 1, 31)
	case 'H':
		return f.readSpaced(s, 0, 23)
	case 'I':
		return f.readSpaced(s, 1, 12)
	case 'f':
		return f.readNumber(s, 1, 6, 0, 999999)
	case 'G', 'Y':
		return f.readNumber(s, 4, 4, 0, 9999)
	case 'y':
		return f.readNumber(s, 2, 2, 0, 99)
	case 'j':
		return f.readNumber(s, 1, 3, 1, 366)
	case 'm':
		return f.readNumber(s, 1, 2, 1, 12)
	case 'M':
		return f.readNumber(s, 1, 2, 0, 59)
	case 'S':
		return f.readNumber(s, 1, 2, 0, 61)
	case 'u':
		return f.readNumber(s, 1, 1, 1, 7)
	case 'w':
		return f.readNumber(s, 1, 1, 0, 6)
	case 'V':
		if strings.HasPrefix(s, "00") {
			s = s[:1]
		}
	}
	return f.readNumber(s, 1, 2, 0, 53)
}

func (f *field) readName(s string, first, last int, nameOf func(int) string) int {
	for f.number = first; f.number <= last; f.number++ {
		name := nameOf(f.number)
		if f.code == 'a' || f.code == 'b' {
			name = name[:3]
		}
		if len(s) >= len(name) && strings.EqualFold(s[:len(name)], name) {
			return len(name)
		}
	}
	return 0
}

// readSpaced reads two digits, of which the first may be a space or absent.
func (f *field) readSpaced(s string, least, most int) int {
	if !strings.HasPrefix(s, " ") {
		return f.readNumber(s, 1, 2, least, most)
	}
	if size := f.readNumber(s[1:], 1, 1, least, most); size > 0 {
		return 1 + size
	}
	return 0
}

func (f *field) readNumber(s string, shortest, longest, least, most int) (size int) {
	for n, at, digits := 0, 0, 1; digits <= longest && at < len(s); digits++ {
		r, width := rune(s[at]), 1
		if r >= 0x80 {
			// s may end inside a character.
			if at+2+int(s[at]>>5&1)+int(s[at]>>5&(s[at]>>4)&1) > len(s) {
				break
			}
			r, width = wtf8.Decode(s[at:])
		}
		digit := ucd.DecimalValue(r)
		if digit < 0 || width > 1 && f.code == 'f' {
			break
		}
		if n, at = n*10+digit, at+width; digits >= shortest && n >= least && n <= most {
			f.number, size = n, at
		}
	}
	return size
}

// offsetSize measures Z, or a sign and HH[:]MM[[:]SS[.ffffff]].
func offsetSize(s string) int {
	isDigit := func(at int, most byte) bool { return at < len(s) && s[at]-'0' <= most }
	sixtieths := func(at int) int {
		if at < len(s) && s[at] == ':' {
			at++
		}
		if isDigit(at, 5) && isDigit(at+1, 9) {
			return at + 2
		}
		return 0
	}
	if strings.HasPrefix(s, "Z") {
		return 1
	}
	minutes := sixtieths(3)
	if minutes == 0 || s[0] != '+' && s[0] != '-' || !isDigit(1, 9) || !isDigit(2, 9) {
		return 0
	}
	seconds := sixtieths(minutes)
	if seconds == 0 || !isDigit(seconds+1, 9) || s[seconds] != '.' {
		return max(minutes, seconds)
	}
	end := seconds + 1
	for end <= seconds+6 && isDigit(end, 9) {
		end++
	}
	return end
}
