package containment

import (
	"runtime"
	"testing"

	"github.com/capy/capy"
)

// The calls here are too rare for the sweep's usual sample to meet.

func TestHeapEmptiedByItsArgument(t *testing.T) {
	const source = `
import heapq
heap = [3, 1, 2]
class Wrecker:
    def __index__(self):
        heap.clear()
        return 0
try:
    heapq._siftdown(heap, Wrecker(), 2)
except IndexError as e:
    print(e)
`
	result, err := limitedTo(t, 8<<20).RunSource(t.Context(), source, capy.Options{})
	if want := "list index out of range\n"; err != nil || result.Stdout != want {
		t.Errorf("got %q and %v, want %q", result.Stdout, err, want)
	}
}

func TestHugeArgumentsMakeLittleGarbage(t *testing.T) {
	const limit = 8 << 20
	for source, want := range map[string]string{
		"import enum; enum.Enum('n' * 500_000, [f'm{i}' for i in range(100)])":                    "ok",
		"import enum; enum.Enum('n' * 500_000, dict.fromkeys([f'm{i}' for i in range(99)], int))": "ok",
		"import enum; enum.Flag('F', 'a')(1 << 4_000_000)":                                        "limit",
	} {
		var before, after runtime.MemStats
		rt := limitedTo(t, limit)
		runtime.ReadMemStats(&before)
		_, err := rt.RunSource(t.Context(), source, capy.Options{})
		runtime.ReadMemStats(&after)
		if status, _ := classify(err); status != want || after.TotalAlloc-before.TotalAlloc > limit {
			t.Errorf("%s: %s after allocating %d bytes, want %s", source, status, after.TotalAlloc-before.TotalAlloc, want)
		}
	}
}
