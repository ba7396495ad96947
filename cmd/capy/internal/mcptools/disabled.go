package mcptools

import (
	"fmt"
	"os"
	"slices"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/cmd/capy/internal/settings"
	"github.com/capy/capy/internal/signature"
)

func (f *function) hasName(name string) bool { return name == f.remote || name == f.Name }

// isOffered reports whether the server's entry lets a script have f.
func (f *function) isOffered() bool {
	s := f.server
	return !slices.ContainsFunc(s.DisabledTools, f.hasName) && (s.OnlyTools == nil || slices.ContainsFunc(s.OnlyTools, f.hasName))
}

// checkNames refuses a mistyped name, which would leave its tool enabled or without its
// quota. Any other unknown name is only noted, since a server may have dropped the tool.
func checkNames(servers []*server, functions []*function, rules capability.Rules, log *os.File) error {
	check := func(name, problem string, candidates []*function, nameOf func(*function) string) error {
		for _, f := range candidates {
			if f.isOffered() && (signature.IsSlip(name, f.remote) || signature.IsSlip(name, f.Name)) {
				return fmt.Errorf("%s, but it has %q", problem, nameOf(f))
			}
		}
		note(log, "%s", problem)
		return nil
	}
	for _, s := range servers {
		own := slices.DeleteFunc(slices.Clone(functions), func(f *function) bool { return f.server != s })
		unknown := func(names []string) []string {
			return slices.DeleteFunc(slices.Clone(names), func(name string) bool {
				return slices.ContainsFunc(own, func(f *function) bool { return f.hasName(name) })
			})
		}
		for _, name := range unknown(s.OnlyTools) {
			note(log, "the MCP server %q has no tool %q to allow", s.Name, name)
		}
		for _, name := range unknown(s.DisabledTools) {
			problem := fmt.Sprintf("the MCP server %q has no tool %q to disable", s.Name, name)
			if err := check(name, problem, own, func(f *function) string { return f.remote }); err != nil {
				return err
			}
		}
	}
	for _, name := range settings.ToolEntries(rules) {
		if slices.ContainsFunc(functions, func(f *function) bool { return capability.NamesTool(name, f.Name) }) {
			continue
		}
		if err := check(name, fmt.Sprintf("--tools has no tool %q, which the policy names", name), functions, func(f *function) string { return f.Name }); err != nil {
			return err
		}
	}
	return nil
}
