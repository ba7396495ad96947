package interp

import (
	"maps"
	"slices"
	"strings"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/vm/internal/algo/cpython"
	"github.com/capy/capy/vm/internal/algo/wtf8"
	"github.com/capy/capy/vm/internal/object"
)

// global is one name of a namespace. While the script has not bound it, value
// caches the tool or builtin that it falls back on.
type global struct {
	value   value
	name    *object.Str
	hash    uint32
	isBound bool
}

// namespace is a set of globals. They live in slots that instructions point at,
// unless a script holds the namespace as a dict: then the slots stay empty.
type namespace struct {
	object.Header
	slots []*global
	index globalIndex // empty until there are too many slots to scan
	stars []starImport
	dict  *object.Dict
	// builtins, unless it is Nil, is the mapping that a script gave in place of the predefined names.
	builtins value
	// library is set for the globals of a module that is written in Python, whose code is trusted.
	library *library
}

const (
	maxScannedGlobals = 16
	globalSize        = 96
)

func (*namespace) Type() *object.Type { return object.ObjectType }

func (ns *namespace) Walk(w *object.Walker) {
	object.Visit(w, ns.dict)
	object.Visit(w, ns.library)
	w.Value(ns.builtins)
	for _, g := range ns.slots {
		w.Bytes(globalSize + len(g.name.String()))
		w.Value(g.value)
	}
}

// ReportsAll makes it an [object.Accountable].
func (*namespace) ReportsAll() bool { return true }

// reset empties the namespace, keeping its slots to use again unless they are very many.
func (ns *namespace) reset() {
	const maxKept = 1024
	if cap(ns.slots) > maxKept {
		ns.slots, ns.index = nil, nil
	}
	clear(ns.index)
	for _, g := range ns.slots {
		*g = global{}
	}
	slots, index, stars := ns.slots[:0], ns.index[:0], ns.stars[:0]
	*ns = namespace{} // in place: see [object.Thread.Init]
	ns.slots, ns.index, ns.stars = slots, index, stars
}

func (ns *namespace) find(name *object.Str) *global {
	if len(ns.index) > 0 {
		at, _ := ns.index.place(name)
		return *at
	}
	hash := uint32(name.Hash())
	for _, g := range ns.slots {
		if g.hash == hash && g.name.Equal(name) {
			return g
		}
	}
	return nil
}

func (ns *namespace) slot(t *object.Thread, name *object.Str) *global {
	var at **global
	if len(ns.index) > 0 {
		var passed int
		at, passed = ns.index.place(name)
		if t.Spend(passed); *at != nil {
			return *at
		}
	} else if g := ns.find(name); g != nil {
		return g
	}
	t.Charge(globalSize)
	n := len(ns.slots)
	if n < cap(ns.slots) && ns.slots[:n+1][n] != nil {
		ns.slots = ns.slots[:n+1]
	} else {
		ns.slots = append(ns.slots, &global{})
	}
	g := ns.slots[n]
	g.name, g.hash = name, uint32(name.Hash())
	if 2*n < len(ns.index) {
		*at = g
	} else if n >= maxScannedGlobals {
		ns.reindex(t)
	}
	return g
}

// is reports whether mapping is the namespace's own dict.
func (ns *namespace) is(mapping value) bool { return ns.dict != nil && mapping.ExactDict() == ns.dict }

// bound returns what the script has bound name to, or Nil.
func (ns *namespace) bound(name *object.Str) value {
	if ns.dict != nil {
		return ns.dict.GetStr(name)
	}
	if g := ns.find(name); g == nil {
		return ns.starred(name)
	} else if g.isBound {
		return g.value
	}
	return object.Nil
}

func (ns *namespace) snapshot(m *Machine) (value, error) {
	if ns.dict != nil {
		return ns.dict.Value(), nil
	}
	ns.bindStarred(&m.Thread)
	d := m.NewDict()
	d.SetStr(&m.Thread, nameName, ns.moduleName())
	for _, g := range ns.slots {
		if g.isBound {
			d.SetStr(&m.Thread, g.name, g.value)
		}
	}
	m.Spend(8 * len(ns.slots))
	return d.Value(), nil
}

