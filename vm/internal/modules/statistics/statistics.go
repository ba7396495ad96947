// Package statistics is Python's statistics module.
package statistics

import (
	"github.com/capy/capy/vm/internal/modules/fractions"
	pymath "github.com/capy/capy/vm/internal/modules/math"
	"github.com/capy/capy/vm/internal/object"
)

type (
	value  = object.Value
	thread = object.Thread
	ratio  = fractions.Ratio
)

// Module is the statistics module.
var Module = object.NewModule("statistics", define)

var statisticsError = object.NewType("statistics.StatisticsError", errorClass{}, object.ValueError)

type errorClass struct{}

func (errorClass) Define(b *object.TypeBuilder) { b.BareName() }

func define(b *object.ModuleBuilder) {
	b.Types(statisticsError, normalDistType, regressionType)
	add := func(name, signature string, fn func(w *work, a []value) value) {
		b.Function(name, "def "+signature, function(fn))
	}
	add("mean", "data", (*work).mean)
	add("fmean", "data, weights=", (*work).fmean)
	add("geometric_mean", "data", (*work).geometricMean)
	add("harmonic_mean", "data, weights=", (*work).harmonicMean)
	add("median", "data", (*work).median)
	add("median_low", "data", func(w *work, a []value) value { low, _, _ := w.middle(a[0]); return low })
	add("median_high", "data", func(w *work, a []value) value { _, high, _ := w.middle(a[0]); return high })
	add("median_grouped", "data, interval=", (*work).medianGrouped)
	add("mode", "data", (*work).mode)
	add("multimode", "data", func(w *work, a []value) value { return w.modes(a[0]).Value() })
	add("quantiles", "data, *, n=, method=", (*work).quantiles)
	add("variance", "data, xbar=", spread{"variance", 1, false}.compute)
	add("pvariance", "data, mu=", spread{"pvariance", 0, false}.compute)
	add("stdev", "data, xbar=", spread{"stdev", 1, true}.compute)
	add("pstdev", "data, mu=", spread{"pstdev", 0, true}.compute)
	add("covariance", "x, y, /", (*work).covariance)
	add("correlation", "x, y, /, *, method=", (*work).correlation)
	add("linear_regression", "x, y, /, *, proportional=", (*work).linearRegression)
	add("kde", "data, h, kernel=, *, cumulative=", (*work).kde)
	add("kde_random", "data, h, kernel=, *, seed=", (*work).kdeRandom)
}

// work is one call's arithmetic. It keeps the first error and then runs no more
// script code, so that formulas read straight through.
type work struct{ fractions.Calc }

func function(fn func(w *work, a []value) value) object.Func {
	return func(t *thread, _ value, a []value) (value, error) {
		w := &work{fractions.Calc{Steps: t.Steps()}}
		result := fn(w, a)
		return result, w.Err
	}
}

// require raises StatisticsError unless ok, and reports whether all is still well.
func (w *work) require(ok bool, format string, args ...any) bool {
	if !ok && w.Err == nil {
		w.Err = w.T.Errorf(statisticsError, format, args...)
	}
	return w.Err == nil
}

func (w *work) tick() bool { return w.Err == nil && w.OK(w.T.Tick(4)) }

func (w *work) binary(op object.BinaryOp, a, b value) value {
	if w.Err != nil {
		return a
	}
	return w.Keep(w.T.Binary(op, a, b))
}

func (w *work) compare(op object.CompareOp, a, b value) bool {
	if w.Err != nil {
		return false
	}
	holds, err := w.T.CompareBool(op, a, b)
	return w.OK(err) && holds
}

func (w *work) call(fn value, args ...value) value {
	if w.Err != nil {
		return object.None
	}
	return w.Keep(w.T.Call(fn, args...))
}

func (w *work) callMethod(v value, name string, args ...value) value {
	if w.Err != nil {
		return v
	}
	return w.Keep(w.T.CallMethod(v, object.Intern(name), args...))
}

func (w *work) float(v value) float64 {
	if w.Err != nil {
		return 1
	}
	f, err := w.T.ToFloat(v)
	w.OK(err)
	return f
}

func mathFunction(name string) value { return pymath.Module.Shared(object.Intern(name)) }

// math calls a function of the math module that returns a real number.
func (w *work) math(name string, args ...value) float64 {
	return w.float(w.call(mathFunction(name), args...))
}

func (w *work) each(iterable value, visit func(x value)) {
	if w.Err == nil {
		w.OK(w.T.Iterate(iterable, func(x value) error {
			visit(x)
			return w.Err
		}))
	}
}

func (w *work) push(list *object.List, v value) {
	if w.tick() {
		w.OK(list.Append(w.T, v))
	}
}

// mapped returns a list that no script can reach.
func (w *work) mapped(iterable value, fn func(x value) value) *object.List {
	list := w.T.NewList()
	w.each(iterable, func(x value) { w.push(list, fn(x)) })
	return list
}

func (w *work) collect(iterable value) *object.List {
	return w.mapped(iterable, func(x value) value { return x })
}

func (w *work) sorted(iterable value) []value {
	list := w.collect(iterable)
	if w.Err != nil || !w.OK(list.Sort(w.T, object.Nil, false)) {
		return nil
	}
	return list.Items
}

func (w *work) length(v value) int {
	if w.Err != nil {
		return 0
	}
	n, err := w.T.Len(v)
	w.OK(err)
	return n
}

// choice reports whether a method argument is the alternative rather than the default.
func (w *work) choice(method value, usual, alternative string) bool {
	name := method.Or(w.T.NewStr(usual)).AsStr()
	if name == nil || name.String() != usual && name.String() != alternative {
		w.OK(w.T.ValueErrorf("Unknown method: %s", w.T.Describe(method)))
	}
	return w.Err == nil && name.String() == alternative
}

// mul returns a product that is rounded before any sum, on every processor.
func mul(x, y float64) float64 { return float64(x * y) }
