package interp

import (
	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/object"
)

// missing stands on the stack for a method's absent receiver and for a name
// that a class body lacks. Only hand-built bytecode can get hold of it.
var missing = object.NewSingleton(object.NewOpaqueType("missing"))

// builtinCallCost is what a builtin's fixed work is charged.
const builtinCallCost = 4

// call runs the opCall and opCallKeywords that the dispatch loop does not.
//
//go:noinline
func (m *Machine) call(f *frame, in *instr) (*instr, error) {
	callee, operands := *f.slots.at(in.b), f.operands(in)
	if in.sub&subMethod != 0 && *f.operand(operands[0]) == missing {
		operands = operands[1:]
	}
	if m.IsGuarded(callee) {
		if err := m.CheckCall(callee); err != nil {
			return nil, err
		}
	}
	if in.op == opCallKeywords {
		return m.invoke(f, in, callee, m.gather(f, operands, len(operands)), f.unit.program.keywords[in.d])
	}
	switch callee.BoundKind() {
	case object.KindBuiltin:
		return m.callBuiltin(f, in, asBuiltin(callee), operands)
	case object.KindFunction:
		if function := asFunction(callee); function.takesDirectly(len(operands)) {
			return m.enterDirectly(f, function, object.Nil, operands, exitToCall)
		}
	case object.KindMethod:
		if method := callee.AsMethod(); method.Func.BoundKind() == object.KindFunction && asFunction(method.Func).takesDirectly(len(operands)+1) {
			return m.enterDirectly(f, asFunction(method.Func), method.Self, operands, exitToCall)
		}
	case object.KindInstance:
		if method := m.CallOverload(callee); !method.IsNil() && asFunction(method).takesDirectly(len(operands)+1) {
			return m.enterDirectly(f, asFunction(method), callee, operands, exitToCall)
		}
	case object.KindType:
		return m.construct(f, in, callee.AsType(), operands)
	}
	return m.invoke(f, in, callee, m.gather(f, operands, len(operands)), nil)
}

// gather returns the operands' values in held slots, padded with Nil to width.
func (m *Machine) gather(f *frame, operands []int32, width int) []value {
	args := m.HoldSlots(width)
	for i := range args {
		if i < len(operands) {
			args[i] = *f.operand(operands[i])
		} else {
			args[i] = object.Nil
		}
	}
	return args
}

// callBuiltin calls b, without binding its arguments if they need none.
//
//go:noinline
func (m *Machine) callBuiltin(f *frame, in *instr, b *object.Builtin, operands []int32) (*instr, error) {
	var self value
	rest := operands
	if b.IsMethod() && len(operands) > 0 {
		self, rest = *f.operand(operands[0]), operands[1:]
	}
	fn, width := b.Plain(len(rest))
	if fn == nil || !b.IsFunction() && (self.IsNil() || !b.IsOfKind(self) && !b.Accepts(self)) {
		return m.invoke(f, in, b.Value(), m.gather(f, operands, len(operands)), nil)
	}
	var args []value
	if width > 0 {
		args = m.gather(f, rest, width)
	}
	m.Fuel -= builtinCallCost
	result, err := fn(&m.Thread, self, args)
	return f.finish(in, result, err)
}

// construct calls a class, with shortcuts for the plain ones.
func (m *Machine) construct(f *frame, in *instr, class *object.Type, operands []int32) (*instr, error) {
	if initializer := class.PlainInitializer(); !initializer.IsNil() && asFunction(initializer).takesDirectly(len(operands)+1) {
		return m.enterDirectly(f, asFunction(initializer), m.NewInstance(class).Value(), operands, exitToConstructor)
	}
	if in.sub&subLoopSource != 0 && class == object.RangeType {
		if iterator := m.loopRange(f, operands); !iterator.IsNil() {
			return f.finish(in, iterator, nil)
		}
	}
	if class == object.TypeType && len(operands) == 1 {
		return f.finish(in, f.operand(operands[0]).Type().Value(), nil)
	}
	fn, width := class.PlainConstructor(len(operands))
	if fn == nil {
		return m.invoke(f, in, class.Value(), m.gather(f, operands, len(operands)), nil)
	}
	m.Fuel -= builtinCallCost
	result, err := fn(&m.Thread, class.Value(), m.gather(f, operands, width))
	return f.finish(in, result, err)
}

// takesDirectly reports whether count arguments and the defaults fill the parameters in order.
func (function *Function) takesDirectly(count int) bool {
	return uint(int(function.code.direct)-count) <= uint(len(function.defaults))
}

func (m *Machine) enterDirectly(f *frame, function *Function, self value, operands []int32, exit exit) (*instr, error) {
	callee, err := m.prepareFrame(function, exit)
	if err != nil {
		return nil, err
	}
	c := function.code
	locals, n := callee.slots.view(0, c.localBytes/slotSize), 0
	if !self.IsNil() {
		locals[0], callee.made, n = self, self, 1
	}
	for _, operand := range operands {
		locals[n] = *f.operand(operand)
		n++
	}
	function.fillRest(locals, n)
	m.frame = callee
	return c.entry, nil
}

