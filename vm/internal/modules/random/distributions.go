package random

import (
	"math"

	"github.com/capy/capy/vm/internal/algo/floatmath"
	"github.com/capy/capy/vm/internal/object"
)

const (
	log4         = 2 * math.Ln2
	normalRatio  = 1.7155277699214135 // 4 * exp(-0.5) / sqrt(2), as floats compute it
	gammaSqueeze = 2.504077396776274  // 1 + log(4.5)
)

// continuous is for a distribution with one or two parameters, which default to one.
func continuous(fn func(d *draw, x, y float64) float64) func(source, []object.Value) (object.Value, error) {
	return func(s source, a []object.Value) (object.Value, error) {
		d := &draw{s.t.Steps(), s}
		var parameters [2]float64
		for i, v := range a {
			parameters[i] = d.ToFloat(v.Or(object.Float(1)))
		}
		return d.result(object.Float(fn(d, parameters[0], parameters[1])))
	}
}

// scaled is for a standard normal distribution, given a mean and a deviation.
func scaled(fn func(*draw) float64) func(source, []object.Value) (object.Value, error) {
	return func(s source, a []object.Value) (object.Value, error) {
		d := &draw{s.t.Steps(), s}
		offset := d.apply(object.OpMul, object.Float(fn(d)), a[1].Or(object.Float(1)))
		return d.result(d.apply(object.OpAdd, a[0].Or(object.Float(0)), offset))
	}
}

// between returns the point at a fraction of the way from a to b.
func (d *draw) between(a, b object.Value, fraction float64) (object.Value, error) {
	return d.result(d.apply(object.OpAdd, a, d.apply(object.OpMul, d.apply(object.OpSub, b, a), object.Float(fraction))))
}

func (s source) uniform(a []object.Value) (object.Value, error) {
	d := draw{s.t.Steps(), s}
	return d.between(a[0], a[1], d.next())
}

func (s source) triangular(a []object.Value) (object.Value, error) {
	d := draw{s.t.Steps(), s}
	low, high := a[0].Or(object.Float(0)), a[1].Or(object.Float(1))
	u, peak := d.next(), 0.5
	if d.Err == nil && !a[2].IsAbsent() {
		peak = d.ToFloat(d.apply(object.OpTrueDiv, d.apply(object.OpSub, a[2], low), d.apply(object.OpSub, high, low)))
		if object.Catch(d.Err, object.ZeroDivisionError) != nil {
			return low, nil
		}
	}
	if u > peak {
		u, peak, low, high = 1-u, 1-peak, high, low
	}
	return d.between(low, high, d.sqrt(u*peak))
}

// gauss is the Box-Muller transform, which makes two numbers at a time.
func (d *draw) gauss() float64 {
	if saved := d.g.gaussNext; !saved.IsNone() {
		d.g.gaussNext = object.None
		return d.ToFloat(saved)
	}
	angle := d.next() * (2 * math.Pi)
	radius := d.sqrt(-2 * d.log(1-d.next()))
	if d.Err == nil {
		d.g.gaussNext = object.Float(floatmath.Sin(angle) * radius)
	}
	return floatmath.Cos(angle) * radius
}

// normal is Kinderman and Monahan's ratio of uniforms.
func (d *draw) normal() float64 {
	for {
		u, v := d.next(), 1-d.next()
		if z := d.div(normalRatio*(u-0.5), v); z*z/4 <= -d.log(v) || d.Err != nil {
			return z
		}
	}
}

func (d *draw) logNormal(mu, sigma float64) float64 { return d.exp(mu + mul(d.normal(), sigma)) }

// wait has the exponential distribution with a mean of one.
func (d *draw) wait() float64 { return -d.log(1 - d.next()) }

func (d *draw) exponential(rate, _ float64) float64 { return d.div(d.wait(), rate) }

func (d *draw) pareto(alpha, _ float64) float64 { return d.pow(1-d.next(), d.div(-1, alpha)) }

func (d *draw) weibull(alpha, beta float64) float64 { return alpha * d.pow(d.wait(), d.div(1, beta)) }

// vonMises is Best and Fisher's method.
func (d *draw) vonMises(mu, kappa float64) float64 {
	if kappa <= 1e-6 {
		return 2 * math.Pi * d.next()
	}
	s := 0.5 / kappa
	r := s + math.Sqrt(1+mul(s, s))
	var z float64
	for accepted := false; !accepted && d.Err == nil; {
		z = floatmath.Cos(math.Pi * d.next())
		ratio, u := d.div(z, r+z), d.next()
		accepted = u < 1-mul(ratio, ratio) || u <= (1-ratio)*d.exp(ratio)
	}
	angle := floatmath.Acos(d.div(1/r+z, 1+mul(1/r, z)))
	if d.next() <= 0.5 {
		angle = -angle
	}
	return floatmath.Mod(mu+angle, 2*math.Pi)
}

