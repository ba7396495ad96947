package datetime

import (
	"cmp"
	"fmt"
	"math"

	"github.com/capy/capy/vm/internal/algo/civil"
	pytime "github.com/capy/capy/vm/internal/modules/time"
	"github.com/capy/capy/vm/internal/object"
)

type dateTime struct {
	object.Header
	packedDate
	packedClock
}

func (*dateTime) Type() *object.Type { return DateTimeType }

func asDateTime(v value) *dateTime {
	dt, _ := v.Unwrap().Object().(*dateTime)
	return dt
}

// makeDateTime returns an instance of class, through its constructor if it is a subclass.
func makeDateTime(t *thread, class *object.Type, d civil.Date, c Clock) (value, error) {
	if class != DateTimeType {
		return c.construct(t, class, object.Int(d.Year), object.Int(d.Month), object.Int(d.Day))
	}
	if err := d.Check(); err != nil {
		return object.Nil, pytime.Raise(t, err)
	}
	packed, err := c.pack(t)
	if err != nil {
		return object.Nil, err
	}
	t.Charge(clockSize)
	made := object.Make[dateTime](t)
	made.packedDate, made.packedClock = pack(d), packed
	return object.Ref(made), nil
}

type dateTimeClass struct{}

func (dateTimeClass) Define(b *object.TypeBuilder) {
	const parameters = "year=, month=, day=, " + clockParameters
	b.New(parameters, constructDateTime)
	b.Const("min", object.Ref(&dateTime{packedDate: pack(firstDate), packedClock: packedClock{zone: object.None}}))
	b.Const("max", object.Ref(&dateTime{packedDate: pack(lastDate), packedClock: packedClock{micros: microsPerDay - 1, zone: object.None}}))
	defineClock(b)
	defineDateTimeFactories(b)
	defineDateTimeConversions(b)
	defineDateTimeOperators(b)
	defineReplace(b, parameters, func(t *thread, self value, a []value) (value, error) {
		d := dateIn(self)
		if err := readInts(t, a, &d.Year, &d.Month, &d.Day); err != nil {
			return object.Nil, err
		}
		return replaceClock(t, self.Type(), d, clockIn(self), a[3:])
	})
	b.Method("isoformat", "sep=, timespec=", isoDateTime)
	b.Str = func(t *thread, self value) (value, error) {
		return t.CallMethod(self, nameISOFormat, object.ASCIIChar(' '))
	}
	b.Repr = func(t *thread, self value) (value, error) {
		d, c := dateIn(self), clockIn(self)
		return c.repr(t, fmt.Sprintf("%s(%d, %d, %d, %s%s", self.TypeName(), d.Year, d.Month, d.Day, c.reprFields(), c.reprFold()), ")")
	}
}

func constructDateTime(t *thread, _ value, a []value) (value, error) {
	if state, ok := pickledState(a[0], 10); ok && a[2].IsNil() {
		if err := checkStateZone(t, a[1]); err != nil {
			return object.Nil, err
		}
		c := clockFromState(state[4:], a[1])
		c.Fold = int(state[2] >> 7)
		return NewDateTime(t, dateFromState(state), c)
	}
	d, err := readDate(t, a)
	if err != nil {
		return object.Nil, err
	}
	return replaceClock(t, DateTimeType, d, Clock{}, a[3:])
}

func replaceClock(t *thread, class *object.Type, d civil.Date, c Clock, a []value) (value, error) {
	if err := c.read(t, a); err != nil {
		return object.Nil, err
	}
	return makeDateTime(t, class, d, c)
}

