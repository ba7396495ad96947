package statistics

import (
	"math"
	"slices"
	"sort"

	"github.com/capy/capy/vm/internal/algo/floatmath"
	"github.com/capy/capy/vm/internal/object"
)

func (w *work) fmean(a []value) value {
	data := w.collect(a[0])
	if a[1].IsAbsent() {
		w.require(len(data.Items) > 0, "fmean requires at least one data point")
		return object.Float(w.math("fsum", data.Value()) / float64(len(data.Items)))
	}
	weights := w.collect(a[1])
	w.require(len(data.Items) == len(weights.Items), "data and weights must be the same length")
	weighted, sum := w.call(mathFunction("sumprod"), data.Value(), weights.Value()), w.math("fsum", weights.Value())
	w.require(sum != 0, "sum of weights must be non-zero")
	return w.binary(object.OpTrueDiv, weighted, object.Float(sum))
}

func (w *work) geometricMean(a []value) value {
	log, hasZero := mathFunction("log"), false
	logs := w.mapped(a[0], func(x value) value {
		switch {
		case w.compare(object.OpGt, x, object.Float(0)) || math.IsNaN(w.float(x)):
			return w.call(log, x)
		case w.compare(object.OpEq, x, object.Float(0)):
			hasZero = true
		default:
			w.OK(w.T.NewException(statisticsError, w.T.NewStr("No negative inputs allowed"), x))
		}
		return object.Float(0)
	})
	w.require(len(logs.Items) > 0, "Must have a non-empty dataset")
	switch sum := w.math("fsum", logs.Value()); {
	case !hasZero:
		return object.Float(w.math("exp", object.Float(sum/float64(len(logs.Items)))))
	case floatmath.IsFinite(sum):
		return object.Float(0)
	}
	return object.Float(floatmath.NaN())
}

// middle returns the two middle items, which are one if the count is odd, and all of them sorted.
func (w *work) middle(iterable value) (low, high value, data []value) {
	data = w.sorted(iterable)
	if !w.require(len(data) > 0, "no median for empty data") {
		return object.None, object.None, nil
	}
	return data[(len(data)-1)/2], data[len(data)/2], data
}

func (w *work) median(a []value) value {
	low, high, data := w.middle(a[0])
	if len(data)%2 == 1 {
		return low
	}
	return w.binary(object.OpTrueDiv, w.binary(object.OpAdd, low, high), object.Int(2))
}

func (w *work) medianGrouped(a []value) value {
	_, x, data := w.middle(a[0])
	below := sort.Search(len(data), func(i int) bool { return !w.compare(object.OpLt, data[i], x) })
	within := sort.Search(len(data)-below, func(i int) bool { return w.compare(object.OpLt, x, data[below+i]) })
	interval := w.float(w.call(object.FloatType.Value(), a[1].Or(object.Float(1))))
	center := w.float(w.call(object.FloatType.Value(), x))
	if object.Catch(w.Err, object.ValueError) != nil && data != nil {
		w.Err = w.T.TypeErrorf("Value cannot be converted to a float")
	}
	return object.Float(center - mul(interval, 0.5) + interval*(mul(float64(len(data)), 0.5)-float64(below))/float64(within))
}

// modes returns the commonest items in the order first met.
func (w *work) modes(iterable value) *object.List {
	counts, most := w.T.NewDict(), int64(0)
	w.each(iterable, func(x value) {
		count := w.Keep(counts.Get(w.T, x)).Or(object.Int(0)).Int64() + 1
		if most = max(most, count); w.Err == nil {
			w.OK(counts.Set(w.T, x, object.Int64(count)))
		}
	})
	modes := w.T.NewList()
	for x, count := range counts.All() {
		if count.Int64() == most {
			w.push(modes, x)
		}
	}
	return modes
}

func (w *work) mode(a []value) value {
	if modes := w.modes(a[0]).Items; w.require(len(modes) > 0, "no mode for empty data") {
		return modes[0]
	}
	return object.Nil
}

func (w *work) integer(v value, fallback int) int {
	n, err := w.T.ToIntOr(v, fallback)
	w.OK(err)
	return n
}

func (w *work) quantiles(a []value) value {
	n := w.integer(a[1], 4)
	w.require(n >= 1, "n must be at least 1")
	data, cuts := w.sorted(a[0]), w.T.NewList()
	w.require(len(data) > 0, "must have at least one data point")
	inclusive := len(data) > 1 && w.choice(a[2], "exclusive", "inclusive")
	for i := 1; i < n && w.Err == nil; i++ {
		if len(data) == 1 {
			w.push(cuts, data[0])
			continue
		}
		// position counts n-ths of the gap between items, from the first item.
		position := i*(len(data)+1) - n
		if inclusive {
			position = i * (len(data) - 1)
		}
		at := min(max(position/n, 0), len(data)-2)
		past := position - at*n
		low, high := w.binary(object.OpMul, data[at], object.Int(n-past)), w.binary(object.OpMul, data[at+1], object.Int(past))
		w.push(cuts, w.binary(object.OpTrueDiv, w.binary(object.OpAdd, low, high), object.Int(n)))
	}
	return cuts.Value()
}

// ranks returns each item's rank, less the mean rank. Ties share theirs.
func (w *work) ranks(iterable value) value {
	data := w.collect(iterable)
	ordered := w.sorted(data.Value())
	return w.mapped(data.Value(), func(x value) value {
		search := func(isBelow func(item value) bool) int {
			at, _ := slices.BinarySearchFunc(ordered, x, func(item, _ value) int { return -int(object.Bool(isBelow(item)).Int64()) })
			return at
		}
		first := search(func(item value) bool { return w.compare(object.OpLt, item, x) })
		end := search(func(item value) bool { return !w.compare(object.OpLt, x, item) })
		return object.Float(float64(first+end-len(ordered)) / 2)
	}).Value()
}
