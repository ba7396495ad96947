package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/term"

	"github.com/capy/capy/batch"
	"github.com/capy/capy/internal/input"
)

func jobCount(s *batch.Summary) int64 {
	return s.OK + s.Error + s.Denied + s.Limit + s.Unsupported + s.Invalid + s.Internal
}

func describeSummary(s *batch.Summary, f *batchFlags) string {
	total := jobCount(s)
	text := fmt.Sprintf("jobs     %d: %d ok, %d error, %d denied, %d limit, %d unsupported, %d invalid, %d internal\n",
		total, s.OK, s.Error, s.Denied, s.Limit, s.Unsupported, s.Invalid, s.Internal)
	if s.Resumed > 0 {
		text += fmt.Sprintf("resumed  %d\n", s.Resumed)
	}
	text += describeCommonest("errors   ", s.Errors) + describeCommonest("denials  ", s.Denials) + describeCommonest("gaps     ", s.Gaps)
	text += describeCommonest("invalid  ", s.Faults)
	var unjudged int64
	var causes []string
	for _, cause := range commonestFirst(s.NoVerdict) {
		unjudged += s.NoVerdict[cause]
		causes = append(causes, fmt.Sprintf("%d %s", s.NoVerdict[cause], escaped(cause)))
	}
	if graded := s.Passed + s.Failed + unjudged; graded > 0 {
		text += fmt.Sprintf("passed   %d of %d\n", s.Passed, graded)
	}
	if unjudged > 0 {
		text += fmt.Sprintf("unjudged %d: %s\n", unjudged, strings.Join(causes, ", "))
	}
	if s.Tasks > 0 {
		text += fmt.Sprintf("tasks    %d: %s\n", s.Tasks, describePassAt(s, f.passAt))
	}
	if problems := f.options.Problems; problems != nil && problems.Len() > s.Tasks {
		text += fmt.Sprintf("problems %d, and pass@k covers only the tasks that have samples\n", problems.Len())
	}
	rate := float64(total-s.Resumed) / max(s.Elapsed.Seconds(), 1e-9)
	return text + fmt.Sprintf("time     %v, %.1f jobs/s, p50 %v, p99 %v\n", s.Elapsed.Round(time.Millisecond), rate, s.P50, s.P99)
}

func commonestFirst(counts map[string]int64) []string {
	return slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})
}

// escaped keeps a text that a script chose from forging a line.
func escaped(text string) string {
	quoted := strconv.Quote(text)
	return strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`)
}

func describeCommonest(label string, counts map[string]int64) (text string) {
	const shown = 5
	causes := commonestFirst(counts)
	for _, cause := range causes[:min(len(causes), shown)] {
		text += fmt.Sprintf("%s%d %s\n", label, counts[cause], escaped(cause))
		label = strings.Repeat(" ", len(label))
	}
	return text
}

// chooseK returns the k for which to give pass@k.
func chooseK(s *batch.Summary, wanted []int) []int {
	if wanted != nil {
		return wanted
	}
	return slices.DeleteFunc([]int{1, 10, 100}, func(k int) bool { return k > len(s.PassAt) })
}

func describePassAt(s *batch.Summary, wanted []int) string {
	estimates := s.PassAt
	var parts []string
	for _, k := range chooseK(s, wanted) {
		if k <= len(estimates) && s.PassAtMost[k-1] > estimates[k-1] {
			parts = append(parts, fmt.Sprintf("pass@%d %.4f to %.4f", k, estimates[k-1], s.PassAtMost[k-1]))
		} else if k <= len(estimates) {
			parts = append(parts, fmt.Sprintf("pass@%d %.4f", k, estimates[k-1]))
		} else {
			parts = append(parts, fmt.Sprintf("pass@%d unknown (a task has only %d jobs)", k, len(estimates)))
		}
	}
	return strings.Join(parts, ", ")
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// progressBar shows how far a batch is.
type progressBar struct {
	terminal io.Writer
	// total is the number of jobs, or zero while that is unknown.
	total atomic.Int64
	// began and first are the time and the count of the first report.
	began time.Time
	first int64
}

// count finds the total by reading a file of jobs a second time, beside the batch.
func (b *progressBar) count(ctx context.Context, jobs io.Reader, options batch.Options) {
	format, err := input.NewFormat(options.Format, options.Delimiter, options.Program != nil)
	if info := statOf(jobs); info != nil && err == nil {
		if total, err := input.Count(ctx, io.NewSectionReader(jobs.(io.ReaderAt), 0, info.Size()), format); err == nil {
			b.total.Store(total)
		}
	}
}

func (b *progressBar) show(done int64) {
	const width = 20
	if b.began.IsZero() {
		b.began, b.first = time.Now(), done
	}
	rate := float64(done-b.first) / max(time.Since(b.began).Seconds(), 1e-9)
	text := fmt.Sprintf("%d jobs, %.0f/s", done, rate)
	if total := b.total.Load(); total >= max(done, 1) {
		text = fmt.Sprintf("[%-*s] %d/%d, %.0f/s", width, strings.Repeat("=", int(width*done/total)), done, total, rate)
		if rate > 0 {
			text += fmt.Sprintf(", %v left", time.Duration(float64(total-done)/rate)*time.Second)
		}
	}
	b.draw(text)
}

func (b *progressBar) draw(text string) {
	_, _ = io.WriteString(b.terminal, "\r"+text+"\x1b[K") // there is nowhere else to report
}
