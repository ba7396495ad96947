package statistics

import (
	"math"

	"github.com/capy/capy/vm/internal/algo/floatmath"
	"github.com/capy/capy/vm/internal/object"
)

// kernel is a distribution about 0. A bounded one lies within -1 to 1.
type kernel struct {
	pdf, cdf, quantile func(float64) float64
	bounded            bool
}

func unboundedKernel(name string) (k kernel) {
	exp, log := floatmath.Exp, floatmath.Log
	switch name {
	case "normal", "gauss":
		k.pdf = func(t float64) float64 { return exp(-0.5*t*t) / math.Sqrt(2*math.Pi) }
		k.cdf, k.quantile = normal{0, 1}.cdf, standardQuantile
	case "logistic":
		k.pdf = func(t float64) float64 { return 0.5 / (1 + floatmath.Cosh(t)) }
		k.cdf = func(t float64) float64 { return 1 - 1/(exp(t)+1) }
		k.quantile = func(p float64) float64 { return log(p / (1 - p)) }
	case "sigmoid":
		k.pdf = func(t float64) float64 { return 1 / math.Pi / floatmath.Cosh(t) }
		k.cdf = func(t float64) float64 { return 2 / math.Pi * floatmath.Atan(exp(t)) }
		k.quantile = func(p float64) float64 { return log(floatmath.Tan(p * (math.Pi / 2))) }
	}
	return k
}

func boundedKernel(name string) kernel {
	pow, k := floatmath.Pow, kernel{bounded: true}
	switch name {
	case "rectangular", "uniform":
		k.pdf = func(float64) float64 { return 0.5 }
		k.cdf = func(t float64) float64 { return mul(0.5, t) + 0.5 }
		k.quantile = func(p float64) float64 { return mul(2, p) - 1 }
	case "triangular":
		k.pdf = func(t float64) float64 { return 1 - math.Abs(t) }
		k.cdf = func(t float64) float64 { return mul(t*math.Abs(t), -0.5) + t + 0.5 }
		k.quantile = func(p float64) float64 { return math.Copysign(1-math.Sqrt(2*min(p, 1-p)), p-0.5) }
	case "parabolic", "epanechnikov":
		k.pdf = func(t float64) float64 { return 0.75 * (1 - mul(t, t)) }
		k.cdf = func(t float64) float64 { return mul(-0.25, pow(t, 3)) + mul(0.75, t) + 0.5 }
		k.quantile = func(p float64) float64 { return 2 * floatmath.Cos((floatmath.Acos(mul(2, p)-1)+math.Pi)/3) }
	case "quartic", "biweight":
		k.pdf = func(t float64) float64 { return 15.0 / 16 * pow(1-mul(t, t), 2) }
		k.cdf = func(t float64) float64 {
			return compensatedSum(mul(3.0/16, pow(t, 5)), mul(-5.0/8, pow(t, 3)), mul(15.0/16, t), 0.5)
		}
		k.quantile = k.bisect
	case "triweight":
		k.pdf = func(t float64) float64 { return 35.0 / 32 * pow(1-mul(t, t), 3) }
		k.cdf = func(t float64) float64 {
			return compensatedSum(mul(-5.0/32, pow(t, 7)), mul(21.0/32, pow(t, 5)), mul(-35.0/32, pow(t, 3)), mul(35.0/32, t), 0.5)
		}
		k.quantile = k.bisect
	case "cosine":
		k.pdf = func(t float64) float64 { return math.Pi / 4 * floatmath.Cos(math.Pi/2*t) }
		k.cdf = func(t float64) float64 { return mul(0.5, floatmath.Sin(math.Pi/2*t)) + 0.5 }
		k.quantile = func(p float64) float64 { return 2 * floatmath.Asin(mul(2, p)-1) / math.Pi }
	}
	return k
}

// bisect inverts the cdf of a bounded kernel.
func (k kernel) bisect(p float64) (t float64) {
	for step := 0.5; step > 0x1p-54; step /= 2 {
		t += math.Copysign(step, p-k.cdf(t))
	}
	return t
}

// accumulator adds floats as the builtin sum does.
type accumulator struct{ sum, lost float64 }

func (a *accumulator) add(x float64) {
	sum, lost := floatmath.TwoSum(a.sum, x)
	a.sum, a.lost = sum, a.lost+lost
}

func compensatedSum(terms ...float64) float64 {
	var a accumulator
	for _, term := range terms {
		a.add(term)
	}
	return a.sum + a.lost
}

// estimator checks the arguments that kde and kde_random share.
func (w *work) estimator(data, bandwidth, name value) (k kernel, h float64) {
	if !w.require(w.length(data) > 0, "Empty data sequence") {
		return k, 0
	}
	if first := w.Keep(w.T.GetItem(data, object.Int(0))); !first.IsInteger() && !first.Is(object.FloatType) {
		w.OK(w.T.TypeErrorf("Data sequence must contain ints or floats"))
	}
	if w.compare(object.OpLe, bandwidth, object.Float(0)) {
		w.require(false, "Bandwidth h must be positive, not h=%s", w.T.Describe(bandwidth))
	}
	if name = name.Or(w.T.NewStr("normal")); name.AsStr() != nil {
		if k = unboundedKernel(name.AsStr().String()); k.pdf == nil {
			k = boundedKernel(name.AsStr().String())
		}
	}
	if k.pdf == nil {
		w.require(false, "Unknown kernel name: %s", w.T.Describe(name))
	}
	return k, w.float(bandwidth)
}

func (w *work) kde(a []value) value {
	data := a[0]
	k, h := w.estimator(data, a[1], a[2])
	cumulative, err := w.T.Flag(a[3], false)
	w.OK(err)
	name, curve, scale := "pdf", k.pdf, h
	if cumulative {
		name, curve, scale = "cdf", k.cdf, 1
	}
	return w.T.NewFunction(name, "def x", function(func(w *work, a []value) value {
		var total accumulator
		x, n, below := w.float(a[0]), 0.0, 0.0
		lowest := math.Inf(1)
		w.each(data, func(item value) {
			n++
			switch center := w.float(item); {
			case !k.bounded || center >= x-h && center <= x+h:
				total.add(curve((x - center) / h))
				lowest = min(lowest, center)
				w.T.Spend(16)
			case cumulative && center < x:
				below++
			}
		})
		if total.add(below); below > 0 && lowest <= x+h {
			// CPython adds the count to the first term without compensation.
			_, lost := floatmath.TwoSum(below, curve((x-lowest)/h))
			total.lost -= lost
		}
		return w.binary(object.OpTrueDiv, object.Float(total.sum+total.lost), object.Float(n*scale))
	}), data)
}

func (w *work) kdeRandom(a []value) value {
	data := a[0]
	k, h := w.estimator(data, a[1], a[2])
	source := w.generator(a[3])
	return w.T.NewFunction("rand", "def ", function(func(w *work, _ []value) value {
		center := w.float(w.callMethod(source, "choice", data))
		w.T.Spend(200)
		return object.Float(center + mul(h, k.quantile(w.float(w.callMethod(source, "random")))))
	}), data, source)
}
