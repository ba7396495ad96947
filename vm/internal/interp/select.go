package interp

import (
	"math"
	"math/bits"

	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/object"
)

// instruction chooses the private instructions for a public one, and for those
// after it that can be fused with it.
func (tr *translator) instruction(public opcodes.Instruction) {
	arg := public.Arg()
	index, local := int32(arg), int32(arg)*slotSize
	switch public.Op() {
	case opcodes.Pop:
		tr.pop()
	case opcodes.Copy:
		tr.expressions = 0
		tr.copy(len(tr.stack) - arg)
	case opcodes.Swap:
		tr.expressions = 0
		tr.swap(len(tr.stack) - arg)
	case opcodes.MakeFunction:
		tr.makeFunction(public)
	case opcodes.LoadConst:
		tr.pushDeferred(^local)
	case opcodes.LoadFast:
		if tr.bound&localBit(arg) == 0 {
			tr.emit(instr{op: opCheck, b: local})
			tr.markBound(arg)
		}
		tr.pushDeferred(local)
	case opcodes.StoreFast:
		if deleted, ok := tr.peek(1, opcodes.DeleteFast); ok && deleted == arg {
			tr.unbind(local)
			return
		}
		tr.storeFast(local)
		tr.markBound(arg)
	case opcodes.MakeCell, opcodes.NewCell, opcodes.DeleteFast:
		tr.protect(local)
		tr.onStack(public)
		tr.markBound(arg)
	case opcodes.LoadCell:
		tr.produce(instr{op: opLoadCell, b: local})
	case opcodes.StoreCell:
		tr.emit(instr{op: opStoreCell, b: tr.popSlot(), c: local})
	case opcodes.LoadGlobal:
		tr.produce(instr{op: opLoadGlobal, c: index})
	case opcodes.LoadCallee:
		tr.produce(instr{op: opLoadGlobal, sub: subCallee, c: index})
	case opcodes.StoreGlobal:
		tr.emit(instr{op: opStoreGlobal, b: tr.popSlot(), c: index})
	case opcodes.Unary:
		tr.produce(instr{op: opUnary, sub: uint8(arg), b: tr.popSlot()})
	case opcodes.Binary:
		tr.binary(opcodes.BinaryOp(arg))
	case opcodes.Compare:
		tr.compare(opcodes.CompareOp(arg))
	default:
		if !tr.access(public) && !tr.control(public) && !tr.build(public) {
			tr.onStack(public)
		}
	}
}

// onStack emits a rare instruction as it is, with its operands in their own slots.
func (tr *translator) onStack(public opcodes.Instruction) {
	pops, pushes := tr.program.public.Effect(public)
	tr.storeAll()
	tr.stack = tr.stack[:len(tr.stack)-pops]
	in := instr{op: stackOp(public.Op()), a: tr.slot(len(tr.stack)), c: int32(public.Arg()), e: int32(max(pops, pushes))}
	switch public.Op() {
	case opcodes.MatchClass:
		in.d = tr.newSite()
	case opcodes.WithEnter:
		in.op, in.a, in.b = opWithEnter, in.a+slotSize, in.a
	}
	tr.emit(in)
	tr.pushStored(pushes)
}

func (tr *translator) copy(entry int) {
	if operand := tr.stack[entry]; operand < tr.base || tr.isTestedAtOnce() {
		tr.pushDeferred(operand)
	} else {
		tr.produce(instr{op: opMove, b: operand})
	}
}

// isTestedAtOnce reports whether what is being pushed only decides a jump, by
// comparison with a constant, as the subject of a pattern does.
func (tr *translator) isTestedAtOnce() bool {
	_, hasConstant := tr.peek(1, opcodes.LoadConst)
	if operator, compares := tr.peek(2, opcodes.Compare); !hasConstant || !compares || opcodes.CompareOp(operator) >= opcodes.In {
		return false
	}
	_, onTrue := tr.peek(3, opcodes.JumpIfTrue)
	_, onFalse := tr.peek(3, opcodes.JumpIfFalse)
	return onTrue || onFalse
}

