package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/capy/capy/opcodes"
)

const (
	profiledLines = 20
	shownColumns  = 80
)

// profile sums the instructions that a run executed.
type profile struct {
	total  int64
	byOp   map[opcodes.Op]int64
	byLine map[int]int64
}

func newProfile() *profile {
	return &profile{byOp: map[opcodes.Op]int64{}, byLine: map[int]int64{}}
}

func (p *profile) add(op opcodes.Op, line int, count int64) {
	p.total += count
	p.byOp[op] += count
	p.byLine[line] += count
}

// format lists every opcode that ran and the busiest lines of source, or nothing if nothing ran.
func (p *profile) format(source string) string {
	if p.total == 0 {
		return ""
	}
	var out strings.Builder
	fmt.Fprintf(&out, "%d instructions\n\n%12s %6s  opcode\n", p.total, "count", "share")
	for _, op := range mostFirst(p.byOp) {
		fmt.Fprintf(&out, "%s  %v\n", p.share(p.byOp[op]), op)
	}
	fmt.Fprintf(&out, "\n%12s %6s  %5s\n", "count", "share", "line")
	texts := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace("\n"+source), "\n")
	lines := mostFirst(p.byLine)
	for _, line := range lines[:min(len(lines), profiledLines)] {
		text := strings.TrimSpace(texts[min(line, len(texts)-1)])
		fmt.Fprintf(&out, "%s  %5d  %.*s\n", p.share(p.byLine[line]), line, shownColumns, text)
	}
	if len(lines) > profiledLines {
		fmt.Fprintf(&out, "and %d more\n", len(lines)-profiledLines)
	}
	return out.String()
}

func (p *profile) share(count int64) string {
	return fmt.Sprintf("%12d %5.1f%%", count, 100*float64(count)/float64(p.total))
}

func mostFirst[K cmp.Ordered](counts map[K]int64) []K {
	return slices.SortedFunc(maps.Keys(counts), func(a, b K) int {
		return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b))
	})
}
