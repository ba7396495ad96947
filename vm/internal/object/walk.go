package object

import (
	"slices"

	"github.com/capy/capy/vm/internal/meter"
)

// A walk finds how much memory a run really holds, which Go's collector cannot say. It starts from
// the run's roots, and each object's Walk method reports its own bytes and the values that it
// refers to. An object is marked with the number of the walk, so it is counted once and no marks
// need clearing. Objects that all runs share are skipped. A reference that a Walk method leaves
// out is memory that escapes the limit, and may let an object be finalised while it is still in
// use.

// Walker visits each object that is reachable from some roots once, and adds up their sizes.
type Walker struct {
	bytes int64
	steps int
	// natives counts the objects of no particular kind.
	natives int64
	// batch holds values that are yet to be looked at, or is nil if each is looked at at once.
	batch   *[walkBatch]Value
	batched int
	// touched only keeps the compiler from dropping loads.
	touched uint8
	// pending holds what lay deeper than maxWalkDepth.
	pending  []Value
	depth    int
	epoch    uint8
	freezing bool
	isSearch bool
	// isStrict is set for a search that would rather miss a live object than reach a dead one.
	isStrict bool
	// isCensus is set for a walk that finds what can be recycled.
	isCensus    bool
	keepsCaches bool
	// isCount is set for a count of memory. It leaves out subclasses, and lists their bases in bases.
	isCount bool
	bases   []*Type
	// listing puts each value in pending, unmarked, for a search that chooses its own order.
	listing bool
	// isCounting is set for a listing that counts references, and so must meet each only once.
	isCounting bool
	// wanted, if it is set, chooses the objects that are put in found as they are reached.
	wanted func(Value) bool
	found  []Value
	// shallow is set when references are not followed, or no longer, since the run has ended.
	shallow bool
	clock   *meter.Meter // nil outside a run
	checked int          // steps at the last look at the clock
	// current is the object being walked, and layout that of its type.
	current *Header
	layout  *structLayout
	// layouts has those of the types met lately.
	layouts [16]*structLayout
}

const (
	maxWalkDepth = 64
	// walkBatch is how many objects are fetched together. A walk mostly waits for
	// memory, and the processor can wait for many objects as soon as for one.
	walkBatch = 32
	// walkPiece is the number of steps between looks at the clock.
	walkPiece = 1 << 14
)

// IsSearch reports whether the walk is for what to finalise, and so leaves out weak references.
func (w *Walker) IsSearch() bool { return w.isSearch }

// KeepsCaches reports whether the engine is to report what its caches refer to, rather than empty them.
func (w *Walker) KeepsCaches() bool { return w.keepsCaches }

// IsStrict reports whether the walk must leave out references that CPython may have let go of.
func (w *Walker) IsStrict() bool { return w.isStrict }

// Bytes counts n bytes that the object being walked owns outside its own struct.
func (w *Walker) Bytes(n int) { w.bytes += int64(n) }

// Value visits v, which may be Nil.
func (w *Walker) Value(v Value) {
	if v.refers() {
		w.follow(v)
	}
}

// refers tells the commonest values that have no object, without reading memory.
func (v Value) refers() bool { return v.p != nil && !v.IsInt() && !v.IsFloat() && !v.IsNone() }

func (w *Walker) follow(v Value) {
	switch {
	case w.batch == nil || w.depth >= maxWalkDepth:
		w.visit(v)
	default:
		w.batch[w.batched] = v
		if w.batched++; w.batched == walkBatch {
			w.visitBatch()
		}
	}
}

func (w *Walker) visitBatch() {
	batch, touched := *w.batch, uint8(0)
	values := batch[:w.batched]
	for _, v := range values {
		touched |= v.p.flags
	}
	w.batched, w.touched = 0, touched
	for _, v := range values {
		w.visit(v)
	}
}

func (w *Walker) visit(v Value) {
	h := v.p
	if h.flags&flagShared != 0 || w.shallow {
		return
	}
	if w.listing {
		w.pending = append(w.pending, v)
		return
	}
	if w.freezing {
		freezeObject(v)
	} else if h.mark == w.epoch {
		return
	}
	if h.mark = w.epoch; h.kind == KindOther {
		w.natives++
	}
	if w.wanted != nil && w.wanted(v) {
		w.found = append(w.found, v)
	}
	switch {
	case !w.proceed(4):
	case h.place != 0 && h.kind != KindList && h.kind != KindDict:
		if block := h.block(); !w.freezing && block.mark != w.epoch {
			block.mark = w.epoch
			w.Bytes(blockSize)
		}
	case h.kind == KindStr:
		v.ExactStr().Walk(w)
	case w.depth < maxWalkDepth && w.wanted != nil && isSequence(v):
		w.depth++
		w.Backward(sequenceItems(v))
		w.depth--
	case w.depth < maxWalkDepth:
		w.depth++
		w.enter(v)
		w.depth--
	default:
		w.pending = append(w.pending, v)
	}
}