// asDict moves the globals to a dict for good, and returns it.
func (ns *namespace) asDict(m *Machine) *object.Dict {
	if ns.dict == nil {
		d, _ := ns.snapshot(m)
		ns.dict = d.ExactDict()
		for _, g := range ns.slots {
			g.value, g.isBound = object.Nil, false
		}
	}
	return ns.dict
}

// store binds a global, or unbinds it for Nil. It returns its slot, if it has one.
func (m *Machine) store(ns *namespace, name *object.Str, v value) (*global, error) {
	g, err := m.storeShared(ns, name, v)
	if err == nil && m.isInTestCode() {
		g = m.test.bind(name, v, g)
	}
	return g, err
}

func (m *Machine) storeShared(ns *namespace, name *object.Str, v value) (*global, error) {
	if ns.library == nil && m.Config.Policy.IsStaticTool(name.String()) {
		return nil, m.Deny(capability.RebindTool, name.String())
	}
	switch {
	case v.IsNil() && ns.bound(name).IsNil():
		return nil, m.undefined(name)
	case ns.dict == nil:
		g := ns.slot(&m.Thread, name)
		g.value, g.isBound = v, !v.IsNil()
		return g, nil
	case v.IsNil():
		ns.dict.DeleteStr(name)
		return nil, nil
	}
	return nil, ns.dict.Set(&m.Thread, name.Value(), v)
}

// SetGlobal binds a global to a held value. It denies the name of a static tool,
// and binds nothing that does not fit in memory.
func (m *Machine) SetGlobal(name string, v object.Value) error {
	key := m.inputName(name)
	if err := m.admitGlobal(key, v); err != nil {
		return err
	}
	_, err := m.store(&m.globals, key, v)
	return err
}

// inputName is object.Intern that remembers a few short names, since a host gives the same ones to run after run.
func (m *Machine) inputName(text string) *object.Str {
	const maxRemembered = 64
	if len(text) > maxRemembered {
		m.Charge(len(text))
		return object.NewName(wtf8.Repair(text))
	}
	known := &m.inputNames[object.HashText(text)%uint32(len(m.inputNames))]
	if *known == nil || (*known).String() != text {
		*known = object.Intern(strings.Clone(text))
	}
	return *known
}

// MoveTo moves the machine, between runs, to a runtime that differs from its own only
// in the limits of a step and in the tools of these names, which replace any such globals.
func (m *Machine) MoveTo(rt *Runtime, names []string) {
	m.runtime, m.Config = rt, &rt.config
	m.SetLimits(&rt.config.Limits)
	m.globals.bindStarred(&m.Thread)
	for _, text := range names {
		name := object.Intern(text)
		if g := m.globals.find(name); g != nil {
			g.value, g.isBound = object.Nil, false
		}
		if m.globals.dict != nil {
			m.globals.dict.DeleteStr(name)
		}
	}
}

// GlobalNames returns the names that are bound, in the order they were first used.
func (m *Machine) GlobalNames() []string {
	m.globals.bindStarred(&m.Thread)
	return m.globals.names()
}

func (ns *namespace) names() (names []string) {
	for _, g := range ns.slots {
		if g.isBound {
			names = append(names, g.name.String())
		}
	}
	if ns.dict != nil {
		for key := range ns.dict.All() {
			if name := key.AsStr(); name != nil && !name.Equal(nameName) {
				names = append(names, name.String())
			}
		}
	}
	return names
}

// Global returns a global of the running code, or else the tool or allowed builtin of that name, or Nil.
func (m *Machine) Global(name *object.Str) object.Value {
	ns := &m.globals
	if m.frame != &m.root {
		ns = m.frame.unit.namespace
	}
	return m.globalIn(ns, name)
}

