// Package runner is the pipeline of a batch: it reads jobs, has them run here or
// by remote workers, and writes and counts their results.
//
// Each job gets exactly one result, in the order of the jobs unless the options say otherwise.
// Jobs are read only as fast as they run, so memory does not grow with their number. Remote
// workers are reached through [Transport], so this package does not link NATS.
package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"runtime"
	"sync"
	"time"

	"github.com/capy/capy"
	"github.com/capy/capy/batch/internal/job"
	"github.com/capy/capy/batch/internal/problem"
	"github.com/capy/capy/internal/input"
	"github.com/capy/capy/internal/stream"
)

const (
	// maxKeptBuffer is the largest buffer that a worker keeps for its next job.
	maxKeptBuffer    = 1 << 20
	progressInterval = 200 * time.Millisecond
)

// Options is batch.Options, which documents the fields.
type Options struct {
	Workers   int
	Unordered bool
	Program   *capy.Program
	Format    string
	Delimiter rune
	Problems  *problem.Set
	Tolerance *float64
	Resumable bool
	Resume    io.Reader
	Progress  func(done int64)
}

// records yields jobs, as [input.Reader] does.
type records interface {
	Next(*input.Record) bool
	Err() error
}

// run is a batch under way.
type run struct {
	Options
	ctx     context.Context
	runtime *capy.Runtime
	sink    *sink
	stamper stamper
	// onIdle, if set, is called when the input has been silent for a moment.
	onIdle func()

	mutex  sync.Mutex
	reader records
	// skipped has the records that an unordered run had passed over when it was stopped.
	skipped []input.Record
}

// Run is batch.Run. With a transport, remote workers run the jobs.
func Run(ctx context.Context, rt *capy.Runtime, jobs io.Reader, results io.Writer, options Options, transport Transport) (Summary, error) {
	if options.Workers < 0 {
		return Summary{}, fmt.Errorf("there cannot be %d workers", options.Workers)
	}
	if options.Problems != nil && options.Program != nil {
		return Summary{}, errors.New("a batch has problems or a program, not both")
	}
	if options.Tolerance != nil {
		if err := job.CheckTolerance(*options.Tolerance); err != nil {
			return Summary{}, err
		}
	}
	format, err := input.NewFormat(options.Format, options.Delimiter, options.Program != nil)
	if err != nil {
		return Summary{}, err
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	r := &run{Options: options, ctx: ctx, runtime: rt, sink: newSink(ctx, results, stop), stamper: newStamper(rt, &options)}
	r.sink.isUnordered = options.Unordered
	defer context.AfterFunc(ctx, r.sink.wake)()
	reader := input.NewReader(stream.NewReader(jobs, r.awaitInput), format)
	if r.reader = reader; options.Problems != nil {
		r.reader = problem.Join(options.Problems, reader, options.Tolerance != nil, r.checkSyntax)
	}
	if options.Resume != nil {
		if err := r.resume(); err != nil {
			return Summary{}, err
		}
	}
	began := time.Now()
	defer r.reportProgress()()
	if transport != nil {
		r.submit(transport)
	} else {
		r.runHere()
	}
	r.sink.flush()
	if err = context.Cause(ctx); err == nil {
		err = r.readError()
	}
	return r.sink.tally.summary(time.Since(began)), err
}

func (r *run) checkSyntax(source string) error {
	_, err := r.runtime.Compile(r.ctx, "<prompt>", source)
	if syntax, ok := errors.AsType[*capy.SyntaxError](err); ok {
		return syntax
	}
	return nil
}

func (r *run) readError() error {
	if err := r.reader.Err(); err != nil {
		return fmt.Errorf("reading the jobs: %w", err)
	}
	return nil
}

func (r *run) awaitInput(done <-chan struct{}) error {
	const moment = time.Millisecond
	defer r.sink.beginIdle()()
	if r.onIdle != nil {
		select {
		case <-done:
		case <-time.After(moment):
			r.onIdle()
		}
	}
	return stream.Until(r.ctx)(done)
}

// reportProgress calls Progress now and then, until stop is called.
func (r *run) reportProgress() (stop func()) {
	if r.Progress == nil {
		return func() {}
	}
	ended := make(chan struct{})
	var group sync.WaitGroup
	group.Go(func() {
		for {
			r.Progress(r.sink.done())
			select {
			case <-ended:
				return
			case <-time.After(progressInterval):
			}
		}
	})
	return func() { close(ended); group.Wait() }
}

// next fills record, and reports whether there was another.
func (r *run) next(record *input.Record) bool {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if len(r.skipped) > 0 {
		*record, r.skipped = r.skipped[0], r.skipped[1:]
		return true
	}
	return r.reader.Next(record)
}

func (r *run) runHere() {
	workers := r.Workers
	if workers == 0 {
		workers = runtime.GOMAXPROCS(0)
	}
	var group sync.WaitGroup
	for range workers - 1 {
		group.Go(r.work)
	}
	r.work()
	group.Wait()
}

// work takes one job after another. Workers read and write for themselves, in
// turns, so that a job is never handed from one goroutine to another.
func (r *run) work() {
	fresh := job.Worker{Runtime: r.runtime.WithoutTopLevelAwait(), Program: r.Program, Tolerance: r.Tolerance}
	worker, record := fresh, input.Record{}
	var stamped []byte
	for r.next(&record) {
		text, outcome := worker.Do(r.ctx, &record)
		if !r.sink.deliver(record.Index, r.stamper.stamp(&stamped, text, &record), outcome) {
			return
		}
		if max(cap(record.Text), cap(text)) > maxKeptBuffer {
			worker, record, stamped = fresh, input.Record{}, nil
		}
	}
}
