// Package sysmem tells how much memory the process holds and how much more it can get, and gives the system hints
// about large arrays.
package sysmem

import (
	"runtime/metrics"
	"unsafe"
)

// assumedAvailable stands in where the system does not say.
const assumedAvailable = 4 << 30

// usualProgramBytes stands in for the program's own pages where the system does not count them.
const usualProgramBytes = 28 << 20

// mostProgramBytes is far more than all the program's pages.
const mostProgramBytes = 256 << 20

// Used returns the bytes that the process holds, garbage included.
func Used() int64 { return programBytes() + runtimeBytes() }

func runtimeBytes() int64 {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64() - samples[1].Value.Uint64())
}

// DefaultLimit returns what the process holds, plus three quarters of what it can still get.
func DefaultLimit() int64 { return Used() + available()/4*3 }

// Word is an element of an array that holds no pointers.
type Word interface{ ~uint8 | ~uint32 | ~uint64 }

// Large allocates an array that will be filled soon. Huge pages spare it most page faults and TLB misses.
func Large[T Word](n int) []T {
	array := make([]T, n)
	preferHugePages(bytesOf(array))
	return array
}

// Discard gives an array's pages back without waiting for the garbage collector. A goroutine that still reads the
// array sees its old elements or zeros.
func Discard[T Word](array []T) { discard(bytesOf(array)) }

func bytesOf[T Word](array []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(array))), len(array)*int(unsafe.Sizeof(T(0))))
}
