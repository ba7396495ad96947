package mcptools

import (
	"context"
	"encoding/json"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// exchange is what a transport saw of one request, which the SDK does not tell.
type exchange struct {
	// result is the result as it was sent, and is empty for an error. The SDK decodes into maps and float64, which
	// loses the order of parameters and keys, the digits of large integers, and the difference between 1 and 1.0.
	result atomic.Pointer[json.RawMessage]
	// deliveries counts the messages that the server may have acted on.
	deliveries atomic.Int32
	// isSessionLost says that the server seems not to know the session any more.
	isSessionLost atomic.Bool
}

type exchangeKey struct{}

// exchangeOf returns the exchange of a request's context, or else one that nobody reads.
func exchangeOf(ctx context.Context) (e *exchange, isWanted bool) {
	if e, isWanted = ctx.Value(exchangeKey{}).(*exchange); !isWanted {
		e = new(exchange)
	}
	return e, isWanted
}

func (e *exchange) run(ctx context.Context, request func(context.Context) error) error {
	ctx, cancel := context.WithCancel(context.WithValue(ctx, exchangeKey{}, e))
	defer cancel()
	return request(ctx)
}

// exchanges matches responses with requests, where all come down one stream.
type exchanges struct {
	// awaited holds an *exchange for each request's id.
	awaited sync.Map
}

// expect is told of each message that is about to be sent.
func (x *exchanges) expect(ctx context.Context, message jsonrpc.Message) *exchange {
	e, isWanted := exchangeOf(ctx)
	if request, ok := message.(*jsonrpc.Request); ok && isWanted && request.IsCall() {
		x.awaited.Store(request.ID, e)
		context.AfterFunc(ctx, func() { x.awaited.Delete(request.ID) })
	}
	return e
}

// record is told of each message that comes.
func (x *exchanges) record(message jsonrpc.Message) {
	if response, ok := message.(*jsonrpc.Response); ok {
		if e, ok := x.awaited.Load(response.ID); ok {
			e.(*exchange).result.Store(&response.Result)
		}
	}
}
