package containment

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/capy/capy"
)

// cancelAtEachLook calls run with a context that ends one look later each time, until it succeeds.
func cancelAtEachLook(t *testing.T, name string, run func(ctx context.Context) error) {
	for polls := 0; ; polls++ {
		ctx := newBudget(polls)
		err := run(ctx)
		if err == nil && polls < 2 {
			t.Errorf("%s is too short to be cancelled halfway", name)
		}
		if err == nil {
			return
		}
		if !errors.Is(err, context.Canceled) {
			t.Fatalf("%s, cancelled at look %d: %v", name, polls, err)
		}
	}
}

func TestLongSourceCanBeCancelledAnywhere(t *testing.T) {
	sandbox := newRuntime(t, capy.Config{})
	for _, statement := range []string{
		"for i in (1, 2): x = i",
		"for a, b in [(1, 2)]: x = a if b else 0",
		"x = [j for j in range(2) if j]",
		"try: x = 1\n    except ValueError: pass\n    finally: x = 2",
		"x = 1\n    while x: del x; x = 0",
		"def g(): yield from (j for j in ())",
		"match 1:\n        case [a, *b] | {1: a, **b}: pass",
	} {
		source := "def f():\n" + strings.Repeat("    "+statement+"\n", 1500) + "f()"
		cancelAtEachLook(t, statement, func(ctx context.Context) error {
			_, err := sandbox.RunSource(ctx, source, capy.Options{})
			return err
		})
	}
}

func TestLongListSurvivesCancellation(t *testing.T) {
	sandbox := newRuntime(t, capy.Config{})
	for change, length := range map[string]int{
		"table[5] = 1 << 40": 110_000, "table[5] = 'a'": 110_000, "table.append(1 << 40)": 110_000, "table[5:7] = [300, 300]": 110_000,
		"sum(table)": 110_000, "for _ in range(50_000): table.append(3)": 60_000,
	} {
		cancelAtEachLook(t, change, func(ctx context.Context) error {
			executor := sandbox.NewExecutor()
			if _, err := executor.RunSource(t.Context(), "table = [3 for _ in range(n)]",
				capy.Options{Inputs: map[string]any{"n": length}, Value: capy.NoValue}); err != nil {
				return err
			}
			_, stopped := executor.RunSource(ctx, change, capy.Options{Value: capy.NoValue})
			result, err := executor.RunSource(t.Context(), "len(table) >= n and len(table) - table.count(3) <= 2", capy.Options{})
			if err != nil || result.Value != true {
				t.Fatalf("after %s: got %v and %v", change, result.Value, err)
			}
			return stopped
		})
	}
}
