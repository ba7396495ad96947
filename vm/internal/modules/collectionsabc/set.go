package collectionsabc

import "github.com/capy/capy/vm/internal/object"

var (
	nameAdd          = object.Intern("add")
	nameClear        = object.Intern("clear")
	nameDiscard      = object.Intern("discard")
	nameFromIterable = object.Intern("_from_iterable")
)

func defineSet(b *object.TypeBuilder) {
	b.Method("__le__", "def other", compareSets(object.OpLe))
	b.Method("__lt__", "def other", compareSets(object.OpLt))
	b.Method("__ge__", "def other", compareSets(object.OpGe))
	b.Method("__gt__", "def other", compareSets(object.OpGt))
	b.Method("__eq__", "def other", compareSets(object.OpEq))
	b.ClassMethod("_from_iterable", "def it", func(t *object.Thread, class object.Value, a []object.Value) (object.Value, error) {
		return t.Call(class, a[0])
	})
	b.Method("isdisjoint", "def other", predicate(func(t *object.Thread, self, other object.Value) (bool, error) {
		overlaps, err := anyItem(t, other, func(item object.Value) (bool, error) { return t.Contains(self, item) })
		return !overlaps, err
	}))
	for word, operation := range [...]object.BinaryFunc{intersection, union, symmetricDifference} {
		name := [...]string{"and", "or", "xor"}[word]
		b.Method("__"+name+"__", "def other", setOperator(operation))
		b.Method("__r"+name+"__", "def other", setOperator(operation))
	}
	b.Method("__sub__", "def other", setOperator(difference))
	b.Method("__rsub__", "def other", setOperator(reflectedDifference))
	b.Method("_hash", "def ", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		frozen, err := t.Construct(object.FrozenSetType, []object.Value{self}, nil)
		if err != nil {
			return object.Nil, err
		}
		hash, err := t.Hash(frozen)
		return object.Int64(hash), err
	})
}

func compareSets(op object.CompareOp) object.Func {
	return func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		if isSet, err := t.IsInstance(a[0], Set.Value()); !isSet || err != nil {
			return object.NotImplemented, err
		}
		own, err := t.Len(self)
		if err != nil {
			return object.Nil, err
		}
		others, err := t.Len(a[0])
		if err != nil || object.Ordered(op, own-others) == object.False {
			return object.False, err
		}
		inner, outer := self, a[0]
		if op == object.OpGe || op == object.OpGt {
			inner, outer = outer, inner
		}
		strays, err := anyItem(t, inner, func(item object.Value) (bool, error) {
			found, err := t.Contains(outer, item)
			return !found, err
		})
		return object.Bool(!strays), err
	}
}

func setOperator(operation object.BinaryFunc) object.Func {
	return func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		if isIterable, err := t.IsInstance(a[0], Iterable.Value()); !isIterable || err != nil {
			return object.NotImplemented, err
		}
		return operation(t, self, a[0])
	}
}

// likeSelf returns a held set of self's kind.
func likeSelf(t *object.Thread, self, iterable object.Value) (object.Value, error) {
	made, err := t.CallMethod(self, nameFromIterable, iterable)
	return t.Hold(made), err
}

func asSet(t *object.Thread, self, iterable object.Value) (object.Value, error) {
	if isSet, err := t.IsInstance(iterable, Set.Value()); isSet || err != nil {
		return iterable, err
	}
	return likeSelf(t, self, iterable)
}

// filtered returns a set like self of the items of source that are in sieve, or else that are not.
func filtered(t *object.Thread, self, source, sieve object.Value, keepsMembers bool) (object.Value, error) {
	kept := t.NewList()
	err := t.Iterate(source, func(item object.Value) error {
		found, err := t.Contains(sieve, item)
		if err != nil || found != keepsMembers {
			return err
		}
		return kept.Append(t, item)
	})
	if err != nil {
		return object.Nil, err
	}
	return likeSelf(t, self, t.NewSequenceIterator(kept.Value()))
}

func intersection(t *object.Thread, self, other object.Value) (object.Value, error) {
	return filtered(t, self, other, self, true)
}

func union(t *object.Thread, self, other object.Value) (object.Value, error) {
	all, err := t.Collect(self)
	if err == nil {
		err = all.Extend(t, other)
	}
	if err != nil {
		return object.Nil, err
	}
	return likeSelf(t, self, t.NewSequenceIterator(all.Value()))
}

func difference(t *object.Thread, self, other object.Value) (object.Value, error) {
	other, err := asSet(t, self, other)
	if err != nil {
		return object.Nil, err
	}
	return filtered(t, self, self, other, false)
}

func reflectedDifference(t *object.Thread, self, other object.Value) (object.Value, error) {
	other, err := asSet(t, self, other)
	if err != nil {
		return object.Nil, err
	}
	return filtered(t, self, other, self, false)
}

func symmetricDifference(t *object.Thread, self, other object.Value) (object.Value, error) {
	other, err := asSet(t, self, other)
	if err != nil {
		return object.Nil, err
	}
	left, err := t.Binary(object.OpSub, self, other)
	if err != nil {
		return object.Nil, err
	}
	t.Hold(left)
	right, err := t.Binary(object.OpSub, other, self)
	if err != nil {
		return object.Nil, err
	}
	return t.Binary(object.OpOr, left, right)
}

func defineMutableSet(b *object.TypeBuilder) {
	b.Method("add", "def value", raises(object.NotImplementedError))
	b.Method("discard", "def value", raises(object.NotImplementedError))
	b.Method("remove", "def value", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		found, err := t.Contains(self, a[0])
		if err == nil && !found {
			err = t.MissingKey(object.Nil, a[0])
		} else if err == nil {
			_, err = t.CallMethod(self, nameDiscard, a[0])
		}
		return object.None, err
	})
	b.Method("pop", "def ", func(t *object.Thread, self object.Value, _ []object.Value) (object.Value, error) {
		item, err := first(t, self)
		if err == nil {
			_, err = t.CallMethod(self, nameDiscard, item)
		}
		return item, err
	})
	b.Method("clear", "def ", clearWith(namePop, object.KeyError))
	b.Method("__ior__", "def it", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		return self, callWithEach(t, self, nameAdd, a[0])
	})
	b.Method("__iand__", "def it", func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		surplus, err := t.Binary(object.OpSub, self, a[0])
		if err != nil {
			return object.Nil, err
		}
		return self, callWithEach(t, self, nameDiscard, surplus)
	})
	b.Method("__isub__", "def it", clearsOnSelf(func(t *object.Thread, self, other object.Value) error {
		return callWithEach(t, self, nameDiscard, other)
	}))
	b.Method("__ixor__", "def it", clearsOnSelf(toggleAll))
}

// clearsOnSelf is an operator in place that leaves nothing when the operands are one set.
func clearsOnSelf(update func(t *object.Thread, self, other object.Value) error) object.Func {
	return func(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
		if a[0] != self {
			return self, update(t, self, a[0])
		}
		_, err := t.CallMethod(self, nameClear)
		return self, err
	}
}

func toggleAll(t *object.Thread, self, other object.Value) error {
	other, err := asSet(t, self, other)
	if err != nil {
		return err
	}
	return t.Iterate(other, func(item object.Value) error {
		found, err := t.Contains(self, item)
		if err == nil && found {
			_, err = t.CallMethod(self, nameDiscard, item)
		} else if err == nil {
			_, err = t.CallMethod(self, nameAdd, item)
		}
		return err
	})
}
