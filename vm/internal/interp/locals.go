package interp

import (
	"slices"
	"strings"

	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/object"
)

// Locals returns the running frame's names: its namespace if it has one, and
// otherwise, or inside a comprehension, a snapshot.
func (m *Machine) Locals() (value, error) {
	f := m.frame
	if f.function == nil || m.isCalledBackByLibrary() {
		return m.NewDict().Value(), nil
	}
	public, isTop, inner := f.function.code.public, f.function == &f.unit.main, m.comprehensionVariables()
	switch {
	case len(inner) > 0:
	case public.Flags&opcodes.ClassBody != 0 && public.Positional > 0, isTop && public.Positional > 0:
		return contentOf(*f.slots.at(0)).Or(object.None), nil
	case isTop:
		return f.unit.namespace.snapshot(m)
	}
	locals := m.NewDict()
	show := func(i int, name string) {
		if content := contentOf(*f.slots.at(int32(i) * slotSize)); !content.IsNil() && name != "" && !isHidden(name) {
			locals.SetStr(&m.Thread, m.NewStr(name).ExactStr(), content)
		}
	}
	for i, name := range public.Locals {
		show(i, name)
	}
	for _, i := range inner {
		show(i, public.Locals[i][1:])
	}
	return locals.Value(), m.Tick(8 * len(public.Locals))
}

func isHidden(local string) bool { return strings.HasPrefix(local, ".") }

// comprehensionVariables returns the locals of the comprehensions that the running
// frame is in, outermost first. They are the hidden targets of the loops around
// its instruction. Reading them off the code leaves comprehensions nothing to unbind.
func (m *Machine) comprehensionVariables() (locals []int) {
	f := m.frame
	c := f.function.code
	m.Spend(len(c.public.Locals) >> 2)
	if !slices.ContainsFunc(c.public.Locals, isHidden) {
		return nil
	}
	instructions, pc := c.public.Instructions, int(f.pc.origin)
	m.Spend((len(instructions) - pc) >> 2)
	var heads []int
	for _, in := range instructions[pc:] {
		if in.Op() == opcodes.Jump && in.Arg() < pc {
			heads = append(heads, in.Arg())
		}
	}
	slices.Sort(heads)
	for _, head := range slices.Compact(heads) {
		locals = appendHiddenTargets(locals, c.public, instructions[head:pc])
	}
	return locals
}

// appendHiddenTargets appends the hidden locals that the loop at the start of body assigns.
func appendHiddenTargets(locals []int, public *opcodes.Code, body []opcodes.Instruction) []int {
	switch {
	case body[0].Op() == opcodes.ForIter:
		body = body[1:]
	case body[0].Op() == opcodes.GetANext && len(body) > 1:
		body = body[2:]
	default:
		return locals
	}
	for _, in := range body {
		switch in.Op() {
		case opcodes.Unpack, opcodes.UnpackStar:
		case opcodes.StoreFast, opcodes.StoreCell:
			if isHidden(public.Locals[in.Arg()]) {
				locals = append(locals, in.Arg())
			}
		default:
			return locals
		}
	}
	return locals
}
