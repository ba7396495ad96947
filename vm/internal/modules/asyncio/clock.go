package asyncio

import (
	"container/heap"
	"math"
	"time"

	"github.com/capy/capy/vm/internal/interp"
	"github.com/capy/capy/vm/internal/journal"
	pytime "github.com/capy/capy/vm/internal/modules/time"
)

const (
	// resolution is how close timers must be to fire in the same round, in seconds.
	resolution = 5e-4
	// What a round and an operation are taken to last.
	secondsPerRound, secondsPerOp = 5e-7, 2e-9
	// maxLag is how far the host's clock may get ahead between two waits.
	maxLag = 0.1
	// forever is a delay, in seconds, that no run can outlast.
	forever = 1e9
)

// clock decides when a loop's timers fire.
//
// Their order follows a logical time, which moves by the work done and the sleeps
// taken, so that it depends neither on the machine's load nor on the host's clock
// moving at all. Only a long stall, such as a slow tool, is taken from that clock.
// A timer whose turn has come still waits until its delay has really passed.
type clock struct {
	now    float64
	timers timers
	serial int
	// skew is how far loop.time() was ahead of now when it was last read.
	skew float64
	// ops and slept are the run's totals at the last round.
	ops   int64
	slept time.Duration
	// hostLead is how far the host's clock was ahead of now at the last wait.
	hostLead float64
}

func hostTime(t *thread) float64 { return pytime.Monotonic(t).Seconds() }

func (c *clock) start(t *thread) { c.now = hostTime(t) }

// resume starts counting the work done from here.
func (c *clock) resume(t *thread) {
	c.ops, c.slept, c.hostLead = t.Ops(), interp.Slept(t), hostTime(t)-c.now
}

// time returns loop.time().
func (c *clock) time(t *thread) float64 {
	host := c.catchUp(t)
	c.skew = max(host-c.now, 0)
	return c.now + c.skew
}

// advance accounts for the round that has just run.
func (c *clock) advance(t *thread, isStopped bool) {
	ops, slept, least := t.Ops(), interp.Slept(t), math.Inf(-1)
	if len(c.timers) > 0 {
		least = hostTime(t) - maxLag
	}
	if !isStopped {
		c.now = max(c.now+(secondsPerRound+float64(float64(ops-c.ops)*secondsPerOp)+(slept-c.slept).Seconds()), least-c.hostLead)
	}
	c.ops, c.slept = ops, slept
	c.record(t)
	// Time for which the clock has stood still is never made up. A replay knows it only by how far the clock is behind.
	if isStopped || least-c.now > c.hostLead+resolution {
		c.hostLead = max(c.hostLead, least+maxLag-c.now)
	}
}

// catchUp accounts for a sleep or a stall in this round, which a timer that starts after it must not count. It returns the host's time.
func (c *clock) catchUp(t *thread) float64 {
	s, j := stateOf(t), t.Host.Journal
	if s.running == nil || c != &s.running.clock || j.IsReplaying() && !j.IsNext(journal.LoopTime) {
		return hostTime(t)
	}
	c.record(t) // this tells a replay that the step caught up here, which those in older states did not
	host := hostTime(t)
	if slept := interp.Slept(t); !s.offloads.isHolding(t) {
		c.now, c.slept = c.now+(slept-c.slept).Seconds(), slept
		if host-c.hostLead > c.now+maxLag {
			c.now, c.ops = host-c.hostLead, t.Ops()
		}
	}
	c.record(t)
	return host
}

// after starts a timer that fires in delay seconds.
func (c *clock) after(t *thread, h *handle, delay float64) {
	host := c.catchUp(t)
	h.when = max(host, c.now) + delay
	c.push(t, h, c.now+delay, delay)
}

// at starts a timer that fires when loop.time() reaches when.
func (c *clock) at(t *thread, h *handle, when float64) {
	h.when = when
	c.push(t, h, when-c.skew, when-max(hostTime(t), c.now))
}

func (c *clock) push(t *thread, h *handle, turn, delay float64) {
	if math.IsNaN(turn) {
		turn, delay = c.now, 0
	}
	c.serial++
	h.turn, h.serial, h.isTimer = turn, c.serial, true
	if h.due = (time.Time{}); !t.Host.Journal.IsReplaying() {
		h.due = dueAfter(t, delay)
	}
	t.Spend(32)
	heap.Push(&c.timers, h)
}

