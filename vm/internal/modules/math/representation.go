package math

import (
	"math"

	"github.com/capy/capy/vm/internal/algo/floatmath"
	"github.com/capy/capy/vm/internal/object"
)

// defineRepresentation adds the functions that round floats or take them apart.
func defineRepresentation(b *object.ModuleBuilder) {
	b.Function("floor", "x, /", rounding("__floor__", math.Floor))
	b.Function("ceil", "x, /", rounding("__ceil__", math.Ceil))
	b.Function("trunc", "x, /", trunc)
	b.Function("fabs", "x, /", total(math.Abs, object.Float))
	b.Function("degrees", "x, /", total(func(x float64) float64 { return x * (180 / math.Pi) }, object.Float))
	b.Function("radians", "x, /", total(func(x float64) float64 { return x * (math.Pi / 180) }, object.Float))
	b.Function("ulp", "x, /", total(ulp, object.Float))
	b.Function("isfinite", "x, /", total(floatmath.IsFinite, object.Bool))
	b.Function("isnan", "x, /", total(math.IsNaN, object.Bool))
	b.Function("isinf", "x, /", total(func(x float64) bool { return math.IsInf(x, 0) }, object.Bool))
	b.Function("copysign", "x, y, /", binary(math.Copysign))
	b.Function("fmod", "x, y, /", binary(floatmath.Fmod))
	b.Function("remainder", "x, y, /", binary(remainder))
	b.Function("frexp", "x, /", frexp)
	b.Function("ldexp", "x, i, /", ldexp)
	b.Function("modf", "x, /", modf)
	b.Function("fma", "x, y, z, /", fma)
	b.Function("nextafter", "x, y, /, *, steps=", nextafter)
	b.Function("isclose", "a, b, *, rel_tol=, abs_tol=", IsClose(func(t *object.Thread, v object.Value) (complex128, error) {
		x, err := t.ToFloat(v)
		return complex(x, 0), err
	}))
}

// total is for a function that has a result for every float.
func total[R any](fn func(float64) R, box func(R) object.Value) object.Func {
	return func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		x, err := t.ToFloat(a[0])
		return box(fn(x)), err
	}
}

func rounding(method string, round func(float64) float64) object.Func {
	name := object.Intern(method)
	return func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		if a[0].IsInt() {
			return a[0], nil
		}
		if !a[0].IsFloat() {
			if result, err := t.CallSpecial(a[0], name); err != nil || !result.IsNil() {
				return result, err
			}
		}
		x, err := t.ToFloat(a[0])
		if err != nil {
			return object.Nil, err
		}
		return t.FloatToInt(round(x))
	}
}

var nameTrunc = object.Intern("__trunc__")

func trunc(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	if a[0].IsFloat() {
		return t.FloatToInt(a[0].Float())
	}
	result, err := t.CallSpecial(a[0], nameTrunc)
	if err == nil && result.IsNil() {
		err = t.TypeErrorf("type %s doesn't define __trunc__ method", a[0].TypeName())
	}
	return result, err
}

func ulp(x float64) float64 {
	switch x = math.Abs(x); {
	case !floatmath.IsFinite(x):
		return x
	case x == math.MaxFloat64:
		return x - math.Nextafter(x, 0)
	}
	return math.Nextafter(x, math.Inf(1)) - x
}

// remainder is math.Remainder, with the bulk of a large quotient taken off quickly.
func remainder(x, y float64) float64 { return math.Remainder(floatmath.Fmod(x, y+y), y) }

func frexp(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	x, err := t.ToFloat(a[0])
	fraction, exponent := math.Frexp(x)
	return t.NewTuple(object.Float(fraction), object.Int(exponent)), err
}

func ldexp(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	const beyondRange = 5000
	x, err := t.ToFloat(a[0])
	if err != nil {
		return object.Nil, err
	}
	if !a[1].IsInteger() {
		return object.Nil, t.TypeErrorf("Expected an int as second argument to ldexp.")
	}
	exponent, err := t.ToClampedInt(a[1])
	y := math.Ldexp(x, max(-beyondRange, min(exponent, beyondRange)))
	if math.IsInf(y, 0) && floatmath.IsFinite(x) {
		err = rangeError(t)
	}
	return object.Float(y), err
}

