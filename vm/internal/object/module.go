package object

import (
	"slices"
	"strings"
	"sync"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/vm/internal/algo/cpython"
)

// ModuleDef is a built-in module as all runs share it. It is built on first use.
type ModuleDef struct {
	name   string
	define func(b *ModuleBuilder)
	once   sync.Once
	// members holds shared values, and a *moduleVariable for each that is the run's.
	members, hidden *Dict
	exports         []Export
	exportsOnce     sync.Once
}

// NewModule declares a module, for a package-level variable.
func NewModule(name string, define func(b *ModuleBuilder)) *ModuleDef {
	return &ModuleDef{name: name, define: define}
}

func (def *ModuleDef) build() *ModuleDef {
	def.once.Do(func() {
		def.members, def.hidden = newDict(), newDict()
		b := &ModuleBuilder{def}
		b.Const("__name__", Intern(def.name).Value())
		def.define(b)
	})
	return def
}

// Shared returns a member that is the same in all runs, or Nil.
func (def *ModuleDef) Shared(name *Str) Value {
	member := def.build().members.GetStr(name)
	if member.Kind() == KindOther {
		if _, perRun := member.object().(*moduleVariable); perRun {
			return Nil
		}
	}
	return member
}

// Names returns the names of the members, in the order they were defined.
func (def *ModuleDef) Names() []*Str {
	names := make([]*Str, 0, def.build().members.Len())
	for key := range def.members.All() {
		names = append(names, key.ExactStr())
	}
	return names
}

// HasAll reports whether the module has a member of each name.
func (def *ModuleDef) HasAll(names []string) bool {
	return !slices.ContainsFunc(names, func(name string) bool { return def.build().members.GetStr(Intern(name)).IsNil() })
}

// ModuleBuilder collects a module's members.
type ModuleBuilder struct{ def *ModuleDef }

// Const adds a member, which is frozen and so must be immutable.
func (b *ModuleBuilder) Const(name string, value Value) {
	b.def.members.SetStr(nil, Intern(name), freezeConstant(name, value))
}

// Function adds a function, whose self is Nil. See [Func] for the signature.
func (b *ModuleBuilder) Function(name, signature string, fn Func) *Builtin {
	function := SharedFunction(name, signature, fn)
	function.module = b.def.name
	if b.def.name == "builtins" {
		function.flags = flagShared | flagBuiltin
	}
	b.Const(name, function.Value())
	return function
}

// RawFunction adds a function that takes its arguments as they were passed.
func (b *ModuleBuilder) RawFunction(name string, fn CallFunc) *Builtin {
	function := b.Function(name, "", nil)
	function.raw = fn
	return function
}

// Types adds classes under their own names.
func (b *ModuleBuilder) Types(classes ...*Type) {
	for _, class := range classes {
		b.Const(class.name, class.Value())
	}
}

// PerRun adds a member that each run makes on first use: a list, a dict, or
// anything else that is mutable.
func (b *ModuleBuilder) PerRun(name string, create func(t *Thread) (Value, error)) {
	b.Const(name, ref(&moduleVariable{get: create, kept: true}))
}

// Variable adds a member that is computed on every read. set may be nil.
func (b *ModuleBuilder) Variable(name string, get func(t *Thread) (Value, error), set func(t *Thread, value Value) error) {
	b.Const(name, ref(&moduleVariable{get: get, set: set}))
}

// FromLibrary adds the member of this name in a module of pylib, which is imported when it is first read.
func (b *ModuleBuilder) FromLibrary(module, name string) {
	b.Variable(name, func(t *Thread) (Value, error) { return t.libraryMember(module, name) }, nil)
}

func (t *Thread) libraryMember(library, name string) (Value, error) {
	module, err := t.Import(library)
	if err != nil {
		return Nil, err
	}
	return t.GetAttr(module, Intern(name))
}

// Submodule adds the module below this one, which the policy must authorise.
func (b *ModuleBuilder) Submodule(name string) {
	dotted := b.def.name + "." + name
	b.Variable(name, func(t *Thread) (Value, error) {
		if !t.Config.Policy.AllowsImport(dotted) && !t.Engine.Vouches(Intern(name)) {
			return Nil, t.Deny(capability.ReachModule, dotted)
		}
		return t.Import(dotted)
	}, nil)
}

// Hidden adds a function that only Go code can reach, with [Thread.CallHidden].
// It serves the packages below a module, which cannot import it.
func (b *ModuleBuilder) Hidden(name, signature string, fn Func) {
	b.def.hidden.SetStr(nil, Intern(name), SharedFunction(name, signature, fn).Value())
}

