package object

import (
	"iter"
	"slices"

	"github.com/capy/capy/vm/internal/meter"
)

// Dict is a dict: entries in insertion order, and an open-addressed index into
// them once there are too many to scan.
type Dict struct {
	Header
	entries []dictEntry // a deleted entry has a Nil key
	index   []int32     // position in entries plus one, zero when free, or deletedSlot
	live    int32
	first   int32 // no live entry comes before this one
	filled  int32 // slots of index that are not free
	version uint32
	layout  *dictLayout // or nil
}

type dictEntry struct {
	// In a deleted entry, hash counts neighbours that are known to be deleted
	// too: the later ones in its low half, and the earlier ones in its high half.
	hash       int64
	key, value Value
}

const (
	dictEntrySize = 40
	maxScanned    = 8
	deletedSlot   = -1
)

// Type returns dict.
func (*Dict) Type() *Type { return DictType }

// Walk visits the keys and values.
func (d *Dict) Walk(w *Walker) {
	room := cap(d.entries)
	if room != int(d.place) {
		room += int(d.place)
	}
	w.Bytes(dictSize + room*dictEntrySize + 4*len(d.index))
	if d.layout != nil {
		w.Bytes(dictLayoutSize + 4*cap(d.layout.placeOf))
	}
	for i := 0; i < len(d.entries) && w.proceed(1); i++ {
		w.Value(d.entries[i].key)
		w.Value(d.entries[i].value)
	}
}

// Value returns d as a Value.
func (d *Dict) Value() Value { return ref(d) }

// Len returns the number of keys.
func (d *Dict) Len() int { return int(d.live) }

// Version changes whenever a key is added or removed.
func (d *Dict) Version() uint32 { return d.version }

// NewDict returns a held empty dict.
func (t *Thread) NewDict() *Dict {
	d := t.AllocDict(0)
	t.Hold(d.Value())
	return d
}

// AllocDict returns an empty dict with room for n keys. It is not held, and is
// charged after the fact.
func (t *Thread) AllocDict(n int) *Dict {
	t.Charge(dictSize + n*(dictEntrySize+8))
	var d *Dict
	switch n {
	case 0:
		d = Make[Dict](t)
	case 1, 2:
		block := Make[inlineDict[[2]dictEntry]](t)
		d, block.entries = &block.Dict, block.room[:0]
	case 3, 4:
		block := t.pools.dicts4.take(&t.pools)
		d, block.entries = &block.Dict, block.room[:0]
	case 5, 6:
		block := Make[inlineDict[[6]dictEntry]](t)
		d, block.entries = &block.Dict, block.room[:0]
	case 7, maxScanned:
		block := Make[inlineDict[[maxScanned]dictEntry]](t)
		d, block.entries = &block.Dict, block.room[:0]
	default:
		d = Make[Dict](t)
		d.kind = KindDict
		d.allocate(t.pools.rest, n)
		return d
	}
	d.kind, d.place = KindDict, uint8(cap(d.entries))
	return d
}

// inlineDict has a few entries in the same allocation as its header.
type inlineDict[A any] struct {
	Dict
	room A
}

// dropEntries comes before the entries are replaced. Any in the dict's own
// allocation would otherwise stay in memory uncounted.
func (d *Dict) dropEntries() {
	if cap(d.entries) == int(d.place) {
		clear(d.entries)
	}
}

func newDict() *Dict { return &Dict{Header: Header{kind: KindDict}} }

// Get returns the value of key, or Nil.
func (d *Dict) Get(t *Thread, key Value) (Value, error) {
	if entry, _, sure := d.peek(key); sure && entry != nil {
		return entry.value, nil
	} else if sure {
		return Nil, nil
	}
	hash, err := t.HashKey(key, "dict key")
	if err != nil {
		return Nil, err
	}
	return d.GetHashed(t, key, hash)
}

// GetHashed is Get for a caller that has the key's hash.
func (d *Dict) GetHashed(t *Thread, key Value, hash int64) (Value, error) {
	at, err := d.find(t, key, hash)
	return d.valueAt(at), err
}

// GetStr returns the value of a key that is exactly a str, or Nil. It runs no
// script code, so it serves for namespaces.
func (d *Dict) GetStr(key *Str) Value {
	at := d.findStr(nil, key)
	return d.valueAt(at)
}

// GetHashedText is GetText for a caller that has HashText(key).
func (d *Dict) GetHashedText(key string, hash uint32) Value {
	if d.index != nil {
		return d.GetStr(&Str{Header: Header{aux: hash}, text: key})
	}
	for i := range d.entries {
		if entry := &d.entries[i]; entry.hash == int64(hash) && entry.key.Kind() == KindStr && entry.key.ExactStr().text == key {
			return entry.value
		}
	}
	return Nil
}

