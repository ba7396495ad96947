package object

import (
	"strings"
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
	e.SetField(t, SyntaxEndLine, Nil)
	e.SetField(t, SyntaxEndOffset, Nil)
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
