package enum

import (
	"slices"
	"strings"

	"github.com/capy/capy/vm/internal/object"
)

type metaClass struct{}

func (metaClass) Define(b *object.TypeBuilder) {
	b.BareName()
	b.ClassMethod("__prepare__", "def cls, bases, **kwds", prepare)
	b.PlainNew("def cls, bases, classdict, *, boundary=, **kwds", newClass)
	create := object.SharedFunction("EnumType.__call__",
		"def cls, value, names=, *values, module=, qualname=, type=, start=, boundary=", callClass)
	b.Call = func(t *object.Thread, self object.Value, args []object.Value, keywords []*object.Str) (object.Value, error) {
		if r, ok := object.Attached[*roster](self.AsType()); ok && r.byName.Len() > 0 && len(args) == 1 && len(keywords) == 0 {
			return lookUp(t, self.AsType(), args[0])
		}
		return t.InvokeTrusted(create.Value(), self, args, keywords)
	}
	b.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		if self.AsType().IsSubtype(flagType) {
			return t.Sprintf("<flag '%s'>", self.AsType().Name())
		}
		return t.Sprintf("<enum '%s'>", self.AsType().Name())
	}
	b.SetAttr = setClassAttr
	b.DelAttr = func(t *object.Thread, self object.Value, name *object.Str) error {
		return setClassAttr(t, self, name, object.Nil)
	}
	defineContainer(b)
	defineMakeUp(b)
	hideFromClass(b, object.Intern("name"))
	hideFromClass(b, object.Intern("value"))
}

func defineContainer(b *object.TypeBuilder) {
	b.Bool = func(*object.Thread, object.Value) (bool, error) { return true, nil }
	b.Len = func(t *object.Thread, self object.Value) (int, error) {
		return len(rosterOf(t, self.AsType()).names.Items), nil
	}
	b.Contains = contains
	b.GetItem = func(t *object.Thread, self, name object.Value) (object.Value, error) {
		return t.GetItem(rosterOf(t, self.AsType()).byName.Value(), name)
	}
	b.Iter = func(t *object.Thread, self object.Value) (object.Value, error) {
		members, err := rosterOf(t, self.AsType()).members(t)
		if err != nil {
			return object.Nil, err
		}
		return t.Iter(members.Value())
	}
	b.Method("__reversed__", "def ", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		members, err := rosterOf(t, self.AsType()).members(t)
		if err != nil {
			return object.Nil, err
		}
		slices.Reverse(members.Items)
		return t.Iter(members.Value())
	})
	b.Getter("__members__", func(t *object.Thread, self object.Value) (object.Value, error) {
		return t.NewMappingProxy(rosterOf(t, self.AsType()).byName.Value()), nil
	})
	b.Method("__dir__", "def ", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		r := rosterOf(t, self.AsType())
		all, err := t.Dir(r.dataType.Value())
		if err == nil {
			err = all.ExactList().Extend(t, r.names.Value())
		}
		if err != nil {
			return object.Nil, err
		}
		dunders := []string{
			"__class__", "__contains__", "__doc__", "__getitem__", "__init_subclass__", "__iter__", "__len__", "__members__",
			"__module__", "__name__", "__qualname__",
		}
		if class := self.AsType(); memberConstructor(class, class.Own(nameNewMember)) != object.ObjectType.Own(nameNew) {
			dunders = append(dunders, nameNew.String())
		}
		return publicNames(t, all, r.dataType, func(*object.Str) bool { return true }, dunders...)
	})
}

// hideFromClass keeps one of Enum's attributes for the members alone.
func hideFromClass(b *object.TypeBuilder, name *object.Str) {
	b.Property(name.String(), func(t *object.Thread, self object.Value) (object.Value, error) {
		attribute := self.AsType().Lookup(name)
		if attribute.IsNil() || attribute == enumType.Own(name) {
			return object.Nil, t.Raisef(object.AttributeError, "%r has no attribute '%s'", self, name.String())
		}
		return t.BindAttr(attribute, object.Nil, self.AsType())
	}, func(t *object.Thread, self, value object.Value) error {
		return t.SetClassAttr(self.AsType(), name, value)
	})
}

func setClassAttr(t *object.Thread, self object.Value, name *object.Str, value object.Value) error {
	switch {
	case rosterOf(t, self.AsType()).byName.GetStr(name).IsNil():
		return object.TypeSetAttr(t, self, name, value)
	case value.IsNil():
		return t.Raisef(object.AttributeError, "'%s' cannot delete member %r.", self.AsType().Name(), name.Value())
	}
	return t.Raisef(object.AttributeError, "cannot reassign member %r", name.Value())
}

