package codegen

import (
	"github.com/capy/capy/compiler/internal/syntax"
	"github.com/capy/capy/opcodes"
)

// suite compiles a body, which gives the run's value if isResult is set.
func (g *Generator) suite(body []syntax.Stmt, isResult bool) {
	if isResult {
		g.resultOf(body)
	} else {
		g.statements(body)
	}
}

// resultOf compiles a body whose last statement gives the run's value.
func (g *Generator) resultOf(body []syntax.Stmt) {
	if len(body) == 0 {
		g.loadNone(syntax.Span{})
		g.deliver(syntax.Span{})
		return
	}
	g.statements(body[:len(body)-1])
	last, isAssignment := body[len(body)-1], true
	switch s := last.(type) {
	case *syntax.If:
		g.ifStatement(s, true)
		return
	case *syntax.Try:
		g.holdResult(s.Span, func() { g.try(s, true) })
		return
	case *syntax.With:
		g.holdResult(s.Span, func() { g.with(s, s.Items, true) })
		return
	case *syntax.ExprStmt:
		g.expr(s.Value)
		isAssignment = false
	case *syntax.Assign:
		g.assignment(s, true)
	case *syntax.AugAssign:
		g.augmentedAssignment(s, true)
	case *syntax.AnnAssign:
		g.annotatedAssignment(s, true)
	default:
		g.statement(s)
		g.loadNone(s.Pos())
		isAssignment = false
	}
	g.addEnding(last, isAssignment)
	g.deliver(last.Pos())
}

func (g *Generator) addEnding(s syntax.Stmt, isAssignment bool) {
	g.draft.Endings = append(g.draft.Endings, opcodes.Ending{Span: opcodes.Span(s.Pos()), IsAssignment: isAssignment})
}

// deliver makes the top value the run's value.
func (g *Generator) deliver(at syntax.Span) {
	if g.hasResult {
		g.emit(opcodes.StoreFast, g.resultSlot, at)
	} else {
		g.op(opcodes.Return, at)
	}
}

// holdResult compiles a statement that has work left after its value is known,
// which waits in a hidden local meanwhile.
func (g *Generator) holdResult(at syntax.Span, compile func()) {
	if g.hasResult {
		compile()
		return
	}
	g.resultSlot, g.hasResult = g.newLocal(".result"), true
	g.loadNone(at)
	g.deliver(at)
	compile()
	g.hasResult = false
	g.emit(opcodes.LoadFast, g.resultSlot, at)
	g.deliver(at)
}
