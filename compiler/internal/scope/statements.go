package scope

import (
	"strings"

	"github.com/capy/capy/compiler/internal/syntax"
)

func (a *Analysis) statements(body []syntax.Stmt) {
	for _, s := range body {
		if !a.job.Step() {
			return
		}
		a.statement(s)
	}
}

func (a *Analysis) statement(s syntax.Stmt) {
	switch s := s.(type) {
	case *syntax.ExprStmt:
		a.expr(s.Value)
	case *syntax.Assign:
		a.mentionIfAll(Flow, "", s)
		a.targets(s.Targets, assigned)
		a.expr(s.Value)
	case *syntax.AugAssign:
		a.target(s.Target, assigned)
		a.expr(s.Value)
	case *syntax.AnnAssign:
		a.annotatedAssignment(s)
	case *syntax.Return:
		a.expr(s.Value)
	case *syntax.Delete:
		a.deletions(s.Targets)
	case *syntax.If:
		a.expr(s.Test)
		a.statements(s.Body)
		a.statements(s.OrElse)
	case *syntax.While:
		a.expr(s.Test)
		a.statements(s.Body)
		a.statements(s.OrElse)
	case *syntax.For:
		a.requireAsync(s.Async, s.Span, "'async for'")
		a.target(s.Target, assigned)
		a.expr(s.Iter)
		a.statements(s.Body)
		a.statements(s.OrElse)
	case *syntax.With:
		a.requireAsync(s.Async, s.Span, "'async with'")
		for _, item := range s.Items {
			a.mentionIfAll(Flow, "", item)
			a.expr(item.ContextExpr)
			a.target(item.OptionalVars, assigned)
		}
		a.statements(s.Body)
	case *syntax.Try:
		a.try(s)
	case *syntax.Match:
		a.match(s)
	case *syntax.Raise:
		a.expr(s.Exc)
		a.expr(s.Cause)
	case *syntax.Assert:
		a.expr(s.Test)
		a.expr(s.Msg)
	case *syntax.FunctionDef:
		a.functionDef(s)
	case *syntax.ClassDef:
		a.classDef(s)
	case *syntax.TypeAlias:
		a.typeAlias(s)
	case *syntax.Import:
		for _, alias := range s.Names {
			a.mention(Import, alias.Name, s)
			a.bind(BoundName(alias), alias, imported)
		}
	case *syntax.ImportFrom:
		a.importFrom(s)
	case *syntax.Global:
		a.declarations(s.Names, s.Span, global, "global")
	case *syntax.Nonlocal:
		a.declarations(s.Names, s.Span, nonlocal, "nonlocal")
	}
}

func (a *Analysis) requireAsync(async bool, at syntax.Span, what string) {
	if async && !a.canAwait() {
		a.job.Fail(at, what+" outside async function")
	}
}

// bind records that node binds or deletes a name in the current scope. An absent name is ignored.
func (a *Analysis) bind(name string, node syntax.Node, how flags) {
	if name == "" {
		return
	}
	at := node.Pos()
	a.refuseDebug(name, at, "assign to")
	symbol := a.current.declare(a.Mangle(a.current, name), at)
	switch {
	case how&symbol.flags&parameter != 0:
		a.job.Fail(at, "duplicate argument '"+name+"' in function definition")
	case how&symbol.flags&typeParam != 0:
		a.job.Fail(at, "duplicate type parameter '"+name+"'")
	case how&iterated != 0 && symbol.flags&exported != 0:
		a.job.Fail(at, "comprehension inner loop cannot rebind assignment expression target '"+name+"'")
	}
	symbol.flags |= how
	a.mentionIfAll(Binding, symbol.Name, node)
	isGlobal := symbol.flags&global != 0 || a.current == a.Top && !a.options.Mapping
	if isGlobal && (a.options.AllNames || a.options.Policy != nil && a.options.Policy.IsStaticTool(symbol.Name)) {
		a.mention(GlobalWrite, symbol.Name, node)
	}
}

func (a *Analysis) refuseDebug(name string, at syntax.Span, verb string) {
	if name == "__debug__" {
		a.job.Fail(at, "cannot "+verb+" __debug__")
	}
}

func (a *Analysis) targets(targets []syntax.Expr, how flags) {
	for _, e := range targets {
		if !a.job.Step() {
			return
		}
		a.target(e, how)
	}
}

func (a *Analysis) target(e syntax.Expr, how flags) {
	switch e := e.(type) {
	case *syntax.Name:
		a.bind(e.ID, e, how)
	case *syntax.Tuple:
		a.targets(e.Elts, how)
	case *syntax.List:
		a.targets(e.Elts, how)
	case *syntax.Starred:
		a.target(e.Value, how)
	case *syntax.Attribute:
		a.refuseDebug(e.Attr, e.Span, "assign to")
		a.mentionAttribute(DunderAccess, e.Attr, e)
		a.mentionIfAll(AttributeWrite, e.Attr, e)
		a.expr(e.Value)
	default:
		a.expr(e)
	}
}

func (a *Analysis) deletions(targets []syntax.Expr) {
	for _, e := range targets {
		switch e := e.(type) {
		case *syntax.Tuple:
			a.deletions(e.Elts)
			continue
		case *syntax.List:
			a.deletions(e.Elts)
			continue
		case *syntax.Name:
			a.refuseDebug(e.ID, e.Span, "delete")
		case *syntax.Attribute:
			a.refuseDebug(e.Attr, e.Span, "delete")
		}
		if a.job.Step() {
			a.target(e, assigned)
		}
	}
}

