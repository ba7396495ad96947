package asyncio

import (
	"slices"
	"time"
)

// A pause waits for the running tools and keeps their outcomes, while the pending calls have yet to start. After it, each
// kept outcome is as late as its tool was. So timeouts and races among tasks go as they would have without the pause.

// releaseKept lets the kept outcomes arrive that are due. A loop that is holding takes only those that it would have waited for.
func (l *loop) releaseKept(t *thread, o *offloads) {
	h := &o.held
	if len(h.kept) == 0 {
		return
	}
	now, isHolding := realTime(t), o.isHolding(t)
	mayGoAhead := isHolding && l.firstSleep() == nil
	h.kept = slices.DeleteFunc(h.kept, func(job *offload) bool {
		isDue := mayGoAhead && isGrouped(job) || !isHolding && !job.due.After(now)
		if isDue {
			o.queued = append(o.queued, job)
		}
		return isDue || job.abandoned
	})
	o.startQueued(t)
}

// waitOrRelease waits until work ends, a kept outcome is due, or patience runs out. That is negative if there is no timer.
func (l *loop) waitOrRelease(t *thread, o *offloads, patience time.Duration) error {
	h := &o.held
	if len(o.reports) > 0 {
		return t.Wait(patience, o.wake)
	} else if h.earlyRounds = 0; len(h.kept) == 0 {
		return t.Wait(patience, o.wake)
	}
	began := realTime(t)
	if len(h.kept) == 1 && patience < 0 && !slices.ContainsFunc(o.running, isWanted) {
		h.kept[0].due = began // nothing could come before it
	}
	if left := max(h.kept[0].due.Sub(began), 0); patience < 0 || left < patience {
		patience = left
	}
	defer l.releaseKept(t, o)
	// The step has paid for this time already, when the pause waited.
	if deadline := t.Deadline(); !deadline.IsZero() {
		t.SetDeadline(deadline.Add(patience))
		defer func() { t.SetDeadline(deadline.Add(min(realTime(t).Sub(began), patience))) }()
	}
	return t.Wait(patience, o.wake)
}
