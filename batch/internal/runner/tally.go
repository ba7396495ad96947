package runner

import (
	"maps"
	"math"
	"math/bits"
	"slices"
	"time"

	"github.com/capy/capy/batch/internal/job"
	"github.com/capy/capy/internal/report"
)

const (
	// maxCauses bounds the distinct errors and denials that are counted, since scripts name them.
	maxCauses = 1000
	// precision is the leading bits by which durations are told apart.
	precision = 6
)

// Summary is batch.Summary, which documents the fields.
type Summary struct {
	OK, Error, Denied, Limit, Unsupported, Invalid, Internal int64
	Errors, Denials, Gaps, Faults                            map[string]int64
	Passed, Failed                                           int64
	NoVerdict                                                map[string]int64
	Tasks                                                    int
	PassAt, PassAtMost                                       []float64
	Resumed                                                  int64
	Elapsed, P50, P99                                        time.Duration
}

// samples counts the jobs of a task.
type samples struct{ all, passed, unjudged int }

// tally sums up outcomes, in memory that grows only with the number of tasks.
type tally struct {
	Summary
	tasks     map[string]samples
	durations [64 << precision]int64
	timed     int64
}

func (t *tally) add(o *job.Outcome) {
	switch o.Status {
	case report.OK:
		t.OK++
	case report.Error:
		t.Error++
		countCause(&t.Errors, o.Cause)
	case report.Denied:
		t.Denied++
		countCause(&t.Denials, o.Cause)
	case report.Limit:
		t.Limit++
		countCause(&t.Errors, o.Cause)
	case report.Unsupported:
		t.Unsupported++
		countCause(&t.Gaps, o.Cause)
	case report.Invalid:
		t.Invalid++
		countCause(&t.Faults, o.Cause)
	default:
		t.Internal++
	}
	if o.Status != report.Invalid {
		micros := uint64(max(o.Micros, 0))
		shift := max(bits.Len64(micros)-precision, 0)
		t.durations[shift<<precision+int(micros>>shift)]++
		t.timed++
	}
	if o.IsGraded {
		t.addGrade(o)
	}
}

func countCause(counts *map[string]int64, cause string) {
	if *counts == nil {
		*counts = map[string]int64{}
	}
	if len(*counts) >= maxCauses && (*counts)[cause] == 0 {
		cause = "(others)"
	}
	(*counts)[cause]++
}

func (t *tally) addGrade(o *job.Outcome) {
	task := t.tasks[o.Task]
	if task.all++; o.Passed {
		t.Passed++
		task.passed++
	} else if o.Withheld != "" {
		countCause(&t.NoVerdict, o.Withheld)
		task.unjudged++
	} else {
		t.Failed++
	}
	if o.Task != "" {
		if t.tasks == nil {
			t.tasks = map[string]samples{}
		}
		t.tasks[o.Task] = task
	}
}

func (t *tally) summary(elapsed time.Duration) Summary {
	s := t.Summary
	s.Elapsed, s.P50, s.P99 = elapsed, t.quantile(0.5), t.quantile(0.99)
	s.Tasks = len(t.tasks)
	s.PassAt = t.passAt(func(task samples) int { return task.passed })
	s.PassAtMost = t.passAt(func(task samples) int { return task.passed + task.unjudged })
	return s
}

func (t *tally) quantile(q float64) time.Duration {
	rank := int64(math.Ceil(q * float64(t.timed)))
	for bucket, count := range &t.durations {
		if rank -= count; rank <= 0 {
			return time.Duration(bucket&(1<<precision-1)) << (bucket >> precision) * time.Microsecond
		}
	}
	return 0
}

// passAt gives, for each k, the mean over the tasks of 1 - C(all-passed, k) / C(all, k).
func (t *tally) passAt(passed func(samples) int) []float64 {
	if len(t.tasks) == 0 {
		return nil
	}
	fewest := math.MaxInt
	for _, task := range t.tasks {
		fewest = min(fewest, task.all)
	}
	means := make([]float64, fewest)
	for _, name := range slices.Sorted(maps.Keys(t.tasks)) { // the order shows in the rounding
		task, allFail := t.tasks[name], 1.0
		for drawn := range means {
			allFail *= float64(max(task.all-passed(task)-drawn, 0)) / float64(task.all-drawn)
			means[drawn] += 1 - allFail
		}
	}
	for k := range means {
		means[k] /= float64(len(t.tasks))
	}
	return means
}
