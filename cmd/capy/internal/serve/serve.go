// Package serve offers one executor over JSON-RPC 2.0, a message a line.
// docs/protocol.md is its specification.
//
// Requests run one at a time and in order. Reading goes on meanwhile, so that a cancellation, or
// the reply to a tool call, reaches the request that is running. A value that JSON lacks crosses
// as a tagged object.
package serve

import (
	"context"
	"errors"
	"fmt"
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/capy/capy"
	"github.com/capy/capy/cmd/capy/internal/rpcline"
	"github.com/capy/capy/vm/live"
)

// Protocol is the version of the protocol.
const Protocol = 1

const (
	// maxQueued bounds the requests that wait for their turn.
	maxQueued = 1024
	// grace is how long requests may go on once the input has ended. It lets a
	// shell pipe get its answers, and leaves no process behind a client that died.
	grace = time.Second
)

// The error codes of JSON-RPC, and ours.
const (
	codeParse          = -32700
	codeInvalidRequest = -32600
	codeNoMethod       = -32601
	codeInvalidParams  = -32602
	codeFailed         = -32000
	codeUndefined      = -32001
)

// fault is the error of a response.
type fault struct {
	code    int64
	message string
}

func (f *fault) Error() string { return f.message }

// request is one that the client made.
type request struct {
	id     any
	method string
	params capy.Dict
	// isNotification is set if no response is wanted.
	isNotification bool
	ctx            context.Context
	cancel         context.CancelFunc
}

type server struct {
	runtime  *capy.Runtime
	executor *capy.Executor
	limits   capy.Limits
	version  string
	decoder  decoder
	// asked has the tools that need approval. Only the goroutine that serves requests uses it.
	asked map[string]bool
	// allowsPauses is also read by the goroutines of tools.
	allowsPauses atomic.Bool
	queue        chan *request
	// inputEnded is closed when no reply can come any more.
	inputEnded chan struct{}
	stop       context.CancelCauseFunc

	writing sync.Mutex
	out     io.Writer

	mu sync.Mutex
	// unanswered holds the client's requests, and calls ours, by id.
	unanswered map[string]*request
	calls      map[int64]*call
	lastCall   int64
	// released has what the client is yet to be told that the script has dropped. An async call may still
	// be on its way with such an object, so once there is an async tool it is only told between steps.
	released []any
	hasAsync bool
}

