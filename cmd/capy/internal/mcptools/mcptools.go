// Package mcptools starts MCP servers and turns their tools into a script's functions.
//
// Each tool's JSON Schema becomes a Python signature, and a call is bound to it as Python would
// bind it. A server may be slow, stuck or wrong: its replies are bounded in size, and one that
// cannot be read fails only the call that it answers.
package mcptools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/capy/capy"
	"github.com/capy/capy/cmd/capy/internal/rpcline"
	"github.com/capy/capy/cmd/capy/internal/settings"
)

const (
	// startTimeout allows for a server that is downloaded when it is first started.
	startTimeout = 2 * time.Minute
	// discoverTimeout is for a second start, of a server that has answered once.
	discoverTimeout = 15 * time.Second
	// handshakeVersion is the last version of MCP that opens with initialize.
	handshakeVersion = "2025-11-25"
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
	settings.Server
	// log takes what it writes besides messages. It may be nil.
	log       *os.File
	lineLimit int64
	session   *mcp.ClientSession
	tools     []listing
}

// listing is a member of a tools/list result.
type listing struct {
	Name, Title, Description  string
	InputSchema, OutputSchema json.RawMessage
}

// Start starts the servers side by side and lists their tools. What they log goes to stderr. limits bound the size of a reply.
func Start(ctx context.Context, configs []settings.Server, limits capy.Limits, version string, stderr io.Writer) (*Set, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, startTimeout, fmt.Errorf("no answer within %v", startTimeout))
	defer cancel()
	client := mcp.NewClient(&mcp.Implementation{Name: "capy", Version: version}, &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{}})
	set, failures := &Set{}, make([]error, len(configs))
	log, _ := stderr.(*os.File) // any other writer would be shared between goroutines
	var started sync.WaitGroup
	for i, config := range configs {
		s := &server{Server: config, log: log, lineLimit: rpcline.Limit(limits)}
		set.servers = append(set.servers, s)
		started.Go(func() {
			if err := s.start(ctx, client); err != nil {
				failures[i] = fmt.Errorf("starting the MCP server %q: %w", s.Name, cmp.Or(context.Cause(ctx), err))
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

// note writes a line to log, which may be nil.
func note(log *os.File, format string, args ...any) {
	if log != nil {
		_, _ = fmt.Fprintln(log, "capy:", fmt.Sprintf(format, args...))
	}
}

// connect starts the server and opens a session. The version "" is the SDK's latest.
func (s *server) connect(ctx context.Context, client *mcp.Client, version string) error {
	p, err := startProcess(s.Server, s.log)
	if err != nil {
		return err
	}
	c := &connection{process: p, name: s.Name, log: s.log, lines: rpcline.NewReader(p.stdout, s.lineLimit), writing: make(chan struct{}, 1)}
	s.session, err = client.Connect(ctx, c, &mcp.ClientSessionOptions{ProtocolVersion: version})
	return err
}

// open tries initialize first. The SDK would start with server/discover, on which older servers die or
// fall silent, whereas a newer one that has no initialize says so.
func (s *server) open(ctx context.Context, client *mcp.Client) error {
	err := s.connect(ctx, client, handshakeVersion)
	if _, isRefused := errors.AsType[*jsonrpc.Error](err); !isRefused {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, discoverTimeout)
	defer cancel()
	if second := s.connect(ctx, client, ""); second != nil {
		return fmt.Errorf("%w; and with server/discover: %w", err, second)
	}
	return nil
}

func (s *server) start(ctx context.Context, client *mcp.Client) error {
	if err := s.open(ctx, client); err != nil {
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
