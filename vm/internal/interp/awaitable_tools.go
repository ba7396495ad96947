package interp

import "github.com/capy/capy/vm/internal/object"

// AsAwaitable returns v, unless it may be the result of a tool that can be awaited, from a call that the
// compiler could not tell would be. It then returns a coroutine that gives v. A callable is no such result.
func AsAwaitable(t *object.Thread, v value) (value, error) {
	options := &machineOf(t).runtime.options
	if len(options.AwaitedTools) == 0 || v.IsAwaitable() || v.IsCallable() {
		return v, nil
	}
	return options.Ready(t, v)
}
