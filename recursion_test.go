package capy_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/capy/capy"
)

// runDeep runs source with the recursion limit raised, under the limits that these flags set.
func runDeep(t *testing.T, source string, flags ...string) (capy.Result, error) {
	t.Helper()
	const prelude = "import sys, functools\nsys.setrecursionlimit(10**7)\n"
	runtime := runtimeWithFlags(t, append(flags, "--allow-import=sys"))
	return runtime.RunSource(t.Context(), prelude+source, capy.Options{Value: capy.NoValue})
}

// CPython's own C stack is too small for these, so there is no output of its to compare.
func TestRecursionThroughBuiltins(t *testing.T) {
	for name, c := range map[string]struct {
		source string
		depth  int
	}{
		"cache":         {"@functools.cache\ndef f(n): return n and f(n - 1) + 1", 900_000},
		"cached method": {"class A:\n @functools.lru_cache(9)\n def f(s, n): return n and s.f(n=n - 1) + 1\nf = A().f", 300_000},
		"sum":           {"def f(n): return n and sum(f(n - 1) for _ in 'a') + 1", 100_000},
		"cache and max": {"@functools.cache\ndef f(n): return n and max(f(n - 1) for _ in 'a') + 1", 100_000},
		"map":           {"def f(n): return n and sum(map(f, [n - 1])) + 1", 30_000},
		"closing": {
			"def g(n):\n try: yield from g(n - 1) if n > 1 else 'a'\n finally: closed.append(n)\nclosed = []\n" +
				"def f(n):\n it = g(n)\n next(it)\n it.close()\n return len(closed)", 30_000,
		},
	} {
		t.Run(name, func(t *testing.T) {
			result, err := runDeep(t, fmt.Sprintf("%s\nprint(f(%d))", c.source, c.depth))
			equal(t, []any{result.Stdout, err}, []any{fmt.Sprintln(c.depth), nil})
		})
	}
}

func TestDeepRecursionEndsInALimit(t *testing.T) {
	const plain, native = "def f(n): return f(n + 1)", "def f(n): return max([n], key=f)"
	for _, c := range []struct{ source, flag, kind string }{
		{plain, "--max-memory=1GiB", "Depth"},
		{plain, "--max-depth=10", "Depth"},
		{native, "--max-depth=20000", "Depth"},
		{"def f(a):\n for _ in range(20000): a = [a]\n repr(a)", "--max-depth=20000", "Depth"},
		{plain, "--max-memory=8MiB", "Memory"},
		{"@functools.cache\n" + plain, "--max-memory=8MiB", "Memory"},
		{native, "--max-memory=8MiB", "Memory"},
	} {
		_, err := runDeep(t, c.source+"\ntry: f(0)\nexcept RecursionError: pass", c.flag)
		wantLimit(t, err, c.kind)
		if size := len(errorAs[*capy.LimitError](t, err).Traceback); size > 1000 {
			t.Errorf("a traceback of %d bytes for\n%s", size, c.source)
		}
	}
}

func TestScriptsOwnLimitComesBeforeAnEqualCap(t *testing.T) {
	_, err := runDeep(t, "sys.setrecursionlimit(200_000)\ndef f(): g()\ndef g(): f()\nf()", "--max-depth=200000")
	e := errorAs[*capy.Exception](t, err)
	if e.Type != "RecursionError" || len(e.Traceback) > 20_000 || !strings.Contains(e.Traceback, "more frames]") {
		t.Errorf("got %s with a traceback of %d bytes", e.Type, len(e.Traceback))
	}
}

func TestCachedCallsSurviveAWalk(t *testing.T) {
	const source = `
def make():
    @functools.cache
    def f(n, name):
        'x' * (n + 100_000)
        return n and (make()(n - 1, str(n)) if n % 2 else make()(*[n - 1, str(n)])) + 1
    return f
print(make()(300, ''))`
	result, err := runDeep(t, source, "--max-memory=2MiB")
	equal(t, []any{result.Stdout, err}, []any{"300\n", nil})
}

func TestRaisingCostsTheSameAtAnyDepth(t *testing.T) {
	const source = `
def f(n):
    if n: return f(n - 1)
    for _ in range(%d):
        try: raise ValueError
        except ValueError: pass
f(%d)`
	cost := func(depth int) int64 {
		var ops [2]int64
		for i := range ops {
			result, err := runDeep(t, fmt.Sprintf(source, 100*i, depth))
			equal(t, err, nil)
			ops[i] = result.Ops
		}
		return ops[1] - ops[0]
	}
	equal(t, cost(900), cost(1))
}
