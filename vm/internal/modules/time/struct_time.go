package time

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/capy/capy/vm/internal/algo/civil"
	"github.com/capy/capy/vm/internal/modules/internal/record"
	"github.com/capy/capy/vm/internal/object"
)

var structTimeType = object.NewType("time.struct_time", structTimeClass{}, object.TupleType)

const (
	tupleFields = "tm_year tm_mon tm_mday tm_hour tm_min tm_sec tm_wday tm_yday tm_isdst"
	tupleLength = 9
	// The two fields that are not items follow the tuple in the instance's slots.
	zoneSlot, offsetSlot = 1, 2
)

type structTimeClass struct{}

func (structTimeClass) Define(b *object.TypeBuilder) {
	b.Traits(object.Final)
	b.PlainNew("sequence, dict=", constructStructTime)
	record.NameItems(b, "time.struct_time", tupleFields)
	for _, name := range []string{"tm_zone", "tm_gmtoff"} {
		slot := b.Field(name)
		b.ReadOnly(name, func(_ *thread, self value) (value, error) { return self.AsInstance().Slot(slot).Or(object.None), nil })
	}
	b.Const("n_fields", object.Int(tupleLength+2))
	b.Const("n_sequence_fields", object.Int(tupleLength))
	b.Const("n_unnamed_fields", object.Int(0))
	b.Method("__replace__", "**changes", replaceFields)
	b.Method("__reduce__", "", func(t *thread, self value, _ []value) (value, error) {
		extra := t.NewDict()
		extra.SetStr(t, object.Intern("tm_zone"), self.AsInstance().Slot(zoneSlot).Or(object.None))
		extra.SetStr(t, object.Intern("tm_gmtoff"), self.AsInstance().Slot(offsetSlot).Or(object.None))
		return t.NewTuple(self.Type().Value(), t.NewTuple(self.Unwrap(), extra.Value())), nil
	})
}

func wrapStructTime(t *thread, items []value, zone, offset value) value {
	made := t.Wrap(structTimeType, t.NewTuple(items...))
	*made.AsInstance().Slot(zoneSlot), *made.AsInstance().Slot(offsetSlot) = zone, offset
	return made
}

func replaceFields(t *thread, self value, a []value) (value, error) {
	in, changes := self.AsInstance(), a[0].Or(t.NewDict().Value()).AsDict()
	fields := append(slices.Clone(self.AsTuple().Items()), *in.Slot(zoneSlot), *in.Slot(offsetSlot))
	for i, name := range strings.Fields(tupleFields + " tm_zone tm_gmtoff") {
		fields[i] = t.Hold(changes.DeleteStr(object.Intern(name)).Or(fields[i]))
	}
	if changes.Len() > 0 {
		unknown, err := t.Collect(changes.Value())
		return object.Nil, cmp.Or(err, t.Raisef(object.TypeError, "got unexpected field name(s): %r", unknown.Value()))
	}
	return wrapStructTime(t, fields[:tupleLength], fields[tupleLength], fields[tupleLength+1]), nil
}

func itemsOf(tm *civil.Time) [tupleLength]*int {
	return [...]*int{&tm.Year, &tm.Month, &tm.Day, &tm.Hour, &tm.Minute, &tm.Second, &tm.DayOfWeek, &tm.DayOfYear, &tm.DST}
}

// NewStructTime returns a struct_time. zone and offset may be None.
func NewStructTime(t *object.Thread, tm *civil.Time, zone, offset object.Value) object.Value {
	var items [tupleLength]value
	for i, item := range itemsOf(tm) {
		items[i] = object.Int(*item)
	}
	return wrapStructTime(t, items[:], zone, offset)
}

