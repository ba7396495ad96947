package tool

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/internal/bridge"
	"github.com/capy/capy/vm/internal/host/hostvalue"
	"github.com/capy/capy/vm/internal/journal"
	"github.com/capy/capy/vm/internal/object"
)

// Catalog adds the objects of this package.
func Catalog(c *object.Catalog) { c.Kind("tool call", &postponedCall{}) }

// postponedCall is a call that is made once its coroutine is awaited.
type postponedCall struct {
	object.Header
	name      string
	arguments bridge.Arguments
	id        int64
	// isRefunded is that of the call when it was saved.
	isRefunded bool
	// admitted is nil after a restore. step is the journal of the step that admitted it, or nil.
	admitted *call
	step     *journal.Journal
	// begun is set by Begin.
	begun *call
}

func (*postponedCall) Type() *object.Type { return object.ObjectType }

func (*postponedCall) Walk(*object.Walker) {}

func (p *postponedCall) Name() string { return p.name }

func (p *postponedCall) needsQuota() bool {
	return p.isRefunded || p.admitted != nil && p.admitted.isRefunded
}

// Begin admits the call again if it has been restored, since a state may be forged. A later step
// that may pause does the same, since its replay will have the call from an image.
func (p *postponedCall) Begin(t *object.Thread) (work func(context.Context) bool, end func(stop error) (object.Value, error), err error) {
	calls, k := callsOf(t), p.admitted
	if k == nil || p.step != t.Host.Journal {
		tl := calls.Tools.byName[p.name]
		if k != nil && !k.tool.isListed {
			tl = k.tool
		} else if tl == nil {
			return nil, nil, t.Abort(capability.RefuseWithdrawn(p.name))
		}
		if k, err = calls.admit(t, tl, p.arguments, p.id); err != nil {
			return nil, nil, err
		}
		k.isRefunded = p.needsQuota() && !t.Host.Journal.IsReplaying()
	}
	if err := calls.takeUp(t, k); err != nil {
		return nil, nil, err
	}
	p.begun = k
	calls.begin(t, k)
	work = func(ctx context.Context) bool {
		<-k.start(ctx) // a goroutine of ours also survives runtime.Goexit
		return k.isPending()
	}
	return work, func(stop error) (object.Value, error) {
		if stop != nil && k.recorded != nil {
			stop = cmp.Or(calls.offer(t, k.isPending), stop)
		}
		return calls.end(t, k, stop)
	}, nil
}

func (p *postponedCall) Progress() (isOver, isPending, wasKept bool) {
	if k := p.begun; k.recorded != nil {
		return k.isOver(), k.isPending(), k.wasKept
	}
	return false, false, false
}

func (p *postponedCall) WatchWaiter(isCancelled func() bool, awaitGuarded func(*object.Thread) error, startResumed func(*object.Thread)) {
	p.begun.isCancelled, p.begun.awaitGuarded, p.begun.startResumed = isCancelled, awaitGuarded, startResumed
}

func (p *postponedCall) Lag() time.Duration { return time.Until(p.begun.endedAt()) }

func (p *postponedCall) RunOut(t *object.Thread) error { return callsOf(t).runOut(t, []*call{p.begun}) }

func (p *postponedCall) MarkOverdue() {
	if k := p.begun; k.recorded != nil {
		k.isOverdue = true
	}
}

func (p *postponedCall) IsOverdue() bool { return p.begun.recorded != nil && p.begun.isOverdue }

func (p *postponedCall) Describe(s *object.Snapshot) {
	if p.admitted != nil && !p.admitted.tool.isListed {
		s.Refuse("it is a call of the method %s that has not been awaited", p.name)
	} else if s.IsListing() {
		return
	}
	s.Texts(&p.name)
	object.Within(s, &p.id, 0, math.MaxInt64)
	if isRefunded := s.Flag(p.needsQuota()); s.IsRestoring() {
		p.isRefunded = isRefunded
	}
	hostvalue.DescribeAsJournal(s, func(c *journal.Coder) { c.Arguments(&p.arguments) })
}
