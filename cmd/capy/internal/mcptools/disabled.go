package mcptools

import (
	"fmt"
	"os"
	"slices"

	"github.com/capy/capy/internal/signature"
)

func (f *function) hasName(name string) bool { return name == f.remote || name == f.Name }

// isOffered reports whether the server's entry lets a script have f.
func (f *function) isOffered() bool {
	s := f.server
	return !slices.ContainsFunc(s.DisabledTools, f.hasName) && (s.OnlyTools == nil || slices.ContainsFunc(s.OnlyTools, f.hasName))
}

// checkNames refuses a mistyped name in a server's entry, which would leave its tool
// enabled. Any other unknown name is only noted, since a server may have dropped the tool.
func checkNames(servers []*server, functions []*function, log *os.File) error {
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
			if f := nearlyNamed(own, name); f != nil {
				return fmt.Errorf("%s, but it has %q", problem, f.remote)
			}
			note(log, "%s", problem)
		}
	}
	return nil
}

// nearlyNamed returns an offered function for which name may be a typing mistake, or nil.
func nearlyNamed(functions []*function, name string) *function {
	for _, f := range functions {
		if f.isOffered() && (signature.IsSlip(name, f.remote) || signature.IsSlip(name, f.Name)) {
			return f
		}
	}
	return nil
}
