package object

import (
	"cmp"
	"math"
	"slices"

	"github.com/capy/capy/capability"
)

func catalogBuiltinTypes(c *Catalog) {
	c.Kind("set", &Set{Header: Header{kind: KindSet}})
	c.Kind("bytearray", &ByteArray{})
	c.Kind("complex", &Complex{})
	c.Kind("range", &Range{})
	c.Kind("slice", &Slice{})
	c.Kind("dict view", &DictView{})
	c.Kind("mappingproxy", &mappingProxy{})
	c.Kind("memoryview", &memoryView{})
	c.Kind("cell", &Cell{Header: Header{kind: KindCell}})
	c.Kind("method", &Method{Header: Header{kind: KindMethod}})
	c.Kind("made function", &Builtin{Header: Header{kind: KindBuiltin}})
	c.Kind("slot", &Member{})
	c.Kind("decorated", &decorated{})
	c.Kind("property", &property{})
	c.Kind("super", &super{})
	c.Kind("class scope", &ClassScope{})
	c.Kind("annotations", &annotationList{})
	c.Kind("tuple field", &tupleField{})
	c.Kind("generic alias", &GenericAlias{})
	c.Kind("union", &Union{})
	c.Kind("made module", &madeModule{})
	c.Cache(&viewSearches{})
	c.Constant("__weakref__", weakRefDescriptor)
	c.Recipe(knownAnnotation, Capturing((*Thread).constantThunk))
	c.Constant("NotImplemented", NotImplemented)
	c.Constant("Ellipsis", Ellipsis)
	c.Constant("deleted", deletedMember)
	c.Classes("", NoneType, NotImplementedType, EllipsisType, MappingProxyType, ModuleType, MethodType, CellType, BuiltinFunctionType,
		MethodDescriptorType, GetSetType, MemberType, GenericAliasType, UnionType, DictKeysType, DictValuesType, DictItemsType, tupleFieldType,
		ClassMethodDescriptorType, WrapperDescriptorType, MethodWrapperType)
}

// describeLayout gives what is in a class's first mention: all that making an instance or a subclass needs.
func (class *Type) describeLayout(s *Snapshot) {
	bases, inherited := classValues(class.bases), int32(0)
	s.nested(func() { s.Values("", &bases, Inner) })
	if s.r != nil {
		s.Must(class.setBases(s.T, bases))
	}
	for _, base := range class.bases {
		inherited = max(inherited, base.reserved)
	}
	slots := class.reserved - inherited
	Within(s, &slots, 0, math.MaxInt32/(2*maxMRO))
	if hasDict := s.Flag(class.traits&HasDict != 0); s.r != nil {
		s.Require(slots == 0 || class.native != BaseException && class.native != TypeType)
		if class.reserved += slots; hasDict {
			class.traits |= HasDict
		}
	}
	if s.Flag(class.traits&HasWeakRef != 0) && s.r != nil {
		class.traits |= HasWeakRef
	}
	if s.w != nil && class.Type().heap != nil {
		if natural, _ := class.naturalMRO(s.T); !slices.Equal(natural, class.mro) {
			s.Refuse("the metaclass of %s has chosen its MRO", class.name)
		}
	}
}

func (s *Snapshot) readClass() *Type {
	s.Reserve(1200)
	class := &Type{Header: Header{kind: KindType}, heap: &heapType{}, dict: s.T.AllocDict(0)}
	class.initShapes()
	class.describeLayout(s)
	class.heap.root = &Shape{class: class, size: class.reserved}
	class.refresh()
	for _, base := range class.bases {
		if base.heap != nil {
			base.heap.subclasses = append(base.heap.subclasses, class)
		}
	}
	s.step(8 * len(class.mro))
	s.r.classes = append(s.r.classes, class)
	return class
}

func (s *Snapshot) refreshClasses() {
	for _, class := range s.r.classes {
		s.step(8 * len(class.mro))
		if s.r.parts[class.Value()] != nil { // an import made it, and perhaps subclasses of it
			s.Must(class.refreshAll(s.T))
		}
	}
	for _, class := range s.r.classes {
		s.step(8 * len(class.mro))
		class.refresh()
	}
}

