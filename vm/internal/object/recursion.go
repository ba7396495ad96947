package object

import (
	"fmt"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/vm/internal/meter"
)

// FirstRecursionLimit is what sys.getrecursionlimit returns until a script changes it.
const FirstRecursionLimit = 1000

// RecursionExceeded returns the RecursionError for passing the script's own limit.
func (t *Thread) RecursionExceeded() error {
	return t.newError(RecursionError, "maximum recursion depth exceeded")
}

// TooDeep returns the error for too much native recursion. A script that has
// raised its limit may be one that CPython finishes, so it is not told that it is wrong.
func (t *Thread) TooDeep() error {
	if t.Engine == nil || t.Engine.RecursionLimit() <= FirstRecursionLimit {
		return t.RecursionExceeded()
	}
	err := t.Limits().Exceeded(capability.Depth)
	err.Message = fmt.Sprintf("Builtins were nested deeper than capy's limit of %d levels", meter.MaxNativeDepth)
	err.Hint = "Go through deeply nested data with a loop or a function of your own."
	return t.Abort(err)
}

// Memo is a callable that remembers the results of another. The dispatch loop
// runs that one itself, so that recursion through a Memo takes no Go stack.
type Memo interface {
	Object
	// Wrapped returns the callable whose results are remembered.
	Wrapped() Value
	// Recall returns the result of an earlier call, or else Nil and a key for Remember.
	Recall(t *Thread, args []Value, keywords []*Str) (result, key Value, err error)
	Remember(t *Thread, key, result Value) error
}
