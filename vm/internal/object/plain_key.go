package object

import "math/bits"

// Most keys are ints, short strings or short tuples of those. Looking one up
// runs no script code, cannot fail and takes a bounded time, so it needs no
// thread. Each function here says when it is not sure, and the caller then takes
// the metered path.

const (
	maxPlainItems  = 16
	maxPlainProbes = 16
)

// The constants of CPython's hash of a tuple, on which the order of sets depends.
const (
	tuplePrime1 = 11400714785074694791
	tuplePrime2 = 14029467366897019727
	tuplePrime5 = 2870177450012600261
)

func mixTupleHash(sum uint64, item int64) uint64 {
	return bits.RotateLeft64(sum+uint64(item)*tuplePrime2, 31) * tuplePrime1
}

func finishTupleHash(sum uint64, length int) int64 {
	if sum += uint64(length) ^ (tuplePrime5 ^ 3527539); int64(sum) == -1 {
		return 1546275796
	}
	return int64(sum)
}

func hashIntPair(x, y int64) int64 {
	return finishTupleHash(mixTupleHash(mixTupleHash(tuplePrime5, HashInt(x)), HashInt(y)), 2)
}

// isPairOf reports whether v is a tuple of these very values.
func (v Value) isPairOf(first, second Value) bool {
	return v.p.kind == KindTuple && v.p.aux == 2 && (*Tuple)(v.Pointer()).At(0) == first && (*Tuple)(v.Pointer()).At(1) == second
}

func plainHash(key Value) (hash int64, ok bool) {
	if !FastPaths {
		return 0, false
	}
	switch key.p.kind {
	case KindInt:
		return HashInt(key.Int64()), true
	case KindStr:
		if s := (*Str)(key.Pointer()); len(s.text) <= longKey {
			return s.Hash(), true
		}
	case KindTuple:
		tuple, sum := (*Tuple)(key.Pointer()), uint64(tuplePrime5)
		if tuple.Len() == 2 && tuple.At(0).IsInt() && tuple.At(1).IsInt() {
			return hashIntPair(tuple.At(0).Int64(), tuple.At(1).Int64()), true
		}
		if tuple.Len() > maxPlainItems {
			return 0, false
		}
		for i := range tuple.Len() {
			if item := tuple.At(i); item.IsInt() {
				sum = mixTupleHash(sum, HashInt(item.Int64()))
			} else if s := item.ExactStr(); s != nil && len(s.text) <= longKey {
				sum = mixTupleHash(sum, s.Hash())
			} else {
				return 0, false
			}
		}
		return finishTupleHash(sum, tuple.Len()), true
	}
	return 0, false
}

// isPlainCopy reports whether other is surely equal to a plain key.
func isPlainCopy(key, other Value) bool {
	switch {
	case key.p.kind != other.p.kind:
		return false
	case key.p.kind == KindStr:
		return (*Str)(key.Pointer()).text == (*Str)(other.Pointer()).text
	case key.p.kind != KindTuple || key.p.aux != other.p.aux:
		return false
	}
	a, b := (*Tuple)(key.Pointer()), (*Tuple)(other.Pointer())
	if a.Len() == 2 && a.At(0) == b.At(0) && a.At(1) == b.At(1) {
		return true
	}
	return arePlainCopies(a.Items(), b.Items())
}

func arePlainCopies(items, others []Value) bool {
	for i, x := range items {
		if y := others[i]; x != y && (x.p.kind != KindStr || y.p.kind != KindStr || x.ExactStr().text != y.ExactStr().text) {
			return false
		}
	}
	return true
}

// Peek returns where the value of a plain key is stored, or nil if it is absent.
func (d *Dict) Peek(key Value) (place *Value, sure bool) {
	entry, _, sure := d.peek(key)
	if entry == nil {
		return nil, sure
	}
	return &entry.value, sure
}

// PeekPosition returns the position of a plain key, or -1 unless it is surely there.
func (d *Dict) PeekPosition(key Value) int {
	if entry, _, sure := d.peek(key); sure && entry != nil {
		return d.positionOfEntry(entry)
	}
	return -1
}

// PlaceAt returns where the value at a position is stored, if this very key is there, or nil.
func (d *Dict) PlaceAt(at int32, key Value) *Value {
	if uint(at) < uint(len(d.entries)) && d.entries[at].key == key {
		return &d.entries[at].value
	}
	return nil
}

