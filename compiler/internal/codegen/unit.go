package codegen

import (
	"github.com/capy/capy/compiler/internal/scope"
	"github.com/capy/capy/compiler/internal/syntax"
	"github.com/capy/capy/opcodes"
)

// unit is the state of the code being compiled.
type unit struct {
	index int // in the program's codes
	scope *scope.Scope
	// Where its share of the generator's stacks begins.
	base                   offsets
	firstLabel, firstBlock int

	depth       int
	unreachable bool
	// barrier is the last place that a label or a handler refers to. The
	// instructions before it cannot be taken back.
	barrier      int
	handler      handler
	handlerStart int

	// captureSlots are the hidden locals that patterns capture into.
	captureSlots []int
	// resultSlot is the hidden local for the run's value, if hasResult is set.
	resultSlot int
	hasResult  bool
}

// parts holds the variable-length parts of several codes, end to end.
type parts struct {
	instructions []opcodes.Instruction
	spans        []opcodes.Span
	locals       []string
	handlers     []opcodes.Handler
}

type offsets struct{ instructions, locals, handlers int }

type extent struct{ start, end offsets }

func (p *parts) end() offsets { return offsets{len(p.instructions), len(p.locals), len(p.handlers)} }

func (p *parts) truncate(to offsets) {
	clear(p.locals[to.locals:])
	p.instructions, p.spans = p.instructions[:to.instructions], p.spans[:to.instructions]
	p.locals, p.handlers = p.locals[:to.locals], p.handlers[:to.handlers]
}

// code returns the code being compiled. The pointer is valid until another begins.
func (g *Generator) code() *opcodes.Code { return &g.draft.Codes[g.index] }

// begin starts the code of a scope, and returns the state that finish restores.
func (g *Generator) begin(s *scope.Scope, code opcodes.Code) (outer unit) {
	outer = g.unit
	g.unit = unit{index: len(g.draft.Codes), scope: s, base: g.open.end(), firstLabel: len(g.labels), firstBlock: len(g.blocks)}
	code.FreeCount = len(s.Free.Keys)
	g.draft.Codes = append(g.draft.Codes, code)
	g.extents = append(g.extents, extent{})
	return outer
}

// finish completes the current code and goes back to the one around it.
func (g *Generator) finish(outer unit) {
	firstFree := len(g.open.locals) - g.base.locals
	for _, variable := range g.scope.Free.Keys {
		g.newLocal(variable.Name)
	}
	if g.pc() > opcodes.MaxArg || len(g.labels)-g.firstLabel > opcodes.MaxArg || len(g.open.locals)-g.base.locals > opcodes.MaxFrame {
		g.job.TooComplex(syntax.Span{})
	}
	if g.job.Err == nil {
		g.link(firstFree)
	}
	start := g.done.end()
	g.done.instructions = append(g.done.instructions, g.open.instructions[g.base.instructions:]...)
	g.done.spans = append(g.done.spans, g.open.spans[g.base.instructions:]...)
	g.done.locals = append(g.done.locals, g.open.locals[g.base.locals:]...)
	g.done.handlers = append(g.done.handlers, g.open.handlers[g.base.handlers:]...)
	g.extents[g.index] = extent{start, g.done.end()}
	g.open.truncate(g.base)
	g.labels, g.blocks = g.labels[:g.firstLabel], g.blocks[:g.firstBlock]
	g.unit = outer
}

// freeSlot stands for the local of a closure's cell until the other locals have been counted.
func freeSlot(i int) int { return opcodes.MaxFrame + i }

// link replaces labels with places, and free slots with locals.
func (g *Generator) link(firstFree int) {
	code := g.open.instructions[g.base.instructions:]
	if len(g.scope.Free.Keys) > 0 {
		for i, in := range code {
			if op := in.Op(); op >= opcodes.LoadFast && op <= opcodes.DeleteCell && in.Arg() >= freeSlot(0) {
				code[i] = opcodes.Make(op, in.Arg()-freeSlot(0)+firstFree)
			}
		}
	}
	if len(g.labels) == g.firstLabel {
		return
	}
	g.jumps = g.jumps[:0]
	for i, in := range code {
		if in.Op().Jumps() {
			code[i], g.jumps = opcodes.Make(in.Op(), int(g.label(label(in.Arg())).pc)), append(g.jumps, int32(i))
		}
	}
	for _, i := range g.jumps {
		code[i] = opcodes.Make(code[i].Op(), threaded(code, code[i].Arg()))
	}
	handlers := g.open.handlers[g.base.handlers:]
	for i := range handlers {
		handlers[i].Target = g.label(label(handlers[i].Target)).pc
	}
}

// threaded returns where a jump to target ends up. A loop of jumps has no end, hence the bound.
func threaded(code []opcodes.Instruction, target int) int {
	for hops := 0; hops < 16 && code[target].Op() == opcodes.Jump; hops++ {
		target = code[target].Arg()
	}
	return target
}

func (g *Generator) newLocal(name string) int {
	g.open.locals = append(g.open.locals, name)
	return len(g.open.locals) - g.base.locals - 1
}
