package object

import (
	"math"

	"github.com/capy/capy/vm/internal/algo/sorting"
)

// Sort sorts the list in place and stably, as list.sort does. key may be absent.
func (l *List) Sort(t *Thread, key Value, reverse bool) error {
	if key.IsAbsent() && t.sortFew(l.Items, nil, reverse) {
		return nil
	}
	defer t.Release(t.Mark())
	// Callbacks see an empty list, so that they cannot disturb the sort.
	work := Make[List](t)
	work.kind, work.Items = KindList, l.Items
	t.Hold(work.Value())
	l.Items = nil
	err := t.sortItems(work, key, reverse)
	modified := cap(l.Items) > 0
	l.Items, work.Items = work.Items, nil
	if modified && err == nil {
		return t.ValueErrorf("list modified during sort")
	}
	return err
}

func (t *Thread) sortItems(work *List, key Value, reverse bool) error {
	items, keys := work.Items, work.Items
	if !key.IsAbsent() {
		list, err := t.ReserveList(len(items))
		if err == nil && key.Kind() == KindFunction {
			err = list.callEach(t, key, t.Hold(t.NewSequenceIterator(work.Value())))
		}
		for i := len(list.Items); i < len(items) && err == nil; i++ {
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
		if values = items; t.sortFew(keys, values, reverse) {
			return nil
		}
	}
	return sorting.Stable(sortHost{t}, keys, values, reverse)
}

// sortFew sorts values by a few keys, or the keys if there are no values, and reports whether it
// could. It runs no script code and moves nothing until it has succeeded. By then it has compared
// every two neighbours, so the keys are in a total order, and any stable sort gives the same result.
func (t *Thread) sortFew(keys, values []Value, reverse bool) bool {
	const maxFew = 20
	if !FastPaths || len(keys) > maxFew {
		return false
	}
	var order [maxFew]uint8
	for next := 1; next < len(keys); next++ {
		at, key := next, keys[next]
		for ; at > 0; at-- {
			a, b := key, keys[order[at-1]]
			if reverse {
				a, b = b, a
			}
			less := a.Int64() < b.Int64()
			if !a.IsInt() || !b.IsInt() {
				var sure bool
				if less, sure = t.plainlyLess(a, b); !sure {
					return false
				}
			}
			if !less {
				break
			}
			order[at] = order[at-1]
		}
		order[at] = uint8(next)
		t.Spend(2 + next - at)
	}
	if values == nil {
		values = keys
	}
	var before [maxFew]Value
	CopyFew(before[:], values)
	for i := range values {
		values[i] = before[order[i]]
	}
	return true
}

// plainlyLess returns a < b for two short strs, two floats that are numbers, or two plain sequences.
func (t *Thread) plainlyLess(a, b Value) (less, sure bool) {
	switch kind := a.p.kind; {
	case kind != b.p.kind:
	case kind == KindStr:
		x, y := a.shortStr(), b.ExactStr()
		if x != nil && x.length > 0 && y.length > 0 && x.text[0] != y.text[0] {
			return x.text[0] < y.text[0], true
		}
		return x != nil && x.text < y.text, x != nil
	case kind == KindFloat:
		return a.Float() < b.Float(), !math.IsNaN(a.Float()) && !math.IsNaN(b.Float())
	case isSequence(a):
		order, ok := t.orderPlainly(a, b, 1)
		return order < 0, ok
	}
	return false, false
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
