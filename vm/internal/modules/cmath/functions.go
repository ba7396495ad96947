package cmath

import (
	"math"

	fm "github.com/capy/capy/vm/internal/algo/floatmath"
)

// The formulas are Kahan's ("Branch Cuts for Complex Elementary Functions"), and
// the values at infinities and NaNs those of annex G of the C standard.

const (
	// large is a size that can be doubled twice.
	large          = math.MaxFloat64 / 4
	logLarge       = 708.3964185322641
	smallestNormal = 0x1p-1022
)

// mul returns x*y, rounded before it is used: Go may otherwise fuse it with a sum.
func mul(x, y float64) float64 { return float64(x * y) }

func parts(z complex128) (x, y float64) { return real(z), imag(z) }

func hasNaN(z complex128) bool { return math.IsNaN(real(z)) || math.IsNaN(imag(z)) }

// isLarge also holds for infinities and NaNs.
func isLarge(z complex128) bool { return !(math.Abs(real(z)) <= large && math.Abs(imag(z)) <= large) }

// logOfTwice returns log(2 * |z|), for a large z.
func logOfTwice(z complex128) float64 {
	return fm.Log(fm.Hypot(real(z)/2, imag(z)/2)) + 2*math.Ln2
}

// turned makes a circular function from its hyperbolic one: -i * f(i * z).
func turned(f func(complex128) complex128) func(complex128) complex128 {
	return func(z complex128) complex128 {
		w := f(complex(-imag(z), real(z)))
		return complex(imag(w), -real(w))
	}
}

func sqrt(z complex128) complex128 {
	x, y := parts(z)
	run, rise := math.Abs(x), math.Abs(y)
	var root float64
	switch {
	case math.IsInf(y, 0):
		return complex(rise, y)
	case z == 0:
		return complex(0, y)
	case run < smallestNormal && rise < smallestNormal:
		run = mul(run, 0x1p53)
		root = math.Sqrt(run+fm.Hypot(run, rise*0x1p53)) * 0x1p-27
	default:
		run = mul(run, 0.125)
		root = 2 * math.Sqrt(run+fm.Hypot(run, rise/8))
	}
	if x >= 0 {
		return complex(root, math.Copysign(rise/(2*root), y))
	}
	return complex(rise/(2*root), math.Copysign(root, y))
}

func log(z complex128) complex128 {
	x, y := parts(z)
	long, short := max(math.Abs(x), math.Abs(y)), min(math.Abs(x), math.Abs(y))
	var size float64
	switch h := fm.Hypot(x, y); {
	case isLarge(z):
		size = fm.Log(fm.Hypot(x/2, y/2)) + math.Ln2
	case long < smallestNormal:
		size = fm.Log(fm.Hypot(x*0x1p53, y*0x1p53)) - mul(53, math.Ln2)
	case 0.71 <= h && h <= 1.73:
		size = fm.Log1p(mul(long-1, long+1)+mul(short, short)) / 2
	default:
		size = fm.Log(h)
	}
	return complex(size, fm.Atan2(y, x))
}

func log10(z complex128) complex128 {
	x, y := parts(log(z))
	return complex(x/math.Ln10, y/math.Ln10)
}

// times is x*y, but zero times anything is zero.
func times(x, y float64) float64 {
	switch {
	case x != 0 && y != 0:
		return x * y
	case math.IsNaN(x) || math.IsNaN(y):
		return 0
	}
	return math.Copysign(0, x) * math.Copysign(0, y)
}

// wave returns cos(y)*even(x) + i*sin(y)*odd(x), for functions that grow like e**|x|.
func wave(z complex128, even, odd func(float64) float64) complex128 {
	x, y := parts(z)
	switch {
	case math.IsInf(even(x), 0) && math.IsInf(x, 0) && !fm.IsFinite(y):
		return complex(math.Inf(1), fm.NaN())
	case fm.IsFinite(x) && math.Abs(x) > logLarge && math.Abs(even(x)) > 1:
		x -= math.Copysign(1, x)
		return fm.Scale(complex(fm.Cos(y)*even(x), fm.Sin(y)*odd(x)), math.E)
	}
	return complex(times(fm.Cos(y), even(x)), times(fm.Sin(y), odd(x)))
}

func exp(z complex128) complex128 {
	x, y := parts(z)
	switch {
	case math.IsNaN(x) && y == 0:
		return z
	case fm.IsFinite(x) && !fm.IsFinite(y):
		return complex(fm.NaN(), fm.NaN())
	}
	return wave(z, fm.Exp, fm.Exp)
}

