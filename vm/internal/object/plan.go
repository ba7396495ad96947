package object

// Plan says how to reach one attribute of every value of one shape, until the
// engine is told to invalidate its caches. Making a plan runs no script code,
// and the caller must have passed the name through the gate.
type Plan struct {
	Access Access
	Index  int32
	Value  Value
	// Self is the class that a class method binds.
	Self Value
	// Next is the shape that AccessNewSlot moves the instance to.
	Next *Shape
	// Getter serves AccessGetter.
	Getter UnaryFunc
}

// Walk reports all that the plan for a shape, which may be nil, refers to.
func (p *Plan) Walk(w *Walker, shape *Shape) {
	w.Value(p.Value)
	w.Value(p.Self)
	if shape != nil {
		Visit(w, shape.class)
	}
}

// Access is the way to an attribute.
type Access uint8

// The ways.
const (
	// AccessGeneric takes the full protocol.
	AccessGeneric Access = iota
	// AccessSlot is the instance's slot Index, which may be Nil.
	AccessSlot
	// AccessNewSlot appends slot Index.
	AccessNewSlot
	// AccessValue is Value itself.
	AccessValue
	// AccessMethod is Value bound to the receiver, which is known to suit it.
	AccessMethod
	// AccessShadowable is AccessMethod unless the receiver has its own attribute.
	AccessShadowable
	// AccessClassMethod is Value bound to Self.
	AccessClassMethod
	// AccessProperty calls the Python function Value.
	AccessProperty
	// AccessGetter calls Getter, which may return Nil.
	AccessGetter
	// AccessOwn is the receiver's own dict, which may lack the name.
	AccessOwn
)

var shapeOfKind = func() (shapes [kindCount]*Shape) {
	for kind, class := range typeOfKind {
		if class != nil {
			shapes[kind] = &class.nativeShape
		}
	}
	return shapes
}()

// QuickShape is Shape for the kinds that need no call, and nil for the others. It is a function literal, as LenCase is.
func QuickShape() func(v Value) *Shape {
	return func(v Value) *Shape {
		switch kind := v.p.kind; {
		case kind == KindInstance:
			return (*Instance)(v.Pointer()).shape
		case kind-KindStr <= KindDict-KindStr:
			return shapeOfKind[kind%kindCount]
		case kind == KindModule:
			return &(*Module)(v.Pointer()).shape
		case kind == KindType:
			return &(*Type)(v.Pointer()).selfShape
		case kind == KindSet && !(*Set)(v.Pointer()).frozen:
			return &SetType.nativeShape
		default:
			return shapeOfKind[kind%kindCount]
		}
	}
}

// Shape returns what a cache of v's attributes keys on.
func (v Value) Shape() *Shape {
	switch v.p.kind {
	case KindInstance:
		return v.AsInstance().shape
	case KindType:
		return &v.AsType().selfShape
	case KindModule:
		return &(*Module)(v.Pointer()).shape
	}
	return &v.Type().nativeShape
}

// PlanLoad returns the plan for reading v.name.
func (t *Thread) PlanLoad(v Value, name *Str) Plan {
	class := v.Type()
	switch {
	case v.p.kind == KindModule:
		if member, _ := (*Module)(v.Pointer()).member(t, name); !member.IsNil() {
			return Plan{Access: AccessValue, Value: member}
		}
		return Plan{}
	case v.p.kind == KindType:
		return t.planClassLoad(v.AsType(), name)
	case class.Slots().customGet:
		return Plan{}
	}
	attr := t.lookup(class, name)
	if !attr.IsNil() && !attr.Type().IsShared() && attr.Type().Slots().Get != nil {
		return Plan{}
	}
	if attr.isDataDescriptor() {
		return t.planDescriptor(v, attr)
	}
	in := v.AsInstance()
	if in != nil && !in.shape.usesDict && !in.payloadHasAttrs() {
		if index := in.shape.indexOf(name); index >= 0 {
			return Plan{Access: AccessSlot, Index: index}
		}
	} else if _, isHolder := As[hasAttrs](v); isHolder || in != nil && class.traits&HasDict != 0 || v.p.kind == KindMethod {
		if plan := planAttr(class, attr, name); plan.Access == AccessMethod {
			return Plan{Access: AccessShadowable, Value: attr}
		}
		return Plan{Access: AccessOwn}
	}
	return planAttr(class, attr, name)
}

