// Package mcptools starts MCP servers and turns their tools into a script's functions.
package mcptools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/capy/capy"
	"github.com/capy/capy/internal/settings"
)

const (
	// startTimeout allows for a server that is downloaded when it is first started.
	startTimeout = 2 * time.Minute
	// stopTimeout is how long a server gets after its input ends, and again after SIGTERM.
	stopTimeout = time.Second
)

// Tool is a server's tool, as a script sees it.
type Tool struct {
	capy.Tool
	// Stub is its signature and docstring, in Python.
	Stub string
}

// Set is some running servers and their tools.
type Set struct {
	Tools   []Tool
	servers []*server
}

type server struct {
	name    string
	session *mcp.ClientSession
	tools   []listing
}

// listing is a member of a tools/list result.
type listing struct {
	Name, Title, Description  string
	InputSchema, OutputSchema json.RawMessage
}

// Start starts the servers side by side and lists their tools. What they log goes to stderr.
func Start(ctx context.Context, configs []settings.Server, version string, stderr io.Writer) (*Set, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, fmt.Errorf("no answer within %v", startTimeout))
	defer cancel()
	client := mcp.NewClient(&mcp.Implementation{Name: "capy", Version: version}, &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{}})
	set, failures := &Set{}, make([]error, len(configs))
	var started sync.WaitGroup
	for i, config := range configs {
		s := &server{name: config.Name}
		set.servers = append(set.servers, s)
		started.Go(func() {
			if err := s.start(ctx, client, command(config, stderr)); err != nil {
				failures[i] = fmt.Errorf("starting the MCP server %q: %w", s.name, cmp.Or(context.Cause(ctx), err))
			}
		})
	}
	started.Wait()
	err := errors.Join(failures...)
	if err == nil {
		set.Tools, err = functionsOf(set.servers)
	}
	if err != nil {
		set.Close()
		return nil, err
	}
	return set, nil
}

// Close stops the servers and waits for them.
func (set *Set) Close() {
	var stopped sync.WaitGroup
	for _, s := range set.servers {
		if s.session != nil {
			stopped.Go(func() { _ = s.session.Close() }) // how a server exits is not our run's outcome
		}
	}
	stopped.Wait()
}

func command(config settings.Server, stderr io.Writer) *exec.Cmd {
	cmd := exec.Command(config.Command, config.Args...)
	cmd.Dir, cmd.SysProcAttr, cmd.WaitDelay = config.Dir, ownProcessGroup(), stopTimeout
	cmd.Env = append(cmd.Environ(), config.Env...)
	if file, ok := stderr.(*os.File); ok { // any other writer would be shared between goroutines
		cmd.Stderr = file
	}
	return cmd
}

func (s *server) start(ctx context.Context, client *mcp.Client, cmd *exec.Cmd) (err error) {
	if s.session, err = client.Connect(ctx, rawTransport{&mcp.CommandTransport{Command: cmd, TerminateDuration: stopTimeout}}, nil); err != nil {
		return err
	}
	if offers := s.session.InitializeResult().Capabilities; offers != nil && offers.Tools == nil {
		return nil
	}
	for cursor, seen := "", map[string]bool{}; !seen[cursor]; {
		seen[cursor] = true
		var page struct {
			Tools      []listing
			NextCursor string
		}
		err := withRawResult(ctx, &page, func(ctx context.Context) error {
			_, err := s.session.ListTools(ctx, &mcp.ListToolsParams{Cursor: cursor})
			return err
		})
		if s.tools, cursor = append(s.tools, page.Tools...), page.NextCursor; err != nil || cursor == "" {
			return err
		}
	}
	return errors.New("its list of tools goes round in a circle")
}
