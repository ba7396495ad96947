// Package datetime is Python's datetime module. Local time is UTC.
package datetime

import (
	"time"

	"github.com/capy/capy/vm/internal/algo/civil"
	pytime "github.com/capy/capy/vm/internal/modules/time"
	"github.com/capy/capy/vm/internal/object"
)

type (
	value  = object.Value
	thread = object.Thread
)

// Module is the datetime module.
var Module = object.NewModule("datetime", func(b *object.ModuleBuilder) {
	b.Types(DateType, TimeType, DateTimeType, TimeDeltaType, TZInfoType, timezoneType)
	b.Const("MINYEAR", object.Int(civil.MinYear))
	b.Const("MAXYEAR", object.Int(civil.MaxYear))
	b.Const("UTC", utc)
})

// The classes.
var (
	DateType      = object.NewType("datetime.date", dateClass{})
	TimeType      = object.NewType("datetime.time", timeClass{})
	DateTimeType  = object.NewType("datetime.datetime", dateTimeClass{}, DateType)
	TimeDeltaType = object.NewType("datetime.timedelta", timeDeltaClass{})
	TZInfoType    = object.NewType("datetime.tzinfo", tzInfoClass{})
)

// NewDate returns a date, or a ValueError.
func NewDate(t *object.Thread, d civil.Date) (object.Value, error) {
	return makeDate(t, DateType, d)
}

// AsDate returns the day of a date or a datetime.
func AsDate(v object.Value) (civil.Date, bool) {
	switch o := v.Unwrap().Object().(type) {
	case *date:
		return o.unpack(), true
	case *dateTime:
		return o.unpack(), true
	}
	return civil.Date{}, false
}

// NewTime returns a time, or the error for a field out of its range.
func NewTime(t *object.Thread, c Clock) (object.Value, error) { return makeTime(t, TimeType, c) }

// AsClock returns the time of day of a time or a datetime.
func AsClock(v object.Value) (Clock, bool) {
	switch o := v.Unwrap().Object().(type) {
	case *timeOfDay:
		return o.clock(), true
	case *dateTime:
		return o.clock(), true
	}
	return Clock{}, false
}

// NewDateTime returns a datetime, or the error for a field out of its range.
func NewDateTime(t *object.Thread, d civil.Date, c Clock) (object.Value, error) {
	return makeDateTime(t, DateTimeType, d, c)
}

// FromDuration returns a timedelta, cut to microseconds.
func FromDuration(t *object.Thread, d time.Duration) object.Value {
	return spanOf(0, d.Microseconds()).value(t)
}

// readInts converts the arguments that were given into their fields.
func readInts(t *thread, a []value, fields ...*int) (err error) {
	for i, field := range fields {
		if !a[i].IsNil() {
			if *field, err = pytime.ToCInt(t, a[i]); err != nil {
				return err
			}
		}
	}
	return nil
}

// getter adds a read-only attribute that is an int.
func getter(b *object.TypeBuilder, name string, get func(self value) int) {
	b.Getter(name, func(_ *thread, self value) (value, error) { return object.Int(get(self)), nil })
}

// method adds a method without arguments.
func method(b *object.TypeBuilder, name string, fn object.UnaryFunc) {
	b.Method(name, "", func(t *thread, self value, _ []value) (value, error) { return fn(t, self) })
}

func defineReplace(b *object.TypeBuilder, signature string, fn object.Func) {
	b.Method("replace", signature, fn)
	b.Method("__replace__", signature, fn)
}

func reduction(t *thread, self value, args ...value) value {
	return t.NewTuple(self.Type().Value(), t.NewTuple(args...))
}

// pickledState returns the bytes that __reduce__ gave, if v is such.
func pickledState(v value, size int) (string, bool) {
	state, ok := object.As[*object.Bytes](v)
	if !ok || len(state.Data()) != size {
		return "", false
	}
	return state.Data(), true
}
