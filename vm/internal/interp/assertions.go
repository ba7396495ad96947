package interp

import (
	"slices"

	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/object"
)

// A sample without test code carries its own checks, which are its assert statements.

func failsAssertion(in opcodes.Instruction) bool {
	return in.Op() == opcodes.Intrinsic && in.Arg() == int(opcodes.AssertionError)
}

// assertionsOf returns the spans of a code's assert statements, in source order.
func (m *Machine) assertionsOf(code *opcodes.Code) []opcodes.Span {
	spans, isKnown := m.assertions[code]
	if isKnown {
		return spans
	}
	for i, span := range code.Spans {
		if failsAssertion(code.Instructions[i]) {
			spans = append(spans, span)
		}
	}
	slices.SortFunc(spans, func(a, b opcodes.Span) int { return int(a.End - b.End) })
	// Code that eval compiles comes and goes, and must not be kept uncounted.
	const maxRemembered = 64
	if m.Spend(len(code.Spans)); m.assertions == nil || len(m.assertions) == maxRemembered {
		m.assertions = map[*opcodes.Code][]opcodes.Span{}
	}
	m.assertions[code] = spans
	return spans
}

// nextAssertion returns the first assert statement of a code that ends after a place starts.
func (m *Machine) nextAssertion(code *opcodes.Code, at opcodes.Span) (_ opcodes.Span, exists bool) {
	spans := m.assertionsOf(code)
	i, _ := slices.BinarySearchFunc(spans, at.Start+1, func(s opcodes.Span, end int32) int { return int(s.End - end) })
	if i == len(spans) {
		return opcodes.Span{}, false
	}
	return spans[i], true
}

func (m *Machine) isAsserting(f *frame) bool {
	c := f.function.code
	if len(c.public.Spans) == 0 {
		return false
	}
	at := c.public.Spans[c.publicIndex(f.pc)]
	assertion, exists := m.nextAssertion(c.public, at)
	return exists && assertion.Start <= at.Start
}

// LeftEarly reports whether the program was not finished when an exit, which may be nil for the last
// final answer, ended it: it was not in its last statement, or a frame had an assertion still to make.
func (m *Machine) LeftEarly(exit *object.Exception) bool {
	defer func() { m.assertions, m.answerTrace = nil, nil }()
	trace := m.answerTrace
	if exit != nil {
		trace = exit.Trace
	}
	if trace == nil || !slices.ContainsFunc(trace.Program.Endings, func(e opcodes.Ending) bool {
		return e.Span.Start <= trace.Span.Start && trace.Span.End <= e.Span.End
	}) {
		return true
	}
	for ; trace != nil; trace = trace.Next {
		if _, exists := m.nextAssertion(trace.Code, trace.Span); exists {
			return true
		}
	}
	return false
}
