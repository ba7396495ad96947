package asyncio

import (
	"slices"

	"github.com/capy/capy/vm/internal/object"
)

// A plain call pauses the step in the middle of a round, when no timer can fire. Work that outlasts its timeout
// while that pause waits for it is overdue. It is cancelled and does not arrive, so the timeout fires in its turn after the pause.

// awaitGuarded waits until all work that has a timeout has ended or is overdue. The step must end after it.
func awaitGuarded(t *thread) error {
	s := stateOf(t)
	l, o := s.running, &s.offloads
	if l == nil {
		return nil
	}
	o.startReplayed(t)
	l.clock.dateTimers(t)
	for {
		for len(o.queued) > 0 && len(o.reports) > 0 {
			o.takeReport()
			o.startQueued(t)
		}
		unfinished := slices.DeleteFunc(slices.Concat(o.running, o.queued), func(job *offload) bool {
			isOver, _, _ := job.call.Progress()
			return isOver || job.abandoned
		})
		guard := l.firstGuard(unfinished)
		if guard == nil {
			return nil
		} else if left := guard.due.Sub(realTime(t)); left > 0 {
			if err := t.Wait(left, o.wake); err != nil {
				return err
			}
			continue
		}
		for _, job := range unfinished {
			if heldUpBy([]*offload{job})[object.Self[*timeout](guard.owner).owner] {
				job.call.MarkOverdue()
				job.abandon()
			}
		}
		if err := t.CheckClock(); err != nil {
			return err
		}
	}
}

// releaseUnguarded lets overdue work arrive, with its error, if the script has since lifted its timeout.
func (l *loop) releaseUnguarded(t *thread, o *offloads) {
	if len(o.held.overdue) > 0 && len(l.ready) == 0 && l.firstGuard(o.held.overdue) == nil {
		o.queued, o.held.overdue = append(o.queued, o.held.overdue...), nil
		o.startQueued(t)
	}
}
