package mcptools

import (
	"fmt"
	"slices"
)

func (f *function) hasName(name string) bool { return name == f.remote || name == f.name }

// offers reports whether the server's entry lets a script have f.
func (s *server) offers(f *function) bool {
	return !slices.ContainsFunc(s.DisabledTools, f.hasName) && (s.OnlyTools == nil || slices.ContainsFunc(s.OnlyTools, f.hasName))
}

// checkDisabled refuses a mistyped name, which would leave its tool enabled. Any other
// unknown name is only noted, since a server may have dropped the tool.
func (s *server) checkDisabled(functions []*function) error {
	for _, name := range s.DisabledTools {
		if slices.ContainsFunc(functions, func(f *function) bool { return f.hasName(name) }) {
			continue
		}
		problem := fmt.Sprintf("the MCP server %q has no tool %q to disable", s.Name, name)
		for _, f := range functions {
			if s.offers(f) && isSlip(name, f.remote) {
				return fmt.Errorf("%s, but it has %q", problem, f.remote)
			}
		}
		note(s.log, "%s", problem)
	}
	return nil
}
