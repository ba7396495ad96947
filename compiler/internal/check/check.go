// Package check applies a policy to what a program's source shows.
//
// It works from the names and attributes that package scope listed, and takes each rule and its
// wording from package capability. A name that is computed at run time is the VM's to check.
package check

import (
	"cmp"
	"slices"
	"strings"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/compiler/internal/job"
	"github.com/capy/capy/compiler/internal/scope"
	"github.com/capy/capy/compiler/internal/syntax"
	"github.com/capy/capy/opcodes"
)

// DunderUses lists each read, write and deletion of a dunder attribute, in the
// order they are reported.
func DunderUses(j *job.Job, scopes *scope.Analysis) []opcodes.DunderUse {
	var uses []opcodes.DunderUse
	for _, m := range selected(scopes, func(m *scope.Mention) bool { return m.Kind == scope.DunderAccess }) {
		uses = append(uses, opcodes.DunderUse{Name: m.Name, Span: opcodes.Span(span(j, m))})
	}
	return uses
}

// Static lists the violations that keep a program from running at all.
func Static(j *job.Job, scopes *scope.Analysis, policy *capability.Policy) []*capability.Denial {
	c := checker{job: j, scopes: scopes, policy: policy}
	return c.denials(selected(scopes, c.breaksStaticRule))
}

// All adds to Static what the VM would refuse on reaching it. The analysis must
// have been made with AllNames.
func All(j *job.Job, scopes *scope.Analysis, policy *capability.Policy) []*capability.Denial {
	c := checker{job: j, scopes: scopes, policy: policy, rebound: map[string]bool{}}
	for _, m := range scopes.Mentions {
		if m.Kind == scope.GlobalWrite {
			c.rebound[m.Name] = true
		}
	}
	return c.denials(selected(scopes, c.breaksAnyRule))
}

// selected returns the mentions that keep accepts, earliest first, and of a
// chain the outermost first.
func selected(scopes *scope.Analysis, keep func(*scope.Mention) bool) []*scope.Mention {
	var mentions []*scope.Mention
	for i := range scopes.Mentions {
		if m := &scopes.Mentions[i]; keep(m) {
			mentions = append(mentions, m)
		}
	}
	slices.SortStableFunc(mentions, func(a, b *scope.Mention) int {
		x, y := a.Node.Pos(), b.Node.Pos()
		return cmp.Or(cmp.Compare(x.Start, y.Start), cmp.Compare(y.End, x.End))
	})
	return mentions
}

func span(j *job.Job, m *scope.Mention) syntax.Span {
	if attribute, ok := m.Node.(*syntax.Attribute); ok {
		return j.AttributeSpan(attribute)
	}
	return m.Node.Pos()
}

type checker struct {
	job     *job.Job
	scopes  *scope.Analysis
	policy  *capability.Policy
	rebound map[string]bool
}

func (c *checker) breaksStaticRule(m *scope.Mention) bool {
	return m.Kind == scope.DunderAccess && !c.policy.AllowsAttribute(m.Name) ||
		m.Kind == scope.GlobalWrite && c.policy.IsStaticTool(m.Name)
}

func (c *checker) breaksAnyRule(m *scope.Mention) bool {
	switch m.Kind {
	case scope.DunderCall:
		return !c.policy.AllowsCall(m.Name)
	case scope.Import, scope.ImportFrom:
		return !c.policy.AllowsImport(m.Name) || !capability.HasModule(m.Name) && !strings.HasPrefix(m.Name, ".")
	case scope.NameRead:
		return c.isWithheld(m)
	case scope.NameCall:
		return c.isWithheld(m) || !c.policy.AllowsCall(m.Name) && c.isFunction(m)
	}
	return c.breaksStaticRule(m)
}

// isWithheld reports whether a name can only mean a builtin that the policy withholds.
func (c *checker) isWithheld(m *scope.Mention) bool {
	if c.policy.AllowsBuiltin(m.Name) || c.policy.IsStaticTool(m.Name) || c.rebound[m.Name] {
		return false
	}
	symbol := m.Scope.Lookup(m.Name)
	if symbol.Namespace != nil && symbol.Namespace.Binds(m.Name) {
		return false
	}
	return symbol.Variable == nil && strings.Contains(builtinNames, " "+m.Name+" ")
}

// isFunction reports whether a name means a def outside any class body.
func (c *checker) isFunction(m *scope.Mention) bool {
	symbol := m.Scope.Lookup(m.Name).Variable
	if symbol == nil {
		symbol = c.scopes.Top.Lookup(m.Name)
	}
	return symbol != nil && symbol.IsFunction()
}

func (c *checker) denials(mentions []*scope.Mention) []*capability.Denial {
	if len(mentions) == 0 {
		return nil
	}
	type key struct {
		kind scope.MentionKind
		name string
	}
	// Repeats share their wording, which is most of a denial's size.
	worded := map[key]*capability.Denial{}
	denials := make([]*capability.Denial, len(mentions))
	places := make([]place, len(mentions))
	for i, m := range mentions {
		if !c.job.Step() {
			return nil
		}
		k := key{m.Kind, m.Name}
		if worded[k] == nil {
			worded[k] = c.policy.Refuse(c.actOf(m), m.Name)
		}
		denial := *worded[k]
		denial.Stage = capability.StageCompile
		denials[i], places[i] = &denial, place{int(span(c.job, m).Start), &denial}
	}
	locate(c.job.Source, places)
	return denials
}

func (c *checker) actOf(m *scope.Mention) capability.Act {
	switch isImport := m.Kind == scope.Import || m.Kind == scope.ImportFrom; {
	case m.Kind == scope.DunderAccess:
		return capability.UseDunderAttribute
	case m.Kind == scope.GlobalWrite:
		return capability.RebindTool
	case isImport && c.policy.AllowsImport(m.Name):
		return capability.ImportAbsent
	case m.Kind == scope.Import:
		return capability.ImportModule
	case m.Kind == scope.ImportFrom:
		return capability.ImportFromModule
	case m.Kind == scope.NameRead:
		return capability.ReadBuiltin
	case m.Kind == scope.NameCall && c.isWithheld(m):
		return capability.CallBuiltin
	}
	return capability.CallDunder
}

type place struct {
	offset int
	denial *capability.Denial
}

// locate fills in every line and column in one pass over the source.
func locate(source string, places []place) {
	slices.SortFunc(places, func(a, b place) int { return cmp.Compare(a.offset, b.offset) })
	offset, line, column := 0, 1, 1
	for _, p := range places {
		for ; offset < min(p.offset, len(source)); offset++ {
			if source[offset] == '\n' {
				line, column = line+1, 1
			} else if source[offset]&0xC0 != 0x80 {
				column++
			}
		}
		p.denial.Line, p.denial.Column = line, column
	}
}
