package datetime

import (
	"slices"

	"github.com/capy/capy/vm/internal/algo/civil"
	pytime "github.com/capy/capy/vm/internal/modules/time"
	"github.com/capy/capy/vm/internal/object"
)

var (
	nameISOFormat = object.Intern("isoformat")
	nameStrftime  = object.Intern("strftime")
)

// appendDigits appends the last width digits of n.
func appendDigits(text []byte, n, width int) []byte {
	text = append(text, "000000"[:width]...)
	for i := len(text) - 1; width > 0; i, width, n = i-1, width-1, n/10 {
		text[i] = byte('0' + n%10)
	}
	return text
}

func appendDate(text []byte, d civil.Date) []byte {
	text = append(appendDigits(text, d.Year, 4), '-')
	return appendDigits(append(appendDigits(text, d.Month, 2), '-'), d.Day, 2)
}

// precision is the last unit that is written.
type precision int

const (
	toHours precision = iota
	toMinutes
	toSeconds
	toMilliseconds
	toMicroseconds
)

func autoPrecision(micros int64) precision {
	if micros%microsPerSecond == 0 {
		return toSeconds
	}
	return toMicroseconds
}

func appendClock(text []byte, micros int64, last precision, separator string) []byte {
	c := packedClock{micros: micros}.clock()
	text = appendDigits(text, c.Hour, 2)
	if last >= toMinutes {
		text = appendDigits(append(text, separator...), c.Minute, 2)
	}
	if last >= toSeconds {
		text = appendDigits(append(text, separator...), c.Second, 2)
	}
	switch last {
	case toMilliseconds:
		return appendDigits(append(text, '.'), c.Microsecond/1000, 3)
	case toMicroseconds:
		return appendDigits(append(text, '.'), c.Microsecond, 6)
	}
	return text
}

func appendOffset(text []byte, offset span, separator string) []byte {
	sign := byte('+')
	if offset.days < 0 {
		sign, offset = '-', offset.negated()
	}
	last := autoPrecision(offset.micros)
	if offset.micros%microsPerMinute == 0 {
		last = toMinutes
	}
	return appendClock(append(text, sign), offset.micros, last, separator)
}

// isoClock finishes text with the time of day and the offset of self.
func isoClock(t *thread, text []byte, self, timespec value, argument string) (value, error) {
	micros := clockIn(self).micros()
	last := autoPrecision(micros)
	if !timespec.IsNil() {
		name, err := t.StrArg(timespec, argument)
		if err != nil {
			return object.Nil, err
		}
		if at := slices.Index([]string{"hours", "minutes", "seconds", "milliseconds", "microseconds"}, name.String()); at >= 0 {
			last = precision(at)
		} else if name.String() != "auto" {
			return object.Nil, t.ValueErrorf("Unknown timespec value")
		}
	}
	text = appendClock(text, micros, last, ":")
	offset, aware, err := utcOffset(t, self)
	if aware {
		text = appendOffset(text, offset, ":")
	}
	return t.NewStr(string(text)), err
}

func isoDateTime(t *thread, self value, a []value) (value, error) {
	const complaint = "isoformat() argument 1 must be a unicode character, not "
	separator := a[0].Or(object.ASCIIChar('T')).AsStr()
	switch {
	case separator == nil:
		return object.Nil, t.TypeErrorf(complaint+"%s", a[0].TypeName())
	case separator.Len() != 1:
		return object.Nil, t.TypeErrorf(complaint+"a string of length %d", separator.Len())
	}
	text := append(appendDate(make([]byte, 0, 48), dateIn(self)), separator.String()...)
	return isoClock(t, text, self, a[1], "isoformat() argument 2")
}

// wallTime breaks down a date, time or datetime without asking its zone.
func wallTime(self value) civil.Time {
	d, ok := AsDate(self)
	if !ok {
		d = civil.Date{Year: 1900, Month: 1, Day: 1}
	}
	c := clockIn(self)
	return civil.Time{Date: d, Hour: c.Hour, Minute: c.Minute, Second: c.Second, DayOfWeek: d.Weekday(), DayOfYear: d.YearDay()}
}

// brokenDown is wallTime with the summer time flag of a datetime.
func brokenDown(t *thread, self value) (civil.Time, error) {
	tm := wallTime(self)
	if tm.DST = -1; asDateTime(self) == nil {
		return tm, nil
	}
	answer, err := askOffset(t, self, nameDST)
	if dst, ok := asSpan(answer); ok {
		tm.DST = int(object.Bool(dst != span{}).Int64())
	}
	return tm, err
}

// defineFormatting adds the methods that turn a date or a time into text.
func defineFormatting(b *object.TypeBuilder) {
	b.Str = func(t *thread, self value) (value, error) { return t.CallMethod(self, nameISOFormat) }
	b.Format = func(t *thread, self value, spec *object.Str) (value, error) {
		if spec.Len() > 0 {
			return t.CallMethod(self, nameStrftime, spec.Value())
		}
		s, err := t.ToStr(self)
		if err != nil {
			return object.Nil, err
		}
		return s.Value(), nil
	}
	b.Method("strftime", "format", func(t *thread, self value, a []value) (value, error) {
		tm, err := brokenDown(t, self)
		if err != nil {
			return object.Nil, err
		}
		return pytime.Strftime(t, a[0], &tm, func(name string) (string, bool, error) { return ownDirective(t, self, &tm, name) })
	})
}

// ownDirective gives the directives that datetime does not leave to the C library.
func ownDirective(t *thread, self value, tm *civil.Time, name string) (string, bool, error) {
	var text []byte
	switch name {
	case "f":
		text = appendDigits(text, clockIn(self).Microsecond, 6)
	case "Y":
		text = appendDigits(text, tm.Year, 4)
	case "C":
		text = appendDigits(text, tm.Year/100, 2)
	case "F":
		text = appendDate(text, tm.Date)
	case "G":
		year, _ := civil.ISOWeek(tm.Year, tm.DayOfYear, tm.DayOfWeek)
		text = appendDigits(text, year, 4)
	case "z", ":z":
		offset, aware, err := utcOffset(t, self)
		if !aware || err != nil {
			return "", true, err
		}
		text = appendOffset(text, offset, name[:len(name)-1])
	case "Z":
		label, err := zoneName(t, self)
		if label.AsStr() == nil || err != nil {
			return "", true, err
		}
		return label.AsStr().String(), true, nil
	}
	return object.ViewString(text), text != nil, nil
}