// KeepsAnnotations reports whether a script could read the annotations of the names in s.
func (a *Analysis) KeepsAnnotations(s *Scope) bool {
	return s.Kind == Class || s == a.Top && a.options.Mapping && !a.TextAnnotations
}

func (a *Analysis) annotatedAssignment(s *syntax.AnnAssign) {
	name, isName := s.Target.(*syntax.Name)
	if isName && s.Simple {
		symbol := a.current.declare(a.Mangle(a.current, name.ID), name.Span)
		if a.current != a.Top && symbol.flags&global != 0 {
			a.job.Fail(s.Span, "annotated name '"+name.ID+"' can't be global")
		} else if a.current != a.Top && symbol.flags&nonlocal != 0 {
			a.job.Fail(s.Span, "annotated name '"+name.ID+"' can't be nonlocal")
		}
		symbol.flags |= annotated | assigned
		a.refuseDebug(name.ID, name.Span, "assign to")
	}
	if !isName || s.Value != nil {
		a.target(s.Target, assigned)
	}
	thunk := a.enterAnnotations(s)
	thunk.unevaluated = thunk.unevaluated || !s.Simple || !a.KeepsAnnotations(thunk.Parent)
	a.expr(s.Annotation)
	a.leave()
	a.expr(s.Value)
}

func (a *Analysis) declarations(names []string, at syntax.Span, how flags, keyword string) {
	for _, name := range names {
		if !a.job.Step() {
			return
		}
		mangled := a.Mangle(a.current, name)
		symbol := a.current.declare(mangled, at)
		switch {
		case symbol.flags&parameter != 0:
			a.job.Fail(at, "name '"+name+"' is parameter and "+keyword)
		case symbol.flags&used != 0:
			a.job.Fail(at, "name '"+name+"' is used prior to "+keyword+" declaration")
		case symbol.flags&annotated != 0:
			a.job.Fail(at, "annotated name '"+name+"' can't be "+keyword)
		case symbol.flags&assigned != 0:
			a.job.Fail(at, "name '"+name+"' is assigned to before "+keyword+" declaration")
		case symbol.flags&(global|nonlocal) == 0:
			symbol.at = at
		}
		symbol.flags |= how
		if how == global {
			a.Top.declare(mangled, at).flags |= global
		}
	}
}

func (a *Analysis) try(s *syntax.Try) {
	a.statements(s.Body)
	for _, handler := range s.Handlers {
		a.expr(handler.Type)
		a.bind(handler.Name, handler, assigned)
		a.statements(handler.Body)
	}
	a.statements(s.OrElse)
	a.statements(s.FinalBody)
}

func (a *Analysis) match(s *syntax.Match) {
	a.expr(s.Subject)
	for _, c := range s.Cases {
		a.pattern(c.Pattern)
		a.expr(c.Guard)
		a.statements(c.Body)
	}
}

func (a *Analysis) patterns(patterns []syntax.Pattern) {
	for _, p := range patterns {
		if !a.job.Step() {
			return
		}
		a.pattern(p)
	}
}

func (a *Analysis) pattern(p syntax.Pattern) {
	switch p := p.(type) {
	case *syntax.MatchValue:
		a.expr(p.Value)
	case *syntax.MatchSequence:
		a.patterns(p.Patterns)
	case *syntax.MatchOr:
		a.patterns(p.Patterns)
	case *syntax.MatchMapping:
		a.exprs(p.Keys)
		a.patterns(p.Patterns)
		a.bind(p.Rest, p, assigned)
	case *syntax.MatchClass:
		a.expr(p.Cls)
		a.patterns(p.Patterns)
		for i, name := range p.KwdAttrs {
			a.refuseDebug(name, p.KwdPatterns[i].Pos(), "assign to")
			a.mentionAttribute(DunderAccess, name, p.KwdPatterns[i])
		}
		a.patterns(p.KwdPatterns)
	case *syntax.MatchStar:
		a.bind(p.Name, p, assigned)
	case *syntax.MatchAs:
		a.pattern(p.Pattern)
		a.bind(p.Name, p, assigned)
	}
}

// BoundName returns the name that an import binds.
func BoundName(alias *syntax.Alias) string {
	if alias.AsName != "" {
		return alias.AsName
	}
	top, _, _ := strings.Cut(alias.Name, ".")
	return top
}

func (a *Analysis) importFrom(s *syntax.ImportFrom) {
	if isFuture(s) && a.futures.Find(s) < 0 {
		a.job.Fail(s.Span, "from __future__ imports must occur at the beginning of the file")
	}
	a.mention(ImportFrom, ModuleName(s), s)
	for _, alias := range s.Names {
		if alias.Name != "*" {
			a.mentionAttribute(DunderAccess, alias.Name, alias)
			a.bind(BoundName(alias), alias, imported)
		} else if a.current != a.Top {
			a.job.Fail(alias.Span, "import * only allowed at module level")
		}
	}
}

func isFuture(s *syntax.ImportFrom) bool { return s.Level == 0 && s.Module == "__future__" }

func (a *Analysis) readFutures(body []syntax.Stmt) {
	if Docstring(body) != nil {
		body = body[1:]
	}
	for _, s := range body {
		s, ok := s.(*syntax.ImportFrom)
		if !ok || !isFuture(s) {
			return
		}
		a.futures.Add(s)
		for _, alias := range s.Names {
			switch alias.Name {
			case "annotations":
				a.TextAnnotations = true
			case "nested_scopes", "generators", "division", "absolute_import", "with_statement",
				"print_function", "unicode_literals", "generator_stop", "barry_as_FLUFL":
			case "braces":
				a.job.Fail(alias.Span, "not a chance")
			default:
				a.job.Fail(alias.Span, "future feature "+alias.Name+" is not defined")
			}
		}
	}
}
