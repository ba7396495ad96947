package runner

import (
	"context"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/capy/capy/batch/internal/job"
	"github.com/capy/capy/internal/stream"
)

const (
	// maxWaiting bounds the bytes of results that wait for a slower, earlier job.
	// Past it, workers stop taking jobs.
	maxWaiting = 32 << 20
	// waitingOverhead is what a waiting result takes beside its text.
	waitingOverhead = 160
)

// sink writes results in the order of their jobs. It is safe for concurrent use.
type sink struct {
	ctx  context.Context
	stop context.CancelCauseFunc
	// isUnordered makes every result due at once.
	isUnordered bool

	mutex    sync.Mutex
	progress sync.Cond
	writer   *stream.Writer
	due      int // the index of the next result to write
	waiting  map[int]waitingResult
	size     int
	isIdle   bool // the input is being waited for
	tally    tally
}

type waitingResult struct {
	text    []byte
	outcome job.Outcome
}

func newSink(ctx context.Context, results io.Writer, stop context.CancelCauseFunc) *sink {
	s := &sink{ctx: ctx, stop: stop, writer: stream.NewWriter(results), waiting: map[int]waitingResult{}}
	s.progress.L = &s.mutex
	return s
}

// deliver takes a job's result, and reports whether the batch goes on.
func (s *sink) deliver(index int, text []byte, outcome job.Outcome) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.isUnordered {
		index = s.due
	}
	for index != s.due && s.size+len(text) > maxWaiting && s.ctx.Err() == nil {
		s.progress.Wait()
	}
	switch {
	case s.ctx.Err() != nil: // the job may have been cut short
		return false
	case index != s.due:
		s.waiting[index] = waitingResult{slices.Clone(text), outcome}
		s.size += len(text) + waitingOverhead
		return true
	}
	s.write(text, outcome)
	for next, ok := s.waiting[s.due]; ok; next, ok = s.waiting[s.due] {
		delete(s.waiting, s.due)
		s.size -= len(next.text) + waitingOverhead
		s.write(next.text, next.outcome)
	}
	if s.isIdle {
		s.flush()
	}
	s.progress.Broadcast()
	return true
}

func (s *sink) write(text []byte, outcome job.Outcome) {
	s.due++
	if _, err := s.writer.Write(text); err != nil {
		s.fail(err)
		return
	}
	s.tally.add(&outcome)
}

func (s *sink) flush() {
	if err := s.writer.Flush(); err != nil {
		s.fail(err)
	}
}

func (s *sink) fail(err error) { s.stop(fmt.Errorf("writing the results: %w", err)) }

// beginIdle has every result written at once, until end is called.
func (s *sink) beginIdle() (end func()) {
	s.setIdle(true)
	s.flush()
	return func() { s.setIdle(false) }
}

func (s *sink) setIdle(isIdle bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.isIdle = isIdle
}

// wake makes waiting workers look at the context again.
func (s *sink) wake() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.progress.Broadcast()
}

// done returns how many results there are, written or waiting.
func (s *sink) done() int64 {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return int64(s.due + len(s.waiting))
}
