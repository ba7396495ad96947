// Package time is Python's time module. Local time is UTC, and every clock is
// derived from the host's.
package time

import (
	"errors"
	"math"
	"strconv"
	"time"

	"github.com/capy/capy/vm/internal/algo/civil"
	"github.com/capy/capy/vm/internal/interp"
	"github.com/capy/capy/vm/internal/object"
)

type (
	value  = object.Value
	thread = object.Thread
)

// Module is the time module.
var Module = object.NewModule("time", define)

func define(b *object.ModuleBuilder) {
	b.Types(structTimeType)
	for _, name := range []string{"timezone", "altzone", "daylight"} {
		b.Const(name, object.Int(0))
	}
	utc := object.Intern("UTC").Value()
	b.Const("tzname", object.InternTuple(utc, utc))
	b.Function("tzset", "", func(*thread, value, []value) (value, error) { return object.None, nil })
	defineClocks(b)
	b.Function("sleep", "seconds, /", sleep)
	b.Function("gmtime", "seconds=, /", breakDown("GMT"))
	b.Function("localtime", "seconds=, /", breakDown("UTC"))
	b.Function("mktime", "tuple, /", func(t *thread, _ value, a []value) (value, error) {
		tm, err := fromTuple(t, a[0], "mktime")
		if tm.DST > 0 {
			tm.Hour-- // C takes summer time to be an hour ahead even where there is none.
		}
		return object.Float(float64(tm.Unix())), err
	})
	b.Function("ctime", "seconds=, /", func(t *thread, _ value, a []value) (value, error) {
		tm, err := fromTimestamp(t, a[0])
		return asctime(t, &tm, err)
	})
	b.Function("asctime", "tuple=, /", func(t *thread, _ value, a []value) (value, error) {
		tm, err := fromCheckedTuple(t, a[0], "asctime")
		return asctime(t, &tm, err)
	})
	b.Function("strftime", "format, tuple=, /", func(t *thread, _ value, a []value) (value, error) {
		tm, err := fromCheckedTuple(t, a[1], "strftime")
		if err != nil {
			return object.Nil, err
		}
		return Strftime(t, a[0], &tm, nil)
	})
	b.Function("strptime", "string, format=, /", strptime)
}

// Raise turns an error of package civil into a ValueError, and passes any other on.
func Raise(t *object.Thread, err error) error {
	if fault, ok := err.(civil.Error); ok {
		return t.ValueErrorf("%s", string(fault))
	}
	return err
}

func sleep(t *thread, _ value, a []value) (value, error) {
	if _, isFloat := a[0].AsFloat(); !isFloat && !a[0].HasIndex() {
		return object.Nil, t.TypeErrorf("'%s' object cannot be interpreted as an integer or float", a[0].TypeName())
	}
	seconds, err := t.ToFloat(a[0])
	switch {
	case err != nil:
		return object.Nil, err
	case math.IsNaN(seconds):
		return object.Nil, errNaN(t)
	case math.Abs(seconds) >= math.MaxInt64/1e9:
		return object.Nil, t.Errorf(object.OverflowError, "timestamp out of range for C PyTime_t")
	case seconds < 0:
		return object.Nil, t.ValueErrorf("sleep length must be non-negative")
	}
	return object.None, interp.Sleep(t, time.Duration(math.Ceil(seconds*1e9)))
}

func errNaN(t *thread) error { return t.ValueErrorf("Invalid value NaN (not a number)") }

func osError(t *thread, number int, message string) error {
	e, err := t.Instantiate(object.OSError.Value(), object.Int(number), t.NewStr(message))
	if err != nil {
		return err
	}
	return e
}

// Timestamp splits an int or float into whole seconds, rounded down, and the
// fraction of a second that a float has, which has the float's sign.
func Timestamp(t *object.Thread, v object.Value) (seconds int64, fraction float64, err error) {
	fits := false
	if f, ok := v.AsFloat(); ok {
		if math.IsNaN(f) {
			return 0, 0, errNaN(t)
		}
		_, fraction = math.Modf(f)
		seconds, fits = int64(math.Floor(f)), math.Abs(f) < 1<<63
	} else if v, err = t.Index(v); err != nil {
		return 0, 0, err
	} else {
		seconds, fits = v.AsInt64()
	}
	// C keeps the year in 32 bits.
	const first, last = -67768040609740800, 67768036191676799
	switch {
	case !fits:
		return 0, 0, t.Errorf(object.OverflowError, "timestamp out of range for platform time_t")
	case seconds < first || seconds > last:
		return 0, 0, osError(t, 75, "Value too large for defined data type")
	}
	return seconds, fraction, nil
}

func fromTimestamp(t *thread, v value) (civil.Time, error) {
	if v.IsAbsent() {
		return civil.FromUnix(t.Now().Unix()), nil
	}
	seconds, _, err := Timestamp(t, v)
	return civil.FromUnix(seconds), err
}

func breakDown(zone string) object.Func {
	return func(t *thread, _ value, a []value) (value, error) {
		tm, err := fromTimestamp(t, a[0])
		if err != nil {
			return object.Nil, err
		}
		return NewStructTime(t, &tm, t.NewStr(zone), object.Int(0)), nil
	}
}

func asctime(t *thread, tm *civil.Time, err error) (value, error) {
	if err != nil {
		return object.Nil, err
	}
	return t.NewStr(tm.Ctime() + strconv.Itoa(tm.Year)), nil
}

// Strftime formats tm by a script's format. override may be nil.
func Strftime(t *object.Thread, format object.Value, tm *civil.Time, override civil.Override) (object.Value, error) {
	s, err := t.StrArg(format, "strftime() argument 1")
	if err != nil {
		return object.Nil, err
	}
	text, err := civil.Strftime(&t.Meter, s.String(), tm, override)
	if err != nil {
		return object.Nil, err
	}
	return t.NewStr(text), nil
}

// Strptime parses s by a format, and raises Python's errors.
func Strptime(t *object.Thread, s, format *object.Str) (civil.Parsed, error) {
	parsed, err := civil.Strptime(&t.Meter, s.String(), format.String())
	if errors.Is(err, civil.ErrNoMatch) {
		err = t.ValueErrorf("time data %s does not match format %s", t.Describe(s.Value()), t.Describe(format.Value()))
	}
	if err == nil && parsed.LacksYear {
		err = t.Deprecate("Parsing dates involving a day of month without a year specified is ambiguous\n" +
			"and fails to parse leap day. The default behavior will change in Python 3.15\n" +
			"to either always raise an exception or to use a different default year (TBD).\n" +
			"To avoid trouble, add a specific year to the input & format.\n" +
			"See https://github.com/python/cpython/issues/70647.")
	}
	return parsed, Raise(t, err)
}

func strptime(t *thread, _ value, a []value) (value, error) {
	args := [...]value{a[0], a[1].Or(t.NewStr("%a %b %d %H:%M:%S %Y"))}
	for i, arg := range args {
		if arg.AsStr() == nil {
			return object.Nil, t.TypeErrorf("strptime() argument %d must be str, not %s", i, t.Describe(arg.Type().Value()))
		}
	}
	parsed, err := Strptime(t, args[0].AsStr(), args[1].AsStr())
	if err != nil {
		return object.Nil, err
	}
	zone, offset := object.None, object.None
	if parsed.Zone != "" {
		zone = t.NewStr(parsed.Zone)
	}
	if parsed.HasOffset {
		offset = object.Int(parsed.Offset)
	}
	return NewStructTime(t, &parsed.Time, zone, offset), nil
}
