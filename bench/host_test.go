package bench

import (
	"runtime"
	"testing"

	"github.com/capy/capy"
)

func repeat(b *testing.B, runtime *capy.Runtime, source string, inputs map[string]any, want any) {
	ctx, program := b.Context(), compile(b, runtime, source)
	b.ReportAllocs()
	for b.Loop() {
		if result, err := runtime.Run(ctx, program, capy.Options{Inputs: inputs}); err != nil || result.Value != want {
			b.Fatalf("got %v and %v, want %v", result.Value, err, want)
		}
	}
}

func BenchmarkStart(b *testing.B) {
	b.Run("runtime", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			newRuntime(b)
		}
	})
	b.Run("run", func(b *testing.B) { repeat(b, newRuntime(b), "pass", nil, nil) })
	b.Run("executor", func(b *testing.B) {
		runtime := newRuntime(b)
		b.ReportAllocs()
		for b.Loop() {
			usedExecutor(b, runtime)
		}
		b.ReportMetric(idleExecutorBytes(b), "idle-B")
	})
}

func BenchmarkExpression(b *testing.B) {
	repeat(b, newRuntime(b), "x + 1", map[string]any{"x": 41}, int64(42))
}

func BenchmarkManyInputs(b *testing.B) {
	const rule = `
total = sum(line["price"] * line["count"] for line in lines)
"review" if total > 500 and country not in ("NL", "DE") else "accept"`
	runtime := newRuntime(b)
	program := compile(b, runtime, rule)
	inputs := make([]map[string]any, 1000)
	for i := range inputs {
		lines := []any{map[string]any{"price": i, "count": 1}, map[string]any{"price": 2.5, "count": 0}}
		inputs[i] = map[string]any{"country": "FR", "lines": lines}
	}
	b.ReportAllocs()
	for i := 0; b.Loop(); i = (i + 1) % len(inputs) {
		result, err := runtime.Run(b.Context(), program, capy.Options{Inputs: inputs[i]})
		if err != nil || (result.Value == "review") != (i > 500) {
			b.Fatalf("input %d: got %v and %v", i, result.Value, err)
		}
	}
}

// BenchmarkTool is one call from a running script to a typed Go function and back.
func BenchmarkTool(b *testing.B) {
	runtime := newRuntime(b, capy.Tool{Name: "add", Func: func(x, y int) int { return x + y }})
	program := compile(b, runtime, "total = 0\nfor _ in range(n): total = add(total, 1)\ntotal")
	b.ReportAllocs()
	b.ResetTimer()
	result, err := runtime.Run(b.Context(), program, capy.Options{Inputs: map[string]any{"n": b.N}})
	if err != nil || result.Value != int64(b.N) {
		b.Fatalf("got %v and %v", result.Value, err)
	}
}

func usedExecutor(tb testing.TB, runtime *capy.Runtime) *capy.Executor {
	executor := runtime.NewExecutor()
	_, err := executor.RunSource(tb.Context(), "import math\ndef f(x): return math.sqrt(x)\nprint(f(4))", capy.Options{})
	check(tb, err)
	return executor
}

func liveBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // pools outlive one collection
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// idleExecutorBytes is the heap that an executor holds after one step.
func idleExecutorBytes(tb testing.TB) float64 {
	shared, executors := newRuntime(tb), make([]*capy.Executor, 200)
	usedExecutor(tb, shared)
	before := liveBytes()
	for i := range executors {
		executors[i] = usedExecutor(tb, shared)
	}
	defer runtime.KeepAlive(executors)
	return (liveBytes() - before) / float64(len(executors))
}

func TestIdleExecutorIsSmall(t *testing.T) {
	if held := idleExecutorBytes(t); held >= 16<<10 {
		t.Errorf("an idle executor holds %.0f bytes", held)
	}
}
