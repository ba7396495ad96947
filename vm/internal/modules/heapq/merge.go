package heapq

import (
	"slices"

	"github.com/capy/capy/vm/internal/modules/internal/coro"
	"github.com/capy/capy/vm/internal/object"
)

// merger is the state of merge. Its heap has a tuple for each source that
// has not run dry, of these fields.
type merger struct {
	heap heap
	key  object.Value
}

const (
	entryRank = iota
	entryOrder
	entryItem
	entrySource
)

func merge(t *object.Thread, g *coro.Generator) (coro.Next, error) {
	reverse, err := t.Flag(g.Args[1], false)
	if err != nil {
		return nil, err
	}
	m := &merger{heap: heap{t.NewList(), reverse}, key: g.Args[0]}
	isFirst := !g.KeepInLocals()
	if isFirst {
		err = m.open(t, g.Args[2:])
	} else {
		err = m.adopt(t, g.Locals[0])
	}
	g.Locals[0] = m.heap.list.Value()
	return func(t *object.Thread) (_ object.Value, err error) {
		if !isFirst {
			err = m.advance(t)
		}
		if isFirst = false; err != nil || len(m.heap.list.Items) == 0 {
			return object.Nil, err
		}
		return m.heap.list.Items[0].ExactTuple().At(entryItem), nil
	}, err
}

// adopt takes the entries of a heap that was saved.
func (m *merger) adopt(t *object.Thread, saved object.Value) error {
	isEntry := func(v object.Value) bool {
		return v.ExactTuple() != nil && v.ExactTuple().Len() > max(entryItem, entrySource)
	}
	entries := saved.ExactList()
	if entries == nil || entries.Len() == 0 || slices.ContainsFunc(entries.Items, func(v object.Value) bool { return !isEntry(v) }) {
		return t.Errorf(object.RuntimeError, "the state of merge is damaged")
	}
	return m.heap.list.AppendAll(t, entries.Items)
}

func (m *merger) open(t *object.Thread, iterables []object.Value) error {
	for order, iterable := range iterables {
		source, err := t.Iter(iterable)
		if err != nil {
			return err
		}
		if m.heap.isMax {
			order = -order
		}
		entry, err := m.draw(t, source, object.Int(order), m.key)
		if !entry.IsNil() {
			err = m.heap.list.Append(t, entry)
		}
		if err != nil {
			return err
		}
	}
	_, err := m.heap.heapify(t, object.Nil)
	return err
}

// advance replaces the item that was given out last.
func (m *merger) advance(t *object.Thread) error {
	top, key := m.heap.list.Items[0].ExactTuple(), m.key
	if len(m.heap.list.Items) == 1 {
		key = object.Nil // there is nothing left to compare with
	}
	entry, err := m.draw(t, top.At(entrySource), top.At(entryOrder), key)
	switch {
	case err != nil:
	case entry.IsNil():
		_, err = m.heap.pop(t, object.Nil)
	default:
		_, err = m.heap.replace(t, entry)
	}
	return err
}

// draw returns the entry for a source's next item, or Nil.
func (m *merger) draw(t *object.Thread, source, order, key object.Value) (object.Value, error) {
	defer t.Release(t.Mark())
	item, err := t.Next(t.Hold(source))
	rank := item
	if !item.IsNil() && !key.IsAbsent() {
		rank, err = t.Call(key, item)
	}
	if item.IsNil() || err != nil {
		return object.Nil, err
	}
	entry := [...]object.Value{entryRank: rank, entryOrder: order, entryItem: item, entrySource: source}
	return t.NewTuple(entry[:]...), nil
}
