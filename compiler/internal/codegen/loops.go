package codegen

import (
	"github.com/capy/capy/compiler/internal/syntax"
	"github.com/capy/capy/opcodes"
)

// maxRepeatedTest is the most instructions of a while test that is repeated at the bottom of its loop.
const maxRepeatedTest = 40

// iteration is a loop over an iterator on the stack.
type iteration struct {
	next, exhausted label
	async           bool
	at              syntax.Span
}

func (g *Generator) iterator(e syntax.Expr, async bool) {
	if async {
		g.expr(e)
		g.op(opcodes.GetAIter, e.Pos())
	} else {
		g.readOnly(e)
		g.op(opcodes.GetIter, e.Pos())
	}
}

// beginIteration starts a loop, and pushes its next item.
func (g *Generator) beginIteration(async bool, at syntax.Span) iteration {
	loop := iteration{g.newLabel(), g.newLabel(), async, at}
	g.bindLoop(loop.next)
	if !async {
		g.jump(opcodes.ForIter, loop.exhausted, at)
		return loop
	}
	outer := g.setHandler(handler{loop.exhausted, g.depth})
	g.op(opcodes.GetANext, at)
	g.emit(opcodes.Await, int(opcodes.AwaitNext), at)
	g.setHandler(outer)
	return loop
}

func (g *Generator) endIteration(loop iteration) {
	g.jump(opcodes.Jump, loop.next, loop.at)
	g.bind(loop.exhausted)
	if loop.async {
		g.op(opcodes.EndAsyncFor, loop.at)
	}
}

func (g *Generator) forLoop(s *syntax.For) {
	g.iterator(s.Iter, s.Async)
	loop, end := g.beginIteration(s.Async, s.Iter.Pos()), g.newLabel()
	g.pushBlock(block{kind: forBlock, async: s.Async, next: loop.next, end: end, at: s.Span})
	g.assign(s.Target)
	g.statements(s.Body)
	g.popBlock()
	g.endIteration(loop)
	g.statements(s.OrElse)
	g.bind(end)
}

func (g *Generator) whileLoop(s *syntax.While) {
	test, body, otherwise, end := g.newLabel(), g.newLabel(), g.newLabel(), g.newLabel()
	at := s.Test.Pos()
	g.bindLoop(test)
	start, codes, locals := g.pc(), len(g.draft.Codes), len(g.open.locals)
	g.jumpIf(s.Test, false, otherwise)
	repeat := g.pc()-start <= maxRepeatedTest && len(g.draft.Codes) == codes && len(g.open.locals) == locals
	g.bindLoop(body)
	next := test
	if repeat {
		next = g.newLabel()
	}
	g.pushBlock(block{kind: whileBlock, next: next, end: end, at: s.Span})
	g.statements(s.Body)
	g.popBlock()
	if repeat {
		g.bind(next)
		g.jumpIf(s.Test, true, body)
	} else {
		g.jump(opcodes.Jump, test, at)
	}
	g.bind(otherwise)
	g.statements(s.OrElse)
	g.bind(end)
}
