package opcodes

import (
	"math/bits"
	"strconv"
)

// operand says how an instruction's argument is read.
type operand uint8

const (
	noOperand operand = iota
	count
	stackIndex
	constIndex
	localIndex
	nameIndex
	codeIndex
	signatureIndex
	target
	unaryOperand
	binaryOperand
	compareOperand
	formatOperand
	starOperand
	callOperand
	keywordCallOperand
	unpackedCallOperand
	awaitOperand
	raiseOperand
	flagOperand
	importOperand
	intrinsicOperand
)

// flow says where an instruction can continue.
type flow uint8

const (
	next       flow = iota
	stop            // nowhere in this frame
	jumpAlways      // only at its target
	jumpPops        // at its target with the same stack as when it falls through
	jumpKeeps       // at its target with the stack as it found it
	jumpEnds        // at its target with nothing pushed
)

// info declares one operation. Operands that change the stack effect add to
// pops and pushes: see [Program.Effect].
type info struct {
	name         string
	operand      operand
	pops, pushes int8
	flow         flow
}

var table = [opCount]info{
	Pop:       {"POP", noOperand, 1, 0, next},
	Copy:      {"COPY", stackIndex, 0, 1, next},
	Swap:      {"SWAP", stackIndex, 0, 0, next},
	LoadConst: {"LOAD_CONST", constIndex, 0, 1, next},

	LoadFast:   {"LOAD_FAST", localIndex, 0, 1, next},
	StoreFast:  {"STORE_FAST", localIndex, 1, 0, next},
	DeleteFast: {"DELETE_FAST", localIndex, 0, 0, next},
	MakeCell:   {"MAKE_CELL", localIndex, 0, 0, next},
	NewCell:    {"NEW_CELL", localIndex, 0, 0, next},
	LoadCell:   {"LOAD_CELL", localIndex, 0, 1, next},
	StoreCell:  {"STORE_CELL", localIndex, 1, 0, next},
	DeleteCell: {"DELETE_CELL", localIndex, 0, 0, next},

	LoadGlobal:   {"LOAD_GLOBAL", nameIndex, 0, 1, next},
	LoadCallee:   {"LOAD_CALLEE", nameIndex, 0, 1, next},
	StoreGlobal:  {"STORE_GLOBAL", nameIndex, 1, 0, next},
	DeleteGlobal: {"DELETE_GLOBAL", nameIndex, 0, 0, next},
	LookupName:   {"LOOKUP_NAME", nameIndex, 1, 1, next},
	StoreName:    {"STORE_NAME", nameIndex, 2, 0, next},
	DeleteName:   {"DELETE_NAME", nameIndex, 1, 0, next},

	LoadAttr:        {"LOAD_ATTR", nameIndex, 1, 1, next},
	LoadMethod:      {"LOAD_METHOD", nameIndex, 1, 2, next},
	LoadSuperMethod: {"LOAD_SUPER_METHOD", nameIndex, 3, 2, next},
	LoadTypeName:    {"LOAD_TYPE_NAME", noOperand, 1, 1, next},
	StoreAttr:       {"STORE_ATTR", nameIndex, 2, 0, next},
	DeleteAttr:      {"DELETE_ATTR", nameIndex, 1, 0, next},
	LoadItem:        {"LOAD_ITEM", noOperand, 2, 1, next},
	StoreItem:       {"STORE_ITEM", noOperand, 3, 0, next},
	DeleteItem:      {"DELETE_ITEM", noOperand, 2, 0, next},

	Unary:   {"UNARY", unaryOperand, 1, 1, next},
	Binary:  {"BINARY", binaryOperand, 2, 1, next},
	Compare: {"COMPARE", compareOperand, 2, 1, next},

	Jump:             {"JUMP", target, 0, 0, jumpAlways},
	JumpIfTrue:       {"JUMP_IF_TRUE", target, 1, 0, jumpPops},
	JumpIfFalse:      {"JUMP_IF_FALSE", target, 1, 0, jumpPops},
	JumpIfTrueOrPop:  {"JUMP_IF_TRUE_OR_POP", target, 1, 0, jumpKeeps},
	JumpIfFalseOrPop: {"JUMP_IF_FALSE_OR_POP", target, 1, 0, jumpKeeps},
	JumpIfFound:      {"JUMP_IF_FOUND", target, 1, 0, jumpKeeps},
	GetIter:          {"GET_ITER", noOperand, 1, 1, next},
	ForIter:          {"FOR_ITER", target, 1, 2, jumpEnds},
	EndFor:           {"END_FOR", noOperand, 1, 0, next},

	BuildTuple:  {"BUILD_TUPLE", count, 0, 1, next},
	BuildList:   {"BUILD_LIST", count, 0, 1, next},
	BuildSet:    {"BUILD_SET", count, 0, 1, next},
	BuildDict:   {"BUILD_DICT", count, 0, 1, next},
	BuildSlice:  {"BUILD_SLICE", noOperand, 3, 1, next},
	BuildString: {"BUILD_STRING", count, 0, 1, next},
	FormatValue: {"FORMAT_VALUE", formatOperand, 1, 1, next},
	ListAppend:  {"LIST_APPEND", stackIndex, 1, 0, next},
	ListExtend:  {"LIST_EXTEND", stackIndex, 1, 0, next},
	SetAdd:      {"SET_ADD", stackIndex, 1, 0, next},
	SetUpdate:   {"SET_UPDATE", stackIndex, 1, 0, next},
	DictSet:     {"DICT_SET", stackIndex, 2, 0, next},
	DictUpdate:  {"DICT_UPDATE", stackIndex, 1, 0, next},
	DictMerge:   {"DICT_MERGE", stackIndex, 1, 0, next},
	Unpack:      {"UNPACK", count, 1, 0, next},
	UnpackStar:  {"UNPACK_STAR", starOperand, 1, 1, next},

	MakeFunction: {"MAKE_FUNCTION", codeIndex, 0, 1, next},
	BuildClass:   {"BUILD_CLASS", noOperand, 4, 1, next},
	Call:         {"CALL", callOperand, 1, 1, next},
	CallKeywords: {"CALL_KEYWORDS", keywordCallOperand, 1, 1, next},
	CallUnpacked: {"CALL_UNPACKED", unpackedCallOperand, 2, 1, next},
	Return:       {"RETURN", noOperand, 1, 0, stop},

	Yield:       {"YIELD", noOperand, 1, 1, next},
	YieldFrom:   {"YIELD_FROM", noOperand, 1, 1, next},
	Await:       {"AWAIT", awaitOperand, 1, 1, next},
	GetAIter:    {"GET_AITER", noOperand, 1, 1, next},
	GetANext:    {"GET_ANEXT", noOperand, 1, 2, next},
	EndAsyncFor: {"END_ASYNC_FOR", noOperand, 2, 0, next},

	Raise:       {"RAISE", raiseOperand, 0, 0, stop},
	Reraise:     {"RERAISE", noOperand, 1, 0, stop},
	PushHandled: {"PUSH_HANDLED", noOperand, 1, 2, next},
	PopHandled:  {"POP_HANDLED", noOperand, 1, 0, next},
	MatchError:  {"MATCH_ERROR", noOperand, 2, 2, next},
	IsCatchable: {"IS_CATCHABLE", noOperand, 1, 2, next},
	WithEnter:   {"WITH_ENTER", flagOperand, 1, 2, next},
	WithExit:    {"WITH_EXIT", noOperand, 2, 1, next},

	MatchSequence: {"MATCH_SEQUENCE", noOperand, 1, 2, next},
	MatchMapping:  {"MATCH_MAPPING", noOperand, 1, 2, next},
	MatchKeys:     {"MATCH_KEYS", noOperand, 2, 3, next},
	MatchClass:    {"MATCH_CLASS", signatureIndex, 2, 1, next},
	GetLen:        {"GET_LEN", noOperand, 1, 2, next},

	Import:     {"IMPORT", importOperand, 0, 1, next},
	ImportFrom: {"IMPORT_FROM", nameIndex, 1, 2, next},
	ImportStar: {"IMPORT_STAR", noOperand, 1, 0, next},

	Intrinsic: {"INTRINSIC", intrinsicOperand, 0, 0, next},
}

