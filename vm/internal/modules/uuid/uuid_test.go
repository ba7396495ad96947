package uuid_test

import (
	"strings"
	"testing"
	"time"

	"github.com/capy/capy"
)

func TestHostFixesSeedAndClock(t *testing.T) {
	runtime, err := capy.New(capy.Config{})
	if err != nil {
		t.Fatal(err)
	}
	const source = "from uuid import *\nprint(uuid1().time, uuid6().time, uuid7().time, getnode() >> 40 & 1, uuid1(), uuid4(), uuid7())"
	printed := func(seed *int64) string {
		result, err := runtime.RunSource(t.Context(), source, capy.Options{Seed: seed, Now: func() time.Time { return time.Unix(1, 0) }})
		if err != nil {
			t.Fatal(err)
		}
		return result.Stdout
	}
	one, two := int64(1), int64(2)
	first := printed(&one)
	if !strings.HasPrefix(first, "122192928010000000 122192928010000001 1000 1 ") {
		t.Errorf("wrong times or node in %s", first)
	}
	if again, other := printed(&one), printed(&two); again != first || other == first {
		t.Errorf("seed 1 gave %s and %s, and seed 2 gave %s", first, again, other)
	}
	if a, b := printed(nil), printed(nil); a == b {
		t.Errorf("two runs without a seed both gave %s", a)
	}
}
