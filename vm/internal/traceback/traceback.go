// Package traceback prints exceptions as CPython does. The text is bounded,
// however long the chain, the stack, a line or a message may be.
package traceback

import (
	"slices"
	"strconv"
	"strings"

	"github.com/capy/capy/internal/clip"
	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/object"
)

const (
	maxGroupWidth = 15
	maxGroupDepth = 10
	maxChain      = 20
	maxNotes      = 100
	maxMessage    = 10_000
	// Past roomySize bytes, only the last of each chain and stack is printed.
	roomySize = 128 << 10

	stackHeading = "Traceback (most recent call last):"
)

// Format returns the traceback of e, with its causes, contexts and members.
func Format(t *object.Thread, e *object.Exception) string {
	defer t.Release(t.Mark())
	p := printer{t: t}
	p.out.Grow(256)
	p.chain(e)
	return p.out.String()
}

// FormatIgnored is Format for an exception that nothing could catch, as in a
// finaliser. CPython shows it alone, without its chain and without carets.
func FormatIgnored(t *object.Thread, e *object.Exception) string {
	defer t.Release(t.Mark())
	p := printer{t: t, omitsCarets: true}
	if e.Trace != nil {
		p.line(stackHeading)
		p.frames(e.Trace)
	}
	p.summary(e)
	return p.out.String()
}

// FormatFrames returns the heading and the frames of a traceback, or "" if there are none.
func FormatFrames(trace *object.Trace) string {
	if trace == nil {
		return ""
	}
	var p printer
	p.line(stackHeading)
	p.frames(trace)
	return p.out.String()
}

type printer struct {
	t    *object.Thread
	out  strings.Builder
	seen []*object.Exception
	// depth is the nesting in groups, and isOpen says that a group's box lacks its bottom.
	depth       int
	isOpen      bool
	omitsCarets bool
	// lineStarts indexes the long sources.
	lineStarts map[*opcodes.Program][]int32
	// pieces is nil unless the text is for module traceback.
	pieces *pieces
}

func (p *printer) isCrowded() bool { return p.out.Len() > roomySize }

func (p *printer) indent(margin string) {
	p.cut()
	for range p.depth {
		p.out.WriteString("  ")
	}
	p.out.WriteString(margin)
}

// line writes parts as one line, inside the current group's box.
func (p *printer) line(parts ...string) {
	p.cut()
	if p.depth > 0 {
		p.indent("| ")
	}
	for _, part := range parts {
		p.out.WriteString(part)
	}
	p.out.WriteByte('\n')
}

// lines is line for text that a script wrote.
func (p *printer) lines(text string) {
	for line := range strings.SplitSeq(text, "\n") {
		p.line(line)
	}
}

// ClipName shortens a name that a script chose, or a sentence about one.
func ClipName(text string) string { return clip.Excerpt(text, maxLine) }

// earlier returns the exception that is printed before e, or nil.
func (p *printer) earlier(e *object.Exception) *object.Exception {
	before := e.Cause
	if before == nil && !e.SuppressContext {
		before = e.Context
	}
	if slices.Contains(p.seen, before) || p.pieces != nil && p.pieces.OmitsChain {
		return nil
	}
	return before
}

func (p *printer) chain(last *object.Exception) {
	type link struct {
		e        *object.Exception
		hasCause bool
	}
	links := make([]link, 0, 4)
	e := last
	for ; e != nil && len(links) < maxChain && (e == last || !p.isCrowded()); e = p.earlier(e) {
		p.t.Hold(e.Value())
		p.seen, links = append(p.seen, e), append(links, link{e, e.Cause != nil})
	}
	if e != nil {
		p.line("[Earlier exceptions are not shown]")
		p.line()
	}
	for i, link := range slices.Backward(links) {
		if i < len(links)-1 {
			if link.hasCause {
				p.paragraph("\nThe above exception was the direct cause of the following exception:\n")
			} else {
				p.paragraph("\nDuring handling of the above exception, another exception occurred:\n")
			}
		}
		p.exception(link.e)
	}
}

func (p *printer) exception(e *object.Exception) {
	switch {
	case e.Members() == nil:
		if trace := p.traceOf(e); trace != nil {
			p.line(stackHeading)
			p.frames(trace)
		}
		p.summary(e)
	case p.depth > maxGroupDepth:
		p.line("... (max_group_depth is ", strconv.Itoa(maxGroupDepth), ")")
	default:
		p.group(e)
	}
}

