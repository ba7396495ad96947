package codegen

import (
	"github.com/capy/capy/compiler/internal/scope"
	"github.com/capy/capy/compiler/internal/syntax"
	"github.com/capy/capy/opcodes"
)

func (g *Generator) statements(body []syntax.Stmt) {
	for _, s := range body {
		if !g.job.Step() {
			return
		}
		g.statement(s)
	}
}

func (g *Generator) statement(s syntax.Stmt) {
	switch s := s.(type) {
	case *syntax.ExprStmt:
		if g.displays && g.scope == g.scopes.Top {
			g.expr(s.Value)
			g.intrinsic(opcodes.Display, s.Span)
		} else if _, constant := s.Value.(*syntax.Constant); !constant {
			g.expr(s.Value)
			g.op(opcodes.Pop, s.Span)
		}
	case *syntax.Assign:
		g.assignment(s, false)
	case *syntax.AugAssign:
		g.augmentedAssignment(s, false)
	case *syntax.AnnAssign:
		g.annotatedAssignment(s, false)
	case *syntax.Delete:
		g.deletions(s.Targets)
	case *syntax.Return:
		g.returnStatement(s)
	case *syntax.Break:
		g.leave(breakExit, s)
	case *syntax.Continue:
		g.leave(continueExit, s)
	case *syntax.If:
		g.ifStatement(s, false)
	case *syntax.While:
		g.whileLoop(s)
	case *syntax.For:
		g.forLoop(s)
	case *syntax.Try:
		g.try(s, false)
	case *syntax.With:
		g.with(s, s.Items, false)
	case *syntax.Match:
		g.match(s)
	case *syntax.Raise:
		g.raise(s)
	case *syntax.Assert:
		g.assert(s)
	case *syntax.FunctionDef:
		g.functionDef(s)
	case *syntax.ClassDef:
		g.classDef(s)
	case *syntax.TypeAlias:
		g.typeAlias(s)
	case *syntax.Import:
		g.importModules(s)
	case *syntax.ImportFrom:
		g.importFrom(s)
	}
}

func (g *Generator) returnStatement(s *syntax.Return) {
	g.requireFunction("'return'", s.Span)
	if s.Value != nil && g.scope.Async && g.scope.Yields {
		g.job.Fail(s.Span, "'return' with value in async generator")
	}
	g.exprOrNone(s.Value, s.Span)
	g.leave(returnExit, s)
}

func (g *Generator) ifStatement(s *syntax.If, isResult bool) {
	end := g.newLabel()
	for {
		otherwise := g.newLabel()
		g.jumpIf(s.Test, false, otherwise)
		g.suite(s.Body, isResult)
		if len(s.OrElse) > 0 || isResult {
			g.jump(opcodes.Jump, end, s.Test.Pos())
		}
		g.bind(otherwise)
		if len(s.OrElse) != 1 {
			break
		}
		elif, ok := s.OrElse[0].(*syntax.If)
		if !ok {
			break
		}
		s = elif
	}
	g.suite(s.OrElse, isResult)
	g.bind(end)
}

func (g *Generator) raise(s *syntax.Raise) {
	n := 0
	for _, e := range [...]syntax.Expr{s.Exc, s.Cause} {
		if e != nil {
			g.expr(e)
			n++
		}
	}
	g.emit(opcodes.Raise, n, s.Span)
}

func (g *Generator) assert(s *syntax.Assert) {
	holds := g.newLabel()
	g.jumpIf(s.Test, true, holds)
	g.intrinsic(opcodes.AssertionError, s.Span)
	if s.Msg != nil {
		g.expr(s.Msg)
		g.emit(opcodes.Call, 1<<1, s.Span)
	}
	g.emit(opcodes.Raise, 1, s.Test.Pos())
	g.bind(holds)
}

func (g *Generator) importModule(name string, mode opcodes.ImportMode, at syntax.Span) {
	g.emit(opcodes.Import, g.name(g.mangle(name))<<2|int(mode), at)
}

func (g *Generator) importModules(s *syntax.Import) {
	for _, alias := range s.Names {
		mode := opcodes.ImportTop
		if alias.AsName != "" {
			mode = opcodes.ImportLeaf
		}
		g.importModule(alias.Name, mode, s.Span)
		g.store(scope.BoundName(alias), s.Span)
	}
}

func (g *Generator) importFrom(s *syntax.ImportFrom) {
	g.importModule(scope.ModuleName(s), opcodes.ImportSource, s.Span)
	for _, alias := range s.Names {
		if alias.Name == "*" {
			g.op(opcodes.ImportStar, s.Span)
			return
		}
		g.emit(opcodes.ImportFrom, g.name(g.mangle(alias.Name)), s.Span)
		g.store(scope.BoundName(alias), s.Span)
	}
	g.op(opcodes.Pop, s.Span)
}
