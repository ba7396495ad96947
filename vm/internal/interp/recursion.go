package interp

import (
	"iter"
	"math"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/vm/internal/object"
)

// A call from Python to Python takes no Go stack, but a call through a builtin does, as in
// max(f(x) for x in xs). Overflowing a Go stack would kill the process. So once a script has
// raised its recursion limit, such calls move to a fresh stack after every levelsPerStack levels,
// and the stacks that wait are charged as memory.

// recursion is how deep a run may go, and how deep it has gone in Go.
type recursion struct {
	recursionLimit int
	// waitingLevels is the native depth of the Go stacks that wait for the running one.
	waitingLevels int
	// chargedLevels is the most that waitingLevels has been since the last walk.
	chargedLevels int
}

const (
	// levelsPerStack leaves most of the native depth to builtins that recurse over data.
	levelsPerStack = 1000
	// bytesPerLevel is the Go stack that one level of native depth is charged.
	bytesPerLevel = 1536
	// freshStackCost is in operations.
	freshStackCost = 256
)

// RecursionLimit returns the call depth at which RecursionError is raised.
func (m *Machine) RecursionLimit() int { return m.recursionLimit }

// SetRecursionLimit changes that depth. The host's cap applies whatever it is.
func (m *Machine) SetRecursionLimit(depth int) error {
	if current := int(m.frame.depth); depth <= current {
		return m.Errorf(object.RecursionError,
			"cannot set the recursion limit to %d at the recursion depth %d: the limit is too low", depth, current)
	}
	m.recursionLimit = depth
	m.dropUnusedFrames()
	m.frame.child, m.areFramesLinked = nil, false // a frame exists only if it is within the limit
	return nil
}

// checkDepth returns the error, if any, for a call from f.
func (m *Machine) checkDepth(f *frame) error {
	switch depth := int(f.depth); {
	case depth >= m.recursionLimit:
		return m.RecursionExceeded()
	case depth >= min(m.Config.Limits.MaxDepth, math.MaxInt32):
		return m.Exceed(capability.Depth)
	}
	return nil
}

// lacksFrameFor reports whether only a frame is lacking for the dispatch loop to resume iterator itself.
func (f *frame) lacksFrameFor(iterator value) bool {
	return f.child == nil && iterator.BoundKind() == object.KindGenerator && asGenerator(iterator).state <= suspended
}

// retryWithFrame makes that frame and has in run again, so that recursive generators take no Go stack.
func (m *Machine) retryWithFrame(in *instr) (*instr, error) {
	_, err := m.childFrame()
	return in, err
}

// needsFreshStack reports whether Python code that a builtin calls must move to
// another Go stack. Under the first recursion limit, one stack is enough.
func (m *Machine) needsFreshStack() bool {
	return m.NativeDepth() >= levelsPerStack && m.recursionLimit > object.FirstRecursionLimit
}

// onFreshStack does work in a coroutine, which passes on a panic. Recursion
// through builtins is then bounded by the memory limit, and no one stack can overflow.
func (m *Machine) onFreshStack(work func() (value, bool, error)) (result value, done bool, err error) {
	levels := m.NativeDepth()
	if m.waitingLevels += levels; m.waitingLevels > m.chargedLevels {
		m.Charge((m.waitingLevels - m.chargedLevels) * bytesPerLevel)
		m.chargedLevels = m.waitingLevels
	}
	m.Spend(freshStackCost)
	m.SetNativeDepth(0)
	run, stop := iter.Pull(func(func(struct{}) bool) { result, done, err = work() })
	defer stop()
	run()
	m.SetNativeDepth(levels)
	m.waitingLevels -= levels
	return result, done, err
}

//go:noinline
func (m *Machine) runOnFreshStack(f *frame) (value, error) {
	result, _, err := m.onFreshStack(func() (value, bool, error) {
		result, err := m.runEntered(f)
		return result, true, err
	})
	return result, err
}

func (r *recursion) walkGoStacks(w *object.Walker) {
	w.Bytes(r.waitingLevels * bytesPerLevel)
	r.chargedLevels = r.waitingLevels
}
