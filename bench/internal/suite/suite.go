// Package suite holds what the benchmarks and their commands share: the
// programs, the short jobs, the opcode statements, and running the go tool.
package suite

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

// Program is a benchmark program and what CPython prints for it.
type Program struct{ Name, Source, Want string }

// Programs returns the programs in a directory, by name.
func Programs(directory string) ([]Program, error) {
	entries, err := os.ReadDir(directory)
	if err != nil {
		return nil, err
	}
	var programs []Program
	for _, entry := range entries {
		name, isProgram := strings.CutSuffix(entry.Name(), ".py")
		if !isProgram {
			continue
		}
		source, err := os.ReadFile(filepath.Join(directory, name+".py"))
		if err != nil {
			return nil, err
		}
		want, err := os.ReadFile(filepath.Join(directory, name+".out"))
		if err != nil {
			return nil, err
		}
		if !scaleLine.Match(source) {
			return nil, fmt.Errorf("%s has no SCALE line", entry.Name())
		}
		programs = append(programs, Program{name, string(source), string(want)})
	}
	return programs, nil
}

var scaleLine = regexp.MustCompile(`(?m)^SCALE = (\d{1,15})$`)

// Scaled returns the source with its SCALE multiplied by factor, and at least 1.
func (p Program) Scaled(factor float64) string {
	scale, _ := strconv.Atoi(scaleLine.FindStringSubmatch(p.Source)[1]) // the pattern admits only numbers
	return scaleLine.ReplaceAllString(p.Source, fmt.Sprint("SCALE = ", max(int(float64(scale)*factor), 1)))
}

// Jobs returns the short jobs in a file, where blank lines part them.
func Jobs(path string) ([]string, error) {
	text, err := os.ReadFile(path)
	return strings.Split(string(text), "\n\n"), err
}

// AlignedAlike is a flag for two builds that are to be compared. Without it the linker chooses
// by chance whether the head of the dispatch loop lies across two cache lines.
const AlignedAlike = "-ldflags=-funcalign=64"

// Output runs a command in a directory and returns its stdout. Its error has all that was printed.
func Output(directory, name string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	command := exec.Command(name, args...)
	command.Dir, command.Stderr = directory, &stderr
	stdout, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w\n%s%s", name, strings.Join(args, " "), err, stdout, &stderr)
	}
	return stdout, nil
}

// Main runs a command's work with the module's root and a temporary directory, and exits with 1 if it fails.
func Main(work func(root, scratch string) error) {
	if err := withDirectories(work); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func withDirectories(work func(root, scratch string) error) error {
	module, err := Output(".", "go", "env", "GOMOD")
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "capy-bench")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }() // a leftover is harmless
	return work(filepath.Dir(strings.TrimSpace(string(module))), scratch)
}
