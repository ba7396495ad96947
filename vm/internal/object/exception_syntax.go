package object

import (
	"strings"

	"github.com/capy/capy/opcodes"
)

// The Fields of a SyntaxError.
const (
	SyntaxMessage = iota
	SyntaxFilename
	SyntaxLine
	SyntaxOffset
	SyntaxText
	SyntaxEndLine
	SyntaxEndOffset
	syntaxPrintFileAndLine
)

type syntaxErrorClass struct{}

func (syntaxErrorClass) Define(b *TypeBuilder) {
	exceptionDefineInit(b, syntaxErrorParse)
	b.ExceptionField("msg", SyntaxMessage, (*Exception).SyntaxMessage)
	for i, name := range []string{"filename", "lineno", "offset", "text", "end_lineno", "end_offset", "print_file_and_line"} {
		b.ExceptionField(name, SyntaxFilename+i, nil)
	}
	b.Str = syntaxErrorStr
}

// SyntaxMessage returns the msg of a SyntaxError.
func (e *Exception) SyntaxMessage() Value { return e.Field(SyntaxMessage).Or(e.arg(0)).Or(None) }

// NewSyntaxError returns a SyntaxError, or one of a subclass, for a span of source.
func (t *Thread) NewSyntaxError(class *Type, message, filename, source string, span opcodes.Span) *Exception {
	program := opcodes.Program{Source: source}
	line, column := program.Position(span.Start)
	endLine, endColumn := program.Position(span.End)
	text := source[strings.LastIndexByte(source[:min(max(int(span.Start), 0), len(source))], '\n')+1:]
	if end := strings.IndexByte(text, '\n'); end >= 0 {
		text = text[:end+1]
	}
	t.Spend(len(source) >> 4)
	fields := []Value{t.NewStr(message), t.NewStr(filename), Int(line), Int(column), t.NewStr(text), Int(endLine), Int(endColumn)}
	e := t.NewException(class, fields[0], t.NewTuple(fields[1:]...))
	e.Fields = fields
	return e
}

func syntaxErrorParse(t *Thread, e *Exception) error {
	e.SetField(t, SyntaxMessage, e.arg(0).Or(None))
	if e.Args.Len() != 2 {
		return nil
	}
	details, err := t.Collect(e.Args.At(1))
	if err != nil {
		return err
	}
	switch n := len(details.Items); {
	case n < 4:
		return t.TypeErrorf("function takes at least 4 arguments (%d given)", n)
	case n > syntaxPrintFileAndLine:
		return t.TypeErrorf("function takes at most 7 arguments (%d given)", n)
	case n == 5:
		return t.TypeErrorf("end_offset must be provided when end_lineno is provided")
	}
	for i, detail := range details.Items[:min(len(details.Items), SyntaxEndOffset)] {
		e.SetField(t, SyntaxFilename+i, detail)
	}
	return nil
}

func syntaxErrorStr(t *Thread, self Value) (Value, error) {
	e := self.AsException()
	message, line := e.SyntaxMessage(), e.Field(SyntaxLine)
	filename := e.Field(SyntaxFilename).AsStr()
	switch {
	case filename == nil && line.IsInt():
		return t.Sprintf("%s (line %s)", message, line)
	case filename == nil:
		return t.Sprintf("%s", message)
	}
	base := filename.text[strings.LastIndexByte(filename.text, '/')+1:]
	if line.IsInt() {
		return t.Sprintf("%s (%s, line %s)", message, base, line)
	}
	return t.Sprintf("%s (%s)", message, base)
}
