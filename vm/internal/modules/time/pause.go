package time

import (
	"time"

	"github.com/capy/capy/vm/internal/object"
)

// StandStill keeps the time for which a step was paused, or waited for a person, off the monotonic clock, so that no timeout of the script's counts it.
func StandStill(t *object.Thread, paused time.Duration) {
	if watch, ok := object.FindState[*stopwatch](t); ok {
		watch.last = watch.last.Add(paused)
	}
}
