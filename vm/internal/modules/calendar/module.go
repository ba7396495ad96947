// Package calendar is Python's calendar module, in the C locale.
package calendar

import (
	"strings"

	"github.com/capy/capy/vm/internal/algo/civil"
	"github.com/capy/capy/vm/internal/object"
)

type (
	value  = object.Value
	thread = object.Thread
)

// Module is the calendar module.
var Module = object.NewModule("calendar", define)

var (
	illegalMonthError = object.NewType("calendar.IllegalMonthError",
		errorClass{"month", "bad month number ", "; must be 1-12"}, object.ValueError, object.IndexError)
	illegalWeekdayError = object.NewType("calendar.IllegalWeekdayError",
		errorClass{"weekday", "bad weekday number ", "; must be 0 (Monday) to 6 (Sunday)"}, object.ValueError)
)

// errorClass is an exception whose message surrounds the number at fault.
type errorClass struct{ attribute, before, after string }

func (e errorClass) Define(b *object.TypeBuilder) {
	subject := func(t *thread, self value) (value, error) {
		return t.GetItem(self.AsException().Args.Value(), object.Int(0))
	}
	b.BareName()
	b.Getter(e.attribute, subject)
	b.Str = func(t *thread, self value) (value, error) {
		number, err := subject(t, self)
		if err != nil {
			return object.Nil, err
		}
		return t.NewStr(e.before + t.Describe(number) + e.after), nil
	}
}

func define(b *object.ModuleBuilder) {
	b.Types(illegalMonthError, illegalWeekdayError, dayType, monthType,
		calendarType, textCalendarType, htmlCalendarType, localeTextCalendarType, localeHTMLCalendarType)
	b.Const("error", object.ValueError.Value())
	b.Const("EPOCH", object.Int(1970))
	for _, class := range []*object.Type{dayType, monthType} {
		for _, member := range membersOf(class).Items() {
			b.Const(memberName(member), member)
		}
	}
	b.Hidden(object.ModuleGetAttr, "name", func(t *thread, _ value, a []value) (value, error) {
		name := a[0].AsStr().String()
		if name != "January" && name != "February" {
			return object.Nil, nil
		}
		return monthType.Own(object.Intern(strings.ToUpper(name))).Unwrap(), t.Deprecate("The '" + name + "' attribute is deprecated, use '" + strings.ToUpper(name) + "' instead")
	})
	b.Const("day_name", newNames(dayNamesType, false))
	b.Const("day_abbr", newNames(dayNamesType, true))
	b.Const("month_name", newNames(monthNamesType, false))
	b.Const("month_abbr", newNames(monthNamesType, true))
	b.PerRun("mdays", func(t *thread) (value, error) {
		days := []value{object.Int(0)}
		for month := 1; month <= 12; month++ {
			days = append(days, object.Int(civil.DaysInMonth(1, month)))
		}
		return t.NewList(days...).Value(), nil
	})
	for _, alias := range [][2]string{
		{"firstweekday", "getfirstweekday"}, {"monthcalendar", "monthdayscalendar"}, {"prweek", "prweek"}, {"week", "formatweek"},
		{"weekheader", "formatweekheader"}, {"prmonth", "prmonth"}, {"month", "formatmonth"}, {"calendar", "formatyear"}, {"prcal", "pryear"},
	} {
		b.PerRun(alias[0], func(t *thread) (value, error) { return t.GetAttr(stateOf(t).calendar, object.Intern(alias[1])) })
	}
	defineFunctions(func(name, signature string, fn action) { b.Function(name, "def "+signature, fn.run) })
}

func defineFunctions(add func(name, signature string, fn action)) {
	add("isleap", "year", func(j *job, a []value) value {
		return object.Bool(civil.IsLeap(int(j.ToFloat(j.binary(object.OpMod, a[0], object.Int(400))))))
	})
	add("leapdays", "y1, y2", func(j *job, a []value) value {
		before := func(year int) int { return civil.Date{Year: year, Month: 1}.Ordinal() - 365*year }
		first := before(j.integer(a[0], 0))
		return object.Int(before(j.integer(a[1], 0)) - first)
	})
	add("weekday", "year, month, day", func(j *job, a []value) value {
		return membersOf(dayType).At(j.date(j.cycleYear(a[0]), j.integer(a[1], 0), j.integer(a[2], 0)).Weekday())
	})
	add("monthrange", "year, month", func(j *job, a []value) value {
		first := j.firstOfMonth(a[0], a[1])
		return j.T.NewTuple(membersOf(dayType).At(first.Weekday()), object.Int(civil.DaysInMonth(first.Year, first.Month)))
	})
	add("setfirstweekday", "firstweekday", func(j *job, a []value) value {
		if day := j.integer(a[0], 0); day < 0 || day > 6 {
			j.OK(j.T.NewException(illegalWeekdayError, a[0]))
		}
		return j.callOn(stateOf(j.T).calendar, "setfirstweekday", a[0])
	})
	add("timegm", "tuple", timegm)
	formatString := func(j *job, a []value) value {
		return j.T.NewStr(j.columns(j.items(a[0]), j.integer(a[1], 20), j.integer(a[2], 6)))
	}
	add("formatstring", "cols, colwidth=, spacing=", formatString)
	add("format", "cols, colwidth=, spacing=", func(j *job, a []value) value { return j.print(formatString(j, a), "\n") })
}

func timegm(j *job, a []value) value {
	fields := j.items(a[0])
	if j.Err == nil && len(fields) < 6 {
		j.OK(j.T.ValueErrorf("not enough values to unpack (expected 6, got %d)", len(fields)))
	}
	if j.Err != nil {
		return object.Nil
	}
	total := object.Int(j.date(j.integer(fields[0], 0), j.integer(fields[1], 0), 1).Ordinal() - civil.EpochOrdinal - 1)
	for i, scale := range [...]int{1, 24, 60, 60} {
		total = j.binary(object.OpAdd, j.binary(object.OpMul, total, object.Int(scale)), fields[2+i])
	}
	return total
}

// runState holds the calendar behind the module's functions, and HTMLCalendar's class lists.
type runState struct {
	object.Header
	calendar   value
	cssClasses value
}

func (*runState) Type() *object.Type { return object.ObjectType }

func stateOf(t *thread) *runState {
	return object.State(t, func() *runState { return &runState{calendar: t.NewInstance(textCalendarType).Value()} })
}
