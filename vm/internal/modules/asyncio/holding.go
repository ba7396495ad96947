package asyncio

import (
	"container/heap"
	"math"
	"slices"
	"time"

	"github.com/capy/capy/vm/internal/journal"
	"github.com/capy/capy/vm/internal/object"
)

// From when a call waits for the host until the step pauses, the loop is holding. Its clock stands still, so
// that no timer gives the call up. It waits only for work that may lead to more calls for the same pause.
// A replay never holds: it takes the clock and the place of each pause from the journal.

// maxRoundsHeld is how many rounds may go by with no work to wait for, before a loop that is never idle pauses.
const maxRoundsHeld = 1000

// maxGenerationsHeld is how many calls in a row may end with no new pending call, before a loop that has a task which polls pauses.
const maxGenerationsHeld = 3

// isHolding reports whether a task waits for work that waits for the host.
func (o *offloads) isHolding(t *thread) bool {
	j := t.Host.Journal
	return j != nil && slices.ContainsFunc(o.holdingFor(j).pending, isWanted)
}

// hold keeps a job that waits for the host. The first stops the clock.
func (o *offloads) hold(t *thread, job *offload) {
	if !o.isHolding(t) {
		job.arrival.loop.clock.meetTimers(t)
	}
	h := &o.held
	h.pending, h.fruitful, h.hasNewPending = append(h.pending, job), h.generation, h.hasNewPending || !job.isResumed
}

// meetTimers moves the clock on by the real time that all of its timers have used and it has yet to count, as in a slow plain call.
// A pause keeps only what a timer has left by this clock.
func (c *clock) meetTimers(t *thread) {
	now, behind := realTime(t), math.Inf(1)
	for _, h := range c.timers {
		if !h.due.IsZero() && h.turn < c.now+forever {
			behind = min(behind, h.turn-c.now-h.due.Sub(now).Seconds())
		}
	}
	if behind > resolution && !math.IsInf(behind, 1) {
		c.now += behind
	}
}

// dateTimers gives each timer that a replay started the real time at which it is due.
func (c *clock) dateTimers(t *thread) {
	for _, h := range c.timers {
		h.due = c.dueOf(t, h)
	}
}

// pauseIfStuck pauses the step if the loop is holding, and has no task to run and no work to wait for.
func (l *loop) pauseIfStuck(t *thread, o *offloads) error {
	j, pauser := t.Host.Journal, t.Host.ToolCalls.(Pauser)
	if j.IsReplaying() {
		if err := pauser.PassPauses(t); err != nil || j.IsReplaying() {
			return err
		}
		o.startReplayed(t)
	}
	h := o.holdingFor(j)
	if !h.areTimersDated {
		h.areTimersDated = true
		l.clock.dateTimers(t)
	}
	l.releaseUnguarded(t, o)
	l.releaseKept(t, o)
	if !o.isHolding(t) || h.generation-h.fruitful < maxGenerationsHeld && l.hasWorkToWaitFor(t, o) {
		h.rounds = 0
	} else if h.rounds++; len(l.ready) == 0 && !l.stopping || h.rounds > maxRoundsHeld {
		return pauser.Pause(t)
	}
	return nil
}

// hasWorkToWaitFor is false once a sleep would have ended, since no later outcome may get ahead of that.
func (l *loop) hasWorkToWaitFor(t *thread, o *offloads) bool {
	if sleep := l.firstSleep(); sleep != nil && !l.clock.dueOf(t, sleep).After(realTime(t)) {
		return false
	}
	return slices.ContainsFunc(o.running, o.isWorthWaitingFor) || slices.ContainsFunc(o.queued, o.isWorthWaitingFor) || l.firstGuard(o.running) != nil
}

// isWorthWaitingFor reports whether a job's task is in a gather or a group, or the host has answered for it ahead of all that are pending.
// The task of any other might race a pending call, or end the step.
func (o *offloads) isWorthWaitingFor(job *offload) bool {
	return isWanted(job) && (job.isResumed && !o.held.hasNewPending || isGrouped(job))
}

func isGrouped(job *offload) bool {
	return job.task != nil && slices.ContainsFunc(job.task.callbacks, func(c callback) bool {
		_, isGroup := object.As[*group](c.owner)
		return isGroup || asFuture(c.owner) != nil && asFuture(c.owner).gathering != nil
	})
}

// firstGuard returns the next timer of a timeout that any of the jobs holds up, whatever the host answers, or nil.
// Such a timer goes on while the loop is holding, or a tool that hangs would keep the step from pausing.
func (l *loop) firstGuard(jobs []*offload) (first *handle) {
	isHeldUp := heldUpBy(jobs)
	for _, h := range l.clock.timers {
		if limit, ok := object.As[*timeout](h.owner); ok && isHeldUp[limit.owner] && (first == nil || h.turn < first.turn) {
			first = h
		}
	}
	return first
}

// firstSleep returns the next timer that is not a timeout's, or nil.
func (l *loop) firstSleep() (first *handle) {
	for _, h := range l.clock.timers {
		if _, isTimeout := object.As[*timeout](h.owner); !isTimeout && (first == nil || h.turn < first.turn) {
			first = h
		}
	}
	return first
}

// heldUpBy returns the futures that wait for any of the jobs, through tasks, gathers and groups.
func heldUpBy(jobs []*offload) map[*future]bool {
	var unvisited []*future
	for _, job := range jobs {
		unvisited = append(unvisited, job.arrival)
	}
	found := map[*future]bool{}
	for len(unvisited) > 0 {
		f := unvisited[0]
		if unvisited = unvisited[1:]; f.done() || found[f] {
			continue
		}
		found[f] = true
		for _, c := range f.callbacks {
			if g, ok := object.As[*group](c.owner); ok && g.exiting {
				unvisited = append(unvisited, g.parent)
			} else if waiter := asFuture(c.owner); waiter != nil && (waiter.gathering != nil || waiter.task != nil && waiter.task.awaited == f) {
				unvisited = append(unvisited, waiter)
			}
		}
	}
	return found
}

// idleHolding is idle for a loop that is holding. It waits for work to end, or for the first guard or sleep.
func (l *loop) idleHolding(t *thread, o *offloads) error {
	c, guard, patience := &l.clock, l.firstGuard(o.running), time.Duration(-1)
	for _, h := range []*handle{guard, l.firstSleep()} {
		if h == nil {
			continue
		}
		h.due = c.dueOf(t, h)
		if left := max(h.due.Sub(realTime(t)), 0); patience < 0 || left < patience {
			patience = left
		}
	}
	if len(o.reports) == 0 {
		o.held.earlyRounds = 0
	}
	if err := t.Wait(patience, o.wake); err != nil {
		return err
	}
	c.record(t)
	if c.resume(t); guard != nil && !guard.due.After(realTime(t)) {
		c.expire(t, int64(guard.serial))
	}
	return o.collect(t)
}

// expire makes a timer due although the clock stands still. A replay takes its serial number from the journal.
func (c *clock) expire(t *thread, serial int64) {
	t.Host.Journal.Entry(journal.Expiry, func(coder *journal.Coder) { coder.Ints(&serial) })
	t.Spend(len(c.timers))
	i := slices.IndexFunc(c.timers, func(h *handle) bool { return int64(h.serial) == serial })
	if i < 0 {
		t.Host.Journal.Diverge("a timeout expired that it has not started")
		return
	}
	c.timers[i].turn = c.now
	heap.Fix(&c.timers, i)
}
