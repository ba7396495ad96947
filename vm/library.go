package vm

import (
	"errors"

	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/interp"
	"github.com/capy/capy/vm/internal/object"
)

// compileLibrary compiles a module that is written in Python. All runs share the result, so no run's policy or limits shape it.
func (r *Runtime) compileLibrary(t *object.Thread, source *interp.Source) (*opcodes.Program, error) {
	if r.compiler == nil {
		return nil, t.Unsupported("importing " + source.Name + " on a runtime without a compiler")
	}
	code, err := r.compiler(Source{Filename: source.Filename, Text: source.Text, Poll: t.CheckClock})
	if fault, ok := errors.AsType[*SyntaxError](err); ok {
		return nil, fault.exception(t)
	} else if err != nil {
		return nil, t.Abort(err)
	}
	return code, nil
}
