package object

import (
	"cmp"
	"slices"
	"strings"
)

// maxMRO bounds what a lookup in a class can cost.
const maxMRO = 1000

var (
	nameClassCell    = Intern("__classcell__")
	nameInitSubclass = Intern("__init_subclass__")
	nameMetaclass    = Intern("metaclass")
	nameMRO          = Intern("mro")
	nameMROEntries   = Intern("__mro_entries__")
	nameOrigBases    = Intern("__orig_bases__")
	namePrepare      = Intern("__prepare__")
	nameQualName     = Intern("__qualname__")
	nameSetName      = Intern("__set_name__")
	nameSlots        = Intern("__slots__")
)

// NewClass runs a class statement: it resolves the bases and the metaclass,
// prepares the namespace, lets fill populate it, and calls the metaclass.
// keywords may be nil, and loses its metaclass.
func (t *Thread) NewClass(name *Str, bases []Value, keywords *Dict, fill func(namespace Value) error) (Value, error) {
	resolved, err := t.resolveBases(bases)
	if err != nil {
		return Nil, err
	}
	meta, err := t.chooseMetaclass(resolved, keywords)
	if err != nil {
		return Nil, err
	}
	args := []Value{name.Value(), t.NewTuple(resolved...), Nil}
	if args[2], err = t.prepareNamespace(meta, args[:2], keywords); err != nil {
		return Nil, err
	}
	if err := fill(t.Hold(args[2])); err != nil {
		return Nil, err
	}
	if !slices.Equal(bases, resolved) {
		if err := t.SetItem(args[2], nameOrigBases.Value(), t.NewTuple(bases...)); err != nil {
			return Nil, err
		}
	}
	all, names, err := t.Spread(args, keywords)
	if err != nil {
		return Nil, err
	}
	if meta.AsType() == TypeType { // which a class statement may use even if the policy withholds it
		return t.Construct(TypeType, all, names)
	}
	var cell *Cell
	if namespace := args[2].AsDict(); namespace != nil {
		cell = t.Hold(namespace.GetStr(nameClassCell)).AsCell()
	}
	class, err := t.InvokeTrusted(meta, Nil, all, names)
	if err == nil && cell != nil && class.Kind() == KindType && cell.Content != class {
		return Nil, t.classCellError(cell, name, t.Hold(class))
	}
	return class, err
}

// classCellError is the error for a metaclass that left super() meaning another class, or none.
func (t *Thread) classCellError(cell *Cell, name *Str, class Value) error {
	defining := " defining " + t.Describe(name.Value()) + " as " + t.Describe(class)
	if cell.Content.IsNil() {
		return t.Errorf(RuntimeError, "__class__ not set%s. Was __classcell__ propagated to type.__new__?", defining)
	}
	return t.TypeErrorf("__class__ set to %s%s", t.Describe(cell.Content), defining)
}

func (t *Thread) resolveBases(bases []Value) ([]Value, error) {
	resolved := t.NewList()
	for _, base := range bases {
		entries := []Value{base}
		if base.Kind() != KindType {
			hook, err := t.FindTrustedAttr(base, nameMROEntries)
			if !hook.IsNil() && err == nil {
				var replaced Value
				if replaced, err = t.InvokeTrusted(hook, t.NewTuple(bases...), nil, nil); err == nil && replaced.AsTuple() == nil {
					err = t.TypeErrorf("__mro_entries__ must return a tuple")
				} else if err == nil {
					entries = replaced.AsTuple().Items()
				}
			}
			if err != nil {
				return nil, err
			}
		}
		if err := resolved.AppendAll(t, entries); err != nil {
			return nil, err
		}
	}
	return resolved.Items, nil
}

func (t *Thread) chooseMetaclass(bases []Value, keywords *Dict) (Value, error) {
	meta := TypeType.Value()
	if len(bases) > 0 {
		meta = bases[0].Type().Value()
	}
	if keywords != nil {
		meta = t.Hold(keywords.DeleteStr(nameMetaclass).Or(meta))
	}
	if meta.Kind() != KindType {
		if t.IsGuarded(meta) {
			return meta, t.CheckCall(meta)
		}
		return meta, nil
	}
	winner, err := t.mostDerivedMetaclass(meta.AsType(), bases)
	return winner.Value(), err
}

