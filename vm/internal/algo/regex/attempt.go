package regex

import "unicode/utf8"

type frameKind uint8

const (
	// frameUndo restores register at to pos, and the last group to extra.
	frameUndo frameKind = iota
	// frameChoice goes on at instruction at, from pos.
	frameChoice
	// frameRun gives back characters from pos, down to extra at most.
	frameRun
	// frameLazyRun takes characters from pos, extra of them at most.
	frameLazyRun
	// frameLazyLoop enters the loop's body once more, from pos.
	frameLazyLoop
)

// frame is an entry of the backtrack stack.
type frame struct {
	kind       frameKind
	at         int32
	pos, extra int
}

// attempt runs the program from start. It is the engine's dispatch loop: a case
// that succeeds continues, and one that fails falls out to backtrack.
func (m *Matcher) attempt(start int) (bool, error) {
	if m.dirty {
		m.clearGroups()
	}
	code, s := m.prog.code, m.subject
	pc, pos, height := 0, start, 0
	for {
		if m.budget--; m.budget < 0 {
			if err := m.refuel(height); err != nil {
				return false, err
			}
		}
		in := &code[pc]
		pc++
		switch in.op {
		case opMatch:
			if pos >= m.minEnd {
				m.regs[0], m.regs[1] = start, pos
				return true, nil
			}
		case opByte:
			if pos < len(s) && s[pos] == in.char {
				pos++
				continue
			}
		case opText:
			if end := pos + len(in.text); end <= len(s) && s[pos] == in.char && s[pos:end] == in.text {
				pos = end
				continue
			}
		case opSet:
			if pos < len(s) {
				if in.narrow[s[pos]] {
					pos++
					continue
				}
				if s[pos] >= utf8.RuneSelf {
					if width := in.wideAt(s, pos); width > 0 {
						pos += width
						continue
					}
				}
			}
		case opRun:
			from, narrow := pos, in.narrow
			window := s[:min(pos+min(in.max, scanChunk), len(s))]
			for uint(pos) < uint(len(window)) && narrow[window[pos]] {
				pos++
			}
			floor, settled := from+in.min, in.settled
			m.budget -= int(uint(pos-from) / bytesPerStep)
			if pos < len(s) && (s[pos] >= utf8.RuneSelf && in.wide != nil || pos-from == scanChunk) {
				var err error
				if pos, floor, err = m.longRun(in, from, pos); err != nil {
					return false, err
				}
				settled = in.possessive
			}
			if in.leading && from == start {
				m.leadingEnd = pos
			}
			if pos >= floor {
				if !settled && pos > floor {
					m.stack[height] = frame{frameRun, int32(pc - 1), pos, floor}
					height++
				}
				continue
			}
		case opLazyRun:
			end, err := m.takeExactly(in, pos)
			if err != nil {
				return false, err
			}
			if end >= 0 {
				pos = end
				m.stack[height] = frame{frameLazyRun, int32(pc - 1), pos, in.max - in.min}
				height++
				continue
			}
		case opBackref:
			end, err := m.backreference(in, pos)
			if err != nil {
				return false, err
			}
			if pos = end; pos >= 0 {
				continue
			}
		case opTextStart:
			if pos == 0 {
				continue
			}
		case opTextEnd:
			if pos == len(s) {
				continue
			}
		case opLineStart:
			if pos == 0 || s[pos-1] == '\n' {
				continue
			}
		case opLineEnd:
			if pos == len(s) || s[pos] == '\n' {
				continue
			}
		case opLastLineEnd:
			if pos == len(s) || pos == len(s)-1 && s[pos] == '\n' {
				continue
			}
		case opBoundary:
			var before, after byte
			if pos > 0 {
				before = s[pos-1]
			}
			if pos < len(s) {
				after = s[pos]
			}
			if before|after >= utf8.RuneSelf && in.wide != nil {
				if in.wideBoundary(s, pos) != in.negated {
					continue
				}
			} else if (in.narrow[before] != in.narrow[after]) != in.negated {
				continue
			}
		case opBack:
			end, err := m.stepBack(pos, in.min)
			if err != nil {
				return false, err
			}
			if pos = end; pos >= 0 {
				continue
			}
		case opJump:
			pc = in.target
			continue
		case opSplit:
			pc = in.target
			if pos < len(s) && !in.viable[s[pos]] {
				pc = in.other
			} else if pos == len(s) || in.otherViable[s[pos]] {
				m.stack[height] = frame{frameChoice, int32(in.other), pos, 0}
				height++
			}
			continue
		case opCondition:
			if !m.captured(in.reg) {
				pc = in.target
			}
			continue
		case opOpen:
			height = m.assign(height, in.reg, pos)
			m.dirty = true
			continue
		case opClose:
			height = m.assign(height, in.reg+1, pos)
			m.lastGroup = in.reg >> 1
			continue
		case opLoopInit:
			height = m.assign(m.assign(height, in.reg, 0), in.reg+1, -1)
			continue
		case opLoop, opLazyLoop:
			pc, height = m.loop(pc-1, pos, height)
			continue
		case opAtomic, opLook:
			m.regs[in.reg], m.regs[in.reg+1] = height, pos
			continue
		case opAtomicEnd:
			height = m.commit(m.regs[in.reg], height)
			continue
		case opLookEnd:
			height, pos = m.commit(m.regs[in.reg], height), m.regs[in.reg+1]
			continue
		case opNotLook:
			m.regs[in.reg] = height
			m.stack[height] = frame{frameChoice, int32(in.target), pos, 0}
			height++
			continue
		case opNotLookEnd:
			height = m.commit(m.regs[in.reg], height)
		}
		if height == 0 {
			return false, nil
		}
		var err error
		if pc, pos, height, err = m.backtrack(height); pc < 0 {
			return false, err
		}
	}
}