// IsLike holds for classes that one statement could have made.
func (class *Type) IsLike(other Object) bool {
	theirs := other.(*Type)
	return class.reserved == theirs.reserved && class.ModuleName() == theirs.ModuleName() &&
		slices.EqualFunc(class.mro, theirs.mro, func(a, b *Type) bool { return a.qualifiedName == b.qualifiedName })
}

// Describe gives the namespace, and what the class keeps beside it.
func (class *Type) Describe(s *Snapshot) {
	heap := class.heap
	s.Table(s.Entries(class.dict), nil, func(name *Str, v Value) {
		if heap.isLibrary {
			s.Must(s.T.Engine.PatchingClass(class, name))
		}
		if class.dict.DeleteStr(name); !v.IsNil() {
			class.dict.SetStr(s.T, name, v)
		}
	})
	pattern := class.traits & (Sequence | Mapping)
	if OneOf(s, &pattern, 0, Sequence, Mapping); s.r != nil {
		class.traits = class.traits&^(Sequence|Mapping) | pattern
	}
	if bases := classValues(class.bases); s.listing != nil { // one may have no name of its own
		s.Values("__bases__", &bases, Fixed)
	}
	class.describeSubclasses(s)
	if s.isChange {
		s.Then(Loading, func() { s.r.classes = append(s.r.classes, class) })
		return
	}
	if s.Texts(&class.name, &class.qualifiedName); s.r != nil {
		class.fullName = class.name
		class.GuardName(class.name)
	}
	Pointer(s, "__class__", &class.meta, Optional)
	s.Require(class.meta == nil || class.meta.IsSubtype(TypeType))
	Pointer(s, "__classcell__", &heap.cell, Optional)
	Pointer(s, "__annotations__", &heap.evaluated, Optional)
	s.Annotations(&heap.annotations)
	Each(s, &heap.attached, func(record *Object) {
		var v Value
		if s.r == nil {
			v = ref(*record)
		}
		if s.Link("<details>", &v, Inner); s.r != nil {
			s.Require(v.Kind() == KindOther)
			*record = v.object()
		}
	})
}

// describeSubclasses gives the order of __subclasses__(). Those that an import makes come first anyway.
func (class *Type) describeSubclasses(s *Snapshot) {
	var made []Value
	for _, subclass := range class.heap.subclasses {
		if s.listing != nil || s.w != nil && s.w.twins[subclass.Value()] == nil {
			made = append(made, subclass.Value())
		}
	}
	if s.Values("<subclass>", &made, Inner); len(made) > 1 {
		s.Then(Loading, func() {
			ranks := map[*Type]int{}
			for i, v := range made {
				ranks[v.AsType()] = i + 1
			}
			slices.SortStableFunc(class.heap.subclasses, func(a, b *Type) int { return cmp.Compare(ranks[a], ranks[b]) })
		})
	}
}

// Annotations describes those of a class body.
func (s *Snapshot) Annotations(annotations *[]Annotation) {
	Each(s, annotations, func(a *Annotation) {
		Pointer(s, "<annotated>", &a.Name, Required)
		s.Value("<annotation>", &a.Thunk)
		s.Texts(&a.Source)
	})
}

func (l *annotationList) Describe(s *Snapshot) {
	name := l.owner
	if name.IsNil() || name.Kind() != KindStr { // a unit is of use only while its code runs
		name = Nil
	}
	s.Optional("<annotations>", &l.whole)
	if s.Optional("__qualname__", &name); s.r != nil {
		l.owner = name
	}
	if s.Annotations(&l.entries); s.r != nil {
		l.places = s.T.AllocDict(0)
		for i, entry := range l.entries {
			l.places.SetStr(s.T, entry.Name, Int(i))
		}
	}
}

// IsLike holds for instances of classes of one name.
func (in *Instance) IsLike(other Object) bool {
	class, theirs := in.shape.class, other.Type()
	return class.qualifiedName == theirs.qualifiedName && class.reserved == theirs.reserved
}

