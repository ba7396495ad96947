package object

import (
	"github.com/capy/capy/opcodes"
)

// place stands in for the frame of a traceback, or for that frame's code.
// It tells where the exception passed, and leads to no variable and no other frame.
type place struct {
	Header
	class *Type
	trace *Trace
}

var (
	// FrameType is the class of tb_frame.
	FrameType     = NewType("frame", placeFrameClass{})
	placeCodeType = NewType("code", placeCodeClass{})
)

func (p *place) Type() *Type { return p.class }

func (trace *Trace) line(t *Thread) (Value, error) {
	line, _ := trace.Program.Position(trace.Span.Start)
	return Int(line), t.TickBytes(len(trace.Program.Source))
}

type placeFrameClass struct{}

func (placeFrameClass) Define(b *TypeBuilder) {
	b.NoConstructor()
	b.Getter("f_lineno", func(t *Thread, self Value) (Value, error) { return Self[*place](self).trace.line(t) })
	b.Getter("f_code", func(t *Thread, self Value) (Value, error) {
		return t.New(&place{class: placeCodeType, trace: Self[*place](self).trace}), nil
	})
}

type placeCodeClass struct{}

func (placeCodeClass) Define(b *TypeBuilder) {
	b.NoConstructor()
	text := func(name string, get func(*Trace) string) {
		b.Getter(name, func(t *Thread, self Value) (Value, error) { return t.NewStr(get(Self[*place](self).trace)), nil })
	}
	b.Getter("co_firstlineno", func(t *Thread, self Value) (Value, error) {
		trace := Self[*place](self).trace
		return t.FirstLine(trace.Program, trace.Code)
	})
	text("co_name", func(trace *Trace) string { return trace.Code.Name })
	text("co_qualname", func(trace *Trace) string { return trace.Code.QualifiedName })
	text("co_filename", func(trace *Trace) string { return trace.Program.Filename })
}

// FirstLine returns co_firstlineno.
func (t *Thread) FirstLine(p *opcodes.Program, c *opcodes.Code) (Value, error) {
	line, _ := p.Position(c.Start)
	return Int(line), t.TickBytes(len(p.Source))
}
