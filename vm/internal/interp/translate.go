package interp

import (
	"fmt"
	"slices"

	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/object"
)

// translator turns verified stack code into private instructions in one pass.
// It keeps a model of the stack in which a local or a constant is only noted
// when it is pushed, so that the instruction that pops it can name it directly.
type translator struct {
	program *Program
	// clock is the run that waits for the translation, or nil.
	clock    *object.Thread
	steps    uint
	out      []instr
	operands []int32
	starts   []int32 // where each code begins in out, followed by its handlers' targets

	code   *opcodes.Code
	pc     int
	base   int32 // the offset of the first stack slot
	labels []label
	jumps  []int32 // the instructions whose a is still a public index
	// loopSteps lists each opForLoop.
	loopSteps []int32

	// stack holds an operand for each entry: its own slot once it is stored there.
	stack []int32
	// deferredFrom is the lowest entry that may not be in its own slot.
	deferredFrom int
	live         uint32
	depth        int
	// producer is the last instruction if it computed the top entry, or -1.
	producer int
	// lastFence is where the last label is in out.
	lastFence int
	// expressions has a bit for each entry that is the only reference to a generator expression's function.
	expressions uint32

	// bound has a bit for each of the first locals that is surely bound here.
	bound, deletable uint64
	// accumulators likewise has a bit for each: see accumulate.go.
	accumulators uint64
	// unsound is set when a backward jump contradicts what its target assumed.
	unsound   bool
	ownsLoops bool
	counting  bool
	// expectsFinalizers asks for checkpoints, whatever is in the program.
	expectsFinalizers bool
	// expired is the expiredVariables of a code that gets checkpoints.
	expired map[int][]int32

	// lent is the storage of LoadOnce.
	lent storage
}

// label is what is known about the place before a public instruction.
type label struct {
	bound    uint64
	at       int32
	isTarget bool
	// isFence is set where a handler's range starts or ends, and at targets:
	// nothing is fused across it.
	isFence   bool
	hasSource bool
}

// maxDeferred bounds the entries that a store must search for its local.
const maxDeferred = 64

// translate fills p, whose instructions stay in tr's own buffers unless it is to outlive them.
func (tr *translator) translate(public *opcodes.Program, p *Program, outlives bool) error {
	p.public, p.codes = public, resized(p.codes, len(public.Codes))
	tr.program, tr.out, tr.operands, tr.starts = p, append(tr.out[:0], instr{}), tr.operands[:0], tr.starts[:0]
	err := opcodes.VerifyEach(public, func(i int, depths []int32, deepest int) error {
		if i == 0 { // the tables have passed by now
			p.hasCheckpoints = tr.expectsFinalizers || needsCheckpoints(public)
		}
		if err := tr.translateCode(&p.codes[i], &public.Codes[i], depths, deepest); err != nil {
			return err
		}
		if len(tr.out) > maxInstructions || len(public.Consts) > opcodes.MaxArg {
			return fmt.Errorf("invalid bytecode: more than %d instructions or constants", opcodes.MaxArg)
		}
		return nil
	})
	if err != nil {
		return err
	}
	// A spare instruction at each end keeps every neighbour inside the array.
	tr.out, tr.operands = append(tr.out, instr{}), append(tr.operands, 0)
	instructions := tr.out
	if p.operands = tr.operands; outlives {
		instructions, p.operands = slices.Clone(tr.out), slices.Clone(tr.operands)
	}
	p.instructions, p.size = instructions, len(instructions)*(int(instrSize)+24)+4*len(p.operands)+256*len(p.codes)
	starts := tr.starts
	for i := range p.codes {
		c := &p.codes[i]
		c.entry, starts = &instructions[starts[0]], starts[1:]
		if n := len(c.public.Handlers); n > 0 {
			c.handlers = make([]*instr, n)
			for j := range c.handlers {
				c.handlers[j] = &instructions[starts[j]]
			}
			starts = starts[n:]
		}
	}
	return nil
}

// maxInstructions keeps the byte length of any jump within int32.
const maxInstructions = 1<<26 - 1

