// Package scope decides where each name of a program lives. Its one walk over
// the tree also finds the syntax errors that depend on scopes, and lists what a
// policy has a say in.
package scope

import (
	"strings"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/compiler/internal/job"
	"github.com/capy/capy/compiler/internal/syntax"
	"github.com/capy/capy/compiler/internal/table"
)

// Kind is the construct that opened a scope.
type Kind uint8

// The kinds of scope.
const (
	Module Kind = iota
	Class
	Function      // def and lambda
	Generator     // a generator expression
	Thunk         // annotations, bounds, defaults and aliases, which are evaluated lazily
	Comprehension // runs in the frame around it
	TypeParams    // runs in the frame around it
)

// Role tells apart the scopes that one node opens.
type Role uint8

// The roles of a scope.
const (
	Body Role = iota
	Parameters
	Annotations
	Bound
	Default
)

// Hidden variables, which no identifier can name.
const (
	// IteratorName is the parameter of a generator expression.
	IteratorName = ".0"
	// TypeParamsName holds the tuple of the parameters in a TypeParams scope.
	TypeParamsName = ".type_params"
)

// Scope is a region of the program with its own names.
type Scope struct {
	Kind   Kind
	Parent *Scope
	// Frame is the scope whose code runs this one: itself unless it is inlined.
	Frame *Scope
	// Symbols holds every name that the scope mentions, parameters first.
	Symbols []Symbol
	// Free lists the variables of outer frames that the closure holds.
	Free table.Table[*Symbol]
	// ClassCell and DictCell give the scopes inside a class the class and its
	// namespace. They exist only if they are captured.
	ClassCell, DictCell Symbol
	Yields, Async       bool

	names table.Names
	// what names the construct in error messages.
	what string
	// class is the class whose namespace a Thunk or TypeParams scope can see.
	class *Scope
	// private is the class name that mangles names here, without its leading underscores.
	private string
	// generic, between a generic class's name and its body, is the scope of its
	// parameters: only they are mangled with that class's name.
	generic *Scope
	// unevaluated marks an annotation that produces no code.
	unevaluated bool
}

type flags uint16

const (
	used flags = 1 << iota
	assigned
	imported
	parameter
	annotated
	global
	nonlocal
	iterated // a comprehension's own variable
	exported // the target of := in a comprehension
	typeParam
	function // bound by def

	bound = assigned | imported | parameter
)

// Symbol is a name as one scope sees it.
type Symbol struct {
	// Name is mangled.
	Name string
	// Variable is the symbol that owns the local slot, which may be this one.
	// It is nil for a global, and for a name that only a namespace holds.
	Variable *Symbol
	// Namespace is the class or top level whose mapping is searched first, if any.
	Namespace *Scope
	Owner     *Scope
	// Slot is for the code generator to fill in.
	Slot int
	// Captured says that the variable lives in a cell.
	Captured bool

	flags flags
	// at is the global or nonlocal statement, or else the first mention.
	at syntax.Span
}

// IsParameter reports whether a call binds the symbol.
func (s *Symbol) IsParameter() bool { return s.flags&parameter != 0 }

// IsDeclaredGlobal reports whether a global statement names the symbol.
func (s *Symbol) IsDeclaredGlobal() bool { return s.flags&global != 0 }

// IsFunction reports whether a def statement binds the symbol.
func (s *Symbol) IsFunction() bool { return s.flags&function != 0 }

// Lookup returns the symbol of a mangled name, or nil if s does not mention it.
func (s *Scope) Lookup(name string) *Symbol {
	if i := s.names.Find(name); i >= 0 {
		return &s.Symbols[i]
	}
	return nil
}

// declare returns the symbol of a mangled name. The pointer is valid until the next one is added.
func (s *Scope) declare(name string, at syntax.Span) *Symbol {
	i, added := s.names.Add(name)
	if added {
		s.Symbols = table.Append(s.Symbols, Symbol{Name: name, Owner: s, at: at})
	}
	return &s.Symbols[i]
}

type key struct {
	node syntax.Node
	role Role
}