func contains(t *object.Thread, self, value object.Value) (bool, error) {
	class := self.AsType()
	if value.Is(class) {
		return true, nil
	}
	if class.IsSubtype(flagType) {
		member, err := t.CallMethod(self, nameMissing, value)
		if object.Catch(err, object.ValueError) == nil {
			return err == nil && member.Is(class), err
		}
	}
	member, err := rosterOf(t, class).find(t, value)
	return !member.IsNil(), err
}

// The parameters of callClass.
const (
	callValue = iota + 1
	callNames
	callModule
	callQualName
	callType
	callStart
	callBoundary
	callValues
)

// callClass looks a member up, or else is the functional API, which makes a subclass.
func callClass(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	class := a[0].AsType()
	switch hasMembers := rosterOf(t, class).byName.Len() > 0; {
	case hasMembers && a[callNames].IsNil():
		return lookUp(t, class, a[callValue])
	case hasMembers:
		return lookUp(t, class, t.NewTuple(slices.Concat(a[callValue:callModule], a[callValues:])...))
	case a[callNames].IsNil() && a[callType].IsAbsent():
		return object.Nil, t.Raisef(object.TypeError, "%r has no members; specify `names=()` if you meant to create a new, empty, enum", a[0])
	}
	name, err := t.StrArg(a[callValue], "type.__new__() argument 1")
	if err != nil {
		return object.Nil, err
	}
	bases, keywords := a[:1], t.NewDict()
	if !a[callType].IsAbsent() {
		bases = []object.Value{a[callType], a[0]}
	}
	if !a[callBoundary].IsAbsent() {
		keywords.SetStr(t, object.Intern("boundary"), a[callBoundary])
	}
	return t.NewClass(name, bases, keywords, func(namespace object.Value) error {
		for i, attribute := range [...]string{"__module__", "__qualname__"} {
			if value := a[callModule+i]; !value.IsAbsent() {
				if err := t.SetItem(namespace, t.NewStr(attribute), value); err != nil {
					return err
				}
			}
		}
		return fillMembers(t, class, namespace, a[callNames], a[callStart].Or(object.Int(1)))
	})
}

// splitNames returns a list of the names in a string that separates them by commas or spaces.
func splitNames(t *object.Thread, text *object.Str) (object.Value, error) {
	names := t.NewList()
	for name := range strings.FieldsFuncSeq(text.String(), func(r rune) bool { return r == ',' || r <= ' ' }) {
		if err := names.Append(t, t.NewStr(name)); err != nil {
			return object.Nil, err
		}
	}
	return names.Value(), t.Tick(text.Len())
}

func fillMembers(t *object.Thread, base *object.Type, namespace, names, start object.Value) (err error) {
	if names.IsAbsent() {
		return nil
	}
	if names.AsStr() != nil {
		if names, err = splitNames(t, names.AsStr()); err != nil {
			return err
		}
	}
	isSequence, values := names.Is(object.ListType) || names.AsTuple() != nil, t.NewList()
	return t.Iterate(names, func(item object.Value) (err error) {
		pair := []object.Value{item, object.Nil}
		switch {
		case item.AsStr() == nil:
			pair, err = t.Unpack(item, 2)
		case !isSequence:
			pair[1], err = t.GetItem(names, item)
		default:
			pair[1], err = t.CallMethod(base.Value(), nameGenerate, item, start, object.Int(len(values.Items)), t.NewList(values.Items...).Value())
		}
		if err != nil {
			return err
		}
		name, value := pair[0], pair[1]
		if _, err := t.GatedName(name); err != nil {
			return err
		}
		if err := values.Append(t, value); err != nil {
			return err
		}
		return t.SetItem(namespace, name, value)
	})
}

// The classes from which other modules derive enums that all runs share. Such an enum has no roster,
// so its metaclass must list its members.
var (
	IntEnum, IntFlag = intEnumType, intFlagType
	SharedMeta       = object.NewType("enum.EnumType", sharedMetaClass{}, metaType)
)

type sharedMetaClass struct{}

func (sharedMetaClass) Define(b *object.TypeBuilder) {
	b.BareName()
	b.Call = object.TypeType.Slots().Call
	b.Const("__dir__", object.TypeType.Own(object.Intern("__dir__")))
	b.Contains = func(t *object.Thread, self, item object.Value) (bool, error) {
		_, err := t.Call(self, item)
		if object.Catch(err, object.ValueError) != nil {
			return false, nil
		}
		return err == nil, err
	}
	b.Getter("__members__", func(t *object.Thread, self object.Value) (object.Value, error) {
		members := t.NewDict()
		for name, member := range self.AsType().Namespace().All() {
			if member.Type() == self.AsType() {
				members.SetStr(t, name.AsStr(), member)
			}
		}
		return t.NewMappingProxy(members.Value()), nil
	})
}