func (tr *translator) swap(entry int) {
	top := len(tr.stack) - 1
	switch upper, lower := tr.stack[top], tr.stack[entry]; {
	case upper < tr.base && lower < tr.base:
		tr.stack[top], tr.stack[entry] = lower, upper
	case lower < tr.base:
		// Only the stored value has to move.
		tr.move(tr.slot(entry), upper)
		tr.stack[entry], tr.stack = tr.slot(entry), tr.stack[:top]
		tr.live |= 1 << uint(entry)
		tr.pushDeferred(lower)
	default:
		tr.store(top)
		tr.emit(instr{op: opSwap, a: tr.slot(top), b: lower})
	}
}

func (tr *translator) storeFast(local int32) {
	source := tr.pop()
	if tr.producer < 0 || tr.out[tr.producer].a != source || source < tr.base {
		tr.protect(local)
		tr.move(local, source)
		return
	}
	// The producer writes the local itself, after any entries for it are saved.
	producer := tr.out[tr.producer]
	tr.out = tr.out[:tr.producer]
	pc := tr.pc
	tr.pc, tr.live, tr.depth = int(producer.origin), producer.live, int(producer.depth)
	tr.protect(local)
	producer.a = local
	tr.emit(producer)
	tr.pc = pc
}

// unbind fuses a store with the deletion after it, which is how an except clause ends.
func (tr *translator) unbind(local int32) {
	tr.pop()
	tr.protect(local)
	tr.emit(instr{op: opUnbind, a: local})
	tr.pc++
}

// smallInt returns the top-but-n entry if it is an int constant that fits an instruction.
func (tr *translator) smallInt(n int) (int32, bool) {
	if operand := tr.stack[len(tr.stack)-1-n]; object.FastPaths && operand < 0 {
		c := &tr.program.public.Consts[^operand/slotSize]
		return int32(c.Int), c.Kind == opcodes.ConstInt && math.MinInt32 < c.Int && c.Int <= math.MaxInt32
	}
	return 0, false
}

var binaryOps = [...]op{
	opcodes.Add: opAdd, opcodes.Subtract: opSubtract, opcodes.Multiply: opMultiply, opcodes.MatMul: opBinary,
	opcodes.TrueDivide: opDivide, opcodes.FloorDivide: opFloorDivide, opcodes.Modulo: opModulo, opcodes.Power: opBinary,
	opcodes.LeftShift: opShiftLeft, opcodes.RightShift: opShiftRight, opcodes.And: opAnd, opcodes.Or: opOr, opcodes.Xor: opXor,
}

func (tr *translator) binary(public opcodes.BinaryOp) {
	if tr.accumulate(public) {
		return
	}
	operator := public &^ opcodes.InPlace
	if n, ok := tr.smallInt(0); ok {
		if private, operand, ok := withInt(operator, n); ok {
			tr.pop()
			tr.produce(instr{op: private, sub: uint8(public), b: tr.popSlot(), c: operand, e: n})
			return
		}
	}
	if n, ok := tr.smallInt(1); ok && (operator == opcodes.Add || operator == opcodes.Multiply) {
		private, operand, _ := withInt(operator, n)
		right := tr.popSlot()
		tr.pop()
		tr.produce(instr{op: private, sub: uint8(public), flag: true, b: right, c: operand, e: n})
		return
	}
	right, left := tr.popSlot(), tr.popSlot()
	tr.produce(instr{op: binaryOps[operator], sub: uint8(public), b: left, c: right})
}