func (d *Dict) valueAt(at int) Value {
	if at < 0 {
		return Nil
	}
	return d.entries[at].value
}

// Set stores value under key.
func (d *Dict) Set(t *Thread, key, value Value) error {
	if entry, hash, sure := d.peek(key); sure && entry != nil {
		entry.value = value
		return nil
	} else if sure {
		return d.store(t, -1, key, hash, value)
	}
	hash, err := t.HashKey(key, "dict key")
	if err != nil {
		return err
	}
	return d.SetHashed(t, key, hash, value)
}

// SetHashed is Set for a caller that has the key's hash.
func (d *Dict) SetHashed(t *Thread, key Value, hash int64, value Value) error {
	at, err := d.find(t, key, hash)
	if err != nil {
		return err
	}
	return d.store(t, at, key, hash, value)
}

// SetStr is Set for a str key, for namespaces and other small dicts. It charges
// after the fact, and t may be nil while a shared dict is being built.
func (d *Dict) SetStr(t *Thread, key *Str, value Value) {
	if at := d.findStr(t, key); at >= 0 {
		d.entries[at].value = value
		return
	}
	if d.isFull() {
		if t != nil {
			t.Charge(d.grownCapacity() * (dictEntrySize + 8))
		}
		_ = d.rebuild(nil, d.grownCapacity()) // only a thread can stop it
	}
	d.insert(key.Value(), key.Hash(), value)
}

func (d *Dict) store(t *Thread, at int, key Value, hash int64, value Value) error {
	if at >= 0 {
		d.entries[at].value = value
		return nil
	}
	if d.isFull() {
		if err := d.makeRoom(t); err != nil {
			return err
		}
	}
	d.insert(key, hash, value)
	return nil
}

func (d *Dict) makeRoom(t *Thread) error {
	capacity := d.grownCapacity()
	if err := t.Reserve(max(capacity-cap(d.entries), 0) * (dictEntrySize + 8)); err != nil {
		return err
	}
	t.Charge(min(capacity, cap(d.entries)) * (dictEntrySize + 8))
	return d.rebuild(t, capacity)
}

// AddNew adds a str key that is known to be absent to a dict that AllocDict made with room for it.
func (d *Dict) AddNew(key, value Value) {
	if hash := int64(key.p.aux); hash != 0 && d.index == nil {
		d.entries = d.entries[:len(d.entries)+1]
		// A literal would be put together on the stack, and stall the wide loads that copy it.
		entry := &d.entries[len(d.entries)-1]
		entry.hash, entry.key, entry.value = hash, key, value
		d.live++
		return
	}
	d.insert(key, key.ExactStr().Hash(), value)
}

// Delete removes key and returns its value, or Nil if it was not there.
func (d *Dict) Delete(t *Thread, key Value) (Value, error) {
	hash, err := t.HashKey(key, "dict key")
	if err != nil {
		return Nil, err
	}
	at, err := d.find(t, key, hash)
	if at < 0 {
		return Nil, err
	}
	return d.DeleteAt(at), nil
}

// DeleteStr is Delete for a key that is exactly a str.
func (d *Dict) DeleteStr(key *Str) Value {
	at := d.findStr(nil, key)
	if at < 0 {
		return Nil
	}
	return d.DeleteAt(at)
}

// DeleteAt removes the live entry at a position and returns its value.
func (d *Dict) DeleteAt(at int) Value {
	d.noteDeletion()
	entry := d.entries[at]
	if d.index != nil {
		p := d.probe(entry.hash)
		for int(d.index[p.slot]) != at+1 {
			p.next()
		}
		d.index[p.slot] = deletedSlot
	}
	d.entries[at] = dictEntry{}
	d.live--
	d.version++
	// Trimming both ends keeps popping from either in amortised constant time.
	end := len(d.entries)
	for end > 0 && d.entries[end-1].key.IsNil() {
		end--
	}
	d.entries = d.entries[:end]
	d.first = min(d.first, int32(end))
	for int(d.first) < end && d.entries[d.first].key.IsNil() {
		d.first++
	}
	return entry.value
}

// Clear removes every key.
func (d *Dict) Clear() {
	d.dropEntries()
	*d = Dict{Header: d.Header, version: d.version + 1}
}

// Copy returns a held copy of d.
func (d *Dict) Copy(t *Thread) (*Dict, error) {
	return d.copyWithRoom(t, 1) // a copy is usually made in order to add to it
}

