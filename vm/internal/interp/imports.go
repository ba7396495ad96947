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
	if m.Host.Shared != nil && m.Host.Shared.HasModule(name) {
		return m.importFromHost(name, mode)
	}
	if m.isPrivate(name) {
		return object.Nil, m.ModuleNotFound(name)
	}
	module, err := m.Import(name)
	if err != nil {
		return object.Nil, err
	}
	if m.Host.OnImport != nil {
		m.Host.OnImport(name)
	}
	return m.boundByImport(module, name, mode)
}

// boundByImport returns what an import of a module gives: itself, or its top-level package.
func (m *Machine) boundByImport(module value, name string, mode opcodes.ImportMode) (value, error) {
	if top, _, isDotted := strings.Cut(name, "."); isDotted && mode == opcodes.ImportTop {
		return m.Import(top)
	}
	return module, nil
}

// importModule runs a library's import statement, which needs no grant.
func (l *library) importModule(name string, mode opcodes.ImportMode) (module value, err error) {
	m := l.m
	if strings.HasPrefix(name, ".") && l.packageName() == "" {
		return m.importModule(name, mode)
	} else if strings.HasPrefix(name, ".") {
		if name, err = l.resolve(name); err != nil {
			return object.Nil, err
		}
	}
	if def := m.privateDef(name); def != nil && !l.source.IsEmbedded {
		return object.Nil, m.ModuleNotFound(name)
	} else if def != nil && m.Imported(name) == nil {
		return m.ImportDef(def), nil
	}
	if module, err = m.Import(name); err != nil {
		return object.Nil, err
	}
	return m.boundByImport(module, name, mode)
}

// refuseImport returns a denial as an ImportError, so that a script can fall back.
func (m *Machine) refuseImport(name string, mode opcodes.ImportMode) error {
	act := capability.ImportModule
	if mode == opcodes.ImportSource {
		act = capability.ImportFromModule
	}
	denial := m.Config.Policy.Refuse(act, name)
	if m.NoteUnimported(denial.Name); m.HasModule(name) {
		m.NoteGap("module " + denial.Name + ", which the policy refuses")
	} else if gap := m.AbsentModule(name); gap != "" {
		m.NoteGap(gap)
	}
	if m.Host.OnImportDenied != nil {
		m.Host.OnImportDenied(denial)
	}
	m.Spend(200)
	e := m.NewException(object.ModuleNotFoundError, m.NewStr(denial.Message))
	e.Name, e.Obstacle = m.NewStr(name), &object.Obstacle{Denial: denial}
	return e
}

func (m *Machine) importFrom(f *frame, source value, name *object.Str) (value, error) {
	if m.isFromHost(source) {
		return m.importHostMember(source, name)
	}
	module, ok := source.Object().(*object.Module)
	if !ok {
		return object.Nil, m.malformed("importing from what is not a module")
	}
	if l := f.unit.namespace.library; l != nil && m.namesSubmodule(module, name) {
		return l.importModule(module.Name()+"."+name.String(), opcodes.ImportLeaf)
	} else if m.namesSubmodule(module, name) {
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

// namesSubmodule is false where a package has bound a submodule's name to something else, as with unittest.main.
func (m *Machine) namesSubmodule(module *object.Module, name *object.Str) bool {
	l := libraryOf(object.Ref(module))
	if l == nil {
		return module.IsSubmodule(&m.Thread, name)
	}
	bound := l.globals.bound(name)
	return (bound.IsNil() || bound.Kind() == object.KindModule) && m.findSource(module.Name()+"."+name.String()) != nil
}

var nameAll = object.Intern("__all__")

func (m *Machine) importStar(f *frame, source value) error {
	if m.isFromHost(source) {
		return m.importHostMembers(f, source)
	}
	module, ok := source.Object().(*object.Module)
	if !ok {
		return m.malformed("importing from what is not a module")
	}
	isListed := false // by the __all__ of a library
	isBuiltins := module.Name() == "builtins"
	// bind looks the member up if it is given Nil.
	bind := func(name *object.Str, member value) (err error) {
		isSubmodule := member.IsNil() && m.namesSubmodule(module, name)
		if name.IsDunder() || !isListed && (strings.HasPrefix(name.String(), "_") || isSubmodule) ||
			isBuiltins && m.runtime.isTool(name) {
			return nil
		}
		if isSubmodule {
			member, err = m.importFrom(f, source, name)
		} else if member.IsNil() {
			member, err = m.GetAttr(source, name)
		}
		if err != nil {
			return err
		}
		if l := f.unit.namespace.library; l != nil && !l.isKin(module) {
			l.hide(name)
		}
		return m.storeImported(f, name, member)
	}
	if exports := module.Exports(); exports != nil {
		isPostponed := m.postponeStar(f, module, exports)
		for _, export := range exports {
			if isPostponed && !export.Value.IsNil() {
				continue
			}
			if err := bind(export.Name, export.Value); err != nil {
				return err
			}
		}
		return m.Tick(32 * len(exports))
	}
	listed, err := m.FindTrustedAttr(source, nameAll)
	if err != nil {
		return err
	}
	names := namesIn(listed)
	if isListed = !listed.IsNil() && module.Body() != nil; listed.IsNil() {
		names = module.Names()
	}
	for _, name := range names {
		if err := bind(name, object.Nil); err != nil {
			return err
		}
	}
	return m.Tick(32 * len(names))
}

// storeImported binds one of the names of an import *.
func (m *Machine) storeImported(f *frame, name *object.Str, member value) error {
	if f.function.code.direct > 0 && !f.slots.at(0).IsNil() {
		return m.storeName(f, *f.slots.at(0), name, member)
	}
	_, err := m.store(f.unit.namespace, name, member)
	return err
}
