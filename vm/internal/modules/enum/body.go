package enum

import (
	"slices"
	"strings"

	"github.com/capy/capy/vm/internal/object"
)

var (
	bodyType      = object.NewType("enum.EnumDict", bodyClass{}, object.DictType)
	autoType      = object.NewType("enum.auto", wrapperClass{"def value="})
	memberType    = object.NewType("enum.member", wrapperClass{"def value"})
	nonmemberType = object.NewType("enum.nonmember", wrapperClass{"def value"})

	nameWrapped = object.Intern("value")
	nameState   = object.Intern("_state")
)

// wrapperClass defines a class whose instances mark a value in a class body.
type wrapperClass struct{ signature string }

func (c wrapperClass) Define(b *object.TypeBuilder) {
	b.WrittenInPython()
	b.Init(c.signature, func(t *object.Thread, self object.Value, a []object.Value) error {
		if a[0].IsNil() {
			return nil
		}
		return t.SetOwnAttr(self, nameWrapped, a[0])
	})
	if b.Class() == autoType {
		b.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
			if value := self.OwnAttr(nameWrapped); !value.IsNil() {
				return t.Sprintf("auto(%r)", value)
			}
			return t.NewStr("auto(_auto_null)"), nil
		}
	}
}

// body is what an EnumDict has learnt from the assignments of a class body.
type body struct {
	object.Header
	className string
	// members has the names of the members as its keys.
	members, ignored *object.Dict
	values           *object.List
	generate         object.Value
	usedAuto         bool
}

var bodyStateType = object.NewOpaqueType("enum._EnumState")

func (*body) Type() *object.Type { return bodyStateType }

func (s *body) Walk(w *object.Walker) {
	w.Bytes(len(s.className))
	w.Fields()
}

func bodyOf(t *object.Thread, namespace object.Value) (*body, error) {
	if s, ok := object.As[*body](namespace.OwnAttr(nameState)); ok {
		return s, nil
	}
	if !namespace.Is(bodyType) {
		return nil, t.NoAttribute(namespace, object.Intern("_member_names"))
	}
	s := &body{members: t.NewDict(), ignored: t.NewDict(), values: t.NewList(), generate: enumType.Own(nameGenerate)}
	return s, t.SetOwnAttr(namespace, nameState, t.New(s))
}

type bodyClass struct{}

func (bodyClass) Define(b *object.TypeBuilder) {
	b.WrittenInPython()
	b.Init("def cls_name=", func(t *object.Thread, self object.Value, a []object.Value) error {
		s, err := bodyOf(t, self)
		if name := a[0].AsStr(); name != nil && err == nil {
			s.className = name.String()
		}
		return err
	})
	b.SetItem = assign
	memberNames := func(t *object.Thread, self object.Value) (object.Value, error) {
		s, err := bodyOf(t, self)
		if err != nil {
			return object.Nil, err
		}
		return t.Construct(object.ListType, []object.Value{s.members.Value()}, nil)
	}
	b.Getter("member_names", memberNames)
	b.Getter("_member_names", memberNames)
	b.Method("update", "def members, **more_members", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		for _, source := range a[:2] { // one after the other, so that a name in both is refused
			all, err := t.Call(object.DictType.Value(), source.Or(object.EmptyTuple))
			if err != nil {
				return object.Nil, err
			}
			for key, value := range t.Hold(all).ExactDict().All() {
				if err := t.SetItem(self, key, value); err != nil {
					return object.Nil, err
				}
			}
		}
		return object.None, nil
	})
}

// prepare is EnumType.__prepare__.
func prepare(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	bases := object.SubscriptItems(a[1])
	for _, base := range bases {
		if base.AsType() == nil {
			return object.Nil, t.TypeErrorf("bases must be types")
		}
		for _, ancestor := range base.AsType().MRO() {
			if r, ok := object.Attached[*roster](ancestor); ok && len(r.names.Items) > 0 {
				return object.Nil, t.Raisef(object.TypeError, "<enum %r> cannot extend %r", a[0], ancestor.Value())
			}
		}
	}
	namespace, err := t.Call(bodyType.Value(), a[0])
	if err != nil {
		return object.Nil, err
	}
	s, err := bodyOf(t, t.Hold(namespace))
	if err == nil && len(bases) > 0 && bases[len(bases)-1].Is(metaType) {
		s.generate, err = t.GetAttr(bases[len(bases)-1], nameGenerate)
	}
	return namespace, err
}

func isDescriptor(v object.Value) bool {
	slots := v.Type().Slots()
	return slots.Get != nil || slots.Set != nil || slots.Delete != nil
}

func isSunder(name string) bool {
	n := len(name)
	return n > 2 && name[0] == '_' && name[n-1] == '_' && name[1] != '_' && name[n-2] != '_'
}

