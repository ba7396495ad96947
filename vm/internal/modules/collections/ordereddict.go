package collections

import (
	"math"

	"github.com/capy/capy/vm/internal/object"
)

// An OrderedDict is a plain dict, which keeps its order already. Unlike dict's,
// its methods go through a subclass's __setitem__.
type orderedDictClass struct{}

var (
	orderedViewTypes = [...]*object.Type{
		object.NewType("odict_keys", orderedViewClass{}, object.DictKeysType),
		object.NewType("odict_values", orderedViewClass{}, object.DictValuesType),
		object.NewType("odict_items", orderedViewClass{}, object.DictItemsType),
	}
	orderedIteratorType = object.NewIteratorType("odict_iterator")
)

func (orderedDictClass) Define(b *object.TypeBuilder) {
	b.Traits(object.HasDict)
	b.PlainItems()
	b.Method("__init__", "*args, **kwargs", orderedUpdater("expected at most 1 argument, got %d"))
	b.Method("update", "*args, **kwargs", orderedUpdater("update() takes at most 1 positional argument (%d given)"))
	b.ClassMethod("fromkeys", "iterable, value=", object.DictFromKeys)
	b.Method("move_to_end", "key, last=", orderedMoveToEnd)
	b.Method("popitem", "last=", orderedPopItem)
	b.Method("setdefault", "key, default=", orderedSetDefault)
	b.Method("pop", "key, default=", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		value, err := self.AsDict().Delete(t, a[0])
		if value = value.Or(a[1]); value.IsNil() && err == nil {
			err = t.MissingKey(self, a[0])
		}
		return value, err
	})
	method(b, "copy", func(t *object.Thread, self object.Value) (object.Value, error) {
		copied, err := like(t, self)
		if err != nil {
			return object.Nil, err
		}
		return copied, updateBySetItem(t, copied, self)
	})
	method(b, "__reduce__", func(t *object.Thread, self object.Value) (object.Value, error) {
		return reduceWithItems(t, self, object.EmptyTuple)
	})
	for part, name := range []string{"keys", "values", "items"} {
		method(b, name, func(t *object.Thread, self object.Value) (object.Value, error) {
			return t.Wrap(orderedViewTypes[part], t.NewDictView(self, object.DictPart(part))), nil
		})
	}
	defineOrderedIteration(b, func(self object.Value) (*object.Dict, object.DictPart) { return self.AsDict(), object.DictKeys })
	b.Repr, b.Compare = orderedRepr, orderedCompare
	b.Binary(object.OpOr, orderedUnion)
	b.InPlace[object.OpOr] = func(t *object.Thread, self, other object.Value) (object.Value, error) {
		return self, updateBySetItem(t, self, other)
	}
}

func orderedUpdater(tooMany string) object.Func {
	return func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		if len(a) > 2 {
			return object.Nil, t.TypeErrorf(tooMany, len(a)-1)
		}
		for i := len(a) - 1; i >= 0; i-- {
			if a[i].IsNil() {
				continue
			}
			if err := updateBySetItem(t, self, a[i]); err != nil {
				return object.Nil, err
			}
		}
		return object.None, nil
	}
}

// updateBySetItem assigns each entry of a mapping, or each of an iterable's pairs.
func updateBySetItem(t *object.Thread, self, source object.Value) error {
	if self.Type() == OrderedDictType && (source.Kind() == object.KindDict || source.Type() == OrderedDictType) {
		return self.AsDict().Merge(t, source.AsDict())
	}
	store := func(key, value object.Value) error { return t.SetItem(self, key, value) }
	keys, err := t.FindAttr(source, nameKeys)
	if err != nil {
		return err
	}
	if keys.IsNil() {
		return t.Iterate(source, func(item object.Value) error { return storePair(t, item, store) })
	}
	if keys, err = t.Call(keys); err != nil {
		return err
	}
	// A subclass's __getitem__ may reorder the source, so the keys are taken first.
	listed, err := t.Collect(keys)
	if err != nil {
		return err
	}
	return t.Iterate(listed.Value(), func(key object.Value) error {
		value, err := t.GetItem(source, key)
		if err != nil {
			return err
		}
		return store(key, value)
	})
}

func storePair(t *object.Thread, item object.Value, store func(key, value object.Value) error) (err error) {
	pair, isPlain := item.ExactItems()
	if !item.IsIterable() {
		return t.TypeErrorf("'%s' object is not iterable", item.TypeName())
	} else if !isPlain {
		pair, err = t.TakeForUnpacking(item, 3)
	}
	switch {
	case err != nil:
		return err
	case len(pair) == 0:
		return t.ValueErrorf("need more than 0 values to unpack")
	case len(pair) == 1:
		return t.ValueErrorf("need more than 1 value to unpack")
	case len(pair) > 2:
		return t.ValueErrorf("too many values to unpack (expected 2)")
	}
	return store(pair[0], pair[1])
}

