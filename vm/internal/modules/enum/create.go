package enum

import (
	"slices"

	"github.com/capy/capy/vm/internal/object"
)

var (
	nameIgnore    = object.Intern("_ignore_")
	nameOrder     = object.Intern("_order_")
	nameOwner     = object.Intern("__objclass__")
	nameSortOrder = object.Intern("_sort_order_")
)

// newClass is EnumType.__new__.
func newClass(t *object.Thread, meta object.Value, a []object.Value) (object.Value, error) {
	s, err := bodyOf(t, a[2])
	if err != nil {
		return object.Nil, err
	}
	if a[0].AsStr() == nil || a[1].AsTuple() == nil {
		return object.Nil, t.TypeErrorf("a class needs a str and a tuple of bases")
	}
	parent, r, err := inherit(t, a[0], a[1].AsTuple().Items(), a[3])
	if err != nil {
		return object.Nil, err
	}
	namespace, err := s.namespace(t, a[2].AsDict(), r)
	if err != nil {
		return object.Nil, err
	}
	order := t.Hold(namespace.DeleteStr(nameOrder))
	made, err := t.CallInherited(metaType, meta, nameNew, []object.Value{meta, a[0], a[1], namespace.Value()}, a[4].ExactDict())
	class := t.Hold(made).AsType()
	if class == nil || err != nil {
		return made, err
	}
	object.Attach(class, r)
	if err := restoreMethods(t, class, parent, r.dataType); err != nil {
		return object.Nil, err
	}
	if err := settleConstructor(t, class); err != nil {
		return object.Nil, err
	}
	return class.Value(), r.checkOrder(t, order)
}

// inherit returns the enum among bases, which must come last, and the new class's empty roster.
func inherit(t *object.Thread, name object.Value, bases []object.Value, boundary object.Value) (*object.Type, *roster, error) {
	if len(bases) == 0 {
		return enumType, newRoster(t, object.ObjectType), nil
	}
	if !bases[len(bases)-1].Is(metaType) {
		return nil, nil, t.TypeErrorf("new enumerations should be created as `EnumName([mixin_type, ...] [data_type,] enum_type)`")
	}
	parent := bases[len(bases)-1].AsType()
	r := newRoster(t, object.ObjectType)
	for _, base := range bases {
		switch found := dataTypeOf(t, base.AsType()); {
		case found == object.ObjectType || found == r.dataType:
		case r.dataType != object.ObjectType:
			return nil, nil, t.Raisef(object.TypeError, "too many data types for %r: {%r, %r}", name, r.dataType.Value(), found.Value())
		default:
			r.dataType = found
		}
	}
	if r.dataType == object.ObjectType && slices.Contains(bases, reprEnumType.Value()) {
		return nil, nil, t.TypeErrorf("ReprEnum subclasses must be mixed with a data type (i.e. int, str, float, etc.)")
	}
	r.boundary = rosterOf(t, parent).boundary
	if s := boundary.AsStr(); s != nil {
		r.boundary = s.String()
	}
	return parent, r, nil
}

// dataTypeOf returns the class of values that base brings, or object. base may be nil.
func dataTypeOf(t *object.Thread, base *object.Type) *object.Type {
	switch {
	case base == nil:
	case base.Value().Is(metaType):
		return rosterOf(t, base).dataType
	case base.Lookup(nameNew) != object.ObjectType.Own(nameNew) || !base.Lookup(nameDataclassFields).IsNil():
		return base
	}
	return object.ObjectType
}

// namespace returns the attributes of the class, with a seed for each member.
func (s *body) namespace(t *object.Thread, assigned *object.Dict, r *roster) (*object.Dict, error) {
	namespace, err := assigned.Copy(t)
	if err != nil {
		return nil, err
	}
	namespace.DeleteStr(nameIgnore)
	if generate := namespace.GetStr(nameGenerate); generate.Kind() == object.KindFunction {
		namespace.SetStr(t, nameGenerate, t.NewStaticMethod(generate))
	}
	for name := range s.ignored.All() {
		if _, err := namespace.Delete(t, name); err != nil {
			return nil, err
		}
	}
	for key := range s.members.All() {
		name := key.AsStr()
		if name.String() == "mro" || name.Len() == 0 {
			return nil, t.Raisef(object.ValueError, "invalid enum member name(s) %r", key)
		}
		if value := namespace.GetStr(name); !value.IsNil() {
			namespace.SetStr(t, name, t.New(&seed{roster: r, name: name, value: value}))
		}
	}
	for i, value := range [...]object.Value{r.names.Value(), r.byName.Value(), r.byValue.Value(), r.dataType.Value()} {
		namespace.SetStr(t, object.Intern([...]string{"_member_names_", "_member_map_", "_value2member_map_", "_member_type_"}[i]), value)
	}
	return namespace, t.Tick(4 * namespace.Len())
}

