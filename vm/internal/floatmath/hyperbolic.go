// The approximations and their coefficients in this file are those of FDLIBM:
//
// Copyright (C) 1993 by Sun Microsystems, Inc. All rights reserved.
// Developed at SunPro, a Sun Microsystems, Inc. business.
// Permission to use, copy, modify, and distribute this software is freely
// granted, provided that this notice is preserved.

package floatmath

import "math"

const (
	// ln2Short has few enough bits for exact products with an exponent.
	ln2Short, ln2Rest = 0x1.62e42feep-1, math.Ln2 - 0x1.62e42feep-1
	// oneSided is the size from which e**-x vanishes beside e**x.
	oneSided = 22
	// expOverflow is a little under the largest argument of Exp.
	expOverflow = 0x1.62e42p9
	// huge is the size from which one vanishes beside x*x.
	huge = 0x1p28
)

// Expm1 returns e**x - 1.
func Expm1(x float64) float64 {
	size := math.Abs(x)
	switch {
	case size < 0x1p-54:
		return x
	case x < -56*math.Ln2:
		return -1
	case !(x < 710):
		return x + math.Inf(1)
	}
	k, r, rLo := 0, x, 0.0
	if size >= 0x1.62e43p-2 {
		k = int(mul(math.Log2E, x) + math.Copysign(0.5, x))
		reduced := orderedSum(x-mul(float64(k), ln2Short), -mul(float64(k), ln2Rest))
		r, rLo = reduced.hi, reduced.lo
	}
	half := mul(0.5, r)
	halfSquare := mul(r, half)
	h2 := halfSquare * halfSquare
	p := fma(h2, fma(halfSquare, -7.93650757867487942473e-05, 1.58730158725481460165e-03), fma(halfSquare, -3.33333333333331316428e-02, 1))
	p = fma(h2*h2, fma(halfSquare, -2.01099218183624371326e-07, 4.00821782732936239552e-06), p)
	t := fma(-p, half, 3)
	e := mul(halfSquare, (p-t)/fma(-r, t, 6))
	if k == 0 {
		return r - fma(r, e, -halfSquare)
	}
	return scaleExpm1(k, r, fma(r, e-rLo, -rLo)-halfSquare)
}

// scaleExpm1 returns 2**k * (1 + r - e) - 1, in the order that loses least.
func scaleExpm1(k int, r, e float64) float64 {
	switch {
	case k == -1:
		return mul(0.5, r-e) - 0.5
	case k == 1 && r < -0.25:
		return mul(-2, e-(r+0.5))
	case k == 1:
		return 1 + mul(2, r-e)
	case k < 0 || k > 56:
		return math.Ldexp(1-(e-r), k) - 1
	case k < 20:
		return mul(1-twoTo(-k)-(e-r), twoTo(k))
	}
	return mul(r-(e+twoTo(-k))+1, twoTo(k))
}

// Log1p returns the logarithm of 1 + x.
func Log1p(x float64) float64 {
	switch size := math.Abs(x); {
	case !inLogDomain(1 + x):
		return logOutOfDomain(1 + x)
	case size < 0x1p-54:
		return x
	case size < 0x1p-29:
		return x - mul(x*x, 0.5)
	}
	k, f, correction := reduceLog1p(x)
	halfSquare, s := mul(0.5*f, f), f/(2+f)
	series := mul(s, halfSquare+polynomial(s*s, 0, 6.666666666666735130e-01, 3.999999999940941908e-01,
		2.857142874366239149e-01, 2.222219843214978396e-01, 1.818357216161805012e-01,
		1.531383769920937332e-01, 1.479819860511658591e-01))
	if k == 0 {
		return f - (halfSquare - series)
	}
	return mul(k, ln2Short) - (halfSquare - (series + (mul(k, ln2Rest) + correction)) - f)
}

// reduceLog1p writes 1 + x as 2**k * (1 + f), and returns what rounding that
// takes from the logarithm.
func reduceLog1p(x float64) (k, f, correction float64) {
	if x > -0x1.2bec4p-2 && x < 0x1.a827ap-2 {
		return 0, x, 0
	}
	sum := x
	if x < 1<<53 {
		if sum = 1 + x; sum >= 2 {
			correction = (1 - (sum - x)) / sum
		} else {
			correction = (x - (sum - 1)) / sum
		}
	}
	fraction, twos := math.Frexp(sum)
	if fraction < 0x1.6a09ep-1 {
		fraction, twos = fraction+fraction, twos-1
	}
	return float64(twos), fraction - 1, correction
}

// halfExp returns e**x / 2, which is finite for a little longer than e**x.
func halfExp(x float64) float64 {
	if x < expOverflow {
		return mul(0.5, Exp(x))
	}
	root := Exp(mul(0.5, x))
	return mul(0.5*root, root)
}

// Sinh returns the hyperbolic sine of x.
func Sinh(x float64) float64 {
	size := math.Abs(x)
	switch {
	case size < 1/huge:
		return x
	case !(size < oneSided):
		return math.Copysign(halfExp(size), x)
	}
	t, half := Expm1(size), math.Copysign(0.5, x)
	if size < 1 {
		return mul(half, t+t-t*t/(t+1))
	}
	return mul(half, t+t/(t+1))
}

// Cosh returns the hyperbolic cosine of x.
func Cosh(x float64) float64 {
	switch x = math.Abs(x); {
	case x < 0x1.62e43p-2:
		t := Expm1(x)
		return 1 + t*t/(2*(1+t))
	case x < oneSided:
		t := Exp(x)
		return mul(0.5, t) + 0.5/t
	}
	return halfExp(x)
}

// Tanh returns the hyperbolic tangent of x.
func Tanh(x float64) float64 {
	size := math.Abs(x)
	switch {
	case !(size >= 0x1p-55):
		return x
	case size >= oneSided:
		return math.Copysign(1, x)
	case size >= 1:
		return math.Copysign(1-2/(Expm1(size+size)+2), x)
	}
	t := Expm1(-(size + size))
	return math.Copysign(t/(t+2), x)
}

// Asinh returns the inverse hyperbolic sine of x.
func Asinh(x float64) float64 {
	size, square := math.Abs(x), mul(x, x)
	switch {
	case size < 1/huge:
		return x
	case size > huge:
		return math.Copysign(Log(size)+math.Ln2, x)
	case size > 2:
		return math.Copysign(Log(size+size+1/(math.Sqrt(square+1)+size)), x)
	}
	return math.Copysign(Log1p(size+square/(1+math.Sqrt(1+square))), x)
}

// Acosh returns the inverse hyperbolic cosine of x.
func Acosh(x float64) float64 {
	switch {
	case x < 1:
		return NaN()
	case x >= huge:
		return Log(x) + math.Ln2
	case x > 2:
		return Log(x + x - 1/(x+math.Sqrt(mul(x, x)-1)))
	}
	t := x - 1
	return Log1p(t + math.Sqrt(t+t+mul(t, t)))
}

// Atanh returns the inverse hyperbolic tangent of x.
func Atanh(x float64) float64 {
	size := math.Abs(x)
	twice := size + size
	switch {
	case size < 1/huge:
		return x
	case size > 1:
		return NaN()
	case size < 0.5:
		return math.Copysign(0.5*Log1p(twice+twice*size/(1-size)), x)
	}
	return math.Copysign(0.5*Log1p(twice/(1-size)), x)
}
