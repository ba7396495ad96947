package containment

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/capy/capy"
	"github.com/capy/capy/batch"
	"github.com/capy/capy/capability"
	"github.com/capy/capy/vm/internal/object"
)

var full = flag.Bool("full", false, "run a million jobs, and measure heaps of a million items")

func sized(usual, inFull int) int {
	if *full {
		return inFull
	}
	return usual
}

// goHeap returns the bytes that Go finds live. The second collection empties the pools.
func goHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestCountedMemoryIsWhatGoMeasures(t *testing.T) {
	heaps := [][2]string{
		{"numbers", "[i * 1.5 for i in range(N)], [i << 70 for i in range(N // 4)]"},
		{"strings", "[str(i) * (i % 40) for i in range(N)]"},
		{"records", "[{'id': i, 'name': str(i), 'tags': [i, (i, i)]} for i in range(N // 4)]"},
		{"instances", "nest(lambda v: types.SimpleNamespace(next=v, plain=Plain(), slotted=Slotted()), None, N // 4)"},
		{"tables", "{str(i): i for i in range(N)}, {(i, i) for i in range(N)}"},
		{"closures and generators", "[((lambda x: lambda: x)(i), generator()) for i in range(N // 4)]"},
		{"exceptions", "[caught() for i in range(N // 4)]"},
		{"classes", "[type('C', (Plain,), {'a': i}) for i in range(N // 100)]"},
		{"dates and decimals", "[(datetime.datetime.fromtimestamp(i), decimal.Decimal(i), fractions.Fraction(i, 7)) for i in range(N // 4)]"},
		{"patterns", "[re.match(f'(a+)[{i}b]*', 'aab') for i in range(N // 50)]"},
		{"few survivors of many leaves", "[s for i in range(N) for s in [(str(i), (i, i), i << 64)[i % 3]] if i % 50 == 0]"},
		{"outgrown containers", "[(a, d) for i in range(N // 40) for a, d in [(['x' * (9000 + i)], {0: 'y' * (9000 + i)})] if outgrow(a, d)]"},
		{"loops over displays", "[g for i in range(N // 40) for g in [(x for n in (1, 2) for x in (n, 'x' * (900 + i)))] if next(g)]"},
		{"finished generators", "[g for i in range(N // 4) for g in [(len(s) for s in ['x' * 900])] if sum(g)]"},
		{"bytes among dead leaves", "[str(i).encode() for i in range(N) if [(j, j) for j in range(9)]]"},
		{"packed lists", "[1 << 40] * (10 * N), [i * 1.5 for i in range(10 * N)]"},
		{"identities", "[s for s in map(str, range(N)) if id(s)]"},
	}
	for _, heap := range heaps {
		w := newWorld(t, sized(40_000, 1_000_000))
		w.eval("def outgrow(a, d):\n    a += range(9)\n    d.update(enumerate(range(9)))\n    a[0] = 0\n    return True")
		w.eval("N //= 1000; " + heap[1] + "; N = " + fmt.Sprint(w.hugeSize)) // builds the shared tables
		counted, measured := w.LiveBytes(), goHeap()
		w.eval("kept = " + heap[1])
		w.Release(object.Mark{})
		counted, measured = w.LiveBytes()-counted, goHeap()-measured
		runtime.KeepAlive(w)
		ratio := float64(counted) / float64(measured)
		t.Logf("%s: counted %d KiB, Go has %d KiB: %.2f", heap[0], counted>>10, measured>>10, ratio)
		if ratio < 1/1.5 || ratio > 1.5 {
			t.Errorf("%s: the count is %.2f of what Go measures", heap[0], ratio)
		}
	}
}

func TestKeptLeavesPinLittle(t *testing.T) {
	// One string in a hundred is kept, so that each would otherwise have a block to itself.
	limits := capy.DefaultLimits()
	limits.MaxMemory = 2 << 20
	const source = "len([s for s in map(str, range(1_000_000)) if s.endswith('00')])"
	result, err := newRuntime(t, capy.Config{Limits: &limits}).RunSource(t.Context(), source, capy.Options{})
	if err != nil || result.Value != int64(9999) {
		t.Errorf("got %v and %v", result.Value, err)
	}
}