func (d *Dict) copyWithRoom(t *Thread, more int) (*Dict, error) {
	copied := t.AllocDict(d.RoomForCopy(more))
	t.Hold(copied.Value())
	if !d.keepsGapsInCopy() {
		return copied, copied.Merge(t, d)
	}
	err := copied.assign(t, d)
	if err == nil && d.layout != nil {
		layout := *d.layout
		t.Charge(dictLayoutSize + 4*len(layout.placeOf))
		layout.placeOf, copied.layout = slices.Clone(layout.placeOf), &layout
	}
	return copied, err
}

// RoomForCopy returns what to ask AllocDict for, to merge d and some more keys into its result.
func (d *Dict) RoomForCopy(more int) int {
	if d.index != nil {
		return 0 // the index is copied whole
	}
	return min(len(d.entries)+more, maxScanned)
}

// assign makes the empty d a copy of other.
func (d *Dict) assign(t *Thread, other *Dict) error {
	if other.index == nil && d.index == nil && len(other.entries) <= cap(d.entries) {
		d.entries = append(d.entries, other.entries...)
		d.live, d.first = other.live, other.first
		d.version++
		return t.Tick(len(other.entries))
	}
	room := len(other.entries) + 1
	if err := t.Reserve(room*dictEntrySize + 4*len(other.index)); err != nil {
		return err
	}
	entries, err := meter.Regrow(&t.Meter, other.entries, room)
	var index []int32
	if err == nil && other.index != nil {
		index, err = meter.Regrow(&t.Meter, other.index, len(other.index))
	}
	if err != nil {
		return err
	}
	d.entries, d.index = entries, index
	d.live, d.first, d.filled = other.live, other.first, other.filled
	d.version++
	return nil
}

// Merge stores every entry of other in d.
func (d *Dict) Merge(t *Thread, other *Dict) error {
	shape, isNew := d.shapeForMerge(other)
	if !isNew {
		return d.storeAll(t, other)
	}
	if d.layout != nil && d.Len() < len(d.entries) {
		if err := d.makeRoom(t); err != nil {
			return err
		}
	}
	d.layout = nil
	err := d.storeAll(t, other)
	d.takeShape(t, shape)
	return err
}

func (d *Dict) storeAll(t *Thread, other *Dict) error {
	if len(d.entries) == 0 && d.index == nil && d.layout == nil && other.Len() == len(other.entries) {
		return d.assign(t, other)
	}
	t.Spend((len(other.entries) - other.Len()) >> 1)
	version := other.version
	for at := other.NextAt(0); at >= 0; at = other.NextAt(at + 1) {
		entry := other.entries[at]
		if err := d.SetHashed(t, entry.key, entry.hash, entry.value); err != nil {
			return err
		}
		if other.version != version {
			return t.Errorf(RuntimeError, "dict mutated during update")
		}
		if err := t.Tick(2); err != nil {
			return err
		}
	}
	return nil
}

// NextAt returns the first position from at onwards that has an entry, or -1.
// A run of deleted entries is crossed once, and jumped over after that.
func (d *Dict) NextAt(at int) int {
	if uint(at) < uint(len(d.entries)) && d.entries[at].key.p != nil {
		return at
	}
	return d.skipForward(at)
}

func (d *Dict) skipForward(from int) int {
	from = max(from, int(d.first))
	for at := from; at < len(d.entries); at += 1 + int(uint32(d.entries[at].hash)) {
		if d.entries[at].key.IsNil() {
			continue
		}
		if at > from {
			d.entries[from].hash = d.entries[from].hash>>32<<32 | int64(at-from-1)
		}
		return at
	}
	return -1
}

// PreviousAt returns the last position up to from that has an entry, or -1.
func (d *Dict) PreviousAt(from int) int {
	from = min(from, len(d.entries)-1)
	for at := from; at >= int(d.first); at -= 1 + int(d.entries[at].hash>>32) {
		if d.entries[at].key.IsNil() {
			continue
		}
		if at < from {
			d.entries[from].hash = int64(from-at-1)<<32 | int64(uint32(d.entries[from].hash))
		}
		return at
	}
	return -1
}

// EntryAt returns the entry at a position that NextAt or PreviousAt just gave.
func (d *Dict) EntryAt(at int) (key, value Value) { return d.entries[at].key, d.entries[at].value }

// All yields the keys and values in order. The dict may change meanwhile; the
// caller must Tick.
func (d *Dict) All() iter.Seq2[Value, Value] {
	return func(yield func(key, value Value) bool) {
		for at := d.NextAt(0); at >= 0 && yield(d.EntryAt(at)); at = d.NextAt(at + 1) {
		}
	}
}
