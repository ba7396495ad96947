package interp

import (
	"github.com/capy/capy/capability"
	"github.com/capy/capy/vm/internal/object"
)

// builtinsModule is what "import builtins" gives: the builtins that the policy allows.
// What a script assigns to it holds for scripts, and never for a library.
type builtinsModule struct {
	object.Header
	m *Machine
	patches
}

func (*builtinsModule) Type() *object.Type { return object.ObjectType }

func (b *builtinsModule) Walk(w *object.Walker) { b.walk(w) }

// builtin returns a builtin whatever the policy says, or Nil.
func (rt *Runtime) builtin(name *object.Str) value {
	if v := rt.options.Builtins.Shared(name); !v.IsNil() {
		return v
	}
	return frameBuiltins.Shared(name)
}

func (b *builtinsModule) Member(name *object.Str) (value, error) {
	if v, ok := b.patched(b.m, name); ok {
		return v, nil
	}
	v := b.m.runtime.builtin(name)
	if !v.IsNil() && !name.Equal(nameName) && !b.m.Config.Policy.AllowsBuiltin(name.String()) {
		return object.Nil, b.m.Deny(capability.ReadBuiltin, name.String())
	}
	return v, nil
}

func (b *builtinsModule) Assign(name *object.Str, v value) error {
	m := b.m
	b.prepare(m)
	if m.IsTesting() {
		b.originals.DeleteStr(name)
		if own := m.test.own[name.String()]; own != nil && own.value == b.current(name) {
			own.value = v
		}
	} else if b.originals.GetStr(name).IsNil() && !m.runtime.builtin(name).IsNil() && m.Config.Policy.AllowsBuiltin(name.String()) {
		b.originals.SetStr(&m.Thread, name, b.current(name).Or(missing))
	}
	b.overlay.SetStr(&m.Thread, name, v.Or(missing))
	if g := m.globals.find(name); g != nil && !g.isBound {
		g.value = object.Nil
	}
	return nil
}

// current returns a builtin as it has been patched, whatever the policy says.
func (b *builtinsModule) current(name *object.Str) value {
	return b.overlay.GetStr(name).Or(b.m.runtime.builtin(name))
}

func (b *builtinsModule) Names() []*object.Str {
	return b.namesWith(b.m.runtime.allowedBuiltins())
}

func (rt *Runtime) listAllowedBuiltins() (names []*object.Str) {
	for _, name := range append(rt.options.Builtins.Names(), frameBuiltins.Names()...) {
		if rt.config.Policy.AllowsBuiltin(name.String()) {
			names = append(names, name)
		}
	}
	return names
}

// fallback returns what a name means in ns until it is bound there, or Nil.
func (m *Machine) fallback(ns *namespace, name *object.Str) (v value, isWithheld bool) {
	if ns.library != nil {
		return ns.library.builtin(name)
	}
	if b := m.builtins; b != nil && b.overlay != nil && !m.runtime.isTool(name) {
		if v = b.overlay.GetStr(name); v == missing {
			return object.Nil, false
		} else if !v.IsNil() {
			return v, false
		}
	}
	return m.runtime.predefined(name)
}

func (rt *Runtime) isTool(name *object.Str) bool {
	_, isTool := rt.options.Tools[name.String()]
	return isTool || rt.config.Policy.IsStaticTool(name.String())
}
