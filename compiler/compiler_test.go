package compiler_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/compiler"
	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/opcodes"
)

// smallProgram is the size of a typical job in a batch.
const smallProgram = `def f(words, limit):
    lengths = {}
    for word in words:
        if len(word) < limit:
            lengths[word] = len(word) * 2
    return sorted(lengths.items())
print(repr(f(['ab', 'c', 'def'], 3)))
`

func defaultPolicy() *capability.Policy { return capability.NewPolicy(capability.DefaultRules()) }

func mustCompile(t testing.TB, source string, options compiler.Options) *opcodes.Program {
	t.Helper()
	program, err := compiler.Compile(source, options)
	if err == nil {
		err = opcodes.Verify(program)
	}
	if err != nil {
		t.Fatalf("%s %.60q: %v", options.Filename, source, err)
	}
	return program
}

func readFile(t testing.TB, path string) string {
	t.Helper()
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	text, err := compiler.Decode(file)
	if err != nil {
		t.Fatal(path, err)
	}
	return text
}

// sourcesBelow returns the text of each Python file by its path.
func sourcesBelow(t testing.TB, root string) map[string]string {
	t.Helper()
	sources := map[string]string{}
	err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == "test" { // CPython's own tests include files that must not compile.
			return fs.SkipDir
		}
		if filepath.Ext(path) == ".py" {
			sources[path] = readFile(t, path)
		}
		return err
	})
	if err != nil || len(sources) == 0 {
		t.Fatalf("%d files below %s: %v", len(sources), root, err)
	}
	return sources
}

func TestLanguageProgramsVerify(t *testing.T) {
	for path, source := range sourcesBelow(t, "../testdata/language") {
		mustCompile(t, source, compiler.Options{Filename: path})
		mustCompile(t, source, compiler.Options{Filename: path, Mode: opcodes.Exec})
	}
}

func TestStandardLibraryVerifies(t *testing.T) {
	python := os.Getenv("CAPY_PYTHON")
	if python == "" {
		t.Skip("CAPY_PYTHON is not set")
	}
	root, err := exec.Command(python, "-c", "import sysconfig; print(sysconfig.get_path('stdlib'), end='')").Output()
	if err != nil {
		t.Fatal(err)
	}
	for path, source := range sourcesBelow(t, string(root)) {
		mustCompile(t, source, compiler.Options{Filename: path})
	}
}

// errorCases returns the sources in testdata/errors.txt, each with CPython's verdict.
func errorCases(t testing.TB) (cases [][2]string) {
	for line := range strings.Lines(readFile(t, "testdata/errors.txt")) {
		if source, verdict, ok := strings.Cut(strings.TrimSuffix(line, "\n"), " => "); ok {
			cases = append(cases, [2]string{strings.ReplaceAll(source, `\n`, "\n"), verdict})
		}
	}
	return cases
}

func TestSyntaxErrorsMatchCPython(t *testing.T) {
	for _, c := range errorCases(t) {
		_, err := compiler.Compile(c[0], compiler.Options{})
		got := "ok"
		if e, ok := errors.AsType[*compiler.SyntaxError](err); ok {
			got = fmt.Sprintf("%d:%d-%d %s", e.Line, e.Column, e.EndColumn, e.Message)
		}
		if got != c[1] {
			t.Errorf("%q\n got %s\nwant %s", c[0], got, c[1])
		}
	}
}

func TestSyntaxErrorFields(t *testing.T) {
	_, err := compiler.Compile("x.__class__\r\né = (yield\r\n 1)\r\n", compiler.Options{Filename: "f.py", Policy: defaultPolicy()})
	want := &compiler.SyntaxError{
		Type: "SyntaxError", Message: "'yield' outside function", Filename: "f.py",
		Line: 2, Column: 6, EndLine: 3, EndColumn: 3, Text: "é = (yield",
	}
	if !reflect.DeepEqual(err, want) {
		t.Errorf("got %#v", err)
	}
	_, err = compiler.Decode([]byte("x = 1\n'\xff'"))
	if e, ok := errors.AsType[*compiler.SyntaxError](err); !ok || e.Line != 2 {
		t.Errorf("Decode gave %v, want a SyntaxError on line 2", err)
	}
}

func TestProgramsOutliveTheCompilersBuffers(t *testing.T) {
	source := readFile(t, "../testdata/language/match.py")
	first := mustCompile(t, source, compiler.Options{})
	before := fmt.Sprint(*first)
	for _, c := range errorCases(t) {
		_, _ = compiler.Compile(c[0], compiler.Options{})
	}
	if fmt.Sprint(*first) != before || fmt.Sprint(*mustCompile(t, source, compiler.Options{})) != before {
		t.Error("other compilations changed the result")
	}
}

func TestSmallProgramAllocatesLittle(t *testing.T) {
	options := compiler.Options{Policy: defaultPolicy()}
	// The least of several, because the pool may be emptied at any time.
	least := 1e9
	for range 20 {
		least = min(least, testing.AllocsPerRun(1, func() { _, _ = compiler.Compile(smallProgram, options) }))
	}
	if least > 10 {
		t.Errorf("%v allocations, want at most 10", least)
	}
}

func FuzzWhatCompilesVerifies(f *testing.F) {
	for _, c := range errorCases(f) {
		f.Add(c[0])
	}
	for _, source := range sourcesBelow(f, "../testdata/language") {
		f.Add(source)
	}
	policy := defaultPolicy()
	f.Fuzz(func(t *testing.T, source string) {
		for _, mode := range []opcodes.Mode{opcodes.Module, opcodes.Exec, opcodes.Eval} {
			program, err := compiler.Compile(source, compiler.Options{Mode: mode})
			if _, checkErr := compiler.Check(source, compiler.Options{Mode: mode, Policy: policy}); (err == nil) != (checkErr == nil) {
				t.Fatalf("Compile says %v, and Check %v", err, checkErr)
			}
			if err != nil {
				continue
			}
			if err := opcodes.Verify(program); err != nil {
				t.Fatal(err)
			}
		}
	})
}

func BenchmarkCompile(b *testing.B) {
	options := compiler.Options{Policy: defaultPolicy()}
	for _, c := range [][2]string{{"small", smallProgram}, {"large", readFile(b, "../testdata/language/match.py")}} {
		b.Run(c[0], func(b *testing.B) {
			b.ReportAllocs()
			b.SetBytes(int64(len(c[1])))
			for b.Loop() {
				if _, err := compiler.Compile(c[1], options); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func ExampleCompile() {
	policy := capability.NewPolicy(capability.DefaultRules())
	_, err := compiler.Compile("x = 1\nprint(x.__class__)", compiler.Options{Policy: policy})
	if denial, ok := errors.AsType[*capability.Denial](err); ok {
		fmt.Printf("%d:%d: %s\n", denial.Line, denial.Column, denial.Message)
	}
	// Output: 2:7: Forbidden access to dunder attribute: __class__
}

func TestSpareProgramGivesTheSameResult(t *testing.T) {
	paths, err := filepath.Glob("../testdata/language/*.py")
	if err != nil || len(paths) == 0 {
		t.Fatalf("found %d programs: %v", len(paths), err)
	}
	spare := mustCompile(t, smallProgram, compiler.Options{})
	for _, path := range paths {
		for _, source := range []string{readFile(t, path), "1"} {
			want := fmt.Sprint(*mustCompile(t, source, compiler.Options{}))
			if spare, err = compiler.CompileWith(source, compiler.Options{}, nil, (*bridge.Memory)(spare)); err != nil || fmt.Sprint(*spare) != want {
				t.Errorf("%s differs in the memory of another program", path)
			}
		}
	}
}
