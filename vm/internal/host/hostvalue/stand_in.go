package hostvalue

import (
	"slices"
	"strings"

	"github.com/capy/capy/vm/internal/object"
	"github.com/capy/capy/vm/live"
)

// standInType is the first base of each class of the host's, but for exceptions. It does the attributes.
var standInType = object.NewType("host.object", standInClass{})

type standInClass struct{}

func (standInClass) Define(b *object.TypeBuilder) {
	b.Traits(object.StandsIn)
	b.GetAttribute, b.SetAttr = getAttribute, setAttribute
	b.DelAttr = func(t *object.Thread, self object.Value, name *object.Str) error {
		return setAttribute(t, self, name, object.Nil)
	}
	b.Method(object.StandsForName, "class, /", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		if hostClassOf(self.Type()) == nil {
			return object.False, nil
		}
		return isSubclass(t, self.Type(), a[0])
	})
	b.Method(object.AsDataName, "", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		if class := hostClassOf(self.Type()); class == nil || class.isData() {
			return object.None, nil
		}
		return ask(t, live.Copy, "", self)
	})
}

// ask has the host do an operation on the first of args, an instance of its class.
func ask(t *object.Thread, kind, name string, args ...object.Value) (object.Value, error) {
	return askWithKeywords(t, kind, name, args, nil)
}

func askWithKeywords(t *object.Thread, kind, name string, args []object.Value, keywords []*object.Str) (object.Value, error) {
	class := hostClassOf(args[0].Type())
	if class == nil || class.Host == nil {
		return object.Nil, t.TypeErrorf("'%s' object has no host", args[0].TypeName())
	}
	return operate(t, class.Host, kind, name, args, keywords)
}

// isMethod is what live.Method becomes.
var isMethod = object.NewSingleton(object.NewOpaqueType("host.method_mark"))

func getAttribute(t *object.Thread, self object.Value, name *object.Str) (object.Value, error) {
	class, r := hostClassOf(self.Type()), referenceOf(self)
	switch text := name.String(); {
	case class == nil:
		return object.GenericGetAttr(t, self, name)
	case text == "__dict__":
		return variables(t, self, class)
	case name.IsDunder() && (class.isData() || !slices.Contains([]string{"__name__", "__doc__", "__version__"}, text)):
		return object.GenericGetAttr(t, self, name)
	case class.isData():
		if err := refresh(t, r); err != nil {
			return object.Nil, err
		}
		if found, err := object.GenericGetAttr(t, self, name); !found.IsNil() || err != nil || class.Host == nil {
			return found, err
		}
	}
	isModule := r != nil && r.members != nil
	found := class.methods.GetStr(name)
	if isModule {
		found = r.members.GetStr(name)
	}
	if !found.IsNil() {
		if err := audit(t, live.GetAttr, name.String(), self, nil, nil); err != nil {
			return object.Nil, err
		}
	} else if answer, err := ask(t, live.GetAttr, name.String(), self); err != nil {
		return object.Nil, err
	} else if found = answer; found == isMethod {
		class.methods.SetStr(t, name, found)
	} else if member := referenceOf(found); isModule && (found.IsCallable() || member != nil && member.members != nil) {
		r.members.SetStr(t, name, found)
	}
	if found == isMethod {
		return t.New(&boundMethod{self: self, name: name}), nil
	}
	return found, nil
}

// refresh fetches the fields of a record that a tool may have changed.
func refresh(t *object.Thread, r *reference) error {
	if r == nil || !r.isStale || r.class.Host == nil {
		return nil
	}
	r.isStale = false
	_, err := ask(t, live.Copy, "", r.self)
	return err
}

func frozenError(t *object.Thread, class *hostClass, name *object.Str, deletes bool) error {
	kind, verb := object.AttributeError, "assign to"
	if class.Kind == live.Dataclass {
		kind = ownMember(t, "dataclasses", "FrozenInstanceError").AsType()
	}
	if deletes {
		verb = "delete"
	}
	return t.Errorf(kind, "cannot %s field '%s'", verb, name.String())
}

// variables is vars of a record.
func variables(t *object.Thread, self object.Value, class *hostClass) (object.Value, error) {
	if !class.isData() {
		return object.Nil, t.Unsupported("vars() of a host's object")
	}
	s, fields := t.Steps(), t.NewDict()
	for _, name := range class.fields {
		fields.SetStr(t, name, s.GetAttr(self, name))
	}
	return t.NewMappingProxy(fields.Value()), s.Err // a copy, so it must not seem to take a change
}

