package asyncio

import (
	"maps"
	"slices"

	"github.com/capy/capy/vm/internal/journal"
	"github.com/capy/capy/vm/internal/object"
)

// A step that may pause records all that decides the order of its tasks: the loop's logical time, and
// the round in which each piece of work ends. Its replay starts no work and waits for nothing.

// Pauser is what a host's ToolCalls offers in a step that has a journal.
type Pauser interface {
	// Pause ends the step. PassPauses takes a replay past the pauses that were made at this point.
	Pause(t *thread) error
	PassPauses(t *thread) error
	// OfferPending pauses the step if any work waits for the host, and otherwise returns.
	OfferPending(t *thread) error
}

// holding is the work of one step that no goroutine has.
type holding struct {
	journal *journal.Journal
	// replayed has what a replay has begun, by serial number. pending has what waits for the host.
	replayed map[int64]*offload
	pending  []*offload
	// kept has what ended while the latest pause waited for it, in the order in which it is due.
	kept []*offload
	// overdue has what a pause has cancelled because it outlasted its timeout.
	overdue []*offload
	// rounds counts those for which pending has waited. earlyRounds is how many more count as just after the resume.
	rounds, earlyRounds int
	// generation is the highest of the jobs that have arrived, and fruitful what that was when a call last became pending.
	generation, fruitful int
	// hasNewPending is set once a call is pending that the latest pause did not have.
	hasNewPending bool
	// areTimersDated is set once those that a replay started have a real time at which they are due.
	areTimersDated bool
}

// holdingFor forgets what an earlier step held.
func (o *offloads) holdingFor(j *journal.Journal) *holding {
	if o.held.journal != j {
		o.held = holding{journal: j, replayed: map[int64]*offload{}}
	}
	return &o.held
}

// add starts or queues a job, unless the step is only repeating it.
func (o *offloads) add(t *thread, job *offload) {
	if j := t.Host.Journal; j != nil {
		if job.journal, job.serial = j, j.Serial(); j.IsReplaying() {
			o.holdingFor(j).replayed[job.serial] = job
			return
		}
		o.startReplayed(t)
		job.generation = o.held.generation + 1
	}
	o.enqueue(t, job)
	o.startQueued(t)
}

// enqueue holds a job at once if it is known to wait for the host, so that no timer or other work gets ahead of it.
func (o *offloads) enqueue(t *thread, job *offload) {
	if _, isPending, wasKept := job.call.Progress(); isPending {
		o.hold(t, job)
	} else if job.call.IsOverdue() {
		o.held.overdue = append(o.held.overdue, job)
	} else if wasKept {
		job.due, o.held.kept = realTime(t).Add(job.call.Lag()), append(o.held.kept, job)
	} else {
		o.queued = append(o.queued, job)
	}
}

// startReplayed starts the work that was unfinished at the end of a replay.
func (o *offloads) startReplayed(t *thread) {
	if replayed := o.holdingFor(t.Host.Journal).replayed; len(replayed) > 0 {
		for _, serial := range slices.Sorted(maps.Keys(replayed)) {
			replayed[serial].isResumed = true
			o.enqueue(t, replayed[serial])
		}
		clear(replayed)
		slices.SortStableFunc(o.held.kept, func(a, b *offload) int { return a.due.Compare(b.due) })
		o.held.earlyRounds = maxRoundsHeld
		o.startQueued(t)
	}
}

// isJustResumed reports whether a job is from before the pause, and the loop has neither waited nor fired a timer since.
// To cancel it now might drop a call that the host has approved before its tool could act.
func (o *offloads) isJustResumed(job *offload) bool {
	return job.isResumed && job.journal == o.held.journal && o.held.earlyRounds > 0
}

// arrive wakes the task of a job that has ended, or holds the job until the step pauses.
func (o *offloads) arrive(t *thread, job *offload) {
	if j := t.Host.Journal; j != nil && job.journal == j {
		if job.abandoned {
			return
		} else if o.holdingFor(j); job.isPending {
			o.hold(t, job)
			return
		}
		o.held.generation = max(o.held.generation, job.generation)
		j.Entry(journal.Arrival, func(c *journal.Coder) { c.Ints(&job.serial) })
	}
	job.arrival.resolve(t, object.None)
}

// replayArrivals is collect for a replay.
func (o *offloads) replayArrivals(t *thread) error {
	j := t.Host.Journal
	for replayed := o.holdingFor(j).replayed; j.IsNext(journal.Arrival); {
		var serial int64
		j.Entry(journal.Arrival, func(c *journal.Coder) { c.Ints(&serial) })
		job := replayed[serial]
		if job == nil {
			j.Diverge("an awaited call ended that it has not made")
			break
		}
		delete(replayed, serial)
		job.arrival.resolve(t, object.None)
		t.Spend(maxOffloads)
	}
	return t.Tick(0)
}

func isWanted(job *offload) bool { return !job.abandoned }

func (h *holding) jobs() []*offload {
	return slices.AppendSeq(slices.Concat(h.pending, h.kept, h.overdue), maps.Values(h.replayed))
}

// record writes the logical time in the step's journal, or takes it from there.
func (c *clock) record(t *thread) {
	if j := t.Host.Journal; j != nil {
		j.Entry(journal.LoopTime, func(coder *journal.Coder) { coder.Floats(&c.now) })
	}
}
