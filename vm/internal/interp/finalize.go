package interp

import (
	"context"
	"slices"
	"time"

	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/object"
	"github.com/capy/capy/vm/internal/traceback"
)

// There are no reference counts, so nothing says when an object dies. The run lists the objects
// that have code to run then, and a search walks the heap without that list: a listed object that
// it does not reach is finalised.
//
// A search walks the whole heap, so searches are rationed, in steps of a walk. The program earns
// steps by running, and has a reserve for the searches that are likeliest to find something. All
// of it is counted, never timed, so that a run repeats.
const (
	// opsPerStep is how many operations of the program earn one step.
	opsPerStep = 16
	// savedSteps is what a run starts with, and the most that it can save up.
	savedSteps = 1 << 20
	// spareSteps is all that a run may take beyond what it earns, for the searches
	// that are likeliest to matter. The last reservedSteps are for first visits to a checkpoint.
	spareSteps, reservedSteps = 24 << 20, 8 << 20
	// checkpointSteps is how many spare steps a checkpoint may take and find nothing.
	checkpointSteps = 32 << 10
	// rewardSteps is what each object that it finds gives it back.
	rewardSteps = 16 << 10
	// setupSteps stands for the fixed work of a search, and for refilling the caches that it empties.
	setupSteps = 200
	// maxOrderedSteps is the largest search that is worth slowing down for CPython's order.
	maxOrderedSteps = 256 << 10
	// maxRounds bounds the searches of one checkpoint. The last finalises all that it finds.
	maxRounds = 8
)

// finalizer is a machine's ration of searches.
type finalizer struct {
	// price is the steps of the last search.
	price int
	spare int
	// checkpointLimit is the most that a checkpoint may have taken, and still search.
	checkpointLimit int32
	isRunning       bool
	// isExpected is set once the machine has linked a program with checkpoints.
	isExpected bool
}

// Start begins a run or a step. What an earlier one left unreachable when a denial
// or a limit stopped it is dropped unfinalised: it may be what filled the memory.
func (m *Machine) Start(ctx context.Context, began time.Time) {
	wasStopped := m.Aborted() != nil
	if m.Thread.Start(ctx, began); wasStopped && m.Lifetimes.IsTracking() {
		m.Search(0, false)
		for _, doomed := range m.Lifetimes.Doomed {
			if dropper, ok := doomed.Value.Object().(object.Dropper); ok {
				dropper.Drop(&m.Thread)
			}
		}
		m.Lifetimes.Doomed, m.Lifetimes.IsPressing = nil, false
	}
}

// rationSearches starts a run's or a step's ration.
func (m *Machine) rationSearches() {
	m.finalizer.spare, m.finalizer.isRunning = spareSteps, false
	if !m.Lifetimes.IsPressing {
		m.Lifetimes.SearchAt = -savedSteps * opsPerStep
	}
	m.finalizer.setLimit()
}

func (z *finalizer) setLimit() {
	switch {
	case z.spare <= 0:
		z.checkpointLimit = -1
	case z.spare <= reservedSteps:
		z.checkpointLimit = 0
	default:
		z.checkpointLimit = int32(max(checkpointSteps-z.price, 0))
	}
}

// passes reports whether a checkpoint has no search to make. It must be inlined.
func (m *Machine) passes(f *frame, in *instr) bool {
	return !m.Lifetimes.IsTracking() || m.Ops() < m.Lifetimes.SearchAt && f.unit.searched[in.c] > m.finalizer.checkpointLimit
}

// checkpoint runs an opCheckpoint that does not just pass.
func (m *Machine) checkpoint(f *frame, in *instr) (*instr, error) {
	if !m.canFinalize() {
		return in.next(), nil
	}
	found, err := m.finalizeUnreachable()
	taken := &f.unit.searched[in.c]
	*taken = int32(min(max(int(*taken)+m.finalizer.price-min(found, checkpointSteps)*rewardSteps, 1), checkpointSteps))
	return in.next(), err
}

// finalizeIfDue serves code that reaches no checkpoint, when the dispatch loop has polled.
func (m *Machine) finalizeIfDue() (err error) {
	if m.NoteLingering(0); m.Lifetimes.IsTracking() && m.Ops() >= m.Lifetimes.SearchAt && m.canFinalize() {
		_, err = m.finalizeUnreachable()
	}
	return err
}

