package object

// Instance is an object of a plain class, or of a subclass of a builtin type,
// whose value is then its payload. Its attributes live in slots that its shape
// names, or in a dict once they have become irregular.
type Instance struct {
	Header
	shape    *Shape
	first    *Value
	capacity int32
}

// Shape is the names of an instance's attributes, in order. The shapes of a class form a tree, and
// giving an instance a new attribute moves it to a child of its shape. Instances that were given
// the same attributes in the same order thus share one shape, and have each attribute in the same
// slot. So a cache can compare the shape and read the slot, without looking up the name.
type Shape struct {
	class  *Type
	parent *Shape
	name   *Str
	// size counts the slots in use, reserved ones included. name is in the last.
	size     int32
	usesDict bool
	children []*Shape
}

const (
	maxShapeDepth     = 48
	maxShapesPerClass = 256
)

// Type returns the instance's class.
func (in *Instance) Type() *Type { return in.shape.class }

// Walk visits the class and the slots.
func (in *Instance) Walk(w *Walker) {
	w.Bytes(instanceSize + int(in.capacity)*ValueSize)
	Visit(w, in.shape.class)
	w.Values(in.slots())
}

// Value returns in as a Value.
func (in *Instance) Value() Value { return ref(in) }

// Shape returns the instance's shape.
func (in *Instance) Shape() *Shape { return in.shape }

// Extend moves the instance to next, a child of its shape, if it has room for
// the new slot, which the caller must then set.
func (in *Instance) Extend(next *Shape) bool {
	if next.size > in.capacity {
		return false
	}
	in.shape = next
	return true
}

func (in *Instance) slots() []Value { return valuesAt(in.first, uint32(in.capacity)) }

// NewInstance returns an empty instance of a plain class, as object.__new__ does.
func (t *Thread) NewInstance(class *Type) *Instance {
	shape, capacity := &class.nativeShape, int32(0)
	if heap := class.heap; heap != nil {
		shape, capacity = heap.root, heap.expectedSlots
	} else if class.Slots(); class.traits&HasDict != 0 {
		capacity = class.reserved + 1
	}
	in := t.pools.allocInstance(max(capacity, class.reserved))
	in.shape = shape
	t.Charge(instanceSize + int(in.capacity)*ValueSize)
	if class.HasFinalizer() {
		t.Track(in.Value())
	}
	return in
}

// Wrap returns payload, a builtin value, as an instance of class, which is its
// own class or a subclass of it.
func (t *Thread) Wrap(class *Type, payload Value) Value {
	if class.Slots(); payload.Is(class) || payload.Kind() == KindType || class.native == nil || !payload.Is(class.native) {
		return payload
	}
	in := t.NewInstance(class)
	in.setPayload(payload)
	return in.Value()
}

// SharedInstance returns a constant of a builtin subclass, for use in Define.
// It has no attributes of its own.
func SharedInstance(class *Type, payload Value) Value {
	in := new(pools).allocInstance(class.reserved + 2)
	in.shape = &class.nativeShape
	in.setPayload(payload)
	return Freeze(in.Value())
}

func (in *Instance) setPayload(payload Value) {
	if payload = payload.Unwrap(); payload.IsBool() {
		payload = Int64(payload.Int64())
	}
	*in.first = payload
	in.flags |= flagPayload
}

type inlineInstance[A any] struct {
	Instance
	values A
}

// allocInstance puts a few slots in the same allocation as their header.
func (p *pools) allocInstance(n int32) (in *Instance) {
	switch n {
	case 0, 1:
		block := p.instances1.take(p)
		in, block.first, n = &block.Instance, &block.values[0], 1
	case 2:
		block := p.instances2.take(p)
		in, block.first = &block.Instance, &block.values[0]
	case 3:
		block := p.instances3.take(p)
		in, block.first = &block.Instance, &block.values[0]
	case 4:
		block := p.instances4.take(p)
		in, block.first = &block.Instance, &block.values[0]
	case 5, 6:
		block := takeByType[inlineInstance[[6]Value]](p)
		in, block.first, n = &block.Instance, &block.values[0], 6
	default:
		in = &Instance{first: &make([]Value, n)[0]}
	}
	in.kind, in.capacity = KindInstance, n
	return in
}

func (in *Instance) ensure(t *Thread, n int32) {
	if n <= in.capacity {
		return
	}
	grown := make([]Value, n+n/2)
	t.Charge(len(grown) * ValueSize)
	old := in.slots()
	copy(grown, old)
	clear(old)
	in.first, in.capacity = &grown[0], int32(len(grown))
}

// indexOf returns the slot of an attribute, or -1.
func (shape *Shape) indexOf(name *Str) int32 {
	hash := name.Hash()
	for ; shape.name != nil; shape = shape.parent {
		if shape.name.Hash() == hash && shape.name.Equal(name) {
			return shape.size - 1
		}
	}
	return -1
}

// child returns the shape with one more attribute, or nil if there are too many.
func (shape *Shape) child(t *Thread, name *Str) *Shape {
	for _, child := range shape.children {
		if child.name.Equal(name) {
			return child
		}
	}
	heap := shape.class.heap
	if shape.size-shape.class.reserved >= maxShapeDepth || len(heap.shapes) >= maxShapesPerClass {
		return nil
	}
	t.Charge(96)
	child := &Shape{class: shape.class, parent: shape, name: name, size: shape.size + 1}
	shape.children, heap.shapes = append(shape.children, child), append(heap.shapes, child)
	heap.expectedSlots = max(heap.expectedSlots, child.size)
	return child
}

