package capy_test

import (
	"errors"
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/capy/capy"
)

var samplesDir = flag.String("samples", "", "record a sample of each of stateCases in this directory")

// recordSamples writes each state, and beside it a step with what that prints.
func recordSamples(t *testing.T, runtime *capy.Runtime, dir string) {
	for name, steps := range stateCases {
		executor := runtime.NewExecutor()
		printed(t, executor, steps[0])
		state, err := executor.Save(t.Context(), nil)
		text := strings.TrimSpace(steps[1]) + "\n--- prints ---\n" + printed(t, executor, steps[1])
		stem := filepath.Join(dir, sampleStem(name))
		err = errors.Join(err, os.MkdirAll(dir, 0o755), os.WriteFile(stem+".state", state, 0o644), os.WriteFile(stem+".txt", []byte(text), 0o644))
		if err != nil {
			t.Fatal(err)
		}
	}
}

func sampleStem(name string) string {
	return strings.ToLower(strings.NewReplacer(",", "", " ", "_").Replace(name))
}

// TestEarlierStatesOpen restores the states that releases have saved. Those files never change: a new version adds its own.
func TestEarlierStatesOpen(t *testing.T) {
	runtime := openRuntime(t, capy.Config{})
	if *samplesDir != "" {
		recordSamples(t, runtime, *samplesDir)
	}
	samples, err := fs.Glob(os.DirFS("."), "testdata/states/*/*.state")
	if err != nil || len(samples) == 0 {
		t.Fatalf("found %d states: %v", len(samples), err)
	}
	for _, sample := range samples {
		t.Run(sample, func(t *testing.T) {
			step, want, _ := strings.Cut(string(readFile(t, strings.TrimSuffix(sample, ".state")+".txt")), "\n--- prints ---\n")
			if got := printed(t, restoredFrom(t, runtime, readFile(t, sample)), step); got != want {
				t.Errorf("printed\n%s\nwant\n%s", got, want)
			}
		})
	}
}

// withSamples returns state, and those that releases have saved under a name.
func withSamples(t *testing.T, name string, state []byte) [][]byte {
	name = sampleStem(name) + ".state"
	if *samplesDir != "" {
		path := filepath.Join(*samplesDir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, state, 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	samples, err := filepath.Glob("testdata/states/*/" + name)
	if err != nil || len(samples) == 0 {
		t.Fatalf("no sample is named %s: %v", name, err)
	}
	states := [][]byte{state}
	for _, sample := range samples {
		states = append(states, readFile(t, sample))
	}
	return states
}