// Options says how to analyse a program.
type Options struct {
	// Mapping says that the top-level names live in a mapping, as for exec.
	Mapping bool
	// Policy, if set, asks for a Mention of each write to one of its static tools.
	Policy *capability.Policy
	// AllNames asks for a Mention of every read and write of a name, and of the other kinds that say so.
	AllNames bool
	// TopLevelAwait makes the top level asynchronous if it awaits.
	TopLevelAwait bool
}

// Analysis holds the scopes of one program. It can be reused after Reset.
type Analysis struct {
	Top *Scope
	// Mentions is in the order of the walk.
	Mentions []Mention
	// TextAnnotations says that the program imports annotations from __future__.
	TextAnnotations bool
	// Awaited holds the calls whose results can only be awaited, after FindAwaited.
	Awaited map[*syntax.Call]bool

	job     *job.Job
	options Options
	keys    table.Table[key]
	scopes  []*Scope // by key number; those past the last key are spare
	current *Scope
	// inIterable counts the iterables of comprehensions that the walk is inside.
	inIterable int
	// futures is the statements at the top that may import from __future__.
	futures table.Table[*syntax.ImportFrom]
}

// Analyze finds the scopes of a module. Errors go to j.
func (a *Analysis) Analyze(j *job.Job, module *syntax.Module, options Options) {
	a.job, a.options = j, options
	a.Top = a.enter(Module, nil, Body)
	a.readFutures(module.Body)
	a.statements(module.Body)
	for _, s := range a.scopes[:len(a.keys.Keys)] {
		for i := 0; i < len(s.Symbols) && j.Step(); i++ {
			a.resolve(s, &s.Symbols[i])
		}
	}
}

// Reset lets go of the last program.
func (a *Analysis) Reset() {
	for _, s := range a.scopes[:len(a.keys.Keys)] {
		s.names.Reset()
		s.Free.Reset()
		*s = Scope{Symbols: table.Emptied(s.Symbols), names: s.names, Free: s.Free}
	}
	a.keys.Reset()
	a.futures.Reset()
	*a = Analysis{Mentions: table.Emptied(a.Mentions), keys: a.keys, scopes: a.scopes, futures: a.futures}
}

// Of returns the scope that node opens in the given role.
func (a *Analysis) Of(node syntax.Node, role Role) *Scope {
	return a.scopes[a.keys.Find(key{node, role})]
}

// scopeCost is about the bytes of a scope. Only a generated source has enough of them to matter.
const scopeCost = 512

func (a *Analysis) enter(kind Kind, node syntax.Node, role Role) *Scope {
	i, _ := a.keys.Add(key{node, role})
	a.job.Charge(syntax.Span{}, scopeCost)
	if i == len(a.scopes) {
		a.scopes = append(a.scopes, new(Scope))
	}
	s, parent := a.scopes[i], a.current
	s.Kind, s.Parent, s.Frame = kind, parent, s
	a.current = s
	if parent == nil {
		return s
	}
	s.private, s.generic, s.unevaluated = parent.private, parent.generic, parent.unevaluated
	if kind == Comprehension || kind == TypeParams {
		s.Frame = parent.Frame
	}
	if kind == Thunk || kind == TypeParams {
		if s.class = parent.class; parent.Kind == Class {
			s.class = parent
		}
	}
	return s
}

func (a *Analysis) leave() { a.current = a.current.Parent }

// Mangle returns the form that a name takes in s: __x in class C is _C__x.
func (a *Analysis) Mangle(s *Scope, name string) string {
	if s.private == "" || !strings.HasPrefix(name, "__") {
		return name
	}
	return a.manglePrivate(s, name)
}

func (a *Analysis) manglePrivate(s *Scope, name string) string {
	if strings.HasSuffix(name, "__") || strings.Contains(name, ".") || !a.job.Charge(syntax.Span{}, len(s.private)) {
		return name
	}
	mangled := "_" + s.private + name
	if s.generic != nil {
		if symbol := s.generic.Lookup(mangled); symbol == nil || symbol.flags&typeParam == 0 {
			return name
		}
	}
	return mangled
}

// Binds reports whether s itself binds a mangled name.
func (s *Scope) Binds(name string) bool {
	symbol := s.Lookup(name)
	return symbol != nil && symbol.flags&bound != 0
}