// fillRest gives defaults to the parameters from n on, and unbinds the other locals.
func (function *Function) fillRest(locals []value, n int) {
	for direct := int(function.code.direct); n < direct; n++ {
		locals[n] = function.defaults[len(function.defaults)-direct+n]
	}
	for ; n < len(locals); n++ {
		locals[n] = object.Nil
	}
}

// invoke calls anything that has passed the policy. A Python function gets a
// frame in this dispatch loop, so that recursion takes no Go stack.
func (m *Machine) invoke(f *frame, in *instr, callee value, args []value, keywords []*object.Str) (*instr, error) {
	self, exit := object.Nil, exitToCall
	if method := callee.AsMethod(); method != nil && method.Func.BoundKind() == object.KindFunction {
		callee, self = method.Func, method.Self
	} else if class := callee.AsType(); class != nil && !class.PlainInitializer().IsNil() &&
		!asFunction(class.PlainInitializer()).code.isResumable() {
		callee, self, exit = class.PlainInitializer(), m.NewInstance(class).Value(), exitToConstructor
	}
	if callee.BoundKind() != object.KindFunction {
		result, err := m.InvokeTrusted(callee, object.Nil, args, keywords)
		return f.finish(in, result, err)
	}
	function := asFunction(callee)
	if function.code.isResumable() {
		g, err := m.newGenerator(function, self, args, keywords)
		if err != nil {
			return nil, err
		}
		g.isOwned = in.op != opStack && in.sub&subLoopSource != 0
		return f.finish(in, g.Value(), nil)
	}
	child, err := m.boundFrame(function, self, args, keywords, exit)
	if err != nil {
		return nil, err
	}
	child.made, m.frame = self, child
	return child.pc, nil
}

func (m *Machine) boundFrame(function *Function, self value, args []value, keywords []*object.Str, exit exit) (*frame, error) {
	f, err := m.prepareFrame(function, exit)
	if err != nil {
		return nil, err
	}
	return f, m.bind(function, f.slots.view(0, function.code.localBytes/slotSize), self, args, keywords)
}

// CallFunction runs a Python function for Go code.
func (m *Machine) CallFunction(fn, self value, args []value, keywords []*object.Str) (value, error) {
	function := asFunction(fn)
	if function.code.isResumable() {
		g, err := m.newGenerator(function, self, args, keywords)
		if err != nil {
			return object.Nil, err
		}
		return g.Value(), nil
	}
	if err := m.Aborted(); err != nil {
		return object.Nil, err
	}
	f, err := m.boundFrame(function, self, args, keywords, exitToGo)
	if err == nil {
		err = m.Enter()
	}
	if err != nil {
		return object.Nil, err
	}
	result, err := m.runFrame(f, nil)
	m.Leave()
	if err == nil && m.Fuel < 0 {
		mark := m.Mark()
		m.Hold(result)
		err = m.Poll()
		m.Release(mark)
	}
	return result, err
}

// callUnpacked runs CallUnpacked on its stack slots.
func (m *Machine) callUnpacked(f *frame, in *instr, stack []value) (*instr, error) {
	callee, rest := stack[0], stack[1:]
	if m.IsGuarded(callee) {
		if err := m.CheckCall(callee); err != nil {
			return nil, err
		}
	}
	if in.c&opcodes.CallMethod != 0 {
		if rest[0] != missing {
			callee = m.Hold(m.Bind(callee, rest[0]))
		}
		rest = rest[1:]
	}
	if !rest[0].IsIterable() {
		return nil, m.TypeErrorf("%s argument after * must be an iterable, not %s", m.describeCallee(callee), rest[0].TypeName())
	}
	positional, err := m.Items(rest[0])
	if err != nil {
		return nil, err
	}
	var named *object.Dict
	if len(rest) > 1 {
		if named = rest[1].AsDict(); named == nil {
			return nil, m.malformed("the keywords are not a dict")
		}
	}
	if (named == nil || named.Len() == 0) && callee.BoundKind() == object.KindFunction {
		return m.invoke(f, in, callee, positional, nil)
	}
	args, keywords, err := m.Spread(positional, named)
	if err != nil {
		return nil, err
	}
	return m.invoke(f, in, callee, args, keywords)
}

var (
	nameQualName = object.Intern("__qualname__")
	nameModule   = object.Intern("__module__")
)

// describeCallee names a callable as the errors of * and ** arguments do.
func (m *Machine) describeCallee(callee value) string {
	name, _ := m.FindTrustedAttr(callee, nameQualName)
	if name.AsStr() == nil {
		return m.Describe(callee)
	}
	if module, _ := m.FindTrustedAttr(callee, nameModule); module.AsStr() != nil && module.AsStr().String() != "builtins" {
		return module.AsStr().String() + "." + name.AsStr().String() + "()"
	}
	return name.AsStr().String() + "()"
}

// malformed is the error for hand-built bytecode that gives an instruction the wrong type.
func (m *Machine) malformed(why string) error {
	return m.Errorf(object.SystemError, "invalid bytecode: %s", why)
}
