package capy

import (
	"fmt"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/bridge"
)

// Exception is a Python exception that no script caught. A tool returns one, with
// Type and Message, to choose what it raises.
type Exception struct {
	// Type is the bare name of the class, and Message is str(e), cut like output.
	Type, Message string
	// Hint suggests what a misspelt name was meant to be.
	Hint string
	// Line and Column are 1-based, in the innermost frame.
	Line, Column int
	// Traceback is the whole report, as Python prints it.
	Traceback string
	// Cause is the error of the tool that raised the exception, if one did.
	Cause error
}

func (e *Exception) Error() string {
	if e.Message == "" {
		return e.Type
	}
	return e.Type + ": " + e.Message
}

// Unwrap lets errors.Is find a tool's error.
func (e *Exception) Unwrap() error { return e.Cause }

// UnsupportedError reports that a run ended on something that CPython has and capy
// lacks: a module, a name or a feature. It says nothing about whether the program is right.
type UnsupportedError struct {
	// Name is what capy lacks, such as "module numpy" or "sys.settrace".
	Name string
	// Exception is what the script saw, and did not catch.
	Exception *Exception
}

func (e *UnsupportedError) Error() string { return e.Exception.Error() }

// Unwrap lets errors.As find the exception.
func (e *UnsupportedError) Unwrap() error { return e.Exception }

// SyntaxError is a fault in the source. Nothing ran.
type SyntaxError struct {
	// Type is the Python class: SyntaxError, IndentationError or TabError.
	Type, Message, Filename string
	// Lines and columns are 1-based, columns count characters, and the end is exclusive.
	Line, Column, EndLine, EndColumn int
	// Text is the line where the fault starts.
	Text string
	// Traceback is the whole report, as Python prints it.
	Traceback string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("%s: %s (%s, line %d)", e.Type, e.Message, e.Filename, e.Line)
}

// InputError reports an input that has no Python form, or a file that cannot be written. Nothing ran.
type InputError struct {
	// Name is the input's, or empty for a fault in Options.InputsJSON.
	Name    string
	Message string
}

func (e *InputError) Error() string {
	if e.Name == "" {
		return "inputs: " + e.Message
	}
	return "input " + e.Name + ": " + e.Message
}

// UnsavableError reports that an executor has something that cannot be saved. The executor is as it was.
type UnsavableError struct {
	// Variable is the global that leads to the value. It is empty if only a module does.
	Variable string
	// Path is the whole way to the value, such as jobs[2].rows, and Type is its class.
	Path, Type string
	Reason     string
	// Cause is the error of the [Codec], if that failed.
	Cause error
}

func (e *UnsavableError) Error() string {
	return "cannot save " + e.Path + ", of type " + e.Type + ": " + e.Reason
}

// Unwrap lets errors.Is find a codec's error.
func (e *UnsavableError) Unwrap() error { return e.Cause }

// StateError reports that a saved state is damaged, or needs a tool, a module or a mount that the executor lacks,
// or that its paused step could not be brought back to the pause.
type StateError struct {
	Reason string
	// Cause is the error of the [Codec], if that failed, or what ended the step.
	Cause error
}

func (e *StateError) Error() string { return "cannot restore the state: " + e.Reason }

// Unwrap lets errors.Is find a codec's error.
func (e *StateError) Unwrap() error { return e.Cause }

// InternalError reports a bug in capy, or a panic in the host's writer, clock or
// audit function. Other runs are not affected, but an executor loses its state.
type InternalError struct {
	Message string
	// Stack is that of the goroutine that panicked.
	Stack string
}

func (e *InternalError) Error() string { return "internal error: " + e.Message }

// Denial reports that the policy refused something. Its Hint says what to write instead.
// [capability.Denial] documents the fields.
type Denial = capability.Denial

// LimitError reports that a limit, or the context, ended a run.
// [capability.LimitError] documents the fields.
type LimitError = capability.LimitError

var (
	// ErrBusy is returned by an [Executor] that is in the middle of another call.
	ErrBusy = bridge.ErrBusy
	// ErrUndefined is returned by [Executor.Get] and [Executor.ID] for a name that has no value.
	ErrUndefined = bridge.ErrUndefined
)
