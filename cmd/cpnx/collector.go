package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"github.com/cpnx/cpnx/internal/sysmem"
)

// collectSeldom lets garbage pile up while the process is small. A simulation makes much and keeps little, so at Go's
// usual pace it would spend a fifth of its time on collections.
func collectSeldom() {
	const percent, small = 600, 64 << 20
	if os.Getenv("GOGC") != "" {
		return
	}
	usual := debug.SetGCPercent(percent)
	var watch func(struct{})
	watch = func(struct{}) {
		if sysmem.Used() > small {
			debug.SetGCPercent(usual)
		} else {
			runtime.AddCleanup(new(*int), watch, struct{}{}) // it runs after the next collection
		}
	}
	watch(struct{}{})
}