// ModuleGetAttr names the hidden function that gives a module's unlisted members, or Nil for a name that is none.
const ModuleGetAttr = "getattr"

// CallHidden calls a hidden function of a module, whatever the policy authorises.
func (t *Thread) CallHidden(module, name string, args ...Value) (Value, error) {
	if def := t.Config.FindModule(module); def != nil {
		if fn := def.build().hidden.GetStr(Intern(name)); !fn.IsNil() {
			return t.Call(fn, args...)
		}
	}
	return Nil, t.Unsupported(module + "." + name)
}

type moduleVariable struct {
	Header
	get  func(t *Thread) (Value, error)
	set  func(t *Thread, value Value) error
	kept bool
	// absent is the shared function that get gives where there are no files, or Nil.
	absent Value
}

func (*moduleVariable) Type() *Type { return ObjectType }

// Module is a module as one run sees it.
type Module struct {
	Header
	def *ModuleDef
	// changes holds what the run has made or assigned, and deletedMember.
	changes *Dict
	// trusted holds those changes that test code sees: its own, and the members made on first use.
	trusted *Dict
	// body, if it is set, has the members instead.
	body  ModuleBody
	shape Shape
}

var deletedMember = NewSingleton(ObjectType)

// Import returns the run's module of a dotted name. It does not consult the policy.
func (t *Thread) Import(name string) (Value, error) {
	if module := t.Imported(name); module != nil {
		return ref(module), nil
	}
	if def := t.Config.FindModule(name); def != nil {
		return t.ImportDef(def), nil
	}
	if module, err := t.Engine.ImportModuleBody(name); !module.IsNil() || err != nil {
		return module, err
	}
	return Nil, t.ModuleNotFound(name)
}

// ImportDef adds a module that the run has not imported yet.
func (t *Thread) ImportDef(def *ModuleDef) Value {
	module := &Module{Header: Header{kind: KindModule}, def: def.build(), shape: Shape{class: ModuleType, usesDict: true}}
	t.modules = append(t.modules, module)
	return ref(module)
}

// Type returns module.
func (*Module) Type() *Type { return ModuleType }

// Walk visits what the run has put in the module.
func (m *Module) Walk(w *Walker) {
	Visit(w, m.changes)
	Visit(w, m.trusted)
	if m.body != nil {
		w.Value(Ref(m.body))
	}
}

// ReportsAll makes it an [Accountable].
func (*Module) ReportsAll() bool { return true }

// Name returns __name__.
func (m *Module) Name() string { return m.def.name }

// Names returns the sorted names of the members.
func (m *Module) Names() []*Str {
	names := m.def.Names()
	if m.body != nil {
		names = append(names, m.body.Names()...)
	}
	if m.changes != nil {
		for key := range m.changes.All() {
			names = append(names, key.ExactStr())
		}
		names = slices.DeleteFunc(names, func(name *Str) bool { return m.changes.GetStr(name) == deletedMember })
	}
	slices.SortFunc(names, func(a, b *Str) int { return strings.Compare(a.text, b.text) })
	return slices.CompactFunc(names, (*Str).Equal)
}

// IsSubmodule reports whether a member is a module below this one.
func (m *Module) IsSubmodule(t *Thread, name *Str) bool {
	if m.body != nil {
		return t.HasModule(m.def.name + "." + name.text)
	}
	return t.Config.FindModule(m.def.name+"."+name.text) != nil
}

// member returns a member that stays as it is until the run assigns to it, or
// else the variable that computes it.
func (m *Module) member(t *Thread, name *Str) (Value, *moduleVariable) {
	if m.body != nil {
		return Nil, nil // its own code changes its members without notice
	}
	changes := m.changes
	if changes != nil && t.Engine.SeesRealMembers() && !m.def.members.GetStr(name).IsNil() {
		changes = m.trusted
	}
	if changes != nil {
		if changed := changes.GetStr(name); changed == deletedMember {
			return Nil, nil
		} else if !changed.IsNil() {
			return changed, nil
		}
	}
	member := m.def.members.GetStr(name)
	if variable, ok := member.Object().(*moduleVariable); ok {
		return Nil, variable
	}
	return member, nil
}

// lookUp is member for a module of either kind.
func (m *Module) lookUp(t *Thread, name *Str) (Value, *moduleVariable, error) {
	if m.body != nil {
		member, err := m.body.Member(name)
		return member, nil, err
	}
	member, variable := m.member(t, name)
	return member, variable, nil
}

func (m *Module) change(t *Thread, name *Str, value Value, isTrusted bool) {
	if m.changes == nil {
		m.changes, m.trusted = t.AllocDict(0), t.AllocDict(0)
	}
	if m.changes.SetStr(t, name, value); isTrusted {
		m.trusted.SetStr(t, name, value)
	}
	t.Engine.InvalidateCaches()
}

