package interp

import (
	"strings"

	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/object"
)

// Only a script's own import statements give the host's modules. A library still gets capy's.

func (m *Machine) importFromHost(name string, mode opcodes.ImportMode) (value, error) {
	if m.Host.OnImport != nil {
		m.Host.OnImport(name)
	}
	module, err := m.Host.Shared.Import(&m.Thread, name)
	if top, _, isDotted := strings.Cut(name, "."); isDotted && mode == opcodes.ImportTop && err == nil {
		return m.Host.Shared.Import(&m.Thread, top)
	}
	return module, err
}

func (m *Machine) isFromHost(module value) bool {
	return m.Host.Shared != nil && module.Type().Has(object.StandsIn)
}

func (m *Machine) importHostMember(module value, name *object.Str) (value, error) {
	if err := m.Gate(name); err != nil {
		return object.Nil, err
	}
	return m.Host.Shared.ImportFrom(&m.Thread, module, name.String())
}

func (m *Machine) importHostMembers(f *frame, module value) error {
	members, err := m.Host.Shared.ImportFrom(&m.Thread, module, "*")
	if err != nil {
		return err
	} else if members.ExactDict() == nil {
		return m.TypeErrorf("the host gave a %s for the members of a module", members.TypeName())
	}
	for key, member := range members.ExactDict().All() {
		if name := key.ExactStr(); name != nil && !name.IsDunder() && err == nil {
			err = m.storeImported(f, name, member)
		}
	}
	return err
}
