package job

import (
	"strings"
	"testing"

	"github.com/capy/capy"
	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/input"
)

func TestACaughtImportIsBlamedOnTheCeiling(t *testing.T) {
	const fillsTheGaps = `import os\nfor code in range(900, 930):\n try: os.strerror(code)\n except Exception: pass\n`
	for _, c := range []struct {
		imports     []string
		hasFiles    bool
		first, name string
	}{
		{nil, true, "", "json"}, {nil, true, fillsTheGaps, "json"}, {[]string{capability.All}, false, "", "os"},
	} {
		most := capy.DefaultRules()
		most.Imports, most.ScratchFiles = c.imports, c.hasFiles
		ceiling, err := capy.New(capy.Config{Policy: capy.NewPolicy(most)})
		if err != nil {
			t.Fatal(err)
		}
		worker, err := Within(ceiling, capy.GradingRules(), capy.DefaultLimits())
		if err != nil {
			t.Fatal(err)
		}
		job := `{"task": 1, "code": "` + c.first + `try: import ` + c.name + `\nexcept ImportError: pass"}`
		if line, _ := worker.Do(t.Context(), &input.Record{Text: []byte(job)}); !strings.Contains(string(line), describeRefused(c.name)) {
			t.Errorf("%+v: %s", c, line)
		}
	}
}
