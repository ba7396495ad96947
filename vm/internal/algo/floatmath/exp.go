package floatmath

import "math"

const smallestNormal = 0x1p-1022

// Exp returns e**x.
func Exp(x float64) float64 { return expPair(x, 0) }

// Exp2 returns 2**x.
func Exp2(x float64) float64 {
	if !(math.Abs(x) < 1075) {
		return expOutOfRange(x)
	}
	k := nearestMultiple(x, 128)
	r := pair{fma(k, -1.0/128, x), 0}.times(pair{ln2Hi, ln2Lo})
	return expReduced(int(k), r.hi, r.lo)
}

func expOutOfRange(x float64) float64 {
	if x < 0 {
		return 0
	}
	return x + math.Inf(1)
}

// expPair returns e**(hi+lo).
func expPair(hi, lo float64) float64 {
	if !(math.Abs(hi) < 746) {
		return expOutOfRange(hi)
	}
	k := nearestMultiple(hi, 128*log2EHi)
	return expReduced(int(k), fma(k, -ln2Hi/128, hi), fma(k, -ln2Lo/128, lo))
}

// expReduced returns 2**(k/128) * e**(hi+lo), for a hi within 1/256.
func expReduced(k int, hi, lo float64) float64 {
	t, r := expTable[k&127], hi+lo
	r2 := r * r
	tail := fma(r2, fma(r2, fma(r2, 1.0/720, fma(r, 1.0/120, 1.0/24)), fma(r, 1.0/6, 0.5)), lo)
	head := fma(t.hi, hi, t.hi)
	rest := fma(t.hi, tail, fma(t.hi, hi, t.hi-head)+fma(t.lo, hi, t.lo))
	switch k >>= 7; {
	case k > 1023:
		return mul((head+rest)*twoTo(k-1023), 0x1p1023)
	case k > -1022:
		return mul(head+rest, twoTo(k))
	}
	// Adding one rounds at the place where a subnormal result ends.
	head, rest = mul(head, twoTo(k+1022)), mul(rest, twoTo(k+1022))
	if head+rest >= 1 {
		return mul(head+rest, smallestNormal)
	}
	sum := orderedSum(1, head)
	return mul(sum.hi+(sum.lo+rest)-1, smallestNormal)
}

// logEntry holds a float near 1/c, and minus its logarithm.
type logEntry struct {
	inverse float64
	log     pair
}

// logPair returns the logarithm of a positive, finite x.
func logPair(x float64) pair {
	k := 0
	if x < smallestNormal {
		x, k = x*0x1p54, -54
	}
	// x is z * 2**k, with z between the square roots of a half and of two.
	const rootHalfBits = 0x3fe6a09e667f3bcd
	bits := math.Float64bits(x)
	scale := int64(bits-rootHalfBits) >> 52
	z, twos := math.Float64frombits(bits-uint64(scale)<<52), float64(k+int(scale))
	entry := &logTable[int(fma(z, 256, 0.5))-181]
	r, rLo := TwoProduct(z, entry.inverse)
	r--
	square, squareLo := TwoProduct(r, r)
	series := fma(square, fma(square, fma(square, 1.0/9, fma(r, -1.0/8, 1.0/7)), fma(r, -1.0/6, 1.0/5)), fma(r, -1.0/4, 1.0/3))
	whole, wholeLo := TwoProduct(twos, ln2Hi)
	a := orderedSum(whole, entry.log.hi)
	b := orderedSum(a.hi, r)
	c := orderedSum(b.hi, mul(square, -0.5))
	small := fma(twos, ln2Lo, wholeLo) + entry.log.lo + fma(rLo, square-r, rLo) + fma(squareLo, -0.5, a.lo)
	return orderedSum(c.hi, fma(r*square, series, small+b.lo+c.lo))
}

func inLogDomain(x float64) bool { return x > 0 && x <= math.MaxFloat64 }

func logOutOfDomain(x float64) float64 {
	switch {
	case x == 0:
		return math.Inf(-1)
	case x < 0:
		return NaN()
	}
	return x
}

// Log returns the natural logarithm of x.
func Log(x float64) float64 {
	if !inLogDomain(x) {
		return logOutOfDomain(x)
	}
	return logPair(x).hi
}

// Log2 returns the binary logarithm of x.
func Log2(x float64) float64 {
	if !inLogDomain(x) {
		return logOutOfDomain(x)
	}
	return logPair(x).times(pair{log2EHi, log2ELo}).rounded()
}

// Log10 returns the decimal logarithm of x.
func Log10(x float64) float64 {
	if !inLogDomain(x) {
		return logOutOfDomain(x)
	}
	const log2Hi, log2Lo = 0x1.34413509f6p-2, math.Ln2/math.Ln10 - 0x1.34413509f6p-2
	fraction, k := math.Frexp(x)
	if k > 0 {
		fraction, k = fraction*2, k-1
	}
	twos := float64(k)
	return mul(twos, log2Lo) + mul(math.Log10E, Log(fraction)) + mul(twos, log2Hi)
}

// Pow returns x**y, with the special cases of C's pow.
func Pow(x, y float64) float64 {
	switch {
	case y == 2:
		return mul(x, x)
	case y == 0 || x == 1:
		return 1
	case x != x || y != y:
		return x + y
	case math.IsInf(y, 0) && x == -1:
		return 1
	case x == 0 || math.IsInf(x, 0) || math.IsInf(y, 0):
		limit := 0.0
		if math.Abs(x) > 1 == (y > 0) {
			limit = math.Inf(1)
		}
		if isOdd(y) {
			return math.Copysign(limit, x)
		}
		return limit
	case x > 0:
		return powPositive(x, y)
	case y != math.Trunc(y):
		return NaN()
	case isOdd(y):
		return -powPositive(-x, y)
	}
	return powPositive(-x, y)
}

func isOdd(y float64) bool { return math.Abs(y) < 1<<53 && y == math.Trunc(y) && int64(y)&1 != 0 }

func powPositive(x, y float64) float64 {
	if y == 0.5 {
		return math.Sqrt(x)
	}
	log := logPair(x)
	hi, lo := TwoProduct(y, log.hi)
	return expPair(hi, fma(y, log.lo, lo))
}
