package meter

import (
	"math"

	"github.com/capy/capy/capability"
)

// Slack is how much may be charged between two walks of a nearly full heap.
// Without it, every allocation would walk.
const (
	// slackDivisor gives the least slack, as a fraction of the limit.
	slackDivisor = 8
	// slackPerOp is the bytes of slack that each operation of a walk can earn. Filling
	// that many costs about as long as four such operations take.
	slackPerOp = 64
)

// Charge records n bytes that are allocated already or are few. If they pass
// the limit, the next Tick ends the run.
func (m *Meter) Charge(n int) {
	m.headroom -= int64(n)
	if m.headroom < 0 {
		m.interrupt()
	}
}

// Reserve charges n bytes before they are allocated, and the work of filling
// them. Use it whenever a script controls the size.
func (m *Meter) Reserve(n int) error {
	if uint(n) > MaxAlloc {
		return m.refuse()
	}
	m.headroom -= int64(n)
	if m.headroom < 0 {
		if err := m.recount(int64(n)); err != nil {
			return err
		}
	}
	return m.Tick(n / (2 * bytesPerOp))
}

// Scratch is Reserve for working memory that no object refers to. It counts as
// live until the builtin that asked for it returns, or until FreeScratch.
func (m *Meter) Scratch(n int) error {
	if err := m.Reserve(n); err != nil {
		return err
	}
	m.scratch += int64(n)
	return nil
}

// MayOverflow reports whether it takes a walk to tell if n more bytes fit.
func (m *Meter) MayOverflow(n int) bool { return m.Charged()+int64(n) > m.full }

// Fit ends the run unless n more bytes fit beside what is live. It charges nothing.
// Unlike Reserve it allows no slack, so it is for what happens about once a step.
func (m *Meter) Fit(n int) error {
	if !m.MayOverflow(n) {
		return nil
	}
	return m.recount(int64(n))
}

// FreeScratch gives back n bytes of scratch memory early.
func (m *Meter) FreeScratch(n int) { m.scratch = max(m.scratch-int64(n), 0) }

// ScratchMark returns the scratch memory in use, for ReleaseScratch.
func (m *Meter) ScratchMark() int64 { return m.scratch }

// ReleaseScratch frees all scratch memory taken since mark.
func (m *Meter) ReleaseScratch(mark int64) { m.scratch = mark }

// Charged returns all the bytes that were ever charged, live or not.
func (m *Meter) Charged() int64 { return m.granted - m.headroom }

func (m *Meter) setHeadroom(n int64) {
	m.granted += n - m.headroom
	m.headroom = n
}

// RecountSoon makes the next Tick or Reserve walk the heap.
func (m *Meter) RecountSoon() {
	m.setHeadroom(min(m.headroom, -1))
	m.interrupt()
}

// Refuse returns the error for a size that is too large whatever the limits are.
func (m *Meter) Refuse() error {
	if m.heap == nil {
		return m.Exceed(capability.Memory)
	}
	return m.heap.TooLarge()
}

func (m *Meter) refuse() error {
	if m.limits.MaxMemory > 0 {
		return m.Exceed(capability.Memory)
	}
	return m.Refuse()
}

// MemoryLimit returns the limit on live bytes, which is huge if there is none.
func (m *Meter) MemoryLimit() int64 {
	if m.limits.MaxMemory > 0 {
		return m.limits.MaxMemory
	}
	return math.MaxInt64 / 2
}

// recount replaces the charges, most of which are garbage by now, with what is
// really live, and ends the run if that and the pending bytes pass the limit.
func (m *Meter) recount(pending int64) error {
	if m.fatal != nil {
		return m.fatal
	}
	limit := m.MemoryLimit()
	live, began := m.scratch, m.Ops()
	m.lingering = 0
	if m.heap != nil && pending <= limit {
		live += m.heap.LiveBytes()
	}
	if live+pending > limit || m.fatal != nil {
		// Nothing is left, so the next step of an executor recounts at once,
		// unless it only frees memory.
		m.setHeadroom(0)
		m.full, m.slack = 0, 0
		return m.Exceed(capability.Memory)
	}
	m.full = m.Charged() + limit - live - pending
	m.planSlack(live, m.Ops()-began)
	m.setHeadroom(max(limit-live-m.lingering-pending, m.slack))
	return nil
}

// planSlack doubles the slack, up to half the limit, while walks are costly and
// find that almost all the charges were garbage. A heap that grows gets the least.
func (m *Meter) planSlack(live, walkOps int64) {
	limit, least := m.MemoryLimit(), m.MemoryLimit()/slackDivisor
	if live+m.lingering-m.lastLive > least/8 {
		m.slack = least
	} else {
		m.slack = max(least, min(2*m.slack, walkOps*slackPerOp, limit/2))
	}
	m.lastLive = live
}

// NoteLingering is for LiveBytes, when it leaves out garbage that cannot be freed
// yet. The next walk comes as soon as if it had been counted, and every Tick polls
// until this is called with zero, so that the dispatch loop is sure to hear of it.
func (m *Meter) NoteLingering(bytes int64) {
	if m.lingering = bytes; bytes > 0 {
		m.interrupt()
	}
}