func (t *Thread) mostDerivedMetaclass(winner *Type, bases []Value) (*Type, error) {
	for _, base := range bases {
		switch meta := base.Type(); {
		case winner.IsSubtype(meta):
		case meta.IsSubtype(winner):
			winner = meta
		default:
			return winner, t.TypeErrorf("metaclass conflict: the metaclass of a derived class must be " +
				"a (non-strict) subclass of the metaclasses of all its bases")
		}
	}
	return winner, t.Tick(len(bases))
}

func (t *Thread) prepareNamespace(meta Value, args []Value, keywords *Dict) (Value, error) {
	if meta.AsType() == TypeType {
		return t.AllocDict(maxScanned).Value(), nil
	}
	prepare, err := t.FindTrustedAttr(meta, namePrepare)
	if prepare.IsNil() || err != nil {
		return t.NewDict().Value(), err
	}
	all, names, err := t.Spread(args, keywords)
	if err != nil {
		return Nil, err
	}
	namespace, err := t.InvokeTrusted(prepare, Nil, all, names)
	if err == nil && namespace.Type().Slots().GetItem == nil {
		err = t.TypeErrorf("%s.__prepare__() must return a mapping, not %s", metaclassName(meta), namespace.TypeName())
	}
	return namespace, err
}

func metaclassName(meta Value) string {
	if class := meta.AsType(); class != nil {
		return class.name
	}
	return "<metaclass>"
}

// MakeClass is type.__new__. keywords may be nil.
func (t *Thread) MakeClass(meta *Type, name *Str, bases []Value, namespace, keywords *Dict) (*Type, error) {
	meta, err := t.mostDerivedMetaclass(meta, bases)
	if err != nil {
		return nil, err
	}

	if err := cmp.Or(t.Reserve(1200+len(name.text)), t.checkClassName(name)); err != nil {
		return nil, err
	}
	class := &Type{Header: Header{kind: KindType}, name: name.text, fullName: name.text, qualifiedName: name.text, heap: &heapType{}}
	class.heap.isLibrary = t.Engine.IsDefiningLibrary()
	class.GuardName(name.text)
	class.initShapes()
	if meta != TypeType {
		class.meta = meta
	}
	if class.dict, err = namespace.Copy(t); err != nil {
		return nil, err
	}
	t.Hold(class.Value())
	given := class.dict.DeleteStr(nameClassCell)
	cell := given.AsCell()
	if cell == nil && !given.IsNil() {
		return nil, t.TypeErrorf("__classcell__ must be a nonlocal cell, not %s", t.Describe(given.Type().Value()))
	}
	for _, step := range [...]func(*Thread) error{
		func(t *Thread) error { return class.setBases(t, bases) }, class.adoptNamespace, class.layOutSlots,
	} {
		if err := step(t); err != nil {
			return nil, err
		}
	}
	class.heap.root = &Shape{class: class, size: class.reserved}
	class.refresh()
	for _, base := range class.bases {
		if base.heap != nil {
			base.heap.subclasses = append(base.heap.subclasses, class)
		}
	}
	if cell != nil {
		cell.Content, class.heap.cell = class.Value(), cell
	}
	if class.choosesMRO() {
		if err := class.adoptChosenMRO(t); err != nil {
			return nil, err
		}
	}
	if err := class.announceNames(t); err != nil {
		return nil, err
	}
	return class, class.announceToBase(t, keywords)
}

func (t *Thread) checkClassName(name *Str) error {
	if strings.Contains(name.text, "\x00") {
		return t.ValueErrorf("type name must not contain null characters")
	}
	return t.refuseSurrogates(name)
}

// refuseSurrogates takes nil for no text.
func (t *Thread) refuseSurrogates(s *Str) error {
	if s == nil || s.IsASCII() {
		return nil
	}
	_, err := t.Encode(s, "utf-8", "strict")
	return err
}

func (class *Type) setBases(t *Thread, bases []Value) (err error) {
	if len(bases) == 0 {
		bases = []Value{ObjectType.Value()}
	}
	if err = class.inheritFrom(t, bases); err == nil {
		class.mro, err = class.naturalMRO(t)
	}
	return err
}

