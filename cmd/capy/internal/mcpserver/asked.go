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
	a.mu.Lock()
	defer a.mu.Unlock()
	a.calls = append(a.calls, call)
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
func (a *askedCalls) watch(ctx context.Context) (ended func(error)) {
	call := a.withID(capy.CallID(ctx))
	note := func(now fate) {
		a.mu.Lock()
		defer a.mu.Unlock()
		call.fate = now
	}
	if ctx.Err() == nil {
		note(cutShort)
	}
	return func(err error) {
		if err == nil {
			note(made)
		} else if ctx.Err() == nil {
			note(failed)
		}
	}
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
