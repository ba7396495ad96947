package numfmt

import (
	"context"
	"errors"
	"math"
	"math/big"
	"strings"
	"testing"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/vm/internal/meter"
)

func smallMeter() *meter.Meter {
	return meter.New(context.Background(), capability.Limits{MaxMemory: 1 << 20})
}

func format(m *meter.Meter, value any, text string) ([]byte, error) {
	s, err := ParseSpec(text, "number", 0, '>')
	if err != nil {
		return nil, err
	}
	switch v := value.(type) {
	case float64:
		return AppendFloat(m, nil, v, &s)
	case complex128:
		return AppendComplex(m, nil, v, &s)
	}
	return AppendInt(m, nil, int64(value.(int)), &s)
}

func TestFormat(t *testing.T) {
	for _, c := range []struct {
		value      any
		spec, want string
	}{
		{1234, "010,d", "00,001,234"},
		{1234, "08,d", "0,001,234"},
		{1234, "#010_x", "0x000_04d2"},
		{-1234, "é=8d", "-ééé1234"},
		{1234, "020,.6_f", "0,000,001,234.000_000"},
		{1234, ",x", "Cannot specify ',' with 'x'."},
		{12345.678901, ".8,e", "1.234,567,89e+04"},
		{12345.678901, "#.0f", "12346."},
		{100.0, ".3", "1e+02"},
		{100.0, ".4", "100.0"},
		{1e16, "#", "1.e+16"},
		{-0.01, "z.1f", "0.0"},
		{math.Inf(1), "010,%", "000000inf%"},
		{1 + 2.5i, "#.3", "(1.00+2.50j)"},
		{1i, "g", "0+1j"},
	} {
		got, err := format(smallMeter(), c.value, c.spec)
		if err != nil {
			got = []byte(err.Error())
		}
		if string(got) != c.want {
			t.Errorf("format(%v, %q) = %q, want %q", c.value, c.spec, got, c.want)
		}
	}
}

func TestHugeSizesAreRefusedFirst(t *testing.T) {
	for _, spec := range []string{"2000000000", "02000000000,", ".2000000000f", "#.2000000000g"} {
		m := smallMeter()
		if _, err := format(m, 1.5, spec); err == nil || !errors.Is(err, m.Aborted()) {
			t.Errorf("%q: error %v", spec, err)
		}
	}
}

func TestParse(t *testing.T) {
	m := smallMeter()
	long := "0." + strings.Repeat("0", 20000) + "25e20001"
	for text, want := range map[string]float64{" 1_0.5e1\n": 105, "-.5": -0.5, "1e999": math.Inf(1), long: 2.5} {
		if got, err := ParseFloat(m, text); got != want || err != nil {
			t.Errorf("float(%.20q) = %v, %v", text, got, err)
		}
	}
	for text, want := range map[string]int64{"-0x_f_f": -255, "0_0": 0, " +12 ": 12, "-9223372036854775808": math.MinInt64} {
		if got, large, err := ParseInt(m, text, 0, DefaultMaxDigits); got != want || large != nil || err != nil {
			t.Errorf("int(%q, 0) = %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "+", "1__0", "_1", "0x", "1e", "1 1"} {
		_, _, intErr := ParseInt(m, text, 0, 0)
		if _, err := ParseFloat(m, text); !errors.Is(err, ErrSyntax) || !errors.Is(intErr, ErrSyntax) {
			t.Errorf("%q: errors %v and %v", text, intErr, err)
		}
	}
}

func FuzzFormatSpec(f *testing.F) {
	for _, spec := range []string{"", "010,d", "#010_x", "é=8d", "+z#12.3_f", "*^30,.2%", ".0e", "\x00<5c", "٣n", ".99999999999g", "9999999>"} {
		f.Add(spec, int64(-1234), 1234.5678)
	}
	f.Fuzz(func(t *testing.T, text string, n int64, x float64) {
		s, err := ParseSpec(strings.ToValidUTF8(text, "?"), "number", 0, '>')
		if err != nil {
			return
		}
		check := func(out []byte, err error) {
			if length := len(out) - continuationBytes(out); err == nil && length < s.Width {
				t.Errorf("%q is narrower than %d", out, s.Width)
			}
		}
		check(AppendFloat(smallMeter(), nil, x, &s))
		check(AppendComplex(smallMeter(), nil, complex(float64(n), x), &s))
		small, smallErr := AppendInt(smallMeter(), nil, n, &s)
		check(small, smallErr)
		if large, err := AppendBigInt(smallMeter(), nil, big.NewInt(n), &s, 0); err == nil && smallErr == nil && string(large) != string(small) {
			t.Errorf("an int64 gives %q, and a big.Int %q", small, large)
		}
	})
}

func continuationBytes(text []byte) (n int) {
	for _, c := range text {
		if c&0xC0 == 0x80 {
			n++
		}
	}
	return n
}
