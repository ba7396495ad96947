package codegen

import (
	"slices"

	"github.com/capy/capy/compiler/internal/scope"
	"github.com/capy/capy/compiler/internal/syntax"
	"github.com/capy/capy/opcodes"
)

const (
	// maxParallel is the most names that a, b = x, y assigns without a tuple.
	maxParallel = 8
	// maxBeforeStar is CPython's bound on the targets before a starred one.
	maxBeforeStar = 255
)

// assignment compiles an assignment. Like the other kinds, it leaves the value on the stack if keep is set.
func (g *Generator) assignment(s *syntax.Assign, keep bool) {
	if !keep && len(s.Targets) == 1 && g.parallelAssignment(s.Targets[0], s.Value) {
		return
	}
	g.expr(s.Value)
	for i, target := range s.Targets {
		if keep || i < len(s.Targets)-1 {
			g.emit(opcodes.Copy, 1, s.Span)
		}
		g.assign(target)
	}
}

// parallelAssignment compiles a, b = x, y without a tuple, if it has that form.
func (g *Generator) parallelAssignment(target, value syntax.Expr) bool {
	targets, isTuple := target.(*syntax.Tuple)
	values, fromTuple := value.(*syntax.Tuple)
	if !isTuple || !fromTuple || len(targets.Elts) != len(values.Elts) || len(values.Elts) > maxParallel ||
		slices.ContainsFunc(targets.Elts, isStarred) || slices.ContainsFunc(values.Elts, isStarred) {
		return false
	}
	switch n := len(values.Elts); {
	case g.storeInAnyOrder(targets.Elts):
		g.exprs(values.Elts)
		for _, e := range slices.Backward(targets.Elts) {
			g.assign(e)
		}
	case n == 2 || n == 3:
		g.exprs(values.Elts)
		g.emit(opcodes.Swap, n, targets.Span)
		for _, e := range targets.Elts {
			g.assign(e)
		}
	default:
		return false
	}
	return true
}

// storeInAnyOrder reports whether the targets are distinct names outside any namespace.
func (g *Generator) storeInAnyOrder(targets []syntax.Expr) bool {
	symbols := make([]*scope.Symbol, 0, maxParallel)
	for _, e := range targets {
		name, ok := e.(*syntax.Name)
		if !ok {
			return false
		}
		symbol := g.symbol(name.ID)
		if livesInNamespace(symbol) || slices.Contains(symbols, symbol) {
			return false
		}
		symbols = append(symbols, symbol)
	}
	return true
}

// assign pops a value into a target.
func (g *Generator) assign(target syntax.Expr) {
	if !g.job.Step() {
		return
	}
	switch e := target.(type) {
	case *syntax.Name:
		g.store(e.ID, e.Span)
	case *syntax.Attribute:
		g.expr(e.Value)
		g.attribute(opcodes.StoreAttr, e)
	case *syntax.Subscript:
		g.expr(e.Value)
		g.expr(e.Slice)
		g.op(opcodes.StoreItem, e.Span)
	case *syntax.Tuple:
		g.unpackInto(e.Elts, e.Span)
	case *syntax.List:
		g.unpackInto(e.Elts, e.Span)
	default:
		g.job.Fail(e.Pos(), "starred assignment target must be in a list or tuple")
	}
}

func (g *Generator) unpackInto(targets []syntax.Expr, at syntax.Span) {
	star := slices.IndexFunc(targets, isStarred)
	if slices.ContainsFunc(targets[star+1:], isStarred) {
		g.job.Fail(at, "multiple starred expressions in assignment")
	}
	g.unpack(len(targets), star, "assignment", at)
	for _, e := range targets {
		if starred, ok := e.(*syntax.Starred); ok {
			e = starred.Value
		}
		g.assign(e)
	}
}

// unpack replaces an iterable with n values. star is the index of the list among them, or -1.
func (g *Generator) unpack(n, star int, what string, at syntax.Span) {
	switch after := n - star - 1; {
	case star < 0:
		g.emit(opcodes.Unpack, n, at)
	case star > maxBeforeStar || after > opcodes.MaxStarTargets:
		g.job.Fail(at, "too many expressions in star-unpacking "+what)
	default:
		g.emit(opcodes.UnpackStar, opcodes.StarOperand(star, after), at)
	}
}

func (g *Generator) augmentedAssignment(s *syntax.AugAssign, keep bool) {
	switch e := s.Target.(type) {
	case *syntax.Name:
		g.expr(e)
		g.augment(s, 0, keep)
		g.store(e.ID, e.Span)
	case *syntax.Attribute:
		g.expr(e.Value)
		g.emit(opcodes.Copy, 1, e.Span)
		g.attribute(opcodes.LoadAttr, e)
		g.augment(s, 1, keep)
		g.attribute(opcodes.StoreAttr, e)
	case *syntax.Subscript:
		g.expr(e.Value)
		g.expr(e.Slice)
		g.emit(opcodes.Copy, 2, e.Span)
		g.emit(opcodes.Copy, 2, e.Span)
		g.op(opcodes.LoadItem, e.Span)
		g.augment(s, 2, keep)
		g.op(opcodes.StoreItem, e.Span)
	}
}

// augment applies the operator to the old value, and sinks the new one below the target's operands.
func (g *Generator) augment(s *syntax.AugAssign, operands int, keep bool) {
	g.expr(s.Value)
	g.emit(opcodes.Binary, int(binaryOp(s.Op)|opcodes.InPlace), s.Span)
	copies := 1
	if keep {
		g.emit(opcodes.Copy, 1, s.Span)
		copies = 2
	}
	for ; copies > 0 && operands > 0; copies-- {
		for depth := operands + copies; depth > 1; depth-- {
			g.emit(opcodes.Swap, depth, s.Span)
		}
	}
}

func (g *Generator) annotatedAssignment(s *syntax.AnnAssign, keep bool) {
	if s.Value != nil {
		g.expr(s.Value)
		if keep {
			g.emit(opcodes.Copy, 1, s.Span)
		}
		g.assign(s.Target)
	} else {
		g.evaluateTarget(s.Target)
		if keep {
			g.loadNone(s.Span)
		}
	}
	if name, ok := s.Target.(*syntax.Name); ok && s.Simple && g.scopes.KeepsAnnotations(g.scope) {
		g.nameAnnotation(s, name.ID)
	}
}

// evaluateTarget evaluates the parts of a target that is annotated but not assigned.
func (g *Generator) evaluateTarget(target syntax.Expr) {
	switch e := target.(type) {
	case *syntax.Attribute:
		g.expr(e.Value)
		g.op(opcodes.Pop, e.Span)
	case *syntax.Subscript:
		g.expr(e.Value)
		g.expr(e.Slice)
		g.pop(2, e.Span)
	}
}

func (g *Generator) deletions(targets []syntax.Expr) {
	for _, target := range targets {
		switch e := target.(type) {
		case *syntax.Name:
			g.delete(e.ID, e.Span)
		case *syntax.Attribute:
			g.expr(e.Value)
			g.attribute(opcodes.DeleteAttr, e)
		case *syntax.Subscript:
			g.expr(e.Value)
			g.expr(e.Slice)
			g.op(opcodes.DeleteItem, e.Span)
		case *syntax.Tuple:
			g.deletions(e.Elts)
		case *syntax.List:
			g.deletions(e.Elts)
		}
	}
}