func (p *printer) group(e *object.Exception) {
	margin := "| "
	if p.depth == 0 {
		p.depth, margin = 1, "+ "
		defer func() { p.depth = 0 }()
	}
	if trace := p.traceOf(e); trace != nil {
		p.indent(margin + "Exception Group " + stackHeading + "\n")
		p.frames(trace)
	}
	p.summary(e)
	members := e.Members()
	for i, member := range members {
		corner, title := "  ", strconv.Itoa(i+1)
		if i == 0 {
			corner = "+-"
		}
		isCut := i == maxGroupWidth || p.isCrowded()
		if isCut {
			title = "..."
		}
		p.indent(corner + "+---------------- " + title + " ----------------\n")
		p.depth++
		p.isOpen = true
		if isCut {
			p.line("and ", count(len(members)-i, "more exception"))
		} else {
			p.chain(member.AsException())
		}
		if p.isOpen && (isCut || i == len(members)-1) {
			p.indent("+------------------------------------\n")
			p.isOpen = false
		}
		if p.depth--; isCut {
			break
		}
	}
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// summary writes the class, the message and the notes.
func (p *printer) summary(e *object.Exception) {
	heading := clip.Excerpt(strings.TrimPrefix(e.Type().DottedName(), "__main__."), maxLine)
	var message string
	if e.Value().Is(object.SyntaxError) {
		message = p.syntaxDetails(e)
	} else {
		message = clip.Excerpt(p.t.Message(e), maxMessage)
	}
	if hint := Hint(p.t, e); hint != "" {
		message += ". " + ClipName(hint)
	}
	if message != "" {
		heading += ": " + message
	}
	p.paragraph(heading)
	p.notes(e.Notes())
}

func (p *printer) notes(notes object.Value) {
	items, isSequence := notes.Unwrap().ExactItems()
	if !isSequence && !notes.IsAbsent() {
		p.lines(clip.Excerpt(p.t.Describe(notes), maxMessage))
	}
	for i, note := range p.t.NewList(items[:min(len(items), maxNotes+1)]...).Items {
		if i == maxNotes || p.isCrowded() {
			p.line("[", count(len(items)-i, "more note"), "]")
			return
		}
		p.lines(p.str(note, "<note str() failed>"))
	}
}

func (p *printer) str(v object.Value, fallback string) string {
	s, err := p.t.ToStr(v)
	if err != nil {
		return fallback
	}
	return clip.Excerpt(s.String(), maxMessage)
}

// syntaxDetails writes where a SyntaxError is, and returns its message.
func (p *printer) syntaxDetails(e *object.Exception) string {
	filename, suffix := "<string>", ""
	if name := e.Field(object.SyntaxFilename); !name.IsAbsent() {
		filename = p.str(name, filename)
		suffix = " (" + filename + ")"
	}
	if line := e.Field(object.SyntaxLine); !line.IsAbsent() {
		p.line(`  File "`, filename, `", line `, p.str(line, "?"))
		suffix = ""
	}
	if text := e.Field(object.SyntaxText).AsStr(); text != nil {
		p.syntaxLine(e, strings.TrimRight(text.String(), "\n"))
	}
	const noDetail = "<no detail available>"
	if message := e.SyntaxMessage(); !message.IsNone() {
		return p.str(message, noDetail) + suffix
	}
	return noDetail + suffix
}

func (p *printer) syntaxLine(e *object.Exception, text string) {
	shown := strings.TrimLeft(text, " \n\f")
	p.line("    ", clip.Excerpt(shown, maxLine))
	offset := e.Field(object.SyntaxOffset)
	if !offset.IsInt() || len(shown) > maxLine {
		return
	}
	length := int64(wtf8.Count(text)) + 1
	start, end := min(offset.Int64(), length), length
	if endLine := e.Field(object.SyntaxEndLine); endLine.IsAbsent() || endLine == e.Field(object.SyntaxLine) {
		end, _ = e.Field(object.SyntaxEndOffset).AsInt64()
	}
	column := start - 1 - int64(len(text)-len(shown))
	if start < 1 || column < 0 {
		return
	}
	margin := []rune(shown)[:column]
	for i, r := range margin {
		if r != '\t' {
			margin[i] = ' '
		}
	}
	p.line("    ", string(margin), strings.Repeat("^", int(max(min(end, length), start+1)-start)))
}
