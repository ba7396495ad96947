package scope

import (
	"strings"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/compiler/internal/syntax"
)

// MentionKind is a way of using a name that a policy may refuse.
type MentionKind uint8

// The kinds of mention.
const (
	DunderAccess MentionKind = iota // reading, writing or deleting a dunder attribute
	DunderCall                      // calling a dunder attribute on the spot
	GlobalWrite                     // binding or deleting a global
	NameRead                        // only with Options.AllNames
	NameCall                        // only with Options.AllNames
	Import
	ImportFrom
	// The rest are only made with Options.AllNames.
	Binding        // binding or deleting any variable
	AttributeWrite // assigning or deleting an attribute
	Call           // any call
	Flow           // an await, an assignment or an item of a with statement
)

// Mention is one use of a name.
type Mention struct {
	Kind  MentionKind
	Name  string
	Node  syntax.Node
	Scope *Scope
}

func (a *Analysis) mention(kind MentionKind, name string, node syntax.Node) {
	a.Mentions = append(a.Mentions, Mention{kind, name, node, a.current})
}

// mentionIfAll adds a mention of a kind that only Options.AllNames asks for.
func (a *Analysis) mentionIfAll(kind MentionKind, name string, node syntax.Node) {
	if a.options.AllNames && !a.current.unevaluated {
		a.mention(kind, name, node)
	}
}

func (a *Analysis) mentionAttribute(kind MentionKind, name string, node syntax.Node) {
	if capability.IsDunder(name) {
		a.mention(kind, name, node)
	}
}

// IsTypeName reports whether e has the exact form type(x).__name__.
func IsTypeName(e *syntax.Attribute) bool {
	if e.Attr != "__name__" {
		return false
	}
	call, ok := e.Value.(*syntax.Call)
	if !ok || len(call.Args) != 1 || len(call.Keywords) != 0 {
		return false
	}
	name, ok := call.Func.(*syntax.Name)
	_, starred := call.Args[0].(*syntax.Starred)
	return ok && name.ID == "type" && !starred
}

// ModuleName returns the module that s imports from, with its leading dots.
func ModuleName(s *syntax.ImportFrom) string { return strings.Repeat(".", s.Level) + s.Module }

// Docstring returns the string that a body starts with, or nil.
func Docstring(body []syntax.Stmt) *syntax.Constant {
	if len(body) > 0 {
		if s, ok := body[0].(*syntax.ExprStmt); ok {
			if c, ok := s.Value.(*syntax.Constant); ok && c.Kind == syntax.StrConst {
				return c
			}
		}
	}
	return nil
}