// GlobalOf is [Machine.Global] for the code of fn, if that is a Python function.
func GlobalOf(t *object.Thread, fn value, name *object.Str) value {
	if fn.Kind() != object.KindFunction {
		return t.Engine.Global(name)
	}
	return machineOf(t).globalIn(asFunction(fn).unit.namespace, name)
}

// BindGlobal assigns to a global of the running code, under the policy. A library's
// globals are changed only while it is imported, since a script may have supplied the builtin that asks.
func BindGlobal(t *object.Thread, name *object.Str, v value) error {
	m := machineOf(t)
	ns := m.runningNamespace()
	if m.IsDefiningLibrary() {
		ns = m.frame.unit.namespace
	}
	if err := m.Gate(name); err != nil {
		return err
	}
	_, err := m.store(ns, name, v)
	return err
}

func (m *Machine) globalIn(ns *namespace, name *object.Str) value {
	if l := ns.library; l != nil { // the name may be a script's
		if v := l.shown(name); !v.IsNil() {
			return v
		}
		ns = &m.globals
	}
	if v := ns.bound(name); !v.IsNil() {
		return v
	}
	v, _ := m.fallback(ns, name)
	return v
}

func (m *Machine) loadGlobal(f *frame, in *instr) (*instr, error) {
	ns, name := f.unit.namespace, f.unit.name(in.c)
	var g *global
	if m.isInTestCode() {
		if g = m.test.lookUp(name); g != nil {
			f.unit.globals[in.c] = g
			return f.finish(in, g.value, nil)
		}
	}
	if ns.dict == nil {
		g = ns.slotToRead(&m.Thread, name)
		if f.unit.globals[in.c] = g; !g.value.IsNil() {
			return f.finish(in, g.value, nil)
		}
	} else if v := ns.dict.GetStr(name); !v.IsNil() && (ns.library != nil || !m.Config.Policy.IsStaticTool(name.String())) {
		return f.finish(in, v, nil)
	}
	if !ns.builtins.IsNil() && !name.Equal(nameName) && !m.Config.Policy.IsStaticTool(name.String()) {
		v, err := m.lookupName(ns.builtins, name)
		if v == missing {
			err = m.undefined(name)
		}
		return f.finish(in, v, err)
	}
	if ns != &m.globals && ns.dict != nil && name.Equal(nameName) { // globals without a name find that of the builtins
		return f.finish(in, m.NewStr("builtins"), nil)
	}
	v, isWithheld := m.fallback(ns, name)
	switch {
	case isWithheld && in.sub == subCallee:
		return nil, m.Deny(capability.CallBuiltin, name.String())
	case isWithheld:
		return nil, m.Deny(capability.ReadBuiltin, name.String())
	case v.IsNil():
		return nil, m.undefined(name)
	case g != nil:
		g.value = v
	}
	return f.finish(in, v, nil)
}

func (m *Machine) storeGlobal(f *frame, in *instr) (*instr, error) {
	g, err := m.store(f.unit.namespace, f.unit.name(in.c), *f.slots.at(in.b))
	f.unit.globals[in.c] = g
	return in.next(), err
}

// mathNames is what the smolagents preset offers without an import.
const mathNames = " ceil floor log exp sqrt sin cos tan asin acos atan atan2 degrees radians "

// predefined returns what a name means until a script binds it, or Nil.
func (rt *Runtime) predefined(name *object.Str) (v value, isWithheld bool) {
	text := name.String()
	if tool, ok := rt.options.Tools[text]; ok {
		return tool, false
	}
	switch text {
	case "__name__":
		return object.MainModuleName.Value(), false
	case "__doc__":
		return object.None, false
	case capability.FinalAnswer:
		if rt.config.Policy.HasFinalAnswer() {
			return finalAnswer, false
		}
	}
	if v = rt.builtin(name); !v.IsNil() && !rt.config.Policy.AllowsBuiltin(text) {
		return object.Nil, true
	}
	if v.IsNil() && rt.mathNames && strings.Contains(mathNames, " "+text+" ") {
		if math := rt.config.FindModule("math"); math != nil {
			v = math.Shared(name)
		}
	}
	return v, false
}

