package datetime

import (
	"cmp"
	"fmt"

	"github.com/capy/capy/vm/internal/algo/civil"
	"github.com/capy/capy/vm/internal/modules/internal/patched"
	"github.com/capy/capy/vm/internal/modules/internal/record"
	pytime "github.com/capy/capy/vm/internal/modules/time"
	"github.com/capy/capy/vm/internal/object"
)

// packedDate is a valid date in four bytes, which sort as it does.
type packedDate uint32

func pack(d civil.Date) packedDate { return packedDate(d.Year<<16 | d.Month<<8 | d.Day) }

func (p packedDate) unpack() civil.Date {
	return civil.Date{Year: int(p >> 16), Month: int(p >> 8 & 0xFF), Day: int(p & 0xFF)}
}

func (p packedDate) state() []byte {
	return []byte{byte(p >> 24), byte(p >> 16), byte(p >> 8), byte(p)}
}

func dateFromState(state string) civil.Date {
	return civil.Date{Year: int(state[0])<<8 | int(state[1]), Month: int(state[2] & 0x7F), Day: int(state[3])}
}

type date struct {
	object.Header
	packedDate
}

const dateSize = 16

func (*date) Type() *object.Type { return DateType }

func dateIn(self value) civil.Date {
	d, _ := AsDate(self)
	return d
}

// makeDate returns an instance of class, through its constructor if it is a subclass.
func makeDate(t *thread, class *object.Type, d civil.Date) (value, error) {
	if class != DateType {
		return t.Call(class.Value(), object.Int(d.Year), object.Int(d.Month), object.Int(d.Day))
	}
	if err := d.Check(); err != nil {
		return object.Nil, pytime.Raise(t, err)
	}
	t.Charge(dateSize)
	return object.Ref(&date{packedDate: pack(d)}), nil
}

var (
	firstDate = civil.Date{Year: civil.MinYear, Month: 1, Day: 1}
	lastDate  = civil.Date{Year: civil.MaxYear, Month: 12, Day: 31}
)

type dateClass struct{}

func (dateClass) Define(b *object.TypeBuilder) {
	b.New("year=, month=, day=", func(t *thread, _ value, a []value) (value, error) {
		if state, ok := pickledState(a[0], 4); ok && a[1].IsNil() {
			return NewDate(t, dateFromState(state))
		}
		d, err := readDate(t, a)
		if err != nil {
			return object.Nil, err
		}
		return NewDate(t, d)
	})
	b.Const("min", object.Ref(&date{packedDate: pack(firstDate)}))
	b.Const("max", object.Ref(&date{packedDate: pack(lastDate)}))
	b.Const("resolution", constantDelta(1, 0))
	defineDateFactories(b)
	defineDateFields(b)
	defineDateText(b)
	defineReplace(b, "year=, month=, day=", func(t *thread, self value, a []value) (value, error) {
		d := dateIn(self)
		if err := readInts(t, a, &d.Year, &d.Month, &d.Day); err != nil {
			return object.Nil, err
		}
		return makeDate(t, self.Type(), d)
	})
	method(b, "__reduce__", func(t *thread, self value) (value, error) {
		return reduction(t, self, t.NewBytes(string(pack(dateIn(self)).state()))), nil
	})
	b.Hash = func(t *thread, self value) (int64, error) { return span{days: int64(pack(dateIn(self)))}.hash(t) }
	b.Compare = func(_ *thread, self, other value, op object.CompareOp) (value, error) {
		if x, y := plainDate(self), plainDate(other); x != nil && y != nil {
			return object.Ordered(op, cmp.Compare(x.packedDate, y.packedDate)), nil
		}
		return object.NotImplemented, nil
	}
	b.Binary(object.OpAdd, func(t *thread, x, y value) (value, error) {
		if plainDate(x) == nil {
			x, y = y, x
		}
		return shiftDate(t, x, y, 1)
	})
	b.Binary(object.OpSub, func(t *thread, x, y value) (value, error) {
		if plainDate(x) != nil && plainDate(y) != nil {
			return span{days: int64(dateIn(x).Ordinal() - dateIn(y).Ordinal())}.value(t), nil
		}
		return shiftDate(t, x, y, -1)
	})
}

// plainDate returns v if it is a date but not a datetime, or nil.
func plainDate(v value) *date {
	d, _ := v.Unwrap().Object().(*date)
	return d
}

func readDate(t *thread, a []value) (d civil.Date, err error) {
	if err := readInts(t, a, &d.Year, &d.Month, &d.Day); err != nil {
		return d, err
	}
	for i, name := range [...]string{"year", "month", "day"} {
		if a[i].IsNil() {
			return d, t.TypeErrorf("function missing required argument '%s' (pos %d)", name, i+1)
		}
	}
	return d, nil
}

func shiftDate(t *thread, self, delta value, sign int64) (value, error) {
	s, ok := asSpan(delta)
	if !ok || plainDate(self) == nil {
		return object.NotImplemented, nil
	}
	d, err := dateOfOrdinal(t, int64(dateIn(self).Ordinal())+sign*s.days)
	if err != nil {
		return object.Nil, err
	}
	return makeDate(t, self.Type(), d)
}

func dateOfOrdinal(t *thread, ordinal int64) (civil.Date, error) {
	if ordinal < 1 || ordinal > civil.MaxOrdinal {
		return civil.Date{}, t.Errorf(object.OverflowError, "date value out of range")
	}
	return civil.FromOrdinal(int(ordinal)), nil
}

