package object

import (
	"context"
	"math/bits"
	"time"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/vm/internal/algo/checked"
	"github.com/capy/capy/vm/internal/meter"
)

// Set is a set or a frozenset. Programs print sets, so the table's sizes,
// probing and growth are such that equal hashes give CPython's order.
type Set struct {
	Header
	table  []setEntry // nil stands for minSetTable free entries
	live   int
	filled int // live entries and tombstones
	finger int // where pop looks first
	hash   int64
	frozen bool
}

// setEntry is free while it is zero. A tombstone has only the hash setTombstone.
type setEntry struct {
	hash int64
	key  Value
}

const (
	setEntrySize = 24
	minSetTable  = 8
	setTombstone = -1
	// setNeighbours is how many further entries are tried before each jump.
	setNeighbours = 9
)

// Type returns set or frozenset.
func (s *Set) Type() *Type {
	if s.frozen {
		return FrozenSetType
	}
	return SetType
}

// Walk visits the elements.
func (s *Set) Walk(w *Walker) {
	w.Bytes(setSize + len(s.table)*setEntrySize)
	for i := 0; i < len(s.table) && w.proceed(1); i++ {
		w.Value(s.table[i].key)
	}
}

// Value returns s as a Value.
func (s *Set) Value() Value { return ref(s) }

// Len returns the number of elements.
func (s *Set) Len() int { return s.live }

// AsSet returns the set in a set, a frozenset or an instance of a subclass, or nil.
func (v Value) AsSet() *Set { return (*Set)(v.Unwrap().pointerIf(KindSet)) }

// IsExactSet reports whether v is exactly a set.
func (v Value) IsExactSet() bool { return v.p.kind == KindSet && !(*Set)(v.Pointer()).frozen }

// AllocSet returns an empty set that is not held.
func (t *Thread) AllocSet() *Set {
	t.Charge(setSize)
	s := Make[Set](t)
	s.kind = KindSet
	return s
}

// NewSet returns a held empty set.
func (t *Thread) NewSet() *Set { return t.newSet(false) }

// NewFrozenSet returns a held empty frozenset, to be filled before a script sees it.
func (t *Thread) NewFrozenSet() *Set { return t.newSet(true) }

func (t *Thread) newSet(frozen bool) *Set {
	s := t.AllocSet()
	s.frozen = frozen
	t.Hold(s.Value())
	return s
}

// InternFrozenSet returns a shared frozenset of hashable constants.
func InternFrozenSet(items []Value) Value {
	t := &Thread{}
	t.Init(&Config{Limits: capability.Limits{}}, nil)
	t.Start(context.Background(), time.Time{})
	set := t.NewFrozenSet()
	for _, item := range items {
		_ = set.Add(t, item) // constants are hashable, and there are no limits
	}
	set.contentHash(t)
	return Freeze(set.Value())
}

