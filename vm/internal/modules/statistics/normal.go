package statistics

import (
	"math"

	"github.com/capy/capy/vm/internal/algo/floatmath"
	"github.com/capy/capy/vm/internal/modules/fractions"
	"github.com/capy/capy/vm/internal/modules/random"
	"github.com/capy/capy/vm/internal/object"
)

type normal struct{ mu, sigma float64 }

type normalDist struct {
	object.Header
	normal
}

var normalDistType = object.NewType("statistics.NormalDist", normalDistClass{})

func (*normalDist) Type() *object.Type { return normalDistType }

func asNormal(v value) (normal, bool) {
	if d, ok := object.As[*normalDist](v); ok {
		return d.normal, true
	}
	return normal{}, false
}

func (d normal) value(t *thread) value { return t.New(&normalDist{normal: d}) }

func (d normal) parts() []value { return []value{object.Float(d.mu), object.Float(d.sigma)} }

func (d normal) variance() float64 { return mul(d.sigma, d.sigma) }

func (d normal) cdf(x float64) float64 {
	return mul(0.5, floatmath.Erfc((d.mu-x)/(d.sigma*math.Sqrt2)))
}

func (d normal) quantile(p float64) float64 { return d.mu + mul(standardQuantile(p), d.sigma) }

type normalDistClass struct{}

func (normalDistClass) Define(b *object.TypeBuilder) {
	b.BareName()
	b.New(object.AnyArguments, func(t *thread, _ value, _ []value) (value, error) { return normal{0, 1}.value(t), nil })
	b.Init("def mu=, sigma=", func(t *thread, self value, a []value) error {
		w, sigma := &work{fractions.Calc{Steps: t.Steps()}}, a[1].Or(object.Float(1))
		w.require(!w.compare(object.OpLt, sigma, object.Float(0)), "sigma must be non-negative")
		convert := func(v value) float64 { return w.float(w.call(object.FloatType.Value(), v)) }
		object.Self[*normalDist](self).normal = normal{convert(a[0].Or(object.Float(0))), convert(sigma)}
		return w.Err
	})
	b.ClassMethod("from_samples", "def data", func(t *thread, class value, a []value) (value, error) {
		w := &work{fractions.Calc{Steps: t.Steps()}}
		square, s := spread{"stdev", 1, true}.meanSquare(w, a[0], object.Nil)
		made := w.call(class, w.Float(w.quotient(s, s.count)), w.floatRoot(square))
		return made, w.Err
	})
	getter := func(get func(d normal) float64, names ...string) {
		for _, name := range names {
			b.Getter(name, func(_ *thread, self value) (value, error) { return object.Float(get(normalIn(self))), nil })
		}
	}
	getter(func(d normal) float64 { return d.mu }, "mean", "median", "mode")
	getter(func(d normal) float64 { return d.sigma }, "stdev")
	getter(normal.variance, "variance")
	defineNormalMethods(b)
	defineNormalOperators(b)
}

func normalIn(self value) normal { return object.Self[*normalDist](self).normal }

