// Package batch runs many independent jobs in parallel, and writes their results
// in the order of the jobs. Both are JSON Lines:
//
//	{"id": "a", "code": "n + 1", "inputs": {"n": 41}, "stdin": ""}
//	{"id":"a","status":"ok","value":42,"repr":"42","stdout":"","ops":4,"duration_us":9}
package batch

import (
	"context"
	"fmt"
	"io"
	"runtime"
	"sync"

	"github.com/capy/capy/internal/report"
	"github.com/capy/capy/internal/stream"
	"github.com/capy/capy/vm"
)

// Options configures a batch.
type Options struct {
	// Workers is how many jobs run at once. Zero means one for each processor.
	Workers int
}

// Summary counts the results that were written, by status.
type Summary struct {
	OK, Error, Denied, Limit, Invalid, Internal int64
}

func (s *Summary) count(status report.Status) {
	switch status {
	case report.OK:
		s.OK++
	case report.Error:
		s.Error++
	case report.Denied:
		s.Denied++
	case report.Limit:
		s.Limit++
	case report.Invalid:
		s.Invalid++
	default:
		s.Internal++
	}
}

// Run gives each line of jobs its line in results; a blank line is not a job. It
// streams: memory does not grow with the number of jobs, and whenever jobs has
// nothing to read, the results so far are written.
//
// A job that fails or is malformed has a result like any other. An error means
// that reading or writing failed or that ctx ended; the results that were written
// are then those of the first jobs, with none left out. A Read of jobs that
// blocks at that moment is left to return by itself.
func Run(ctx context.Context, rt *vm.Runtime, jobs io.Reader, results io.Writer, options Options) (Summary, error) {
	workers := options.Workers
	if workers < 0 {
		return Summary{}, fmt.Errorf("there cannot be %d workers", workers)
	} else if workers == 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	sink := newSink(ctx, results, stop)
	defer context.AfterFunc(ctx, sink.wake)()
	source := newLines(stream.NewReader(jobs, func(done <-chan struct{}) error {
		defer sink.beginIdle()()
		return stream.Until(ctx)(done)
	}))

	var group sync.WaitGroup
	for range workers - 1 {
		group.Go(func() { work(ctx, rt, source, sink) })
	}
	work(ctx, rt, source, sink)
	group.Wait()

	sink.flush()
	if err := context.Cause(ctx); err != nil {
		return sink.summary, err
	}
	if source.err != io.EOF {
		return sink.summary, fmt.Errorf("reading the jobs: %w", source.err)
	}
	return sink.summary, nil
}

// work takes one job after another. Workers read and write for themselves, in
// turns, so that a job is never handed from one goroutine to another.
func work(ctx context.Context, rt *vm.Runtime, source *lines, sink *sink) {
	w := worker{runtime: rt}
	var next record
	for source.next(&next) {
		text, status := w.do(ctx, &next)
		if !sink.deliver(next.index, text, status) {
			return
		}
		if max(cap(next.text), cap(text)) > maxKeptBuffer {
			w, next = worker{runtime: rt}, record{}
		}
	}
}

// maxKeptBuffer is the largest buffer that a worker keeps for its next job.
const maxKeptBuffer = 1 << 20
