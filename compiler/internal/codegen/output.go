package codegen

import (
	"slices"

	"github.com/capy/capy/opcodes"
)

// program copies the result out of the reused buffers, into spare unless that is nil.
func (g *Generator) program(spare *opcodes.Program) *opcodes.Program {
	count, items := g.constants.renumber(g.done.instructions)
	p := spare
	if p == nil {
		p = g.newProgram()
	} else {
		g.refill(p)
	}
	p.Source, p.Signatures = g.job.Source, append(p.Signatures[:0], g.draft.Signatures...)
	p.Endings = append(p.Endings[:0], g.draft.Endings...)
	indexes := make([]int32, 0, items+len(g.keywords))
	p.Consts = slices.Grow(p.Consts[:0], count)[:count]
	indexes = g.constants.export(p.Consts, indexes)
	for i := range p.Signatures {
		first := len(indexes)
		indexes = append(indexes, p.Signatures[i].Keywords...)
		p.Signatures[i].Keywords = part(indexes, first, len(indexes))
	}
	return p
}

// newProgram returns the codes and names, in one array of each kind.
func (g *Generator) newProgram() *opcodes.Program {
	p := &opcodes.Program{Codes: cloned(g.draft.Codes)}
	texts := make([]string, len(g.done.locals)+len(g.names.Keys))
	copy(texts[copy(texts, g.done.locals):], g.names.Keys)
	p.Names = part(texts, len(g.done.locals), len(texts))
	instructions, spans, handlers := cloned(g.done.instructions), cloned(g.done.spans), cloned(g.done.handlers)
	for i, e := range g.extents {
		code := &p.Codes[i]
		code.Instructions = part(instructions, e.start.instructions, e.end.instructions)
		code.Spans = part(spans, e.start.instructions, e.end.instructions)
		code.Locals = part(texts, e.start.locals, e.end.locals)
		code.Handlers = part(handlers, e.start.handlers, e.end.handlers)
	}
	return p
}

// refill is newProgram in the memory of an earlier program.
func (g *Generator) refill(p *opcodes.Program) {
	p.Names = append(p.Names[:0], g.names.Keys...)
	p.Codes = slices.Grow(p.Codes[:0], len(g.extents))[:len(g.extents)]
	for i, e := range g.extents {
		code := &p.Codes[i]
		instructions := append(code.Instructions[:0], g.done.instructions[e.start.instructions:e.end.instructions]...)
		spans := append(code.Spans[:0], g.done.spans[e.start.instructions:e.end.instructions]...)
		locals := append(code.Locals[:0], g.done.locals[e.start.locals:e.end.locals]...)
		handlers := append(code.Handlers[:0], g.done.handlers[e.start.handlers:e.end.handlers]...)
		*code = g.draft.Codes[i]
		code.Instructions, code.Spans, code.Locals, code.Handlers = instructions, spans, locals, handlers
	}
}

// cloned is slices.Clone, except that an empty result does not keep s alive.
func cloned[T any](s []T) []T {
	if len(s) == 0 {
		return nil
	}
	clone := make([]T, len(s))
	copy(clone, s)
	return clone
}

func part[T any](s []T, start, end int) []T {
	if start == end {
		return nil
	}
	return s[start:end:end]
}
