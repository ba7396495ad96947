package random

import (
	"math"
	"sort"

	"github.com/capy/capy/vm/internal/algo/checked"
	"github.com/capy/capy/vm/internal/algo/floatmath"
	"github.com/capy/capy/vm/internal/object"
)

func (s source) item(sequence object.Value, i int) (object.Value, error) {
	if item := sequence.ExactItem(i); !item.IsNil() {
		return item, nil
	}
	return s.t.GetItem(sequence, object.Int(i))
}

func (s source) choice(a []object.Value) (object.Value, error) {
	n, err := s.t.Len(a[0])
	if err != nil {
		return object.Nil, err
	}
	if n == 0 {
		return object.Nil, s.t.Errorf(object.IndexError, "Cannot choose from an empty sequence")
	}
	i, err := s.index(n)
	if err != nil {
		return object.Nil, err
	}
	return s.item(a[0], i)
}

func (s source) shuffle(a []object.Value) (object.Value, error) {
	n, err := s.t.Len(a[0])
	for i := n - 1; i > 0 && err == nil; i-- {
		var j int
		if j, err = s.index(i + 1); err == nil {
			err = s.swap(a[0], i, j)
		}
	}
	return object.None, err
}

func (s source) swap(sequence object.Value, i, j int) error {
	if l := sequence.ExactList(); l != nil && max(uint(i), uint(j)) < uint(len(l.Items)) {
		l.Items[i], l.Items[j] = l.Items[j], l.Items[i]
		return nil
	}
	defer s.t.Release(s.t.Mark())
	first, err := s.item(sequence, j)
	if err != nil {
		return err
	}
	s.t.Hold(first)
	second, err := s.item(sequence, i)
	if err != nil {
		return err
	}
	s.t.Hold(second)
	if err := s.t.SetItem(sequence, object.Int(i), first); err != nil {
		return err
	}
	return s.t.SetItem(sequence, object.Int(j), second)
}

// gather returns a list of k items of a population, at the positions that next gives.
func (s source) gather(population object.Value, k int, next func() (int, error)) (object.Value, error) {
	chosen, err := s.t.ReserveList(max(k, 0))
	if err != nil {
		return object.Nil, err
	}
	for range k {
		i, err := next()
		if err != nil {
			return object.Nil, err
		}
		item, err := s.item(population, i)
		if err != nil {
			return object.Nil, err
		}
		chosen.Items = append(chosen.Items, item)
	}
	return chosen.Value(), nil
}

// runningTotals returns a held list of the sums of the first one, two, ... terms.
func (s source) runningTotals(terms object.Value) (*object.List, error) {
	totals, err := s.t.Collect(terms)
	d := draw{object.Steps{T: s.t, Err: err}, s}
	for i := 1; d.Err == nil && i < len(totals.Items); i++ {
		totals.Items[i] = d.apply(object.OpAdd, totals.Items[i-1], totals.Items[i]).Or(object.None)
		d.OK(s.t.Tick(2))
	}
	return totals, d.Err
}

// bisect returns the position of the first of n running totals that is above x, or n.
func (s source) bisect(totals object.Value, n int, x object.Value) (at int, err error) {
	at = sort.Search(n, func(i int) (above bool) {
		var total object.Value
		if err == nil {
			total, err = s.item(totals, i)
		}
		switch {
		case err != nil:
		case x.IsFloat() && total.IsInt() && total.Int64()>>53 == 0:
			above = x.Float() < float64(total.Int64())
		default:
			above, err = s.t.Less(x, total)
		}
		s.t.Spend(1)
		return above
	})
	return at, err
}

func (s source) choices(a []object.Value) (object.Value, error) {
	population, weights, totals := a[0], a[1], a[2]
	n, err := s.t.Len(population)
	if err != nil {
		return object.Nil, err
	}
	next := func() (int, error) {
		r, err := s.float()
		return int(math.Floor(r * float64(n))), err
	}
	if !weights.IsAbsent() || !totals.IsAbsent() {
		if next, err = s.weighted(n, weights, totals); err != nil {
			return object.Nil, err
		}
	}
	k, err := s.t.ToIntOr(a[3], 1)
	if err != nil {
		return object.Nil, err
	}
	return s.gather(population, k, next)
}

// weighted returns a function that picks one of n positions, given their weights
// or the running totals of those.
func (s source) weighted(n int, weights, totals object.Value) (func() (int, error), error) {
	switch {
	case weights.IsAbsent():
	case !totals.IsAbsent():
		return nil, s.t.TypeErrorf("Cannot specify both weights and cumulative weights")
	case weights.IsInteger():
		return nil, s.t.TypeErrorf("The number of choices must be a keyword argument: k=%s", s.t.Describe(weights))
	default:
		sums, err := s.runningTotals(weights)
		if err != nil {
			return nil, err
		}
		totals = sums.Value()
	}
	total, err := s.totalWeight(totals, n)
	return func() (int, error) {
		r, err := s.float()
		if err != nil {
			return 0, err
		}
		return s.bisect(totals, n-1, object.Float(r*total))
	}, err
}

