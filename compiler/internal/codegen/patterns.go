package codegen

import (
	"math"
	"math/big"
	"slices"

	"github.com/capy/capy/compiler/internal/syntax"
	"github.com/capy/capy/compiler/internal/table"
	"github.com/capy/capy/opcodes"
)

func isStarPattern(p syntax.Pattern) bool {
	_, ok := p.(*syntax.MatchStar)
	return ok
}

func isWildcard(p syntax.Pattern) bool {
	switch p := p.(type) {
	case *syntax.MatchAs:
		return p.Name == ""
	case *syntax.MatchStar:
		return p.Name == ""
	}
	return false
}

func (m *matcher) requireLength(op opcodes.CompareOp, n, pops int, at syntax.Span) {
	m.op(opcodes.GetLen, at)
	m.loadInt(n, at)
	m.compare(op, at)
	m.require(pops, at)
}

func (m *matcher) sequence(p *syntax.MatchSequence, below int) {
	n, star := len(p.Patterns), slices.IndexFunc(p.Patterns, isStarPattern)
	if slices.ContainsFunc(p.Patterns[star+1:], isStarPattern) {
		m.job.Fail(p.Span, "multiple starred names in sequence pattern")
	}
	m.op(opcodes.MatchSequence, p.Span)
	m.require(below+1, p.Span)
	if star < 0 {
		m.requireLength(opcodes.Equal, n, below+1, p.Span)
	} else if n > 1 {
		m.requireLength(opcodes.GreaterEqual, n-1, below+1, p.Span)
	}
	onlyWildcards := !slices.ContainsFunc(p.Patterns, func(p syntax.Pattern) bool { return !isWildcard(p) })
	if onlyWildcards || star >= 0 && isWildcard(p.Patterns[star]) {
		m.indexedItems(p, star, below)
		return
	}
	m.unpack(n, star, "sequence pattern", p.Span)
	m.patterns(p.Patterns, below)
}

// indexedItems matches a sequence without copying the items that *_ skips.
func (m *matcher) indexedItems(p *syntax.MatchSequence, star, below int) {
	for i, item := range p.Patterns {
		if isWildcard(item) {
			continue
		}
		m.emit(opcodes.Copy, 1, p.Span)
		if i < star {
			m.loadInt(i, p.Span)
		} else {
			// A sequence need not accept negative indexes.
			m.op(opcodes.GetLen, p.Span)
			m.loadInt(len(p.Patterns)-i, p.Span)
			m.binary(opcodes.Subtract, p.Span)
		}
		m.op(opcodes.LoadItem, p.Span)
		m.pattern(item, below+1, true)
	}
	m.op(opcodes.Pop, p.Span)
}

func (m *matcher) mapping(p *syntax.MatchMapping, below int) {
	n, at := len(p.Keys), p.Span
	m.checkKeys(p)
	m.op(opcodes.MatchMapping, at)
	m.require(below+1, at)
	if n == 0 && p.Rest == "" {
		m.op(opcodes.Pop, at)
		return
	}
	if n > 0 {
		m.requireLength(opcodes.GreaterEqual, n, below+1, at)
	}
	m.tuple(p.Keys, at)
	m.op(opcodes.MatchKeys, at)
	m.jumpIfNone(true, m.failure(below+3), at)
	m.emit(opcodes.Unpack, n, at)
	m.patterns(p.Patterns, below+2)
	if p.Rest == "" {
		m.pop(2, at)
		return
	}
	m.op(opcodes.BuildDict, at)
	m.emit(opcodes.Swap, 3, at)
	m.emit(opcodes.DictUpdate, 2, at)
	m.emit(opcodes.Unpack, n, at)
	for ; n > 0; n-- {
		m.emit(opcodes.Copy, n+1, at)
		m.emit(opcodes.Swap, 2, at)
		m.op(opcodes.DeleteItem, at)
	}
	m.capture(p.Rest, at)
}

func (m *matcher) checkKeys(p *syntax.MatchMapping) {
	var seen table.Table[keyValue]
	for _, key := range p.Keys {
		if !isPatternValue(key) {
			m.job.Fail(p.Span, "mapping pattern keys may only match literals and attribute lookups")
		}
		if value, ok := valueOfKey(key); ok && m.job.Step() {
			if _, added := seen.Add(value); !added {
				m.job.Fail(p.Span, "mapping pattern checks duplicate key ("+m.unparse(key)+")")
			}
		}
	}
}

// keyValue is the same for literals that are equal, such as 1, 1.0 and True.
type keyValue struct {
	constant
	imaginary float64
}

func valueOfKey(e syntax.Expr) (value keyValue, ok bool) {
	switch e := e.(type) {
	case *syntax.Constant:
		switch e.Kind {
		case syntax.BoolConst:
			return keyValue{constant: intConstant(e.Int)}, true
		case syntax.ImagConst:
			return keyValue{intConstant(0), e.Float}, true
		case syntax.FloatConst:
			if e.Float == math.Trunc(e.Float) && !math.IsInf(e.Float, 0) {
				n, _ := big.NewFloat(e.Float).Int(nil)
				return keyValue{constant: bigConstant(n)}, true
			}
		}
		return keyValue{constant: literal(e)}, true
	case *syntax.UnaryOp:
		if value, ok = valueOfKey(e.Operand); ok {
			value.constant, ok = foldUnary(opcodes.Negative, value.constant)
			value.imaginary = -value.imaginary
		}
	case *syntax.BinOp:
		value, ok = valueOfKey(e.Left)
		right, _ := valueOfKey(e.Right)
		if value.imaginary = right.imaginary; e.Op == syntax.Sub {
			value.imaginary = -right.imaginary
		}
	}
	return value, ok
}

func (m *matcher) class(p *syntax.MatchClass, below int) {
	m.expr(p.Cls)
	first := len(m.keywords)
	for i, name := range p.KwdAttrs {
		if _, added := m.seen.Add(name); !added {
			m.job.Fail(p.KwdPatterns[i].Pos(), "attribute name repeated in class pattern: "+name)
		}
		m.keywords = append(m.keywords, int32(m.name(name)))
	}
	m.seen.Reset()
	m.emit(opcodes.MatchClass, m.signature(len(p.Patterns), first), p.Span)
	m.jumpIfNone(true, m.failure(below+1), p.Span)
	m.emit(opcodes.Unpack, len(p.Patterns)+len(p.KwdPatterns), p.Span)
	m.patterns(p.Patterns, below+len(p.KwdPatterns))
	m.patterns(p.KwdPatterns, below)
}
