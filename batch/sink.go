package batch

import (
	"context"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/capy/capy/internal/report"
	"github.com/capy/capy/internal/stream"
)

const (
	// maxWaiting bounds the bytes of results that wait for a slower, earlier job.
	// Past it, workers stop taking jobs.
	maxWaiting = 32 << 20
	// waitingOverhead is what a waiting result takes beside its text.
	waitingOverhead = 96
)

// sink writes results in the order of their jobs. It is safe for concurrent use.
type sink struct {
	ctx  context.Context
	stop context.CancelCauseFunc

	mutex    sync.Mutex
	progress sync.Cond
	writer   *stream.Writer
	due      int // the index of the next result to write
	waiting  map[int]waitingResult
	size     int
	isIdle   bool // the input is being waited for
	summary  Summary
}

type waitingResult struct {
	text   []byte
	status report.Status
}

func newSink(ctx context.Context, results io.Writer, stop context.CancelCauseFunc) *sink {
	s := &sink{ctx: ctx, stop: stop, writer: stream.NewWriter(results), waiting: map[int]waitingResult{}}
	s.progress.L = &s.mutex
	return s
}

// deliver takes a job's result, and reports whether the batch goes on.
func (s *sink) deliver(index int, text []byte, status report.Status) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for index != s.due && s.size+len(text) > maxWaiting && s.ctx.Err() == nil {
		s.progress.Wait()
	}
	switch {
	case s.ctx.Err() != nil: // the job may have been cut short
		return false
	case index != s.due:
		s.waiting[index] = waitingResult{slices.Clone(text), status}
		s.size += len(text) + waitingOverhead
		return true
	}
	s.write(text, status)
	for next, ok := s.waiting[s.due]; ok; next, ok = s.waiting[s.due] {
		delete(s.waiting, s.due)
		s.size -= len(next.text) + waitingOverhead
		s.write(next.text, next.status)
	}
	if s.isIdle {
		s.flush()
	}
	s.progress.Broadcast()
	return true
}

func (s *sink) write(text []byte, status report.Status) {
	s.due++
	if _, err := s.writer.Write(text); err != nil {
		s.fail(err)
		return
	}
	s.summary.count(status)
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
