package itertools

import (
	"slices"

	"github.com/capy/capy/vm/internal/algo/checked"
	"github.com/capy/capy/vm/internal/object"
)

const indexSize = 8

// chooser gives tuples of items picked by index. kept is the tuple to pick from
// or, for a product, a tuple of those.
type chooser struct {
	base
	// The first width of indices are the present choice.
	indices []int
	width   int
	// advance moves on to the next choice, and reports whether there is one.
	advance                  func(c *chooser) bool
	isProduct, started, done bool
}

func (c *chooser) Walk(w *object.Walker) {
	w.Fields()
	w.Bytes(len(c.indices) * indexSize)
}

// ReportsAll makes it an [object.Accountable].
func (*chooser) ReportsAll() bool { return true }

// allocate makes count indices, each stride more than the one before.
func (c *chooser) allocate(t *object.Thread, count, stride int) error {
	if c.done {
		return nil
	}
	if err := t.Reserve(checked.Size(count, indexSize)); err != nil {
		return err
	}
	c.indices = make([]int, count)
	for i := range c.indices {
		c.indices[i] = i * stride
	}
	return nil
}

func (c *chooser) pool() []object.Value { return c.kept.ExactTuple().Items() }

func (c *chooser) Next(t *object.Thread) (object.Value, error) {
	if c.done = c.done || c.started && !c.advance(c); c.done {
		return object.Nil, nil
	}
	c.started = true
	if err := t.Tick(len(c.indices)); err != nil {
		return object.Nil, err
	}
	var few [8]object.Value
	if c.width <= len(few) {
		c.pick(few[:])
		return t.TupleOf(few[:c.width]), nil
	}
	tuple := t.AllocTuple(c.width)
	c.pick(tuple.Items())
	return tuple.Value(), nil
}

func (c *chooser) pick(items []object.Value) {
	pool := c.pool()
	for i, index := range c.indices[:c.width] {
		if c.isProduct {
			items[i] = pool[i].ExactTuple().At(index)
		} else {
			items[i] = pool[index]
		}
	}
}

func newChooser(t *object.Thread, iterable object.Value, width int, advance func(*chooser) bool) (*chooser, error) {
	pool, err := t.ToTuple(iterable)
	if err == nil && width < 0 {
		err = t.ValueErrorf("r must be non-negative")
	}
	return &chooser{base: base{kept: pool}, width: width, advance: advance}, err
}

// leastGap returns the least difference between the indices of a combination.
func leastGap(withReplacement bool) int {
	if withReplacement {
		return 0
	}
	return 1
}

func combinationStep(withReplacement bool) func(*chooser) bool {
	stride := leastGap(withReplacement)
	return func(c *chooser) bool { return nextCombination(c.indices, len(c.pool()), stride) }
}

func newCombinations(withReplacement bool) constructor {
	stride, advance := leastGap(withReplacement), combinationStep(withReplacement)
	return func(t *object.Thread, a []object.Value) (iterator, error) {
		width, err := t.ToInt(a[1])
		if err != nil {
			return nil, err
		}
		c, err := newChooser(t, a[0], width, advance)
		if err != nil {
			return nil, err
		}
		c.done = width > 0 && (width-1)*stride >= len(c.pool())
		return c, c.allocate(t, width, stride)
	}
}

// nextCombination steps indices that rise by at least stride and stay below n.
func nextCombination(indices []int, n, stride int) bool {
	at, highest := len(indices)-1, n-1
	for ; at >= 0 && indices[at] == highest; at-- {
		highest -= stride
	}
	if at < 0 {
		return false
	}
	indices[at]++
	for at++; at < len(indices); at++ {
		indices[at] = indices[at-1] + stride
	}
	return true
}

func newPermutations(t *object.Thread, a []object.Value) (iterator, error) {
	pool, err := t.ToTuple(a[0])
	if err != nil {
		return nil, err
	}
	n := pool.ExactTuple().Len()
	width := n
	if !a[1].IsAbsent() {
		if !a[1].IsInteger() {
			return nil, t.TypeErrorf("Expected int as r")
		}
		if width, err = t.ToInt(a[1]); err != nil {
			return nil, err
		}
	}
	c, err := newChooser(t, pool, width, nextPermutation)
	if err != nil {
		return nil, err
	}
	c.done = width > n
	return c, c.allocate(t, n, 1)
}

// nextPermutation steps the first width indices in lexicographic order. The
// unused ones after them are always ascending.
func nextPermutation(c *chooser) bool {
	indices, at := c.indices, c.width-1
	if at < 0 {
		return false
	}
	if larger, _ := slices.BinarySearch(indices[c.width:], indices[at]); c.width+larger < len(indices) {
		indices[at], indices[c.width+larger] = indices[c.width+larger], indices[at]
		return true
	}
	slices.Reverse(indices[c.width:])
	for at--; at >= 0 && indices[at] > indices[at+1]; {
		at--
	}
	if at < 0 {
		return false
	}
	slices.Reverse(indices[at+1:])
	larger := at + 1
	for indices[larger] < indices[at] {
		larger++
	}
	indices[at], indices[larger] = indices[larger], indices[at]
	return true
}

func newProduct(t *object.Thread, a []object.Value) (iterator, error) {
	repeat, err := t.ToIntOr(a[0], 1)
	switch {
	case err != nil:
		return nil, err
	case repeat < 0:
		return nil, t.ValueErrorf("repeat argument cannot be negative")
	case repeat == 0:
		a = a[:1]
	}
	c := &chooser{advance: nextProduct, isProduct: true}
	pools := t.NewTuple(a[1:]...)
	for i, iterable := range a[1:] {
		pool, err := t.ToTuple(iterable)
		if err != nil {
			return nil, err
		}
		pools.ExactTuple().Items()[i] = pool
		c.done = c.done || pool.ExactTuple().Len() == 0
	}
	if c.kept, err = t.Binary(object.OpMul, pools, object.Int(repeat)); err != nil {
		return nil, err
	}
	c.width = t.Hold(c.kept).ExactTuple().Len()
	return c, c.allocate(t, c.width, 0)
}

func nextProduct(c *chooser) bool {
	pools := c.pool()
	for at := c.width - 1; at >= 0; at-- {
		if c.indices[at]++; c.indices[at] < pools[at].ExactTuple().Len() {
			return true
		}
		c.indices[at] = 0
	}
	return false
}
