package sysmem

import "golang.org/x/sys/unix"

// available returns all physical memory, since macOS compresses and swaps other programs to make room.
func available() int64 {
	total, err := unix.SysctlUint64("hw.memsize")
	if err != nil {
		return assumedAvailable
	}
	return int64(total)
}
