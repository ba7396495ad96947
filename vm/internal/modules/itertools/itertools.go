// Package itertools is Python's itertools module.
package itertools

import "github.com/capy/capy/vm/internal/object"

// Module is itertools.
var Module = object.NewModule("itertools", define)

func define(b *object.ModuleBuilder) {
	for _, class := range []iteratorClass{
		{"accumulate", "iterable, func=, *, initial=", newAccumulator, nil},
		{"batched", "iterable, n, *, strict=", newBatcher, nil},
		{"chain", "*iterables, /", newChain, defineChain},
		{"combinations", "iterable, r", newCombinations(false), nil},
		{"combinations_with_replacement", "iterable, r", newCombinations(true), nil},
		{"compress", "data, selectors", newCompressor, nil},
		{"count", "start=, step=", newCounter, defineCounter},
		{"cycle", "iterable, /", newCycler, nil},
		{"dropwhile", "predicate, iterable, /", withFunction(dropWhile), nil},
		{"filterfalse", "function, iterable, /", withFunction(filterFalse), nil},
		{"groupby", "iterable, key=", newGrouping, nil},
		{"islice", "iterable, start, stop=, step=, /", newSlicer, nil},
		{"pairwise", "iterable, /", newPairer, nil},
		{"permutations", "iterable, r=", newPermutations, nil},
		{"product", "*iterables, repeat=", newProduct, nil},
		{"repeat", "object, times=", newRepeater, defineRepeater},
		{"starmap", "function, iterable, /", withFunction(starMap), nil},
		{"takewhile", "predicate, iterable, /", withFunction(takeWhile), nil},
		{"zip_longest", "*iterables, fillvalue=", newLongestZipper, nil},
	} {
		b.Types(object.NewType("itertools."+class.name, class))
	}
	b.Function("tee", "iterable, n=, /", tee)
}

// iterator is the Go object of one of the module's classes.
type iterator interface {
	object.Iterator
	setClass(class *object.Type)
}

type constructor = func(t *object.Thread, a []object.Value) (iterator, error)

type iteratorClass struct {
	name, signature string
	create          constructor
	// extend adds what the class has besides iteration. It may be nil.
	extend func(b *object.TypeBuilder)
}

func (c iteratorClass) Define(b *object.TypeBuilder) {
	class := b.Class()
	b.Iterator()
	b.New(c.signature, func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		it, err := c.create(t, a)
		if err != nil {
			return object.Nil, err
		}
		it.setClass(class)
		return t.New(it), nil
	})
	if c.extend != nil {
		c.extend(b)
	}
}

// base is the start of every iterator, with room for the values that most refer to.
type base struct {
	object.Header
	class *object.Type
	// source is the iterator that is read, fn is what is applied, and kept is
	// what is remembered from one step to the next. Any of them may be Nil.
	source, fn, kept object.Value
}

func (b *base) setClass(class *object.Type) { b.class = class }

func (b *base) Type() *object.Type { return b.class }

// reading returns a base whose source iterates over iterable.
func reading(t *object.Thread, iterable object.Value) (base, error) {
	source, err := t.Iter(iterable)
	return base{source: t.Hold(source)}, err
}

// pull returns the source's next item, or Nil if the source was dropped.
func (b *base) pull(t *object.Thread) (object.Value, error) {
	if b.source.IsNil() {
		return object.Nil, nil
	}
	return t.Next(b.source)
}

// pullOrDrop is pull that drops the source when it ends or fails.
func (b *base) pullOrDrop(t *object.Thread) (object.Value, error) {
	item, err := b.pull(t)
	if item.IsNil() {
		b.source = object.Nil
	}
	return item, err
}
