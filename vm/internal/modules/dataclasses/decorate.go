package dataclasses

import (
	"slices"

	"github.com/capy/capy/vm/internal/modules/abc"
	"github.com/capy/capy/vm/internal/object"
)

var (
	nameDoc       = object.Intern("__doc__")
	nameEq        = object.Intern("__eq__")
	nameFields    = object.Intern("__dataclass_fields__")
	nameHash      = object.Intern("__hash__")
	nameMatchArgs = object.Intern("__match_args__")
	nameParams    = object.Intern("__dataclass_params__")
	nameSlots     = object.Intern("__slots__")
)

// decoration adds the generated attributes to a class, and keeps the first error.
type decoration struct {
	object.Steps
	*layout
	class *object.Type
}

func decorate(t *object.Thread, target object.Value, o options) (object.Value, error) {
	class := target.AsType()
	switch {
	case class == nil:
		return object.Nil, t.NoAttribute(target, object.Intern("__mro__"))
	case class.IsShared():
		return object.Nil, t.SetClassAttr(class, nameParams, object.None) // which it refuses
	case o[withOrder] && !o[withEq]:
		return object.Nil, t.ValueErrorf("eq must be true if order is true")
	case o[weakrefSlot] && !o[withSlots]:
		return object.Nil, t.TypeErrorf("weakref_slot is True but slots is False")
	}
	l, err := newLayout(t, class, o)
	if err == nil && o[withSlots] {
		class, err = l.withSlots(t, class)
	}
	if err != nil {
		return object.Nil, err
	}
	d := decoration{layout: l, Steps: t.Steps(), class: class}
	d.describe()
	d.addMethods()
	if d.Err != nil {
		return object.Nil, d.Err
	}
	return class.Value(), abc.UpdateAbstractMethods(t, class)
}

// withSlots returns class made again with a slot for each field that has none.
func (l *layout) withSlots(t *object.Thread, class *object.Type) (*object.Type, error) {
	if !class.Own(nameSlots).IsNil() {
		return nil, t.TypeErrorf("%s already specifies __slots__", class.Name())
	}
	for _, base := range class.MRO()[1:] {
		if slots := base.Own(nameSlots); !slots.IsNil() && slots.Type().Slots().Next != nil {
			return nil, t.TypeErrorf("Slots of '%s' cannot be determined", base.Name())
		}
	}
	namespace, err := class.Namespace().Copy(t)
	if err != nil {
		return nil, err
	}
	docs, hasDocs := t.NewDict(), false
	for _, c := range l.stored {
		namespace.DeleteStr(c.name)
		if !inheritsSlot(class, c.name) {
			docs.SetStr(t, c.name, c.field.doc.Or(object.None))
			hasDocs = hasDocs || !c.field.doc.IsAbsent()
		}
	}
	if l.options[weakrefSlot] && !slices.ContainsFunc(class.Bases(), func(base *object.Type) bool { return base.Has(object.HasWeakRef) }) {
		docs.SetStr(t, object.Intern("__weakref__"), object.None)
	}
	slots := docs.Value()
	if !hasDocs {
		if slots, err = t.ToTuple(slots); err != nil {
			return nil, err
		}
	}
	namespace.SetStr(t, nameSlots, slots)
	remade, err := t.RemakeClass(class, namespace)
	if err == nil && remade.AsType() == nil {
		err = t.TypeErrorf("the metaclass of %s did not return a class", class.Name())
	}
	return t.Hold(remade).AsType(), err
}

func inheritsSlot(class *object.Type, name *object.Str) bool {
	for _, base := range class.MRO()[1:] {
		if member := base.Own(name); !member.IsNil() && member.Is(object.MemberType) {
			return true
		}
	}
	return false
}

func (d *decoration) set(name *object.Str, value object.Value) {
	if d.Err == nil {
		d.Err = d.T.SetClassAttr(d.class, name, value)
	}
}

// offer sets an attribute unless the class's body did.
func (d *decoration) offer(name *object.Str, value object.Value) {
	if d.class.Own(name).IsNil() {
		d.set(name, value)
	}
}

const generatedMethod = "dataclasses.method"

