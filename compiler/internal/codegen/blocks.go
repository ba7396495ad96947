package codegen

import (
	"github.com/capy/capy/compiler/internal/syntax"
	"github.com/capy/capy/opcodes"
)

// maxBlocks is CPython's bound on nesting. It also bounds the code that one break or return needs.
const maxBlocks = 21

// blockKind is a construct that break, continue and return must leave in order.
type blockKind uint8

// Each comment says what the block keeps on the stack.
const (
	whileBlock      blockKind = iota
	forBlock                  // the iterator
	tryBlock                  // nothing; it has except clauses
	exceptBlock               // the exception handled before
	exceptStarBlock           // cannot be left early
	guardedBlock              // nothing; it has a finally clause
	finallyBlock              // see tryFinally
	withBlock                 // the exit method
)

type block struct {
	kind  blockKind
	async bool
	// outer is the handler in force around the block.
	outer handler
	// next is where a loop continues, or where a guarded block's finally clause starts.
	next, end label
	// name is what an except clause binds.
	name string
	// exits holds, for each way a guarded block is left, the first statement that does so.
	exits [exitCount]syntax.Stmt
	at    syntax.Span
}

// exit is a way of leaving blocks.
type exit uint8

const (
	returnExit exit = iota // with the value on the stack
	breakExit
	continueExit

	exitCount
)

// pushBlock opens a block around which the current handler is in force.
func (g *Generator) pushBlock(b block) {
	if len(g.blocks)-g.firstBlock >= maxBlocks {
		g.job.Fail(b.at, "too many statically nested blocks")
	}
	b.outer = g.handler
	g.blocks = append(g.blocks, b)
}

// popBlock closes the innermost block, and restores the handler around it.
func (g *Generator) popBlock() block {
	top := &g.blocks[len(g.blocks)-1]
	b := *top
	*top = block{}
	g.blocks = g.blocks[:len(g.blocks)-1]
	g.setHandler(b.outer)
	return b
}

// leave compiles a break, continue or return as far as its goal, or as the
// first finally clause on the way, which carries it on when it has run.
func (g *Generator) leave(how exit, s syntax.Stmt) {
	defer g.setHandler(g.handler)
	at := s.Pos()
	for i := len(g.blocks) - 1; i >= g.firstBlock; i-- {
		b := &g.blocks[i]
		g.setHandler(b.outer)
		isLoop := b.kind == whileBlock || b.kind == forBlock
		switch {
		case b.kind == guardedBlock:
			g.enterFinally(b, how, s)
			return
		case isLoop && how == continueExit:
			g.jump(opcodes.Jump, b.next, at)
			return
		}
		g.unwind(b, how == returnExit, at)
		if isLoop && how == breakExit {
			g.jump(opcodes.Jump, b.end, at)
			return
		}
	}
	switch how {
	case returnExit:
		g.op(opcodes.Return, at)
	case breakExit:
		g.job.Fail(at, "'break' outside loop")
	default:
		g.job.Fail(at, "'continue' not properly in loop")
	}
}

// unwind undoes what a block holds, from under a value if keepTop is set.
func (g *Generator) unwind(b *block, keepTop bool, at syntax.Span) {
	if keepTop && (b.kind == forBlock || b.kind == exceptBlock || b.kind == withBlock) {
		g.emit(opcodes.Swap, 2, at)
	}
	switch b.kind {
	case forBlock:
		if b.async {
			g.op(opcodes.Pop, at)
		} else {
			g.op(opcodes.EndFor, at)
		}
	case exceptBlock:
		g.op(opcodes.PopHandled, at)
		g.unbind(b.name, at)
	case exceptStarBlock:
		g.job.Fail(at, "'break', 'continue' and 'return' cannot appear in an except* block")
	case finallyBlock:
		g.abandonFinally(keepTop, at)
	case withBlock:
		g.loadNone(b.at)
		g.callExit(b.async, b.at)
		g.op(opcodes.Pop, b.at)
	}
}
