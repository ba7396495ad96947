package object

import (
	"cmp"
	"slices"
)

// Lifetimes lists the objects that have code to run when they become
// unreachable: instances with __del__, and generators with a block to leave.
// The list keeps them, and walks that leave it out tell which nothing else does.
type Lifetimes struct {
	// tracked is in the order in which the last search reached them, which is the
	// order in which CPython would free those that one statement lets go of.
	tracked []Value
	// Doomed holds those that a search has found, until they are finalised or spared.
	Doomed []Doomed
	// SearchAt is the count of operations from which the next search is paid for.
	SearchAt int64
	// IsPressing is set when those that wait to be finalised keep much memory.
	IsPressing bool
}

// Doomed is a tracked object that the run could not reach.
type Doomed struct {
	Value Value
	// IsReferred is set if one before it refers to it, whose finaliser may bring it back.
	IsReferred bool
}

// Finishable is a tracked object that can come to need no finalising.
type Finishable interface{ IsFinished() bool }

// DelName is the name of an instance's finaliser.
var DelName = Intern("__del__")

// IsTracking reports whether anything may need finalising.
func (l *Lifetimes) IsTracking() bool { return len(l.tracked) > 0 }

// HasFinalizer reports whether the class has or inherits __del__.
func (class *Type) HasFinalizer() bool { return class.heap != nil && class.heap.hasFinalizer }

// Track has v finalised once it is unreachable. Nothing is tracked twice, so
// nothing is finalised twice.
func (t *Thread) Track(v Value) {
	if v.p.flags&flagTracked != 0 {
		return
	}
	l := &t.Lifetimes
	if len(l.tracked) == cap(l.tracked) {
		t.ForgetFinished()
		l.tracked = slices.Grow(l.tracked, len(l.tracked))
	}
	t.Charge(trackedSize)
	t.serial(v.p)
	v.p.flags |= flagTracked
	l.tracked = append(l.tracked, v)
}

// trackedSize covers an object's place in the list, and in those of a search.
const trackedSize = 4 * ValueSize

// ForgetFinished stops tracking the generators that have ended.
func (t *Thread) ForgetFinished() {
	t.Spend(len(t.Lifetimes.tracked) >> 1)
	t.Lifetimes.tracked = slices.DeleteFunc(t.Lifetimes.tracked, isFinished)
}

// Serials returns a number that is less than the serial of any object made and tracked later.
func (t *Thread) Serials() uint32 { return t.serials }

// trackExisting tracks the instances of classes that have just been given __del__.
func (t *Thread) trackExisting() {
	w := t.newWalker()
	w.wanted = func(v Value) bool {
		return v.p.flags&flagTracked == 0 && v.Type().HasFinalizer() && v.p.kind != KindType
	}
	t.walkRoots(w)
	t.walkTracked(w)
	t.Spend(w.steps)
	for _, v := range w.found {
		t.Track(v)
	}
}

// walkTracked finishes a walk, and then visits what only the lists keep. It returns the bytes of that.
func (t *Thread) walkTracked(w *Walker) (bytes int64) {
	w.finish()
	l, reachable := &t.Lifetimes, w.bytes
	var unreached []Value
	visit := func(v Value) {
		if w.Bytes(trackedSize); t.isMarked(v) {
			reachable += int64(trackedSize)
		} else {
			unreached = append(unreached, v)
		}
	}
	for _, v := range l.tracked {
		visit(v)
	}
	for _, doomed := range l.Doomed {
		visit(doomed.Value)
	}
	w.Values(unreached)
	w.finish()
	return w.bytes - reachable
}

// excuse returns how many of the bytes that wait to be finalised are taken for
// garbage. If they are many it is all of them, and a search is due at once.
// They count if they are still there at the next walk.
func (t *Thread) excuse(unfinalized int64) int64 {
	l := &t.Lifetimes
	if l.IsPressing || unfinalized <= t.MemoryLimit()/32 {
		return 0
	}
	l.IsPressing, l.SearchAt = true, min(l.SearchAt, t.Ops()-opsAhead)
	t.NoteLingering(unfinalized)
	return unfinalized
}

// opsAhead is how far the count of operations may fall again, as forward jumps are refunded.
const opsAhead = 1 << 10

// isTracked leaves out a generator that has ended, as ForgetFinished does.
func isTracked(v Value) bool { return v.p.flags&flagTracked != 0 && !isFinished(v) }

func isFinished(v Value) bool {
	return v.p.kind == KindGenerator && v.object().(Finishable).IsFinished()
}

func (t *Thread) isMarked(v Value) bool { return v.p.mark == t.epoch }

func countFunc(values []Value, counts func(Value) bool) (n int) {
	for _, v := range values {
		if counts(v) {
			n++
		}
	}
	return n
}

// mark walks from the roots alone, and returns the walker.
func (t *Thread) mark(inOrder bool) *Walker {
	w := t.newWalker()
	if w.isSearch = true; inOrder {
		w.batch, w.wanted = nil, isTracked
	}
	t.walkRoots(w)
	w.finish()
	return w
}

