package interp

import "github.com/capy/capy/opcodes"

// handler runs an instruction that the dispatch loop has not. It returns the
// next instruction of m.frame, which it may have changed.
type handler = func(m *Machine, f *frame, in *instr) (*instr, error)

type handlerTable [int(opLast) + 1]handler

func stackOp(public opcodes.Op) op { return opStack + op(public) }

// newHandlers is no variable because its handlers lead back to the loop that reads it.
func newHandlers() *handlerTable {
	table := &handlerTable{
		opCheck: (*Machine).raiseUnbound, opLoadCell: (*Machine).raiseUnbound, opStoreCell: (*Machine).raiseNotCell,
		opLoadGlobal: (*Machine).loadGlobal, opStoreGlobal: (*Machine).storeGlobal,
		opAppendStr: (*Machine).appendStr, opCompare: (*Machine).compare, opUnary: (*Machine).unary,
		opGetIter: (*Machine).getIter, opForLoop: (*Machine).forLoop, opEndFor: (*Machine).endFor,
		opLoopOver: (*Machine).loopOverDisplay, opLoadItem: (*Machine).loadItem, opLoadItemInt: (*Machine).loadItem,
		opLoadKey: (*Machine).loadKey, opLoadSlice: (*Machine).loadSlice, opStoreItem: (*Machine).storeItem,
		opLoadAttr: (*Machine).loadAttr, opLoadMethod: (*Machine).loadMethod,
		opSuperMethod: (*Machine).superMethod, opStoreAttr: (*Machine).storeAttr,
		opBuildTuple: (*Machine).buildTuple, opBuildClasses: (*Machine).buildClasses,
		opBuildList: (*Machine).buildList, opBuildDict: (*Machine).buildDict,
		opPendingDict: (*Machine).postponeDict, opBuildString: (*Machine).buildString, opFormat: (*Machine).format,
		opListAppend: (*Machine).addToDisplay, opSetAdd: (*Machine).addToDisplay, opDictSet: (*Machine).addToDisplay,
		opUnpack: (*Machine).unpack, opCall: (*Machine).call, opCallKeywords: (*Machine).callKeywords,
		opReturn: (*Machine).leave, opFinish: (*Machine).finishGenerator,
		opDelegate: (*Machine).startDelegate, opSend: (*Machine).send,
		opWithEnter: (*Machine).enterContext, opCount: (*Machine).count,
		opStoreSlice: (*Machine).storeSlice, opLiteral: (*Machine).loadLiteral, opStartExpression: (*Machine).startExpression, opJumpIn: (*Machine).branchOnMember,
		opCheckpoint: (*Machine).checkpoint, opForget: (*Machine).forget,
	}
	table.cover(opAdd, opShiftRightInt, (*Machine).arithmetic)
	table.cover(opJumpTruth, opJumpIn, (*Machine).branch)

	table[stackOp(opcodes.MakeFunction)] = (*Machine).makeFunction
	table[stackOp(opcodes.MakeCell)] = (*Machine).makeCell
	table[stackOp(opcodes.NewCell)] = (*Machine).newCell
	table[stackOp(opcodes.CallUnpacked)] = (*Machine).callUnpacked
	table[stackOp(opcodes.DictUpdate)] = (*Machine).updateDict
	table[stackOp(opcodes.DictMerge)] = (*Machine).mergeKeywords
	table[stackOp(opcodes.PushHandled)] = (*Machine).pushHandled
	table[stackOp(opcodes.PopHandled)] = (*Machine).popHandled
	table[stackOp(opcodes.MatchError)] = (*Machine).matchError
	table[stackOp(opcodes.WithExit)] = (*Machine).exitContext
	table[stackOp(opcodes.MatchSequence)] = (*Machine).matchSequence
	table[stackOp(opcodes.MatchMapping)] = (*Machine).matchMapping
	table[stackOp(opcodes.MatchKeys)] = (*Machine).matchKeys
	table[stackOp(opcodes.MatchClass)] = (*Machine).matchClass
	table[stackOp(opcodes.GetLen)] = (*Machine).getLen
	table.cover(stackOp(opcodes.GetAIter), stackOp(opcodes.IsCatchable), (*Machine).handleErrors)
	table.cover(opStack, opLast, (*Machine).onStack)
	return table
}

// cover gives h to the operations from first to last that have no handler yet.
func (table *handlerTable) cover(first, last op, h handler) {
	for i := int(first); i <= int(last); i++ {
		if table[i] == nil {
			table[i] = h
		}
	}
}
