package interp

import (
	"fmt"
	"hash/crc32"
	"io"
	"slices"
	"strings"

	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/object"
)

// IsLike holds for functions that one statement has made.
func (function *Function) IsLike(other object.Object) bool {
	theirs := other.(*Function)
	own, their := function.unit.program, theirs.unit.program
	return function.code == theirs.code || own.public.Source == their.public.Source && len(own.codes) == len(their.codes) &&
		own.indexOf(function.code) == their.indexOf(theirs.code)
}

// Describe gives the code, the globals, the closure and the attributes.
func (function *Function) Describe(s *object.Snapshot) {
	if !s.IsChange() {
		function.describeCode(s)
	}
	s.Values("__closure__", &function.closure, object.Fixed)
	s.Values("__defaults__", &function.defaults, object.Required)
	s.Attrs(&function.Attrs)
	s.Then(object.Linking, func() {
		public := function.code.public
		s.Require(len(function.closure) == public.FreeCount && len(function.defaults) <= public.Positional)
	})
	if !s.Flag(function.details != nil) {
		function.details = nil
		return
	}
	d := function.detailed(s.T)
	if object.Pointer(s, "__kwdefaults__", &d.keywordDefaults, object.Optional); s.IsRestoring() {
		d.keywordValues = nil
	}
	s.Optional("<annotations>", &d.annotator)
	s.Optional("__annotate__", &d.annotate)
	s.Optional("__annotations__", &d.annotations)
	s.Optional("__name__", &d.name)
	s.Optional("__qualname__", &d.qualifiedName)
	s.Optional("__doc__", &d.doc)
	s.Optional("__module__", &d.module)
	s.Optional("__type_params__", &d.typeParams)
	s.Flags(&d.actsAsCoroutine)
	s.Expect(d.name, object.StrType)
	s.Expect(d.qualifiedName, object.StrType)
}

// describeCode gives a script's code by its place among the saved programs. A library's is
// given by name and comes from the library, so no saved code is ever trusted.
func (function *Function) describeCode(s *object.Snapshot) {
	st := settingOf(s)
	var ns *namespace
	var program *Program
	if function.unit != nil {
		ns, program = function.unit.namespace, function.unit.program
	}
	if object.Pointer(s, "__globals__", &ns, object.Fixed|object.Inner); s.IsListing() {
		return
	}
	if ns.library != nil {
		function.describeLibraryCode(s, ns, program)
		return
	}
	sp, place := st.mention(s, program), 0
	if program != nil {
		place = sp.place(program.indexOf(function.code))
	}
	s.Counts(&place)
	s.Then(object.Linking, func() {
		s.Require(place < len(sp.program.codes))
		function.code, function.unit = &sp.program.codes[place], st.link(st.m, sp.program, ns)
		if public := function.code.public; public.Flags&opcodes.InClassBody == 0 {
			function.GuardName(public.Name)
		}
	})
}

func (function *Function) describeLibraryCode(s *object.Snapshot, ns *namespace, program *Program) {
	st := settingOf(s)
	var name, free string
	var ordinal int
	if program != nil {
		name, free = function.code.public.QualifiedName, strings.Join(freeNames(function.code.public), " ")
		ordinal = slices.Index(st.named(program, name), function.code)
	}
	s.Texts(&name, &free)
	if s.Counts(&ordinal); !s.IsRestoring() {
		function.assumeCode(s)
		return
	}
	source := ns.library.source
	program = source.compiled.Load()
	codes := st.named(program, name)
	var captured []string
	if ordinal < len(codes) && free != "" {
		captured = strings.SplitN(free, " ", codes[ordinal].public.FreeCount+1)
	}
	if ordinal >= len(codes) || !slices.Equal(sortedFreeNames(codes[ordinal].public), slices.Sorted(slices.Values(captured))) {
		s.Refuse("it has a function of %s.%s, which is different in this runtime", source.Name, name)
	}
	function.code, function.unit = codes[ordinal], st.link(st.m, program, ns)
	function.assumeCode(s)
	// The order of a closure is that of first use, which any edit can change.
	s.Then(object.Linking, func() {
		s.Require(len(function.closure) == len(captured))
		cells := slices.Clone(function.closure)
		for i, name := range freeNames(function.code.public) {
			function.closure[i] = cells[slices.Index(captured, name)]
		}
	})
}

// assumeCode is for a function that a package has made since its import. Its defaults go by position, and so does its code among its namesakes.
func (function *Function) assumeCode(s *object.Snapshot) {
	public, source := function.code.public, function.unit.namespace.library.source
	if source.IsEmbedded || settingOf(s).isAssumed[public] {
		return
	}
	settingOf(s).isAssumed[public] = true
	if !s.Assume(func(out io.Writer) {
		_, _ = fmt.Fprintln(out, public.Positional, public.Locals[:public.Parameters()])
		function.WriteIdentity(out, s.Setting)
	}) {
		s.RefuseUpgrade("it has a function of %s.%s", source.Name, public.QualifiedName)
	}
}

// WriteIdentity writes the qualified name, and the text of the body if another function has that name too.
func (function *Function) WriteIdentity(out io.Writer, st object.Setting) {
	public, program := function.code.public, function.unit.program
	if _, _ = fmt.Fprintln(out, public.QualifiedName); len(st.(*setting).named(program, public.QualifiedName)) > 1 {
		for _, span := range public.Spans {
			_, _ = io.WriteString(out, program.public.Source[span.Start:span.End])
		}
	}
}

