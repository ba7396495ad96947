package main

import (
	"github.com/spf13/cobra"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/cmd/capy/internal/serve"
)

func (a *app) serveCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "serve",
		Short: "Offer an executor to another program, over JSON-RPC on stdio",
		Long: `Offer an executor to another program, over JSON-RPC 2.0 on stdio, one message a line.
It keeps state between steps and calls the client's tools. docs/protocol.md has the protocol.`,
		Example: `  echo '{"jsonrpc": "2.0", "id": 1, "method": "run", "params": {"code": "6 * 7"}}' | capy serve
  capy serve --policy smolagents --allow-import json`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			a.approval = approval{tools: []string{capability.All}, decide: serve.Approve, takesAnyValue: true}
			a.hasForeignTools = true
			runtime, err := a.newRuntime(1)
			if err != nil {
				return err
			}
			return serve.Run(command.Context(), runtime, version(), a.stdin, a.stdout)
		},
	}
}
