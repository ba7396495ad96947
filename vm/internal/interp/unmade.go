package interp

import (
	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/object"
)

// Many a short list dies in the instruction after the one that makes it, as in path + [step],
// [0] * n, sum(row[1:]) and row[:2] = row[2:4]. If the other operands are of builtin types, that
// instruction cannot keep the list or show it to a script. It is then lent a spare list with the same
// items, and runs its usual code on that. Likewise, a tuple that is returned only to be unpacked
// goes straight to the caller's variables.

// spareRoom is how many items a spare list holds.
const spareRoom = 32

func (m *Machine) takeSpareList() *object.List {
	list := m.spareLists.pop()
	if list == nil {
		list = m.AllocList(spareRoom)
		list.Items = list.Items[:0]
	}
	return list
}

func (m *Machine) putSpareList(list *object.List) {
	emptySpareList(list)
	m.spareLists.put(list)
}

func emptySpareList(list *object.List) {
	for i := range list.Items { // clear costs more for so few
		list.Items[i].SetInt64(0)
	}
	list.Items = list.Items[:0]
}

// isOnlyRead reports whether a list of count items that in makes would only be read, by the next instruction.
func (m *Machine) isOnlyRead(f *frame, in *instr, count int) bool {
	use := in.next()
	if !object.FastPaths || count > spareRoom || in.a < f.function.code.localBytes {
		return false
	}
	isInPlace := opcodes.BinaryOp(use.sub)&opcodes.InPlace != 0
	switch use.op {
	case opAdd:
		return use.c == in.a && f.slots.b(use).BoundKind() == object.KindList ||
			use.b == in.a && !isInPlace && f.holdsKind(use.c, in, object.KindList)
	case opMultiply:
		return use.b == in.a && !isInPlace && f.holdsKind(use.c, in, object.KindInt)
	case opMultiplyInt:
		return use.b == in.a && !isInPlace
	case opJumpEqual:
		return use.c == in.a && f.slots.b(use).BoundKind() == object.KindList || use.b == in.a && f.holdsKind(use.c, in, object.KindList)
	case opStoreSlice:
		operands := f.operands(use)
		return operands[0] == in.a && f.holdsKind(operands[1], in, object.KindList)
	case opCall:
		operands := f.operands(use)
		if len(operands) == 0 || operands[len(operands)-1] != in.a {
			return false
		}
		callee := f.slots.b(use)
		if callee.BoundKind() == object.KindFunction || m.IsGuarded(callee) {
			return false
		}
		kind := m.consumerOf(f, callee, operands)
		return kind != noConsumer && kind < dictConsumer
	}
	return false
}

// holdsKind reports whether an operand, which in does not set, is of a kind.
func (f *frame) holdsKind(operand int32, in *instr, kind object.Kind) bool {
	return operand != in.a && f.operand(operand).BoundKind() == kind
}

// lend runs the instruction after in, which isOnlyRead has approved, with a spare list as in's result.
func (m *Machine) lend(f *frame, in *instr, list *object.List) (*instr, error) {
	f.slots.setA(in, list.Value())
	f.pc = in.next()
	next, err := m.handlers[f.pc.op](m, f, f.pc)
	if err == nil {
		m.putSpareList(list)
	}
	return next, err
}

// lendCopy is lend for a list of these items.
func (m *Machine) lendCopy(f *frame, in *instr, items []value) (*instr, error) {
	list := m.takeSpareList()
	list.Items = list.Items[:len(items)]
	object.CopyFew(list.Items, items)
	m.Spend(len(items) >> 1)
	return m.lend(f, in, list)
}

// useSlice runs what follows a slice of a list without making the slice, or else makes a short one.
// It returns nil, and no error, if it can do neither.
func (m *Machine) useSlice(f *frame, in *instr, items []value, start, stop value) (*instr, error) {
	bounds := object.Bounds{Stop: len(items), Step: 1}
	if start.IsInt() {
		bounds.Start = int(start.Int64())
	}
	if stop.IsInt() {
		bounds.Stop = int(stop.Int64())
	}
	from, _, count := bounds.Fit(len(items))
	items = items[from:][:count]
	if use := in.next(); use.op == opGetIter && use.sub == subLoopOwned && use.b == in.a && in.a >= f.function.code.localBytes && count <= object.MaxCopied {
		iterator, room := m.loopOverCopy(count)
		object.CopyFew(room, items)
		return f.finish(use, iterator, nil)
	} else if m.isOnlyRead(f, in, count) {
		return m.lendCopy(f, in, items)
	} else if count <= spareRoom {
		return f.finish(in, m.ListOf(items), nil)
	}
	return nil, nil
}

// returnUnpacked runs the return of a tuple display, and the caller's unpacking of
// it, without making the tuple. It returns nil if something else follows in.
func (m *Machine) returnUnpacked(f *frame, in *instr) *instr {
	leave, caller := in.next(), f.parent
	if !object.FastPaths || leave.op != opReturn || leave.b != in.a || f.exit != exitToCall {
		return nil
	}
	unpack := caller.pc.next()
	if unpack.op != opUnpack || unpack.e != in.e || unpack.b != caller.pc.a || unpack.b < caller.function.code.localBytes {
		return nil
	}
	targets := caller.operands(unpack)
	for i, operand := range f.operands(in) {
		*caller.slots.at(targets[i]) = *f.operand(operand)
	}
	m.Fuel -= int64(leave.e)
	m.frame = caller
	return unpack.next()
}
