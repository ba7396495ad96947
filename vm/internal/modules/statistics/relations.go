package statistics

import (
	"math"

	"github.com/capy/capy/vm/internal/algo/floatmath"
	"github.com/capy/capy/vm/internal/modules/internal/record"
	"github.com/capy/capy/vm/internal/object"
)

var regressionType = record.NewType("statistics.LinearRegression", "slope intercept")

// pairCount checks that two samples pair up.
func (w *work) pairCount(name string, x, y value) int {
	n := w.length(x)
	w.require(w.length(y) == n, "%s requires that both inputs have same number of data points", name)
	w.require(n >= 2, "%s requires at least two data points", name)
	return n
}

// centered returns the deviations of n items from their mean.
func (w *work) centered(data value, n int) (deviations value, mean float64) {
	mean = w.math("fsum", data) / float64(n)
	return w.mapped(data, func(x value) value { return w.binary(object.OpSub, x, object.Float(mean)) }).Value(), mean
}

func (w *work) covariance(a []value) value {
	n := w.pairCount("covariance", a[0], a[1])
	x, _ := w.centered(a[0], n)
	y, _ := w.centered(a[1], n)
	return object.Float(w.math("sumprod", x, y) / float64(n-1))
}

func (w *work) correlation(a []value) value {
	n := w.pairCount("correlation", a[0], a[1])
	var x, y value
	if w.choice(a[2], "linear", "ranked") {
		x, y = w.ranks(a[0]), w.ranks(a[1])
	} else {
		x, _ = w.centered(a[0], n)
		y, _ = w.centered(a[1], n)
	}
	scale := rootOfProduct(w.math("sumprod", x, x), w.math("sumprod", y, y))
	w.require(scale != 0, "at least one of the inputs is constant")
	return object.Float(w.math("sumprod", x, y) / scale)
}

// rootOfProduct returns sqrt(x*y) without overflow, refined by a step of Newton's method.
func rootOfProduct(x, y float64) float64 {
	x, exponentX := math.Frexp(x)
	y, exponentY := math.Frexp(y)
	exponent := exponentX + exponentY
	x = math.Ldexp(x, exponent&1)
	product, lost := floatmath.TwoProduct(x, y)
	root := math.Sqrt(product)
	if root == 0 || !floatmath.IsFinite(root) {
		return root
	}
	return math.Ldexp(root+(math.FMA(-root, root, product)+lost)/(2*root), exponent>>1)
}

func (w *work) linearRegression(a []value) value {
	x, y, n := a[0], a[1], w.pairCount("linear regression", a[0], a[1])
	proportional, err := w.T.Flag(a[2], false)
	var meanX, meanY, intercept float64
	if w.OK(err); !proportional {
		x, meanX = w.centered(x, n)
		y, meanY = w.centered(y, n)
	}
	squares := w.math("sumprod", x, x)
	w.require(squares != 0, "x is constant")
	slope := (w.math("sumprod", x, y) + 0) / squares
	if !proportional {
		intercept = meanY - mul(slope, meanX)
	}
	return record.New(w.T, regressionType, object.Float(slope), object.Float(intercept))
}
