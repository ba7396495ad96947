package tool

import (
	"cmp"
	"context"
	"errors"
	"reflect"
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
	tool   *tool
	inputs []reflect.Value
	id     int64
	began  time.Time
	// outcome is set once it has begun.
	outcome *outcome
	// isRefunded is set while it does not count towards its quota, because its step ended before it began.
	isRefunded bool
	// recorded is nil unless the step may pause.
	*recorded
}

// admit returns a call that may go ahead, or that waits for approval. Otherwise it ends the run.
// id is zero unless an earlier step has counted the call.
func (c *Calls) admit(t *object.Thread, tl *tool, arguments bridge.Arguments, id int64) (*call, error) {
	inputs, err := tl.inputs(t, arguments)
	if err != nil {
		return nil, err
	} else if err := t.Tick(callCost); err != nil {
		return nil, err
	}
	k := &call{tool: tl, inputs: inputs, id: id}
	if c.Pausing != nil {
		return k, c.admitRecorded(t, k, arguments)
	}
	return k, c.permit(t, k, arguments)
}

// permit counts a call if the time, the quota and the host allow it.
func (c *Calls) permit(t *object.Thread, k *call, arguments bridge.Arguments) error {
	if err := cmp.Or(t.Aborted(), c.checkTime(t, k.tool)); err != nil {
		return err
	} else if denial := c.checkQuota(t, k); denial != nil {
		return t.Abort(denial)
	}
	if c.Approve != nil {
		reason := c.ask(t, k, arguments)
		if err := t.CheckClock(); err != nil { // a hook that gave up with the run has refused nothing
			return err
		} else if k.recorded != nil && errors.Is(reason, bridge.ErrPause) {
			k.needsApproval = true
			return nil
		} else if reason != nil {
			return t.Abort(capability.RefuseCall(k.tool.Name, reason))
		}
	}
	c.count(t, k, arguments)
	return nil
}

// checkQuota refuses a call whose tool is gone, or for which there is no room.
func (c *Calls) checkQuota(t *object.Thread, k *call) *capability.Denial {
	name := k.tool.Name
	if k.tool.isListed && c.Tools.byName[name] == nil {
		return capability.RefuseWithdrawn(name)
	}
	if quota, isLimited := t.Config.Policy.ToolQuota(name); isLimited && k.id == 0 && c.Usage.ByTool[name] >= quota {
		return capability.RefuseOverQuota(name, quota)
	}
	return nil
}

func (c *Calls) ask(t *object.Thread, k *call, arguments bridge.Arguments) error {
	if c.IsApprovalPatient {
		defer c.stopClocks(t, k)()
	}
	return c.Approve(k.withID(c.Context(t)), k.tool.Name, arguments)
}

// count numbers a call and tells the audit of it, unless that was done before a pause.
func (c *Calls) count(t *object.Thread, k *call, arguments bridge.Arguments) {
	if k.id != 0 {
		return
	}
	c.Usage.Calls++
	k.id = c.Usage.Calls
	if _, isLimited := t.Config.Policy.ToolQuota(k.tool.Name); isLimited {
		c.useQuota(k)
	}
	if c.Audit != nil {
		c.Audit(bridge.Event{Kind: bridge.ToolCalled, Name: k.tool.Name, Call: k.id, Arguments: arguments})
	}
}

// postpone notes a call that begins only if it is awaited.
func (c *Calls) postpone(t *object.Thread, k *call) {
	if _, isLimited := t.Config.Policy.ToolQuota(k.tool.Name); isLimited && k.id != 0 {
		if c.postponed == nil {
			c.postponed = map[*call]struct{}{}
		}
		c.postponed[k] = struct{}{}
	}
}

// Refund takes the calls that a step has not begun off their quotas. A step that has paused may yet begin them.
func (c *Calls) Refund(t *object.Thread) {
	if len(c.postponed) > 0 && !errors.Is(t.Aborted(), errPaused) && !t.Host.Journal.IsReplaying() {
		for k := range c.postponed {
			k.isRefunded = true
			if c.Usage.ByTool[k.tool.Name] > 0 { // a state may be forged
				c.Usage.ByTool[k.tool.Name]--
			}
		}
	}
	c.postponed = nil
}

// takeUp readies a postponed call to begin. One that was refunded needs room in its quota again.
func (c *Calls) takeUp(t *object.Thread, k *call) error {
	if delete(c.postponed, k); !k.isRefunded {
		return nil
	}
	if quota, isLimited := t.Config.Policy.ToolQuota(k.tool.Name); isLimited && c.Usage.ByTool[k.tool.Name] >= quota {
		return t.Abort(capability.RefuseOverQuota(k.tool.Name, quota))
	}
	k.isRefunded = false
	c.useQuota(k)
	return nil
}

func (c *Calls) useQuota(k *call) {
	if c.Usage.ByTool == nil {
		c.Usage.ByTool = map[string]int{}
	}
	c.Usage.ByTool[k.tool.Name]++
}

// begin notes that a call is about to be made.
func (c *Calls) begin(t *object.Thread, k *call) {
	if k.outcome = k.tool.newOutcome(); k.recorded != nil {
		c.beginRecorded(t, k)
	} else {
		c.watch(k)
	}
}

// watch sees to it that the audit hears how a call ends, if it has heard of the call.
func (c *Calls) watch(k *call) {
	if c.Audit != nil && k.id != 0 {
		k.began, k.outcome.isTimed, c.open = time.Now(), true, append(c.open, k)
	}
}

// start runs the tool, unless the call has its outcome already, and returns what is closed when it has.
func (k *call) start(ctx context.Context) <-chan struct{} {
	if k.recorded == nil || !k.isTaken.Swap(true) {
		k.outcome.start(k.withID(ctx), k.inputs)
	}
	return k.outcome.done
}

// isOver reports whether a call that has begun has its outcome.
func (k *call) isOver() bool {
	select {
	case <-k.outcome.done:
		return true
	default:
		return false
	}
}

// end gives the script what a call came to. stop, if set, is why the script no longer waits for it.
func (c *Calls) end(t *object.Thread, k *call, stop error) (object.Value, error) {
	if stop == nil && k.isPending() {
		return object.Nil, c.Pause(t)
	} else if k.recorded != nil && c.Pausing != nil {
		delete(c.Pausing.begun, k.ordinal)
	}
	if i := slices.Index(c.open, k); i >= 0 {
		c.open = slices.Delete(c.open, i, i+1)
		t.Spend(len(c.open) >> 3)
		c.report(t, k)
	}
	if stop != nil {
		return object.Nil, stop
	}
	return c.finish(t, k)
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
	switch {
	case k.recorded != nil && k.refusal != nil:
		event.Err = k.refusal
	case k.isOver() && !k.isPending():
		event.Result, event.Err, event.Duration = k.outcome.value, k.outcome.err, k.outcome.duration
	default:
		event.Err, event.Duration = context.Canceled, time.Since(k.began)
		if limit, ok := t.Aborted().(*capability.LimitError); ok && limit.Kind == capability.Timeout {
			event.Err = context.DeadlineExceeded
		}
	}
	c.Audit(event)
}
