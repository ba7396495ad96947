package tool

import (
	"context"
	"slices"
	"time"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/vm/internal/object"
)

// Every call of a tool, plain or awaited, goes through admit, begin and end, in that
// order. All three run on the goroutine of the run, and so do the host's hooks.

// Usage counts the calls of a run, or of all an executor's steps.
type Usage struct {
	Calls int64
	// ByTool has only the tools with a quota.
	ByTool map[string]int
}

// call is one that has been admitted.
type call struct {
	tool  *tool
	id    int64
	began time.Time
	// outcome is set once it has begun.
	outcome *outcome
}

// admit lets a call go ahead if the time, the quota and the host allow it. Otherwise it ends the run.
func (c *Calls) admit(t *object.Thread, tl *tool, arguments bridge.Arguments) (*call, error) {
	if err := t.Tick(callCost); err != nil {
		return nil, err
	} else if err := c.checkTime(t, tl); err != nil {
		return nil, err
	} else if tl.isListed && c.Tools.byName[tl.Name] == nil {
		return nil, t.Abort(capability.RefuseWithdrawn(tl.Name))
	}
	quota, isLimited := t.Config.Policy.ToolQuota(tl.Name)
	if isLimited && c.Usage.ByTool[tl.Name] >= quota {
		return nil, t.Abort(capability.RefuseOverQuota(tl.Name, quota))
	}
	if c.Approve != nil {
		reason := c.Approve(c.Context(t), tl.Name, arguments)
		if err := t.CheckClock(); err != nil { // a hook that gave up with the run has refused nothing
			return nil, err
		} else if reason != nil {
			return nil, t.Abort(capability.RefuseCall(tl.Name, reason))
		}
	}
	if c.Usage.Calls++; isLimited {
		if c.Usage.ByTool == nil {
			c.Usage.ByTool = map[string]int{}
		}
		c.Usage.ByTool[tl.Name]++
	}
	if c.Audit != nil {
		c.Audit(bridge.Event{Kind: bridge.ToolCalled, Name: tl.Name, Call: c.Usage.Calls, Arguments: arguments})
	}
	return &call{tool: tl, id: c.Usage.Calls}, nil
}

// begin notes that a call is about to be made, and returns the outcome to start.
func (c *Calls) begin(k *call) *outcome {
	if k.outcome = k.tool.newOutcome(); c.Audit != nil {
		k.began, k.outcome.isTimed, c.open = time.Now(), true, append(c.open, k)
	}
	return k.outcome
}

// end gives the script what a call came to. stop, if set, is why the script no longer waits for it.
func (c *Calls) end(t *object.Thread, k *call, stop error) (object.Value, error) {
	if i := slices.Index(c.open, k); i >= 0 {
		c.open = slices.Delete(c.open, i, i+1)
		t.Spend(len(c.open) >> 3)
		c.report(t, k)
	}
	if stop != nil {
		return object.Nil, stop
	}
	return k.outcome.finish(t)
}

// ReportOpen tells the audit of the calls that the step has left in flight.
func (c *Calls) ReportOpen(t *object.Thread) {
	for _, k := range c.open {
		c.report(t, k)
	}
	c.open = nil
}

func (c *Calls) report(t *object.Thread, k *call) {
	event := bridge.Event{Kind: bridge.ToolReturned, Name: k.tool.Name, Call: k.id}
	select {
	case <-k.outcome.done:
		event.Result, event.Err, event.Duration = k.outcome.value, k.outcome.err, k.outcome.duration
	default:
		event.Err, event.Duration = context.Canceled, time.Since(k.began)
		if limit, ok := t.Aborted().(*capability.LimitError); ok && limit.Kind == capability.Timeout {
			event.Err = context.DeadlineExceeded
		}
	}
	c.Audit(event)
}
