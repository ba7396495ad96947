package mcptools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// rawResults lets a caller see a result as it was sent. The SDK decodes into
// maps and float64, which loses the order of parameters and keys, the digits of
// large integers, and the difference between 1 and 1.0.
type rawResults struct {
	// awaited holds a *rawResult for each request's id.
	awaited sync.Map
}

// rawKey finds a rawResult in the context of a request.
type rawKey struct{}

type rawResult = atomic.Pointer[json.RawMessage]

// expect is told of each message that is sent.
func (r *rawResults) expect(ctx context.Context, message jsonrpc.Message) {
	result, isWanted := ctx.Value(rawKey{}).(*rawResult)
	if request, ok := message.(*jsonrpc.Request); ok && isWanted && request.IsCall() {
		r.awaited.Store(request.ID, result)
		context.AfterFunc(ctx, func() { r.awaited.Delete(request.ID) })
	}
}

// record is told of each message that comes.
func (r *rawResults) record(message jsonrpc.Message) {
	if response, ok := message.(*jsonrpc.Response); ok {
		if result, ok := r.awaited.Load(response.ID); ok {
			result.(*rawResult).Store(&response.Result)
		}
	}
}

// withRawResult makes a request, and decodes its result into target, even one that the SDK finds fault with.
func withRawResult(ctx context.Context, target any, request func(context.Context) error) error {
	var result rawResult
	ctx, cancel := context.WithCancel(context.WithValue(ctx, rawKey{}, &result))
	defer cancel()
	err := request(ctx)
	if result.Load() == nil {
		return cmp.Or(err, errors.New("the server sent no result"))
	}
	return cmp.Or(err, json.Unmarshal(*result.Load(), target))
}
