package object

// Making a list of an iterable's items is the first step of list, tuple, sorted, join and many
// more. A short str, range, dict, view or set is read straight into a list of the right size, with
// no iterator on the heap. Another source gives what it can in bulk, and the rest item by item.

// BulkIterator is an iterator that can give many items without running script code.
type BulkIterator interface {
	// Fill puts the next items in room, and returns how many. It may stop early,
	// and leaves the end and any error to Next.
	Fill(t *Thread, room []Value) int
}

// CallingIterator is an iterator that gives what a function returns for each item of another.
type CallingIterator interface {
	// Calls returns the function and the other iterator, or Nils if there are several.
	Calls() (fn, source Value)
}

// callEach appends what fn gives for the items of a list's or a tuple's iterator, as far as the engine can do that at one go.
func (l *List) callEach(t *Thread, fn, source Value) error {
	if fn.Kind() != KindFunction || t.IsGuarded(fn) || source.Kind() != KindSequenceIterator {
		return nil
	}
	return t.Engine.CallEach(fn, (*SequenceIterator)(source.Pointer()), l)
}

// CopyToList is NewList for a number of items that a script controls.
func (t *Thread) CopyToList(items []Value) (*List, error) {
	if len(items) <= maxPresized {
		return t.NewList(items...), nil
	}
	l := t.NewList()
	return l, l.AppendAll(t, items)
}

// Collect returns a new held list of the items of an iterable.
func (t *Thread) Collect(iterable Value) (*List, error) {
	if items, ok := iterable.UnpackedItems(); ok {
		return t.CopyToList(items)
	}
	if l := t.collectShort(iterable); l != nil {
		return l, t.Tick(4 + len(l.Items))
	}
	iterator, err := t.Iter(iterable)
	if err != nil {
		return t.NewList(), err
	}
	room := expectedItems(t.Hold(iterator))
	if 0 < room && room <= maxPresized {
		l := t.newEmptyList(room)
		return l, l.drain(t, iterator)
	}
	l := t.newEmptyList(fewItems)
	if room > 0 {
		if err := l.Grow(t, Remaining(iterator)); err != nil {
			return l, err
		}
	}
	return l, l.drain(t, iterator)
}

// PlainItems returns the held items of a short str, range, set, dict or view of keys or values, if they
// are all machine numbers or strs, and otherwise nil.
func (t *Thread) PlainItems(iterable Value) []Value {
	if view, ok := iterable.Object().(*DictView); ok && view.Part == DictItems {
		return nil
	}
	l := t.collectShort(iterable)
	if l == nil {
		return nil
	}
	t.Spend(len(l.Items))
	for _, item := range l.Items {
		if !item.IsImmediate() && item.p.kind != KindStr {
			return nil
		}
	}
	return l.Items
}

// collectShort is Collect for a short builtin collection other than a list or a tuple, and otherwise nil.
func (t *Thread) collectShort(iterable Value) *List {
	if !FastPaths {
		return nil
	}
	switch source := iterable.Object().(type) {
	case *Str:
		if source.length <= maxPresized {
			l, it := t.newEmptyList(source.length), StrIterator{source: source}
			return l.filled(it.Fill(t, l.Items[:source.length]))
		}
	case *Range:
		if n := source.length.Int64(); source.isSmall() && source.length.IsInt() && n <= maxPresized {
			l, it := t.newEmptyList(int(n)), RangeIterator{Current: source.start.Int64(), Step: source.step.Int64(), Left: uint64(n)}
			return l.filled(it.Fill(t, l.Items[:n]))
		}
	case *Set:
		if len(source.table) <= maxPresized {
			l, it := t.newEmptyList(source.live), source.iterator()
			return l.filled(it.Fill(t, l.Items[:source.live]))
		}
	case *Dict:
		return source.collectShort(t, DictKeys)
	case *DictView:
		if d := source.Owner.PlainDict(); d != nil {
			return d.collectShort(t, source.Part)
		}
	}
	return nil
}

func (d *Dict) collectShort(t *Thread, part DictPart) *List {
	if len(d.entries) > maxPresized {
		return nil
	}
	l := t.newEmptyList(d.Len())
	t.Spend(len(d.entries) >> 2)
	for i := range d.entries {
		if entry := &d.entries[i]; !entry.key.IsNil() {
			l.Items = append(l.Items, entry.part(t, part))
		}
	}
	return l
}

// filled takes in n items that were put in l's room.
func (l *List) filled(n int) *List {
	l.Items = l.Items[:len(l.Items)+n]
	return l
}

// drain appends all that a held iterator has left.
func (l *List) drain(t *Thread, iterator Value) error {
	if bulk, ok := iterator.Object().(BulkIterator); FastPaths && ok {
		if err := l.fillRoom(t, bulk); err != nil {
			return err
		}
	} else if calling, ok := iterator.Object().(CallingIterator); FastPaths && ok {
		fn, source := calling.Calls()
		if err := l.callEach(t, fn, source); Catch(err, StopIteration) != nil {
			return nil
		} else if err != nil {
			return err
		}
	}
	for {
		item, err := t.Next(iterator)
		if item.IsNil() {
			return err
		}
		if len(l.Items) == cap(l.Items) {
			if err := l.grow(t, 1); err != nil {
				return err
			}
		}
		l.Items = append(l.Items, item)
	}
}

// fillRoom appends what bulk gives, as far as that needs no growth.
func (l *List) fillRoom(t *Thread, bulk BulkIterator) error {
	const stride = 1024
	for {
		end := len(l.Items)
		n := bulk.Fill(t, l.Items[end:min(end+stride, cap(l.Items))])
		l.filled(n)
		if err := t.Tick(n); err != nil || n < stride {
			return err
		}
	}
}
