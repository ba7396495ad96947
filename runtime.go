package capy

import (
	"context"
	"io/fs"
	"slices"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/compiler"
	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/vm"
	"github.com/capy/capy/vm/live"
)

// Config describes a [Runtime]. The zero value has the default policy and limits.
type Config struct {
	// Policy says what programs may do. Nil means [DefaultRules].
	Policy *Policy
	// Limits bounds each run and each step. Nil means [DefaultLimits].
	Limits *Limits
	// Tools are the Go functions that scripts can call.
	Tools []Tool
	// PythonPath holds trees of pure-Python packages, which scripts may import under any policy.
	// New reads them once. Their source is trusted to name dunders and to import any module.
	PythonPath []fs.FS
	// Mounts are the host's trees that scripts can see. Any mount grants files, whatever the policy.
	Mounts []Mount
	// Sharing has the host's own modules and exception classes.
	Sharing live.Sharing
	// Audit, if set, receives each tool call and its outcome, and each import, open, operation and denial.
	// It is called on the goroutine of the run, with the run's context, and the run waits for it.
	Audit func(ctx context.Context, event Event)
	// Approve, if set, is asked before each call of a tool or of an object's method. An error refuses the call, and ends
	// the run with a [*Denial] that wraps it. It is called as Audit is, with a context that ends when the run's time is up.
	Approve func(ctx context.Context, call ToolCall) error
	// PatientApproval keeps the time that Approve takes out of the time limit, time.monotonic() and
	// asyncio's timers, so that it can wait for a person.
	PatientApproval bool
}

// Runtime compiles and runs programs under one policy, with one set of limits and tools.
// It is immutable, so any number of goroutines may use it at once. Its runs share no Python
// state, but they do see each other's writes to a [WriteThrough] mount.
// It holds no goroutine or file, so it needs no closing.
type Runtime struct{ engine *vm.Engine }

// New returns a runtime, or says what is wrong with a tool or a limit.
func New(config Config) (*Runtime, error) {
	terms := bridge.Config{Kit: kit{}, Policy: config.Policy, Limits: config.Limits, Tools: toolsOf(config.Tools), PythonPath: config.PythonPath}
	terms.Mounts, terms.Sharing, terms.PatientApproval = config.Mounts, config.Sharing, config.PatientApproval
	if audit := config.Audit; audit != nil {
		terms.Audit = func(ctx context.Context, e bridge.Event) {
			call := callOf(e.Name, e.Arguments)
			audit(ctx, Event{
				Kind: EventKind(e.Kind), Name: e.Name, Mode: e.Mode, Arguments: call.Arguments, Object: call.Object, Denial: e.Denial,
				Call: e.Call, Result: e.Result, Err: e.Err, Duration: e.Duration,
			})
		}
	}
	if approve := config.Approve; approve != nil {
		terms.Approve = func(ctx context.Context, name string, arguments bridge.Arguments) error {
			return approve(ctx, callOf(name, arguments))
		}
	}
	return runtimeOf(vm.NewEngine(terms))
}

func runtimeOf(engine *vm.Engine, err error) (*Runtime, error) {
	if err != nil {
		return nil, err
	}
	return &Runtime{engine}, nil
}

// With returns a runtime that has r's tools, packages, mounts, audit and approval, under another policy and
// other limits. A nil policy is the default one. The tools that are static in r stay so. The policy's
// OnlyTools and DenyTools narrow the tools, and no further With brings back one that is left out.
func (r *Runtime) With(policy *Policy, limits Limits) (*Runtime, error) {
	return runtimeOf(r.engine.With(policy, limits))
}

// WithoutTopLevelAwait returns a runtime like r in which await outside a function
// is a [*SyntaxError], as it is in a script of CPython's. Package batch uses it.
func (r *Runtime) WithoutTopLevelAwait() *Runtime { return &Runtime{r.engine.WithoutTopLevelAwait()} }

// ToolNames returns the names of the tools, sorted. That of a tool in a module is dotted.
func (r *Runtime) ToolNames() []string { return r.engine.ToolNames() }

// Stubs returns the tools' signatures and descriptions as a Python stub file, for a prompt.
// A struct is a TypedDict in it, and a module of tools is a class.
func (r *Runtime) Stubs() string { return r.engine.Stubs() }

// Policy returns the policy in force, which lists the static tools.
func (r *Runtime) Policy() *Policy { return r.engine.Policy() }

// Limits returns the limits in force.
func (r *Runtime) Limits() Limits { return r.engine.Limits() }

// HasModule reports whether capy, the runtime's packages or its tools have a module of this dotted name.
func (r *Runtime) HasModule(name string) bool {
	return r.Policy().HasModule(name) || r.engine.SuppliesModule(name)
}

// PackageDigest returns a hash of the packages that [Config.PythonPath] supplied, or "" if there are none.
func (r *Runtime) PackageDigest() string { return r.engine.PackageDigest() }

// Program is compiled code, which [Runtime.Compile] or [vm.Load] gives. It is immutable: any
// number of runs, of any runtimes, may use it at once. It obeys the policy that it runs under.
type Program = vm.Program

// Compile compiles source for many runs. filename names it in tracebacks. An error is
// a [*SyntaxError], a [*LimitError], or a [*Denial] of what the source shows by itself.
func (r *Runtime) Compile(ctx context.Context, filename, source string) (*Program, error) {
	return r.engine.Compile(ctx, filename, source)
}

// Run runs a program with fresh state, until it ends, passes a limit or ctx is done.
// With an error, the result still has what was printed, the operations and the duration.
func (r *Runtime) Run(ctx context.Context, program *Program, options Options) (result Result, err error) {
	err = r.engine.Run(ctx, program, (*vm.Options)(&options), (*vm.Result)(&result))
	return result, err
}

// RunSource compiles source and runs it as [Runtime.Run] does. The two share one limit of time.
func (r *Runtime) RunSource(ctx context.Context, source string, options Options) (result Result, err error) {
	err = r.engine.RunSource(ctx, source, (*vm.Options)(&options), (*vm.Result)(&result))
	return result, err
}

func resultOf(result vm.Result, err error) (Result, error) { return Result(result), err }

// Check lists, in source order and without running anything, all that the source
// shows the runtime's policy would refuse, each import of a module that capy lacks,
// and each call of a tool with an unknown keyword, a missing argument or a literal of the wrong type.
// An error is a [*SyntaxError] or a [*LimitError].
func Check(ctx context.Context, runtime *Runtime, filename, source string) (denials []*Denial, err error) {
	err = runtime.engine.Examine(ctx, filename, source, func(source bridge.Source) (err error) {
		denials, err = compiler.CheckWith(source.Text, compilerOptions(&source), runtime.engine.Signature)
		return faultOf(err)
	})
	return slices.DeleteFunc(denials, func(d *Denial) bool { return d.Kind == capability.AbsentModule && runtime.HasModule(d.Name) }), err
}
