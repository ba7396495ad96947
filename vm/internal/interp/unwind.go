package interp

import "github.com/capy/capy/vm/internal/object"

// maxRestingFrames bounds the frames that a poll looks through to see whether it can take a census.
const maxRestingFrames = 200

// recover deals with whatever stops the dispatch loop from just going on at in:
// an error, empty fuel, a census, or a nil in, which means that the entered frame is done.
// It returns where to go on, or nil to leave the loop.
//
//go:noinline
func (m *Machine) recover(in *instr, err error) (*instr, error) {
	for {
		if err != nil {
			if in, err = m.unwind(err); in == nil {
				return nil, err
			}
		}
		if in == nil {
			return nil, nil
		}
		m.frame.pc = in
		isPoll := m.Fuel < 0
		if isPoll {
			if err = m.Poll(); err == nil {
				err = m.finalizeIfDue()
			}
		}
		if isPoll || m.WantsCensus() {
			m.giveOwnHandlers(m.frame.unit)
		}
		if err != nil {
			continue
		}
		// A whole program may run inside one sum, and never come back to the outermost loop.
		if m.WantsCensus() || isPoll && m.IsCensusDue() && m.frame.depth < maxRestingFrames && m.isAtRest() {
			m.Recycle(m.isAtRest())
		}
		return in, nil
	}
}

// unwind raises err at the running frame's pc. It returns the handler to run, or
// nil and the error if that leaves the frame which Go code entered.
func (m *Machine) unwind(err error) (*instr, error) {
	isReraised := m.isReraising
	for m.isReraising = false; ; isReraised = false {
		f := m.frame
		thrown := m.noteThrown(f, err, isReraised)
		if thrown.IsNil() {
			return nil, m.stop(err)
		}
		c := f.function.code
		handler, depth := c.handlerAt(f.pc), int32(0)
		if handler >= 0 {
			depth = c.public.Handlers[handler].Depth
		}
		if c.ownsLoops {
			if fatal := m.closeLoops(f, int(depth), thrown); fatal != nil {
				return nil, m.stop(fatal)
			}
		}
		m.Fuel -= int64(f.pc.origin) + 1
		if handler >= 0 {
			m.Fuel += int64(c.public.Handlers[handler].Target) - 1
			*f.slots.at(c.localBytes + depth*slotSize) = thrown
			return c.handlers[handler], nil
		}
		if f.handled = nil; m.Lifetimes.IsTracking() {
			m.keepLocals(f, thrown)
		}
		if c.isResumable {
			err = f.generator.fail(m, err)
		}
		if f.exit == exitToGo {
			return nil, err
		}
		m.frame = f.parent
	}
}

// noteThrown records that err passes through f. It returns err as a value, or
// Nil if no script code may see it.
func (m *Machine) noteThrown(f *frame, err error, isReraised bool) value {
	if m.Aborted() != nil {
		return object.Nil
	}
	switch thrown := err.(type) {
	case *object.Exception:
		if !thrown.Raised {
			m.setContext(thrown)
		}
		if !isReraised {
			m.Charge(48)
			m.Spend(8)
			thrown.Trace = f.trace(&m.Thread, thrown.Trace)
		}
		return thrown.Value()
	case *object.FinalAnswer:
		if m.answer = thrown; !isReraised {
			m.Charge(48)
			thrown.Trace = f.trace(&m.Thread, thrown.Trace)
		}
		return object.Ref(thrown)
	}
	return object.Nil
}

// setContext links e to the exception being handled.
func (m *Machine) setContext(e *object.Exception) { m.chain(e, m.Handled()) }

// chain makes handled, unless it is nil, the context of e, without making a cycle.
func (m *Machine) chain(e, handled *object.Exception) {
	const maxSearched = 1000 // a script can make a cycle of its own
	mayBeLinked := e.Raised || e.Trace != nil
	e.Raised = true
	if handled == nil || handled == e {
		return
	}
	for link, n := handled, 0; mayBeLinked && link.Context != nil && n < maxSearched; link, n = link.Context, n+1 {
		if m.Spend(1); link.Context == e {
			link.Context = nil
			break
		}
	}
	e.Context = handled
}

// stop leaves the entered frame for a denial or a limit, running no handler.
func (m *Machine) stop(err error) error {
	const maxTraced = 2000
	err = m.Abort(err)
	if m.stopTrace == nil {
		for f := m.frame; f != &m.root && m.frame.depth-f.depth < maxTraced; f = f.parent {
			m.stopTrace = f.trace(&m.Thread, m.stopTrace)
		}
	}
	for f := m.frame; ; f = f.parent {
		f.handled = nil
		if f.function.code.isResumable {
			f.generator.finish()
		}
		if f.exit == exitToGo {
			return err
		}
	}
}

// closeLoops closes the generators of the for loops that an exception leaves.
func (m *Machine) closeLoops(f *frame, depth int, thrown value) error {
	c := f.function.code
	stack := f.slots.view(c.localBytes, (c.frameBytes-c.localBytes)/slotSize)
	m.Spend(len(stack) >> 2)
	for i := len(stack) - 1; i >= depth; i-- {
		if stack[i].Kind() != object.KindGenerator || !f.pc.isLive(i) {
			continue
		}
		mark := m.Mark()
		m.Hold(thrown)
		err := m.closeOwned(stack[i])
		if m.Release(mark); err != nil && m.Aborted() != nil {
			return err
		}
	}
	return nil
}

// closeOwned closes a generator that only its for loop refers to.
func (m *Machine) closeOwned(iterator value) error {
	if iterator.Kind() != object.KindGenerator {
		return nil
	}
	g := asGenerator(iterator)
	if !g.isOwned || g.state != suspended || g.function.code.handlerAt(g.pc) < 0 && !g.isDelegating() && !g.function.code.ownsLoops {
		return nil
	}
	return m.finalize(iterator)
}
