package capy_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	goruntime "runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/capy/capy"
)

type query struct {
	Limit *int     `json:"limit"`
	Text  string   `json:"text"`
	Tags  []string `json:"tags,omitempty"`
}

func TestToolCalls(t *testing.T) {
	runtime := newRuntime(t, capy.Config{Tools: []capy.Tool{
		{Name: "add", Func: func(a int8, b float64) float64 { return float64(a) + b }, Params: []string{"a", "b=0.5"}},
		{Name: "upper", Func: strings.ToUpper},
		{Name: "join", Func: func(sep string, parts ...string) string { return strings.Join(parts, sep) }},
		{Name: "find", Func: func(_ context.Context, q query) query { return q }},
		{Name: "rows", Func: func(rows map[string][]query) int { return len(rows) }, Params: []string{"rows"}},
		{Name: "echo", Func: func(a capy.Arguments) []any { return []any{a.Positional, a.Keywords} }},
		{Name: "nothing", Func: func() {}},
		{Name: "fails", Func: func() error { return io.EOF }},
		{Name: "panics", Func: func() { panic("boom") }},
		{Name: "exits", Func: goruntime.Goexit},
		{Name: "raises", Func: func(class string) error { return fmt.Errorf("wrapped: %w", capy.Raise(class, "no %d", 1)) }},
		{Name: "leaks", Func: func() any { return func() {} }},
	}})
	for call, want := range map[string]string{
		"add(1), add(b=2, a=1)":              "(1.5, 3.0)",
		"add('1')":                           "TypeError: add() argument 'a' must be int, not str",
		"add(None)":                          "TypeError: add() argument 'a' must be int, not None",
		"add(300)":                           "ValueError: add() argument 'a' is out of range for int8",
		"add()":                              "TypeError: add() missing 1 required positional argument: 'a'",
		"add(1, c=2)":                        "TypeError: add() got an unexpected keyword argument 'c'",
		"upper('a')":                         "A",
		"join('-', 'a', 'b'), join('')":      "('a-b', '')",
		"join('-', 'a', 2)":                  "TypeError: join() argument *args[1] must be str, not int",
		"find(2, text='t', tags={'a'})":      "{'limit': 2, 'text': 't', 'tags': ['a']}",
		"find()":                             "TypeError: find() missing 1 required keyword-only argument: 'text'",
		"rows({'k': [{'text': 1}]})":         "TypeError: rows() argument 'rows'['k'][0]['text'] must be str, not int",
		"rows({'k': [{'txt': ''}]})":         "ValueError: rows() argument 'rows'['k'][0]['txt'] is not a known key",
		"echo(1, (2,), z=3, a=4)":            "[[1, (2,)], {'z': 3, 'a': 4}]",
		"rows({'k': [{'limit': 1}]})":        "TypeError: rows() argument 'rows'['k'][0] is missing the required key 'text'",
		"rows({'k': [{'text': ''}]})":        "1",
		"echo(range(2), [{'a': 1}.items()])": "[[[0, 1], [[('a', 1)]]], {}]",
		"echo(deque('a'), ChainMap({1: 2}))": "[[['a'], {1: 2}], {}]",
		"find(text='', tags=map(str, [1]))":  "{'limit': None, 'text': '', 'tags': ['1']}",
		"echo(1 / n for n in [1, 0])":        "ZeroDivisionError: division by zero",
		"echo(range(10**12))":                "ValueError: the arguments are cyclic, nested deeper than 200 levels or too large to pass to a tool",
		"echo(cycle)":                        "ValueError: the arguments are cyclic, nested deeper than 200 levels or too large to pass to a tool",
		"nothing()":                          "None",
		"fails()":                            "RuntimeError: EOF",
		"panics()":                           "RuntimeError: panics() panicked: boom",
		"exits()":                            "RuntimeError: exits() ended without returning",
		"raises('TimeoutError')":             "TimeoutError: no 1",
		"raises('RateLimit')":                "RateLimit: no 1",
		"leaks()":                            "TypeError: a Go func() has no Python form",
	} {
		source := "from collections import ChainMap, deque\ncycle = []\ncycle += [cycle]\ntry:\n str((" + call + "))\nexcept Exception as e:\n f'{type(e).__name__}: {e}'"
		equal(t, run(t, runtime, source, capy.Options{}).Value, want)
	}
	if _, err := runtime.RunSource(t.Context(), "fails()", capy.Options{}); !errors.Is(err, io.EOF) {
		t.Errorf("%v does not wrap the tool's error", err)
	}
}

