package calendar

import (
	"fmt"
	"strings"

	"github.com/capy/capy/vm/internal/algo/civil"
	"github.com/capy/capy/vm/internal/object"
)

var textCalendarType = object.NewType("calendar.TextCalendar", textCalendarClass{}, calendarType)

// textAdder returns a function that adds methods which give text.
func textAdder(b *object.TypeBuilder) func(name, signature string, fn func(j *job, a []value) string) {
	return func(name, signature string, fn func(j *job, a []value) string) {
		adder(b)(name, signature, func(j *job, a []value) value { return j.T.NewStr(fn(j, a)) })
	}
}

type textCalendarClass struct{}

func (textCalendarClass) Define(b *object.TypeBuilder) {
	b.WrittenInPython()
	add := textAdder(b)
	add("formatday", "day, weekday, width", func(j *job, a []value) string {
		text := ""
		if day := j.integer(a[0], 0); day != 0 {
			text = fmt.Sprintf("%2d", day)
		}
		return j.center(j.T.NewStr(text), j.integer(a[2], 0))
	})
	add("formatweek", "theweek, width", func(j *job, a []value) string {
		return j.join(j.items(a[0]), " ", func(entry value) string {
			day, weekday := j.pair(entry)
			return j.str(j.call("formatday", day, weekday, a[1]))
		})
	})
	add("formatweekday", "day, width", func(j *job, a []value) string {
		name, width := j.dayName(a[0]), j.integer(a[1], 0)
		if width < 0 {
			name = name[:max(3+width, 0)]
		} else if width < len("Wednesday") {
			name = name[:min(width, 3)]
		}
		return j.center(j.T.NewStr(name), width)
	})
	add("formatweekheader", "width", func(j *job, a []value) string {
		return j.join(j.items(j.call("iterweekdays")), " ", func(day value) string { return j.str(j.call("formatweekday", day, a[0])) })
	})
	add("formatmonthname", "theyear, themonth, width, withyear=", func(j *job, a []value) string {
		return j.center(j.T.NewStr(j.monthTitle(a[0], a[1], a[3])), j.integer(a[2], 0))
	})
	add("formatmonth", "theyear, themonth, w=, l=", textMonth)
	add("formatyear", "theyear, w=, l=, c=, m=", textYear)
	definePrinter(b, "week", "theweek, width")
	definePrinter(b, "month", "theyear, themonth, w=, l=", 0, 0)
	definePrinter(b, "year", "theyear, w=, l=, c=, m=", 0, 0, 6, 3)
}

// definePrinter adds the method that prints what format+subject returns.
func definePrinter(b *object.TypeBuilder, subject, signature string, defaults ...int) {
	adder(b)("pr"+subject, signature, func(j *job, a []value) value {
		args := append([]value(nil), a...)
		for i, fallback := range defaults {
			at := len(args) - len(defaults) + i
			args[at] = args[at].Or(object.Int(fallback))
		}
		return j.print(j.call("format"+subject, args...), "")
	})
}

func (j *job) monthTitle(year, month, withYear value) string {
	title := civil.MonthName(j.month(month))
	if j.flag(withYear) {
		title += " " + j.str(year)
	}
	return title
}

// page gathers lines without their trailing space.
type page struct {
	out     object.Builder
	spacing int
}

func (p *page) line(text string) {
	p.out.Add(strings.TrimRight(text, " \t\n\r\v\f"))
	p.out.AddRepeated("\n", p.spacing)
}

func (p *page) finish(j *job) string {
	j.OK(p.out.Err())
	return p.out.View()
}

func textMonth(j *job, a []value) string {
	width := max(2, j.integer(a[2], 0))
	p := page{j.T.NewBuilder(), max(1, j.integer(a[3], 0))}
	p.line(j.str(j.call("formatmonthname", a[0], a[1], object.Int(7*(width+1)-1))))
	p.line(j.str(j.call("formatweekheader", object.Int(width))))
	for _, week := range j.items(j.call("monthdays2calendar", a[0], a[1])) {
		p.line(j.str(j.call("formatweek", week, object.Int(width))))
	}
	return p.finish(j)
}

func textYear(j *job, a []value) string {
	width, gap, across := max(2, j.integer(a[1], 2)), max(2, j.integer(a[3], 6)), j.integer(a[4], 3)
	column := 7*(width+1) - 1
	p := page{j.T.NewBuilder(), max(1, j.integer(a[2], 1))}
	p.line(j.center(j.T.NewStr(j.T.Describe(a[0])), column*across+gap*(across-1)))
	header, month := j.call("formatweekheader", object.Int(width)), 0
	for _, row := range j.items(j.call("yeardays2calendar", a[0], object.Int(across))) {
		var titles, headers []value
		var grids [][]value
		height := 0
		for _, grid := range j.items(row) {
			month++
			titles = append(titles, j.call("formatmonthname", a[0], object.Int(month), object.Int(column), object.False))
			headers, grids = append(headers, header), append(grids, j.items(grid))
			height = max(height, len(grids[len(grids)-1]))
		}
		p.line("")
		p.line(j.columns(titles, column, gap))
		p.line(j.columns(headers, column, gap))
		for line := 0; line < height && j.Err == nil; line++ {
			p.line(j.columns(j.weeksAcross(grids, line, width), column, gap))
		}
	}
	return p.finish(j)
}

// weeksAcross formats one line of each of several months.
func (j *job) weeksAcross(grids [][]value, line, width int) []value {
	weeks := make([]value, len(grids))
	for i, grid := range grids {
		if weeks[i] = object.EmptyStr; line < len(grid) {
			weeks[i] = j.call("formatweek", grid[line], object.Int(width))
		}
	}
	return weeks
}
