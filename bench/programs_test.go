package bench

import (
	"testing"

	"github.com/capy/capy"
	"github.com/capy/capy/bench/internal/suite"
)

func check(tb testing.TB, err error) {
	if err != nil {
		tb.Helper()
		tb.Fatal(err)
	}
}

func programs(tb testing.TB) []suite.Program { return programsIn(tb, "programs") }

func programsIn(tb testing.TB, directory string) []suite.Program {
	programs, err := suite.Programs(directory)
	check(tb, err)
	return programs
}

func jobs(tb testing.TB) []string {
	jobs, err := suite.Jobs("testdata/jobs.py")
	check(tb, err)
	return jobs
}

func newRuntime(tb testing.TB, tools ...capy.Tool) *capy.Runtime {
	runtime, err := capy.New(capy.Config{Tools: tools})
	check(tb, err)
	return runtime
}

func compile(tb testing.TB, runtime *capy.Runtime, source string) *capy.Program {
	program, err := runtime.Compile(tb.Context(), "bench.py", source)
	check(tb, err)
	return program
}

func forEachProgram(b *testing.B, measure func(*testing.B, suite.Program)) {
	for _, p := range programs(b) {
		b.Run(p.Name, func(b *testing.B) { measure(b, p) })
	}
}

func BenchmarkProgram(b *testing.B) {
	runtime := newRuntime(b)
	forEachProgram(b, func(b *testing.B, p suite.Program) {
		b.ReportAllocs()
		for b.Loop() {
			result, err := runtime.RunSource(b.Context(), p.Source, capy.Options{})
			if err != nil || result.Stdout != p.Want {
				b.Fatalf("got %q and %v, want %q", result.Stdout, err, p.Want)
			}
		}
	})
}

// BenchmarkCompile goes from source to verified and loaded code, for all the programs.
func BenchmarkCompile(b *testing.B) {
	runtime, all, size := newRuntime(b), programs(b), 0
	for _, p := range all {
		size += len(p.Source)
	}
	b.SetBytes(int64(size))
	b.ReportAllocs()
	for b.Loop() {
		for _, p := range all {
			compile(b, runtime, p.Source)
		}
	}
}

// BenchmarkJob compiles and runs one short job after another.
func BenchmarkJob(b *testing.B) {
	runtime, all := newRuntime(b), jobs(b)
	b.ReportAllocs()
	for i := 0; b.Loop(); i++ {
		_, err := runtime.RunSource(b.Context(), all[i%len(all)], capy.Options{})
		check(b, err)
	}
}
