package interp

import "github.com/capy/capy/vm/internal/object"

const privateModuleName = "_capy"

// privateModule is what embedded libraries need and Python cannot say. pylib/lib/_capy.pyi has its types.
var privateModule = object.NewModule(privateModuleName, func(b *object.ModuleBuilder) {
	var definition interface{ define(*object.ModuleBuilder) } = privateModuleDefinition{}
	definition.define(b)
})

// privateDef returns a module that is written in Go for embedded libraries alone, or nil.
func (m *Machine) privateDef(name string) *object.ModuleDef {
	switch name {
	case privateModuleName:
		return privateModule
	case "_files":
		return m.runtime.options.Files
	}
	return nil
}

// privateModuleDefinition breaks an initialisation cycle, as frameBuiltinsDefinition does.
type privateModuleDefinition struct{}

func (privateModuleDefinition) define(b *object.ModuleBuilder) {
	definePrivateInspection(b)
	definePrivateTracebacks(b)
	defineThreadSupport(b)
	defineTestSupport(b)
	b.Function("unsupported", "what, /", func(t *object.Thread, _ value, a []value) (value, error) {
		what, err := t.StrArg(a[0], "unsupported() argument")
		if err != nil {
			return object.Nil, err
		}
		return object.Nil, t.Unsupported(what.String())
	})
	b.Function("is_imported", "name, /", func(t *object.Thread, _ value, a []value) (value, error) {
		name := a[0].AsStr()
		return object.Bool(name != nil && (t.Imported(name.String()) != nil || machineOf(t).isScript(name.String()))), nil
	})
	definePrivateCallSites(b)
	definePrivateData(b)
	b.Function("finalize_unreachable", "", func(t *object.Thread, _ value, _ []value) (value, error) {
		m := machineOf(t)
		t.LiveBytes() // forgets dead classes
		if !m.Lifetimes.IsTracking() || !m.canFinalize() {
			return object.Int(0), nil
		}
		found, err := m.finalizeUnreachable()
		return object.Int(found), err
	})
}
