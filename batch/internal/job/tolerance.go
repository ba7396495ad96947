package job

import (
	"bytes"
	"fmt"
	"math"
	"math/big"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/capy/capy/internal/clip"
	"github.com/capy/capy/internal/jsontext"
)

// tolerance is how far a number may be from the expected one, either absolutely or as a part of that.
type tolerance float64

// CheckTolerance refuses a number that cannot be a tolerance.
func CheckTolerance(value float64) error {
	if !(value >= 0) || math.IsInf(value, 0) {
		return mustBe("tolerance", "a number that is not negative, such as 1e-6")
	}
	return nil
}

// readTolerance reads a JSON value. It returns nil for null.
func readTolerance(text []byte) (*tolerance, error) {
	if text == nil || string(text) == "null" {
		return nil, nil
	}
	value, err := strconv.ParseFloat(string(text), 64)
	if err != nil {
		value = math.NaN()
	}
	return new(tolerance(value)), CheckTolerance(value)
}

// decimal matches a number that is cheap to read exactly, however a program chose it.
var decimal = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,3})?$`)

const maxDecimalSize = 2000

// allows reports whether two words are the same, or are numbers that are close enough. Two integers
// must be the same, since an answer modulo a large prime that is off by one is not nearly right.
func (t tolerance) allows(got, want string) bool {
	if got == want {
		return true
	}
	if max(len(got), len(want)) > maxDecimalSize || !strings.ContainsAny(got+want, ".eE") || !decimal.MatchString(got) || !decimal.MatchString(want) {
		return false
	}
	// Decimals are exact here, so that 0.4 is within 0.1 of 0.3.
	exact := func(text string) *big.Rat {
		number, _ := new(big.Rat).SetString(text)
		return number
	}
	distance, size, bound := exact(got), exact(want), exact(strconv.FormatFloat(float64(t), 'e', -1, 64))
	distance.Abs(distance.Sub(distance, size))
	return distance.Cmp(bound) <= 0 || distance.Cmp(bound.Mul(bound, size.Abs(size))) <= 0
}

// stdoutDifference compares line by line and word by word. It returns "" if it finds nothing.
func (t tolerance) stdoutDifference(got, want string) string {
	got = strings.TrimSpace(got)
	number := strings.Count(want[:len(want)-len(strings.TrimLeft(want, blanks+"\n"))], "\n")
	for wanted := range strings.Lines(strings.TrimSpace(want)) {
		var line string
		line, got, _ = strings.Cut(got, "\n")
		if number++; !t.allowsLine(line, wanted) {
			return fmt.Sprintf("line %d of the output should be %q, within %g", number, clip.Excerpt(strings.TrimSpace(wanted), 200), t)
		}
	}
	if got != "" {
		return outputGoesOn
	}
	return ""
}

func (t tolerance) allowsLine(got, want string) bool {
	wanted := strings.Fields(want)
	for word := range strings.FieldsSeq(got) {
		if len(wanted) == 0 || !t.allows(word, wanted[0]) {
			return false
		}
		wanted = wanted[1:]
	}
	return len(wanted) == 0
}

// allowsValue compares two JSON values. As in Python, true is 1 and false is 0.
func (t tolerance) allowsValue(got, want []byte) bool {
	switch {
	case got[0] == want[0] && (got[0] == '[' || got[0] == '{'):
		return slices.EqualFunc(partsOf(got), partsOf(want), func(a, b part) bool { return a.key == b.key && t.allowsValue(a.value, b.value) })
	case bytes.Equal(got, want) || canonical(got) == canonical(want):
		return true
	}
	asNumber := func(value []byte) string {
		if at := slices.Index([]string{"false", "true"}, string(value)); at >= 0 {
			return strconv.Itoa(at)
		}
		return string(value)
	}
	return t.allows(asNumber(got), asNumber(want))
}

// part is a member of an object, or an item of a list, which has no key.
type part struct {
	key   string
	value []byte
}

// partsOf returns a list's items in order, or an object's members by name.
func partsOf(container []byte) (parts []part) {
	var s jsontext.Scanner
	s.Reset(container)
	closer := byte(']')
	if s.Peek() == '{' {
		closer = '}'
	}
	for more := s.Open(closer); more; more = s.More(closer) {
		var p part
		if closer == '}' {
			p.key = string(s.Key())
		}
		p.value = s.Skip(maxLevels)
		parts = append(parts, p)
	}
	slices.SortStableFunc(parts, func(a, b part) int { return strings.Compare(a.key, b.key) })
	return parts
}
