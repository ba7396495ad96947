package scope

import (
	"strings"

	"github.com/capy/capy/compiler/internal/syntax"
)

// variable identifies one. A global has no owner.
type variable struct {
	name  string
	owner *Scope
}

// variableOf returns the variable that a mangled name means in s. A name in a class
// body, which may mean the class's own or another, is not known.
func (s *Scope) variableOf(name string) (v variable, isKnown bool) {
	switch symbol := s.Lookup(name); {
	case symbol == nil, symbol.Namespace != nil:
		return v, false
	case symbol.Variable != nil:
		return variable{name, symbol.Variable.Owner}, true
	}
	return variable{name: name}, true
}

// Meanings says which names can only mean what is predefined, or what one import gives.
type Meanings struct {
	// IsDynamic says that the program may bind names that its source does not show.
	IsDynamic bool

	a *Analysis
	// imported holds the dotted name behind each variable that is bound, or "" if it may be anything else.
	imported map[variable]string
	// assigned holds the attributes that are written anywhere.
	assigned map[string]bool
}

// Meanings needs an analysis that was made with AllNames.
func (a *Analysis) Meanings() *Meanings {
	m := &Meanings{a: a, imported: map[variable]string{}, assigned: map[string]bool{}}
	origins := map[syntax.Node]string{}
	var last syntax.Node
	for _, mention := range a.Mentions {
		switch node := mention.Node; mention.Kind {
		case Import, ImportFrom:
			if node != last { // each name of an import is a mention
				m.readImport(node, origins)
			}
			last = node
		case AttributeWrite:
			m.assigned[mention.Name] = true
		case NameRead, NameCall:
			m.IsDynamic = m.IsDynamic || bindsNames(mention.Name)
		case Binding:
			// The mention of an import comes before those of its names.
			v, _ := mention.Scope.variableOf(mention.Name)
			if known, isBound := m.imported[v]; !isBound {
				m.imported[v] = origins[node]
			} else if known != origins[node] {
				m.imported[v] = ""
			}
		}
	}
	return m
}

func bindsNames(builtin string) bool {
	return builtin == "setattr" || builtin == "globals" || builtin == "vars" || builtin == "locals" || builtin == "exec" || builtin == "eval"
}

func (m *Meanings) readImport(node syntax.Node, origins map[syntax.Node]string) {
	switch s := node.(type) {
	case *syntax.Import:
		for _, alias := range s.Names {
			if origins[alias] = alias.Name; alias.AsName == "" {
				origins[alias] = BoundName(alias)
			}
		}
	case *syntax.ImportFrom:
		for _, alias := range s.Names {
			origins[alias], m.IsDynamic = ModuleName(s)+"."+alias.Name, m.IsDynamic || alias.Name == "*"
		}
	}
}

// Of returns the dotted name of what e must mean in s, and whether an import gave it. Otherwise it starts with
// a global that the program never binds. The name is empty if e may mean anything else.
func (m *Meanings) Of(e syntax.Expr, s *Scope) (name string, isImported bool) {
	switch e := e.(type) {
	case *syntax.Name:
		v, isKnown := s.variableOf(m.a.Mangle(s, e.ID))
		origin, isBound := m.imported[v]
		switch {
		case !isKnown:
		case isBound || v.owner != nil:
			if _, member, _ := strings.Cut(origin, "."); !m.assigned[member] {
				return origin, true
			}
		default:
			return v.name, false
		}
	case *syntax.Attribute:
		if _, isName := e.Value.(*syntax.Name); isName && !m.assigned[e.Attr] {
			if base, isImported := m.Of(e.Value, s); base != "" {
				return base + "." + e.Attr, isImported
			}
		}
	}
	return "", false
}