// dateFactory adds a class method that makes an instance for the date that find gives.
func dateFactory(b *object.TypeBuilder, name, signature string, find func(t *thread, a []value) (civil.Date, error)) {
	b.ClassMethod(name, signature, func(t *thread, class value, a []value) (value, error) {
		d, err := find(t, a)
		if err != nil {
			return object.Nil, pytime.Raise(t, err)
		}
		return makeDate(t, class.AsType(), d)
	})
}

var nameFromTimestamp = object.Intern("fromtimestamp")

func defineDateFactories(b *object.TypeBuilder) {
	b.ClassMethod("today", "", func(t *thread, class value, _ []value) (value, error) {
		now, err := timeNow(t)
		if err != nil {
			return object.Nil, err
		}
		return t.CallMethod(class, nameFromTimestamp, t.Hold(now))
	})
	dateFactory(b, "fromtimestamp", "timestamp, /", func(t *thread, a []value) (civil.Date, error) {
		seconds, _, err := pytime.Timestamp(t, a[0])
		return civil.FromUnix(seconds).Date, err
	})
	dateFactory(b, "fromordinal", "ordinal, /", func(t *thread, a []value) (civil.Date, error) {
		ordinal, err := pytime.ToCInt(t, a[0])
		if err == nil && ordinal < 1 {
			err = t.ValueErrorf("ordinal must be >= 1")
		}
		return civil.FromOrdinal(ordinal), err
	})
	dateFactory(b, "fromisocalendar", "year, week, day", func(t *thread, a []value) (civil.Date, error) {
		var year, week, day int
		if err := readInts(t, a, &year, &week, &day); object.Catch(err, object.OverflowError) != nil {
			return civil.Date{}, t.ValueErrorf("ISO calendar component out of range")
		} else if err != nil {
			return civil.Date{}, err
		}
		return civil.FromISOWeek(year, week, day)
	})
	dateFactory(b, "fromisoformat", "string, /", func(t *thread, a []value) (civil.Date, error) {
		s, err := isoArgument(t, a[0])
		if err != nil {
			return civil.Date{}, err
		}
		d, ok := parseISODate(s)
		if !ok {
			return d, errNotISO(t, a[0])
		}
		return d, nil
	})
	dateFactory(b, "strptime", "string, format, /", func(t *thread, a []value) (civil.Date, error) {
		parsed, err := strptime(t, a)
		return parsed.Date, err
	})
}

func defineDateFields(b *object.TypeBuilder) {
	getter(b, "year", func(self value) int { return dateIn(self).Year })
	getter(b, "month", func(self value) int { return dateIn(self).Month })
	getter(b, "day", func(self value) int { return dateIn(self).Day })
	method(b, "toordinal", func(_ *thread, self value) (value, error) { return object.Int(dateIn(self).Ordinal()), nil })
	method(b, "weekday", func(_ *thread, self value) (value, error) { return object.Int(dateIn(self).Weekday()), nil })
	method(b, "isoweekday", func(_ *thread, self value) (value, error) { return object.Int(dateIn(self).Weekday() + 1), nil })
	method(b, "isocalendar", func(t *thread, self value) (value, error) {
		d := dateIn(self)
		year, week := civil.ISOWeek(d.Year, d.YearDay(), d.Weekday())
		return t.Wrap(isoCalendarDateType, t.NewTuple(object.Int(year), object.Int(week), object.Int(d.Weekday()+1))), nil
	})
	method(b, "timetuple", func(t *thread, self value) (value, error) {
		tm, err := brokenDown(t, self)
		return pytime.NewStructTime(t, &tm, object.None, object.None), err
	})
}

func defineDateText(b *object.TypeBuilder) {
	defineFormatting(b)
	method(b, "isoformat", func(t *thread, self value) (value, error) {
		return t.NewStr(string(appendDate(make([]byte, 0, 10), dateIn(self)))), nil
	})
	method(b, "ctime", func(t *thread, self value) (value, error) {
		tm := wallTime(self)
		return t.NewStr(fmt.Sprintf("%s%04d", tm.Ctime(), tm.Year)), nil
	})
	b.Repr = func(t *thread, self value) (value, error) {
		d := dateIn(self)
		return t.NewStr(fmt.Sprintf("%s(%d, %d, %d)", self.TypeName(), d.Year, d.Month, d.Day)), nil
	}
}

var isoCalendarDateType = object.NewType("datetime.IsoCalendarDate", isoCalendarDateClass{}, object.TupleType)

type isoCalendarDateClass struct{}

func (isoCalendarDateClass) Define(b *object.TypeBuilder) {
	b.Traits(object.Final)
	b.PlainNew("year, week, weekday", func(t *thread, class value, a []value) (value, error) {
		return t.Wrap(class.AsType(), t.NewTuple(a...)), nil
	})
	record.NameItems(b, "datetime.IsoCalendarDate", "year week weekday")
	method(b, "__reduce__", func(t *thread, self value) (value, error) {
		return t.NewTuple(object.TupleType.Value(), t.NewTuple(self.Unwrap())), nil
	})
}

var nameOfClock = object.Intern("time")

// timeNow calls time.time, which a script may have replaced.
func timeNow(t *thread) (value, error) {
	mock, err := patched.Function(t, "time", nameOfClock)
	if err != nil {
		return object.Nil, err
	} else if !mock.IsNil() {
		return t.Call(mock)
	}
	return object.Float(float64(t.Now().UnixMicro()) / microsPerSecond), nil
}