// FinalizeIfCheap finalises what is unreachable now, if the heap is small and the run has steps to spare.
func (m *Machine) FinalizeIfCheap() (hasSearched bool, err error) {
	if z := &m.finalizer; !m.Lifetimes.IsTracking() || !m.canFinalize() || z.price > maxOrderedSteps || z.spare <= reservedSteps {
		return false, nil
	}
	m.Lifetimes.IsPressing = true // the caller is often beneath a builtin such as open, and cannot wait for it to return
	_, err = m.finalizeUnreachable()
	return true, err
}

// canFinalize keeps finalisers from nesting, and from starting where they have no room for calls.
func (m *Machine) canFinalize() bool {
	const room = 50
	limit := min(m.recursionLimit, m.Config.Limits.MaxDepth)
	return !m.finalizer.isRunning && int(m.frame.depth) < limit-min(room, limit/2)
}

// finalizeUnreachable finalises what the run can no longer reach, and returns how many.
func (m *Machine) finalizeUnreachable() (found int, err error) {
	z, l := &m.finalizer, &m.Lifetimes
	after := m.heldByGoUpTo()
	for round := 1; round <= maxRounds; round++ {
		if m.ForgetFinished(); !l.IsTracking() {
			break
		}
		clearing := int(m.frame.room/slotSize) >> 4
		z.price = setupSteps + clearing + m.Search(after, z.price <= maxOrderedSteps)
		if err = m.payForSearch(z.price); err != nil || len(l.Doomed) == 0 {
			break
		}
		found += len(l.Doomed)
		var spared int
		if spared, err = m.finalizeDoomed(round == maxRounds); err != nil {
			break
		}
		// A finaliser may have let go of more.
		if found -= spared; spared == 0 && z.spare <= reservedSteps {
			break
		}
	}
	m.spareDoomed()
	l.IsPressing = false
	return found, err
}

// payForSearch takes steps from what the run has earned, or else from its spare
// steps. What every run starts with is a fixed cost, and is not charged.
func (m *Machine) payForSearch(steps int) error {
	z, l := &m.finalizer, &m.Lifetimes
	if m.Ops() < l.SearchAt && z.spare > 0 {
		z.spare -= steps
	} else {
		if l.SearchAt >= 0 {
			m.Spend(steps / 2)
		}
		l.SearchAt = max(l.SearchAt, m.Ops()-savedSteps*opsPerStep) + int64(steps)*opsPerStep
	}
	z.setLimit()
	return m.CheckClock()
}

// finalizeDoomed finalises the doomed objects in order. One that an earlier
// finaliser may have revived is first looked for, or spared for the next search.
// With atOnce it is not, as when CPython collects a cycle.
func (m *Machine) finalizeDoomed(atOnce bool) (spared int, err error) {
	z, l := &m.finalizer, &m.Lifetimes
	z.isRunning = true
	hasRunCode := false
	for len(l.Doomed) > 0 && err == nil {
		next, isSpared := l.Doomed[0], false
		// No code runs when such an object is dropped, so it revives nothing. Nor is it revived while none has run.
		_, isDropped := next.Value.Object().(object.Dropper)
		if hasRunCode = hasRunCode || !isDropped; next.IsReferred && !atOnce && hasRunCode {
			if isSpared = true; z.spare > reservedSteps {
				var steps int
				isSpared, steps = m.IsRevived(next.Value)
				z.spare -= setupSteps + steps
				err = m.CheckClock()
			}
		}
		l.Doomed[0], l.Doomed = object.Doomed{}, l.Doomed[1:]
		if isSpared || err != nil {
			m.Spare(next.Value)
			spared++
		} else {
			err = m.finalize(next.Value)
		}
	}
	z.isRunning = false
	return spared, err
}

// spareDoomed leaves to a later step what an error kept from being finalised.
func (m *Machine) spareDoomed() {
	for _, doomed := range m.Lifetimes.Doomed {
		m.Spare(doomed.Value)
	}
	m.Lifetimes.Doomed = nil
}

// heldByGoUpTo returns the last serial of the objects that may be in the variables
// of Go code that is waiting for a callback: those made before it called.
// A builtin should hold what it keeps, but that is only relied on when waiting
// for it to return would put the run over its limit.
func (m *Machine) heldByGoUpTo() uint32 {
	if m.Lifetimes.IsPressing {
		return 0
	}
	for f := m.frame; f != &m.root; f = f.parent {
		if f.exit == exitToGo && !m.callerHoldsAll(f) {
			return f.serials
		}
	}
	return 0
}