func (d *Dict) peek(key Value) (entry *dictEntry, hash int64, sure bool) {
	switch kind := key.p.kind; {
	case !FastPaths:
		return nil, 0, false
	case kind == KindStr && key.p.aux != 0 && len((*Str)(key.Pointer()).text) <= longKey:
		hash = int64(key.p.aux)
	case kind == KindInt:
		hash = HashInt(key.Int64())
	case kind == KindTuple && key.p.aux == 2 && (*Tuple)(key.Pointer()).At(0).IsInt() && (*Tuple)(key.Pointer()).At(1).IsInt():
		return d.peekIntPair((*Tuple)(key.Pointer()).At(0).Int64(), (*Tuple)(key.Pointer()).At(1).Int64())
	default:
		if hash, sure = plainHash(key); !sure {
			return nil, 0, false
		}
	}
	entries, index := d.entries, d.index
	if index == nil {
		for i := range entries {
			if entry = &entries[i]; entry.hash == hash && !entry.key.IsNil() {
				return entry, hash, entry.key == key || isPlainCopy(key, entry.key)
			}
		}
		return nil, hash, true
	}
	p := d.probe(hash)
	for range maxPlainProbes {
		position := index[p.slot]
		if position == 0 {
			return nil, hash, true
		}
		if position > 0 && entries[position-1].hash == hash {
			entry = &entries[position-1]
			return entry, hash, entry.key == key || isPlainCopy(key, entry.key)
		}
		p.next()
	}
	return nil, hash, false
}

// peekIntPair is peek for the key of a grid, which it can do without a call.
func (d *Dict) peekIntPair(x, y int64) (entry *dictEntry, hash int64, sure bool) {
	hash = finishTupleHash(mixTupleHash(mixTupleHash(tuplePrime5, HashInt(x)), HashInt(y)), 2)
	entries, index := d.entries, d.index
	if index == nil {
		for i := range entries {
			if entry = &entries[i]; entry.hash == hash && !entry.key.IsNil() {
				return entry, hash, entry.key.isPairOf(Int64(x), Int64(y))
			}
		}
		return nil, hash, true
	}
	p := d.probe(hash)
	for range maxPlainProbes {
		position := index[p.slot]
		if position == 0 {
			return nil, hash, true
		}
		if position > 0 && entries[position-1].hash == hash {
			entry = &entries[position-1]
			return entry, hash, entry.key.isPairOf(Int64(x), Int64(y))
		}
		p.next()
	}
	return nil, hash, false
}

// Peek reports whether a plain key is in s.
func (s *Set) Peek(key Value) (found, sure bool) {
	hash, ok := plainHash(key)
	if !ok || len(s.table) == 0 {
		return false, ok
	}
	p := setProbe(s.table, hash)
	for range 2 {
		group := p.group(s.table)
		for i := range group {
			switch entry := &group[i]; {
			case entry.key.IsNil():
				if entry.hash != setTombstone {
					return false, true
				}
			case entry.hash == hash:
				return true, entry.key == key || isPlainCopy(key, entry.key)
			}
		}
		p.next()
	}
	return false, false
}

// addPlain adds a plain key and reports true, if the first entries that are tried settle it.
func (s *Set) addPlain(key Value) bool {
	hash, ok := plainHash(key)
	if !ok || len(s.table) == 0 {
		return false
	}
	p := setProbe(s.table, hash)
	group := p.group(s.table)
	for i := range group {
		switch entry := &group[i]; {
		case entry.key.IsNil():
			if entry.hash == setTombstone || s.isCrowded(1) {
				return false
			}
			entry.hash, entry.key = hash, key
			s.live++
			s.filled++
			return true
		case entry.hash == hash:
			return entry.key == key || isPlainCopy(key, entry.key)
		}
	}
	return false
}

// PeekPair looks the tuple of two values up in a dict, which gives its value, or
// in a set, which gives True. It returns Nil if the tuple is absent.
func (t *Thread) PeekPair(table, first, second Value) (item Value, sure bool) {
	if d := table.ExactDict(); d != nil && first.IsInt() && second.IsInt() {
		entry, _, sure := d.peekIntPair(first.Int64(), second.Int64())
		if entry == nil {
			return Nil, sure
		}
		return entry.value, sure
	}
	pair := &t.probePair
	pair.kind, pair.aux, pair.first, pair.items = KindTuple, 2, &pair.items[0], [2]Value{first, second}
	if d := table.ExactDict(); d != nil {
		var place *Value
		if place, sure = d.Peek(pair.Value()); place != nil {
			item = *place
		}
	} else if table.p.kind == KindSet {
		var found bool
		if found, sure = (*Set)(table.Pointer()).Peek(pair.Value()); found {
			item = True
		}
	}
	pair.items = [2]Value{}
	return item, sure
}
