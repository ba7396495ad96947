package collections

import (
	"cmp"
	"math"

	"github.com/capy/capy/vm/internal/builtins"
	"github.com/capy/capy/vm/internal/modules/heapq"
	"github.com/capy/capy/vm/internal/object"
)

var (
	nameMostCommon = object.Intern("most_common")
	nameSetItem    = object.Intern("__setitem__")
	zero           = object.Int(0)

	countOf = object.SharedFunction("count", "item, /", func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		if pair := a[0].ExactTuple(); pair != nil && pair.Len() == 2 {
			return pair.At(1), nil
		}
		return t.GetItem(a[0], object.Int(1))
	})
)

type counterClass struct{}

func (counterClass) Define(b *object.TypeBuilder) {
	b.PlainItems()
	const updating = "def iterable=, /, **kwds"
	b.WrittenInPython()
	b.Init(updating, counterInit)
	b.Shortcut(func(t *object.Thread, class object.Value, a []object.Value) (object.Value, error) {
		made := t.Hold(t.Wrap(class.AsType(), t.AllocDict(firstKeys).Value()))
		if a[0].IsAbsent() {
			return made, nil
		}
		return made, counterAdd(t, made, a[0])
	})
	b.Method("update", updating, counterUpdater(counterAdd))
	b.Method("subtract", updating, counterUpdater(counterSubtract))
	b.Method("most_common", "def n=", counterMostCommon)
	b.Method("elements", "def ", counterElements)
	b.Method("total", "def ", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		return builtins.Sum(t, t.NewDictView(self, object.DictValues), zero)
	})
	b.Method("copy", "def ", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		return like(t, self, self)
	})
	b.Method("__missing__", "def key", func(*object.Thread, object.Value, []object.Value) (object.Value, error) { return zero, nil })
	b.ClassMethod("fromkeys", "def iterable, v=", func(t *object.Thread, _ object.Value, _ []object.Value) (object.Value, error) {
		return object.Nil, t.Errorf(object.NotImplementedError, "Counter.fromkeys() is undefined.  Use Counter(iterable) instead.")
	})
	method(b, "__reduce__", func(t *object.Thread, self object.Value) (object.Value, error) {
		counts, err := self.AsDict().Copy(t)
		return t.NewTuple(self.Type().Value(), t.NewTuple(counts.Value())), err
	})
	b.Repr, b.Compare = counterRepr, counterCompare
	b.DelItem = func(t *object.Thread, self, key object.Value) error {
		_, err := self.AsDict().Delete(t, key)
		return err
	}
	defineCounterArithmetic(b)
}

func counterInit(t *object.Thread, self object.Value, a []object.Value) (err error) {
	if self.Type() == CounterType {
		_, err = counterUpdater(counterAdd)(t, self, a)
		return err
	}
	update, err := t.GetAttr(self, nameUpdate)
	if err == nil {
		_, err = t.CallKeywords(update, []object.Value{a[0].Or(object.None)}, a[1].ExactDict())
	}
	return err
}

func counterUpdater(update func(t *object.Thread, self, source object.Value) error) object.Func {
	return func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		for _, source := range a {
			if source.IsAbsent() {
				continue
			}
			if err := update(t, self, source); err != nil {
				return object.Nil, err
			}
		}
		return object.None, nil
	}
}

// adjust stores change(self.get(key, 0)) under key.
func adjust(t *object.Thread, self, key object.Value, change func(count object.Value) (object.Value, error)) error {
	var count object.Value
	var err error
	if self.Type() == CounterType {
		count, err = self.AsDict().Get(t, key)
	} else {
		count, err = t.CallMethod(self, nameGet, key, zero)
	}
	if err == nil {
		count, err = change(count.Or(zero))
	}
	if err != nil {
		return err
	}
	return t.SetItem(self, key, count)
}

func counterAdd(t *object.Thread, self, source object.Value) error {
	if !source.Type().Has(object.Mapping) {
		return countElements(t, self, source)
	}
	if self.AsDict().Len() == 0 {
		return self.AsDict().Update(t, source)
	}
	return eachItem(t, source, func(key, more object.Value) error {
		return adjust(t, self, key, func(count object.Value) (object.Value, error) { return t.Binary(object.OpAdd, more, count) })
	})
}

func countElements(t *object.Thread, self, elements object.Value) error {
	class, d := self.Type(), self.AsDict()
	isPlain := class == CounterType ||
		class.Lookup(nameGet) == object.DictType.Lookup(nameGet) && class.Lookup(nameSetItem) == object.DictType.Lookup(nameSetItem)
	increment := func(count object.Value) (object.Value, error) { return t.Binary(object.OpAdd, count, object.Int(1)) }
	return t.Iterate(elements, func(key object.Value) error {
		if isPlain {
			count, err := d.Place(t, key, zero)
			if object.Catch(err, object.TypeError) != nil {
				// CPython gives the plain complaint of hash here.
				_, unhashable := t.Hash(key)
				return cmp.Or(unhashable, err)
			} else if err != nil {
				return err
			}
			if count.IsInt() && count.Int64() < math.MaxInt64 {
				count.SetInt64(count.Int64() + 1)
				return nil
			}
		}
		return adjust(t, self, key, increment)
	})
}

func counterSubtract(t *object.Thread, self, source object.Value) error {
	subtract := func(key, less object.Value) error {
		return adjust(t, self, key, func(count object.Value) (object.Value, error) { return t.Binary(object.OpSub, count, less) })
	}
	if source.Type().Has(object.Mapping) {
		return eachItem(t, source, subtract)
	}
	return t.Iterate(source, func(key object.Value) error { return subtract(key, object.Int(1)) })
}

func counterMostCommon(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
	items, err := t.CallMethod(self, nameItems)
	if err != nil {
		return object.Nil, err
	}
	if !a[0].IsAbsent() {
		return heapq.Select(t, a[0], t.Hold(items), countOf.Value(), true)
	}
	list, err := t.Collect(items)
	if err != nil {
		return object.Nil, err
	}
	return list.Value(), list.Sort(t, countOf.Value(), true)
}

func counterRepr(t *object.Thread, self object.Value) (object.Value, error) {
	name, shown := self.Type().Name(), self.AsDict()
	if shown.Len() == 0 {
		return t.NewStr(name + "()"), nil
	}
	ranked, err := t.CallMethod(self, nameMostCommon)
	if err == nil {
		shown = t.NewDict()
		err = shown.Update(t, t.Hold(ranked))
	} else if object.Catch(err, object.TypeError) != nil {
		err = nil // counts that have no order are shown as they are
	}
	if err != nil {
		return object.Nil, err
	}
	return t.ReprDict(self, shown, name+"({", "})", name+"({...})")
}

var elementsType = object.NewIteratorType("itertools.chain")

// elements repeats each key as often as it is counted.
type elements struct {
	object.Header
	items, key object.Value
	left       int
}

func counterElements(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
	items, err := t.CallMethod(self, nameItems)
	if err == nil {
		items, err = t.Iter(items)
	}
	return t.New(&elements{items: items}), err
}

func (*elements) Type() *object.Type { return elementsType }

func (e *elements) Next(t *object.Thread) (object.Value, error) {
	for e.left <= 0 {
		item, err := t.Next(e.items)
		if item.IsNil() {
			return object.Nil, err
		}
		pair, err := t.Unpack(item, 2)
		if err != nil {
			return object.Nil, err
		}
		e.key = pair[0]
		if e.left, err = t.ToInt(pair[1]); err != nil {
			return object.Nil, err
		}
	}
	e.left--
	return e.key, nil
}
