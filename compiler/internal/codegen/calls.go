package codegen

import (
	"slices"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/compiler/internal/scope"
	"github.com/capy/capy/compiler/internal/syntax"
	"github.com/capy/capy/opcodes"
)

// maxStackedArguments is the most arguments that are passed on the stack.
const maxStackedArguments = 255

func (g *Generator) call(e *syntax.Call) {
	g.refuseRepeatedKeywords(e.Keywords)
	at, method := e.Span, 0
	isAwaited := g.scopes.Awaited[e]
	switch callee := e.Func.(type) {
	case *syntax.Name:
		g.load(callee.ID, opcodes.LoadCallee, callee.Span)
	case *syntax.Attribute:
		// A module's tool is read from a name. Any other method keeps the checks and the speed of a method.
		if _, isOfName := callee.Value.(*syntax.Name); isAwaited && isOfName && !capability.IsDunder(callee.Attr) {
			g.expr(callee)
			break
		}
		op := opcodes.LoadSuperMethod
		if !g.pushSuper(callee.Value) {
			op = opcodes.LoadMethod
			g.expr(callee.Value)
		}
		method = opcodes.CallMethod
		if name := g.attribute(op, callee); name != callee.Span {
			at.Start = name.Start
		}
	default:
		g.expr(callee)
	}
	if isAwaited && method == 0 {
		g.intrinsic(opcodes.AwaitedCallee, e.Func.Pos())
	}
	if len(e.Args)+len(e.Keywords) > maxStackedArguments || slices.ContainsFunc(e.Args, isStarred) ||
		slices.ContainsFunc(e.Keywords, func(k *syntax.Keyword) bool { return k.Arg == "" }) {
		g.callUnpacked(e, method, at)
		return
	}
	g.exprs(e.Args)
	if len(e.Keywords) == 0 {
		g.emit(opcodes.Call, len(e.Args)<<1|method, at)
		return
	}
	for _, k := range e.Keywords {
		g.expr(k.Value)
	}
	first := len(g.keywords)
	for _, k := range e.Keywords {
		g.keywords = append(g.keywords, int32(g.name(k.Arg)))
	}
	g.emit(opcodes.CallKeywords, g.signature(len(e.Args), first)<<1|method, at)
}

func (g *Generator) refuseRepeatedKeywords(keywords []*syntax.Keyword) {
	if len(keywords) < 2 {
		return
	}
	seen := &g.seen
	defer seen.Reset()
	for _, k := range keywords {
		if _, added := seen.Add(k.Arg); !added && k.Arg != "" {
			g.job.Fail(k.Span, "keyword argument repeated: "+k.Arg)
		}
	}
}

// pushSuper pushes the operands of LoadSuperMethod, if e is super() in a method.
func (g *Generator) pushSuper(e syntax.Expr) bool {
	call, ok := e.(*syntax.Call)
	if !ok || len(call.Args)+len(call.Keywords) > 0 {
		return false
	}
	name, ok := call.Func.(*syntax.Name)
	if !ok || name.ID != "super" || g.scope.Frame.Kind != scope.Function || g.code().Positional == 0 {
		return false
	}
	class := g.symbol("__class__")
	if g.symbol("super").Variable != nil || class.Variable == nil || class.Variable.Owner.Kind != scope.Class {
		return false
	}
	g.load("super", opcodes.LoadCallee, name.Span)
	g.loadVariable(class, call.Span)
	g.loadVariable(&g.scope.Frame.Symbols[0], call.Span)
	return true
}

func (g *Generator) callUnpacked(e *syntax.Call, method int, at syntax.Span) {
	if len(e.Args) == 1 && isStarred(e.Args[0]) {
		g.expr(e.Args[0].(*syntax.Starred).Value)
	} else if n := g.pushLeading(e.Args); n == len(e.Args) {
		g.buildTuple(n, at)
	} else {
		g.collectList(n, e.Args[n:], at)
	}
	if len(e.Keywords) == 0 {
		g.emit(opcodes.CallUnpacked, method, at)
		return
	}
	g.keywordDict(e.Keywords, 3+method, at)
	g.emit(opcodes.CallUnpacked, method|opcodes.CallWithKeywords, at)
}

// keywordDict pushes a dict of keywords, after which the callable is the given distance from the top.
func (g *Generator) keywordDict(keywords []*syntax.Keyword, callable int, at syntax.Span) {
	keywords = g.namedKeywords(keywords, at)
	for len(keywords) > 0 {
		if keywords[0].Arg == "" {
			g.expr(keywords[0].Value)
			keywords = keywords[1:]
		} else {
			keywords = g.namedKeywords(keywords, at)
		}
		g.emit(opcodes.DictMerge, callable, at)
	}
}

// namedKeywords pushes a dict of the first few keywords that have names, and returns the rest.
func (g *Generator) namedKeywords(keywords []*syntax.Keyword, at syntax.Span) []*syntax.Keyword {
	n := 0
	for ; n < min(len(keywords), maxStacked/2) && keywords[n].Arg != ""; n++ {
		g.loadString(keywords[n].Arg, at)
		g.expr(keywords[n].Value)
	}
	g.emit(opcodes.BuildDict, n, at)
	return keywords[n:]
}
