// Package pipeline takes a syntax tree through scopes, code generation and the
// static checks. Every front end goes through it.
//
// It also keeps the memory of a finished compilation for the next one to reuse, so nothing that it
// returns may point into that memory.
package pipeline

import (
	"errors"
	"math"
	"sync"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/compiler/internal/check"
	"github.com/capy/capy/compiler/internal/codegen"
	"github.com/capy/capy/compiler/internal/job"
	"github.com/capy/capy/compiler/internal/scope"
	"github.com/capy/capy/compiler/internal/syntax"
	"github.com/capy/capy/opcodes"
)

// Mode is compiler.Mode.
type Mode uint8

// The modes, in the order of the public ones.
const (
	Module Mode = iota
	Exec
	Eval
)

// Options is compiler.Options.
type Options struct {
	Filename  string
	Policy    *capability.Policy
	MaxSource int
	MaxMemory int64
	Mode      Mode
	Poll      func() error
	Spare     *opcodes.Program
}

// FrontEnd parses normalised source. A fault in the source is a *syntax.Error.
// The tree must be no deeper than syntax.MaxDepth.
type FrontEnd func(source string, mode syntax.Mode) (*syntax.Module, error)

// maxPooledSource is the largest source whose buffers are worth keeping.
const maxPooledSource = 32 << 10

// A compilation's memory is estimated from its tokens, before it is spent.
const bytesPerToken, leastMemory = 160, 16 << 20

func (o *Options) maxTokens() int {
	if o.MaxMemory <= 0 {
		return math.MaxInt32
	}
	return int(min(max(o.MaxMemory, leastMemory)/bytesPerToken, math.MaxInt32))
}

// workspace is the memory that one compilation needs, and the next can reuse.
type workspace struct {
	job       job.Job
	parser    syntax.Parser
	scopes    scope.Analysis
	generator codegen.Generator
}

var workspaces = sync.Pool{New: func() any { return new(workspace) }}

func (w *workspace) release() {
	if len(w.job.Source) > maxPooledSource {
		return
	}
	w.parser.Reset()
	w.scopes.Reset()
	w.generator.Reset()
	w.job, w.parser.Poll = job.Job{}, nil
	workspaces.Put(w)
}

// Compile compiles source, with capy's own parser if parse is nil. An error is
// a *SyntaxError, a *capability.Denial, a *capability.LimitError or the poll's.
func Compile(source string, options Options, parse FrontEnd) (*opcodes.Program, error) {
	w := workspaces.Get().(*workspace)
	defer w.release()
	program := w.generate(source, options, parse, false)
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

// Check lists all that the policy would refuse. Its arguments and errors are those of Compile.
func Check(source string, options Options, parse FrontEnd) ([]*capability.Denial, error) {
	w := workspaces.Get().(*workspace)
	defer w.release()
	var denials []*capability.Denial
	if w.generate(source, options, parse, true) != nil && options.Policy != nil {
		denials = check.All(&w.job, &w.scopes, options.Policy)
	}
	return denials, describe(&w.job, options.Filename)
}

// generate returns nil after recording an error in the job.
func (w *workspace) generate(source string, options Options, parse FrontEnd, allNames bool) *opcodes.Program {
	limits := capability.Limits{MaxSource: math.MaxInt32 / 16} // keeps offsets and allowances in range
	if options.MaxSource > 0 {
		limits.MaxSource = min(limits.MaxSource, options.MaxSource)
	}
	if len(source) > limits.MaxSource {
		w.job.Err = limits.Exceeded(capability.SourceSize)
		return nil
	}
	w.job = job.New(syntax.Normalize(source), options.maxTokens(), options.Poll)
	mode := syntax.ModuleMode
	if options.Mode == Eval {
		mode = syntax.EvalMode
	}
	var module *syntax.Module
	if parse == nil {
		w.parser.Poll, w.parser.MaxTokens = options.Poll, options.maxTokens()
		module, w.job.Err = w.parser.Parse(source, mode)
	} else {
		module, w.job.Err = parse(w.job.Source, mode)
	}
	if errors.Is(w.job.Err, syntax.ErrTooManyTokens) {
		exceeded := capability.Limits{MaxMemory: options.MaxMemory}.Exceeded(capability.Memory)
		exceeded.Stage, exceeded.Hint = capability.StageCompile, limits.Exceeded(capability.SourceSize).Hint
		w.job.Err = exceeded
	}
	if w.job.Err != nil {
		return nil
	}
	mapping := options.Mode != Module
	w.scopes.Analyze(&w.job, module, scope.Options{Mapping: mapping, Policy: options.Policy, AllNames: allNames})
	if w.job.Err != nil {
		return nil
	}
	return w.generator.Generate(&w.job, module, &w.scopes, codegen.Options{Mapping: mapping, Value: options.Mode != Exec, Spare: options.Spare})
}
