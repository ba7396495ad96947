package syntax

import (
	"slices"
	"strings"
)

// Normalize drops a leading BOM and turns CRLF and CR into LF. Every span
// refers to its result.
func Normalize(src string) string {
	src = strings.TrimPrefix(src, "\ufeff")
	if strings.IndexByte(src, '\r') < 0 {
		return src
	}
	return strings.ReplaceAll(strings.ReplaceAll(src, "\r\n", "\n"), "\r", "\n")
}

// Lines turns offsets into lines and columns.
type Lines struct {
	src    string
	starts []int32
}

// NewLines indexes normalised source.
func NewLines(src string) *Lines {
	l := new(Lines)
	l.Reset(src)
	return l
}

// Reset indexes another normalised source, reusing l's memory.
func (l *Lines) Reset(src string) {
	l.src, l.starts = src, append(l.starts[:0], 0)
	for start := 0; ; {
		n := strings.IndexByte(src[start:], '\n')
		if n < 0 {
			return
		}
		start += n + 1
		l.starts = append(l.starts, int32(start))
	}
}

// Line returns the 1-based line that holds offset.
func (l *Lines) Line(offset int32) int {
	i, found := slices.BinarySearch(l.starts, offset)
	if found {
		return i + 1
	}
	return max(i, 1)
}

// Position returns the 1-based line and column of offset. Columns count
// characters, so the cost grows with the column: keep it off per-node paths.
func (l *Lines) Position(offset int32) (line, column int) {
	line, column = l.Line(offset), 1
	for i := int(l.starts[line-1]); i < int(offset); i++ {
		if i >= len(l.src) || l.src[i]&0xc0 != 0x80 {
			column++
		}
	}
	return line, column
}

// Text returns a 1-based line without its newline, or "" if there is none.
func (l *Lines) Text(line int) string {
	if line < 1 || line > len(l.starts) {
		return ""
	}
	text, _, _ := strings.Cut(l.src[l.starts[line-1]:], "\n")
	return text
}
