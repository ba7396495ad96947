package tool

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/vm/internal/journal"
	"github.com/capy/capy/vm/internal/object"
)

// Pausing is what the calls of a step share if it may pause. A replay takes each call's outcome from the
// journal. No tool runs on a journal's word alone: it needs the host's answer, or Approve is asked again.
type Pausing struct {
	Journal *journal.Journal
	Terms   *journal.Terms
	// Key is the step's own, and makes the IDs of its calls differ from any others.
	Key string
	// Left is what the latest pause left, and Answers what the host says to that.
	Left    Left
	Answers map[string]bridge.Answer
	// OnResumed is called when a replay has reached that pause.
	OnResumed func()
	// Obstacle, if set, says why the step cannot pause at this moment, or gives nil.
	Obstacle func() error
	// Encoded is Left as bytes. It is set once the step has paused.
	Encoded []byte

	// begun has the calls that have not ended, by ordinal.
	begun map[int64]*call
	made  int64
	// called has the names of the tools that the step has called.
	called map[string]struct{}
	// stops has the places at which the clocks have stood still for Approve.
	stops []int64
}

// recorded is what a call has if its step may pause.
type recorded struct {
	// ordinal is its place among the calls of the step.
	ordinal   int64
	key       string
	arguments bridge.Arguments
	// isReplayed is set for a call that only the journal has admitted.
	isReplayed, needsApproval bool
	refusal                   *capability.Denial
	// wasKept is set if its outcome is one that the latest pause waited for.
	wasKept bool
	// since is when it began, or when the step was resumed. Its outcome's duration counts from then.
	since time.Time
	// isOverdue is set if a pause has cancelled its tool, which had outlasted a timeout of the script's.
	isOverdue bool
	// isTaken is set once the tool has been started, or must not be.
	isTaken atomic.Bool
	// isCancelled, if set, reports whether the script has cancelled its wait, though the task may not have heard yet.
	isCancelled func() bool
	// awaitGuarded, if set, has the event loop wait until each call with a timeout has ended or is overdue.
	awaitGuarded func(*object.Thread) error
	// startResumed, if set, has the event loop start the calls that the host has approved.
	startResumed func(*object.Thread)
}

// endedAt is for a call that is over. That of one which a pause has kept may lie ahead.
func (k *call) endedAt() time.Time { return k.since.Add(k.outcome.duration) }

// withID returns the context for a call's tool, and for its approval.
func (k *call) withID(ctx context.Context) context.Context {
	if k.recorded == nil {
		return ctx
	}
	return context.WithValue(ctx, bridge.CallIDKey{}, k.key)
}

func (c *Calls) admitRecorded(t *object.Thread, k *call, arguments bridge.Arguments) error {
	p := c.Pausing
	p.made++
	k.recorded = &recorded{ordinal: p.made, arguments: arguments, isReplayed: p.Journal.IsReplaying()}
	if p.called == nil {
		p.called = map[string]struct{}{}
	}
	if k.tool.isListed {
		p.called[k.tool.Name] = struct{}{}
	}
	hash, objects := hashCall(t.Host.Kit, p.Key, k.ordinal, k.tool.Name, arguments)
	if k.isReplayed {
		p.repeatStop(t, stopOf(k, false))
	} else {
		k.key = hash + hashObjects(p.Terms, objects)
		if err := c.permit(t, k, arguments); err != nil {
			return err
		}
	}
	p.Journal.Entry(journal.Call, func(c *journal.Coder) {
		c.Texts(&k.key)
		c.Ints(&k.id)
	})
	if t.Aborted() == nil && !isIDOf(k.key, hash) {
		p.Journal.Diverge(fmt.Sprintf("its call %d, of %s, is not the one that it made before", k.ordinal, k.tool.Name))
	}
	return t.Aborted()
}

func (c *Calls) beginRecorded(t *object.Thread, k *call) {
	p := c.Pausing
	if p == nil { // a script has kept the coroutine, and awaits it while the host reads a variable
		k.settle(nil, context.Canceled)
		_ = t.Abort(capability.RefuseCall(k.tool.Name, bridge.ErrPause)) // it sticks
		return
	} else if p.begun == nil {
		p.begun = map[int64]*call{}
	}
	if p.begun[k.ordinal] = k; p.Journal.IsReplaying() {
		p.repeatStop(t, stopOf(k, true))
		return
	}
	if k.isReplayed {
		if err := c.permit(t, k, k.arguments); err != nil {
			k.settle(nil, err)
			return
		}
	}
	if k.since, k.outcome.isTimed = time.Now(), true; k.needsApproval {
		k.settle(nil, bridge.ErrPause)
	}
	c.watch(k)
}

