package codegen

import (
	"github.com/capy/capy/compiler/internal/syntax"
	"github.com/capy/capy/opcodes"
)

// jumpIf jumps when the truth of e is want, and else falls through. It leaves nothing on the stack.
func (g *Generator) jumpIf(e syntax.Expr, want bool, to label) {
	switch e := e.(type) {
	case *syntax.UnaryOp:
		if e.Op == syntax.Not {
			g.jumpIf(e.Operand, !want, to)
			return
		}
	case *syntax.BoolOp:
		g.jumpIfBoolOp(e, want, to)
		return
	case *syntax.IfExp:
		otherwise, end := g.newLabel(), g.newLabel()
		g.jumpIf(e.Test, false, otherwise)
		g.jumpIf(e.Body, want, to)
		g.jump(opcodes.Jump, end, e.Span)
		g.bind(otherwise)
		g.jumpIf(e.OrElse, want, to)
		g.bind(end)
		return
	case *syntax.Compare:
		if len(e.Ops) > 1 {
			g.jumpIfChain(e, want, to)
			return
		}
	}
	g.expr(e)
	g.branch(want, to, e.Pos())
}

// branch pops a value, and jumps when its truth is want.
func (g *Generator) branch(want bool, to label, at syntax.Span) {
	if loads, ok := g.constantOperands(1); ok {
		if truth, known := g.loaded(loads[0]).truth(); known {
			g.dropOperands(1)
			if truth == want {
				g.jump(opcodes.Jump, to, at)
			}
			return
		}
	}
	if want {
		g.jump(opcodes.JumpIfTrue, to, at)
	} else {
		g.jump(opcodes.JumpIfFalse, to, at)
	}
}

func (g *Generator) jumpIfBoolOp(e *syntax.BoolOp, want bool, to label) {
	deciding, past := e.Op == syntax.Or, g.newLabel()
	decided := past
	if deciding == want {
		decided = to
	}
	last := len(e.Values) - 1
	for _, value := range e.Values[:last] {
		g.jumpIf(value, deciding, decided)
	}
	g.jumpIf(e.Values[last], want, to)
	g.bind(past)
}

func (g *Generator) jumpIfChain(e *syntax.Compare, want bool, to label) {
	failedWithOperand, past := g.newLabel(), g.newLabel()
	failed := to
	if want {
		failed = past
	}
	g.expr(e.Left)
	last := len(e.Ops) - 1
	for i, middle := range e.Comparators[:last] {
		g.expr(middle)
		if g.isStable(middle) {
			g.compare(compareOp(e.Ops[i]), e.Span)
			g.branch(false, failed, e.Span)
			g.expr(middle)
		} else {
			g.compareKeeping(e.Ops[i], e.Span)
			g.branch(false, failedWithOperand, e.Span)
		}
	}
	g.lastComparison(e)
	g.branch(want, to, e.Span)
	g.jump(opcodes.Jump, past, e.Span)
	g.bind(failedWithOperand)
	g.op(opcodes.Pop, e.Span)
	g.jump(opcodes.Jump, failed, e.Span)
	g.bind(past)
}

// isStable reports whether evaluating e again gives the same value, whatever is called in between.
func (g *Generator) isStable(e syntax.Expr) bool {
	if name, ok := e.(*syntax.Name); ok {
		symbol := g.symbol(name.ID)
		return symbol.Variable != nil && !symbol.Variable.Captured && symbol.Namespace == nil
	}
	_, ok := e.(*syntax.Constant)
	return ok
}

// compareKeeping compares two values, and keeps the right one below the result.
func (g *Generator) compareKeeping(op syntax.CmpOperator, at syntax.Span) {
	g.emit(opcodes.Swap, 2, at)
	g.emit(opcodes.Copy, 2, at)
	g.compare(compareOp(op), at)
}

func (g *Generator) lastComparison(e *syntax.Compare) {
	last := len(e.Ops) - 1
	if op := e.Ops[last]; op == syntax.In || op == syntax.NotIn {
		g.readOnly(e.Comparators[last])
	} else {
		g.expr(e.Comparators[last])
	}
	g.compare(compareOp(e.Ops[last]), e.Span)
}

func (g *Generator) comparison(e *syntax.Compare) {
	g.expr(e.Left)
	if len(e.Ops) == 1 {
		g.lastComparison(e)
		return
	}
	failed, end := g.newLabel(), g.newLabel()
	for i, op := range e.Ops[:len(e.Ops)-1] {
		g.expr(e.Comparators[i])
		g.compareKeeping(op, e.Span)
		g.jump(opcodes.JumpIfFalseOrPop, failed, e.Span)
	}
	g.lastComparison(e)
	g.jump(opcodes.Jump, end, e.Span)
	g.bind(failed)
	g.emit(opcodes.Swap, 2, e.Span)
	g.op(opcodes.Pop, e.Span)
	g.bind(end)
}

func (g *Generator) boolOp(e *syntax.BoolOp) {
	end, last := g.newLabel(), len(e.Values)-1
	for _, value := range e.Values[:last] {
		g.jumpWithValueIf(value, e.Op == syntax.Or, end, e.Span)
	}
	g.expr(e.Values[last])
	g.bind(end)
}

// jumpWithValueIf is jumpIf, except that the value of e is on the stack when it
// jumps. It tests no operand of a nested and or or twice.
func (g *Generator) jumpWithValueIf(e syntax.Expr, want bool, to label, at syntax.Span) {
	inner, nested := e.(*syntax.BoolOp)
	if !nested {
		if g.expr(e); want {
			g.jump(opcodes.JumpIfTrueOrPop, to, at)
		} else {
			g.jump(opcodes.JumpIfFalseOrPop, to, at)
		}
		return
	}
	past, last := g.newLabel(), len(inner.Values)-1
	for _, value := range inner.Values[:last] {
		if deciding := inner.Op == syntax.Or; deciding == want {
			g.jumpWithValueIf(value, want, to, inner.Span)
		} else {
			g.jumpIf(value, deciding, past)
		}
	}
	g.jumpWithValueIf(inner.Values[last], want, to, at)
	g.bind(past)
}

func (g *Generator) conditional(e *syntax.IfExp) {
	otherwise, end := g.newLabel(), g.newLabel()
	g.jumpIf(e.Test, false, otherwise)
	g.expr(e.Body)
	g.jump(opcodes.Jump, end, e.Span)
	g.bind(otherwise)
	g.expr(e.OrElse)
	g.bind(end)
}
