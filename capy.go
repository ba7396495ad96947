// Package capy runs untrusted Python 3.14 inside a Go process.
//
// A [Runtime] is a policy, limits and tools, which any number of goroutines may
// share. It runs source, or a [Program] that was compiled once, with fresh state
// each time; an [Executor] keeps state from step to step. Values cross by copy.
//
// The error of a run is a [*SyntaxError], an [*Exception], a [*Denial], a
// [*LimitError], an [*UnsupportedError], an [*InputError] or an [*InternalError].
//
// The types are those of packages vm and capability, which document their fields and methods.
package capy

import (
	"context"

	"github.com/capy/capy/compiler"
	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm"
)

// New returns a runtime, or says what is wrong with a tool or a limit.
func New(config Config) (*Runtime, error) { return vm.New(config, compile) }

func compile(source vm.Source) (*opcodes.Program, error) {
	code, err := compiler.Compile(source.Text, compilerOptions(source))
	return code, publicError(err)
}

func compilerOptions(source vm.Source) compiler.Options {
	return compiler.Options{
		Filename: source.Filename, Policy: source.Policy, MaxSource: source.MaxSize, MaxMemory: source.MaxMemory,
		Mode: compiler.Mode(source.Mode), Poll: source.Poll, Spare: source.Spare,
	}
}

// Check lists, in source order and without running anything, all that the source
// shows the runtime's policy would refuse, and each import of a module that capy lacks.
// An error is a [*SyntaxError] or a [*LimitError].
func Check(ctx context.Context, runtime *Runtime, filename, source string) ([]*Denial, error) {
	var denials []*Denial
	limits := runtime.Limits()
	// A runtime whose compiler only checks gives the same limits and errors as a run.
	checker, err := vm.New(Config{Policy: runtime.Policy(), Limits: &limits}, func(source vm.Source) (*opcodes.Program, error) {
		var err error
		if denials, err = compiler.Check(source.Text, compilerOptions(source)); err != nil {
			return nil, publicError(err)
		}
		return compiler.Compile("", compiler.Options{})
	})
	if err == nil {
		_, err = checker.Compile(ctx, filename, source)
	}
	return denials, err
}

func publicError(err error) error {
	e, ok := err.(*compiler.SyntaxError)
	if !ok {
		return err
	}
	return &SyntaxError{
		Type: e.Type, Message: e.Message, Filename: e.Filename, Text: e.Text,
		Line: e.Line, Column: e.Column, EndLine: e.EndLine, EndColumn: e.EndColumn,
	}
}
