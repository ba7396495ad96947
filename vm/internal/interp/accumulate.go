package interp

import (
	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/object"
)

// An accumulator is a local that starts as a string constant and is added to:
//
//	text = ""
//	for ...: text += piece
//
// The string that such an addition makes is private until the local is read for
// anything else, and a private string grows in place. CPython gets the same from
// its reference counts.

// findAccumulators returns a bit for each accumulator among the first locals.
func findAccumulators(program *opcodes.Program, instructions []opcodes.Instruction) uint64 {
	var startsAsStr, isAddedTo uint64
	for i := 1; object.FastPaths && i < len(instructions); i++ {
		if store := instructions[i]; store.Op() == opcodes.StoreFast {
			switch source := instructions[i-1]; {
			case source.Op() == opcodes.LoadConst && program.Consts[source.Arg()].Kind == opcodes.ConstStr:
				startsAsStr |= localBit(store.Arg())
			case source.Op() == opcodes.Binary && opcodes.BinaryOp(source.Arg())&^opcodes.InPlace == opcodes.Add:
				isAddedTo |= localBit(store.Arg())
			}
		}
	}
	return startsAsStr & isAddedTo
}

func (tr *translator) isAccumulator(operand int32) bool {
	return tr.accumulators != 0 && operand >= 0 && operand < tr.base && tr.accumulators&localBit(int(operand/slotSize)) != 0
}

// share ends the privacy of an operand that is about to be read.
func (tr *translator) share(operand int32) {
	if tr.isAccumulator(operand) {
		tr.emit(instr{op: opShare, b: operand})
	}
}

// accumulate translates an addition whose result replaces its left operand, an accumulator.
func (tr *translator) accumulate(public opcodes.BinaryOp) bool {
	local := tr.stack[len(tr.stack)-2]
	index, isStored := tr.peek(1, opcodes.StoreFast)
	if public&^opcodes.InPlace != opcodes.Add || !isStored || int32(index)*slotSize != local || !tr.isAccumulator(local) {
		return false
	}
	piece := tr.popSlot()
	tr.stack = tr.stack[:len(tr.stack)-1]
	tr.protect(local)
	tr.emit(instr{op: opAppendStr, sub: uint8(public), a: local, b: local, c: piece})
	tr.pc++
	return true
}

func (m *Machine) appendStr(f *frame, in *instr) (*instr, error) {
	text, piece := f.slots.at(in.b), *f.slots.at(in.c)
	if text.BoundKind() != object.KindStr || piece.BoundKind() != object.KindStr {
		text.Share()
		return m.arithmetic(f, in)
	}
	if asStr(*text).ExtendPrivate(asStr(piece)) {
		m.Fuel -= int64(len(asStr(piece).String()) >> 4)
		return in.next(), nil
	}
	result, err := m.ConcatPrivate(asStr(*text), asStr(piece))
	return f.finish(in, result, err)
}
