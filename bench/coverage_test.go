//go:build !capy_compared

package bench

import (
	"testing"

	"github.com/capy/capy"
	"github.com/capy/capy/bench/internal/suite"
	"github.com/capy/capy/opcodes"
)

func TestEveryOpcodeHasABenchmark(t *testing.T) {
	const turns, copies = 5, 2
	runtime, covered := newRuntime(t), map[opcodes.Op]bool{}
	for _, s := range suite.Statements() {
		executed := func(copies int) (total int64) {
			options := capy.Options{Inputs: map[string]any{"n": turns}, Profile: func(op opcodes.Op, _ int, count int64) {
				if op == s.Op {
					total += count
				}
			}}
			if _, err := runtime.RunSource(t.Context(), s.Loop(copies), options); err != nil {
				t.Errorf("%v: %v", s.Op, err)
			}
			return total
		}
		covered[s.Op] = executed(copies)-executed(0) >= turns*copies
	}
	for _, op := range opcodes.All() {
		if !covered[op] {
			t.Errorf("no statement in suite.Statements runs %v", op)
		}
	}
}
