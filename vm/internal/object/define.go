package object

import (
	"slices"
	"strings"
)

// TypeBuilder collects a builtin class's slots and attributes. Define must not
// use the class being defined, other than to make instances of it.
type TypeBuilder struct {
	Slots
	class *Type
}

func (class *Type) build() *Slots {
	class.once.Do(func() {
		for _, base := range class.bases {
			base.Slots()
			class.inheritLayout(base)
		}
		class.dict = newDict()
		class.dict.flags |= flagShared
		b := &TypeBuilder{class: class}
		module, _ := strings.CutSuffix(class.fullName, "."+class.name)
		if module == class.name && class.flags&flagBuiltin != 0 {
			module = "builtins"
		}
		b.Const("__module__", Intern(module).Value())
		b.Const("__doc__", None)
		class.definition.Define(b)
		b.exposeSlots()
		class.slots.Store(class.resolveSlots(&b.Slots))
	})
	return class.slots.Load()
}

func (class *Type) inheritLayout(base *Type) {
	inherited := base.traits &^ Final
	if class.traits&(Sequence|Mapping) != 0 { // the first base that is either one decides
		inherited &^= Sequence | Mapping
	}
	class.traits |= inherited
	class.reserved = max(class.reserved, base.reserved)
	if base.native != nil && (class.native == nil || base.native.IsSubtype(class.native)) {
		class.native = base.native
	}
}

// resolveSlots works out a class's slots from the namespaces along its MRO. own
// holds the slots that a builtin class sets itself.
func (class *Type) resolveSlots(own *Slots) *Slots {
	slots := &Slots{}
	if len(class.bases) == 1 && slices.Equal(class.mro[1:], class.bases[0].mro) {
		*slots = *class.bases[0].Slots()
		class.overlay(slots, own)
	} else {
		for _, ancestor := range slices.Backward(class.mro) {
			if ancestor == class {
				class.overlay(slots, own)
			} else {
				ancestor.overlay(slots, ancestor.Slots())
			}
		}
	}
	if slots.Convert = nil; own != nil && FastPaths {
		slots.Convert = own.Convert
	}
	return slots
}

// overlay sets the slots of the special methods in class's own namespace.
func (class *Type) overlay(slots, own *Slots) {
	table := specialMethods()
	for key, value := range class.dict.All() {
		name := key.ExactStr()
		if name == nil || !name.IsDunder() {
			continue
		}
		method := value.AsBuiltin()
		switch entry := table.byName[name.text]; {
		case name.Equal(nameNew):
			slots.constructor = value
		case name.Equal(nameInit):
			slots.initializer = value
		case name.Equal(nameClass):
			slots.customClass = class != ObjectType
		case entry == nil:
		case method != nil && method.wrapsSlot && method.owner == class:
			entry.inherit(slots, own)
		default:
			entry.dispatch(slots)
			slots.customClass = slots.customClass || class.heap != nil && name.Equal(nameGetAttribute)
		}
	}
}

// exposeSlots adds the dunder method of each slot that Define set.
func (b *TypeBuilder) exposeSlots() {
	slots := &b.Slots
	isRoot := len(b.class.bases) == 0
	slots.customGet, slots.customSet = !isRoot, !isRoot
	for _, entry := range specialMethods().ordered {
		if signature, fn := entry.wrap(slots); fn != nil && b.class.dict.GetStr(entry.name).IsNil() {
			b.Method(entry.name.text, signature, fn).wrapsSlot = true
		}
	}
	if slots.Call != nil {
		b.RawMethod("__call__", slots.Call).wrapsSlot = true
	}
	if slots.Next != nil && b.class.dict.GetStr(Intern("__next__")).IsNil() {
		b.Method("__next__", "", func(t *Thread, self Value, _ []Value) (Value, error) {
			return t.nextOrStop(self, slots.Next)
		}).wrapsSlot = true
	}
	if !b.class.dict.GetStr(compareNames[OpEq]).IsNil() && b.class.dict.GetStr(nameHash).IsNil() {
		b.Const("__hash__", None)
	}
}

// Class returns the class being defined.
func (b *TypeBuilder) Class() *Type { return b.class }

// Traits adds traits.
func (b *TypeBuilder) Traits(traits Trait) { b.class.traits |= traits }

// PlainItems says of a subclass of dict that it tests for keys, stores them, and reads those that it has, as dict does.
func (b *TypeBuilder) PlainItems() { b.class.hasPlainItems = true }

// Shortcut does the work of __new__ and __init__ for the class itself, given at most one argument.
func (b *TypeBuilder) Shortcut(fn Func) { b.class.shortcut = fn }

// WrittenInPython is for a class that CPython writes in Python: error messages
// give its bare name, and its instances take attributes.
func (b *TypeBuilder) WrittenInPython() {
	b.BareName()
	b.Traits(HasDict)
}

// BareName makes error messages give the class's name without its module.
func (b *TypeBuilder) BareName() { b.class.fullName = b.class.name }

