package object

// A run that makes many short-lived containers, instances, functions and iterators uses their memory
// again, which costs far less than Go's allocator and collector do. It notes each one that it makes
// in a pool for that Go type. Every few hundred kilobytes it takes a census: a walk, like that for
// the memory limit. What the census does not reach is cleared and handed out again. What it reaches
// leaves the pool, and is Go's to free from then on.
//
// An object must never be used again while anything still refers to it, so a census is stricter
// than other walks. It is taken only between two instructions, while no Go code is waiting that
// could have objects in its variables. And it is given up at the first object whose references are
// not all known: from its Go type, or because it is an [Accountable]. Memory is only ever used
// again by the same run, for the same Go type.
//
// The larger the heap, the more a census costs, and so the longer a run goes between two. Past some
// ten thousand objects that no longer pays. The run then lets its pools go, and after each such
// failure waits twice as long before it tries again.

// Accountable is an object that has slices, maps, functions or other fields that a census cannot
// read. An object that is not one only keeps its run from recycling.
type Accountable interface {
	// ReportsAll promises that Walk visits every object that this one keeps, and that none of its
	// slices is part of a list, a tuple or another object that it does not visit.
	ReportsAll() bool
}

const (
	// leastInterval is small enough for the pools to stay in the processor's cache.
	leastInterval = 192 << 10
	mostInterval  = 16 * leastInterval
	// poolShare is the fraction of the memory limit that the pools may take.
	poolShare = 32
	// minRecycled is the fewest objects that are worth a census.
	minRecycled = 128
	// stepsPerRecycled is about how many steps of a walk take as long as reusing one object saves.
	stepsPerRecycled = 4
	// bytesPerStep is how much a run would like to allocate for each step of a census.
	bytesPerStep = 128
	// censusesPerCache is how often the engine's caches are emptied, so that they forget what is no longer used.
	censusesPerCache = 16
	// maxRecycleFailures keeps the wait from overflowing.
	maxRecycleFailures = 32
)

// recycler is when a run takes its next census.
type recycler struct {
	// dueAt and interval are in bytes charged.
	dueAt, interval int64
	failures        int
	// awaitedDepth is the native depth of the outermost dispatch loop while a census is due, and otherwise zero.
	awaitedDepth int
	// isAllowed is set while a program runs.
	isAllowed bool
}

// AllowRecycling is for the start and the end of a program. Around those, Go code has objects in its variables.
func (t *Thread) AllowRecycling(isAllowed bool) {
	if t.isRecycling() {
		t.pools.close()
	}
	t.recycler = recycler{dueAt: t.Charged() + leastInterval/4, interval: leastInterval, isAllowed: FastPaths && isAllowed}
}

func (t *Thread) isRecycling() bool { return t.pools.rest != nil }

// WantsCensus reports whether the dispatch loop is to call Recycle.
func (t *Thread) WantsCensus() bool { return t.recycler.awaitedDepth == t.NativeDepth() }

// IsCensusDue reports whether a census waits, at whatever depth.
func (t *Thread) IsCensusDue() bool { return t.recycler.awaitedDepth != 0 }

// Recycle takes a census, if isAtRest says that the engine's Walk reports all that it can still use.
func (t *Thread) Recycle(isAtRest bool) {
	r := &t.recycler
	if r.awaitedDepth = 0; !isAtRest || t.Lifetimes.IsTracking() || len(t.Lifetimes.Doomed) > 0 || t.Referee != nil {
		return
	}
	room := min(t.MemoryLimit()/poolShare, 2*mostInterval)
	if !t.isRecycling() {
		t.pools.open(int(room))
	} else if made := t.pools.inUse(); made < minRecycled {
		t.pools.sweep(false)
	} else if steps, isWhole := t.takeCensus(max(made*stepsPerRecycled, walkPiece)); isWhole && steps <= made*stepsPerRecycled {
		r.failures, r.interval = 0, max(min(int64(steps)*bytesPerStep, room/2), leastInterval)
	} else if steps > made*stepsPerRecycled && r.interval < room/2 {
		r.interval = min(4*r.interval, room/2)
	} else {
		t.pauseRecycling()
		return
	}
	r.dueAt = t.Charged() + r.interval
}

// Tidy asks for a census once one is due, since a poll inside a builtin cannot take it. It lets
// the pools go if that is long overdue, because their dead objects keep all that they referred to.
func (t *Thread) Tidy() {
	switch r := &t.recycler; {
	case !r.isAllowed:
	case t.Charged() >= r.dueAt+mostInterval:
		t.pauseRecycling()
	case t.Charged() >= r.dueAt:
		r.awaitedDepth = 1
	}
}

// takeCensus gives up after about so many steps. It returns how many it took.
func (t *Thread) takeCensus(affordable int) (steps int, isWhole bool) {
	room := &t.pools.rest.census
	defer func() { *room = walkerRoom{} }()
	w := t.startWalk(room)
	w.isCensus, w.keepsCaches, w.checked = true, t.epoch%censusesPerCache != 0, affordable-walkPiece
	t.walkRoots(w)
	w.finish()
	steps = w.steps + int(w.bytes>>8) // the bytes stand for what takes no steps, such as globals and frames
	if t.Spend(steps / 2); !w.shallow {
		t.forgetDeadSerials()
	}
	t.pools.sweep(!w.shallow)
	return steps, !w.shallow
}

// pauseRecycling doubles the wait. So a run can never give up enough censuses in a row for the
// number of a walk to come round again, and meet the stale marks that they leave.
func (t *Thread) pauseRecycling() {
	r := &t.recycler
	r.failures = min(r.failures+1, maxRecycleFailures)
	r.awaitedDepth, r.dueAt = 0, t.Charged()+2*r.interval<<r.failures
	if t.isRecycling() {
		t.pools.close()
	}
}

// account makes sure that a census sees all that the current object refers to, or else gives it up.
func (w *Walker) account(v Value) {
	if !w.layout.isOpaque {
		w.Fields()
	} else if o, ok := v.object().(Accountable); !ok || !o.ReportsAll() {
		w.giveUp()
	}
}
