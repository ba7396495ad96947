package floatmath

import "math"

// IsInfinite reports whether either part of z is infinite.
func IsInfinite(z complex128) bool { return math.IsInf(real(z), 0) || math.IsInf(imag(z), 0) }

// BothFinite reports whether both parts of z are finite.
func BothFinite(z complex128) bool { return IsFinite(real(z)) && IsFinite(imag(z)) }

func bothNaN(z complex128) bool { return real(z) != real(z) && imag(z) != imag(z) }

func plainProduct(z, w complex128) complex128 {
	return complex(mul(real(z), real(w))-mul(imag(z), imag(w)), mul(real(z), imag(w))+mul(imag(z), real(w)))
}

// direction keeps what matters of z in a product with an infinity: which of its
// parts are infinite, or else which are numbers.
func direction(z complex128) complex128 {
	part := func(x float64) float64 {
		switch {
		case math.IsInf(x, 0):
			return math.Copysign(1, x)
		case x != x || IsInfinite(z):
			return math.Copysign(0, x)
		}
		return x
	}
	return complex(part(real(z)), part(imag(z)))
}

// Scale returns z with each part multiplied by x.
func Scale(z complex128, x float64) complex128 { return complex(mul(real(z), x), mul(imag(z), x)) }

// ComplexMul returns z * w, keeping infinities as annex G of the C standard does.
func ComplexMul(z, w complex128) complex128 {
	p := plainProduct(z, w)
	if bothNaN(p) && (IsInfinite(z) || IsInfinite(w) || IsInfinite(Scale(z, real(w))) || IsInfinite(Scale(z, imag(w)))) {
		return Scale(plainProduct(direction(z), direction(w)), math.Inf(1))
	}
	return p
}

// ComplexDiv returns z / w by Smith's method, for a w that is not zero.
func ComplexDiv(z, w complex128) complex128 {
	a, b, c, d := real(z), imag(z), real(w), imag(w)
	var q complex128
	if math.Abs(c) >= math.Abs(d) {
		ratio := d / c
		size := c + mul(d, ratio)
		q = complex((a+mul(b, ratio))/size, (b-mul(a, ratio))/size)
	} else {
		ratio := c / d
		size := mul(c, ratio) + d
		q = complex((mul(a, ratio)+b)/size, (mul(b, ratio)-a)/size)
	}
	switch {
	case !bothNaN(q):
	case IsInfinite(z) && BothFinite(w):
		return Scale(plainProduct(direction(z), complex(c, -d)), math.Inf(1))
	case IsInfinite(w) && BothFinite(z):
		return Scale(plainProduct(z, direction(complex(c, -d))), 0)
	}
	return q
}

// RealOverComplex returns x / w, for a w that is not zero. It differs from
// ComplexDiv in the signs of zeros.
func RealOverComplex(x float64, w complex128) complex128 {
	c, d := real(w), imag(w)
	var q complex128
	if math.Abs(c) >= math.Abs(d) {
		ratio := d / c
		size := c + mul(d, ratio)
		q = complex(x/size, -x*ratio/size)
	} else {
		ratio := c / d
		size := mul(c, ratio) + d
		q = complex(x*ratio/size, -x/size)
	}
	if bothNaN(q) && IsFinite(x) && IsInfinite(w) {
		return Scale(Scale(direction(complex(c, -d)), x), 0)
	}
	return q
}

// ComplexPow returns z ** w. It fails if that would divide by zero.
func ComplexPow(z, w complex128) (power complex128, ok bool) {
	if n := real(w); imag(w) == 0 && n == math.Floor(n) && math.Abs(n) <= 100 {
		return complexIntPow(z, int(n))
	}
	if z == 0 {
		return 0, imag(w) == 0 && !(real(w) < 0)
	}
	size, turn := Hypot(real(z), imag(z)), Atan2(imag(z), real(z))
	length, phase := Pow(size, real(w)), mul(turn, real(w))
	if imag(w) != 0 {
		length *= Exp(mul(-turn, imag(w)))
		phase += mul(imag(w), Log(size))
	}
	power = complex(length*Cos(phase), length*Sin(phase))
	return power, !math.IsInf(phase, 0)
}

func complexIntPow(z complex128, n int) (complex128, bool) {
	power := complex(1, 0)
	for left := max(n, -n); left > 0; left >>= 1 {
		if left&1 != 0 {
			power = ComplexMul(power, z)
		}
		z = ComplexMul(z, z)
	}
	if n > 0 {
		return power, true
	}
	return ComplexDiv(1, power), power != 0
}
