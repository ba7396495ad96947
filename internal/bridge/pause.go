package bridge

import "errors"

// PendingCall is a capy.PendingCall.
type PendingCall struct {
	ID, Name      string
	Arguments     Arguments
	NeedsApproval bool
}

// Answer is the inside of a capy.Answer. At most one of IsApproval, IsOutcome and Refusal is set.
type Answer struct {
	IsApproval, IsOutcome bool
	Value                 any
	Err, Refusal          error
}

// Paused is a capy.Paused.
type Paused struct {
	Calls         []PendingCall
	State, Unread []byte
}

func (*Paused) Error() string { return "the step has paused" }

// CallIDKey finds the ID of a call in the context of its tool.
type CallIDKey struct{}

// The errors of pausing.
var (
	ErrPause      = errors.New("it asked for a pause, which only an executor that allows pauses can make")
	ErrPaused     = errors.New("the executor has a paused step, which must first be resumed or abandoned")
	ErrNotPending = errors.New("no pending call has the ID")
	ErrNotPaused  = errors.New("the executor has no paused step")
)
