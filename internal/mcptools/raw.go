package mcptools

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// rawTransport lets a caller see a result as it was sent. The SDK decodes into
// maps and float64, which loses the order of parameters and keys, the digits of
// large integers, and the difference between 1 and 1.0.
type rawTransport struct{ mcp.Transport }

func (t rawTransport) Connect(ctx context.Context) (mcp.Connection, error) {
	connection, err := t.Transport.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return &rawConnection{Connection: connection}, nil
}

// rawKey finds a rawResult in the context of a request.
type rawKey struct{}

type rawResult = atomic.Pointer[json.RawMessage]

type rawConnection struct {
	mcp.Connection
	// awaited holds a *rawResult for each request's id.
	awaited sync.Map
}

func (c *rawConnection) Write(ctx context.Context, message jsonrpc.Message) error {
	result, isWanted := ctx.Value(rawKey{}).(*rawResult)
	if request, ok := message.(*jsonrpc.Request); ok && isWanted && request.IsCall() {
		c.awaited.Store(request.ID, result)
		context.AfterFunc(ctx, func() { c.awaited.Delete(request.ID) })
	}
	return c.Connection.Write(ctx, message)
}

func (c *rawConnection) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := c.Connection.Read(ctx)
	if response, ok := message.(*jsonrpc.Response); ok {
		if result, ok := c.awaited.Load(response.ID); ok {
			result.(*rawResult).Store(&response.Result)
		}
	}
	return message, err
}

// withRawResult makes a request, and decodes its result into target.
func withRawResult(ctx context.Context, target any, request func(context.Context) error) error {
	var result rawResult
	ctx, cancel := context.WithCancel(context.WithValue(ctx, rawKey{}, &result))
	defer cancel()
	if err := request(ctx); err != nil {
		return err
	}
	if result.Load() == nil {
		return errors.New("the server sent no result")
	}
	return json.Unmarshal(*result.Load(), target)
}
