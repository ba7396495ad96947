package codegen

import (
	"strings"

	"github.com/capy/capy/compiler/internal/scope"
	"github.com/capy/capy/compiler/internal/syntax"
	"github.com/capy/capy/opcodes"
)

func setDocstring(code *opcodes.Code, body []syntax.Stmt) {
	if doc := scope.Docstring(body); doc != nil {
		code.Doc = dedent(doc.Str)
		code.Flags |= opcodes.HasDoc
	}
}

// dedent strips a docstring's first line of its indent, and the others of the indent they share.
func dedent(doc string) string {
	doc = strings.TrimLeft(expandTabs(doc), " ")
	first, rest, _ := strings.Cut(doc, "\n")
	margin := -1
	for line := range strings.Lines(rest) {
		if n := indent(line); line[n:] != "\n" && n < len(line) && (margin < 0 || n < margin) {
			margin = n
		}
	}
	if margin <= 0 {
		return doc
	}
	var b strings.Builder
	b.Grow(len(doc))
	b.WriteString(doc[:len(first)+1])
	for line := range strings.Lines(rest) {
		b.WriteString(line[min(margin, indent(line)):])
	}
	return b.String()
}

func indent(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

func expandTabs(text string) string {
	const tab = "        "
	if !strings.Contains(text, "\t") {
		return text
	}
	var b strings.Builder
	column := 0
	for i := range len(text) {
		switch c := text[i]; {
		case c == '\t':
			b.WriteString(tab[column%len(tab):])
			column = 0
			continue
		case c == '\n' || c == '\r':
			column = 0
		case c&0xC0 != 0x80:
			column++
		}
		b.WriteByte(text[i])
	}
	return b.String()
}
