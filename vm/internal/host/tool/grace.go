package tool

import (
	"context"
	"time"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/vm/internal/object"
)

// grace is how long a step may go on once a patient tool has answered after its deadline.
const grace = time.Second

// overtime says how far past its deadline a step is, and so which tools it may still call.
type overtime uint8

const (
	inTime   overtime = iota // any
	inGrace                  // a final one, since giving the answer is what the grace is for
	answered                 // none, or a script that catches its own end could go on for ever
)

// checkTime ends the run if its time allows no call of tl.
func (c *Calls) checkTime(t *object.Thread, tl *tool) error {
	switch {
	case c.overtime == inTime:
		return t.CheckClock()
	case c.overtime == inGrace && tl.Final:
		c.overtime = answered
		// The step's context ended at the first deadline.
		if c.cancel != nil {
			c.cancel()
			c.ctx = nil
		}
		return t.CheckClock()
	}
	err := t.Limits().Exceeded(capability.Timeout)
	err.Hint = "The time ran out while a tool was working, so " + tl.Name + " was not called. " +
		"The variables that were assigned are kept: go on from them in the next step, with one slow call a step."
	return t.Abort(err)
}

// callPatiently waits for a tool however long it takes, unless the run is cancelled.
func (c *Calls) callPatiently(t *object.Thread, k *call) (object.Value, error) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	deadline := t.Deadline()
	t.SetDeadline(time.Time{})
	err := t.Wait(-1, k.start(ctx))
	if now := time.Now(); !deadline.IsZero() && !now.Before(deadline) {
		deadline, c.overtime = now.Add(grace), max(c.overtime, inGrace)
	}
	t.SetDeadline(deadline)
	return c.end(t, k, err)
}
