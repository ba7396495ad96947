package datetime

import (
	"github.com/capy/capy/vm/internal/object"
)

var (
	nameUTCOffset = object.Intern("utcoffset")
	nameDST       = object.Intern("dst")
	nameTZName    = object.Intern("tzname")
	nameFromUTC   = object.Intern("fromutc")
)

func checkZone(t *thread, zone value) error {
	if zone.IsAbsent() || zone.Is(TZInfoType) {
		return nil
	}
	return t.TypeErrorf("tzinfo argument must be None or of a tzinfo subclass, not type '%s'", zone.TypeName())
}

func checkOffset(t *thread, offset span) error {
	if offset.days == 0 || offset.days == -1 && offset.micros > 0 {
		return nil
	}
	return t.ValueErrorf("offset must be a timedelta strictly between -timedelta(hours=24) and timedelta(hours=24), not %s",
		offset.repr("datetime.timedelta"))
}

// ask calls a method of the zone of a time or datetime, and gives None without a zone.
func ask(t *thread, self value, name *object.Str) (value, error) {
	zone := clockIn(self).Zone
	if zone.IsAbsent() {
		return object.None, nil
	}
	if asDateTime(self) == nil {
		self = object.None
	}
	return t.CallMethod(zone, name, self)
}

// askOffset is ask for an answer that must be None or a timedelta of less than a day.
func askOffset(t *thread, self value, name *object.Str) (value, error) {
	answer, err := ask(t, self, name)
	if err != nil || answer.IsNone() {
		return answer, err
	}
	offset, ok := asSpan(answer)
	if !ok {
		return object.Nil, t.TypeErrorf("tzinfo.%s() must return None or timedelta, not '%s'", name, answer.TypeName())
	}
	return answer, checkOffset(t, offset)
}

func utcOffset(t *thread, self value) (offset span, aware bool, err error) {
	if fixed, ok := clockIn(self).Zone.Object().(*timezone); ok {
		return fixed.offset, true, nil
	}
	answer, err := askOffset(t, self, nameUTCOffset)
	offset, aware = asSpan(answer)
	return offset, aware, err
}

func zoneName(t *thread, self value) (value, error) {
	name, err := ask(t, self, nameTZName)
	if err == nil && !name.IsNone() && name.AsStr() == nil {
		err = t.TypeErrorf("tzinfo.tzname() must return None or a string, not '%s'", name.TypeName())
	}
	return name, err
}

// CheckFromUTC returns the error for an argument that zone's fromutc cannot take.
func CheckFromUTC(t *object.Thread, zone, dt object.Value) error {
	switch {
	case asDateTime(dt) == nil:
		return t.TypeErrorf("fromutc: argument must be a datetime")
	case asDateTime(dt).zone != zone:
		return t.ValueErrorf("fromutc: dt.tzinfo is not self")
	}
	return nil
}

// AddOffset returns a datetime moved by some seconds, with the given fold.
func AddOffset(t *object.Thread, dt object.Value, seconds int, fold bool) (object.Value, error) {
	return shiftDateTime(t, dt, spanOf(0, int64(seconds)*microsPerSecond), uint8(object.Bool(fold).Int64()))
}

type tzInfoClass struct{}

func (tzInfoClass) Define(b *object.TypeBuilder) {
	for _, name := range []string{"utcoffset", "dst", "tzname"} {
		b.Method(name, "dt, /", func(t *thread, _ value, _ []value) (value, error) {
			return object.Nil, t.Errorf(object.NotImplementedError, "a tzinfo subclass must implement %s()", name)
		})
	}
	b.Method("fromutc", "dt, /", defaultFromUTC)
	method(b, "__reduce__", func(t *thread, self value) (value, error) {
		args, err := t.CallSpecial(self, object.Intern("__getinitargs__"))
		if err != nil {
			return object.Nil, err
		}
		return t.Reduction(self, args.Or(object.EmptyTuple))
	})
}

// defaultFromUTC moves to standard time first, and asks for summer time there.
func defaultFromUTC(t *thread, self value, a []value) (value, error) {
	need := func(dt value, name *object.Str, complaint string) (span, error) {
		answer, err := askOffset(t, dt, name)
		offset, ok := asSpan(answer)
		if err == nil && !ok {
			err = t.ValueErrorf("fromutc: %s", complaint)
		}
		return offset, err
	}
	if err := CheckFromUTC(t, self, a[0]); err != nil {
		return object.Nil, err
	}
	offset, err := need(a[0], nameUTCOffset, "non-None utcoffset() result required")
	if err != nil {
		return object.Nil, err
	}
	dst, err := need(a[0], nameDST, "non-None dst() result required")
	if err != nil {
		return object.Nil, err
	}
	standard, err := shiftDateTime(t, a[0], offset.minus(dst), 0)
	if err != nil || asDateTime(standard) == nil {
		return standard, err
	}
	if dst, err = need(standard, nameDST, "tz.dst() gave inconsistent results; cannot convert"); err != nil {
		return object.Nil, err
	}
	return shiftDateTime(t, standard, dst, 0)
}

