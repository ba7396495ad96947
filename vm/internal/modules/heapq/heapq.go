// Package heapq is Python's heapq module.
package heapq

import (
	"github.com/capy/capy/vm/internal/modules/internal/coro"
	"github.com/capy/capy/vm/internal/object"
)

// Module is heapq.
var Module = object.NewModule("heapq", define)

// heap is a list seen as a binary heap. Items only ever swap places, so the
// list is whole whenever a comparison looks at it or fails.
type heap struct {
	list  *object.List
	isMax bool
}

type heapFunc = func(h heap, t *object.Thread, item object.Value) (object.Value, error)

func define(b *object.ModuleBuilder) {
	for _, suffix := range []string{"", "_max"} {
		defineOperation(b, "heappush", suffix, true, heap.push)
		defineOperation(b, "heappop", suffix, false, heap.pop)
		defineOperation(b, "heapreplace", suffix, true, heap.replace)
		defineOperation(b, "heappushpop", suffix, true, heap.pushPop)
		defineOperation(b, "heapify", suffix, false, heap.heapify)
	}
	defineSifting(b)
	b.Function("merge", "def *iterables, key=, reverse=", coro.Generate("merge", merge)).Defers()
	b.Function("nsmallest", "def n, iterable, key=", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		return Select(t, a[0], a[1], a[2], false)
	})
	b.Function("nlargest", "def n, iterable, key=", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		return Select(t, a[0], a[1], a[2], true)
	})
}

func defineOperation(b *object.ModuleBuilder, name, suffix string, takesItem bool, operation heapFunc) {
	name += suffix
	signature, argument := "heap, /", "argument"
	if takesItem {
		signature, argument = "heap, item, /", "argument 1"
	}
	function := b.Function(name, signature, func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		list := a[0].AsList()
		if list == nil {
			return object.Nil, t.TypeErrorf("%s() %s must be list, not %s", name, argument, argumentTypeName(a[0]))
		}
		return operation(heap{list, suffix != ""}, t, a[len(a)-1])
	})
	if suffix != "" {
		b.Const("_"+name, function.Value()) // its name before Python 3.14
	}
}

func argumentTypeName(v object.Value) string {
	if v.IsNone() {
		return "None"
	}
	return v.TypeName()
}

// defineSifting adds the private functions that programs use to change a key in place.
func defineSifting(b *object.ModuleBuilder) {
	for _, suffix := range []string{"", "_max"} {
		b.Function("_siftdown"+suffix, "def heap, startpos, pos", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
			top, err := t.ToInt(a[1]) // first, because __index__ may shorten the list
			if err != nil {
				return object.Nil, err
			}
			h, at, err := heapAt(t, a[0], a[2], suffix != "")
			if err != nil {
				return object.Nil, err
			}
			return object.None, h.rise(t, max(top, 0), at)
		})
		b.Function("_siftup"+suffix, "def heap, pos", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
			h, at, err := heapAt(t, a[0], a[1], suffix != "")
			if err != nil {
				return object.Nil, err
			}
			return object.None, h.sink(t, at)
		})
	}
}

func heapAt(t *object.Thread, list, position object.Value, isMax bool) (heap, int, error) {
	at, err := t.ToInt(position)
	switch {
	case err != nil:
	case list.AsList() == nil:
		err = t.TypeErrorf("heap argument must be a list")
	case at < 0 || at >= len(list.AsList().Items):
		err = t.Errorf(object.IndexError, "list index out of range")
	}
	return heap{list.AsList(), isMax}, at, err
}

// precedes reports whether a belongs above b. The list is as long afterwards as before.
func (h heap) precedes(t *object.Thread, a, b object.Value) (bool, error) {
	if h.isMax {
		a, b = b, a
	}
	// Most heaps hold numbers, or tuples that a leading number nearly always decides.
	x, y := a, b
	if left, right := a.ExactTuple(), b.ExactTuple(); left != nil && right != nil && left.Len() > 0 && right.Len() > 0 {
		x, y = left.At(0), right.At(0)
	}
	if x.IsInt() && y.IsInt() && x != y {
		return x.Int64() < y.Int64(), nil
	}
	if x.IsFloat() && y.IsFloat() && (x.Float() < y.Float() || x.Float() > y.Float()) {
		return x.Float() < y.Float(), nil
	}
	size := len(h.list.Items)
	less, err := t.Less(a, b)
	if err == nil && len(h.list.Items) != size {
		err = t.Errorf(object.RuntimeError, "list changed size during iteration")
	}
	return less, err
}

// rise moves the item at a position up towards top.
func (h heap) rise(t *object.Thread, top, at int) error {
	for at > top {
		parent := (at - 1) >> 1
		if above, err := h.precedes(t, h.list.Items[at], h.list.Items[parent]); !above || err != nil {
			return err
		}
		items := h.list.Items
		items[at], items[parent] = items[parent], items[at]
		at = parent
		t.Spend(2)
	}
	return nil
}

// sink moves the item at top down to a leaf and lets it rise again. That takes
// fewer comparisons than stopping on the way, and leaves the list as CPython does.
func (h heap) sink(t *object.Thread, top int) error {
	at := top
	for child := 2*at + 1; child < len(h.list.Items); at, child = child, 2*child+1 {
		if child+1 < len(h.list.Items) {
			if left, err := h.precedes(t, h.list.Items[child], h.list.Items[child+1]); err != nil {
				return err
			} else if !left {
				child++
			}
		}
		items := h.list.Items
		items[at], items[child] = items[child], items[at]
		t.Spend(2)
	}
	return h.rise(t, top, at)
}

func (h heap) push(t *object.Thread, item object.Value) (object.Value, error) {
	if err := h.list.Append(t, item); err != nil {
		return object.Nil, err
	}
	return object.None, h.rise(t, 0, len(h.list.Items)-1)
}

func (h heap) pop(t *object.Thread, _ object.Value) (object.Value, error) {
	last := len(h.list.Items) - 1
	if last < 0 {
		return object.Nil, emptyError(t)
	}
	item := h.list.Items[last]
	if h.list.Truncate(t, last); last == 0 {
		return item, nil
	}
	return h.replace(t, item)
}

func emptyError(t *object.Thread) error { return t.Errorf(object.IndexError, "index out of range") }

func (h heap) replace(t *object.Thread, item object.Value) (object.Value, error) {
	if len(h.list.Items) == 0 {
		return object.Nil, emptyError(t)
	}
	top := h.list.Items[0]
	h.list.Items[0] = item
	return top, h.sink(t, 0)
}

func (h heap) pushPop(t *object.Thread, item object.Value) (object.Value, error) {
	if len(h.list.Items) == 0 {
		return item, nil
	}
	lesser, greater := h.list.Items[0], item
	if h.isMax {
		lesser, greater = greater, lesser
	}
	if replaces, err := t.Less(lesser, greater); !replaces || err != nil {
		return item, err
	}
	return h.replace(t, item)
}

func (h heap) heapify(t *object.Thread, _ object.Value) (object.Value, error) {
	for at := len(h.list.Items)/2 - 1; at >= 0; at-- {
		if err := h.sink(t, at); err != nil {
			return object.Nil, err
		}
		if err := t.Tick(2); err != nil {
			return object.Nil, err
		}
	}
	return object.None, nil
}
