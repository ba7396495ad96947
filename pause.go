package capy

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/vm"
)

var (
	// ErrPause is what a tool or [Config.Approve] returns, or wraps, to leave a call pending and pause
	// the step. Without [Executor.AllowPauses] it refuses the call.
	ErrPause = bridge.ErrPause
	// ErrPaused is returned by an [Executor] with a paused step for anything that needs its variables or files.
	ErrPaused = bridge.ErrPaused
	// ErrNotPaused is returned by [Executor.Resume] and [Executor.Abandon] if there is no paused step.
	ErrNotPaused = bridge.ErrNotPaused
	// ErrNotPending is wrapped by [Executor.Resume] for an answer to a call that is not pending. Nothing has happened.
	ErrNotPending = bridge.ErrNotPending
)

// Paused is the error of a step that waits for the host. The step's result has what it has printed so far.
type Paused struct {
	// Calls are all that are pending, in the order in which the script made them.
	Calls []PendingCall
	// State is what [Executor.Save] now returns. Any executor that restores it has this paused step.
	State []byte
	// Unread was taken from Options.Stdin ahead of the script, which has not read it. State does not give it back, so put it
	// before the rest of the input. That is done for you if the same executor is resumed with the same reader.
	// If the reader was a *strings.Reader, *bytes.Reader or *bytes.Buffer, State has all the rest, and Resume needs no Stdin.
	Unread []byte
}

func (p *Paused) Error() string {
	names := make([]string, len(p.Calls))
	for i, call := range p.Calls {
		names[i] = call.Name
	}
	return "the step has paused at " + strings.Join(names, ", ")
}

// PendingCall is a call that waits for an [Answer].
type PendingCall struct {
	// ID is the one that [CallID] gives.
	ID string
	// Its keywords end with the defaults of the parameters that the script left out, other than None.
	ToolCall
	// NeedsApproval is set if [Config.Approve] paused, and so the tool has not run. Otherwise the tool itself did.
	NeedsApproval bool
}

// PauseError reports that a step could not pause, and has ended as it would at a denial. Its pending calls are dropped.
type PauseError struct {
	Reason string
	// Cause is an [*UnsavableError] if the executor could not be saved before the step.
	Cause error
}

func (e *PauseError) Error() string { return "cannot pause the step: " + e.Reason }

// Unwrap lets errors.As find what could not be saved.
func (e *PauseError) Unwrap() error { return e.Cause }

// Answer is the host's word on a pending call. The zero Answer leaves the call pending.
type Answer struct{ inside bridge.Answer }

// Approved has the tool run, without asking [Config.Approve]. A tool that had paused by itself runs again.
func Approved() Answer { return Answer{bridge.Answer{IsApproval: true}} }

// Returned has the call end as if its tool had returned these. The tool does not run.
func Returned(value any, err error) Answer {
	return Answer{bridge.Answer{IsOutcome: true, Value: value, Err: err}}
}

// Refused ends the step with a [*Denial] that wraps reason, once the other answers have had their effect.
func Refused(reason error) Answer {
	return Answer{bridge.Answer{Refusal: cmp.Or(reason, errors.New("no reason was given"))}}
}

// CallID returns the ID of a call, given the context of its tool or of its approval. It is "" unless the executor allows pauses.
//
// The ID follows from the step, the call's place in it, the tool, the arguments and the host's objects. A call that is
// made again, because one saved pause is resumed twice, has the same one. So it serves as an idempotency key.
func CallID(ctx context.Context) string {
	id, _ := ctx.Value(bridge.CallIDKey{}).(string)
	return id
}

// AllowPauses lets the later steps pause. Each then starts by saving the executor, unless the host has just saved
// or restored it with this codec, and records what it gets from outside. The codec may be nil, and serves all paused states.
func (e *Executor) AllowPauses(codec Codec) error { return e.steps.AllowPauses(codecOf(codec)) }

// Pending returns the calls at which the executor is paused, or none.
func (e *Executor) Pending() ([]PendingCall, error) {
	calls, err := e.steps.Pending()
	return pendingOf(calls), err
}

// Resume goes on with the paused step, given answers by the ID of each call. It returns as
// [Executor.RunSource] does, perhaps with another [*Paused]. The result has only what is newly printed.
//
// The step first repeats itself from its record, without reaching the outside. If that fails, the error is a [*StateError], or the
// [*LimitError] that stopped it. No tool has then been called, and the executor is still paused.
//
// The step keeps its Filename and Seed. Give it Now and the streams again. Inputs or files are an [*InputError].
func (e *Executor) Resume(ctx context.Context, answers map[string]Answer, options Options) (Result, error) {
	insides := make(map[string]bridge.Answer, len(answers))
	for id, answer := range answers {
		insides[id] = answer.inside
	}
	return stepResultOf(e.steps.Resume(ctx, insides, (*vm.Options)(&options)))
}

// Abandon drops the paused step, and gives the executor the variables that it had before that. What the tools did stays done.
func (e *Executor) Abandon(ctx context.Context) error { return e.steps.Abandon(ctx) }

func stepResultOf(result vm.Result, err error) (Result, error) {
	if paused, ok := err.(*bridge.Paused); ok {
		err = &Paused{pendingOf(paused.Calls), paused.State, paused.Unread}
	}
	return resultOf(result, err)
}

func pendingOf(calls []bridge.PendingCall) (converted []PendingCall) {
	for _, call := range calls {
		converted = append(converted, PendingCall{call.ID, callOf(call.Name, call.Arguments), call.NeedsApproval})
	}
	return converted
}
