//go:build !amd64 && !arm64

package sysmem

// Prefetch is only a hint, which this architecture goes without.
func Prefetch([]uintptr) {}

// PrefetchToWrite is only a hint too.
func PrefetchToWrite([]uintptr) {}