// each calls visit with every entry, charging as it goes. It stops at Break.
func (s *Set) each(t *Thread, visit func(entry setEntry) error) error {
	for i := 0; i < len(s.table); i++ {
		t.Spend(1)
		entry := s.table[i]
		if entry.key.IsNil() {
			continue
		}
		err := t.Tick(1)
		if err == nil {
			err = visit(entry)
		}
		if err == Break {
			break
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (t *Thread) setEntryOf(key Value) (setEntry, error) {
	if key.IsInt() {
		return setEntry{HashInt(key.Int64()), key}, nil
	}
	hash, err := t.HashKey(key, "set element")
	return setEntry{hash, key}, err
}

// Add adds v.
func (s *Set) Add(t *Thread, v Value) error {
	if s.table == nil {
		t.Charge(minSetTable * setEntrySize)
		s.table = t.makeSetTable(minSetTable)
	}
	if s.addPlain(v) {
		return nil
	}
	entry, err := t.setEntryOf(v)
	if err != nil {
		return err
	}
	return s.add(t, entry)
}

// Has returns v in s.
func (s *Set) Has(t *Thread, v Value) (bool, error) {
	if found, sure := s.Peek(v); sure {
		return found, nil
	}
	entry, err := t.setProbeOf(v)
	if err != nil {
		return false, err
	}
	_, found, err := s.find(t, entry)
	return found, err
}

// Discard removes v, and reports whether it was there.
func (s *Set) Discard(t *Thread, v Value) (bool, error) {
	entry, err := t.setProbeOf(v)
	if err != nil {
		return false, err
	}
	return s.discard(t, entry)
}

// setProbeOf is setEntryOf for a lookup, where a set stands for the equal frozenset.
func (t *Thread) setProbeOf(key Value) (setEntry, error) {
	entry, err := t.setEntryOf(key)
	if err != nil && key.AsSet() != nil && Catch(err, TypeError) != nil {
		return setEntry{key.AsSet().contentHash(t), key}, nil
	}
	return entry, err
}

func (s *Set) has(t *Thread, entry setEntry) (bool, error) {
	_, found, err := s.find(t, entry)
	return found, err
}

// find returns where the element is, or else where it belongs: nil if there is
// no table. It starts again whenever a comparison has changed the set.
func (s *Set) find(t *Thread, wanted setEntry) (place *setEntry, found bool, err error) {
restart:
	table := s.table
	if len(table) == 0 {
		return nil, false, nil
	}
	// The first entry that is tried usually settles it.
	if entry := &table[int(wanted.hash)&(len(table)-1)]; *entry == wanted {
		return entry, true, nil
	} else if entry.key.IsNil() && entry.hash == 0 {
		return entry, false, nil
	}
	for p := setProbe(table, wanted.hash); ; p.next() {
		group := p.group(table)
		for i := range group {
			entry := &group[i]
			switch key := entry.key; {
			case key.IsNil() && entry.hash == setTombstone:
				place = entry
			case key.IsNil() && place != nil && place.key.IsNil():
				return place, false, nil
			case key.IsNil():
				return entry, false, nil
			case entry.hash != wanted.hash:
			case key == wanted.key:
				return entry, true, nil
			default:
				equal, err := t.Equal(key, wanted.key)
				if err != nil {
					return nil, false, err
				}
				if len(s.table) == 0 || &s.table[0] != &table[0] || entry.key != key {
					place = nil
					goto restart
				}
				if equal {
					return entry, true, nil
				}
			}
		}
		if err := t.Tick(len(group)); err != nil {
			return nil, false, err
		}
	}
}

func setProbe(table []setEntry, hash int64) probe {
	mask := uint64(len(table) - 1)
	return probe{uint64(hash) & mask, uint64(hash), mask}
}

// group returns the entries that are tried at this position.
func (p *probe) group(table []setEntry) []setEntry {
	if p.slot+setNeighbours <= p.mask {
		return table[p.slot : p.slot+setNeighbours+1]
	}
	return table[p.slot : p.slot+1]
}

func (s *Set) add(t *Thread, entry setEntry) error {
	place, found, err := s.find(t, entry)
	switch {
	case found || err != nil:
		return err
	case place == nil:
		t.Charge(minSetTable * setEntrySize)
		s.table = t.makeSetTable(minSetTable)
		place = &s.table[entry.hash&(minSetTable-1)]
	case place.hash == setTombstone:
		*place = entry
		s.live++
		return nil
	}
	*place = entry
	s.live++
	s.filled++
	if !s.isCrowded(0) {
		return nil
	}
	if err = s.regrow(t); err != nil {
		// An executor goes on after a limit, and the table must never fill up.
		*place = setEntry{}
		s.live--
		s.filled--
	}
	return err
}

func (s *Set) mask() int { return max(len(s.table), minSetTable) - 1 }

func (s *Set) isCrowded(more int) bool { return (s.filled+more)*5 >= s.mask()*3 }

func (s *Set) regrow(t *Thread) error {
	const quadruplingLimit = 50000
	if s.live > quadruplingLimit {
		return s.resize(t, 2*s.live)
	}
	return s.resize(t, 4*s.live)
}

// expect makes room for more elements at once.
func (s *Set) expect(t *Thread, more int) error {
	if !s.isCrowded(more) {
		return nil
	}
	return s.resize(t, 2*(s.live+more))
}

// resize moves the elements to the smallest table of more than room entries.
func (s *Set) resize(t *Thread, room int) error {
	size := max(1<<bits.Len(uint(room)), minSetTable)
	if err := t.Reserve(checked.Size(size-len(s.table), setEntrySize)); err != nil {
		return err
	}
	t.Charge(min(size, len(s.table)) * setEntrySize)
	table := t.makeSetTable(size)
	if err := s.scatter(t, table); err != nil {
		return err
	}
	if t.isRecycling() {
		t.pools.rest.tables.retire(s.table)
	}
	s.table, s.filled = table, s.live
	return nil
}

// makeSetTable returns an empty table whose size is a power of two.
func (t *Thread) makeSetTable(size int) []setEntry {
	if t.isRecycling() {
		if table := t.pools.rest.tables.take(size); table != nil {
			return table
		}
	}
	if size == minSetTable {
		return new([minSetTable]setEntry)[:] // see makeValues
	}
	return make([]setEntry, size)
}

// scatter puts the elements in an empty table.
func (s *Set) scatter(t *Thread, table []setEntry) error {
	for i := range s.table {
		entry := &s.table[i]
		if entry.key.IsNil() {
			continue
		}
		steps := 1
		if place := &table[int(entry.hash)&(len(table)-1)]; place.key.IsNil() {
			place.hash, place.key = entry.hash, entry.key
		} else {
			steps += setPlace(table, *entry)
		}
		if err := t.Tick(steps); err != nil {
			return err
		}
	}
	return t.Tick(len(s.table) >> 2)
}

func setPlace(table []setEntry, entry setEntry) (steps int) {
	for p := setProbe(table, entry.hash); ; p.next() {
		group := p.group(table)
		for i := range group {
			if group[i].key.IsNil() {
				group[i] = entry
				return steps
			}
		}
		steps += len(group)
	}
}

func (s *Set) discard(t *Thread, entry setEntry) (bool, error) {
	place, found, err := s.find(t, entry)
	if found {
		*place = setEntry{hash: setTombstone}
		s.live--
	}
	return found, err
}

// pop removes an element from a set that is not empty.
func (s *Set) pop(t *Thread) Value {
	at := s.finger & s.mask()
	for ; s.table[at].key.IsNil(); at = (at + 1) & s.mask() {
		t.Spend(1)
	}
	key := s.table[at].key
	s.table[at], s.finger = setEntry{hash: setTombstone}, at+1
	s.live--
	return key
}

// Clear removes every element.
func (s *Set) Clear() { s.table, s.live, s.filled = nil, 0, 0 }

// Update adds the items of an iterable.
func (s *Set) Update(t *Thread, iterable Value) error {
	if other := iterable.AsSet(); other != nil {
		return s.merge(t, other)
	}
	if d := iterable.ExactDict(); d != nil {
		if err := s.expect(t, d.Len()); err != nil {
			return err
		}
		return d.eachKey(t, func(entry setEntry) error { return s.add(t, entry) })
	}
	if text := iterable.shortStr(); FastPaths && text != nil && text.IsASCII() {
		return s.addChars(t, text.text)
	}
	if _, ok := iterable.UnpackedItems(); FastPaths && ok {
		return s.addItems(t, iterable)
	}
	return t.Iterate(iterable, func(item Value) error { return s.Add(t, item) })
}

// addChars adds each character of a short ASCII text, and looks each up only once.
func (s *Set) addChars(t *Thread, text string) error {
	var seen [2]uint64
	for _, c := range []byte(text) {
		if word, bit := &seen[c>>6&1], uint64(1)<<(c&63); *word&bit == 0 {
			*word |= bit
			if err := s.Add(t, ASCIIChar(c)); err != nil {
				return err
			}
		}
	}
	return t.Tick(2 * len(text))
}

// addItems adds the items of a list or a tuple. It holds only those that may run script code.
func (s *Set) addItems(t *Thread, sequence Value) (err error) {
	held := len(t.held)
	t.Hold(sequence)
	items, _ := sequence.ExactItems()
	for i := 0; i < len(items) && err == nil; i++ {
		if !s.addPlain(items[i]) {
			err = s.Add(t, t.Hold(items[i]))
			t.held = t.held[:held+1]
			items, _ = sequence.ExactItems()
		}
		if err == nil {
			err = t.Tick(2)
		}
	}
	t.held = t.held[:held]
	return err
}

// eachKey calls visit with each key and the hash that d has kept of it. It stops at Break.
func (d *Dict) eachKey(t *Thread, visit func(entry setEntry) error) (err error) {
	for i := 0; i < len(d.entries) && err == nil; i++ {
		entry := setEntry{d.entries[i].hash, d.entries[i].key}
		if err = t.Tick(2); err == nil && !entry.key.IsNil() {
			err = visit(entry)
		}
	}
	if err == Break {
		return nil
	}
	return err
}

// eachSetEntry calls visit with the items of an iterable and their hashes.
func (t *Thread) eachSetEntry(iterable Value, visit func(entry setEntry) error) error {
	if s := iterable.AsSet(); s != nil {
		return s.each(t, visit)
	}
	if d := iterable.ExactDict(); d != nil {
		return d.eachKey(t, visit)
	}
	return t.Iterate(iterable, func(item Value) error {
		entry, err := t.setEntryOf(item)
		if err != nil {
			return err
		}
		return visit(entry)
	})
}

func (s *Set) merge(t *Thread, other *Set) error {
	if other == s || other.live == 0 {
		return nil
	}
	if err := s.expect(t, other.live); err != nil {
		return err
	}
	if s.filled > 0 {
		return other.each(t, func(entry setEntry) error { return s.add(t, entry) })
	}
	if s.table == nil {
		t.Charge(minSetTable * setEntrySize)
		s.table = t.makeSetTable(minSetTable)
	}
	var err error
	if len(s.table) == len(other.table) && other.filled == other.live {
		err = meter.Copy(&t.Meter, s.table, other.table)
	} else {
		err = other.scatter(t, s.table)
	}
	if err != nil {
		s.Clear()
		return err
	}
	s.live, s.filled = other.live, other.live
	return nil
}

// contentHash returns the hash of a frozenset of the elements. It has CPython's value.
func (s *Set) contentHash(t *Thread) int64 {
	if s.hash != 0 {
		return s.hash
	}
	t.Spend(len(s.table))
	var sum uint64
	for i := range s.table {
		if h := uint64(s.table[i].hash); !s.table[i].key.IsNil() {
			sum ^= (h ^ 89869747 ^ h<<16) * 3644798167
		}
	}
	sum ^= uint64(s.live+1) * 1927868237
	sum ^= sum>>11 ^ sum>>25
	hash := int64(sum*69069 + 907133923)
	if hash == -1 {
		hash = 590923713
	}
	if s.frozen && !s.IsShared() {
		s.hash = hash
	}
	return hash
}
