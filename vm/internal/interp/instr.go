// Package interp loads bytecode and runs it.
//
// The verifier knows the stack's depth at every instruction, so each stack slot
// is a fixed place in the frame. Loading uses that to fuse the public
// instructions with the loads that feed them and the store or jump that follows:
// LOAD_FAST a, LOAD_FAST b, BINARY +, STORE_FAST c becomes one private
// instruction that names three slots.
//
// What needs a frame or an instruction belongs here: calls, generators, exception handlers,
// globals, imports and eval. What an operation means for a value belongs in package object, and a
// fast case here must give the same result. A loaded program may be shared by many runs, so caches
// and all else that changes belong to the [Machine].
package interp

import (
	"unsafe"

	"github.com/capy/capy/vm/internal/object"
)

type value = object.Value

// op is a private operation. In the comments, a to e are the instruction's
// fields; r[x] is a slot of the frame, and o[x] a slot or a constant.
type op uint8

const (
	opMove        op = iota // r[a] = r[b]
	opConst                 // r[a] = o[b]
	opSwap                  // exchange r[a] and r[b]
	opCheck                 // raise if r[b] is unbound
	opUnbind                // r[a] = nothing
	opShare                 // r[b], an accumulator, is about to be read
	opLoadClosure           // copy the closure to r[a] onwards
	opLoadGlobal            // r[a] = global c
	opStoreGlobal           // global c = r[b]
	opLoadCell              // r[a] = the content of r[b]
	opStoreCell             // the content of r[c] = r[b]

	// r[a] = r[b] sub r[c], where sub is the public operand.
	opAdd
	opSubtract
	opMultiply
	opDivide
	opFloorDivide
	opModulo
	opAnd
	opOr
	opXor
	opShiftLeft
	opShiftRight
	opBinary
	opAppendStr // opAdd with a = b, for an accumulator: see accumulate.go
	opCompare
	// r[a] = r[b] sub e, for a small int e. c is e as the fast path wants it.
	opAddInt
	opMultiplyInt
	opFloorDivideInt
	opModuloInt
	opAndInt
	opShiftRightInt
	opUnary // r[a] = sub r[b]

	// A jump goes a bytes on and charges d operations. One with a condition
	// jumps when that equals flag.
	opJump
	opJumpTruth     // r[b]
	opJumpNone      // r[b] is None
	opJumpIs        // r[b] is r[c]
	opJumpLess      // r[b] < r[c], swapped for >
	opJumpLessEqual // r[b] <= r[c], swapped for >=
	opJumpEqual     // r[b] == r[c]
	opJumpLessInt   // r[b] < c, which stands for r[b] sub e
	opJumpEqualInt  // r[b] == c
	opJumpIn        // o[b] in o[c]
	opJumpFound     // r[b] is not the missing marker
	opGetIter       // r[a] = iter(r[b])
	opForLoop       // r[c] = next(r[b]) and jump, or go on at the end; flag: see unpacksPair
	opEndFor        // close or reuse r[b], if its loop made it

	opLoadItem    // r[a] = r[b][r[c]]
	opLoadItemInt // r[a] = r[b][c]
	opLoadKey     // r[a] = r[b][o[c]], a constant, with cache d
	opLoadSlice   // r[a] = operand 0 sliced by the other three
	opStoreSlice  // operand 1, sliced by the last three, = operand 0
	opStoreItem   // r[b][r[c]] = r[a]
	opLoadAttr    // r[a] = r[b].c, with cache d
	opLoadMethod  // r[a] and the slot after it = the callable and its receiver
	opSuperMethod // likewise, from three operands
	opStoreAttr   // r[b].c = r[a], with cache d

	// These have e operands, listed from c.
	opBuildTuple
	opBuildClasses // opBuildTuple that keeps a tuple of classes in cache d
	opBuildList    // with room for d more
	opBuildDict    // likewise
	opBuildString
	opLoopOver     // r[a] = an iterator over the operands, for one loop
	opUnpack       // the operands are where the items of r[b] go
	opCall         // r[a] = r[b](operands)
	opCallKeywords // likewise, with cache d, and its signature's index before its operands

	opLiteral         // r[a] = the display that node c describes; flag: see mayUseUnmade
	opStartExpression // r[a] = the generator of r[b], a generator expression, over r[c]

	opFormat     // r[a] = o[b] formatted by o[c]
	opListAppend // append r[b] to r[c]; flag: the next is the step of a loop that always does
	opSetAdd     // add o[b] to r[c]
	opDictSet    // r[c][o[b]] = o[a]

	// These charge e operations: all that the frame has run but not paid for at jumps.
	opReturn   // o[b]
	opFinish   // opReturn for a generator
	opYield    // yield r[b]; what is sent goes to r[a]; c and d: see suspension
	opDelegate // r[a] = the iterator that yield from or await drives for r[b]
	opSend     // send r[c] to r[b]; yielded goes to r[c], or returned to r[b] with a jump

	opCount // add one to counter c, in a program that LoadCounting gave

	opCheckpoint // finalise what is unreachable, if checkpoint c may search: see checkpoints.go
	opForget     // r[a] = None, for a hidden local that is done with

	opPendingDict // r[a] = the missing marker, for an empty dict that the next ** will make
	opWithEnter   // r[a] = r[b].__enter__(), and r[b] = what opcodes.WithExit needs

	// opStack plus a public instruction is that, with operand c, on its e slots from r[a].
	opStack
	opLast op = 255
)

