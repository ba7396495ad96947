package hostvalue

import (
	"math"
	"time"

	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/vm/internal/object"
)

// importDuration makes a timedelta. Here and in the other types for times, Python keeps microseconds.
func importDuration(t *object.Thread, v time.Duration) (object.Value, error) {
	return construct(t, "datetime", "timedelta", object.Int(0), object.Int(0), object.Int64(v.Microseconds()))
}

func dateParts(v time.Time) []object.Value {
	return []object.Value{object.Int(v.Year()), object.Int(int(v.Month())), object.Int(v.Day())}
}

func clockParts(v time.Time) []object.Value {
	return []object.Value{object.Int(v.Hour()), object.Int(v.Minute()), object.Int(v.Second()), object.Int(v.Nanosecond() / 1000)}
}

// withZone makes a datetime or a time with the fixed offset that v has.
func withZone(t *object.Thread, class string, v time.Time, parts []object.Value) (object.Value, error) {
	_, seconds := v.Zone()
	offset, err := importDuration(t, time.Duration(seconds)*time.Second)
	if err != nil {
		return object.Nil, err
	}
	zone, err := construct(t, "datetime", "timezone", offset)
	if err != nil {
		return object.Nil, err
	}
	return construct(t, "datetime", class, append(parts, zone)...)
}

// timeReader reads the parts of an object of module datetime. Its first error sticks.
type timeReader struct {
	object.Steps
	v object.Value
}

func (r *timeReader) part(name string) (n int) {
	if part := r.GetAttr(r.v, object.Intern(name)); r.Err == nil {
		n, r.Err = r.T.ToInt(part)
	}
	return n
}

func (r *timeReader) date() (year int, month time.Month, day int) {
	return r.part("year"), time.Month(r.part("month")), r.part("day")
}

// clock returns the object's time on the given day, and whether it has a zone.
func (r *timeReader) clock(year int, month time.Month, day int) (v time.Time, aware bool) {
	zone, aware := r.zone()
	return time.Date(year, month, day, r.part("hour"), r.part("minute"), r.part("second"), 1000*r.part("microsecond"), zone), aware
}

func (r *timeReader) zone() (zone *time.Location, aware bool) {
	offset := timeReader{Steps: r.T.Steps(), v: r.CallMethod(r.v, object.Intern("utcoffset"))}
	if r.Err != nil || offset.v.IsNone() {
		return time.UTC, false
	}
	span, _ := offset.duration()
	if r.Err = offset.Err; span == 0 {
		return time.UTC, true
	}
	return time.FixedZone("", int(span/time.Second)), true
}

// duration returns a timedelta, and whether it fits.
func (r *timeReader) duration() (time.Duration, bool) {
	const day = 24 * time.Hour
	days := time.Duration(r.part("days"))
	rest := time.Duration(r.part("seconds"))*time.Second + time.Duration(r.part("microseconds"))*time.Microsecond
	return days*day + rest, days.Abs() < math.MaxInt64/day
}

// time converts an instance of a class of module datetime, or returns nil.
func (e *Exporter) time(v object.Value, class string) (made any, err error) {
	r := timeReader{Steps: e.Thread.Steps(), v: v}
	switch class {
	case "datetime":
		moment, aware := r.clock(r.date())
		if made = moment; !aware {
			made = e.make(bridge.Value{Kind: bridge.NaiveTime, Time: moment})
		}
	case "date":
		year, month, day := r.date()
		made = e.make(bridge.Value{Kind: bridge.Date, Time: time.Date(year, month, day, 0, 0, 0, 0, time.UTC)})
	case "time":
		moment, aware := r.clock(1, time.January, 1)
		made = e.make(bridge.Value{Kind: bridge.TimeOfDay, Time: moment, Aware: aware})
	case "timedelta":
		if span, fits := r.duration(); fits {
			made = span
		}
	}
	return made, r.Err
}
