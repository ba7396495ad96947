package capy

import (
	"fmt"

	"github.com/capy/capy/internal/bridge"
)

// Tool is a Go function that scripts can call. It runs on a goroutine of its
// own, and many runs may call it at once.
type Tool struct {
	// Name is what scripts call the tool. It must be a Python identifier.
	Name string
	// Func may take a context.Context first, which ends with the run, and may
	// return a value, an error or both. An error or a panic is a RuntimeError to
	// the script, unless the error is or wraps an [*Exception], whose Type says what it is.
	//
	// Its other parameters are one of:
	//   - typed parameters, which Params names; a variadic one takes the rest
	//   - one struct, whose fields are the parameters, by their json tags; a
	//     pointer and a field with omitempty are optional
	//   - one [Arguments], which takes any call as it was made
	Func any
	// Params names the parameters, so that they can be passed by keyword. "limit="
	// is optional, and "limit=10" has a default, written in JSON.
	Params []string
	// Custom lets a script rebind the name. Otherwise the tool is static.
	Custom bool
	// Async makes a call return an awaitable. Such calls overlap under asyncio.gather.
	Async bool
	// Final ends the run, with what Func returns as the final answer. It is
	// implied for a tool named final_answer.
	Final bool
	// Patient makes a run wait for a call past its time limit, though not past its context.
	// A run that gets a late answer has one more second, and can call only a final tool in it.
	Patient bool
	// Awaitable lets a script either call the tool plainly, or await the call. Calls whose results
	// can only be awaited overlap under asyncio.gather. Any other is made at once, and awaiting its value gives it.
	Awaitable bool
	// Description is the docstring in [Runtime.Stubs] and help. A struct's field is described by its jsonschema tag.
	Description string
	// Module, if set, puts the tool in a module of this name, which scripts may import under any policy.
	// To the policy, the audit and the approval, the tool is then "module.name".
	Module string
}

// ToolCall is a call that a script is about to make, for [Config.Approve].
type ToolCall struct {
	// Name is the tool's, after its module's if it has one.
	Name string
	// Arguments must not be changed. Each that a parameter takes is in Keywords, under its name.
	Arguments Arguments
	// Object is the one whose method is called, or nil for a tool.
	Object *Object
}

func callOf(name string, arguments bridge.Arguments) ToolCall {
	object, _ := arguments.Receiver.(*Object)
	return ToolCall{name, argumentsOf(arguments), object}
}

// Arguments are those of one call of a tool. Each is a copy, of one of the types that [Result.Value] lists.
type Arguments struct {
	// Positional holds the arguments that were given without a name.
	Positional []any
	// Keywords holds the named arguments, in the order of the call.
	Keywords Dict
}

// Raise returns the error with which a tool raises an exception of the named class.
// That may be a builtin one, one of capy's by its dotted name, or one in [Config].Sharing. Any other makes a subclass of Exception.
func Raise(class, format string, args ...any) error {
	return &Exception{Type: class, Message: fmt.Sprintf(format, args...)}
}
