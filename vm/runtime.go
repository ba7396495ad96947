// Package vm runs capy's bytecode under a policy and limits. Most hosts import
// package capy instead, which adds the compiler and has the same types.
package vm

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/builtins"
	"github.com/capy/capy/vm/internal/interp"
	"github.com/capy/capy/vm/internal/modules"
	"github.com/capy/capy/vm/internal/object"
	"github.com/capy/capy/vm/internal/pylib"
)

// Config describes a [Runtime]. The zero value has the default policy and limits.
type Config struct {
	// Policy says what programs may do. Nil means [capability.DefaultRules].
	Policy *capability.Policy
	// Limits bounds each run and each step. Nil means [capability.DefaultLimits].
	Limits *capability.Limits
	Tools  []Tool
	// Audit, if set, receives each tool call, import and denial. It is called on
	// the goroutine of the run, with the run's context, and the run waits for it.
	Audit func(ctx context.Context, event Event)
}

// Runtime is an immutable policy, limits and tools. Any number of goroutines may share it.
type Runtime struct {
	policy   *capability.Policy
	limits   capability.Limits
	compiler Compiler
	audit    func(context.Context, Event)
	tools    map[string]object.Value
	machines *interp.Runtime
	// spares holds the bytecode of RunSource calls that have ended.
	spares *sync.Pool
}

// New returns a runtime. Without a compiler, it runs only the programs that [Load] gives.
func New(config Config, compiler Compiler) (*Runtime, error) {
	return newRuntime(config, compiler, nil)
}

// With returns a runtime with r's tools, compiler and audit, and this policy
// and these limits. The tools that are static in r stay so.
func (r *Runtime) With(policy *capability.Policy, limits capability.Limits) (*Runtime, error) {
	rules := capability.DefaultRules()
	if policy != nil {
		rules = policy.Rules()
	}
	for _, name := range r.policy.Rules().StaticTools {
		if _, isTool := r.tools[name]; isTool && !slices.Contains(rules.StaticTools, name) {
			rules.StaticTools = append(rules.StaticTools, name)
		}
	}
	return newRuntime(Config{Policy: capability.NewPolicy(rules), Limits: &limits, Audit: r.audit}, r.compiler, r.tools)
}

func newRuntime(config Config, compiler Compiler, tools map[string]object.Value) (*Runtime, error) {
	r := &Runtime{policy: config.Policy, limits: capability.DefaultLimits(), compiler: compiler, audit: config.Audit, tools: tools, spares: new(sync.Pool)}
	if config.Limits != nil {
		r.limits = *config.Limits
	}
	l := &r.limits
	if min(int64(l.Timeout), l.MaxOps, l.MaxMemory, int64(l.MaxDepth), int64(l.MaxOutput), l.MaxResult, int64(l.MaxSource)) < 0 {
		return nil, errors.New("a limit cannot be negative")
	}
	if l.MaxDepth == 0 {
		l.MaxDepth = capability.DefaultLimits().MaxDepth
	}
	if r.policy == nil {
		r.policy = capability.NewPolicy(capability.DefaultRules())
	}
	return r.withTools(config.Tools)
}

// withTools returns a runtime that has tools as well, in place of any of the same names.
func (r *Runtime) withTools(tools []Tool) (*Runtime, error) {
	added, err := buildTools(tools)
	if err != nil {
		return nil, err
	}
	next := *r
	next.tools, next.policy = map[string]object.Value{}, policyWithTools(r.policy.Rules(), tools)
	maps.Copy(next.tools, r.tools)
	maps.Copy(next.tools, added)
	next.machines = interp.NewRuntime(interp.Options{
		Policy: next.policy, Limits: next.limits, Tools: next.tools,
		Compile: next.compileForScript, FindModule: modules.Find, Builtins: builtins.Module,
		FindSource: pylib.Find, CompileSource: next.compileLibrary,
	})
	return &next, nil
}

func policyWithTools(rules capability.Rules, tools []Tool) *capability.Policy {
	for _, t := range tools {
		rules.StaticTools = slices.DeleteFunc(rules.StaticTools, func(name string) bool { return name == t.Name })
		if !t.Custom {
			rules.StaticTools = append(rules.StaticTools, t.Name)
		}
	}
	return capability.NewPolicy(rules)
}

// Policy returns the policy in force, which lists the static tools.
func (r *Runtime) Policy() *capability.Policy { return r.policy }

// Limits returns the limits in force.
func (r *Runtime) Limits() capability.Limits { return r.limits }