func (op Op) String() string {
	if op >= opCount {
		return "OP_" + strconv.Itoa(int(op))
	}
	return table[op].name
}

// Jumps reports whether the operand of op is the index of an instruction.
func (op Op) Jumps() bool { return table[op].operand == target }

// FallsThrough reports whether the instruction after op can run next.
func (op Op) FallsThrough() bool { return table[op].flow != stop && table[op].flow != jumpAlways }

// effectVaries is set for the operations that Effect has a case for.
var effectVaries = [opCount]bool{
	BuildTuple: true, BuildList: true, BuildSet: true, BuildString: true, Raise: true, BuildDict: true, FormatValue: true,
	Unpack: true, UnpackStar: true, MakeFunction: true, Call: true, CallKeywords: true, CallUnpacked: true, Intrinsic: true,
}

// Effect returns how many values an instruction of p pops and pushes when it
// falls through. Its operand must be valid.
func (p *Program) Effect(in Instruction) (pops, pushes int) {
	op, arg := in.Op(), in.Arg()
	pops, pushes = int(table[op].pops), int(table[op].pushes)
	if !effectVaries[op] {
		return pops, pushes
	}
	switch op {
	case BuildTuple, BuildList, BuildSet, BuildString, Raise:
		pops += arg
	case BuildDict:
		pops += 2 * arg
	case FormatValue:
		pops += arg / FormatWithSpec
	case Unpack:
		pushes += arg
	case UnpackStar:
		before, after := StarTargets(arg)
		pushes += before + after
	case MakeFunction:
		code := &p.Codes[arg]
		pops += code.FreeCount + bits.OnesCount(uint(code.Flags&(HasDefaults|HasKeywordDefaults|HasAnnotator)))
	case Call:
		pops += arg>>1 + arg&CallMethod
	case CallKeywords:
		signature := &p.Signatures[arg>>1]
		pops += signature.Positional + len(signature.Keywords) + arg&CallMethod
	case CallUnpacked:
		pops += arg&CallMethod + arg/CallWithKeywords
	case Intrinsic:
		pops, pushes = intrinsics[arg].pops, intrinsics[arg].pushes
	}
	return pops, pushes
}

// JumpEffect returns the change in stack depth when op takes its jump.
func (op Op) JumpEffect() int {
	if flow := table[op].flow; flow == jumpPops || flow == jumpEnds {
		return -int(table[op].pops)
	}
	return 0
}
