package capy_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/capy/capy"
	"github.com/capy/capy/opcodes"
)

func TestProfileCountsWhatRan(t *testing.T) {
	const source = `def numbers():
    try:
        yield from range(10)
    finally:
        print("closed")
def main():
    for i in numbers():
        try:
            x = 6 // (i % 3) + 1
        except ZeroDivisionError:
            continue
        if i == 7:
            break
    for a, b in [(1, 2), (3, 4)]:
        print(a, b, x)
main()
1 / 0 + 1`
	runtime, err := capy.New(capy.Config{})
	if err != nil {
		t.Fatal(err)
	}
	binaries, steps := map[int]int64{}, map[int]int64{}
	result, err := runtime.RunSource(t.Context(), source, capy.Options{Profile: func(op opcodes.Op, line int, count int64) {
		switch op {
		case opcodes.Binary:
			binaries[line] += count
		case opcodes.ForIter:
			steps[line] += count
		}
	}})
	if err == nil || result.Stdout != "closed\n1 2 7\n3 4 7\n" {
		t.Errorf("got %q and %v", result.Stdout, err)
	}
	// Three of the eight divisions raise, so their additions never run.
	if diff := cmp.Diff([]map[int]int64{{9: 8 + 8 + 5, 17: 1}, {7: 8, 14: 3}}, []map[int]int64{binaries, steps}); diff != "" {
		t.Error(diff)
	}
}
