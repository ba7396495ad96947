package heapq

import "github.com/capy/capy/vm/internal/object"

var mergerType = object.NewIteratorType("generator")

// merger is the iterator of merge. Its heap has a tuple for each source that
// has not run dry, of these fields.
type merger struct {
	object.Header
	heap heap
	key  object.Value
	// iterables is Nil once they have been opened.
	iterables object.Value
	running   bool
}

const (
	entryRank = iota
	entryOrder
	entryItem
	entrySource
)

func merge(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	reverse, err := t.Flag(a[1], false)
	return t.New(&merger{heap: heap{t.NewList(), reverse}, key: a[0], iterables: t.NewTuple(a[2:]...)}), err
}

func (*merger) Type() *object.Type { return mergerType }

func (m *merger) Walk(w *object.Walker) {
	w.Bytes(64)
	w.Values([]object.Value{m.heap.list.Value(), m.key, m.iterables})
}

func (m *merger) Next(t *object.Thread) (object.Value, error) {
	if m.running {
		return object.Nil, t.ValueErrorf("generator already executing")
	}
	step := m.advance
	if !m.iterables.IsNil() {
		step = m.open
	}
	m.running = true
	err := step(t)
	m.running, m.iterables = false, object.Nil
	if err != nil || len(m.heap.list.Items) == 0 {
		m.heap.list.Replace(nil)
		return object.Nil, err
	}
	return m.heap.list.Items[0].ExactTuple().At(entryItem), nil
}

func (m *merger) open(t *object.Thread) error {
	for order, iterable := range m.iterables.ExactTuple().Items() {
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
	if len(m.heap.list.Items) == 0 {
		return nil
	}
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