func constructStructTime(t *thread, _ value, a []value) (value, error) {
	if !a[0].IsIterable() {
		return object.Nil, t.TypeErrorf("constructor requires a sequence")
	}
	list, err := t.Collect(a[0])
	if err != nil {
		return object.Nil, err
	}
	switch n := len(list.Items); {
	case n < tupleLength:
		return object.Nil, t.TypeErrorf("time.struct_time() takes an at least 9-sequence (%d-sequence given)", n)
	case n > tupleLength+2:
		return object.Nil, t.TypeErrorf("time.struct_time() takes an at most 11-sequence (%d-sequence given)", n)
	}
	var extra [2]value
	if named := a[1].AsDict(); named != nil {
		extra = [2]value{named.GetStr(object.Intern("tm_zone")), named.GetStr(object.Intern("tm_gmtoff"))}
	} else if !a[1].IsNil() {
		return object.Nil, t.TypeErrorf("time.struct_time() takes a dict as second arg, if any")
	}
	copy(extra[:], list.Items[tupleLength:])
	if named := a[1].AsDict(); named != nil && named.Len() > usedNames(named, len(list.Items)-tupleLength) {
		return object.Nil, t.TypeErrorf("time.struct_time() got duplicate or unexpected field name(s)")
	}
	return wrapStructTime(t, list.Items[:tupleLength], extra[0], extra[1]), nil
}

// usedNames counts the keys of named that give an extra field, of which the sequence has given the first few.
func usedNames(named *object.Dict, given int) (count int) {
	for _, name := range []string{"tm_zone", "tm_gmtoff"}[given:] {
		if !named.GetStr(object.Intern(name)).IsNil() {
			count++
		}
	}
	return count
}

// ToCInt converts an argument that CPython keeps in 32 bits.
func ToCInt(t *object.Thread, v object.Value) (int, error) {
	if !v.IsInt() {
		var err error
		if v, err = t.Index(v); err != nil {
			return 0, err
		}
	}
	switch n := v.Int64(); {
	case !v.IsInt():
		return 0, t.Errorf(object.OverflowError, "Python int too large to convert to C long")
	case n > math.MaxInt32:
		return 0, t.Errorf(object.OverflowError, "signed integer is greater than maximum")
	case n < math.MinInt32:
		return 0, t.Errorf(object.OverflowError, "signed integer is less than minimum")
	}
	return int(v.Int64()), nil
}

func fromTuple(t *thread, v value, function string) (tm civil.Time, err error) {
	tuple := v.AsTuple()
	if tuple == nil {
		return tm, t.TypeErrorf("Tuple or struct_time argument required")
	}
	if tuple.Len() != tupleLength {
		return tm, t.TypeErrorf("%s(): illegal time tuple argument", function)
	}
	for i, item := range itemsOf(&tm) {
		if *item, err = ToCInt(t, tuple.At(i)); err != nil {
			return tm, err
		}
	}
	if tm.Year < math.MinInt32+1900 {
		return tm, t.Errorf(object.OverflowError, "year out of range")
	}
	if v.Is(structTimeType) {
		if zone := v.AsInstance().Slot(zoneSlot).AsStr(); zone != nil {
			tm.Zone = zone.String()
		}
		if offset := *v.AsInstance().Slot(offsetSlot); !offset.IsAbsent() {
			tm.Offset, err = ToCInt(t, offset)
		}
	}
	return tm, err
}

// fromCheckedTuple is fromTuple for a time to be written out, which is now if v is Nil.
func fromCheckedTuple(t *thread, v value, function string) (civil.Time, error) {
	if v.IsNil() {
		return fromTimestamp(t, v)
	}
	tm, err := fromTuple(t, v, function)
	if err != nil {
		return tm, err
	}
	for _, field := range []struct {
		name           string
		n, least, most int
	}{
		{"month", tm.Month, 0, 12}, {"day of month", tm.Day, 0, 31}, {"hour", tm.Hour, 0, 23}, {"minute", tm.Minute, 0, 59},
		{"seconds", tm.Second, 0, 61}, {"day of week", (tm.DayOfWeek + 1) % 7, 0, 6}, {"day of year", tm.DayOfYear, 0, 366},
	} {
		if field.n < field.least || field.n > field.most {
			return tm, t.ValueErrorf("%s out of range", field.name)
		}
	}
	tm.Month, tm.Day, tm.DayOfYear, tm.DayOfWeek = max(tm.Month, 1), max(tm.Day, 1), max(tm.DayOfYear, 1), civil.Mod(tm.DayOfWeek, 7)
	return tm, nil
}
