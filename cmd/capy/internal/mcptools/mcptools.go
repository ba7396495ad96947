// Package mcptools connects to MCP servers and turns their tools into a script's functions.
//
// Each tool's JSON Schema becomes a Python signature, and a call is bound to it as Python would
// bind it. A server may be slow, stuck or wrong: its replies are bounded in size, and one that
// has died is started again by the next call.
package mcptools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/capy/capy"
	"github.com/capy/capy/cmd/capy/internal/rpcline"
	"github.com/capy/capy/cmd/capy/internal/settings"
)

// relistTimeout bounds how long a step waits for a list that has changed.
const relistTimeout = 15 * time.Second

// Set is some servers and their tools. The zero value has none.
type Set struct {
	Tools []capy.Tool
	// Policy is the one that was given, with the Python name of each tool that it names by its server.
	Policy *capy.Policy
	// Changed is signalled when a server's tools may have changed, and Follow has something to do.
	Changed chan struct{}

	servers []*server
	namer   *namer
	// offered has the functions behind Tools.
	offered []*function
}

// Start connects to the servers side by side and lists their tools. What they log goes to stderr.
// The limits of config bound the size of a reply, and its policy must not mistype a tool's name.
func Start(ctx context.Context, entries []settings.Server, config capy.Config, version string, stderr io.Writer) (*Set, error) {
	namer, err := newNamer()
	if err != nil {
		return nil, err
	}
	set := &Set{Changed: make(chan struct{}, 1), namer: namer}
	log, _ := stderr.(*os.File) // any other writer would be shared between goroutines
	for _, entry := range entries {
		s := &server{Server: entry, log: log, replyLimit: rpcline.Limit(*config.Limits), changed: set.Changed, connecting: make(chan struct{}, 1)}
		s.client = mcp.NewClient(&mcp.Implementation{Name: "capy", Version: version}, &mcp.ClientOptions{
			Capabilities:           &mcp.ClientCapabilities{},
			ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { s.markStale() },
		})
		set.servers = append(set.servers, s)
	}
	if err = listTools(ctx, set.servers, startTimeout, "starting"); err == nil {
		functions, rules := set.offer(), config.Policy.Rules()
		err = cmp.Or(checkNames(set.servers, functions, log), checkEntries(rules, set.servers, functions))
		set.Policy = capy.NewPolicy(withPythonNames(rules, functions))
	}
	if err != nil {
		set.Close()
		return nil, err
	}
	return set, nil
}

// listTools has each server list its tools, side by side. One that fails keeps those that it had.
func listTools(ctx context.Context, servers []*server, timeout time.Duration, doing string) error {
	ctx, cancel := withTimeout(ctx, timeout)
	defer cancel()
	failures := make([]error, len(servers))
	var listed sync.WaitGroup
	for i, s := range servers {
		listed.Go(func() {
			if err := s.list(ctx); err != nil {
				failures[i] = s.redact(fmt.Errorf("%s the MCP server %q: %w", doing, s.Name, cmp.Or(context.Cause(ctx), err)))
			}
		})
	}
	listed.Wait()
	return errors.Join(failures...)
}

func withTimeout(ctx context.Context, timeout time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, timeout, fmt.Errorf("no answer within %v", timeout))
}

// offer sets Tools from the servers' lists. It returns all the functions, also those that are disabled.
func (set *Set) offer() []*function {
	functions := set.namer.functionsOf(set.servers)
	set.Tools, set.offered = nil, nil
	for _, f := range functions {
		if set.escapes(f) {
			note(f.server.log, "the new tool %q of the MCP server %q is left out, since the policy restricts that server", f.remote, f.server.Name)
		} else if f.isOffered() {
			set.Tools, set.offered = append(set.Tools, f.tool()), append(set.offered, f)
		}
	}
	return functions
}

// Follow gives an idle executor, which has the set's Tools, those that the servers have
// now. It reports whether any list was read again. Calls of it must not overlap.
func (set *Set) Follow(ctx context.Context, executor *capy.Executor) (bool, error) {
	stale := slices.DeleteFunc(slices.Clone(set.servers), func(s *server) bool { return !s.isStale.Swap(false) })
	if len(stale) == 0 {
		return false, nil
	}
	if err := listTools(ctx, stale, relistTimeout, "listing the tools of"); ctx.Err() != nil {
		for _, s := range stale {
			s.markStale()
		}
	} else if err != nil {
		note(stale[0].log, "%v", err)
	}
	var old []string
	for _, tool := range set.Tools {
		old = append(old, tool.Name)
	}
	set.offer()
	return true, errors.Join(executor.RemoveTools(old...), executor.AddTools(set.Tools...))
}

// Close stops the servers and waits for them.
func (set *Set) Close() {
	var stopped sync.WaitGroup
	for _, s := range set.servers {
		stopped.Go(s.close)
	}
	stopped.Wait()
}

// note writes a line to log, which may be nil.
func note(log *os.File, format string, args ...any) {
	if log != nil {
		_, _ = fmt.Fprintln(log, "capy:", fmt.Sprintf(format, args...))
	}
}