func orderedMoveToEnd(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
	last, err := t.Flag(a[1], true)
	if err != nil {
		return object.Nil, err
	}
	d := self.AsDict()
	switch at, err := d.Find(t, a[0]); {
	case err != nil:
		return object.Nil, err
	case at < 0:
		return object.Nil, t.MissingKey(self, a[0])
	case last:
		return object.None, d.MoveToBack(t, at)
	default:
		return object.None, d.MoveToFront(t, at)
	}
}

func orderedPopItem(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
	last, err := t.Flag(a[0], true)
	if err != nil {
		return object.Nil, err
	}
	d := self.AsDict()
	at := d.NextAt(0)
	if at < 0 {
		return object.Nil, t.Errorf(object.KeyError, "dictionary is empty")
	}
	if last {
		at = d.PreviousAt(math.MaxInt)
	}
	key, _ := d.EntryAt(at)
	return t.NewPair(key, d.DeleteAt(at)), nil
}

func orderedSetDefault(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
	if found, err := t.Contains(self, a[0]); err != nil {
		return object.Nil, err
	} else if found {
		return t.GetItem(self, a[0])
	}
	value := a[1].Or(object.None)
	return value, t.SetItem(self, a[0], value)
}

func orderedRepr(t *object.Thread, self object.Value) (object.Value, error) {
	name := self.Type().Name()
	if self.AsDict().Len() == 0 {
		return t.NewStr(name + "()"), nil
	}
	return t.ReprDict(self, self.AsDict(), name+"({", "})", "...")
}

func orderedCompare(t *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
	if other.AsDict() == nil || op != object.OpEq && op != object.OpNe {
		return object.NotImplemented, nil
	}
	left, right := self.AsDict(), other.AsDict()
	equal, err := left.Equal(t, right)
	if equal && err == nil && other.Is(OrderedDictType) {
		equal, err = sameOrder(t, left, right)
	}
	return object.Bool(equal == (op == object.OpEq)), err
}

func sameOrder(t *object.Thread, left, right *object.Dict) (bool, error) {
	at, versions := -1, [...]uint32{left.Version(), right.Version()}
	for key := range left.All() {
		previous := at
		if at = right.NextAt(at + 1); at < 0 {
			return false, nil
		}
		other, _ := right.EntryAt(at)
		equal, err := t.Equal(key, other)
		if err == nil && versions != [...]uint32{left.Version(), right.Version()} {
			err = t.Errorf(object.RuntimeError, "OrderedDict mutated during iteration")
		}
		if !equal || err != nil {
			return false, err
		}
		if err := t.Tick(at - previous); err != nil {
			return false, err
		}
	}
	return true, nil
}

func orderedUnion(t *object.Thread, left, right object.Value) (object.Value, error) {
	if left.AsDict() == nil || right.AsDict() == nil {
		return object.NotImplemented, nil
	}
	self := left
	if !left.Is(OrderedDictType) {
		self = right
	}
	merged, err := like(t, self, left)
	if err != nil {
		return object.Nil, err
	}
	return merged, updateBySetItem(t, merged, right)
}

type orderedViewClass struct{}

func (orderedViewClass) Define(b *object.TypeBuilder) {
	b.Traits(object.Final)
	defineOrderedIteration(b, func(self object.Value) (*object.Dict, object.DictPart) {
		view := object.Self[*object.DictView](self)
		return view.Owner.AsDict(), view.Part
	})
}

func defineOrderedIteration(b *object.TypeBuilder, shown func(self object.Value) (*object.Dict, object.DictPart)) {
	iterate := func(reverse bool) object.UnaryFunc {
		return func(t *object.Thread, self object.Value) (object.Value, error) {
			d, part := shown(self)
			t.Charge(48)
			it := &orderedIterator{inner: t.NewDictIterator(d, part, reverse), dict: d, left: d.Len(), version: d.Version()}
			return object.Ref(it), nil
		}
	}
	b.Iter = iterate(false)
	method(b, "__reversed__", iterate(true))
}

// orderedIterator is a dict's iterator that also objects to a change of order.
type orderedIterator struct {
	object.Header
	inner   *object.DictIterator
	dict    *object.Dict
	left    int
	version uint32
}

func (*orderedIterator) Type() *object.Type { return orderedIteratorType }

func (it *orderedIterator) Next(t *object.Thread) (object.Value, error) {
	if it.left == 0 {
		return object.Nil, nil
	}
	if it.dict.Version() != it.version {
		it.left = 0
		return object.Nil, t.Errorf(object.RuntimeError, "OrderedDict mutated during iteration")
	}
	it.left--
	return it.inner.Next(t)
}
