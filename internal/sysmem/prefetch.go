//go:build amd64 || arm64

package sysmem

// Prefetch starts to load the cache lines at some addresses, and does not wait for them.
//
//go:noescape
func Prefetch(addresses []uintptr)

// PrefetchToWrite is [Prefetch] that also takes the lines from other cores' caches.
//
//go:noescape
func PrefetchToWrite(addresses []uintptr)