// settle gives a call its outcome, so that its tool does not run.
func (k *call) settle(value any, err error) {
	k.isTaken.Store(true)
	k.outcome.value, k.outcome.err = value, err
	close(k.outcome.done)
}

// isPending reports whether a call that has begun waits for the host.
func (k *call) isPending() bool {
	return k.recorded != nil && k.isOver() && errors.Is(k.outcome.err, bridge.ErrPause)
}

func (p *Pausing) inOrder() (calls []*call) {
	for _, ordinal := range slices.Sorted(maps.Keys(p.begun)) {
		calls = append(calls, p.begun[ordinal])
	}
	return calls
}

// Unoffered returns the name of a tool that has a pending call, or "".
func (p *Pausing) Unoffered() string {
	for _, k := range p.inOrder() {
		if k.isPending() && k.refusal == nil {
			return k.tool.Name
		}
	}
	return ""
}

// errPaused ends a step that has paused, as a denial would: no handler of the script's runs.
var errPaused = errors.New("the step has paused")

// maxStartedAtOnce bounds the calls that a pause starts itself, as the event loop bounds its own.
const maxStartedAtOnce = 256

// runOut starts those of calls that have not been started, and waits until each has returned or is pending.
func (c *Calls) runOut(t *object.Thread, calls []*call) error {
	for batch := range slices.Chunk(calls, maxStartedAtOnce) {
		for _, k := range batch {
			k.start(c.Context(t))
		}
		for _, k := range batch {
			if err := t.Wait(-1, k.outcome.done); err != nil {
				return err
			}
		}
	}
	return t.CheckClock() // a tool that gave up with the run has not failed
}

// Pause ends the step once every call that has begun has returned, is pending, is cancelled or is overdue. If the host has refused one, that ends it instead.
func (c *Calls) Pause(t *object.Thread) error {
	p := c.Pausing
	p.Journal.MarkPause()
	t.Now() // the journal keeps this reading, from which the pause is measured, with the wait for running tools
	started := p.inOrder()
	if i := slices.IndexFunc(started, func(k *call) bool { return k.awaitGuarded != nil }); i >= 0 {
		if err := started[i].awaitGuarded(t); err != nil {
			return err
		}
	}
	wanted := slices.DeleteFunc(slices.Clone(started), func(k *call) bool { return k.isOverdue || k.isCancelled != nil && k.isCancelled() })
	if err := c.runOut(t, wanted); err != nil {
		return err
	}
	if i := slices.IndexFunc(started, func(k *call) bool { return k.refusal != nil }); i >= 0 {
		return t.Abort(started[i].refusal)
	}
	p.Left = Left{Tools: slices.Sorted(maps.Keys(p.called)), stops: p.stops, hasDetails: true}
	stopped := firstPending(started)
	for _, k := range started {
		p.Left.Calls = append(p.Left.Calls, p.leave(t, k, stopped))
	}
	if p.Obstacle != nil {
		p.Journal.Spoil(p.Obstacle())
	}
	encoded := journal.NewWriter(p.Terms, nil)
	p.Left.Describe(encoded, t.Host.Kit, p.Key)
	p.Journal.Spoil(encoded.Err())
	if _, err := p.Journal.Entries(); err != nil {
		return t.Abort(&bridge.Fault{Kind: bridge.PauseError, Message: err.Error(), Cause: err})
	}
	if err := t.Aborted(); err != nil {
		return err
	}
	c.open = slices.DeleteFunc(c.open, (*call).isPending) // the audit hears of these when they end
	p.Encoded = encoded.Data()
	return t.Abort(errPaused)
}

// OfferPending pauses the step if any call is pending. It is for when an event loop stops.
func (c *Calls) OfferPending(t *object.Thread) error {
	return c.offer(t, func() bool { return slices.ContainsFunc(c.Pausing.inOrder(), (*call).isPending) })
}

