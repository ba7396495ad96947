package scope

import "github.com/capy/capy/compiler/internal/syntax"

func (a *Analysis) exprs(list []syntax.Expr) {
	for _, e := range list {
		a.expr(e)
	}
}

// expr visits an expression that is read. It may be absent.
func (a *Analysis) expr(e syntax.Expr) {
	if e == nil || !a.job.Step() {
		return
	}
	switch e := e.(type) {
	case *syntax.Name:
		a.read(e, NameRead)
	case *syntax.Call:
		a.call(e)
	case *syntax.Attribute:
		if !IsTypeName(e) {
			a.mentionAttribute(DunderAccess, e.Attr, e)
		}
		a.expr(e.Value)
	case *syntax.Subscript:
		a.expr(e.Value)
		a.expr(e.Slice)
	case *syntax.Slice:
		a.expr(e.Lower)
		a.expr(e.Upper)
		a.expr(e.Step)
	case *syntax.BinOp:
		a.expr(e.Left)
		a.expr(e.Right)
	case *syntax.UnaryOp:
		a.expr(e.Operand)
	case *syntax.BoolOp:
		a.exprs(e.Values)
	case *syntax.Compare:
		a.expr(e.Left)
		a.exprs(e.Comparators)
	case *syntax.IfExp:
		a.expr(e.Test)
		a.expr(e.Body)
		a.expr(e.OrElse)
	case *syntax.Tuple:
		a.exprs(e.Elts)
	case *syntax.List:
		a.exprs(e.Elts)
	case *syntax.Set:
		a.exprs(e.Elts)
	case *syntax.Dict:
		a.exprs(e.Keys)
		a.exprs(e.Values)
	case *syntax.Starred:
		a.expr(e.Value)
	case *syntax.JoinedStr:
		a.exprs(e.Values)
	case *syntax.TemplateStr:
		a.exprs(e.Values)
	case *syntax.FormattedValue:
		a.field(e.Value, e.FormatSpec)
	case *syntax.Interpolation:
		a.field(e.Value, e.FormatSpec)
	case *syntax.Lambda:
		a.exprs(e.Args.Defaults)
		a.exprs(e.Args.KwDefaults)
		a.enterFunction(e, e.Args)
		a.expr(e.Body)
		a.leave()
	case *syntax.ListComp:
		a.comprehension(Comprehension, "list comprehension", e, e.Generators, e.Elt, nil)
	case *syntax.SetComp:
		a.comprehension(Comprehension, "set comprehension", e, e.Generators, e.Elt, nil)
	case *syntax.DictComp:
		a.comprehension(Comprehension, "dict comprehension", e, e.Generators, e.Key, e.Value)
	case *syntax.GeneratorExp:
		a.comprehension(Generator, "generator expression", e, e.Generators, e.Elt, nil)
	case *syntax.NamedExpr:
		a.namedExpr(e)
	case *syntax.Yield:
		a.yield(e.Span, e.Value)
	case *syntax.YieldFrom:
		a.yield(e.Span, e.Value)
	case *syntax.Await:
		a.await(e)
	}
}

func (a *Analysis) read(e *syntax.Name, kind MentionKind) {
	s := a.current
	name := a.Mangle(s, e.ID)
	s.declare(name, e.Span).flags |= used
	if name == "super" && s.Kind != Module && s.Kind != Class {
		s.declare("__class__", e.Span).flags |= used
	}
	a.mentionIfAll(kind, name, e)
}

func (a *Analysis) call(e *syntax.Call) {
	a.mentionIfAll(Call, "", e)
	switch callee := e.Func.(type) {
	case *syntax.Name:
		a.read(callee, NameCall)
	case *syntax.Attribute:
		a.mentionAttribute(DunderCall, callee.Attr, callee)
		a.expr(callee.Value)
	default:
		a.expr(callee)
	}
	a.exprs(e.Args)
	a.keywords(e.Keywords)
}

func (a *Analysis) keywords(keywords []*syntax.Keyword) {
	for _, k := range keywords {
		a.refuseDebug(k.Arg, k.Span, "assign to")
		a.expr(k.Value)
	}
}

func (a *Analysis) field(value syntax.Expr, spec *syntax.JoinedStr) {
	a.expr(value)
	if spec != nil {
		a.exprs(spec.Values)
	}
}

