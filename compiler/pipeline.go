package compiler

import (
	"errors"
	"math"
	"strings"
	"sync"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/compiler/internal/codegen"
	"github.com/capy/capy/compiler/internal/job"
	"github.com/capy/capy/compiler/internal/scope"
	"github.com/capy/capy/compiler/internal/syntax"
	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/opcodes"
)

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
// Nothing that a compilation returns may point into it.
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

// generate takes source through the parser, scope analysis and code generation.
// It returns nil after recording an error in the job.
func (w *workspace) generate(source string, options Options, parse syntax.FrontEnd, memory *bridge.Memory, allNames bool) *opcodes.Program {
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
	if options.Mode == opcodes.Eval {
		mode = syntax.EvalMode
	}
	var module *syntax.Module
	if parse == nil {
		w.parser.Poll, w.parser.MaxTokens = options.Poll, options.maxTokens()
		module, w.job.Err = w.parser.Parse(source, mode)
	} else {
		module, w.job.Err = parse(w.job.Source, mode, options.maxTokens())
	}
	if errors.Is(w.job.Err, syntax.ErrTooManyTokens) {
		exceeded := capability.Limits{MaxMemory: options.MaxMemory}.Exceeded(capability.Memory)
		exceeded.Stage, exceeded.Hint = capability.StageCompile, limits.Exceeded(capability.SourceSize).Hint
		w.job.Err = exceeded
	}
	if w.job.Err != nil {
		return nil
	}
	if options.Mode == opcodes.Single {
		refuseSecondStatement(&w.job, module.Body)
	}
	mapping := options.Mode != opcodes.Module
	findsAwaited := options.AwaitableTools && (strings.Contains(source, "await") || strings.Contains(source, "asyncio"))
	w.scopes.Analyze(&w.job, module, scope.Options{
		Mapping: mapping, Policy: options.Policy, AllNames: allNames || findsAwaited, TopLevelAwait: options.TopLevelAwait,
	})
	if w.job.Err != nil {
		return nil
	} else if findsAwaited {
		w.scopes.FindAwaited()
	}
	return w.generator.Generate(&w.job, module, &w.scopes, codegen.Options{
		Mapping:  mapping,
		Value:    options.Mode == opcodes.Module || options.Mode == opcodes.Eval,
		Displays: options.Mode == opcodes.Single, Spare: (*opcodes.Program)(memory),
	})
}

// refuseSecondStatement fails the job if a statement starts on a later line than the one before it ends.
func refuseSecondStatement(j *job.Job, body []syntax.Stmt) {
	for i := 1; i < len(body); i++ {
		end, start := body[i-1].Pos().End, body[i].Pos().Start
		if end <= start && strings.Contains(j.Source[end:start], "\n") {
			j.Fail(body[i-1].Pos(), "multiple statements found while compiling a single statement")
			return
		}
	}
}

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