func (d *draw) gamma(alpha, beta float64) float64 {
	switch {
	case alpha <= 0 || beta <= 0:
		d.OK(d.t.ValueErrorf("gammavariate: alpha and beta must be > 0.0"))
		return 0
	case alpha > 1:
		return mul(d.peakedGamma(alpha), beta)
	case alpha == 1:
		return mul(d.wait(), beta)
	}
	return mul(d.fallingGamma(alpha), beta)
}

// peakedGamma is Cheng's method, for a shape above one.
func (d *draw) peakedGamma(alpha float64) float64 {
	spread := math.Sqrt(alpha + alpha - 1)
	for d.Err == nil {
		u := d.next()
		if !(1e-7 < u && u < 0.9999999) {
			continue
		}
		z := u * u * (1 - d.next())
		v := d.log(u/(1-u)) / spread
		x := mul(alpha, d.exp(v))
		if r := alpha - log4 + mul(alpha+spread, v) - x; r+gammaSqueeze-mul(4.5, z) >= 0 || r >= d.log(z) {
			return x
		}
	}
	return 0
}

// fallingGamma is Ahrens and Dieter's method GS, for a shape below one.
func (d *draw) fallingGamma(alpha float64) float64 {
	b := (math.E + alpha) / math.E
	for d.Err == nil {
		if p := mul(b, d.next()); p <= 1 {
			if x := d.pow(p, 1/alpha); d.next() <= d.exp(-x) {
				return x
			}
		} else if x := -d.log((b - p) / alpha); d.next() <= d.pow(x, alpha-1) {
			return x
		}
	}
	return 0
}

func (d *draw) beta(alpha, beta float64) float64 {
	y := d.gamma(alpha, 1)
	if y == 0 {
		return 0
	}
	return y / (y + d.gamma(beta, 1))
}

func (s source) binomial(a []object.Value) (object.Value, error) {
	d, trials := draw{s.t.Steps(), s}, a[0].Or(object.Int(1))
	n, p := d.ToFloat(trials), d.ToFloat(a[1].Or(object.Float(0.5)))
	switch {
	case d.Err != nil:
		return object.Nil, d.Err
	case n < 0:
		return object.Nil, s.t.ValueErrorf("n must be non-negative")
	case p == 0:
		return object.Int(0), nil
	case p == 1:
		return trials, nil
	case !(0 < p && p < 1):
		return object.Nil, s.t.ValueErrorf("p must be in the range 0.0 <= p <= 1.0")
	case n == 1:
		return d.result(d.integer(object.Bool(d.next() < p)))
	}
	count := d.manySuccesses
	if n*min(p, 1-p) < 10 {
		count = d.fewSuccesses
	}
	successes, err := d.whole(count(n, min(p, 1-p)))
	if err != nil || p <= 0.5 {
		return successes, err
	}
	return s.t.Binary(object.OpSub, trials, successes)
}

// fewSuccesses skips from one success to the next (Devroye's geometric method).
func (d *draw) fewSuccesses(n, p float64) (successes float64) {
	rate := floatmath.Log2(1 - p)
	for at := 0.0; rate != 0 && d.Err == nil; successes++ {
		if at += math.Floor(floatmath.Log2(d.next())/rate) + 1; at > n {
			break
		}
	}
	return successes
}

// manySuccesses is Hörmann's transformed rejection with squeeze, BTRS.
func (d *draw) manySuccesses(n, p float64) float64 {
	deviation := math.Sqrt(n * p * (1 - p))
	b := 1.15 + mul(2.53, deviation)
	a := -0.0873 + mul(0.0248, b) + mul(0.01, p)
	for d.Err == nil {
		u := d.next() - 0.5
		edge := 0.5 - math.Abs(u)
		k := math.Floor(mul(2*a/edge+b, u) + (mul(n, p) + 0.5))
		if k < 0 || k > n {
			continue
		}
		v := d.next()
		if edge >= 0.07 && v <= 0.92-4.2/b {
			return k
		}
		v *= (2.83 + 5.1/b) * deviation / (a/(edge*edge) + b)
		mode := math.Floor((n + 1) * p)
		peak := floatmath.Lgamma(mode+1) + floatmath.Lgamma(n-mode+1)
		if d.log(v) <= peak-floatmath.Lgamma(k+1)-floatmath.Lgamma(n-k+1)+mul(k-mode, floatmath.Log(p/(1-p))) {
			return k
		}
	}
	return 0
}
