package collections

import "github.com/capy/capy/vm/internal/object"

// Counters as multisets. A missing key counts as zero, and results keep only positive counts.

func defineCounterArithmetic(b *object.TypeBuilder) {
	for _, op := range []object.BinaryOp{object.OpAdd, object.OpSub, object.OpOr, object.OpAnd} {
		b.Left[op] = func(t *object.Thread, self, other object.Value) (object.Value, error) {
			if !other.Is(CounterType) {
				return object.NotImplemented, nil
			}
			return combineCounters(t, op, self, other)
		}
		b.InPlace[op] = func(t *object.Thread, self, other object.Value) (object.Value, error) {
			if err := combineInPlace(t, op, self, other); err != nil {
				return object.Nil, err
			}
			return self, keepPositive(t, self)
		}
	}
	b.Pos = func(t *object.Thread, self object.Value) (object.Value, error) {
		return combineCounters(t, object.OpOr, self, newCounter(t))
	}
	b.Neg = func(t *object.Thread, self object.Value) (object.Value, error) {
		return combineCounters(t, object.OpSub, newCounter(t), self)
	}
}

func newCounter(t *object.Thread) object.Value {
	return t.Hold(t.Wrap(CounterType, t.AllocDict(0).Value()))
}

// combineCounts returns the sum, the difference, the greater (for |) or the lesser (for &).
func combineCounts(t *object.Thread, op object.BinaryOp, mine, theirs object.Value) (object.Value, error) {
	if op == object.OpAdd || op == object.OpSub {
		return t.Binary(op, mine, theirs)
	}
	less, err := t.Less(mine, theirs)
	if less == (op == object.OpAnd) {
		return mine, err
	}
	return theirs, err
}

func combineCounters(t *object.Thread, op object.BinaryOp, self, other object.Value) (object.Value, error) {
	result := newCounter(t)
	store := func(key, mine, theirs object.Value) error {
		count, err := combineCounts(t, op, mine, theirs)
		if err != nil {
			return err
		}
		if positive, err := t.CompareBool(object.OpGt, count, zero); !positive || err != nil {
			return err
		}
		return result.AsDict().Set(t, key, count)
	}
	err := eachItem(t, self, func(key, mine object.Value) error {
		theirs, err := t.GetItem(other, key)
		if err != nil {
			return err
		}
		return store(key, mine, theirs)
	})
	if err != nil || op == object.OpAnd {
		return result, err
	}
	return result, eachItem(t, other, func(key, theirs object.Value) error {
		if shared, err := t.Contains(self, key); shared || err != nil {
			return err
		}
		return store(key, zero, theirs)
	})
}

func combineInPlace(t *object.Thread, op object.BinaryOp, self, other object.Value) error {
	walked, searched := other, self
	if op == object.OpAnd {
		walked, searched = self, other
	}
	return eachItem(t, walked, func(key, theirs object.Value) error {
		mine, err := t.GetItem(searched, key)
		if err != nil {
			return err
		}
		if op == object.OpAnd {
			mine, theirs = theirs, mine
		}
		count, err := combineCounts(t, op, mine, theirs)
		if err != nil {
			return err
		}
		return t.SetItem(self, key, count)
	})
}

func keepPositive(t *object.Thread, self object.Value) error {
	doomed := t.NewList()
	err := eachItem(t, self, func(key, count object.Value) error {
		if positive, err := t.CompareBool(object.OpGt, count, zero); positive || err != nil {
			return err
		}
		return doomed.Append(t, key)
	})
	if err != nil {
		return err
	}
	return t.Iterate(doomed.Value(), func(key object.Value) error { return t.DelItem(self, key) })
}

func counterCompare(t *object.Thread, self, other object.Value, op object.CompareOp) (object.Value, error) {
	if !other.Is(CounterType) {
		return object.NotImplemented, nil
	}
	loose := op
	switch op {
	case object.OpNe:
		loose = object.OpEq
	case object.OpLt:
		loose = object.OpLe
	case object.OpGt:
		loose = object.OpGe
	}
	result, err := allCounts(t, self, other, loose)
	if op == object.OpNe {
		result = !result
	} else if op != loose && result && err == nil {
		result, err = allCounts(t, self, other, object.OpEq)
		result = !result
	}
	return object.Bool(result), err
}

// allCounts reports whether self[key] op other[key] for the keys of both.
func allCounts(t *object.Thread, self, other object.Value, op object.CompareOp) (bool, error) {
	all := true
	check := func(key object.Value) error {
		mine, err := countAt(t, self, key)
		if err != nil {
			return err
		}
		theirs, err := countAt(t, other, key)
		if err != nil {
			return err
		}
		if all, err = t.CompareBool(op, mine, theirs); !all && err == nil {
			return object.Break
		}
		return err
	}
	err := t.Iterate(self, check)
	if all && err == nil {
		err = t.Iterate(other, check)
	}
	return all, err
}

func countAt(t *object.Thread, counter, key object.Value) (object.Value, error) {
	if counter.Type() != CounterType {
		return t.GetItem(counter, key)
	}
	count, err := counter.AsDict().Get(t, key)
	return count.Or(zero), err
}
