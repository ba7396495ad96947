// Command report runs the benchmarks and writes the figures in
// docs/performance.md and the chart beside it. It takes about five minutes.
//
//	CAPY_PYTHON=python3.14 CAPY_SMOLAGENTS_PYTHON=venv/bin/python go run ./bench/report
package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/capy/capy/bench/internal/suite"
)

func main() {
	save := flag.String("save", "", "keep the benchmarks' output in `FILE`")
	load := flag.String("load", "", "run nothing, and take the output that -save kept in `FILE`")
	flag.Parse()
	suite.Main(func(root, scratch string) error {
		output, err := obtain(root, scratch, *load)
		if *save != "" {
			err = errors.Join(err, os.WriteFile(*save, output, 0o644))
		}
		if err != nil {
			return err
		}
		return write(filepath.Join(root, "docs"), parse(output))
	})
}

func obtain(root, scratch, saved string) ([]byte, error) {
	if saved != "" {
		return os.ReadFile(saved)
	}
	python := os.Getenv("CAPY_PYTHON")
	if python == "" {
		return nil, errors.New("set CAPY_PYTHON to the path of CPython 3.14")
	}
	version, err := suite.Output(root, python, "--version")
	if err != nil {
		return nil, err
	}
	binary := filepath.Join(scratch, "bench.exe")
	if _, err := suite.Output(root, "go", "test", "-c", "-o", binary, "./bench"); err != nil {
		return nil, err
	}
	output := fmt.Appendf(nil, "go: %s\ncores: %d\npython: %s\n", runtime.Version(), runtime.NumCPU(), bytes.TrimSpace(version))
	for _, step := range []struct{ pattern, duration string }{
		{"Start|Expression|ManyInputs|Tool|Job|Compile", "500ms"},
		{"Opcode", "100ms"}, {"Command", "2x"}, {"Policy", "10x"}, {"Peer", "100ms"}, {"StartCommand", "300x"},
	} {
		fmt.Fprintln(os.Stderr, "running", step.pattern)
		lines, err := suite.Output(filepath.Join(root, "bench"), binary,
			"-test.run=^$", "-test.bench=^Benchmark("+step.pattern+")$", "-test.benchtime="+step.duration)
		if output = append(output, lines...); err != nil {
			return output, err
		}
	}
	return output, nil
}

func write(docs string, r *results) error {
	path := filepath.Join(docs, "performance.md")
	old, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	text := string(old)
	for name, content := range map[string]string{
		"machine": r.machine(), "programs": r.programTable("tuned"), "untuned": r.programTable("untuned"), "host": r.hostTable(),
		"policy": r.policyTable(), "opcodes": r.opcodeTable(),
	} {
		if text, err = replaceSection(text, name, content); err != nil {
			return err
		}
	}
	return errors.Join(os.WriteFile(path, []byte(text), 0o644), os.WriteFile(filepath.Join(docs, "peers.svg"), []byte(r.chart()), 0o644))
}

// replaceSection changes only what is between two markers, so the prose around them stays.
func replaceSection(text, name, content string) (string, error) {
	begin, end := "<!-- begin "+name+" -->\n", "<!-- end "+name+" -->"
	before, rest, _ := strings.Cut(text, begin)
	_, after, found := strings.Cut(rest, end)
	if !found {
		return "", fmt.Errorf("the document has no markers for %q", name)
	}
	return before + begin + content + end + after, nil
}
