//go:build !linux

package sysmem

func preferHugePages([]byte) {}

func discard([]byte) {}
