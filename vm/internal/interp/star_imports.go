package interp

import (
	"slices"
	"strings"

	"github.com/capy/capy/vm/internal/object"
)

// A program that imports * from a module uses few of the names. So the namespace only notes the
// module, and a name that has no slot yet is looked for there. A slot always has the last word.
// Whatever lists the globals, or takes a slot away, must first call bindStarred.

// starImport is a "from module import *" whose constants have not been given slots.
type starImport struct {
	module  *object.ModuleDef
	exports []object.Export
	// at is how many slots the namespace had.
	at int
}

// maxStarImports bounds the modules that finding a name may look in.
const maxStarImports = 16

func (s *starImport) constant(name *object.Str) value {
	if strings.HasPrefix(name.String(), "_") {
		return object.Nil
	}
	return s.module.Shared(name)
}

// starred returns what the latest such import gave a name, or Nil.
func (ns *namespace) starred(name *object.Str) value {
	for i := len(ns.stars) - 1; i >= 0; i-- {
		if v := ns.stars[i].constant(name); !v.IsNil() {
			return v
		}
	}
	return object.Nil
}

// postponeStar imports the constants among a module's exports for f, unless binding one could do more than set a global.
func (m *Machine) postponeStar(f *frame, module *object.Module, exports []object.Export) bool {
	ns, star := f.unit.namespace, starImport{module: m.Config.FindModule(module.Name()), exports: exports}
	if star.module == nil || ns != &m.globals || ns.dict != nil || f.function.code.direct > 0 || m.isInTestCode() || module.Name() == "builtins" ||
		len(ns.stars) == maxStarImports || len(ns.slots) > len(exports) ||
		slices.ContainsFunc(m.runtime.staticTools, func(tool *object.Str) bool { return !star.constant(tool).IsNil() }) {
		return false
	}
	for _, g := range ns.slots {
		if v := star.constant(g.name); !v.IsNil() {
			g.value, g.isBound = v, true
		}
	}
	star.at = len(ns.slots)
	ns.stars = append(ns.stars, star)
	return true
}

// bindStarred gives the postponed names their slots, in the order that they would have had.
func (ns *namespace) bindStarred(t *object.Thread) {
	if len(ns.stars) == 0 {
		return
	}
	var ordered []*global
	isPlaced, next, count := map[*global]bool{}, 0, len(ns.slots)
	place := func(slots ...*global) {
		for _, g := range slots {
			if !isPlaced[g] {
				isPlaced[g], ordered = true, append(ordered, g)
			}
		}
	}
	for _, star := range ns.stars {
		place(ns.slots[next:star.at]...)
		next = star.at
		for _, export := range star.exports {
			if !export.Value.IsNil() {
				place(ns.slotToRead(t, export.Name))
			}
		}
	}
	place(ns.slots[next:count]...)
	copy(ns.slots, ordered)
	ns.stars = ns.stars[:0]
}

// slotToRead is slot for a name whose value matters.
func (ns *namespace) slotToRead(t *object.Thread, name *object.Str) *global {
	count := len(ns.slots)
	g := ns.slot(t, name)
	if len(ns.slots) > count && len(ns.stars) > 0 {
		t.Spend(4 * len(ns.stars))
		g.value = ns.starred(name)
		g.isBound = !g.value.IsNil()
	}
	return g
}
