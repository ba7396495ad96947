package object

// AppendTo is list.append for a script. It packs a long list where it can, and keeps it so.
func (t *Thread) AppendTo(list, item Value) error {
	l := (*List)(list.pointerIf(KindList))
	if l != nil && l.flags&flagPrivate != 0 {
		if len(l.Items) < minPacked {
			return l.Append(t, item)
		}
		if err := l.pack(t); err != nil {
			return err
		}
	}
	p := list.AsPacked()
	if p == nil || item.p != p.tag {
		return list.AsList().Append(t, item)
	}
	room := p.room
	if !p.HasRoom() {
		room += room / 2
	}
	if err := p.reshape(t, room, widthLogOf(item)); err != nil {
		return err
	}
	p.Push(item)
	return nil
}

// AppendFromLoop is AppendTo in a loop that appends once for each item of iterator.
func (t *Thread) AppendFromLoop(list, item, iterator Value) error {
	if l := (*List)(list.Pointer()); !l.IsPacked() && len(l.Items) < maxPresized {
		if err := l.Grow(t, min(expectedItems(iterator), maxPresized)+1); err != nil {
			return err
		}
	}
	return t.AppendTo(list, item)
}

// assign does p[key] = value and reports true, if p can stay packed and keeps its length.
func (p *PackedList) assign(t *Thread, key, value Value) (bool, error) {
	if slice := key.AsSlice(); slice != nil {
		return p.assignSlice(t, slice, value)
	}
	at, exists := p.Position(key.Int64())
	if !key.IsInt() || !exists || value.p != p.tag {
		return false, nil
	}
	err := p.reshape(t, p.room, widthLogOf(value))
	if err == nil {
		p.Set(at, value)
	}
	return true, err
}

func (p *PackedList) assignSlice(t *Thread, slice *Slice, source Value) (bool, error) {
	for _, part := range [...]Value{slice.Start, slice.Stop, slice.Step} {
		if !part.IsInt() && !part.IsAbsent() {
			return false, nil
		}
	}
	bounds, err := slice.Bounds(t)
	if err != nil || source.p.kind != KindList || source.p == &p.Header {
		return false, nil
	}
	start, _, count := bounds.Fit(int(p.length))
	from := (*List)(source.Pointer())
	if from.Len() != count {
		return false, nil
	}
	widthLog, isAlike := from.widthLogAs(p.tag)
	if !isAlike {
		return false, nil
	}
	if err := p.reshape(t, p.room, widthLog); err != nil {
		return true, err
	}
	return true, p.put(t, start, bounds.Step, from.whole())
}

// widthLogAs returns a width that holds l's items, if they all have this tag.
func (l *List) widthLogAs(tag *Header) (widthLog uint32, ok bool) {
	if l.IsPacked() {
		return l.Packed().widthLog, l.Packed().tag == tag
	}
	for _, item := range l.Items {
		if item.p != tag {
			return 0, false
		}
		widthLog = max(widthLog, widthLogOf(item))
	}
	return widthLog, true
}
