package interp

import "github.com/capy/capy/vm/internal/object"

// Each attribute instruction has an inline cache: a short list of the shapes that it has met, with
// a plan for reaching the attribute in each. The name passes the policy's gate before a plan is
// stored, so using a plan needs no check. The caches belong to the machine, not to the program,
// and are all emptied when a change to a class could make a plan wrong.

// cacheEntry is the plan for one shape at one instruction.
type cacheEntry struct {
	shape *object.Shape
	next  *cacheEntry
	object.Plan
	// onChar is the method's OnChar, if the next instruction calls it without arguments.
	onChar *[128]value
	// slots are the attributes of a class pattern, or the parameters of code that a call's keywords name.
	slots [fewValues]int8
	code  *code
	// isInOrder is set for keywords that name the parameters which they would fill by position.
	isInOrder bool
}

// maxShapesPerSite is how many plans an instruction keeps. Other shapes take the full protocol.
const maxShapesPerSite = 8

// InvalidateCaches forgets every plan.
func (m *Machine) InvalidateCaches() {
	for _, site := range m.filled {
		*site = nil
	}
	clear(m.filled)
	m.filled = m.filled[:0]
	if m.entriesUsed > 0 {
		clear(m.firstEntries[:m.entriesUsed])
	}
}

// walkCaches reports all that the plans refer to.
func (m *Machine) walkCaches(w *object.Walker) {
	for _, site := range m.filled {
		for entry := *site; entry != nil; entry = entry.next {
			entry.Walk(w, entry.shape)
		}
	}
}

// cached returns in's plan for a shape. If there is none, it reports whether one may be added.
func (f *frame) cached(in *instr, shape *object.Shape) (entry *cacheEntry, hasRoom bool) {
	count := 0
	for entry = f.unit.sites[in.d]; entry != nil && entry.shape != shape; entry = entry.next {
		count++
	}
	return entry, object.FastPaths && count < maxShapesPerSite
}

func (m *Machine) remember(f *frame, in *instr, shape *object.Shape, plan object.Plan) *cacheEntry {
	site := &f.unit.sites[in.d]
	if *site == nil {
		m.filled = append(m.filled, site)
	}
	m.Charge(112)
	m.Spend(16)
	var entry *cacheEntry
	if m.entriesUsed < len(m.firstEntries) {
		entry = &m.firstEntries[m.entriesUsed]
		m.entriesUsed++
	} else {
		entry = new(cacheEntry)
	}
	entry.shape, entry.next, entry.Plan = shape, *site, plan
	*site = entry
	return entry
}

// loadPlan returns the plan for opLoadAttr or opLoadMethod, or nil. This is where
// they pass the gate: no plan is made for a name that the policy refuses.
func (m *Machine) loadPlan(f *frame, in *instr, receiver value) (*cacheEntry, error) {
	shape := receiver.Shape()
	entry, hasRoom := f.cached(in, shape)
	if entry != nil || !hasRoom {
		return entry, nil
	}
	name := f.unit.name(in.c)
	var err error
	if in.op == opLoadMethod {
		err = m.GateMethod(name)
	} else {
		err = m.Gate(name)
	}
	if err != nil {
		return nil, err
	}
	entry = m.remember(f, in, shape, m.PlanLoad(receiver, name))
	if b := entry.Value.AsBuiltin(); b != nil && receiver.BoundKind() == object.KindStr && !m.IsGuarded(entry.Value) && f.callsAtOnce(in) {
		entry.onChar = b.OnChar
	}
	return entry, nil
}

// callsAtOnce reports whether in loads a method that the next instruction calls without arguments.
func (f *frame) callsAtOnce(in *instr) bool {
	call := in.next()
	return in.op == opLoadMethod && call.op == opCall && call.b == in.a && call.e == 1 && f.operands(call)[0] == in.a+slotSize
}

func (m *Machine) loadAttr(f *frame, in *instr) (*instr, error) {
	receiver := *f.slots.at(in.b)
	entry, err := m.loadPlan(f, in, receiver)
	if err != nil {
		return nil, err
	}
	var found value
	if entry != nil {
		switch entry.Access {
		case object.AccessSlot:
			found = *asInstance(receiver).Slot(entry.Index)
		case object.AccessValue:
			found = entry.Value
		case object.AccessMethod:
			if entry.Value.BoundKind() == object.KindFunction {
				found = m.Bind(entry.Value, receiver)
			}
		case object.AccessOwn:
			found = receiver.OwnAttr(f.unit.name(in.c))
		case object.AccessGetter:
			found, err = entry.Getter(&m.Thread, receiver)
		case object.AccessProperty:
			return m.enterWith(f, in, asFunction(entry.Value), receiver, nil, exitToCall)
		}
	}
	if found.IsNil() && err == nil {
		found, err = m.GetAttr(receiver, f.unit.name(in.c))
		if err == nil && f.unit.name(in.c).IsDunder() && f.isTrusted() {
			found = m.Unguard(found) // as in map(items.__getitem__, indexes)
		}
	}
	return f.finish(in, found, err)
}

