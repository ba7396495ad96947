package capy

import (
	"fmt"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/vm"
)

// Running programs.
type (
	// Config describes a Runtime. The zero value has the default policy and limits.
	Config = vm.Config
	// Runtime compiles and runs programs, and makes executors.
	Runtime = vm.Runtime
	// Program is compiled once and run many times, concurrently.
	Program = vm.Program
	// Executor keeps variables, functions, classes and imports from step to step.
	Executor = vm.Executor
	// Options are the inputs, streams, clock and seed of one run or step.
	Options = vm.Options
	// Result is the value and output of a run or step.
	Result = vm.Result
	// Grading is what a run shows of whether a program has earned its outcome.
	Grading = vm.Grading
	// ValueForm chooses how a run's value is handed over.
	ValueForm = vm.ValueForm
	// Tool is a Go function that scripts can call.
	Tool = vm.Tool
	// Arguments are those of one call of a tool.
	Arguments = vm.Arguments
	// Event is a tool call, an import or a denial.
	Event = vm.Event
	// EventKind is the kind of an Event.
	EventKind = vm.EventKind
)

// The forms of a run's value.
const (
	GoValue   = vm.GoValue
	JSONValue = vm.JSONValue
	NoValue   = vm.NoValue
)

// The kinds of event.
const (
	ToolCalled = vm.ToolCalled
	Imported   = vm.Imported
	Denied     = vm.Denied
)

// HasModule reports whether capy has a module of this dotted name, authorised or not.
func HasModule(name string) bool { return capability.HasModule(name) }

// What programs may do.
type (
	// Rules is the editable description of a Policy.
	Rules = capability.Rules
	// Policy answers what a program may do.
	Policy = capability.Policy
	// Limits bounds one run or step.
	Limits = capability.Limits
)

// NewPolicy returns the policy that rules describes.
func NewPolicy(rules Rules) *Policy { return capability.NewPolicy(rules) }

// DefaultRules authorises every built-in module.
func DefaultRules() Rules { return capability.DefaultRules() }

// DefaultLimits returns the limits that apply when the host sets none.
func DefaultLimits() Limits { return capability.DefaultLimits() }

// SmolagentsRules matches the defaults of smolagents' local executor.
func SmolagentsRules() Rules { return capability.SmolagentsRules() }

// SmolagentsLimits is DefaultLimits with smolagents' cap on printed output.
func SmolagentsLimits() Limits { return capability.SmolagentsLimits() }

// The errors of a run.
type (
	// SyntaxError is a fault in the source.
	SyntaxError = vm.SyntaxError
	// Exception is a Python exception that no script caught.
	Exception = vm.Exception
	// UnsupportedError reports that a run ended on something that capy lacks.
	UnsupportedError = vm.UnsupportedError
	// Denial reports that the policy refused something.
	Denial = capability.Denial
	// LimitError reports that a limit, or the context, ended a run.
	LimitError = capability.LimitError
	// InputError reports an input that has no Python form.
	InputError = vm.InputError
	// InternalError reports a bug in capy.
	InternalError = vm.InternalError
)

// The errors of an Executor.
var (
	ErrBusy      = vm.ErrBusy
	ErrUndefined = vm.ErrUndefined
)

// Raise returns the error with which a tool raises an exception of the named class.
// A name that is not a builtin class's makes a subclass of Exception.
func Raise(class, format string, args ...any) error {
	return &Exception{Type: class, Message: fmt.Sprintf(format, args...)}
}

// The Python values that Go has no type for.
type (
	// Dict is a dict, in order.
	Dict = vm.Dict
	// Item is an entry of a Dict.
	Item = vm.Item
	// Tuple is a tuple.
	Tuple = vm.Tuple
	// Set is a set.
	Set = vm.Set
	// FrozenSet is a frozenset.
	FrozenSet = vm.FrozenSet
	// Decimal is a decimal.Decimal, as its text.
	Decimal = vm.Decimal
	// Date is a datetime.date.
	Date = vm.Date
	// NaiveTime is a datetime.datetime without a zone.
	NaiveTime = vm.NaiveTime
	// TimeOfDay is a datetime.time.
	TimeOfDay = vm.TimeOfDay
	// Opaque stands for a script's object that cannot be copied.
	Opaque = vm.Opaque
	// Object is a host's object, which crosses by reference.
	Object = vm.Object
	// ObjectConfig describes an Object.
	ObjectConfig = vm.ObjectConfig
)

// NewObject returns an object that shows a script only the members listed.
func NewObject(config ObjectConfig) (*Object, error) { return vm.NewObject(config) }

// Decode stores a value that came from a script in what target points at.
func Decode(value, target any) error { return vm.Decode(value, target) }
