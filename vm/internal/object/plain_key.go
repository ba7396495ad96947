package object

import "math/bits"

// Most keys are ints, short strings or short tuples of those. Looking one up
// runs no script code, cannot fail and takes a bounded time, so it needs no
// thread. Each function here says when it is not sure, and the caller then takes
// the metered path.

const (
	maxPlainItems  = 8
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

func plainHash(key Value) (hash int64, ok bool) {
	switch key.p.kind {
	case KindInt:
		return HashInt(key.Int64()), true
	case KindStr:
		if s := (*Str)(key.Pointer()); len(s.text) <= longKey {
			return s.Hash(), true
		}
	case KindTuple:
		tuple, sum := (*Tuple)(key.Pointer()), uint64(tuplePrime5)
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
	if s := other.ExactStr(); s != nil {
		return key.p.kind == KindStr && s.text == (*Str)(key.Pointer()).text
	}
	a, b := key.ExactTuple(), other.ExactTuple()
	if a == nil || b == nil || a.Len() != b.Len() {
		return false
	}
	for i := range a.Len() {
		if x, y := a.At(i), b.At(i); x != y && (x.p.kind != KindStr || !isPlainCopy(x, y)) {
			return false
		}
	}
	return true
}

// Peek returns where the value of a plain key is stored, or nil if it is absent.
func (d *Dict) Peek(key Value) (place *Value, sure bool) {
	place, _, sure = d.peek(key)
	return place, sure
}

func (d *Dict) peek(key Value) (place *Value, hash int64, sure bool) {
	if key.IsInt() {
		hash = HashInt(key.Int64())
	} else if hash, sure = plainHash(key); !sure {
		return nil, 0, false
	}
	entries, index := d.entries, d.index
	if index == nil {
		for i := range entries {
			if entry := &entries[i]; entry.hash == hash && !entry.key.IsNil() {
				return &entry.value, hash, entry.key == key || isPlainCopy(key, entry.key)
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
			entry := &entries[position-1]
			return &entry.value, hash, entry.key == key || isPlainCopy(key, entry.key)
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
			case entry.key.IsNil() && entry.hash != setTombstone:
				return false, true
			case entry.hash == hash:
				return true, entry.key == key || isPlainCopy(key, entry.key)
			}
		}
		p.next()
	}
	return false, false
}
