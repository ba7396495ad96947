package object

import (
	"slices"
	"strings"
)

// Export is a name that "from module import *" binds.
type Export struct {
	Name *Str
	// Value is Nil for a member that must be read through the run's module.
	Value Value
}

// Exports returns the public members in the order of their names. It returns nil unless
// they are the same in every run, and no __all__ chooses among them.
func (m *Module) Exports() []Export {
	if !FastPaths || m.body != nil || m.changes != nil {
		return nil
	}
	def := m.def
	def.exportsOnce.Do(func() {
		if !def.members.GetStr(Intern("__all__")).IsNil() {
			return
		}
		for _, name := range def.Names() {
			if !strings.HasPrefix(name.text, "_") {
				def.exports = append(def.exports, Export{name, def.Shared(name)})
			}
		}
		slices.SortFunc(def.exports, func(a, b Export) int { return strings.Compare(a.Name.text, b.Name.text) })
	})
	return def.exports
}
