// Package meter charges a run for its operations, memory and native recursion,
// and ends it when a limit or its context says so.
//
// One operation is about one instruction's worth of work: a few nanoseconds.
// The clock and the context are only looked at when operations are charged, so
// every loop whose length a script controls must call [Meter.Tick].
//
// Memory is charged as it is allocated, and is not refunded when an object dies. When the charges
// pass the limit, the meter asks its [Heap] what is really live, and ends the run only if that is
// too much. The error that ends a run sticks, so code that drops it by mistake cannot keep the run
// going. The package knows no Python object, which lets the algorithms on plain Go values use it
// too.
package meter

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"time"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/pacing"
)

const (
	// pollInterval is the number of operations between looks at the clock.
	pollInterval = 1 << 14
	// paceInterval is the number of bytes charged between two questions to a pacer.
	paceInterval = 256 << 10
	// interruptDebt is far more fuel than any refund can restore.
	interruptDebt = 1 << 50
	// bytesPerOp is how many bytes a copy, scan or comparison covers per operation.
	bytesPerOp = 16
	// MaxNativeDepth bounds the recursion on one Go stack, whose overflow would kill the process.
	MaxNativeDepth = 10_000
	// MaxAlloc is the largest single allocation, even with the memory limit lifted.
	MaxAlloc = min(1<<35, math.MaxInt/4)
)

// ErrTooDeep is returned by [Meter.Enter] on a meter without a [Heap].
var ErrTooDeep = errors.New("maximum recursion depth exceeded")

// Heap is the object model, as the meter sees it.
type Heap interface {
	// LiveBytes walks everything that the run can reach.
	LiveBytes() int64
	// Tidy is called at each poll, and lets go of garbage that the heap has kept for long.
	Tidy()
	// TooDeep returns the error for too much native recursion.
	TooDeep() error
	// TooLarge returns the catchable error for a size that no limit could allow.
	TooLarge() error
}

// Meter is the budget of one run at a time. It is not safe for concurrent use.
type Meter struct {
	// Fuel is what may be spent before the next [Meter.Poll]. It is exported
	// for the dispatch loop; everything else calls Tick.
	Fuel int64

	issued   int64 // operations used = issued - Fuel
	headroom int64 // bytes that may be charged before the next walk
	granted  int64 // bytes charged = granted - headroom
	paced    int64 // the bytes charged when the pacer was last asked
	full     int64 // the bytes charged at which the heap could be full
	scratch  int64
	depth    int

	// These are what the last walk found, and the slack that it gave.
	lastLive, lingering, slack int64

	limits   *capability.Limits
	heap     Heap
	ctx      context.Context
	deadline time.Time
	fatal    error
}

// New returns a started meter with no heap, for code that works on plain Go
// values: only scratch memory counts as live.
func New(ctx context.Context, limits capability.Limits) *Meter {
	m := &Meter{}
	m.Init(&limits, nil)
	m.Start(ctx, time.Now())
	return m
}

// Init readies the meter for an empty heap.
func (m *Meter) Init(limits *capability.Limits, heap Heap) {
	*m = Meter{limits: limits, heap: heap}
	m.setHeadroom(m.MemoryLimit())
	m.full = m.MemoryLimit()
}

// Start begins a run or step whose time counts from began. Operations start
// again from zero; memory carries over.
func (m *Meter) Start(ctx context.Context, began time.Time) {
	m.ctx, m.fatal, m.depth, m.scratch, m.lingering = ctx, nil, 0, 0, 0
	m.deadline = time.Time{}
	if m.limits.Timeout > 0 {
		m.deadline = began.Add(m.limits.Timeout)
	}
	m.refuel(0)
}

// Limits returns the limits in force. They must not be changed.
func (m *Meter) Limits() *capability.Limits { return m.limits }

// Context returns the run's context. It does not carry the run's own deadline.
func (m *Meter) Context() context.Context { return m.ctx }

// Deadline returns when the run times out, or the zero time.
func (m *Meter) Deadline() time.Time { return m.deadline }

// SetDeadline moves the deadline of the step that is running. The zero time lifts it.
func (m *Meter) SetDeadline(deadline time.Time) { m.deadline = deadline }

// SetLimits replaces the limits between two steps. That of memory must be the same.
func (m *Meter) SetLimits(limits *capability.Limits) { m.limits = limits }

// Ops returns the operations used so far.
func (m *Meter) Ops() int64 { return m.issued - m.Fuel }

// Tick charges n operations.
func (m *Meter) Tick(n int) error {
	m.Fuel -= int64(n)
	if m.Fuel < 0 {
		return m.Poll()
	}
	return nil
}

// TickBytes charges for copying, scanning or comparing n bytes at memory speed.
func (m *Meter) TickBytes(n int) error { return m.Tick(n / bytesPerOp) }

