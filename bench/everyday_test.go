package bench

import (
	"testing"

	"github.com/capy/capy"
	"github.com/capy/capy/bench/internal/suite"
)

func operations(tb testing.TB) []suite.Operation {
	operations, err := suite.Operations("testdata/everyday.txt")
	check(tb, err)
	return operations
}

func inRounds(rounds int) capy.Options {
	return capy.Options{Inputs: map[string]any{"rounds": rounds}, Value: capy.NoValue}
}

// BenchmarkOperation times each everyday operation by itself.
func BenchmarkOperation(b *testing.B) {
	runtime := newRuntime(b)
	for _, o := range operations(b) {
		b.Run(o.Group+"/"+o.Text, func(b *testing.B) {
			program := compile(b, runtime, o.Source)
			b.ReportAllocs()
			b.ResetTimer()
			_, err := runtime.Run(b.Context(), program, inRounds(b.N))
			check(b, err)
		})
	}
}

// BenchmarkEveryday times them by group, which is few enough figures for the regression gate to repeat.
func BenchmarkEveryday(b *testing.B) {
	runtime, options, all := newRuntime(b), inRounds(1000), operations(b)
	for len(all) > 0 {
		group := all[0].Group
		var programs []*capy.Program
		for ; len(all) > 0 && all[0].Group == group; all = all[1:] {
			programs = append(programs, compile(b, runtime, all[0].Source))
		}
		b.Run(group, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				for _, program := range programs {
					_, err := runtime.Run(b.Context(), program, options)
					check(b, err)
				}
			}
		})
	}
}
