// Package cmath is Python's cmath module.
package cmath

import (
	"math"

	fm "github.com/capy/capy/vm/internal/algo/floatmath"
	realmath "github.com/capy/capy/vm/internal/modules/math"
	"github.com/capy/capy/vm/internal/object"
)

// Module is the cmath module.
var Module = object.NewModule("cmath", define)

// callCost is the operations in one function.
const callCost = 32

func define(b *object.ModuleBuilder) {
	for _, name := range [...]string{"pi", "e", "tau", "inf", "nan"} {
		b.Const(name, realmath.Module.Shared(object.Intern(name)))
	}
	b.Const("infj", object.Ref(&object.Complex{Number: complex(0, math.Inf(1))}))
	b.Const("nanj", object.Ref(&object.Complex{Number: complex(0, fm.NaN())}))
	for _, f := range []function{
		{"sqrt", sqrt, nil}, {"log10", log10, nil},
		{"acos", acos, nil}, {"acosh", acosh, nil},
		{"asin", turned(asinh), nil}, {"asinh", asinh, nil},
		{"atan", turned(atanh), nil}, {"atanh", atanh, nil},
		{"exp", exp, imagPart}, {"cos", cos, realPart}, {"cosh", cosh, imagPart},
		{"sin", turned(sinh), realPart}, {"sinh", sinh, imagPart},
		{"tan", turned(tanh), realPart}, {"tanh", tanh, imagPart},
	} {
		b.Function(f.name, "z, /", f.call)
	}
	b.Function("log", "z, base=, /", logToBase)
	b.Function("phase", "z, /", onComplex(phase))
	b.Function("polar", "z, /", onComplex(polar))
	b.Function("rect", "r, phi, /", fromPolar)
	b.Function("isfinite", "z, /", predicate(fm.BothFinite))
	b.Function("isinf", "z, /", predicate(fm.IsInfinite))
	b.Function("isnan", "z, /", predicate(hasNaN))
	b.Function("isclose", "a, b, *, rel_tol=, abs_tol=", realmath.IsClose((*object.Thread).ToComplex))
}

type function struct {
	name string
	fn   func(complex128) complex128
	// angle picks the part in which the function is periodic. Such a function
	// overflows, where the others have poles.
	angle func(complex128) float64
}

func realPart(z complex128) float64 { return real(z) }

func imagPart(z complex128) float64 { return imag(z) }

func (f function) call(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	z, err := t.ToComplex(a[0])
	if err != nil {
		return object.Nil, err
	}
	w := f.fn(z)
	switch infinite := fm.BothFinite(z) && fm.IsInfinite(w); {
	case infinite && f.angle != nil:
		return object.Nil, rangeError(t)
	case infinite, f.angle != nil && math.IsInf(f.angle(z), 0) && hasNaN(w) && !hasNaN(z):
		return object.Nil, domainError(t)
	}
	return t.NewComplex(w), t.Tick(callCost)
}

func domainError(t *object.Thread) error { return t.ValueErrorf("math domain error") }

func rangeError(t *object.Thread) error { return t.Errorf(object.OverflowError, "math range error") }

func onComplex(fn func(*object.Thread, complex128) (object.Value, error)) object.Func {
	return func(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
		z, err := t.ToComplex(a[0])
		if err != nil {
			return object.Nil, err
		}
		return fn(t, z)
	}
}

func predicate(test func(complex128) bool) object.Func {
	return onComplex(func(_ *object.Thread, z complex128) (object.Value, error) { return object.Bool(test(z)), nil })
}

func logToBase(t *object.Thread, self object.Value, a []object.Value) (object.Value, error) {
	if a[1].IsNil() {
		return function{fn: log}.call(t, self, a)
	}
	z, err := t.ToComplex(a[0])
	if err != nil {
		return object.Nil, err
	}
	base, err := t.ToComplex(a[1])
	if err != nil {
		return object.Nil, err
	}
	if base == 0 || base == 1 {
		return object.Nil, domainError(t)
	}
	return t.NewComplex(fm.ComplexDiv(log(z), log(base))), t.Tick(callCost)
}

func phase(t *object.Thread, z complex128) (object.Value, error) {
	angle := fm.Atan2(imag(z), real(z))
	if angle == 0 && imag(z) != 0 && fm.BothFinite(z) { // it underflowed
		return object.Nil, rangeError(t)
	}
	return object.Float(angle), nil
}

func polar(t *object.Thread, z complex128) (object.Value, error) {
	size, err := t.Abs(t.NewComplex(z))
	if object.Catch(err, object.OverflowError) != nil {
		err = rangeError(t)
	}
	if err != nil {
		return object.Nil, err
	}
	return t.NewTuple(size, object.Float(fm.Atan2(imag(z), real(z)))), nil
}

func fromPolar(t *object.Thread, _ object.Value, a []object.Value) (object.Value, error) {
	r, err := t.ToFloat(a[0])
	if err != nil {
		return object.Nil, err
	}
	phi, err := t.ToFloat(a[1])
	if err != nil {
		return object.Nil, err
	}
	if math.IsInf(phi, 0) && r != 0 && !math.IsNaN(r) {
		return object.Nil, domainError(t)
	}
	return t.NewComplex(rect(r, phi)), t.Tick(callCost)
}