// setAttribute deletes the attribute for Nil.
func setAttribute(t *object.Thread, self object.Value, name *object.Str, value object.Value) (err error) {
	class, r := hostClassOf(self.Type()), referenceOf(self)
	switch {
	case class == nil && value.IsNil():
		return object.GenericDelAttr(t, self, name)
	case class == nil:
		return object.GenericSetAttr(t, self, name, value)
	case class.Frozen || class.Kind == live.NamedTuple:
		return frozenError(t, class, name, value.IsNil())
	case class.isData() && (value.IsNil() || !slices.Contains(class.Fields, name.String())):
		return t.Unsupported("adding or deleting a field of a host's record")
	case class.isData():
		// What a tool has done to the field by now must not later pass for newer than this.
		if r != nil && r.sent != nil && r.calls != tableOf(t).calls {
			r.isStale = true
		}
		if err := refresh(t, r); err != nil {
			return err
		}
		return t.SetOwnAttr(self, name, value)
	}
	if class.methods.DeleteStr(name); r != nil && r.members != nil {
		r.members.DeleteStr(name)
	}
	if value.IsNil() {
		_, err = ask(t, live.DelAttr, name.String(), self)
	} else {
		_, err = ask(t, live.SetAttr, name.String(), self, value)
	}
	return err
}

// boundMethod is a method that has been read from a host's object, without asking the host.
type boundMethod struct {
	object.Header
	self object.Value
	name *object.Str
}

var boundMethodType = object.NewType("method", boundMethodClass{})

func (*boundMethod) Type() *object.Type { return boundMethodType }

func (m *boundMethod) bind(t *object.Thread) (object.Value, error) {
	bound, err := ask(t, live.Bind, m.name.String(), m.self)
	return t.Hold(bound), err
}

type boundMethodClass struct{}

func (boundMethodClass) Define(b *object.TypeBuilder) {
	b.NoConstructor()
	b.Call = func(t *object.Thread, self object.Value, args []object.Value, keywords []*object.Str) (object.Value, error) {
		m := object.Self[*boundMethod](self)
		return askWithKeywords(t, live.Call, m.name.String(), t.Prepend(m.self, args), keywords)
	}
	b.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		bound, err := object.Self[*boundMethod](self).bind(t)
		if err != nil {
			return object.Nil, err
		}
		return t.Sprintf("%r", bound)
	}
	b.GetMissing = func(t *object.Thread, self object.Value, name *object.Str) (object.Value, error) {
		bound, err := object.Self[*boundMethod](self).bind(t)
		if err != nil {
			return object.Nil, err
		}
		return t.GetTrustedAttr(bound, name) // the name has passed the gate
	}
	b.Hash = func(t *object.Thread, self object.Value) (int64, error) {
		return t.Hash(object.Self[*boundMethod](self).name.Value())
	}
	b.Compare = func(_ *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
		m := object.Self[*boundMethod](self)
		if o, ok := object.As[*boundMethod](other); ok && (op == object.OpEq || op == object.OpNe) {
			return object.Bool((m.self == o.self && m.name.Equal(o.name)) == (op == object.OpEq)), nil
		}
		return object.NotImplemented, nil
	}
}

// operatorWords is in the order of the binary operators.
const operatorWords = "add sub mul matmul truediv floordiv mod pow lshift rshift and or xor divmod"

// comparisonWords is in the order of the comparisons.
const comparisonWords = "lt le eq ne gt ge"

// specialMethods lists those that can cross, in either direction.
func specialMethods() (names []string) {
	for word := range strings.FieldsSeq(comparisonWords + ` call repr str format bytes hash bool len iter next reversed contains
		getitem setitem delitem enter exit neg pos abs invert index int float complex round trunc floor ceil copy deepcopy dir fspath`) {
		names = append(names, "__"+word+"__")
	}
	for word := range strings.FieldsSeq(operatorWords) {
		names = append(names, "__"+word+"__", "__r"+word+"__", "__i"+word+"__")
	}
	return names
}

// specialsType only holds the methods that a host's class takes those it has from.
var specialsType = object.NewType("host.specials", specialsClass{})

type specialsClass struct{}

func (specialsClass) Define(b *object.TypeBuilder) {
	for _, kind := range specialMethods() {
		b.Const(kind, object.SharedRawMethod(standInType, kind, specialMethod(kind)))
	}
}

func specialMethod(kind string) object.CallFunc {
	local := localMethod(kind)
	return func(t *object.Thread, self object.Value, args []object.Value, keywords []*object.Str) (object.Value, error) {
		r := referenceOf(self)
		if local != nil && r != nil && !r.value.IsNil() {
			if result, err := local(t, r, args); !result.IsNil() || err != nil {
				return result, err
			}
		}
		switch {
		case kind == live.Next && r != nil:
			return next(t, r)
		case kind == live.Iter:
			return iterate(t, self)
		case kind == "__deepcopy__":
			args = nil // the memo is of no use to the host
		}
		result, err := askWithKeywords(t, kind, "", t.Prepend(self, args), keywords)
		if kind == "__hash__" && err == nil && !result.IsInteger() { // a value whose hash the object shares
			hash, err := t.Hash(result)
			return object.Int64(hash), err
		}
		return result, err
	}
}
