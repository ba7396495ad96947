package object

import "github.com/capy/capy/internal/ucd"

// CPython puts __dict__ and __weakref__ in the namespace of the first class whose instances have them.
// Here they are traits, and are added only to what lists a namespace.

var nameDict, nameWeakRef = Intern("__dict__"), Intern("__weakref__")

// weakRefDescriptor gives None, since there are no weak references.
var weakRefDescriptor = ref(&GetSet{Header: Header{flags: flagShared}, name: nameWeakRef.text, owner: ObjectType,
	get: func(*Thread, Value) (Value, error) { return None, nil }})

// hasItems reports whether CPython's instances are of varying size, and so can have no slots.
func (class *Type) hasItems() bool {
	return class.native == IntType || class.native == BytesType || class.native == TupleType
}

func isIdentifier(name *Str) bool {
	for i, r := range name.text {
		if i == 0 && r != '_' && !ucd.IsXIDStart(r) || !ucd.IsXIDContinue(r) {
			return false
		}
	}
	return name.length > 0
}

// addByName adds a trait that __slots__ names, unless it was named before or the main base has it.
func (class *Type) addByName(t *Thread, trait Trait, name *Str, named *Trait) error {
	if base := class.bestBase(); base.heap != nil && base.Has(trait) || *named&trait != 0 {
		return t.TypeErrorf("%s slot disallowed: we already got one", name.text)
	}
	class.traits, *named = class.traits|trait, *named|trait
	return nil
}

// addImplicitNames adds to a copy of a script's class's namespace.
func (class *Type) addImplicitNames(t *Thread, namespace *Dict) {
	add := func(trait Trait, name *Str, descriptor Value) {
		if class.heap != nil && class.Has(trait) && !class.bestBase().Has(trait) && namespace.GetStr(name).IsNil() {
			namespace.SetStr(t, name, descriptor)
		}
	}
	if class.native != TypeType {
		add(HasDict, nameDict, ObjectType.Own(nameDict))
	}
	add(HasWeakRef, nameWeakRef, weakRefDescriptor)
}

// dropImplicitNames is for a class that is made from the namespace of another.
func (class *Type) dropImplicitNames() {
	if class.dict.GetStr(nameDict) == ObjectType.Own(nameDict) {
		class.dict.DeleteStr(nameDict)
	}
	if class.dict.GetStr(nameWeakRef) == weakRefDescriptor {
		class.dict.DeleteStr(nameWeakRef)
	}
}

// weakRefOf returns v.__weakref__, or Nil.
func weakRefOf(v Value) Value {
	if class := v.AsType(); class != nil && class.Has(HasWeakRef) {
		return weakRefDescriptor
	} else if v.Type().Has(HasWeakRef) {
		return None
	}
	return Nil
}
