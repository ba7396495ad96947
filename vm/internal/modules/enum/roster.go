package enum

import (
	"math/big"

	"github.com/capy/capy/vm/internal/object"
)

// roster is the members of one class. A script can reach and change its list
// and its first two dicts, so they may hold anything.
type roster struct {
	object.Header
	// names has the canonical names in order, and byName the aliases too.
	names           *object.List
	byName, byValue *object.Dict
	// unhashable holds each value that byValue cannot, followed by its member.
	unhashable *object.List
	dataType   *object.Type
	// For flags: what to do with unknown bits, the bits of all members, and those of the canonical ones.
	boundary      string
	mask, singles big.Int
}

func newRoster(t *object.Thread, dataType *object.Type) *roster {
	r := &roster{names: t.NewList(), byName: t.NewDict(), byValue: t.NewDict(), unhashable: t.NewList(), dataType: dataType, boundary: strict}
	t.New(r)
	return r
}

// rosterOf returns the roster of class, which is a new and empty one for a builtin class.
func rosterOf(t *object.Thread, class *object.Type) *roster {
	if r, ok := object.Attached[*roster](class); ok {
		return r
	}
	r := newRoster(t, object.ObjectType)
	switch class {
	case intFlagType:
		r.dataType, r.boundary = object.IntType, keep
	case intEnumType:
		r.dataType = object.IntType
	case strEnumType:
		r.dataType = object.StrType
	}
	return r
}

func (*roster) Type() *object.Type { return object.ObjectType }

func (r *roster) Walk(w *object.Walker) {
	w.Bytes(r.mask.BitLen() / 4)
	w.Fields()
}

// find returns the member that has value, or Nil.
func (r *roster) find(t *object.Thread, value object.Value) (object.Value, error) {
	member, err := r.byValue.Get(t, value)
	if object.Catch(err, object.TypeError) == nil {
		return member, err
	}
	for i := 0; i < len(r.unhashable.Items); i += 2 {
		if same, err := t.Equal(r.unhashable.Items[i], value); same || err != nil {
			return r.unhashable.Items[i+1], err
		}
	}
	for known, member := range r.byValue.All() { // a set equals a frozenset, for one
		if same, err := t.Equal(known, value); same || err != nil {
			return member, err
		}
	}
	return object.Nil, t.Tick(len(r.unhashable.Items) + r.byValue.Len())
}

func (r *roster) addValue(t *object.Thread, value, member object.Value) error {
	err := r.byValue.Set(t, value, member)
	if object.Catch(err, object.TypeError) != nil {
		return r.unhashable.AppendAll(t, []object.Value{value, member})
	}
	return err
}

// addName makes member an attribute of class. Where that would hide a method or
// property from the members, it is seen only on the class.
func (r *roster) addName(t *object.Thread, class *object.Type, name *object.Str, member object.Value) error {
	if holder := r.byName.GetStr(name); holder == member {
		return nil
	} else if !holder.IsNil() {
		return t.Raisef(object.NameError, "%r is already bound: %r", name.Value(), holder)
	}
	attribute := member
	for _, base := range class.MRO()[1:] {
		if hidden := base.Own(name); !hidden.IsNil() && isDescriptor(hidden) {
			attribute = t.New(&property{member: member, inner: hidden, name: name.Value()})
			break
		}
	}
	r.byName.SetStr(t, name, member)
	return t.SetClassAttr(class, name, attribute)
}

// members returns a held list of the canonical members.
func (r *roster) members(t *object.Thread) (*object.List, error) {
	members, err := t.Collect(r.names.Value())
	for i := 0; err == nil && i < len(members.Items); i++ {
		members.Items[i], err = t.GetItem(r.byName.Value(), members.Items[i])
	}
	return members, err
}

// lookUp returns class(value).
func lookUp(t *object.Thread, class *object.Type, value object.Value) (object.Value, error) {
	if value.Type() == class {
		return value, nil
	}
	r := rosterOf(t, class)
	if member, err := r.find(t, value); !member.IsNil() || err != nil {
		return member, err
	}
	member, failure := t.CallMethod(class.Value(), nameMissing, value)
	if failure == nil && (member.Is(class) || r.boundary == eject && member.IsInteger()) {
		return member, nil
	}
	raised, isException := failure.(*object.Exception)
	if failure != nil && (!isException || object.Catch(failure, object.ValueError) != nil) {
		return object.Nil, failure
	}
	invalid := t.Raisef(object.ValueError, "%r is not a valid %s", value, class.QualifiedName())
	if failure == nil && member.IsNone() {
		return object.Nil, invalid
	}
	if failure == nil {
		failure = t.Raisef(object.TypeError, "error in %s._missing_: returned %r instead of None or a valid member", class.Name(), member)
		raised, _ = failure.(*object.Exception)
	}
	if raised != nil {
		raised.Context = object.Catch(invalid, object.ValueError)
	}
	return object.Nil, failure
}