// withInt returns the instruction and operand that do x operator n for an int x.
func withInt(operator opcodes.BinaryOp, n int32) (op, int32, bool) {
	isPowerOfTwo := n > 0 && n&(n-1) == 0
	switch {
	case operator == opcodes.Add:
		return opAddInt, n, true
	case operator == opcodes.Subtract && n != 0: // -0.0 - 0 is not -0.0 + 0
		return opAddInt, -n, true
	case operator == opcodes.Multiply:
		return opMultiplyInt, n, true
	case operator == opcodes.And:
		return opAndInt, n, true
	case operator == opcodes.Modulo && isPowerOfTwo:
		return opAndInt, n - 1, true
	case operator == opcodes.FloorDivide && isPowerOfTwo:
		return opShiftRightInt, int32(bits.TrailingZeros32(uint32(n))), true
	case operator == opcodes.Modulo:
		return opModuloInt, n, n > 0
	case operator == opcodes.FloorDivide:
		return opFloorDivideInt, n, n > 0
	}
	return opShiftRightInt, n, operator == opcodes.RightShift && 0 <= n && n < 64
}

func (tr *translator) compare(public opcodes.CompareOp) {
	target, onTrue := tr.peek(1, opcodes.JumpIfTrue)
	if _, onFalse := tr.peek(1, opcodes.JumpIfFalse); !onTrue && !onFalse {
		right, left := tr.popSlot(), tr.popSlot()
		tr.produce(instr{op: opCompare, sub: uint8(public), b: left, c: right})
		return
	}
	in := tr.condition(public)
	in.sub, in.flag = uint8(public), onTrue != isNegated(in.op, public)
	tr.storeAll()
	tr.jump(in, tr.pc+1, target)
	tr.pc++
}

// isNegated reports whether a jump tests the opposite of its public comparison.
func isNegated(private op, public opcodes.CompareOp) bool {
	if private == opJumpLessInt {
		return public == opcodes.Greater || public == opcodes.GreaterEqual
	}
	return public == opcodes.NotEqual || public == opcodes.IsNot || public == opcodes.NotIn
}

// condition pops the operands of a comparison into a jump.
func (tr *translator) condition(public opcodes.CompareOp) instr {
	if public >= opcodes.In {
		right := tr.pop()
		return instr{op: opJumpIn, b: tr.pop(), c: right}
	}
	if top := tr.stack[len(tr.stack)-1]; public >= opcodes.Is && top < 0 &&
		tr.program.public.Consts[^top/slotSize].Kind == opcodes.ConstNone {
		tr.pop()
		return instr{op: opJumpNone, b: tr.popSlot()}
	}
	if n, ok := tr.smallInt(0); ok && public < opcodes.Is && n < math.MaxInt32 {
		tr.pop()
		in := instr{op: opJumpLessInt, b: tr.popSlot(), c: n, e: n}
		switch public {
		case opcodes.Equal, opcodes.NotEqual:
			in.op = opJumpEqualInt
		case opcodes.LessEqual, opcodes.Greater:
			in.c++
		}
		return in
	}
	right, left := tr.popSlot(), tr.popSlot()
	switch public {
	case opcodes.Less:
		return instr{op: opJumpLess, b: left, c: right}
	case opcodes.Greater:
		return instr{op: opJumpLess, b: right, c: left}
	case opcodes.LessEqual:
		return instr{op: opJumpLessEqual, b: left, c: right}
	case opcodes.GreaterEqual:
		return instr{op: opJumpLessEqual, b: right, c: left}
	case opcodes.Equal, opcodes.NotEqual:
		return instr{op: opJumpEqual, b: left, c: right}
	}
	return instr{op: opJumpIs, b: left, c: right}
}

func (tr *translator) newSite() int32 {
	tr.program.sites++
	return tr.program.sites - 1
}

