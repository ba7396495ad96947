package object

type (
	setCombiner = func(s *Set, t *Thread, other Value) (*Set, error)
	setUpdater  = func(s *Set, t *Thread, other Value) error
)

type setClass struct{}

func (setClass) Define(b *TypeBuilder) {
	defineSetReading(b)
	b.New(AnyArguments, func(t *Thread, _ Value, _ []Value) (Value, error) { return t.AllocSet().Value(), nil })
	b.Init("iterable=, /", func(t *Thread, self Value, a []Value) error {
		if self.AsSet().Clear(); a[0].IsNil() {
			return nil
		}
		return self.AsSet().Update(t, a[0])
	})
	b.class.shortcut = func(t *Thread, _ Value, a []Value) (Value, error) {
		s := t.NewSet()
		if a[0].IsNil() {
			return s.Value(), nil
		}
		return s.Value(), s.Update(t, a[0])
	}
	b.Method("add", "object, /", func(t *Thread, self Value, a []Value) (Value, error) {
		return None, self.AsSet().Add(t, a[0])
	}).Quick = quickSetAdd
	b.Method("discard", "object, /", func(t *Thread, self Value, a []Value) (Value, error) {
		_, err := self.AsSet().Discard(t, a[0])
		return None, err
	})
	b.Method("remove", "object, /", func(t *Thread, self Value, a []Value) (Value, error) {
		if found, err := self.AsSet().Discard(t, a[0]); found || err != nil {
			return None, err
		}
		return Nil, t.MissingKey(Nil, a[0])
	})
	b.Method("pop", "", func(t *Thread, self Value, _ []Value) (Value, error) {
		if self.AsSet().live == 0 {
			return Nil, t.Errorf(KeyError, "pop from an empty set")
		}
		return self.AsSet().pop(t), nil
	})
	b.Method("clear", "", func(_ *Thread, self Value, _ []Value) (Value, error) {
		self.AsSet().Clear()
		return None, nil
	})
	defineSetUpdate(b, "update", "*others", OpOr, (*Set).Update)
	defineSetUpdate(b, "intersection_update", "*others", OpAnd, (*Set).intersectionUpdate)
	defineSetUpdate(b, "difference_update", "*others", OpSub, (*Set).differenceUpdate)
	defineSetUpdate(b, "symmetric_difference_update", "other, /", OpXor, (*Set).symmetricDifferenceUpdate)
}

func defineSetUpdate(b *TypeBuilder, name, signature string, op BinaryOp, update setUpdater) {
	b.Method(name, signature, func(t *Thread, self Value, a []Value) (Value, error) {
		return None, self.AsSet().updateWithEach(t, a, update)
	})
	b.InPlace[op] = func(t *Thread, self, other Value) (Value, error) {
		if other.AsSet() == nil {
			return NotImplemented, nil
		}
		return self, update(self.AsSet(), t, other)
	}
}

func (s *Set) updateWithEach(t *Thread, others []Value, update setUpdater) error {
	for _, other := range others {
		mark := t.Mark()
		if err := update(s, t, other); err != nil {
			return err
		}
		t.Release(mark)
		if err := t.Tick(2); err != nil {
			return err
		}
	}
	return nil
}

type frozenSetClass struct{}

func (frozenSetClass) Define(b *TypeBuilder) {
	defineSetReading(b)
	b.New("iterable=, /", func(t *Thread, class Value, a []Value) (Value, error) {
		if a[0].Kind() == KindSet && a[0].AsSet().frozen && class.AsType() == FrozenSetType {
			return a[0], nil
		}
		s := t.NewFrozenSet()
		return s.Value(), s.Update(t, a[0].Or(EmptyTuple))
	})
	b.Hash = func(t *Thread, self Value) (int64, error) { return self.AsSet().contentHash(t), nil }
}

