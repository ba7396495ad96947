package floatmath

import (
	"maps"
	"math"
	"math/rand"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// function pairs ours with Go's, which is less exact but written independently.
type function struct{ ours, reference func(x, y float64) float64 }

func unary(ours, reference func(float64) float64) function {
	return function{func(x, _ float64) float64 { return ours(x) }, func(x, _ float64) float64 { return reference(x) }}
}

func functions() map[string]function {
	return map[string]function{
		"pow": {Pow, math.Pow}, "atan2": {Atan2, math.Atan2},
		"exp": unary(Exp, math.Exp), "exp2": unary(Exp2, math.Exp2), "expm1": unary(Expm1, math.Expm1),
		"log": unary(Log, math.Log), "log2": unary(Log2, math.Log2), "log10": unary(Log10, math.Log10),
		"log1p": unary(Log1p, math.Log1p), "cbrt": unary(Cbrt, math.Cbrt),
		"sin": unary(Sin, math.Sin), "cos": unary(Cos, math.Cos), "tan": unary(Tan, math.Tan),
		"asin": unary(Asin, math.Asin), "acos": unary(Acos, math.Acos), "atan": unary(Atan, math.Atan),
		"sinh": unary(Sinh, math.Sinh), "cosh": unary(Cosh, math.Cosh), "tanh": unary(Tanh, math.Tanh),
		"asinh": unary(Asinh, math.Asinh), "acosh": unary(Acosh, math.Acosh), "atanh": unary(Atanh, math.Atanh),
		"erf": unary(Erf, math.Erf), "erfc": unary(Erfc, math.Erfc), "gamma": unary(Gamma, math.Gamma),
		"lgamma": unary(Lgamma, func(x float64) float64 { y, _ := math.Lgamma(x); return math.Abs(y) * flip(1, Lgamma(x)) }),
	}
}

func TestCloseToGo(t *testing.T) {
	r := rand.New(rand.NewSource(1))
	points := []float64{0, math.Copysign(0, -1), 1, -1, 2, 3, -3, 0.5, math.Inf(1), math.Inf(-1), math.NaN()}
	for range 100 {
		points = append(points, r.NormFloat64()*3)
	}
	for name, f := range functions() {
		for _, x := range points {
			for _, y := range points {
				got, want := f.ours(x, y), f.reference(x, y)
				same := got != got && want != want || got == want && math.Signbit(got) == math.Signbit(want)
				near := got != want && math.Abs(got-want) < 1e-11*math.Abs(got)
				if !same && !near && (name != "gamma" || x != 0) {
					t.Fatalf("%s(%v, %v) = %v, want %v", name, x, y, got, want)
				}
			}
		}
	}
}

// TestAgreesWithCPython needs a CPython on glibc before 2.41, in which some
// of glibc's own results changed. With -v it prints the agreement.
func TestAgreesWithCPython(t *testing.T) {
	python := os.Getenv("CAPY_PYTHON")
	if python == "" {
		t.Skip("CAPY_PYTHON is not set")
	}
	libc, err := exec.Command(python, "-c", "import platform; print(*platform.libc_ver(), platform.machine())").Output()
	if text := string(libc); err != nil || text < "glibc 2.28" || text >= "glibc 2.41" || !strings.Contains(text, "x86_64") {
		t.Skipf("the oracle runs on %q (error %v)", libc, err)
	}
	all := functions()
	names := slices.Sorted(maps.Keys(all))
	out, err := exec.Command(python, append([]string{"testdata/oracle.py", "1000"}, names...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	calls, equal := map[string]float64{}, map[string]float64{}
	for line := range strings.Lines(string(out)) {
		fields := strings.Fields(line)
		var v [3]float64
		for i := range v {
			if v[i], err = strconv.ParseFloat(fields[2+i], 64); err != nil {
				t.Fatal(err)
			}
		}
		name := fields[0]
		got := all[name].ours(v[0], v[1])
		calls[name]++
		if ulps := int64(math.Float64bits(got) - math.Float64bits(v[2])); ulps == 0 {
			equal[name]++
		} else if isSpecial(name) && math.Abs(got-v[2]) > 1e-12*max(math.Abs(got), 1) || !isSpecial(name) && max(ulps, -ulps) > maxUlps(name) {
			t.Errorf("%s(%v, %v) = %v, want %v", name, v[0], v[1], got, v[2])
		}
	}
	for _, name := range names {
		share := 100 * equal[name] / calls[name]
		if t.Logf("%-6s %.3f%% of %v", name, share, calls[name]); !(share >= 99.5) && !isSpecial(name) {
			t.Errorf("%s agrees too seldom", name)
		}
	}
}

// isSpecial names the functions that only promise twelve digits.
func isSpecial(name string) bool {
	return slices.Contains([]string{"cbrt", "sinh", "cosh", "tanh", "asinh", "acosh", "atanh", "erf", "erfc", "gamma", "lgamma"}, name)
}

// maxUlps allows for log10, which can double a last-bit difference in log.
func maxUlps(name string) int64 {
	if name == "log10" {
		return 2
	}
	return 1
}

func BenchmarkFunctions(b *testing.B) {
	for name, f := range functions() {
		b.Run(name, func(b *testing.B) {
			for i := 0; b.Loop(); i++ {
				f.ours(0.1+float64(i&1023)/1200, 1.7)
			}
		})
	}
}
