package interp

import (
	"slices"

	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/object"
)

// A limit is noticed only after the instruction that passed it, and an executor keeps
// what that instruction stored. So a program or an input must fit before anything is
// stored, or each step that is stopped could leave a little more behind.

// admit ends the run unless a program's code and constants fit beside what is kept.
// What its first statements let go of does not count, so a full executor can be emptied.
func (m *Machine) admit(main *Function) error {
	if !m.MayOverflow(0) {
		return nil
	}
	releases := m.openingReleases(main.unit.program)
	for _, r := range releases {
		// A name stays bound, for the statement that is about to delete it.
		if _, err := m.store(&m.globals, r.name, r.value.Or(object.None)); err != nil {
			return err
		}
	}
	m.Hold(main.Value())
	err := m.Fit(0)
	if err != nil {
		for _, r := range releases {
			_, _ = m.store(&m.globals, r.name, r.value) // the run has its error already
		}
	}
	return err
}

// release is a statement that gives a bound global a value that takes no memory, or Nil to delete it.
type release struct {
	name  *object.Str
	value value
}

// openingReleases returns the releases that p starts with. None of them can fail.
func (m *Machine) openingReleases(p *Program) (releases []release) {
	seen := map[*object.Str]bool{}
	var constant value
	for _, in := range p.codes[0].public.Instructions {
		switch op := in.Op(); {
		case op == opcodes.LoadConst && constant.IsNil() && p.consts[in.Arg()].IsImmediate():
			constant = p.consts[in.Arg()]
		case op == opcodes.Copy && in.Arg() == 1: // the last statement keeps its value
		case op == opcodes.DeleteGlobal && constant.IsNil(), op == opcodes.StoreGlobal && !constant.IsNil():
			name := p.names[in.Arg()]
			if seen[name] || m.globals.bound(name).IsNil() {
				return releases
			}
			releases = append(releases, release{name, constant})
			seen[name], constant = true, object.Nil
		default:
			return releases
		}
	}
	return releases
}

// admitGlobal ends the run unless a held value of the host's fits, with its name.
func (m *Machine) admitGlobal(name *object.Str, v value) error {
	size := globalSize + len(name.String())
	if !m.MayOverflow(size) || v.IsImmediate() && !m.globals.bound(name).IsNil() {
		return nil
	}
	return m.Fit(size)
}

// dropEmptySlots forgets the names that were deleted or never defined, which no
// script could free. An instruction that finds its slot empty looks the name up again.
func (ns *namespace) dropEmptySlots(t *object.Thread) {
	if !slices.ContainsFunc(ns.slots, func(g *global) bool { return g.value.IsNil() }) {
		return
	}
	ns.bindStarred(t)
	ns.slots = slices.DeleteFunc(ns.slots, func(g *global) bool {
		if !g.value.IsNil() {
			return false
		}
		g.name = nil
		return true
	})
	ns.index = nil // it may be far larger than is now needed
	ns.reindex(t)
}
