package interp

import (
	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/object"
)

// A library's code passes the same gate as a script's. Only when that is about to refuse
// does it ask whether the running instruction is a library's, and spells the name out itself.
// So a script pays nothing for trust, and a name or a callable that it supplies never has any.

// isTrusted reports whether f runs a library's code. The root frame runs none.
func (f *frame) isTrusted() bool { return f.unit != nil && f.unit.namespace.library != nil }

// Vouches reports whether the running instruction is a library's own use of an attribute of this name.
func (m *Machine) Vouches(name *object.Str) bool {
	f := m.frame
	if !f.isTrusted() {
		return false
	}
	switch in := f.pc; in.op {
	case opLoadAttr, opLoadMethod, opStoreAttr, stackOp(opcodes.DeleteAttr), stackOp(opcodes.ImportFrom):
		return f.unit.name(in.c).Equal(name)
	case opSuperMethod:
		return f.unit.name(in.b).Equal(name)
	case stackOp(opcodes.LoadTypeName):
		return name.Equal(nameName)
	case opCall:
		switch operands := f.operands(in); m.builtinCalledByName() {
		case "vars":
			return name.String() == "__dict__"
		case "getattr", "hasattr", "setattr", "delattr":
			return len(operands) > 1 && operands[1] < 0 && *f.operand(operands[1]) == name.Value()
		}
	}
	return false
}

// VouchesForCall reports whether the running instruction is a library's call of fn, as a dunder method or a builtin that it names.
func (m *Machine) VouchesForCall(fn value) bool {
	f := m.frame
	load := m.calleeLoad()
	if load == nil {
		return false
	}
	callee := *f.slots.at(load.a)
	for callee.Kind() == object.KindMethod {
		callee = callee.AsMethod().Func
	}
	switch {
	case callee != fn:
		return false
	case load.op == opLoadMethod:
		return f.unit.name(load.c).IsDunder()
	case load.op == opSuperMethod:
		return f.unit.name(load.b).IsDunder()
	}
	return m.builtinCalledByName() != ""
}

// builtinCalledByName returns the name of the builtin that a library's running instruction calls by that name, or "".
func (m *Machine) builtinCalledByName() string {
	f := m.frame
	if load := m.calleeLoad(); load != nil && load.op == opLoadGlobal {
		if name := f.unit.name(load.c); *f.slots.at(load.a) == m.runtime.builtin(name) {
			return name.String()
		}
	}
	return ""
}

// calleeLoad returns the instruction that named what a library's running instruction
// calls. It returns nil for any other instruction, and for a callee that was computed.
func (m *Machine) calleeLoad() *instr {
	f := m.frame
	slot, isCall := int32(0), false
	if f.isTrusted() {
		slot, isCall = f.pc.calleeSlot()
	}
	if !isCall || slot < f.function.code.localBytes {
		return nil
	}
	for in := f.pc; in != f.function.code.entry; {
		in = in.previous()
		m.Spend(1)
		if earlier, isCall := in.calleeSlot(); isCall && earlier == slot {
			break // any load before this is that call's
		}
		if in.a == slot && (in.op == opLoadMethod || in.op == opSuperMethod || in.op == opLoadGlobal && in.sub == subCallee) {
			return in
		}
	}
	return nil
}

func (in *instr) calleeSlot() (slot int32, isCall bool) {
	if in.op == stackOp(opcodes.CallUnpacked) {
		return in.a, true
	}
	return in.b, in.op == opCall || in.op == opCallKeywords
}

// isCalledBackByLibrary reports whether a library's frame is running a builtin that it did not name.
// One that a script supplied, such as vars, must not show that frame or its globals.
func (m *Machine) isCalledBackByLibrary() bool {
	return m.frame.isTrusted() && m.builtinCalledByName() != "vars" && m.builtinCalledByName() != "locals" &&
		m.builtinCalledByName() != "globals" && m.builtinCalledByName() != "dir"
}

// scriptFrame returns the innermost frame that is not a library's, which may be the root.
func (m *Machine) scriptFrame() *frame {
	f := m.frame
	for ; f.isTrusted(); f = f.parent {
		m.Spend(1)
	}
	return f
}
