package capy

import (
	"context"

	"github.com/capy/capy/vm"
	"github.com/capy/capy/vm/live"
)

// Executor runs one piece of code after another, as an agent or a prompt does, and keeps
// variables, functions, classes and imports from each of these steps to the next.
// Files last too, until [Executor.Reset] erases those that are in memory.
//
// Each step has the whole limit of time and operations. The limit of memory covers all that
// is kept, code and constants too. A step that does not fit is not run, except for the del
// statements that it starts with, so that a full executor can be emptied.
//
// After an exception, a denial or a limit, the executor stays usable and keeps what the step
// had assigned. Only an [*InternalError] loses its state.
//
// It does one thing at a time: a call made during another returns [ErrBusy].
// It holds no goroutine, so it needs no closing.
type Executor struct{ steps *vm.Executor }

// NewExecutor returns an executor that has r's policy, limits and tools, and no variables.
func (r *Runtime) NewExecutor() *Executor { return &Executor{r.engine.NewExecutor()} }

// Run runs a program as the next step. With an error, the result still has what
// was printed, the operations and the duration.
func (e *Executor) Run(ctx context.Context, program *Program, options Options) (Result, error) {
	return stepResultOf(e.steps.Run(ctx, program, (*vm.Options)(&options)))
}

// RunSource compiles source and runs it as the next step. The two share one limit of time.
func (e *Executor) RunSource(ctx context.Context, source string, options Options) (Result, error) {
	return stepResultOf(e.steps.RunSource(ctx, source, (*vm.Options)(&options)))
}

// Set makes a copy of value a global variable. If that does not fit in memory beside
// all that is kept, the error is a [*LimitError] and the variable stays as it was.
func (e *Executor) Set(ctx context.Context, name string, value any) error {
	return e.steps.Set(ctx, name, value)
}

// Get returns a copy of a global variable, as [Result.Value] has it, or [ErrUndefined].
func (e *Executor) Get(ctx context.Context, name string) (any, error) { return e.steps.Get(ctx, name) }

// ID returns what id(name) would in a script, or [ErrUndefined]. It stays the same while
// the steps change the variable's object in place, and changes when they bind another.
func (e *Executor) ID(ctx context.Context, name string) (int64, error) { return e.steps.ID(ctx, name) }

// Names returns the names of the global variables.
func (e *Executor) Names() ([]string, error) { return e.steps.Names() }

// AddTools offers the later steps more tools. Each replaces any tool or variable of its name.
// A variable that has kept a tool gets the new one too, unless that has other parameters.
// The runtime that made the executor does not change.
func (e *Executor) AddTools(tools ...Tool) error { return e.steps.ChangeTools(toolsOf(tools), nil) }

// RemoveTools takes tools from the later steps, by the names that [Runtime.ToolNames] gives.
// A call of one that a variable has kept is denied.
func (e *Executor) RemoveTools(names ...string) error { return e.steps.ChangeTools(nil, names) }

// Runtime returns a runtime with the tools and limits that the next step will have, for [Runtime.Stubs] and [Check].
func (e *Executor) Runtime() (*Runtime, error) { return runtimeOf(e.steps.Engine()) }

// Share gives the later steps this in place of [Config].Sharing. What they have already imported stays usable.
func (e *Executor) Share(sharing live.Sharing) error { return e.steps.Share(sharing) }

// SetLimits gives the later steps other limits. MaxMemory and MaxDepth bound what
// is kept from step to step, so they must stay those of the runtime.
func (e *Executor) SetLimits(limits Limits) error { return e.steps.SetLimits(limits) }

// Reset forgets all that the steps have left, and erases the files in memory, those from the host too.
// The tools stay, and so do their used quotas and what was written through to a mount.
func (e *Executor) Reset() error { return e.steps.Reset() }
