package asyncio

import (
	"container/heap"
	"time"

	"github.com/capy/capy/vm/internal/object"
)

var (
	handleType = object.NewType("asyncio.events.Handle", handleClass{})
	timerType  = object.NewType("asyncio.events.TimerHandle", timerClass{}, handleType)
)

const unscheduled = -1

// handle is a call that the loop is to make, unless it is cancelled first.
type handle struct {
	object.Header
	loop *loop
	// owner keeps alive all that run refers to.
	owner              value
	run                func(t *thread) error
	cancelled, isTimer bool

	// when is on the clock of loop.time(), turn on the logical one, and due on the real one.
	when, turn    float64
	due           time.Time
	serial, index int
}

// handleSize includes closureSize, an allowance for the callback.
const handleSize, closureSize = 160, 48

func (l *loop) newHandle(t *thread, owner value, run func(t *thread) error) *handle {
	t.Charge(handleSize)
	return &handle{loop: l, owner: owner, run: run, index: unscheduled}
}

// callLater runs fn after delay seconds.
func (l *loop) callLater(t *thread, delay float64, owner value, fn func(t *thread) error) *handle {
	h := l.newHandle(t, owner, fn)
	l.clock.after(t, h, delay)
	return h
}

func (h *handle) Type() *object.Type {
	if h.isTimer {
		return timerType
	}
	return handleType
}

func (h *handle) Walk(w *object.Walker) {
	w.Bytes(closureSize)
	w.Fields()
}

func (h *handle) callback() callback { return callback{object.Ref(h), runHandle} }

func runHandle(t *thread, owner value, _ *future) error {
	h := object.Self[*handle](owner)
	if h.cancelled {
		return nil
	}
	t.Hold(h.owner)
	return h.run(t)
}

// cancel does nothing to a nil handle.
func (h *handle) cancel() {
	if h == nil {
		return
	}
	if h.index != unscheduled {
		heap.Remove(&h.loop.clock.timers, h.index)
	}
	h.cancelled, h.owner, h.run = true, object.Nil, nil
}

type handleClass struct{}

func (handleClass) Define(b *object.TypeBuilder) {
	b.BareName()
	b.NoConstructor()
	query(b, "cancel", func(h *handle) value { h.cancel(); return object.None })
	query(b, "cancelled", func(h *handle) value { return object.Bool(h.cancelled) })
}

type timerClass struct{}

func (timerClass) Define(b *object.TypeBuilder) {
	b.BareName()
	b.Traits(object.Final)
	query(b, "when", func(h *handle) value { return object.Float(h.when) })
}
