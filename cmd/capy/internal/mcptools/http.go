package mcptools

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math"
	"mime"
	"net"
	"net/http"
	"net/url"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/capy/capy/cmd/capy/internal/settings"
)

// listenTimeout is how long a server gets to open its stream of notifications. The SDK would wait for ever.
const listenTimeout = 5 * time.Second

var errUnreachable = errors.New("the request failed")

// httpTransport returns the SDK's transport for a server with a URL. Its connection cannot be wrapped
// without losing the stream of notifications, so an endpoint watches the exchanges from below.
func httpTransport(config settings.Server, limit int64) mcp.Transport {
	// The SDK quotes its URL in errors, and the real one may hold a secret.
	shown := url.URL{Scheme: config.URL.Scheme, Host: config.URL.Host}
	e := &endpoint{config: config, limit: limit, client: http.Client{CheckRedirect: checkRedirect}}
	return &mcp.StreamableClientTransport{Endpoint: shown.String(), HTTPClient: &http.Client{Transport: e}, MaxEventSize: int(min(limit, math.MaxInt))}
}

// checkRedirect keeps the headers, the session and a call's arguments with the server that they are meant for.
func checkRedirect(next *http.Request, via []*http.Request) error {
	const maxRedirects = 10
	switch first := via[0]; {
	case next.URL.Scheme != first.URL.Scheme || next.URL.Host != first.URL.Host:
		return fmt.Errorf(`it redirects to %s://%s, which capy does not follow: put the new address in "url"`, next.URL.Scheme, next.URL.Host)
	case next.Method != first.Method || len(via) > maxRedirects:
		return errors.New(`it redirects in a way that a request cannot follow: check "url"`)
	}
	return nil
}

// endpoint sends the SDK's requests to a server's real URL, with its headers.
type endpoint struct {
	config settings.Server
	limit  int64
	client http.Client
}

func (p *endpoint) RoundTrip(request *http.Request) (*http.Response, error) {
	e, _ := exchangeOf(request.Context())
	isPost, hasSession := request.Method == http.MethodPost, request.Header.Get("Mcp-Session-Id") != ""
	ctx, cancel := context.WithCancelCause(request.Context())
	if request.Method == http.MethodGet && request.Header.Get("Last-Event-ID") == "" {
		defer time.AfterFunc(listenTimeout, func() { cancel(http.ErrNotSupported) }).Stop()
	}
	response, err := p.send(ctx, request)
	dial, _ := errors.AsType[*net.OpError](err)
	// By the protocol, a server that has lost a session answers 404 and does nothing. Many answer 400 instead.
	isDelivered := isPost && (dial == nil || dial.Op != "dial") && (err != nil || !hasSession || response.StatusCode != http.StatusNotFound)
	if isDelivered {
		e.deliveries.Add(1)
	}
	if err != nil {
		if cancel(nil); errors.Is(context.Cause(ctx), http.ErrNotSupported) {
			return &http.Response{StatusCode: http.StatusMethodNotAllowed, Body: http.NoBody, Request: request}, nil
		}
		return nil, fmt.Errorf("%w: %w", errUnreachable, err)
	}
	if status := response.StatusCode; isDelivered && status >= http.StatusBadRequest && status < http.StatusInternalServerError {
		e.isSessionLost.Store(hasSession && status == http.StatusBadRequest)
		e.result.Store(new(json.RawMessage))
	}
	kind, _, _ := mime.ParseMediaType(response.Header.Get("Content-Type"))
	response.Body = &watchedBody{ReadCloser: response.Body, exchange: e, isStream: kind == "text/event-stream", limit: p.limit, cancel: cancel}
	return response, nil
}

func (p *endpoint) send(ctx context.Context, original *http.Request) (*http.Response, error) {
	request := original.Clone(ctx)
	request.URL, request.Host = p.config.URL, ""
	for name, value := range p.config.Headers {
		if request.Header.Get(name) == "" {
			request.Header.Set(name, value)
		}
	}
	response, err := p.client.Do(request)
	if quoted, ok := errors.AsType[*url.Error](err); ok {
		return nil, quoted.Err
	}
	return response, err
}

// watchedBody bounds the messages of a response, and records a result before the SDK can have read all of it.
type watchedBody struct {
	io.ReadCloser
	exchange *exchange
	cancel   context.CancelCauseFunc
	isStream bool
	limit    int64
	// message is the one that is being read, and line the unfinished line of a stream.
	message, line []byte
}

func (b *watchedBody) Read(p []byte) (int, error) {
	n, err := b.ReadCloser.Read(p)
	if !b.isStream {
		b.message = append(b.message, p[:n]...)
	} else {
		for piece := range bytes.Lines(p[:n]) {
			if b.line = append(b.line, piece...); piece[len(piece)-1] == '\n' {
				b.endLine()
			}
		}
	}
	if int64(len(b.message)+len(b.line)) > b.limit {
		return 0, fmt.Errorf("the message is longer than the limit of %.4g MiB, which --max-memory raises", float64(b.limit)/(1<<20))
	} else if err == io.EOF {
		b.endLine()
		b.endMessage()
	}
	return n, err
}

// endLine takes a line of server-sent events. An empty one ends an event.
func (b *watchedBody) endLine() {
	if data, isData := bytes.CutPrefix(b.line, []byte("data:")); isData {
		b.message = append(b.message, data...)
	} else if len(bytes.TrimRight(b.line, "\r\n")) == 0 {
		b.endMessage()
	}
	b.line = b.line[:0]
}

func (b *watchedBody) endMessage() {
	message, _ := jsonrpc.DecodeMessage(b.message) // the SDK reports what is wrong
	if response, ok := message.(*jsonrpc.Response); ok {
		b.exchange.result.Store(&response.Result)
	}
	b.message = nil
}

func (b *watchedBody) Close() error {
	defer b.cancel(nil)
	return b.ReadCloser.Close()
}
