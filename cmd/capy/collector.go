package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

const (
	// heapFloor is the heap size below which a collection is not worth its fixed cost.
	heapFloor = 20 << 20
	// floorPercent gives that floor, since Go's least heap is 4 MiB at 100 percent.
	floorPercent = 100 * heapFloor / (4 << 20)
	// pacedPercent is the least growth on one core. The pacer collects after two thirds of it, and keeps no garbage.
	pacedPercent = 250
	// headroom is for what no run is charged for: compiling, buffers, Go itself.
	headroom       = 96 << 20
	maxTunedMemory = 1 << 60
)

// tuneCollector makes a small heap collect rarely, lets a larger one grow as
// usual, and keeps the process within twice what the runs may hold: with less room
// for garbage, a nearly full heap would be collected all the time. GOGC and GOMEMLIMIT win.
func tuneCollector(liveBytes int64) {
	if os.Getenv("GOMEMLIMIT") == "" && liveBytes > 0 {
		debug.SetMemoryLimit(2*liveBytes + headroom)
	}
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(floorPercent)
		afterCollection(floorPercent)
	}
}

// afterCollection has the next collection choose the growth for the one after it.
func afterCollection(percent int) {
	runtime.AddCleanup(new(*byte), func(current int) {
		live, _, _ := heapSizes()
		wanted := growthPercent(live)
		if runtime.GOMAXPROCS(0) == 1 {
			wanted = max(wanted, pacedPercent)
		}
		if wanted != current {
			debug.SetGCPercent(wanted)
		}
		afterCollection(wanted)
	}, percent)
}

// growthPercent lets a heap below the floor at least triple, and a larger one
// double. It goes in steps of 100, because each change stops the world.
func growthPercent(live uint64) int {
	if live > heapFloor {
		return 100
	}
	return int(min(max(100*(heapFloor/max(live, 1)), 300)-100, floorPercent))
}
