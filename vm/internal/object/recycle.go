package object

import "unsafe"

// A run that makes many short-lived lists, dicts and instances uses their memory again, which costs
// far less than Go's allocator and collector do. It notes each one that it makes in a pool for that
// Go type. After every recycleInterval bytes it takes a census: a walk, like that for the memory
// limit. What the census does not reach is cleared and handed out again. What it reaches leaves
// the pool, and is Go's to free from then on.
//
// An object must never be used again while anything still refers to it, so a census is stricter
// than other walks. It is taken only between two instructions, while no Go code is waiting that
// could have objects in its variables. And it is given up at the first object whose references are
// not all known: from its Go type, or because it is an [Accountable]. Memory is only ever used
// again by the same run, for the same Go type.
//
// A census of a large heap would cost more than it saves, so that is given up too. After each
// failure the run lets its pools go, and waits twice as long before it tries again.

// Accountable is an object that has slices, maps, functions or other fields that a census cannot
// read. An object that is not one only keeps its run from recycling.
type Accountable interface {
	// ReportsAll promises that Walk visits every object that this one keeps, and that none of its
	// slices is the Items of a List.
	ReportsAll() bool
}

const (
	// recycleInterval is small enough for the pools to stay in the processor's cache.
	recycleInterval = 384 << 10
	// poolShare is the fraction of the memory limit that the pools may take.
	poolShare = 32
	// maxPoolBytes bounds them whatever the limit is.
	maxPoolBytes = 3 * recycleInterval
	// minRecycled is the fewest objects that are worth a census.
	minRecycled = 128
	// stepsPerRecycled is about how many steps of a walk take as long as reusing one object saves.
	stepsPerRecycled = 4
	// maxRecycleFailures keeps the wait from overflowing.
	maxRecycleFailures = 32
)

// pool holds objects of one Go type, which starts with a Header.
type pool[T any] struct {
	// objects[:used] have been handed out since the last census. The rest are zero.
	objects []*T
	used    int
}

// pools is empty while a run does not recycle.
type pools struct {
	// room is how many more bytes of objects may join.
	room int

	lists2  pool[inlineList[[2]Value]]
	lists4  pool[inlineList[[firstItems]Value]]
	lists6  pool[inlineList[[6]Value]]
	lists8  pool[inlineList[[fewItems]Value]]
	lists12 pool[inlineList[[12]Value]]
	lists16 pool[inlineList[[16]Value]]
	lists22 pool[inlineList[[22]Value]]
	lists30 pool[inlineList[[maxInlineItems]Value]]

	dicts0 pool[Dict]
	dicts2 pool[inlineDict[[2]dictEntry]]
	dicts4 pool[inlineDict[[4]dictEntry]]
	dicts6 pool[inlineDict[[6]dictEntry]]
	dicts8 pool[inlineDict[[maxScanned]dictEntry]]

	instances1 pool[inlineInstance[[1]Value]]
	instances2 pool[inlineInstance[[2]Value]]
	instances3 pool[inlineInstance[[3]Value]]
	instances4 pool[inlineInstance[[4]Value]]
	instances6 pool[inlineInstance[[6]Value]]

	methods pool[Method]
}

// anyPool is a pool of any type.
type anyPool interface {
	inUse() int
	// sweep keeps the objects that no walk has reached, or none. It returns the bytes of the others.
	sweep(keepsUnreached bool) int
}

func (p *pools) all() [19]anyPool {
	return [...]anyPool{
		&p.lists2, &p.lists4, &p.lists6, &p.lists8, &p.lists12, &p.lists16, &p.lists22, &p.lists30,
		&p.dicts0, &p.dicts2, &p.dicts4, &p.dicts6, &p.dicts8,
		&p.instances1, &p.instances2, &p.instances3, &p.instances4, &p.instances6, &p.methods,
	}
}

// take returns a zero object. It is small enough to inline.
func (p *pool[T]) take(all *pools) *T {
	if p.used < len(p.objects) {
		p.used++
		return p.objects[p.used-1]
	}
	return p.add(all)
}

