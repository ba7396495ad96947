package gpython

import (
	"strings"

	"github.com/go-python/gpython/ast"

	"github.com/capy/capy/compiler/internal/syntax"
)

// block converts a body that may not be empty.
func (c *converter) block(body []ast.Stmt) []syntax.Stmt {
	c.require(len(body) > 0, "a block is empty")
	return each(body, c.stmt)
}

func (c *converter) stmt(s ast.Stmt) syntax.Stmt {
	if !c.enter(s) {
		return nil
	}
	defer c.leave()
	start := c.at
	switch s := s.(type) {
	case *ast.ExprStmt:
		return &syntax.ExprStmt{Value: c.expr(s.Value), Span: c.span(start)}
	case *ast.Assign:
		c.require(len(s.Targets) > 0, "Assign has no target")
		return &syntax.Assign{Targets: each(s.Targets, c.target), Value: c.expr(s.Value), Span: c.span(start)}
	case *ast.AugAssign:
		return &syntax.AugAssign{Target: c.singleTarget(s.Target), Op: c.binary(s.Op), Value: c.expr(s.Value), Span: c.span(start)}
	case *ast.Delete:
		return &syntax.Delete{Targets: each(s.Targets, c.deletionTarget), Span: c.span(start)}
	case *ast.Return:
		return &syntax.Return{Value: c.optional(s.Value), Span: c.span(start)}
	case *ast.Raise:
		c.require(s.Exc != nil || s.Cause == nil, "Raise has a cause but no exception")
		return &syntax.Raise{Exc: c.optional(s.Exc), Cause: c.optional(s.Cause), Span: c.span(start)}
	case *ast.Assert:
		return &syntax.Assert{Test: c.expr(s.Test), Msg: c.optional(s.Msg), Span: c.span(start)}
	case *ast.Import:
		return &syntax.Import{Names: c.aliases(s.Names, c.moduleName), Span: c.span(start)}
	case *ast.ImportFrom:
		return c.importFrom(s, start)
	case *ast.Global:
		return &syntax.Global{Names: each(s.Names, c.identifier), Span: c.span(start)}
	case *ast.Nonlocal:
		return &syntax.Nonlocal{Names: each(s.Names, c.identifier), Span: c.span(start)}
	case *ast.Pass:
		return &syntax.Pass{Span: c.span(start)}
	case *ast.Break:
		return &syntax.Break{Span: c.span(start)}
	case *ast.Continue:
		return &syntax.Continue{Span: c.span(start)}
	}
	return c.compound(s, start)
}

func (c *converter) compound(s ast.Stmt, start int32) syntax.Stmt {
	switch s := s.(type) {
	case *ast.FunctionDef:
		return c.functionDef(s, start)
	case *ast.ClassDef:
		return c.classDef(s, start)
	case *ast.If:
		return &syntax.If{Test: c.expr(s.Test), Body: c.block(s.Body), OrElse: each(s.Orelse, c.stmt), Span: c.span(start)}
	case *ast.While:
		return &syntax.While{Test: c.expr(s.Test), Body: c.block(s.Body), OrElse: each(s.Orelse, c.stmt), Span: c.span(start)}
	case *ast.For:
		return &syntax.For{
			Target: c.target(s.Target), Iter: c.expr(s.Iter),
			Body: c.block(s.Body), OrElse: each(s.Orelse, c.stmt), Span: c.span(start),
		}
	case *ast.With:
		c.require(len(s.Items) > 0, "With has no item")
		c.depth += len(s.Items) - 1 // each item is a statement inside the one before
		defer func() { c.depth -= len(s.Items) - 1 }()
		return &syntax.With{Items: each(s.Items, c.withItem), Body: c.block(s.Body), Span: c.span(start)}
	case *ast.Try:
		if len(s.Handlers) == 0 && (len(s.Finalbody) == 0 || len(s.Orelse) > 0) {
			c.fail("expected 'except' or 'finally' block")
		}
		return &syntax.Try{
			Body: c.block(s.Body), Handlers: each(s.Handlers, c.handler),
			OrElse: each(s.Orelse, c.stmt), FinalBody: each(s.Finalbody, c.stmt), Span: c.span(start),
		}
	}
	c.malformed("unsupported %T", s)
	return nil
}

func (c *converter) singleTarget(e ast.Expr) syntax.Expr {
	switch e.(type) {
	case *ast.Name, *ast.Attribute, *ast.Subscript:
	default:
		c.fail("illegal expression for augmented assignment")
	}
	return c.expr(e)
}

func (c *converter) withItem(item *ast.WithItem) *syntax.WithItem {
	if !c.enter(item) {
		return nil
	}
	defer c.leave()
	converted := &syntax.WithItem{ContextExpr: c.expr(item.ContextExpr)}
	if item.OptionalVars != nil {
		converted.OptionalVars = c.target(item.OptionalVars)
	}
	converted.Span = c.span(converted.ContextExpr.Pos().Start)
	return converted
}

func (c *converter) handler(h *ast.ExceptHandler) *syntax.ExceptHandler {
	if !c.enter(h) {
		return nil
	}
	defer c.leave()
	start := c.at
	c.require(h.ExprType != nil || h.Name == "", "ExceptHandler has a name but no type")
	return &syntax.ExceptHandler{
		Type: c.optional(h.ExprType), Name: c.optionalIdentifier(h.Name), Body: c.block(h.Body), Span: c.span(start),
	}
}

func (c *converter) moduleName(id ast.Identifier) string { return strings.Join(c.dotted(id), ".") }

func (c *converter) importFrom(s *ast.ImportFrom, start int32) syntax.Stmt {
	c.require(s.Level >= 0, "ImportFrom has a negative level")
	converted := &syntax.ImportFrom{Level: s.Level}
	if s.Module != "" || s.Level == 0 {
		converted.Module = c.moduleName(s.Module)
	}
	converted.Names = c.aliases(s.Names, func(id ast.Identifier) string {
		if id == "*" && len(s.Names) == 1 && s.Names[0].AsName == "" {
			return "*"
		}
		return c.identifier(id)
	})
	converted.Span = c.span(start)
	return converted
}

func (c *converter) aliases(aliases []*ast.Alias, name func(ast.Identifier) string) []*syntax.Alias {
	c.require(len(aliases) > 0, "an import has no name")
	return each(aliases, func(a *ast.Alias) *syntax.Alias {
		if !c.enter(a) {
			return nil
		}
		defer c.leave()
		c.cover(c.at, string(a.Name))
		return &syntax.Alias{Name: name(a.Name), AsName: c.optionalIdentifier(a.AsName), Span: c.span(c.at)}
	})
}
