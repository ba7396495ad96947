package vm

import (
	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/interp"
	"github.com/capy/capy/vm/internal/object"
)

// compileLibrary compiles a module that is written in Python. All runs share the result, so no run's policy or limits shape it.
func (r *Engine) compileLibrary(t *object.Thread, source *interp.Source) (*opcodes.Program, error) {
	code, err := r.kit.Compile(bridge.Source{Filename: source.Filename, Text: source.Text, Limits: &capability.Limits{}, Poll: t.CheckClock})
	if fault, ok := err.(*bridge.Fault); ok {
		return nil, syntaxException(t, fault)
	} else if err != nil {
		return nil, t.Abort(err)
	}
	return code, nil
}