type moduleClass struct{}

func (moduleClass) Define(b *TypeBuilder) {
	defineMadeModules(b)
	b.Repr = func(t *Thread, self Value) (Value, error) {
		if isMade(self) {
			return t.Sprintf("<module %r>", self.OwnAttr(nameOwnName).Or(ASCIIChar('?')))
		}
		return t.NewStr("<module '" + Self[*Module](self).Name() + "' (built-in)>"), nil
	}
	b.GetAttribute = moduleGetAttribute
	b.SetAttr = func(t *Thread, self Value, name *Str, value Value) error {
		if isMade(self) {
			return GenericSetAttr(t, self, name, value)
		}
		m := Self[*Module](self)
		if m.body != nil {
			return m.body.Assign(name, value)
		}
		if _, variable := m.member(t, name); variable != nil && variable.set != nil {
			return variable.set(t, value)
		}
		m.change(t, name, value, t.isTesting())
		return nil
	}
	b.DelAttr = func(t *Thread, self Value, name *Str) error {
		if isMade(self) {
			return GenericDelAttr(t, self, name)
		}
		m := Self[*Module](self)
		switch member, variable, err := m.lookUp(t, name); {
		case err != nil:
			return err
		case member.IsNil() && variable == nil:
			return t.NoAttribute(self, name)
		case m.body != nil:
			return m.body.Assign(name, Nil)
		}
		m.change(t, name, deletedMember, t.isTesting())
		return nil
	}
	b.Method("__dir__", "", func(t *Thread, self Value, _ []Value) (Value, error) {
		if isMade(self) {
			return t.madeModuleNames(self)
		}
		names := t.NewList()
		for _, name := range Self[*Module](self).Names() {
			if err := names.Append(t, name.Value()); err != nil {
				return Nil, err
			}
		}
		return names.Value(), t.Tick(8 * len(names.Items))
	})
	b.Getter("__dict__", func(t *Thread, self Value) (Value, error) {
		if isMade(self) {
			return objectDict(t, self)
		}
		m, members := Self[*Module](self), t.NewDict()
		for _, name := range m.Names() {
			member, variable, err := m.lookUp(t, name)
			if variable != nil && !m.IsSubmodule(t, name) { // which the policy may refuse
				member, err = moduleGetAttribute(t, self, name)
			}
			if err != nil {
				return Nil, err
			} else if !member.IsNil() {
				members.SetStr(t, name, member)
			}
		}
		return members.Value(), t.Tick(8 * members.Len())
	})
}

func moduleGetAttribute(t *Thread, self Value, name *Str) (Value, error) {
	if isMade(self) {
		return t.madeModuleAttr(self, name)
	}
	m := Self[*Module](self)
	member, variable, err := m.lookUp(t, name)
	switch {
	case !member.IsNil() || err != nil:
		return member, err
	case variable == nil && m.body == nil && name.Equal(nameAll) && cpython.ModuleHas(m.Name(), name.text):
		return m.exports(t)
	case variable == nil:
		if hook := m.def.hidden.GetStr(Intern(ModuleGetAttr)); !hook.IsNil() {
			if member, err = hook.AsBuiltin().fn(t, Nil, []Value{name.Value()}); !member.IsNil() || err != nil {
				return member, err
			}
		}
		return GenericGetAttr(t, self, name)
	}
	member, err = variable.get(t)
	if err == nil && variable.kept {
		m.change(t, name, member, true)
	}
	return member, err
}

// NotCallable is the error for calling v. It points from a module to its namesake, as in datetime.datetime.
func (t *Thread) NotCallable(v Value) error {
	if m, ok := v.Object().(*Module); ok {
		if member, _ := m.member(t, Intern(m.Name())); !member.IsNil() && member.Type().Slots().Call != nil {
			return t.TypeErrorf("'module' object is not callable. Did you mean: '%s.%[1]s(...)'?", m.Name())
		}
	}
	return t.TypeErrorf("'%s' object is not callable", v.TypeName())
}

var nameAll = Intern("__all__")

// exports returns the __all__ of a module that is written in Go: those of CPython's that it has.
func (m *Module) exports(t *Thread) (Value, error) {
	listed, names := t.NewList(), m.def.Names()
	for _, name := range names {
		if cpython.Exports(m.Name(), name.text) {
			if err := listed.Append(t, name.Value()); err != nil {
				return Nil, err
			}
		}
	}
	return listed.Value(), t.Tick(32 * len(names))
}
