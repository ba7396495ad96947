package codegen

import (
	"github.com/capy/capy/compiler/internal/scope"
	"github.com/capy/capy/compiler/internal/syntax"
	"github.com/capy/capy/opcodes"
)

// expr pushes the value of e.
func (g *Generator) expr(e syntax.Expr) {
	if !g.job.Step() {
		return
	}
	switch e := e.(type) {
	case *syntax.Name:
		g.load(e.ID, opcodes.LoadGlobal, e.Span)
	case *syntax.Constant:
		g.loadConstant(literal(e), e.Span)
	case *syntax.Call:
		g.call(e)
	case *syntax.Attribute:
		g.expr(e.Value)
		if scope.IsTypeName(e) {
			g.op(opcodes.LoadTypeName, g.job.AttributeSpan(e))
		} else {
			g.attribute(opcodes.LoadAttr, e)
		}
	case *syntax.Subscript:
		g.expr(e.Value)
		g.expr(e.Slice)
		g.op(opcodes.LoadItem, e.Span)
	case *syntax.Slice:
		g.exprOrNone(e.Lower, e.Span)
		g.exprOrNone(e.Upper, e.Span)
		g.exprOrNone(e.Step, e.Span)
		g.op(opcodes.BuildSlice, e.Span)
	case *syntax.BinOp:
		g.expr(e.Left)
		g.expr(e.Right)
		g.binary(binaryOp(e.Op), e.Span)
	case *syntax.UnaryOp:
		g.expr(e.Operand)
		g.unary(unaryOp(e.Op), e.Span)
	case *syntax.BoolOp:
		g.boolOp(e)
	case *syntax.Compare:
		g.comparison(e)
	case *syntax.IfExp:
		g.conditional(e)
	case *syntax.NamedExpr:
		g.expr(e.Value)
		g.emit(opcodes.Copy, 1, e.Span)
		g.store(e.Target.ID, e.Target.Span)
	case *syntax.Tuple:
		g.tuple(e.Elts, e.Span)
	case *syntax.List:
		g.list(e.Elts, e.Span)
	case *syntax.Set:
		g.set(e)
	case *syntax.Dict:
		g.dict(e)
	case *syntax.JoinedStr:
		g.joinedString(e.Values, e.Span)
	case *syntax.FormattedValue:
		g.formattedValue(e)
	case *syntax.TemplateStr:
		g.template(e)
	case *syntax.Interpolation:
		g.interpolation(e)
	case *syntax.Lambda:
		g.lambda(e)
	case *syntax.ListComp:
		g.comprehension(e, opcodes.BuildList, e.Generators, element{add: opcodes.ListAppend, value: e.Elt})
	case *syntax.SetComp:
		g.comprehension(e, opcodes.BuildSet, e.Generators, element{add: opcodes.SetAdd, value: e.Elt})
	case *syntax.DictComp:
		g.comprehension(e, opcodes.BuildDict, e.Generators, element{add: opcodes.DictSet, key: e.Key, value: e.Value})
	case *syntax.GeneratorExp:
		g.generatorExpression(e)
	case *syntax.Yield:
		g.requireFunction("'yield'", e.Span)
		g.exprOrNone(e.Value, e.Span)
		g.op(opcodes.Yield, e.Span)
	case *syntax.YieldFrom:
		g.yieldFrom(e)
	case *syntax.Await:
		g.expr(e.Value)
		g.emit(opcodes.Await, int(opcodes.AwaitExpression), e.Span)
	case *syntax.Starred:
		g.job.Fail(e.Span, "can't use starred expression here")
	}
}

func (g *Generator) exprs(list []syntax.Expr) {
	for _, e := range list {
		g.expr(e)
	}
}

func (g *Generator) exprOrNone(e syntax.Expr, at syntax.Span) {
	if e == nil {
		g.loadNone(at)
	} else {
		g.expr(e)
	}
}

// attribute emits an operation on the attribute of a value that has been pushed.
func (g *Generator) attribute(op opcodes.Op, e *syntax.Attribute) (at syntax.Span) {
	at = g.job.AttributeSpan(e)
	g.emit(op, g.name(g.mangle(e.Attr)), at)
	return at
}

func (g *Generator) requireFunction(what string, at syntax.Span) {
	if g.scope.Kind != scope.Function {
		g.job.Fail(at, what+" outside function")
	}
}

func (g *Generator) yieldFrom(e *syntax.YieldFrom) {
	g.requireFunction("'yield from'", e.Span)
	if g.scope.Async {
		g.job.Fail(e.Span, "'yield from' inside async function")
	}
	g.expr(e.Value)
	g.op(opcodes.YieldFrom, e.Span)
}

func binaryOp(op syntax.Operator) opcodes.BinaryOp {
	return [...]opcodes.BinaryOp{
		syntax.Add: opcodes.Add, syntax.Sub: opcodes.Subtract, syntax.Mult: opcodes.Multiply,
		syntax.MatMult: opcodes.MatMul, syntax.Div: opcodes.TrueDivide, syntax.FloorDiv: opcodes.FloorDivide,
		syntax.Mod: opcodes.Modulo, syntax.Pow: opcodes.Power,
		syntax.LShift: opcodes.LeftShift, syntax.RShift: opcodes.RightShift,
		syntax.BitOr: opcodes.Or, syntax.BitXor: opcodes.Xor, syntax.BitAnd: opcodes.And,
	}[op]
}

func unaryOp(op syntax.UnaryOperator) opcodes.UnaryOp {
	return [...]opcodes.UnaryOp{
		syntax.Invert: opcodes.Invert, syntax.Not: opcodes.Not, syntax.UAdd: opcodes.Positive, syntax.USub: opcodes.Negative,
	}[op]
}

func compareOp(op syntax.CmpOperator) opcodes.CompareOp {
	return [...]opcodes.CompareOp{
		syntax.Eq: opcodes.Equal, syntax.NotEq: opcodes.NotEqual, syntax.Lt: opcodes.Less, syntax.LtE: opcodes.LessEqual,
		syntax.Gt: opcodes.Greater, syntax.GtE: opcodes.GreaterEqual,
		syntax.Is: opcodes.Is, syntax.IsNot: opcodes.IsNot, syntax.In: opcodes.In, syntax.NotIn: opcodes.NotIn,
	}[op]
}
