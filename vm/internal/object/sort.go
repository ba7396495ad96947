package object

import (
	"github.com/capy/capy/vm/internal/algo/sorting"
)

// Sort sorts the list in place and stably, as list.sort does. key may be absent.
func (l *List) Sort(t *Thread, key Value, reverse bool) error {
	defer t.Release(t.Mark())
	// Callbacks see an empty list, so that they cannot disturb the sort.
	work := &List{Header: Header{kind: KindList}, Items: l.Items}
	t.Hold(work.Value())
	l.Items = nil
	err := t.sortItems(work.Items, key, reverse)
	modified := cap(l.Items) > 0
	l.Items, work.Items = work.Items, nil
	if modified && err == nil {
		return t.ValueErrorf("list modified during sort")
	}
	return err
}

func (t *Thread) sortItems(items []Value, key Value, reverse bool) error {
	keys := items
	if !key.IsAbsent() {
		list, err := t.ReserveList(len(items))
		for i := 0; i < len(items) && err == nil; i++ {
			var k Value
			k, err = t.Call(key, items[i])
			list.Items = append(list.Items, k)
		}
		if keys = list.Items; err != nil {
			return err
		}
	}
	if len(items) < 2 {
		return nil
	}
	var values []Value
	if !key.IsAbsent() {
		values = items
	}
	return sorting.Stable(sortHost{t}, keys, values, reverse)
}

// sortHost gives a sort Python's order, and the run's meter.
type sortHost struct{ *Thread }

func (h sortHost) Before(a, b Value) (bool, error) {
	if err := h.Tick(1); err != nil {
		return false, err
	}
	return h.Less(a, b)
}

func (h sortHost) NewSpare() func(keys, values []Value) ([]Value, error) {
	spare := h.NewList() // which the memory walk sees
	return func(keys, values []Value) ([]Value, error) {
		spare.Items = spare.Items[:0]
		err := spare.AppendAll(h.Thread, keys)
		if err == nil && values != nil {
			err = spare.AppendAll(h.Thread, values)
		}
		return spare.Items, err
	}
}
