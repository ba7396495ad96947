package codegen

import (
	"github.com/capy/capy/compiler/internal/scope"
	"github.com/capy/capy/compiler/internal/syntax"
	"github.com/capy/capy/opcodes"
)

// element is what a comprehension does in its innermost loop.
type element struct {
	// add is the operation that adds to the result, or Yield.
	add        opcodes.Op
	key, value syntax.Expr
}

// comprehension compiles a list, set or dict comprehension into the current code.
func (g *Generator) comprehension(node syntax.Node, build opcodes.Op, clauses []*syntax.Comprehension, e element) {
	outer, inner := g.scope, g.scopes.Of(node, scope.Body)
	g.scope = inner
	g.declareVariables(node.Pos())
	g.op(build, node.Pos())
	g.scope = outer
	g.iterator(clauses[0].Iter, clauses[0].Async)
	g.scope = inner
	g.clauses(clauses, e)
	g.scope = outer
}

func (g *Generator) generatorExpression(e *syntax.GeneratorExp) {
	s := g.scopes.Of(e, scope.Body)
	outer := g.beginFunction(s, opcodes.Code{Name: "<genexpr>", Positional: 1}, e.Span)
	g.emit(opcodes.LoadFast, 0, e.Span)
	g.clauses(e.Generators, element{add: opcodes.Yield, value: e.Elt})
	g.returnNone(e.Span)
	g.finishFunction(outer, e.Span)
	g.iterator(e.Generators[0].Iter, e.Generators[0].Async)
	g.emit(opcodes.Call, 1<<1, e.Span)
}

// clauses compiles the loops of a comprehension, whose first iterator has been pushed.
func (g *Generator) clauses(clauses []*syntax.Comprehension, e element) {
	loops := make([]iteration, 0, 4)
	for i, clause := range clauses {
		if i > 0 {
			g.iterator(clause.Iter, clause.Async)
		}
		loop := g.beginIteration(clause.Async, clause.Iter.Pos())
		loops = append(loops, loop)
		g.assign(clause.Target)
		for _, test := range clause.Ifs {
			g.jumpIf(test, false, loop.next)
		}
	}
	at := e.value.Pos()
	if e.key != nil {
		at.Start = e.key.Pos().Start
		g.expr(e.key)
	}
	g.expr(e.value)
	if e.add == opcodes.Yield {
		g.op(opcodes.Yield, at)
		g.op(opcodes.Pop, at)
	} else {
		g.emit(e.add, len(clauses)+1, at)
	}
	for i := len(loops) - 1; i >= 0; i-- {
		g.endIteration(loops[i])
	}
}
