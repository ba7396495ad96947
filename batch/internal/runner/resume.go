package runner

import (
	"bufio"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/capy/capy/batch/internal/job"
	"github.com/capy/capy/internal/input"
	"github.com/capy/capy/internal/jsontext"
)

// resumer reads earlier results in step with the jobs.
type resumer struct {
	*run
	// open has the records that were read and have no result yet: no more than were ever in flight at once.
	open map[int]input.Record
	read int
}

// resume passes over the jobs that have results, and counts those. It writes nothing.
func (r *run) resume() error {
	state := resumer{run: r, open: map[int]input.Record{}}
	lines := bufio.NewScanner(r.Resume)
	lines.Buffer(make([]byte, 64<<10), math.MaxInt)
	var scanner jsontext.Scanner
	for lines.Scan() && r.ctx.Err() == nil {
		r.sink.due++
		outcome, stamp, err := job.ReadResult(&scanner, lines.Bytes())
		if err != nil {
			err = fmt.Errorf("is not a result: %w", err)
		} else {
			err = state.match(stamp)
		}
		if unreadable := r.readError(); unreadable != nil {
			return unreadable
		} else if err != nil {
			return fmt.Errorf("cannot resume: line %d of the output %w", r.sink.due, err)
		}
		r.sink.tally.add(&outcome)
		r.sink.tally.Resumed++
	}
	for _, index := range slices.Sorted(maps.Keys(state.open)) {
		r.skipped = append(r.skipped, state.open[index])
	}
	return errors.Join(lines.Err(), r.ctx.Err())
}

func (r *resumer) match(stamp job.Stamp) error {
	if stamp.Digest == "" {
		return errors.New(`has no "digest", so it was not written to be resumed`)
	} else if !r.Unordered && stamp.Index != r.read {
		return errors.New("is out of order: a line was added or removed, or the batch was unordered and must go on so")
	}
	for ; r.read <= stamp.Index; r.read++ {
		var record input.Record
		if !r.reader.Next(&record) {
			return fmt.Errorf("belongs to another input: this one has only %d jobs", r.read)
		}
		r.open[record.Index] = record
	}
	record, isOpen := r.open[stamp.Index]
	if !isOpen {
		return errors.New("is a second result for its job")
	}
	if !r.stamper.matches(stamp.Digest, &record) {
		return fmt.Errorf("is not for the job at line %d: it belongs to another input, program, policy or limits", record.Line)
	}
	delete(r.open, stamp.Index)
	return nil
}
