package interp

import (
	"math"
	"math/big"
	"slices"
	"sync"

	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/object"
	"github.com/capy/capy/vm/internal/wtf8"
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
	sites    int32 // the number of attribute caches
	size     int   // in bytes
	counters []counter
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
	public      *opcodes.Code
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

var translators = sync.Pool{New: func() any { return new(translator) }}

// Load verifies a program and prepares it for any number of runs.
func Load(public *opcodes.Program) (*Program, error) { return load(public, nil, nil) }

// LoadShared is Load, but gives up if m's run ends first.
func (m *Machine) LoadShared(public *opcodes.Program) (*Program, error) {
	return load(public, &m.Thread, nil)
}

// LoadPrivate is Load for a program that only m will run. Its constants then
// count towards m's memory for as long as they live.
func (m *Machine) LoadPrivate(public *opcodes.Program) (*Program, error) {
	return load(public, &m.Thread, &m.Thread)
}

func load(public *opcodes.Program, clock, owner *object.Thread) (*Program, error) {
	const maxPooledInstructions = 1 << 12
	tr := translators.Get().(*translator)
	tr.clock = clock
	p, err := tr.translate(public)
	tr.clock = nil
	if cap(tr.out) <= maxPooledInstructions && cap(tr.labels) <= maxPooledInstructions {
		tr.program, tr.code = nil, nil
		translators.Put(tr)
	}
	if err != nil {
		return nil, err
	}
	return p, p.makeConstants(owner, p.internNames(owner != nil))
}

// internNames returns room for the string constants, from the same allocation.
// A private program's names are separate, since a global or an attribute can
// outlive the program, and must not keep the rest of it alive uncounted.
func (p *Program) internNames(isPrivate bool) (spare []object.Str) {
	strs := len(p.public.Names)
	for i := range p.public.Consts {
		if p.public.Consts[i].Kind == opcodes.ConstStr {
			strs++
		}
	}
	if !isPrivate {
		spare = make([]object.Str, strs)
	}
	p.names = make([]*object.Str, len(p.public.Names))
	for i, name := range p.public.Names {
		if name = wtf8.Repair(name); isPrivate {
			p.names[i] = object.NewName(name)
		} else {
			spare[0].InitShared(name)
			p.names[i], spare = &spare[0], spare[1:]
		}
	}
	if len(p.public.Signatures) > 0 {
		p.keywords = make([][]*object.Str, len(p.public.Signatures))
	}
	for i, signature := range p.public.Signatures {
		p.keywords[i] = make([]*object.Str, len(signature.Keywords))
		for j, name := range signature.Keywords {
			p.keywords[i][j] = p.names[name]
		}
	}
	p.size += 64*strs + len(p.public.Source)
	return spare
}

func (p *Program) makeConstants(owner *object.Thread, spare []object.Str) (err error) {
	p.consts = make([]value, len(p.public.Consts))
	for i := range p.public.Consts {
		switch c := &p.public.Consts[i]; {
		case c.Kind == opcodes.ConstStr && owner != nil:
			p.consts[i] = owner.NewStr(wtf8.Repair(c.Text))
		case c.Kind == opcodes.ConstStr && len(c.Text) == 1 && c.Text[0] < 0x80:
			p.consts[i] = object.ASCIIChar(c.Text[0])
		case c.Kind == opcodes.ConstStr:
			spare[0].InitShared(wtf8.Repair(c.Text))
			p.consts[i], spare = spare[0].Value(), spare[1:]
		case c.Kind == opcodes.ConstTuple || c.Kind == opcodes.ConstFrozenSet:
			if p.consts[i], err = p.containerConstant(c, owner); err != nil {
				return err
			}
		default:
			p.consts[i] = scalarConstant(c, owner)
		}
	}
	return nil
}

func (p *Program) containerConstant(c *opcodes.Const, owner *object.Thread) (value, error) {
	items := make([]value, 0, 8)
	for _, item := range c.Items {
		items = append(items, p.consts[item])
	}
	switch {
	case owner == nil && c.Kind == opcodes.ConstTuple:
		return object.InternTuple(items...), nil
	case owner == nil:
		return object.InternFrozenSet(slices.Clone(items)), nil
	case c.Kind == opcodes.ConstTuple:
		return owner.NewTuple(items...), nil
	}
	set, err := owner.Construct(object.FrozenSetType, []value{owner.NewTuple(items...)}, nil)
	return owner.Hold(set), err
}

func scalarConstant(c *opcodes.Const, owner *object.Thread) value {
	switch c.Kind {
	case opcodes.ConstEllipsis:
		return object.Ellipsis
	case opcodes.ConstBool:
		return object.Bool(c.Int != 0)
	case opcodes.ConstInt:
		return object.Int64(c.Int)
	case opcodes.ConstFloat:
		return object.Float(math.Float64frombits(uint64(c.Int)))
	case opcodes.ConstImaginary:
		return object.Freeze(object.Ref(&object.Complex{Number: complex(0, math.Float64frombits(uint64(c.Int)))}))
	case opcodes.ConstBytes:
		if owner != nil {
			return owner.NewBytes(c.Text)
		}
		return object.InternBytes(c.Text)
	case opcodes.ConstBigInt:
		n := new(big.Int).SetBytes([]byte(c.Text))
		if c.Int < 0 {
			n.Neg(n)
		}
		if owner != nil {
			return owner.NewBigInt(n)
		}
		return object.InternBigInt(n)
	}
	return object.None
}

// unit is a program as one machine runs it in one namespace.
type unit struct {
	object.Header
	consts    slots
	operands  []int32
	globals   []*global // for each name, linked on first use
	sites     []*cacheEntry
	program   *Program
	namespace *namespace
	main      Function
}

func (m *Machine) link(p *Program, ns *namespace) *unit {
	u := &unit{
		consts: slotsOf(p.consts), operands: p.operands, program: p, namespace: ns,
		globals: make([]*global, len(p.names)), sites: make([]*cacheEntry, p.sites),
	}
	u.main.InitKind(object.KindFunction)
	u.main.code, u.main.unit = &p.codes[0], u
	m.Charge(p.size)
	return u
}

func (*unit) Type() *object.Type { return object.ObjectType }

func (u *unit) Walk(w *object.Walker) {
	w.Bytes(u.program.size + 8*(len(u.globals)+len(u.sites)))
	w.Values(u.program.consts)
	object.Visit(w, u.namespace)
}

func (u *unit) name(index int32) *object.Str { return u.program.names[index] }
