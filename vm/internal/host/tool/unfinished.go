package tool

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/vm/internal/host/hostvalue"
	"github.com/capy/capy/vm/internal/journal"
	"github.com/capy/capy/vm/internal/object"
)

// Left is what a step has left at a pause.
type Left struct {
	Calls []Unfinished
	// Tools names those that the step has called.
	Tools []string
	// stops is that of Pausing.
	stops []int64
	// hasDetails is not set for a state of the first version, which has no Tools, receivers or defaults.
	hasDetails bool
}

// Unfinished is a call whose outcome the script had not yet taken when its step paused.
type Unfinished struct {
	// PendingCall has only the ID unless the call is pending.
	bridge.PendingCall
	ordinal, number int64
	defaults        bridge.Pairs
	// outcome is empty if the call is pending.
	outcome   []byte
	isOverdue bool
	// lag is how long its tool went on after the step's clock had stopped.
	lag time.Duration
}

// IsPending reports whether the call waits for the host's answer.
func (u *Unfinished) IsPending() bool { return len(u.outcome) == 0 }

func (u *Unfinished) hasDefaults(kit bridge.Kit, defaults bridge.Pairs) bool {
	digest := func(pairs bridge.Pairs) [sha256.Size]byte {
		sum, _ := journal.Digest(kit, kit.Make(bridge.Value{Kind: bridge.Dict, Pairs: pairs}))
		return sum
	}
	return digest(u.defaults) == digest(defaults)
}

// Pending returns the calls that wait for the host, each with the defaults that it would get.
func (l *Left) Pending() (calls []bridge.PendingCall) {
	for _, u := range l.Calls {
		if u.IsPending() {
			u.Arguments.Keywords = slices.Concat(u.Arguments.Keywords, u.defaults)
			calls = append(calls, u.PendingCall)
		}
	}
	return calls
}

// ReportDropped tells an audit that the pending calls of which it has heard will not end.
func (l *Left) ReportDropped(audit func(bridge.Event)) {
	for _, u := range l.Calls {
		if u.IsPending() && u.number != 0 {
			audit(bridge.Event{Kind: bridge.ToolReturned, Name: u.Name, Call: u.number, Err: context.Canceled})
		}
	}
}

// errOverdue reaches a script only if it lifts the timeout after the pause.
var errOverdue = errors.New("the call was cancelled during a pause by an expired timeout")

// firstPending returns when the first of the calls that wait for the host came to do so.
func firstPending(calls []*call) (first time.Time) {
	for _, k := range calls {
		if k.isPending() && (first.IsZero() || k.endedAt().Before(first)) {
			first = k.endedAt()
		}
	}
	return first
}

// leave is for a step whose clock has stood still since stopped.
func (p *Pausing) leave(t *object.Thread, k *call, stopped time.Time) Unfinished {
	u := Unfinished{PendingCall: bridge.PendingCall{ID: k.key}, ordinal: k.ordinal, number: k.id, isOverdue: k.isOverdue}
	if k.isOverdue {
		u.outcome, _, _ = p.encode(t, &outcome{tool: k.tool, err: errOverdue})
	} else if !k.isOver() { // the script has cancelled it, and will never look at this
		u.outcome, _, _ = p.encode(t, &outcome{tool: k.tool, err: context.Canceled})
	} else if k.isPending() {
		u.Name, u.Arguments, u.NeedsApproval = k.tool.Name, k.arguments, k.needsApproval
		u.defaults = k.tool.defaultsFor(t.Host.Kit, k.arguments)
	} else {
		u.outcome, _, _ = p.encode(t, k.outcome)
		u.lag = min(max(k.endedAt().Sub(stopped), 0), k.outcome.duration)
	}
	return u
}

