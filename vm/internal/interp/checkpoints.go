package interp

import (
	"slices"
	"strings"

	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/object"
)

// A checkpoint is where unreachable objects are finalised: after each statement
// and each call. Only a program that can make such an object is given any, and
// one that is run after it on the same machine.

// needsCheckpoints reports whether a program names __del__, or can abandon a generator that closing affects.
func needsCheckpoints(public *opcodes.Program) bool {
	del := object.DelName.String()
	if names(public, del) || slices.ContainsFunc(public.Consts, func(c opcodes.Const) bool { return c.Text == del }) {
		return true
	}
	var managed map[int]bool
	for i := range public.Codes {
		c := &public.Codes[i]
		if c.Flags&(opcodes.Generator|opcodes.Coroutine) == 0 || !suspendsInBlock(c) && !hasSharedDelegate(c) {
			continue
		}
		if managed == nil {
			managed = managedCodes(public)
		}
		if !managed[i] {
			return true
		}
	}
	return false
}

func names(public *opcodes.Program, wanted ...string) bool {
	return slices.ContainsFunc(public.Names, func(name string) bool { return slices.Contains(wanted, name) })
}

// managedCodes returns the codes that an event loop or a with statement will run
// to their end. If one is abandoned after all, it is finalised when the loop polls.
func managedCodes(public *opcodes.Program) map[int]bool {
	managed, contextDecorators := map[int]bool{}, [...]string{"contextmanager", "asynccontextmanager"}
	stepsCoroutines, entersByHand := names(public, "send", "__await__"), names(public, "enter_context", "enter_async_context", "__enter__", "__aenter__")
	for i := range public.Codes {
		if public.Codes[i].Flags&(opcodes.Generator|opcodes.Coroutine) == opcodes.Coroutine && !stepsCoroutines {
			managed[i] = true
		}
		isDecorating := false
		for _, in := range public.Codes[i].Instructions {
			switch op, arg := in.Op(), in.Arg(); op {
			case opcodes.LoadGlobal, opcodes.LoadAttr:
				isDecorating = isDecorating || arg < len(public.Names) && slices.Contains(contextDecorators[:], public.Names[arg])
			case opcodes.MakeFunction:
				managed[arg] = managed[arg] || isDecorating && !entersByHand
			case opcodes.Call:
				isDecorating = false
			}
		}
	}
	return managed
}

func hasSharedDelegate(c *opcodes.Code) bool {
	for pc := range c.Instructions {
		if sharesDelegate(c, pc) {
			return true
		}
	}
	return false
}

// suspendsInBlock reports whether code can yield or await inside a try or a with.
// The code need not have been verified.
func suspendsInBlock(c *opcodes.Code) bool {
	pc := 0
	for _, h := range c.Handlers {
		for pc = max(pc, int(h.Start)); pc < min(int(h.End), len(c.Instructions)); pc++ {
			if op := c.Instructions[pc].Op(); op == opcodes.Yield || op == opcodes.YieldFrom || op == opcodes.Await {
				return true
			}
		}
	}
	return false
}

// sharesDelegate reports whether the instruction at pc yields from a variable.
// Closing the generator closes that too, which its other users will notice.
func sharesDelegate(c *opcodes.Code, pc int) bool {
	if pc == 0 || c.Instructions[pc].Op() != opcodes.YieldFrom {
		return false
	}
	switch c.Instructions[pc-1].Op() {
	case opcodes.LoadFast, opcodes.LoadCell, opcodes.LoadGlobal, opcodes.LoadAttr, opcodes.LoadItem:
		return true
	}
	return false
}

// withCheckpoints returns p, or p loaded again if it lacks checkpoints that m has come to need.
func (m *Machine) withCheckpoints(p *Program) (*Program, error) {
	if !m.finalizer.isExpected || p.hasCheckpoints || p.counters != nil {
		return p, nil
	}
	return m.LoadPrivate(p.public)
}

