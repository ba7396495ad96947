package hostvalue

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/vm/internal/object"
	"github.com/capy/capy/vm/live"
)

// Shared is a [live.Sharing] as all runs use it. It is immutable.
type Shared struct {
	live.Sharing
	// Declared has the classes of Exceptions, by name.
	Declared map[string]object.Value
	grants   []grant
}

type grant struct {
	names *capability.Policy
	host  live.Host
}

// Share readies what a host shares, or says what is wrong with it. It gives nil for nothing.
func Share(sharing live.Sharing, findModule func(string) *object.ModuleDef) (*Shared, error) {
	if len(sharing.Modules) == 0 && len(sharing.Exceptions) == 0 && !sharing.KeepTypes {
		return nil, nil
	}
	s := &Shared{Sharing: sharing, Declared: map[string]object.Value{}}
	s.Modules, s.Exceptions = maps.Clone(s.Modules), slices.Clone(s.Exceptions)
	for _, name := range slices.Sorted(maps.Keys(s.Modules)) {
		if s.Modules[name] == nil {
			return nil, fmt.Errorf("module %s has no host", name)
		}
		s.grants = append(s.grants, grant{capability.NewPolicy(capability.Rules{Imports: []string{name}}), s.Modules[name]})
	}
	for _, class := range s.Exceptions {
		if err := s.declare(class, findModule); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *Shared) declare(class *live.Class, findModule func(string) *object.ModuleDef) error {
	if class == nil || class.Name == "" || !s.Declared[class.Name].IsNil() {
		return errors.New("each exception needs a name of its own")
	}
	base := object.ExceptionType.Value()
	switch {
	case len(class.Bases) > 1:
		return fmt.Errorf("exception %s has more than one base", class.Name)
	case len(class.Bases) == 0:
	case class.Bases[0].Kind == live.Own:
		base = sharedMember(findModule, class.Bases[0].Module, class.Bases[0].Name)
	default:
		base = s.Declared[class.Bases[0].Name]
	}
	if !isExceptionClass(base) {
		return fmt.Errorf("the base of %s is neither a builtin exception nor one that was declared before it", class.Name)
	}
	s.Declared[class.Name] = object.NewType("host."+class.Name, declaredClass{}, base.AsType()).Value()
	return nil
}

type declaredClass struct{}

func (declaredClass) Define(b *object.TypeBuilder) { b.BareName() }

// sharedBy returns what the run's host shares, which may be nothing.
func sharedBy(t *object.Thread) Shared {
	if s, ok := t.Host.Shared.(*Shared); ok {
		return *s
	}
	return Shared{}
}

func (s *Shared) hostOf(module string) live.Host {
	for _, g := range s.grants {
		if g.names.AllowsImport(module) {
			return g.host
		}
	}
	return nil
}

// HasModule reports whether a module is the host's.
func (s *Shared) HasModule(name string) bool { return s.hostOf(name) != nil }

// Import returns a module for which HasModule holds.
func (s *Shared) Import(t *object.Thread, name string) (object.Value, error) {
	module, err := operate(t, s.hostOf(name), live.Import, name, nil, nil)
	if err == nil && referenceOf(module) == nil {
		err = t.Errorf(object.ImportError, "the host gave a %s for the module %s", module.TypeName(), name)
	}
	return module, err
}

// ImportFrom returns a member of a module that Import gave, or for "*" a dict of all that it offers.
func (s *Shared) ImportFrom(t *object.Thread, module object.Value, name string) (object.Value, error) {
	return operate(t, hostBehind(module.Type()), live.Import, name, []object.Value{module}, nil)
}
