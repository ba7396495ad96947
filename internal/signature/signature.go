// Package signature describes a tool as a script sees it: its parameters, their types and its result.
//
// Go's reflection and JSON Schema each give a [Function]. Stubs, help and the check of calls all
// work from that, so they cannot disagree.
package signature

import (
	"slices"
	"strings"

	"github.com/capy/capy/internal/ucd"
)

// Function is the signature of a tool.
type Function struct {
	// Module is empty for a tool that is predefined.
	Module, Name, Doc string
	Parameters        []Parameter
	// IsPositionalOnly says that no parameter can be passed by keyword.
	IsPositionalOnly bool
	// Rest, if set, is the type of each further positional argument.
	Rest *Type
	// Extras says what becomes of a keyword that no parameter has, unless one of Patterns matches it.
	Extras   Extras
	Patterns []Pattern
	Result   *Type
	// IsAsync says that a call must be awaited.
	IsAsync bool
}

// Pattern is a regular expression for names.
type Pattern interface {
	MatchString(name string) bool
	String() string
}

// Parameter is one of a function's, or a field of a record.
type Parameter struct {
	// Key is the host's name for it, and Name the nearest that Python can write. A call may use either.
	Name, Key, Doc string
	Type           *Type
	IsOptional     bool
	// IsUnchecked says that the tool may take values that are not of the Type.
	IsUnchecked bool
	// Default has no Kind if there is none to show.
	Default Value
}

// Extras is what a function does with keywords that it does not name.
type Extras uint8

// The ways to treat other keywords. Of two that both apply, the later wins.
const (
	// ExtrasTolerated is JSON Schema's default. Many such servers ignore what they do not know.
	ExtrasTolerated Extras = iota
	ExtrasInvited
	ExtrasForbidden
)

// Type is the type of a parameter or a result. A record may contain itself.
type Type struct {
	// Name is one of the constants below, or a class such as "int", "list" or "datetime".
	Name string
	// Of holds the type of a list's items, those of a dict's keys and values, or a union's choices.
	Of []*Type
	// Values are those that a Literal allows.
	Values []Value
	Record *Record
	// Tolerates lists further kinds of value that the tool takes, though a stub does not offer them. It may hold Any.
	Tolerates []string
}

// The names of the types that are not classes.
const (
	Any, None, Never          = "Any", "None", "NoReturn"
	Union, Literal, TypedDict = "Union", "Literal", "TypedDict"
	// Ellipsis ends the types of a tuple of any length.
	Ellipsis = "..."
)

// Record is a dict with known keys.
type Record struct {
	// Identity is comparable, and equal for records that one class can stand for.
	Identity  any
	Name, Doc string
	Fields    []Parameter
	// IsClosed says that any other key is an error.
	IsClosed bool
}

// Named returns the type of a name, with the types that it is of.
func Named(name string, of ...*Type) *Type { return &Type{Name: name, Of: of} }

// UnionOf returns the simplest type that allows what any of the choices does.
func UnionOf(choices ...*Type) *Type {
	var flat []*Type
	var literals *Type
	for _, choice := range choices {
		for _, t := range choice.Choices() {
			switch {
			case t.Name == Any:
				return t
			case t.Name == Literal:
				if literals == nil {
					literals = Named(Literal)
					flat = append(flat, literals)
				}
				literals.Values = append(literals.Values, t.Values...)
			case !slices.ContainsFunc(flat, t.equals):
				flat = append(flat, t)
			}
		}
	}
	switch len(flat) {
	case 0:
		return Named(Any)
	case 1:
		return flat[0]
	}
	return Named(Union, flat...)
}

// Choices returns the members of a union, or else t alone.
func (t *Type) Choices() []*Type {
	if t.Name == Union {
		return t.Of
	}
	return []*Type{t}
}

func (t *Type) equals(other *Type) bool {
	return t.Name == other.Name && t.Record == other.Record && t.Name != Literal && slices.EqualFunc(t.Of, other.Of, (*Type).equals)
}

// QualifiedName returns the name, after that of the module if there is one.
func (f *Function) QualifiedName() string { return Qualify(f.Module, f.Name) }

// Qualify joins the names of a module, which may be empty, and of a tool in it.
func Qualify(module, name string) string {
	if module == "" {
		return name
	}
	return module + "." + name
}

// IsIdentifier reports whether name has the form of a Python name, as a keyword has too.
func IsIdentifier(name string) bool {
	for i, r := range name {
		if !ucd.IsXIDContinue(r) || i == 0 && r != '_' && !ucd.IsXIDStart(r) {
			return false
		}
	}
	return name != ""
}

// IsName reports whether source can bind name.
func IsName(name string) bool {
	const reserved = " False None True __debug__ and as assert async await break class continue def del elif else except finally for" +
		" from global if import in is lambda nonlocal not or pass raise return try while with yield "
	return IsIdentifier(name) && !strings.Contains(reserved, " "+name+" ")
}

// NearestName returns the name in ASCII that is nearest to text.
func NearestName(text string) string {
	name := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, text)
	if name == "" || name[0] <= '9' {
		return "_" + name
	} else if !IsName(name) {
		return name + "_"
	}
	return name
}

// Names is the names that are taken in one namespace.
type Names map[string]bool

// Claim takes name, with as many underscores after it as make it new.
func (taken Names) Claim(name string) string {
	for taken[name] {
		name += "_"
	}
	taken[name] = true
	return name
}
