package object

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
)

// Type is a class. A builtin one is shared, immutable and built on first use; a
// script's belongs to its run.
type Type struct {
	Header
	slots atomic.Pointer[Slots]
	name  string // bare
	// fullName is the name in error messages, which has the module in front for
	// the types that CPython writes in C.
	fullName      string
	qualifiedName string
	meta          *Type
	bases         []*Type
	mro           []*Type
	dict          *Dict
	traits        Trait

	// native is the nearest builtin class, this one included, whose instances are
	// or contain a Go object of its own. It is nil for plain classes.
	native *Type
	// reserved counts an instance's slots before its attributes: the payload, then __slots__.
	reserved int32
	// nativeShape describes the instances that have no shape of their own, and
	// selfShape the class itself as a receiver.
	nativeShape, selfShape Shape

	// shortcut, for a builtin class, does the work of __new__ and __init__ for at most one argument.
	shortcut Func
	// hasPlainItems is set by [TypeBuilder.PlainItems], and is not inherited.
	hasPlainItems bool

	definition Definition
	once       sync.Once

	heap *heapType
}

// heapType is the part of a class that only scripts' classes have.
type heapType struct {
	root       *Shape
	shapes     []*Shape
	subclasses []*Type
	// expectedSlots is the most slots that an instance has needed so far.
	expectedSlots int32
	// volatile is set once a data attribute has been reassigned: they are then not cached.
	volatile bool
	// isLibrary is set if the import of a module that is written in Python made the class.
	isLibrary bool
	// isGuarded is set for a class of tests, which the program under test must not change.
	isGuarded bool
	// isBare is what IsBare returns.
	isBare bool
	// hasFinalizer is set if __del__ is found along the MRO.
	hasFinalizer bool
	// isIncomplete is set while the metaclass chooses the first MRO.
	isIncomplete bool
	// recent caches lookups of dunders until refresh.
	recent [8][2]recentLookup
	// initializer is what PlainInitializer returns.
	initializer Value
	// exceptionInitializer is what ExceptionInitializer returns.
	exceptionInitializer Value
	annotations          []Annotation
	evaluated            *Dict
	// generatedInit is the __init__ of a plain class, when a module made it, as for a dataclass.
	generatedInit CallFunc
	// cell is the __class__ of the methods, or nil.
	cell *Cell
	// attached is what modules keep about the class, out of a script's reach.
	attached []Object
}

// Trait is a property of a class that its subclasses inherit.
type Trait uint16

// The traits.
const (
	// Sequence and Mapping decide which patterns match.
	Sequence Trait = 1 << iota
	Mapping
	// MatchSelf lets one positional subpattern match the whole subject, as in int(x).
	MatchSelf
	// HasDict gives instances their own attributes.
	HasDict
	// Final refuses subclasses.
	Final
	// StandsIn says that each instance takes the place of an object of the host's.
	StandsIn
	// HasWeakRef gives instances the attribute __weakref__.
	HasWeakRef
)

// Definition describes a builtin class. It is an interface rather than a
// function so that methods can refer to the class's variable without making an
// initialisation cycle.
type Definition interface {
	Define(b *TypeBuilder)
}

// NewType declares a builtin class, for a package-level variable. name is as
// repr shows it: "list" or "collections.deque". Without bases it derives from object.
func NewType(name string, definition Definition, bases ...*Type) *Type {
	if len(bases) == 0 {
		bases = []*Type{ObjectType}
	}
	class := declareType(name, definition)
	class.bases = bases
	for _, base := range bases {
		if class.meta == nil {
			class.meta = base.meta
		}
	}
	if len(bases) == 1 {
		class.mro = append(class.mro, bases[0].mro...)
	} else {
		class.mro, _ = linearize(class, bases)
	}
	return class
}

func declareType(name string, definition Definition) *Type {
	bare := name[strings.LastIndexByte(name, '.')+1:]
	class := &Type{
		Header: Header{kind: KindType, flags: flagShared},
		name:   bare, fullName: name, qualifiedName: bare, definition: definition,
	}
	if bare == name {
		class.flags |= flagBuiltin
	}
	class.mro = []*Type{class}
	class.initShapes()
	return class
}

func (class *Type) initShapes() {
	class.nativeShape = Shape{class: class, usesDict: true}
	class.selfShape = Shape{class: class, usesDict: true}
}

// WithMetaclass sets the metaclass of a class that NewType has just returned.
func (class *Type) WithMetaclass(meta *Type) *Type {
	class.meta = meta
	return class
}

// linearize returns the C3 method resolution order. If there is none, it returns the classes of which none can come next.
func linearize(class *Type, bases []*Type) (order, stuck []*Type) {
	lists := make([][]*Type, 0, len(bases)+1)
	inTails := map[*Type]int{}
	for _, base := range bases {
		lists = append(lists, base.mro)
	}
	lists = append(lists, bases)
	for _, list := range lists {
		for _, later := range list[1:] {
			inTails[later]++
		}
	}
	order = []*Type{class}
	for len(lists) > 0 {
		at := slices.IndexFunc(lists, func(list []*Type) bool { return inTails[list[0]] == 0 })
		if at < 0 {
			for _, list := range lists {
				if !slices.Contains(stuck, list[0]) {
					stuck = append(stuck, list[0])
				}
			}
			return nil, stuck
		}
		head := lists[at][0]
		order = append(order, head)
		for i, list := range lists {
			if list[0] == head {
				if lists[i] = list[1:]; len(list) > 1 {
					inTails[list[1]]--
				}
			}
		}
		lists = slices.DeleteFunc(lists, func(list []*Type) bool { return len(list) == 0 })
	}
	return order, nil
}