// Search dooms the tracked objects that the run cannot reach, and whose serial is
// over after. It returns the steps that it took over the living, which it does not charge.
// inOrder makes it slower, and lets the next search doom in CPython's order.
func (t *Thread) Search(after uint32, inOrder bool) (steps int) {
	l := &t.Lifetimes
	for _, v := range l.tracked {
		v.p.mark = 0
	}
	isDoomed := func(v Value) bool { return v.p.mark != t.epoch && v.p.aux > after }
	w := t.mark(inOrder)
	// The walk also finds what has come back after its finaliser, and is no longer listed.
	if reached := countFunc(l.tracked, t.isMarked); reached != len(w.found) {
		w.found = nil
	}
	if steps = w.steps; slices.ContainsFunc(l.tracked, isDoomed) {
		steps += t.confirm()
	}
	if t.Aborted() != nil {
		return steps // the walk may have stopped short
	}
	var dead, spared []Value
	kept := l.tracked[:0]
	for _, v := range l.tracked {
		switch {
		case v.p.mark == t.epoch:
			kept = append(kept, v)
		case isDoomed(v):
			dead = append(dead, v)
		default:
			spared = append(spared, v)
		}
	}
	if len(w.found) == len(kept) && countFunc(w.found, t.isMarked) == len(kept) {
		copy(kept, w.found)
	}
	if len(spared) > 0 {
		// Go code may hold one of these, and with it whatever it refers to.
		w = &Walker{epoch: t.epoch, clock: &t.Meter}
		w.Values(spared)
		w.finish()
		steps += w.steps
		for _, v := range dead {
			if v.p.mark == t.epoch {
				spared = append(spared, v)
			}
		}
		dead = slices.DeleteFunc(dead, t.isMarked)
	}
	kept = slices.Insert(kept, 0, spared...) // they died first
	clear(l.tracked[len(kept):])
	l.tracked = kept
	t.doomInOrder(dead)
	return steps
}

// confirm walks a second time. Marks come round again, so an object that was out
// of the walks' sight for long can seem visited to one walk, and hide what it refers to.
func (t *Thread) confirm() (steps int) { return t.mark(false).steps }

// IsRevived reports whether the run can reach a doomed object again, and the steps that it took to tell.
func (t *Thread) IsRevived(v Value) (isRevived bool, steps int) {
	v.p.mark = 0
	if steps = t.mark(false).steps; v.p.mark != t.epoch {
		steps += t.confirm()
	}
	return v.p.mark == t.epoch || t.Aborted() != nil, steps
}

// IsSurelyAlive reports whether CPython would still have v, and the steps that it took to tell. It may miss a live object.
func (t *Thread) IsSurelyAlive(v Value) (isAlive bool, steps int) {
	w := t.newWalker()
	w.isSearch, w.isStrict, v.p.mark = true, true, 0
	t.walkRoots(w)
	w.finish()
	return t.isMarked(v), w.steps
}

// Spare tracks a doomed object again.
func (t *Thread) Spare(v Value) { t.Lifetimes.tracked = append(t.Lifetimes.tracked, v) }

// doomInOrder dooms dead as reference counts would free them: in the given order,
// each followed by what it alone kept. That is the reverse of the order in which
// a backward search, depth first, leaves them.
func (t *Thread) doomInOrder(dead []Value) {
	l := &t.Lifetimes
	for _, v := range dead {
		v.p.flags |= flagDead
	}
	w := &Walker{epoch: t.epoch, clock: &t.Meter, listing: true}
	ordered := dead
	if len(dead) > 1 {
		ordered = make([]Value, 0, len(dead))
		for _, start := range slices.Backward(dead) {
			ordered = w.appendAsLeft(ordered, start)
		}
	}
	if len(ordered) < len(dead) { // the run ended meanwhile
		ordered = dead
	}
	l.Doomed = make([]Doomed, 0, len(dead))
	for _, v := range slices.Backward(ordered) {
		l.Doomed = append(l.Doomed, Doomed{v, v.p.flags&flagReferred != 0})
		v.p.flags &^= flagDead | flagReferred
	}
	t.Spend(w.steps / 2)
}

// While they are put in order, tracked objects borrow flags that only other kinds use.
const flagDead, flagReferred = flagPrivate, flagPacked

// appendAsLeft searches from start, depth first, and appends each dead object as it leaves it.
func (w *Walker) appendAsLeft(left []Value, start Value) []Value {
	// Nil on the stack says that the object under it is being left.
	for w.pending = append(w.pending, start); len(w.pending) > 0; {
		v := w.pop()
		if v.IsNil() {
			left = append(left, w.pop())
			continue
		}
		isDead := v.p.flags&(flagTracked|flagDead) == flagTracked|flagDead
		if isDead && v != start {
			v.p.flags |= flagReferred
		}
		if v.p.mark != w.epoch {
			if v.p.mark = w.epoch; isDead {
				w.pending = append(w.pending, v, Nil)
			}
			w.list(v)
		}
	}
	return left
}

// DoomAll dooms every tracked object, for the end of the run. The order is the
// usual one of CPython's last collection: breadth first from the globals.
func (t *Thread) DoomAll() {
	l, w := &t.Lifetimes, t.newWalker()
	w.batch, w.listing = nil, true
	t.walkRoots(w)
	ranks := map[*Header]int{}
	for len(w.pending) > 0 {
		v := w.pending[0]
		if w.pending = w.pending[1:]; v.p.mark != w.epoch {
			if v.p.mark = w.epoch; isTracked(v) {
				ranks[v.p] = len(ranks) + 1
			}
			w.list(v)
		}
	}
	t.Spend(w.steps)
	slices.SortStableFunc(l.tracked, func(a, b Value) int { return cmp.Compare(ranks[a.p], ranks[b.p]) })
	for _, v := range l.tracked {
		l.Doomed = append(l.Doomed, Doomed{Value: v})
	}
	l.tracked = nil
}
