package statistics

import (
	"math"

	"github.com/capy/capy/vm/internal/algo/bigmath"
	"github.com/capy/capy/vm/internal/algo/decmath"
	"github.com/capy/capy/vm/internal/algo/floatmath"
	"github.com/capy/capy/vm/internal/modules/decimal"
	"github.com/capy/capy/vm/internal/modules/fractions"
	"github.com/capy/capy/vm/internal/object"
)

// total is an exact sum of numbers and, if wanted, of their squares, over a
// common denominator.
type total struct {
	count                     int
	class                     *object.Type // of the result
	sum, squares, denominator value        // squares is Nil unless wanted
	// infinite is the sum of the infinities and NaNs, or Nil.
	infinite value
}

func newTotal() *total {
	return &total{class: object.IntType, sum: object.Int(0), denominator: object.Int(1)}
}

func isFinite(x value) bool {
	if f, ok := x.AsFloat(); ok {
		return floatmath.IsFinite(f)
	}
	d, _ := decimal.AsNumber(x)
	return d.Form == decmath.Finite
}

func (w *work) add(s *total, x value) {
	s.count++
	if !isFinite(x) {
		s.class, s.infinite = w.coerce(s.class, x.Type()), w.binary(object.OpAdd, s.infinite.Or(object.Int(0)), x)
		return
	}
	r := w.exact(x)
	s.class = w.coerce(s.class, x.Type())
	if r.Den != s.denominator {
		if w.Op(object.OpMod, s.denominator, r.Den) != object.Int(0) {
			factor := w.Over(r.Den, w.GCD(r.Den, s.denominator))
			if s.sum, s.denominator = w.Times(s.sum, factor), w.Times(s.denominator, factor); !s.squares.IsNil() {
				s.squares = w.Times(s.squares, w.Times(factor, factor))
			}
		}
		r.Num = w.Times(r.Num, w.Over(s.denominator, r.Den))
	}
	if s.sum = w.Op(object.OpAdd, s.sum, r.Num); !s.squares.IsNil() {
		s.squares = w.Op(object.OpAdd, s.squares, w.Times(r.Num, r.Num))
	}
}

func (w *work) exact(x value) ratio {
	if w.Err == nil {
		r, ok, err := fractions.RatioOf(w.T, x)
		if w.OK(err) && ok {
			return r
		}
		w.OK(w.T.TypeErrorf("can't convert type '%s' to numerator/denominator", x.Type().Name()))
	}
	return whole(1)
}

func whole(n int) ratio { return fractions.Whole(object.Int(n)) }

// coerce returns the class that can stand for both.
func (w *work) coerce(a, b *object.Type) *object.Type {
	switch {
	case a == b || b == object.IntType || b == object.BoolType:
		return a
	case b.IsSubtype(a):
		return b
	case a.IsSubtype(b):
		return a
	case a.IsSubtype(object.IntType), a.IsSubtype(fractions.Type) && b.IsSubtype(object.FloatType):
		return b
	case b.IsSubtype(object.IntType), b.IsSubtype(fractions.Type) && a.IsSubtype(object.FloatType):
		return a
	}
	w.OK(w.T.TypeErrorf("don't know how to coerce %s and %s", a.Name(), b.Name()))
	return a
}

// convert returns r as an instance of class, or as a float if an int cannot hold it.
func (w *work) convert(r ratio, class *object.Type) value {
	switch {
	case class.IsSubtype(decimal.Type):
		return w.binary(object.OpTrueDiv, w.call(class.Value(), r.Num), w.call(class.Value(), r.Den))
	case class == object.FloatType || class.IsSubtype(object.IntType) && r.Den != object.Int(1):
		return w.Float(r)
	}
	return w.call(class.Value(), w.Keep(w.Fraction(r)))
}

// quotient returns the sum divided by n.
func (w *work) quotient(s *total, n int) ratio {
	return w.Reduce(s.sum, w.Times(s.denominator, object.Int(n)))
}

func (w *work) mean(a []value) value {
	s := newTotal()
	w.each(a[0], func(x value) { w.add(s, x) })
	if !w.require(s.count > 0, "mean requires at least one data point") || !s.infinite.IsNil() {
		return s.infinite
	}
	return w.convert(w.quotient(s, s.count), s.class)
}

func (w *work) nonNegative(x value) value {
	w.require(!w.compare(object.OpLt, x, object.Int(0)), "harmonic mean does not support negative values")
	return x
}

