package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/capy/capy"
	"github.com/capy/capy/cmd/capy/internal/mcptools"
)

// approval is what --ask asks for.
type approval struct {
	tools  []string
	decide func(context.Context, capy.ToolCall) error
	// takesAnyValue is set if the tools are not MCP's, and so run even with arguments that are not JSON.
	takesAnyValue bool
}

// withApproval makes command take --ask, and has decide approve each call of those tools.
func (a *app) withApproval(command *cobra.Command, usage string, decide func(context.Context, capy.ToolCall) error) *cobra.Command {
	tools := command.Flags().StringSlice("ask", nil, usage+"; * is all")
	command.PreRun = func(*cobra.Command, []string) { a.approval = approval{tools: *tools, decide: decide} }
	return command
}

// addTo refuses a name that is not a tool's, since a typing mistake would leave the real tool unguarded.
func (p approval) addTo(config *capy.Config, offered *mcptools.Set) error {
	for _, name := range p.tools {
		if !offered.Knows(name) {
			return fmt.Errorf("--ask: --tools offers no tool named %q", name)
		}
	}
	if len(p.tools) == 0 {
		return nil
	}
	config.PatientApproval = true
	config.Approve = func(ctx context.Context, call capy.ToolCall) error {
		isListed := slices.ContainsFunc(p.tools, func(entry string) bool { return offered.Covers(entry, call.Name) })
		if isListed && (p.takesAnyValue || mcptools.CanSend(call)) {
			return p.decide(ctx, call)
		}
		return nil
	}
	return nil
}
