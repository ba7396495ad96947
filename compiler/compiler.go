// Package compiler turns Python 3.14 source into capy's bytecode, and refuses
// what the source shows to be against a policy. Its functions are safe for
// concurrent use.
//
// The passes are packages under internal: syntax parses, scope decides where each name lives,
// codegen emits instructions, check applies the policy, and pipeline runs them in turn. The source
// is untrusted, so no pass may take time, memory or stack without a bound. The VM checks the
// policy again as it runs, and does not rely on the compiler to have done so.
package compiler

import (
	"fmt"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/compiler/internal/pipeline"
	"github.com/capy/capy/opcodes"
)

// Mode says what a source is, and where its top-level names live.
type Mode uint8

// The modes of compilation.
const (
	// Module is a program. Its names are globals, and it returns the value of its last statement.
	Module Mode = iota
	// Exec is statements, for exec. The code takes the mapping of its local names, and returns None.
	Exec
	// Eval is one expression, for eval. The code takes the mapping of its local names.
	Eval
)

// Options configures a compilation. The zero value compiles a module and refuses nothing.
type Options struct {
	// Filename names the source in errors and tracebacks.
	Filename string
	// Policy decides what is refused. Without one, dunder uses are only recorded.
	Policy *capability.Policy
	// MaxSource is the largest source in bytes. Zero leaves only the compiler's own bound, 128 MiB.
	MaxSource int
	// MaxMemory refuses, with a Memory limit error, a source that would take more
	// than about this many bytes to compile and load. 16 MiB are always allowed,
	// and zero allows any amount.
	MaxMemory int64
	Mode      Mode
	// Poll, if set, is called now and then during a long compilation. An error
	// from it ends the compilation, and is returned as it is.
	Poll func() error
	// Spare, if set, is a program that Compile returned and that nothing uses any
	// more. Its memory may be overwritten, to hold the result.
	Spare *opcodes.Program
}

func (o Options) internal() pipeline.Options {
	return pipeline.Options{
		Filename: o.Filename, Policy: o.Policy, MaxSource: o.MaxSource, MaxMemory: o.MaxMemory,
		Mode: pipeline.Mode(o.Mode), Poll: o.Poll, Spare: o.Spare,
	}
}

// Compile compiles source. An error is a [*SyntaxError], a
// [*capability.LimitError], or a [*capability.Denial] for the first use of a
// dunder attribute or binding of a static tool that the policy refuses, with
// the rest in Others.
func Compile(source string, options Options) (*opcodes.Program, error) {
	program, err := pipeline.Compile(source, options.internal(), nil)
	return program, public(err)
}

// Check lists, in source order, all that the source shows the policy would
// refuse: what Compile refuses, and the dunder calls, withheld builtins and
// imports that would be refused if a run reached them. An error is a
// [*SyntaxError] or a [*capability.LimitError].
func Check(source string, options Options) ([]*capability.Denial, error) {
	denials, err := pipeline.Check(source, options.internal(), nil)
	return denials, public(err)
}

// Decode returns the text of a source file, which is UTF-8 unless a byte order
// mark or a coding line says otherwise. An error is a [*SyntaxError].
func Decode(file []byte) (string, error) {
	text, err := pipeline.Decode(file)
	return text, public(err)
}

// SyntaxError is a fault in the source.
type SyntaxError struct {
	// Type is the Python class: SyntaxError, IndentationError or TabError.
	Type, Message, Filename string
	// Lines and columns are 1-based, columns count characters, and the end is exclusive.
	Line, Column, EndLine, EndColumn int
	// Text is the line where the fault starts, without its line end.
	Text string
}

func (e *SyntaxError) Error() string {
	if e.Filename == "" {
		return fmt.Sprintf("%s: %s (line %d)", e.Type, e.Message, e.Line)
	}
	return fmt.Sprintf("%s: %s (%s, line %d)", e.Type, e.Message, e.Filename, e.Line)
}

func public(err error) error {
	if e, ok := err.(*pipeline.SyntaxError); ok {
		return (*SyntaxError)(e)
	}
	return err
}
