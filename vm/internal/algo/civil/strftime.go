package civil

import (
	"strconv"
	"strings"

	"github.com/capy/capy/vm/internal/algo/text"
	"github.com/capy/capy/vm/internal/meter"
)

// Override gives the text of a directive such as "f" or ":z" ahead of the C
// library's rules, and reports whether it has one.
type Override func(directive string) (replacement string, ok bool, err error)

// directive is a conversion with glibc's flags.
type directive struct {
	source          string
	width           int
	pad             byte // '_', '-', '0' or 0
	upper, swapCase bool
	modifier, code  byte
}

// Strftime formats tm as glibc does. override may be nil.
func Strftime(m *meter.Meter, format string, tm *Time, override Override) (string, error) {
	b := text.NewBuilder(m)
	for format != "" && b.Step() {
		at := strings.IndexByte(format, '%')
		if at < 0 {
			b.Add(format)
			break
		}
		b.Add(format[:at])
		d := parseDirective(format[at:])
		if err := m.Tick(8 + len(d.source)); err != nil {
			return "", err
		}
		if format = format[at:]; override != nil {
			name := d.source[1:]
			if strings.HasPrefix(format, "%:z") {
				name = ":z"
			}
			if replacement, ok, err := override(name); err != nil {
				return "", err
			} else if ok {
				b.Add(replacement)
				format = format[1+len(name):]
				continue
			}
		}
		format = format[len(d.source):]
		if err := d.write(m, &b, tm); err != nil {
			return "", err
		}
	}
	return b.Finish()
}

func parseDirective(format string) (d directive) {
	i := 1
	for ; i < len(format) && strings.IndexByte("_-0^#", format[i]) >= 0; i++ {
		switch format[i] {
		case '^':
			d.upper = true
		case '#':
			d.swapCase = true
		default:
			d.pad = format[i]
		}
	}
	for ; i < len(format) && format[i]-'0' < 10; i++ {
		d.width = min(d.width*10+int(format[i]-'0'), meter.MaxAlloc)
	}
	if i < len(format) && (format[i] == 'E' || format[i] == 'O') {
		d.modifier = format[i]
		i++
	}
	if i < len(format) && format[i] < 0x80 {
		d.code = format[i]
		i++
	}
	d.source = format[:i]
	if d.modifier == 'E' && !strings.ContainsRune("cCnpPrRstTuxXyYzZ%", rune(d.code)) ||
		d.modifier == 'O' && strings.ContainsRune("aAcDFxXY", rune(d.code)) {
		d.code = 0
	}
	return d
}

// composite returns the format that a directive abbreviates, or "".
func composite(code byte) string {
	switch code {
	case 'c':
		return "%a %b %e %H:%M:%S %Y"
	case 'D', 'x':
		return "%m/%d/%y"
	case 'F':
		return "%Y-%m-%d"
	case 'r':
		return "%I:%M:%S %p"
	case 'R':
		return "%H:%M"
	case 'T', 'X':
		return "%H:%M:%S"
	}
	return ""
}

func (d *directive) write(m *meter.Meter, b *text.Builder, tm *Time) (err error) {
	if n, digits, pad := tm.number(d.code); digits > 0 {
		d.writeNumber(b, n, digits, pad)
		return nil
	}
	var word string
	switch format := composite(d.code); {
	case format != "":
		word, err = Strftime(m, format, tm, nil)
	case d.code == 'z':
		d.writeOffset(b, tm)
		return nil
	default:
		word = d.word(tm)
	}
	switch {
	case d.code == 'P' || d.swapCase && (d.code == 'p' || d.code == 'Z'):
		word = strings.ToLower(word)
	case d.upper || d.swapCase && strings.ContainsRune("aAbBh", rune(d.code)):
		word = strings.ToUpper(word)
	}
	d.writePadded(b, word)
	return err
}

func (d *directive) writePadded(b *text.Builder, word string) {
	if fill := " "; d.width > len(word) {
		if d.pad == '0' {
			fill = "0"
		}
		b.Repeat(fill, d.width-len(word))
	}
	b.Add(word)
}

func (d *directive) writeNumber(b *text.Builder, n, digits int, pad byte) {
	if d.pad == 0 {
		d.pad = pad
	}
	if d.pad != '-' {
		d.width = max(d.width, digits)
	}
	if n < 0 && d.pad == '0' {
		b.AddByte('-')
		n, d.width = -n, d.width-1
	}
	d.writePadded(b, strconv.Itoa(n))
}

func (d *directive) writeOffset(b *text.Builder, tm *Time) {
	if tm.DST < 0 {
		return
	}
	sign, minutes := "+", tm.Offset/60
	if tm.Offset < 0 {
		sign, minutes = "-", -minutes
	}
	d.writePadded(b, sign)
	d.writeNumber(b, minutes/60*100+minutes%60, 4, '0')
}

func (d *directive) word(tm *Time) string {
	switch d.code {
	case 'a':
		return DayName(tm.DayOfWeek)[:3]
	case 'A':
		return DayName(tm.DayOfWeek)
	case 'b', 'h':
		return MonthName(tm.Month)[:3]
	case 'B':
		return MonthName(tm.Month)
	case 'p', 'P':
		return [...]string{"AM", "PM"}[tm.Hour/12]
	case 'Z':
		if tm.Zone == "" && tm.DST >= 0 {
			return "UTC"
		}
		return tm.Zone
	case 'n':
		return "\n"
	case 't':
		return "\t"
	case '%':
		return "%"
	}
	return d.source
}

// number returns a numeric field with its usual width and padding, or no digits.
func (tm *Time) number(code byte) (n, digits int, pad byte) {
	digits, pad = 2, '0'
	if code == 'e' || code == 'k' || code == 'l' || code == 's' {
		pad = '_'
	}
	switch code {
	case 'C':
		n, _ = DivMod(tm.Year, 100)
		digits = 1
	case 'd', 'e':
		n = tm.Day
	case 'g':
		n, _ = ISOWeek(tm.Year, tm.DayOfYear, tm.DayOfWeek)
		n = Mod(n, 100)
	case 'G':
		n, _ = ISOWeek(tm.Year, tm.DayOfYear, tm.DayOfWeek)
		digits = 1
	case 'H', 'k':
		n = tm.Hour
	case 'I', 'l':
		n = (tm.Hour+11)%12 + 1
	case 'j':
		n, digits = tm.DayOfYear, 3
	case 'm':
		n = tm.Month
	case 'M':
		n = tm.Minute
	case 's':
		n, digits = int(tm.Unix()), 1
	case 'S':
		n = tm.Second
	case 'u':
		n, digits = tm.DayOfWeek+1, 1
	case 'U':
		n = (tm.DayOfYear + 6 - (tm.DayOfWeek+1)%7) / 7
	case 'V':
		_, n = ISOWeek(tm.Year, tm.DayOfYear, tm.DayOfWeek)
	case 'w':
		n, digits = (tm.DayOfWeek+1)%7, 1
	case 'W':
		n = (tm.DayOfYear + 6 - tm.DayOfWeek) / 7
	case 'y':
		n = Mod(tm.Year, 100)
	case 'Y':
		n, digits = tm.Year, 1
	default:
		digits = 0
	}
	return n, digits, pad
}
