package floatmath

import (
	"math"
	"math/bits"
	"strconv"
	"strings"
)

// Fmod is C's fmod: the remainder of x / y with the sign of x. Go's math.Mod
// gives the same, a bit at a time.
func Fmod(x, y float64) float64 {
	size, divisor := math.Abs(x), math.Abs(y)
	switch {
	case size < divisor:
		return x
	case !IsFinite(x) || !(divisor > 0):
		return NaN()
	}
	if q := math.Trunc(size / divisor); q < 1<<52 {
		r := fma(-q, divisor, size)
		if r < 0 { // the quotient was rounded up to a whole number
			r += divisor
		}
		return math.Copysign(r, x)
	}
	top, high := math.Frexp(size)
	bottom, low := math.Frexp(divisor)
	r, modulus := uint64(top*(1<<53)), uint64(bottom*(1<<53))
	for left := high - low; left > 0; left -= 63 {
		shift := min(left, 63)
		r = bits.Rem64(r>>(64-shift), r<<shift, modulus)
	}
	return math.Copysign(math.Ldexp(float64(r), low-53), x)
}

// Mod is Python's x % y, for a y that is not zero.
func Mod(x, y float64) float64 {
	r := Fmod(x, y)
	switch {
	case r == 0:
		return math.Copysign(0, y)
	case r < 0 != (y < 0):
		return r + y
	}
	return r
}

// FloorDiv is Python's x // y, for a y that is not zero.
func FloorDiv(x, y float64) float64 {
	r := Fmod(x, y)
	q := (x - r) / y
	if r != 0 && r < 0 != (y < 0) {
		q--
	}
	if q == 0 {
		return math.Copysign(0, x/y)
	}
	// q is whole but for rounding errors.
	whole := math.Floor(q)
	if q-whole > 0.5 {
		whole++
	}
	return whole
}

// Round returns the nearest float to x rounded to so many decimal places, with
// exact ties going to the even digit. It is infinite if that overflows.
func Round(x float64, places int) float64 {
	switch {
	case places > 323 || !IsFinite(x):
		return x
	case places < -308:
		return math.Copysign(0, x)
	case places < 0:
		return math.Copysign(roundToTens(math.Abs(x), -places), x)
	case math.Abs(x) >= 1<<52:
		return x
	case places <= 22: // the power of ten is exact
		scale := math.Pow10(places)
		if scaled, err := TwoProduct(x, scale); math.Abs(scaled) < 1<<51 {
			whole := math.RoundToEven(scaled)
			if math.Abs(scaled-whole) == 0.5 && err != 0 {
				whole = scaled + math.Copysign(0.5, err)
			}
			return math.Copysign(whole/scale, x)
		}
	}
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'f', places, 64), 64)
	return rounded
}

// roundToTens rounds an x >= 0 to a multiple of 10**zeros.
func roundToTens(x float64, zeros int) float64 {
	whole := math.Floor(x)
	digits := strconv.FormatFloat(whole, 'f', 0, 64)
	kept := len(digits) - zeros
	if kept < 0 {
		return 0
	}
	text := "1e" + strconv.Itoa(zeros)
	if kept > 0 {
		text = strconv.FormatFloat(x, 'e', kept-1, 64)
	} else if half := "5" + strings.Repeat("0", zeros-1); digits < half || digits == half && whole == x {
		return 0
	}
	rounded, _ := strconv.ParseFloat(text, 64) // infinite on overflow
	return rounded
}

// Hypot is C's hypot, by Borges's corrected method.
func Hypot(x, y float64) float64 {
	long, short := max(math.Abs(x), math.Abs(y)), min(math.Abs(x), math.Abs(y))
	if !(long < 0x1p500 && short > 0x1p-450) {
		return Norm(x, y)
	}
	h := math.Sqrt(mul(long, long) + mul(short, short))
	var excess float64 // of h*h over the sum of squares
	if h <= short+short {
		d := h - short
		excess = mul(long, d+d-long) + mul(d-mul(2, long-short), d)
	} else {
		d := h - long
		excess = mul(d+d, long-(short+short)) + (mul(mul(4, d)-short, short) + mul(d, d))
	}
	return h - excess/(h+h)
}

// Norm returns the length of a vector, almost always correctly rounded.
func Norm(coordinates ...float64) float64 {
	largest, hasNaN := 0.0, false
	for _, x := range coordinates {
		if x = math.Abs(x); x > largest {
			largest = x
		}
		hasNaN = hasNaN || x != x
	}
	switch {
	case largest > math.MaxFloat64:
		return largest
	case hasNaN:
		return NaN()
	case largest == 0:
		return 0
	}
	scale := 1.0
	if largest > 0x1p400 {
		scale = 0x1p-600
	} else if largest < 0x1p-400 {
		scale = 0x1p600
	}
	var sum pair
	for _, x := range coordinates {
		square, squareLo := TwoProduct(x*scale, x*scale)
		hi, lo := TwoSum(sum.hi, square)
		sum = pair{hi, sum.lo + (lo + squareLo)}
	}
	return sum.sqrt().rounded() / scale
}
