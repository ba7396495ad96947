package runner

import (
	"bufio"
	"crypto/sha256"
	"crypto/subtle"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/capy/capy/batch/internal/input"
	"github.com/capy/capy/batch/internal/job"
	"github.com/capy/capy/internal/jsontext"
	"github.com/capy/capy/vm"
)

// digestSize is how many bytes of a SHA-256 tie a result to its job.
const digestSize = 8

// stamper adds to a result what ties it to its job. That is in the result's own
// line, so that no crash can leave the two out of step.
type stamper struct {
	addsIndex, addsDigest bool
	// terms is the hash of all but the job that decides a result.
	terms [sha256.Size]byte
}

func newStamper(rt *vm.Runtime, options *Options) stamper {
	s := stamper{addsDigest: options.Resumable || options.Resume != nil}
	if s.addsIndex = s.addsDigest || options.Unordered; s.addsDigest {
		t := termsOf(rt, options.Program)
		t.Filename = "" // a program may be moved
		s.terms = sha256.Sum256(t.encode())
	}
	return s
}

func (s *stamper) appendDigest(dst []byte, record *input.Record) []byte {
	sum := sha256.Sum256(record.Text)
	subtle.XORBytes(sum[:], sum[:], s.terms[:])
	return hex.AppendEncode(dst, sum[:digestSize])
}

// stamp returns line with its stamp, if it needs one, in buffer.
func (s *stamper) stamp(buffer *[]byte, line []byte, record *input.Record) []byte {
	if !s.addsIndex {
		return line
	}
	text := append((*buffer)[:0], line[:len(line)-len("}\n")]...)
	text = strconv.AppendInt(append(text, `,"index":`...), int64(record.Index), 10)
	if s.addsDigest {
		text = append(s.appendDigest(append(text, `,"digest":"`...), record), '"')
	}
	*buffer = append(text, "}\n"...)
	return *buffer
}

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
	if string(r.stamper.appendDigest(nil, &record)) != stamp.Digest {
		return fmt.Errorf("is not for the job at line %d: it belongs to another input, program, policy or limits", record.Line)
	}
	delete(r.open, stamp.Index)
	return nil
}
