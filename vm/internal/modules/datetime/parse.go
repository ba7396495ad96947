package datetime

import (
	"strings"

	"github.com/capy/capy/vm/internal/algo/civil"
	"github.com/capy/capy/vm/internal/algo/wtf8"
	pytime "github.com/capy/capy/vm/internal/modules/time"
	"github.com/capy/capy/vm/internal/object"
)

func strptime(t *thread, a []value) (civil.Parsed, error) {
	for i, arg := range a {
		if arg.AsStr() == nil {
			return civil.Parsed{}, errArgument(t, "strptime", i+1, object.StrType, arg)
		}
	}
	return pytime.Strptime(t, a[0].AsStr(), a[1].AsStr())
}

func strptimeWithClock(t *thread, a []value) (civil.Date, Clock, error) {
	p, err := strptime(t, a)
	c := Clock{Hour: p.Hour, Minute: p.Minute, Second: p.Second, Microsecond: p.Microsecond}
	if err == nil && p.HasOffset {
		name := object.Nil
		if p.Zone != "" {
			name = t.NewStr(p.Zone)
		}
		c.Zone, err = newTimezone(t, spanOf(0, p.OffsetMicroseconds), name)
	}
	return p.Date, c, err
}

func isoArgument(t *thread, v value) (string, error) {
	if v.AsStr() == nil {
		return "", t.TypeErrorf("fromisoformat: argument must be str")
	}
	return v.AsStr().String(), t.Tick(16 + v.AsStr().Len())
}

func errNotISO(t *thread, v value) error {
	return t.ValueErrorf("Invalid isoformat string: %s", t.Describe(v))
}

// scanner reads fixed-width fields, and remembers whether all were there.
type scanner struct {
	rest   string
	failed bool
}

func countDigits(s string) (n int) {
	for n < len(s) && s[n]-'0' < 10 {
		n++
	}
	return n
}

func (s *scanner) number(width int) (n int) {
	if len(s.rest) < width || countDigits(s.rest[:width]) < width {
		s.failed = true
		return 0
	}
	for _, c := range []byte(s.rest[:width]) {
		n = n*10 + int(c-'0')
	}
	s.rest = s.rest[width:]
	return n
}

func (s *scanner) skip(prefix string) (found bool) {
	s.rest, found = strings.CutPrefix(s.rest, prefix)
	return found
}

// separated reads a number that follows separator only in the extended format.
func (s *scanner) separated(extended bool, separator string, width int) int {
	if extended && !s.skip(separator) {
		s.failed = true
	}
	return s.number(width)
}

// parseISODate reads YYYY-MM-DD or YYYY-Www[-D], with or without the hyphens.
func parseISODate(text string) (civil.Date, bool) {
	s := scanner{rest: text}
	year := s.number(4)
	extended := s.skip("-")
	if !s.skip("W") {
		d := civil.Date{Year: year, Month: s.number(2), Day: s.separated(extended, "-", 2)}
		return d, !s.failed && s.rest == ""
	}
	week, day := s.number(2), 1
	if s.rest != "" {
		day = s.separated(extended, "-", 1)
	}
	d, err := civil.FromISOWeek(year, week, day)
	return d, err == nil && !s.failed && s.rest == ""
}

// isoDateLength finds where the date of a datetime ends. Any character may
// follow it, a digit too, so a week's day is told apart by what comes after.
func isoDateLength(s string) int {
	switch {
	case len(s) <= 7:
		return len(s)
	case s[4] == '-' && s[5] == 'W' && (len(s) < 10 || s[8] != '-' || countDigits(s[10:]) > 0):
		return 8
	case s[4] == '-':
		return min(10, len(s))
	case s[4] == 'W':
		if digits := countDigits(s[7:]); digits == 0 || digits > 1 && digits%2 == 1 {
			return 7
		}
	}
	return 8
}

// parseISOClock reads HH[:MM[:SS[.f]]], with or without the colons. Before an
// offset, CPython overlooks a stray character, or anything after six decimals.
func parseISOClock(text string, beforeOffset bool) (c Clock, ok bool) {
	s := scanner{rest: text}
	done := func() bool { return s.rest == "" || beforeOffset && len(s.rest) == 1 }
	c.Hour = s.number(2)
	extended := strings.HasPrefix(s.rest, ":")
	if !done() {
		c.Minute = s.separated(extended, ":", 2)
	}
	if !done() {
		c.Second = s.separated(extended, ":", 2)
	}
	if done() {
		return c, !s.failed && s.rest != "." && s.rest != ","
	}
	if !s.skip(".") && !s.skip(",") && (extended || len(s.rest) == 1) {
		return c, false
	}
	digits := countDigits(s.rest)
	c.Microsecond = civil.Microseconds(s.rest[:digits])
	return c, !s.failed && digits > 0 && (digits == len(s.rest) || beforeOffset && digits >= 6)
}

// parseISOTime reads a time of day and any offset. source is for the error.
func parseISOTime(t *thread, text string, source value) (c Clock, err error) {
	clock, zone := text, ""
	if at := strings.IndexAny(text, "Z+-"); at >= 0 {
		clock, zone = text[:at], text[at:]
	}
	c, ok := parseISOClock(clock, zone != "")
	var offset Clock
	if ok && zone != "" && zone != "Z" {
		offset, ok = parseISOClock(zone[1:], false)
		ok = ok && zone[0] != 'Z'
	}
	switch {
	case !ok:
		return c, errNotISO(t, source)
	case strings.HasPrefix(zone, "-"):
		c.Zone, err = newTimezone(t, spanOf(0, -offset.micros()), object.Nil)
	case zone != "":
		c.Zone, err = newTimezone(t, spanOf(0, offset.micros()), object.Nil)
	}
	if err == nil && c.Hour == 24 && c.micros() != microsPerDay {
		err = t.ValueErrorf("minute, second, and microsecond must be 0 when hour is 24")
	}
	return c, err
}

func timeFromISO(t *thread, class value, a []value) (value, error) {
	text, err := isoArgument(t, a[0])
	if err != nil {
		return object.Nil, err
	}
	c, err := parseISOTime(t, strings.TrimPrefix(text, "T"), a[0])
	if err != nil {
		return object.Nil, err
	}
	if c.Hour == 24 {
		c.Hour = 0
	}
	return makeTime(t, class.AsType(), c)
}

func dateTimeFromISO(t *thread, class value, a []value) (value, error) {
	text, err := isoArgument(t, a[0])
	if err != nil {
		return object.Nil, err
	}
	end := isoDateLength(text)
	d, ok := parseISODate(text[:end])
	if !ok {
		return object.Nil, errNotISO(t, a[0])
	}
	var c Clock
	if end < len(text) {
		_, size := wtf8.Decode(text[end:])
		if c, err = parseISOTime(t, text[end+size:], a[0]); err != nil {
			return object.Nil, err
		}
	}
	if c.Hour == 24 && d.Check() == nil {
		d, c.Hour = civil.FromOrdinal(d.Ordinal()+1), 0
	}
	return makeDateTime(t, class.AsType(), d, c)
}
