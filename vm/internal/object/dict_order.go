package object

// Find returns the position of key, or -1. It is good until the dict changes.
func (d *Dict) Find(t *Thread, key Value) (int, error) {
	at, _, err := d.locate(t, key)
	return at, err
}

func (d *Dict) locate(t *Thread, key Value) (at int, hash int64, err error) {
	if hash, err = t.HashKey(key, "dict key"); err != nil {
		return -1, 0, err
	}
	at, err = d.find(t, key, hash)
	return at, hash, err
}

// Place returns where the value of key is kept, storing initial there if the key
// is new. The pointer is good until the dict changes.
func (d *Dict) Place(t *Thread, key, initial Value) (*Value, error) {
	entry, hash, sure := d.peek(key)
	if sure && entry != nil {
		return &entry.value, nil
	}
	at, err := -1, error(nil)
	if !sure {
		at, hash, err = d.locate(t, key)
	}
	if at < 0 && err == nil {
		err = d.store(t, at, key, hash, initial)
		at = len(d.entries) - 1
	}
	if err != nil {
		return nil, err
	}
	return &d.entries[at].value, nil
}

// MoveToBack makes the entry at a position the last.
func (d *Dict) MoveToBack(t *Thread, at int) error {
	if at == len(d.entries)-1 {
		return nil
	}
	d.markReordered()
	entry := d.entries[at]
	if d.index != nil && len(d.entries) < cap(d.entries) {
		p := d.probe(entry.hash)
		for int(d.index[p.slot]) != at+1 {
			p.next()
		}
		d.entries = append(d.entries, entry)
		d.entries[at], d.index[p.slot] = dictEntry{}, int32(len(d.entries))
		d.first = int32(d.NextAt(0))
		d.version++
		return nil
	}
	if err := d.store(t, -1, entry.key, entry.hash, entry.value); err != nil {
		return err
	}
	// Storing may have closed the gaps, which moves the old entry.
	d.DeleteAt(d.positionOf(entry, len(d.entries)-1))
	return nil
}

// MoveToFront makes the entry at a position the first, in amortised constant time.
func (d *Dict) MoveToFront(t *Thread, at int) error {
	if at == int(d.first) {
		return nil
	}
	d.markReordered()
	entry := d.entries[at]
	if d.first == 0 || d.index != nil && 3*int(d.filled) >= 2*len(d.index) {
		if err := d.openFront(t); err != nil {
			return err
		}
	}
	d.first--
	d.entries[d.first] = entry
	d.live++
	if d.index != nil {
		t.Spend(d.link(entry.hash, int(d.first)+1))
	}
	d.DeleteAt(d.positionOf(entry, int(d.first)))
	return nil
}

// openFront rebuilds the dict with a gap before its first entry.
func (d *Dict) openFront(t *Thread) error {
	gap := d.Len()/2 + 1
	capacity := d.Len() + 2*gap
	if err := t.Reserve(capacity * (dictEntrySize + 8)); err != nil {
		return err
	}
	if err := d.rebuild(t, capacity); err != nil {
		return err
	}
	d.entries = d.entries[:d.Len()+gap]
	copy(d.entries[gap:], d.entries)
	clear(d.entries[:gap])
	for slot, position := range d.index {
		if position > 0 {
			d.index[slot] += int32(gap)
		}
	}
	d.first = int32(gap)
	return nil
}

// positionOf returns where the very key of entry is, other than at skipped.
func (d *Dict) positionOf(entry dictEntry, skipped int) int {
	if d.index == nil {
		for at := 0; ; at++ {
			if at != skipped && d.entries[at].key == entry.key {
				return at
			}
		}
	}
	for p := d.probe(entry.hash); ; p.next() {
		if at := int(d.index[p.slot]) - 1; at >= 0 && at != skipped && d.entries[at].key == entry.key {
			return at
		}
	}
}
