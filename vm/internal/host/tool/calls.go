package tool

import (
	"context"
	"errors"
	"time"

	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/object"
)

// Calls is what the tool calls of one step share. It goes in the Host's ToolCalls.
type Calls struct {
	Tools *Set
	Usage *Usage
	// Approve and Audit may be nil.
	Approve bridge.Approve
	Audit   func(bridge.Event)
	// IsApprovalPatient keeps the time that Approve takes out of the limit, and off the monotonic clock and the timers.
	IsApprovalPatient bool
	// StandStill keeps a length of time off the script's monotonic clock.
	StandStill func(*object.Thread, time.Duration)
	// Pausing is nil unless the step may pause.
	Pausing *Pausing

	// postponed holds the calls that count towards a quota, and have not been awaited yet.
	postponed map[*call]struct{}
	// open holds the calls that have begun, until the audit is told how they ended.
	open   []*call
	ctx    context.Context
	cancel context.CancelFunc
	// raised is the exception that failure, the latest error of a tool, became.
	raised   error
	failure  error
	overtime overtime
	// stopped is how long the clocks have stood still for Approve, in all steps.
	stopped time.Duration
}

// HasUnfinished reports whether ReportOpen or Refund may have anything to do.
func (c *Calls) HasUnfinished() bool { return c.open != nil || c.postponed != nil }

func callsOf(t *object.Thread) *Calls { return t.Host.ToolCalls.(*Calls) }

// Context returns one that ends with the step. A step without tool calls makes none.
func (c *Calls) Context(t *object.Thread) context.Context {
	switch {
	case c.ctx != nil:
	case t.Deadline().IsZero() || c.IsApprovalPatient || c.Pausing != nil && c.Pausing.Left.hasLag(): // the deadline may yet move
		c.ctx, c.cancel = context.WithCancel(t.Context())
	default:
		c.ctx, c.cancel = context.WithDeadline(t.Context(), t.Deadline())
	}
	return c.ctx
}

// End cancels the context of the step's calls, and readies c for another step.
func (c *Calls) End() {
	if c.cancel != nil {
		c.cancel()
	}
	c.ctx, c.cancel, c.raised, c.failure, c.overtime, c.open = nil, nil, nil, nil, inTime, nil
}

// Cause returns the tool's error behind an exception, if it was the latest.
func (c *Calls) Cause(e *object.Exception) error {
	if errors.Is(c.raised, e) {
		return c.failure
	}
	return nil
}

func newException(t *object.Thread, class *object.Type, message string) error {
	return t.NewException(class, t.NewStr(wtf8.Repair(message)))
}