// stopper is what a host's ToolCalls offers if the clocks may stand still while a person decides on a call.
type stopper interface{ Stopped() time.Duration }

// realTime is the time by which timers fall due.
func realTime(t *thread) time.Time {
	if calls, ok := t.Host.ToolCalls.(stopper); ok {
		return time.Now().Add(-calls.Stopped())
	}
	return time.Now()
}

func dueAfter(t *thread, delay float64) time.Time {
	return realTime(t).Add(time.Duration(math.Ceil(min(max(delay, 0), forever) * 1e9)))
}

// dueOf returns when a timer may really fire. One that a replay started waits for what is left of its logical time.
func (c *clock) dueOf(t *thread, h *handle) time.Time {
	if h.due.IsZero() {
		return dueAfter(t, h.turn-c.now)
	}
	return h.due
}

// collectDue adds finished offloads and due timers to the ready queue, and waits for one if that is empty.
func (l *loop) collectDue(t *thread, o *offloads) error {
	c := &l.clock
	c.advance(t, o.isHolding(t))
	o.held.earlyRounds = max(o.held.earlyRounds-1, 0)
	if err := o.collect(t); err != nil {
		return err
	}
	if t.Host.Journal != nil {
		if err := l.pauseIfStuck(t, o); err != nil {
			return err
		}
	}
	horizon := c.now
	if len(l.ready) == 0 && !l.stopping {
		if err := l.idle(t, o); err != nil {
			return err
		}
		horizon = c.now + resolution
	}
	for len(c.timers) > 0 && c.timers[0].turn <= horizon {
		h := heap.Pop(&c.timers).(*handle)
		l.schedule(t, h.callback(), nil)
		o.held.earlyRounds = 0
		if err := t.Tick(32); err != nil {
			return err
		}
		if left := h.due.Sub(realTime(t)); left > 0 {
			if err := t.Wait(left, nil); err != nil {
				return err
			}
		}
	}
	return nil
}

// idle waits for the first timer or offload.
func (l *loop) idle(t *thread, o *offloads) error {
	if o.isHolding(t) {
		return l.idleHolding(t, o)
	}
	c, began := &l.clock, realTime(t)
	turn, patience := math.Inf(1), time.Duration(-1)
	if len(c.timers) > 0 && c.timers[0].turn < c.now+forever {
		turn, patience = c.timers[0].turn, max(c.dueOf(t, c.timers[0]).Sub(began), 0)
		if len(o.held.overdue) > 0 && !o.isAwaited() && l.firstGuard(o.held.overdue) == c.timers[0] {
			patience, c.timers[0].due = 0, began // the pause has waited for this timeout already
		}
	} else if !o.isAwaited() {
		return runtimeError(t, "deadlock: every task is waiting for something that nothing is left to do")
	}
	if !t.Host.Journal.IsReplaying() {
		if err := l.waitOrRelease(t, o, patience); err != nil {
			return err
		}
	}
	if waited := realTime(t).Sub(began); patience < 0 || waited < patience {
		c.now = max(c.now, min(c.now+waited.Seconds(), turn))
	} else {
		c.now = max(c.now, turn)
	}
	c.record(t)
	if c.resume(t); t.Host.Journal.IsNext(journal.Expiry) {
		c.expire(t, 0)
	}
	return o.collect(t)
}

// timers is a heap, with the next to fire on top.
type timers []*handle

func (q timers) Len() int { return len(q) }

func (q timers) Less(i, j int) bool {
	return q[i].turn < q[j].turn || q[i].turn == q[j].turn && q[i].serial < q[j].serial
}

func (q timers) Swap(i, j int) {
	q[i], q[j] = q[j], q[i]
	q[i].index, q[j].index = i, j
}

func (q *timers) Push(h any) {
	h.(*handle).index = len(*q)
	*q = append(*q, h.(*handle))
}

func (q *timers) Pop() any {
	last := len(*q) - 1
	h := (*q)[last]
	h.index, (*q)[last], *q = unscheduled, nil, (*q)[:last]
	return h
}
