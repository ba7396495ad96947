package object

import (
	"math/bits"
	"sync"
	"unsafe"
)

// pool holds objects of one Go type, which starts with a Header.
type pool[T any] struct {
	// objects[:used] have been handed out since the last census. The rest are zero.
	objects []*T
	used    int
}

// pools is the memory that a run may use again: see recycle.go. It is empty while the run does not recycle.
type pools struct {
	// room is how many more bytes of objects may join.
	room int
	// rest is nil while the run does not recycle, so that a short run has less to clear.
	rest *otherPools
	commonPools
}

// commonPools are reached without following a pointer.
type commonPools struct {
	lists2  pool[inlineList[[2]Value]]
	lists4  pool[inlineList[[firstItems]Value]]
	lists6  pool[inlineList[[6]Value]]
	lists8  pool[inlineList[[fewItems]Value]]
	lists12 pool[inlineList[[12]Value]]
	lists16 pool[inlineList[[16]Value]]
	tuples2 pool[inlineTuple[[2]Value]]
	tuples3 pool[inlineTuple[[3]Value]]
	dicts4  pool[inlineDict[[4]dictEntry]]
	methods pool[Method]
	cells   pool[Cell]

	instances1 pool[inlineInstance[[1]Value]]
	instances2 pool[inlineInstance[[2]Value]]
	instances3 pool[inlineInstance[[3]Value]]
	instances4 pool[inlineInstance[[4]Value]]
}

// otherPools has the pools of the less common types, and the arrays of containers.
type otherPools struct {
	// byType is a hash table, and inOrder lists the same pools as they were made, after those with names.
	byType  [128]anyPool
	inOrder []anyPool

	numberTuples numberTuples

	items   arrays[Value]
	entries arrays[dictEntry]
	indexes arrays[int32]
	tables  arrays[setEntry]

	// common keeps the emptied lists of the common pools from one run to the next.
	common commonPools
	census walkerRoom
}

// emptyPools spares a run the growing of its lists. They hold nothing of the run that had them before.
var emptyPools = sync.Pool{New: func() any { return &otherPools{inOrder: make([]anyPool, commonPoolCount)} }}

const commonPoolCount = 16

// anyPool is a pool of any type.
type anyPool interface {
	inUse() int
	// sweep keeps the objects that no walk has reached, if reuse is not nil, and gives it their
	// arrays. It returns the bytes of the objects that it lets go.
	sweep(reuse *otherPools) int
	empty()
}

func (p *pools) open(room int) {
	rest := emptyPools.Get().(*otherPools)
	p.room, p.rest, p.commonPools = room, rest, rest.common
	*(*[commonPoolCount]anyPool)(rest.inOrder) = [...]anyPool{
		&p.lists2, &p.lists4, &p.lists6, &p.lists8, &p.lists12, &p.lists16, &p.tuples2, &p.tuples3,
		&p.dicts4, &p.methods, &p.cells, &p.instances1, &p.instances2, &p.instances3, &p.instances4, &rest.numberTuples,
	}
}

// close leaves every object and array to Go's collector.
func (p *pools) close() {
	rest := p.rest
	for _, pool := range rest.inOrder {
		pool.empty()
	}
	rest.items.empty()
	rest.entries.empty()
	rest.indexes.empty()
	rest.tables.empty()
	clear(rest.inOrder[:commonPoolCount])
	rest.common, *p = p.commonPools, pools{}
	emptyPools.Put(rest)
}

// Make is new for an object that is often short-lived. Its memory may be used again once no walk can
// reach it, so no Go variable may keep it while an instruction runs, nor a slice of one of its arrays.
func Make[T any, P interface {
	*T
	Object
}](t *Thread) *T {
	return takeByType[T, P](&t.pools)
}

