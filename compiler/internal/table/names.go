package table

// Names is a Table of strings that tells most of them apart by one comparison of integers.
type Names struct {
	Table[string]
	// tags has a tag for each key, until the table has an index.
	tags []uint32
}

// tagOf packs the length and three bytes, which is all of a short name.
func tagOf(name string) uint32 {
	if name == "" {
		return 0
	}
	return uint32(uint8(len(name))) | uint32(name[0])<<8 | uint32(name[len(name)/2])<<16 | uint32(name[len(name)-1])<<24
}

// Find returns the number of name, or -1.
func (t *Names) Find(name string) int {
	if t.index != nil {
		return t.Table.Find(name)
	}
	tag := tagOf(name)
	for i, other := range t.tags {
		if other == tag && (len(t.Keys[i]) <= 3 && len(name) <= 3 || t.Keys[i] == name) {
			return i
		}
	}
	return -1
}

// Add returns the number of name, and whether it is new.
func (t *Names) Add(name string) (number int, added bool) {
	if i := t.Find(name); i >= 0 {
		return i, false
	}
	if t.index == nil {
		t.tags = Append(t.tags, tagOf(name))
	}
	return t.addNew(name), true
}

// Reset empties the table, keeping its memory but none of its keys.
func (t *Names) Reset() {
	t.Table.Reset()
	t.tags = t.tags[:0]
}
