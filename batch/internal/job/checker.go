package job

import (
	"context"
	"slices"

	"github.com/capy/capy"
	"github.com/capy/capy/internal/clip"
	"github.com/capy/capy/internal/jsontext"
	"github.com/capy/capy/internal/report"
)

// checkerCall ends a checker's source.
const checkerCall = "\ncheck(_input, _expected, _output)"

// checker is a problem's own judge of answers. Each call of it is a run of its own, which shares nothing with the program's.
type checker struct {
	runtime *capy.Runtime
	asked   *asked
	program *capy.Program
	// err says why there is no program.
	err error
}

func compileChecker(ctx context.Context, rt *capy.Runtime, j *job) *checker {
	if j.checker == "" {
		return nil
	}
	program, err := rt.Compile(ctx, "<checker>", j.checker+checkerCall)
	return &checker{rt, j.asked, program, err}
}

// question is the JSON of the arguments of check. expected is nil if the test has no expectation.
type question struct{ input, expected, output []byte }

// questionOn returns what to ask about a run of the test: its value if the test is about that, or else what it printed.
func (t *test) questionOn(j *job, value []byte, stdout string) question {
	if !t.needsValue() {
		q := question{input: jsontext.AppendString(nil, t.stdinIn(j)), output: jsontext.AppendString(nil, stdout)}
		if t.expectStdout != nil {
			q.expected = jsontext.AppendString(nil, *t.expectStdout)
		}
		return q
	}
	q := question{input: t.arguments, output: value}
	if q.input == nil {
		q.input = mergeObjects(j.inputs, t.inputs)
	}
	if len(t.expectValues) > 0 {
		q.expected = t.expectValues[0]
	}
	return q
}

func (c *checker) ask(ctx context.Context, q question) (capy.Result, error) {
	if c.err != nil {
		return capy.Result{}, c.err
	}
	orNull := func(value []byte) []byte {
		if value == nil {
			return []byte("null")
		}
		return value
	}
	options := runOptions(slices.Concat(
		[]byte(`{"_input":`), orNull(q.input), []byte(`,"_expected":`), orNull(q.expected), []byte(`,"_output":`), q.output, []byte("}")), "")
	options.IsImported = true
	return c.runtime.Run(ctx, c.program, options)
}

// judge gives its verdict to a run that ended well.
func (c *checker) judge(ctx context.Context, v *trial, q question) {
	result, err := c.ask(ctx, q)
	failure := report.Describe(err)
	switch answer := string(result.JSON); {
	case answer == "true":
	case answer == "false":
		v.reject("checker", "the checker rejects the answer")
	case err == nil:
		v.withhold(invalid("the checker's check must return True or False"))
	case failure.Status != report.Error && failure.Status != report.Limit:
		v.withhold(failure)
	case c.err == nil && len(result.Unsupported) == 0 && c.isSound(ctx, q, failure):
		v.reject("checker", "the checker cannot read the answer: "+failure.Type+": "+clip.Excerpt(failure.Message, 200))
	default:
		failure.Status, failure.Type, failure.Message = report.Invalid, "InvalidJob", "the checker is broken: "+failure.Type+": "+failure.Message
		v.withhold(failure)
	}
	v.blame(c.asked.shortfall(c.runtime, &result, err))
}

// isSound reports whether a checker's failure is the answer's fault. It is if the checker accepts the expected
// answer. Where there is none, it is if the error is one that comes of reading a malformed answer.
func (c *checker) isSound(ctx context.Context, q question, failure *report.Failure) bool {
	if q.expected == nil {
		return slices.Contains([]string{"AssertionError", "ValueError", "IndexError", "KeyError", "TypeError"}, failure.Type)
	}
	result, _ := c.ask(ctx, question{q.input, q.expected, q.expected}) // an error leaves no value
	return string(result.JSON) == "true"
}