// Const adds a class attribute, which is frozen and so must be immutable.
func (b *TypeBuilder) Const(name string, value Value) {
	b.class.dict.SetStr(nil, Intern(name), freezeConstant(name, value))
}

func freezeConstant(name string, value Value) Value {
	if kind := value.Kind(); kind == KindList || kind == KindDict || value.Is(SetType) || value.Is(ByteArrayType) {
		panic("object: the shared constant " + name + " is mutable")
	}
	return Freeze(value)
}

func (b *TypeBuilder) add(name string, role role, signature string, fn Func) *Builtin {
	method := newBuiltin(name, role, signature, fn)
	method.owner = b.class
	b.Const(name, method.Value())
	return method
}

// Method adds a method. self is an instance of the class or of a subclass.
// See [Func] for the signature.
func (b *TypeBuilder) Method(name, signature string, fn Func) *Builtin {
	return b.add(name, roleMethod, signature, fn)
}

// RawMethod adds a method that takes its arguments as they were passed.
func (b *TypeBuilder) RawMethod(name string, fn CallFunc) *Builtin {
	method := b.add(name, roleMethod, "", nil)
	method.raw = fn
	return method
}

// ClassMethod adds a class method. self is the class that it was called on.
func (b *TypeBuilder) ClassMethod(name, signature string, fn Func) *Builtin {
	return b.add(name, roleClassMethod, signature, fn)
}

// StaticMethod adds a static method. self is Nil.
func (b *TypeBuilder) StaticMethod(name, signature string, fn Func) *Builtin {
	return b.add(name, roleFunction, signature, fn)
}

// New adds __new__, and declares that instances are a Go object of the class's
// own. self is the class being called. fn returns the plain builtin value, which
// is wrapped in an instance when self is a subclass.
//
// A class without New is plain: its instances are [Instance]s, or are those of
// its base. Such a class can be mixed with any other.
func (b *TypeBuilder) New(signature string, fn Func) *Builtin {
	b.class.native, b.class.reserved = b.class, max(b.class.reserved, 1)
	return b.PlainNew(signature, fn)
}

// PlainNew adds __new__ to a class that keeps its base's kind of instance.
func (b *TypeBuilder) PlainNew(signature string, fn Func) *Builtin {
	return b.add("__new__", roleConstructor, signature, fn)
}

// NoConstructor is for a class whose instances only Go code makes. It is final.
func (b *TypeBuilder) NoConstructor() {
	b.Traits(Final)
	b.New(AnyArguments, func(t *Thread, class Value, _ []Value) (Value, error) {
		return Nil, t.TypeErrorf("cannot create '%s' instances", class.AsType().fullName)
	})
}

// Init adds __init__. A mutable class pairs it with New(AnyArguments, ...),
// which makes the empty object, so that subclasses can take other arguments.
func (b *TypeBuilder) Init(signature string, fn func(t *Thread, self Value, a []Value) error) {
	b.Method("__init__", signature, func(t *Thread, self Value, a []Value) (Value, error) {
		return None, fn(t, self, a)
	})
}

// Getter adds a read-only attribute.
func (b *TypeBuilder) Getter(name string, get UnaryFunc) { b.Property(name, get, nil) }

// Property adds a computed attribute. get may return Nil for the usual
// AttributeError, and set gets Nil for del.
func (b *TypeBuilder) Property(name string, get UnaryFunc, set func(t *Thread, self, value Value) error) {
	b.Const(name, ref(&GetSet{name: name, owner: b.class, get: get, set: set}))
}

// Field adds a writable attribute that is kept in each instance's own slots, for
// a class that keeps its base's kind of instance. It returns the index for
// [Instance.Slot]. The slot is Nil until it is set.
func (b *TypeBuilder) Field(name string) int32 {
	index := b.class.reserved
	b.class.reserved++
	b.Const(name, ref(&Member{name: Intern(name), owner: b.class, index: index}))
	return index
}

// Binary sets an operator for both sides. fn gets the operands in source order,
// so either may be the one of this class.
func (b *TypeBuilder) Binary(op BinaryOp, fn BinaryFunc) { b.Left[op], b.Right[op] = fn, fn }

// Generic lets the class be subscripted, as in list[int].
func (b *TypeBuilder) Generic() {
	b.ClassMethod("__class_getitem__", "item, /", func(t *Thread, class Value, a []Value) (Value, error) {
		return t.NewGenericAlias(class, a[0])
	})
}

// Iterator sets __iter__ and __next__ for a class whose Go objects implement [Iterator].
func (b *TypeBuilder) Iterator() {
	b.Iter = func(_ *Thread, self Value) (Value, error) { return self, nil }
	// Unlike one inside Self, this assertion gets a cache of its own.
	b.Next = func(t *Thread, self Value) (Value, error) { return self.Unwrap().object().(Iterator).Next(t) }
}
