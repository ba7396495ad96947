package regex

import (
	"strings"
	"unicode/utf8"

	"github.com/capy/capy/vm/internal/algo/checked"
	"github.com/capy/capy/vm/internal/meter"
)

const (
	// keptFrames is the size of the stack that a matcher keeps between calls.
	keptFrames = 128
	frameSize  = 24
	// maxBurst is the most steps taken between charges to the meter.
	maxBurst = 1024
	// scanChunk is the most bytes that one step scans.
	scanChunk = 1 << 12
	// maxText is about the most bytes that one instruction compares.
	maxText = 64
	// bytesPerStep is how many bytes a scan by table covers for one operation.
	bytesPerStep = 4
)

// Mode says where a match may start and end.
type Mode uint8

// The ways to apply a pattern.
const (
	// Search finds the first match at or after the position.
	Search Mode = iota
	// SearchOn is Search after an empty match: it refuses another at the position.
	SearchOn
	// Match only tries the position itself.
	Match
	// MatchOn is Match that refuses an empty match.
	MatchOn
	// FullMatch is Match that must reach the end of the subject.
	FullMatch
)

// Matcher is working memory that any number of matches may use in turn. The
// zero value is ready.
type Matcher struct {
	meter   *meter.Meter
	prog    *Program
	subject string
	regs    []int
	stack   []frame
	kept    []frame

	lastGroup  int
	minEnd     int  // a match must end here or later
	leadingEnd int  // how far the leading run got in this attempt
	dirty      bool // a group's registers were written
	// budget is the steps left of the granted ones. Each step pushes two frames
	// at most, and no more are granted than the stack has room for.
	budget, granted int
}

// Exec looks for prog in subject from the byte offset pos. To end the search
// early, cut the subject.
func (m *Matcher) Exec(budget *meter.Meter, prog *Program, subject string, pos int, mode Mode) (bool, error) {
	if len(subject)-pos < prog.minWidth {
		return false, budget.Tick(1)
	}
	if err := m.prepare(budget, prog); err != nil {
		return false, err
	}
	m.subject, m.minEnd = subject, 0
	switch mode {
	case SearchOn, MatchOn:
		m.minEnd = pos + 1
	case FullMatch:
		m.minEnd = len(subject)
	}
	var found bool
	var err error
	if mode >= Match || prog.anchored {
		found, err = m.attempt(pos)
	} else {
		found, err = m.search(pos)
	}
	m.subject = ""
	if len(m.stack) > keptFrames {
		budget.FreeScratch(len(m.stack) * frameSize)
		m.stack = m.kept
	}
	if err != nil {
		return false, err
	}
	return found, budget.Tick(m.granted - m.budget)
}

// Spans returns the start and end of each group of the last match, group 0
// first, with -1 for a group that took no part. The next Exec overwrites them.
func (m *Matcher) Spans() []int { return m.regs[:2*(m.prog.groups+1)] }

// LastGroup returns the group that closed last in the last match, or 0.
func (m *Matcher) LastGroup() int { return m.lastGroup }

func (m *Matcher) prepare(budget *meter.Meter, prog *Program) error {
	if m.kept == nil {
		m.kept = make([]frame, keptFrames)
		m.stack = m.kept
	}
	if len(m.regs) < prog.registers {
		if err := budget.Reserve(8 * prog.registers); err != nil {
			return err
		}
		m.regs = make([]int, prog.registers)
	}
	m.meter, m.prog, m.dirty = budget, prog, true
	m.budget, m.granted = keptFrames/2-2, keptFrames/2-2
	return nil
}

func (m *Matcher) clearGroups() {
	spans := m.Spans()
	for i := 2; i < len(spans); i++ {
		spans[i] = -1
	}
	m.budget -= len(spans) / 8
	m.lastGroup, m.dirty = 0, false
}

// refuel charges the steps taken and grants more, with stack room above height.
func (m *Matcher) refuel(height int) error {
	if err := m.meter.Tick(m.granted - m.budget); err != nil {
		return err
	}
	if size := len(m.stack); size-height < keptFrames/4 {
		if err := m.growStack(height, size+max(size/2, keptFrames)); err != nil {
			return err
		}
	}
	m.granted = min((len(m.stack)-height)/2-2, maxBurst)
	m.budget = m.granted
	return nil
}

func (m *Matcher) growStack(height, size int) error {
	if err := m.meter.Scratch(checked.Size(size, frameSize)); err != nil {
		return err
	}
	grown := make([]frame, size)
	const chunk = 1 << 16
	for at := 0; at < height; at += chunk {
		if err := m.meter.TickBytes(frameSize * copy(grown[at:], m.stack[at:min(at+chunk, height)])); err != nil {
			m.meter.FreeScratch(size * frameSize)
			return err
		}
	}
	if len(m.stack) > keptFrames {
		m.meter.FreeScratch(len(m.stack) * frameSize)
	}
	m.stack = grown
	return nil
}

// search attempts a match at each position from pos that could start one.
func (m *Matcher) search(pos int) (bool, error) {
	s, prog := m.subject, m.prog
	last := len(s) - prog.minWidth
	for pos <= last {
		if m.budget < 0 {
			if err := m.refuel(0); err != nil {
				return false, err
			}
		}
		if pos < len(s) {
			limit := min(pos+scanChunk, len(s))
			start := prog.candidate(s, pos, limit)
			m.budget -= (start - pos) / bytesPerStep
			if pos = start; pos == limit {
				continue
			}
		}
		m.leadingEnd = pos
		if found, err := m.attempt(pos); found || err != nil {
			return found, err
		}
		pos = m.leadingEnd + 1 // candidate skips the rest of a wide character
	}
	return false, nil
}

// candidate returns the first offset from pos where a match may start, or limit.
func (p *Program) candidate(s string, pos, limit int) int {
	if p.prefix != "" {
		if i := strings.Index(s[pos:min(limit+len(p.prefix)-1, len(s))], p.prefix); i >= 0 {
			return pos + i
		}
		return limit
	}
	first, second := p.first, p.second
	for i, c := range []byte(s[pos:limit]) {
		if first[c] {
			if at := pos + i; at+1 == len(s) || second[s[at+1]] || c >= utf8.RuneSelf {
				return at
			}
		}
	}
	return limit
}