func defineDateTimeFactories(b *object.TypeBuilder) {
	b.ClassMethod("now", "tz=", func(t *thread, class value, a []value) (value, error) { return now(t, class, a[0]) })
	b.ClassMethod("utcnow", "", func(t *thread, class value, _ []value) (value, error) {
		if err := deprecateNaive(t, "utcnow", "now(datetime.UTC)"); err != nil {
			return object.Nil, err
		}
		return now(t, class, object.None)
	})
	b.ClassMethod("fromtimestamp", "timestamp, tz=", func(t *thread, class value, a []value) (value, error) {
		made, err := fromTimestamp(t, class, a[0], a[1])
		if err == nil && a[1].IsAbsent() && asDateTime(made) != nil {
			err = checkLocal(t, made, -1)
		}
		return made, err
	})
	b.ClassMethod("utcfromtimestamp", "timestamp, /", func(t *thread, class value, a []value) (value, error) {
		if err := deprecateNaive(t, "utcfromtimestamp", "fromtimestamp(timestamp, datetime.UTC)"); err != nil {
			return object.Nil, err
		}
		return fromTimestamp(t, class, a[0], object.None)
	})
	b.ClassMethod("fromisoformat", "string, /", dateTimeFromISO)
	b.ClassMethod("strptime", "string, format, /", func(t *thread, class value, a []value) (value, error) {
		d, c, err := strptimeWithClock(t, a)
		if err != nil {
			return object.Nil, err
		}
		return makeDateTime(t, class.AsType(), d, c)
	})
	b.ClassMethod("combine", "date, time, tzinfo=", func(t *thread, class value, a []value) (value, error) {
		for i, want := range [...]*object.Type{DateType, TimeType} {
			if !a[i].Is(want) {
				return object.Nil, errArgument(t, "combine", i+1, want, a[i])
			}
		}
		c := clockIn(a[1])
		c.Zone = a[2].Or(c.Zone)
		return makeDateTime(t, class.AsType(), dateIn(a[0]), c)
	})
}

func errArgument(t *thread, function string, position int, want *object.Type, got value) error {
	name := got.TypeName()
	if got.IsNone() {
		name = "None"
	}
	return t.TypeErrorf("%s() argument %d must be %s, not %s", function, position, want.DottedName(), name)
}

func now(t *thread, class, zone value) (value, error) {
	moment := t.Now()
	return inZone(t, class.AsType(), moment.Unix(), moment.Nanosecond()/1000, zone)
}

func fromTimestamp(t *thread, class, timestamp, zone value) (value, error) {
	if _, isFloat := timestamp.AsFloat(); !isFloat && !timestamp.HasIndex() {
		return object.Nil, t.TypeErrorf("argument must be int or float, not %s", timestamp.TypeName())
	}
	seconds, fraction, err := pytime.Timestamp(t, timestamp)
	if err != nil {
		return object.Nil, err
	}
	if fraction < 0 {
		seconds++
	}
	carry, microsecond := civil.DivMod(int(math.RoundToEven(fraction*microsPerSecond)), microsPerSecond)
	return inZone(t, class.AsType(), seconds+int64(carry), microsecond, zone)
}

// fromUnix returns the datetime whose fields show a Unix time in UTC, whatever its zone.
func fromUnix(t *thread, class *object.Type, seconds int64, microsecond int, zone value) (value, error) {
	tm := civil.FromUnix(seconds)
	return makeDateTime(t, class, tm.Date, Clock{tm.Hour, tm.Minute, tm.Second, microsecond, 0, zone})
}

func inZone(t *thread, class *object.Type, seconds int64, microsecond int, zone value) (value, error) {
	made, err := fromUnix(t, class, seconds, microsecond, zone)
	if err != nil || zone.IsAbsent() {
		return made, err
	}
	return t.CallMethod(zone, nameFromUTC, made)
}

// checkLocal refuses a local time whose neighbouring day is out of range.
// CPython looks there for a change of offset.
func checkLocal(t *thread, self value, step int) error {
	return pytime.Raise(t, civil.FromOrdinal(dateIn(self).Ordinal()+step).Check())
}

