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
}

// maxRoundsHeld is how many rounds may go by with no work running, before a loop that is never idle pauses.
const maxRoundsHeld = 1000

// holding is the work of one step that no goroutine has.
type holding struct {
	journal *journal.Journal
	// replayed has what a replay has begun, by serial number. pending has what waits for the host.
	replayed map[int64]*offload
	pending  []*offload
	rounds   int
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
	}
	o.queued = append(o.queued, job)
	o.startQueued(t)
}

// startReplayed starts the work that was unfinished at the end of a replay.
func (o *offloads) startReplayed(t *thread) {
	if replayed := o.holdingFor(t.Host.Journal).replayed; len(replayed) > 0 {
		for _, serial := range slices.Sorted(maps.Keys(replayed)) {
			o.queued = append(o.queued, replayed[serial])
		}
		clear(replayed)
		o.startQueued(t)
	}
}

// arrive wakes the task of a job that has ended, or holds the job until the step pauses.
func (o *offloads) arrive(t *thread, job *offload) {
	if j := t.Host.Journal; j != nil && job.journal == j {
		if job.abandoned {
			return
		} else if h := o.holdingFor(j); job.isPending {
			h.pending = append(h.pending, job)
			return
		}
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

// pauseIfStuck pauses the step if work waits for the host, and no other work or task can go on.
// Timers do not count, since the loop's clock stands still during a pause.
func (l *loop) pauseIfStuck(t *thread, o *offloads) error {
	j, pauser := t.Host.Journal, t.Host.ToolCalls.(Pauser)
	if j.IsReplaying() {
		if err := pauser.PassPauses(t); err != nil || j.IsReplaying() {
			return err
		}
		o.startReplayed(t)
		return nil
	}
	h := o.holdingFor(j)
	if !slices.ContainsFunc(h.pending, isWanted) || o.isAwaited() {
		h.rounds = 0
	} else if h.rounds++; len(l.ready) == 0 && !l.stopping || h.rounds > maxRoundsHeld {
		return pauser.Pause(t)
	}
	return nil
}

func isWanted(job *offload) bool { return !job.abandoned }

func (h *holding) jobs() []*offload {
	return slices.AppendSeq(slices.Clone(h.pending), maps.Values(h.replayed))
}

// record writes the logical time in the step's journal, or takes it from there.
func (c *clock) record(t *thread) {
	if j := t.Host.Journal; j != nil {
		j.Entry(journal.LoopTime, func(coder *journal.Coder) { coder.Floats(&c.now) })
	}
}
