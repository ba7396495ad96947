package bench

import (
	"bytes"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/capy/capy/bench/internal/suite"
)

const uncheckedTag = "capy_benchmark_unchecked"

// BenchmarkPolicy runs the command as it is and with the policy's checks compiled out. The two
// share a core at the same time, so that swings in the machine's speed slow both alike.
func BenchmarkPolicy(b *testing.B) {
	// A profile would fit only one of the two builds.
	commands := onOneCore(b, [][]string{
		buildCommand(b, "-pgo=off", suite.AlignedAlike), buildCommand(b, "-pgo=off", suite.AlignedAlike, "-tags", uncheckedTag),
	})
	runProcess(b, commands[1], "getattr(1, '__cla' + 'ss__')") // fails if the checks are still there
	idle := startUp(b, commands)
	measure := func(b *testing.B, source string, count int) {
		var checked, unchecked usage
		for b.Loop() {
			wait := startProcess(b, commands[0], source)
			unchecked.add(runProcess(b, commands[1], source), idle[1])
			checked.add(wait(), idle[0])
		}
		wantSameOutput(b, commands[0], checked, commands[1], unchecked)
		b.ReportMetric(float64(checked.cpu)/float64(b.N*count), "ns/op")
		b.ReportMetric(float64(unchecked.cpu)/float64(b.N*count), "unchecked-ns/op")
	}
	for _, s := range []struct{ name, text string }{
		{"LOAD_ATTR", "x = point.x"}, {"method", "point.method()"}, {"CALL", "identity(a)"},
		{"builtin", "abs(a)"}, {"getattr", "getattr(point, 'x')"},
	} {
		source := "n = 200_000\n" + suite.Statement{Text: s.text}.Loop(10)
		b.Run("statement/"+s.name, func(b *testing.B) { measure(b, source, 200_000*10) })
	}
	for _, p := range programs(b) {
		b.Run("program/"+p.Name, func(b *testing.B) { measure(b, p.Scaled(0.1), 1) })
	}
}

// No script, workflow or source file can ask for the unchecked build without naming its tag.
func TestOnlyBenchmarksReachTheUncheckedBuild(t *testing.T) {
	var found []string
	root := os.DirFS("..")
	check(t, fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{".git", "dist", "testdata"}, entry.Name()):
			return fs.SkipDir
		case !entry.Type().IsRegular() || path.Ext(name) == ".md":
			return nil
		}
		text, err := fs.ReadFile(root, name)
		if isBinary := bytes.IndexByte(text, 0) >= 0; !isBinary && bytes.Contains(text, []byte(uncheckedTag)) {
			found = append(found, name)
		}
		return err
	}))
	want := []string{"bench/policy_test.go", "vm/internal/object/checks.go", "vm/internal/object/checks_off.go"}
	if !slices.Equal(found, want) {
		t.Errorf("the tag is named in %q, want only %q", found, want)
	}
	text, err := fs.ReadFile(root, want[2])
	check(t, err)
	if !strings.HasPrefix(string(text), "//go:build "+uncheckedTag+"\n") || !strings.Contains(string(text), "const policyChecks") {
		t.Errorf("%s must be a constant that only the tag selects", want[2])
	}
}
