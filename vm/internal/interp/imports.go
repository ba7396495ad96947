package interp

import (
	"strings"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/algo/cpython"
	"github.com/capy/capy/vm/internal/object"
)

func (m *Machine) importModule(name string, mode opcodes.ImportMode) (value, error) {
	if strings.HasPrefix(name, ".") {
		return object.Nil, m.Errorf(object.ImportError, "attempted relative import with no known parent package")
	}
	if !m.Config.Policy.AllowsImport(name) {
		return object.Nil, m.refuseImport(name, mode)
	}
	module, err := m.Import(name)
	if err != nil {
		return object.Nil, err
	}
	if m.Host.OnImport != nil {
		m.Host.OnImport(name)
	}
	if top, _, isDotted := strings.Cut(name, "."); isDotted && mode == opcodes.ImportTop {
		return m.Import(top)
	}
	return module, nil
}

// refuseImport returns a denial as an ImportError, so that a script can fall back.
func (m *Machine) refuseImport(name string, mode opcodes.ImportMode) error {
	act := capability.ImportModule
	if mode == opcodes.ImportSource {
		act = capability.ImportFromModule
	}
	denial := m.Config.Policy.Refuse(act, name)
	if m.Config.FindModule(name) != nil {
		m.NoteGap("module " + denial.Name + ", which the policy refuses")
	} else if gap := m.AbsentModule(name); gap != "" {
		m.NoteGap(gap)
	}
	if m.Host.OnImportDenied != nil {
		m.Host.OnImportDenied(denial)
	}
	m.Spend(200)
	e := m.NewException(object.ModuleNotFoundError, m.NewStr(denial.Message))
	e.Name, e.Denial = m.NewStr(name), denial
	return e
}

func (m *Machine) importFrom(source value, name *object.Str) (value, error) {
	module, ok := source.Object().(*object.Module)
	if !ok {
		return object.Nil, m.malformed("importing from what is not a module")
	}
	if module.IsSubmodule(&m.Thread, name) {
		return m.importModule(module.Name()+"."+name.String(), opcodes.ImportLeaf)
	}
	found, err := m.FindAttr(source, name)
	if !found.IsNil() || err != nil {
		return found, err
	}
	e := m.NewException(object.ImportError, m.NewStr("cannot import name '"+name.String()+"' from '"+module.Name()+"' (unknown location)"))
	e.Name, e.Subject = m.NewStr(module.Name()), source
	e.SetField(&m.Thread, object.ImportErrorNameFrom, name.Value())
	if cpython.HasSubmodule(module.Name(), name.String()) {
		return object.Nil, m.Lacking("module "+module.Name()+"."+name.String(), e)
	}
	return object.Nil, m.Lacking(object.AbsentAttribute(source, name), e)
}

var nameAll = object.Intern("__all__")

func (m *Machine) importStar(f *frame, source value) error {
	module, ok := source.Object().(*object.Module)
	if !ok {
		return m.malformed("importing from what is not a module")
	}
	bind := func(name *object.Str) error {
		if strings.HasPrefix(name.String(), "_") || module.IsSubmodule(&m.Thread, name) {
			return nil
		}
		member, err := m.GetAttr(source, name)
		if err != nil {
			return err
		}
		if f.function.code.direct > 0 && !f.slots.at(0).IsNil() {
			return m.storeName(f, *f.slots.at(0), name, member)
		}
		_, err = m.store(f.unit.namespace, name, member)
		return err
	}
	listed, err := m.FindTrustedAttr(source, nameAll)
	if err != nil {
		return err
	}
	names := module.Names()
	if tuple := listed.AsTuple(); tuple != nil {
		names = names[:0]
		for _, item := range tuple.Items() {
			if name := item.AsStr(); name != nil {
				names = append(names, name)
			}
		}
	}
	for _, name := range names {
		if err := bind(name); err != nil {
			return err
		}
	}
	return m.Tick(32 * len(names))
}
