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
		u.outcome, _ = p.encode(t, k.outcome)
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

func (o *outcome) describe(c *journal.Coder, general func() (any, error)) {
	if c.Flag(o.err != nil) {
		c.Failure(&o.err)
	} else {
		c.Result(&o.value, general)
	}
}

// encode returns an outcome as bytes, or spoils the journal. It also returns the script's
// copy of the value if it had to make that, since an iterator can be copied only once.
func (p *Pausing) encode(t *object.Thread, o *outcome) (data []byte, imported object.Value) {
	if _, err := p.Journal.Entries(); err != nil {
		return nil, object.Nil
	}
	var failure error
	c := journal.NewWriter(p.Terms, nil)
	o.describe(c, func() (any, error) {
		if imported, failure = hostvalue.Import(t, o.value); failure != nil {
			imported = object.Nil
			return nil, failure
		}
		return (&hostvalue.Exporter{Thread: t}).Export(imported)
	})
	if e, ok := failure.(*object.Exception); ok {
		o.err = t.Host.Kit.Error(&bridge.Fault{Kind: bridge.Exception, Type: e.Type().Name(), Message: t.Message(e)})
		return p.encode(t, o)
	} else if c.Err() != nil {
		p.Journal.Spoil(fmt.Errorf("the outcome of %s cannot be kept: %w", o.tool.Name, c.Err()))
	}
	return c.Data(), imported
}

func (p *Pausing) decode(data []byte, o *outcome) {
	c := journal.NewReader(p.Terms, data)
	o.describe(c, nil)
	p.Journal.Spoil(c.Err())
}

// record writes a call's outcome in the journal, or in a replay takes it from there. It returns what encode does.
func (p *Pausing) record(t *object.Thread, k *call) (imported object.Value) {
	var data []byte
	if !p.Journal.IsReplaying() {
		data, imported = p.encode(t, k.outcome)
	}
	p.Journal.Entry(journal.Outcome, func(c *journal.Coder) {
		ordinal := k.ordinal
		c.Ints(&ordinal)
		if c.Bytes(&data); ordinal != k.ordinal {
			c.Fail(fmt.Errorf("its call of %s ended in the place of another", k.tool.Name))
		}
	})
	if p.Journal.IsReplaying() && t.Aborted() == nil {
		p.decode(data, k.outcome)
	}
	return imported
}
