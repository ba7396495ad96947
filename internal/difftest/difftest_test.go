package difftest

import (
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"iter"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/capy/capy"
	"github.com/capy/capy/capability"
)

var (
	seed     = flag.Int("seed", 1, "the seed of the generators")
	calls    = flag.Int("calls", 3000, "how many calls to compare")
	programs = flag.Int("programs", 60, "how many programs to compare")
	duration = flag.Duration("for", 0, "stop after this long, even if some samples remain")
	save     = flag.String("save", "", "a directory for the programs that differ, with CPython's output")
)

var (
	address = regexp.MustCompile(` at 0x[0-9a-f]*`)
	// refusedMisuse matches an error from a call with an argument of the wrong type.
	refusedMisuse = regexp.MustCompile(`^misuse: .* => \w+: `)
)

// sample is a program and what CPython printed.
type sample struct{ Source, Output string }

func TestCalls(t *testing.T) {
	runtime := newRuntime(t, capability.DefaultLimits().MaxMemory)
	reworded := 0
	for _, s := range samples(t, "calls", *calls) {
		got, err := run(t, runtime, s.Source)
		if err != nil {
			t.Errorf("%v, after\n%s", err, got[max(len(got)-2, 0)])
		}
		want := strings.Split(s.Output, "\n")
		for i, line := range got[:min(len(got)-1, len(want))] {
			report := t.Errorf
			switch {
			case line == want[i]:
				continue
			case refusedMisuse.MatchString(line) || refusedMisuse.MatchString(want[i]):
				report = t.Logf
				reworded++
			}
			call, result, _ := strings.Cut(want[i], " => ")
			report("%s\nCPython: %s\ncapy:    %s", call, result, strings.TrimPrefix(line, call+" => "))
		}
	}
	if t.Logf("%d of %d calls treat a wrong argument otherwise", reworded, *calls); reworded > 5+*calls/500 {
		t.Fail()
	}
}

// TestPrograms runs each program twice. The second time, memory is so short
// that the heap is walked again and again, which must change nothing.
func TestPrograms(t *testing.T) {
	const room, roomPerSourceByte = 700 << 10, 16
	roomy := newRuntime(t, capability.DefaultLimits().MaxMemory)
	for i, s := range samples(t, "programs", *programs) {
		difference := compare(t, roomy, s)
		if difference == "" {
			tight := newRuntime(t, room+roomPerSourceByte*int64(len(s.Source)))
			difference = compare(t, tight, sample{strings.Replace(s.Source, "GARBAGE = 0", "GARBAGE = 400_000", 1), s.Output})
		}
		if difference != "" {
			name := fmt.Sprintf("seed%d_%d", *seed, i)
			t.Errorf("%s: %s", name, difference)
			saveSample(t, name, s)
		}
	}
}

func compare(t *testing.T, runtime *capy.Runtime, s sample) string {
	got, err := run(t, runtime, s.Source)
	if err != nil {
		return err.Error()
	}
	want := strings.Split(s.Output, "\n")
	for i := range min(len(got), len(want)) {
		if got[i] != want[i] && address.ReplaceAllString(got[i], "") != address.ReplaceAllString(want[i], "") {
			return fmt.Sprintf("line %d of the output, with %d bytes of memory\nCPython: %s\ncapy:    %s", i+1, runtime.Limits().MaxMemory, want[i], got[i])
		}
	}
	return ""
}

func saveSample(t *testing.T, name string, s sample) {
	if *save == "" {
		return
	}
	stem := filepath.Join(*save, name)
	err := errors.Join(os.MkdirAll(*save, 0o755), os.WriteFile(stem+".py", []byte(s.Source), 0o644), os.WriteFile(stem+".out", []byte(s.Output), 0o644))
	if err != nil {
		t.Fatal(err)
	}
}

func python(t *testing.T, args ...string) *exec.Cmd {
	path := os.Getenv("CAPY_PYTHON")
	if path == "" {
		t.Skip("CAPY_PYTHON does not name a CPython 3.14")
	}
	command := exec.CommandContext(t.Context(), path, append([]string{"-B"}, args...)...)
	command.Env = append(os.Environ(), "PYTHONHASHSEED=0") // so that a seed names one round
	command.Stderr = os.Stderr
	return command
}

func samples(t *testing.T, kind string, count int) iter.Seq2[int, sample] {
	oracle := python(t, "oracle.py", kind, strconv.Itoa(*seed), strconv.Itoa(count))
	return func(yield func(int, sample) bool) {
		lines, err := oracle.StdoutPipe()
		if err = errors.Join(err, oracle.Start()); err != nil {
			t.Fatal(err)
		}
		defer func() { _ = oracle.Process.Kill() }() // it is still writing if the round ends early
		began := time.Now()
		for i, decoder := 0, json.NewDecoder(lines); ; i++ {
			if *duration > 0 && time.Since(began) > *duration {
				t.Logf("compared %d samples", i)
				return
			}
			var s sample
			if err := decoder.Decode(&s); err == io.EOF {
				break
			} else if err != nil {
				t.Fatal(err)
			}
			if !yield(i, s) {
				return
			}
		}
		if err := oracle.Wait(); err != nil {
			t.Fatal(err)
		}
	}
}

func newRuntime(t *testing.T, memory int64) *capy.Runtime {
	rules, limits := capability.DefaultRules(), capability.DefaultLimits()
	all := []string{capability.All}
	rules.Imports, rules.DunderMethods, rules.DunderAttributes, rules.AllowBuiltins = all, all, all, all
	rules.ScratchFiles = true
	limits.MaxMemory, limits.Timeout = memory, 0
	runtime, err := capy.New(capy.Config{Policy: capability.NewPolicy(rules), Limits: &limits})
	if err != nil {
		t.Fatal(err)
	}
	return runtime
}

// run returns the lines that source prints, the last of which is empty.
func run(t *testing.T, runtime *capy.Runtime, source string) ([]string, error) {
	var printed strings.Builder
	_, err := runtime.RunSource(t.Context(), source, capy.Options{Stdout: &printed, Value: capy.NoValue})
	if bug, ok := errors.AsType[*capy.InternalError](err); ok {
		err = fmt.Errorf("%w\n%s", err, bug.Stack)
	}
	return strings.Split(printed.String(), "\n"), err
}