// checkpoint emits one in front of the current instruction, if the one before may have let go of something.
func (tr *translator) checkpoint() {
	instructions := tr.code.Instructions
	// A loop's first step must stay at its label, and its source next to it.
	if next := instructions[tr.pc].Op(); tr.pc == 0 || next == opcodes.ForIter || next == opcodes.GetIter {
		return
	}
	for _, local := range tr.expired[tr.pc] {
		tr.protect(local)
		tr.emit(instr{op: opForget, a: local})
	}
	if (tr.labels[tr.pc].isTarget || letsGo(instructions[tr.pc-1])) && !onlyComputes(instructions[tr.pc:]) {
		tr.emit(instr{op: opCheckpoint, c: tr.program.checkpoints})
		tr.program.checkpoints++
	}
}

// letsGo reports whether an instruction ends a statement, a condition or a call.
func letsGo(in opcodes.Instruction) bool {
	switch in.Op() {
	case opcodes.Compare:
		return opcodes.CompareOp(in.Arg()) >= opcodes.In // which may leave a generator half way
	case opcodes.Pop, opcodes.StoreFast, opcodes.StoreCell, opcodes.StoreGlobal, opcodes.StoreName, opcodes.StoreAttr,
		opcodes.StoreItem, opcodes.DeleteFast, opcodes.DeleteCell, opcodes.DeleteGlobal, opcodes.DeleteName,
		opcodes.DeleteAttr, opcodes.DeleteItem, opcodes.JumpIfTrue, opcodes.JumpIfFalse, opcodes.EndFor,
		opcodes.PopHandled, opcodes.Call, opcodes.CallKeywords, opcodes.CallUnpacked, opcodes.Await, opcodes.YieldFrom:
		return true
	}
	return false
}

// onlyComputes reports whether instructions start with a statement or a condition
// that does arithmetic on locals, or only jumps. A finaliser can wait until after
// that, which keeps checkpoints out of the loops that would feel them most.
func onlyComputes(instructions []opcodes.Instruction) bool {
	const longest = 64
	computes, hasConstant := false, false
	for i, in := range instructions[:min(len(instructions), longest)] {
		switch in.Op() {
		case opcodes.LoadFast:
		case opcodes.LoadConst:
			hasConstant = true
		case opcodes.Binary:
			computes = true
		case opcodes.Compare:
			operator := opcodes.CompareOp(in.Arg())
			isEquality := operator == opcodes.Equal || operator == opcodes.NotEqual
			if computes = true; operator >= opcodes.In || isEquality && !hasConstant {
				return false // it may look into a container that a finaliser changes
			}
		case opcodes.StoreFast, opcodes.JumpIfTrue, opcodes.JumpIfFalse:
			return computes
		case opcodes.Jump:
			return i == 0 // its target has one, or the start of the loop's body
		default:
			return false
		}
	}
	return false
}

// expiredVariables returns the hidden locals that would keep their last values, by where
// they are done with: a comprehension's at its end, and a pattern's once they are bound.
func expiredVariables(c *opcodes.Code) map[int][]int32 {
	expired := map[int][]int32{}
	var exits []int // of the loops around the instruction
	end := 0        // of the outermost comprehension around it
	for pc, in := range c.Instructions {
		for len(exits) > 0 && exits[len(exits)-1] <= pc {
			exits = exits[:len(exits)-1]
		}
		switch op := in.Op(); {
		case op == opcodes.ForIter:
			exits = append(exits, in.Arg())
		case op == opcodes.LoadFast && c.Locals[in.Arg()] == ".capture":
			expired[pc+1] = append(expired[pc+1], int32(in.Arg())*slotSize)
		case op != opcodes.StoreFast && op != opcodes.StoreCell || len(exits) == 0 || !strings.HasPrefix(c.Locals[in.Arg()], "."):
		case pc < end || startsLoop(c.Instructions[:pc]):
			if pc >= end {
				end = exits[len(exits)-1]
			}
			expired[end] = append(expired[end], int32(in.Arg())*slotSize)
		}
	}
	return expired
}

// startsLoop reports whether instructions end with a loop's step, and any unpacking of its item.
func startsLoop(instructions []opcodes.Instruction) bool {
	for _, in := range slices.Backward(instructions) {
		if op := in.Op(); op != opcodes.Unpack && op != opcodes.UnpackStar {
			return op == opcodes.ForIter
		}
	}
	return false
}

// forget runs opForget. The local stays bound, as the translator may have assumed.
func (m *Machine) forget(f *frame, in *instr) (*instr, error) { return f.finish(in, object.None, nil) }