func (w *work) harmonicMean(a []value) value {
	data, weightSum := w.collect(a[0]).Items, newTotal()
	if !w.require(len(data) > 0, "harmonic_mean requires at least one data point") {
		return object.Nil
	}
	var weights []value
	if !a[1].IsAbsent() {
		weights = w.collect(a[1]).Items
		w.require(len(weights) == len(data), "Number of weights does not match data size")
	} else if x := data[0]; len(data) == 1 {
		if !x.IsInteger() && !x.Is(object.FloatType) && !x.Is(fractions.Type) && !x.Is(decimal.Type) {
			w.OK(w.T.TypeErrorf("unsupported type"))
		}
		return w.nonNegative(x)
	}
	weightAt := func(i int) value {
		if weights == nil {
			return object.Int(1)
		}
		return weights[i]
	}
	for i := 0; i < len(data) && w.tick(); i++ {
		w.add(weightSum, w.nonNegative(weightAt(i)))
	}
	inverses := newTotal()
	for i := 0; i < len(data) && w.tick(); i++ {
		if x := w.nonNegative(data[i]); w.compare(object.OpNe, weightAt(i), object.Int(0)) {
			w.add(inverses, w.binary(object.OpTrueDiv, weightAt(i), x))
		}
	}
	return w.weightedInverse(weightSum, inverses)
}

func (w *work) weightedInverse(weights, inverses *total) value {
	switch {
	case object.Catch(w.Err, object.ZeroDivisionError) != nil:
		w.Err = nil
		return object.Int(0)
	case !inverses.infinite.IsNil():
		return w.binary(object.OpTrueDiv, weights.infinite.Or(object.Int(1)), inverses.infinite)
	}
	w.require(inverses.sum != object.Int(0), "Weighted sum must be positive")
	return w.convert(w.Quotient(w.quotient(weights, 1), w.quotient(inverses, 1)), inverses.class)
}

// spread is a variance or a standard deviation.
type spread struct {
	name string
	// lost is the degrees of freedom that estimating the mean costs.
	lost   int
	isRoot bool
}

// meanSquare returns the variance about center, which is the mean if absent.
func (kind spread) meanSquare(w *work, data, center value) (ratio, *total) {
	s, hasCenter := newTotal(), !center.IsAbsent()
	if !hasCenter {
		s.squares = object.Int(0)
	}
	w.each(data, func(x value) {
		if hasCenter {
			x = w.binary(object.OpSub, x, center)
			x = w.binary(object.OpMul, x, x)
		}
		w.add(s, x)
	})
	w.require(s.count > kind.lost, "%s requires at least %s", kind.name, [...]string{"one data point", "two data points"}[kind.lost])
	if kind.isRoot && !s.infinite.IsNil() {
		w.OK(w.T.ValueErrorf("inf or nan encountered in data"))
	}
	if hasCenter {
		return w.quotient(s, s.count-kind.lost), s
	}
	n := object.Int(s.count)
	deviations := w.Op(object.OpSub, w.Times(n, s.squares), w.Times(s.sum, s.sum))
	return w.Reduce(deviations, w.Times(w.Times(s.denominator, s.denominator), w.Times(n, object.Int(s.count-kind.lost)))), s
}

func (kind spread) compute(w *work, a []value) value {
	switch square, s := kind.meanSquare(w, a[0], a[1]); {
	case w.Err != nil || !s.infinite.IsNil():
		return s.infinite
	case !kind.isRoot:
		return w.convert(square, s.class)
	case s.class.IsSubtype(decimal.Type):
		return w.decimalRoot(square)
	default:
		return w.floatRoot(square)
	}
}

// floatRoot rounds the root to odd with spare bits, so that rounding it again is right.
func (w *work) floatRoot(r ratio) value {
	if r.Sign() < 0 {
		return object.Float(w.math("sqrt", w.Float(r)))
	}
	shift := int(math.Ceil(float64(112+r.Den.AsBigInt().BitLen()-r.Num.AsBigInt().BitLen()) / 2))
	up, down := object.Int(max(shift, 0)), object.Int(max(-shift, 0))
	twice := func(n, by value) value { return w.Op(object.OpLShift, w.Op(object.OpLShift, n, by), by) }
	scaled := ratio{Num: twice(r.Num, up), Den: twice(r.Den, down)}
	root := w.Keep(w.T.BigResult(bigmath.Sqrt(&w.T.Meter, w.Over(scaled.Num, scaled.Den).AsBigInt())))
	if w.Order(fractions.Whole(w.Times(root, root)), scaled) != 0 {
		root = w.Op(object.OpOr, root, object.Int(1))
	}
	return w.Float(ratio{Num: w.Op(object.OpLShift, root, down), Den: w.Op(object.OpLShift, object.Int(1), up)})
}

// decimalRoot corrects the twice rounded root if a neighbour is nearer.
func (w *work) decimalRoot(r ratio) value {
	if r.Sign() == 0 {
		return decimal.New(w.T, decmath.Number{Exponent: -1})
	}
	root := w.callMethod(w.convert(r, decimal.Type), "sqrt")
	for i, step := range [...]string{"next_plus", "next_minus"} {
		neighbour := w.callMethod(root, step)
		midpoint := w.Quotient(w.Sum(object.OpAdd, w.exact(root), w.exact(neighbour)), whole(2))
		if w.Order(r, w.Product(midpoint, midpoint)) == 1-2*i {
			return neighbour
		}
	}
	return root
}