// callerHoldsAll reports whether the Go code that entered f is known to keep
// nothing out of a walk's sight: what runs a module, a class body, a coroutine
// or a with statement, or takes one step of a generator.
func (m *Machine) callerHoldsAll(f *frame) bool {
	c, caller := f.function.code, f.parent
	if f.function == &f.unit.main || c.public.Flags&(opcodes.ClassBody|opcodes.Coroutine) != 0 {
		return true
	}
	if !c.isResumable || caller == &m.root {
		return false
	}
	switch in := caller.pc; in.op {
	case opWithEnter, stackOp(opcodes.WithExit):
		return true
	case opCall:
		callee := caller.slots.b(in).AsBuiltin()
		return callee != nil && in.e > 0 && *caller.operand(caller.operands(in)[0]) == f.generator.Value() &&
			slices.Contains([]string{"next", "send", "throw", "close"}, callee.CallName())
	}
	return false
}

// finalize closes a generator or calls __del__. An exception is reported, since
// no code is there to catch it. Any other error ends the run.
func (m *Machine) finalize(v value) (err error) {
	if dropper, ok := v.Object().(object.Dropper); ok {
		dropper.Drop(&m.Thread)
		return nil
	}
	defer m.Release(m.Mark())
	doing, subject := "closing generator ", m.Hold(v)
	if v.Kind() == object.KindGenerator && asGenerator(v).isWatched && m.asyncHooks != nil {
		err = m.asyncHooks.Abandoned(&m.Thread, asGenerator(v))
	} else if v.Kind() == object.KindGenerator {
		_, err = m.CloseResumable(asGenerator(v))
	} else if doing, subject = "calling deallocator ", m.Hold(m.SpecialOf(v, object.DelName)); !subject.IsNil() {
		_, err = m.InvokeSpecial(subject, v, nil, nil)
	}
	exception, ok := err.(*object.Exception)
	if !ok {
		return err
	}
	if denial := exception.Denial(); denial != nil { // an import that was refused, and not caught
		m.stopTrace = exception.Trace
		return m.Abort(denial)
	}
	if m.Hold(exception.Value()); exception.Trace == nil && m.frame != &m.root {
		exception.Trace = m.frame.trace(&m.Thread, nil)
	}
	// A stream that fails has nowhere to say so.
	_ = m.PrintError("Exception ignored while " + doing + m.Describe(subject) + ":\n" + traceback.FormatIgnored(&m.Thread, exception))
	return m.Aborted()
}

// Finish finalises, after a step that ended well, what is unreachable, and then
// all the rest unless the machine is kept for another step.
func (m *Machine) Finish() (err error) {
	if !m.Lifetimes.IsTracking() {
		return nil
	}
	m.Release(object.Mark{})
	_, err = m.finalizeUnreachable()
	// The second round is for what the finalisers of the first have made.
	for round := 0; round < 2 && err == nil && m.isSingleUse && m.Lifetimes.IsTracking(); round++ {
		m.DoomAll()
		_, err = m.finalizeDoomed(true)
	}
	return err
}

// trackGenerator has a new generator closed when it is unreachable, if that can have any effect.
func (m *Machine) trackGenerator(g *Generator) {
	// A for loop closes its own, unless it is itself in a frame that can be abandoned.
	if g.function.code.cleansUp && (!g.isOwned || m.frame.function.code.isResumable) {
		m.Track(g.Value())
	}
}

// keepLocals has the traceback of an exception that leaves f keep f's variables,
// as it does in CPython, so that they are not finalised before it is handled.
func (m *Machine) keepLocals(f *frame, thrown value) {
	exception := thrown.AsException()
	if exception == nil || exception.Trace == nil || exception.Trace.Code != f.function.code.public {
		return
	}
	locals := f.slots.view(0, f.function.code.localBytes/slotSize)
	m.Charge(48 + len(locals)*object.ValueSize)
	m.Spend(len(locals) >> 2)
	exception.Trace.Owner = object.Ref(&object.KeptLocals{Owner: exception.Trace.Owner, Values: slices.Clone(locals)})
}
