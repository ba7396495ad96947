package hostvalue

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/capy/capy/vm/live"
)

// message is what the host's goroutine sends the run's: the outcome of the operation, or else a request.
type message struct {
	request *live.Operation
	reply   chan message
	value   any
	err     error
}

// exchange is one operation that the host is doing.
type exchange struct {
	ctx   context.Context
	inbox chan message
	// wake follows each message, since the meter waits only for such a channel.
	wake chan struct{}
}

func (x *exchange) send(m message) {
	select {
	case x.inbox <- m:
		x.wake <- struct{}{}
	case <-x.ctx.Done():
	}
}

func (x *exchange) run(host live.Host, op *live.Operation) {
	outcome := message{err: errors.New("the host ended without returning")}
	defer func() {
		if cause := recover(); cause != nil {
			outcome.err = fmt.Errorf("the host panicked: %v", cause)
		}
		x.send(outcome)
	}()
	outcome.value, outcome.err = host.Do(x.ctx, op)
}

func (x *exchange) script(op *live.Operation) (any, error) {
	reply := make(chan message, 1)
	x.send(message{request: op, reply: reply})
	select {
	case m := <-reply:
		return m.value, m.err
	case <-x.ctx.Done():
		return nil, x.ctx.Err()
	}
}

// doAside has the host work on a goroutine of its own, so that the run can end without it. An error is why the run gave up.
func doAside(in importer, host live.Host, op *live.Operation) (message, error) {
	t := in.t
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	x := &exchange{ctx: ctx, inbox: make(chan message, 1), wake: make(chan struct{}, 1)}
	op.Script = x.script
	go x.run(host, op)
	for {
		if err := t.Wait(-1, x.wake); err != nil {
			return message{}, err
		}
		m := <-x.inbox
		if m.request == nil {
			return m, nil
		}
		value, err := serve(in, op, m.request)
		if endsOperation(err) {
			return message{}, err
		}
		m.reply <- message{value: value, err: err}
	}
}

// doHere is doAside for a host that heeds its context.
func doHere(in importer, host live.Host, op *live.Operation) (outcome message, ended error) {
	t := in.t
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var timer *time.Timer
	if !t.Deadline().IsZero() {
		timer = time.AfterFunc(time.Until(t.Deadline()), cancel)
		defer timer.Stop()
	}
	op.Script = func(request *live.Operation) (any, error) {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if timer != nil { // the script minds the time meanwhile, and a patient tool may move its end
			timer.Stop()
			defer func() { timer.Reset(time.Until(t.Deadline())) }()
		}
		value, err := serve(in, op, request)
		if endsOperation(err) {
			ended = err
			cancel()
			return nil, ctx.Err()
		}
		return value, err
	}
	outcome.value, outcome.err = host.Do(ctx, op)
	return outcome, ended
}

func endsOperation(err error) bool {
	_, isException := err.(*live.Error)
	return err != nil && !isException
}
