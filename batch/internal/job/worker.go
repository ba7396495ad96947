// Package job turns the text of a job into the line of its result.
//
// It reads the job's fields, runs the code and grades the tests. A job that is malformed gets a
// result that says so, and does not stop the batch. Local and remote workers both use this
// package, so their results agree.
package job

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/capy/capy"
	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/input"
	"github.com/capy/capy/internal/jsontext"
	"github.com/capy/capy/internal/limitflags"
	"github.com/capy/capy/internal/report"
)

// Worker runs one job at a time, reusing its buffers.
type Worker struct {
	Runtime *capy.Runtime
	// Program, if set, makes each record a row of its inputs.
	Program *capy.Program
	// Tolerance, if set, is that of the jobs that have none.
	Tolerance *float64

	asked   *asked
	files   fileGrant
	scanner jsontext.Scanner
	text    []byte
	// lowered is the runtime for the last limits that a job gave, as the next is likely to give the same.
	lowered       *capy.Runtime
	loweredAsked  *asked
	loweredLimits string
}

// ending is how a job ended.
type ending struct {
	result  capy.Result
	failure *report.Failure
	verdict Verdict
	// tests is the JSON list of the tests' results.
	tests []byte
	// shortfall says how the worker's ceiling changed the result, if it did.
	shortfall string
}

// blame withholds the verdict if there is a shortfall.
func (end *ending) blame(shortfall string) {
	if shortfall != "" {
		end.verdict, end.shortfall = Verdict{Withheld: byCeiling}, shortfall
	}
}

// Do returns the line for a record's result, which is valid until the next call.
func (w *Worker) Do(ctx context.Context, record *input.Record) ([]byte, Outcome) {
	j := job{asked: w.asked}
	var end ending
	rt, fault := w.Runtime, w.parse(&j, record)
	if fault == nil && j.limits != nil {
		fault = w.lower(j.limits)
		rt, j.asked = w.lowered, w.loweredAsked
	}
	if fault == nil {
		rt, fault = w.files.runtimeFor(rt, &j)
	}
	switch {
	case fault != nil:
		end = notRun(report.InvalidJob(record.Line, fault))
	case j.files != nil && w.files.isRefused:
		end = filesRefused()
	case j.tests != nil:
		j.tolerance = cmp.Or(j.tolerance, (*tolerance)(w.Tolerance))
		end = grade(ctx, rt, &j)
	default:
		var err error
		end.result, err = w.run(ctx, rt, &j, false)
		end.failure = report.Describe(err)
		if end.verdict.Passed = err == nil && !end.result.Grading.LeftEarly; !end.verdict.Passed {
			end.verdict = notPassed(report.StatusOf(end.failure), end.result.Unsupported)
		} else if end.result.Grading.NeedsProbe {
			// A sample's own assertions may use a wildcard on purpose, so it is not known to be wrong.
			if probe, err := w.run(ctx, rt, &j, true); err == nil && probe.Grading.Rigged+probe.Grading.Doubtful != "" {
				end.verdict = Verdict{Withheld: doubtful}
			}
		}
		if a := j.asked; a != nil {
			end.blame(cmp.Or(a.shortfall(rt, &end.result, err), a.cutOutput(rt, &end.result, end.failure, 0), a.lostValue(rt, &end.result)))
		}
	}
	return w.write(&j, &end)
}

// run runs a job that has no tests.
func (w *Worker) run(ctx context.Context, rt *capy.Runtime, j *job, isProbe bool) (capy.Result, error) {
	options := runOptions(j.inputs, j.stdin)
	options.Files, options.ReturnFiles = j.files, j.returnFiles
	if options.IsSample, options.Probe = j.task != nil, isProbe; w.Program != nil {
		return rt.Run(ctx, w.Program, options)
	}
	return rt.RunSource(ctx, j.code, options)
}

func notRun(failure *report.Failure) ending {
	return ending{failure: failure, verdict: notPassed(failure.Status, nil)}
}

// Fail is Do for a job that is not to be run, because of failure.
func (w *Worker) Fail(record *input.Record, failure *report.Failure) ([]byte, Outcome) {
	var j job
	_ = w.parse(&j, record) // it gives what it can
	return w.write(&j, new(notRun(failure)))
}

func (w *Worker) parse(j *job, record *input.Record) error {
	if record.Fault != nil && (w.Program != nil || len(record.Text) == 0) {
		return record.Fault
	} else if w.Program != nil {
		return j.parseRow(&w.scanner, record.Text)
	}
	err := j.parse(&w.scanner, record.Text)
	if w.scanner.Err() != nil {
		j.meta = nil // it may stop in the middle of a member
	}
	return cmp.Or(record.Fault, err)
}

func runOptions(inputs []byte, stdin string) capy.Options {
	options := capy.Options{InputsJSON: inputs, Value: capy.JSONValue, Repr: true}
	if stdin != "" {
		options.Stdin = strings.NewReader(stdin)
	}
	return options
}

// lower sets the lowered fields for a job's limits.
func (w *Worker) lower(text []byte) error {
	if string(text) == w.loweredLimits {
		return nil
	}
	var values map[string]json.RawMessage
	if err := json.Unmarshal(text, &values); err != nil {
		return mustBe("limits", "an object of numbers and strings")
	}
	var wanted capability.Limits // what the job leaves out is zero, and lowers nothing
	if err := limitflags.Set(&wanted, values); err != nil {
		return err
	}
	lowered, err := w.Runtime.With(w.Runtime.Policy(), lowerLimits(w.Runtime.Limits(), wanted))
	if err != nil {
		return err
	}
	if w.lowered, w.loweredLimits = lowered, string(text); w.asked != nil {
		w.loweredAsked = new(*w.asked)
		w.loweredAsked.limits = lowerLimits(w.asked.limits, wanted)
	}
	return nil
}

func (w *Worker) write(j *job, end *ending) ([]byte, Outcome) {
	outcome := Outcome{Status: report.StatusOf(end.failure), Micros: end.result.Duration.Microseconds()}
	if end.failure != nil {
		outcome.setCause(end.failure.Type, end.failure.Message)
	}
	text := append(w.text[:0], '{')
	if j.id != nil {
		text = append(appendCompact(append(text, `"id":`...), j.id), ',')
	}
	if j.task != nil {
		outcome.Task = canonical(j.task)
		text = append(appendCompact(append(text, `"task":`...), j.task), ',')
	}
	if outcome.IsGraded = j.task != nil || j.hasTests; outcome.IsGraded {
		outcome.Verdict = end.verdict
		text = append(end.verdict.appendMembers(text), ',')
		if end.result.Grading.LeftEarly && end.failure == nil {
			text = append(text, `"reason":"left_early",`...)
		}
	}
	text = report.AppendMembers(text, &end.result, end.failure)
	if end.shortfall != "" {
		text = jsontext.AppendString(append(text, `,"`+byCeiling+`":`...), end.shortfall)
	}
	if end.tests != nil {
		text = append(append(text, `,"tests":`...), end.tests...)
	}
	if j.meta != nil {
		text = append(append(append(text, `,"meta":{`...), j.meta[1:]...), '}')
	}
	w.text = append(text, "}\n"...)
	return w.text, outcome
}
