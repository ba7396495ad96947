package main

import (
	"github.com/spf13/cobra"

	"github.com/capy/capy/cmd/capy/internal/mcpserver"
	"github.com/capy/capy/cmd/capy/internal/mcptools"
	"github.com/capy/capy/cmd/capy/internal/settings"
)

func (a *app) mcpCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "mcp",
		Short: "Be an MCP server on stdio, with the tool run_python",
		Long: `Be an MCP server on stdio. Its tool, run_python, keeps state between calls. With
--tools, the code can call the tools of other MCP servers as Python functions.`,
		Example: `  capy mcp
  capy mcp --tools servers.json --timeout 2m
  capy mcp --tools servers.json --ask refund --state chat.state`,
		Args: cobra.NoArgs,
	}
	path := command.Flags().String("state", "", stateUsage)
	command.RunE = func(command *cobra.Command, _ []string) error {
		runtime, err := a.newRuntime(1)
		if err != nil {
			return err
		}
		var store mcpserver.Store
		executor := runtime.NewExecutor()
		if len(a.approval.tools) > 0 {
			if err := executor.AllowPauses(nil); err != nil {
				return err
			}
		}
		if command.Flags().Changed("state") {
			file, err := openUnpaused(command.Context(), *path, executor)
			if err != nil {
				return err
			}
			defer file.close()
			store = file
		}
		return mcpserver.Run(command.Context(), executor, store, &a.tools, version(), a.stdin, a.stdout)
	}
	return savingAtSignals(a.withTools(a.withApproval(command, "have the client ask its user before each call of the tool `name`", mcpserver.Approve)))
}

// withTools makes command take --tools, and run while those servers do.
func (a *app) withTools(command *cobra.Command) *cobra.Command {
	path := command.Flags().String("tools", "", "offer the tools of the MCP servers in this mcpServers `file`")
	action := command.RunE
	command.RunE = func(command *cobra.Command, args []string) error {
		if !command.Flags().Changed("tools") {
			return action(command, args)
		}
		a.hasBegun = true
		servers, err := settings.ReadServers(*path)
		if err != nil {
			return err
		}
		config, err := a.config()
		if err != nil {
			return err
		}
		set, err := mcptools.Start(command.Context(), servers, config, version(), a.stderr)
		if err != nil {
			return err
		}
		defer set.Close()
		a.tools = *set
		return action(command, args)
	}
	return command
}
