package runner

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/capy/capy/batch/internal/job"
	"github.com/capy/capy/internal/input"
	"github.com/capy/capy/internal/jsontext"
	"github.com/capy/capy/internal/report"
)

const (
	defaultWindow = 128
	// A chunk has about chunkTime of work, within these sizes.
	chunkTime     = 50 * time.Millisecond
	maxChunkJobs  = 1000
	maxChunkBytes = 256 << 10
	// fanOut is how many ways the jobs that a chunk left undone are shared out.
	fanOut = 16
)

// ErrLost is a transport's error for a request on which workers keep dying.
var ErrLost = errors.New("the workers that took the job kept dying")

// Transport has a worker [Answer] a request, and returns its reply. A suspect
// request is one job of a lost chunk. It is called from many goroutines at once.
type Transport func(ctx context.Context, request []byte, isSuspect bool) (reply []byte, err error)

// submitter gathers jobs into chunks, and keeps a window of them in flight.
type submitter struct {
	*run
	transport Transport
	header    []byte
	window    chan struct{}
	group     sync.WaitGroup
	// chunkJobs follows the speed of the latest results.
	chunkJobs atomic.Int64

	chunk []input.Record
	size  int
}

func (r *run) submit(transport Transport) {
	s := &submitter{
		run: r, transport: transport, header: termsOf(r.runtime, &r.Options).encode(),
		window: make(chan struct{}, cmp.Or(r.Workers, defaultWindow)),
	}
	r.onIdle = s.dispatch
	var record input.Record
	for r.ctx.Err() == nil && r.next(&record) {
		kept := record
		kept.Text = slices.Clone(record.Text)
		s.chunk, s.size = append(s.chunk, kept), s.size+len(kept.Text)
		if len(s.chunk) >= int(s.chunkJobs.Load()) || s.size >= maxChunkBytes {
			s.dispatch()
		}
	}
	s.dispatch()
	s.group.Wait()
}

// dispatch sends off what has been gathered, once the window has room.
func (s *submitter) dispatch() {
	// A huge job takes more of the window, which bounds memory.
	chunk, places := s.chunk, min(1+s.size>>20, cap(s.window))
	if s.chunk, s.size = nil, 0; len(chunk) == 0 {
		return
	}
	for range places {
		select {
		case s.window <- struct{}{}:
		case <-s.ctx.Done():
			return
		}
	}
	s.group.Go(func() {
		s.settle(chunk, false)
		for range places {
			<-s.window
		}
	})
}

// settle gets every record its result, unless the batch ends.
func (s *submitter) settle(records []input.Record, isSuspect bool) {
	if isSuspect && len(records) > 1 {
		for i := range records {
			s.settle(records[i:i+1], true)
		}
		return
	}
	reply, err := s.transport(s.ctx, encodeRequest(s.header, records), isSuspect)
	switch {
	case s.ctx.Err() != nil:
	case errors.Is(err, ErrLost) && isSuspect:
		worker := job.Worker{Program: s.Program}
		text, outcome := worker.Fail(&records[0], &report.Failure{Status: report.Internal, Type: "WorkerLost", Message: err.Error()})
		s.sink.deliver(records[0].Index, s.stamper.stamp(new([]byte), text, &records[0]), outcome)
	case errors.Is(err, ErrLost):
		s.shareOut(records, true)
	case err != nil:
		s.sink.stop(err)
	default:
		s.shareOut(s.accept(records, reply), isSuspect)
	}
}

func (s *submitter) shareOut(records []input.Record, isSuspect bool) {
	var group sync.WaitGroup
	for part := range slices.Chunk(records, 1+len(records)/fanOut) {
		group.Go(func() { s.settle(part, isSuspect) })
	}
	group.Wait()
}

// accept delivers a reply's results, and returns the records that still need one.
func (s *submitter) accept(records []input.Record, reply []byte) []input.Record {
	var scanner jsontext.Scanner
	var stamped []byte
	var count, micros int64
	for line := range bytes.Lines(reply) {
		outcome, _, err := job.ReadResult(&scanner, line)
		if err != nil || len(records) == 0 || !bytes.HasSuffix(line, []byte("}\n")) {
			s.sink.stop(fmt.Errorf("a worker's reply is malformed: %.80q", line))
			return nil
		}
		if !s.sink.deliver(records[0].Index, s.stamper.stamp(&stamped, line, &records[0]), outcome) {
			return nil
		}
		records, count, micros = records[1:], count+1, micros+outcome.Micros
	}
	if count > 0 {
		inTime, inSize := count*chunkTime.Microseconds()/max(micros, 1), count*maxChunkBytes/int64(len(reply))
		s.chunkJobs.Store(min(inTime, inSize, maxChunkJobs))
	}
	return records
}
