package capy_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"

	"github.com/capy/capy"
	"github.com/capy/capy/compiler"
)

// steppedProgram is a program to run one top-level statement at a time.
type steppedProgram struct {
	name, source, stdin string
	flags               []string
}

// TestSavingBetweenStatements runs programs with a save and a restore between every two top-level statements.
// Each must print what it prints when the steps run in one executor, or else fail to save with the named error.
func TestSavingBetweenStatements(t *testing.T) {
	programs := append(testdataPrograms(t), everydayPrograms(t)...)
	var ran, unsavable atomic.Int32
	t.Run("each", func(t *testing.T) {
		for _, p := range programs {
			t.Run(p.name, func(t *testing.T) {
				t.Parallel()
				ran.Add(1)
				runtime, steps := runtimeWithFlags(t, p.flags), statements(p.source)
				got, err := p.run(t, runtime, steps, true)
				if e, ok := errors.AsType[*capy.UnsavableError](err); ok && e.Path != "" && e.Type != "" {
					unsavable.Add(1)
					t.Log(p.name, e)
					return
				} else if err != nil {
					t.Fatal(err)
				}
				if recorded, _ := os.ReadFile(filepath.Join("testdata", p.name+".out")); string(recorded) == got {
					return
				}
				want, _ := p.run(t, runtime, steps, false)
				if diff := cmp.Diff(strings.Split(want, "\n"), strings.Split(got, "\n")); diff != "" {
					t.Errorf("output (-unbroken +restored):\n%s", diff)
				}
			})
		}
	})
	t.Logf("%d of %d programs could not be saved", unsavable.Load(), ran.Load())
	if int(ran.Load()) == len(programs) && 50*int(unsavable.Load()) > len(programs) {
		t.Error("that is more than 2%")
	}
}

// run returns what the steps print, and the error that any ends with. Its own error is that of saving or restoring.
func (p *steppedProgram) run(t *testing.T, runtime *capy.Runtime, steps []string, restores bool) (string, error) {
	var stdout strings.Builder
	seed := int64(1)
	// What a step has read ahead belongs to the reader, and is no part of the state.
	options := capy.Options{
		Filename: filepath.Base(p.name) + ".py", Stdin: iotest.OneByteReader(strings.NewReader(p.stdin)),
		Stdout: &stdout, Value: capy.NoValue, Seed: &seed,
	}
	executor := runtime.NewExecutor()
	for i, step := range steps {
		if i > 0 && restores {
			state, err := executor.Save(t.Context(), nil)
			if err == nil {
				executor, err = runtime.Restore(t.Context(), state, nil)
			}
			if err != nil {
				return "", err
			}
		}
		if _, err := executor.RunSource(t.Context(), step, options); err != nil {
			return stdout.String() + err.Error(), nil
		}
	}
	return stdout.String(), nil
}

var continuesStatement = regexp.MustCompile(`^([\s#)\]}]|(else|elif|except|finally)\b)`)

// statements splits source at the top level. Each part has empty lines in front, to keep its line numbers.
func statements(source string) (parts []string) {
	var part strings.Builder
	lines, isEmpty := 0, true
	for line := range strings.Lines(source) {
		if !continuesStatement.MatchString(line) {
			if _, err := compiler.Compile(part.String(), compiler.Options{}); err == nil && !isEmpty {
				parts = append(parts, part.String())
				part.Reset()
				part.WriteString(strings.Repeat("\n", lines))
			}
			isEmpty = false
		}
		part.WriteString(line)
		lines++
	}
	return append(parts, part.String())
}

func testdataPrograms(t *testing.T) (programs []steppedProgram) {
	paths, err := programPaths()
	if err != nil {
		t.Fatal(err)
	}
	for _, stem := range paths {
		source, stdin, flags := readProgram(t, stem)
		programs = append(programs, steppedProgram{strings.TrimPrefix(filepath.ToSlash(stem), "testdata/"), source, string(stdin), flags})
	}
	return programs
}

// everydayPrograms returns those of the shared cases, if they are beside the repository.
func everydayPrograms(t *testing.T) (programs []steppedProgram) {
	cases, _ := os.ReadFile("../shared/cases/everyday.jsonl")
	for line := range bytes.Lines(cases) {
		var c struct {
			ID, Code, Stdin string
			Flags           []string
		}
		if err := json.Unmarshal(line, &c); err != nil {
			t.Fatal(err)
		}
		programs = append(programs, steppedProgram{c.ID, c.Code, c.Stdin, c.Flags})
	}
	return programs
}

// TestEveryMemberIsSavable keeps each member of each module in a variable, with its class and its public attributes.
func TestEveryMemberIsSavable(t *testing.T) {
	const gather = `
def gather():
    found = {}
    for name in dir(module):
        if not name.startswith("_"):
            try: member = found[name] = getattr(module, name)
            except NotImplementedError: continue
            found["type", name] = type(member)
            for attribute in dir(member) if isinstance(member, type) else ():
                if not attribute.startswith("_"):
                    found[name, attribute] = getattr(member, attribute, None)
    return found
first, again = gather(), gather()
kept = {key: first[key] for key in first if first[key] is again[key] and not isinstance(first[key], (str, bytes, int, complex, tuple, frozenset))}`
	runtime := openRuntime(t, capy.Config{})
	for _, module := range append(capy.DefaultRules().Imports, "os", "os.path", "pathlib", "shutil", "sys", "tempfile", "glob") {
		module = strings.TrimSuffix(module, ".*")
		t.Run(module, func(t *testing.T) {
			state := savedAfter(t, runtime, "import "+module+" as module", gather)
			if got := printed(t, restoredFrom(t, runtime, state), "print([key for key, member in gather().items() if kept.get(key, member) is not member])"); got != "[]\n" {
				t.Errorf("these are other objects: %s", got)
			}
		})
	}
}
