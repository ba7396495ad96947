package floatmath

import "math"

// These are Go's functions, or short identities in others. They can differ from
// CPython's in the last digits.

// Expm1 returns e**x - 1.
func Expm1(x float64) float64 { return math.Expm1(x) }

// Log1p returns the logarithm of 1 + x.
func Log1p(x float64) float64 { return math.Log1p(x) }

// Cbrt returns the cube root of x.
func Cbrt(x float64) float64 { return math.Cbrt(x) }

// Erf returns the error function of x.
func Erf(x float64) float64 { return math.Erf(x) }

// Erfc returns 1 - Erf(x).
func Erfc(x float64) float64 { return math.Erfc(x) }

// Asinh returns the inverse hyperbolic sine of x.
func Asinh(x float64) float64 {
	if size := math.Abs(x); size > 2 {
		return math.Copysign(logRootSum(size, 1), x)
	}
	return math.Asinh(x)
}

// Acosh returns the inverse hyperbolic cosine of x.
func Acosh(x float64) float64 {
	if x > 2 {
		return logRootSum(x, -1)
	}
	return math.Acosh(x)
}

// logRootSum returns the logarithm of x + sqrt(x*x + sign), for an x over 2.
func logRootSum(x, sign float64) float64 {
	if x > 0x1p28 {
		return Log(x) + math.Ln2
	}
	return Log(2*x + sign/(x+math.Sqrt(mul(x, x)+sign)))
}

// Atanh returns the inverse hyperbolic tangent of x.
func Atanh(x float64) float64 { return math.Atanh(x) }

// Gamma returns the gamma function of x, and NaN at its poles.
func Gamma(x float64) float64 {
	if x <= 0 && x == math.Floor(x) {
		return NaN()
	}
	return math.Gamma(x)
}

// Lgamma returns the logarithm of |Gamma(x)|, which is infinite at the poles.
func Lgamma(x float64) float64 {
	switch size := math.Abs(x); {
	case math.IsInf(x, 0):
		return size
	case size < 0x1p-70: // Go's logarithm is wrong for subnormal numbers on amd64
		return -Log(size)
	}
	y, _ := math.Lgamma(x)
	return y
}

// Tanh returns the hyperbolic tangent of x.
func Tanh(x float64) float64 {
	if size := math.Abs(x); size >= 1 {
		return math.Copysign(1-2/(Expm1(2*size)+2), x)
	}
	u := Expm1(-2 * math.Abs(x))
	return math.Copysign(u/(u+2), x)
}

// Sinh returns the hyperbolic sine of x. Go's overflows too early.
func Sinh(x float64) float64 {
	if u := Expm1(math.Abs(x)); u < 1e9 { // written in e**x - 1, so that nothing cancels
		return math.Copysign((u+u/(u+1))/2, x)
	}
	return math.Copysign(halfExpSum(math.Abs(x), -1), x)
}

// Cosh returns the hyperbolic cosine of x.
func Cosh(x float64) float64 { return halfExpSum(math.Abs(x), 1) }

// halfExpSum returns (e**x + sign * e**-x) / 2, which stays finite a little longer than e**x.
func halfExpSum(x, sign float64) float64 {
	if e := Exp(x); !math.IsInf(e, 0) {
		return (e + sign/e) / 2
	}
	root := Exp(x / 2)
	return root / 2 * root
}