func TestShortResultsKeepNoLongRoom(t *testing.T) {
	limits := capy.DefaultLimits()
	limits.MaxMemory = 4 << 20
	const source = "y = 1 << 32000\nx = y + (1 << 70)\nlen([(x - y, x ^ y, x + -y) for _ in range(5000)])"
	result, err := newRuntime(t, capy.Config{Limits: &limits}).RunSource(t.Context(), source, capy.Options{})
	if err != nil || result.Value != int64(5000) {
		t.Errorf("got %v and %v", result.Value, err)
	}
}

func TestPackedItemCountsAsAWord(t *testing.T) {
	sandbox := limitedTo(t, 4<<20)
	for _, making := range []string{"[True] * %d", "[0 for _ in range(%d)]", "[i << 40 for i in range(%d)]"} {
		result, err := sandbox.RunSource(t.Context(), "len("+fmt.Sprintf(making, 300_000)+")", capy.Options{})
		if err != nil || result.Value != int64(300_000) {
			t.Errorf("%s: got %v and %v", making, result.Value, err)
		}
		_, err = sandbox.RunSource(t.Context(), "len("+fmt.Sprintf(making, 700_000)+")", capy.Options{})
		if limit, ok := errors.AsType[*capy.LimitError](err); !ok || limit.Kind != capability.Memory {
			t.Errorf("%s: got %v, want the limit on memory", making, err)
		}
	}
}

func TestListTooLargeToUnpackIsUsedPacked(t *testing.T) {
	for use, want := range map[string]int64{
		"table.append(1); len(table) + table[-1]":    700_002,
		"table.clear(); len(table)":                  0,
		"seen.intersection_update(table); len(seen)": 1,
	} {
		result, err := limitedTo(t, 10<<20).RunSource(t.Context(), "table, seen = [3] * 700_000, {3, 4}; "+use, capy.Options{})
		if err != nil || result.Value != want {
			t.Errorf("%s: got %v and %v, want %d", use, result.Value, err, want)
		}
	}
}

func TestListTooLargeToUnpackSurvives(t *testing.T) {
	for _, table := range []string{"[3] * 1_000_000", "[3 for _ in range(1_000_000)]"} {
		failToUnpack(t, table)
	}
}

func failToUnpack(t *testing.T, table string) {
	executor := limitedTo(t, 10<<20).NewExecutor()
	if _, err := executor.RunSource(t.Context(), "table, other, seen = "+table+", [1], {3}; len(table)", capy.Options{}); err != nil {
		t.Fatal(err)
	}
	for _, source := range []string{
		"table[0] = 'a'", "table.append(1.5)", "table.pop()", "table.reverse()", "table *= 1", "table",
		"other[:] = table", "other = list(table)", "seen = {*table[:]}",
	} {
		_, err := executor.RunSource(t.Context(), source, capy.Options{})
		if limit, ok := errors.AsType[*capy.LimitError](err); !ok || limit.Kind != capability.Memory {
			t.Errorf("%s: got %v, want the limit on memory", source, err)
		}
		result, err := executor.RunSource(t.Context(), "len(table) + table[0] + table[-1] + len(other) + len(seen)", capy.Options{})
		if err != nil || result.Value != int64(1_000_008) {
			t.Errorf("after %s: got %v and %v", source, result.Value, err)
		}
	}
}

// jobStream yields job lines that end in every way, and differ in their names, patterns and classes.
type jobStream struct {
	next, end int
	rest      string
}

func (s *jobStream) Read(buffer []byte) (int, error) {
	codes := []string{
		`x%d = 1\nx%[1]d + 1`, `import re\nre.match('a%d', 'a')`, `class C%d: pass\nprint(C%[1]d())`, `raise ValueError(%d)`,
		`import os%d`, `x = [0] * 10**10 # %d`, `syntax error %d`, `tool(%d)`, `import decimal\ndecimal.getcontext().prec = %d + 1`,
		`def g(): yield %d\nit = g()\nnext(it)`, `import asyncio\nasync def f(): return await slow(%d)\nasyncio.run(f())`,
		`import collections.abc as c, typing\nclass D: pass\nc.Sized.register(D)\ntyping.Literal[%d]`,
	}
	if s.rest == "" {
		if s.next == s.end {
			return 0, io.EOF
		}
		s.rest = `{"code": "` + fmt.Sprintf(codes[s.next%len(codes)], s.next) + "\"}\n"
		s.next++
	}
	n := copy(buffer, s.rest)
	s.rest = s.rest[n:]
	return n, nil
}

