// Package vm runs capy's bytecode under a policy and limits.
//
// A host needs it only for [Load], which turns bytecode from any source into a [Program] that
// a capy.Runtime runs. The rest is the engine that package capy drives and documents. Only that
// package can make an [Engine], since it supplies the compiler and the types that a host sees.
package vm

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/builtins"
	"github.com/capy/capy/vm/internal/host/files"
	"github.com/capy/capy/vm/internal/host/hostvalue"
	"github.com/capy/capy/vm/internal/host/tool"
	"github.com/capy/capy/vm/internal/interp"
	"github.com/capy/capy/vm/internal/modules"
	"github.com/capy/capy/vm/internal/modules/asyncio"
	"github.com/capy/capy/vm/internal/object"
	"github.com/capy/capy/vm/internal/pylib"
)

// Engine is the inside of a capy.Runtime: an immutable policy, limits and tools.
// Any number of goroutines may share it.
type Engine struct {
	policy   *capability.Policy
	limits   capability.Limits
	kit      bridge.Kit
	audit    func(context.Context, bridge.Event)
	approve  bridge.Approve
	tools    *tool.Set
	packages *pylib.Packages
	mounts   []capability.Mount
	shared   *hostvalue.Shared // nil if the host shares nothing
	machines *interp.Runtime
	// sessions holds those that have ended, each with one of the machines.
	sessions *sync.Pool
	// spares holds the bytecode of RunSource calls that have ended.
	spares               *sync.Pool
	refusesTopLevelAwait bool
	isApprovalPatient    bool
}

// NewEngine returns an engine, or says what is wrong with a tool or a limit.
func NewEngine(config bridge.Config) (*Engine, error) {
	packages, err := pylib.ReadPackages(config.PythonPath...)
	if err != nil {
		return nil, fmt.Errorf("reading the Python path: %w", err)
	}
	shared, err := hostvalue.Share(config.Sharing, modules.Find)
	if err != nil {
		return nil, err
	}
	return newEngine(config, &Engine{tools: &tool.Set{}, packages: packages, shared: shared, isApprovalPatient: config.PatientApproval})
}

// With returns an engine with r's tools and hooks, and this policy
// and these limits. The tools that are static in r stay so.
func (r *Engine) With(policy *capability.Policy, limits capability.Limits) (*Engine, error) {
	rules := capability.DefaultRules()
	if policy != nil {
		rules = policy.Rules()
	}
	for _, name := range r.policy.Rules().StaticTools {
		if _, isTool := r.tools.Globals[name]; isTool && !slices.Contains(rules.StaticTools, name) {
			rules.StaticTools = append(rules.StaticTools, name)
		}
	}
	return newEngine(bridge.Config{Kit: r.kit, Policy: capability.NewPolicy(rules), Limits: &limits, Audit: r.audit, Approve: r.approve, Mounts: r.mounts}, r)
}

// WithoutTopLevelAwait returns an engine that compiles as CPython does a script.
func (r *Engine) WithoutTopLevelAwait() *Engine {
	next := *r
	next.refusesTopLevelAwait = true
	return &next
}

var defaultPolicy = sync.OnceValue(func() *capability.Policy { return capability.NewPolicy(capability.DefaultRules()) })

// newEngine takes from parent what config has no form for.
func newEngine(config bridge.Config, parent *Engine) (*Engine, error) {
	r := &Engine{policy: config.Policy, limits: capability.DefaultLimits(), kit: config.Kit, audit: config.Audit, approve: config.Approve, spares: new(sync.Pool)}
	r.tools, r.refusesTopLevelAwait, r.isApprovalPatient = parent.tools, parent.refusesTopLevelAwait, parent.isApprovalPatient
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
		r.policy = defaultPolicy()
	}
	r.usePackages(parent.packages)
	r.useShared(parent.shared)
	if err := r.useMounts(config.Mounts); err != nil {
		return nil, err
	}
	return r.withTools(config.Tools, nil)
}

