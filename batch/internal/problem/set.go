// Package problem joins a benchmark's problems and a model's samples into jobs.
//
// All that is particular to a benchmark belongs here: the names of its fields, what it puts before
// a sample, and how it calls it. What comes out is the text of an ordinary job, so resuming and
// remote workers need to know nothing of benchmarks.
package problem

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/capy/capy/internal/input"
	"github.com/capy/capy/internal/stream"
)

// maxProblemSize bounds a problem's line, and its tests once they are decompressed.
const maxProblemSize = 1 << 30

// Set is the problems of one file. It never changes once it is read.
type Set struct {
	byID     map[string]*problem
	firstID  string
	preamble string
}

// problem is one record, whose tests are not read until a sample needs them.
type problem struct {
	fields
	// id is as the file writes it.
	id     []byte
	line   int
	layout layout
}

// Read reads a file of problems. The preamble is code that goes before every sample.
func Read(ctx context.Context, source io.Reader, preamble string) (*Set, error) {
	set := &Set{byID: map[string]*problem{}, preamble: preamble}
	reader := input.NewReader(stream.NewReader(source, stream.Until(ctx)), input.Format{JSON: true, MaxRecord: maxProblemSize})
	for record := new(input.Record); reader.Next(record); record = new(input.Record) {
		if err := set.add(record); err != nil {
			return nil, fmt.Errorf("line %d: %w", record.Line, err)
		}
	}
	if err := reader.Err(); err != nil {
		return nil, err
	} else if len(set.byID) == 0 {
		return nil, errors.New("it has no problems")
	}
	return set, nil
}

// Len returns the number of problems.
func (s *Set) Len() int { return len(s.byID) }

func (s *Set) add(record *input.Record) (err error) {
	p := &problem{line: record.Line}
	if p.fields, err = readRecord(record, "problem"); err != nil {
		return err
	}
	if p.layout, err = layoutOf(p.fields); err != nil {
		return err
	}
	idField, id, err := p.taskID("problem")
	if err != nil {
		return err
	}
	p.id = p.fields[idField]
	if earlier := s.byID[id]; earlier != nil {
		return fmt.Errorf("the task id %.80q is that of line %d too", id, earlier.line)
	}
	if s.byID[id] = p; len(s.byID) == 1 {
		s.firstID = id
	}
	return nil
}

func (s *Set) find(id string) (*problem, error) {
	if p := s.byID[id]; p != nil {
		return p, nil
	}
	// EvalPlus writes MBPP's task 2 as Mbpp/2.
	if p := s.byID[strings.TrimPrefix(id, "Mbpp/")]; p != nil && p.has("test_list") {
		return p, nil
	}
	return nil, fmt.Errorf("no problem has the task id %.80q; the first problem's is %.80q", id, s.firstID)
}
