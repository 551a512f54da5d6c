//go:build !linux && !darwin && !windows

package sysmem

func available() int64 { return assumedAvailable }