func defineDateTimeConversions(b *object.TypeBuilder) {
	method(b, "date", func(t *thread, self value) (value, error) { return NewDate(t, dateIn(self)) })
	method(b, "timetz", func(t *thread, self value) (value, error) { return NewTime(t, clockIn(self)) })
	method(b, "time", func(t *thread, self value) (value, error) {
		c := clockIn(self)
		c.Zone = object.None
		return NewTime(t, c)
	})
	method(b, "timestamp", func(t *thread, self value) (value, error) {
		at, _ := position(self)
		offset, aware, err := utcOffset(t, self)
		if err != nil {
			return object.Nil, err
		}
		if at.days -= civil.EpochOrdinal; aware {
			return at.minus(offset).seconds(t)
		}
		seconds, micros := civil.DivMod(at.total(), microsPerSecond)
		return object.Float(float64(seconds) + float64(micros)/microsPerSecond), checkLocal(t, self, 2*clockIn(self).Fold-1)
	})
	method(b, "utctimetuple", func(t *thread, self value) (value, error) {
		moved, err := toUTC(t, self, DateTimeType, object.None)
		if err != nil {
			return object.Nil, err
		}
		tm := wallTime(moved)
		return pytime.NewStructTime(t, &tm, object.None, object.None), nil
	})
	b.Method("astimezone", "tz=", asTimezone)
}

// toUTC returns a datetime whose fields show self's instant in UTC, whatever its zone.
func toUTC(t *thread, self value, class *object.Type, zone value) (value, error) {
	offset, _, err := utcOffset(t, self)
	if err != nil {
		return object.Nil, err
	}
	at, _ := position(self)
	return dateTimeAt(t, class, at.minus(offset), packedClock{zone: zone})
}

func asTimezone(t *thread, self value, a []value) (value, error) {
	zone := a[0]
	if err := checkZone(t, zone); err != nil {
		return object.Nil, err
	}
	if clockIn(self).Zone.IsNone() {
		if err := cmp.Or(checkLocal(t, self, -1), checkLocal(t, self, 1)); err != nil {
			return object.Nil, err
		}
	}
	if zone.IsAbsent() {
		return toUTC(t, self, self.Type(), t.New(&timezone{name: t.NewStr("UTC")}))
	}
	if zone == clockIn(self).Zone {
		return self, nil
	}
	moved, err := toUTC(t, self, self.Type(), zone)
	if err != nil {
		return object.Nil, err
	}
	return t.CallMethod(zone, nameFromUTC, moved)
}

// dateTimeAt returns the datetime at a position, with the zone and fold of rest.
func dateTimeAt(t *thread, class *object.Type, at span, rest packedClock) (value, error) {
	d, err := dateOfOrdinal(t, at.days)
	if err != nil {
		return object.Nil, err
	}
	rest.micros = at.micros
	return makeDateTime(t, class, d, rest.clock())
}

func shiftDateTime(t *thread, self value, by span, fold uint8) (value, error) {
	at, zone := position(self)
	return dateTimeAt(t, self.Type(), at.plus(by), packedClock{zone: zone, fold: fold})
}

func defineDateTimeOperators(b *object.TypeBuilder) {
	b.Hash = hashClock
	b.Compare = func(t *thread, self, other value, op object.CompareOp) (value, error) {
		switch x, y := asDateTime(self), asDateTime(other); {
		case y == nil:
			return object.NotImplemented, nil
		case x.zone == y.zone:
			return object.Ordered(op, cmp.Or(cmp.Compare(x.packedDate, y.packedDate), cmp.Compare(x.micros, y.micros))), nil
		}
		return compareClocks(t, self, other, op, "datetimes")
	}
	b.Binary(object.OpAdd, func(t *thread, x, y value) (value, error) {
		if asDateTime(x) == nil {
			x, y = y, x
		}
		if s, ok := asSpan(y); ok {
			return shiftDateTime(t, x, s, 0)
		}
		return object.NotImplemented, nil
	})
	b.Binary(object.OpSub, subtractFromDateTime)
}

func subtractFromDateTime(t *thread, x, y value) (value, error) {
	switch s, isSpan := asSpan(y); {
	case isSpan:
		return shiftDateTime(t, x, s.negated(), 0)
	case asDateTime(x) == nil || asDateTime(y) == nil:
		return object.NotImplemented, nil
	}
	s, ok, err := distance(t, x, y)
	if err == nil && !ok {
		err = t.TypeErrorf("can't subtract offset-naive and offset-aware datetimes")
	}
	return s.value(t), err
}

func deprecateNaive(t *thread, method, successor string) error {
	return t.Deprecate("datetime.datetime." + method + "() is deprecated and scheduled for removal in a future version. " +
		"Use timezone-aware objects to represent datetimes in UTC: datetime.datetime." + successor + ".")
}