// Program is verified bytecode. It is immutable: any number of runs, of any
// runtimes, may use it at once. It obeys the policy that it runs under.
type Program struct {
	code   *opcodes.Program
	loaded *interp.Program
}

// Load verifies bytecode and readies it to run. code must not change afterwards.
func Load(code *opcodes.Program) (*Program, error) {
	loaded, err := interp.Load(code)
	if err != nil {
		return nil, err
	}
	return &Program{code, loaded}, nil
}

// Bytecode returns what the program was loaded from, which must not be changed.
func (p *Program) Bytecode() *opcodes.Program { return p.code }

// Compile compiles source for many runs. filename names it in tracebacks.
func (r *Runtime) Compile(ctx context.Context, filename, source string) (program *Program, err error) {
	_, err = r.once(ctx, &Options{Filename: filename}, func(s *session) error {
		compiled, err := s.compile(source, nil, (*interp.Machine).LoadShared)
		if err == nil {
			program = &compiled
		}
		return err
	})
	return program, err
}

// Run runs a program with fresh state. With an error, the result still has
// what was printed, the operations and the duration.
func (r *Runtime) Run(ctx context.Context, program *Program, options Options) (Result, error) {
	return r.once(ctx, &options, func(s *session) error { return s.run(program) })
}

// RunSource is Compile and Run, within one budget.
func (r *Runtime) RunSource(ctx context.Context, source string, options Options) (Result, error) {
	const maxSpareSource = 4 << 10
	var program Program
	result, err := r.once(ctx, &options, func(s *session) (err error) {
		var spare *opcodes.Program
		if len(source) <= maxSpareSource {
			spare, _ = r.spares.Get().(*opcodes.Program)
		}
		if program, err = s.compile(source, spare, (*interp.Machine).LoadOnce); err != nil {
			return err
		}
		return s.run(&program)
	})
	if program.code != nil && len(source) <= maxSpareSource {
		r.spares.Put(program.code)
	}
	return result, err
}

func (r *Runtime) once(ctx context.Context, options *Options, work func(*session) error) (Result, error) {
	s := r.openSession()
	s.machine.UseOnce()
	result, err := s.step(ctx, options, work)
	s.close()
	return result, err
}

// compileForScript serves eval, exec and compile.
func (r *Runtime) compileForScript(t *object.Thread, text, filename string, isExpression bool) (*opcodes.Program, error) {
	const setupOps, opsPerByte, memoryPerByte = 500, 16, 16
	if r.compiler == nil {
		return nil, t.Unsupported("compiling on a runtime without a compiler")
	}
	source := Source{
		Filename: filename, Text: text, Mode: Exec,
		Policy: t.Config.Policy, MaxSize: r.limits.MaxSource, MaxMemory: r.limits.MaxMemory, Poll: t.CheckClock,
	}
	if isExpression {
		source.Mode = Eval
	}
	code, err := r.compiler(source)
	if err == nil {
		t.Charge(memoryPerByte * len(text))
		return code, t.Tick(setupOps + opsPerByte*len(text))
	}
	if fault, ok := errors.AsType[*SyntaxError](err); ok {
		t.Spend(setupOps + opsPerByte*len(text))
		return nil, fault.exception(t)
	}
	// The script is running, and the place that matters is that of its call.
	switch err := err.(type) {
	case *capability.Denial:
		err.Stage, err.Line, err.Column, err.Others = capability.StageRun, 0, 0, nil
	case *capability.LimitError:
		err.Stage = capability.StageRun
	}
	return nil, t.Abort(err)
}

// Compiler turns source into bytecode. Its error is a [*SyntaxError], a
// [*capability.Denial], a [*capability.LimitError], or what Poll returned.
type Compiler func(source Source) (*opcodes.Program, error)

// Source is a request to a [Compiler].
type Source struct {
	Filename, Text string
	Mode           Mode
	Policy         *capability.Policy
	// MaxSize is the largest Text in bytes, or zero.
	MaxSize int
	// MaxMemory is about the most bytes that compiling may take, or zero.
	MaxMemory int64
	// Poll must be called now and then in a long compilation, which ends if it fails.
	Poll func() error
	// Spare, if set, is a program that this Compiler returned, and that the runtime
	// has finished with. A Compiler that has not kept it either may reuse its memory.
	Spare *opcodes.Program
}

// Mode says what a [Source] is for.
type Mode uint8

// The modes, as package compiler defines them.
const (
	Module Mode = iota
	Exec
	Eval
)
