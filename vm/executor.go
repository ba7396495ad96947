package vm

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/vm/internal/host/tool"
	"github.com/capy/capy/vm/internal/interp"
	"github.com/capy/capy/vm/internal/object"
)

// Executor is the inside of a capy.Executor, which documents it. It does one thing at a time.
type Executor struct {
	runtime *Engine
	busy    sync.Mutex
	session *session // nil before the first step
	// usage outlasts the session, so that nothing a script can bring about renews a quota.
	usage tool.Usage
	// pausing is nil unless the host allows pauses.
	pausing *pausing
}

// NewExecutor returns an executor with no variables.
func (r *Engine) NewExecutor() *Executor { return &Executor{runtime: r} }

func (e *Executor) step(ctx context.Context, options *Options, work func(*session) error) (Result, error) {
	if !e.busy.TryLock() {
		return Result{}, bridge.ErrBusy
	}
	defer e.busy.Unlock()
	return e.stepHeld(ctx, options, work)
}

// stepHeld is step for a caller that holds the lock.
func (e *Executor) stepHeld(ctx context.Context, options *Options, work func(*session) error) (result Result, err error) {
	if e.takeImage(); e.paused() != nil {
		return Result{}, bridge.ErrPaused
	}
	if e.session == nil || e.session.machine == nil {
		e.session = e.runtime.openSession(&e.usage)
	}
	err = e.session.step(ctx, options, &result, work)
	return result, err
}

// Run runs a program as the next step. With an error, the result still has what
// was printed, the operations and the duration.
func (e *Executor) Run(ctx context.Context, program *Program, options *Options) (Result, error) {
	return e.run(ctx, options, func(s *session) (*Program, error) { return s.adopt(program) })
}

// RunSource compiles source and runs it as the next step, within one budget.
func (e *Executor) RunSource(ctx context.Context, source string, options *Options) (Result, error) {
	return e.run(ctx, options, func(s *session) (*Program, error) { return s.compileStep(source) })
}

func (e *Executor) run(ctx context.Context, options *Options, load func(*session) (*Program, error)) (Result, error) {
	if !e.busy.TryLock() {
		return Result{}, bridge.ErrBusy
	}
	defer e.busy.Unlock()
	if e.pausing != nil {
		return e.runPausably(ctx, options, load)
	}
	return e.stepHeld(ctx, options, func(s *session) error {
		program, err := load(s)
		if err != nil {
			return err
		}
		return s.runStep(program)
	})
}

func (s *session) compileStep(source string) (*Program, error) {
	program, err := s.compile(source, nil, (*interp.Machine).LoadPrivate)
	return &program, err
}

func (s *session) runStep(program *Program) (err error) {
	if s.options.Then, err = s.adopt(s.options.Then); err != nil {
		return err
	}
	return s.run(program)
}

// adopt loads a program, which may be nil, again for this session alone. Shared
// constants count towards no limit, and an executor can keep them after the host has let go.
func (s *session) adopt(program *Program) (*Program, error) {
	if program == nil {
		return nil, nil
	}
	loaded, err := s.machine.LoadPrivate(program.code)
	if err != nil {
		return nil, cmp.Or(s.machine.Aborted(), internalError(err))
	}
	return &Program{program.code, loaded}, nil
}

// Set makes a copy of value a global variable. If that does not fit in memory
// beside all that is kept, the variable stays as it was.
func (e *Executor) Set(ctx context.Context, name string, value any) error {
	_, err := e.step(ctx, &Options{}, func(s *session) error { return s.setInput(name, value) })
	return err
}

// Get returns a copy of a global variable, as [Result.Value] has it, or ErrUndefined.
func (e *Executor) Get(ctx context.Context, name string) (any, error) {
	result, err := e.withVariable(ctx, name, (*session).handOver)
	return result.Value, err
}

