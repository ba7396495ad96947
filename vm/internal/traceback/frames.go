package traceback

import (
	"slices"
	"strconv"
	"strings"

	"github.com/capy/capy/internal/clip"
	"github.com/capy/capy/internal/ucd"
	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/object"
)

const (
	// maxRepeats is how often the same line is shown in a row.
	maxRepeats = 3
	// edgeRuns is how many runs are shown at either end of a long stack.
	edgeRuns = 50
	maxLine  = 1000
	// maxExcerpt is the longest span that is searched for anchors.
	maxExcerpt = 16 << 10
	// longSource is the size from which an index finds lines faster than counting.
	longSource = 4 << 10
)

// run is consecutive frames at the same line of the same function.
type run struct {
	first       *object.Trace
	line, count int
}

func (p *printer) frames(trace *object.Trace) {
	runs, omitted := p.runs(trace)
	for i, r := range runs {
		if p.isCrowded() && i < len(runs)-1 {
			omitted += r.count
			continue
		}
		if omitted > 0 && (i >= edgeRuns || p.isCrowded()) {
			p.line("  [", count(omitted, "more frame"), "]")
			omitted = 0
		}
		frame := r.first
		for range min(r.count, maxRepeats) {
			p.frame(frame, r.line)
			frame = frame.Next
		}
		if r.count > maxRepeats {
			p.line("  [Previous line repeated ", count(r.count-maxRepeats, "more time"), "]")
		}
	}
}

// runs returns the runs at both ends of a stack, and the number of frames between them.
func (p *printer) runs(trace *object.Trace) (runs []run, omitted int) {
	keepEdges := func() {
		for _, r := range runs[edgeRuns : len(runs)-edgeRuns] {
			omitted += r.count
		}
		runs = slices.Delete(runs, edgeRuns, len(runs)-edgeRuns)
	}
	for ; trace != nil; trace = trace.Next {
		line := p.lineOf(trace.Program, trace.Span.Start)
		if last := len(runs) - 1; last >= 0 && runs[last].line == line &&
			runs[last].first.Program == trace.Program && runs[last].first.Code.Name == trace.Code.Name {
			runs[last].count++
			continue
		}
		if runs = append(runs, run{trace, line, 1}); len(runs) == 8*edgeRuns {
			keepEdges()
		}
	}
	if len(runs) > 2*edgeRuns {
		keepEdges()
	}
	return runs, omitted
}

func (p *printer) lineOf(program *opcodes.Program, offset int32) int {
	source := program.Source
	if len(source) < longSource {
		return 1 + strings.Count(source[:min(max(int(offset), 0), len(source))], "\n")
	}
	starts, ok := p.lineStarts[program]
	if !ok {
		for i := range len(source) {
			if source[i] == '\n' {
				starts = append(starts, int32(i+1))
			}
		}
		if p.lineStarts == nil {
			p.lineStarts = map[*opcodes.Program][]int32{}
		}
		p.lineStarts[program] = starts
	}
	before, _ := slices.BinarySearch(starts, offset+1)
	return 1 + before
}

func (p *printer) frame(frame *object.Trace, line int) {
	defer p.joinFrom(p.out.Len())
	p.line(`  File "`, clip.Excerpt(frame.Program.Filename, maxLine), `", line `, strconv.Itoa(line), ", in ", clip.Excerpt(frame.Code.Name, maxLine))
	source, start, end := frame.Program.Source, int(frame.Span.Start), int(frame.Span.End)
	if start < 0 || start >= end || end > len(source) {
		return
	}
	window := max(start-maxLine, 0)
	first := window + strings.LastIndexByte(source[window:start], '\n') + 1
	last, _, _ := strings.Cut(source[end:min(end+maxLine+1, len(source))], "\n")
	if start-first >= maxLine || len(last) > maxLine || end-start > maxExcerpt {
		text, _, _ := strings.Cut(clip.Excerpt(source[start:end], maxLine), "\n")
		p.line("    ...", text)
		return
	}
	p.excerpt(excerpt{text: source[first : end+len(last)], start: start - first, end: end - first})
}

// excerpt is the whole lines that a span touches.
type excerpt struct {
	text       string
	start, end int
	// The anchor is the operator or the brackets that failed. It is empty if there are none.
	anchorStart, anchorEnd int
}

func (p *printer) excerpt(x excerpt) {
	from, to := findAnchor(x.text[x.start:x.end])
	x.anchorStart, x.anchorEnd = x.start+from, x.start+to
	lines := strings.Split(x.text, "\n")
	margin, hasCarets := commonIndent(lines), !p.omitsCarets && x.needsCarets()
	isShown := func(i int) bool { return i == 0 || i == len(lines)-1 }
	if from < to && len(lines) > 2 {
		first, last := strings.Count(x.text[:x.anchorStart], "\n"), strings.Count(x.text[:x.anchorEnd], "\n")
		isShown = func(i int) bool { return i == 0 || i == len(lines)-1 || isNear(i, first) || isNear(i, last) }
	}
	offset, skipped := 0, 0
	for i, line := range lines {
		if isShown(i) || isShown(i-1) && isShown(i+1) {
			if skipped > 0 {
				p.line("    ...<", strconv.Itoa(skipped), " lines>...")
			}
			shown := strings.TrimRight(line[min(margin, len(line)):], " \t")
			p.line("    ", clip.Excerpt(shown, maxLine))
			if hasCarets && len(shown) <= maxLine {
				p.line("    ", x.carets(shown, offset+margin))
			}
			skipped = 0
		} else {
			skipped++
		}
		offset += len(line) + 1
	}
}

func isNear(a, b int) bool { return a-b <= 1 && b-a <= 1 }

func commonIndent(lines []string) int {
	indent := len(lines[0])
	for _, line := range lines {
		if rest := strings.TrimLeft(line, " \t"); rest != "" {
			indent = min(indent, len(line)-len(rest))
		}
	}
	return indent
}

// needsCarets is false where they would say nothing: under a whole statement,
// and under the call in "return f(...)" or "name = f(...)".
func (x excerpt) needsCarets() bool {
	before, after := strings.TrimSpace(x.text[:x.start]), strings.TrimSpace(x.text[x.end:])
	if x.anchorStart == x.anchorEnd {
		return before != "" || after != ""
	}
	if x.text[x.anchorStart] != '(' || after != "" && after[0] != '#' {
		return true
	}
	if target, isAssignment := strings.CutSuffix(before, "="); isAssignment {
		return !isName(target)
	}
	return before != "return" || !isName(x.text[x.start:x.anchorStart])
}

// carets returns the marks under line, which starts at offset in the excerpt.
func (x excerpt) carets(line string, offset int) string {
	var marks strings.Builder
	indent := len(line) - len(strings.TrimLeft(line, " \t"))
	for i, r := range line {
		mark := byte('^')
		switch at := offset + i; {
		case at >= x.end:
			return marks.String()
		case i < indent || at < x.start:
			mark = ' '
		case x.anchorStart < x.anchorEnd && (at < x.anchorStart || at >= x.anchorEnd):
			mark = '~'
		}
		marks.WriteByte(mark)
		if r >= 0x1100 && strings.Contains("WF", ucd.EastAsianWidth(r)) {
			marks.WriteByte(mark)
		}
	}
	return marks.String()
}
