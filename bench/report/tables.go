package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/capy/capy/bench/internal/suite"
)

// table is Markdown whose first columns are text, and the others numbers.
type table struct{ strings.Builder }

func newTable(textColumns int, headings ...string) *table {
	t := new(table)
	t.row("%s", strings.Join(headings, " | "))
	t.WriteString(strings.Repeat("|---", textColumns) + strings.Repeat("|--:", len(headings)-textColumns) + "|\n")
	return t
}

func (t *table) row(format string, args ...any) { _, _ = fmt.Fprintf(t, "| "+format+" |\n", args...) }

func (r *results) machine() string {
	c := r.config
	return fmt.Sprintf("Measured on %s, %s cores, %s/%s, with %s and %s.\n",
		strings.TrimSpace(c["cpu"]), c["cores"], c["goos"], c["goarch"], c["go"], strings.Replace(c["python"], "Python", "CPython", 1))
}

func (r *results) programTable(set string) string {
	t := newTable(1, "Program", "capy, ms", "CPython, ms", "Speed", "capy, MiB", "CPython, MiB")
	var speeds []float64
	for _, name := range r.under("Command/" + set + "/") {
		run := r.values["Command/"+set+"/"+name]
		speed := run["cpython-ns/op"] / run["ns/op"]
		speeds = append(speeds, speed)
		t.row("%s | %.0f | %.0f | %.2fx | %.0f | %.0f", name, run["ns/op"]/1e6, run["cpython-ns/op"]/1e6, speed, run["peak-MiB"], run["cpython-peak-MiB"])
	}
	t.row("**Geometric mean** | | | **%.2fx** | |", geometricMean(speeds))
	return t.String()
}

func (r *results) hostTable() string {
	t := newTable(1, "What", "µs", "Allocations")
	for _, line := range [][2]string{
		{"Start/runtime", "Make a runtime"},
		{"Start/run", "Run a compiled `pass` with fresh state"},
		{"Expression", "Run a compiled `x + 1` with fresh state"},
		{"ManyInputs", "Run a compiled two-line rule on a nested input"},
		{"Job", "Compile and run a short job"},
		{"Start/executor", "Make an executor and run a three-line step"},
		{"Tool", "Call a tool from a script and return"},
	} {
		t.row("%s | %.2f | %.0f", line[1], r.values[line[0]]["ns/op"]/1e3, r.values[line[0]]["allocs/op"])
	}
	start := r.values["StartCommand"]
	_, _ = fmt.Fprintf(t, "\n- That executor then holds %.1f KiB.\n", r.values["Start/executor"]["idle-B"]/1024)
	_, _ = fmt.Fprintf(t, "- Source is compiled, verified and loaded at %.0f MB/s.\n", r.values["Compile"]["MB/s"])
	_, _ = fmt.Fprintf(t, "- `capy run -c pass` takes %.1f ms at best, and `python -c pass` %.1f ms.\n", start["ns/op"]/1e6, start["cpython-ns/op"]/1e6)
	return t.String()
}

func (r *results) policyTable() string {
	t := newTable(1, "Statement", "Checked, ns", "Unchecked, ns")
	for _, name := range r.under("Policy/statement/") {
		v := r.values["Policy/statement/"+name]
		t.row("%s | %.1f | %.1f", name, v["ns/op"], v["unchecked-ns/op"])
	}
	var ratios []float64
	for _, name := range r.under("Policy/program/") {
		v := r.values["Policy/program/"+name]
		ratios = append(ratios, v["ns/op"]/v["unchecked-ns/op"])
	}
	if len(ratios) > 0 {
		percent := func(ratio float64) float64 { return 100 * (ratio - 1) }
		_, _ = fmt.Fprintf(t, "\nThe checks change the programs' time by **%+.1f%%** in the geometric mean, and by %+.1f%% to %+.1f%% singly.\n",
			percent(geometricMean(ratios)), percent(slices.Min(ratios)), percent(slices.Max(ratios)))
	}
	return t.String()
}

func (r *results) opcodeTable() string {
	t := newTable(2, "Opcode", "Statement", "ns", "Allocations")
	places := map[suite.Scope]string{suite.InClass: " in a class body", suite.InModule: " at the top level"}
	oneLine := strings.NewReplacer("\n ", " ⏎ ", "\n", " ⏎ ")
	for _, s := range suite.Statements() {
		v := r.values["Opcode/"+s.Op.String()]
		t.row("%v | `%s`%s | %.1f | %.0f", s.Op, oneLine.Replace(s.Text), places[s.Scope], v["ns/op"], v["net-allocs/op"])
	}
	return t.String()
}