func cosh(z complex128) complex128 { return wave(z, fm.Cosh, fm.Sinh) }

func cos(z complex128) complex128 { return cosh(complex(-imag(z), real(z))) }

func sinh(z complex128) complex128 {
	if math.IsNaN(real(z)) && imag(z) == 0 {
		return z
	}
	return wave(z, fm.Sinh, fm.Cosh)
}

func tanh(z complex128) complex128 {
	x, y := parts(z)
	switch {
	case math.IsInf(x, 0) && !fm.IsFinite(y):
		return complex(math.Copysign(1, x), 0)
	case math.IsNaN(x) && y == 0:
		return z
	case x == 0 && !fm.IsFinite(y):
		return complex(x, fm.NaN())
	case math.Abs(x) > logLarge && fm.IsFinite(y):
		return complex(math.Copysign(1, x), 4*fm.Sin(y)*fm.Cos(y)*fm.Exp(-2*math.Abs(x)))
	}
	tx, ty, sech := fm.Tanh(x), fm.Tan(y), 1/fm.Cosh(x)
	size := 1 + mul(tx*ty, tx*ty)
	return complex(tx*(1+mul(ty, ty))/size, ty/size*sech*sech)
}

// angleOrRight is the direction of z, which is a right angle on the imaginary
// axis even if the distance is unknown.
func angleOrRight(x, y float64) float64 {
	if x == 0 && math.IsNaN(y) {
		return math.Pi / 2
	}
	return fm.Atan2(y, x)
}

func acos(z complex128) complex128 {
	x, y := parts(z)
	if isLarge(z) {
		size := logOfTwice(z)
		if !math.IsNaN(y) {
			size = math.Copysign(size, -y)
		}
		return complex(angleOrRight(x, math.Abs(y)), size)
	}
	a, b := parts(sqrt(complex(1-x, -y)))
	c, d := parts(sqrt(complex(1+x, y)))
	return complex(2*fm.Atan2(a, c), fm.Asinh(mul(c, b)-mul(d, a)))
}

func acosh(z complex128) complex128 {
	x, y := parts(z)
	if isLarge(z) {
		return complex(logOfTwice(z), angleOrRight(x, y))
	}
	a, b := parts(sqrt(complex(x-1, y)))
	c, d := parts(sqrt(complex(x+1, y)))
	return complex(fm.Asinh(mul(a, c)+mul(b, d)), 2*fm.Atan2(b, c))
}

func asinh(z complex128) complex128 {
	x, y := parts(z)
	switch {
	case math.IsNaN(x) && y == 0:
		return z
	case math.IsNaN(x):
		return complex(logOfTwice(z), x)
	case isLarge(z):
		return complex(math.Copysign(logOfTwice(z), x), fm.Atan2(y, math.Abs(x)))
	}
	a, b := parts(sqrt(complex(1+y, -x)))
	c, d := parts(sqrt(complex(1-y, x)))
	return complex(fm.Asinh(mul(a, d)-mul(c, b)), fm.Atan2(y, mul(a, c)-mul(b, d)))
}

func atanh(z complex128) complex128 {
	x, y := parts(z)
	rise := math.Abs(y)
	switch {
	case math.IsNaN(y) && (x == 0 || math.IsInf(x, 0)):
		return complex(math.Copysign(0, x), y)
	case math.IsNaN(x) && math.IsInf(y, 0):
		return complex(0, math.Copysign(math.Pi/2, y))
	case hasNaN(z):
		return complex(fm.NaN(), fm.NaN())
	case fm.IsInfinite(z):
		return complex(math.Copysign(0, x), math.Copysign(math.Pi/2, y))
	case x < 0:
		return -atanh(-z)
	case max(x, rise) > math.Sqrt(large):
		h := fm.Hypot(x/2, y/2)
		return complex(x/4/h/h, math.Copysign(math.Pi/2, y))
	case x == 1 && rise < math.Sqrt(smallestNormal):
		return complex(-fm.Log(math.Sqrt(rise)/math.Sqrt(fm.Hypot(rise, 2))), math.Copysign(fm.Atan2(2, -rise)/2, y))
	}
	return complex(fm.Log1p(4*x/(mul(1-x, 1-x)+mul(y, y)))/4, -fm.Atan2(-2*y, mul(1-x, 1+x)-mul(y, y))/2)
}

func rect(r, phi float64) complex128 {
	if math.IsInf(r, 0) && !fm.IsFinite(phi) {
		return complex(math.Inf(1), fm.NaN())
	}
	return complex(times(r, fm.Cos(phi)), times(r, fm.Sin(phi)))
}
