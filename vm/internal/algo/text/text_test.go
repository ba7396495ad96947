package text

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/vm/internal/meter"
)

func unlimited() *meter.Meter { return meter.New(context.Background(), capability.Limits{}) }

func TestSearchAgreesWithPackageStrings(t *testing.T) {
	random, m := rand.New(rand.NewPCG(1, 2)), unlimited()
	for round := range 200 {
		letters := make([]byte, 1+random.IntN([]int{300, 3 * chunkSize}[round%10/9]))
		for i := range letters {
			letters[i] = "aaaaaaab"[random.IntN(8)]
		}
		s := string(letters)
		start := random.IntN(len(s))
		sub := s[start:min(len(s), start+random.IntN(2*shortNeedle))] + "b"[:round%2]
		first, _ := Index(m, s, sub)
		last, _ := LastIndex(m, s, sub)
		replaced, _ := ASCII.Replace(m, s, sub, "xy", math.MaxInt)
		if first != strings.Index(s, sub) || last != strings.LastIndex(s, sub) || replaced != strings.ReplaceAll(s, sub, "xy") {
			t.Fatalf("round %d: wrong result for %q", round, sub)
		}
	}
}

func TestSearchIsLinear(t *testing.T) {
	m, half := unlimited(), strings.Repeat("a", 10_000)
	s := strings.Repeat(half, 20)
	if i, err := LastIndex(m, s, half+"b"+half); i != -1 || err != nil || m.Ops() > int64(2*len(s)) {
		t.Errorf("got %d, %v after %d operations", i, err, m.Ops())
	}
}

func TestHugeResultsAreRefused(t *testing.T) {
	for name, build := range map[string]func(*meter.Meter) (string, error){
		"pad":    func(m *meter.Meter) (string, error) { return Pad(m, "a", "é", 0, math.MaxInt-1) },
		"repeat": func(m *meter.Meter) (string, error) { return Repeat(m, "abcd", math.MaxInt/2+1) },
		"tabs":   func(m *meter.Meter) (string, error) { return ASCII.ExpandTabs(m, "\t\t\t\t", 1<<19) },
		"replace": func(m *meter.Meter) (string, error) {
			s := strings.Repeat("a", 2000)
			return ASCII.Replace(m, s, "", s, 2000)
		},
	} {
		m := meter.New(context.Background(), capability.Limits{MaxMemory: 1 << 20})
		if _, err := build(m); err == nil || m.Aborted() == nil {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestCodecsRoundTrip(t *testing.T) {
	const wide = "aé世😀\xed\xa0\x80\\"
	for name, s := range map[string]string{
		"UTF-8": wide, "utf-8-sig": wide, "utf-16": wide, "utf-16-be": wide, "utf-32": wide, "utf_32_be": wide,
		"unicode_escape": wide, "raw_unicode_escape": wide, "latin-1": "aé", "cp1252": "a€", "cp437": "a░",
	} {
		codec, err := LookupCodec(name)
		data, encodeErr := codec.Encode(unlimited(), s, "surrogatepass")
		back, decodeErr := codec.Decode(unlimited(), data, "surrogatepass")
		if err := errors.Join(err, encodeErr, decodeErr); err != nil || back != s {
			t.Errorf("%s: got %q, %v", name, back, err)
		}
	}
}