// defineSetReading adds what set and frozenset have in common.
func defineSetReading(b *TypeBuilder) {
	b.Traits(MatchSelf)
	b.Generic()
	b.Repr, b.Compare = setRepr, setCompare
	b.Len = func(_ *Thread, self Value) (int, error) { return self.AsSet().live, nil }
	b.Contains = func(t *Thread, self, item Value) (bool, error) { return self.AsSet().Has(t, item) }
	b.Iter = func(t *Thread, self Value) (Value, error) {
		t.Charge(48)
		it := Make[setIterator](t)
		*it = self.AsSet().iterator()
		return ref(it), nil
	}
	b.Method("copy", "", func(t *Thread, self Value, _ []Value) (Value, error) {
		if self.Type() == FrozenSetType {
			return self, nil
		}
		return setResult(self.AsSet().clone(t))
	})
	b.Method("__reduce__", "", func(t *Thread, self Value, _ []Value) (Value, error) {
		items, err := t.Collect(self)
		if err != nil {
			return Nil, err
		}
		return t.Reduction(self, t.NewTuple(items.Value()))
	})
	defineSetOperation(b, "union", "*others", OpOr, (*Set).union, (*Set).Update)
	defineSetOperation(b, "intersection", "*others", OpAnd, (*Set).intersection, (*Set).intersectionUpdate)
	defineSetOperation(b, "difference", "*others", OpSub, (*Set).difference, (*Set).differenceUpdate)
	defineSetOperation(b, "symmetric_difference", "other, /", OpXor, (*Set).symmetricDifference, nil)
	defineSetTest(b, "isdisjoint", (*Set).isDisjoint)
	defineSetTest(b, "issubset", (*Set).isSubset)
	defineSetTest(b, "issuperset", (*Set).isSuperset)
}

// Reduction returns the result of a __reduce__ that calls v's class with args,
// restores v's own attributes, and goes on with rest.
func (t *Thread) Reduction(v, args Value, rest ...Value) (Value, error) {
	attrs, err := t.CopyOwnAttrs(v)
	if err != nil {
		return Nil, err
	}
	state := None
	if attrs.Len() > 0 {
		state = attrs.Value()
	}
	return t.NewTuple(append([]Value{v.Type().Value(), args, state}, rest...)...), nil
}

func setResult(s *Set, err error) (Value, error) {
	if err != nil {
		return Nil, err
	}
	return s.Value(), nil
}

func defineSetOperation(b *TypeBuilder, name, signature string, op BinaryOp, combine setCombiner, update setUpdater) {
	b.Method(name, signature, func(t *Thread, self Value, a []Value) (Value, error) {
		if len(a) == 0 {
			return setResult(self.AsSet().clone(t))
		}
		result, err := combine(self.AsSet(), t, a[0])
		if err != nil {
			return Nil, err
		}
		return result.Value(), result.updateWithEach(t, a[1:], update)
	})
	b.Binary(op, func(t *Thread, left, right Value) (Value, error) {
		if left.AsSet() == nil || right.AsSet() == nil {
			return NotImplemented, nil
		}
		return setResult(combine(left.AsSet(), t, right))
	})
}

func defineSetTest(b *TypeBuilder, name string, test func(s *Set, t *Thread, other Value) (bool, error)) {
	b.Method(name, "other, /", func(t *Thread, self Value, a []Value) (Value, error) {
		result, err := test(self.AsSet(), t, a[0])
		return Bool(result), err
	})
}

func setRepr(t *Thread, self Value) (Value, error) {
	name := self.TypeName()
	if self.AsSet().live == 0 {
		return t.NewStr(name + "()"), nil
	}
	items, err := t.Collect(self.Unwrap())
	if err != nil {
		return Nil, err
	}
	if self.Type() == SetType {
		return t.ReprItems(self, &items.Items, "{", "}", "set(...)")
	}
	return t.ReprItems(self, &items.Items, name+"({", "})", name+"(...)")
}

var setIteratorType = NewIteratorType("set_iterator")

type setIterator struct {
	Header
	set            *Set // nil once finished
	at, size, left int
}

func (s *Set) iterator() setIterator { return setIterator{set: s, size: s.live, left: s.live} }

func (*setIterator) Type() *Type { return setIteratorType }

func (it *setIterator) Remaining() int {
	if it.set == nil || it.set.live != it.size {
		return 0
	}
	return max(it.left, 0)
}

func (it *setIterator) Fill(t *Thread, room []Value) (n int) {
	if it.Remaining() == 0 {
		return 0
	}
	table, at := it.set.table, it.at
	for ; at < len(table) && n < len(room); at++ {
		// Storing every key spares a branch that is taken at random.
		if room[n] = table[at].key; !room[n].IsNil() {
			n++
		}
	}
	t.Spend((at - it.at) >> 2)
	it.at, it.left = at, it.left-n
	return n
}

func (it *setIterator) Next(t *Thread) (Value, error) {
	if it.set == nil {
		return Nil, nil
	}
	if it.set.live != it.size {
		it.size = -1
		return Nil, t.Errorf(RuntimeError, "Set changed size during iteration")
	}
	table := it.set.table
	for at := it.at; at < len(table); at++ {
		if key := table[at].key; !key.IsNil() {
			t.Spend((at - it.at) >> 2)
			it.at = at + 1
			it.left--
			return key, nil
		}
	}
	t.Spend(max(len(table)-it.at, 0) >> 2)
	it.set = nil
	return Nil, nil
}