// access translates the instructions for attributes and items.
func (tr *translator) access(public opcodes.Instruction) bool {
	name := int32(public.Arg())
	switch public.Op() {
	case opcodes.LoadAttr:
		tr.produce(instr{op: opLoadAttr, b: tr.popSlot(), c: name, d: tr.newSite()})
	case opcodes.LoadMethod:
		receiver := tr.popSlot()
		tr.emit(instr{op: opLoadMethod, a: tr.slot(len(tr.stack)), b: receiver, c: name, d: tr.newSite()})
		tr.pushStored(2)
	case opcodes.LoadSuperMethod:
		operands := tr.popOperands(3)
		tr.emit(instr{op: opSuperMethod, a: tr.slot(len(tr.stack)), b: name, c: operands, d: tr.newSite(), e: 3})
		tr.pushStored(2)
	case opcodes.StoreAttr:
		receiver := tr.popSlot()
		tr.emit(instr{op: opStoreAttr, a: tr.popSlot(), b: receiver, c: name, d: tr.newSite()})
	case opcodes.LoadItem:
		tr.loadItem()
	case opcodes.StoreItem:
		key, container := tr.popSlot(), tr.popSlot()
		tr.emit(instr{op: opStoreItem, a: tr.popSlot(), b: container, c: key})
	case opcodes.BuildSlice:
		if _, ok := tr.peek(1, opcodes.StoreItem); ok && object.FastPaths {
			tr.pc++
			tr.emit(instr{op: opStoreSlice, c: tr.popOperands(5), e: 5})
			break
		} else if _, ok := tr.peek(1, opcodes.LoadItem); !ok {
			return false
		}
		tr.pc++
		tr.produce(instr{op: opLoadSlice, c: tr.popOperands(4), e: 4})
	default:
		return false
	}
	return true
}

func (tr *translator) loadItem() {
	if n, ok := tr.smallInt(0); ok {
		tr.pop()
		tr.produce(instr{op: opLoadItemInt, b: tr.popSlot(), c: n})
	} else if key := tr.pop(); key < 0 {
		tr.produce(instr{op: opLoadKey, b: tr.popSlot(), c: key, d: tr.newSite()})
	} else {
		tr.produce(instr{op: opLoadItem, b: tr.popSlot(), c: key})
	}
}

// build translates the instructions that make and take apart containers and strings.
func (tr *translator) build(public opcodes.Instruction) bool {
	arg := public.Arg()
	gather := func(private op, count int) {
		tr.produce(instr{op: private, c: tr.popOperands(count), e: int32(count)})
	}
	container := func() int32 {
		tr.store(len(tr.stack) - arg)
		return tr.slot(len(tr.stack) - arg)
	}
	switch public.Op() {
	case opcodes.BuildTuple:
		if object.FastPaths && 0 < arg && arg <= object.MaxCopied && tr.feedsLoop() {
			gather(opLoopOver, arg)
			tr.pc++
		} else if tr.literal(tupleLiteral, arg) {
			break
		} else if gather(opBuildTuple, arg); tr.listsClasses() {
			tr.out[tr.producer].op, tr.out[tr.producer].d = opBuildClasses, tr.newSite()
		}
	case opcodes.BuildList:
		if arg > 0 && tr.loadsVariableFor(opcodes.ListExtend) {
			gather(opBuildList, arg)
			tr.out[tr.producer].d = roomToGrow
		} else if isFolded := arg == 0 && tr.copiedList() || tr.literal(listLiteral, arg); !isFolded {
			gather(opBuildList, arg)
		}
	case opcodes.BuildDict:
		tr.buildDict(arg)
	case opcodes.BuildString:
		gather(opBuildString, arg)
	case opcodes.FormatValue:
		in := instr{op: opFormat, sub: uint8(arg)}
		if arg&opcodes.FormatWithSpec != 0 {
			in.c = tr.pop()
		}
		in.b = tr.pop()
		tr.produce(in)
	case opcodes.ListAppend:
		tr.emit(instr{op: opListAppend, b: tr.popSlot(), c: container()})
	case opcodes.SetAdd:
		tr.emit(instr{op: opSetAdd, b: tr.pop(), c: container()})
	case opcodes.DictSet:
		tr.emit(instr{op: opDictSet, a: tr.pop(), b: tr.pop(), c: container()})
	case opcodes.Unpack:
		tr.unpack(arg)
	default:
		return false
	}
	return true
}

