//go:build !linux

package sysmem

func preferHugePages([]byte) {}

func discard([]byte) {}

func canMap(int64) bool { return true }

func programBytes() int64 { return usualProgramBytes }
