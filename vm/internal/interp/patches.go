package interp

import (
	"slices"

	"github.com/capy/capy/vm/internal/object"
)

// A script may replace a library's members and the attributes of its classes, as mock.patch
// does. In a graded run that would let a program rewrite assertEqual, so what it replaced is
// remembered, and put back before the test runs.

// patches is what a script has done to one module.
type patches struct {
	// overlay has what a script sees and the module's own code does not, or missing for a deletion.
	overlay *object.Dict
	// originals has the members that the program replaced, which its test still sees.
	originals *object.Dict
}

func (p *patches) walk(w *object.Walker) {
	object.Visit(w, p.overlay)
	object.Visit(w, p.originals)
}

// patched returns what the running code sees in place of the module's own member, which may be Nil.
func (p *patches) patched(m *Machine, name *object.Str) (v value, ok bool) {
	if p.overlay == nil {
		return object.Nil, false
	}
	if v = p.originals.GetStr(name); v.IsNil() || !m.IsTesting() {
		v = p.overlay.GetStr(name)
	}
	if v == missing {
		return object.Nil, true
	}
	return v, !v.IsNil()
}

// namesWith returns a module's own names, as the overlay adds to them and takes from them.
func (p *patches) namesWith(own []*object.Str) []*object.Str {
	if p.overlay == nil {
		return own
	}
	return slices.DeleteFunc(append(keysOf(p.overlay), own...), func(name *object.Str) bool { return p.overlay.GetStr(name) == missing })
}

func (p *patches) prepare(m *Machine) {
	if p.overlay == nil {
		p.overlay, p.originals = m.AllocDict(0), m.AllocDict(0)
	}
}

// Assign reaches the library's own code only for a member that a script sees. Otherwise
// a script could stand in for a builtin or a helper, and be handed what trust has fetched.
func (l *library) Assign(name *object.Str, v value) error {
	m := l.m
	if m.Vouches(name) {
		l.bind(name, v)
		return nil
	}
	l.prepare(m)
	current := l.globals.bound(name)
	if !l.shows(name, current) {
		l.overlay.SetStr(&m.Thread, name, v.Or(missing))
		return nil
	}
	l.isShown[name.String()] = true
	if m.IsTesting() {
		l.originals.DeleteStr(name)
		l.overlay.DeleteStr(name)
		l.bind(name, v)
		return nil
	}
	if l.originals.GetStr(name).IsNil() {
		l.originals.SetStr(&m.Thread, name, current.Or(missing))
	}
	if m.test == nil || isSetting(current) {
		l.overlay.DeleteStr(name)
		l.bind(name, v)
	} else {
		l.overlay.SetStr(&m.Thread, name, v.Or(missing))
	}
	return nil
}

// isSetting tells a number or a flag, by which a program configures a library, from a part of that library.
func isSetting(v value) bool { return !v.IsNil() && v.IsImmediate() && !v.IsNone() }

// classPatch is an attribute that the program replaced in a library's class, and what the class had of its own.
type classPatch struct {
	class    *object.Type
	name     *object.Str
	original value
}

// PatchingClass is told before an attribute of a library's class, or of a class of tests, changes.
func (m *Machine) PatchingClass(class *object.Type, name *object.Str) error {
	if m.IsDefiningLibrary() || m.mayPatch(class) || (m.Vouches(name) || class.Lookup(name).IsNil()) && !marksTests(class, name) {
		return nil
	}
	if m.test != nil {
		return m.Unsupported("replacing " + class.Name() + "." + name.String() + " while a test runs")
	}
	m.Spend(len(m.classPatches))
	if !slices.ContainsFunc(m.classPatches, func(p classPatch) bool { return p.class == class && p.name.Equal(name) }) {
		m.Charge(classPatchSize)
		m.classPatches = append(m.classPatches, classPatch{class, name, class.Own(name)})
	}
	return nil
}

const classPatchSize = 32

func (m *Machine) walkClassPatches(w *object.Walker) {
	for _, p := range m.classPatches {
		w.Bytes(classPatchSize)
		w.Values([]value{p.class.Value(), p.name.Value(), p.original})
	}
}

// undoPatches gives the libraries back their own members, once a test has begun.
func (m *Machine) undoPatches() error {
	m.InvalidateCaches()
	for _, l := range m.libraries {
		for _, name := range keysOf(l.originals) {
			if original := l.originals.GetStr(name); original != missing && !isSetting(original) {
				l.overlay.SetStr(&m.Thread, name, l.globals.bound(name).Or(missing))
				l.bind(name, original)
			}
		}
	}
	for _, p := range m.classPatches {
		if p.class.Own(p.name) == p.original {
			continue
		}
		if err := m.SetClassAttr(p.class, p.name, p.original); err != nil {
			return err
		}
	}
	m.classPatches = nil
	return nil
}

// SeesRealMembers holds for a test and for the libraries under it, and for what a library takes from others as it is imported.
func (m *Machine) SeesRealMembers() bool {
	return m.frame.isTrusted() && (m.test != nil || m.importing > 0) || m.IsTesting()
}
