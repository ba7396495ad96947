package codegen

import (
	"slices"

	"github.com/capy/capy/compiler/internal/syntax"
	"github.com/capy/capy/compiler/internal/table"
	"github.com/capy/capy/opcodes"
)

// matcher compiles the pattern of one case. Captures wait in hidden locals, so
// that a pattern which fails binds nothing.
type matcher struct {
	*Generator
	// captures numbers the names; bound lists those captured so far, and isBound marks them.
	captures table.Table[string]
	bound    []int
	isBound  []bool
	// failures[n] is where to go when the pattern fails with n values to pop.
	failures []label
}

func (g *Generator) match(s *syntax.Match) {
	end := g.newLabel()
	g.expr(s.Subject)
	for i, c := range s.Cases {
		at, isLast := c.Pattern.Pos(), i == len(s.Cases)-1
		if !isLast {
			g.emit(opcodes.Copy, 1, at)
		}
		m := matcher{Generator: g}
		m.pattern(c.Pattern, 0, isLast || c.Guard != nil)
		for _, capture := range m.bound {
			g.emit(opcodes.LoadFast, g.captureSlots[capture], at)
			g.store(m.captures.Keys[capture], at)
		}
		if c.Guard != nil {
			g.jumpIf(c.Guard, false, m.failure(0))
		}
		if !isLast {
			g.op(opcodes.Pop, at)
		}
		g.statements(c.Body)
		g.jump(opcodes.Jump, end, at)
		m.bindFailures(at)
	}
	g.bind(end)
}

func (m *matcher) failure(pops int) label {
	for len(m.failures) <= pops {
		m.failures = append(m.failures, m.newLabel())
	}
	return m.failures[pops]
}

// require pops a value, and fails the pattern if it is false.
func (m *matcher) require(pops int, at syntax.Span) { m.branch(false, m.failure(pops), at) }

func (m *matcher) bindFailures(at syntax.Span) {
	for pops, l := range slices.Backward(m.failures) {
		if m.bind(l); pops > 0 {
			m.op(opcodes.Pop, at)
		}
	}
}

// pattern pops a value and matches it. below counts the values under it that a
// failure must pop. mayBeIrrefutable says that no other pattern comes after.
func (m *matcher) pattern(p syntax.Pattern, below int, mayBeIrrefutable bool) {
	if !m.job.Step() {
		return
	}
	switch p := p.(type) {
	case *syntax.MatchValue:
		if !isPatternValue(p.Value) {
			m.job.Fail(p.Span, "patterns may only match literals and attribute lookups")
		}
		m.expr(p.Value)
		m.compare(opcodes.Equal, p.Span)
		m.require(below, p.Span)
	case *syntax.MatchSingleton:
		m.expr(p.Value)
		m.compare(opcodes.Is, p.Span)
		m.require(below, p.Span)
	case *syntax.MatchStar:
		m.capture(p.Name, p.Span)
	case *syntax.MatchAs:
		m.as(p, below, mayBeIrrefutable)
	case *syntax.MatchOr:
		m.alternatives(p, below, mayBeIrrefutable)
	case *syntax.MatchSequence:
		m.sequence(p, below)
	case *syntax.MatchMapping:
		m.mapping(p, below)
	case *syntax.MatchClass:
		m.class(p, below)
	}
}

// patterns matches one pushed value with each pattern, the first on top.
func (m *matcher) patterns(patterns []syntax.Pattern, below int) {
	for i, p := range patterns {
		m.pattern(p, below+len(patterns)-1-i, true)
	}
}

func isPatternValue(e syntax.Expr) bool {
	switch e.(type) {
	case *syntax.JoinedStr, *syntax.TemplateStr:
		return false
	}
	return true
}

func (m *matcher) capture(name string, at syntax.Span) {
	if name == "" {
		m.op(opcodes.Pop, at)
		return
	}
	i, added := m.captures.Add(name)
	if added {
		m.isBound = append(m.isBound, false)
	}
	if i == len(m.captureSlots) {
		m.captureSlots = append(m.captureSlots, m.newLocal(".capture"))
	}
	if m.isBound[i] {
		m.job.Fail(at, "multiple assignments to name '"+name+"' in pattern")
	}
	m.isBound[i], m.bound = true, append(m.bound, i)
	m.emit(opcodes.StoreFast, m.captureSlots[i], at)
}

func (m *matcher) as(p *syntax.MatchAs, below int, mayBeIrrefutable bool) {
	switch {
	case p.Pattern != nil:
		m.emit(opcodes.Copy, 1, p.Span)
		m.pattern(p.Pattern, below+1, mayBeIrrefutable)
	case mayBeIrrefutable:
	case p.Name == "":
		m.job.Fail(p.Span, "wildcard makes remaining patterns unreachable")
	default:
		m.job.Fail(p.Span, "name capture '"+p.Name+"' makes remaining patterns unreachable")
	}
	m.capture(p.Name, p.Span)
}

func (m *matcher) alternatives(p *syntax.MatchOr, below int, mayBeIrrefutable bool) {
	matched, failures, before := m.newLabel(), m.failures, len(m.bound)
	var first []int
	for i, alternative := range p.Patterns {
		for _, capture := range m.bound[before:] {
			m.isBound[capture] = false
		}
		m.bound, m.failures = m.bound[:before], nil
		m.emit(opcodes.Copy, 1, alternative.Pos())
		m.pattern(alternative, 0, mayBeIrrefutable && i == len(p.Patterns)-1)
		if slices.Sort(m.bound[before:]); i == 0 {
			first = slices.Clone(m.bound[before:])
		} else if !slices.Equal(first, m.bound[before:]) {
			m.job.Fail(p.Span, "alternative patterns bind different names")
		}
		m.jump(opcodes.Jump, matched, p.Span)
		m.bindFailures(p.Span)
	}
	m.failures = failures
	m.jump(opcodes.Jump, m.failure(below+1), p.Span)
	m.bind(matched)
	m.op(opcodes.Pop, p.Span)
}