// assign is EnumDict.__setitem__.
func assign(t *object.Thread, self, key, value object.Value) error {
	s, err := bodyOf(t, self)
	if err != nil {
		return err
	}
	name, err := t.AttrName(key)
	if err != nil {
		return err
	}
	switch text := name.String(); {
	case name.IsDunder() || s.isPrivate(text):
	case isSunder(text):
		err = s.configure(t, name, value)
	case !s.members.GetStr(name).IsNil():
		err = redefinition(t, self, name)
	case !s.ignored.GetStr(name).IsNil():
	case value.Is(nonmemberType):
		value, err = t.GetAttr(value, nameWrapped)
	case isDescriptor(value) || s.isNestedClass(t, value):
	case !self.AsDict().GetStr(name).IsNil():
		err = redefinition(t, self, name)
	default:
		value, err = s.addMember(t, name, value)
	}
	if err != nil {
		return err
	}
	return self.AsDict().Set(t, key, value)
}

func redefinition(t *object.Thread, namespace object.Value, name *object.Str) error {
	return t.Raisef(object.TypeError, "%r already defined as %r", name.Value(), namespace.AsDict().GetStr(name).Or(object.None))
}

// isPrivate and isNestedClass join no texts, since they run for each member and a script chooses the class's name.
func (s *body) isPrivate(name string) bool {
	rest, found := strings.CutPrefix(name, "_")
	return found && strings.HasPrefix(rest, s.className) && strings.HasPrefix(rest[len(s.className):], "__")
}

func (s *body) isNestedClass(t *object.Thread, v object.Value) bool {
	class := v.AsType()
	if class == nil {
		return false
	}
	rest := class.QualifiedName()
	t.Spend(len(rest) >> 4)
	for _, part := range [...]string{class.Name(), ".", s.className} {
		var found bool
		if rest, found = strings.CutSuffix(rest, part); !found {
			return false
		}
	}
	return rest == "" || strings.HasSuffix(rest, ".")
}

// configure acts on one of the names with single underscores, which are reserved.
func (s *body) configure(t *object.Thread, name *object.Str, value object.Value) (err error) {
	switch name.String() {
	case "_generate_next_value_":
		if s.usedAuto {
			return t.TypeErrorf("_generate_next_value_ must be defined before members")
		}
		s.generate = value
	case "_ignore_":
		if value.AsStr() != nil {
			if value, err = splitNames(t, value.AsStr()); err != nil {
				return err
			}
		}
		return t.Iterate(value, func(ignored object.Value) error {
			if ignored.AsStr() != nil && !s.members.GetStr(ignored.AsStr()).IsNil() {
				return t.Raisef(object.ValueError, "_ignore_ cannot specify already set names: {%r}", ignored)
			}
			return s.ignored.Set(t, ignored, object.None)
		})
	case "_order_", "_missing_", "_numeric_repr_", "_add_alias_", "_add_value_alias_", "_iter_member_", "_iter_member_by_value_", "_iter_member_by_def_":
	default:
		if !strings.HasPrefix(name.String(), "_repr_") {
			return t.Raisef(object.ValueError, "_sunder_ names, such as %r, are reserved for future Enum use", name.Value())
		}
	}
	return nil
}

// addMember records a member, and returns its value with each auto() filled in.
func (s *body) addMember(t *object.Thread, name *object.Str, value object.Value) (_ object.Value, err error) {
	if value.Is(memberType) {
		if value, err = t.GetAttr(value, nameWrapped); err != nil {
			return object.Nil, err
		}
	}
	isAuto := func(v object.Value) bool {
		t.Spend(1)
		return v.Is(autoType)
	}
	switch tuple := value.AsTuple(); {
	case isAuto(value):
		value, err = s.fillAuto(t, name, value)
	case tuple != nil && slices.ContainsFunc(tuple.Items(), isAuto):
		items := t.NewList(tuple.Items()...).Items
		for i := 0; i < len(items) && err == nil; i++ {
			if isAuto(items[i]) {
				items[i], err = s.fillAuto(t, name, items[i])
			}
		}
		if err == nil {
			value = t.Wrap(value.Type(), t.NewTuple(items...))
		}
	default:
		err = s.values.Append(t, value)
	}
	s.members.SetStr(t, name, object.None)
	return value, err
}

func (s *body) fillAuto(t *object.Thread, name *object.Str, auto object.Value) (value object.Value, err error) {
	if value = auto.OwnAttr(nameWrapped); value.IsNil() {
		s.usedAuto = true
		value, err = t.Call(s.generate, name.Value(), object.Int(1), object.Int(s.members.Len()), t.NewList(s.values.Items...).Value())
		if err == nil {
			err = t.SetOwnAttr(auto, nameWrapped, value)
		}
		if err != nil {
			return object.Nil, err
		}
	}
	return value, s.values.Append(t, value)
}