// timezone is a fixed offset. Its name may be Nil.
type timezone struct {
	object.Header
	offset span
	name   value
}

var (
	timezoneType = object.NewType("datetime.timezone", timezoneClass{}, TZInfoType)
	utc          = object.Freeze(object.Ref(&timezone{}))
)

func (*timezone) Type() *object.Type { return timezoneType }

func newTimezone(t *thread, offset span, name value) (value, error) {
	if offset == (span{}) && name.IsNil() {
		return utc, nil
	}
	return t.New(&timezone{offset: offset, name: name}), checkOffset(t, offset)
}

func (z *timezone) label(t *thread) value {
	switch {
	case !z.name.IsNil():
		return z.name
	case z.offset == span{}:
		return t.NewStr("UTC")
	}
	return t.NewStr(string(appendOffset([]byte("UTC"), z.offset, ":")))
}

func (z *timezone) arguments(t *thread) value {
	if z.name.IsNil() {
		return t.NewTuple(z.offset.value(t))
	}
	return t.NewTuple(z.offset.value(t), z.name)
}

type timezoneClass struct{}

func (timezoneClass) Define(b *object.TypeBuilder) {
	zoneIn := object.Self[*timezone]
	b.Traits(object.Final)
	b.New("offset, name=", constructTimezone)
	const extreme = microsPerDay - microsPerMinute
	b.Const("utc", utc)
	b.Const("min", object.Ref(&timezone{offset: spanOf(0, -extreme)}))
	b.Const("max", object.Ref(&timezone{offset: spanOf(0, extreme)}))
	timezoneQuery(b, "utcoffset", func(z *timezone, t *thread) value { return z.offset.value(t) })
	timezoneQuery(b, "dst", func(*timezone, *thread) value { return object.None })
	timezoneQuery(b, "tzname", (*timezone).label)
	b.Method("fromutc", "dt, /", func(t *thread, self value, a []value) (value, error) {
		if err := CheckFromUTC(t, self, a[0]); err != nil {
			return object.Nil, err
		}
		return shiftDateTime(t, a[0], zoneIn(self).offset, 0)
	})
	method(b, "__getinitargs__", func(t *thread, self value) (value, error) { return zoneIn(self).arguments(t), nil })
	b.Str = func(t *thread, self value) (value, error) { return zoneIn(self).label(t), nil }
	b.Repr = timezoneRepr
	b.Hash = func(t *thread, self value) (int64, error) { return zoneIn(self).offset.hash(t) }
	b.Compare = func(_ *thread, self, other value, op object.CompareOp) (value, error) {
		if z, ok := object.As[*timezone](other); ok && (op == object.OpEq || op == object.OpNe) {
			return object.Ordered(op, zoneIn(self).offset.compare(z.offset)), nil
		}
		return object.NotImplemented, nil
	}
}

func constructTimezone(t *thread, _ value, a []value) (value, error) {
	offset, ok := asSpan(a[0])
	switch {
	case !ok:
		return object.Nil, errArgument(t, "timezone", 1, TimeDeltaType, a[0])
	case !a[1].IsNil() && a[1].AsStr() == nil:
		return object.Nil, errArgument(t, "timezone", 2, object.StrType, a[1])
	}
	return newTimezone(t, offset, a[1])
}

func timezoneQuery(b *object.TypeBuilder, name string, answer func(z *timezone, t *thread) value) {
	b.Method(name, "dt, /", func(t *thread, self value, a []value) (value, error) {
		if !a[0].IsNone() && asDateTime(a[0]) == nil {
			return object.Nil, t.TypeErrorf("%s(dt) argument must be a datetime instance or None, not %s", name, a[0].TypeName())
		}
		return answer(object.Self[*timezone](self), t), nil
	})
}

func timezoneRepr(t *thread, self value) (value, error) {
	if self == utc {
		return t.NewStr("datetime.timezone.utc"), nil
	}
	z, out := object.Self[*timezone](self), t.NewBuilder()
	out.Add("datetime.timezone(" + z.offset.repr("datetime.timedelta"))
	if !z.name.IsNil() {
		out.Add(", ")
		if err := out.AddRepr(z.name); err != nil {
			return object.Nil, err
		}
	}
	out.AddByte(')')
	return out.Str()
}
