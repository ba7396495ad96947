package interp

import (
	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/object"
)

// construct calls a class, with shortcuts for the plain ones.
//
//go:noinline
func (m *Machine) construct(f *frame, in *instr, class *object.Type, operands []int32) (*instr, error) {
	if object.FastPaths && in.sub&(subIterated|subConsumes) != 0 {
		var iterator value
		if in.sub&subConsumes != 0 {
			if kind := m.consumerOf(f, class.Value(), operands); kind != noConsumer {
				return m.consume(f, in, kind, operands)
			}
		} else if class == object.RangeType {
			iterator = m.loopRange(f, operands)
		} else if class == object.EnumerateType {
			iterator = m.loopEnumerate(f, operands)
		}
		if use := in.next(); !iterator.IsNil() && use.op == opGetIter {
			return f.finish(use, iterator, nil)
		} else if !iterator.IsNil() {
			return f.finish(in, iterator, nil)
		}
	}
	if class.IsShared() {
		return m.constructBuiltin(f, in, class, operands)
	}
	if initializer := class.PlainInitializer(); !initializer.IsNil() && !asFunction(initializer).code.isResumable {
		// A call that has no frame ready may be one too deep, and an instance that initialize gives up would be finalised.
		if function := asFunction(initializer); function.code.onlyStores && function.takesDirectly(len(operands)+1) && f.child != nil && !class.HasFinalizer() {
			if instance := m.initialize(f, class, function, operands); instance != nil {
				return f.finish(in, instance.Value(), nil)
			}
		}
		return m.enterWith(f, in, asFunction(initializer), m.NewInstance(class).Value(), operands, exitToConstructor)
	}
	if initializer := class.ExceptionInitializer(); !initializer.IsNil() && !asFunction(initializer).code.isResumable {
		made := m.NewException(class, m.gather(f, operands, len(operands))...)
		return m.enterWith(f, in, asFunction(initializer), made.Value(), operands, exitToConstructor)
	}
	if class.IsBare() && len(operands) == 0 {
		return f.finish(in, m.NewInstance(class).Value(), nil)
	}
	return m.constructOther(f, in, class, operands)
}

func (m *Machine) constructBuiltin(f *frame, in *instr, class *object.Type, operands []int32) (*instr, error) {
	if object.FastPaths && len(operands) == 1 {
		if class == object.TypeType {
			return f.finish(in, f.operand(operands[0]).Type().Value(), nil)
		} else if convert := class.Slots().Convert; convert != nil {
			if result := convert(&m.Thread, *f.operand(operands[0]), object.Nil, object.Nil); !result.IsNil() {
				return f.finish(in, result, nil)
			}
		}
	}
	var args []value
	fn, width := class.PlainConstructor(len(operands))
	if fn != nil {
		args = m.gather(f, operands, width)
	} else if b := class.SoleConstructor(); b != nil {
		fn, args = m.gatherVariadic(f, b, operands)
	}
	if fn == nil {
		return m.constructOther(f, in, class, operands)
	}
	m.Fuel -= builtinCallCost
	result, err := fn(&m.Thread, class.Value(), args)
	return f.finish(in, result, err)
}

func (m *Machine) constructOther(f *frame, in *instr, class *object.Type, operands []int32) (*instr, error) {
	if class.IsPlainException() {
		return f.finish(in, m.NewException(class, m.gather(f, operands, len(operands))...).Value(), nil)
	}
	return m.callOther(f, in, class.Value(), operands, nil)
}

// constructGenerally calls a class that has no metaclass, and so no __call__ to look for.
func (m *Machine) constructGenerally(f *frame, in *instr, class *object.Type, args []value, keywords []*object.Str) (*instr, error) {
	if err := m.Enter(); err != nil {
		return nil, err
	}
	m.Fuel -= builtinCallCost
	made, err := m.Construct(class, args, keywords)
	m.Leave()
	return f.finish(in, made, err)
}

// onlyStores reports whether code does no more than give attributes of its
// first parameter the values of other parameters and of constants.
func onlyStores(c *code, body []instr, consts []opcodes.Const) bool {
	for i := range body {
		switch in := &body[i]; {
		case in.op == opReturn:
			return c.direct > 0 && in.b < 0 && consts[^in.b/slotSize].Kind == opcodes.ConstNone
		case in.op == opConst && in.a == c.localBytes, in.op == opCheckpoint:
		case in.op != opStoreAttr || in.b != 0 || in.a == 0:
			return false
		case in.a >= c.direct*slotSize && (in.a != c.localBytes || i == 0 || body[i-1].op != opConst):
			return false
		}
	}
	return false
}

// initialize does without a frame what an __init__ that onlyStores would do, as
// far as its caches go. It returns nil, with no effect, if they do not suffice.
func (m *Machine) initialize(f *frame, class *object.Type, initializer *Function, operands []int32) *object.Instance {
	c, u := initializer.code, initializer.unit
	instance := m.NewInstance(class)
	var stored value
	for in := c.entry; ; in = in.next() {
		switch parameter := int(in.a / slotSize); {
		case in.op == opReturn:
			m.Fuel -= int64(in.e)
			return instance
		case in.op == opCheckpoint:
			continue
		case in.op == opConst:
			stored = *u.consts.at(^in.b)
			continue
		case parameter <= len(operands):
			stored = *f.operand(operands[parameter-1])
		case parameter < int(c.direct):
			stored = initializer.defaults[len(initializer.defaults)-int(c.direct)+parameter]
		}
		entry := u.site(in)
		for entry != nil && entry.shape != instance.Shape() {
			entry = entry.next
		}
		if entry == nil || entry.Access != object.AccessSlot && (entry.Access != object.AccessNewSlot || !instance.Extend(entry.Next)) {
			return nil
		}
		*instance.Slot(entry.Index) = stored
	}
}
