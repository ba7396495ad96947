package calendar

import (
	"slices"

	"github.com/capy/capy/vm/internal/algo/civil"
	"github.com/capy/capy/vm/internal/modules/datetime"
	"github.com/capy/capy/vm/internal/modules/internal/coro"
	"github.com/capy/capy/vm/internal/object"
)

var (
	calendarType     = object.NewType("calendar.Calendar", calendarClass{})
	nameFirstWeekday = object.Intern("_firstweekday")
)

// cell is a day in the whole weeks that cover a month.
type cell struct {
	year, month  value
	day, weekday int
	inMonth      bool
}

// dayOrZero is the day's number, or 0 outside the month.
func (c cell) dayOrZero() value {
	if c.inMonth {
		return object.Int(c.day)
	}
	return object.Int(0)
}

type calendarClass struct{}

func (calendarClass) Define(b *object.TypeBuilder) {
	b.WrittenInPython()
	add := adder(b)
	get := func(t *thread, self value) (value, error) {
		return t.Binary(object.OpMod, self.OwnAttr(nameFirstWeekday).Or(object.Int(0)), object.Int(7))
	}
	set := func(t *thread, self, day value) error {
		return t.SetOwnAttr(self, nameFirstWeekday, day.Or(object.Int(0)))
	}
	b.Init("def firstweekday=", func(t *thread, self value, a []value) error { return set(t, self, a[0]) })
	b.Property("firstweekday", get, set)
	b.Method("getfirstweekday", "def ", func(t *thread, self value, _ []value) (value, error) { return get(t, self) })
	b.Method("setfirstweekday", "def firstweekday", func(t *thread, self value, a []value) (value, error) {
		return object.None, set(t, self, a[0])
	})
	addGenerator(b, "iterweekdays", "", func(j *job, _ []value) (int, itemMaker) {
		first := j.integer(j.attribute("firstweekday"), 0)
		return 7, func(_ *job, i int) value { return object.Int(civil.Mod(first+i, 7)) }
	})
	defineDayIterators(b)
	for _, view := range [][2]string{{"dates", "itermonthdates"}, {"days2", "itermonthdays2"}, {"days", "itermonthdays"}} {
		byMonth := "month" + view[0] + "calendar"
		add(byMonth, "year, month", func(j *job, a []value) value { return j.rows(j.items(j.call(view[1], a...)), 7) })
		add("year"+view[0]+"calendar", "year, width=", func(j *job, a []value) value {
			var grids []value
			for _, month := range membersOf(monthType).Items() {
				grids = append(grids, j.call(byMonth, a[0], month))
			}
			return j.rows(grids, j.integer(a[1], 3))
		})
	}
}

// itemMaker makes a generator's item of some index.
type itemMaker func(j *job, i int) value

// addGenerator adds a generator method, whose start says how many items there are and how to make each.
func addGenerator(b *object.TypeBuilder, name, signature string, start func(j *job, a []value) (int, itemMaker)) {
	coro.GeneratorMethod(b, name, signature, func(t *thread, g *coro.Generator) (coro.Next, error) {
		j, next := &job{Steps: t.Steps(), self: g.Self}, g.Count()
		count, item := start(j, g.Args)
		return func(*thread) (value, error) {
			i := next()
			if i >= count {
				return object.Nil, nil
			}
			made := item(j, i)
			return made, j.Err
		}, j.Err
	})
}

func defineDayIterators(b *object.TypeBuilder) {
	each := func(name string, convert func(j *job, c cell) value) {
		addGenerator(b, name, "year, month", func(j *job, a []value) (int, itemMaker) {
			count, cellAt := j.cells(a[0], a[1])
			return count, func(j *job, i int) value { return convert(j, cellAt(i)) }
		})
	}
	each("itermonthdays", func(_ *job, c cell) value { return c.dayOrZero() })
	each("itermonthdays2", func(j *job, c cell) value { return j.T.NewTuple(c.dayOrZero(), object.Int(c.weekday)) })
	each("itermonthdays3", func(j *job, c cell) value { return j.T.NewTuple(c.year, c.month, object.Int(c.day)) })
	each("itermonthdays4", func(j *job, c cell) value {
		return j.T.NewTuple(c.year, c.month, object.Int(c.day), object.Int(c.weekday))
	})
	each("itermonthdates", func(j *job, c cell) value {
		d := civil.Date{Year: j.integer(c.year, 0), Month: j.integer(c.month, 0), Day: c.day}
		return j.Try(func() (value, error) { return datetime.NewDate(j.T, d) })
	})
}

// cells returns the number of days in the weeks that cover a month, and a function that gives each.
func (j *job) cells(year, month value) (int, func(i int) cell) {
	first := j.firstOfMonth(year, month)
	before := civil.Mod(first.Weekday()-j.integer(j.attribute("firstweekday"), 0), 7)
	count := (before + civil.DaysInMonth(first.Year, first.Month) + 6) / 7 * 7
	return count, func(i int) cell {
		j.OK(j.T.Tick(16))
		d := civil.FromOrdinal(first.Ordinal() - before + i)
		c := cell{year, month, d.Day, d.Weekday(), d.Month == first.Month}
		if !c.inMonth {
			c.year, c.month = j.binary(object.OpAdd, year, object.Int(d.Year-first.Year)), object.Int(d.Month)
		}
		return c
	}
}

// rows cuts items into a list of lists.
func (j *job) rows(items []value, width int) value {
	rows := j.T.NewList()
	if width == 0 {
		j.OK(j.T.ValueErrorf("range() arg 3 must not be zero"))
	}
	if width > 0 {
		for row := range slices.Chunk(items, width) {
			if !j.OK(j.T.Tick(len(row))) || !j.OK(rows.Append(j.T, j.T.NewList(row...).Value())) {
				break
			}
		}
	}
	return rows.Value()
}

// localeClass is a calendar for a named locale, which must have English names.
type localeClass struct{}

var (
	localeTextCalendarType = object.NewType("calendar.LocaleTextCalendar", localeClass{}, textCalendarType)
	localeHTMLCalendarType = object.NewType("calendar.LocaleHTMLCalendar", localeClass{}, htmlCalendarType)
)

func (localeClass) Define(b *object.TypeBuilder) {
	b.WrittenInPython()
	b.Init("def firstweekday=, locale=", func(t *thread, self value, a []value) error {
		locale := a[1]
		if locale.IsAbsent() {
			locale = t.NewStr("C.UTF-8")
		}
		english := []string{"", "C", "POSIX", "C.UTF-8", "en_US", "en_US.UTF-8", "en_GB", "en_GB.UTF-8"}
		if locale.AsStr() == nil || !slices.Contains(english, locale.AsStr().String()) {
			return t.Unsupported("the locale " + t.Describe(locale))
		}
		if err := t.SetOwnAttr(self, nameFirstWeekday, a[0].Or(object.Int(0))); err != nil {
			return err
		}
		return t.SetOwnAttr(self, object.Intern("locale"), locale)
	})
}