func defineNormalMethods(b *object.TypeBuilder) {
	method := func(name, signature string, fn func(w *work, d normal, a []value) value) {
		b.Method(name, "def "+signature, func(t *thread, self value, a []value) (value, error) {
			w := &work{fractions.Calc{Steps: t.Steps()}}
			result := fn(w, normalIn(self), a)
			return result, w.Err
		})
	}
	atPoint := func(name string, fn func(d normal, x float64) float64) {
		method(name, "x", func(w *work, d normal, a []value) value {
			w.require(d.sigma != 0, "%s() not defined when sigma is zero", name)
			return object.Float(fn(d, w.float(a[0])))
		})
	}
	atPoint("cdf", normal.cdf)
	atPoint("zscore", func(d normal, x float64) float64 { return (x - d.mu) / d.sigma })
	atPoint("pdf", func(d normal, x float64) float64 {
		return floatmath.Exp((x-d.mu)*(x-d.mu)/(-2*d.variance())) / math.Sqrt(2*math.Pi*d.variance())
	})
	method("inv_cdf", "p", func(w *work, d normal, a []value) value {
		p := w.float(a[0])
		w.require(p > 0 && p < 1 || math.IsNaN(p), "p must be in the range 0.0 < p < 1.0")
		return object.Float(d.quantile(p))
	})
	method("quantiles", "n=", func(w *work, d normal, a []value) value {
		cuts := w.T.NewList()
		for i, n := 1, w.integer(a[0], 4); i < n && w.Err == nil; i++ {
			w.push(cuts, object.Float(d.quantile(float64(i)/float64(n))))
		}
		return cuts.Value()
	})
	method("samples", "n, *, seed=", (*work).samples)
	method("overlap", "other", (*work).overlap)
	b.Method("__reduce__", "", func(t *thread, self value, _ []value) (value, error) {
		return t.NewTuple(self.Type().Value(), t.NewTuple(normalIn(self).parts()...)), nil
	})
}

func (w *work) generator(seed value) value {
	return w.T.Hold(w.call(random.Module.Shared(object.Intern("Random")), seed.Or(object.None)))
}

func (w *work) samples(d normal, a []value) value {
	var source value
	if a[1].IsAbsent() {
		source = w.Keep(w.T.Import("random"))
	} else {
		source = w.generator(a[1])
	}
	draw, samples := w.Keep(w.T.GetAttr(source, object.Intern("random"))), w.T.NewList()
	for n := w.integer(a[0], 0); n > 0 && w.Err == nil; n-- {
		w.push(samples, object.Float(d.quantile(w.float(w.call(draw)))))
	}
	return samples.Value()
}

// overlap follows Inman and Bradley (1989): the densities cross at two points.
func (w *work) overlap(x normal, a []value) value {
	y, ok := asNormal(a[0])
	if !ok {
		return w.Keep(object.Nil, w.T.TypeErrorf("Expected another NormalDist instance"))
	}
	if y.sigma < x.sigma || y.sigma == x.sigma && y.mu < x.mu {
		x, y = y, x
	}
	w.require(x.variance() != 0, "overlap() not defined when sigma is zero")
	wider, apart := y.variance()-x.variance(), math.Abs(y.mu-x.mu)
	if wider == 0 {
		return object.Float(floatmath.Erfc(apart / (2 * x.sigma * math.Sqrt2)))
	}
	middle := mul(x.mu, y.variance()) - mul(y.mu, x.variance())
	reach := mul(x.sigma*y.sigma, math.Sqrt(mul(apart, apart)+mul(wider, floatmath.Log(y.variance()/x.variance()))))
	gap := func(at float64) float64 { return math.Abs(y.cdf(at) - x.cdf(at)) }
	return object.Float(1 - (gap((middle+reach)/wider) + gap((middle-reach)/wider)))
}

func defineNormalOperators(b *object.TypeBuilder) {
	for _, op := range []object.BinaryOp{object.OpAdd, object.OpSub, object.OpMul, object.OpTrueDiv} {
		b.Left[op] = func(t *thread, x, y value) (value, error) { return normalIn(x).combine(t, op, y) }
	}
	b.Right[object.OpAdd] = func(t *thread, x, y value) (value, error) { return normalIn(y).combine(t, object.OpAdd, x) }
	b.Right[object.OpMul] = func(t *thread, x, y value) (value, error) { return normalIn(y).combine(t, object.OpMul, x) }
	b.Right[object.OpSub] = func(t *thread, x, y value) (value, error) {
		difference, err := normalIn(y).combine(t, object.OpSub, x)
		if err != nil {
			return object.Nil, err
		}
		return t.Negate(difference)
	}
	b.Pos = func(t *thread, self value) (value, error) { return normalIn(self).value(t), nil }
	b.Neg = func(t *thread, self value) (value, error) {
		return normal{-normalIn(self).mu, normalIn(self).sigma}.value(t), nil
	}
	b.Hash = func(t *thread, self value) (int64, error) { return t.HashItems(normalIn(self).parts()) }
	b.Compare = func(_ *thread, self, other value, op object.CompareOp) (value, error) {
		if d, ok := asNormal(other); ok && (op == object.OpEq || op == object.OpNe) {
			return object.Bool((d == normalIn(self)) == (op == object.OpEq)), nil
		}
		return object.NotImplemented, nil
	}
	b.Repr = func(t *thread, self value) (value, error) {
		parts := normalIn(self).parts()
		return t.NewStr(self.Type().Name() + "(mu=" + t.Describe(parts[0]) + ", sigma=" + t.Describe(parts[1]) + ")"), nil
	}
}

