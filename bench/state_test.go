//go:build !capy_compared && unix

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/capy/capy"
)

// mixedData makes records that take about 160 bytes each in a pickle.
const mixedData = `
class Customer:
    def __init__(self, number):
        self.number, self.name, self.scores = number, f"customer {number}", [number % 7, number / 3]
data = [{
    "id": n, "price": n * 0.25, "title": f"item number {n} of the catalogue", "open": n % 2 == 0, "note": None,
    "tags": {n % 5, n % 11}, "place": (n % 100, n % 37, "shelf"), "customer": Customer(n), "digest": b"%016d" % n,
} for n in range(records)]
`

// recordsIn50MB is how many records make a pickle of 50 MB.
const recordsIn50MB = 310_000

// BenchmarkState saves and restores 5 and 50 MB of mixed data, and has CPython pickle and unpickle the same.
// Both are timed by the processor time of the whole process, which includes Go's collector.
func BenchmarkState(b *testing.B) {
	for _, records := range []int{recordsIn50MB / 10, recordsIn50MB} {
		size := fmt.Sprintf("%dMB", 50*records/recordsIn50MB)
		b.Run(size+"/capy", func(b *testing.B) { benchmarkSaving(b, records) })
		b.Run(size+"/CPython", func(b *testing.B) { benchmarkPickling(b, records) })
	}
}

func processorTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	check(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func reportState(b *testing.B, saving, restoring time.Duration, size int) {
	b.ReportMetric(float64(saving+restoring)/float64(b.N), "ns/op")
	b.ReportMetric(saving.Seconds()*1000/float64(b.N), "save-ms")
	b.ReportMetric(restoring.Seconds()*1000/float64(b.N), "restore-ms")
	b.ReportMetric(float64(size)/1e6, "MB")
}

func benchmarkSaving(b *testing.B, records int) {
	host, err := capy.New(capy.Config{Limits: &capy.Limits{MaxMemory: 2 << 30}})
	check(b, err)
	executor := host.NewExecutor()
	_, err = executor.RunSource(b.Context(), mixedData, capy.Options{Inputs: map[string]any{"records": records}, Value: capy.NoValue})
	check(b, err)
	var saving, restoring time.Duration
	var state []byte
	for b.Loop() {
		runtime.GC() // the last round's copy, whose freeing is not timed in CPython either
		began := processorTime(b)
		state, err = executor.Save(b.Context(), nil)
		check(b, err)
		saved := processorTime(b)
		_, err = host.Restore(b.Context(), state, nil)
		check(b, err)
		saving, restoring = saving+saved-began, restoring+processorTime(b)-saved
	}
	reportState(b, saving, restoring, len(state))
}

func benchmarkPickling(b *testing.B, records int) {
	const rounds = `
import pickle, time
saving = restoring = 0
for _ in range(rounds):
    began = time.process_time_ns()
    state = pickle.dumps(data, pickle.HIGHEST_PROTOCOL)
    saved = time.process_time_ns()
    copy = pickle.loads(state)
    saving, restoring = saving + saved - began, restoring + time.process_time_ns() - saved
    del copy
print(saving, restoring, len(state))
`
	python := os.Getenv("CAPY_PYTHON")
	if python == "" {
		b.Skip("needs $CAPY_PYTHON")
	}
	output, err := exec.CommandContext(b.Context(), python, "-c", fmt.Sprintf("records, rounds = %d, %d", records, b.N)+mixedData+rounds).Output()
	check(b, err)
	var saving, restoring time.Duration
	var size int
	_, err = fmt.Sscan(string(output), &saving, &restoring, &size)
	check(b, err)
	reportState(b, saving, restoring, size)
}
