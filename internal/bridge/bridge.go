// Package bridge holds the terms on which package capy drives package vm.
//
// Package capy declares the types that a host sees, and it imports vm, so the VM cannot
// name them. It hands the VM a [Kit] instead, which makes values of those types and reads
// them, and which compiles. A kit only changes the type of what it is given: it copies no items.
//
// What needs to know only Go's side of a value is here too: the fields of a struct, the
// Python name for a Go type, and storing a script's value in a typed variable. Nothing here
// may know a Python object.
package bridge

import (
	"context"
	"errors"
	"io/fs"
	"time"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/live"
)

// Kit is what the VM needs from package capy. It has no state.
type Kit interface {
	// Make returns the host's form of v.
	Make(v Value) any
	// Read is the inverse of Make. For a value of any other type, the Kind is empty.
	Read(v any) Value
	// Arguments returns a capy.Arguments.
	Arguments(Arguments) any
	// Error returns the host's form of a fault.
	Error(*Fault) error
	// Classify returns the Python class that a tool's error asks for, or "", and its message.
	Classify(err error) (class, message string)
	// Compile fails with a *Fault, a denial, a limit, or what Poll returned.
	Compile(Source) (*opcodes.Program, error)
}

// Config is capy.Config, with the kit.
type Config struct {
	Kit             Kit
	Policy          *capability.Policy
	Limits          *capability.Limits
	Tools           []Tool
	Audit           func(context.Context, Event)
	Approve         Approve
	PatientApproval bool
	PythonPath      []fs.FS
	Mounts          []capability.Mount
	Sharing         live.Sharing
}

// Approve is asked about each call of a tool, and refuses it with an error.
type Approve func(ctx context.Context, name string, arguments Arguments) error

// Tool converts from capy.Tool, which documents the fields.
type Tool struct {
	Name                          string
	Func                          any
	Params                        []string
	Custom, Async, Final, Patient bool
	Awaitable                     bool
	Description, Module           string
}

// Codec is a capy.Codec, whose objects are each a *capy.Object.
type Codec interface {
	Encode(ctx context.Context, object any) ([]byte, error)
	Decode(ctx context.Context, data []byte) (any, error)
}

// Arguments are those of one call of a tool.
type Arguments struct {
	Positional []any
	Keywords   Pairs
	// Receiver is the *capy.Object whose method is called, or nil.
	Receiver any
}

// Event is a capy.Event.
type Event struct {
	Kind, Name, Mode string
	Arguments        Arguments
	Denial           *capability.Denial
	Call             int64
	Result           any
	Err              error
	Duration         time.Duration
}

// The kinds of event.
const ToolCalled, ToolReturned, Imported, Opened, Operated, Denied = "tool", "outcome", "import", "open", "operation", "denial"

// Source is a request to compile.
type Source struct {
	Filename, Text string
	Mode           opcodes.Mode
	Policy         *capability.Policy
	Limits         *capability.Limits
	// TopLevelAwait and AwaitableTools are the compiler's options.
	TopLevelAwait, AwaitableTools bool
	// Poll must be called now and then in a long compilation, which ends if it fails.
	Poll func() error
	// Memory, if set, may hold the result.
	Memory *Memory
}

// Memory is a program that the compiler made and that nothing uses any more. Compiling
// into it saves most of the allocations of a short program that runs once.
type Memory opcodes.Program

// Fault is an error on its way to the host, with the fields of all the types that it may become.
type Fault struct {
	Kind FaultKind
	// Name is that of the input, or of what capy lacks. Text is a line of source, or Go's stack.
	Type, Message, Name, Hint, Filename, Text, Traceback string
	Line, Column, EndLine, EndColumn                     int
	Cause                                                error
}

func (f *Fault) Error() string { return f.Message }

// FaultKind says which of package capy's errors a Fault becomes.
type FaultKind uint8

// The kinds of fault.
const (
	Exception FaultKind = iota
	UnsupportedError
	SyntaxError
	InputError
	InternalError
	// UnsavableError has the variable in Name, and the path in Text.
	UnsavableError
	StateError
	PauseError
)

// The errors of an executor.
var (
	ErrBusy      = errors.New("the executor is busy")
	ErrUndefined = errors.New("the name is not defined")
)
