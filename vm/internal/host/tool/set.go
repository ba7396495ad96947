package tool

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/internal/signature"
	"github.com/capy/capy/vm/internal/object"
)

// Set is the tools of a runtime. It is immutable, and the zero value is empty.
type Set struct {
	// Globals holds the tools that are predefined, and Modules the rest.
	Globals map[string]object.Value
	Modules map[string]*object.ModuleDef
	// Awaited holds, for each tool that may be awaited, the callable that gives a coroutine.
	Awaited map[object.Value]object.Value

	// byName has the qualified names.
	byName map[string]*tool
	// latest has the last tool that was added for each callable, also if it has been taken away since.
	latest map[convention]*tool
}

// convention is all that a tool's callable depends on. Tools that agree in it share one, so a
// script that holds a tool still has it after the host has replaced it, and can save it by name.
type convention struct {
	name, signature    string
	isUnbound, isAsync bool
}

func (tl *tool) conventionOf() convention {
	return convention{tl.Name, tl.signature(), tl.style == unbound, tl.Async}
}

// current returns the tool that tl's callable now stands for.
func (tl *tool) current(t *object.Thread) *tool {
	return cmp.Or(callsOf(t).Tools.latest[tl.convention], tl)
}

// With returns a set that has these tools too, in place of any of the same names.
func (s *Set) With(kit bridge.Kit, specs []bridge.Tool, offload Offload) (*Set, error) {
	added, latest := map[string]*tool{}, map[convention]*tool{}
	maps.Copy(latest, s.latest)
	for _, spec := range specs {
		tl, err := newTool(kit, spec, offload)
		if err != nil {
			return nil, err
		} else if added[tl.Name] != nil {
			return nil, fmt.Errorf("two tools are named %s", tl.Name)
		}
		added[tl.Name], tl.isListed, tl.convention = tl, true, tl.conventionOf()
		if earlier := latest[tl.convention]; earlier != nil {
			tl.callable = earlier.callable
		}
		latest[tl.convention] = tl
	}
	all := map[string]*tool{}
	maps.Copy(all, s.byName)
	maps.Copy(all, added)
	next := newSet(all, latest)
	for module := range next.Modules {
		if all[module] != nil {
			return nil, errors.New(module + " is both a tool and a module of tools")
		}
	}
	return next, nil
}

// Only returns the set of the tools whose qualified names keep accepts.
func (s *Set) Only(keep func(name string) bool) *Set {
	kept := maps.Clone(s.byName)
	if maps.DeleteFunc(kept, func(name string, _ *tool) bool { return !keep(name) }); len(kept) == len(s.byName) {
		return s
	}
	return newSet(kept, s.latest)
}

func newSet(tools map[string]*tool, latest map[convention]*tool) *Set {
	s := &Set{
		Globals: map[string]object.Value{}, Modules: map[string]*object.ModuleDef{}, Awaited: map[object.Value]object.Value{},
		byName: tools, latest: latest,
	}
	for _, tl := range tools {
		if module := tl.Module; module == "" {
			s.Globals[tl.Name] = tl.callable
		} else if s.Modules[module] == nil {
			s.Modules[module] = object.NewModule(module, func(b *object.ModuleBuilder) {
				for _, member := range s.sorted(func(tl *tool) bool { return tl.Module == module }) {
					b.Const(member.bareName, member.callable)
				}
			})
		}
		if tl.Awaitable {
			s.Awaited[tl.callable] = tl.awaited
		}
	}
	return s
}

func (s *Set) sorted(keep func(*tool) bool) (tools []*tool) {
	for _, name := range s.Names() {
		if tl := s.byName[name]; keep(tl) {
			tools = append(tools, tl)
		}
	}
	return tools
}

// Names returns the qualified names, sorted.
func (s *Set) Names() []string { return slices.Sorted(maps.Keys(s.byName)) }

// Signature returns that of the tool with a qualified name, or nil.
func (s *Set) Signature(name string) *signature.Function {
	if tl := s.byName[name]; tl != nil {
		return tl.describe()
	}
	return nil
}

// Stubs returns the Python stubs of all the tools.
func (s *Set) Stubs() string { return stubsOf(s.sorted(func(*tool) bool { return true })) }

func stubsOf(tools []*tool) string {
	functions := make([]*signature.Function, len(tools))
	for i, tl := range tools {
		functions[i] = tl.describe()
	}
	return signature.Stubs(functions)
}

func checkNames(spec *bridge.Tool) error {
	switch {
	case !signature.IsIdentifier(spec.Name):
		return fmt.Errorf("tool %q: the name is not a Python identifier", spec.Name)
	case spec.Module == "":
	case !signature.IsName(spec.Module) || capability.IsDunder(spec.Module):
		return fmt.Errorf("tool %s: %q cannot name a module", spec.Name, spec.Module)
	case capability.IsDunder(spec.Name):
		return fmt.Errorf("tool %s: a dunder cannot be in a module", spec.Name)
	}
	return nil
}
