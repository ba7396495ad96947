package meter

import (
	"testing"
	"time"

	"github.com/capy/capy/capability"
)

// costlyHeap is one of many small objects, whose walks it counts.
type costlyHeap struct {
	Heap
	meter *Meter
	live  int64
	walks int
}

func (h *costlyHeap) LiveBytes() int64 {
	h.walks++
	h.meter.Spend(int(h.live / 32))
	return h.live
}

func (*costlyHeap) Tidy() {}

const testLimit, piece = 256 << 20, 1 << 20

func nearlyFull(t *testing.T) *costlyHeap {
	t.Helper()
	h := &costlyHeap{meter: &Meter{}, live: testLimit - 8*piece}
	h.meter.Init(&capability.Limits{MaxMemory: testLimit}, h)
	h.meter.Start(t.Context(), time.Now())
	h.meter.Charge(int(h.live))
	return h
}

func (h *costlyHeap) makeGarbage(t *testing.T, pieces int) {
	t.Helper()
	for range pieces {
		if err := h.meter.Reserve(piece); err != nil {
			t.Fatal(err)
		}
	}
}

// growUntilStopped returns the live bytes at which the run ends.
func (h *costlyHeap) growUntilStopped() int64 {
	for h.meter.Reserve(piece) == nil {
		h.live += piece
	}
	return h.live
}

func TestGarbageNearTheLimitTakesFewWalks(t *testing.T) {
	h := nearlyFull(t)
	if h.makeGarbage(t, 5000); h.walks > 5000*piece/(testLimit/2)+4 {
		t.Errorf("%d walks", h.walks)
	}
}

func TestTheLimitHoldsWithinItsMargin(t *testing.T) {
	if live := nearlyFull(t).growUntilStopped(); live > testLimit+testLimit/8 {
		t.Errorf("a growing heap reached %d bytes", live)
	}
	for garbage := 0; garbage < 1000; garbage += 7 {
		h := nearlyFull(t)
		h.makeGarbage(t, garbage)
		if live := h.growUntilStopped(); live > testLimit+testLimit/2 {
			t.Errorf("after %d pieces of garbage, the heap reached %d bytes", garbage, live)
		}
	}
}