func (s source) totalWeight(totals object.Value, n int) (float64, error) {
	count, err := s.t.Len(totals)
	if err != nil {
		return 0, err
	}
	if count != n {
		return 0, s.t.ValueErrorf("The number of weights does not match the population")
	}
	last, err := s.item(totals, -1)
	d := draw{object.Steps{T: s.t, Err: err}, s}
	total := d.ToFloat(d.apply(object.OpAdd, last, object.Float(0)))
	switch {
	case d.Err != nil:
	case total <= 0:
		d.Err = s.t.ValueErrorf("Total of weights must be greater than zero")
	case !floatmath.IsFinite(total):
		d.Err = s.t.ValueErrorf("Total of weights must be finite")
	}
	return total, d.Err
}

func isSequence(v object.Value) bool {
	return v.Type().Has(object.Sequence) || v.Is(object.StrType) || v.Is(object.BytesType) || v.Is(object.ByteArrayType)
}

func (s source) sample(a []object.Value) (object.Value, error) {
	population, counts := a[0], a[2]
	if !isSequence(population) {
		return object.Nil, s.t.TypeErrorf("Population must be a sequence.  For dicts or sets, use sorted(d).")
	}
	n, err := s.t.Len(population)
	size, totals := n, object.Nil
	if err == nil && !counts.IsAbsent() {
		size, totals, err = s.countCopies(counts, n)
	}
	if err != nil {
		return object.Nil, err
	}
	k, err := s.sampleSize(a[1], size)
	if err != nil {
		return object.Nil, err
	}
	next, err := s.withoutRepeats(size, k)
	if err != nil {
		return object.Nil, err
	}
	return s.gather(population, k, func() (int, error) {
		i, err := next()
		if err != nil || totals.IsNil() {
			return i, err
		}
		return s.bisect(totals, n-1, object.Int(i))
	})
}

// countCopies returns the sum of n counts, and their running totals.
func (s source) countCopies(counts object.Value, n int) (size int, totals object.Value, err error) {
	sums, err := s.runningTotals(counts)
	switch {
	case err != nil:
	case len(sums.Items) != n:
		err = s.t.ValueErrorf("The number of counts does not match the population")
	case n == 0:
	case !sums.Items[n-1].IsInteger():
		err = s.t.TypeErrorf("Counts must be integers")
	case sums.Items[n-1].AsBigInt().Sign() < 0:
		err = s.t.ValueErrorf("Counts must be non-negative")
	default:
		size, err = s.t.ToInt(sums.Items[n-1])
		totals = sums.Value()
	}
	return size, totals, err
}

func (s source) sampleSize(k object.Value, n int) (int, error) {
	fits, err := s.t.CompareBool(object.OpLe, object.Int(0), k)
	if fits && err == nil {
		fits, err = s.t.CompareBool(object.OpLe, k, object.Int(n))
	}
	if err != nil {
		return 0, err
	}
	if !fits {
		return 0, s.t.ValueErrorf("Sample larger than population or is negative")
	}
	return s.t.RepeatCount(k)
}

// poolLimit is the largest population from which CPython samples k by crossing
// positions off a list. The choice of method decides the numbers.
func poolLimit(k int) int {
	table := 0
	if k > 5 {
		for table = 4; table/3 < k && table < math.MaxInt/8; {
			table *= 4
		}
	}
	return 21 + table
}

// withoutRepeats returns a function that picks up to k different positions below n.
func (s source) withoutRepeats(n, k int) (func() (int, error), error) {
	if n <= poolLimit(k) {
		return s.fromPool(n)
	}
	const entrySize = 32
	if err := s.t.Scratch(checked.Size(k, entrySize)); err != nil {
		return nil, err
	}
	taken := make(map[int]struct{})
	return func() (int, error) {
		for {
			i, err := s.index(n)
			if _, again := taken[i]; !again || err != nil {
				taken[i] = struct{}{}
				return i, err
			}
		}
	}, nil
}

func (s source) fromPool(n int) (func() (int, error), error) {
	if err := s.t.Scratch(checked.Size(n, 8)); err != nil {
		return nil, err
	}
	// Each entry is a position less the entry's own index, so that zero means unmoved.
	pool := make([]int, n)
	return func() (int, error) {
		i, err := s.index(n)
		if err == nil && uint(i) >= uint(n) {
			err = s.t.Errorf(object.IndexError, "list index out of range")
		}
		if err != nil {
			return 0, err
		}
		n--
		position := i + pool[i]
		pool[i] = n + pool[n] - i
		return position, nil
	}, nil
}
