// Package table numbers distinct keys in the order they arrive.
//
// A small table is searched key by key, and only a large one builds a map. Most programs are
// short, so most tables never need one.
package table

// searchLimit is the size up to which a linear search beats building a map.
const searchLimit = 24

// Table is an ordered set. The zero value is empty. A small one that is reused
// never allocates.
type Table[K comparable] struct {
	// Keys holds the keys by number. It is read-only.
	Keys  []K
	index map[K]int32
}

// Find returns the number of key, or -1.
func (t *Table[K]) Find(key K) int {
	if t.index != nil {
		return int(t.index[key]) - 1
	}
	for i := range t.Keys {
		if t.Keys[i] == key {
			return i
		}
	}
	return -1
}

// Add returns the number of key, and whether it is new.
func (t *Table[K]) Add(key K) (number int, added bool) {
	if i := t.Find(key); i >= 0 {
		return i, false
	}
	return t.addNew(key), true
}

func (t *Table[K]) addNew(key K) int {
	t.Keys = Append(t.Keys, key)
	if t.index != nil {
		t.index[key] = int32(len(t.Keys))
	} else if len(t.Keys) > searchLimit {
		t.index = make(map[K]int32, 2*searchLimit)
		for i, key := range t.Keys {
			t.index[key] = int32(i + 1)
		}
	}
	return len(t.Keys) - 1
}

// Reset empties the table, keeping its memory but none of its keys.
func (t *Table[K]) Reset() { t.Keys, t.index = Emptied(t.Keys), nil }

// Append is append for a list that seldom stays shorter than four, and so skips the smaller sizes.
func Append[T any](s []T, element T) []T {
	if cap(s) == 0 {
		s = make([]T, 0, 4)
	}
	return append(s, element)
}

// Emptied returns s with no elements, after letting go of what they refer to.
func Emptied[T any](s []T) []T {
	clear(s)
	return s[:0]
}