// settle waits for goroutines that are on their way out, and returns how many are left.
func settle(want int) int {
	for i := 0; i < 2000 && runtime.NumGoroutine() > want; i++ {
		time.Sleep(5 * time.Millisecond)
	}
	return runtime.NumGoroutine()
}

func TestManyJobsLeaveNothingBehind(t *testing.T) {
	// slack is for Go's own caches of goroutines and threads.
	const slack = 64 << 10
	same := func(n int) int { return n }
	shared := newRuntime(t, capy.Config{Tools: []capy.Tool{{Name: "tool", Func: same}, {Name: "slow", Func: same, Async: true}}})
	idle, jobs := runtime.NumGoroutine(), &jobStream{}
	runUntil := func(end int) (heap int64, goroutines int) {
		jobs.end = end
		summary, err := batch.Run(t.Context(), shared, jobs, io.Discard, batch.Options{Workers: 2})
		if err != nil || summary.Internal+summary.Invalid > 0 || summary.OK == 0 {
			t.Fatalf("%+v, %v", summary, err)
		}
		goroutines = settle(idle)
		heap = goHeap()
		t.Logf("after %d jobs: %d KiB and %d goroutines", end, heap>>10, goroutines)
		return heap, goroutines
	}
	early, _ := runUntil(sized(2000, 10_000))
	late, goroutines := runUntil(sized(30_000, 1_000_000))
	runtime.KeepAlive(shared)
	if late > early+slack || goroutines > idle {
		t.Errorf("the heap grew by %d bytes, and the goroutines by %d", late-early, goroutines-idle)
	}
}

func TestNoGoroutineOutlivesARun(t *testing.T) {
	polite := func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() }
	limits := capy.DefaultLimits()
	limits.Timeout = 20 * time.Millisecond
	shared := newRuntime(t, capy.Config{Limits: &limits, Tools: []capy.Tool{
		{Name: "polite", Func: polite}, {Name: "later", Func: polite, Async: true}, {Name: "broken", Func: func() { panic("broken") }},
	}})
	const tasks = "import asyncio\nasync def wait(): await later()\nasync def main():\n" +
		" tasks = [asyncio.create_task(wait()) for _ in range(9)]\n await asyncio.sleep(0)\n %s\nasyncio.run(main())"
	idle := runtime.NumGoroutine()
	for _, ending := range []string{"pass", "1 / 0", "final_answer(1)", "[].__len__()", "[0] * 10**10", "await tasks[0]", "polite()", "broken()"} {
		_, err := shared.RunSource(t.Context(), fmt.Sprintf(tasks, ending), capy.Options{})
		if _, isInternal := errors.AsType[*capy.InternalError](err); isInternal || settle(idle) > idle {
			t.Errorf("%s: %d goroutines are left, after %v", ending, runtime.NumGoroutine()-idle, err)
		}
	}
}

func TestPanicEndsOnlyItsOwnJob(t *testing.T) {
	audit := func(context.Context, capy.Event) { panic("broken") }
	jobs := strings.NewReader(strings.Repeat(`{"code": "def f():\n import math\nsorted([1], key=lambda x: f())"}`+"\n"+`{"code": "1 + 1"}`+"\n", 50))
	summary, err := batch.Run(t.Context(), newRuntime(t, capy.Config{Audit: audit}), jobs, io.Discard, batch.Options{Workers: 2})
	if err != nil || summary.Internal != 50 || summary.OK != 50 {
		t.Errorf("%+v, %v", summary, err)
	}
}

func limitedTo(t *testing.T, memory int64) *capy.Runtime {
	limits := capy.DefaultLimits()
	limits.Timeout, limits.MaxMemory = 0, memory
	rules := capy.DefaultRules()
	rules.AllowBuiltins = []string{"exec"}
	return newRuntime(t, capy.Config{Limits: &limits, Policy: capy.NewPolicy(rules)})
}

