package scope

import (
	"iter"
	"strings"

	"github.com/capy/capy/compiler/internal/syntax"
)

// How error messages name the lazy scopes.
const (
	inAnnotation = "an annotation"
	inAlias      = "a type alias"
	inGeneric    = "the definition of a generic"
)

func (a *Analysis) functionDef(s *syntax.FunctionDef) {
	a.bind(s.Name, s, assigned|function)
	a.exprs(s.Args.Defaults)
	a.exprs(s.Args.KwDefaults)
	a.exprs(s.Decorators)
	outer := a.current
	a.enterTypeParams(s, s.TypeParams, "")
	if IsAnnotated(s) {
		a.enterAnnotations(s)
		for arg := range AnnotationOrder(s.Args) {
			a.expr(arg.Annotation)
		}
		a.expr(s.Returns)
		a.leave()
	}
	a.enterFunction(s, s.Args).Async = s.Async
	a.statements(s.Body)
	a.current = outer
}

// IsAnnotated reports whether a function has any annotation.
func IsAnnotated(s *syntax.FunctionDef) bool {
	for arg := range AnnotationOrder(s.Args) {
		if arg.Annotation != nil {
			return true
		}
	}
	return s.Returns != nil
}

// AnnotationOrder yields the parameters in the order of CPython's __annotations__.
func AnnotationOrder(args *syntax.Arguments) iter.Seq[*syntax.Arg] {
	return func(yield func(*syntax.Arg) bool) {
		for _, group := range [...][]*syntax.Arg{args.Args, args.PosOnlyArgs, {args.VarArg}, args.KwOnlyArgs, {args.KwArg}} {
			for _, arg := range group {
				if arg != nil && !yield(arg) {
					return
				}
			}
		}
	}
}

func (a *Analysis) enterFunction(node syntax.Node, args *syntax.Arguments) *Scope {
	s := a.enter(Function, node, Body)
	for _, group := range [...][]*syntax.Arg{args.PosOnlyArgs, args.Args, args.KwOnlyArgs, {args.VarArg, args.KwArg}} {
		for _, arg := range group {
			if arg != nil && a.job.Step() {
				a.bind(arg.Name, arg, parameter)
			}
		}
	}
	return s
}

func (a *Analysis) enterAnnotations(node syntax.Node) *Scope {
	s := a.enter(Thunk, node, Annotations)
	s.what = inAnnotation
	s.unevaluated = s.unevaluated || a.TextAnnotations
	return s
}

func (a *Analysis) classDef(s *syntax.ClassDef) {
	a.bind(s.Name, s, assigned)
	a.exprs(s.Decorators)
	outer, private := a.current, strings.TrimLeft(s.Name, "_")
	a.enterTypeParams(s, s.TypeParams, private)
	a.exprs(s.Bases)
	a.keywords(s.Keywords)
	class := a.enter(Class, s, Body)
	class.private, class.generic = private, nil
	class.ClassCell = Symbol{Name: "__class__", Owner: class, Variable: &class.ClassCell}
	class.DictCell = Symbol{Name: "__classdict__", Owner: class, Variable: &class.DictCell}
	if len(s.TypeParams) > 0 {
		class.declare(TypeParamsName, s.Span)
	}
	a.statements(s.Body)
	a.current = outer
}

func (a *Analysis) typeAlias(s *syntax.TypeAlias) {
	a.bind(s.Name.ID, s.Name, assigned)
	outer := a.current
	a.enterTypeParams(s, s.TypeParams, "")
	a.thunk(s, Body, s.Value, inAlias)
	a.current = outer
}

// enterTypeParams opens the scope of a definition's type parameters, if it has
// any. For a class, private is what they are mangled with.
func (a *Analysis) enterTypeParams(node syntax.Node, params []*syntax.TypeParam, private string) {
	if len(params) == 0 {
		return
	}
	s := a.enter(TypeParams, node, Parameters)
	s.what = inGeneric
	s.declare(TypeParamsName, node.Pos()).flags = assigned
	if private != "" {
		s.private, s.generic = private, nil
	}
	for _, p := range params {
		a.bind(p.Name, p, assigned|typeParam)
	}
	if private != "" {
		s.generic = s
	}
	for _, p := range params {
		what := "a TypeVar bound"
		if _, constrained := p.Bound.(*syntax.Tuple); constrained {
			what = "a TypeVar constraint"
		}
		a.thunk(p, Bound, p.Bound, what)
		a.thunk(p, Default, p.Default, [...]string{
			syntax.TypeVar:      "a TypeVar default",
			syntax.TypeVarTuple: "a TypeVarTuple default",
			syntax.ParamSpec:    "a ParamSpec default",
		}[p.Kind])
	}
}

func (a *Analysis) thunk(node syntax.Node, role Role, e syntax.Expr, what string) {
	if e != nil {
		a.enter(Thunk, node, role).what = what
		a.expr(e)
		a.leave()
	}
}
