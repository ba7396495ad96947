package object

import (
	"cmp"
	"fmt"
)

var dictNameMissing = Intern("__missing__")

type dictClass struct{}

func (dictClass) Define(b *TypeBuilder) {
	b.Traits(Mapping | MatchSelf)
	b.Generic()
	b.New(AnyArguments, func(t *Thread, _ Value, _ []Value) (Value, error) { return t.AllocDict(0).Value(), nil })
	b.RawMethod("__init__", dictUpdater("dict"))
	b.class.shortcut = func(t *Thread, _ Value, a []Value) (Value, error) {
		if a[0].IsNil() {
			return t.NewDict().Value(), nil
		}
		return t.dictFrom(a[0], 1)
	}
	b.RawMethod("update", dictUpdater("update"))
	b.ClassMethod("fromkeys", "iterable, value=, /", DictFromKeys)
	defineDictOperators(b)
	defineDictViews(b)
	b.Method("get", "key, default=, /", func(t *Thread, self Value, a []Value) (Value, error) {
		value, err := self.AsDict().Get(t, a[0])
		return value.Or(a[1]).Or(None), err
	}).Quick = quickDictGet
	b.Method("setdefault", "key, default=, /", func(t *Thread, self Value, a []Value) (Value, error) {
		value, err := self.AsDict().Place(t, a[0], a[1].Or(None))
		if err != nil {
			return Nil, err
		}
		return *value, nil
	}).Quick = quickDictSetDefault
	b.Method("pop", "key, default=, /", dictPop)
	b.Method("popitem", "", func(t *Thread, self Value, _ []Value) (Value, error) {
		d := self.AsDict()
		if d.live == 0 {
			return Nil, t.Errorf(KeyError, "popitem(): dictionary is empty")
		}
		last := len(d.entries) - 1
		key, place := d.entries[last].key, d.placeOfEntry(last)
		value := d.DeleteAt(last)
		if d.layout != nil {
			d.layout.end = int32(place) // the next key takes it, though it counts as wasted
		}
		return t.NewPair(key, value), nil
	})
	b.Method("clear", "", func(_ *Thread, self Value, _ []Value) (Value, error) {
		self.AsDict().Clear()
		return None, nil
	})
	b.Method("copy", "", func(t *Thread, self Value, _ []Value) (Value, error) { return t.copyOfDict(self, 1) })
}

// dictFrom returns dict(source), held, with room for more keys if it is small. source may be Nil.
func (t *Thread) dictFrom(source Value, more int) (Value, error) {
	room := maxScanned / 2
	if other := source.ExactDict(); other != nil {
		room = other.RoomForCopy(more)
	} else if source.IsNil() {
		return t.Hold(t.AllocDict(min(more, maxScanned)).Value()), nil
	}
	d := t.AllocDict(room)
	return t.Hold(d.Value()), d.Update(t, source)
}

// copyOfDict is dictFrom for the copy method, which may keep the gaps of deleted keys.
func (t *Thread) copyOfDict(source Value, more int) (Value, error) {
	if !t.iteratesAsDict(source) {
		return t.dictFrom(source, more)
	}
	copied, err := source.AsDict().copyWithRoom(t, more)
	return copied.Value(), err
}

// constructDict is dict(...) for at most one positional argument.
func (t *Thread) constructDict(args []Value, keywords []*Str) (Value, error) {
	var source Value
	if len(args) > len(keywords) {
		source, args = args[0], args[1:]
	}
	made, err := t.dictFrom(source, len(keywords))
	if err != nil {
		return Nil, err
	}
	return made, made.ExactDict().setKeywords(t, keywords, args)
}

func (d *Dict) setKeywords(t *Thread, keywords []*Str, values []Value) (err error) {
	for i := 0; i < len(keywords) && err == nil; i++ {
		if err = d.Set(t, keywords[i].Value(), values[i]); err == nil {
			err = t.Tick(4)
		}
	}
	return err
}

func defineDictOperators(b *TypeBuilder) {
	b.GetItem, b.Compare = dictGetItem, dictCompare
	b.Repr = func(t *Thread, self Value) (Value, error) { return t.ReprDict(self, self.AsDict(), "{", "}", "{...}") }
	b.Len = func(_ *Thread, self Value) (int, error) { return self.AsDict().Len(), nil }
	b.SetItem = func(t *Thread, self, key, value Value) error { return self.AsDict().Set(t, key, value) }
	b.DelItem = func(t *Thread, self, key Value) error {
		if value, err := self.AsDict().Delete(t, key); !value.IsNil() || err != nil {
			return err
		}
		return t.MissingKey(self, key)
	}
	b.Contains = func(t *Thread, self, key Value) (bool, error) {
		value, err := self.AsDict().Get(t, key)
		return !value.IsNil(), err
	}
	b.Binary(OpOr, func(t *Thread, left, right Value) (Value, error) {
		if left.AsDict() == nil || right.AsDict() == nil {
			return NotImplemented, nil
		}
		merged, err := t.copyOfDict(left, right.AsDict().Len())
		if err != nil {
			return Nil, err
		}
		return merged, merged.ExactDict().Update(t, right)
	})
	b.InPlace[OpOr] = func(t *Thread, self, other Value) (Value, error) { return self, self.AsDict().Update(t, other) }
}

func dictUpdater(name string) CallFunc {
	return func(t *Thread, self Value, args []Value, keywords []*Str) (Value, error) {
		given := len(args) - len(keywords)
		if given > 1 {
			return Nil, t.TypeErrorf("%s expected at most 1 argument, got %d", name, given)
		}
		if given == 1 {
			if err := self.AsDict().Update(t, args[0]); err != nil {
				return Nil, err
			}
		}
		return None, self.AsDict().setKeywords(t, keywords, args[given:])
	}
}

