package itertools

import (
	"math"

	"github.com/capy/capy/vm/internal/object"
)

// counter keeps the next number in kept, and the step in fn.
type counter struct{ base }

func newCounter(t *object.Thread, a []object.Value) (iterator, error) {
	start, step := a[0].Or(object.Int(0)), a[1].Or(object.Int(1))
	for _, v := range []object.Value{start, step} {
		if slots := v.Type().Slots(); !v.HasIndex() && slots.Int == nil && slots.Float == nil && !v.Is(object.ComplexType) {
			return nil, t.TypeErrorf("a number is required")
		}
	}
	if n, isSmall := start.AsInt64(); isSmall && isOne(step) {
		start = object.Int64(n)
	}
	return &counter{base{kept: start, fn: step}}, nil
}

func isOne(v object.Value) bool {
	n, ok := v.AsInt64()
	return ok && n == 1
}

func (c *counter) Next(t *object.Thread) (object.Value, error) {
	current := c.kept
	if current.IsInt() && c.fn == object.Int(1) && current.Int64() < math.MaxInt64 {
		c.kept.SetInt64(current.Int64() + 1)
		return current, nil
	}
	next, err := t.Binary(object.OpAdd, current, c.fn)
	if err != nil {
		return object.Nil, err
	}
	c.kept = next
	return current, nil
}

func defineCounter(b *object.TypeBuilder) {
	b.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		c := object.Self[*counter](self)
		if isOne(c.fn) {
			return t.Sprintf("%s(%r)", self.Type().Name(), c.kept)
		}
		return t.Sprintf("%s(%r, %r)", self.Type().Name(), c.kept, c.fn)
	}
}

// cycler keeps a list of what its source gave in kept.
type cycler struct {
	base
	at int
}

func newCycler(t *object.Thread, a []object.Value) (iterator, error) {
	b, err := reading(t, a[0])
	b.kept = t.NewList().Value()
	return &cycler{base: b}, err
}

func (c *cycler) Next(t *object.Thread) (object.Value, error) {
	seen := c.kept.ExactList()
	item, err := c.pull(t)
	if !item.IsNil() {
		err = seen.Append(t, item)
	}
	if err != nil {
		return object.Nil, err
	}
	if !item.IsNil() {
		return item, nil
	}
	if c.source = object.Nil; len(seen.Items) == 0 {
		return object.Nil, nil
	}
	if c.at >= len(seen.Items) {
		c.at = 0
	}
	c.at++
	return seen.Items[c.at-1], nil
}

type repeater struct {
	base
	left int // or endless
}

const endless = -1

func newRepeater(t *object.Thread, a []object.Value) (iterator, error) {
	times, err := t.ToIntOr(a[1], endless)
	if !a[1].IsNil() {
		times = max(times, 0)
	}
	return &repeater{base{kept: a[0]}, times}, err
}

func (r *repeater) Next(*object.Thread) (object.Value, error) {
	if r.left == 0 {
		return object.Nil, nil
	}
	if r.left > 0 {
		r.left--
	}
	return r.kept, nil
}

// Remaining is zero when there is no end, which only means that nothing is set aside.
func (r *repeater) Remaining() int { return max(r.left, 0) }

func defineRepeater(b *object.TypeBuilder) {
	b.Repr = func(t *object.Thread, self object.Value) (object.Value, error) {
		r := object.Self[*repeater](self)
		if r.left == endless {
			return t.Sprintf("%s(%r)", self.Type().Name(), r.kept)
		}
		return t.Sprintf("%s(%r, %d)", self.Type().Name(), r.kept, r.left)
	}
	b.Method("__length_hint__", "", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		if left := object.Self[*repeater](self).left; left != endless {
			return object.Int(left), nil
		}
		return object.Nil, t.TypeErrorf("len() of unsized object")
	})
}