func (s *Scope) isComprehension() bool { return s.Kind == Comprehension || s.Kind == Generator }

func (a *Analysis) comprehension(kind Kind, what string, node syntax.Node, clauses []*syntax.Comprehension, first, second syntax.Expr) {
	a.iterable(clauses[0].Iter)
	s := a.enter(kind, node, Body)
	s.what = what
	if kind == Generator {
		s.Yields = true
		s.declare(IteratorName, node.Pos()).flags = parameter
	}
	for i, clause := range clauses {
		s.Async = s.Async || clause.Async
		a.target(clause.Target, assigned|iterated)
		if i > 0 {
			a.iterable(clause.Iter)
		}
		a.exprs(clause.Ifs)
	}
	a.expr(first)
	a.expr(second)
	a.leave()
	if s.Async && kind == Comprehension {
		if !a.canAwait() && !s.Parent.isComprehension() {
			a.job.Fail(node.Pos(), "asynchronous comprehension outside of an asynchronous function")
		}
		s.Parent.Async = true
	}
}

func (a *Analysis) iterable(e syntax.Expr) {
	a.inIterable++
	a.expr(e)
	a.inIterable--
}

// refuseInLazyScope refuses an expression that acts on the frame it is written in.
func (a *Analysis) refuseInLazyScope(at syntax.Span, what string) {
	if s := a.current; s.Kind == Thunk || s.Kind == TypeParams {
		a.job.Fail(at, what+" expression cannot be used within "+s.what)
	}
}

func (a *Analysis) yield(at syntax.Span, value syntax.Expr) {
	a.refuseInLazyScope(at, "yield")
	a.expr(value)
	if a.current.isComprehension() {
		a.job.Fail(at, "'yield' inside "+a.current.what)
	}
	a.current.Yields = true
}

func (a *Analysis) await(e *syntax.Await) {
	a.refuseInLazyScope(e.Span, "await")
	switch s := a.current; {
	case s.isComprehension():
		s.Async = true
	case s.Kind != Function && !a.canAwait():
		a.job.Fail(e.Span, "'await' outside function")
	default:
		a.requireAsync(true, e.Span, "'await'")
	}
	a.mentionIfAll(Flow, "", e)
	a.expr(e.Value)
}

// canAwait reports whether the current scope is asynchronous, and makes the top level so if it may be.
func (a *Analysis) canAwait() bool {
	if a.current == a.Top && a.options.TopLevelAwait {
		a.Top.Async = true
	}
	return a.current.Async
}

func (a *Analysis) namedExpr(e *syntax.NamedExpr) {
	a.refuseInLazyScope(e.Span, "named")
	if a.inIterable > 0 {
		a.job.Fail(e.Span, "assignment expression cannot be used in a comprehension iterable expression")
	}
	if a.current.isComprehension() {
		a.export(e.Target)
		a.expr(e.Value)
		return
	}
	a.expr(e.Value)
	a.bind(e.Target.ID, e.Target, assigned)
}

// export binds the target of := in the scope around the comprehensions it stands in.
func (a *Analysis) export(target *syntax.Name) {
	const misplaced = "assignment expression within a comprehension cannot be used "
	inner, name := a.current, a.Mangle(a.current, target.ID)
	outer := inner
	for ; outer.isComprehension(); outer = outer.Parent {
		if symbol := outer.Lookup(name); symbol != nil && symbol.flags&iterated != 0 {
			a.job.Fail(target.Span, "assignment expression cannot rebind comprehension iteration variable '"+target.ID+"'")
		}
	}
	how := exported
	switch {
	case outer.Kind == Module:
		how |= global
		outer.declare(name, target.Span).flags |= global
	case outer.Kind == Class:
		a.job.Fail(target.Span, misplaced+"in a class body")
	case outer.what == inGeneric:
		a.job.Fail(target.Span, misplaced+"within "+inGeneric)
	case outer.what == inAlias:
		a.job.Fail(target.Span, misplaced+"in "+inAlias)
	case outer.Kind == Thunk && outer.what != inAnnotation:
		a.job.Fail(target.Span, misplaced+"in a TypeVar bound")
	}
	inner.declare(name, target.Span).flags |= how
	a.current = outer
	a.bind(target.ID, target, assigned)
	a.current = inner
}
