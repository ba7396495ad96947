package codegen

import (
	"slices"

	"github.com/capy/capy/compiler/internal/syntax"
	"github.com/capy/capy/opcodes"
)

const (
	// maxStacked is the most items that a display pushes before it is built.
	// The rest are added one by one.
	maxStacked = 64
	// minFolded is the fewest constants that a list or set is copied from. For
	// a set it is CPython's number, because the order of iteration depends on it.
	minFolded = 3
	// maxCopiedSet is the longest set display that CPython copies from constants.
	maxCopiedSet = 30
	// stringChunk is the most parts of an f-string that are joined at once.
	stringChunk = 1024
)

func isStarred(e syntax.Expr) bool {
	_, ok := e.(*syntax.Starred)
	return ok
}

// isLiteral reports whether e is sure to fold into a constant.
func isLiteral(e syntax.Expr) bool {
	switch e := e.(type) {
	case *syntax.Constant:
		return true
	case *syntax.UnaryOp:
		c, ok := e.Operand.(*syntax.Constant)
		return ok && e.Op == syntax.USub && (c.Kind == syntax.IntConst || c.Kind == syntax.FloatConst)
	case *syntax.Tuple:
		return len(e.Elts) <= maxStacked && allLiterals(e.Elts)
	}
	return false
}

func allLiterals(items []syntax.Expr) bool {
	for _, e := range items {
		if !isLiteral(e) {
			return false
		}
	}
	return true
}

// pushLeading pushes the first items of a display, and returns how many.
func (g *Generator) pushLeading(items []syntax.Expr) int {
	n := slices.IndexFunc(items, isStarred)
	if n < 0 {
		n = len(items)
	}
	if n > maxStacked && !allLiterals(items[:n]) {
		n = 0
	}
	g.exprs(items[:n])
	return n
}

// collection is the operations that make a list or a set.
type collection struct {
	build, add, extend opcodes.Op
	folded             opcodes.ConstKind
}

// collect makes a list or set from n pushed values and then the rest of the items.
func (g *Generator) collect(c collection, n int, rest []syntax.Expr, at syntax.Span) {
	index, folded := 0, false
	if n >= minFolded {
		index, folded = g.foldCollection(c.folded, n)
	}
	if folded {
		g.op(c.build, at)
		g.emit(opcodes.LoadConst, index, at)
		g.emit(c.extend, 1, at)
	} else {
		g.emit(c.build, n, at)
	}
	for _, e := range rest {
		if starred, ok := e.(*syntax.Starred); ok {
			g.expr(starred.Value)
			g.emit(c.extend, 1, at)
		} else {
			g.expr(e)
			g.emit(c.add, 1, at)
		}
	}
}

func (g *Generator) collectList(n int, rest []syntax.Expr, at syntax.Span) {
	g.collect(collection{opcodes.BuildList, opcodes.ListAppend, opcodes.ListExtend, opcodes.ConstTuple}, n, rest, at)
}

func (g *Generator) collectSet(n int, rest []syntax.Expr, at syntax.Span) {
	g.collect(collection{opcodes.BuildSet, opcodes.SetAdd, opcodes.SetUpdate, opcodes.ConstFrozenSet}, n, rest, at)
}

func (g *Generator) list(items []syntax.Expr, at syntax.Span) {
	n := g.pushLeading(items)
	g.collectList(n, items[n:], at)
}

func (g *Generator) set(e *syntax.Set) {
	n := 0
	if len(e.Elts) <= maxCopiedSet {
		n = g.pushLeading(e.Elts)
	}
	g.collectSet(n, e.Elts[n:], e.Span)
}

func (g *Generator) tuple(items []syntax.Expr, at syntax.Span) {
	if n := g.pushLeading(items); n == len(items) {
		g.buildTuple(n, at)
	} else {
		g.collectList(n, items[n:], at)
		g.intrinsic(opcodes.ListToTuple, at)
	}
}

func (g *Generator) buildTuple(n int, at syntax.Span) {
	if index, ok := g.foldCollection(opcodes.ConstTuple, n); ok {
		g.emit(opcodes.LoadConst, index, at)
	} else {
		g.emit(opcodes.BuildTuple, n, at)
	}
}

// readOnly pushes a value that is only iterated or searched, so that a display need not be mutable.
func (g *Generator) readOnly(e syntax.Expr) {
	switch e := e.(type) {
	case *syntax.List:
		g.tuple(e.Elts, e.Span)
	case *syntax.Set:
		n := g.pushLeading(e.Elts)
		if n == len(e.Elts) {
			if index, ok := g.foldCollection(opcodes.ConstFrozenSet, n); ok {
				g.emit(opcodes.LoadConst, index, e.Span)
				return
			}
		}
		g.collectSet(n, e.Elts[n:], e.Span)
	default:
		g.expr(e)
	}
}

func (g *Generator) dict(e *syntax.Dict) {
	n := 0
	for ; n < min(len(e.Keys), maxStacked/2) && e.Keys[n] != nil; n++ {
		g.expr(e.Keys[n])
		g.expr(e.Values[n])
	}
	g.emit(opcodes.BuildDict, n, e.Span)
	for ; n < len(e.Keys); n++ {
		op := opcodes.DictUpdate
		if e.Keys[n] != nil {
			op = opcodes.DictSet
			g.expr(e.Keys[n])
		}
		g.expr(e.Values[n])
		g.emit(op, 1, e.Span)
	}
}

func (g *Generator) joinedString(parts []syntax.Expr, at syntax.Span) {
	n := len(parts)
	if n > stringChunk {
		n = 0
		for chunk := range slices.Chunk(parts, stringChunk) {
			g.joinedString(chunk, at)
			n++
		}
	} else {
		g.exprs(parts)
	}
	if n == 0 {
		g.loadString("", at)
	} else if n > 1 {
		g.emit(opcodes.BuildString, n, at)
	}
}

func (g *Generator) formattedValue(e *syntax.FormattedValue) {
	g.expr(e.Value)
	arg := int(opcodes.NoConversion)
	switch e.Conversion {
	case 's':
		arg = int(opcodes.ConvertStr)
	case 'r':
		arg = int(opcodes.ConvertRepr)
	case 'a':
		arg = int(opcodes.ConvertASCII)
	}
	if e.FormatSpec != nil {
		g.expr(e.FormatSpec)
		arg |= opcodes.FormatWithSpec
	}
	g.emit(opcodes.FormatValue, arg, e.Span)
}

func (g *Generator) template(e *syntax.TemplateStr) {
	var interpolations []syntax.Expr
	text := ""
	for _, part := range e.Values {
		if c, ok := part.(*syntax.Constant); ok {
			text = c.Str
			continue
		}
		g.loadString(text, e.Span)
		text, interpolations = "", append(interpolations, part)
	}
	g.loadString(text, e.Span)
	g.buildTuple(len(interpolations)+1, e.Span)
	g.tuple(interpolations, e.Span)
	g.intrinsic(opcodes.MakeTemplate, e.Span)
}

func (g *Generator) interpolation(e *syntax.Interpolation) {
	g.expr(e.Value)
	g.loadString(e.Str, e.Span)
	if e.Conversion == 0 {
		g.loadNone(e.Span)
	} else {
		g.loadString(string(rune(e.Conversion)), e.Span)
	}
	if e.FormatSpec == nil {
		g.loadString("", e.Span)
	} else {
		g.expr(e.FormatSpec)
	}
	g.intrinsic(opcodes.MakeInterpolation, e.Span)
}