// suspension finishes a yield, at which the whole stack is in its slots. A restored frame may hold anything, so nothing
// more is assumed of the stack after it, and the locals that are taken to be bound are noted in c and d.
func (tr *translator) suspension(yield instr) instr {
	tr.expressions, yield.c, yield.d = 0, int32(tr.bound), int32(tr.bound>>32)
	return yield
}

// yieldAt returns the instruction at which a frame waits that is suspended at a public one, or nil.
func (sc *savedCode) yieldAt(p *Program, c *code, offset int) *instr {
	if sc.yields[c] == nil {
		sc.yields[c] = map[int]*instr{}
		var end *instr // the last code ends at a spare instruction
		if next := p.indexOf(c) + 1; next < len(p.codes) {
			end = p.codes[next].entry
		}
		for in := c.entry.next(); in != end && *in != (instr{}); in = in.next() {
			if in.op == opYield {
				sc.yields[c][int(in.origin)] = in
			}
		}
	}
	return sc.yields[c][offset]
}

// fingerprint tells whether a library's code is still that in which a frame was suspended.
func fingerprint(c *opcodes.Code) uint32 {
	sum := crc32.NewIEEE()
	_, _ = fmt.Fprint(sum, c.Locals)
	for _, in := range c.Instructions {
		_, _ = sum.Write([]byte{byte(in.Op())})
	}
	return sum.Sum32()
}

// IsLike is false, since a frame cannot be changed in place.
func (*Generator) IsLike(object.Object) bool { return false }

// Describe gives the offset of the public instruction at which the frame waits, its locals and its public stack.
func (g *Generator) Describe(s *object.Snapshot) {
	object.Pointer(s, "<function>", &g.function, object.Fixed|object.Inner)
	object.OneOf(s, &g.state, created, suspended, finished)
	s.Flags(&g.isOwned, &g.isStepping, &g.isWatched)
	s.Then(object.Remaking, func() { s.Require(g.function.code.isResumable) })
	if g.state == finished {
		return
	}
	var locals, stack []value
	var offset int
	var sum uint32
	if !s.IsRestoring() {
		c := g.function.code
		if g.pc.depth == saturatedDepth {
			s.Refuse("it waits in an expression that is too long")
		}
		offset, locals, stack = int(g.pc.origin), g.slots.view(0, c.localBytes/slotSize), g.slots.view(c.localBytes, max(int32(g.pc.depth)-1, 0))
		if g.state == created {
			locals = locals[:c.public.Parameters()]
		}
		if g.function.unit.namespace.library != nil {
			sum = fingerprint(c.public)
		}
	}
	s.Counts(&offset)
	object.Numbers(s, &sum)
	index := 0
	object.Each(s, &locals, func(local *value) {
		name := ""
		if s.IsListing() {
			name = "<locals>." + strings.TrimPrefix(g.function.code.public.Locals[index], ".")
		}
		s.Optional(name, local)
		index++
	})
	s.Values("<stack>", &stack, object.Required)
	object.Pointer(s, "<handled>", &g.handled, object.Optional)
	s.Then(object.Remaking, func() {
		if l := g.function.unit.namespace.library; l != nil && sum != fingerprint(g.function.code.public) {
			s.Refuse("it waits in %s.%s, which is different in this runtime", l.source.Name, g.function.code.public.QualifiedName)
		}
		g.restoreFrame(s, offset, locals, stack)
	})
}

func (g *Generator) restoreFrame(s *object.Snapshot, offset int, locals, stack []value) {
	c := g.function.code
	if g.pc = c.entry; g.state == created {
		s.Require(len(locals) == c.public.Parameters() && len(stack) == 0 && !slices.Contains(locals, object.Nil))
	} else {
		g.pc = settingOf(s).yieldAt(g.function.unit.program, c, offset)
		s.Require(g.pc != nil && g.pc.depth != saturatedDepth && len(stack) == int(g.pc.depth)-1 && len(locals) == len(c.public.Locals))
		bound := uint64(uint32(g.pc.c)) | uint64(g.pc.d)<<32
		for i, local := range locals {
			s.Require(!local.IsNil() || bound&localBit(i) == 0)
		}
	}
	s.Reserve(int(c.frameBytes))
	slots := make([]value, c.frameBytes/slotSize)
	copy(slots, locals)
	copy(slots[c.localBytes/slotSize:], stack)
	g.slots = slotsOf(slots)
}

func (c *coroutineWrapper) Describe(s *object.Snapshot) {
	object.Pointer(s, "<coroutine>", &c.coroutine, object.Fixed)
}

func (step *asyncStep) Describe(s *object.Snapshot) {
	object.Pointer(s, "<generator>", &step.generator, object.Fixed)
	object.Pointer(s, "<thrown>", &step.thrown, object.Optional)
	s.Optional("<sent>", &step.sent)
	s.Flags(&step.closes, &step.started, &step.isOver)
	s.Require(step.thrown != nil || !step.sent.IsNil())
	s.Check(func() bool { return step.generator.Type() == AsyncGeneratorType })
}

func (c *functionCode) Describe(s *object.Snapshot) {
	object.Pointer(s, "<function>", &c.function, object.Fixed|object.Inner)
}

func (view *cellView) Describe(s *object.Snapshot) {
	s.Link("", &view.cell, object.Optional|object.Fixed)
}

func (pending *exitMethod) Describe(s *object.Snapshot) {
	s.Value("__exit__", &pending.method)
	s.Value("<manager>", &pending.manager)
}
