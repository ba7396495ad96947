// The approximations and their coefficients in this file are those of FDLIBM:
//
// Copyright (C) 1993 by Sun Microsystems, Inc. All rights reserved.
// Developed at SunPro, a Sun Microsystems, Inc. business.
// Permission to use, copy, modify, and distribute this software is freely
// granted, provided that this notice is preserved.

package floatmath

import "math"

const (
	// erfOne is erf(1) to 24 bits.
	erfOne = 8.45062911510467529297e-01
	// Each approximation serves up to its limit.
	erfSmallLimit, erfNearOneLimit, erfTailLimit = 0.84375, 1.25, 0x1.6db6dp1
)

// erfSmall returns erf(x)/x - 1.
func erfSmall(x float64) float64 {
	z := x * x
	return polynomial(z, 1.28379167095512558561e-01, -3.25042107247001499370e-01, -2.84817495755985104766e-02,
		-5.77027029648944159157e-03, -2.37630166566501626084e-05) /
		polynomial(z, 1, 3.97917223959155352819e-01, 6.50222499887672944485e-02, 5.08130628187576562776e-03,
			1.32494738004321644526e-04, -3.96022827877536812320e-06)
}

// erfNearOne returns erf(x) - erfOne.
func erfNearOne(x float64) float64 {
	z := x - 1
	return polynomial(z, -2.36211856075265944077e-03, 4.14856118683748331666e-01, -3.72207876035701323847e-01,
		3.18346619901161753674e-01, -1.10894694282396677476e-01, 3.54783043256182359371e-02,
		-2.16637559486879084300e-03) /
		polynomial(z, 1, 1.06420880400844228286e-01, 5.40397917702171048937e-01, 7.18286544141962662868e-02,
			1.26171219808761642112e-01, 1.36370839120290507362e-02, 1.19844998467991074170e-02)
}

// erfcTail returns erfc(x) for an x from erfNearOneLimit up.
func erfcTail(x float64) float64 {
	if x >= 28 {
		return 0
	}
	var ratio float64
	if z := 1 / (x * x); x < erfTailLimit {
		ratio = polynomial(z, -9.86494403484714822705e-03, -6.93858572707181764372e-01, -1.05586262253232909814e+01,
			-6.23753324503260060396e+01, -1.62396669462573470355e+02, -1.84605092906711035994e+02,
			-8.12874355063065934246e+01, -9.81432934416914548592e+00) /
			polynomial(z, 1, 1.96512716674392571292e+01, 1.37657754143519042600e+02, 4.34565877475229228821e+02,
				6.45387271733267880336e+02, 4.29008140027567833386e+02, 1.08635005541779435134e+02,
				6.57024977031928170135e+00, -6.04244152148580987438e-02)
	} else {
		ratio = polynomial(z, -9.86494292470009928597e-03, -7.99283237680523006574e-01, -1.77579549177547519889e+01,
			-1.60636384855821916062e+02, -6.37566443368389627722e+02, -1.02509513161107724954e+03,
			-4.83519191608651397019e+02) /
			polynomial(z, 1, 3.03380607434824582924e+01, 3.25792512996573918826e+02, 1.53672958608443695994e+03,
				3.19985821950859553908e+03, 2.55305040643316442583e+03, 4.74528541206955367215e+02,
				-2.24409524465858183362e+01)
	}
	short := math.Float64frombits(math.Float64bits(x) &^ (1<<32 - 1)) // its square is exact
	return Exp(mul(-short, short)-0.5625) * Exp(mul(short-x, short+x)+ratio) / x
}

// Erf returns the error function of x.
func Erf(x float64) float64 {
	switch size := math.Abs(x); {
	case size < 0x1p-1015: // scaled, lest the product underflow
		return (mul(16, x) + mul(16*(2/math.SqrtPi-1), x)) / 16
	case size < 1/huge:
		return x + mul(2/math.SqrtPi-1, x)
	case size < erfSmallLimit:
		return x + mul(x, erfSmall(x))
	case size < erfNearOneLimit:
		return math.Copysign(erfOne+erfNearOne(size), x)
	default:
		return math.Copysign(1-erfcTail(size), x)
	}
}

// Erfc returns 1 - Erf(x).
func Erfc(x float64) float64 {
	switch {
	case x <= -erfNearOneLimit:
		return 2 - erfcTail(-x)
	case x < 0.25:
		return 1 - Erf(x)
	case x < erfSmallLimit:
		return 0.5 - (mul(x, erfSmall(x)) + (x - 0.5))
	case x < erfNearOneLimit:
		return 1 - erfOne - erfNearOne(x)
	}
	return erfcTail(x)
}
