// Package mcpserver offers an executor as the MCP tool run_python.
//
// Calls run one at a time, in the order in which they came, because each sees the variables that
// the last one left. A line that cannot be decoded must not end the connection, or those variables
// would be lost.
package mcpserver

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/capy/capy"
	"github.com/capy/capy/cmd/capy/internal/mcptools"
	"github.com/capy/capy/cmd/capy/internal/rpcline"
	"github.com/capy/capy/internal/report"
)

type arguments struct {
	Code  string `json:"code,omitempty" jsonschema:"the Python source to run; only a reset needs none"`
	Reset bool   `json:"reset,omitempty" jsonschema:"first forget all variables, functions and imports, and erase the files in memory"`
}

type server struct {
	executor *capy.Executor
	// stopping ends when the server is told to.
	stopping context.Context
	turns    *turns
	steps    int
}

// Run serves one client until in or ctx ends. tools are the runtime's, to describe.
func Run(ctx context.Context, runtime *capy.Runtime, tools []mcptools.Tool, version string, in io.Reader, out io.Writer) error {
	stdio := newConnection(in, out, rpcline.Limit(runtime.Limits()))
	s := &server{executor: runtime.NewExecutor(), stopping: ctx, turns: &stdio.turns}
	host := mcp.NewServer(&mcp.Implementation{Name: "capy", Version: version}, nil)
	reachesOut := len(tools) > 0
	destroys := reachesOut || slices.ContainsFunc(runtime.Mounts(), func(m capy.Mount) bool { return m.Mode == capy.WriteThrough })
	mcp.AddTool(host, &mcp.Tool{
		Name: "run_python", Title: "Run Python", Description: describe(runtime, tools),
		Annotations: &mcp.ToolAnnotations{OpenWorldHint: &reachesOut, DestructiveHint: &destroys},
	}, s.runPython)
	return host.Run(ctx, stdio)
}

func (s *server) runPython(ctx context.Context, request *mcp.CallToolRequest, args arguments) (*mcp.CallToolResult, any, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.stopping, cancel)()
	if err := s.turns.await(ctx, request.Extra); err != nil {
		return nil, nil, err
	}
	if args.Reset {
		if err := s.executor.Reset(); err != nil {
			return nil, nil, err
		}
	}
	s.steps++
	result, err := s.executor.RunSource(ctx, args.Code, capy.Options{
		Filename: "<step " + strconv.Itoa(s.steps) + ">", Value: capy.NoValue, Repr: true,
	})
	return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: observation(result, err)}}, IsError: err != nil}, nil, nil
}

// observation is what the model is told of a step.
func observation(result capy.Result, err error) string {
	outcome := ""
	switch {
	case err != nil:
		outcome = report.Describe(err).Text()
	case result.Final:
		outcome = "Final answer: " + cmp.Or(result.Repr, "None")
	case result.Repr != "":
		outcome = "Value: " + result.Repr
	}
	var parts []string
	for _, part := range []string{result.Stdout, result.Stderr, outcome} {
		if part != "" {
			parts = append(parts, strings.TrimSuffix(part, "\n"))
		}
	}
	return cmp.Or(strings.Join(parts, "\n"), "(no output)")
}