func (t *Thread) planDescriptor(v, attr Value) Plan {
	switch d := attr.Object().(type) {
	case *Member:
		if v.Is(d.owner) && v.Kind() == KindInstance && v.Type().heap != nil {
			return Plan{Access: AccessSlot, Index: d.index}
		}
	case *property:
		getter := d.accessors[propertyGetter]
		if getter.Kind() == KindFunction && !t.IsGuarded(getter) && v.Type().Slots().GetMissing == nil {
			return Plan{Access: AccessProperty, Value: getter}
		}
	case *tupleField:
		return Plan{Access: AccessGetter, Getter: d.get}
	case *GetSet:
		if v.Is(d.owner) && v.Type().Slots().GetMissing == nil {
			return Plan{Access: AccessGetter, Getter: d.get}
		}
	}
	return Plan{}
}

// planAttr plans for attr, which class has and no instance attribute hides.
func planAttr(class *Type, attr Value, name *Str) Plan {
	if attr.IsNil() {
		return Plan{}
	}
	if b := attr.AsBuiltin(); b != nil && b.role != roleFunction && !class.IsSubtype(b.owner) {
		return Plan{}
	} else if b != nil && b.role == roleClassMethod {
		return Plan{Access: AccessClassMethod, Value: attr, Self: class.Value()}
	}
	switch d, _ := attr.Object().(*decorated); {
	case attr.bindsPlainly():
		return Plan{Access: AccessMethod, Value: attr}
	case d != nil && d.class == StaticMethodType:
		return Plan{Access: AccessValue, Value: d.fn}
	case d != nil && d.fn.Kind() == KindFunction:
		return Plan{Access: AccessClassMethod, Value: d.fn, Self: class.Value()}
	case attr.Type().Slots().Get == nil && !class.isVolatile(name):
		return Plan{Access: AccessValue, Value: attr}
	}
	return Plan{}
}

func (class *Type) isVolatile(name *Str) bool {
	for _, base := range class.mro {
		if !base.dict.GetStr(name).IsNil() {
			return base.heap != nil && base.heap.volatile
		}
	}
	return false
}

func (t *Thread) planClassLoad(class *Type, name *Str) Plan {
	meta := class.Type()
	if meta.Lookup(nameGetAttribute) != TypeType.Lookup(nameGetAttribute) || t.lookup(meta, name).isDataDescriptor() {
		return Plan{}
	}
	plan := planAttr(class, t.lookup(class, name), name)
	if plan.Access == AccessMethod {
		plan.Access = AccessValue
	}
	return plan
}

var nameGetAttribute = Intern("__getattribute__")

// PlanStore returns the plan for setting v.name.
func (t *Thread) PlanStore(v Value, name *Str) Plan {
	switch class, in := v.Type(), v.AsInstance(); {
	case class.heap == nil || class.Slots().customSet:
	case in != nil:
		return t.planDirectStore(in, name)
	case v.AsException() != nil && !t.lookup(class, name).isDataDescriptor():
		return Plan{Access: AccessOwn}
	}
	return Plan{}
}

// planDirectStore is PlanStore past any __setattr__, for an instance of a script's class.
func (t *Thread) planDirectStore(in *Instance, name *Str) Plan {
	class := in.shape.class
	attr := t.lookup(class, name)
	if member, ok := attr.Object().(*Member); ok && class.IsSubtype(member.owner) {
		return Plan{Access: AccessSlot, Index: member.index}
	}
	if p, ok := attr.Object().(*property); ok {
		if setter := p.accessors[propertySetter]; setter.Kind() == KindFunction && !t.IsGuarded(setter) {
			return Plan{Access: AccessProperty, Value: setter}
		}
	}
	if attr.isDataDescriptor() || in.shape.usesDict || class.traits&HasDict == 0 || in.payloadHasAttrs() {
		return Plan{}
	}
	if index := in.shape.indexOf(name); index >= 0 {
		return Plan{Access: AccessSlot, Index: index}
	}
	if next := in.shape.child(t, name); next != nil {
		return Plan{Access: AccessNewSlot, Index: next.size - 1, Next: next}
	}
	return Plan{}
}

// PlanSuper returns the plan for super(class, self).name, when that is a method.
func (t *Thread) PlanSuper(class *Type, self Value, name *Str) Plan {
	if self.Kind() == KindType || !self.Is(class) {
		return Plan{}
	}
	t.Spend(len(self.Type().mro))
	if plan := planAttr(self.Type(), self.Type().lookupAfter(class, name), name); plan.Access == AccessMethod {
		plan.Self = class.Value()
		return plan
	}
	return Plan{}
}