// restoreMethods gives class the methods of its enum where its data type's would hide them.
func restoreMethods(t *object.Thread, class, parent, dataType *object.Type) error {
	if dataType == object.ObjectType {
		return nil
	}
	names := []*object.Str{nameRepr, nameStr, nameFormat}
	if slices.Contains(class.Bases(), reprEnumType) {
		names = names[:1]
		if err := keepDataText(t, class, dataType); err != nil {
			return err
		}
	}
	if class.IsSubtype(flagType) {
		for _, operator := range [...]string{"__or__", "__and__", "__xor__", "__ror__", "__rand__", "__rxor__", "__invert__"} {
			names = append(names, object.Intern(operator))
		}
	}
	for _, name := range names {
		found, own := class.Lookup(name), parent.Lookup(name)
		if class.Own(name).IsNil() && found == dataType.Lookup(name) && found != own && !own.IsNil() {
			if err := t.SetClassAttr(class, name, own); err != nil {
				return err
			}
		}
	}
	return nil
}

func keepDataText(t *object.Thread, class, dataType *object.Type) error {
	for _, name := range [...]*object.Str{nameStr, nameFormat} {
		method := dataType.Lookup(name)
		if method == object.ObjectType.Own(nameStr) {
			method = dataType.Lookup(nameRepr)
		}
		if class.Own(name).IsNil() {
			if err := t.SetClassAttr(class, name, method); err != nil {
				return err
			}
		}
	}
	return nil
}

// checkOrder compares the members with _order_, which may be Nil, and may name aliases.
func (r *roster) checkOrder(t *object.Thread, order object.Value) (err error) {
	if order.IsNil() {
		return nil
	}
	if order.AsStr() != nil {
		if order, err = splitNames(t, order.AsStr()); err != nil {
			return err
		}
	}
	expected := t.NewList()
	err = t.Iterate(order, func(name object.Value) error {
		if name.AsStr() != nil && !r.byName.GetStr(name.AsStr()).IsNil() {
			if isCanonical, err := t.Contains(r.names.Value(), name); !isCanonical || err != nil {
				return err
			}
		}
		return expected.Append(t, name)
	})
	if err != nil {
		return err
	}
	if same, err := t.Equal(r.names.Value(), expected.Value()); same || err != nil {
		return err
	}
	return t.Raisef(object.TypeError, "member order does not match _order_:\n  %r\n  %r", r.names.Value(), expected.Value())
}

// seed stands for a member in a class's namespace. It turns into the member in
// __set_name__, so that __init_subclass__ sees the finished class.
type seed struct {
	object.Header
	roster *roster
	name   *object.Str
	value  object.Value
}

var seedType = object.NewType("enum._proto_member", seedClass{})

func (*seed) Type() *object.Type { return seedType }

type seedClass struct{}

func (seedClass) Define(b *object.TypeBuilder) {
	b.NoConstructor()
	b.Method("__set_name__", "def owner, name", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		s := object.Self[*seed](self)
		if class := a[0].AsType(); class != nil && a[0].Is(metaType) && object.Attach(class, s.roster) {
			return object.None, s.grow(t, class)
		}
		return object.None, nil
	})
}

func (s *seed) grow(t *object.Thread, class *object.Type) error {
	args := object.SubscriptItems(s.value)
	if s.roster.dataType == object.TupleType {
		args = []object.Value{t.NewTuple(args...)}
	}
	member, err := s.allocate(t, class, args)
	if err != nil {
		return err
	}
	if err := t.SetOwnAttr(member, nameName, s.name.Value()); err != nil {
		return err
	}
	if err := t.SetOwnAttr(member, nameOwner, class.Value()); err != nil {
		return err
	}
	if _, err := t.CallSpecial(member, nameInit, args...); err != nil {
		return err
	}
	if err := t.SetOwnAttr(member, nameSortOrder, object.Int(len(s.roster.names.Items))); err != nil {
		return err
	}
	return s.enrol(t, class, member)
}

// allocate returns a held member that has its _value_.
func (s *seed) allocate(t *object.Thread, class *object.Type, args []object.Value) (object.Value, error) {
	constructor, given := memberConstructor(class, class.Own(nameNew)), args
	if constructor == object.ObjectType.Own(nameNew) {
		given = nil
	}
	constructor, err := t.BindAttr(constructor, object.Nil, class)
	if err != nil {
		return object.Nil, err
	}
	member, err := t.InvokeTrusted(constructor, class.Value(), given, nil)
	if err != nil || !t.Hold(member).OwnAttr(nameValue).IsNil() {
		return member, err
	}
	value := s.value
	if dataType := s.roster.dataType; dataType != object.ObjectType {
		if value, err = t.Call(dataType.Value(), args...); err != nil {
			if cause := object.Catch(err, object.ExceptionType); cause != nil {
				err = t.NewException(object.TypeError, t.NewStr("_value_ not set in __new__, unable to create it")).From(cause)
			}
			return object.Nil, err
		}
	}
	return member, t.SetOwnAttr(member, nameValue, value)
}

// enrol adds member, or makes its name an alias if its value is taken.
func (s *seed) enrol(t *object.Thread, class *object.Type, member object.Value) error {
	r := s.roster
	value, err := valueOf(t, member)
	if err != nil {
		return err
	}
	holder, err := r.find(t, value)
	if err != nil {
		return err
	}
	if holder.IsNil() {
		if err := r.addValue(t, value, member); err != nil {
			return err
		}
		if !class.IsSubtype(flagType) || r.addBits(t, value) {
			if err := r.names.Append(t, s.name.Value()); err != nil {
				return err
			}
		}
	}
	return r.addName(t, class, s.name, holder.Or(member))
}
