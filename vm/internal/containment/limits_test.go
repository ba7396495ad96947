package containment

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"flag"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/capy/capy"
)

var latency = flag.Bool("latency", false, "measure how long each of the limits cases can take to notice a cancellation")

//go:embed testdata/limits.jsonl
var limitsCases string

// limitsCase is a runaway program, or a heavy one that must finish.
type limitsCase struct {
	ID, Code string
	// Parts stands for a very long Code: each is a text and how often it repeats.
	Parts [][2]any
	Want  struct {
		Status, Types []string
		Stdout        *string
	}
}

func readLimitsCases(t *testing.T) (cases []limitsCase) {
	for line := range strings.Lines(limitsCases) {
		var c limitsCase
		if err := json.Unmarshal([]byte(line), &c); err != nil {
			t.Fatal(err)
		}
		for _, part := range c.Parts {
			c.Code += strings.Repeat(part[0].(string), int(part[1].(float64)))
		}
		c.ID = strings.TrimPrefix(c.ID, "limits/")
		cases = append(cases, c)
	}
	return cases
}

func (c limitsCase) waits() bool { return strings.HasPrefix(c.ID, "wait-") }

// run uses no clock, unless the case spends no operations.
func (c limitsCase) run(ctx context.Context, t *testing.T, maxOps int64) (capy.Result, error) {
	limits := capy.DefaultLimits()
	limits.Timeout, limits.MaxOps, limits.MaxMemory = 0, maxOps, 64<<20
	if c.waits() {
		limits.Timeout = 50 * time.Millisecond
	}
	return newRuntime(t, capy.Config{Limits: &limits}).RunSource(ctx, c.Code, capy.Options{Value: capy.JSONValue, Repr: true})
}

func newRuntime(t *testing.T, config capy.Config) *capy.Runtime {
	made, err := capy.New(config)
	if err != nil {
		t.Fatal(err)
	}
	return made
}

func TestLimitsCases(t *testing.T) {
	for _, c := range readLimitsCases(t) {
		t.Run(c.ID, func(t *testing.T) {
			maxOps := int64(20_000_000)
			if !slices.Contains(c.Want.Status, "limit") || strings.HasPrefix(c.ID, "grow-") {
				maxOps *= 10
			}
			result, err := c.run(t.Context(), t, maxOps)
			status, class := classify(err)
			switch {
			case !slices.Contains(c.Want.Status, status), status == "error" && c.Want.Types != nil && !slices.Contains(c.Want.Types, class):
				t.Errorf("got %s %.200v, want %+v", status, err, c.Want)
			case strings.HasPrefix(c.ID, "grow-") && class == "Operations":
				t.Error("the limit on memory missed it")
			case c.Want.Stdout != nil && result.Stdout != *c.Want.Stdout:
				t.Errorf("printed %.200q, want %q", result.Stdout, *c.Want.Stdout)
			}
		})
	}
}

func classify(err error) (status, class string) {
	switch e := err.(type) {
	case nil:
		return "ok", ""
	case *capy.Exception:
		return "error", e.Type
	case *capy.SyntaxError:
		return "error", e.Type
	case *capy.LimitError:
		return "limit", string(e.Kind)
	}
	return "internal", ""
}

// TestCancelledRunStopsAtOnce counts looks at the context instead of time: after
// the one that finds it cancelled, only a few more may follow.
func TestCancelledRunStopsAtOnce(t *testing.T) {
	const pollsToStop = 4
	for _, c := range readLimitsCases(t) {
		for _, polls := range []int{1, 20} {
			ctx := newBudget(polls)
			_, err := c.run(ctx, t, 0)
			if ctx.polls < -pollsToStop || ctx.polls < 0 && !errors.Is(err, context.Canceled) {
				t.Errorf("%s, cancelled at look %d: %d more looks, and %.100v", c.ID, polls, -ctx.polls-1, err)
			}
		}
	}
}

// TestCancellationLatency finds, for each case, the longest time in which a
// cancellation would go unnoticed: from the start, between two looks at the
// context, or to the return. A long one is the best of three runs.
func TestCancellationLatency(t *testing.T) {
	if !*latency {
		t.Skip("needs -latency")
	}
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	cases, pauses := readLimitsCases(t), map[string]time.Duration{}
	for _, c := range cases {
		pauses[c.ID] = math.MaxInt64
		for try := 0; try < 3 && pauses[c.ID] > 5*time.Millisecond; try++ {
			pauses[c.ID] = min(pauses[c.ID], longestPause(t, c))
		}
	}
	slices.SortFunc(cases, func(a, b limitsCase) int { return cmp.Compare(pauses[b.ID], pauses[a.ID]) })
	for _, c := range cases {
		if pauses[c.ID] > 5*time.Millisecond || c.waits() {
			t.Log(c.ID, pauses[c.ID])
		}
	}
	t.Logf("worst %v, median %v", pauses[cases[0].ID], pauses[cases[len(cases)/2].ID])
}

func longestPause(t *testing.T, c limitsCase) time.Duration {
	if c.waits() {
		const asleep = 10 * time.Millisecond
		began := time.Now()
		ctx, cancel := context.WithTimeout(t.Context(), asleep)
		defer cancel()
		_, _ = c.run(ctx, t, 0)
		return max(time.Since(began)-asleep, 0)
	}
	ctx := &budget{Context: t.Context(), polls: 1500, last: threadTime()}
	_, _ = c.run(ctx, t, 0)
	_ = ctx.Err()
	return ctx.longest
}
