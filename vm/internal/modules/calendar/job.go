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
	t    *thread
	self value
	err  error
}

type action func(j *job, a []value) value

func (fn action) run(t *thread, self value, a []value) (value, error) {
	j := &job{t: t, self: self}
	result := fn(j, a)
	return result, j.err
}

// adder returns a function that adds methods.
func adder(b *object.TypeBuilder) func(name, signature string, fn action) {
	return func(name, signature string, fn action) { b.Method(name, "def "+signature, fn.run) }
}

// note records an error, and reports whether all is still well.
func (j *job) note(err error) bool {
	if j.err == nil {
		j.err = err
	}
	return j.err == nil
}

// try runs an operation unless one has failed, and holds its result.
func (j *job) try(operation func() (value, error)) value {
	if j.err == nil {
		if result, err := operation(); j.note(err) {
			return j.t.Hold(result)
		}
	}
	return object.None
}

func (j *job) callOn(v value, name string, args ...value) value {
	return j.try(func() (value, error) { return j.t.CallMethod(v, object.Intern(name), args...) })
}

func (j *job) call(name string, args ...value) value { return j.callOn(j.self, name, args...) }

// callWithYear calls a method whose last argument is the keyword withyear.
func (j *job) callWithYear(name string, args ...value) value {
	method := j.attribute(name)
	return j.try(func() (value, error) { return j.t.Invoke(method, args, []*object.Str{object.Intern("withyear")}) })
}

func (j *job) attribute(name string) value {
	return j.try(func() (value, error) { return j.t.GetAttr(j.self, object.Intern(name)) })
}

func (j *job) binary(op object.BinaryOp, a, b value) value {
	return j.try(func() (value, error) { return j.t.Binary(op, a, b) })
}

func (j *job) item(sequence, index value) value {
	return j.try(func() (value, error) { return j.t.GetItem(sequence, index) })
}

func (j *job) items(iterable value) []value {
	if j.err == nil {
		if list, err := j.t.Collect(iterable); j.note(err) {
			return list.Items
		}
	}
	return nil
}

// pair unpacks a day and its weekday.
func (j *job) pair(v value) (first, second value) {
	if j.err == nil {
		if parts, err := j.t.Unpack(v, 2); j.note(err) {
			return parts[0], parts[1]
		}
	}
	return object.None, object.None
}

func (j *job) integer(v value, fallback int) int {
	if j.err != nil || v.IsNil() {
		return fallback
	}
	n, err := pytime.ToCInt(j.t, v)
	j.note(err)
	return n
}

func (j *job) float(v value) float64 {
	f, err := j.t.ToFloat(v)
	j.note(err)
	return f
}

func (j *job) flag(v value) bool {
	on, err := j.t.Flag(v, true)
	return j.note(err) && on
}

// str returns str(v), which is counted as scratch memory since it will be copied.
func (j *job) str(v value) string {
	if j.err == nil {
		if s, err := j.t.ToStr(v); j.note(err) && j.note(j.t.Scratch(len(s.String()))) {
			return s.String()
		}
	}
	return ""
}

func (j *job) repeat(s string, n int) string {
	repeated, err := text.Repeat(&j.t.Meter, s, max(n, 0))
	j.note(err)
	return repeated
}

func (j *job) center(v value, width int) string {
	return j.str(j.callOn(v, "center", object.Int(width)))
}

// join puts a separator between the texts that fn gives for items.
func (j *job) join(items []value, separator string, fn func(item value) string) string {
	var parts []string
	for i := 0; i < len(items) && j.note(j.t.Scratch(16+len(separator))); i++ {
		parts = append(parts, fn(items[i]))
	}
	if j.err != nil {
		return ""
	}
	return strings.Join(parts, separator)
}

func (j *job) columns(items []value, width, spacing int) string {
	return j.join(items, j.repeat(" ", spacing), func(item value) string { return j.center(item, width) })
}

func (j *job) print(v value, end string) value {
	if s := j.str(v); j.err == nil {
		j.note(j.t.Print(s + end))
	}
	return object.None
}

// date checks a date, and gives a valid one even if that fails.
func (j *job) date(year, month, day int) civil.Date {
	if d := (civil.Date{Year: year, Month: month, Day: day}); j.note(pytime.Raise(j.t, d.Check())) {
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
		j.note(j.t.NewException(illegalMonthError, v))
		return 1
	}
	return month
}

func (j *job) firstOfMonth(year, month value) civil.Date {
	number := j.month(month)
	return j.date(j.cycleYear(year), number, 1)
}
