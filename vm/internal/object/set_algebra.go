package object

// The operations on whole sets. Which operand each one walks, and whether it
// copies or builds afresh, decides the order of the result, so both follow
// what CPython is seen to do. Results are held, and frozen if the receiver is.

func (s *Set) clone(t *Thread) (*Set, error) {
	result := t.newSet(s.frozen)
	return result, result.merge(t, s)
}

func (s *Set) union(t *Thread, other Value) (*Set, error) {
	result, err := s.clone(t)
	if err != nil || other.AsSet() == s {
		return result, err
	}
	return result, result.Update(t, other)
}

func (s *Set) intersection(t *Thread, other Value) (*Set, error) {
	searched := s
	if set := other.AsSet(); set == s {
		return s.clone(t)
	} else if set != nil && set.live > s.live {
		searched, other = set, s.Value()
	}
	result := t.newSet(s.frozen)
	return result, t.eachSetEntry(other, func(entry setEntry) error {
		found, err := searched.has(t, entry)
		if !found {
			return err
		}
		if err = result.add(t, entry); err == nil && result.live >= searched.live {
			return Break
		}
		return err
	})
}

func (s *Set) intersectionUpdate(t *Thread, other Value) error {
	result, err := s.intersection(t, other)
	if err == nil {
		s.takeOver(result)
	}
	return err
}

func (s *Set) takeOver(other *Set) {
	s.table, s.live, s.filled = other.table, other.live, other.filled
	other.Clear()
}

func (s *Set) difference(t *Thread, other Value) (*Set, error) {
	set, dict := other.AsSet(), other.ExactDict()
	if set != nil && s.live>>2 <= set.live {
		return s.without(t, func(entry setEntry) (bool, error) { return set.has(t, entry) })
	}
	if dict != nil && s.live>>2 <= dict.Len() {
		return s.without(t, func(entry setEntry) (bool, error) {
			value, err := dict.GetHashed(t, entry.key, entry.hash)
			return !value.IsNil(), err
		})
	}
	result, err := s.clone(t)
	if err != nil {
		return nil, err
	}
	return result, result.differenceUpdate(t, other)
}

func (s *Set) without(t *Thread, isExcluded func(setEntry) (bool, error)) (*Set, error) {
	result := t.newSet(s.frozen)
	return result, s.each(t, func(entry setEntry) error {
		if excluded, err := isExcluded(entry); excluded || err != nil {
			return err
		}
		return result.add(t, entry)
	})
}

func (s *Set) differenceUpdate(t *Thread, other Value) error {
	if set := other.AsSet(); set == s {
		s.Clear()
		return nil
	} else if set != nil && set.live>>3 > s.live {
		common, err := s.intersection(t, other)
		if err != nil {
			return err
		}
		other = common.Value()
	}
	err := t.eachSetEntry(other, func(entry setEntry) error {
		_, err := s.discard(t, entry)
		return err
	})
	if err != nil || s.filled-s.live <= s.mask()/4 {
		return err
	}
	return s.regrow(t)
}

func (s *Set) symmetricDifference(t *Thread, other Value) (*Set, error) {
	result := t.newSet(s.frozen)
	if err := result.Update(t, other); err != nil {
		return nil, err
	}
	return result, result.symmetricDifferenceUpdate(t, s.Value())
}

func (s *Set) symmetricDifferenceUpdate(t *Thread, other Value) error {
	if set := other.AsSet(); set == s {
		s.Clear()
		return nil
	} else if set == nil && other.Kind() != KindDict {
		distinct := t.NewSet()
		if err := distinct.Update(t, other); err != nil {
			return err
		}
		other = distinct.Value()
	}
	return t.eachSetEntry(other, func(entry setEntry) error {
		if found, err := s.discard(t, entry); found || err != nil {
			return err
		}
		return s.add(t, entry)
	})
}

// hasAll reports whether the answer to "item in s" is want for every item of other.
func (s *Set) hasAll(t *Thread, other Value, want bool) (bool, error) {
	all := true
	err := t.eachSetEntry(other, func(entry setEntry) error {
		found, err := s.has(t, entry)
		if all = found == want; !all && err == nil {
			return Break
		}
		return err
	})
	return all, err
}

func (s *Set) isSuperset(t *Thread, other Value) (bool, error) {
	if set := other.AsSet(); set != nil && set.live > s.live {
		return false, nil
	}
	return s.hasAll(t, other, true)
}

func (s *Set) isSubset(t *Thread, other Value) (bool, error) {
	if set := other.AsSet(); set != nil {
		return set.isSuperset(t, s.Value())
	}
	common, err := s.intersection(t, other)
	return err == nil && common.live == s.live, err
}

func (s *Set) isDisjoint(t *Thread, other Value) (bool, error) {
	if set := other.AsSet(); set != nil && set.live > s.live {
		return set.hasAll(t, s.Value(), false)
	}
	return s.hasAll(t, other, false)
}

func setCompare(t *Thread, self, other Value, op CompareOp) (Value, error) {
	a, b := self.AsSet(), other.AsSet()
	if b == nil {
		return NotImplemented, nil
	}
	return compareAsSets(op, a.live, b.live, func(flipped bool) (bool, error) {
		if flipped {
			return a.hasAll(t, other, true)
		}
		return b.hasAll(t, self, true)
	})
}

// compareAsSets orders two collections by inclusion. isInside reports whether
// the first is inside the second or, when flipped, the reverse.
func compareAsSets(op CompareOp, lengthA, lengthB int, isInside func(flipped bool) (bool, error)) (Value, error) {
	negated := op == OpNe
	if negated {
		op = OpEq
	}
	if !holds(op, lengthA-lengthB) {
		return Bool(negated), nil
	}
	inside, err := isInside(op == OpGt || op == OpGe)
	return Bool(inside != negated), err
}
