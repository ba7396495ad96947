package structs

import (
	"context"
	"math"
	"strings"
	"testing"
	"time"

	"github.com/capy/capy/capability"
	"github.com/capy/capy/vm/internal/object"
)

func TestEveryHalfFloatRoundTrips(t *testing.T) {
	for n := range uint64(1 << 16) {
		f := floatFromBits(n, 2)
		if got, ok := floatBits(f, 2); !math.IsNaN(f) && (got != n || !ok) {
			t.Fatalf("%#x read as %v, which packs as %#x, %v", n, f, got, ok)
		}
	}
}

// FuzzRoundTrip checks that whatever a format unpacks, it can pack again, and to the same bytes from then on.
func FuzzRoundTrip(f *testing.F) {
	f.Add("<2hxQ?3s4pe", "0123456789abcdefghijklmnop")
	f.Add("@c0lFdP", strings.Repeat("\xff", 40))
	f.Add("9223372036854775807xb", "")
	f.Fuzz(func(t *testing.T, format, data string) {
		thread := &object.Thread{}
		thread.Init(&object.Config{Policy: &capability.Policy{}}, nil)
		thread.Start(context.Background(), time.Now())
		l, err := parseFormat(&thread.Meter, format)
		if err != nil || l.size > len(data) {
			return
		}
		repack := func(data string) string {
			values, err := l.values(thread, data)
			if err == nil {
				values, err = l.pack(thread, values.AsTuple().Items())
			}
			if err != nil {
				t.Fatalf("%q on %q: %v", format, data, err)
			}
			packed, _ := values.AsBuffer()
			return packed
		}
		if packed := repack(data); len(packed) != l.size || repack(packed) != packed {
			t.Fatalf("%q on %q: %q is not stable", format, data, packed)
		}
	})
}
