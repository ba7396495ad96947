package job

import (
	"strings"
	"testing"

	"github.com/capy/capy"
	"github.com/capy/capy/internal/input"
)

func TestAWorkerGrantsFilesOnlyWithinItsCeiling(t *testing.T) {
	const brings, uses = `{"task": 1, "code": "open('a')", "files": {"a": ""}}`, `{"task": 1, "code": "import os"}`
	for _, c := range []struct {
		job                    string
		isInCeiling, isInBatch bool
		want                   string
	}{
		{brings, true, false, `"passed":true`}, {brings, false, false, byCeiling},
		{uses, true, true, `"passed":true`}, {uses, false, true, byCeiling}, {uses, true, false, `"status":"denied"`},
	} {
		most, wanted := capy.DefaultRules(), capy.DefaultRules()
		most.ScratchFiles, wanted.ScratchFiles = c.isInCeiling, c.isInBatch
		ceiling, err := capy.New(capy.Config{Policy: capy.NewPolicy(most)})
		if err != nil {
			t.Fatal(err)
		}
		worker, err := Within(ceiling, wanted, capy.DefaultLimits())
		if err != nil {
			t.Fatal(err)
		}
		if line, _ := worker.Do(t.Context(), &input.Record{Text: []byte(c.job)}); !strings.Contains(string(line), c.want) {
			t.Errorf("%+v: %s", c, line)
		}
	}
}
