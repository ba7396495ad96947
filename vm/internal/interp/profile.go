package interp

import (
	"slices"

	"github.com/capy/capy/opcodes"
)

// counter counts the runs of public instructions that always run together.
type counter struct {
	code       *opcodes.Code
	start, end int
	runs       int64
}

// LoadCounting is Load for a program that counts the public instructions it
// runs. The counts are in the program, so only one machine may run it.
func (m *Machine) LoadCounting(public *opcodes.Program) (*Program, error) {
	tr := translator{counting: true}
	return tr.load(public, new(storage), nil, &m.Thread)
}

// count emits what counts the current instruction. It shares the last counter
// when nothing was emitted in between, since then nothing can have raised or jumped.
func (tr *translator) count() {
	p := tr.program
	if last := tr.out[len(tr.out)-1]; last.op == opCount && !tr.labels[tr.pc].isFence {
		p.counters[last.c].end = tr.pc + 1
		return
	}
	tr.emit(instr{op: opCount, c: int32(len(p.counters))})
	p.counters = append(p.counters, counter{code: tr.code, start: tr.pc, end: tr.pc + 1})
}

// mayFuse reports whether an instruction can join the one before it. Counting
// keeps them apart, but GET_ITER is looked for only to learn who owns a generator.
func (tr *translator) mayFuse(next opcodes.Op) bool { return !tr.counting || next == opcodes.GetIter }

// ReportCounts calls report for each instruction that has run. The line is zero if it has none.
func (p *Program) ReportCounts(report func(op opcodes.Op, line int, count int64)) {
	starts := lineStarts(p.public.Source)
	for _, c := range p.counters {
		for pc := c.start; pc < c.end && c.runs > 0; pc++ {
			line := 0
			if len(c.code.Spans) > 0 {
				line, _ = slices.BinarySearch(starts, int(c.code.Spans[pc].Start)+1)
			}
			report(c.code.Instructions[pc].Op(), line, c.runs)
		}
	}
}

func lineStarts(source string) []int {
	starts := []int{0}
	for i := range len(source) {
		if source[i] == '\n' {
			starts = append(starts, i+1)
		}
	}
	return starts
}

func (m *Machine) count(f *frame, in *instr) (*instr, error) {
	f.unit.program.counters[in.c].runs++
	return in.next(), nil
}