// withTools returns a runtime that has the added tools as well, in place of any of the same names, and lacks the removed ones.
func (r *Engine) withTools(added []bridge.Tool, removed []string) (*Engine, error) {
	next := *r
	if err := next.useTools(added, removed); err != nil {
		return nil, err
	}
	next.sessions = new(sync.Pool)
	next.machines = interp.NewRuntime(interp.Options{
		Policy: next.policy, Limits: next.limits, Tools: next.withDeclared(next.tools.Globals),
		AwaitedTools: next.tools.Awaited, RunTopLevel: asyncio.RunTopLevel, Ready: asyncio.Ready,
		Compile: next.compileForScript, FindModule: next.findModule, Builtins: builtins.Module, Files: files.Module,
		FindSource: next.packages.Find, CompileSource: next.compileLibrary, CheckExpression: next.checkExpression,
	})
	return &next, nil
}

// Policy returns the policy in force, which lists the static tools.
func (r *Engine) Policy() *capability.Policy { return r.policy }

// Limits returns the limits in force.
func (r *Engine) Limits() capability.Limits { return r.limits }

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
func (r *Engine) Compile(ctx context.Context, filename, source string) (program *Program, err error) {
	err = r.once(ctx, &Options{Filename: filename}, &Result{}, func(s *session) error {
		compiled, err := s.compile(source, nil, (*interp.Machine).LoadShared)
		if err == nil {
			program = &compiled
		}
		return err
	})
	return program, err
}

// Examine has examine look at source, under the limits and with the errors of Compile.
func (r *Engine) Examine(ctx context.Context, filename, text string, examine func(bridge.Source) error) error {
	err := r.once(ctx, &Options{Filename: filename}, &Result{}, func(s *session) error {
		source := s.source(text, nil)
		return s.explainCompile(examine(source), source)
	})
	return err
}

// Run runs a program with fresh state. With an error, the result still has
// what was printed, the operations and the duration.
func (r *Engine) Run(ctx context.Context, program *Program, options *Options, result *Result) error {
	return r.once(ctx, options, result, func(s *session) error { return s.run(program) })
}

// RunSource is Compile and Run, within one budget.
func (r *Engine) RunSource(ctx context.Context, source string, options *Options, result *Result) error {
	const maxSpareSource = 4 << 10
	var program Program
	err := r.once(ctx, options, result, func(s *session) (err error) {
		var spare *bridge.Memory
		if len(source) <= maxSpareSource {
			spare, _ = r.spares.Get().(*bridge.Memory)
		}
		if program, err = s.compile(source, spare, (*interp.Machine).LoadOnce); err != nil {
			return err
		}
		return s.run(&program)
	})
	if program.code != nil && len(source) <= maxSpareSource {
		r.spares.Put((*bridge.Memory)(program.code))
	}
	return err
}

func (r *Engine) once(ctx context.Context, options *Options, result *Result, work func(*session) error) error {
	s := r.openSession(nil)
	s.machine.UseOnce()
	err := s.step(ctx, options, result, work)
	s.close()
	return err
}

// compileForScript serves eval, exec and compile.
func (r *Engine) compileForScript(t *object.Thread, text, filename string, mode opcodes.Mode) (*opcodes.Program, error) {
	const setupOps, opsPerByte, memoryPerByte = 500, 16, 16
	source := bridge.Source{Filename: filename, Text: text, Mode: mode, Policy: t.Config.Policy, Limits: &r.limits, Poll: t.CheckClock}

	code, err := r.kit.Compile(source)
	if err == nil {
		t.Charge(memoryPerByte * len(text))
		return code, t.Tick(setupOps + opsPerByte*len(text))
	}
	if fault, ok := err.(*bridge.Fault); ok {
		t.Spend(setupOps + opsPerByte*len(text))
		return nil, syntaxException(t, fault)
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
