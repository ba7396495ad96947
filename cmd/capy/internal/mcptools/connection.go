package mcptools

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/capy/capy/cmd/capy/internal/rpcline"
)

// connection is our end of a server's stdio. The SDK's own ends for good at the first
// line that it cannot decode. Here such a line fails the call that it answers, if any.
type connection struct {
	process
	name  string
	log   *os.File
	lines *rpcline.Reader
	// unread is the rest of a batch.
	unread []json.RawMessage
	// writing is held while a message is written.
	writing   chan struct{}
	exchanges exchanges
}

func (c *connection) Connect(context.Context) (mcp.Connection, error) { return c, nil }

func (c *connection) SessionID() string { return "" }

func (c *connection) Close() error {
	c.stop()
	return nil
}

// ended explains a pipe that has closed.
func (c *connection) ended() error { return fmt.Errorf("the server has ended (%v)", c.stop()) }

// Write gives up when ctx ends, since a server that is stuck leaves its pipe full.
func (c *connection) Write(ctx context.Context, message jsonrpc.Message) error {
	text, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	e := c.exchanges.expect(ctx, message)
	select {
	case c.writing <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	written := make(chan error, 1)
	e.deliveries.Add(1)
	go func() {
		n, err := c.stdin.Write(append(text, '\n'))
		if n == 0 {
			e.deliveries.Add(-1)
		}
		<-c.writing
		written <- err
	}()
	select {
	case err := <-written:
		if err != nil {
			return c.ended()
		}
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (c *connection) Read(context.Context) (message jsonrpc.Message, err error) {
	for message == nil && err == nil {
		message, err = c.next()
	}
	c.exchanges.record(message)
	return message, err
}

// next returns nil for a line that holds no message.
func (c *connection) next() (jsonrpc.Message, error) {
	if len(c.unread) > 0 {
		text := c.unread[0]
		c.unread = c.unread[1:]
		return c.decode(text), nil
	}
	line, err := c.lines.Next()
	if long, ok := errors.AsType[*rpcline.TooLongError](err); ok {
		return c.reject(long.Envelope, long, []byte(long.Error())), nil
	}
	if err != nil {
		return nil, c.ended()
	}
	var batch []json.RawMessage
	if line[0] == '[' && json.Unmarshal(line, &batch) == nil && len(batch) > 0 && rpcline.EnvelopeOf(batch[0]).HasVersion {
		c.unread = batch
		return nil, nil
	}
	return c.decode(line), nil
}

func (c *connection) decode(text []byte) jsonrpc.Message {
	message, err := jsonrpc.DecodeMessage(text)
	if err == nil {
		return message
	}
	if start := bytes.Index(text, []byte(`{"`)); start > 0 {
		// What is printed without a newline ends up in front of the next message.
		if message, err := jsonrpc.DecodeMessage(text[start:]); err == nil && isMCPResult(message) {
			c.logStray(text[:start])
			return message
		}
	}
	return c.reject(rpcline.EnvelopeOf(text), err, text)
}

// isMCPResult tells an answer to one of our requests from other JSON-RPC that a server may log.
func isMCPResult(message jsonrpc.Message) bool {
	var result struct{ Content, Tools, Capabilities json.RawMessage }
	response, ok := message.(*jsonrpc.Response)
	return ok && json.Unmarshal(response.Result, &result) == nil && (result.Content != nil || result.Tools != nil || result.Capabilities != nil)
}

// reject returns a failure in place of a reply that cannot be read. Of anything else it logs the text, and returns nil.
func (c *connection) reject(envelope rpcline.Envelope, cause error, text []byte) jsonrpc.Message {
	var value any
	if envelope.HasVersion && envelope.IsReply && json.Unmarshal(envelope.ID, &value) == nil {
		if id, err := jsonrpc.MakeID(value); err == nil {
			return &jsonrpc.Response{ID: id, Error: fmt.Errorf("the reply cannot be read: %.500s", cause.Error())}
		}
	}
	c.logStray(text)
	return nil
}

func (c *connection) logStray(text []byte) {
	note(c.log, "ignored on the stdout of the MCP server %q: %.500q", c.name, text)
}
