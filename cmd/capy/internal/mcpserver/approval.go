package mcpserver

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/capy/capy"
	"github.com/capy/capy/cmd/capy/internal/mcptools"
	"github.com/capy/capy/internal/report"
)

const (
	// maxShown bounds a call that a person is asked to read. A longer one is refused, since any cut could hide what matters.
	maxShown = 20_000
	// From this version of MCP on, a server may not send requests. It ends the call with its question, and the client calls again.
	firstRoundTripVersion = "2026-07-28"
)

// step is a call of run_python. It has a goroutine of its own, since it may outlast the request that began it.
type step struct {
	questions chan *mcp.ElicitParams
	verdicts  chan error
	// done is closed once result and err are set.
	done   chan struct{}
	result *mcp.CallToolResult
	err    error
	cancel context.CancelFunc
	// token names the question that the client is to come back with an answer to.
	token string
	asked askedCalls
}

// response is what the client was told when it answered a question.
type response struct {
	token  string
	result *mcp.CallToolResult
}

type stepKey struct{}

// Approve asks the client's user about a call. It is for the Config of the executor that [Run] is given, which must allow pauses.
// A call that is refused stays pending, so that those beside it which were accepted are made before the step ends.
func Approve(ctx context.Context, call capy.ToolCall) error {
	id, current := capy.CallID(ctx), ctx.Value(stepKey{}).(*step)
	if current.asked.withID(id).id == "" { // a call that is first awaited after a replay comes here again
		text := report.CallText(call)
		current.asked.add(id, call.Name, text, current.ask(ctx, text))
	}
	if current.asked.withID(id).refusal != nil {
		return capy.ErrPause
	}
	return nil
}

func (current *step) ask(ctx context.Context, text string) error {
	if len(text) > maxShown {
		return fmt.Errorf("it needs the user's approval, and its arguments are too long to show: %d bytes, where %d fit", len(text), maxShown)
	}
	question := &mcp.ElicitParams{
		Mode: "form", Message: "Allow the Python code to make this call?\n\n" + text,
		RequestedSchema: map[string]any{"type": "object", "properties": map[string]any{}},
	}
	select {
	case current.questions <- question:
		return <-current.verdicts
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (s *server) start(args arguments) *step {
	begun := &step{questions: make(chan *mcp.ElicitParams), verdicts: make(chan error, 1), done: make(chan struct{})}
	ctx, cancel := context.WithCancel(context.WithValue(s.stopping, stepKey{}, begun))
	begun.cancel = cancel
	begun.asked.untilSettled, begun.asked.settle = context.WithCancel(context.Background())
	go func() {
		defer close(begun.done)
		defer cancel()
		begun.result, begun.err = s.runStep(mcptools.WithWatcher(ctx, begun.asked.watch), args, &begun.asked)
	}()
	return begun
}

// runPython begins a step, or gives the one that waits its answer.
func (s *server) runPython(ctx context.Context, request *mcp.CallToolRequest, args arguments) (*mcp.CallToolResult, any, error) {
	if err := s.turns.await(ctx, request.Extra); err != nil {
		return nil, nil, err
	}
	token, current := request.Params.RequestState, s.waiting.Load()
	switch {
	case token == "":
		if s.dropWaiting() {
			s.notice = "The previous call was ended, since its approval never came. What it had assigned is kept.\n" + current.asked.account(true)
		}
		current = s.start(args)
	case token == s.answered.token: // the client may have missed the response
		return new(*s.answered.result), nil, nil
	case current == nil || current.token != token:
		return nil, nil, errors.New("the call that asked for this approval is no longer waiting for it, so this answer has no effect. " +
			"If the approval was also sent earlier, the tool may have run then")
	default:
		s.waiting.Store(nil)
		answer, _ := request.Params.InputResponses[token].(*mcp.ElicitResult)
		current.verdicts <- verdictOf(answer, nil)
	}
	result, err := s.follow(ctx, request, current)
	if token != "" && err == nil {
		s.answered = response{token, new(*result)}
	}
	return result, nil, err
}

// follow waits for a step to end, and meanwhile passes its questions on.
func (s *server) follow(ctx context.Context, request *mcp.CallToolRequest, current *step) (*mcp.CallToolResult, error) {
	defer context.AfterFunc(ctx, current.cancel)()
	for {
		select {
		case <-current.done:
			return current.result, current.err
		case question := <-current.questions:
			if !canElicit(request.ClientCapabilities()) {
				current.verdicts <- errors.New("it needs the user's approval, which this MCP client cannot ask for")
			} else if request.ProtocolVersion() < firstRoundTripVersion {
				current.verdicts <- verdictOf(s.elicit(ctx, request.Session, question))
			} else {
				current.token = rand.Text()
				s.waiting.Store(current)
				return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{current.token: question}, RequestState: current.token}, nil
			}
		}
	}
}

func (s *server) elicit(ctx context.Context, session *mcp.ServerSession, question *mcp.ElicitParams) (*mcp.ElicitResult, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(s.stopping, cancel)()
	return session.Elicit(ctx, question)
}

// canElicit reports whether a client shows forms. One that names no mode does.
func canElicit(client *mcp.ClientCapabilities) bool {
	return client != nil && client.Elicitation != nil && (client.Elicitation.Form != nil || client.Elicitation.URL == nil)
}

func verdictOf(answer *mcp.ElicitResult, err error) error {
	if err != nil {
		return fmt.Errorf("the user could not be asked: %w", err)
	} else if answer == nil || answer.Action != "accept" {
		return errors.New("the user did not approve it")
	}
	return nil
}

// dropWaiting ends the step that waits for an answer, and reports whether there was one.
func (s *server) dropWaiting() bool {
	dropped := s.waiting.Swap(nil)
	if dropped != nil {
		dropped.cancel()
		dropped.verdicts <- context.Canceled
		<-dropped.done
	}
	return dropped != nil
}
