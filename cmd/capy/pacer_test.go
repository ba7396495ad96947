package main

import (
	"errors"
	"runtime"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/capy/capy"
	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/pacing"
)

const makesGarbage = "sum(len([str(i)] * 20) for i in range(1_000_000))"

func useOneCore(t *testing.T) {
	cores := runtime.GOMAXPROCS(1)
	t.Cleanup(func() { runtime.GOMAXPROCS(cores) })
}

func forcedCollections() uint64 {
	forced := []metrics.Sample{{Name: "/gc/cycles/forced:gc-cycles"}}
	metrics.Read(forced)
	return forced[0].Value.Uint64()
}

func TestPacerCollectsAndChangesNoResult(t *testing.T) {
	useOneCore(t)
	sandbox, err := capy.New(capy.Config{})
	if err != nil {
		t.Fatal(err)
	}
	for _, percent := range []string{"100", ""} {
		t.Setenv("GOGC", percent)
		plain, _ := sandbox.RunSource(t.Context(), makesGarbage, capy.Options{})
		before := forcedCollections()
		paced, err := sandbox.RunSource(withPacer(t.Context()), makesGarbage, capy.Options{})
		if err != nil || paced.Value != int64(20_000_000) || paced.Ops != plain.Ops {
			t.Errorf("got %v in %d operations against %d, and %v", paced.Value, paced.Ops, plain.Ops, err)
		}
		if forced := forcedCollections() - before; (forced > 0) != (percent == "") {
			t.Errorf("with GOGC=%q it collected %d times", percent, forced)
		}
	}
}

func TestWaitForTheCollectorTimesOut(t *testing.T) {
	useOneCore(t)
	limits := capy.DefaultLimits()
	limits.Timeout = 50 * time.Millisecond
	sandbox, err := capy.New(capy.Config{Limits: &limits})
	if err != nil {
		t.Fatal(err)
	}
	never := func() <-chan struct{} { return make(chan struct{}) }
	_, err = sandbox.RunSource(pacing.With(t.Context(), never), makesGarbage, capy.Options{})
	if limit, ok := errors.AsType[*capy.LimitError](err); !ok || limit.Kind != capability.Timeout {
		t.Errorf("got %v, want a timeout", err)
	}
}

func TestIsCollectionNear(t *testing.T) {
	for _, c := range []struct {
		live, used, goal uint64
		want             bool
	}{{0, 10, 30, false}, {0, 21, 30, true}, {100, 250, 400, false}, {100, 301, 400, true}, {100, 120, 120, false}, {100, 150, 90, false}} {
		if got := isCollectionNear(c.live, c.used, c.goal); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
}
