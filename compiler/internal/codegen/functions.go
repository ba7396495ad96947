package codegen

import (
	"slices"

	"github.com/capy/capy/compiler/internal/scope"
	"github.com/capy/capy/compiler/internal/syntax"
	"github.com/capy/capy/opcodes"
)

// beginFunction starts the code of a scope inside the current one.
func (g *Generator) beginFunction(s *scope.Scope, code opcodes.Code, at syntax.Span) (outer unit) {
	code.QualifiedName, code.Start = g.qualify(code.Name, at), at.Start
	if s.Kind != scope.Class && s.Yields {
		code.Flags |= opcodes.Generator
	}
	if s.Async {
		code.Flags |= opcodes.Coroutine
	}
	outer = g.begin(s, code)
	g.declareVariables(at)
	return outer
}

// finishFunction completes a code, and pushes a function of it in the code around it.
func (g *Generator) finishFunction(outer unit, at syntax.Span) {
	index, free := g.index, g.scope.Free.Keys
	g.finish(outer)
	for _, variable := range free {
		g.emit(opcodes.LoadFast, g.slot(variable), at)
	}
	g.emit(opcodes.MakeFunction, index, at)
}

// qualify returns the qualified name of something that the current code defines.
func (g *Generator) qualify(name string, at syntax.Span) string {
	frame, prefix := g.scope.Frame, g.code().QualifiedName
	if frame.Kind == scope.Module || !g.job.Charge(at, len(prefix)) {
		return name
	}
	if symbol := frame.Lookup(g.scopes.Mangle(frame, name)); symbol != nil && symbol.IsDeclaredGlobal() {
		return name
	}
	if frame.Kind == scope.Function {
		return prefix + ".<locals>." + name
	}
	return prefix + "." + name
}

// parameters pushes the defaults of a function, and returns a code that takes its parameters.
func (g *Generator) parameters(name string, args *syntax.Arguments, at syntax.Span) opcodes.Code {
	code := opcodes.Code{
		Name:           name,
		Positional:     len(args.PosOnlyArgs) + len(args.Args),
		PositionalOnly: len(args.PosOnlyArgs),
		KeywordOnly:    len(args.KwOnlyArgs),
	}
	if args.VarArg != nil {
		code.Flags |= opcodes.VarArgs
	}
	if args.KwArg != nil {
		code.Flags |= opcodes.VarKeywords
	}
	if len(args.Defaults) > 0 {
		code.Flags |= opcodes.HasDefaults
		g.tuple(args.Defaults, at)
	}
	n := 0
	for i, value := range args.KwDefaults {
		if value != nil {
			g.loadString(g.mangle(args.KwOnlyArgs[i].Name), at)
			g.expr(value)
			n++
		}
	}
	if n > 0 {
		code.Flags |= opcodes.HasKeywordDefaults
		g.emit(opcodes.BuildDict, n, at)
	}
	return code
}

func (g *Generator) lambda(e *syntax.Lambda) {
	outer := g.beginFunction(g.scopes.Of(e, scope.Body), g.parameters("<lambda>", e.Args, e.Span), e.Span)
	g.expr(e.Body)
	g.op(opcodes.Return, e.Body.Pos())
	g.finishFunction(outer, e.Span)
}

func (g *Generator) functionDef(s *syntax.FunctionDef) {
	g.exprs(s.Decorators)
	code := g.parameters(s.Name, s.Args, s.Span)
	if g.scope.Kind == scope.Class {
		code.Flags |= opcodes.InClassBody
	}
	setDocstring(&code, s.Body)
	around := g.scope
	g.enterTypeParams(s, s.TypeParams)
	if scope.IsAnnotated(s) {
		code.Flags |= opcodes.HasAnnotator
		g.annotator(s)
	}
	outer := g.beginFunction(g.scopes.Of(s, scope.Body), code, s.Span)
	g.startAtDecorators(s.Decorators)
	g.statements(s.Body)
	g.returnNone(s.Body[len(s.Body)-1].Pos())
	g.finishFunction(outer, s.Span)
	if len(s.TypeParams) > 0 {
		g.loadTypeParams(s.Span)
		g.intrinsic(opcodes.SetTypeParams, s.Span)
	}
	g.scope = around
	g.decorate(s.Decorators)
	g.store(s.Name, s.Span)
}

func (g *Generator) startAtDecorators(decorators []syntax.Expr) {
	if len(decorators) > 0 {
		g.code().Start = decorators[0].Pos().Start
	}
}

func (g *Generator) decorate(decorators []syntax.Expr) {
	for _, decorator := range slices.Backward(decorators) {
		g.emit(opcodes.Call, 1<<1, decorator.Pos())
	}
}

func (g *Generator) classDef(s *syntax.ClassDef) {
	g.refuseRepeatedKeywords(s.Keywords)
	g.exprs(s.Decorators)
	around := g.scope
	g.enterTypeParams(s, s.TypeParams)
	g.classBody(s)
	g.loadString(s.Name, s.Span)
	if len(s.TypeParams) == 0 {
		g.tuple(s.Bases, s.Span)
	} else {
		g.list(s.Bases, s.Span)
		g.loadTypeParams(s.Span)
		g.intrinsic(opcodes.GenericBase, s.Span)
		g.emit(opcodes.ListAppend, 1, s.Span)
		g.intrinsic(opcodes.ListToTuple, s.Span)
	}
	if len(s.Keywords) == 0 {
		g.loadNone(s.Span)
	} else {
		g.keywordDict(s.Keywords, 4, s.Span)
	}
	g.op(opcodes.BuildClass, s.Span)
	g.scope = around
	g.decorate(s.Decorators)
	g.store(s.Name, s.Span)
}

func (g *Generator) classBody(s *syntax.ClassDef) {
	class, at := g.scopes.Of(s, scope.Body), s.Span
	outer := g.beginFunction(class, opcodes.Code{Name: s.Name, Flags: opcodes.ClassBody, Positional: 1}, at)
	g.startAtDecorators(s.Decorators)
	g.newLocal(namespaceName)
	if class.ClassCell.Captured {
		class.ClassCell.Slot = g.newLocal(".__class__")
		g.emit(opcodes.NewCell, class.ClassCell.Slot, at)
	}
	if class.DictCell.Captured {
		class.DictCell.Slot = g.newLocal(".__classdict__")
		g.emit(opcodes.NewCell, class.DictCell.Slot, at)
		g.emit(opcodes.LoadFast, 0, at)
		g.emit(opcodes.StoreCell, class.DictCell.Slot, at)
	}
	g.emit(opcodes.LoadGlobal, g.name("__name__"), at)
	g.storeInNamespace("__module__", at)
	g.loadString(g.code().QualifiedName, at)
	g.storeInNamespace("__qualname__", at)
	if len(s.TypeParams) > 0 {
		g.loadTypeParams(at)
		g.storeInNamespace("__type_params__", at)
	}
	if doc := scope.Docstring(s.Body); doc != nil {
		g.loadString(dedent(doc.Str), doc.Span)
		g.storeInNamespace("__doc__", doc.Span)
	}
	g.statements(s.Body)
	if class.ClassCell.Captured {
		g.emit(opcodes.LoadFast, class.ClassCell.Slot, at)
		g.storeInNamespace("__classcell__", at)
	}
	if class.DictCell.Captured {
		g.emit(opcodes.LoadFast, class.DictCell.Slot, at)
		g.op(opcodes.Return, at)
	} else {
		g.returnNone(at)
	}
	g.finishFunction(outer, at)
}
