package calendar

import (
	"strings"

	"github.com/capy/capy/vm/internal/algo/civil"
	"github.com/capy/capy/vm/internal/algo/text"
	pytime "github.com/capy/capy/vm/internal/modules/time"
	"github.com/capy/capy/vm/internal/object"
)

// job is one call. A calendar's methods reach each other by name, so that a
// subclass can override any; job keeps the first error and then calls no more.
type job struct {
	object.Steps
	self value
}

type action func(j *job, a []value) value

func (fn action) run(t *thread, self value, a []value) (value, error) {
	j := &job{Steps: t.Steps(), self: self}
	result := fn(j, a)
	return result, j.Err
}

// adder returns a function that adds methods.
func adder(b *object.TypeBuilder) func(name, signature string, fn action) {
	return func(name, signature string, fn action) { b.Method(name, "def "+signature, fn.run) }
}

func (j *job) callOn(v value, name string, args ...value) value {
	return j.CallMethod(v, object.Intern(name), args...)
}

func (j *job) call(name string, args ...value) value { return j.callOn(j.self, name, args...) }

// callWithYear calls a method whose last argument is the keyword withyear.
func (j *job) callWithYear(name string, args ...value) value {
	method := j.attribute(name)
	return j.Try(func() (value, error) { return j.T.Invoke(method, args, []*object.Str{object.Intern("withyear")}) })
}

func (j *job) attribute(name string) value {
	return j.GetAttr(j.self, object.Intern(name))
}

func (j *job) binary(op object.BinaryOp, a, b value) value {
	return j.Try(func() (value, error) { return j.T.Binary(op, a, b) })
}

func (j *job) item(sequence, index value) value {
	return j.Try(func() (value, error) { return j.T.GetItem(sequence, index) })
}

func (j *job) items(iterable value) []value {
	if j.Err == nil {
		if list, err := j.T.Collect(iterable); j.OK(err) {
			return list.Items
		}
	}
	return nil
}

// pair unpacks a day and its weekday.
func (j *job) pair(v value) (first, second value) {
	if j.Err == nil {
		if parts, err := j.T.Unpack(v, 2); j.OK(err) {
			return parts[0], parts[1]
		}
	}
	return object.None, object.None
}

func (j *job) integer(v value, fallback int) int {
	if j.Err != nil || v.IsNil() {
		return fallback
	}
	n, err := pytime.ToCInt(j.T, v)
	j.OK(err)
	return n
}

func (j *job) flag(v value) bool {
	on, err := j.T.Flag(v, true)
	return j.OK(err) && on
}

// str returns str(v), which is counted as scratch memory since it will be copied.
func (j *job) str(v value) string {
	if j.Err == nil {
		if s, err := j.T.ToStr(v); j.OK(err) && j.OK(j.T.Scratch(len(s.String()))) {
			return s.String()
		}
	}
	return ""
}

func (j *job) repeat(s string, n int) string {
	repeated, err := text.Repeat(&j.T.Meter, s, max(n, 0))
	j.OK(err)
	return repeated
}

func (j *job) center(v value, width int) string {
	return j.str(j.callOn(v, "center", object.Int(width)))
}

// join puts a separator between the texts that fn gives for items.
func (j *job) join(items []value, separator string, fn func(item value) string) string {
	var parts []string
	for i := 0; i < len(items) && j.OK(j.T.Scratch(16+len(separator))); i++ {
		parts = append(parts, fn(items[i]))
	}
	if j.Err != nil {
		return ""
	}
	return strings.Join(parts, separator)
}

func (j *job) columns(items []value, width, spacing int) string {
	return j.join(items, j.repeat(" ", spacing), func(item value) string { return j.center(item, width) })
}

func (j *job) print(v value, end string) value {
	if s := j.str(v); j.Err == nil {
		j.OK(j.T.Print(s + end))
	}
	return object.None
}

// date checks a date, and gives a valid one even if that fails.
func (j *job) date(year, month, day int) civil.Date {
	if d := (civil.Date{Year: year, Month: month, Day: day}); j.OK(pytime.Raise(j.T, d.Check())) {
		return d
	}
	return civil.FromOrdinal(1)
}

// cycleYear returns year, or one with the same calendar that a date can hold.
func (j *job) cycleYear(v value) int {
	year := j.integer(v, 0)
	if year < civil.MinYear || year > civil.MaxYear {
		return 2000 + civil.Mod(year, 400)
	}
	return year
}

func (j *job) month(v value) int {
	month := j.integer(v, 1)
	if month < 1 || month > 12 {
		j.OK(j.T.NewException(illegalMonthError, v))
		return 1
	}
	return month
}

func (j *job) firstOfMonth(year, month value) civil.Date {
	number := j.month(month)
	return j.date(j.cycleYear(year), number, 1)
}
