package difftest

import (
	"flag"
	"fmt"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/capy/capy"
)

var record = flag.Bool("record", false, "record CPython's public names again")

const recordedNames = "testdata/names.txt"

// TestNames checks that the modules in docs/python.md exist, and that it lists exactly the public names that they lack.
func TestNames(t *testing.T) {
	document := readFile(t, "../../docs/python.md")
	modules := quoted(section(t, document, "Modules"))
	if diff := cmp.Diff(modules, allModules()); diff != "" {
		t.Errorf("modules (-docs/python.md +the default preset with files):\n%s", diff)
	}
	if *record {
		recordOutput(t, recordedNames, append([]string{"names.py"}, modules...))
	}
	recorded := readFile(t, recordedNames)
	compared := byOwner(strings.Split(recorded, "\n"))
	for _, module := range modules {
		if _, ok := compared[module]; !ok {
			t.Errorf("the names of %s are not recorded", module)
		}
	}
	inputs := fmt.Sprintf("RECORDED, MODULES = %q, %q\n", recorded, strings.Join(modules, " "))
	printed, err := run(t, newRuntime(t, 0), inputs+readFile(t, "testdata/absent_names.py"))
	if err != nil {
		t.Fatal(err)
	}
	absent := byOwner(printed)
	if diff := cmp.Diff(listedAsAbsent(section(t, document, "Absent names"), absent), absent); diff != "" {
		t.Errorf("absent names (-docs/python.md +capy):\n%s", diff)
	}
}

// TestGaps checks that the names by which the VM tells a gap from a misspelling are CPython's.
func TestGaps(t *testing.T) {
	const path = "../../vm/internal/algo/cpython/names.txt"
	modules := allModules()
	if *record {
		recordOutput(t, path, append([]string{"-Wignore", "all_names.py"}, modules...))
	}
	owners := byOwner(strings.Split(readFile(t, path), "\n"))
	for _, module := range modules {
		if owners[module] == nil {
			t.Errorf("the names of %s are not recorded", module)
		}
	}
}

func allModules() []string {
	rules := capy.DefaultRules()
	rules.ScratchFiles = true
	return capy.NewPolicy(rules).Imports()
}

func recordOutput(t *testing.T, path string, arguments []string) {
	names, err := python(t, arguments...).Output()
	if err == nil {
		err = os.WriteFile(path, names, 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func byOwner(lines []string) map[string][]string {
	owners := map[string][]string{}
	for _, line := range lines {
		if words := strings.Fields(line); len(words) > 0 {
			owners[words[0]] = words[1:]
		}
	}
	return owners
}

// listedAsAbsent reads a table of owners and names, in which * stands for any part of a name.
func listedAsAbsent(table string, absent map[string][]string) map[string][]string {
	listed := map[string][]string{}
	for row := range strings.Lines(table) {
		owners, patterns, isRow := strings.Cut(row, " | ")
		if !isRow {
			continue
		}
		for _, owner := range quoted(owners) {
			for _, pattern := range quoted(patterns) {
				listed[owner] = append(listed[owner], expand(pattern, absent[owner])...)
			}
			listed[owner] = slices.Compact(slices.Sorted(slices.Values(listed[owner])))
		}
	}
	return listed
}

func expand(pattern string, names []string) (matches []string) {
	for _, name := range names {
		if ok, _ := path.Match(pattern, name); ok {
			matches = append(matches, name)
		}
	}
	if matches == nil {
		return []string{pattern}
	}
	return matches
}

func section(t *testing.T, document, heading string) string {
	_, text, ok := strings.Cut(document, "\n## "+heading+"\n")
	if !ok {
		t.Fatalf("docs/python.md has no section %q", heading)
	}
	text, _, _ = strings.Cut(text, "\n## ")
	return text
}

func quoted(text string) (words []string) {
	for _, match := range regexp.MustCompile("`([^`]+)`").FindAllStringSubmatch(text, -1) {
		words = append(words, match[1])
	}
	return words
}

func readFile(t *testing.T, name string) string {
	data, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}
