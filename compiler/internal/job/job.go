// Package job holds what the passes of one compilation share: the source, the
// first error, and the bounds on time and memory.
//
// A pass calls [Job.Step] as it works, and [Job.Charge] before it builds anything that can far
// outgrow the source. Once the job has an error, both tell the pass to stop.
package job

import (
	"strings"

	"github.com/capy/capy/compiler/internal/syntax"
)

const (
	pollInterval = 4096
	// What Charge allows: a base, and a multiple of the size of the source.
	baseAllowance, allowancePerByte = 32 << 20, 8
	// scanLimit is the longest text that is searched for a line end. Nested
	// spans overlap, so searching long ones would take quadratic time.
	scanLimit = 256
)

// Job is one compilation. Passes record an error and unwind by testing Err.
type Job struct {
	Source string
	// Size is what the bounds grow with: the length of Source, or the most tokens allowed if that is less.
	Size int
	// Err is the first error: a *syntax.Error, or what the poll returned.
	Err error

	poll      func() error
	steps     int // left before the next poll
	allowance int
	lines     *syntax.Lines
}

// New starts a job on normalised source. poll may be nil.
func New(source string, maxTokens int, poll func() error) Job {
	size := min(len(source), maxTokens)
	return Job{Source: source, Size: size, poll: poll, steps: pollInterval, allowance: baseAllowance + allowancePerByte*size}
}

// Fail records a SyntaxError, unless an error came before it.
func (j *Job) Fail(at syntax.Span, message string) {
	if j.Err == nil {
		j.Err, j.steps = &syntax.Error{Message: message, Span: at}, 0
	}
}

// TooComplex records that the program passes a bound of the compiler.
func (j *Job) TooComplex(at syntax.Span) { j.Fail(at, "source is too complex to compile") }

// Step counts a unit of work, and reports whether the job may go on.
func (j *Job) Step() bool {
	j.steps--
	return j.steps > 0 || j.check()
}

// check is the slow path of Step, which every step takes once there is an error.
func (j *Job) check() bool {
	if j.poll != nil && j.Err == nil {
		j.Err = j.poll()
	}
	if j.Err == nil {
		j.steps = pollInterval
	}
	return j.Err == nil
}

// Charge accounts for memory that can far outgrow the source, such as scopes,
// qualified names and closures, and reports whether it may be used.
func (j *Job) Charge(at syntax.Span, bytes int) bool {
	if j.allowance -= bytes; j.allowance < 0 {
		j.TooComplex(at)
	}
	return j.Err == nil
}

// Lines returns the index of the source's lines.
func (j *Job) Lines() *syntax.Lines {
	if j.lines == nil {
		j.lines = syntax.NewLines(j.Source)
	}
	return j.lines
}

// Text returns the source of a span, or "" if it lies outside the source.
func (j *Job) Text(at syntax.Span) string {
	if at.Start < 0 || at.End < at.Start || int(at.End) > len(j.Source) {
		return ""
	}
	return j.Source[at.Start:at.End]
}

// AttributeSpan returns where an attribute is reported: at its name if the
// expression began on an earlier line, so that a chain blames the right link.
func (j *Job) AttributeSpan(e *syntax.Attribute) syntax.Span {
	text := j.Text(e.Span)
	if len(text) <= scanLimit {
		if strings.IndexByte(text, '\n') < 0 {
			return e.Span
		}
	} else if j.Lines().Line(e.Start) == j.Lines().Line(e.End) {
		return e.Span
	}
	name := strings.LastIndexAny(text, ". \t\f\n") + 1
	return syntax.Span{Start: e.Start + int32(name), End: e.End}
}
