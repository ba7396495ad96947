package mcpserver

import (
	"context"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// turns runs tool calls in the order that they came. The SDK starts a goroutine
// for each, so the order is known only while they are being read.
type turns struct {
	mu sync.Mutex
	// queue starts with the call that may run.
	queue []turn
}

type turn struct {
	id jsonrpc.ID
	// ticket is all that the SDK carries from a message to its handler, which is not told the id.
	ticket *mcp.RequestExtra
	begun  chan struct{}
}

// join puts a request in the queue if it calls a tool.
func (t *turns) join(request *jsonrpc.Request) {
	if request.Method != "tools/call" {
		return
	}
	next := turn{request.ID, &mcp.RequestExtra{}, make(chan struct{})}
	request.Extra = next.ticket
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.queue = append(t.queue, next); len(t.queue) == 1 {
		close(next.begun)
	}
}

// await returns when every earlier call has been answered, or ctx ends.
func (t *turns) await(ctx context.Context, ticket *mcp.RequestExtra) error {
	t.mu.Lock()
	begun := t.queue[slices.IndexFunc(t.queue, func(u turn) bool { return u.ticket == ticket })].begun
	t.mu.Unlock()
	select {
	case <-begun:
	case <-ctx.Done():
	}
	return ctx.Err()
}

// leave ends a call's turn, or its wait. A call that the SDK refuses never reaches the handler, so it is the response that ends a turn.
func (t *turns) leave(id jsonrpc.ID) {
	t.mu.Lock()
	defer t.mu.Unlock()
	i := slices.IndexFunc(t.queue, func(u turn) bool { return u.id == id })
	if i < 0 {
		return
	}
	if t.queue = slices.Delete(t.queue, i, i+1); i == 0 && len(t.queue) > 0 {
		close(t.queue[0].begun)
	}
}
