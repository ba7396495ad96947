package vm

import (
	"errors"
	"fmt"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/ucd"
	"github.com/capy/capy/vm/internal/host/tool"
	"github.com/capy/capy/vm/internal/object"
)

// Tool is a Go function that scripts can call. It runs on a goroutine of its
// own, and many runs may call it at once.
type Tool struct {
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
}

// Arguments are those of one call: struct{ Positional []any; Keywords Dict }.
type Arguments = tool.Arguments

func (t Tool) build() (object.Value, error) {
	if !isIdentifier(t.Name) {
		return object.Nil, fmt.Errorf("tool %q: the name is not a Python identifier", t.Name)
	}
	callable, err := tool.New(tool.Spec{
		Name: t.Name, Func: t.Func, Params: t.Params, Async: t.Async, Patient: t.Patient,
		Final: t.Final || t.Name == capability.FinalAnswer,
	})
	if err != nil {
		return object.Nil, fmt.Errorf("tool %s: %w", t.Name, err)
	}
	return callable, nil
}

func isIdentifier(name string) bool {
	for i, r := range name {
		if !ucd.IsXIDContinue(r) || i == 0 && r != '_' && !ucd.IsXIDStart(r) {
			return false
		}
	}
	return name != ""
}

func buildTools(tools []Tool) (map[string]object.Value, error) {
	callables := make(map[string]object.Value, len(tools))
	for _, t := range tools {
		if _, taken := callables[t.Name]; taken {
			return nil, fmt.Errorf("two tools are named %s", t.Name)
		}
		callable, err := t.build()
		if err != nil {
			return nil, err
		}
		callables[t.Name] = callable
	}
	return callables, nil
}

// classifyToolError returns the Python class that a tool's error asks for, and its message.
func classifyToolError(err error) (class, message string) {
	if e, ok := errors.AsType[*Exception](err); ok && e != nil {
		return e.Type, e.Message
	}
	return "", fmt.Sprint(err) // fmt survives an Error method that panics
}