func modf(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	x, err := t.ToFloat(a[0])
	whole, fraction := math.Modf(x)
	if math.IsInf(x, 0) {
		fraction = 0
	}
	return t.NewTuple(object.Float(math.Copysign(fraction, x)), object.Float(whole)), err
}

func fma(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	var v [3]float64
	if err := toFloats(t, v[:], a); err != nil {
		return object.Nil, err
	}
	result := math.FMA(v[0], v[1], v[2])
	// The largest argument is a NaN if any is, and else infinite if any is.
	switch largest := max(math.Abs(v[0]), math.Abs(v[1]), math.Abs(v[2])); {
	case math.IsNaN(result) && !math.IsNaN(largest):
		return object.Nil, t.ValueErrorf("invalid operation in fma")
	case math.IsInf(result, 0) && floatmath.IsFinite(largest):
		return object.Nil, t.Errorf(object.OverflowError, "overflow in fma")
	}
	return object.Float(result), nil
}

func nextafter(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	var v [2]float64
	if err := toFloats(t, v[:], a); err != nil {
		return object.Nil, err
	}
	if a[2].IsAbsent() && v[0] != v[1] {
		return object.Float(math.Nextafter(v[0], v[1])), nil
	}
	if a[2].IsAbsent() { // the two may be zeros of different signs
		return object.Float(v[1]), nil
	}
	count, err := t.Index(a[2])
	if err != nil {
		return object.Nil, err
	}
	if isNegative(count) {
		return object.Nil, t.ValueErrorf("steps must be a non-negative integer")
	}
	steps := uint64(math.MaxUint64)
	if n := count.AsBigInt(); n.IsUint64() {
		steps = n.Uint64()
	}
	return object.Float(stepTowards(v[0], v[1], steps)), nil
}

func stepTowards(x, y float64, steps uint64) float64 {
	switch {
	case steps == 0 || math.IsNaN(x):
		return x
	case math.IsNaN(y):
		return y
	case math.Signbit(x):
		return -stepTowards(-x, -y, steps)
	}
	// The floats of one sign are in the order of their bits.
	from, to := math.Float64bits(x), math.Float64bits(math.Abs(y))
	switch {
	case !math.Signbit(y) && to >= from:
		return math.Float64frombits(from + min(steps, to-from))
	case !math.Signbit(y):
		return math.Float64frombits(from - min(steps, from-to))
	case steps >= from+to:
		return y
	case steps <= from:
		return math.Float64frombits(from - steps)
	}
	return -math.Float64frombits(steps - from)
}

// IsClose returns isclose(a, b, *, rel_tol, abs_tol) for the numbers that convert takes.
func IsClose(convert func(*object.Thread, object.Value) (complex128, error)) object.Func {
	return func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		x, err := convert(t, a[0])
		if err != nil {
			return object.Nil, err
		}
		y, err := convert(t, a[1])
		if err != nil {
			return object.Nil, err
		}
		var tolerance [2]float64
		if err := toFloats(t, tolerance[:], []object.Value{a[2].Or(object.Float(1e-9)), a[3].Or(object.Float(0))}); err != nil {
			return object.Nil, err
		}
		relative, absolute := tolerance[0], tolerance[1]
		switch {
		case relative < 0 || absolute < 0:
			return object.Nil, t.ValueErrorf("tolerances must be non-negative")
		case x == y || floatmath.IsInfinite(x) || floatmath.IsInfinite(y):
			return object.Bool(x == y), nil
		}
		gap := size(x - y)
		return object.Bool(gap <= relative*size(x) || gap <= relative*size(y) || gap <= absolute), nil
	}
}

func size(z complex128) float64 {
	if imag(z) == 0 {
		return math.Abs(real(z))
	}
	return floatmath.Hypot(real(z), imag(z))
}
