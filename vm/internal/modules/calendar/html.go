package calendar

import (
	"fmt"
	"slices"
	"strings"

	"github.com/capy/capy/vm/internal/algo/civil"
	"github.com/capy/capy/vm/internal/object"
)

var (
	htmlCalendarType = object.NewType("calendar.HTMLCalendar", htmlCalendarClass{}, calendarType)
	cssClassesType   = object.NewType("calendar._css_classes", cssClassesClass{})
)

// cssClassesClass is the descriptor of a list that belongs to the run, as a shared class cannot hold one.
type cssClassesClass struct{}

func (cssClassesClass) Define(b *object.TypeBuilder) {
	b.NoConstructor()
	b.Get = func(t *thread, _, _ value, _ *object.Type) (value, error) {
		s := stateOf(t)
		if s.cssClasses.IsNil() {
			var names []value
			for day := range 7 {
				names = append(names, t.NewStr(strings.ToLower(civil.DayName(day)[:3])))
			}
			s.cssClasses = t.NewList(names...).Value()
		}
		return s.cssClasses, nil
	}
}

const tableStart = `<table border="0" cellpadding="0" cellspacing="0" class="%s">` + "\n"

type htmlCalendarClass struct{}

func (htmlCalendarClass) Define(b *object.TypeBuilder) {
	b.WrittenInPython()
	b.Const("cssclasses", object.NewSingleton(cssClassesType))
	b.Const("cssclasses_weekday_head", object.NewSingleton(cssClassesType))
	for _, name := range []string{"noday", "month_head", "month", "year_head", "year"} {
		b.Const("cssclass_"+name, object.Intern(strings.TrimSuffix(name, "_head")).Value())
	}
	add := textAdder(b)
	add("formatday", "day, weekday", func(j *job, a []value) string {
		if day := j.integer(a[0], 0); day != 0 {
			return fmt.Sprintf(`<td class="%s">%d</td>`, j.str(j.item(j.attribute("cssclasses"), a[1])), day)
		}
		return fmt.Sprintf(`<td class="%s">&nbsp;</td>`, j.style("noday"))
	})
	add("formatweek", "theweek", func(j *job, a []value) string {
		return j.tableRow(j.items(a[0]), func(entry value) string {
			day, weekday := j.pair(entry)
			return j.str(j.call("formatday", day, weekday))
		})
	})
	add("formatweekday", "day", func(j *job, a []value) string {
		return fmt.Sprintf(`<th class="%s">%.3s</th>`, j.str(j.item(j.attribute("cssclasses_weekday_head"), a[0])), j.dayName(a[0]))
	})
	add("formatweekheader", "", func(j *job, _ []value) string {
		return j.tableRow(j.items(j.call("iterweekdays")), func(day value) string { return j.str(j.call("formatweekday", day)) })
	})
	add("formatmonthname", "theyear, themonth, withyear=", func(j *job, a []value) string {
		return fmt.Sprintf(`<tr><th colspan="7" class="%s">%s</th></tr>`, j.style("month_head"), j.monthTitle(a[0], a[1], a[2]))
	})
	add("formatmonth", "theyear, themonth, withyear=", htmlMonth)
	add("formatyear", "theyear, width=", htmlYear)
	adder(b)("formatyearpage", "theyear, width=, css=, encoding=", htmlPage)
}

func (j *job) style(part string) string { return j.str(j.attribute("cssclass_" + part)) }

func (j *job) tableRow(items []value, format func(item value) string) string {
	return "<tr>" + j.join(items, "", format) + "</tr>"
}

func htmlMonth(j *job, a []value) string {
	return fmt.Sprintf(tableStart+"%s\n%s\n%s\n</table>\n", j.style("month"),
		j.str(j.callWithYear("formatmonthname", a[0], a[1], a[2].Or(object.True))), j.str(j.call("formatweekheader")),
		j.join(j.items(j.call("monthdays2calendar", a[0], a[1])), "\n", func(week value) string { return j.str(j.call("formatweek", week)) }))
}

func htmlYear(j *job, a []value) string {
	width := max(j.integer(a[1], 3), 1)
	parts := []string{fmt.Sprintf(tableStart+`<tr><th colspan="%d" class="%s">%s</th></tr>`, j.style("year"), width, j.style("year_head"), j.str(a[0]))}
	for row := range slices.Chunk(membersOf(monthType).Items(), width) {
		parts = append(parts, j.tableRow(row, func(month value) string {
			return "<td>" + j.str(j.callWithYear("formatmonth", a[0], month.Unwrap(), object.False)) + "</td>"
		}))
	}
	return strings.Join(append(parts, "</table>"), "")
}

const pageTemplate = `<?xml version="1.0" encoding="%[1]s"?>
<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0 Strict//EN" "http://www.w3.org/TR/xhtml1/DTD/xhtml1-strict.dtd">
<html>
<head>
<meta http-equiv="Content-Type" content="text/html; charset=%[1]s" />
%[2]s<title>Calendar for %[3]d</title>
</head>
<body>
%[4]s</body>
</html>
`

func htmlPage(j *job, a []value) value {
	link, encoding := "", a[3]
	if css := a[2].Or(j.T.NewStr("calendar.css")); !css.IsNone() {
		link = `<link rel="stylesheet" type="text/css" href="` + j.str(css) + "\" />\n"
	}
	if encoding.IsAbsent() {
		encoding = j.T.NewStr("utf-8")
	}
	html := fmt.Sprintf(pageTemplate, j.str(encoding), link, j.integer(a[0], 0), j.str(j.call("formatyear", a[0], a[1].Or(object.Int(3)))))
	return j.callOn(j.T.NewStr(html), "encode", encoding, j.T.NewStr("xmlcharrefreplace"))
}
