package interp

import (
	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/object"
)

// Program is verified bytecode in the form that the dispatch loop runs. It is
// immutable: whatever changes during a run is in a unit.
type Program struct {
	public   *opcodes.Program
	codes    []code
	consts   []value
	names    []*object.Str
	keywords [][]*object.Str // for each signature
	operands []int32
	// instructions has those of all the codes.
	instructions []instr
	sites        int32 // the number of attribute caches
	size         int   // in bytes
	counters     []counter
	// checkpoints counts those of a program that hasCheckpoints.
	checkpoints    int32
	hasCheckpoints bool
}

// code is one function's instructions.
type code struct {
	entry *instr
	// direct is the number of parameters if they are all positional and a call
	// needs only a frame, and otherwise -1.
	direct int32
	// localBytes and frameBytes are the sizes of the locals and of the whole frame.
	localBytes, frameBytes int32
	// hashesAt is where the table of operands has the hashes of the parameters' names.
	hashesAt    int32
	ownsLoops   bool
	isResumable bool
	// cleansUp is set for resumable code that can be suspended inside a try or a with.
	cleansUp bool
	// onlyStores is set for an __init__ that needs no frame: see construct.go.
	onlyStores bool
	// projects is set for a callback that needs no frame: see items.go.
	projects bool
	public   *opcodes.Code
	// handlers holds the target of each of the public code's handlers.
	handlers []*instr
}

// publicIndex returns the public instruction that stands for in in handlers and tracebacks.
func (c *code) publicIndex(in *instr) int32 {
	if public := c.public.Instructions[in.origin]; in.op == opForLoop && public.Op() == opcodes.Jump {
		return int32(public.Arg())
	}
	return in.origin
}

// handlerAt returns the index of the handler that covers in, or -1.
func (c *code) handlerAt(in *instr) int {
	handlers := c.public.Handlers
	if len(handlers) == 0 {
		return -1
	}
	pc := c.publicIndex(in)
	for low, high := 0, len(handlers); low < high; {
		switch middle := (low + high) >> 1; {
		case handlers[middle].End <= pc:
			low = middle + 1
		case handlers[middle].Start > pc:
			high = middle
		default:
			return middle
		}
	}
	return -1
}

// Bytecode returns what p was loaded from.
func (p *Program) Bytecode() *opcodes.Program { return p.public }

// unit is a program as one machine runs it in one namespace.
type unit struct {
	object.Header
	consts   slots
	operands []int32
	globals  []*global // for each name, linked on first use
	sites    []*cacheEntry
	// handlers, if it is not nil, starts one for each instruction from firstAddress on: see sites.go.
	handlers     *handler
	firstAddress uintptr
	program      *Program
	namespace    *namespace
	main         Function
	// searched has the spare steps that each checkpoint has taken.
	searched []int32
}

func (m *Machine) link(p *Program, ns *namespace) *unit {
	var u *unit
	if first := &m.firstUnit; m.isSingleUse && first.program == nil {
		u = &first.unit
		u.globals, u.sites = resized(first.globalRoom[:], len(p.names)), resized(first.siteRoom[:], int(p.sites))
	} else {
		u = &unit{globals: make([]*global, len(p.names)), sites: make([]*cacheEntry, p.sites)}
	}
	u.consts, u.operands, u.program, u.namespace = slotsOf(p.consts), p.operands, p, ns
	u.main.InitKind(object.KindFunction)
	u.main.code, u.main.unit = &p.codes[0], u
	if p.hasCheckpoints {
		u.searched = make([]int32, p.checkpoints)
		m.finalizer.isExpected = m.finalizer.isExpected || ns.library == nil // importing a library slows no later program
	}
	m.Charge(p.size)
	return u
}

// UseOnce tells m that it will be closed after one step. Its first program may
// then be linked inside it, which would keep that program for an executor's whole life.
func (m *Machine) UseOnce() { m.isSingleUse = true }

// IsUsedOnce reports whether t's machine is for a single run, rather than for an executor's steps.
func IsUsedOnce(t *object.Thread) bool { return machineOf(t).isSingleUse }

func (m *Machine) forgetFirstUnit() {
	if first := &m.firstUnit; first.program != nil {
		clear(first.globals)
		first.unit = unit{} // InvalidateCaches has emptied its sites
	}
	m.isSingleUse = false
}

func (*unit) Type() *object.Type { return object.ObjectType }

func (u *unit) Walk(w *object.Walker) {
	w.Bytes(u.program.size + 8*(len(u.globals)+len(u.sites)))
	if u.handlers != nil {
		w.Bytes(8 * len(u.program.instructions))
	}
	w.Values(u.program.consts)
	object.Visit(w, u.namespace)
}

// ReportsAll makes it an [object.Accountable].
func (*unit) ReportsAll() bool { return true }

func (u *unit) name(index int32) *object.Str { return u.program.names[index] }
