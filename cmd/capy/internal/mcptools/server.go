package mcptools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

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

// server is one entry of the tools file, through any number of sessions.
type server struct {
	settings.Server
	// log takes what it writes besides messages. It may be nil.
	log        *os.File
	replyLimit int64
	client     *mcp.Client

	tools []listing
	// isStale says that tools must be read again, and changed is signalled when that is set.
	isStale atomic.Bool
	changed chan<- struct{}
	// isRenewed says that a new session may have other tools. Only a call acts on
	// that, or a server that dies of listing them would be restarted without end.
	isRenewed atomic.Bool

	// connecting is held while a session is opened, and guards the next two fields.
	connecting          chan struct{}
	hasOpened, isClosed bool
	session             atomic.Pointer[mcp.ClientSession]
	// closing waits for the sessions that were dropped.
	closing sync.WaitGroup
}

// listing is a member of a tools/list result.
type listing struct {
	Name, Title, Description  string
	InputSchema, OutputSchema json.RawMessage
}

func (s *server) markStale() {
	s.isStale.Store(true)
	select {
	case s.changed <- struct{}{}:
	default:
	}
}

// connect starts the server, unless it has a URL, and opens a session. The version "" is the SDK's latest.
func (s *server) connect(ctx context.Context, version string) (*mcp.ClientSession, error) {
	options := &mcp.ClientSessionOptions{ProtocolVersion: version}
	if s.URL != nil {
		return s.client.Connect(ctx, httpTransport(s.Server, s.replyLimit), options)
	}
	p, err := startProcess(s.Server, s.log)
	if err != nil {
		return nil, err
	}
	c := &connection{process: p, name: s.Name, log: s.log, lines: rpcline.NewReader(p.stdout, s.replyLimit), writing: make(chan struct{}, 1)}
	return s.client.Connect(ctx, c, options)
}

// open tries initialize first. The SDK would start with server/discover, on which older servers die or
// fall silent, whereas a newer one that has no initialize says so.
func (s *server) open(ctx context.Context) (*mcp.ClientSession, error) {
	ctx, cancel := withTimeout(ctx, startTimeout)
	defer cancel()
	session, err := s.connect(ctx, handshakeVersion)
	if _, isRefused := errors.AsType[*jsonrpc.Error](err); !isRefused || errors.Is(err, errUnreachable) {
		return session, err
	}
	ctx, cancelSecond := context.WithTimeout(ctx, discoverTimeout)
	defer cancelSecond()
	session, second := s.connect(ctx, "")
	if second != nil {
		return nil, fmt.Errorf("%w; and with server/discover: %w", err, second)
	}
	return session, nil
}

// current returns the session, and opens one if there is none.
func (s *server) current(ctx context.Context) (*mcp.ClientSession, error) {
	select {
	case s.connecting <- struct{}{}:
		defer func() { <-s.connecting }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	if session := s.session.Load(); session != nil {
		return session, nil
	} else if s.isClosed {
		return nil, mcp.ErrConnectionClosed
	}
	session, err := s.open(ctx)
	if err != nil {
		return nil, err
	}
	if s.session.Store(session); s.hasOpened {
		note(s.log, "the session with the MCP server %q had ended, and a new one has begun", s.Name)
		s.isRenewed.Store(true)
	}
	s.hasOpened = true
	return session, nil
}

// drop ends a session, unless another call has done so.
func (s *server) drop(session *mcp.ClientSession) {
	if session != nil && s.session.CompareAndSwap(session, nil) {
		s.closing.Go(func() { _ = session.Close() }) // how a server exits is not our run's outcome
	}
}

func (s *server) close() {
	s.connecting <- struct{}{}
	s.isClosed = true
	<-s.connecting
	s.drop(s.session.Load())
	s.closing.Wait()
}

// request has send make a request, and decodes its result into target, even one that the SDK finds fault with.
// A request that found the session dead is made again in a new one. One that the server may have got never is.
func (s *server) request(ctx context.Context, target any, send func(context.Context, *mcp.ClientSession) error) error {
	for isLast := false; ; isLast = true {
		session, err := s.current(ctx)
		if err != nil {
			return err
		}
		var e exchange
		err = e.run(ctx, func(ctx context.Context) error { return send(ctx, session) })
		isUnsent := err != nil && e.deliveries.Load() == 0
		if ctx.Err() == nil && (isUnsent || e.isSessionLost.Load()) {
			s.drop(session)
		}
		switch result := e.result.Load(); {
		case result != nil && len(*result) > 0:
			return cmp.Or(err, json.Unmarshal(*result, target))
		case err == nil:
			return errors.New("the server sent no result")
		case result != nil, ctx.Err() != nil, isUnsent && isLast:
			return err
		case !isUnsent:
			return fmt.Errorf("%w. It may have taken effect, so it was not made again", err)
		}
	}
}

func (s *server) list(ctx context.Context) error {
	session, err := s.current(ctx)
	if err != nil {
		return err
	} else if offers := session.InitializeResult().Capabilities; offers != nil && offers.Tools == nil {
		s.tools = nil
		return nil
	}
	var tools []listing
	for cursor, seen := "", map[string]bool{}; !seen[cursor]; {
		seen[cursor] = true
		var page struct {
			Tools      []listing
			NextCursor string
		}
		err := s.request(ctx, &page, func(ctx context.Context, session *mcp.ClientSession) error {
			result, err := session.ListTools(ctx, &mcp.ListToolsParams{Cursor: cursor})
			if err == nil {
				result.TTLMs = 0 // the SDK's cache holds this very result, and would answer for the server without its text
			}
			return err
		})
		if err != nil {
			return err
		} else if tools, cursor = append(tools, page.Tools...), page.NextCursor; cursor == "" {
			s.tools = tools
			return nil
		}
	}
	return errors.New("its list of tools goes round in a circle")
}

// redact returns err without the server's secrets, which a server may quote when it refuses them.
func (s *server) redact(err error) error {
	text := err.Error()
	for _, secret := range s.Secrets {
		text = strings.ReplaceAll(text, secret, "[redacted]")
	}
	return errors.New(text)
}
