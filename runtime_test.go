package capy_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	goruntime "runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/iotest"
	"time"

	"github.com/capy/capy"
)

func TestErrorsAreTyped(t *testing.T) {
	runtime := newRuntime(t, capy.Config{})
	_, err := runtime.Compile(t.Context(), "a.py", "x = 1\ny = (")
	equal(t, errorAs[*capy.SyntaxError](t, err).Traceback, "  File \"a.py\", line 2\n    y = (\n        ^\nSyntaxError: '(' was never closed\n")

	result, err := runtime.RunSource(t.Context(), "total = 1\ndef f():\n    return totl\nprint('a')\nf()", capy.Options{})
	e := errorAs[*capy.Exception](t, err)
	equal(t, []any{e.Type, e.Message, e.Line, e.Column, result.Stdout}, []any{"NameError", "name 'totl' is not defined", 3, 12, "a\n"})
	if !strings.Contains(e.Hint, "total") || !strings.Contains(e.Traceback, "line 5, in <module>") {
		t.Errorf("got %+v", e)
	}
}

func TestSystemExit(t *testing.T) {
	runtime := newRuntime(t, capy.Config{})
	for code, isClean := range map[string]bool{"": true, "0": true, "None": true, "1": false, "''": false, "0.0": false} {
		_, err := runtime.RunSource(t.Context(), "raise SystemExit("+code+")", capy.Options{})
		if (err == nil) != isClean {
			t.Errorf("SystemExit(%s) gave %v", code, err)
		}
	}
}

func TestReportingIsInsideTheLimits(t *testing.T) {
	limits := capy.DefaultLimits()
	limits.MaxOps = 100_000
	runtime := newRuntime(t, capy.Config{Limits: &limits})
	const class = "class A(Exception):\n def __repr__(self):\n  while True: pass\n __str__ = __repr__\n"
	for source, options := range map[string]capy.Options{
		"raise A()": {}, "[A()]": {}, "A()": {Value: capy.NoValue, Repr: true}, "final_answer(A())": {Value: capy.NoValue, PrintFinal: true},
	} {
		_, err := runtime.RunSource(t.Context(), class+source, options)
		wantLimit(t, err, "Operations")
	}
	equal(t, run(t, runtime, "class A:\n def __repr__(self): 1 / 0\nA()", capy.Options{Repr: true}).Repr, "")
}

func TestOutputKeepsHeadAndTail(t *testing.T) {
	limits := capy.DefaultLimits()
	limits.MaxOutput = 6
	runtime := newRuntime(t, capy.Config{Limits: &limits})
	result := run(t, runtime, "for i in range(1000): print('é', i)\n'abcdefgh'", capy.Options{Repr: true})
	equal(t, []any{result.Stdout, result.Repr, result.Truncated},
		[]any{"é 0\n... [5884 characters omitted] ...\n99\n", "'ab\n... [4 characters omitted] ...\ngh'", true})
	result = run(t, runtime, "print('ééééé')", capy.Options{})
	equal(t, []any{result.Stdout, result.Truncated}, []any{"ééééé\n", false})

	limits.MaxOutput, limits.MaxMemory = 0, 1<<20
	_, err := newRuntime(t, capy.Config{Limits: &limits}).RunSource(t.Context(), "while True: print('x' * 1000)", capy.Options{})
	wantLimit(t, err, "Memory")
}

func TestFixedClockAndSeedRepeatARun(t *testing.T) {
	runtime := newRuntime(t, capy.Config{})
	program := must(runtime.Compile(t.Context(), "", "import random, time\nprint(time.time(), [random.random() for _ in range(3)])"))
	options := capy.Options{Seed: new(int64(7)), Now: func() time.Time { return time.Unix(100, 0) }}
	first, second := must(runtime.Run(t.Context(), program, options)), must(runtime.Run(t.Context(), program, options))
	equal(t, []any{second.Stdout, second.Ops}, []any{first.Stdout, first.Ops})
	equal(t, strings.Fields(first.Stdout)[0], "100.0")
}