var finalAnswer = object.SharedFunction(capability.FinalAnswer, "def answer", func(_ *object.Thread, _ value, a []value) (value, error) {
	return object.Nil, &object.FinalAnswer{Answer: a[0]}
}).Value()

// undefined returns the NameError for name, with the names that could have been meant.
func (m *Machine) undefined(name *object.Str) error {
	e := m.NewException(object.NameError, m.NewStr("name '"+name.String()+"' is not defined"))
	e.Name, e.Subject = name.Value(), m.visibleNames(name).Value()
	if text := name.String(); (cpython.ModuleHas("builtins", text) || cpython.ModuleHas("__main__", text)) && m.Global(name).IsNil() {
		return m.Lacking(text, e)
	}
	return e
}

func (m *Machine) visibleNames(wanted *object.Str) *object.List {
	const maxNames = 750
	var names []string
	if f := m.frame; f != &m.root {
		names = append(names, f.function.code.public.Locals[:min(len(f.function.code.public.Locals), maxNames)]...)
		names = append(names, m.receiverAttribute(f, wanted)...)
		f.unit.namespace.bindStarred(&m.Thread)
		if ns := f.unit.namespace; len(ns.slots) <= maxNames && (ns.dict == nil || ns.dict.Len() <= maxNames) {
			names = append(names, ns.names()...)
		}
	}
	builtins := m.runtime.visibleBuiltins()
	list := m.AllocList(len(names) + len(builtins))
	for i, name := range names {
		list.Items[i] = m.NewStr(strings.TrimPrefix(name, "."))
	}
	copy(list.Items[len(names):], builtins)
	m.Spend(8 * len(names))
	return list
}

// receiverAttribute returns "self.name" if the running method's receiver has that attribute.
func (m *Machine) receiverAttribute(f *frame, name *object.Str) []string {
	if locals := f.function.code.public.Locals; len(locals) == 0 || locals[0] != "self" {
		return nil
	}
	if self := contentOf(*f.slots.at(0)); self.IsNil() || self.OwnAttr(name).Or(self.Type().Lookup(name)).IsNil() {
		return nil
	}
	return []string{"self." + name.String()}
}

// listBuiltins returns the names of the tools and of the builtins that the policy allows.
func (rt *Runtime) listBuiltins() (names []value) {
	for _, tool := range slices.Sorted(maps.Keys(rt.options.Tools)) {
		names = append(names, object.Intern(tool).Value())
	}
	if rt.config.Policy.HasFinalAnswer() {
		names = append(names, object.Intern(capability.FinalAnswer).Value())
	}
	for _, name := range rt.options.Builtins.Names() {
		if rt.config.Policy.AllowsBuiltin(name.String()) {
			names = append(names, name.Value())
		}
	}
	return names
}

func (m *Machine) raiseUnbound(f *frame, in *instr) (*instr, error) { return nil, m.unbound(f, in.b) }

func (m *Machine) raiseNotCell(*frame, *instr) (*instr, error) {
	return nil, m.malformed("the local is not a cell")
}

// unbound returns the error for reading the local at an offset, or its cell.
func (m *Machine) unbound(f *frame, offset int32) error {
	public := f.function.code.public
	index := int(offset / slotSize)
	name := strings.TrimPrefix(public.Locals[index], ".")
	class, message := object.UnboundLocalError, "cannot access local variable '"+name+"' where it is not associated with a value"
	if index >= len(public.Locals)-public.FreeCount {
		class = object.NameError
		message = "cannot access free variable '" + name + "' where it is not associated with a value in enclosing scope"
	}
	e := m.NewException(class, m.NewStr(message))
	if class == object.NameError {
		e.Name = m.NewStr(name)
	}
	return e
}

// BuiltinOf returns the builtin of a name as a script sees it, or Nil.
func BuiltinOf(t *object.Thread, name *object.Str) value {
	return machineOf(t).globalIn(&namespace{dict: t.NewDict()}, name)
}
