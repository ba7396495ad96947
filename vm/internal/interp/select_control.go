package interp

import (
	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/object"
)

// control translates jumps, loops, calls and yields.
func (tr *translator) control(public opcodes.Instruction) bool {
	arg, charged := public.Arg(), int32(tr.pc+1)
	switch op := public.Op(); op {
	case opcodes.Jump:
		tr.storeAll()
		if !tr.closeLoop(arg) {
			tr.jump(instr{op: opJump}, tr.pc, arg)
		}
	case opcodes.JumpIfTrue, opcodes.JumpIfFalse:
		in := instr{op: opJumpTruth, flag: op == opcodes.JumpIfTrue, b: tr.popSlot()}
		tr.storeAll()
		tr.jump(in, tr.pc, arg)
	case opcodes.JumpIfTrueOrPop, opcodes.JumpIfFalseOrPop:
		tr.storeAll()
		tr.jump(instr{op: opJumpTruth, flag: op == opcodes.JumpIfTrueOrPop, b: tr.pop()}, tr.pc, arg)
	case opcodes.JumpIfFound:
		tr.storeAll()
		tr.jump(instr{op: opJumpFound, b: tr.pop()}, tr.pc, arg)
	case opcodes.GetIter:
		in := instr{op: opGetIter, b: tr.popSlot()}
		if tr.code.Instructions[tr.pc+1].Op() == opcodes.ForIter || tr.startsExpression(1, len(tr.stack)-1) {
			in.sub = subLoopOwned
		}
		tr.produce(in)
	case opcodes.ForIter:
		tr.openLoop(arg)
	case opcodes.EndFor:
		tr.emit(instr{op: opEndFor, b: tr.popSlot()})
	case opcodes.Call:
		if arg == 1<<1 && tr.expressions>>uint(len(tr.stack)-2)&1 != 0 && !tr.feedsLoop() {
			iterator := tr.popSlot()
			tr.produce(instr{op: opStartExpression, b: tr.popSlot(), c: iterator})
		} else {
			tr.call(instr{op: opCall}, arg>>1, arg&opcodes.CallMethod)
		}
	case opcodes.CallKeywords:
		signature := &tr.program.public.Signatures[arg>>1]
		tr.operands = append(tr.operands, int32(arg>>1))
		tr.call(instr{op: opCallKeywords, d: tr.newSite()}, signature.Positional+len(signature.Keywords), arg&opcodes.CallMethod)
	case opcodes.Return:
		in := instr{op: opReturn, b: tr.pop(), e: charged}
		if tr.code.Flags&(opcodes.Generator|opcodes.Coroutine) != 0 {
			in.op = opFinish
		}
		tr.emit(in)
	case opcodes.Yield:
		yielded := tr.popSlot()
		tr.storeAll()
		tr.produce(tr.suspension(instr{op: opYield, b: yielded, e: charged}))
	case opcodes.YieldFrom:
		tr.delegate(subYieldFrom)
	case opcodes.Await:
		tr.delegate(uint8(arg))
	default:
		return false
	}
	return true
}

func (tr *translator) call(in instr, count, receivers int) {
	in.sub = uint8(receivers * subMethod)
	if tr.feedsLoop() {
		in.sub |= subLoopSource | subIterated
		tr.ownsLoops = true
	} else if _, ok := tr.peek(1, opcodes.GetIter); ok && tr.startsExpression(2, len(tr.stack)-count-receivers-2) {
		in.sub |= subIterated
	}
	if last := &tr.out[len(tr.out)-1]; count == 1 && tr.producer >= 0 && last.op == opStartExpression && last.a == tr.stack[len(tr.stack)-1] {
		in.sub |= subConsumes
	}
	in.c, in.e = tr.popOperands(count+receivers), int32(count+receivers)
	in.b = tr.popSlot()
	tr.produce(in)
}

// feedsLoop reports whether what is being pushed is at once the source of a for loop.
func (tr *translator) feedsLoop() bool {
	_, ok := tr.peek(1, opcodes.GetIter)
	return ok && tr.code.Instructions[tr.pc+2].Op() == opcodes.ForIter
}

// openLoop emits the first step of a for loop, which jumps over the jump to its exit.
func (tr *translator) openLoop(exit int) {
	tr.storeAll()
	index, toLocal := tr.peek(1, opcodes.StoreFast)
	step := instr{op: opForLoop, a: 2 * instrSize, b: tr.slot(len(tr.stack) - 1), c: tr.slot(len(tr.stack))}
	if toLocal {
		step.c = int32(index) * slotSize
	}
	tr.loopSteps = append(tr.loopSteps, int32(len(tr.out)))
	tr.emit(step)
	tr.jump(instr{op: opJump}, tr.pc, exit)
	if toLocal {
		tr.markBound(index)
		tr.pc++
	} else {
		tr.pushStored(1)
	}
}

// closeLoop replaces a jump back to a for loop's first step with another step,
// so that an iteration takes one jump rather than two.
func (tr *translator) closeLoop(head int) bool {
	first := tr.code.Instructions[head]
	if !object.FastPaths || head > tr.pc || first.Op() != opcodes.ForIter || tr.counting {
		return false
	}
	at := tr.labels[head].at
	if last := &tr.out[len(tr.out)-1]; last.op == opListAppend && tr.jumps[len(tr.jumps)-1] == at+1 {
		last.flag = true // the only jump since the first step is to the exit
	}
	step := tr.out[at]
	step.a, step.d = (at+2-int32(len(tr.out)))*instrSize, int32(tr.pc+1-head)
	tr.loopSteps = append(tr.loopSteps, int32(len(tr.out)))
	tr.emit(step)
	tr.flowTo(head)
	if exit := first.Arg(); exit == tr.pc+1 {
		tr.flowTo(exit)
	} else {
		tr.jump(instr{op: opJump}, tr.pc+1, exit)
	}
	return true
}

// delegate emits the loop that yield from and await both are.
func (tr *translator) delegate(context uint8) {
	const passingCost = 4
	source := tr.popSlot()
	tr.storeAll()
	delegate := tr.slot(len(tr.stack))
	passed := delegate + slotSize
	tr.emit(instr{op: opDelegate, sub: context, flag: sharesDelegate(tr.code, tr.pc), a: delegate, b: source})
	tr.pushStored(2)
	tr.depth = len(tr.stack)
	tr.emit(instr{op: opSend, a: 3 * instrSize, b: delegate, c: passed})
	tr.emit(tr.suspension(instr{op: opYield, sub: subDelegating, a: passed, b: passed, e: int32(tr.pc + 1)}))
	tr.emit(instr{op: opJump, a: -2 * instrSize, d: passingCost})
	tr.pop()
}
