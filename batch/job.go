package batch

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/jsontext"
	"github.com/capy/capy/internal/report"
	"github.com/capy/capy/vm"
)

// job is a parsed record. id and inputs are JSON, and point into the record.
type job struct {
	id, inputs  []byte
	code, stdin string
	hasCode     bool
}

// maxLevels is how deep a member of a job may be: the inputs, and then their values.
const maxLevels = capability.MaxResultDepth + 1

// parse reads a job. After a fault it has still read what it could, for the id.
func (j *job) parse(s *jsontext.Scanner, text []byte) error {
	s.Reset(withoutMark(text))
	if s.Peek() != '{' {
		return cmp.Or(s.Err(), errors.New("a job must be a JSON object"))
	}
	var fault error
	for more := s.Open('}'); more; more = s.More('}') {
		if err := j.member(s); fault == nil {
			fault = err
		}
	}
	if err := s.End(); err != nil {
		return errors.New("invalid JSON: " + err.Error())
	}
	if fault == nil && !j.hasCode {
		return errors.New(`the job has no "code"`)
	}
	return fault
}

func (j *job) member(s *jsontext.Scanner) error {
	key := s.Key()
	switch first := s.Peek(); string(key) {
	case "id":
		j.id = s.Skip(maxLevels)
		if isPlain := first == '"' || first-'0' <= 9; !isPlain && !json.Valid(j.id) {
			j.id = nil
			return errors.New(`"id" cannot hold NaN or Infinity`)
		}
	case "code":
		if j.hasCode = first == '"'; !j.hasCode {
			return wrongType(s, `"code" must be a string`)
		}
		j.code = string(s.Text())
	case "stdin":
		if first == '"' {
			j.stdin = string(s.Text())
		} else if string(s.Skip(maxLevels)) != "null" {
			return errors.New(`"stdin" must be a string`)
		}
	case "inputs":
		if j.inputs = s.Skip(maxLevels); first != '{' && first != 'n' {
			return errors.New(`"inputs" must be an object`)
		}
	default:
		s.Skip(maxLevels)
	}
	return nil
}

func wrongType(s *jsontext.Scanner, message string) error {
	s.Skip(maxLevels)
	return errors.New(message)
}

// worker turns records into results, reusing its buffers.
type worker struct {
	runtime *vm.Runtime
	scanner jsontext.Scanner
	text    []byte
}

// do returns the line for a record's result, which is valid until the next call.
func (w *worker) do(ctx context.Context, r *record) ([]byte, report.Status) {
	var j job
	fault := r.fault
	if fault == nil {
		fault = j.parse(&w.scanner, r.text)
	}
	var result vm.Result
	var failure *report.Failure
	if fault != nil {
		failure = report.InvalidJob(r.line, fault)
	} else {
		result, failure = w.run(ctx, &j)
	}
	w.text = append(w.text[:0], '{')
	if j.id != nil {
		w.text = append(append(append(w.text, `"id":`...), j.id...), ',')
	}
	w.text = append(report.AppendMembers(w.text, &result, failure), "}\n"...)
	return w.text, report.StatusOf(failure)
}

func (w *worker) run(ctx context.Context, j *job) (vm.Result, *report.Failure) {
	options := vm.Options{InputsJSON: j.inputs, Value: vm.JSONValue, Repr: true}
	if j.stdin != "" {
		options.Stdin = strings.NewReader(j.stdin)
	}
	result, err := w.runtime.RunSource(ctx, j.code, options)
	return result, report.Describe(err)
}
