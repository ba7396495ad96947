package interp

import (
	"time"

	"github.com/capy/capy/vm/internal/object"
)

// A started thread that has slept both this often and this long is taken to be polling
// for the thread that started it, which cannot run until it ends.
const pollingSleeps, pollingTime = 100, time.Second

// sleeps adds up what a run has asked time.sleep for.
type sleeps struct {
	object.Header
	total time.Duration
	// threadCount and threadTotal cover the time since a thread was last started.
	threadCount int
	threadTotal time.Duration
}

func (*sleeps) Type() *object.Type { return object.ObjectType }

func sleepsOf(t *object.Thread) *sleeps { return object.State(t, func() *sleeps { return &sleeps{} }) }

// Slept returns how long the run has spent in time.sleep, whatever the host's clock says.
func Slept(t *object.Thread) time.Duration { return sleepsOf(t).total }

// Sleep is time.sleep.
func Sleep(t *object.Thread, length time.Duration) error {
	s := sleepsOf(t)
	if t.StartedThreads > 0 && length > 0 {
		if s.threadCount >= pollingSleeps && s.threadTotal >= pollingTime {
			return t.Unsupported("waiting for another thread")
		}
		s.threadCount, s.threadTotal = s.threadCount+1, s.threadTotal+length
		// CPython would run the other threads now, so a failure that follows may be capy's.
		t.NoteGap("running other threads while one sleeps")
	}
	if err := t.Sleep(length); err != nil {
		return err
	}
	s.total += length
	return nil
}
