package traceback_test

import (
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/capy/capy"
	"github.com/capy/capy/internal/report"
)

func tracebackOf(t *testing.T, filename, source string) string {
	t.Helper()
	runtime, err := capy.New(capy.Config{})
	if err != nil {
		t.Fatal(err)
	}
	if _, err = runtime.RunSource(t.Context(), source, capy.Options{Filename: filename}); err == nil {
		t.Fatal("the program did not fail")
	}
	return report.Describe(err).Traceback
}

// TestRecorded compares with testdata/NAME.txt, which CPython printed for NAME.py.
func TestRecorded(t *testing.T) {
	for _, name := range []string{"groups", "hints"} {
		source, err := os.ReadFile("testdata/" + name + ".py")
		if err != nil {
			t.Fatal(err)
		}
		want, err := os.ReadFile("testdata/" + name + ".txt")
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(string(want), tracebackOf(t, name+".py", string(source))); diff != "" {
			t.Errorf("%s (-CPython +capy):\n%s", name, diff)
		}
	}
}

func TestEndings(t *testing.T) {
	for source, want := range map[string]string{
		"{'name': 1}['nam']": "KeyError: 'nam'. Did you mean: 'name'?\n",
		"a, b = OSError(), EOFError()\ntry: raise a from b\nfinally: raise b from a":                            "\nEOFError\n",
		"raise ValueError('x' * 10**6)":                                                                         "xxx...\n",
		"e = OSError()\nfor _ in range(999): e = ExceptionGroup('g', [e, e])\nraise e":                          "---\n",
		"e = None\nfor i in range(999):\n try: raise EOFError(i) from e\n except EOFError as x: e = x\nraise e": "EOFError: 998\n",
	} {
		if got := tracebackOf(t, "f.py", source); !strings.HasSuffix(got, want) || len(got) > 200<<10 {
			t.Errorf("%s\ngave %d bytes, ending in %q", source, len(got), got[max(len(got)-80, 0):])
		}
	}
}
