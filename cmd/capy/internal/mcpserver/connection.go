package mcpserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/capy/capy/cmd/capy/internal/rpcline"
	"github.com/capy/capy/internal/stream"
)

// grace is how long calls may go on once the input has ended. It lets a shell
// pipe get its answers, and leaves no process behind a client that died.
const grace = time.Second

// connection is the server's end of stdio. The SDK's own ends at the first line
// that it cannot decode, and the executor's state would go with it.
type connection struct {
	lines *rpcline.Reader
	// unread is the rest of a batch.
	unread []jsonrpc.Message
	turns  turns
	closed context.Context
	close  context.CancelFunc
	// answered is signalled after each response.
	answered chan struct{}

	writing sync.Mutex
	out     io.Writer

	mu sync.Mutex
	// unanswered holds each call's line, by id.
	unanswered map[jsonrpc.ID]*exchange
}

// exchange gathers the responses to one line. A batch's are sent together.
type exchange struct {
	isBatch   bool
	awaited   int
	responses []json.RawMessage
}

func newConnection(in io.Reader, out io.Writer, limit int64) *connection {
	c := &connection{out: out, answered: make(chan struct{}, 1), unanswered: map[jsonrpc.ID]*exchange{}}
	c.closed, c.close = context.WithCancel(context.Background())
	c.lines = rpcline.NewReader(stream.NewReader(in, stream.Until(c.closed)), limit)
	return c
}

func (c *connection) Connect(context.Context) (mcp.Connection, error) { return c, nil }

func (c *connection) SessionID() string { return "" }

func (c *connection) Close() error {
	c.close()
	return nil
}

func (c *connection) Read(context.Context) (jsonrpc.Message, error) {
	for len(c.unread) == 0 {
		line, err := c.lines.Next()
		if long, ok := errors.AsType[*rpcline.TooLongError](err); ok {
			err = c.send(refusal(long.Envelope, jsonrpc.CodeInvalidRequest, long))
		} else if err == nil {
			err = c.send(c.receive(line))
		}
		if err == io.EOF {
			c.awaitAnswers()
		}
		if err != nil {
			return nil, err
		}
	}
	message := c.unread[0]
	c.unread[0], c.unread = nil, c.unread[1:]
	return message, nil
}

// receive puts a line's messages in unread, and returns the answer to it if that is already complete.
func (c *connection) receive(line []byte) []byte {
	if !json.Valid(line) {
		err := fmt.Errorf("invalid JSON: %w", json.Unmarshal(line, new(any)))
		return refusal(rpcline.EnvelopeOf(line), jsonrpc.CodeParseError, err)
	}
	var texts []json.RawMessage
	e := &exchange{isBatch: line[0] == '[' && json.Unmarshal(line, &texts) == nil && len(texts) > 0}
	if !e.isBatch {
		texts = []json.RawMessage{line}
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, text := range texts {
		if refused := c.admit(text, e); refused != nil {
			e.responses = append(e.responses, refused)
		}
	}
	return e.answer()
}

// admit passes a message on, or returns its refusal.
func (c *connection) admit(text []byte, e *exchange) []byte {
	message, err := jsonrpc.DecodeMessage(text)
	request, isRequest := message.(*jsonrpc.Request)
	switch {
	case err != nil:
		return refusal(rpcline.EnvelopeOf(text), jsonrpc.CodeInvalidRequest, fmt.Errorf("not a JSON-RPC 2.0 request: %w", err))
	case !isRequest:
		if envelope := rpcline.EnvelopeOf(text); !envelope.IsReply {
			return refusal(envelope, jsonrpc.CodeInvalidRequest, errors.New(`the request has no "method"`))
		}
	case c.unanswered[request.ID] != nil:
		// With its id, this would pass for the answer to the earlier request.
		return refusal(rpcline.Envelope{}, jsonrpc.CodeInvalidRequest, fmt.Errorf("the id %.100s is in use", fmt.Sprint(request.ID.Raw())))
	case request.IsCall():
		c.unanswered[request.ID] = e
		e.awaited++
		c.turns.join(request)
	}
	c.unread = append(c.unread, message)
	return nil
}

// refusal returns the error response to a message, or nil if that is itself a reply.
func refusal(envelope rpcline.Envelope, code int64, cause error) []byte {
	if envelope.IsReply {
		return nil
	}
	// The SDK would leave out an unknown id, where JSON-RPC wants null. An envelope's id is valid, so this cannot fail.
	text, _ := json.Marshal(map[string]any{
		"jsonrpc": "2.0", "id": envelope.ID, "error": jsonrpc.Error{Code: code, Message: fmt.Sprintf("%.500v", cause)},
	})
	return text
}

// answer returns what to send, which is nil until every call has its response.
func (e *exchange) answer() []byte {
	switch {
	case e.awaited > 0 || len(e.responses) == 0:
		return nil
	case !e.isBatch:
		return e.responses[0]
	}
	text, _ := json.Marshal(e.responses) // each is valid JSON
	return text
}

func (c *connection) Write(_ context.Context, message jsonrpc.Message) error {
	text, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	response, isResponse := message.(*jsonrpc.Response)
	if !isResponse {
		return c.send(text)
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	return c.write(c.settle(response.ID, text))
}

// settle records a call's response, and returns what to send now.
func (c *connection) settle(id jsonrpc.ID, response []byte) []byte {
	c.mu.Lock()
	defer c.mu.Unlock()
	e := c.unanswered[id]
	delete(c.unanswered, id)
	c.turns.leave(id)
	select {
	case c.answered <- struct{}{}:
	default:
	}
	e.awaited, e.responses = e.awaited-1, append(e.responses, response)
	return e.answer()
}

func (c *connection) send(text []byte) error {
	if text == nil { // reading must go on while a client is slow to take a response
		return nil
	}
	c.writing.Lock()
	defer c.writing.Unlock()
	return c.write(text)
}

func (c *connection) write(text []byte) (err error) {
	if text != nil {
		_, err = c.out.Write(slices.Concat(text, []byte("\n")))
	}
	return err
}

// awaitAnswers holds back the end of the input, at which the SDK drops every call.
func (c *connection) awaitAnswers() {
	ctx, cancel := context.WithTimeout(c.closed, grace)
	defer cancel()
	for ctx.Err() == nil && c.hasUnanswered() {
		select {
		case <-c.answered:
		case <-ctx.Done():
		}
	}
}

func (c *connection) hasUnanswered() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.unanswered) > 0
}