// Describe gives the class, the builtin value, the slots and the attributes.
func (in *Instance) Describe(s *Snapshot) {
	var class *Type
	if in.shape != nil {
		class = in.shape.class
	}
	if Pointer(s, "__class__", &class, Fixed); s.r != nil {
		class.Slots()
		s.Require(class.native != BaseException && class.native != TypeType)
		s.admit(int(class.reserved) * ValueSize)
		in.ensure(s.T, class.reserved)
		clear(in.slots()[class.reserved:])
		if in.shape = &class.nativeShape; class.heap != nil {
			in.shape = class.heap.root
		}
	}
	slots := in.slots()[:class.reserved]
	if class.native != nil {
		in.describePayload(s)
		slots = slots[1:]
	}
	s.Require(s.Length(len(slots)) == len(slots))
	for i := range slots {
		s.Optional(s.slotName(class, len(slots)-i), &slots[i])
	}
	if !s.Flag(in.shape.usesDict) {
		in.describeAttrs(s)
		return
	}
	d := in.dict()
	if Pointer(s, attrsLabel, &d, Optional); s.r != nil && d != nil {
		in.replaceDict(s.T, d)
	} else if s.r != nil {
		in.shape = &class.nativeShape
	}
}

// slotName returns the name of a slot, counted from the last, if a name is wanted.
func (s *Snapshot) slotName(class *Type, fromEnd int) string {
	for i := 0; i < len(class.mro) && s.listing != nil; i++ {
		for _, v := range class.mro[i].Namespace().All() {
			if m, ok := v.Object().(*Member); ok && m.index == class.reserved-int32(fromEnd) {
				return m.name.text
			}
		}
	}
	return ""
}

func (in *Instance) describePayload(s *Snapshot) {
	if s.Link("", in.first, Fixed); s.r == nil {
		return
	}
	payload, class := *in.first, in.shape.class
	payload.ExactList() // only a list that is on its own may be packed
	s.Require(payload.Kind() != KindInstance && !payload.IsBool())
	in.flags |= flagPayload
	s.Check(func() bool { return payload.Is(class.native) && !payload.Is(class) })
}

func (in *Instance) describeAttrs(s *Snapshot) {
	reserved := in.shape.class.reserved
	s.Require(!in.shape.usesDict)
	count := s.Length(int(in.shape.size - reserved))
	if s.r != nil {
		for range count {
			name := s.read(Required).ExactStr()
			s.Require(name != nil)
			s.Must(in.setOwn(s.T, name, s.read(Required)))
		}
		return
	}
	var names [maxShapeDepth]*Str
	for shape := in.shape; shape.name != nil; shape = shape.parent {
		names[shape.size-1-reserved] = shape.name
	}
	for i, name := range names[:count] {
		if v := *in.Slot(reserved + int32(i)); s.listing != nil {
			s.listing.addEntry(name.text, v)
		} else {
			s.write(name.Value(), Required)
			s.write(v, Required)
		}
	}
}

// Describe gives the class and the place among its own slots.
func (m *Member) Describe(s *Snapshot) {
	Pointer(s, "__name__", &m.name, Fixed)
	Pointer(s, "__objclass__", &m.owner, Fixed)
	s.Require(m.owner.heap != nil)
	first := int32(0)
	for _, base := range m.owner.bases {
		first = max(first, base.reserved)
	}
	own := m.index - first
	Within(s, &own, 0, m.owner.reserved-first-1)
	m.index = first + own
}

// Describe gives the content.
func (c *Cell) Describe(s *Snapshot) { s.Optional("cell_contents", &c.Content) }

// Describe gives the function and its first argument.
func (m *Method) Describe(s *Snapshot) {
	s.Link("__func__", &m.Func, Fixed)
	s.Link("__self__", &m.Self, Fixed)
	isUnguarded := s.Flag(s.r == nil && m.Func.p.flags&^m.flags&flagDunder != 0) // see Unguard
	if isUnguarded && s.w != nil {
		m.vetUnguarded(s)
	}
	s.Then(checking, func() {
		if m.flags = m.innermost(s).p.flags & (flagDunder | flagBuiltin); isUnguarded {
			m.vetUnguarded(s)
			m.flags &^= flagDunder
		}
	})
}

func (m *Method) innermost(s *Snapshot) Value {
	fn := m.Func
	for ; fn.Kind() == KindMethod; fn = fn.AsMethod().Func {
		s.step(1)
	}
	return fn
}

