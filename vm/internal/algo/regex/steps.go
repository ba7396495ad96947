package regex

import "unicode/utf8"

// wideCost is the operations charged for testing a character beyond ASCII.
const wideCost = 4

// wideAt returns the width of the character at pos if it is a wide member of the set, else 0.
func (in *inst) wideAt(s string, pos int) int {
	if in.wide == nil || s[pos] < utf8.RuneSelf {
		return 0
	}
	if r, width := decodeAt(s, pos, false); in.wide.contains(r) {
		return width
	}
	return 0
}

// widthAt returns the width of the character at pos if it is in the set, else 0.
func (in *inst) widthAt(s string, pos int) int {
	switch {
	case pos >= len(s):
		return 0
	case in.narrow[s[pos]]:
		return 1
	}
	return in.wideAt(s, pos)
}

func (in *inst) wideBoundary(s string, pos int) bool {
	before := pos > 0 && in.widthAt(s, previousChar(s, pos)) > 0
	return before != (in.widthAt(s, pos) > 0)
}

func previousChar(s string, pos int) int {
	for pos--; pos > 0 && !utf8.RuneStart(s[pos]); {
		pos--
	}
	return pos
}

// take passes at most limit members of the set, and says how many.
func (m *Matcher) take(in *inst, pos, limit int) (end, count int, err error) {
	s := m.subject
	for count < limit && err == nil {
		from := pos
		window := s[:min(pos+min(limit-count, scanChunk), len(s))]
		for pos < len(window) && in.narrow[window[pos]] {
			pos++
		}
		count += pos - from
		if pos == from {
			width := in.widthAt(s, pos)
			if width == 0 {
				break
			}
			pos, count = pos+width, count+1
		}
		err = m.meter.Tick(wideCost + (pos-from)/bytesPerStep)
	}
	return pos, count, err
}

// takeExactly passes the least count of a run, or returns -1.
func (m *Matcher) takeExactly(in *inst, pos int) (int, error) {
	end, count, err := m.take(in, pos, in.min)
	if count < in.min {
		return -1, err
	}
	return end, err
}

// longRun finishes a run that has taken the single bytes between from and pos.
// The floor is where its least count ends, which is past the end if it falls short.
func (m *Matcher) longRun(in *inst, from, pos int) (end, floor int, err error) {
	count := pos - from
	floor = from + in.min
	if missing := in.min - count; missing > 0 {
		if pos, count, err = m.take(in, pos, missing); err != nil || count < missing {
			return pos, pos + 1, err
		}
		floor, count = pos, in.min
	}
	end, _, err = m.take(in, pos, in.max-count)
	return end, floor, err
}

// giveBack shortens a run until what follows could match, by a chunk at most.
// It also reports whether the run can get shorter still.
func (m *Matcher) giveBack(f *frame) (viable, more bool) {
	table, s := m.prog.code[f.at].viable, m.subject
	pos, stop := f.pos-1, max(f.extra, f.pos-scanChunk)
	for pos > stop && !table[s[pos]] {
		pos--
	}
	m.budget -= (f.pos - pos) / bytesPerStep
	f.pos = pos
	return table[s[pos]], pos > f.extra
}

// takeMore is giveBack for a lazy run, which grows instead.
func (m *Matcher) takeMore(f *frame) (viable, more bool) {
	in, s := &m.prog.code[f.at], m.subject
	pos, taken, limit := f.pos, 0, min(f.extra, scanChunk)
	for more = true; !viable && taken < limit; taken++ {
		if pos < len(s) && in.narrow[s[pos]] {
			pos++
		} else if width := in.widthAt(s, pos); width > 0 {
			pos += width
			m.budget -= wideCost
		} else {
			more = false
			break
		}
		viable = pos == len(s) || in.viable[s[pos]]
	}
	m.budget -= taken / bytesPerStep
	f.pos, f.extra = pos, f.extra-taken
	return viable, more && f.extra > 0
}

// stepBack returns the position count characters before pos, or a negative one.
func (m *Matcher) stepBack(pos, count int) (int, error) {
	if m.prog.bytes || count > pos {
		return pos - count, nil
	}
	for ; count > 0 && pos >= 0; count-- {
		if err := m.meter.Tick(1); err != nil {
			return -1, err
		}
		pos = previousChar(m.subject, pos)
	}
	return pos, nil
}

// backreference returns where a repetition of a group's text from pos ends, or -1.
func (m *Matcher) backreference(in *inst, pos int) (int, error) {
	if !m.captured(in.reg) {
		return -1, nil
	}
	s := m.subject
	text := s[m.regs[in.reg]:m.regs[in.reg+1]]
	if in.fold != foldNone {
		return m.foldedText(text, pos, in.fold)
	}
	if len(text) > len(s)-pos {
		return -1, nil
	}
	for text != "" {
		n := min(len(text), scanChunk)
		if err := m.meter.TickBytes(n); err != nil || s[pos:pos+n] != text[:n] {
			return -1, err
		}
		text, pos = text[n:], pos+n
	}
	return pos, nil
}

func (m *Matcher) foldedText(text string, pos int, fold foldMode) (int, error) {
	for at := 0; at < len(text); {
		if err := m.meter.Tick(wideCost); err != nil || pos >= len(m.subject) {
			return -1, err
		}
		want, wantWidth := decodeAt(text, at, m.prog.bytes)
		got, gotWidth := decodeAt(m.subject, pos, m.prog.bytes)
		if fold.lower(want) != fold.lower(got) {
			return -1, nil
		}
		at, pos = at+wantWidth, pos+gotWidth
	}
	return pos, nil
}
