package regex

import "math"

// outlook holds every byte that can stand first and second in the subject when
// the instructions from some point on succeed, or commit an atomic group or a
// look. The end of the subject is always allowed, and the second set only
// speaks for a first character of one byte.
type outlook struct{ first, second byteSet }

func (o outlook) union(p outlook) outlook {
	return outlook{o.first.union(p.first), o.second.union(p.second)}
}

// anyStart returns the bytes that can start a character.
func anyStart(isBytes bool) byteSet {
	all := byteSet{math.MaxUint64, math.MaxUint64, math.MaxUint64, math.MaxUint64}
	if !isBytes {
		all[2] = 0 // continuation bytes
	}
	return all
}

func (e *emitter) optimize(hasReferences bool) {
	views := e.outlooks()
	for pc := 0; pc < len(e.code) && e.err == nil; pc++ {
		e.err = e.meter.Tick(8)
		switch in := &e.code[pc]; in.op {
		case opRun, opLazyRun:
			in.viable = e.table(views[pc+1].first)
			in.settled = in.possessive || !e.sets[pc].meets(views[pc+1].first)
		case opSplit:
			in.viable, in.otherViable = e.table(views[in.target].first), e.table(views[in.other].first)
		case opLoop, opLazyLoop:
			in.viable, in.otherViable = e.table(views[pc+1].first), e.table(views[in.target].first)
		}
	}
	e.prog.first, e.prog.second = e.table(views[0].first), e.table(views[0].second)
	e.planSearch(hasReferences)
}

// outlooks works backwards through the code, again while loops carry news forward.
func (e *emitter) outlooks() []outlook {
	views := make([]outlook, len(e.code))
	for changed := true; changed; {
		changed = false
		for pc := len(views) - 1; pc >= 0 && e.err == nil; pc-- {
			e.err = e.meter.Tick(8)
			if view := e.outlookAt(pc, views); view != views[pc] {
				views[pc], changed = view, true
			}
		}
	}
	return views
}

func (e *emitter) outlookAt(pc int, views []outlook) outlook {
	all := anyStart(e.prog.bytes)
	var view outlook
	switch in := &e.code[pc]; in.op {
	case opMatch, opBackref, opBack, opAtomicEnd, opLookEnd, opNotLookEnd:
		return outlook{all, all}
	case opByte:
		view.first.add(in.char)
		view.second = views[pc+1].first
	case opText:
		view.first.add(in.char)
		view.second.add(in.text[1])
	case opSet, opRun, opLazyRun:
		return e.setOutlook(pc, views[pc+1])
	case opTextEnd:
	case opLineEnd, opLastLineEnd:
		view.first.add('\n')
		view.second = all
	case opJump, opLook, opNotLook:
		return views[in.target]
	case opSplit:
		return views[in.target].union(views[in.other])
	case opCondition, opLoop, opLazyLoop:
		return views[pc+1].union(views[in.target])
	case opLoopInit:
		if e.code[pc+1].min > 0 {
			return views[pc+2]
		}
		return views[pc+1]
	default:
		return views[pc+1]
	}
	return view
}

func (e *emitter) setOutlook(pc int, next outlook) outlook {
	in, own := &e.code[pc], e.sets[pc]
	if in.wide != nil {
		own[3] = math.MaxUint64 // lead bytes
	}
	switch {
	case in.op == opSet:
		return outlook{own, next.first}
	case in.min >= 2:
		return outlook{own, own}
	case in.min == 1:
		return outlook{own, own.union(next.first)}
	}
	return outlook{own, own.union(next.first)}.union(next)
}

// planSearch looks at how the pattern starts, for ways to try fewer positions.
func (e *emitter) planSearch(hasReferences bool) {
	pc := 0
	for e.code[pc].op == opOpen {
		pc++
	}
	// A reference could tell apart two attempts that are otherwise alike.
	if in := &e.code[pc]; in.op == opRun && in.max == clampCount(unbounded) && !hasReferences {
		in.leading = true
	}
	for e.code[pc].op == opOpen || e.code[pc].op == opBoundary {
		pc++
	}
	e.prog.anchored = e.code[pc].op == opTextStart
	e.prog.prefix = e.code[pc].text
}
