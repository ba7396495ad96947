package codegen

import (
	"github.com/capy/capy/compiler/internal/syntax"
	"github.com/capy/capy/opcodes"
)

// label is a place in the current code. They count from 1.
type label int32

type labelState struct {
	pc, depth int32
	// reached says that something reachable leads here.
	reached bool
}

// handler says where exceptions go. The zero value lets them leave the frame.
type handler struct {
	target label
	depth  int
}

func (g *Generator) pc() int { return len(g.open.instructions) - g.base.instructions }

func (g *Generator) emit(op opcodes.Op, arg int, at syntax.Span) {
	if g.unreachable {
		return
	}
	in := opcodes.Make(op, arg)
	g.open.instructions = append(g.open.instructions, in)
	g.open.spans = append(g.open.spans, opcodes.Span(at))
	pops, pushes := g.draft.Effect(in)
	g.depth += pushes - pops
	g.unreachable = !op.FallsThrough()
	if g.room--; g.room < 0 || g.depth >= opcodes.MaxFrame || arg > opcodes.MaxArg {
		g.job.TooComplex(at)
	}
}

// op emits an instruction that has no operand.
func (g *Generator) op(op opcodes.Op, at syntax.Span) { g.emit(op, 0, at) }

func (g *Generator) intrinsic(op opcodes.IntrinsicOp, at syntax.Span) {
	g.emit(opcodes.Intrinsic, int(op), at)
}

func (g *Generator) compare(op opcodes.CompareOp, at syntax.Span) {
	g.emit(opcodes.Compare, int(op), at)
}

func (g *Generator) returnNone(at syntax.Span) {
	if !g.unreachable {
		g.loadNone(at)
		g.op(opcodes.Return, at)
	}
}

// last returns the last n instructions if they always run together, and else nil.
func (g *Generator) last(n int) []opcodes.Instruction {
	if g.pc()-n < g.barrier {
		return nil
	}
	return g.open.instructions[len(g.open.instructions)-n:]
}

// retract takes back the last n instructions.
func (g *Generator) retract(n int) {
	n = len(g.open.instructions) - n
	g.open.instructions, g.open.spans = g.open.instructions[:n], g.open.spans[:n]
}

// newLabel returns a label that is one more than the one made before it.
func (g *Generator) newLabel() label {
	g.labels = append(g.labels, labelState{})
	return label(len(g.labels) - g.firstLabel)
}

func (g *Generator) label(l label) *labelState { return &g.labels[g.firstLabel+int(l)-1] }

func (g *Generator) reach(l label, depth int) {
	state := g.label(l)
	state.reached, state.depth = true, int32(depth)
}

func (g *Generator) jump(op opcodes.Op, to label, at syntax.Span) {
	if !g.unreachable {
		g.reach(to, g.depth+op.JumpEffect())
		g.emit(op, int(to), at)
	}
}

// bind puts a label here, after every jump to it has been emitted.
func (g *Generator) bind(l label) {
	state := g.label(l)
	if !state.reached {
		return
	}
	if last := g.last(1); last != nil && last[0] == opcodes.Make(opcodes.Jump, int(l)) {
		g.retract(1)
	}
	g.depth, g.unreachable = int(state.depth), false
	g.bindLoop(l)
}

// bindLoop puts a label here for jumps that come later.
func (g *Generator) bindLoop(l label) {
	g.barrier = g.pc()
	g.label(l).pc = int32(g.barrier)
}

// setHandler directs the exceptions of the instructions that follow, and returns the handler it replaces.
func (g *Generator) setHandler(h handler) (previous handler) {
	previous = g.handler
	if h == previous {
		return previous
	}
	pc := g.pc()
	if previous.target != 0 && pc > g.handlerStart {
		g.reach(previous.target, previous.depth+1)
		g.open.handlers = append(g.open.handlers, opcodes.Handler{
			Start: int32(g.handlerStart), End: int32(pc), Target: int32(previous.target), Depth: int32(previous.depth),
		})
	}
	g.handler, g.handlerStart, g.barrier = h, pc, pc
	return previous
}