// ID returns id(name), or ErrUndefined. It stays the same while the steps
// change the variable's object in place, and changes when they bind another.
func (e *Executor) ID(ctx context.Context, name string) (id int64, err error) {
	_, err = e.withVariable(ctx, name, func(s *session, value object.Value) error {
		id = s.machine.ID(value)
		return nil
	})
	return id, err
}

func (e *Executor) withVariable(ctx context.Context, name string, work func(*session, object.Value) error) (Result, error) {
	return e.step(ctx, &Options{}, func(s *session) error {
		m := s.machine
		if !slices.Contains(m.GlobalNames(), name) { // Global would find a builtin
			return bridge.ErrUndefined
		}
		return work(s, m.Hold(m.Global(object.Intern(name))))
	})
}

// Names returns the names of the global variables.
func (e *Executor) Names() (names []string, err error) {
	_, err = e.step(context.Background(), &Options{}, func(s *session) error {
		names = s.machine.GlobalNames()
		return nil
	})
	return names, err
}

// ChangeTools offers the later steps more tools, and fewer. Each added one replaces any tool or variable of its name.
func (e *Executor) ChangeTools(added []bridge.Tool, removed []string) error {
	if !e.busy.TryLock() {
		return bridge.ErrBusy
	}
	defer e.busy.Unlock()
	runtime, err := e.runtime.withTools(added, removed)
	if err != nil {
		return err
	}
	var names []string
	for _, t := range added {
		if _, isOffered := runtime.tools.Globals[t.Name]; isOffered && t.Module == "" {
			names = append(names, t.Name)
		}
	}
	for _, name := range removed {
		if _, wasOffered := e.runtime.tools.Globals[name]; wasOffered {
			names = append(names, name)
		}
	}
	e.moveTo(runtime, names)
	return e.updateModules(added)
}

// updateModules puts added tools in the modules that the steps have imported already.
func (e *Executor) updateModules(added []bridge.Tool) error {
	if e.session == nil || e.session.machine == nil {
		return nil
	}
	for _, t := range added {
		m, name, def := e.session.machine, object.Intern(t.Name), e.runtime.tools.Modules[t.Module]
		if module := m.Imported(t.Module); module != nil && def != nil && !def.Shared(name).IsNil() {
			if err := m.SetTrustedAttr(object.Ref(module), name, def.Shared(name)); err != nil {
				return err
			}
		}
	}
	return nil
}

// Engine returns that of the next step.
func (e *Executor) Engine() (*Engine, error) {
	if !e.busy.TryLock() {
		return nil, bridge.ErrBusy
	}
	defer e.busy.Unlock()
	return e.runtime, nil
}

// SetLimits gives the later steps other limits. MaxMemory and MaxDepth bound what
// is kept from step to step, and must be those of the runtime.
func (e *Executor) SetLimits(limits capability.Limits) error {
	if !e.busy.TryLock() {
		return bridge.ErrBusy
	}
	defer e.busy.Unlock()
	runtime, err := e.runtime.With(e.runtime.policy, limits)
	if err != nil {
		return err
	}
	if old := e.runtime.limits; runtime.limits.MaxMemory != old.MaxMemory || runtime.limits.MaxDepth != old.MaxDepth {
		return errors.New("an executor's limits of memory and depth cannot change")
	}
	e.moveTo(runtime, nil)
	return nil
}

func (e *Executor) moveTo(runtime *Engine, newTools []string) {
	e.runtime = runtime
	e.takeImage()
	if s := e.session; s != nil && s.machine != nil {
		s.runtime = runtime
		s.machine.MoveTo(runtime.machines, newTools)
	}
}

// Reset forgets all that the steps have left. The tools stay.
func (e *Executor) Reset() error {
	if !e.busy.TryLock() {
		return bridge.ErrBusy
	}
	defer e.busy.Unlock()
	e.dropPaused(context.Background())
	if e.dropSession(); e.pausing != nil {
		e.pausing = &pausing{codec: e.pausing.codec}
	}
	return nil
}

func (e *Executor) dropSession() {
	if e.session != nil {
		e.session.close()
		e.session = nil
	}
}
