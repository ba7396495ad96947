// Package enum is the enum module.
//
// A member is an ordinary instance with the attributes _name_ and _value_, and
// a class's members are in a roster that is attached to it.
package enum

import "github.com/capy/capy/vm/internal/object"

// Module is enum.
var Module = object.NewModule("enum", define)

var (
	metaType     = object.NewType("enum.EnumType", metaClass{}, object.TypeType)
	enumType     = object.NewType("enum.Enum", enumClass{}).WithMetaclass(metaType)
	reprEnumType = object.NewType("enum.ReprEnum", reprEnumClass{}, enumType)
	intEnumType  = object.NewType("enum.IntEnum", intEnumClass{}, object.IntType, reprEnumType)
	strEnumType  = object.NewType("enum.StrEnum", strEnumClass{}, object.StrType, reprEnumType)
	flagType     = object.NewType("enum.Flag", flagClass{}, enumType)
	intFlagType  = object.NewType("enum.IntFlag", intFlagClass{}, object.IntType, reprEnumType, flagType)
)

var (
	nameFormat   = object.Intern("__format__")
	nameGenerate = object.Intern("_generate_next_value_")
	nameInit     = object.Intern("__init__")
	nameMissing  = object.Intern("_missing_")
	nameName     = object.Intern("_name_")
	nameNew      = object.Intern("__new__")
	nameRepr     = object.Intern("__repr__")
	nameStr      = object.Intern("__str__")
	nameValue    = object.Intern("_value_")
)

func define(b *object.ModuleBuilder) {
	b.Types(metaType, enumType, reprEnumType, intEnumType, strEnumType, flagType, intFlagType,
		bodyType, autoType, memberType, nonmemberType, propertyType)
	b.Const("EnumMeta", metaType.Value())
	b.Const("DynamicClassAttribute", propertyType.Value())
	defineChoices(b, "FlagBoundary", strict, "STRICT", conform, "CONFORM", eject, "EJECT", keep, "KEEP")
	defineChoices(b, "EnumCheck", continuous, "CONTINUOUS", namedFlags, "NAMED_FLAGS", uniqueValues, "UNIQUE")
	defineChecks(b)
	defineGlobalStyle(b)
}

// defineChoices adds a StrEnum and its members, from pairs of a value and a name.
func defineChoices(b *object.ModuleBuilder, class string, pairs ...string) {
	b.PerRun(class, func(t *object.Thread) (object.Value, error) {
		members := t.NewDict()
		for i := 0; i < len(pairs); i += 2 {
			members.SetStr(t, object.Intern(pairs[i+1]), t.NewStr(pairs[i]))
		}
		return t.Invoke(strEnumType.Value(), []object.Value{t.NewStr(class), members.Value(), t.NewStr("enum")},
			[]*object.Str{object.Intern("module")})
	})
	for i := 1; i < len(pairs); i += 2 {
		b.PerRun(pairs[i], func(t *object.Thread) (object.Value, error) {
			choices, err := moduleMember(t, class)
			if err != nil {
				return object.Nil, err
			}
			return t.GetAttr(choices, object.Intern(pairs[i]))
		})
	}
}

// moduleMember returns a member of this module as the run has it.
func moduleMember(t *object.Thread, name string) (object.Value, error) {
	module, err := t.Import("enum")
	if err != nil {
		return object.Nil, err
	}
	return t.GetAttr(module, object.Intern(name))
}

// nameOf returns a member's name, which is None for some flags.
func nameOf(member object.Value) object.Value { return member.OwnAttr(nameName).Or(object.None) }

func valueOf(t *object.Thread, member object.Value) (object.Value, error) {
	if value := member.OwnAttr(nameValue); !value.IsNil() {
		return value, nil
	}
	return t.GetAttr(member, nameValue)
}

type enumClass struct{}

