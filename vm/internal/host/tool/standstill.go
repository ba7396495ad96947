package tool

import (
	"time"

	"github.com/capy/capy/vm/internal/object"
)

// While a patient Approve decides, the step's clocks stand still as they do in a pause.

// stopClocks returns what starts them again.
func (c *Calls) stopClocks(t *object.Thread, k *call) (start func()) {
	began, reading := time.Now(), t.Now()
	if k.recorded != nil {
		c.Pausing.stops = append(c.Pausing.stops, stopOf(k, k.isReplayed))
	}
	return func() {
		length := time.Since(began)
		if c.stopped += length; !t.Deadline().IsZero() {
			t.SetDeadline(t.Deadline().Add(length))
		}
		standStillSince(t, reading)
	}
}

// Stopped returns the real time that no timer is to count.
func (c *Calls) Stopped() time.Duration { return c.stopped }

func standStillSince(t *object.Thread, reading time.Time) {
	callsOf(t).StandStill(t, t.Now().Sub(reading))
}

// stopOf numbers a place at which Approve may be asked: where a call is written, or where it is first awaited after a pause.
func stopOf(k *call, isAtAwait bool) int64 {
	if isAtAwait {
		return 2*k.ordinal + 1
	}
	return 2 * k.ordinal
}

// repeatStop has a replay, which does not ask Approve, stop the clock if the step did so here. The journal has both readings.
func (p *Pausing) repeatStop(t *object.Thread, stop int64) {
	if passed := len(p.stops); passed < len(p.Left.stops) && p.Left.stops[passed] == stop {
		p.stops = append(p.stops, stop)
		standStillSince(t, t.Now())
	}
}
