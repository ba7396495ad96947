package interp

import "github.com/capy/capy/vm/internal/object"

// mainModule is the script's globals as a library imports them, to find its tests or to patch a name.
type mainModule struct {
	object.Header
	m    *Machine
	name value
}

var importedName = object.Intern("solution")

// NameAsImported gives the script a __name__ other than "__main__", by which it can be imported too.
func (m *Machine) NameAsImported() error {
	m.isImported = true
	return m.SetGlobal(nameName.String(), importedName.Value())
}

// isScript reports whether a module's name stands for the script's own globals.
func (m *Machine) isScript(name string) bool {
	return name == object.MainModuleName.String() || m.isImported && name == importedName.String() && m.findSource(name) == nil
}

func (*mainModule) Type() *object.Type { return object.ObjectType }

func (*mainModule) Walk(*object.Walker) {}

func (main *mainModule) Member(name *object.Str) (value, error) {
	if name.Equal(nameName) {
		return main.name, nil
	}
	if main.m.IsTesting() {
		if own := main.m.test.lookUp(name); own != nil {
			return own.value, nil
		}
		if v := main.m.globals.bound(name); !v.IsNil() && main.m.test.hidesFromLoader(name.String(), v) {
			return object.Nil, nil
		}
	}
	return main.m.globals.bound(name), nil
}

func (main *mainModule) isHidden(name *object.Str) bool {
	v, _ := main.Member(name) // it never fails
	return v.IsNil()
}

func (main *mainModule) Assign(name *object.Str, v value) error {
	m := main.m
	g, err := m.storeShared(&m.globals, name, v)
	if err == nil && m.IsTesting() {
		m.test.bind(name, v, g)
	}
	return err
}

func (main *mainModule) Names() (names []*object.Str) {
	for _, name := range main.m.GlobalNames() {
		main.m.Spend(8)
		if text := object.NewName(name); !main.isHidden(text) {
			names = append(names, text)
		}
	}
	return names
}