func takeByType[T any, P interface {
	*T
	Object
}](p *pools) *T {
	rest := p.rest
	if rest == nil {
		return new(T)
	}
	// The table has several times as many places as there are types.
	for at := ref(P(nil)).n >> 5; ; at++ {
		place := &rest.byType[at%uint64(len(rest.byType))]
		if own, ok := (*place).(*pool[T]); ok {
			return own.take(p)
		} else if *place == nil {
			own = new(pool[T])
			*place, rest.inOrder = own, append(rest.inOrder, own)
			return own.add(p)
		}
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

func (p *pool[T]) empty() { p.objects, p.used = emptied(p.objects), 0 }

// emptied keeps the room of a list, unless that is more than a later run should hold uncharged.
func emptied[E any](list []E) []E {
	const maxKeptBytes = 64 << 10
	if cap(list)*int(unsafe.Sizeof(list[0])) > maxKeptBytes {
		return nil
	}
	clear(list)
	return list[:0]
}

// plainSize is the bytes of an ordinary object. A larger one counts as several, since using it again saves as much.
const plainSize = 128

func (p *pool[T]) inUse() int {
	var zero T
	return p.used * (1 + int(unsafe.Sizeof(zero))/plainSize)
}

func (p *pool[T]) sweep(reuse *otherPools) (dropped int) {
	var zero T
	for i := p.used - 1; i >= 0; i-- {
		o := p.objects[i]
		if h := (*Header)(unsafe.Pointer(o)); reuse != nil && h.isUnreached() {
			if h.kind-KindList <= KindSet-KindList && (h.kind != KindList || cap((*List)(unsafe.Pointer(h)).Items) > int(h.place)) {
				reuse.takeArrays(h)
			}
			*o = zero
			continue
		}
		p.drop(i)
		dropped += int(unsafe.Sizeof(zero))
	}
	p.used = 0
	return dropped
}

// drop puts the last object in the place of another.
func (p *pool[T]) drop(at int) {
	last := len(p.objects) - 1
	p.objects[at], p.objects[last] = p.objects[last], nil
	p.objects = p.objects[:last]
}

// takeArrays takes over the arrays of a dead list, dict or set, other than any in its own allocation.
func (p *otherPools) takeArrays(h *Header) {
	switch h.kind {
	case KindList:
		p.items.retire((*List)(unsafe.Pointer(h)).Items)
	case KindDict:
		p.retireEntries((*Dict)(unsafe.Pointer(h)))
	default:
		p.tables.retire((*Set)(unsafe.Pointer(h)).table)
	}
}

func (p *otherPools) retireEntries(d *Dict) {
	if cap(d.entries) > int(d.place) {
		p.entries.retire(d.entries)
		p.indexes.retire(d.index)
	}
}

func (p *pools) inUse() (n int) {
	for _, pool := range p.rest.inOrder {
		n += pool.inUse()
	}
	return n + p.rest.items.inUse() + p.rest.entries.inUse() + p.rest.tables.inUse()
}

// sweep readies what a census has not reached for use again. Without a census, it lets go of all that is in use.
func (p *pools) sweep(hadCensus bool) {
	rest, reuse := p.rest, (*otherPools)(nil)
	if hadCensus {
		reuse = rest
	}
	for _, pool := range rest.inOrder {
		p.room += pool.sweep(reuse)
	}
	rest.items.sweep(hadCensus)
	rest.entries.sweep(hadCensus)
	rest.indexes.sweep(hadCensus)
	rest.tables.sweep(hadCensus)
}

// numberTuples has a pool for each length of a tuple that is a leaf. They refer to nothing, so they need no clearing.
type numberTuples [maxNumbers]pool[Tuple]

func (n *numberTuples) inUse() (used int) {
	for i := range n {
		used += n[i].used
	}
	return used
}

// sweep keeps nothing without a census, since each tuple may keep a whole block that a count of memory would miss.
func (n *numberTuples) sweep(reuse *otherPools) (dropped int) {
	for i := range n {
		p, count := &n[i], len(n[i].objects)
		if reuse == nil {
			p.empty()
		} else {
			for at := p.used - 1; at >= 0; at-- {
				if !p.objects[at].isUnreached() {
					p.drop(at)
				}
			}
			p.used = 0
		}
		dropped += (count - len(p.objects)) * (tupleSize + (i+1)*ValueSize)
	}
	return dropped
}

func (n *numberTuples) empty() { n.sweep(nil) }

// isUnreached reports whether no walk has met the object. A new one has no mark, and freezing one leaves it none.
func (h *Header) isUnreached() bool { return h.mark == 0 && h.flags&flagShared == 0 }

// maxPooledArray is the longest array that is used again.
const maxPooledArray = 1 << 10

// arrays holds the arrays that containers have outgrown or died with. A running builtin may still be
// reading one, so it is only used again after a census.
type arrays[E any] struct {
	retired [][]E
	// free has them cleared, by the number of bits in their capacity less one.
	free [11][][]E
	// asked is how many elements take has been asked for since the last census.
	asked int
}

func (a *arrays[E]) inUse() int {
	var zero E
	return len(a.retired) + a.asked*int(unsafe.Sizeof(zero))/plainSize
}

func (a *arrays[E]) retire(array []E) {
	if uint(cap(array)-1) < maxPooledArray {
		a.retired = append(a.retired, array)
	}
}

// take returns n zero elements, with room for fewer than twice as many, or nil. n must be positive.
func (a *arrays[E]) take(n int) []E {
	if n > maxPooledArray {
		return nil
	}
	a.asked += n
	free := &a.free[bits.Len(uint(n-1))]
	last := len(*free) - 1
	if last < 0 {
		return nil
	}
	array := (*free)[last]
	if (*free)[last], *free = nil, (*free)[:last]; cap(array) < n {
		return nil
	}
	return array[:n]
}

// sweep drops the arrays that nothing has asked for since the last census, so that they cannot pile up.
func (a *arrays[E]) sweep(hadCensus bool) {
	for i, free := range a.free {
		if len(free) > 0 {
			clear(free)
			a.free[i] = free[:0]
		}
	}
	for i := 0; hadCensus && i < len(a.retired); i++ {
		array := a.retired[i][:cap(a.retired[i])]
		clear(array)
		free := &a.free[bits.Len(uint(len(array)-1))]
		*free = append(*free, array)
	}
	clear(a.retired)
	a.retired, a.asked = a.retired[:0], 0
}

func (a *arrays[E]) empty() {
	for i, free := range a.free {
		a.free[i] = emptied(free)
	}
	a.retired, a.asked = emptied(a.retired), 0
}
