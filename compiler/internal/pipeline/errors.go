package pipeline

import (
	"github.com/capy/capy/compiler/internal/job"
	"github.com/capy/capy/compiler/internal/syntax"
)

// SyntaxError has the fields of compiler.SyntaxError, to which it converts.
type SyntaxError struct {
	Type, Message, Filename          string
	Line, Column, EndLine, EndColumn int
	Text                             string
}

func (e *SyntaxError) Error() string { return e.Type + ": " + e.Message }

// describe returns the job's error, with lines and columns if it is a syntax error.
func describe(j *job.Job, filename string) error {
	fault, ok := j.Err.(*syntax.Error)
	if !ok {
		return j.Err
	}
	lines := j.Lines()
	e := &SyntaxError{Type: fault.Kind.String(), Message: fault.Message, Filename: filename}
	e.Line, e.Column = lines.Position(fault.Start)
	e.EndLine, e.EndColumn = lines.Position(fault.End)
	e.Text = lines.Text(e.Line)
	return e
}

// Decode returns the text of a source file. An error is a *SyntaxError.
func Decode(file []byte) (string, error) {
	text, err := syntax.Decode(file)
	if err != nil {
		return "", describe(&job.Job{Source: text, Err: err}, "")
	}
	return text, nil
}
