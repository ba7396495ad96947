package object

import (
	"fmt"
	"slices"
	"strings"
)

type objectClass struct{}

var nameDir = Intern("__dir__")

func (objectClass) Define(b *TypeBuilder) {
	b.PlainNew("", nil).raw = objectNew
	b.RawMethod("__init__", objectInit)
	b.Repr = DefaultRepr
	b.Str = func(t *Thread, self Value) (Value, error) { return self.Type().Slots().Repr(t, self) }
	b.Format = func(t *Thread, self Value, spec *Str) (Value, error) {
		if spec.length > 0 {
			return Nil, t.TypeErrorf("unsupported format string passed to %s.__format__", self.TypeName())
		}
		s, err := t.ToStr(self)
		if err != nil {
			return Nil, err
		}
		return s.Value(), nil
	}
	b.Hash = func(t *Thread, self Value) (int64, error) { return t.IdentityHash(self), nil }
	b.Compare = objectCompare
	b.GetAttribute, b.SetAttr, b.DelAttr = GenericGetAttr, GenericSetAttr, GenericDelAttr
	b.Property("__class__", func(_ *Thread, self Value) (Value, error) { return self.Type().Value(), nil }, objectSetClass)
	b.Property("__dict__", objectDict, objectSetDict)
	b.Method("__dir__", "", func(t *Thread, self Value, _ []Value) (Value, error) {
		names, err := t.CopyOwnAttrs(self)
		if err != nil {
			return Nil, err
		}
		return t.attributeNames(names, self.Type())
	})
	b.Method("__sizeof__", "", func(_ *Thread, self Value, _ []Value) (Value, error) { return Int(SizeOf(self)), nil })
	b.ClassMethod("__init_subclass__", "", nil).raw = func(t *Thread, class Value, args []Value, keywords []*Str) (Value, error) {
		switch name := class.AsType().qualifiedName; {
		case len(keywords) > 0:
			return Nil, t.TypeErrorf("%s.__init_subclass__() takes no keyword arguments", name)
		case len(args) > 0:
			return Nil, t.TypeErrorf("%s.__init_subclass__() takes no arguments (%d given)", name, len(args))
		}
		return None, nil
	}
	b.ClassMethod("__subclasshook__", "subclass, /", func(*Thread, Value, []Value) (Value, error) { return NotImplemented, nil })
	b.Method("__reduce_ex__", "protocol, /", func(t *Thread, self Value, a []Value) (Value, error) {
		if _, err := t.ToInt(a[0]); err != nil {
			return Nil, err
		}
		return t.CallSpecial(self, Intern("__reduce__"))
	})
	for _, name := range []string{"__reduce__", "__getstate__"} {
		b.Method(name, AnyArguments, func(t *Thread, _ Value, _ []Value) (Value, error) {
			return Nil, t.Unsupported("pickling with " + name)
		})
	}
}

func isObjects(method Value) bool {
	return method.AsBuiltin() != nil && method.AsBuiltin().owner == ObjectType
}

func objectNew(t *Thread, self Value, args []Value, _ []*Str) (Value, error) {
	class := self.AsType()
	switch slots := class.Slots(); {
	case len(args) > 0 && !isObjects(slots.constructor):
		return Nil, t.TypeErrorf("object.__new__() takes exactly one argument (the type to instantiate)")
	case len(args) > 0 && isObjects(slots.initializer):
		return Nil, t.TypeErrorf("%s() takes no arguments", class.name)
	case class.isAbstract():
		return Nil, t.abstractClassError(class)
	}
	return t.NewInstance(class).Value(), nil
}

func (t *Thread) abstractClassError(class *Type) error {
	var names []string
	err := t.Iterate(class.Own(nameAbstractMethods), func(name Value) error {
		names = append(names, t.Describe(name))
		return t.Scratch(len(names[len(names)-1]) + 16)
	})
	if err != nil {
		return err
	}
	slices.Sort(names)
	noun := "method"
	if len(names) > 1 {
		noun = "methods"
	}
	return t.TypeErrorf("Can't instantiate abstract class %s without an implementation for abstract %s %s",
		class.name, noun, strings.Join(names, ", "))
}