func (tr *translator) translateCode(c *code, public *opcodes.Code, depths []int32, deepest int) error {
	tr.code, tr.base = public, int32(len(public.Locals))*slotSize
	// One slot more than the stack needs serves yield from and a generator's first send.
	*c = code{public: public, direct: -1, localBytes: tr.base, frameBytes: tr.base + int32(deepest+1)*slotSize}
	c.isResumable, c.hashesAt = public.Flags&(opcodes.Generator|opcodes.Coroutine) != 0, int32(len(tr.operands))
	for _, name := range public.Locals[:public.Positional+public.KeywordOnly] {
		tr.operands = append(tr.operands, int32(object.HashText(name)))
	}
	if public.Parameters() == public.Positional && !c.isResumable {
		c.direct = int32(public.Positional)
	}
	if tr.program.hasCheckpoints {
		tr.expired = expiredVariables(public)
	}
	c.cleansUp = c.isResumable && suspendsInBlock(public)
	start := len(tr.out)
	tr.deletable, tr.accumulators = 0, findAccumulators(tr.program.public, public.Instructions)
	if tr.pass(c, depths); tr.unsound {
		tr.out, tr.deletable = tr.out[:start], ^uint64(0)
		tr.pass(c, depths)
	}
	if tr.clock != nil && tr.clock.Aborted() != nil {
		return tr.clock.Aborted() // the pass may have stopped short of some jumps' targets
	}
	for _, at := range tr.jumps {
		in := &tr.out[at]
		in.a = (tr.labels[in.a].at - at) * instrSize
	}
	for _, at := range tr.loopSteps {
		in := &tr.out[at]
		in.flag = unpacksPair(in, &tr.out[at+in.a/instrSize], tr.base)
	}
	c.ownsLoops, c.onlyStores = tr.ownsLoops, object.FastPaths && onlyStores(c, tr.out[start:], tr.program.public.Consts)
	c.projects = projects(c, tr.out[start:])
	tr.starts = append(tr.starts, int32(start))
	for _, h := range public.Handlers {
		tr.starts = append(tr.starts, tr.labels[h.Target].at)
	}
	return nil
}

func (tr *translator) pass(c *code, depths []int32) {
	public := tr.code
	tr.findLabels()
	tr.pc, tr.jumps, tr.loopSteps, tr.unsound, tr.ownsLoops = 0, tr.jumps[:0], tr.loopSteps[:0], false, false
	tr.reset(0)
	tr.prologue(c)
	atEntry, handlers, fallsIn := tr.bound, public.Handlers, true
	for ; tr.pc < len(public.Instructions) && tr.proceed(); tr.pc++ {
		if depths[tr.pc] == opcodes.Unreachable {
			continue
		}
		tr.beginInstruction()
		if l := &tr.labels[tr.pc]; l.isFence {
			tr.placeLabel(l, fallsIn, int(depths[tr.pc]), atEntry)
			for len(handlers) > 0 && int(handlers[0].End) <= tr.pc {
				handlers = handlers[1:]
			}
			if len(handlers) > 0 && int(handlers[0].Start) <= tr.pc {
				tr.flowTo(int(handlers[0].Target))
			}
		}
		if tr.program.hasCheckpoints {
			tr.checkpoint()
		}
		if tr.counting {
			tr.count()
		}
		tr.instruction(public.Instructions[tr.pc])
		fallsIn = public.Instructions[tr.pc].Op().FallsThrough()
	}
}

// proceed counts an instruction, and reports whether the translation is still wanted.
func (tr *translator) proceed() bool {
	const pollInterval = 4096
	tr.steps++
	return tr.steps%pollInterval != 0 || tr.clock == nil || tr.clock.CheckClock() == nil
}

func (tr *translator) findLabels() {
	count := len(tr.code.Instructions) + 1
	tr.labels = slices.Grow(tr.labels[:0], count)[:count]
	clear(tr.labels)
	tr.labels[count-1].isFence = true
	for _, in := range tr.code.Instructions {
		if in.Op().Jumps() {
			tr.labels[in.Arg()].isTarget, tr.labels[in.Arg()].isFence = true, true
		} else if in.Op() == opcodes.DeleteFast {
			tr.deletable |= localBit(in.Arg())
		}
	}
	for _, h := range tr.code.Handlers {
		tr.labels[h.Start].isFence, tr.labels[h.End].isFence = true, true
		tr.labels[h.Target].isTarget, tr.labels[h.Target].isFence = true, true
	}
}

// localBit is zero for the locals that are too many to track, which are always checked.
func localBit(index int) uint64 { return 1 << uint(index) }

func (tr *translator) prologue(c *code) {
	public := tr.code
	tr.bound = localBit(public.Parameters()) - 1
	if c.isResumable {
		tr.emit(instr{op: opYield, a: tr.base})
	}
	if public.FreeCount > 0 {
		first := len(public.Locals) - public.FreeCount
		tr.emit(instr{op: opLoadClosure, a: int32(first) * slotSize})
		tr.bound |= ^(localBit(first) - 1)
	}
	tr.bound &^= tr.deletable
}

func (tr *translator) beginInstruction() {
	tr.depth = len(tr.stack)
	if tr.depth < liveBits {
		tr.live &= 1<<tr.depth - 1
	}
	if tr.deferredFrom = min(tr.deferredFrom, tr.depth); tr.depth-tr.deferredFrom > maxDeferred {
		tr.storeAll()
	}
}

// placeLabel joins the paths that meet here, with every entry in its own slot.
func (tr *translator) placeLabel(l *label, fallsIn bool, depth int, atEntry uint64) {
	switch {
	case fallsIn:
		tr.storeAll()
		if l.hasSource {
			tr.bound &= l.bound
		}
	case l.hasSource:
		tr.bound = l.bound
	default:
		tr.bound = atEntry
	}
	tr.reset(depth)
	l.at, l.bound, l.hasSource = int32(len(tr.out)), tr.bound, true
}

