package calendar

import (
	"slices"
	"strings"

	"github.com/capy/capy/vm/internal/algo/civil"
	"github.com/capy/capy/vm/internal/modules/enum"
	"github.com/capy/capy/vm/internal/object"
)

// series is the days of the week or the months.
type series struct {
	first, last int
	nameOf      func(int) string
}

var (
	days   = series{0, 6, civil.DayName}
	months = series{1, 12, civil.MonthName}
)

// Day and Month are IntEnums that all runs share.
var (
	enumType  = object.NewType("enum.EnumType", enumMetaclass{}, enum.SharedMeta)
	dayType   = object.NewType("calendar.Day", enumClass{days}, enum.IntEnum).WithMetaclass(enumType)
	monthType = object.NewType("calendar.Month", enumClass{months}, enum.IntEnum).WithMetaclass(enumType)

	nameMembers = object.Intern("_members")
)

func membersOf(class *object.Type) *object.Tuple { return class.Own(nameMembers).ExactTuple() }

func memberName(member value) string {
	s := months
	if member.Is(dayType) {
		s = days
	}
	// int.__new__ can make an instance that is no member.
	if n, ok := member.AsInt64(); ok && n >= int64(s.first) && n <= int64(s.last) {
		return strings.ToUpper(s.nameOf(int(n)))
	}
	return ""
}

type enumClass struct{ series }

func (e enumClass) Define(b *object.TypeBuilder) {
	var members []value
	for n := e.first; n <= e.last; n++ {
		members = append(members, object.SharedInstance(b.Class(), object.Int(n)))
		b.Const(strings.ToUpper(e.nameOf(n)), members[len(members)-1])
	}
	b.Const("_members", object.InternTuple(members...))
	b.BareName()
	b.Traits(object.Final)
	b.PlainNew("def value", func(t *thread, class value, a []value) (value, error) {
		for _, member := range members {
			if same, err := t.Equal(member, a[0]); same || err != nil {
				return member, err
			}
		}
		return object.Nil, t.ValueErrorf("%s is not a valid %s", t.Describe(a[0]), class.AsType().Name())
	})
	b.Getter("_name_", func(t *thread, self value) (value, error) { return t.NewStr(memberName(self)), nil })
	b.Getter("_value_", func(_ *thread, self value) (value, error) { return self.Unwrap(), nil })
	b.Repr = func(t *thread, self value) (value, error) { return t.NewStr("calendar." + memberName(self)), nil }
	b.Str = func(t *thread, self value) (value, error) { return t.NewStr(t.Describe(self.Unwrap())), nil }
}

type enumMetaclass struct{}

func (enumMetaclass) Define(b *object.TypeBuilder) {
	b.Traits(object.Final)
	b.BareName()
	b.PlainNew(object.AnyArguments, func(t *thread, _ value, _ []value) (value, error) {
		return object.Nil, t.TypeErrorf("cannot extend an enum that has members")
	})
	defineSequence(b, func(self value) value { return membersOf(self.AsType()).Value() })
	b.GetItem = func(t *thread, self, key value) (value, error) {
		members := membersOf(self.AsType()).Items()
		at := slices.IndexFunc(members, func(member value) bool { return key.AsStr() != nil && memberName(member) == key.AsStr().String() })
		if at < 0 {
			return object.Nil, t.MissingKey(object.Nil, key)
		}
		return members[at], nil
	}
}

// defineSequence lets instances be measured and iterated as a tuple is.
func defineSequence(b *object.TypeBuilder, tupleOf func(self value) value) {
	b.Len = func(t *thread, self value) (int, error) { return t.Len(tupleOf(self)) }
	b.Iter = func(t *thread, self value) (value, error) { return t.Iter(tupleOf(self)) }
	b.Method("__reversed__", "", func(t *thread, self value, _ []value) (value, error) {
		items := slices.Clone(tupleOf(self).ExactTuple().Items())
		slices.Reverse(items)
		return t.Iter(t.NewTuple(items...))
	})
}

// names is day_name and its kin, which index like a list.
type names struct {
	object.Header
	class *object.Type
	items value
}

var (
	dayNamesType   = object.NewType("calendar._localized_day", namesClass{})
	monthNamesType = object.NewType("calendar._localized_month", namesClass{})
)

func (n *names) Type() *object.Type { return n.class }

func newNames(class *object.Type, abbreviated bool) value {
	s, items := days, []value(nil)
	if class == monthNamesType {
		s, items = months, []value{object.EmptyStr}
	}
	for n := s.first; n <= s.last; n++ {
		name := s.nameOf(n)
		if abbreviated {
			name = name[:3]
		}
		items = append(items, object.Intern(name).Value())
	}
	return object.Ref(&names{class: class, items: object.InternTuple(items...)})
}

type namesClass struct{}

func (namesClass) Define(b *object.TypeBuilder) {
	b.NoConstructor()
	b.BareName()
	defineSequence(b, func(self value) value { return object.Self[*names](self).items })
	b.GetItem = func(t *thread, self, key value) (value, error) {
		return t.GetItem(t.NewList(object.Self[*names](self).items.ExactTuple().Items()...).Value(), key)
	}
}

// dayName returns the name of a weekday, which counts from the end if negative.
func (j *job) dayName(day value) string {
	n := j.integer(day, 0)
	if n < -7 || n > 6 {
		j.OK(j.T.Errorf(object.IndexError, "list index out of range"))
	}
	return civil.DayName(civil.Mod(n, 7))
}