func TestBadToolsAreRefused(t *testing.T) {
	for want, tool := range map[string]capy.Tool{
		"identifier":        {Name: "web-search", Func: func() {}},
		"function":          {Name: "f", Func: 1},
		"Params has 2":      {Name: "f", Func: func(int) {}, Params: []string{"a", "b"}},
		"named a":           {Name: "f", Func: func(int, int) {}, Params: []string{"a", "a"}},
		"default":           {Name: "f", Func: func(int) {}, Params: []string{"a=x"}},
		"one value":         {Name: "f", Func: func() (int, int) { return 0, 0 }},
		"async and patient": {Name: "f", Func: func() {}, Async: true, Patient: true},
		"no Python form":    {Name: "f", Func: func(chan int) {}},
	} {
		if _, err := capy.New(capy.Config{Tools: []capy.Tool{tool}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestStaticAndCustomTools(t *testing.T) {
	one := func() int { return 1 }
	runtime := newRuntime(t, capy.Config{Tools: []capy.Tool{{Name: "fixed", Func: one}, {Name: "loose", Func: one, Custom: true}}})
	equal(t, run(t, runtime, "a = loose()\nloose = 2\na + loose", capy.Options{}).Value, int64(3))
	equal(t, run(t, runtime, "loose()", capy.Options{}).Value, int64(1))
	_, err := runtime.RunSource(t.Context(), "fixed = 2", capy.Options{})
	equal(t, errorAs[*capy.Denial](t, err).Name, "fixed")
	_, err = runtime.RunSource(t.Context(), "", capy.Options{Inputs: map[string]any{"fixed": 2}})
	equal(t, errorAs[*capy.Denial](t, err).Name, "fixed")
}

func TestWithKeepsToolsStatic(t *testing.T) {
	runtime := newRuntime(t, capy.Config{Tools: []capy.Tool{{Name: "fixed", Func: func() {}}, {Name: "loose", Func: func() {}, Custom: true}}})
	for _, policy := range []*capy.Policy{nil, capy.NewPolicy(capy.SmolagentsRules())} {
		_, err := must(runtime.With(policy, capy.DefaultLimits())).RunSource(t.Context(), "loose = 1\nfixed = 2", capy.Options{})
		equal(t, errorAs[*capy.Denial](t, err).Name, "fixed")
	}
}

func TestCancelCauseIsWrapped(t *testing.T) {
	for _, source := range []string{"stop()\nwhile True: pass", "import time\nstop()\ntime.sleep(1000)"} {
		ctx, cancel := context.WithCancelCause(t.Context())
		runtime := newRuntime(t, capy.Config{Tools: []capy.Tool{{Name: "stop", Func: func() { cancel(io.EOF) }}}})
		_, err := runtime.RunSource(ctx, source, capy.Options{})
		equal(t, []bool{errors.Is(err, context.Canceled), errors.Is(err, io.EOF)}, []bool{true, true})
	}
}

func TestPatientToolIsHeardAfterTheDeadline(t *testing.T) {
	limits := capy.DefaultLimits()
	limits.Timeout = 200 * time.Millisecond
	slow := func(ctx context.Context) (string, error) {
		time.Sleep(limits.Timeout)
		return "late", ctx.Err()
	}
	executor := newRuntime(t, capy.Config{Limits: &limits, Tools: []capy.Tool{
		{Name: "slow", Func: slow, Patient: true},
		{Name: "other", Func: func() { t.Error("a tool was called in the grace") }},
		{Name: "final_answer", Func: func(ctx context.Context, answer string) (string, error) { return answer, ctx.Err() }},
	}}).NewExecutor()
	equal(t, must(executor.RunSource(t.Context(), "final_answer(slow())", capy.Options{})).Value, "late")
	for _, rest := range []string{"other()", "slow()", "while True: pass", "try: final_answer('a')\nfinally: final_answer('b')"} {
		result, err := executor.RunSource(t.Context(), "print(slow())\n"+rest, capy.Options{})
		wantLimit(t, err, "Timeout")
		equal(t, result.Stdout, "late\n")
	}
}

func TestStaticToolGrantsItsDunderName(t *testing.T) {
	tool := capy.Tool{Name: "__len__", Func: func() int { return -1 }}
	equal(t, run(t, newRuntime(t, capy.Config{Tools: []capy.Tool{tool}}), "[7].__len__(), __len__()", capy.Options{}).Value,
		capy.Tuple{int64(1), int64(-1)})
	tool.Custom = true
	_, err := newRuntime(t, capy.Config{Tools: []capy.Tool{tool}}).RunSource(t.Context(), "[7].__len__()", capy.Options{})
	equal(t, errorAs[*capy.Denial](t, err).Message, "Forbidden call to dunder function: __len__")
}

func TestCustomFinalAnswer(t *testing.T) {
	runtime := newRuntime(t, capy.Config{Tools: []capy.Tool{{Name: "final_answer", Func: strings.ToUpper}}})
	result := run(t, runtime, "try:\n final_answer('a')\nexcept BaseException:\n print('caught')\nfinally:\n print('finally')", capy.Options{})
	equal(t, []any{result.Value, result.Final, result.Stdout}, []any{"A", true, "finally\n"})
}

func TestAsyncToolsOverlap(t *testing.T) {
	if !capy.HasModule("asyncio") {
		t.Skip("async tools need module asyncio")
	}
	var both sync.WaitGroup
	both.Add(2)
	meet := func(n int) int {
		both.Done()
		both.Wait()
		return n
	}
	runtime := newRuntime(t, capy.Config{Tools: []capy.Tool{{Name: "meet", Func: meet, Async: true}}})
	const source = "import asyncio\nasync def main():\n return await asyncio.gather(meet(1), meet(2))\nasyncio.run(main())"
	equal(t, run(t, runtime, source, capy.Options{}).Value, []any{int64(1), int64(2)})
}

func TestRunEndsWithoutWhatBlocksIt(t *testing.T) {
	release := make(chan struct{})
	defer close(release)
	stdin, typist := io.Pipe()
	defer func() { _ = typist.Close() }()
	tools := []capy.Tool{
		{Name: "deaf", Func: func() { <-release }},
		{Name: "deaf_async", Func: func() { <-release }, Async: true},
		{Name: "polite", Func: func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() }},
	}
	limits := capy.DefaultLimits()
	limits.Timeout = 20 * time.Millisecond
	calls := []string{"deaf()", "polite()", "input()", "time.sleep(1000)", "while True: pass"}
	if capy.HasModule("asyncio") {
		calls = append(calls, "import asyncio; asyncio.run(wait())")
	}
	for _, call := range calls {
		source := "import time\nasync def wait(): await deaf_async()\ntry:\n " + call + "\nexcept BaseException:\n pass"
		_, err := newRuntime(t, capy.Config{Tools: tools, Limits: &limits}).RunSource(t.Context(), source, capy.Options{Stdin: stdin})
		wantLimit(t, err, "Timeout")

		ctx, cancel := context.WithTimeout(t.Context(), limits.Timeout)
		_, err = newRuntime(t, capy.Config{Tools: tools}).RunSource(ctx, source, capy.Options{Stdin: stdin})
		cancel()
		if wantLimit(t, err, "Cancelled"); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("%s: %v does not wrap the context's error", call, err)
		}
	}
}

func TestToolContextEndsWithTheRun(t *testing.T) {
	var kept context.Context
	run(t, newRuntime(t, capy.Config{Tools: []capy.Tool{{Name: "f", Func: func(ctx context.Context) { kept = ctx }}}}), "f()", capy.Options{})
	if _, hasDeadline := kept.Deadline(); kept.Err() == nil || !hasDeadline {
		t.Errorf("the tool's context is %v", kept)
	}
}

func TestAudit(t *testing.T) {
	var events []string
	runtime := newRuntime(t, capy.Config{
		Tools: []capy.Tool{{Name: "upper", Func: strings.ToUpper, Params: []string{"text"}}},
		Audit: func(_ context.Context, e capy.Event) {
			events = append(events, fmt.Sprint(e.Kind, " ", e.Name, " ", e.Arguments.Keywords))
		},
	})
	for _, source := range []string{
		"import math\nupper('a')\ntry:\n import numpy\nexcept ImportError:\n import os", "[].__len__()", "x.__dict__\nx.__mro__",
	} {
		_, err := runtime.RunSource(t.Context(), source, capy.Options{})
		equal(t, errorAs[*capy.Denial](t, err).Line > 0, true)
	}
	equal(t, events, []string{
		"import math []", "tool upper [{text a}]", "outcome upper []",
		"denial numpy []", "denial os []", "denial __len__ []", "denial __dict__ []", "denial __mro__ []",
	})
}