func (enumClass) Define(b *object.TypeBuilder) {
	defineLookUp(b)
	b.WrittenInPython()
	b.Init(object.AnyArguments, func(*object.Thread, object.Value, []object.Value) error { return nil })
	defineReadOnly(b, "name", func(t *object.Thread, self object.Value) (object.Value, error) {
		if name := self.OwnAttr(nameName); !name.IsNil() {
			return name, nil
		}
		return t.GetAttr(self, nameName)
	})
	defineReadOnly(b, "value", valueOf)
	b.Repr, b.Format = memberRepr, formatAsStr
	b.Str = func(t *object.Thread, self object.Value) (object.Value, error) {
		return t.Sprintf("%s.%s", self.Type().Name(), nameOf(self))
	}
	b.Hash = func(t *object.Thread, self object.Value) (int64, error) { return t.Hash(nameOf(self)) }
	b.StaticMethod(nameGenerate.String(), generateSignature, nextInteger)
	b.ClassMethod(nameMissing.String(), "def value", func(*object.Thread, object.Value, []object.Value) (object.Value, error) {
		return object.None, nil
	})
	b.CopiesAsItself()
	b.Method("__reduce_ex__", "def proto", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		value, err := valueOf(t, self)
		return t.NewTuple(self.Type().Value(), t.NewTuple(value)), err
	})
	b.Method("__dir__", "def ", memberDir)
	b.Method("_add_alias_", "def name", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		name, err := t.GatedName(a[0])
		if err != nil {
			return object.Nil, err
		}
		return object.None, rosterOf(t, self.Type()).addName(t, self.Type(), name, self)
	})
	b.Method("_add_value_alias_", "def value", addValueAlias)
}

func defineReadOnly(b *object.TypeBuilder, name string, get object.UnaryFunc) {
	b.Property(name, get, func(t *object.Thread, _, value object.Value) error {
		return cannotChange(t, enumType, object.Intern(name).Value(), value)
	})
}

// cannotChange is the error for setting an attribute to value, or for deleting it if that is Nil.
func cannotChange(t *object.Thread, class *object.Type, name, value object.Value) error {
	verb := "set"
	if value.IsNil() {
		verb = "delete"
	}
	return t.Raisef(object.AttributeError, "<enum '%s'> cannot %s attribute %r", class.Name(), verb, name)
}

var nameDataclassFields = object.Intern("__dataclass_fields__")

func memberRepr(t *object.Thread, self object.Value) (object.Value, error) {
	value, err := valueOf(t, self)
	if err != nil {
		return object.Nil, err
	}
	shown, err := t.Repr(value)
	if err != nil {
		return object.Nil, err
	}
	text := shown.String()
	// Of a dataclass that is mixed in, only the fields are shown.
	if class := value.Type(); self.Is(class) && !class.Lookup(nameDataclassFields).IsNil() && class.Lookup(nameRepr).AsBuiltin() != nil {
		if start := len(class.QualifiedName()) + 1; start < len(text) && text[start-1] == '(' && text[len(text)-1] == ')' {
			text = text[start : len(text)-1]
		}
	}
	if nameOf(self).IsNone() {
		return t.Sprintf("<%s: %s>", self.Type().Name(), text)
	}
	return t.Sprintf("<%s.%s: %s>", self.Type().Name(), nameOf(self), text)
}

func formatAsStr(t *object.Thread, self object.Value, spec *object.Str) (object.Value, error) {
	s, err := t.ToStr(self)
	if err != nil {
		return object.Nil, err
	}
	return object.StrType.Slots().Format(t, s.Value(), spec)
}

func memberDir(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
	all, err := t.InvokeTrusted(object.ObjectType.Own(object.Intern("__dir__")), self, nil, nil)
	if err != nil {
		return object.Nil, err
	}
	r := rosterOf(t, self.Type())
	if r.dataType != object.ObjectType {
		return all, nil
	}
	return publicNames(t, all, r.dataType, func(name *object.Str) bool {
		return r.byName.GetStr(name).IsNil() || self.Type().Lookup(name).Or(object.None).Is(propertyType)
	}, "__class__", "__doc__", "__eq__", "__hash__", "__module__")
}

