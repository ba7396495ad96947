package civil

import (
	"errors"
	"strconv"
	"strings"

	"github.com/capy/capy/vm/internal/meter"
)

// ErrNoMatch reports text that does not fit a format. The caller words the
// ValueError, because the message holds the repr of both.
var ErrNoMatch = errors.New("time data does not match format")

// Parsed is the result of Strptime.
type Parsed struct {
	Time
	Microsecond int
	HasOffset   bool
	// LacksYear is set if the format has a day of the month and no year.
	LacksYear bool
	// OffsetMicroseconds is the whole offset, with any fraction of a second.
	OffsetMicroseconds int64
}

// reading is what the directives said, before the date is worked out.
type reading struct {
	Parsed
	hasYear, hasWeekday, isAfternoon, hasHalfDayHour bool
	week, weekStart, isoYear, isoWeek                int // -1 if absent
}

// Strptime parses s by a format, as Python's time.strptime does.
func Strptime(m *meter.Meter, s, format string) (Parsed, error) {
	if err := m.TickBytes(len(format)); err != nil {
		return Parsed{}, err
	}
	fields, err := compile(m, make([]field, 0, 10), format)
	if err != nil {
		return Parsed{}, err
	}
	switch rest, ok, err := match(m, fields, s); {
	case err != nil:
		return Parsed{}, err
	case !ok:
		return Parsed{}, ErrNoMatch
	case rest != "":
		return Parsed{}, Error("unconverted data remains: " + rest)
	}
	r := reading{week: -1, isoYear: -1, isoWeek: -1}
	r.Date, r.DST = Date{1900, 1, 1}, -1
	for i := range fields {
		if err := r.take(&fields[i]); err != nil {
			return Parsed{}, err
		}
	}
	r.LacksYear = !r.hasYear && r.isoYear < 0 && strings.Contains(format, "%d")
	if r.hasHalfDayHour && r.isAfternoon {
		r.Hour += 12
	}
	if err = r.checkISO(); err == nil {
		err = r.resolveDate()
	}
	return r.Parsed, err
}

func (r *reading) take(f *field) error {
	switch n := f.number; f.code {
	case 'y':
		r.Year, r.hasYear = 1969+(n+31)%100, true
	case 'Y':
		r.Year, r.hasYear = n, true
	case 'G':
		r.isoYear = n
	case 'm', 'b', 'B':
		r.Month = n
	case 'd':
		r.Day = n
	case 'H':
		r.Hour, r.hasHalfDayHour = n, false
	case 'I':
		r.Hour, r.hasHalfDayHour = n%12, true
	case 'p':
		r.isAfternoon = n == 1
	case 'M':
		r.Minute = n
	case 'S':
		r.Second = n
	case 'f':
		r.Microsecond = Microseconds(f.text)
	case 'a', 'A':
		r.DayOfWeek, r.hasWeekday = n, true
	case 'w', 'u':
		r.DayOfWeek, r.hasWeekday = (n+6)%7, true
	case 'j':
		r.DayOfYear = n
	case 'U':
		r.week, r.weekStart = n, 6
	case 'W':
		r.week, r.weekStart = n, 0
	case 'V':
		r.isoWeek = n
	case 'Z':
		r.Zone, r.DST = f.text, 0
	case 'z':
		return r.takeOffset(f.text)
	}
	return nil
}

// Microseconds reads the ASCII digits after a decimal point, ignoring all past six.
func Microseconds(digits string) (n int) {
	for i := range 6 {
		if n *= 10; i < len(digits) {
			n += int(digits[i] - '0')
		}
	}
	return n
}

func (r *reading) takeOffset(text string) error {
	if r.HasOffset = true; text == "Z" {
		return nil
	}
	whole, fraction, _ := strings.Cut(text[1:], ".")
	digits := strings.ReplaceAll(whole, ":", "")
	if len(digits) == 6 && len(whole) == 7 {
		if whole[2] == ':' {
			return errorf("Inconsistent use of : in %s", text)
		}
		return errorf("invalid literal for int() with base 10: '%s'", whole[4:6])
	}
	n, _ := strconv.Atoi((digits + "00")[:6])
	r.Offset = n/10000*3600 + n/100%100*60 + n%100
	r.OffsetMicroseconds = int64(r.Offset)*1e6 + int64(Microseconds(fraction))
	if text[0] == '-' {
		r.Offset, r.OffsetMicroseconds = -r.Offset, -r.OffsetMicroseconds
	}
	return nil
}

func (r *reading) checkISO() error {
	const andWeekday = " and a weekday directive ('%A', '%a', '%w', or '%u')."
	switch {
	case r.isoYear >= 0 && r.DayOfYear > 0:
		return Error("Day of the year directive '%j' is not compatible with ISO year directive '%G'. Use '%Y' instead.")
	case r.isoYear >= 0 && (r.isoWeek < 0 || !r.hasWeekday):
		return Error("ISO year directive '%G' must be used with the ISO week directive '%V'" + andWeekday)
	case r.isoYear >= 0 || r.isoWeek < 0:
		return nil
	case !r.hasYear || !r.hasWeekday:
		return Error("ISO week directive '%V' must be used with the ISO year directive '%G'" + andWeekday)
	}
	return Error("ISO week directive '%V' is incompatible with the year directive '%Y'. Use the ISO year '%G' instead.")
}

func (r *reading) resolveDate() (err error) {
	// Without a year, 29 February is judged in a leap year and reported in 1900.
	borrowsYear := !r.hasYear && r.Month == 2 && r.Day == 29
	if borrowsYear {
		r.Year = 1904
	}
	first := Date{r.Year, 1, 1}
	switch {
	case r.DayOfYear > 0:
		r.Date, err = FromOrdinal(first.Ordinal()+r.DayOfYear-1), first.Check()
	case r.hasWeekday && r.week >= 0:
		before := Mod(first.Weekday()-r.weekStart, 7)
		day := Mod(r.DayOfWeek-r.weekStart, 7) - before
		if r.week > 0 {
			day += (before+6)/7*7 + 7*(r.week-1)
		}
		r.Date, err = FromOrdinal(first.Ordinal()+day), first.Check()
		if day >= 0 {
			r.DayOfYear = day + 1
		}
	case r.isoYear >= 0:
		r.Date, err = FromISOWeek(r.isoYear, r.isoWeek, r.DayOfWeek+1)
	}
	if err == nil {
		err = r.Check()
	}
	if r.DayOfYear == 0 {
		r.DayOfYear = r.YearDay()
	}
	if !r.hasWeekday {
		r.DayOfWeek = r.Weekday()
	}
	if borrowsYear {
		r.Year = 1900
	}
	return err
}
