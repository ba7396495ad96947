package traceback

import (
	"strings"

	"github.com/capy/capy/internal/clip"
	"github.com/capy/capy/vm/internal/object"
)

// Request is what a script asks of module traceback, which returns text as a list of pieces.
type Request struct {
	// Trace takes the place of the exception's own.
	Trace *object.Trace
	// Limit keeps so many frames from the start of each stack, or from its end if it is negative.
	Limit      int
	OmitsChain bool
}

type pieces struct {
	Request
	subject *object.Exception
	// starts has the offset in the text of each piece.
	starts []int
}

// Pieces is Format with a piece for each heading, frame and message.
func Pieces(t *object.Thread, e *object.Exception, request Request) []string {
	p := printer{t: t, pieces: &pieces{Request: request, subject: e}}
	p.chain(e)
	return p.split()
}

// SummaryPieces returns the pieces that follow the frames of e.
func SummaryPieces(t *object.Thread, e *object.Exception) []string {
	p := printer{t: t, pieces: &pieces{}}
	p.summary(e)
	return p.split()
}

// Entry describes a frame. Lines count from 1, and columns are in bytes from 0.
type Entry struct {
	Line, Column, EndLine, EndColumn int
	// Text is the first line of source, and Excerpt is what a traceback shows under the frame's heading.
	Text, Excerpt string
}

// Describe returns the entry for the first frame of trace.
func Describe(trace *object.Trace) Entry {
	var p printer
	source := trace.Program.Source
	place := func(offset int32) (line, column int) {
		before := source[:min(max(int(offset), 0), len(source))]
		return 1 + strings.Count(before, "\n"), len(before) - strings.LastIndexByte(before, '\n') - 1
	}
	var entry Entry
	entry.Line, entry.Column = place(trace.Span.Start)
	entry.EndLine, entry.EndColumn = place(trace.Span.End)
	text, _, _ := strings.Cut(source[min(max(int(trace.Span.Start)-entry.Column, 0), len(source)):], "\n")
	entry.Text = clip.Excerpt(text, maxLine)
	p.frame(trace, entry.Line)
	_, entry.Excerpt, _ = strings.Cut(p.out.String(), "\n")
	return entry
}

// Limited returns the frames that a [Request]'s Limit keeps.
func Limited(t *object.Thread, trace *object.Trace, limit int) *object.Trace {
	length := 0
	for frame := trace; frame != nil; frame = frame.Next {
		length++
	}
	t.Spend(length)
	if limit >= length {
		return trace
	} else if limit < 0 {
		for range length + limit {
			trace = trace.Next
		}
		return trace
	}
	var first *object.Trace
	for link := &first; limit > 0; limit-- {
		copied := *trace
		copied.Next, *link = nil, &copied
		link, trace = &copied.Next, trace.Next
	}
	return first
}

func (p *printer) traceOf(e *object.Exception) *object.Trace {
	switch {
	case p.pieces == nil:
		return e.Trace
	case e == p.pieces.subject:
		return Limited(p.t, p.pieces.Trace, p.pieces.Limit)
	}
	return Limited(p.t, e.Trace, p.pieces.Limit)
}

// cut starts a piece.
func (p *printer) cut() {
	if p.pieces != nil {
		p.pieces.starts = append(p.pieces.starts, p.out.Len())
	}
}

// joinFrom makes one piece of all that was written from an offset on.
func (p *printer) joinFrom(offset int) {
	for s := p.pieces; s != nil && len(s.starts) > 0 && s.starts[len(s.starts)-1] > offset; {
		s.starts = s.starts[:len(s.starts)-1]
	}
}

// paragraph is lines, as one piece.
func (p *printer) paragraph(text string) {
	defer p.joinFrom(p.out.Len())
	p.lines(text)
}

func (p *printer) split() (texts []string) {
	text, start := p.out.String(), 0
	for _, end := range append(p.pieces.starts, len(text)) {
		if end > start {
			texts, start = append(texts, text[start:end]), end
		}
	}
	return texts
}
