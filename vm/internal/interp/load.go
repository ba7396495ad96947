package interp

import (
	"math"
	"math/big"
	"slices"
	"sync"

	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/object"
)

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

// LoadOnce is LoadShared for a program that is run once, by m, and then
// forgotten. It lives in memory that m's Close hands on to the next such program.
func (m *Machine) LoadOnce(public *opcodes.Program) (*Program, error) {
	m.lender = translators.Get().(*translator)
	return m.lender.load(public, &m.lender.lent, &m.Thread, nil)
}

// storage holds the tables of a program.
type storage struct {
	program Program
	strs    []object.Str
}

// resized returns n elements, in table's memory if that has the room. They must all be set.
func resized[T any](table []T, n int) []T {
	if n <= cap(table) {
		return table[:n]
	}
	return make([]T, n)
}

func load(public *opcodes.Program, clock, owner *object.Thread) (*Program, error) {
	tr := translators.Get().(*translator)
	defer tr.release()
	return tr.load(public, new(storage), clock, owner)
}

func (tr *translator) load(public *opcodes.Program, into *storage, clock, owner *object.Thread) (*Program, error) {
	p := &into.program
	tr.clock, tr.steps, tr.expectsFinalizers = clock, 0, owner != nil && machineOf(owner).finalizer.isExpected
	if err := tr.translate(public, p, into != &tr.lent); err != nil {
		return nil, err
	}
	return p, p.makeConstants(owner, into.internNames(owner != nil))
}

// release puts tr back in its pool, unless it has grown large, and lets go of the program.
func (tr *translator) release() {
	const maxPooled = 1 << 12
	p := &tr.lent.program
	if max(cap(tr.out), cap(tr.labels), cap(tr.operands), cap(tr.lent.strs), cap(p.consts)) > maxPooled {
		return
	}
	clear(tr.lent.strs)
	clear(p.consts)
	clear(p.codes)
	*p = Program{codes: p.codes[:0], consts: p.consts[:0], names: p.names[:0]}
	tr.lent.strs, tr.program, tr.code, tr.clock = tr.lent.strs[:0], nil, nil, nil
	translators.Put(tr)
}

// internNames returns room for the string constants, from the same allocation.
// A private program's names are separate, since a global or an attribute can
// outlive the program, and must not keep the rest of it alive uncounted.
func (s *storage) internNames(isPrivate bool) (spare []object.Str) {
	p := &s.program
	strs := len(p.public.Names)
	for i := range p.public.Consts {
		if p.public.Consts[i].Kind == opcodes.ConstStr {
			strs++
		}
	}
	if !isPrivate {
		s.strs = resized(s.strs, strs)
		spare = s.strs
	}
	p.names = resized(p.names, len(p.public.Names))
	for i, name := range p.public.Names {
		if isPrivate {
			p.names[i] = object.NewName(wtf8.Repair(name))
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
	if isPrivate {
		p.size += textSize(p.public)
	}
	return spare
}

// textSize returns the bytes of the texts that a private program keeps beside its source.
// Escapes, mangling and qualifying each make a text that is no part of that.
func textSize(public *opcodes.Program) (size int) {
	for _, name := range public.Names {
		size += 2 * len(name) // the program has a copy
	}
	for i := range public.Consts {
		size += len(public.Consts[i].Text)
	}
	for i := range public.Codes {
		c := &public.Codes[i]
		size += len(c.Name) + len(c.QualifiedName) + len(c.Doc)
		for _, local := range c.Locals {
			size += len(local)
		}
	}
	return size
}

func (p *Program) makeConstants(owner *object.Thread, spare []object.Str) (err error) {
	p.consts = resized(p.consts, len(p.public.Consts))
	for i := range p.public.Consts {
		switch c := &p.public.Consts[i]; {
		case c.Kind == opcodes.ConstStr && owner != nil:
			p.consts[i] = owner.NewStr(wtf8.Repair(c.Text))
		case c.Kind == opcodes.ConstStr && len(c.Text) == 1 && c.Text[0] < 0x80:
			p.consts[i] = object.ASCIIChar(c.Text[0])
		case c.Kind == opcodes.ConstStr:
			spare[0].InitShared(c.Text)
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