// listsClasses reports whether the tuple being built looks like that of an except clause or of isinstance.
func (tr *translator) listsClasses() bool {
	_, isCaught := tr.peek(1, opcodes.MatchError)
	count, isPassed := tr.peek(1, opcodes.Call)
	return object.FastPaths && (isCaught || isPassed && count == 2<<1) && tr.pc > 0 && tr.code.Instructions[tr.pc-1].Op() == opcodes.LoadGlobal
}

// roomToGrow is for the items that a display is about to get.
const roomToGrow = 3

func (tr *translator) buildDict(count int) {
	in, isMergedInto := instr{op: opBuildDict, e: int32(2 * count)}, tr.mergesNext()
	if isMergedInto && count == 0 {
		tr.produce(instr{op: opPendingDict})
		return
	}
	areNew, areNames := tr.hasNewKeys(tr.stack[len(tr.stack)-2*count:])
	form := int32(dictLiteral)
	if areNew && areNames {
		in.sub, form = subNewKeys, namedDictLiteral
	}
	if areNew && !isMergedInto && tr.literal(form, 2*count) {
		return
	}
	if isMergedInto || count == 0 {
		in.d = roomToGrow
	}
	in.c = tr.popOperands(2 * count)
	tr.produce(in)
}

// mergesNext reports whether the dict being pushed is at once given the items of a variable, by **.
func (tr *translator) mergesNext() bool {
	if tr.loadsVariableFor(opcodes.DictUpdate) {
		return tr.code.Instructions[tr.pc+2].Arg() == 1
	}
	return tr.loadsVariableFor(opcodes.DictMerge)
}

// loadsVariableFor reports whether the next instruction loads a variable, and the one after it is use.
func (tr *translator) loadsVariableFor(use opcodes.Op) bool {
	_, isLocal := tr.peek(1, opcodes.LoadFast)
	_, isGlobal := tr.peek(1, opcodes.LoadGlobal)
	_, isCell := tr.peek(1, opcodes.LoadCell)
	_, uses := tr.peek(2, use)
	return object.FastPaths && (isLocal || isGlobal || isCell) && uses
}

// hasNewKeys reports whether the keys among pairs are all different constants, each
// a str or an int, and whether they are all strs.
func (tr *translator) hasNewKeys(pairs []int32) (areNew, areNames bool) {
	consts := tr.program.public.Consts
	areNames = true
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i] >= 0 {
			return false, false
		}
		key := &consts[^pairs[i]/slotSize]
		isName := key.Kind == opcodes.ConstStr
		if areNames = areNames && isName; !isName && key.Kind != opcodes.ConstInt {
			return false, false
		}
		for j := 0; j < i; j += 2 {
			if earlier := &consts[^pairs[j]/slotSize]; earlier.Kind == key.Kind && (isName && earlier.Text == key.Text || !isName && earlier.Int == key.Int) {
				return false, false
			}
		}
	}
	return object.FastPaths, areNames
}

// unpack sends the leading items straight to the locals that they are stored in.
func (tr *translator) unpack(count int) {
	source, at, fused := tr.popSlot(), len(tr.operands), 0
	for ; fused < count; fused++ {
		index, ok := tr.peek(1+fused, opcodes.StoreFast)
		if !ok {
			break
		}
		tr.protect(int32(index) * slotSize)
		tr.operands = append(tr.operands, int32(index)*slotSize)
		tr.markBound(index)
	}
	for item := fused; item < count; item++ {
		tr.operands = append(tr.operands, tr.slot(len(tr.stack)+count-1-item))
	}
	tr.emit(instr{op: opUnpack, b: source, c: int32(at), e: int32(count)})
	tr.pushStored(count - fused)
	tr.pc += fused
}
