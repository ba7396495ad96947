package mcptools

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/cmd/capy/internal/settings"
	"github.com/capy/capy/internal/signature"
)

// A policy may name a tool as "server.tool", and all of a server's as "server.*". The runtime
// knows only Python names, so this file adds those to the rules.

// toolIn returns what follows the server's name in an entry, or "".
func (s *server) toolIn(entry string) string {
	for _, name := range []string{s.Name, signature.NearestName(s.Name)} {
		if tool, ok := strings.CutPrefix(entry, name+"."); ok {
			return tool
		}
	}
	return ""
}

// isQualifiedBy reports whether an entry covers f by its server's name.
func (f *function) isQualifiedBy(entry string) bool {
	tool := f.server.toolIn(entry)
	return tool == capability.All || tool != "" && (f.hasName(tool) || tool == signature.NearestName(f.remote))
}

// Covers reports whether an entry names the offered tool that has this Python name, in any way that a policy can.
func (set *Set) Covers(entry, name string) bool {
	return entry == capability.All || entry == name ||
		slices.ContainsFunc(set.offered, func(f *function) bool { return f.Name == name && f.isQualifiedBy(entry) })
}

// Knows reports whether an entry covers an offered tool, or all that a server may come to offer.
func (set *Set) Knows(entry string) bool { return namesAny(entry, set.servers, set.offered) }

func namesAny(entry string, servers []*server, functions []*function) bool {
	return entry == capability.All ||
		slices.ContainsFunc(servers, func(s *server) bool { return s.toolIn(entry) == capability.All }) ||
		slices.ContainsFunc(functions, func(f *function) bool { return entry == f.Name || f.isQualifiedBy(entry) })
}

// quota returns the lowest of those that name f itself, or else of those that name its server.
func (f *function) quota(quotas map[string]int) (calls int, isLimited bool) {
	var own, servers []int
	for entry, n := range quotas {
		switch {
		case entry == f.Name, f.isQualifiedBy(entry) && f.server.toolIn(entry) != capability.All:
			own = append(own, n)
		case f.isQualifiedBy(entry):
			servers = append(servers, n)
		}
	}
	if own == nil {
		own = servers
	}
	if own == nil {
		return 0, false
	}
	return slices.Min(own), true
}

// withPythonNames returns rules that also name each of the functions that they cover by its server.
func withPythonNames(given capability.Rules, functions []*function) capability.Rules {
	rules := given
	rules.ToolQuotas = map[string]int{}
	maps.Copy(rules.ToolQuotas, given.ToolQuotas)
	for _, f := range functions {
		for _, list := range []*[]string{&rules.OnlyTools, &rules.DenyTools} {
			if slices.ContainsFunc(*list, f.isQualifiedBy) {
				*list = append(slices.Clip(*list), f.Name)
			}
		}
		if calls, isLimited := f.quota(given.ToolQuotas); isLimited {
			rules.ToolQuotas[f.Name] = calls
		}
	}
	return rules
}

// escapes reports whether f is a tool that came later than the policy, which was meant to restrict it and cannot.
func (set *Set) escapes(f *function) bool {
	if set.Policy == nil {
		return false
	}
	rules := set.Policy.Rules()
	_, isLimited := f.quota(rules.ToolQuotas)
	_, isNamed := rules.ToolQuotas[f.Name]
	return set.Policy.AllowsTool(f.Name) && (isLimited && !isNamed || slices.ContainsFunc(rules.DenyTools, f.isQualifiedBy))
}

// checkEntries refuses an entry that covers no tool, since its restriction would not apply.
func checkEntries(rules capability.Rules, servers []*server, functions []*function) error {
	for _, entry := range settings.ToolEntries(rules) {
		if entry == capability.FinalAnswer || namesAny(entry, servers, functions) {
			continue
		}
		problem := fmt.Sprintf("--tools has no tool %q, which the policy names", entry)
		if f := nearlyNamed(functions, entry[strings.LastIndexByte(entry, '.')+1:]); f != nil {
			problem += fmt.Sprintf(", but it has %q", f.Name)
		}
		return errors.New(problem)
	}
	return nil
}
