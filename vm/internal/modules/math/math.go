// Package math is Python's math module.
package math

import (
	"math"

	"github.com/capy/capy/vm/internal/algo/bigmath"
	"github.com/capy/capy/vm/internal/algo/floatmath"
	"github.com/capy/capy/vm/internal/object"
)

// Module is the math module.
var Module = object.NewModule("math", define)

// callCost is the operations in one elementary function.
const callCost = 8

func define(b *object.ModuleBuilder) {
	b.Const("pi", object.Float(math.Pi))
	b.Const("e", object.Float(math.E))
	b.Const("tau", object.Float(2*math.Pi))
	b.Const("inf", object.Float(math.Inf(1)))
	b.Const("nan", object.Float(floatmath.NaN()))
	defineElementary(b)
	b.Function("log", "x, base=, /", log)
	b.Function("log2", "x, /", logarithm(floatmath.Log2))
	b.Function("log10", "x, /", logarithm(floatmath.Log10))
	b.Function("pow", "x, y, /", pow)
	b.Function("atan2", "y, x, /", binary(floatmath.Atan2))
	defineRepresentation(b)
	defineIntegers(b)
	defineSums(b)
}

func defineElementary(b *object.ModuleBuilder) {
	const (
		finite  = "a finite input"
		unit    = "a number in range from -1 up to 1"
		notPole = "a noninteger or positive integer"
	)
	for _, f := range []elementary{
		{"sqrt", math.Sqrt, "a nonnegative input"},
		{"cbrt", floatmath.Cbrt, ""},
		{"exp", floatmath.Exp, ""},
		{"exp2", floatmath.Exp2, ""},
		{"expm1", floatmath.Expm1, ""},
		{"log1p", withoutPoles(floatmath.Log1p), "argument value > -1"},
		{"sin", floatmath.Sin, finite},
		{"cos", floatmath.Cos, finite},
		{"tan", floatmath.Tan, finite},
		{"asin", floatmath.Asin, unit},
		{"acos", floatmath.Acos, unit},
		{"atan", floatmath.Atan, ""},
		{"sinh", floatmath.Sinh, ""},
		{"cosh", floatmath.Cosh, ""},
		{"tanh", floatmath.Tanh, ""},
		{"asinh", floatmath.Asinh, ""},
		{"acosh", floatmath.Acosh, "argument value not less than 1"},
		{"atanh", withoutPoles(floatmath.Atanh), "a number between -1 and 1"},
		{"erf", floatmath.Erf, ""},
		{"erfc", floatmath.Erfc, ""},
		{"gamma", floatmath.Gamma, notPole},
		{"lgamma", lgamma, notPole},
	} {
		b.Function(f.name, "x, /", f.call).Quick = f.callQuickly
	}
}

// elementary is a function that gives NaN outside its domain, and an infinity
// when it overflows.
type elementary struct {
	name   string
	fn     func(float64) float64
	domain string
}

func (e elementary) call(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	x, err := t.ToFloat(a[0])
	if err != nil {
		return object.Nil, err
	}
	t.Spend(callCost)
	switch y := e.fn(x); {
	case floatmath.IsFinite(y):
		return object.Float(y), nil
	case math.IsNaN(y) && !math.IsNaN(x):
		return object.Nil, outOfDomain(t, e.domain, x)
	case floatmath.IsFinite(x):
		return object.Nil, rangeError(t)
	default:
		return object.Float(y), nil
	}
}

func (e elementary) callQuickly(t *object.Thread, v, extra, _ object.Value) object.Value {
	if x, isNumber := v.ExactFloat(); isNumber && extra.IsNil() {
		t.Spend(callCost)
		if y := e.fn(x); floatmath.IsFinite(y) {
			return object.Float(y)
		}
	}
	return object.Nil
}

// withoutPoles is for a function that cannot overflow.
func withoutPoles(fn func(float64) float64) func(float64) float64 {
	return func(x float64) float64 {
		if y := fn(x); !math.IsInf(y, 0) || math.IsInf(x, 0) {
			return y
		}
		return floatmath.NaN()
	}
}

func lgamma(x float64) float64 {
	if x <= 0 && x == math.Floor(x) && floatmath.IsFinite(x) {
		return floatmath.NaN()
	}
	return floatmath.Lgamma(x)
}

func outOfDomain(t *object.Thread, domain string, x float64) error {
	return t.ValueErrorf("expected %s, got %s", domain, t.Describe(object.Float(x)))
}

func domainError(t *object.Thread) error { return t.ValueErrorf("math domain error") }

func rangeError(t *object.Thread) error { return t.Errorf(object.OverflowError, "math range error") }

// toFloats converts as many arguments as out has room for.
func toFloats(t *object.Thread, out []float64, a []object.Value) (err error) {
	for i := 0; i < len(out) && err == nil; i++ {
		if out[i], err = t.ToFloat(a[i]); err == nil {
			err = t.Tick(callCost / 2)
		}
	}
	return err
}

// binary is for a function that gives NaN outside its domain, and cannot overflow.
func binary(fn func(x, y float64) float64) object.Func {
	return func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		var v [2]float64
		if err := toFloats(t, v[:], a); err != nil {
			return object.Nil, err
		}
		z := fn(v[0], v[1])
		if math.IsNaN(z) && !math.IsNaN(v[0]) && !math.IsNaN(v[1]) {
			return object.Nil, domainError(t)
		}
		return object.Float(z), nil
	}
}

func pow(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	var v [2]float64
	if err := toFloats(t, v[:], a); err != nil {
		return object.Nil, err
	}
	switch z := floatmath.Pow(v[0], v[1]); {
	case floatmath.IsFinite(z) || !floatmath.IsFinite(v[0]) || !floatmath.IsFinite(v[1]):
		return object.Float(z), nil
	case math.IsNaN(z) || v[0] == 0:
		return object.Nil, domainError(t)
	}
	return object.Nil, rangeError(t)
}

// logOf takes the logarithm of a real number or of an int of any size.
func logOf(t *object.Thread, fn func(float64) float64, v object.Value) (float64, error) {
	t.Spend(callCost)
	if !v.IsInteger() {
		x, err := t.ToFloat(v)
		if err == nil && x <= 0 {
			err = outOfDomain(t, "a positive input", x)
		}
		return fn(x), err
	}
	if n, ok := v.AsInt64(); ok && n > 0 {
		return fn(float64(n)), nil
	}
	n := v.AsBigInt()
	if n.Sign() <= 0 {
		return 0, t.ValueErrorf("expected a positive input")
	}
	if x, ok := bigmath.Float64(n); ok {
		return fn(x), nil
	}
	fraction, exponent := bigmath.Frexp(n)
	return fn(fraction) + float64(fn(2)*float64(exponent)), t.TickBytes(bigmath.Size(n))
}

func logarithm(fn func(float64) float64) object.Func {
	return func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		y, err := logOf(t, fn, a[0])
		return object.Float(y), err
	}
}

func log(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	y, err := logOf(t, floatmath.Log, a[0])
	if err != nil || a[1].IsNil() {
		return object.Float(y), err
	}
	unit, err := logOf(t, floatmath.Log, a[1])
	if err != nil {
		return object.Nil, err
	}
	return t.FloatBinary(object.OpTrueDiv, object.Float(y), object.Float(unit))
}
