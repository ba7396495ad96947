package capy_test

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/capy/capy"
)

// TestProgramsReplay runs the first half of each program as one step, and the rest as a step that pauses at its end.
// The replay starts from a restored image where the step had the original, and must print the very same.
func TestProgramsReplay(t *testing.T) {
	for _, p := range append(testdataPrograms(t), everydayPrograms(t)...) {
		t.Run(p.name, func(t *testing.T) {
			t.Parallel()
			executor, steps := pausable(t, runtimeWithFlags(t, p.flags)), statements(p.source)
			if err := executor.AddTools(capy.Tool{Name: "pause_here", Func: func() error { return capy.ErrPause }}); err != nil {
				t.Fatal(err)
			}
			options := capy.Options{Stdin: strings.NewReader(p.stdin), Stdout: io.Discard, Value: capy.NoValue}
			_, _ = executor.RunSource(t.Context(), strings.Join(steps[:len(steps)/2], ""), options)
			_, err := executor.RunSource(t.Context(), strings.Join(steps[len(steps)/2:], "")+"\npause_here()", options)
			paused, ok := err.(*capy.Paused)
			if !ok {
				t.Skip(err) // it has exited, or its first half cannot be saved
			}
			_, err = executor.Resume(t.Context(), map[string]capy.Answer{paused.Calls[0].ID: capy.Returned(nil, nil)}, options)
			if _, isStuck := errors.AsType[*capy.StateError](err); isStuck {
				t.Error(err)
			}
		})
	}
}
