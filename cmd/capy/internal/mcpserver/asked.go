package mcpserver

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/capy/capy"
	"github.com/capy/capy/capability"
)

// fate is what has become of a call, in the words that the model is told.
type fate string

const (
	refused  fate = "refused, and not made"
	accepted fate = "accepted, but not made"
	cutShort fate = "accepted and begun, but cut short, so it may have taken effect"
	failed   fate = "accepted and made, and it failed"
	made     fate = "accepted and made"
)

type askedCall struct {
	id, name, text string
	refusal        error
	fate           fate
}

// askedCalls is the calls of one step that needed approval.
type askedCalls struct {
	mu    sync.Mutex
	calls []*askedCall
	// untilSettled ends once isSettled has held.
	untilSettled context.Context
	settle       context.CancelFunc
}

func (a *askedCalls) add(id, name, text string, refusal error) {
	const maxText = 200
	call := &askedCall{id, name, fmt.Sprintf("%.*s", maxText, text), refusal, accepted}
	if len(call.text) < len(text) {
		call.text += "…"
	}
	call.text = strings.NewReplacer("(\n    ", "(", "\n    ", ", ", "\n", "").Replace(call.text)
	if refusal != nil {
		call.fate = refused
	}
	a.change(func() { a.calls = append(a.calls, call) })
}

func (a *askedCalls) change(edit func()) {
	a.mu.Lock()
	edit()
	if a.mu.Unlock(); a.isSettled() {
		a.settle()
	}
}

// isSettled reports whether a call has been refused, and no accepted one is waiting for the script to begin it.
func (a *askedCalls) isSettled() bool {
	has := func(wanted fate) bool {
		return a.find(func(call *askedCall) bool { return call.fate == wanted }).fate == wanted
	}
	return has(refused) && !has(accepted)
}

// find returns a blank call for one that needed no approval.
func (a *askedCalls) find(matches func(*askedCall) bool) *askedCall {
	a.mu.Lock()
	defer a.mu.Unlock()
	if i := slices.IndexFunc(a.calls, matches); i >= 0 {
		return a.calls[i]
	}
	return &askedCall{}
}

func (a *askedCalls) withID(id string) *askedCall {
	return a.find(func(call *askedCall) bool { return call.id == id })
}

// firstDenial needs a call that was refused.
func (a *askedCalls) firstDenial() error {
	call := a.find(func(call *askedCall) bool { return call.refusal != nil })
	return capability.RefuseCall(call.name, call.refusal)
}

// watch is an mcptools.Watcher. A step's context ends before its account is given, so a call that comes here later is never sent.
func (a *askedCalls) watch(ctx context.Context, send func(context.Context) (any, error)) (any, error) {
	call := a.withID(capy.CallID(ctx))
	if call.id == "" {
		return a.sendUntilSettled(ctx, send)
	}
	note := func(now fate) { a.change(func() { call.fate = now }) }
	if ctx.Err() == nil {
		note(cutShort)
	}
	result, err := send(ctx)
	if err == nil {
		note(made)
	} else if ctx.Err() == nil {
		note(failed)
	}
	return result, err
}

// sendUntilSettled is for a call that needed no approval. It pauses if only a refusal is left, so the step ends without waiting for it.
func (a *askedCalls) sendUntilSettled(ctx context.Context, send func(context.Context) (any, error)) (any, error) {
	if a.isSettled() {
		return nil, capy.ErrPause
	} else if a.untilSettled.Err() != nil { // a call has been accepted since, and may need this one's result
		return send(ctx)
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(a.untilSettled, cancel)()
	result, err := send(ctx)
	if err != nil && a.untilSettled.Err() != nil {
		return nil, capy.ErrPause
	}
	return result, err
}

// account says what became of each call. It is empty if the step's own outcome shows that.
func (a *askedCalls) account(hasFailed bool) string {
	a.mu.Lock()
	defer a.mu.Unlock()
	text, isNeeded := "The calls that needed approval:", false
	for _, call := range a.calls {
		text += fmt.Sprintf("\n  %s: %s", call.text, call.fate)
		isNeeded = isNeeded || hasFailed || call.fate != made && call.fate != failed
	}
	if !isNeeded {
		return ""
	}
	return text
}
