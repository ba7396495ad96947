package regex

import (
	"math"

	"github.com/capy/capy/vm/internal/meter"
)

type opcode uint8

const (
	opMatch       opcode = iota
	opByte               // the byte char
	opText               // the bytes of text
	opSet                // one character of the set
	opRun                // min to max characters of the set, as many as can be
	opLazyRun            // the same, as few as can be
	opBackref            // what the group at reg matched
	opTextStart          // \A
	opTextEnd            // \Z
	opLineStart          // ^ in multiline mode
	opLineEnd            // $ in multiline mode
	opLastLineEnd        // $
	opBoundary           // \b, or \B if negated
	opBack               // step back min characters
	opJump               // go to target
	opSplit              // go to target, and on failure to other
	opCondition          // go to target unless the group at reg has matched
	opOpen               // start the group at reg
	opClose              // end the group at reg
	opLoopInit           // reset the count in reg and the last position after it
	opLoop               // go on into the body or leave to target, preferring the body
	opLazyLoop           // the same, preferring to leave
	opAtomic             // note the stack's height in reg
	opAtomicEnd          // drop the choices made since
	opLook               // opAtomic, and note the position too; target follows the look
	opLookEnd            // opAtomicEnd, and return to that position
	opNotLook            // opAtomic, and on failure go to target
	opNotLookEnd         // undo everything since, and fail
)

const (
	instSize  = 104
	tableSize = 256
)

// inst is one instruction. Registers 2n and 2n+1 hold the span of group n.
type inst struct {
	op      opcode
	char    byte
	fold    foldMode
	negated bool
	// possessive runs never give a character back. Nor need a settled run, if all
	// it took were single bytes: what follows cannot start with any of them.
	possessive, settled bool
	// leading marks a run that starts the pattern. If an attempt fails, so would
	// every other that starts inside what the run took.
	leading            bool
	target, other, reg int
	min, max           int
	text               string
	narrow             *byteTable // the set's members of one byte
	wide               *charSet   // the set, if it may have longer members
	// viable holds the bytes that can start what follows a run, or a split's
	// target; otherViable those that can start a split's other way.
	viable, otherViable *byteTable
}

// emitter turns a tree into instructions. Its first error sticks.
type emitter struct {
	meter  *meter.Meter
	prog   *Program
	code   []inst
	sets   []byteSet // for each instruction, narrow again
	tables map[byteSet]*byteTable
	err    error
}

func generate(m *meter.Meter, prog *Program, tree *node, hasReferences bool) error {
	e := emitter{meter: m, prog: prog, tables: map[byteSet]*byteTable{}}
	prog.registers = 2 * (prog.groups + 1)
	prog.minWidth = clampCount(tree.minWidth)
	e.node(tree)
	e.emit(inst{op: opMatch})
	if e.err == nil {
		e.optimize(hasReferences)
	}
	prog.code = e.code
	prog.size = cap(e.code)*instSize + len(e.tables)*tableSize + len(e.code)*nodeSize/2
	return e.err
}

func (e *emitter) charge(bytes int) {
	if e.err == nil {
		e.err = e.meter.Scratch(bytes)
	}
}

// emit appends an instruction and returns its address.
func (e *emitter) emit(in inst) int {
	e.charge(3 * instSize) // with room to grow, and its share of the analysis
	if e.err == nil && len(e.code) >= math.MaxInt32/4 {
		e.err = &Error{Kind: OverflowError, Msg: "regular expression code size limit exceeded", Pos: -1}
	}
	e.code, e.sets = append(e.code, in), append(e.sets, byteSet{})
	return len(e.code) - 1
}

func (e *emitter) emitWithSet(in inst, set *charSet) {
	bits := set.narrow(e.prog.bytes)
	e.meter.Spend(tableSize)
	in.narrow = e.table(bits)
	if !e.prog.bytes && set.mayBeWide() {
		in.wide = set
	}
	pc := e.emit(in)
	e.sets[pc] = bits
}

func (e *emitter) table(bits byteSet) *byteTable {
	t := e.tables[bits]
	if t == nil {
		e.charge(2 * tableSize)
		t = bits.table()
		e.tables[bits] = t
	}
	return t
}

// land makes the instruction at pc target the next one emitted.
func (e *emitter) land(pc int) { e.code[pc].target = len(e.code) }

func (e *emitter) newRegisters() int {
	e.prog.registers += 2
	return e.prog.registers - 2
}

