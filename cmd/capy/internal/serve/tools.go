package serve

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"github.com/capy/capy"
	"github.com/capy/capy/cmd/capy/internal/mcptools"
	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/internal/signature"
	"github.com/capy/capy/vm/live"
)

// runKey finds, in a tool's context, the id of the request that is running.
type runKey struct{}

func (s *server) addTools(r *request) error {
	list, err := required[[]any](r, "tools", "an array")
	if err != nil {
		return err
	}
	tools, asked := make([]capy.Tool, len(list)), map[string]bool{}
	for i, item := range list {
		spec, _ := item.(capy.Dict)
		bareName, module := member[string](spec, "name"), member[string](spec, "module")
		name := signature.Qualify(module, bareName)
		if asked[name] = member[bool](spec, "ask"); asked[name] && !s.allowsPauses.Load() {
			return invalidParams(`tool %s has "ask", so first %s`, name, howToAllowPauses)
		}
		tools[i] = capy.Tool{
			Name: bareName, Custom: member[bool](spec, "custom"), Async: member[bool](spec, "async"), Final: member[bool](spec, "final"),
			Patient: member[bool](spec, "patient"), Module: module, Description: member[string](spec, "description"),
			Func: func(ctx context.Context, arguments capy.Arguments) (any, error) {
				params := object("name", name, "args", arguments.Positional, "kwargs", arguments.Keywords)
				if id := capy.CallID(ctx); id != "" {
					params = append(params, object("call_id", id)...)
				}
				reply, err := s.call(ctx, "call", params, nil)
				if err != nil {
					return nil, err
				} else if failure := member[capy.Dict](reply, "error"); failure != nil {
					return nil, s.raised(failure)
				}
				return s.decoder.decode(member[any](reply, "result"))
			},
		}
		if input := member[any](spec, "input_schema"); input != nil {
			described := mcptools.SignatureOf(bareName, appendValue(nil, input), appendValue(nil, member[capy.Dict](spec, "output_schema")))
			tools[i].Func = bridge.Signed{Func: tools[i].Func, Signature: described, OnlyDescribes: true}
		}
		s.mu.Lock()
		s.hasAsync = s.hasAsync || tools[i].Async
		s.mu.Unlock()
	}
	if err := s.executor.AddTools(tools...); err != nil {
		return invalidParams("%v", err)
	}
	maps.Copy(s.asked, asked)
	return nil
}

// call is a request of ours that waits for its reply.
type call struct {
	reply chan capy.Dict
	// operations has the client's requests that belong to the call. It is nil for that of a tool.
	operations chan capy.Dict
}

// call sends the client a request and waits for the reply. Meanwhile it gives each of the client's operations to operate, if that is set.
func (s *server) call(ctx context.Context, method string, params capy.Dict, operate func(request capy.Dict)) (capy.Dict, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	c := &call{reply: make(chan capy.Dict, 1)}
	if operate != nil {
		c.operations = make(chan capy.Dict, 1)
	}
	s.mu.Lock()
	s.lastCall++
	id := s.lastCall
	s.calls[id] = c
	s.mu.Unlock()
	defer func() {
		if s.takeCall(id); len(c.operations) > 0 {
			s.respond(member[any](<-c.operations, "id"), nil, errOperationOver)
		}
		if len(c.reply) > 0 {
			s.releaseAll(<-c.reply)
		}
	}()

	params = append(object("run", ctx.Value(runKey{})), params...)
	if released := s.takeReleased(true); released != nil {
		params = append(params, capy.Item{Key: "release", Value: released})
	}
	s.send(appendValue(append(appendValue([]byte(`"id":`), id), `,"method":"`+method+`","params":`...), params))
	for {
		select {
		case message := <-c.reply:
			if ctx.Err() != nil {
				s.releaseAll(message)
			}
			return message, ctx.Err()
		case request := <-c.operations:
			operate(request)
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-s.inputEnded:
			if len(c.reply) > 0 {
				return <-c.reply, nil
			}
			return nil, errors.New("the client closed the connection")
		}
	}
}

func (s *server) takeCall(id int64) *call {
	s.mu.Lock()
	defer s.mu.Unlock()
	c := s.calls[id]
	delete(s.calls, id)
	return c
}

// deliver hands a reply to its call. One that comes after its step has ended is dropped.
func (s *server) deliver(message capy.Dict) {
	if c := s.takeCall(member[int64](message, "id")); c != nil {
		c.reply <- message
	} else {
		s.releaseAll(message)
	}
}

// raised returns what the script is to raise for the error of a reply.
func (s *server) raised(failure capy.Dict) error {
	data := member[capy.Dict](failure, "data")
	if isPause := member[bool](data, "pause"); isPause && s.allowsPauses.Load() {
		return capy.ErrPause
	} else if isPause {
		return fmt.Errorf("%w (%s)", capy.ErrPause, howToAllowPauses)
	}
	described, err := s.decoder.decode(member[any](data, "exception"))
	if err != nil {
		return err
	} else if exception, ok := described.(*live.Error); ok {
		return exception
	}
	return &capy.Exception{Type: member[string](data, "type"), Message: member[string](failure, "message")}
}