// Describe describes what a step with this key has left. A pending
// call's ID vouches for its name and arguments, so the host is never shown other ones than will be used.
func (l *Left) Describe(c *journal.Coder, kit bridge.Kit, key string) {
	journal.Each(c, &l.Calls, func(u *Unfinished) {
		c.Texts(&u.ID)
		u.ordinal, u.number = c.Count(u.ordinal, math.MaxInt64), c.Count(u.number, math.MaxInt64)
		if c.Bytes(&u.outcome); !u.IsPending() {
			return
		}
		c.Texts(&u.Name)
		c.Flags(&u.NeedsApproval)
		if c.Arguments(&u.Arguments); c.Err() != nil {
			return
		} else if hash, _ := hashCall(kit, key, u.ordinal, u.Name, u.Arguments); !isIDOf(u.ID, hash) {
			c.Fail(fmt.Errorf("the arguments of a pending call of %.100s have been changed", u.Name))
		}
	})
	if l.hasDetails = len(c.Data()) > 0; !l.hasDetails {
		return
	}
	journal.Each(c, &l.Tools, func(name *string) { c.Texts(name) })
	for i := range l.Calls {
		if u := &l.Calls[i]; u.IsPending() {
			c.Value(&u.Arguments.Receiver)
			c.Pairs(&u.defaults)
			c.Require(!slices.ContainsFunc(u.defaults, func(pair bridge.Pair) bool {
				_, isName := pair.Key.(string)
				return !isName
			}))
		}
	}
	l.describeTiming(c)
}

func (l *Left) hasLag() bool {
	return slices.ContainsFunc(l.Calls, func(u Unfinished) bool { return u.lag > 0 })
}

// describeTiming leaves out each part that is empty, unless another follows it.
func (l *Left) describeTiming(c *journal.Coder) {
	hasMore := func() bool { return c.IsReading() && len(c.Data()) > 0 }
	hasLag := l.hasLag()
	hasOverdue := slices.ContainsFunc(l.Calls, func(u Unfinished) bool { return u.isOverdue })
	if len(l.stops) > 0 || hasOverdue || hasLag || hasMore() {
		journal.Each(c, &l.stops, func(stop *int64) { c.Ints(stop) })
	}
	if hasOverdue || hasLag || hasMore() {
		for i := range l.Calls {
			c.Flags(&l.Calls[i].isOverdue)
		}
	}
	if hasLag || hasMore() {
		for i := range l.Calls {
			l.Calls[i].lag = time.Duration(c.Count(int64(l.Calls[i].lag), math.MaxInt64))
		}
	}
}

// encode returns an outcome as bytes, or spoils the journal. It also returns what the script is to get.
func (p *Pausing) encode(t *object.Thread, o *outcome) (data []byte, value any, failure error) {
	if value, failure = o.value, o.err; p.Journal.IsSpoiled() {
		return nil, value, failure
	}
	c := journal.NewWriter(p.Terms, nil)
	if hostvalue.DescribeOutcome(t, c, &value, &failure); c.Err() != nil {
		p.Journal.Spoil(fmt.Errorf("the outcome of %s cannot be kept: %w", o.tool.Name, c.Err()))
	}
	return c.Data(), value, failure
}

func (p *Pausing) decode(t *object.Thread, data []byte) (value any, failure error) {
	c := journal.NewReader(p.Terms, data)
	hostvalue.DescribeOutcome(t, c, &value, &failure)
	p.Journal.Spoil(c.Err())
	return value, failure
}

// record writes a call's outcome in the journal, or in a replay takes it from there. It returns what the script is to get.
func (p *Pausing) record(t *object.Thread, k *call) (value any, failure error) {
	var data []byte
	if !p.Journal.IsReplaying() {
		data, value, failure = p.encode(t, k.outcome)
	}
	p.Journal.Entry(journal.Outcome, func(c *journal.Coder) {
		ordinal := k.ordinal
		c.Ints(&ordinal)
		if c.Bytes(&data); ordinal != k.ordinal {
			c.Fail(fmt.Errorf("its call of %s ended in the place of another", k.tool.Name))
		}
	})
	if p.Journal.IsReplaying() && t.Aborted() == nil {
		return p.decode(t, data)
	}
	return value, failure
}
