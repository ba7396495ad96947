package interp

import (
	"math"

	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/object"
)

// savedCode is the programs that a state's functions come from.
type savedCode struct {
	programs  []*savedProgram
	byProgram map[*Program]*savedProgram
	// units has one for each program and namespace, as in the run that was saved.
	units map[unitKey]*unit
	// byName finds the codes of a library.
	byName map[*Program]map[string][]*code
	// isAssumed has the codes of packages whose checksums have been described.
	isAssumed map[*opcodes.Code]bool
	// yields finds those of a code by their public offsets.
	yields map[*code]map[int]*instr
}

func newSavedCode() savedCode {
	return savedCode{
		byProgram: map[*Program]*savedProgram{}, units: map[unitKey]*unit{}, isAssumed: map[*opcodes.Code]bool{},
		byName: map[*Program]map[string][]*code{}, yields: map[*code]map[int]*instr{},
	}
}

type unitKey struct {
	program   *Program
	namespace *namespace
}

// savedProgram is the part of a program that something refers to.
type savedProgram struct {
	number  int
	program *Program
	// codes has the indexes of those that are referred to, and places where each is in the saved part.
	codes  []int
	places map[int]int
	// keepsTop is set if the top-level code can run again.
	keepsTop bool
}

// mention describes which program something comes from. p is nil when restoring.
func (sc *savedCode) mention(s *object.Snapshot, p *Program) *savedProgram {
	number := len(sc.programs)
	if known := sc.byProgram[p]; known != nil {
		number = known.number
	}
	if object.Within(s, &number, 0, len(sc.programs)); number == len(sc.programs) {
		s.Reserve(256)
		sc.programs = append(sc.programs, &savedProgram{number: number, program: p, places: map[int]int{}})
	}
	if p != nil {
		sc.byProgram[p] = sc.programs[number]
	}
	return sc.programs[number]
}

// place returns where a code will be in the saved part.
func (sp *savedProgram) place(index int) int {
	if index == 0 {
		sp.keepsTop = true
	} else if sp.places[index] == 0 {
		sp.codes = append(sp.codes, index)
		sp.places[index] = len(sp.codes)
	}
	return sp.places[index]
}

func (sc *savedCode) link(m *Machine, p *Program, ns *namespace) *unit {
	key := unitKey{p, ns}
	if sc.units[key] == nil {
		sc.units[key] = m.link(p, ns)
	}
	return sc.units[key]
}

// named returns the codes of a library that have a qualified name.
func (sc *savedCode) named(p *Program, name string) []*code {
	if sc.byName[p] == nil {
		sc.byName[p] = map[string][]*code{}
		for i := 1; i < len(p.codes); i++ {
			c := &p.codes[i]
			sc.byName[p][c.public.QualifiedName] = append(sc.byName[p][c.public.QualifiedName], c)
		}
	}
	return sc.byName[p][name]
}

func (st *setting) DescribeCode(s *object.Snapshot) {
	for _, sp := range st.programs {
		public, hasCheckpoints := &opcodes.Program{}, false
		var whole *opcodes.Program
		var consts []value
		if p := sp.program; p != nil {
			var origins []int
			public, origins = p.public.Extract(sp.codes, sp.keepsTop)
			for _, origin := range origins {
				consts = append(consts, p.consts[origin])
			}
			whole, hasCheckpoints = p.public, p.hasCheckpoints
		}
		source := s.Source(whole)
		s.Flags(&hasCheckpoints)
		// The constants are objects like any other, so that each stays the very object that a variable may have.
		s.Values("", &consts, object.Required)
		describeTables(s, public)
		s.Then(object.Loading, func() {
			public.Filename, public.Source, public.Consts = source.Program.Filename, source.Program.Source, publicConstants(s, consts)
			st.m.finalizer.isExpected = hasCheckpoints
			p, err := st.m.LoadPrivate(public)
			if err != nil {
				s.Refuse("its code is refused: %v", err)
			}
			copy(p.consts, consts)
			sp.program = p
		})
	}
}

func describeTables(s *object.Snapshot, p *opcodes.Program) {
	texts := func(p *[]string) { object.Each(s, p, func(text *string) { s.Texts(text) }) }
	texts(&p.Names)
	object.Each(s, &p.Signatures, func(signature *opcodes.Signature) {
		s.Counts(&signature.Positional)
		object.Each(s, &signature.Keywords, func(name *int32) { object.Numbers(s, name) })
	})
	object.Each(s, &p.Codes, func(c *opcodes.Code) {
		s.Texts(&c.Name, &c.QualifiedName, &c.Doc)
		object.Numbers(s, &c.Start)
		object.Numbers(s, &c.Flags)
		s.Counts(&c.Positional, &c.PositionalOnly, &c.KeywordOnly, &c.FreeCount)
		texts(&c.Locals)
		object.Each(s, &c.Instructions, func(in *opcodes.Instruction) { object.Numbers(s, in) })
		s.Reserve(len(c.Instructions) * int(instrSize))
		object.Each(s, &c.Spans, func(span *opcodes.Span) { object.Numbers(s, &span.Start, &span.End) })
		object.Each(s, &c.Handlers, func(h *opcodes.Handler) { object.Numbers(s, &h.Start, &h.End, &h.Target, &h.Depth) })
	})
}

// publicConstants is the inverse of makeConstants.
func publicConstants(s *object.Snapshot, values []value) []opcodes.Const {
	s.Reserve(64 * len(values))
	consts, indexes := make([]opcodes.Const, len(values)), map[value]int32{}
	for i, v := range values {
		c := &consts[i]
		add := func(item value) error {
			index, isEarlier := indexes[item]
			s.Require(isEarlier)
			c.Items = append(c.Items, index)
			return nil
		}
		switch o := v.Object().(type) {
		case nil:
			*c = immediateConstant(v)
		case *object.Str:
			c.Kind, c.Text = opcodes.ConstStr, o.String()
		case *object.Bytes:
			c.Kind, c.Text = opcodes.ConstBytes, o.Data()
		case *object.BigInt:
			c.Kind, c.Text, c.Int = opcodes.ConstBigInt, string(v.AsBigInt().Bytes()), int64(v.AsBigInt().Sign())
		case *object.Complex:
			c.Kind, c.Int = opcodes.ConstImaginary, int64(math.Float64bits(imag(o.Number)))
		case *object.Tuple:
			c.Kind = opcodes.ConstTuple
			s.Must(s.T.Iterate(v, add))
		case *object.Set:
			c.Kind = opcodes.ConstFrozenSet
			s.Require(o.Type() == object.FrozenSetType)
			s.Must(s.T.Iterate(v, add))
		default:
			c.Kind = opcodes.ConstEllipsis
			s.Require(v == object.Ellipsis)
		}
		indexes[v] = int32(i)
	}
	return consts
}

func immediateConstant(v value) opcodes.Const {
	switch v.Kind() {
	case object.KindInt:
		return opcodes.Const{Kind: opcodes.ConstInt, Int: v.Int64()}
	case object.KindBool:
		return opcodes.Const{Kind: opcodes.ConstBool, Int: v.Int64()}
	case object.KindFloat:
		return opcodes.Const{Kind: opcodes.ConstFloat, Int: int64(math.Float64bits(v.Float()))}
	}
	return opcodes.Const{Kind: opcodes.ConstNone}
}

func (*compiled) IsLike(object.Object) bool { return false }

func (c *compiled) Describe(s *object.Snapshot) {
	if !s.IsListing() {
		sp := settingOf(s).mention(s, c.program)
		sp.keepsTop = true
		s.Then(object.Linking, func() { c.program = sp.program })
	}
}
