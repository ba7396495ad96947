package capy_test

import (
	"fmt"
	goruntime "runtime"
	"slices"
	"strings"
	"testing"

	"github.com/capy/capy"
)

const smallMemory = 1 << 20

func smallRuntime(t *testing.T) *capy.Runtime {
	t.Helper()
	limits := capy.DefaultLimits()
	limits.MaxMemory = smallMemory
	fetch := capy.Tool{Name: "fetch", Func: func(n int) string { return strings.Repeat("f", n) }}
	return newRuntime(t, capy.Config{Limits: &limits, Tools: []capy.Tool{fetch}})
}

func liveHeap() int64 {
	var stats goruntime.MemStats
	goruntime.GC()
	goruntime.GC() // a pool keeps its items through one collection
	goruntime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func TestExecutorKeepsNoMoreThanItsLimit(t *testing.T) {
	runtime, text := smallRuntime(t), strings.Repeat("x", 100<<10)
	options := capy.Options{Value: capy.NoValue}
	// In a source, N stands for the step's number and TEXT for a long word.
	expand := func(source string, n int) string {
		return strings.NewReplacer("N", fmt.Sprint(n), "TEXT", text).Replace(source)
	}
	steps := map[string]func(*capy.Executor, int){
		"set":       func(e *capy.Executor, n int) { _ = e.Set(t.Context(), expand("vN", n), text) },
		"set bytes": func(e *capy.Executor, n int) { _ = e.Set(t.Context(), expand("vN", n), []byte(text)) },
		"set name":  func(e *capy.Executor, n int) { _ = e.Set(t.Context(), expand("TEXTN", n), 1) },
		"inputs": func(e *capy.Executor, n int) {
			_, _ = e.RunSource(t.Context(), "", capy.Options{Inputs: map[string]any{expand("vN", n): text}})
		},
		"JSON inputs": func(e *capy.Executor, n int) {
			_, _ = e.RunSource(t.Context(), "", capy.Options{InputsJSON: []byte(expand(`{"vN": "TEXT"}`, n))})
		},
		"shared program": func(e *capy.Executor, n int) {
			_, _ = e.Run(t.Context(), must(runtime.Compile(t.Context(), "", expand("vN = 'TEXT'", n))), options)
		},
	}
	for _, source := range []string{
		"vN = 'TEXT'", "vN = b'TEXT'", "vN = ('TEXT', 1)", "vN = r'a' 'TEXT'", "TEXTN = 1", "TEXTN", "vN = fetch(100_000)",
		"def fN(): return 'TEXT'", "def fN(): return 'a' '\\nTEXT'", "def fN(): pass # TEXT", "def fN(TEXT): pass",
		"class CN: TEXT = 1", "class CN: pass # TEXT", "kept.append('TEXT')", "vN = (x for x in 'ab') # TEXT",
		"try: 1 / 0 # TEXT\nexcept Exception as e: vN = e", "del kept\nkept = vN = 'TEXT'", "vN = 1 # TEXT",
		"def fN(x): x.TEXT", "class CNTEXT:\n def f(self): self.__a, self.__b",
	} {
		steps[source] = func(e *capy.Executor, n int) { _, _ = e.RunSource(t.Context(), expand(source, n), options) }
	}
	for name, step := range steps {
		executor := runtime.NewExecutor()
		must(executor.RunSource(t.Context(), "kept = []", options))
		for n := range 20 {
			step(executor, n)
		}
		held := liveHeap()
		goruntime.KeepAlive(executor)
		// Go rounds sizes up, and the trace of the last step that was stopped has its program.
		if held -= liveHeap(); held > smallMemory*5/4 {
			t.Errorf("%s: the executor holds %d bytes", name, held)
		}
	}
}

func TestSetPastTheLimitChangesNothing(t *testing.T) {
	executor := smallRuntime(t).NewExecutor()
	equal(t, executor.Set(t.Context(), "a", strings.Repeat("a", smallMemory-100_000)), nil)
	equal(t, executor.Set(t.Context(), "b", 1), nil)
	var err error
	for n := 0; n < 3 && err == nil; n++ { // each is too small to be checked as it is made
		err = executor.Set(t.Context(), fmt.Sprint("c", n), strings.Repeat("c", 40_000))
	}
	wantLimit(t, err, "Memory")
	wantLimit(t, executor.Set(t.Context(), "b", strings.Repeat("b", smallMemory/2)), "Memory")
	equal(t, must(executor.Get(t.Context(), "b")), int64(1))
	equal(t, slices.Contains(must(executor.Names()), "c2"), false)
}

func TestFullExecutorCanBeEmptied(t *testing.T) {
	large := "'" + strings.Repeat("x", smallMemory/5) + "'"
	for _, source := range []string{"del big", "del small, big", "small = 0\nbig = None", "del big\nv = " + large} {
		executor := smallRuntime(t).NewExecutor()
		_, err := executor.RunSource(t.Context(), "small = 1\nbig = []\nwhile True: big.append(str(len(big)) * 50)", capy.Options{})
		wantLimit(t, err, "Memory")
		_, err = executor.RunSource(t.Context(), "refused = "+large, capy.Options{})
		wantLimit(t, err, "Memory")
		must(executor.RunSource(t.Context(), source, capy.Options{Value: capy.NoValue}))
		must(executor.RunSource(t.Context(), "w = 'w' * 250_000", capy.Options{Value: capy.NoValue}))
		equal(t, slices.Contains(must(executor.Names()), "refused"), false)
	}
}

func TestNamesWithoutValuesTakeNoRoom(t *testing.T) {
	executor := smallRuntime(t).NewExecutor()
	must(executor.RunSource(t.Context(), "def read(): return x\nx = 1\nread()\ndel x", capy.Options{}))
	for n := range 40 {
		name := fmt.Sprint(strings.Repeat("v", 50<<10), n)
		must(executor.RunSource(t.Context(), name+" = 1\ndel "+name, capy.Options{}))
	}
	equal(t, must(executor.RunSource(t.Context(), "x = 2\nread()", capy.Options{})).Value, int64(2))
}

func TestExecutorTakesNewLimits(t *testing.T) {
	runtime := smallRuntime(t)
	executor, limits := runtime.NewExecutor(), runtime.Limits()
	must(executor.RunSource(t.Context(), "n = 10_000", capy.Options{}))
	limits.MaxOps = 1000
	equal(t, executor.SetLimits(limits), nil)
	_, err := executor.RunSource(t.Context(), "for i in range(n): pass", capy.Options{})
	wantLimit(t, err, "Operations")
	limits.MaxMemory++
	equal(t, executor.SetLimits(limits) != nil, true)
}