// Spend charges n operations where no error can be returned. The next Tick
// notices any excess.
func (m *Meter) Spend(n int) { m.Fuel -= int64(n) }

// Poll checks every limit now.
func (m *Meter) Poll() error {
	if m.fatal != nil {
		return m.fatal
	}
	if m.headroom < 0 {
		if err := m.recount(0); err != nil {
			return err
		}
	}
	if m.heap != nil {
		m.heap.Tidy()
	}
	used := m.Ops()
	if m.limits.MaxOps > 0 && used > m.limits.MaxOps {
		return m.Exceed(capability.Operations)
	}
	if err := m.CheckClock(); err != nil {
		return err
	}
	if runtime.GOMAXPROCS(0) == 1 {
		if err := m.yieldToCollector(); err != nil {
			return err
		}
	}
	if m.refuel(used); m.lingering > 0 {
		m.interrupt()
	}
	return nil
}

// yieldToCollector is for a single core, where the collector would otherwise wait
// 10 ms for its turn, with write barriers on all the while.
func (m *Meter) yieldToCollector() error {
	if m.Charged()-m.paced >= paceInterval {
		m.paced = m.Charged()
		if done := pacing.Due(m.ctx); done != nil {
			return m.block(-1, done)
		}
	}
	runtime.Gosched()
	return nil
}

// CheckClock ends the run if it was cancelled or its time is up.
func (m *Meter) CheckClock() error {
	if m.ctx.Err() != nil {
		return m.cancel()
	}
	if !m.deadline.IsZero() && time.Until(m.deadline) <= 0 {
		return m.Exceed(capability.Timeout)
	}
	return nil
}

func (m *Meter) refuel(used int64) {
	m.Fuel = pollInterval
	if m.limits.MaxOps > 0 {
		m.Fuel = min(m.Fuel, m.limits.MaxOps-used)
	}
	m.issued = used + m.Fuel
}

// interrupt makes the next Tick poll, and leaves the count of operations as it is.
func (m *Meter) interrupt() {
	if m.Fuel > -interruptDebt/2 {
		m.Fuel -= interruptDebt
		m.issued -= interruptDebt
	}
}

// Abort ends the run with err. The error sticks, so that native code which
// drops it by mistake cannot keep the run alive.
func (m *Meter) Abort(err error) error {
	if m.fatal == nil {
		m.fatal = err
	}
	m.interrupt()
	return m.fatal
}

// Pardon undoes Abort, for work of the host's that it can do without. A limit that is
// still passed ends the run again at the next check.
func (m *Meter) Pardon() { m.fatal = nil }

// Aborted returns the error that ended the run, or nil.
func (m *Meter) Aborted() error { return m.fatal }

// Exceed ends the run for passing the limit of the given kind.
func (m *Meter) Exceed(kind capability.LimitKind) error { return m.Abort(m.limits.Exceeded(kind)) }

func (m *Meter) cancel() error {
	err := m.limits.Exceeded(capability.Cancelled)
	err.Cause = m.ctx.Err()
	if cause := context.Cause(m.ctx); cause != nil && !errors.Is(err.Cause, cause) {
		err.Cause = fmt.Errorf("%w: %w", err.Cause, cause)
	}
	return m.Abort(err)
}

// Enter counts one level of Go recursion. On success the caller must call Leave.
func (m *Meter) Enter() error {
	if m.depth >= MaxNativeDepth {
		return m.tooDeep()
	}
	m.depth++
	return nil
}

// Leave undoes Enter.
func (m *Meter) Leave() { m.depth-- }

// NativeDepth returns the levels of Go recursion on the running stack.
func (m *Meter) NativeDepth() int { return m.depth }

// SetNativeDepth is for a caller that changes to another Go stack, or back.
func (m *Meter) SetNativeDepth(depth int) { m.depth = depth }

func (m *Meter) tooDeep() error {
	if m.heap == nil {
		return ErrTooDeep
	}
	return m.heap.TooDeep()
}

// Wait blocks for d, or until wake delivers. A negative d waits without end,
// and wake may be nil. It returns an error when the run ends first.
func (m *Meter) Wait(d time.Duration, wake <-chan struct{}) error {
	if err := m.Poll(); err != nil {
		return err
	}
	return m.block(d, wake)
}

func (m *Meter) block(d time.Duration, wake <-chan struct{}) error {
	timesOut := false
	if !m.deadline.IsZero() {
		if left := max(time.Until(m.deadline), 0); d < 0 || d >= left {
			d, timesOut = left, true
		}
	}
	var expired <-chan time.Time
	if d >= 0 {
		timer := time.NewTimer(d)
		defer timer.Stop()
		expired = timer.C
	}
	select {
	case <-wake:
	case <-m.ctx.Done():
		return m.cancel()
	case <-expired:
		if timesOut {
			return m.Exceed(capability.Timeout)
		}
	}
	return nil
}
