package interp

import (
	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/object"
)

// canOverload reports whether method, which may be Nil, can be entered with a receiver and one operand.
func canOverload(method value) bool { return !method.IsNil() && asFunction(method).takesDirectly(2) }

// enterOverload starts a special method for the running instruction.
func (m *Machine) enterOverload(method, self, operand value, exit exit) (_ *instr, err error) {
	function := asFunction(method)
	f := m.frame.push(function, exit)
	if f == nil {
		if f, err = m.prepareFrame(function, exit); err != nil {
			return nil, err
		}
	}
	*f.slots.at(0), *f.slots.at(slotSize) = self, operand
	function.fillRest(f.slots, 2)
	m.frame = f
	return function.code.entry, nil
}

// leave runs the opReturn that the dispatch loop does not.
func (m *Machine) leave(callee *frame, in *instr) (*instr, error) {
	if callee.exit == exitToGo {
		return m.learn(callee, in, (*Machine).repeat)
	}
	result, f := *callee.operand(in.b), callee.parent
	m.Fuel -= int64(in.e)
	m.frame = f
	if callee.exit == exitToConstructor {
		return nil, m.BadInitResult(result)
	}
	if callee.exit == exitToMemo {
		return m.finishMemo(f, callee.made, result)
	}
	in = f.pc
	var err error
	if result == object.NotImplemented {
		result, err = m.declined(f, in)
	}
	if in.op < opJump || err != nil {
		return f.finish(in, result, err)
	}
	truth, err := m.Truth(m.Hold(result))
	return m.decide(in, truth, err)
}

// declined goes on with an operator whose first method returned NotImplemented.
func (m *Machine) declined(f *frame, in *instr) (value, error) {
	if in.op == opCompare || in.op > opJump {
		x, y := f.comparisonOperands(in)
		return m.CompareDeclined(opcodes.CompareOp(in.sub), x, y)
	}
	x, y := f.arithmeticOperands(in)
	public := opcodes.BinaryOp(in.sub)
	return m.BinaryDeclined(public&^opcodes.InPlace, x, y, public&opcodes.InPlace != 0)
}