// Run serves the requests in in, one at a time and in order, until in or ctx
// ends. version is what initialize reports.
func Run(ctx context.Context, runtime *capy.Runtime, version string, in io.Reader, out io.Writer) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	s := &server{
		runtime: runtime, executor: runtime.NewExecutor(), version: version, out: out, stop: stop,
		queue: make(chan *request, maxQueued), inputEnded: make(chan struct{}),
		unanswered: map[string]*request{}, calls: map[int64]*call{}, asked: map[string]bool{},
	}
	s.limits = runtime.Limits()
	go s.read(context.WithValue(ctx, askedKey{}, s.asked), in)
	for {
		select {
		case r, ok := <-s.queue:
			if !ok {
				return context.Cause(ctx)
			}
			s.answer(r)
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// read never waits for a request, so that it sees replies and cancellations while one runs.
func (s *server) read(ctx context.Context, in io.Reader) {
	ctx, cancelRequests := context.WithCancel(ctx)
	lines := rpcline.NewReader(in, rpcline.Limit(s.runtime.Limits()))
	var err error
	for err == nil {
		var line []byte
		if line, err = lines.Next(); err == nil {
			s.receive(ctx, line)
		} else if long, ok := errors.AsType[*rpcline.TooLongError](err); ok {
			s.refuse(long)
			err = nil
		}
	}
	if err != io.EOF {
		s.stop(fmt.Errorf("reading a request: %w", err))
	}
	time.AfterFunc(grace, cancelRequests)
	close(s.inputEnded)
	close(s.queue)
}

// refuse fails the request, or the tool call, that a line past the limit belongs to.
func (s *server) refuse(long *rpcline.TooLongError) {
	id, _ := parse(long.ID) // nil if the line has none
	if long.IsReply {
		s.deliver(object("id", id, "error", object("message", "the tool's reply was dropped: "+long.Error())))
		return
	}
	s.respond(id, nil, &fault{codeInvalidRequest, long.Error()})
}

func (s *server) receive(ctx context.Context, line []byte) {
	parsed, err := parse(line)
	if err != nil {
		s.respond(nil, nil, &fault{codeParse, "invalid JSON: " + err.Error()})
		return
	}
	message, _ := parsed.(capy.Dict)
	id, hasID := message.Get("id")
	_, hasResult := message.Get("result")
	method, params := member[string](message, "method"), member[any](message, "params")
	named, isNamed := params.(capy.Dict)
	switch {
	case method == "" && (hasResult || member[any](message, "error") != nil):
		s.deliver(message)
	case method == "" || member[string](message, "jsonrpc") != "2.0":
		s.respond(id, nil, &fault{codeInvalidRequest, `want an object with "jsonrpc": "2.0" and a "method"`})
	case params != nil && !isNamed:
		s.respond(id, nil, &fault{codeInvalidParams, `"params" must be an object`})
	case method == "cancel":
		if s.cancel(member[any](named, "id")); hasID {
			s.respond(id, []byte("null"), nil)
		}
	case method == "define_class":
		if err := s.defineClass(named); hasID {
			s.respond(id, []byte("null"), err)
		}
	case method == "operate":
		s.deliverOperation(message)
	default:
		s.enqueue(ctx, &request{id: id, method: method, params: named, isNotification: !hasID})
	}
}

func keyOf(id any) string { return string(appendValue(nil, id)) }

func (s *server) enqueue(ctx context.Context, r *request) {
	r.ctx, r.cancel = context.WithCancel(context.WithValue(ctx, runKey{}, r.id))
	s.mu.Lock()
	s.unanswered[keyOf(r.id)] = r
	s.mu.Unlock()
	s.queue <- r
}

func (s *server) cancel(id any) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if r := s.unanswered[keyOf(id)]; r != nil {
		r.cancel()
	}
}

func (s *server) answer(r *request) {
	result, err := s.dispatch(r)
	r.cancel()
	s.mu.Lock()
	if key := keyOf(r.id); s.unanswered[key] == r {
		delete(s.unanswered, key)
	}
	s.mu.Unlock()
	if !r.isNotification {
		s.respond(r.id, result, err)
	}
}

func (s *server) respond(id any, result []byte, err error) {
	members := appendValue([]byte(`"id":`), id)
	if err == nil {
		s.send(append(append(members, `,"result":`...), result...))
		return
	}
	f, ok := errors.AsType[*fault](err)
	if !ok {
		f = &fault{codeFailed, err.Error()}
	}
	failure := object("code", f.code, "message", f.message)
	if exception, ok := errors.AsType[*live.Error](err); ok {
		failure = append(failure, object("data", object("exception", exception))...)
	}
	s.send(appendValue(append(members, `,"error":`...), failure))
}

// send writes a message, given its members.
func (s *server) send(members []byte) {
	line := append(append([]byte(`{"jsonrpc":"2.0",`), members...), "}\n"...)
	s.writing.Lock()
	defer s.writing.Unlock()
	if _, err := s.out.Write(line); err != nil {
		s.stop(fmt.Errorf("writing a message: %w", err))
	}
}

// object returns the Dict of alternating keys and values.
func object(keysAndValues ...any) (dict capy.Dict) {
	for i := 0; i < len(keysAndValues); i += 2 {
		dict = append(dict, capy.Item{Key: keysAndValues[i], Value: keysAndValues[i+1]})
	}
	return dict
}
