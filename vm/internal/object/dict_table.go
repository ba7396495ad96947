package object

import (
	"math/bits"
	"slices"
)

// longKey is the size from which hashing and comparing a str key is charged.
const longKey = 256

// probe is a position in the sequence of slots that a hash tries. It starts at
// the low bits, so that consecutive integers stay close together in memory.
type probe struct{ slot, perturb, mask uint64 }

func (d *Dict) probe(hash int64) probe {
	mask := uint64(len(d.index) - 1)
	return probe{uint64(hash) & mask, uint64(hash), mask}
}

func (p *probe) next() {
	p.perturb >>= 5
	p.slot = (p.slot*5 + p.perturb + 1) & p.mask
}

// findStr returns the position of a key that is exactly a str, or -1. t may be nil.
func (d *Dict) findStr(t *Thread, key *Str) int {
	hash := key.Hash()
	matches := func(entry *dictEntry) bool {
		return entry.hash == hash && entry.key.Kind() == KindStr && entry.key.ExactStr().Equal(key)
	}
	if d.index == nil {
		for i := range d.entries {
			if matches(&d.entries[i]) {
				return i
			}
		}
		return -1
	}
	for p := d.probe(hash); d.index[p.slot] != 0; p.next() {
		if i := int(d.index[p.slot]) - 1; i >= 0 && matches(&d.entries[i]) {
			return i
		}
		if t != nil && p.perturb == 0 {
			t.Spend(1)
		}
	}
	return -1
}

// find returns the position of key, or -1. It starts again whenever a
// comparison has changed the dict.
func (d *Dict) find(t *Thread, key Value, hash int64) (int, error) {
	for {
		version := d.version
		at, err := d.search(t, key, hash)
		if err != nil {
			return -1, err
		}
		if d.version == version {
			return at, nil
		}
	}
}

func (d *Dict) search(t *Thread, key Value, hash int64) (int, error) {
	version := d.version
	if d.index == nil {
		for i := range d.entries {
			if entry := &d.entries[i]; entry.hash == hash && !entry.key.IsNil() {
				if entry.key == key {
					return i, nil
				}
				if equal, err := t.Equal(entry.key, key); equal || err != nil || d.version != version {
					return i, err
				}
			}
		}
		return -1, nil
	}
	for p := d.probe(hash); d.index[p.slot] != 0; p.next() {
		if i := int(d.index[p.slot]) - 1; i >= 0 && d.entries[i].hash == hash {
			if d.entries[i].key == key {
				return i, nil
			}
			if equal, err := t.Equal(d.entries[i].key, key); equal || err != nil || d.version != version {
				return i, err
			}
		}
		t.Spend(1)
	}
	return -1, nil
}

func (d *Dict) isFull() bool {
	return len(d.entries) == cap(d.entries) || d.index == nil && len(d.entries) >= maxScanned ||
		d.index != nil && 3*int(d.filled) >= 2*len(d.index) || d.layout != nil && d.layout.wantsRebuild(d)
}

func (d *Dict) grownCapacity() int {
	const doublingLimit = 1 << 16
	live := d.Len()
	switch {
	case live < maxScanned:
		return min(max(2*live, 4), maxScanned)
	case live < doublingLimit:
		return 2 * live
	}
	return live + live/2
}

// insert adds a key that is absent to a dict that is not full.
func (d *Dict) insert(key Value, hash int64, value Value) {
	if d.layout != nil {
		d.layout.add(d, key)
	}
	d.entries = d.entries[:len(d.entries)+1]
	entry := &d.entries[len(d.entries)-1]
	entry.hash, entry.key, entry.value = hash, key, value
	d.live++
	d.version++
	if d.index != nil {
		d.link(hash, len(d.entries))
	}
}

func (d *Dict) link(hash int64, position int) (collisions int) {
	p := d.probe(hash)
	for ; d.index[p.slot] > 0; p.next() {
		collisions++
	}
	if d.index[p.slot] == 0 {
		d.filled++
	}
	d.index[p.slot] = int32(position)
	return collisions
}

// allocate gives a dict without entries room for capacity, from spare if it can. spare may be nil.
func (d *Dict) allocate(spare *otherPools, capacity int) {
	// While the index fits in the cache, a collision costs more than a sparser index does.
	const maxSparse = 1 << 13
	slots := 0
	if capacity > maxSparse {
		slots = 1 << bits.Len(uint(capacity+capacity/2))
	} else if capacity > maxScanned {
		slots = 1 << bits.Len(uint(3*capacity))
	}
	if spare != nil {
		if d.entries = spare.entries.take(capacity); slots > 0 {
			d.index = spare.indexes.take(slots)
		}
	}
	switch { // see makeValues
	case d.entries != nil:
		d.entries = d.entries[:0]
	case capacity == 4:
		d.entries = new([4]dictEntry)[:0]
	case capacity == maxScanned:
		d.entries = new([maxScanned]dictEntry)[:0]
	default:
		d.entries = make([]dictEntry, 0, capacity)
	}
	if d.index == nil && slots > 0 {
		d.index = make([]int32, slots)
	}
}

// rebuild drops the deleted entries and makes room for capacity in all. If the
// run ends meanwhile, d stays as it was. t may be nil.
func (d *Dict) rebuild(t *Thread, capacity int) error {
	const piece = 256
	var fresh Dict
	var spare *otherPools
	if t != nil {
		spare = t.pools.rest
	}
	fresh.allocate(spare, capacity)
	for old := d.entries; len(old) > 0; old = old[min(piece, len(old)):] {
		steps := fresh.adopt(old[:min(piece, len(old))])
		if t == nil {
			continue
		}
		if err := t.Tick(steps); err != nil {
			return err
		}
	}
	if d.layout != nil {
		d.layout.closeGaps(d)
	}
	if d.dropEntries(); spare != nil {
		spare.retireEntries(d)
	}
	d.entries, d.index, d.first, d.filled = fresh.entries, fresh.index, 0, fresh.filled
	d.version++
	return nil
}

// adopt appends the live ones of entries, and returns the operations that took.
func (d *Dict) adopt(entries []dictEntry) (steps int) {
	start := len(d.entries)
	if !slices.ContainsFunc(entries, func(entry dictEntry) bool { return entry.key.IsNil() }) {
		d.entries = append(d.entries, entries...)
	} else {
		for i := range entries {
			if !entries[i].key.IsNil() {
				d.entries = append(d.entries, entries[i])
			}
		}
	}
	for i := start; i < len(d.entries) && d.index != nil; i++ {
		steps += d.link(d.entries[i].hash, i+1)
	}
	return steps + 2*len(entries)
}
