package main

import (
	"encoding/xml"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const sample = `cpu: Some CPU
BenchmarkCommand/tuned/calls-2 2 100000000 ns/op 400000000 cpython-ns/op 20 peak-MiB 10 cpython-peak-MiB
BenchmarkCommand/untuned/bank-2 2 200000000 ns/op 300000000 cpython-ns/op 30 peak-MiB 25 cpython-peak-MiB
BenchmarkPolicy/program/calls-2 5 101 ns/op 100 unchecked-ns/op
BenchmarkOpcode/BINARY-2 9 1.5 ns/op 2 net-allocs/op
BenchmarkPeer/calls/CPython-2 1 100 ns/op
BenchmarkPeer/calls/starlark-go 1 400 ns/op
`

func TestWriteFillsInTheDocument(t *testing.T) {
	read := func(path string) string {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	docs := t.TempDir()
	if err := os.WriteFile(filepath.Join(docs, "performance.md"), []byte(read("../../docs/performance.md")), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := write(docs, parse([]byte(sample))); err != nil {
		t.Fatal(err)
	}
	chart := read(filepath.Join(docs, "peers.svg"))
	if err := xml.Unmarshal([]byte(chart), new(struct{})); err != nil {
		t.Error(err)
	}
	written := read(filepath.Join(docs, "performance.md")) + chart
	for _, want := range []string{
		"# Performance", "Some CPU", "| calls | 100 | 400 | 4.00x | 20 | 10 |", "| bank | 200 | 300 | 1.50x | 30 | 25 |", "**+1.0%**",
		"| BINARY | `x = a + b` | 1.5 | 2 |", ">starlark-go<", ">0.25x<",
	} {
		if !strings.Contains(written, want) {
			t.Errorf("%q was not written", want)
		}
	}
}
