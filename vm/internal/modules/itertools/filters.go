package itertools

import (
	"math"

	"github.com/capy/capy/vm/internal/builtins"
	"github.com/capy/capy/vm/internal/object"
)

// applier is an iterator made of a function and an iterable.
type applier struct {
	base
	step func(it *base, t *object.Thread) (object.Value, error)
}

func withFunction(step func(it *base, t *object.Thread) (object.Value, error)) constructor {
	return func(t *object.Thread, a []object.Value) (iterator, error) {
		b, err := reading(t, a[1])
		b.fn = a[0]
		return &applier{b, step}, err
	}
}

func (it *applier) Next(t *object.Thread) (object.Value, error) { return it.step(&it.base, t) }

// ReportsAll makes it an [object.Accountable].
func (*applier) ReportsAll() bool { return true }

// test returns the next item, and the truth of fn for it.
func (b *base) test(t *object.Thread, fn object.Value) (object.Value, bool, error) {
	item, err := b.pull(t)
	if item.IsNil() {
		return object.Nil, false, err
	}
	verdict, err := t.Call(fn, item)
	if err != nil {
		return object.Nil, false, err
	}
	passes, err := t.Truth(verdict)
	if err != nil {
		return object.Nil, false, err
	}
	return item, passes, nil
}

func dropWhile(it *base, t *object.Thread) (object.Value, error) {
	for !it.fn.IsNil() {
		item, passes, err := it.test(t, it.fn)
		if !passes {
			if !item.IsNil() {
				it.fn = object.Nil
			}
			return item, err
		}
	}
	return it.pull(t)
}

func takeWhile(it *base, t *object.Thread) (object.Value, error) {
	item, passes, err := it.test(t, it.fn)
	if !passes && !item.IsNil() {
		it.source = object.Nil
		return object.Nil, nil
	}
	return item, err
}

func filterFalse(it *base, t *object.Thread) (object.Value, error) {
	return builtins.NextWhere(t, it.source, it.fn, false)
}

func starMap(it *base, t *object.Thread) (object.Value, error) {
	item, err := it.pull(t)
	if item.IsNil() {
		return object.Nil, err
	}
	defer t.Release(t.Mark())
	args, err := t.Items(item)
	if err != nil {
		return object.Nil, err
	}
	return t.Call(it.fn, args...)
}

// compressor keeps the iterator of its selectors in kept.
type compressor struct{ base }

func newCompressor(t *object.Thread, a []object.Value) (iterator, error) {
	b, err := reading(t, a[0])
	if err == nil {
		b.kept, err = t.Iter(a[1])
	}
	return &compressor{b}, err
}

func (c *compressor) Next(t *object.Thread) (object.Value, error) {
	for {
		item, err := c.pull(t)
		if item.IsNil() {
			return object.Nil, err
		}
		selector, err := t.Next(c.kept)
		if selector.IsNil() {
			return object.Nil, err
		}
		if selected, err := t.Truth(selector); err != nil {
			return object.Nil, err
		} else if selected {
			return item, nil
		}
	}
}

type slicer struct {
	base
	// taken counts what was read, and wanted is the position of the next item to give.
	taken, wanted, stop, step int
}

// sliceArgument returns an argument of islice, or a negative number for a bad one.
func sliceArgument(t *object.Thread, v object.Value, fallback int) (int, error) {
	if v.IsAbsent() {
		return fallback, nil
	}
	n, err := t.ToInt(v)
	if object.Catch(err, object.ExceptionType) != nil {
		return -1, nil
	}
	return n, err
}

func newSlicer(t *object.Thread, a []object.Value) (_ iterator, err error) {
	args, numbers := [...]object.Value{a[1], a[2], a[3]}, [...]int{0, math.MaxInt, 1}
	if a[2].IsNil() {
		args[0], args[1] = object.Nil, a[1]
	}
	for i, arg := range args {
		if numbers[i], err = sliceArgument(t, arg, numbers[i]); err != nil {
			return nil, err
		}
	}
	s := &slicer{wanted: numbers[0], stop: numbers[1], step: numbers[2]}
	switch {
	case s.stop == -1:
		return nil, t.ValueErrorf("Stop argument for islice() must be None or an integer: 0 <= x <= sys.maxsize.")
	case s.wanted < 0 || s.stop < 0:
		return nil, t.ValueErrorf("Indices for islice() must be None or an integer: 0 <= x <= sys.maxsize.")
	case s.step < 1:
		return nil, t.ValueErrorf("Step for islice() must be a positive integer or None.")
	}
	s.base, err = reading(t, a[0])
	return s, err
}

func (s *slicer) Next(t *object.Thread) (object.Value, error) {
	for ; s.taken < s.wanted; s.taken++ {
		if item, err := s.pullOrDrop(t); item.IsNil() {
			return object.Nil, err
		}
	}
	if s.taken >= s.stop {
		s.source = object.Nil
		return object.Nil, nil
	}
	s.taken++
	s.wanted += min(s.step, s.stop-s.wanted)
	return s.pullOrDrop(t)
}

// accumulator keeps the total so far in kept.
type accumulator struct {
	base
	initialIsDue bool
}

func newAccumulator(t *object.Thread, a []object.Value) (iterator, error) {
	b, err := reading(t, a[0])
	if b.fn = a[1]; !a[2].IsAbsent() {
		b.kept = a[2]
	}
	return &accumulator{b, !a[2].IsAbsent()}, err
}

func (it *accumulator) Next(t *object.Thread) (object.Value, error) {
	if it.initialIsDue {
		it.initialIsDue = false
		return it.kept, nil
	}
	total, err := it.pull(t)
	switch {
	case total.IsNil():
		return object.Nil, err
	case it.kept.IsNil():
	case it.fn.IsAbsent():
		total, err = t.Binary(object.OpAdd, it.kept, total)
	default:
		total, err = t.Call(it.fn, it.kept, total)
	}
	if err != nil {
		return object.Nil, err
	}
	it.kept = total
	return total, nil
}

// chain reads iterables from its source, and keeps the iterator of the current one in kept.
type chain struct{ base }

func newChain(t *object.Thread, a []object.Value) (iterator, error) {
	b, err := reading(t, t.NewTuple(a...))
	return &chain{b}, err
}

func defineChain(b *object.TypeBuilder) {
	own := b.Class()
	b.Generic()
	b.ClassMethod("from_iterable", "iterable, /", func(t *object.Thread, class object.Value, a []object.Value) (object.Value, error) {
		b, err := reading(t, a[0])
		b.class = own
		return t.Wrap(class.AsType(), t.New(&chain{b})), err
	})
}

func (c *chain) Next(t *object.Thread) (object.Value, error) {
	for {
		if !c.kept.IsNil() {
			if item, err := t.Next(c.kept); !item.IsNil() || err != nil {
				return item, err
			}
			c.kept = object.Nil
		}
		iterable, err := c.pullOrDrop(t)
		if iterable.IsNil() {
			return object.Nil, err
		}
		current, err := t.Iter(iterable)
		if err != nil {
			c.source = object.Nil
			return object.Nil, err
		}
		c.kept = current
	}
}