func (m *Machine) loadMethod(f *frame, in *instr) (*instr, error) {
	receiver := *f.slots.at(in.b)
	if entry := f.unit.site(in); entry != nil && entry.Access == object.AccessMethod && entry.shape == receiver.Shape() {
		*f.slots.at(in.a + slotSize) = receiver
		return f.finish(in, entry.Value, nil)
	}
	name := f.unit.name(in.c)
	entry, err := m.loadPlan(f, in, receiver)
	if err != nil {
		return nil, err
	}
	var callee, self value
	if entry != nil {
		switch entry.Access {
		case object.AccessMethod:
			callee, self = entry.Value, receiver
		case object.AccessShadowable:
			if receiver.OwnAttr(name).IsNil() {
				callee, self = entry.Value, receiver
			}
		case object.AccessClassMethod:
			callee, self = entry.Value, entry.Self
		case object.AccessValue:
			callee = entry.Value
		case object.AccessSlot:
			callee = *asInstance(receiver).Slot(entry.Index)
		}
	}
	if callee.IsNil() {
		callee, self, err = m.GetMethod(receiver, name)
	}
	if err == nil && name.IsDunder() {
		err = m.checkCallable(name, callee)
	}
	return f.finishMethod(in, callee, self, err)
}

// checkCallable fails early for a dunder that may be called but not read, and is
// data. Hand-built bytecode could otherwise keep it instead of calling it.
func (m *Machine) checkCallable(name *object.Str, callee value) error {
	if callee.IsCallable() || m.Config.Policy.AllowsAttribute(name.String()) {
		return nil
	}
	return m.NotCallable(callee)
}

func (f *frame) finishMethod(in *instr, callee, self value, err error) (*instr, error) {
	if err == nil {
		*f.slots.at(in.a + slotSize) = self.Or(missing)
	}
	return f.finish(in, callee, err)
}

func (m *Machine) superMethod(f *frame, in *instr) (*instr, error) {
	operands, name := f.operands(in), f.unit.name(in.b)
	super, class, self := *f.operand(operands[0]), *f.operand(operands[1]), *f.operand(operands[2])
	var proxy value
	var err error
	if super.AsType() == object.SuperType && class.Kind() == object.KindType && !m.IsGuarded(super) {
		entry, hasRoom := f.cached(in, self.Shape())
		if entry == nil && hasRoom {
			if err := m.GateMethod(name); err != nil {
				return nil, err
			}
			entry = m.remember(f, in, self.Shape(), m.PlanSuper(class.AsType(), self, name))
		}
		if entry != nil && entry.Access == object.AccessMethod && entry.Self == class {
			return f.finishMethod(in, entry.Value, self, nil)
		}
		proxy, err = m.NewSuper(class, self)
	} else {
		proxy, err = m.Call(super)
	}
	if err != nil {
		return nil, err
	}
	callee, self, err := m.GetMethod(m.Hold(proxy), name)
	if err == nil && name.IsDunder() {
		err = m.checkCallable(name, callee)
	}
	return f.finishMethod(in, callee, self, err)
}

func (m *Machine) storeAttr(f *frame, in *instr) (*instr, error) {
	receiver, name := *f.slots.at(in.b), f.unit.name(in.c)
	if receiver.BoundKind() == object.KindInstance || receiver.AsException() != nil {
		shape := receiver.Shape()
		if entry, hasRoom := f.cached(in, shape); entry == nil && hasRoom {
			if err := m.Gate(name); err != nil {
				return nil, err
			}
			m.remember(f, in, shape, m.PlanStore(receiver, name))
		} else if entry != nil && entry.Access == object.AccessProperty {
			_, err := m.CallFunction(entry.Value, receiver, f.slots.view(in.a, 1), nil)
			return in.next(), err
		} else if entry != nil && entry.Access == object.AccessOwn {
			return in.next(), m.SetOwnAttr(receiver, name, *f.slots.at(in.a))
		}
	}
	return in.next(), m.SetAttr(receiver, name, *f.slots.at(in.a))
}

var nameName = object.Intern("__name__")

// typeName is type(x).__name__, which needs no grant when type gave a class.
func (m *Machine) typeName(v value) (value, error) {
	if class := v.AsType(); class != nil {
		return m.NewStr(class.Name()), nil
	}
	return m.GetAttr(v, nameName)
}