// offer pauses the step if the script is about to give up a call that the host has yet to answer.
// The calls that the host then approves are made before the script goes on.
func (c *Calls) offer(t *object.Thread, isUnanswered func() bool) error {
	p := c.Pausing
	if p == nil || len(p.begun) == 0 || t.Aborted() != nil || p.Journal.IsReplaying() && !p.Journal.IsNext(journal.Parting) {
		return nil // a journal of the first version has no such entry
	}
	if p.Journal.Entry(journal.Parting, func(*journal.Coder) {}); p.Journal.IsReplaying() {
		if err := c.PassPauses(t); err != nil || p.Journal.IsReplaying() {
			return err
		} else if err := c.runOut(t, p.inOrder()); err != nil {
			return err
		}
	}
	if isUnanswered() {
		return c.Pause(t)
	}
	return nil
}

// PassPauses takes a replay past the pauses that the step made at this point. The last of all ends the replay.
func (c *Calls) PassPauses(t *object.Thread) error {
	for j := t.Host.Journal; j.IsNext(journal.Pause); {
		j.MarkPause()
		if _, isRecorded := t.Host.Stdin.(*journal.Stdin); isRecorded {
			t.SetStdin(t.Host.Stdin) // this drops the input that was read ahead, since the host gives all that the script had not read
		}
		paused := t.Now()
		if t.Aborted() == nil && j.IsAtEnd() {
			c.resume(t)
		}
		standStillSince(t, paused)
	}
	return t.Aborted()
}

// resume ends the replay, if the calls that have begun are those that the pause left.
func (c *Calls) resume(t *object.Thread) {
	p := c.Pausing
	begun := p.inOrder()
	if !slices.EqualFunc(begun, p.Left.Calls, func(k *call, u Unfinished) bool { return k.key == u.ID && k.ordinal == u.ordinal }) {
		p.Journal.Diverge("it is not waiting for the calls that it was waiting for")
		return
	}
	for i, u := range p.Left.Calls {
		k := begun[i]
		if k.since, k.outcome.isTimed = time.Now(), true; !u.IsPending() {
			k.wasKept, k.isOverdue = true, u.isOverdue
			k.outcome.duration = min(u.lag, cmp.Or(t.Limits().Timeout, u.lag)) // a state may be forged
			k.settle(p.decode(t, u.outcome))
		} else if p.Answers[k.key].IsApproval && p.Left.hasDetails && !u.hasDefaults(t.Host.Kit, k.tool.defaultsFor(t.Host.Kit, k.arguments)) {
			p.Journal.Diverge(fmt.Sprintf("the defaults of %s have changed since its call was shown. Resume without answering it, to see it as it is now", k.tool.Name))
		}
	}
	if cmp.Or(t.Aborted(), t.CheckClock()) != nil { // the pause still stands
		return
	}
	p.Journal.EndReplay()
	if p.OnResumed(); t.CheckClock() != nil { // the limit may be lower now than the time that was used
		return
	}
	for i, u := range p.Left.Calls {
		if k := begun[i]; u.IsPending() {
			k.id, k.needsApproval = u.number, u.NeedsApproval
			c.answer(t, k, p.Answers[k.key])
		}
	}
	// After a plain call the loop has no turn until that has returned, and the awaited calls must not wait for it.
	if i := slices.IndexFunc(begun, func(k *call) bool { return k.startResumed != nil }); i >= 0 {
		begun[i].startResumed(t)
	}
}

// answer readies a pending call to run, or gives it its outcome. One without an answer stays pending.
func (c *Calls) answer(t *object.Thread, k *call, a bridge.Answer) {
	if a.Refusal != nil {
		k.refusal = capability.RefuseCall(k.tool.Name, a.Refusal)
	} else if a.IsApproval || a.IsOutcome {
		k.refusal = c.checkQuota(t, k)
	}
	switch {
	case k.refusal != nil || !a.IsApproval && !a.IsOutcome:
		k.settle(nil, bridge.ErrPause)
	case a.IsOutcome:
		k.settle(a.Value, a.Err)
		fallthrough
	default:
		k.needsApproval = false
		c.count(t, k, k.arguments)
	}
	c.watch(k)
}