func (p *pool[T]) add(all *pools) *T {
	o := new(T)
	if all.room > 0 {
		all.room -= int(unsafe.Sizeof(*o))
		p.objects = append(p.objects, o)
		p.used++
	}
	return o
}

func (p *pool[T]) inUse() int { return p.used }

func (p *pool[T]) sweep(keepsUnreached bool) (dropped int) {
	var zero T
	objects := p.objects
	for i := p.used - 1; i >= 0; i-- {
		// A new object has no mark, and freezing one leaves it none.
		if h := (*Header)(unsafe.Pointer(objects[i])); keepsUnreached && h.mark == 0 && h.flags&flagShared == 0 {
			*objects[i] = zero
			continue
		}
		last := len(objects) - 1
		objects[i], objects[last] = objects[last], nil
		objects = objects[:last]
		dropped += int(unsafe.Sizeof(zero))
	}
	p.objects, p.used = objects, 0
	return dropped
}

func (p *pools) inUse() (n int) {
	for _, pool := range p.all() {
		n += pool.inUse()
	}
	return n
}

func (p *pools) sweep(keepsUnreached bool) {
	for _, pool := range p.all() {
		p.room += pool.sweep(keepsUnreached)
	}
}

// recycler is when a run takes its next census.
type recycler struct {
	// dueAt is in bytes charged.
	dueAt    int64
	failures int
	// isAllowed is set while a program runs, and isOn while the pools take in objects.
	isAllowed, isOn bool
}

// AllowRecycling is for the start and the end of a program. Around those, Go code has objects in its variables.
func (t *Thread) AllowRecycling(isAllowed bool) {
	if t.recycler.isOn {
		t.pools = pools{}
	}
	t.recycler = recycler{dueAt: t.Charged() + recycleInterval/4, isAllowed: FastPaths && isAllowed}
}

// WantsCensus reports whether Recycle has anything to do.
func (t *Thread) WantsCensus() bool { return t.recycler.isAllowed && t.Charged() >= t.recycler.dueAt }

// Recycle takes a census, if isAtRest says that the engine's Walk reports all that it can still use.
func (t *Thread) Recycle(isAtRest bool) {
	r := &t.recycler
	if !isAtRest || t.Lifetimes.IsTracking() || len(t.Lifetimes.Doomed) > 0 || t.Referee != nil {
		return
	}
	r.dueAt = t.Charged() + recycleInterval
	switch made := t.pools.inUse(); {
	case !r.isOn:
		r.isOn, t.pools.room = true, int(min(t.MemoryLimit()/poolShare, maxPoolBytes))
	case made < minRecycled:
		t.pools.sweep(false)
	case !t.takeCensus(made * stepsPerRecycled):
		t.pauseRecycling()
	default:
		r.failures = 0
	}
}

// Tidy lets the pools go if a census is long overdue, since their dead objects keep all that they referred to.
func (t *Thread) Tidy() {
	if t.recycler.isAllowed && t.Charged() >= t.recycler.dueAt+4*recycleInterval {
		t.pauseRecycling()
	}
}

// takeCensus reports whether the walk was complete, and took no more than about so many steps.
func (t *Thread) takeCensus(affordable int) bool {
	w := t.newWalker()
	w.isCensus = true
	t.walkRoots(w)
	w.finish()
	steps := w.steps + int(w.bytes>>8) // the bytes stand for what takes no steps, such as globals and frames
	if t.Spend(steps / 2); w.shallow {
		return false
	}
	t.forgetDeadSerials()
	t.pools.sweep(true)
	return steps <= affordable
}

// pauseRecycling doubles the wait. So a run can never give up enough censuses in a row for the
// number of a walk to come round again, and meet the stale marks that they leave.
func (t *Thread) pauseRecycling() {
	r := &t.recycler
	r.failures = min(r.failures+1, maxRecycleFailures)
	t.pools, r.isOn, r.dueAt = pools{}, false, t.Charged()+recycleInterval<<r.failures
}

// account makes sure that a census sees all that the current object refers to, or else gives it up.
func (w *Walker) account(v Value) {
	if !w.layout.isOpaque {
		w.Fields()
	} else if o, ok := v.object().(Accountable); !ok || !o.ReportsAll() {
		w.giveUp()
	}
}