func TestConcurrentRunsShareNothing(t *testing.T) {
	runtime := newRuntime(t, capy.Config{})
	program := must(runtime.Compile(t.Context(), "", "try:\n seen\nexcept NameError:\n seen = []\nseen.append(x)\nseen"))
	var group sync.WaitGroup
	for worker := range int64(8) {
		group.Go(func() {
			for range 200 {
				equal(t, must(runtime.Run(t.Context(), program, withInput(worker))).Value, []any{worker})
			}
		})
	}
	group.Wait()
}

func TestProgramObeysThePolicyItRunsUnder(t *testing.T) {
	lax := runtimeWithFlags(t, strings.Fields("--allow-dunder * --allow-dunder-attr * --allow-builtin *"))
	strict := newRuntime(t, capy.Config{Policy: capy.NewPolicy(capy.SmolagentsRules()), Tools: []capy.Tool{{Name: "search", Func: func() {}}}})
	for source, printed := range map[string]string{
		"if False: (1).__class__": "", "[].__len__()": "ran\n", "eval('1')": "ran\n", "import json": "ran\n", "search = 1": "ran\n",
	} {
		program := must(lax.Compile(t.Context(), "", "print('ran')\n"+source))
		must(lax.Run(t.Context(), program, capy.Options{}))
		result, err := strict.Run(t.Context(), program, capy.Options{})
		equal(t, []any{errorAs[*capy.Denial](t, err).Line, result.Stdout}, []any{2, printed})
	}
}

func TestCheck(t *testing.T) {
	var names []string
	for _, denial := range must(capy.Check(t.Context(), newRuntime(t, capy.Config{}), "", "import os\nx.__len__()\neval(x.__dict__)")) {
		names = append(names, denial.Name)
	}
	equal(t, names, []string{"os", "__len__", "eval", "__dict__"})
}

type panickingWriter struct{}

func (panickingWriter) Write([]byte) (int, error) { panic("broken") }

func TestPanicIsAnInternalError(t *testing.T) {
	executor := newRuntime(t, capy.Config{}).NewExecutor()
	_, err := executor.RunSource(t.Context(), "x = 1\nprint(x)", capy.Options{Stdout: panickingWriter{}})
	equal(t, errorAs[*capy.InternalError](t, err).Message, "broken")
	if _, err := executor.Get(t.Context(), "x"); !errors.Is(err, capy.ErrUndefined) {
		t.Errorf("state survived a panic: %v", err)
	}
}

func TestExecutorKeepsStateThroughFailures(t *testing.T) {
	limits := capy.DefaultLimits()
	limits.MaxOps = 100_000
	executor := newRuntime(t, capy.Config{Limits: &limits}).NewExecutor()
	must(executor.RunSource(t.Context(), "import math\nlog = []\ndef note(x): log.append(math.floor(x))", capy.Options{}))
	for _, failure := range []string{"1 / 0", "[].__len__()", "while True: pass", "import os"} {
		result, err := executor.RunSource(t.Context(), "note(1.5)\nprint('a')\n"+failure, capy.Options{})
		equal(t, []any{err != nil, result.Stdout}, []any{true, "a\n"})
	}
	equal(t, executor.Set(t.Context(), "n", 2), nil)
	equal(t, must(executor.RunSource(t.Context(), "total = sum(log) * n", capy.Options{})).Value, int64(8))
	equal(t, must(executor.Get(t.Context(), "total")), int64(8))
	equal(t, slices.Contains(must(executor.Names()), "note"), true)
	equal(t, executor.Reset(), nil)
	equal(t, slices.Contains(must(executor.Names()), "note"), false)
}

func TestExecutorTakesToolsBetweenSteps(t *testing.T) {
	runtime := newRuntime(t, capy.Config{})
	executor := runtime.NewExecutor()
	must(executor.RunSource(t.Context(), "def rebind():\n global shout\n shout = str\ndef use(): return shout('a')\nrebind()\nuse()", capy.Options{}))
	for want, fn := range map[string]any{"A": strings.ToUpper, `"a"`: strconv.Quote} {
		equal(t, executor.AddTools(capy.Tool{Name: "shout", Func: fn}), nil)
		equal(t, must(executor.RunSource(t.Context(), "use()", capy.Options{})).Value, want)
	}
	_, err := executor.RunSource(t.Context(), "rebind()", capy.Options{})
	equal(t, errorAs[*capy.Denial](t, err).Name, "shout")
	equal(t, executor.Reset(), nil)
	_, err = runtime.RunSource(t.Context(), "shout", capy.Options{})
	equal(t, errorAs[*capy.Exception](t, err).Type, "NameError")
}

