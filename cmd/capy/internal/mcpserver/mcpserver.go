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
	"sync"
	"sync/atomic"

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
	host  *mcp.Server
	tools *mcptools.Set
	// stopping ends when the server is told to.
	stopping context.Context
	turns    *turns
	// waiting is the step whose question the client has yet to answer, or nil.
	waiting atomic.Pointer[step]
	// notice is for the next step's result, and answered is for an answer that comes again. Whoever has the turn may use them.
	notice   string
	answered response

	// mu keeps a change of tools out of a step, and guards the rest.
	mu       sync.Mutex
	executor *capy.Executor
	// runtime is the executor's, as description has it.
	runtime     *capy.Runtime
	description string
	steps       int
	store       Store
	// unsaved is why the store lacks the latest step, or nil.
	unsaved error
}

// Store keeps an executor after each step, which ended with stepErr.
type Store interface {
	Keep(ctx context.Context, stepErr error) error
}

// Run serves one client until in or ctx ends. The executor has the tools of the set, whose changes it follows. store may be nil.
func Run(ctx context.Context, executor *capy.Executor, store Store, tools *mcptools.Set, version string, in io.Reader, out io.Writer) error {
	runtime, err := executor.Runtime()
	if err != nil {
		return err
	}
	stdio := newConnection(in, out, rpcline.Limit(runtime.Limits()))
	s := &server{executor: executor, store: store, runtime: runtime, tools: tools, stopping: ctx, turns: &stdio.turns}
	s.host = mcp.NewServer(&mcp.Implementation{Name: "capy", Version: version}, nil)
	s.publish()
	watching, stop := context.WithCancel(ctx)
	defer stop()
	go s.watchTools(watching)
	err = s.host.Run(ctx, stdio)
	stop()
	s.dropWaiting()
	s.mu.Lock()
	defer s.mu.Unlock()
	return cmp.Or(err, s.unsaved)
}

// publish offers run_python anew if its description has changed. The SDK then tells the client.
func (s *server) publish() {
	description := describe(s.runtime)
	if description == s.description {
		return
	}
	reachesOut := s.tools.Changed != nil // even a server without tools may get some
	destroys := reachesOut || slices.ContainsFunc(s.runtime.Mounts(), func(m capy.Mount) bool { return m.Mode == capy.WriteThrough })
	s.description = description
	mcp.AddTool(s.host, &mcp.Tool{
		Name: "run_python", Title: "Run Python", Description: description,
		Annotations: &mcp.ToolAnnotations{OpenWorldHint: &reachesOut, DestructiveHint: &destroys},
	}, s.runPython)
}

// watchTools keeps the description true while no step comes.
func (s *server) watchTools(ctx context.Context) {
	for ctx.Err() == nil {
		select {
		case <-s.tools.Changed:
			s.mu.Lock()
			_ = s.followTools(ctx) // it fails only for a busy executor or a name that is none
			s.mu.Unlock()
		case <-ctx.Done():
		}
	}
}

func (s *server) followTools(ctx context.Context) error {
	if hasChanged, err := s.tools.Follow(ctx, s.executor); err != nil || !hasChanged {
		return err
	}
	runtime, err := s.executor.Runtime()
	if err == nil {
		s.runtime = runtime
		s.publish()
	}
	return err
}

func (s *server) runStep(ctx context.Context, args arguments, asked *askedCalls) (*mcp.CallToolResult, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := s.followTools(ctx); err != nil {
		return nil, err
	}
	if args.Reset {
		if err := s.executor.Reset(); err != nil {
			return nil, err
		}
	}
	s.steps++
	options := capy.Options{Filename: "<step " + strconv.Itoa(s.steps) + ">", Value: capy.SmallValue, Repr: true}
	result, err := s.executor.RunSource(ctx, args.Code, options)
	notes := ""
	if paused, ok := err.(*capy.Paused); ok {
		result, notes, err = s.refuse(ctx, paused.Calls, asked, options, result)
	} else if _, ok := err.(*capy.PauseError); ok { // it has made the accepted calls, and ended where it stood
		err = asked.firstDenial()
	}
	var found images
	if rest := found.takeFrom(result.Value); len(found) > 0 {
		// Only a run can write a repr. If it fails, the images are all that is shown.
		shown, _ := s.runtime.RunSource(ctx, "_shown", capy.Options{Inputs: map[string]any{"_shown": rest}, Value: capy.NoValue, Repr: true})
		result.Repr = shown.Repr
	}
	lines := slices.DeleteFunc([]string{s.notice, observation(result, err), notes, asked.account(err != nil)}, func(line string) bool { return line == "" })
	s.notice = ""
	if s.store != nil {
		if s.unsaved = s.store.Keep(ctx, err); s.unsaved != nil {
			lines = append(lines, "Warning: "+s.unsaved.Error()+". The variables last only until the server stops.")
		}
	}
	text := []mcp.Content{&mcp.TextContent{Text: strings.Join(lines, "\n")}}
	return &mcp.CallToolResult{Content: append(text, found...), IsError: err != nil || s.unsaved != nil}, nil
}

// refuse ends a step that has paused at calls which were refused. printed is its result so far.
func (s *server) refuse(
	ctx context.Context, calls []capy.PendingCall, asked *askedCalls, options capy.Options, printed capy.Result,
) (result capy.Result, note string, err error) {
	answers := map[string]capy.Answer{}
	for _, call := range calls {
		if refusal := asked.withID(call.ID).refusal; refusal != nil {
			answers[call.ID] = capy.Refused(refusal)
		}
	}
	isStoppedElsewhere := len(answers) == 0 // the refused call has not been awaited, so another must end the step
	if isStoppedElsewhere {
		answers[calls[0].ID] = capy.Refused(asked.firstDenial())
	}
	ctx = context.WithoutCancel(ctx) // or else what the step has assigned would be lost
	result, err = s.executor.Resume(ctx, answers, options)
	result.Stdout, result.Stderr = printed.Stdout+result.Stdout, printed.Stderr+result.Stderr
	if pending, _ := s.executor.Pending(); pending != nil { // it is not busy, since mu is held
		return result, "The variables are those from before this step.", cmp.Or(s.executor.Abandon(ctx), asked.firstDenial())
	} else if isStoppedElsewhere {
		err = asked.firstDenial()
	}
	return result, "", err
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
