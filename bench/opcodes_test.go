package bench

import (
	"testing"
	"time"

	"github.com/capy/capy"
	"github.com/capy/capy/bench/internal/suite"
)

// BenchmarkOpcode times a loop of statements and the same loop empty, in turns, and reports the difference.
func BenchmarkOpcode(b *testing.B) {
	const turns, copies = 1000, 10
	runtime := newRuntime(b)
	options := capy.Options{Inputs: map[string]any{"n": turns}, Value: capy.NoValue}
	for _, s := range suite.Statements() {
		b.Run(s.Op.String(), func(b *testing.B) {
			full, empty := compile(b, runtime, s.Loop(copies)), compile(b, runtime, s.Loop(0))
			run := func(program *capy.Program) time.Duration {
				result, err := runtime.Run(b.Context(), program, options)
				check(b, err)
				return result.Duration
			}
			allocations := testing.AllocsPerRun(1, func() { run(full) }) - testing.AllocsPerRun(1, func() { run(empty) })
			var net time.Duration
			for b.Loop() {
				net += run(full) - run(empty)
			}
			b.ReportMetric(max(float64(net), 0)/float64(b.N*turns*copies), "ns/op")
			b.ReportMetric(max(allocations, 0)/(turns*copies), "net-allocs/op")
		})
	}
}