// node emits n. The parser has bounded the depth of the tree.
func (e *emitter) node(n *node) {
	if e.err != nil {
		return
	}
	switch n.kind {
	case nodeSequence:
		e.sequence(n.subs)
	case nodeChar:
		e.sequence([]*node{n})
	case nodeSet:
		e.emitWithSet(inst{op: opSet}, n.set)
	case nodeAnchor:
		if n.op == opBoundary {
			e.emitWithSet(inst{op: opBoundary, negated: n.negated}, n.set)
		} else {
			e.emit(inst{op: n.op})
		}
	case nodeAlternation:
		e.alternation(n.subs)
	case nodeGroup:
		e.emit(inst{op: opOpen, reg: 2 * n.group})
		e.node(n.subs[0])
		e.emit(inst{op: opClose, reg: 2 * n.group})
	case nodeAtomic:
		reg := e.newRegisters()
		e.emit(inst{op: opAtomic, reg: reg})
		e.node(n.subs[0])
		e.emit(inst{op: opAtomicEnd, reg: reg})
	case nodeRepeat:
		e.repeat(n)
	case nodeLook:
		e.look(n)
	case nodeBackref:
		e.emit(inst{op: opBackref, reg: 2 * n.group, fold: n.fold})
	case nodeCondition:
		test := e.emit(inst{op: opCondition, reg: 2 * n.group})
		e.node(n.subs[0])
		skip := e.emit(inst{op: opJump})
		e.land(test)
		e.node(n.subs[1])
		e.land(skip)
	}
}

func (e *emitter) sequence(items []*node) {
	for len(items) > 0 && e.err == nil {
		var text []byte
		for ; len(items) > 0 && items[0].kind == nodeChar && len(text) < maxText; items = items[1:] {
			text = appendChar(text, items[0].char, e.prog.bytes)
		}
		switch len(text) {
		case 0:
			e.node(items[0])
			items = items[1:]
		case 1:
			e.emit(inst{op: opByte, char: text[0], text: string(text)})
		default:
			e.emit(inst{op: opText, char: text[0], text: string(text)})
		}
	}
}

func (e *emitter) alternation(branches []*node) {
	var exits []int
	for _, branch := range branches[:len(branches)-1] {
		if e.err != nil {
			return
		}
		split := e.emit(inst{op: opSplit})
		e.node(branch)
		exits = append(exits, e.emit(inst{op: opJump}))
		e.setChoice(split, split+1, len(e.code), greedy)
	}
	e.node(branches[len(branches)-1])
	for _, exit := range exits {
		e.land(exit)
	}
}

func (e *emitter) setChoice(split, enter, leave int, mode greed) {
	if mode == lazy {
		enter, leave = leave, enter
	}
	e.code[split].target, e.code[split].other = enter, leave
}

func (e *emitter) look(n *node) {
	begin, end := opLook, opLookEnd
	if n.negated {
		begin, end = opNotLook, opNotLookEnd
	}
	reg := e.newRegisters()
	start := e.emit(inst{op: begin, reg: reg})
	if n.behind {
		e.emit(inst{op: opBack, min: clampCount(n.subs[0].minWidth)})
	}
	e.node(n.subs[0])
	e.emit(inst{op: end, reg: reg})
	e.land(start)
}

func (e *emitter) repeat(n *node) {
	body := n.subs[0]
	switch set := body.asSet(); {
	case n.max == 0:
	case set != nil:
		in := inst{op: opRun, min: clampCount(n.min), max: clampCount(n.max)}
		in.possessive = n.greed == possessive || n.min == n.max
		if n.greed == lazy && !in.possessive {
			in.op = opLazyRun
		}
		e.emitWithSet(in, set)
	case n.greed == possessive:
		// Python commits to each iteration, not only to the whole.
		loop := *n
		loop.greed, loop.subs = greedy, []*node{{kind: nodeAtomic, subs: n.subs, minWidth: body.minWidth}}
		e.node(&node{kind: nodeAtomic, subs: []*node{&loop}})
	case n.min == 0 && n.max == 1:
		split := e.emit(inst{op: opSplit})
		e.node(body)
		e.setChoice(split, split+1, len(e.code), n.greed)
	case n.min <= 1 && n.max == unbounded && body.minWidth > 0:
		e.plainLoop(n)
	default:
		e.countedLoop(n)
	}
}

// plainLoop emits * or + round a body that always advances, and so needs no count.
func (e *emitter) plainLoop(n *node) {
	entry := len(e.code)
	if n.min == 0 {
		e.emit(inst{op: opSplit})
	}
	top := len(e.code)
	e.node(n.subs[0])
	again := e.emit(inst{op: opSplit})
	e.setChoice(again, top, again+1, n.greed)
	if n.min == 0 {
		e.setChoice(entry, top, again+1, n.greed)
	}
}

func (e *emitter) countedLoop(n *node) {
	in := inst{op: opLoop, reg: e.newRegisters(), min: clampCount(n.min), max: clampCount(n.max)}
	if n.greed == lazy {
		in.op = opLazyLoop
	}
	e.emit(inst{op: opLoopInit, reg: in.reg})
	loop := e.emit(in)
	e.node(n.subs[0])
	e.emit(inst{op: opJump, target: loop})
	e.land(loop)
}
