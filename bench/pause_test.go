//go:build !capy_compared

package bench

import (
	"testing"

	"github.com/capy/capy"
)

// BenchmarkPause times what pausing adds to a step, on a state of three lines and on one of 100,000 records.
func BenchmarkPause(b *testing.B) {
	runtime, err := capy.New(capy.Config{Tools: []capy.Tool{{Name: "ask", Func: func() error { return capy.ErrPause }}}})
	if err != nil {
		b.Fatal(err)
	}
	for _, size := range [][2]string{
		{"small", "import math\nx = [1, 2]\ndef f(): return x"},
		{"large", "rows = [{'id': i, 'name': 'n%d' % i, 'tags': [i, i / 2]} for i in range(100_000)]"},
	} {
		executor := runtime.NewExecutor()
		run := func(source string) error {
			_, err := executor.RunSource(b.Context(), source, capy.Options{Value: capy.NoValue})
			return err
		}
		save := func() error {
			_, err := executor.Save(b.Context(), nil)
			return err
		}
		pauseAndResume := func() error {
			paused := run("ask()").(*capy.Paused)
			_, err := executor.Resume(b.Context(), map[string]capy.Answer{paused.Calls[0].ID: capy.Returned(nil, nil)}, capy.Options{})
			return err
		}
		measure := func(name string, works ...func() error) {
			b.Run(size[0]+"/"+name, func(b *testing.B) {
				for b.Loop() {
					for _, work := range works {
						if err := work(); err != nil {
							b.Fatal(err)
						}
					}
				}
			})
		}
		step := func() error { return run("1") }
		if err := run(size[1]); err != nil {
			b.Fatal(err)
		}
		measure("step", step)
		measure("step_and_save", step, save)
		if err := executor.AllowPauses(nil); err != nil {
			b.Fatal(err)
		}
		measure("pausable_step", step)
		measure("pausable_step_and_save", step, save)
		measure("pause_and_resume", pauseAndResume)
	}
}
