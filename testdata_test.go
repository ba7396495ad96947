package capy_test

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/pflag"

	"github.com/capy/capy"
	"github.com/capy/capy/compiler"
	"github.com/capy/capy/internal/limitflags"
	"github.com/capy/capy/internal/report"
)

// TestPrograms compares what each testdata/AREA/NAME.py prints with NAME.out, which
// CPython printed. NAME.in is its stdin, and a first line "# flags: ..." gives the
// command's grants and limits. One program runs with -run 'TestPrograms/AREA/NAME'.
func TestPrograms(t *testing.T) {
	paths, err := programPaths()
	if err != nil || len(paths) == 0 {
		t.Fatalf("found %d programs: %v", len(paths), err)
	}
	for _, path := range paths {
		t.Run(strings.TrimPrefix(filepath.ToSlash(path), "testdata/"), func(t *testing.T) {
			t.Parallel()
			testProgram(t, path)
		})
	}
}

// programPaths lists the programs without their extension.
func programPaths() (paths []string, err error) {
	err = filepath.WalkDir("testdata", func(path string, _ fs.DirEntry, err error) error {
		if stem, ok := strings.CutSuffix(path, ".py"); ok {
			paths = append(paths, stem)
		}
		return err
	})
	return paths, err
}

func readProgram(t *testing.T, stem string) (source string, stdin []byte, flags []string) {
	source, err := compiler.Decode(readFile(t, stem+".py"))
	if err != nil {
		t.Fatal(err)
	}
	stdin, err = os.ReadFile(stem + ".in")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		t.Fatal(err)
	}
	firstLine, _, _ := strings.Cut(source, "\n")
	if text, ok := strings.CutPrefix(firstLine, "# flags:"); ok {
		flags = strings.Fields(text)
	}
	return source, stdin, flags
}

func testProgram(t *testing.T, stem string) {
	source, stdin, flags := readProgram(t, stem)
	var stdout strings.Builder
	_, err := runtimeWithFlags(t, flags).RunSource(t.Context(), source, capy.Options{
		Filename: filepath.Base(stem) + ".py", Stdin: bytes.NewReader(stdin), Stdout: &stdout, Value: capy.NoValue,
	})
	if err != nil {
		t.Errorf("%v\n%s", err, report.Describe(err).Traceback)
	}
	if diff := cmp.Diff(strings.Split(string(readFile(t, stem+".out")), "\n"), strings.Split(stdout.String(), "\n")); diff != "" {
		t.Errorf("output (-CPython +capy):\n%s", diff)
	}
}

func runtimeWithFlags(t *testing.T, args []string) *capy.Runtime {
	t.Helper()
	set := pflag.NewFlagSet("flags", pflag.ContinueOnError)
	rules, limits := capy.DefaultRules(), capy.DefaultLimits()
	imports := set.StringSlice("allow-import", nil, "")
	methods := set.StringSlice("allow-dunder", nil, "")
	set.StringSliceVar(&rules.DunderAttributes, "allow-dunder-attr", nil, "")
	set.StringSliceVar(&rules.AllowBuiltins, "allow-builtin", nil, "")
	set.StringSliceVar(&rules.DenyBuiltins, "deny-builtin", nil, "")
	set.BoolVar(&rules.ScratchFiles, "scratch-files", false, "")
	for _, flag := range limitflags.Of(&limits) {
		set.Var(flag.Value, flag.Name, flag.Usage)
	}
	// No test depends on the machine's speed.
	if err := set.Parse(append([]string{"--timeout=5m"}, args...)); err != nil {
		t.Fatal(err)
	}
	rules.Imports, rules.DunderMethods = append(rules.Imports, *imports...), append(rules.DunderMethods, *methods...)
	return newRuntime(t, capy.Config{Policy: capy.NewPolicy(rules), Limits: &limits})
}

func newRuntime(t testing.TB, config capy.Config) *capy.Runtime {
	t.Helper()
	runtime, err := capy.New(config)
	if err != nil {
		t.Fatal(err)
	}
	return runtime
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}