// isSequence reports whether v is a list or a tuple, whose items CPython frees from last to first.
func isSequence(v Value) bool { return v.p.kind == KindList || v.p.kind == KindTuple }

// sequenceItems leaves a packed list as it is, and gives none of its numbers.
func sequenceItems(v Value) []Value {
	if v.p.kind == KindList {
		return (*List)(v.Pointer()).Items
	}
	return v.ExactTuple().Items()
}

// list puts what v refers to in pending, in the order in which CPython would let go of it.
func (w *Walker) list(v Value) {
	start := len(w.pending)
	if !w.proceed(4) {
		return
	}
	if w.enter(v); isSequence(v) && !w.shallow {
		slices.Reverse(w.pending[start:])
	}
}

// proceed counts steps, and reports whether the walk goes on.
func (w *Walker) proceed(steps int) bool {
	if w.steps += steps; w.steps-w.checked > walkPiece {
		w.checkClock()
	}
	return !w.shallow
}

func (w *Walker) checkClock() {
	w.checked = w.steps
	if w.isCensus || w.clock != nil && w.clock.CheckClock() != nil { // a census looks only when it has had all its steps
		w.giveUp()
	}
}

func (w *Walker) giveUp() { w.shallow, w.pending = true, nil }

// Values visits each of values. It does not count the slice itself.
func (w *Walker) Values(values []Value) {
	for len(values) > 0 {
		piece := values[:min(len(values), walkPiece)]
		if values = values[len(piece):]; !w.proceed(len(piece)) {
			return
		}
		for _, v := range piece {
			if v.refers() {
				w.follow(v)
			}
		}
	}
}

// Backward is Values from last to first, for values that CPython frees in that order.
func (w *Walker) Backward(values []Value) {
	for i := len(values) - 1; i >= 0 && w.proceed(1); i-- {
		w.Value(values[i])
	}
}

// Visit visits the object that a field points at, unless that is nil.
func Visit[T any, P interface {
	*T
	Object
}](w *Walker, o P) {
	if o != nil {
		w.Value(ref(o))
	}
}

// finish visits all that was put off.
func (w *Walker) finish() {
	for w.batched > 0 || len(w.pending) > 0 {
		if w.batched > 0 {
			w.visitBatch()
		} else {
			w.enter(w.pop())
		}
	}
}

func (w *Walker) pop() Value {
	last := len(w.pending) - 1
	v := w.pending[last]
	w.pending = w.pending[:last]
	return v
}

func (t *Thread) newWalker() *Walker { return t.startWalk(new(walkerRoom)) }

// walkerRoom is the memory of one walk.
type walkerRoom struct {
	walker Walker
	batch  [walkBatch]Value
}

func (t *Thread) startWalk(room *walkerRoom) *Walker {
	t.epoch = t.epoch%255 + 1 // new objects have mark 0
	room.walker = Walker{epoch: t.epoch, clock: &t.Meter, batch: &room.batch}
	return &room.walker
}

// LiveBytes returns the size of everything that the run can reach.
func (t *Thread) LiveBytes() int64 {
	if t.isRestoring {
		return 0 // Restore keeps its own count
	}
	w := t.newWalker()
	w.isCount = true
	if t.ForgetFinished(); t.isRecycling() {
		t.pools.sweep(false) // their dead would keep memory that is not counted
	}
	t.walkRoots(w)
	unfinalized := t.walkTracked(w)
	if t.Spend(w.steps / 2); w.shallow {
		return w.bytes
	}
	t.forgetDeadSerials()
	t.forgetDeadSubclasses(w.bases)
	t.planBlocks(w)
	return w.bytes + int64(len(t.serialOf)*serialEntrySize) - t.excuse(unfinalized)
}

func (t *Thread) walkRoots(w *Walker) {
	// Released values must not outlive their accounting.
	clear(t.held[len(t.held):cap(t.held)])
	t.cursor = strCursor{}
	w.Bytes(len(t.held) * ValueSize)
	w.Values(t.held)
	w.Values([]Value{t.Stdout, t.Stderr, t.Stdin})
	for _, module := range t.modules {
		Visit(w, module)
	}
	for _, state := range t.states {
		w.Value(Ref(state))
	}
	if t.Engine != nil {
		t.Engine.Walk(w)
	}
}

// SizeOf returns the bytes that v owns, not counting what it refers to.
func SizeOf(v Value) int {
	if v.Object() == nil {
		return ValueSize
	}
	w := &Walker{shallow: true}
	w.enter(v)
	if payload := v.Unwrap(); payload != v {
		w.Bytes(SizeOf(payload))
	}
	return int(w.bytes)
}

// Freeze makes v and all that it refers to shareable between runs, and returns
// v. None of it may change afterwards.
func Freeze(v Value) Value {
	if v.p == nil || v.p.flags&flagShared != 0 {
		return v
	}
	w := Walker{freezing: true}
	w.Value(v)
	w.finish()
	return v
}

func freezeObject(v Value) {
	if s := v.ExactStr(); s != nil {
		s.precompute()
	}
	v.p.flags |= flagShared
}