// method returns a generated method of the class, or Nil if there is none of that name.
func (d *decoration) method(name string) object.Value {
	var fn object.Func
	signature, isCompared := "", func(c *column) bool { return c.compare }
	switch name {
	case "__init__":
		init := newInitializer(d.layout, d.class)
		return object.Remade(generatedMethod, object.Accounted(d.T.NewRawMethod(d.class, name, init.call, object.Ref(d.layout))))
	case "__replace__":
		signature, fn = "**changes", replace
	case "__repr__":
		fn = reprMethod(columnsWhere(d.stored, func(c *column) bool { return c.repr }))
	case "__eq__":
		signature, fn = "other", equalMethod(columnsWhere(d.stored, isCompared))
	case "__lt__", "__le__", "__gt__", "__ge__":
		op := [...]object.CompareOp{object.OpLt, object.OpLe, object.OpGt, object.OpGe}[slices.Index(orderNames[:], name)]
		signature, fn = "other", orderMethod(columnsWhere(d.stored, isCompared), op)
	case "__hash__":
		fn = hashMethod(columnsWhere(d.stored, func(c *column) bool { return c.hash == object.True || c.hash.IsNone() && c.compare }))
	case "__setattr__":
		signature, fn = "name, value", frozenMethod(d.layout, d.class, object.Intern(name), "assign to")
	case "__delattr__":
		signature, fn = "name", frozenMethod(d.layout, d.class, object.Intern(name), "delete")
	case "__getstate__":
		fn = getStateMethod(d.stored)
	case "__setstate__":
		signature, fn = "state", setStateMethod(d.stored)
	default:
		return object.Nil
	}
	return object.Remade(generatedMethod, object.Accounted(d.T.NewMethod(d.class, name, "def "+signature, fn, object.Ref(d.layout))))
}

var orderNames = [...]string{"__lt__", "__le__", "__gt__", "__ge__"}

func (d *decoration) offerMethod(name string) { d.offer(object.Intern(name), d.method(name)) }

// imposeMethod adds a method that the class's body must not define.
func (d *decoration) imposeMethod(name, advice string) {
	if d.Err == nil && !d.class.Own(object.Intern(name)).IsNil() {
		d.Err = d.T.TypeErrorf("Cannot overwrite attribute %s in class %s%s", name, d.class.Name(), advice)
	}
	d.offerMethod(name)
}

func (d *decoration) describe() {
	fields := d.T.NewDict()
	for _, c := range d.all {
		fields.SetStr(d.T, c.name, object.Ref(c.field))
	}
	d.set(nameParams, object.Ref(d.layout))
	d.set(nameFields, fields.Value())
	object.Attach(d.class, d.layout)
}

func (d *decoration) addMethods() {
	ownHash := d.class.Own(nameHash)
	hasOwnHash := !ownHash.IsNil() && (!ownHash.IsNone() || d.class.Own(nameEq).IsNil())
	d.addInit()
	d.offerMethod("__replace__")
	if d.options[withRepr] {
		d.offerMethod("__repr__")
	}
	if d.options[withEq] {
		d.offerMethod("__eq__")
	}
	if d.options[withOrder] {
		for _, name := range orderNames {
			d.imposeMethod(name, " Consider using functools.total_ordering")
		}
	}
	if d.options[frozen] {
		d.freeze()
	}
	d.addHash(hasOwnHash)
}

func (d *decoration) addInit() {
	init := newInitializer(d.layout, d.class)
	if d.options[withInit] && d.Err == nil {
		d.Err = init.checkOrder(d.T)
		d.offerMethod("__init__")
	}
	if d.class.Own(nameDoc).IsAbsent() {
		d.set(nameDoc, d.T.New(&docstring{init: init}))
	}
	if d.options[matchArgs] {
		names := d.T.AllocTuple(init.positional)
		for i := range names.Items() {
			names.Items()[i] = init.parameters[i].name.Value()
		}
		d.offer(nameMatchArgs, names.Value())
	}
}

func (d *decoration) freeze() {
	d.imposeMethod("__setattr__", "")
	d.imposeMethod("__delattr__", "")
	if d.options[withSlots] {
		d.offerMethod("__getstate__")
		d.offerMethod("__setstate__")
	}
}

func (d *decoration) addHash(hasOwnHash bool) {
	switch {
	case hasOwnHash && d.options[unsafeHash] && d.Err == nil:
		d.Err = d.T.TypeErrorf("Cannot overwrite attribute __hash__ in class %s", d.class.Name())
	case hasOwnHash:
	case d.options[unsafeHash] || d.options[withEq] && d.options[frozen]:
		d.set(nameHash, d.method("__hash__"))
	case d.options[withEq]:
		d.set(nameHash, object.None)
	}
}