func TestExecutorCanDeleteWhatFilledIt(t *testing.T) {
	for _, fill := range []string{
		"big = []\nwhile True: big.append([1])",
		"big = {}\nwhile True: big[len(big)] = 1",
		"big = set()\nwhile True: big.add(len(big))",
		"big = 'a'\nwhile True: big += 'a' * 1000",
		"big = None\nwhile True: big = (big,)",
		"import collections\nbig = collections.deque()\nwhile True: big.append(str(len(big)))",
		"class big: pass\nwhile True: setattr(big, str(id([])), 'a' * int('100'))",
		"def grow(x):\n while True: x.append([1])\nbig = []\ngrow(big)",
		"import functools\nbig = functools.cache(lambda i: [i])\nfor i in range(10**9): big(i)",
	} {
		executor := limitedTo(t, 2<<20).NewExecutor()
		for _, step := range []string{"kept = 7", fill, "del big", "len(bytes(1_500_000)) * kept", fill, "big = None", "len(bytes(1_500_000))"} {
			_, err := executor.RunSource(t.Context(), step, capy.Options{})
			if _, kind := classify(err); step == fill && kind != "Memory" || step != fill && err != nil {
				t.Errorf("%q after %q: %v", step, fill, err)
			}
		}
	}
}

// TestNothingIsKeptUncounted repeats steps that leave something behind in Go's
// memory. Either the limit must end them, or Go must hold little more than it.
func TestNothingIsKeptUncounted(t *testing.T) {
	const limit, steps = 2 << 20, 60
	padding := " # NUMBER" + strings.Repeat("a", 200_000)
	var names strings.Builder
	for i := range 3000 {
		fmt.Fprintf(&names, " or kept.n%d", i)
	}
	for _, step := range []string{
		"kept.append('" + padding + "')",
		"kept.append(b'" + padding + "')",
		"def f(): pass\nkept.append(f)" + padding,
		"vNUMBER = 1" + padding,
		"vNUMBER = 1" + names.String(),
		"class C: pass\nkept.append(type('D', (), {})())\nkept[-1].aNUMBER = 1" + padding,
		"kept.append(dict(aNUMBER=1)) or 1" + names.String(),
		"try: 1 / 0\nexcept Exception as e: kept.append(e)" + padding,
		"exec('try: 1 / 0\\nexcept Exception as e: kept.append(e) #' + 'a' * 100_000)",
		"for i in range(5000): id(str(i))",
		"for i in range(200): type('C', (Base,), {})",
		"for i in range(200): isinstance(type('C', (), {})(), collections.abc.Sized)",
		"for i in range(200): re.compile(f'NUMBER {i}' * 20), struct.calcsize(f'NUMBER{i}s' * 20)",
		"kept.append(re.match('a', 'a' * 200_000)[0])",
		"kept.append(type(('C' * 200_000)[:5], (), {}))",
		"x = list(range(20_000))\ndel x[1:]\nkept.append(x)",
		"x = dict.fromkeys(range(5000))\nwhile len(x) > 1: x.popitem()\nkept.append(x)",
		"x = bytearray(200_000)\ndel x[:-1]\nkept.append(x)",
		"kept.append(json.loads('[\"ab\"' + ' ' * 200_000 + ']'))",
		"kept.append((1 << 2_000_000) + (1 << 70) - (1 << 2_000_000))",
	} {
		executor := limitedTo(t, limit).NewExecutor()
		_, err := executor.RunSource(t.Context(), "import collections.abc, json, re, struct\nkept = []\nclass Base: pass", capy.Options{})
		before := goHeap()
		for i := 0; i < steps && err == nil; i++ {
			_, err = executor.RunSource(t.Context(), strings.ReplaceAll(step, "NUMBER", fmt.Sprint(i)), capy.Options{Value: capy.NoValue})
		}
		if _, kind := classify(err); err != nil && kind != "Memory" {
			t.Errorf("%.80q: %v", step, err)
		}
		if held := goHeap() - before; held > 2*limit {
			t.Errorf("%.80q: Go holds %d KiB", step, held>>10)
		}
		runtime.KeepAlive(executor)
	}
}

func TestCompilingIsInsideTheMemoryLimit(t *testing.T) {
	source := "a = 1\n" + strings.Repeat("a\n", 200_000)
	_, err := limitedTo(t, 32<<20).Compile(t.Context(), "", source)
	if e, ok := errors.AsType[*capy.LimitError](err); !ok || e.Kind != "Memory" || e.Stage != "compile" {
		t.Errorf("got %v", err)
	}
	if _, err := limitedTo(t, 128<<20).Compile(t.Context(), "", source); err != nil {
		t.Error(err)
	}
}