func TestExecutorMemorySpansSteps(t *testing.T) {
	limits := capy.DefaultLimits()
	limits.MaxMemory = 4 << 20
	executor := newRuntime(t, capy.Config{Limits: &limits}).NewExecutor()
	options := capy.Options{Value: capy.NoValue}
	equal(t, executor.Set(t.Context(), "a", strings.Repeat("a", 3<<20)), nil)
	_, err := executor.RunSource(t.Context(), "b = 'b' * (3 << 20)", options)
	wantLimit(t, err, "Memory")
	must(executor.RunSource(t.Context(), "del a\nb = 'b' * (3 << 20)", options))

	_, err = executor.RunSource(t.Context(), "c = []\nwhile True: c.append(str(len(c)))", options)
	wantLimit(t, err, "Memory")
	must(executor.RunSource(t.Context(), "del c", capy.Options{}))
	equal(t, must(executor.RunSource(t.Context(), "len(b)", capy.Options{})).Value, int64(3<<20))
}

func TestExecutorKeepsUnreadStdin(t *testing.T) {
	for _, stdin := range []io.Reader{strings.NewReader("a\nb\n"), iotest.HalfReader(strings.NewReader("a\nb\n"))} {
		executor := newRuntime(t, capy.Config{}).NewExecutor()
		for _, want := range []string{"a", "b"} {
			equal(t, must(executor.RunSource(t.Context(), "input()", capy.Options{Stdin: stdin})).Value, want)
		}
	}
}

func TestExecutorDoesOneThingAtATime(t *testing.T) {
	var executor *capy.Executor
	reenter := func(ctx context.Context) error { return executor.Set(ctx, "x", 1) }
	executor = newRuntime(t, capy.Config{Tools: []capy.Tool{{Name: "reenter", Func: reenter}}}).NewExecutor()
	if _, err := executor.RunSource(t.Context(), "reenter()", capy.Options{}); !errors.Is(err, capy.ErrBusy) {
		t.Errorf("got %v", err)
	}
}

func TestIdleExecutorIsSmall(t *testing.T) {
	runtime := newRuntime(t, capy.Config{})
	executors := make([]*capy.Executor, 1000)
	before := liveHeap()
	for i := range executors {
		executors[i] = runtime.NewExecutor()
		must(executors[i].RunSource(t.Context(), "x = 1\nprint(x)", capy.Options{}))
	}
	if each := (liveHeap() - before) / int64(len(executors)); each > 16<<10 {
		t.Errorf("an idle executor holds %d bytes", each)
	}
	goruntime.KeepAlive(executors)
}

func BenchmarkRun(b *testing.B) {
	runtime := newRuntime(b, capy.Config{})
	program := must(runtime.Compile(b.Context(), "", "x + 1"))
	options := capy.Options{Inputs: map[string]any{"x": 41}}
	b.ReportAllocs()
	for b.Loop() {
		must(runtime.Run(b.Context(), program, options))
	}
}

func BenchmarkToolCall(b *testing.B) {
	runtime := newRuntime(b, capy.Config{Tools: []capy.Tool{{Name: "same", Func: func(n int) int { return n }}}})
	b.ReportAllocs()
	must(runtime.RunSource(b.Context(), "for i in range(x): same(i)", withInput(b.N)))
}

func TestResultsOutliveTheMemoryOfTheirPrograms(t *testing.T) {
	runtime := newRuntime(t, capy.Config{})
	first := run(t, runtime, "def f(name): return name, ('constant', 1)\nf(name='given')", capy.Options{})
	_, failure := runtime.RunSource(t.Context(), "def g(): missing_name\ng()", capy.Options{})
	before := fmt.Sprintf("%v %+v", first.Value, failure.(*capy.Exception).Traceback)
	for i := range 20 {
		equal(t, run(t, runtime, fmt.Sprintf("def other(a, b='x%d'): return b\nother(a=1)", i), capy.Options{}).Value, fmt.Sprint("x", i))
	}
	equal(t, fmt.Sprintf("%v %+v", first.Value, failure.(*capy.Exception).Traceback), before)
	equal(t, fmt.Sprint(first.Value), "[given [constant 1]]")
}
