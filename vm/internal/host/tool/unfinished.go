package tool

import (
	"fmt"
	"math"

	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/vm/internal/host/hostvalue"
	"github.com/capy/capy/vm/internal/journal"
	"github.com/capy/capy/vm/internal/object"
)

// Unfinished is a call whose outcome the script had not yet taken when its step paused.
type Unfinished struct {
	// PendingCall has only the ID unless the call is pending.
	bridge.PendingCall
	ordinal, number int64
	// outcome is empty if the call is pending.
	outcome []byte
}

// IsPending reports whether the call waits for the host's answer.
func (u *Unfinished) IsPending() bool { return len(u.outcome) == 0 }

func (p *Pausing) leave(t *object.Thread, k *call) Unfinished {
	u := Unfinished{PendingCall: bridge.PendingCall{ID: k.key}, ordinal: k.ordinal, number: k.id}
	if k.isPending() {
		u.Name, u.Arguments, u.NeedsApproval = k.tool.Name, k.arguments, k.needsApproval
	} else {
		u.outcome, _, _ = p.encode(t, k.outcome)
	}
	return u
}

// DescribeUnfinished describes the calls that a step with this key has left. A pending
// call's ID vouches for its name and arguments, so the host is never shown other ones than will be used.
func DescribeUnfinished(c *journal.Coder, kit bridge.Kit, key string, calls *[]Unfinished) {
	journal.Each(c, calls, func(u *Unfinished) {
		c.Texts(&u.ID)
		u.ordinal, u.number = c.Count(u.ordinal, math.MaxInt64), c.Count(u.number, math.MaxInt64)
		if c.Bytes(&u.outcome); !u.IsPending() {
			return
		}
		c.Texts(&u.Name)
		c.Flags(&u.NeedsApproval)
		if c.Arguments(&u.Arguments); c.Err() == nil && callID(kit, key, u.ordinal, u.Name, u.Arguments) != u.ID {
			c.Fail(fmt.Errorf("the arguments of a pending call of %.100s have been changed", u.Name))
		}
	})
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
