package interp

import (
	"slices"
	"strings"
	"sync/atomic"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/opcodes"
	"github.com/capy/capy/vm/internal/object"
)

// Source is a module that is written in Python, as all runs share it. Package pylib has the rules.
type Source struct {
	Name, Filename, Text  string
	IsPackage, IsEmbedded bool
	compiled              atomic.Pointer[Program]
}

// library is a module that is written in Python, as one run has it.
type library struct {
	object.Header
	m      *Machine
	source *Source
	name   value
	// globals is the only namespace that is trusted, so only an import can confer trust.
	globals namespace
	// isShown overrides the rule that a script sees the names without a leading underscore.
	isShown map[string]bool
	patches
}

// libraryDirectory starts each __file__, which is absolute as in CPython. No run has such a directory.
const libraryDirectory = "/lib/python/"

var (
	namePackage = object.Intern("__package__")
	nameFile    = object.Intern("__file__")
	nameGetAttr = object.Intern("__getattr__")
)

func (*library) Type() *object.Type { return object.ObjectType }

func (l *library) Walk(w *object.Walker) {
	w.Bytes(256 + 48*len(l.isShown))
	w.Value(l.name)
	object.Visit(w, &l.globals)
	l.walk(w)
}

func (m *Machine) findSource(name string) *Source {
	if find := m.runtime.options.FindSource; find != nil {
		return find(name)
	}
	return nil
}

// HasModuleBody reports whether ImportModuleBody has a module of this name that a script could be granted.
func (m *Machine) HasModuleBody(name string) bool {
	return name == "builtins" || m.findSource(name) != nil && !m.isPrivate(name)
}

// isPrivate reports whether a module is only for libraries to import.
func (m *Machine) isPrivate(name string) bool {
	if m.privateDef(name) != nil || name == object.MainModuleName.String() {
		return true
	}
	if m.Config.FindModule(name) != nil {
		return false
	}
	source := m.findSource(name)
	return source != nil && source.IsEmbedded && !m.Config.Policy.HasModule(name)
}

// ImportModuleBody adds a module that has no shared definition, or returns Nil if there is none.
func (m *Machine) ImportModuleBody(name string) (value, error) {
	switch {
	case name == "builtins":
		m.builtins = &builtinsModule{m: m}
		return object.Ref(m.AddModule(name, m.builtins)), nil
	case m.isScript(name):
		return object.Ref(m.AddModule(name, &mainModule{m: m, name: object.Intern(name).Value()})), nil
	}
	source := m.findSource(name)
	if source == nil {
		return object.Nil, nil
	}
	dot := strings.LastIndexByte(name, '.')
	if dot < 0 {
		return m.runLibrary(source)
	}
	parent, err := m.Import(name[:dot])
	if err != nil {
		return object.Nil, err
	}
	if module := m.Imported(name); module != nil { // by its package
		return object.Ref(module), nil
	}
	module, err := m.runLibrary(source)
	if l := libraryOf(parent); l != nil && err == nil {
		_, err = m.storeShared(&l.globals, object.Intern(name[dot+1:]), module)
	}
	return module, err
}

func libraryOf(v value) *library {
	if module, ok := v.Object().(*object.Module); ok {
		l, _ := module.Body().(*library)
		return l
	}
	return nil
}

// loadSource charges nothing, so that a run costs the same whether or not it is the first.
func (m *Machine) loadSource(source *Source) (*Program, error) {
	if program := source.compiled.Load(); program != nil {
		return program, nil
	}
	public, err := m.runtime.options.CompileSource(&m.Thread, source)
	if err != nil {
		return nil, err
	}
	program, err := m.LoadShared(public)
	if err == nil {
		source.compiled.Store(program)
	}
	return program, err
}

func (m *Machine) runLibrary(source *Source) (value, error) {
	program, err := m.loadSource(source)
	if err != nil {
		return object.Nil, err
	}
	l := &library{m: m, source: source, name: object.Intern(source.Name).Value(), isShown: map[string]bool{}}
	l.globals.library = l
	module := m.AddModule(source.Name, l)
	l.bind(nameName, l.name)
	l.bind(namePackage, m.NewStr(l.packageName()))
	l.bind(nameFile, m.NewStr(libraryDirectory+source.Filename))
	m.libraries = append(m.libraries, l)
	m.importing++
	_, err = m.CallFunction(m.link(program, &l.globals).main.Value(), object.Nil, nil, nil)
	if m.importing--; err != nil {
		m.RemoveModule(module)
		m.libraries = slices.DeleteFunc(m.libraries, func(other *library) bool { return other == l })
		return object.Nil, err
	}
	for _, name := range namesIn(l.globals.bound(nameAll)) {
		l.isShown[name.String()] = true
	}
	return object.Ref(module), nil
}

// namesIn returns the strings of a list or a tuple such as __all__.
func namesIn(listed value) (names []*object.Str) {
	if listed.IsNil() {
		return nil
	}
	items, _ := listed.UnpackedItems()
	for _, item := range items {
		if name := item.AsStr(); name != nil {
			names = append(names, name)
		}
	}
	return names
}

// bind sets a global, or deletes it for Nil.
func (l *library) bind(name *object.Str, v value) {
	if !v.IsNil() || !l.globals.bound(name).IsNil() {
		_, _ = l.m.storeShared(&l.globals, name, v) // only a limit can fail, which the meter remembers
	}
}