func (tr *translator) reset(depth int) {
	tr.stack = tr.stack[:min(tr.deferredFrom, len(tr.stack), depth)]
	if tr.pc == 0 {
		tr.stack = tr.stack[:0]
	}
	for len(tr.stack) < depth {
		tr.stack = append(tr.stack, tr.slot(len(tr.stack)))
	}
	tr.depth, tr.deferredFrom, tr.producer = depth, depth, -1
	tr.lastFence, tr.expressions = len(tr.out), 0
	tr.live = uint32(uint64(1)<<min(depth, liveBits) - 1)
}

// flowTo notes that control can pass from here to a public instruction.
func (tr *translator) flowTo(target int) {
	switch l := &tr.labels[target]; {
	case target <= tr.pc:
		tr.unsound = tr.unsound || l.bound&^tr.bound != 0
	case l.hasSource:
		l.bound &= tr.bound
	default:
		l.bound, l.hasSource = tr.bound, true
	}
}

func (tr *translator) emit(in instr) {
	in.origin, in.live, in.depth = int32(tr.pc), tr.live, uint8(min(tr.depth, saturatedDepth))
	if last := &tr.out[len(tr.out)-1]; last.op == opLiteral {
		last.flag = mayUseUnmade(in.op)
	}
	tr.out = append(tr.out, in)
	tr.producer = -1
}

// produce emits an instruction whose result is pushed. It must write r[a] last,
// and only on success, so that a store can redirect it to a local.
func (tr *translator) produce(in instr) {
	in.a = tr.slot(len(tr.stack))
	tr.emit(in)
	tr.pushStored(1)
	tr.producer = len(tr.out) - 1
}

// jump emits a jump for the public one at from. The stack must be stored.
func (tr *translator) jump(in instr, from, target int) {
	in.a, in.d = int32(target), int32(from+1-target)
	tr.jumps = append(tr.jumps, int32(len(tr.out)))
	tr.emit(in)
	tr.flowTo(target)
}

// peek returns the instruction that is ahead places on, if nothing but the one
// before it leads there.
func (tr *translator) peek(ahead int, want opcodes.Op) (arg int, ok bool) {
	if at := tr.pc + ahead; at < len(tr.code.Instructions) && !tr.labels[at].isFence && tr.mayFuse(want) {
		return tr.code.Instructions[at].Arg(), tr.code.Instructions[at].Op() == want
	}
	return 0, false
}

func (tr *translator) slot(entry int) int32 { return tr.base + int32(entry)*slotSize }

func (tr *translator) pushDeferred(operand int32) {
	tr.live &^= 1 << uint(len(tr.stack))
	tr.expressions &^= 1 << uint(len(tr.stack))
	tr.deferredFrom = min(tr.deferredFrom, len(tr.stack))
	tr.stack = append(tr.stack, operand)
}

func (tr *translator) pushStored(count int) {
	for range count {
		tr.live |= 1 << uint(len(tr.stack))
		tr.expressions &^= 1 << uint(len(tr.stack))
		tr.stack = append(tr.stack, tr.slot(len(tr.stack)))
	}
}

// pop returns the top entry as an operand, which may be a constant.
func (tr *translator) pop() int32 {
	top := tr.stack[len(tr.stack)-1]
	tr.stack = tr.stack[:len(tr.stack)-1]
	tr.share(top)
	return top
}

// popSlot is pop for an instruction that cannot name a constant.
func (tr *translator) popSlot() int32 {
	if top := len(tr.stack) - 1; tr.stack[top] < 0 {
		tr.store(top)
	}
	return tr.pop()
}

// popOperands moves the top count entries to the table of operands, and returns where.
func (tr *translator) popOperands(count int) int32 {
	at, from := len(tr.operands), len(tr.stack)-count
	for _, operand := range tr.stack[from:] {
		tr.share(operand)
		tr.operands = append(tr.operands, operand)
	}
	tr.stack = tr.stack[:from]
	return int32(at)
}

func (tr *translator) move(to, from int32) {
	if from < 0 {
		tr.emit(instr{op: opConst, a: to, b: from})
	} else if from != to {
		tr.emit(instr{op: opMove, a: to, b: from})
	}
}

// store puts an entry in its own slot.
func (tr *translator) store(entry int) {
	tr.share(tr.stack[entry])
	tr.move(tr.slot(entry), tr.stack[entry])
	tr.stack[entry] = tr.slot(entry)
	tr.live |= 1 << uint(entry)
}

func (tr *translator) storeAll() {
	for entry := tr.deferredFrom; entry < len(tr.stack); entry++ {
		tr.store(entry)
	}
	tr.deferredFrom = len(tr.stack)
}

// protect stores the entries that stand for a local which is about to change.
func (tr *translator) protect(local int32) {
	for entry := tr.deferredFrom; entry < len(tr.stack); entry++ {
		if tr.stack[entry] == local {
			tr.store(entry)
		}
	}
}

func (tr *translator) markBound(index int) { tr.bound |= localBit(index) &^ tr.deletable }
