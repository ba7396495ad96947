package heapq

import (
	"math"

	"github.com/capy/capy/vm/internal/object"
)

var rankOf = object.SharedFunction("rank", "entry, /", func(_ *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	return a[0].ExactTuple().At(0), nil
})

// selection keeps the best n of the items that it is offered. It lets them pile
// up to twice that, then sorts and cuts, which costs about log n an item.
type selection struct {
	n       int
	largest bool
	// entries holds pairs of a rank and an item.
	entries *object.List
	// bar is the rank that a new item must beat, or Nil.
	bar object.Value
}

// Select returns sorted(iterable, key=key, reverse=largest)[:n], in memory that grows with n alone.
func Select(t *object.Thread, n, iterable, key object.Value, largest bool) (object.Value, error) {
	count, err := t.ToClampedInt(n)
	s := selection{n: min(count, math.MaxInt/2), largest: largest, entries: t.NewList()}
	if err == nil && count <= 0 {
		_, err = t.Iter(iterable)
	}
	if err != nil || count <= 0 {
		return s.entries.Value(), err
	}
	err = t.Iterate(iterable, func(item object.Value) (err error) {
		rank := item
		if !key.IsAbsent() {
			if rank, err = t.Call(key, item); err != nil {
				return err
			}
		}
		return s.offer(t, rank, item)
	})
	if err == nil {
		err = s.cut(t)
	}
	for i, entry := range s.entries.Items {
		s.entries.Items[i] = entry.ExactTuple().At(1)
	}
	return s.entries.Value(), err
}

func (s *selection) offer(t *object.Thread, rank, item object.Value) error {
	if !s.bar.IsNil() {
		op := object.OpLt
		if s.largest {
			op = object.OpGt
		}
		if beats, err := t.CompareBool(op, rank, s.bar); !beats || err != nil {
			return err
		}
	}
	if err := s.entries.Append(t, t.NewPair(rank, item)); err != nil || s.n > 1 && len(s.entries.Items) < 2*s.n {
		return err
	}
	return s.cut(t)
}

func (s *selection) cut(t *object.Thread) error {
	if err := s.entries.Sort(t, rankOf.Value(), s.largest); err != nil || len(s.entries.Items) < s.n {
		return err
	}
	s.entries.Truncate(t, s.n)
	s.bar = s.entries.Items[s.n-1].ExactTuple().At(0)
	return nil
}
