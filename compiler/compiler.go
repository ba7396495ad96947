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
	"cmp"
	"fmt"
	"slices"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/compiler/internal/check"
	"github.com/capy/capy/compiler/internal/job"
	"github.com/capy/capy/compiler/internal/syntax"
	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/internal/signature"
	"github.com/capy/capy/opcodes"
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
	// Mode says whether the source is a module, or is for exec or eval.
	Mode opcodes.Mode
	// Poll, if set, is called now and then during a long compilation. An error
	// from it ends the compilation, and is returned as it is.
	Poll func() error
	// TopLevelAwait allows await, async for and async with outside a function. The top-level code
	// of a module that has one is a coroutine.
	TopLevelAwait bool
	// AwaitableTools marks the calls whose results can only be awaited, for the tools that may be awaited or not.
	AwaitableTools bool
}

// Compile compiles source. An error is a [*SyntaxError], a
// [*capability.LimitError], or a [*capability.Denial] for the first use of a
// dunder attribute or binding of a static tool that the policy refuses, with
// the rest in Others.
func Compile(source string, options Options) (*opcodes.Program, error) {
	return CompileWith(source, options, nil, nil)
}

// CompileWith is Compile for capy's own packages, which alone can supply the last two
// arguments: another parser, and memory for the result. Other callers have no use for it.
func CompileWith(source string, options Options, parse syntax.FrontEnd, memory *bridge.Memory) (*opcodes.Program, error) {
	w := workspaces.Get().(*workspace)
	defer w.release()
	program := w.generate(source, options, parse, memory, false)
	if program != nil && options.Policy != nil {
		if denials := check.Static(&w.job, &w.scopes, options.Policy); len(denials) > 0 {
			denials[0].Others = denials[1:]
			return nil, denials[0]
		}
	}
	if w.job.Err != nil {
		return nil, describe(&w.job, options.Filename)
	}
	program.Filename, program.DunderUses = options.Filename, check.DunderUses(&w.job, &w.scopes)
	return program, nil
}

// Check lists, in source order, all that the source shows the policy would
// refuse: what Compile refuses, and the dunder calls, withheld builtins and
// imports that would be refused if a run reached them. An error is a
// [*SyntaxError] or a [*capability.LimitError].
func Check(source string, options Options) ([]*capability.Denial, error) {
	return CheckWith(source, options, nil)
}

// CheckWith is Check for capy's own packages. It also lists the calls that do not fit the signatures that tools gives.
func CheckWith(source string, options Options, tools func(name string) *signature.Function) ([]*capability.Denial, error) {
	w := workspaces.Get().(*workspace)
	defer w.release()
	var denials []*capability.Denial
	if w.generate(source, options, nil, nil, true) != nil && options.Policy != nil {
		if denials = check.All(&w.job, &w.scopes, options.Policy); tools != nil {
			denials = append(denials, check.ToolCalls(&w.job, &w.scopes, options.Policy, tools)...)
			slices.SortStableFunc(denials, func(a, b *capability.Denial) int { return cmp.Or(a.Line-b.Line, a.Column-b.Column) })
		}
	}
	return denials, describe(&w.job, options.Filename)
}

// Decode returns the text of a source file, which is UTF-8 unless a byte order
// mark or a coding line says otherwise. An error is a [*SyntaxError].
func Decode(file []byte) (string, error) {
	text, err := syntax.Decode(file)
	if err != nil {
		return "", describe(&job.Job{Source: text, Err: err}, "")
	}
	return text, nil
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
