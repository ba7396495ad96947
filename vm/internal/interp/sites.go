package interp

import "github.com/capy/capy/vm/internal/object"

// An instruction nearly always meets the same types each time. So once a run has been going for a
// while, each instruction of a program gets a handler of its own. That starts as the general one for
// its operation, which replaces itself with a direct one for the types that it finds. A direct
// handler tests those types, and hands anything else back to the general one.

// handlerFor returns the handler that runs in.
func (m *Machine) handlerFor(u *unit, in *instr) handler {
	if u.handlers != nil {
		return *u.ownHandler(in)
	}
	return m.handlers[in.op]
}

// giveOwnHandlers waits for the meter's first poll, so that a short run pays nothing for the table.
func (m *Machine) giveOwnHandlers(u *unit) {
	if !object.FastPaths || u.handlers != nil {
		return
	}
	instructions := u.program.instructions
	m.Charge(8 * len(instructions))
	m.Spend(len(instructions) >> 2)
	handlers := make([]handler, len(instructions))
	for i := range instructions {
		handlers[i] = m.handlers[instructions[i].op]
	}
	u.handlers, u.firstAddress = &handlers[0], instructions[0].address()
}

// learn runs in with a direct handler, and keeps that for the next time.
func (m *Machine) learn(f *frame, in *instr, direct handler) (*instr, error) {
	if f.unit.handlers != nil {
		*f.unit.ownHandler(in) = direct
	}
	return direct(m, f, in)
}

// unlearn is for a direct handler that meets other types.
func (m *Machine) unlearn(f *frame, in *instr) (*instr, error) {
	return m.learn(f, in, m.handlers[in.op])
}

func areBoth(kind object.Kind, x, y value) bool {
	return x.BoundKind() == kind && y.BoundKind() == kind
}