// inheritFrom checks that bases go together, and takes their layout.
func (class *Type) inheritFrom(t *Thread, bases []Value) error {
	if len(bases) > maxMRO {
		return t.RecursionExceeded()
	}
	solid := ObjectType
	for _, v := range bases {
		base := v.AsType()
		switch {
		case base == nil:
			return t.TypeErrorf("bases must be types")
		case base.Has(Final):
			return t.TypeErrorf("type '%s' is not an acceptable base type", base.fullName)
		case base.heap != nil && base.heap.isIncomplete:
			return t.TypeErrorf("Cannot extend an incomplete type '%s'", base.name)
		case slices.Contains(class.bases, base):
			return t.TypeErrorf("duplicate base class %s", base.name)
		}
		if other := base.solidBase(); other.IsSubtype(solid) {
			solid = other
		} else if !solid.IsSubtype(other) {
			return t.TypeErrorf("multiple bases have instance lay-out conflict")
		}
		class.bases = append(class.bases, base)
		class.inheritLayout(base)
	}
	return t.Tick(len(bases) * len(bases))
}

// solidBase returns the nearest class that decides what an instance's first slots hold.
func (class *Type) solidBase() *Type {
	for class.native != class {
		at := slices.IndexFunc(class.bases, func(base *Type) bool { return base.native == class.native && base.reserved == class.reserved })
		if at < 0 {
			break
		}
		class = class.bases[at]
	}
	return class
}

// bestBase returns __base__, the first base with the fullest layout, or nil for object.
func (class *Type) bestBase() (best *Type) {
	for _, base := range class.bases {
		if best == nil || !best.solidBase().IsSubtype(base.solidBase()) {
			best = base
		}
	}
	return best
}

// adoptNamespace applies what CPython does implicitly to a class body's names.
func (class *Type) adoptNamespace(t *Thread) error {
	class.adoptScope()
	d := class.dict
	if qualified := d.DeleteStr(nameQualName); !qualified.IsNil() {
		if qualified.AsStr() == nil {
			return t.TypeErrorf("type __qualname__ must be a str, not %s", qualified.TypeName())
		}
		class.qualifiedName = qualified.AsStr().text
	}
	if d.GetStr(nameModule).IsNil() {
		module := t.Engine.ModuleName()
		if module.IsNone() {
			module = MainModuleName.Value()
		}
		d.SetStr(t, nameModule, module)
	}
	if doc := d.GetStr(nameDoc); doc.IsNil() {
		d.SetStr(t, nameDoc, None)
	} else if err := t.refuseSurrogates(doc.AsStr()); err != nil {
		return err
	}
	class.dropImplicitNames()
	if !d.GetStr(compareNames[OpEq]).IsNil() && d.GetStr(nameHash).IsNil() {
		d.SetStr(t, nameHash, None)
	}
	if fn := d.GetStr(nameNew); fn.Kind() == KindFunction {
		d.SetStr(t, nameNew, t.NewStaticMethod(fn))
	}
	for _, name := range [...]*Str{nameInitSubclass, nameClassGetItem} {
		if fn := d.GetStr(name); fn.Kind() == KindFunction {
			d.SetStr(t, name, t.NewClassMethod(fn))
		}
	}
	class.heap.annotations = t.NamespaceAnnotations(d)
	if d.GetStr(nameAnnotations).AsDict() != nil { // anything else is meant for the instances
		class.heap.evaluated = d.DeleteStr(nameAnnotations).ExactDict()
	}
	d.DeleteStr(nameAnnotateFunc)
	return nil
}

// MainModuleName is the __name__ of a script.
var MainModuleName = Intern("__main__")

func (class *Type) layOutSlots(t *Thread) error {
	declared := class.dict.GetStr(nameSlots)
	if declared.IsNil() {
		if class.traits |= HasDict; !class.hasItems() && class.native != TypeType {
			class.traits |= HasWeakRef
		}
		return nil
	}
	if declared.AsStr() != nil {
		declared = t.NewTuple(declared)
	}
	var named Trait
	return t.Iterate(declared, func(item Value) error {
		name := item.AsStr()
		switch {
		case name == nil:
			return t.TypeErrorf("__slots__ items must be strings, not '%s'", item.TypeName())
		case !isIdentifier(name):
			return t.TypeErrorf("__slots__ must be identifiers")
		case name.text == "__dict__":
			return class.addByName(t, HasDict, name, &named)
		case class.hasItems():
			return t.TypeErrorf("nonempty __slots__ not supported for subtype of '%s'", class.bestBase().name)
		case name.Equal(nameWeakRef):
			return class.addByName(t, HasWeakRef, name, &named)
		case class.native == BaseException || class.native == TypeType:
			return nil // such instances are not Instances, and keep every attribute in their dict
		case strings.HasPrefix(name.text, "__") && !name.IsDunder():
			name = t.NewStr("_" + strings.TrimLeft(class.name, "_") + name.text).ExactStr()
		}
		if existing := class.dict.GetStr(name); !existing.IsNil() && (!existing.IsNone() || !name.Equal(nameDoc)) { // None is no docstring
			if member, ok := existing.Object().(*Member); ok && member.owner == class {
				return nil
			}
			return t.ValueErrorf("%s in __slots__ conflicts with class variable", t.Describe(name.Value()))
		}
		class.reserved++
		return class.dict.Set(t, name.Value(), t.New(&Member{name: name, owner: class, index: class.reserved - 1}))
	})
}

