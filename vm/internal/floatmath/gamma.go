package floatmath

import "math"

// lanczosG is the parameter of the 13-term Lanczos approximation that Boost
// publishes. CPython uses it too, and programs print its rounding errors.
const lanczosG = 6.024680040776729583740234375

// lanczosSum evaluates the approximation's rational function, for x > 0.
func lanczosSum(x float64) float64 {
	terms := [...]struct{ above, below float64 }{
		{23531376880.410759688572, 0}, {42919803642.649098768958, 39916800},
		{35711959237.355668049440, 120543840}, {17921034426.037209699920, 150917976},
		{6039542586.3520280050643, 105258076}, {1439720407.3117216736632, 45995730},
		{248874557.86205415651146, 13339535}, {31426415.585400194380614, 2637558},
		{2876370.6289353724412254, 357423}, {186056.26539522349504029, 32670},
		{8071.6720023658162106380, 1925}, {210.82427775157934587251, 66},
		{2.5066282746310002701649, 1},
	}
	var above, below float64
	for i := range terms {
		if x < 5 {
			t := terms[len(terms)-1-i]
			above, below = mul(above, x)+t.above, mul(below, x)+t.below
		} else { // in powers of 1/x, which cannot overflow
			above, below = above/x+terms[i].above, below/x+terms[i].below
		}
	}
	return above / below
}

// sinPi returns sin(pi*x), for a finite x >= 0.
func sinPi(x float64) float64 {
	x = Fmod(x, 2)
	halves := math.Round(x + x)
	rest := mul(math.Pi, x-mul(halves, 0.5))
	switch halves {
	case 1:
		return Cos(rest)
	case 2:
		return Sin(-rest)
	case 3:
		return -Cos(rest)
	}
	return Sin(rest)
}

// Gamma returns the gamma function of x, and NaN at its poles.
func Gamma(x float64) float64 {
	size, whole := math.Abs(x), x == math.Floor(x)
	switch {
	case x != x || whole && x <= 0:
		return NaN()
	case whole && x <= 23:
		product := 1.0
		for n := 2.0; n < x; n++ {
			product *= n
		}
		return product
	case size < 1e-20:
		return 1 / x
	case x > 200:
		return math.Inf(1)
	case x < -200:
		return math.Copysign(0, -sinPi(size))
	}
	base, baseError := TwoSum(size, lanczosG-0.5)
	correction := -baseError * lanczosG / base
	// A large power is applied in two halves, lest it overflow before the result.
	first, second := Pow(base, size-0.5), 1.0
	if size >= 140 {
		first = Pow(base, mul(size, 0.5)-0.25)
		second = first
	}
	if x < 0 {
		r := math.Pi / -sinPi(size) / size * Exp(base) / lanczosSum(size)
		return (r - mul(correction, r)) / first / second
	}
	r := lanczosSum(size) / Exp(base)
	return mul((r+mul(correction, r))*first, second)
}

// Lgamma returns the logarithm of |Gamma(x)|, which is infinite at the poles.
func Lgamma(x float64) float64 {
	const logPi = 1.144729885849400174143427351353058711647
	size := math.Abs(x)
	switch {
	case !IsFinite(x):
		return size
	case x == 1 || x == 2:
		return 0
	case x <= 0 && x == math.Floor(x):
		return math.Inf(1)
	case size < 1e-20:
		return -Log(size)
	}
	r := Log(lanczosSum(size)) - lanczosG + mul(size-0.5, Log(size+lanczosG-0.5)-1)
	if x < 0 {
		return logPi - Log(math.Abs(sinPi(size))) - Log(size) - r
	}
	return r
}