func (l *library) packageName() string {
	if l.source.IsPackage {
		return l.source.Name
	}
	return l.source.Name[:max(strings.LastIndexByte(l.source.Name, '.'), 0)]
}

// resolve returns the absolute name for one that starts with dots.
func (l *library) resolve(relative string) (string, error) {
	rest, parts := strings.TrimLeft(relative, "."), strings.Split(l.packageName(), ".")
	kept := len(parts) - (len(relative) - len(rest) - 1)
	if kept < 1 {
		return "", l.m.Errorf(object.ImportError, "attempted relative import beyond top-level package")
	}
	return strings.TrimSuffix(strings.Join(append(parts[:kept], rest), "."), "."), nil
}

// isKin reports whether a module is of the same top-level package, or one that exists only to be part of others.
func (l *library) isKin(module *object.Module) bool {
	own, _, _ := strings.Cut(l.source.Name, ".")
	other, _, _ := strings.Cut(module.Name(), ".")
	return own == other || strings.HasPrefix(other, "_") && libraryOf(object.Ref(module)) != nil
}

// hideImported hides the global that the instruction after in stores, if that came from another package.
func (l *library) hideImported(f *frame, in *instr, from value) {
	next := f.function.code.public.Instructions[in.origin+1]
	if module, ok := from.Object().(*object.Module); ok && next.Op() == opcodes.StoreGlobal && !l.isKin(module) {
		l.hide(f.unit.name(int32(next.Arg())))
	}
}

func (l *library) hide(name *object.Str) {
	if !l.isShown[name.String()] {
		l.isShown[name.String()] = false
	}
}

// shows reports whether a script sees the global of this name, which has the value v.
func (l *library) shows(name *object.Str, v value) bool {
	if isShown, isDecided := l.isShown[name.String()]; isDecided {
		return isShown
	}
	if module, ok := v.Object().(*object.Module); ok {
		return module.Name() == l.source.Name+"."+name.String() && !l.m.isPrivate(module.Name())
	}
	return !v.IsNil() && (name.IsDunder() || !strings.HasPrefix(name.String(), "_"))
}

// shown returns a global if a script sees it, and otherwise Nil.
func (l *library) shown(name *object.Str) value {
	if v := l.globals.bound(name); l.shows(name, v) {
		return v
	}
	return object.Nil
}

// Member gives another library any global that it names, and a script those that are shown.
func (l *library) Member(name *object.Str) (value, error) {
	m := l.m
	v := l.globals.bound(name)
	if !v.IsNil() && m.Vouches(name) {
		return v, nil
	}
	if patched, ok := l.patched(m, name); ok {
		return patched, nil
	}
	if v = l.shown(name); !v.IsNil() {
		if module, ok := v.Object().(*object.Module); ok && !m.Config.Policy.AllowsImport(module.Name()) {
			return object.Nil, m.Deny(capability.ReachModule, module.Name())
		}
		return v, nil
	}
	if hook := l.globals.bound(nameGetAttr); !hook.IsNil() && !name.IsDunder() {
		return m.Call(hook, name.Value())
	}
	return object.Nil, nil
}

// Names leaves out the submodules that the policy refuses, so that listing the members is never denied.
func (l *library) Names() (names []*object.Str) {
	for _, text := range l.globals.names() {
		name := object.NewName(text)
		v := l.shown(name)
		if module, ok := v.Object().(*object.Module); !v.IsNil() && (!ok || l.m.Config.Policy.AllowsImport(module.Name())) {
			names = append(names, name)
		}
	}
	l.m.Spend(8 * len(l.globals.slots))
	return l.namesWith(names)
}

func keysOf(d *object.Dict) (names []*object.Str) {
	if d != nil {
		for key := range d.All() {
			names = append(names, key.AsStr())
		}
	}
	return names
}

// shownGlobals returns a copy of what a script sees, for code that the library gives to eval or exec.
func (l *library) shownGlobals() *object.Dict {
	globals := l.m.NewDict()
	for _, name := range l.Names() {
		if v := l.shown(name); !v.IsNil() {
			globals.SetStr(&l.m.Thread, name, v)
		}
	}
	return globals
}

// builtin is what a name means until the library binds it. Files are the host's to grant, even to a library.
func (l *library) builtin(name *object.Str) (v value, isWithheld bool) {
	switch text := name.String(); {
	case text == "__doc__":
		return object.None, false
	case text == "open" && !l.m.Config.Policy.AllowsBuiltin(text):
		return object.Nil, true
	}
	return l.m.runtime.builtin(name), false
}

func (ns *namespace) moduleName() value {
	if ns.library != nil {
		return ns.library.name
	}
	if ns.dict != nil { // which, if it was given to exec, may have no name
		return ns.bound(nameName).Or(object.None)
	}
	return ns.bound(nameName).Or(object.MainModuleName.Value())
}

// ModuleName returns the __name__ of the running code.
func (m *Machine) ModuleName() value {
	if m.frame.unit != nil {
		return m.frame.unit.namespace.moduleName()
	}
	return object.MainModuleName.Value()
}

// IsDefiningLibrary reports whether a library's code is running for an import.
func (m *Machine) IsDefiningLibrary() bool { return m.importing > 0 && m.frame.isTrusted() }
