package main

import (
	"context"
	"os"
	"runtime"
	"runtime/metrics"
	"sync"

	"github.com/capy/capy/internal/pacing"
)

// pacer collects just before Go would, while the runs wait. On one core Go gives
// marking a quarter of the time, so a run that went on would pay for write
// barriers four times as long, and all that it made meanwhile would survive.
type pacer struct {
	mutex sync.Mutex
	// done is nil unless a collection is under way.
	done chan struct{}
}

// withPacer leaves the collector alone if GOGC is set.
func withPacer(ctx context.Context) context.Context {
	if os.Getenv("GOGC") != "" {
		return ctx
	}
	return pacing.With(ctx, new(pacer).due)
}

func (p *pacer) due() <-chan struct{} {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if p.done == nil && isCollectionNear(heapSizes()) {
		p.done = make(chan struct{})
		go p.collect()
	}
	return p.done
}

func (p *pacer) collect() {
	runtime.GC()
	p.mutex.Lock()
	defer p.mutex.Unlock()
	close(p.done)
	p.done = nil
}

func heapSizes() (live, used, goal uint64) {
	heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/memory/classes/heap/objects:bytes"}, {Name: "/gc/heap/goal:bytes"}}
	metrics.Read(heap)
	return heap[0].Value.Uint64(), heap[1].Value.Uint64(), heap[2].Value.Uint64()
}

// isCollectionNear relies on Go starting no sooner than seven tenths of the way from the
// live heap to its goal. A heap that presses on the soft limit is left to Go, which caps its own share of the time.
func isCollectionNear(live, used, goal uint64) bool {
	return goal > live+live/4 && used > live+(goal-live)/3*2
}