// Type returns the metaclass.
func (class *Type) Type() *Type {
	if class.meta == nil {
		return TypeType
	}
	return class.meta
}

// Walk visits a script's class.
func (class *Type) Walk(w *Walker) {
	const slotsSize, shapeSize = 880, 96
	w.Bytes(slotsSize + len(class.name) + len(class.qualifiedName) + 8*len(class.mro))
	heap := class.heap
	if heap == nil {
		return
	}
	Visit(w, class.dict)
	Visit(w, class.meta)
	Visit(w, heap.evaluated)
	Visit(w, heap.cell)
	for _, related := range [][]*Type{class.bases, class.mro} {
		for _, other := range related {
			Visit(w, other)
		}
	}
	w.subclassesOf(class)
	for _, shape := range heap.shapes {
		w.Bytes(shapeSize)
		Visit(w, shape.name)
	}
	for _, annotation := range heap.annotations {
		w.Bytes(48)
		Visit(w, annotation.Name)
		w.Value(annotation.Thunk)
	}
	for _, attached := range heap.attached {
		w.Value(Ref(attached))
	}
}

// ReportsAll holds for a script's class.
func (class *Type) ReportsAll() bool { return class.heap != nil }

// Value returns class as a Value.
func (class *Type) Value() Value { return ref(class) }

// Name returns __name__.
func (class *Type) Name() string { return class.name }

// QualifiedName returns __qualname__.
func (class *Type) QualifiedName() string { return class.qualifiedName }

// CallName returns the name that the policy judges.
func (class *Type) CallName() string { return class.name }

// ModuleName returns __module__, or "" if that is not a string.
func (class *Type) ModuleName() string {
	if name := class.Own(nameModule).AsStr(); name != nil {
		return name.text
	}
	return ""
}

// DottedName returns the name as repr shows it: with its module, unless that is builtins.
func (class *Type) DottedName() string {
	if module := class.ModuleName(); module != "" && module != "builtins" {
		return module + "." + class.qualifiedName
	}
	return class.qualifiedName
}

// Bases returns __bases__, which must not be changed.
func (class *Type) Bases() []*Type { return class.bases }

// MRO returns __mro__, which must not be changed.
func (class *Type) MRO() []*Type { return class.mro }

// Subclasses returns the direct subclasses of a script's class, and those whose metaclass added it to their MRO.
func (class *Type) Subclasses() []*Type {
	if class.heap == nil {
		return nil
	}
	return class.heap.subclasses
}

// Slots returns the class's special methods.
func (class *Type) Slots() *Slots {
	if slots := class.slots.Load(); slots != nil {
		return slots
	}
	return class.build()
}

// Has reports whether the class has any of the traits.
func (class *Type) Has(traits Trait) bool {
	class.Slots()
	return class.traits&traits != 0
}

// AddTraits gives a script's class more traits, as registering with an ABC does.
func (class *Type) AddTraits(traits Trait) {
	if class.heap != nil && class.traits&traits != traits {
		if traits&(Sequence|Mapping) != 0 {
			class.traits &^= Sequence | Mapping
		}
		class.traits |= traits
		for _, subclass := range class.heap.subclasses {
			subclass.AddTraits(traits)
		}
	}
}

// Namespace returns the class's own attributes. It must not be changed or handed to a script.
func (class *Type) Namespace() *Dict {
	class.Slots()
	return class.dict
}

// Own returns an attribute of the class's own namespace, or Nil.
func (class *Type) Own(name *Str) Value { return class.Namespace().GetStr(name) }

// Lookup returns the first attribute of this name along the MRO, unbound, or
// Nil. It does not consult the policy.
func (class *Type) Lookup(name *Str) Value {
	class.Slots()
	for _, base := range class.mro {
		if v := base.dict.GetStr(name); !v.IsNil() {
			return v
		}
	}
	return Nil
}

// IsSubtype reports whether base is in the MRO. It runs no __subclasscheck__.
func (class *Type) IsSubtype(base *Type) bool {
	return class == base || slices.Contains(class.mro, base)
}

// Attach keeps a module's own record about a script's class, replacing one of
// the same Go type. It reports false for a builtin class.
func Attach[T Object](class *Type, record T) bool {
	if class.heap == nil {
		return false
	}
	class.heap.attached = append(slices.DeleteFunc(class.heap.attached, func(o Object) bool {
		_, same := o.(T)
		return same
	}), record)
	return true
}

// Attached returns what Attach kept with this very class.
func Attached[T Object](class *Type) (record T, ok bool) {
	if class.heap != nil {
		for _, o := range class.heap.attached {
			if record, ok = o.(T); ok {
				break
			}
		}
	}
	return record, ok
}

// Type returns type(v).
func (v Value) Type() *Type {
	if class := typeOfKind[v.p.kind%kindCount]; class != nil {
		return class
	}
	if in := v.AsInstance(); in != nil {
		return in.shape.class
	}
	return v.object().Type()
}

// TypeName returns the name of v's class as error messages give it.
func (v Value) TypeName() string {
	class := v.Type()
	class.Slots()
	return class.fullName
}

// Is reports whether v's class is class or derives from it. It runs no __instancecheck__.
func (v Value) Is(class *Type) bool { return v.Type().IsSubtype(class) }
