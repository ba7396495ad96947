package codegen

import (
	"github.com/capy/capy/compiler/internal/scope"
	"github.com/capy/capy/compiler/internal/syntax"
	"github.com/capy/capy/opcodes"
)

// annotatorName is no dunder, as CPython's is, so that a policy has no reason to refuse the call.
const annotatorName = "<annotations>"

// annotator pushes a function that returns the annotations of s.
func (g *Generator) annotator(s *syntax.FunctionDef) {
	outer := g.beginFunction(g.scopes.Of(s, scope.Annotations), opcodes.Code{Name: annotatorName}, s.Span)
	n := 0
	for arg := range scope.AnnotationOrder(s.Args) {
		if arg.Annotation != nil {
			g.loadString(g.mangle(arg.Name), arg.Span)
			g.annotation(arg.Annotation)
			n++
		}
	}
	if s.Returns != nil {
		g.loadString("return", s.Span)
		g.annotation(s.Returns)
		n++
	}
	g.emit(opcodes.BuildDict, n, s.Span)
	g.op(opcodes.Return, s.Span)
	g.finishFunction(outer, s.Span)
}

func (g *Generator) annotation(e syntax.Expr) {
	if g.scopes.TextAnnotations {
		g.loadString(g.unparse(e), e.Pos())
	} else {
		g.typeExpression(e)
	}
}

// typeExpression pushes a type, where *Ts stands for the one item of Ts.
func (g *Generator) typeExpression(e syntax.Expr) {
	if starred, ok := e.(*syntax.Starred); ok {
		g.expr(starred.Value)
		g.emit(opcodes.Unpack, 1, starred.Span)
	} else {
		g.expr(e)
	}
}

func (g *Generator) nameAnnotation(s *syntax.AnnAssign, name string) {
	g.emit(opcodes.LoadFast, 0, s.Span)
	g.loadString(g.mangle(name), s.Span)
	code := opcodes.Code{Name: annotatorName, Doc: g.job.Text(s.Annotation.Pos()), Flags: opcodes.HasDoc}
	outer := g.beginFunction(g.scopes.Of(s, scope.Annotations), code, s.Span)
	g.annotation(s.Annotation)
	g.op(opcodes.Return, s.Span)
	g.finishFunction(outer, s.Span)
	g.intrinsic(opcodes.Annotate, s.Span)
}

// thunk pushes a function that evaluates e, or None if e is absent.
func (g *Generator) thunk(node syntax.Node, role scope.Role, name string, e syntax.Expr) {
	at := node.Pos()
	if e == nil {
		g.loadNone(at)
		return
	}
	outer := g.beginFunction(g.scopes.Of(node, role), opcodes.Code{Name: name}, at)
	g.typeExpression(e)
	g.op(opcodes.Return, at)
	g.finishFunction(outer, at)
}

// enterTypeParams makes a definition's type parameters, if it has any, and enters their scope.
func (g *Generator) enterTypeParams(node syntax.Node, params []*syntax.TypeParam) {
	if len(params) == 0 {
		return
	}
	g.scope = g.scopes.Of(node, scope.Parameters)
	g.declareVariables(node.Pos())
	for i, p := range params {
		if p.Default == nil && i > 0 && params[i-1].Default != nil {
			g.job.Fail(p.Span, "non-default type parameter '"+p.Name+"' follows default type parameter")
		}
		g.typeParam(p)
		g.emit(opcodes.Copy, 1, p.Span)
		g.store(p.Name, p.Span)
	}
	g.buildTuple(len(params), node.Pos())
	g.store(scope.TypeParamsName, node.Pos())
}

func (g *Generator) typeParam(p *syntax.TypeParam) {
	g.loadString(p.Name, p.Span)
	op := opcodes.MakeTypeVar
	switch _, constrained := p.Bound.(*syntax.Tuple); {
	case p.Kind == syntax.ParamSpec:
		op = opcodes.MakeParamSpec
	case p.Kind == syntax.TypeVarTuple:
		op = opcodes.MakeTypeVarTuple
	case constrained:
		g.loadNone(p.Span)
		g.thunk(p, scope.Bound, p.Name, p.Bound)
	default:
		g.thunk(p, scope.Bound, p.Name, p.Bound)
		g.loadNone(p.Span)
	}
	g.thunk(p, scope.Default, p.Name, p.Default)
	g.intrinsic(op, p.Span)
}

func (g *Generator) loadTypeParams(at syntax.Span) {
	g.loadVariable(g.symbol(scope.TypeParamsName), at)
}

func (g *Generator) typeAlias(s *syntax.TypeAlias) {
	around := g.scope
	g.enterTypeParams(s, s.TypeParams)
	g.loadString(s.Name.ID, s.Span)
	if len(s.TypeParams) > 0 {
		g.loadTypeParams(s.Span)
	} else {
		g.buildTuple(0, s.Span)
	}
	g.thunk(s, scope.Body, s.Name.ID, s.Value)
	g.intrinsic(opcodes.MakeTypeAlias, s.Span)
	g.scope = around
	g.store(s.Name.ID, s.Name.Span)
}
