package object

import (
	"cmp"
	"slices"
	"strings"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/clip"
	"github.com/capy/capy/vm/internal/algo/cpython"
)

// A gap is something that CPython has and capy lacks. A script meets it as the exception
// that it would expect, and may catch that. The thread lists each gap all the same, so that
// a failure which follows is not taken for the program's own.

const maxGapText = 200

// NoteGap lists a gap that the step has met, and returns its bounded text.
func (t *Thread) NoteGap(what string) string { return listOnce(&t.gaps, what) }

// NoteUnimported lists a module that was refused or not found.
func (t *Thread) NoteUnimported(name string) { listOnce(&t.Unimported, name) }

func listOnce(list *[]string, what string) string {
	what = clip.Excerpt(what, maxGapText)
	if len(*list) < capability.MaxUnsupported && !slices.Contains(*list, what) {
		*list = append(*list, what)
	}
	return what
}

// TakeGaps returns the gaps that were met since it was last called, in order.
func (t *Thread) TakeGaps() (gaps []string) {
	gaps, t.gaps = t.gaps, nil
	return gaps
}

// Lacking marks err, if it is an exception, as caused by a gap. An empty what is no gap.
// The ways out of the sandbox are absent on purpose: they are listed, but stay plain errors.
func (t *Thread) Lacking(what string, err error) error {
	if e, ok := err.(*Exception); ok && what != "" {
		if what = t.NoteGap(what); !cpython.LeadsOut(what) {
			e.Obstacle = &Obstacle{Denial: e.Denial(), Gap: what}
		}
	}
	return err
}

// Unsupported returns the error for a feature that CPython has and capy lacks.
func (t *Thread) Unsupported(what string) error {
	return t.Lacking(strings.TrimSuffix(what, ","), t.Errorf(NotImplementedError, "%s is not supported by capy", what))
}

// AbsentAttribute names the gap behind a failed read of v.name, or returns "" if it would fail in CPython too.
func AbsentAttribute(v Value, name *Str) string {
	if module, ok := v.Object().(*Module); ok {
		if module.def.members.GetStr(name).IsNil() && cpython.ModuleHas(module.Name(), name.text) {
			return module.Name() + "." + name.text
		}
		return ""
	}
	if class := v.AsType(); class != nil {
		if gap := class.absent(name); gap != "" {
			return gap
		}
	}
	if lacksMachinery(v, name.text) {
		return name.text
	}
	return v.Type().absent(name)
}

// lacksMachinery reports whether CPython gives an attribute to all objects of v's sort, whatever their class.
func lacksMachinery(v Value, name string) bool {
	class := cmp.Or(v.AsType(), v.Type())
	switch name {

	case "__setstate__":
		return class.heap == nil && class.Slots().Next != nil && v.Kind() != KindGenerator

	case "__annotate__":
		return v.IsCallable() && !v.OwnAttr(Intern("__wrapped__")).IsNil()
	}
	return false
}

func (class *Type) absent(name *Str) string {
	for _, base := range class.mro {
		if (base.heap == nil || base.heap.isLibrary) && base != ObjectType && cpython.ClassHas(base.name, name.text) && class.Lookup(name).IsNil() {
			return base.name + "." + name.text
		}
	}
	return ""
}

// AbsentModule names the gap behind a module that capy lacks. It returns "" for a name below
// a module of capy's where CPython has nothing either. Any other may be an installed package.
func (t *Thread) AbsentModule(name string) string {
	missing := t.firstMissing(name)
	if dot := strings.LastIndexByte(missing, '.'); dot >= 0 && !cpython.HasSubmodule(missing[:dot], missing[dot+1:]) {
		return ""
	}
	return "module " + missing
}

// firstMissing returns the shortest start of a dotted name that is not a module of capy's.
func (t *Thread) firstMissing(name string) string {
	for end := range len(name) {
		if name[end] == '.' && !t.HasModule(name[:end]) {
			return name[:end]
		}
	}
	return name
}

// ModuleNotFound returns the error for importing what there is not.
func (t *Thread) ModuleNotFound(name string) error {
	missing := t.firstMissing(name)
	e := t.newError(ModuleNotFoundError, "No module named '"+missing+"'")
	e.Name = t.NewStr(missing)
	t.NoteUnimported(missing)
	return t.Lacking(t.AbsentModule(name), e)
}
