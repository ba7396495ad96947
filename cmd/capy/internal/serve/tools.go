package serve

import (
	"context"
	"errors"

	"github.com/capy/capy"
)

// runKey finds, in a tool's context, the id of the request that is running.
type runKey struct{}

func (s *server) addTools(r *request) error {
	list, err := required[[]any](r, "tools", "an array")
	if err != nil {
		return err
	}
	tools := make([]capy.Tool, len(list))
	for i, item := range list {
		spec, _ := item.(capy.Dict)
		name := member[string](spec, "name")
		tools[i] = capy.Tool{
			Name: name, Custom: member[bool](spec, "custom"), Async: member[bool](spec, "async"), Final: member[bool](spec, "final"),
			Patient: member[bool](spec, "patient"),
			Func: func(ctx context.Context, arguments capy.Arguments) (any, error) {
				return s.call(ctx, "call", "name", name, "args", arguments.Positional, "kwargs", arguments.Keywords)
			},
		}
	}
	if err := s.executor.AddTools(tools...); err != nil {
		return invalidParams("%v", err)
	}
	return nil
}

// ask puts a question about a handle to the client.
func (s *server) ask(ctx context.Context, handle int64, question string, operand any) (any, error) {
	return s.call(ctx, "ask", "handle", handle, "question", question, "operand", operand)
}

// call sends the client a request, given the names and values of its parameters, and waits for the reply.
func (s *server) call(ctx context.Context, method string, params ...any) (any, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	reply := make(chan capy.Dict, 1)
	s.mu.Lock()
	s.lastCall++
	id := s.lastCall
	s.calls[id] = reply
	s.mu.Unlock()
	defer s.takeCall(id)

	head := append(appendValue([]byte(`"id":`), id), `,"method":"`+method+`","params":`...)
	s.send(appendValue(head, append(object("run", ctx.Value(runKey{})), object(params...)...)))
	select {
	case message := <-reply:
		return s.outcome(message)
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-s.inputEnded:
		if len(reply) > 0 {
			return s.outcome(<-reply)
		}
		return nil, errors.New("the client closed the connection")
	}
}

func (s *server) takeCall(id int64) chan capy.Dict {
	s.mu.Lock()
	defer s.mu.Unlock()
	reply := s.calls[id]
	delete(s.calls, id)
	return reply
}

// deliver hands a reply to its call. One that comes after its step has ended is dropped.
func (s *server) deliver(message capy.Dict) {
	if reply := s.takeCall(member[int64](message, "id")); reply != nil {
		reply <- message
	}
}

func (s *server) outcome(reply capy.Dict) (any, error) {
	if failure := member[capy.Dict](reply, "error"); failure != nil {
		class := member[string](member[capy.Dict](failure, "data"), "type")
		return nil, &capy.Exception{Type: class, Message: member[string](failure, "message")}
	}
	return s.decoder.decode(member[any](reply, "result"))
}
