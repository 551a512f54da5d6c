//go:build amd64 || arm64

package sysmem

// Prefetch starts to load the cache lines at some addresses, and does not wait for them.
//
//go:noescape
func Prefetch(addresses []uintptr)
