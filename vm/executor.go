package vm

import (
	"context"
	"slices"
	"sync"

	"github.com/capy/capy/vm/internal/interp"
	"github.com/capy/capy/vm/internal/object"
)

// Executor keeps variables, functions, classes and imports from step to step.
// Each step has the whole limit of time and operations, and the limit of memory
// covers all that is kept. After an error, a denial or a limit it stays usable,
// with what the step had assigned.
//
// It does one thing at a time: a call made during another returns [ErrBusy].
// It holds no goroutine, so it needs no closing.
type Executor struct {
	runtime *Runtime
	busy    sync.Mutex
	session *session // nil before the first step
}

// NewExecutor returns an executor with no variables.
func (r *Runtime) NewExecutor() *Executor { return &Executor{runtime: r} }

func (e *Executor) step(ctx context.Context, options *Options, work func(*session) error) (Result, error) {
	if !e.busy.TryLock() {
		return Result{}, ErrBusy
	}
	defer e.busy.Unlock()
	if e.session == nil || e.session.machine == nil {
		e.session = e.runtime.openSession()
	}
	return e.session.step(ctx, options, work)
}

// Run runs a program as the next step. With an error, the result still has what
// was printed, the operations and the duration.
func (e *Executor) Run(ctx context.Context, program *Program, options Options) (Result, error) {
	return e.step(ctx, &options, func(s *session) error { return s.run(program) })
}

// RunSource compiles source and runs it as the next step, within one budget. The
// step's constants count towards the memory limit for as long as they are kept.
func (e *Executor) RunSource(ctx context.Context, source string, options Options) (Result, error) {
	return e.step(ctx, &options, func(s *session) error {
		program, err := s.compile(source, nil, (*interp.Machine).LoadPrivate)
		if err != nil {
			return err
		}
		return s.run(&program)
	})
}

// Set makes a copy of value a global variable.
func (e *Executor) Set(ctx context.Context, name string, value any) error {
	_, err := e.step(ctx, &Options{}, func(s *session) error { return s.setInput(name, value) })
	return err
}

// Get returns a copy of a global variable, as [Result.Value] has it, or [ErrUndefined].
func (e *Executor) Get(ctx context.Context, name string) (any, error) {
	result, err := e.step(ctx, &Options{}, func(s *session) error {
		m := s.machine
		if !slices.Contains(m.GlobalNames(), name) { // Global would find a builtin
			return ErrUndefined
		}
		return s.handOver(m.Hold(m.Global(object.Intern(name))))
	})
	return result.Value, err
}

// Names returns the names of the global variables.
func (e *Executor) Names() (names []string, err error) {
	_, err = e.step(context.Background(), &Options{}, func(s *session) error {
		names = s.machine.GlobalNames()
		return nil
	})
	return names, err
}

// AddTools offers the later steps more tools. Each replaces any tool or variable of its name.
func (e *Executor) AddTools(tools ...Tool) error {
	if !e.busy.TryLock() {
		return ErrBusy
	}
	defer e.busy.Unlock()
	runtime, err := e.runtime.withTools(tools)
	if err != nil {
		return err
	}
	e.runtime = runtime
	if s := e.session; s != nil && s.machine != nil {
		names := make([]string, len(tools))
		for i, tool := range tools {
			names[i] = tool.Name
		}
		s.runtime = runtime
		s.machine.AddTools(runtime.machines, names)
	}
	return nil
}

// Reset forgets all that the steps have left. The tools stay.
func (e *Executor) Reset() error {
	if !e.busy.TryLock() {
		return ErrBusy
	}
	defer e.busy.Unlock()
	if e.session != nil {
		e.session.close()
		e.session = nil
	}
	return nil
}
