package serve

import (
	"context"
	"encoding/base64"
	"errors"
	"fmt"

	"github.com/capy/capy"
	"github.com/capy/capy/capability"
	"github.com/capy/capy/vm/live"
)

// save writes its JSON itself, since base64 needs no escapes and a state may be large.
func (s *server) save(r *request) ([]byte, error) {
	state, err := s.executor.Save(r.ctx, codec{s})
	const start, end = `{"state":"`, `"}`
	text := make([]byte, 0, len(start)+base64.StdEncoding.EncodedLen(len(state))+len(end))
	return append(base64.StdEncoding.AppendEncode(append(text, start...), state), end...), err
}

func (s *server) restore(r *request) (any, error) {
	text, err := required[string](r, "state", "a string")
	if err != nil {
		return nil, err
	}
	state, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return nil, invalidParams("restore: the state is not base64: %v", err)
	} else if err := s.executor.Restore(r.ctx, state, codec{s}); err != nil {
		return nil, err
	}
	pending, err := s.executor.Pending()
	if len(pending) > 0 {
		s.allowsPauses.Store(true)
	}
	return object("pending", listOfCalls(pending)), err
}

const howToAllowPauses = `give initialize "pauses": true`

func listOfCalls(calls []capy.PendingCall) []any {
	list := make([]any, len(calls))
	for i, call := range calls {
		list[i] = object(
			"call_id", call.ID, "name", call.Name, "args", call.Arguments.Positional, "kwargs", call.Arguments.Keywords,
			"needs_approval", call.NeedsApproval,
		)
	}
	return list
}

func (s *server) resume(r *request) ([]byte, error) {
	given, err := required[capy.Dict](r, "answers", "an object")
	if err != nil {
		return nil, err
	}
	answers := map[string]capy.Answer{}
	for _, item := range given {
		answer, _ := item.Value.(capy.Dict)
		if answers[item.Key.(string)], err = s.answerOf(answer); err != nil {
			return nil, invalidParams("the answer to %.100s: %v", item.Key, err)
		}
	}
	result, err := s.executor.Resume(r.ctx, answers, optionsOf(r))
	if _, isStuck := err.(*capy.StateError); isStuck && errors.Is(err, context.Canceled) { // the client was being asked to decode
		err = s.limits.Exceeded(capability.Cancelled)
	} else if isStuck || err == capy.ErrNotPaused || errors.Is(err, capy.ErrNotPending) {
		return nil, err
	}
	return s.outcome(result, err), nil
}

func (s *server) answerOf(answer capy.Dict) (capy.Answer, error) {
	result, hasResult := answer.Get("result")
	reason, failure := member[string](answer, "refuse"), member[capy.Dict](answer, "error")
	switch {
	case len(answer) != 1:
	case member[bool](answer, "approve"):
		return capy.Approved(), nil
	case reason != "":
		return capy.Refused(errors.New(reason)), nil
	case failure != nil:
		return capy.Returned(nil, s.raised(failure)), nil
	case hasResult:
		value, err := s.decoder.decode(result)
		return capy.Returned(value, nil), err
	}
	return capy.Answer{}, errors.New(`want one of "approve": true, "refuse" with a reason, "result" and "error"`)
}

// askedKey finds, in the context of a request, the names of the tools that need approval.
type askedKey struct{}

// Approve pauses at the tools that the client has added with "ask". It is for the Config of a runtime that [Run] is given.
func Approve(ctx context.Context, call capy.ToolCall) error {
	if ctx.Value(askedKey{}).(map[string]bool)[call.Name] {
		return capy.ErrPause
	}
	return nil
}

// codec has the client choose a key for each of its handles, classes and objects that goes in a state.
type codec struct{ *server }

func (c codec) ask(ctx context.Context, method string, params capy.Dict) (any, error) {
	reply, err := c.call(ctx, method, params, nil)
	if failure := member[capy.Dict](reply, "error"); failure != nil {
		err = errors.New(member[string](failure, "message"))
	}
	return member[any](reply, "result"), err
}

func (c codec) keyFor(ctx context.Context, params capy.Dict) ([]byte, error) {
	result, err := c.ask(ctx, "encode", params)
	key, ok := result.(string)
	if err == nil && !ok {
		err = errors.New("the reply to encode is not a string")
	}
	return []byte(key), err
}

func (c codec) Encode(ctx context.Context, handle *capy.Object) ([]byte, error) {
	return c.keyFor(ctx, object("handle", handle.Value()))
}

func (c codec) EncodeLive(ctx context.Context, instance live.Instance) ([]byte, error) {
	return c.keyFor(ctx, object("class", referenceTo(instance.Class), "ref", instance.Ref))
}

func (c codec) Decode(ctx context.Context, key []byte) (*capy.Object, error) {
	return decodeKey[*capy.Object](ctx, c, key, "handle")
}

func (c codec) DecodeLive(ctx context.Context, key []byte) (live.Instance, error) {
	return decodeKey[live.Instance](ctx, c, key, "live")
}

func decodeKey[T any](ctx context.Context, c codec, key []byte, tag string) (decoded T, err error) {
	result, err := c.ask(ctx, "decode", object("key", string(key)))
	if err == nil {
		result, err = c.decoder.decode(result)
	}
	decoded, ok := result.(T)
	if err == nil && !ok {
		err = fmt.Errorf("the reply to decode is not tagged %q", tag)
	}
	return decoded, err
}