// Bits of instr.sub, for the operations that are not arithmetic.
const (
	subMethod     = 1 // opCall: the first operand is a receiver, or the missing marker
	subLoopSource = 2 // opCall: the result feeds a for loop and nothing else
	subIterated   = 4 // opCall: the result feeds a for loop or a generator expression, and nothing else
	subConsumes   = 8 // opCall: the last operand is a generator expression that nothing else has seen
	subLoopOwned  = 1 // opGetIter: like subIterated
	subNewKeys    = 1 // opBuildDict: the keys are different string constants
	subCallee     = 1 // opLoadGlobal: the name is called on the spot
	subDelegating = 1 // opYield: it passes on what a delegate yielded
	subYieldFrom  = 0xFF
)

// instr is a private instruction. Slots are given as byte offsets into the
// frame, and constants as complemented byte offsets into the program's.
type instr struct {
	op  op
	sub uint8
	// flag is the sense of a jump, or tells that arithmetic has its int on the left.
	flag bool
	// depth and live tell which stack slots are in use: below liveBits those whose
	// bit is set, above it those below depth, and all if depth is saturated.
	depth         uint8
	a, b, c, d, e int32
	// origin is the index of the public instruction.
	origin int32
	live   uint32
}

const (
	instrSize      = int32(unsafe.Sizeof(instr{}))
	slotSize       = int32(object.ValueSize)
	liveBits       = 32
	saturatedDepth = 255
)

// The functions below rely on the verifier and the translator, which keep every
// offset inside the code, the frame or the table that it refers to.

func (in *instr) next() *instr { return (*instr)(unsafe.Add(unsafe.Pointer(in), instrSize)) }

func (in *instr) previous() *instr { return (*instr)(unsafe.Add(unsafe.Pointer(in), -instrSize)) }

func (in *instr) beforeTarget() *instr {
	return (*instr)(unsafe.Add(unsafe.Pointer(in), int(in.a)-int(instrSize)))
}

func (in *instr) target() *instr { return (*instr)(unsafe.Add(unsafe.Pointer(in), in.a)) }

// slots is the address of a frame's first slot.
type slots struct{ first unsafe.Pointer }

func slotsOf(values []value) slots { return slots{unsafe.Pointer(unsafe.SliceData(values))} }

func (r slots) at(offset int32) *value { return (*value)(unsafe.Add(r.first, offset)) }

// b, c and setA reach the slots that an instruction's fields name.

func (r slots) b(in *instr) value { return *r.at(in.b) }

func (r slots) c(in *instr) value { return *r.at(in.c) }

func (r slots) setA(in *instr, v value) { *r.at(in.a) = v }

func (r slots) skip(offset int32) slots { return slots{unsafe.Add(r.first, offset)} }

func (r slots) view(offset, count int32) []value { return unsafe.Slice(r.at(offset), count) }

func (r slots) isIn(values []value) bool {
	return uintptr(r.first)-uintptr(unsafe.Pointer(unsafe.SliceData(values))) < uintptr(len(values)*object.ValueSize)
}

func element[T any](table []T, index int32) *T {
	return (*T)(unsafe.Add(unsafe.Pointer(unsafe.SliceData(table)), uintptr(index)*unsafe.Sizeof(table[0])))
}

func (u *unit) global(in *instr) *global { return *element(u.globals, in.c) }

func (u *unit) site(in *instr) *cacheEntry { return *element(u.sites, in.d) }

func (in *instr) address() uintptr { return uintptr(unsafe.Pointer(in)) }

// ownHandler is for a unit that has a handler for each instruction.
func (u *unit) ownHandler(in *instr) *handler {
	const scale = uintptr(instrSize) / unsafe.Sizeof(handler(nil))
	return (*handler)(unsafe.Add(unsafe.Pointer(u.handlers), (in.address()-u.firstAddress)/scale))
}

// operandsOf is safe for an empty list too, because the table ends with a spare element.
func (u *unit) operandsOf(in *instr) []int32 {
	return (*[maxInstructions]int32)(unsafe.Pointer(element(u.operands, in.c)))[:in.e:in.e]
}

func asFunction(v value) *Function          { return (*Function)(v.Pointer()) }
func asGenerator(v value) *Generator        { return (*Generator)(v.Pointer()) }
func asInstance(v value) *object.Instance   { return (*object.Instance)(v.Pointer()) }
func asBuiltin(v value) *object.Builtin     { return (*object.Builtin)(v.Pointer()) }
func asType(v value) *object.Type           { return (*object.Type)(v.Pointer()) }
func asList(v value) *object.List           { return (*object.List)(v.Pointer()) }
func asTuple(v value) *object.Tuple         { return (*object.Tuple)(v.Pointer()) }
func asStr(v value) *object.Str             { return (*object.Str)(v.Pointer()) }
func asDict(v value) *object.Dict           { return (*object.Dict)(v.Pointer()) }
func asRange(v value) *object.RangeIterator { return (*object.RangeIterator)(v.Pointer()) }

func asEnumerator(v value) *object.Enumerator { return (*object.Enumerator)(v.Pointer()) }

func asSequenceIterator(v value) *object.SequenceIterator {
	return (*object.SequenceIterator)(v.Pointer())
}

// isLive reports whether stack slot i holds a value when in is about to run.
func (in *instr) isLive(i int) bool {
	if i < liveBits {
		return in.live>>i&1 != 0
	}
	return i < int(in.depth) || in.depth == saturatedDepth
}

// indexOf returns where c, which must be one of them, is among p's codes.
func (p *Program) indexOf(c *code) int {
	return int((uintptr(unsafe.Pointer(c)) - uintptr(unsafe.Pointer(&p.codes[0]))) / unsafe.Sizeof(*c))
}