// publicNames returns a set of extras, of the names that dataType has, and of
// those in all that are public and pass keep.
func publicNames(t *object.Thread, all object.Value, dataType *object.Type, keep func(*object.Str) bool, extras ...string) (object.Value, error) {
	names := t.NewSet()
	for _, extra := range extras {
		if err := names.Add(t, t.NewStr(extra)); err != nil {
			return object.Nil, err
		}
	}
	return names.Value(), t.Iterate(all, func(item object.Value) error {
		name := item.AsStr()
		if name == nil || name.Len() == 0 {
			return nil
		}
		if name.At(0) != '_' && keep(name) || dataType != object.ObjectType && !dataType.Lookup(name).IsNil() {
			return names.Add(t, item)
		}
		return nil
	})
}

func addValueAlias(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
	r := rosterOf(t, self.Type())
	switch holder, err := r.find(t, a[0]); {
	case err != nil:
		return object.Nil, err
	case !holder.IsNil() && holder != self:
		return object.Nil, t.Raisef(object.ValueError, "%r is already bound: %r", a[0], holder)
	}
	return object.None, r.addValue(t, a[0], self)
}

const generateSignature = "def name, start, count, last_values"

// greatest returns the greatest of the values so far, or Nil if there are none.
func greatest(t *object.Thread, values object.Value) (best object.Value, err error) {
	err = t.Iterate(values, func(value object.Value) (err error) {
		isLess := best.IsNil()
		if !isLess {
			isLess, err = t.Less(best, value)
		}
		if isLess {
			best = value
		}
		return err
	})
	if object.Catch(err, object.TypeError) != nil {
		err = t.TypeErrorf("unable to sort non-numeric values")
	}
	return best, err
}

func nextInteger(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	last, err := greatest(t, a[3])
	if last.IsNil() || err != nil {
		return a[1], err
	}
	next, err := t.Binary(object.OpAdd, last, object.Int(1))
	if object.Catch(err, object.TypeError) != nil {
		err = t.Raisef(object.TypeError, "unable to increment %r", last)
	}
	return next, err
}

type reprEnumClass struct{}

func (reprEnumClass) Define(b *object.TypeBuilder) { b.BareName() }

// defineReprEnum keeps the text of the data type for str and format, and only repr an enum's.
func defineReprEnum(b *object.TypeBuilder, dataType *object.Type) {
	b.BareName()
	b.Repr, b.Str, b.Format = memberRepr, dataType.Slots().Repr, dataType.Slots().Format
	if dataType == object.StrType {
		b.Str = func(_ *object.Thread, self object.Value) (object.Value, error) { return self.Unwrap(), nil }
	}
}

type intEnumClass struct{}

func (intEnumClass) Define(b *object.TypeBuilder) {
	defineReprEnum(b, object.IntType)
	defineLookUp(b)
}

type strEnumClass struct{}

func (strEnumClass) Define(b *object.TypeBuilder) {
	defineReprEnum(b, object.StrType)
	b.Const(nameNewMember.String(), b.PlainNew("def *values", newStrMember).Value())
	defineLookUp(b)
	b.StaticMethod(nameGenerate.String(), generateSignature, func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		return t.CallMethod(a[0], object.Intern("lower"))
	})
}

func newStrMember(t *object.Thread, class object.Value, values []object.Value) (object.Value, error) {
	switch {
	case len(values) > 3:
		return object.Nil, t.Raisef(object.TypeError, "too many arguments for str(): %r", t.NewTuple(values...))
	case len(values) == 1 && values[0].AsStr() == nil:
		return object.Nil, t.Raisef(object.TypeError, "%r is not a string", values[0])
	case len(values) > 1 && values[1].AsStr() == nil:
		return object.Nil, t.Raisef(object.TypeError, "encoding must be a string, not %r", values[1])
	case len(values) > 2 && values[2].AsStr() == nil:
		return object.Nil, t.Raisef(object.TypeError, "errors must be a string, not %r", values[2])
	}
	text, err := t.Construct(object.StrType, values, nil)
	if err != nil {
		return object.Nil, err
	}
	member := t.Wrap(class.AsType(), text.Unwrap())
	return member, t.SetOwnAttr(member, nameValue, text)
}