func (m *Method) vetUnguarded(s *Snapshot) {
	named, ok := m.innermost(s).Object().(interface{ CallName() string })
	if s.Require(ok); ok && !isOperator(named.CallName()) && !s.T.Config.Policy.AllowsCall(named.CallName()) {
		s.Forbid(Nil, capability.UseDunderAttribute, named.CallName())
	}
}

// IsLike holds for functions of one recipe and name.
func (b *Builtin) IsLike(other Object) bool {
	theirs := other.(*Builtin)
	return b.recipe == theirs.recipe && b.name == theirs.name
}

// Describe gives what a [Recipe] needs to make the function again.
func (b *Builtin) Describe(s *Snapshot) {
	if s.Attrs(&b.Attrs); s.isChange {
		return
	}
	if s.w != nil && b.IsShared() && b.owner == nil && b.module == "" {
		s.Refuse("the function %s has no saved form. A tool is saved by its name, and loses that if the host removes it or changes its parameters", b.name)
	} else if s.w != nil && (b.recipe == "" || b.IsShared()) {
		s.Refuse("the function %s has no saved form", b.name)
	}
	s.Texts(&b.recipe, &b.name)
	Pointer(s, "__objclass__", &b.owner, Optional|Fixed)
	s.Values("<captured>", &b.captured, Optional|Fixed)
	s.Then(Remaking, func() {
		recipe := s.catalog.recipes[b.recipe]
		s.Require(recipe != nil)
		made := recipe(s.T, b.name, b.owner, b.captured).AsBuiltin()
		s.Require(made != nil)
		made.aux, made.Attrs = b.aux, b.Attrs
		*b = *made
	})
}

func (d *decorated) Describe(s *Snapshot) {
	OneOf(s, &d.class, ClassMethodType, StaticMethodType)
	s.Value("__func__", &d.fn)
	s.Attrs(&d.Attrs)
}

func (p *property) Describe(s *Snapshot) {
	for i, name := range [...]string{"fget", "fset", "fdel"} {
		s.Optional(name, &p.accessors[i])
	}
	s.Optional("__doc__", &p.doc)
	s.Optional("__name__", &p.name)
	s.Flags(&p.isGetterDoc)
}

func (proxy *super) Describe(s *Snapshot) {
	Pointer(s, "__thisclass__", &proxy.class, Fixed)
	Pointer(s, "__self_class__", &proxy.selfClass, Optional|Fixed)
	s.Link("__self__", &proxy.self, Fixed)
	s.Require(proxy.selfClass == nil || proxy.selfClass.IsSubtype(proxy.class))
}

// Describe gives the class, which must be a script's, since its names are read without the gate.
func (scope *ClassScope) Describe(s *Snapshot) {
	Pointer(s, "<cell>", &scope.cell, Required)
	Pointer(s, "<class>", &scope.class, Optional|Fixed)
	s.Require(s.isChange || scope.class == nil || scope.class.heap != nil && !scope.class.heap.isLibrary)
}

func (f *tupleField) Describe(s *Snapshot) {
	s.Counts(&f.index)
	s.Attrs(&f.Attrs)
}

// Describe gives the class and its arguments.
func (a *GenericAlias) Describe(s *Snapshot) {
	s.Link("__origin__", &a.Origin, Fixed)
	Pointer(s, "__args__", &a.Args, Fixed)
	s.Flags(&a.starred, &a.isCallable)
	s.Require(!a.isCallable || a.Args.Len() > 0)
}

// Describe gives the alternatives.
func (u *Union) Describe(s *Snapshot) {
	Pointer(s, "__args__", &u.Args, Fixed)
	s.Require(u.Args.Len() > 0)
}

func (m *madeModule) Describe(s *Snapshot) { s.Attrs(&m.Attrs) }

// Describe gives what the run has put in a module. A module is always one that an import makes.
func (m *Module) Describe(s *Snapshot) {
	if m.body != nil {
		body := ref(m.body)
		s.Link("", &body, Fixed|Inner)
		return
	}
	s.Table(s.Entries(m.changes), nil, func(name *Str, v Value) {
		s.Require(!v.IsNil())
		m.change(s.T, name, v, false)
	})
}