// assign sets a register, and logs the old value if there is a choice to return to.
func (m *Matcher) assign(height, reg, value int) int {
	if height > 0 {
		m.stack[height] = frame{frameUndo, int32(reg), m.regs[reg], m.lastGroup}
		height++
	}
	m.regs[reg] = value
	return height
}

func (m *Matcher) captured(reg int) bool { return m.regs[reg] >= 0 && m.regs[reg+1] >= m.regs[reg] }

// commit drops the choices above base and keeps the undo log.
func (m *Matcher) commit(base, height int) int {
	if base == 0 {
		return 0
	}
	m.budget -= height - base
	for _, f := range m.stack[base:height] {
		if f.kind == frameUndo {
			m.stack[base] = f
			base++
		}
	}
	return base
}

// loop decides whether a counted loop goes round again. Beyond its least count
// it stops after an iteration that matched nothing.
func (m *Matcher) loop(pc, pos, height int) (nextPC, newHeight int) {
	in, s := &m.prog.code[pc], m.subject
	count := m.regs[in.reg]
	switch {
	case count < in.min:
		return pc + 1, m.assign(height, in.reg, count+1)
	case count >= in.max || pos == m.regs[in.reg+1] || pos < len(s) && !in.viable[s[pos]]:
		return in.target, height
	case pos < len(s) && !in.otherViable[s[pos]]:
	case in.op == opLazyLoop:
		m.stack[height] = frame{frameLazyLoop, int32(pc), pos, 0}
		return in.target, height + 1
	default:
		m.stack[height] = frame{frameChoice, int32(in.target), pos, 0}
		height++
	}
	return pc + 1, m.iterate(in, pos, height)
}

// iterate counts an optional iteration. It is a step of its own, as it pushes two frames.
func (m *Matcher) iterate(in *inst, pos, height int) int {
	m.budget--
	return m.assign(m.assign(height, in.reg, m.regs[in.reg]+1), in.reg+1, pos)
}

// backtrack returns to the latest choice. It returns a negative pc if none is left.
func (m *Matcher) backtrack(height int) (pc, pos, newHeight int, err error) {
	for height > 0 {
		if m.budget--; m.budget < 0 {
			if err := m.refuel(height); err != nil {
				return -1, 0, 0, err
			}
		}
		height--
		f := &m.stack[height]
		switch f.kind {
		case frameUndo:
			m.regs[f.at], m.lastGroup = f.pos, f.extra
		case frameChoice:
			return int(f.at), f.pos, height, nil
		case frameLazyLoop:
			pc, pos = int(f.at), f.pos
			return pc + 1, pos, m.iterate(&m.prog.code[pc], pos, height), nil
		default:
			var viable, more bool
			if f.kind == frameRun {
				viable, more = m.giveBack(f)
			} else {
				viable, more = m.takeMore(f)
			}
			if more {
				height++
			}
			if viable {
				return int(f.at) + 1, f.pos, height, nil
			}
		}
	}
	return -1, 0, 0, nil
}