// refresh works out again all that follows from the namespaces along the MRO.
func (class *Type) refresh() {
	slots := class.resolveSlots(nil)
	class.slots.Store(slots)
	clear(class.heap.recent[:])
	class.heap.hasFinalizer = !class.Lookup(DelName).IsNil()
	class.heap.initializer, class.heap.exceptionInitializer, class.heap.generatedInit = Nil, Nil, nil
	class.heap.isBare = false
	runsInit := slots.initializer.Kind() == KindFunction && class.flags&flagDunder == 0 &&
		(class.meta == nil || class.meta.IsShared() && class.meta.Lookup(nameCall) == TypeType.Lookup(nameCall))
	if runsInit && class.native == BaseException && slots.constructor == BaseException.Slots().constructor {
		class.heap.exceptionInitializer = slots.initializer
	}
	if !isObjects(slots.constructor) || class.native != nil || class.isAbstract() {
		return
	}
	if b := slots.initializer.AsBuiltin(); b != nil && b.IsMethod() && !b.IsShared() && b.name == nameInit.text && class.IsSubtype(b.owner) {
		class.heap.generatedInit = b.raw
	}
	class.heap.isBare = class.meta == nil && slots.constructor == ObjectType.Slots().constructor && slots.initializer == ObjectType.Slots().initializer
	if runsInit {
		class.heap.initializer = slots.initializer
	}
}

// PlainInitializer returns the Python __init__ of a class that is called by
// making an empty instance and passing it to that, and otherwise Nil.
func (class *Type) PlainInitializer() Value {
	if class.heap == nil {
		return Nil
	}
	return class.heap.initializer
}

// ExceptionInitializer is PlainInitializer for a class whose instance is made by NewException.
func (class *Type) ExceptionInitializer() Value {
	if class.heap == nil {
		return Nil
	}
	return class.heap.exceptionInitializer
}

func (class *Type) isAbstract() bool {
	sized, ok := class.dict.GetStr(nameAbstractMethods).Object().(interface{ Len() int })
	return ok && sized.Len() > 0
}

func (class *Type) announceNames(t *Thread) error {
	entries, err := class.dict.Copy(t)
	if err != nil {
		return err
	}
	for name, value := range entries.All() {
		if name.AsStr() == nil {
			if err := t.Warn(RuntimeWarning, "non-string key in the __dict__ of class "+class.name); err != nil {
				return err
			}
		}
		if kind := value.Kind(); kind != KindOther && kind != KindInstance && kind != KindType {
			continue
		}
		if err := t.AnnounceName(class, name, value); err != nil {
			return err
		}
	}
	return t.Tick(entries.Len())
}

// AnnounceName calls the __set_name__ of a class's attribute, and notes on an exception whose raised it.
func (t *Thread) AnnounceName(class *Type, name, value Value) error {
	_, err := t.CallSpecial(value, nameSetName, class.Value(), name)
	e, ok := err.(*Exception)
	if !ok {
		return err
	}
	t.Hold(e.Value())
	note := "Error calling __set_name__ on '" + value.TypeName() + "' instance " + t.Describe(name) + " in '" + class.name + "'"
	return cmp.Or(t.AddNote(e, t.NewStr(note)), err)
}

func (class *Type) announceToBase(t *Thread, keywords *Dict) error {
	hook, err := t.BindAttr(class.lookupAfter(class, nameInitSubclass).Or(ObjectType.Own(nameInitSubclass)), Nil, class)
	if err != nil {
		return err
	}
	all, names, err := t.Spread(nil, keywords)
	if err == nil {
		_, err = t.InvokeTrusted(hook, Nil, all, names)
	}
	return err
}

// lookupAfter is Lookup in the part of the MRO that follows start.
func (class *Type) lookupAfter(start *Type, name *Str) Value {
	class.Slots()
	for _, base := range class.mro[slices.Index(class.mro, start)+1:] {
		if v := base.dict.GetStr(name); !v.IsNil() {
			return v
		}
	}
	return Nil
}
