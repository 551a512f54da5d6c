package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// collectSeldom lets some garbage pile up even while the heap is small. A simulation makes much and keeps little, so
// at Go's usual pace it would spend a fifth of its time on collections. A memory limit still goes first.
func collectSeldom() {
	const garbage, leastHeap = 64 << 20, 4 << 20
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(int(max(100, 100*garbage/max(live[0].Value.Uint64(), leastHeap))))
	runtime.AddCleanup(new(*int), func(struct{}) { collectSeldom() }, struct{}{}) // after the next collection
}