func (d normal) combine(t *thread, op object.BinaryOp, operand value) (value, error) {
	w := &work{fractions.Calc{Steps: t.Steps()}}
	switch other, isNormal := asNormal(operand); {
	case op == object.OpMul || op == object.OpTrueDiv:
		d.sigma = w.float(w.binary(op, object.Float(d.sigma), object.Float(math.Abs(w.float(operand)))))
	case isNormal:
		d.sigma, operand = w.math("hypot", object.Float(d.sigma), object.Float(other.sigma)), object.Float(other.mu)
	}
	d.mu = w.float(w.binary(op, object.Float(d.mu), operand))
	return d.value(t), w.Err
}

// polynomial evaluates coefficients, highest first.
func polynomial(x float64, coefficients ...float64) (sum float64) {
	for _, c := range coefficients {
		sum = mul(sum, x) + c
	}
	return sum
}

// standardQuantile is Wichura's algorithm AS 241 (Applied Statistics 37, 1988).
func standardQuantile(p float64) float64 {
	q := p - 0.5
	if math.Abs(q) <= 0.425 {
		r := 0.180625 - mul(q, q)
		return polynomial(r, 2.5090809287301226727e+3, 3.3430575583588128105e+4, 6.7265770927008700853e+4, 4.5921953931549871457e+4,
			1.3731693765509461125e+4, 1.9715909503065514427e+3, 1.3314166789178437745e+2, 3.3871328727963666080) * q /
			polynomial(r, 5.2264952788528545610e+3, 2.8729085735721942674e+4, 3.9307895800092710610e+4, 2.1213794301586595867e+4,
				5.3941960214247511077e+3, 6.8718700749205790830e+2, 4.2313330701600911252e+1, 1)
	}
	r := math.Sqrt(-floatmath.Log(min(p, 1-p)))
	if r <= 5 {
		r -= 1.6
		return math.Copysign(polynomial(r, 7.74545014278341407640e-4, 2.27238449892691845833e-2, 2.41780725177450611770e-1, 1.27045825245236838258,
			3.64784832476320460504, 5.76949722146069140550, 4.63033784615654529590, 1.42343711074968357734)/
			polynomial(r, 1.05075007164441684324e-9, 5.47593808499534494600e-4, 1.51986665636164571966e-2, 1.48103976427480074590e-1,
				6.89767334985100004550e-1, 1.67638483018380384940, 2.05319162663775882187, 1), q)
	}
	r -= 5
	return math.Copysign(polynomial(r, 2.01033439929228813265e-7, 2.71155556874348757815e-5, 1.24266094738807843860e-3, 2.65321895265761230930e-2,
		2.96560571828504891230e-1, 1.78482653991729133580, 5.46378491116411436990, 6.65790464350110377720)/
		polynomial(r, 2.04426310338993978564e-15, 1.42151175831644588870e-7, 1.84631831751005468180e-5, 7.86869131145613259100e-4,
			1.48753612908506148525e-2, 1.36929880922735805310e-1, 5.99832206555887937690e-1, 1), q)
}