func objectInit(t *Thread, self Value, args []Value, _ []*Str) (Value, error) {
	const complaint = "%s.__init__() takes exactly one argument (the instance to initialize)"
	switch slots := self.Type().Slots(); {
	case len(args) == 0:
	case !isObjects(slots.initializer):
		return Nil, t.TypeErrorf(complaint, "object")
	case isObjects(slots.constructor):
		return Nil, t.TypeErrorf(complaint, self.TypeName())
	}
	return None, nil
}

// DefaultRepr returns object.__repr__(v).
func DefaultRepr(t *Thread, v Value) (Value, error) {
	return t.NewStr(fmt.Sprintf("<%s object at %#x>", v.Type().DottedName(), t.ID(v))), nil
}

func objectCompare(t *Thread, self, other Value, op CompareOp) (Value, error) {
	switch {
	case op == OpEq && self == other:
		return True, nil
	case op != OpNe:
		return NotImplemented, nil
	}
	equal, err := self.Type().Slots().Compare(t, self, other, OpEq)
	if equal == NotImplemented || err != nil {
		return equal, err
	}
	truth, err := t.Truth(equal)
	return Bool(!truth), err
}

func objectSetClass(t *Thread, self, value Value) error {
	in, from, to := self.AsInstance(), self.Type(), value.AsType()
	switch {
	case to == nil:
		return t.TypeErrorf("__class__ must be set to a class, not '%s' object", value.Or(None).TypeName())
	case from.IsSubtype(ModuleType) && to.IsSubtype(ModuleType) && (from.heap == nil || to.heap == nil):
		return t.Unsupported("changing the class of a module")
	case in == nil || from.heap == nil || to.heap == nil:
		return t.TypeErrorf("__class__ assignment only supported for mutable types or ModuleType subclasses")
	case from.native != to.native || from.reserved != to.reserved || from.Has(HasDict) != to.Has(HasDict):
		return t.TypeErrorf("__class__ assignment: '%s' object layout differs from '%s'", to.name, from.name)
	}
	in.toDict(t)
	if in.shape = &to.nativeShape; to.HasFinalizer() {
		t.Track(self)
	}
	if to.Slots().Get != nil || self.isDataDescriptor() { // a plan may take it for plain data
		t.classChanges++
		t.Engine.InvalidateCaches()
	}
	return nil
}

func objectDict(t *Thread, self Value) (Value, error) {
	if d := t.OwnDict(self); d != nil {
		return d.Value(), nil
	}
	return Nil, nil
}

func objectSetDict(t *Thread, self, value Value) error {
	d := value.Or(t.NewDict().Value()).AsDict()
	switch holder, isNative := As[hasAttrs](self); {
	case !self.takesAttrs():
		return t.NoAttribute(self, nameDict)
	case d == nil:
		return t.TypeErrorf("__dict__ must be set to a dictionary, not a '%s'", value.TypeName())
	case isNative && value.IsNil():
		return t.TypeErrorf("cannot delete __dict__")
	case isNative:
		holder.attrs().dict = d
	default:
		self.AsInstance().replaceDict(t, d)
	}
	return nil
}

// attributeNames adds the names along class's MRO to the keys of names, and returns them all.
func (t *Thread) attributeNames(names *Dict, class *Type) (Value, error) {
	for _, base := range class.mro {
		if err := names.Merge(t, base.Namespace()); err != nil {
			return Nil, err
		}
	}
	if !class.Has(HasDict) {
		names.DeleteStr(nameDict)
	}
	if class.Has(HasWeakRef) {
		names.SetStr(t, nameWeakRef, None)
	}
	if class.flags&flagBuiltin != 0 {
		names.DeleteStr(nameModule)
	}
	list, err := t.Collect(names.Value())
	return list.Value(), err
}

// Dir returns dir(v).
func (t *Thread) Dir(v Value) (Value, error) {
	names, err := t.CallSpecial(v, nameDir)
	if err != nil {
		return Nil, err
	}
	list, err := t.Collect(t.Hold(names))
	if err == nil {
		_, err = t.CallMethod(list.Value(), Intern("sort"))
	}
	return list.Value(), err
}