// dict returns the dict of an instance whose shape uses one, or nil if it has none yet.
func (in *Instance) dict() *Dict {
	if at := in.shape.class.reserved; at < in.capacity {
		return in.Slot(at).ExactDict()
	}
	return nil
}

func (in *Instance) getOwn(name *Str) Value {
	if !in.shape.usesDict {
		if at := in.shape.indexOf(name); at >= 0 {
			return *in.Slot(at)
		}
	} else if d := in.dict(); d != nil {
		return d.GetStr(name)
	}
	return Nil
}

func (in *Instance) setOwn(t *Thread, name *Str, value Value) error {
	if !in.shape.usesDict {
		if at := in.shape.indexOf(name); at >= 0 {
			*in.Slot(at) = value
			return nil
		}
		if next := in.shape.child(t, name); next != nil {
			in.ensure(t, next.size)
			in.shape, *in.Slot(next.size - 1) = next, value
			return nil
		}
	}
	return in.toDict(t).Set(t, name.Value(), value)
}

// toDict moves the attributes to a dict for good, and returns it.
func (in *Instance) toDict(t *Thread) *Dict {
	if in.shape.usesDict && in.dict() != nil {
		return in.dict()
	}
	d := in.copyAttrs(t)
	in.replaceDict(t, d)
	return d
}

func (in *Instance) replaceDict(t *Thread, d *Dict) {
	class := in.shape.class
	in.ensure(t, class.reserved+1)
	clear(in.slots()[class.reserved:])
	in.shape, *in.Slot(class.reserved) = &class.nativeShape, d.Value()
}

func (in *Instance) copyAttrs(t *Thread) *Dict {
	var names [maxShapeDepth]*Str
	reserved, count := in.shape.class.reserved, int32(0)
	for shape := in.shape; shape.name != nil; shape = shape.parent {
		names[shape.size-1-reserved] = shape.name
		count++
	}
	d := t.AllocDict(int(count))
	for i, name := range names[:count] {
		d.SetStr(t, name, *in.Slot(reserved + int32(i)))
	}
	return d
}

// Attrs gives a Go object attributes of its own. Embed it, and call WalkAttrs from Walk.
type Attrs struct{ dict *Dict }

type hasAttrs interface{ attrs() *Attrs }

func (a *Attrs) attrs() *Attrs { return a }

// WalkAttrs visits the attributes.
func (a *Attrs) WalkAttrs(w *Walker) { Visit(w, a.dict) }

// OwnAttr returns an attribute of v itself, not of its class, or Nil. It runs no
// script code and does not consult the policy.
func (v Value) OwnAttr(name *Str) Value {
	if in := v.AsInstance(); in != nil {
		if found := in.getOwn(name); !found.IsNil() || in.flags&flagPayload == 0 {
			return found
		}
		v = v.Unwrap()
	}
	if holder, ok := v.Object().(hasAttrs); ok && holder.attrs().dict != nil {
		return holder.attrs().dict.GetStr(name)
	}
	return Nil
}

// takesAttrs reports whether v can be given attributes of its own.
func (v Value) takesAttrs() bool {
	if v.p.flags&flagShared != 0 {
		return false
	}
	_, ok := v.Unwrap().Object().(hasAttrs)
	return ok || v.Kind() == KindInstance && v.Type().traits&HasDict != 0
}

// OwnDict returns v.__dict__ itself, or nil if v cannot have attributes. It
// slows later access to an instance, so prefer CopyOwnAttrs.
func (t *Thread) OwnDict(v Value) *Dict {
	if !v.takesAttrs() {
		return nil
	}
	holder, ok := v.Unwrap().Object().(hasAttrs)
	if in := v.AsInstance(); in != nil && !ok {
		return in.toDict(t)
	}
	attrs := holder.attrs()
	if attrs.dict == nil {
		attrs.dict = t.AllocDict(2)
	}
	return attrs.dict
}

// CopyOwnAttrs returns a held copy of v.__dict__, which is empty if there is none.
func (t *Thread) CopyOwnAttrs(v Value) (*Dict, error) {
	if in := v.AsInstance(); in != nil && !in.shape.usesDict && in.shape.name != nil {
		return t.Hold(in.copyAttrs(t).Value()).ExactDict(), nil
	}
	if in := v.AsInstance(); in != nil && !in.shape.usesDict && in.flags&flagPayload == 0 || !v.takesAttrs() {
		return t.NewDict(), nil
	}
	return t.OwnDict(v).Copy(t)
}

// SetOwnAttr sets an attribute of v itself, past any descriptor or __setattr__.
// It does not consult the policy.
func (t *Thread) SetOwnAttr(v Value, name *Str, value Value) error {
	if !v.takesAttrs() {
		return t.cannotSet(v, name)
	}
	if in := v.AsInstance(); in != nil && !in.payloadHasAttrs() {
		return in.setOwn(t, name, value)
	}
	return t.OwnDict(v).Set(t, name.Value(), value)
}

func (in *Instance) payloadHasAttrs() bool {
	if in.flags&flagPayload == 0 {
		return false
	}
	_, ok := in.first.Object().(hasAttrs)
	return ok
}

// HasOwnAttrs reports whether v is a Go object, or wraps one, that has been given attributes.
func (v Value) HasOwnAttrs() bool {
	holder, ok := As[hasAttrs](v)
	return ok && holder.attrs().dict != nil && holder.attrs().dict.Len() > 0
}