// updateFromPairs reports false, having done nothing, if the items are not pairs.
func (d *Dict) updateFromPairs(t *Thread, pairs PairIterator) (bool, error) {
	t.Hold(Ref(pairs))
	for mark := t.Mark(); ; t.Release(mark) {
		key, value, isPair, err := pairs.NextPair(t)
		if key.IsNil() {
			return isPair, err
		}
		if err = d.Set(t, t.Hold(key), t.Hold(value)); err == nil {
			err = t.Tick(4)
		}
		if err != nil {
			return true, err
		}
	}
}

// Update stores the entries of a mapping or of an iterable of pairs.
func (d *Dict) Update(t *Thread, source Value) error {
	if other := source.ExactDict(); other != nil {
		return d.Merge(t, other)
	}
	if pairs, ok := source.Object().(PairIterator); FastPaths && ok {
		if done, err := d.updateFromPairs(t, pairs); done {
			return err
		}
	}
	if !isSurelyNoMapping(source) {
		if isMapping, err := t.UpdateFromMapping(d, source); isMapping {
			return err
		}
	}
	index := -1
	return t.Iterate(source, func(item Value) (err error) {
		index++
		pair, isPlain := item.UnpackedItems()
		if !isPlain {
			if pair, err = dictUpdateElement(t, item, index); err != nil {
				return err
			}
		}
		if len(pair) != 2 {
			return t.ValueErrorf("dictionary update sequence element #%d has length %d; 2 is required", index, len(pair))
		}
		return d.Set(t, pair[0], pair[1])
	})
}

// isSurelyNoMapping spares the commonest sources of pairs the search for a keys method.
func isSurelyNoMapping(v Value) bool {
	_, isView := v.Object().(*DictView)
	return isView || isSequence(v) || v.p.kind == KindGenerator || v.p.kind == KindSet
}

func dictUpdateElement(t *Thread, item Value, index int) (items []Value, err error) {
	if !item.IsIterable() {
		err = t.newError(TypeError, "object is not iterable")
	} else {
		items, err = t.Items(item)
	}
	if e := Catch(err, TypeError); e != nil {
		t.Hold(e.Value())
		err = cmp.Or(t.AddNote(e, t.NewStr(fmt.Sprintf("Cannot convert dictionary update sequence element #%d to a sequence", index))), err)
	}
	return items, err
}

// DictFromKeys is the class method fromkeys, whose a has the keys and an optional value.
func DictFromKeys(t *Thread, class Value, a []Value) (Value, error) {
	var made Value
	var err error
	if class.AsType() == DictType && !t.IsGuarded(class) {
		made = t.AllocDict(maxScanned).Value()
	} else if made, err = t.Call(class); err != nil {
		return Nil, err
	}
	t.Hold(made)
	value := a[1].Or(None)
	if d := made.ExactDict(); d != nil {
		if kind := a[0].Kind(); kind == KindDict || kind == KindSet { // which have kept their hashes
			err = t.eachSetEntry(a[0], func(entry setEntry) error { return d.SetHashed(t, entry.key, entry.hash, value) })
		} else {
			err = t.Iterate(a[0], func(key Value) error { return d.Set(t, key, value) })
		}
		if keys := a[0].ExactDict(); keys != nil && keys.live > 0 {
			d.takeShape(t, shapeToHold(d.Len(), keys.shape().isMixed))
		} else if a[0].Kind() == KindSet && d.live > 0 {
			d.takeShape(t, shapeToHold(d.Len(), true))
		}
		return made, err
	}
	return made, t.Iterate(a[0], func(key Value) error { return t.SetItem(made, key, value) })
}

func dictGetItem(t *Thread, self, key Value) (Value, error) {
	value, err := self.AsDict().Get(t, key)
	if value.IsNil() && err == nil && self.Kind() != KindDict {
		value, err = t.CallSpecial(self, dictNameMissing, key)
	}
	if value.IsNil() && err == nil {
		return Nil, t.MissingKey(self, key)
	}
	return value, err
}

func dictPop(t *Thread, self Value, a []Value) (value Value, err error) {
	if d := self.AsDict(); d.live > 0 {
		value, err = d.Delete(t, a[0])
	}
	if value = value.Or(a[1]); value.IsNil() && err == nil {
		return Nil, t.MissingKey(self, a[0])
	}
	return value, err
}

func dictCompare(t *Thread, self, other Value, op CompareOp) (Value, error) {
	if other.AsDict() == nil || op != OpEq && op != OpNe {
		return NotImplemented, nil
	}
	equal, err := self.AsDict().Equal(t, other.AsDict())
	return Bool(equal == (op == OpEq)), err
}

// Equal reports whether two dicts have equal keys and values, in any order.
func (d *Dict) Equal(t *Thread, other *Dict) (bool, error) {
	if d.live != other.live {
		return false, nil
	}
	for at := 0; at < len(d.entries); at++ {
		if err := t.Tick(2); err != nil {
			return false, err
		}
		entry := d.entries[at]
		if entry.key.IsNil() {
			continue
		}
		if at < len(other.entries) && other.entries[at] == entry {
			continue // as in a copy
		}
		value, err := other.GetHashed(t, entry.key, entry.hash)
		if value.IsNil() {
			return false, err
		}
		if equal, err := t.Equal(entry.value, value); !equal || err != nil {
			return false, err
		}
	}
	return true, nil
}
