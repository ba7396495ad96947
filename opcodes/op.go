// Package opcodes declares capy's bytecode: the instructions, the compiled
// program, its verifier and its disassembler.
//
// The machine is a stack machine. Each comment below shows the top of the stack
// before and after, with the top on the right. The set only grows.
//
// This package is the contract between the compiler and the VM, which do not import each other.
// The VM runs nothing that the verifier has not passed, and then trusts its operands without
// checking them again. So whatever the VM assumes of an instruction must be checked here. Fused
// and specialised instructions are private to the VM and do not belong here.
package opcodes

// Op is an operation code.
type Op uint8

// The operations.
const (
	Pop       Op = iota // x →
	Copy                // → the Arg-th value from the top, counting from 1
	Swap                // exchanges the top with the Arg-th value from the top
	LoadConst           // → Consts[Arg]

	LoadFast   // → local Arg
	StoreFast  // x →
	DeleteFast // unbinds local Arg
	MakeCell   // replaces local Arg with a new cell that holds its value, if it has one
	NewCell    // replaces local Arg with a new empty cell
	LoadCell   // → the content of the cell in local Arg; LoadFast gives the cell itself
	StoreCell  // x →
	DeleteCell // empties the cell in local Arg

	LoadGlobal   // → the global, tool or builtin Names[Arg]
	LoadCallee   // LoadGlobal for a name that is called on the spot, which is denied in other words
	StoreGlobal  // x →
	DeleteGlobal // unbinds the global Names[Arg]
	LookupName   // mapping → mapping[Names[Arg]], or a marker for JumpIfFound
	StoreName    // x mapping →
	DeleteName   // mapping →

	LoadAttr        // x → x.name
	LoadMethod      // x → callable receiver, for a call with CallMethod set
	LoadSuperMethod // super class self → callable receiver, for super().name(...)
	LoadTypeName    // x → x.__name__, which needs no grant if x is a class
	StoreAttr       // value x →
	DeleteAttr      // x →
	LoadItem        // x key → x[key]
	StoreItem       // value x key →
	DeleteItem      // x key →

	Unary   // x → op x, for the UnaryOp in Arg
	Binary  // x y → x op y, for the BinaryOp in Arg
	Compare // x y → x op y, for the CompareOp in Arg

	Jump             // continues at Arg
	JumpIfTrue       // x →
	JumpIfFalse      // x →
	JumpIfTrueOrPop  // x → x when it jumps, else x →
	JumpIfFalseOrPop // x → x when it jumps, else x →
	JumpIfFound      // x → x when it jumps, else LookupName's marker →
	GetIter          // x → iter(x)
	ForIter          // it → it next(it), or it → and a jump at the end
	EndFor           // it →, for break and return; closes a generator that the loop's own call made

	BuildTuple  // Arg values → tuple
	BuildList   // Arg values → list
	BuildSet    // Arg values → set
	BuildDict   // Arg pairs of key and value → dict
	BuildSlice  // start stop step → slice
	BuildString // Arg strings → their concatenation
	FormatValue // x [spec] → string; Arg is a Conversion, plus FormatWithSpec
	ListAppend  // x →, into the list that is then the Arg-th value from the top
	ListExtend  // iterable →, likewise
	SetAdd      // x →, likewise
	SetUpdate   // iterable →, likewise
	DictSet     // key value →, likewise
	DictUpdate  // mapping →, likewise
	DictMerge   // mapping →, into the keywords just below; the callable is then the Arg-th value from the top
	Unpack      // iterable → its Arg items, the first on top
	UnpackStar  // iterable → items around a list, the first on top; see StarOperand

	MakeFunction // [defaults] [keyword defaults] [annotator] cells... → function of Codes[Arg]
	BuildClass   // body name bases keywords|None → class; body is called with the namespace, and may return a cell to look names up in the class
	Call         // callable [receiver] args... → result; Arg is count<<1, plus CallMethod
	CallKeywords // the same, where Arg>>1 indexes Signatures
	CallUnpacked // callable [receiver] iterable [dict] → result; Arg is CallMethod and CallWithKeywords
	Return       // x →

	Yield       // x → the value sent in
	YieldFrom   // iterable → its return value
	Await       // awaitable → its result; Arg is an AwaitContext
	GetAIter    // x → aiter(x)
	GetANext    // it → it awaitable
	EndAsyncFor // it exception →, raising it again unless it is StopAsyncIteration

	Raise       // [exception [cause]] →, with Arg values
	Reraise     // exception →, going on with its traceback and context as they are
	PushHandled // exception → previous exception; it is now the one being handled
	PopHandled  // previous →
	MatchError  // exception class → exception bool
	IsCatchable // exception → exception bool, false only for a final answer in flight
	WithEnter   // manager → exit entered; Arg is 1 for async with, which then awaits
	WithExit    // exit exception|None → result; a final answer is shown as None

	MatchSequence // x → x bool
	MatchMapping  // x → x bool
	MatchKeys     // x keys → x keys values|None, where keys and values are tuples
	MatchClass    // x class → attributes|None, a tuple ordered as Signatures[Arg]
	GetLen        // x → x len(x)

	Import     // → module Names[Arg>>2]; Arg&3 is an ImportMode
	ImportFrom // module → module module.name
	ImportStar // module →

	Intrinsic // operands → results of the IntrinsicOp in Arg

	opCount
)

// Instruction is an operation with its 24-bit operand.
type Instruction uint32

// MaxArg is the largest operand.
const MaxArg = 1<<24 - 1

// Make returns the instruction for op and arg, which must be at most MaxArg.
func Make(op Op, arg int) Instruction { return Instruction(op) | Instruction(arg)<<8 }

// Op returns the operation.
func (i Instruction) Op() Op { return Op(i) }

// Arg returns the operand.
func (i Instruction) Arg() int { return int(i >> 8) }

// All returns every operation, in order.
func All() []Op {
	ops := make([]Op, opCount)
	for i := range ops {
		ops[i] = Op(i)
	}
	return ops
}
