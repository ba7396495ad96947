// Package batch runs and grades many independent jobs in parallel, and writes
// their results in the order of the jobs. Both are JSON Lines:
//
//	{"id": "a", "code": "n + 1", "inputs": {"n": 41}, "stdin": ""}
//	{"id":"a","status":"ok","value":42,"repr":"42","stdout":"","ops":4,"duration_us":9}
//
// docs/batch.md lists the fields. Package natsq runs the same batches on other machines.
package batch

import (
	"context"
	"io"
	"time"

	"github.com/capy/capy"
	"github.com/capy/capy/batch/internal/problem"
	"github.com/capy/capy/batch/internal/runner"
)

// Options configures a batch. Every field is optional.
type Options struct {
	// Workers is how many jobs run at once. Zero means one for each processor.
	Workers int
	// Unordered writes each result as soon as it is ready, with the "index" of its job.
	Unordered bool

	// Program makes the input rows instead of jobs: it runs once with each as its inputs.
	Program *capy.Program
	// Format is that of the rows: "json", for JSON Lines or an array, or "csv". If
	// it is empty, their first character decides.
	Format string
	// Delimiter separates CSV cells. If it is zero, the header shows it.
	Delimiter rune

	// Problems makes the input samples instead of jobs: each is graded by the tests of its problem.
	Problems *Problems
	// Tolerance, if set, is how far a number may be from the expected one, where a job and its test do not say.
	Tolerance *float64

	// Resumable gives each result the "index" and "digest" that Resume needs.
	Resumable bool
	// Resume has the whole lines that an earlier, resumable run wrote. Their jobs
	// are passed over. If they are not for these jobs, program, policy and limits,
	// nothing is written. It implies Resumable.
	Resume io.Reader

	// Progress is told, a few times a second, how many jobs have a result.
	Progress func(done int64)
}

// Problems is the problems of a benchmark, which [ReadProblems] gives. Any number of batches may use it at once.
type Problems = problem.Set

// ReadProblems reads a file of problems in one of the layouts that docs/benchmarks.md lists, and in any
// form that [Run] takes. The preamble is Python that goes before every sample. The problems stay in memory.
func ReadProblems(ctx context.Context, problems io.Reader, preamble string) (*Problems, error) {
	return problem.Read(ctx, problems, preamble)
}

// Summary describes the results that were written, and those that were resumed from.
type Summary struct {
	// These count the results by status.
	OK, Error, Denied, Limit, Unsupported, Invalid, Internal int64
	// Errors counts exceptions and limits by type, and Denials and Gaps count the
	// denied and the unsupported by message. Faults does that for the invalid.
	Errors, Denials, Gaps, Faults map[string]int64

	// Passed and Failed count the verdicts on the jobs that have tests or a task.
	Passed, Failed int64
	// NoVerdict counts, by cause, those of them that could not be judged.
	NoVerdict map[string]int64
	// Tasks is the number of distinct tasks.
	Tasks int
	// PassAt[k-1] is pass@k, for each k up to the fewest jobs that any task has, if no job
	// without a verdict is right. PassAtMost is the same if all of those are.
	PassAt, PassAtMost []float64

	// Resumed counts the results from Options.Resume. Elapsed is the time that the others took.
	Resumed int64
	// P50 and P99 are of the jobs' durations, rounded down by at most 1 part in 32.
	Elapsed, P50, P99 time.Duration
}

// Run gives each job its line in results. The jobs are JSON Lines or a JSON array,
// in UTF-8 or UTF-16, plain or in gzip. It streams: memory does not grow with the
// number of jobs, and whenever jobs has nothing to read, the results so far are written.
//
// A job that fails or is malformed has a result like any other. An error means
// that reading or writing failed or that ctx ended; unless they are unordered, the
// results that were written are then those of the first jobs, with none left out.
// A Read of jobs that blocks at that moment is left to return by itself.
func Run(ctx context.Context, rt *capy.Runtime, jobs io.Reader, results io.Writer, options Options) (Summary, error) {
	summary, err := runner.Run(ctx, rt, jobs, results, runner.Options(options), nil)
	return Summary(summary), err
}
