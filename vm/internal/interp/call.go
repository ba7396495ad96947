package interp

import (
	"github.com/capy/capy/vm/internal/object"
)

// missing stands on the stack for a method's absent receiver and for a name
// that a class body lacks. Only hand-built bytecode can get hold of it.
var missing = object.NewSingleton(object.NewOpaqueType("missing"))

// builtinCallCost is what a builtin's fixed work is charged.
const builtinCallCost = 4

// callee returns what opCall or opCallKeywords calls, once that has passed the policy, and with what.
func (m *Machine) callee(f *frame, in *instr) (callee value, operands []int32, err error) {
	callee, operands = *f.slots.at(in.b), callOperands()(f, in)
	if m.IsGuarded(callee) {
		err = m.CheckCall(callee)
	}
	return callee, operands, err
}

// call runs the opCall that the dispatch loop does not.
func (m *Machine) call(f *frame, in *instr) (*instr, error) {
	callee, operands, err := m.callee(f, in)
	if err != nil {
		return nil, err
	}
	switch callee.BoundKind() {
	case object.KindBuiltin:
		return m.callBuiltin(f, in, asBuiltin(callee), operands)
	case object.KindFunction:
		return m.enterWith(f, in, asFunction(callee), object.Nil, operands, exitToCall)
	case object.KindMethod:
		if method := callee.AsMethod(); method.Func.BoundKind() == object.KindFunction {
			return m.enterWith(f, in, asFunction(method.Func), method.Self, operands, exitToCall)
		}
		if fn, self, width := callee.PlainCallee(len(operands)); fn != nil {
			m.Fuel -= builtinCallCost
			result, err := fn(&m.Thread, self, m.gather(f, operands, width))
			return f.finish(in, result, err)
		}
	case object.KindInstance:
		if method := m.CallOverload(callee); !method.IsNil() {
			return m.enterWith(f, in, asFunction(method), callee, operands, exitToCall)
		}
	case object.KindType:
		return m.construct(f, in, callee.AsType(), operands)
	case object.KindOther:
		return m.callGenerally(f, in, callee, m.gather(f, operands, len(operands)), nil)
	}
	return m.callOther(f, in, callee, operands, nil)
}

// callOther calls anything that has passed the policy, by the general protocol.
func (m *Machine) callOther(f *frame, in *instr, callee value, operands []int32, keywords []*object.Str) (*instr, error) {
	args := m.gather(f, operands, len(operands))
	b, self := callee.AsBuiltin(), object.Nil
	if b != nil && b.IsMethod() && len(args) > len(keywords) && b.Accepts(args[0]) {
		self, args = args[0], args[1:]
	} else if class := callee.AsType(); object.FastPaths && class != nil && class != object.TypeType && class.Type() == object.TypeType {
		return m.constructGenerally(f, in, class, args, keywords)
	} else if b == nil || !b.IsFunction() {
		return m.callGenerally(f, in, callee, args, keywords)
	}
	m.Fuel -= builtinCallCost
	result, err := b.Apply(&m.Thread, self, args, keywords)
	return f.finish(in, result, err)
}

// pythonCallee returns the Python function that calling callee comes down to, or nil.
// That gets a frame in this dispatch loop, so that recursion takes no Go stack.
func (m *Machine) pythonCallee(callee value) (function *Function, self value, exit exit) {
	switch callee.BoundKind() {
	case object.KindFunction:
		return asFunction(callee), object.Nil, exitToCall
	case object.KindMethod:
		if method := callee.AsMethod(); method.Func.BoundKind() == object.KindFunction {
			return asFunction(method.Func), method.Self, exitToCall
		}
	case object.KindType:
		if initializer := callee.AsType().PlainInitializer(); !initializer.IsNil() && !asFunction(initializer).code.isResumable {
			return asFunction(initializer), m.NewInstance(callee.AsType()).Value(), exitToConstructor
		}
	}
	return nil, object.Nil, exitToCall
}

// gather returns the operands' values in held slots, padded with Nil to width.
func (m *Machine) gather(f *frame, operands []int32, width int) []value {
	args := m.HoldSlots(width)
	for i := len(f.fill(args, operands)); i < len(args); i++ {
		args[i] = object.Nil
	}
	return args
}

// gatherVariadic lays operands out for a builtin that has *rest. It returns no function for any other.
func (m *Machine) gatherVariadic(f *frame, b *object.Builtin, operands []int32) (object.Func, []value) {
	fn, named, width := b.Variadic(len(operands))
	if fn == nil {
		return nil, nil
	}
	args := m.gather(f, operands[:named], width+len(operands)-named)
	f.fill(args[width:], operands[named:])
	return fn, args
}

// callBuiltin calls b, without binding its arguments if they need none.
//
//go:noinline
func (m *Machine) callBuiltin(f *frame, in *instr, b *object.Builtin, operands []int32) (*instr, error) {
	if in.sub&subConsumes != 0 {
		if kind := m.consumerOf(f, b.Value(), operands); kind != noConsumer {
			return m.consume(f, in, kind, operands)
		}
	}
	var self value
	rest := operands
	if !b.IsFunction() {
		if !b.IsMethod() || len(operands) == 0 {
			return m.callOther(f, in, b.Value(), operands, nil)
		} else if self, rest = *f.operand(operands[0]), operands[1:]; !b.IsOfKind(self) && !b.Accepts(self) {
			return m.callOther(f, in, b.Value(), operands, nil)
		}
	}
	var args []value
	fn, width := b.Plain(len(rest))
	if fn == nil {
		if fn, args = m.gatherVariadic(f, b, rest); fn == nil {
			return m.callOther(f, in, b.Value(), operands, nil)
		}
	} else if args = m.SpareSlots(width); args != nil {
		for i, operand := range rest {
			args[i] = *f.operand(operand)
		}
		for i := len(rest); i < len(args); i++ {
			args[i] = object.Nil
		}
	} else if width > 0 {
		args = m.gather(f, rest, width)
	} else if in.sub&subIterated != 0 && b.IsMethod() && b.IsOwnedBy(object.DictType) && self.PlainDict() != nil {
		if iterator := m.loopView(b, self); !iterator.IsNil() {
			return f.finish(in, iterator, nil)
		}
	}
	m.Fuel -= builtinCallCost
	result, err := fn(&m.Thread, self, args)
	return f.finish(in, result, err)
}

// malformed is the error for hand-built bytecode that gives an instruction the wrong type.
func (m *Machine) malformed(why string) error {
	return m.Errorf(object.SystemError, "invalid bytecode: %s", why)
}
