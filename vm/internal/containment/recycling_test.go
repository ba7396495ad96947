package containment

import (
	"runtime"
	"testing"

	"github.com/capy/capy"
	"github.com/capy/capy/vm/internal/object"
)

// allocations returns how many objects Go allocates while source runs.
func allocations(t *testing.T, source string) uint64 {
	sandbox := newRuntime(t, capy.Config{})
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	if _, err := sandbox.RunSource(t.Context(), source, capy.Options{}); err != nil {
		t.Fatal(err)
	}
	runtime.ReadMemStats(&after)
	return after.Mallocs - before.Mallocs
}

func TestOnlyAFullCensusRecycles(t *testing.T) {
	const rounds, churn = 200_000, "def churn(_):\n for i in range(200_000): x = [i]\n"
	for source, recycles := range map[string]bool{
		"churn(0)":                                                              object.FastPaths,
		"kept = [[], {}, zip([], [])]\nchurn(0)":                                object.FastPaths,
		"max([0], key=churn)":                                                   false,
		"sum(churn(i) or 0 for i in [0])":                                       object.FastPaths,
		"sum(max([i], key=churn) for i in [0])":                                 false,
		"import random\nrandom.random()\nchurn(0)":                              object.FastPaths,
		"import functools\nkept = functools.singledispatch(churn)\nchurn(0)":    false,
		"import dataclasses\n@dataclasses.dataclass\nclass A: x: int\nchurn(0)": object.FastPaths,
		"kept = [None] * 500_000\nchurn(0)":                                     false,
	} {
		if made := allocations(t, churn+source); (made < rounds/2) != recycles {
			t.Errorf("%q: %d allocations in %d rounds", source, made, rounds)
		}
	}
}

func TestDeadObjectsInPoolsKeepLittle(t *testing.T) {
	// Each list is small when it joins a pool, and long when it dies.
	const fill = "def fill(_):\n for i in range(300):\n  a = []\n  a += range(20_000)\n  for j in range(2000): pass\n return measure()\n"
	for _, call := range []string{"fill(0)", "[[i] for i in range(9000) if not [i]]\nmax(map(fill, [0]))"} {
		before := goHeap()
		sandbox := newRuntime(t, capy.Config{Tools: []capy.Tool{{Name: "measure", Func: goHeap}}})
		result, err := sandbox.RunSource(t.Context(), fill+call, capy.Options{})
		if during, _ := result.Value.(int64); err != nil || during-before > 8<<20 {
			t.Errorf("%q: Go held %d KiB more: %v", call, (during-before)>>10, err)
		}
	}
}

func TestRecyclesThoughEveryPollIsInsideABuiltin(t *testing.T) {
	const rounds = 20_000
	made := allocations(t, "items = list(range(8))\nfor i in range(20_000): tuple(set(items))")
	if object.FastPaths && made > rounds/2 {
		t.Errorf("%d allocations in %d rounds", made, rounds)
	}
}

func TestRecyclesLongListsBesideALargeHeap(t *testing.T) {
	const rounds = 20_000
	made := allocations(t, "kept = [[i, str(i)] for i in range(3000)]\nwords = ['a'] * 400\nfor i in range(20_000): words[1:]")
	if object.FastPaths && made > rounds*3/4 {
		t.Errorf("%d allocations in %d rounds", made, rounds)
	}
}
